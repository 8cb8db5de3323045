// The pages, as a student and an instructor use them.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { CLASS_SIZE, MARKUP, ODD_ID, gradeClass } from "./course.js";

/** @typedef {import("playwright-core").Page} Page */

const PAGES = ["index.html", "feedback/no-minus.html", "feedback/broken.html", "staff/no-minus.html"];
const root = gradeClass();
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/**
 * Uses a page, and fails if it logs anything, opens a dialog or asks for anything but a page of its own folder.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} use
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function visit(name, use, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => void (faults.push("a dialog opened"), dialog.dismiss()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() || !request.url().startsWith("file:")) faults.push(request.url());
  });
  await page.goto(pathToFileURL(join(root, "out", name)).href);
  await use(page);
  await page.close();
  assert.deepEqual(faults, []);
}

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name }).first().click();
/** @type {(page: Page) => Promise<string[]>} */
const students = (page) => page.locator("#table tbody th:visible").allInnerTexts();

test("the player opens at the mistake and steps by turn, frame and difference", () =>
  visit("feedback/no-minus.html", async (page) => {
    const typed = () => page.locator(".turn:visible kbd").allInnerTexts();
    const current = page.locator(".frame.current");
    assert.deepEqual(await typed(), ["-9"]);
    assert.match(await current.locator(".expected pre").innerText(), /Sum: -2/);
    assert.match(await current.locator(".actual pre").innerText(), /Sum: 2/);
    assert.match(await current.locator(".expected mark").innerText(), /-/);
    await press(page, "Next part");
    assert.match(await page.getByRole("status").innerText(), /^Step 3 of 5, part 2 of 2/);
    await press(page, "Next part");
    assert.deepEqual(await typed(), ["4"]);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await typed(), ["2"]);
    await press(page, "Step 0");
    assert.equal(await page.getByRole("button", { name: "Previous step" }).getAttribute("aria-disabled"), "true");
    await press(page, "Next difference");
    assert.deepEqual(await typed(), ["-9"]);
    // The mistake shows in two tests, and is told once.
    await page.getByRole("combobox").selectOption("minus");
    assert.deepEqual(await typed(), ["-3"]);
    await page.getByRole("link", { name: "See it happen, in the test “mixed”" }).click();
    assert.deepEqual(await typed(), ["-9"]);
  }));

test("the table sorts, searches and grows", () =>
  visit("index.html", async (page) => {
    assert.equal((await students(page)).length, 50);
    await press(page, "Score");
    assert.deepEqual((await students(page)).slice(0, 4), ["broken", "no-minus", ODD_ID, "zoë"]);
    await press(page, "Score");
    assert.equal((await students(page))[0], "s1");
    await page.getByRole("searchbox").fill("ZOE");
    assert.deepEqual(await students(page), ["zoë"]);
    await page.getByRole("searchbox").fill("build-failed");
    assert.deepEqual(await students(page), ["broken"]);
    await page.getByRole("searchbox").fill("");
    await press(page, "Show all");
    assert.equal((await students(page)).length, CLASS_SIZE);
  }));

test("the table is as it was left, after going back from a student in either way", () =>
  visit("index.html", async (page) => {
    await press(page, "Score");
    await page.getByRole("searchbox").fill("o");
    const left = await students(page);
    for (const back of [() => page.goBack(), () => page.getByRole("link", { name: "Running <sum>" }).click()]) {
      await page.getByRole("row").getByRole("link", { name: "no-minus" }).click();
      await page.locator(".command:visible").filter({ hasText: `regrade ${join(root, "out")}` }).waitFor();
      await back();
      await page.getByRole("status").filter({ hasText: `Showing ${left.length} of` }).waitFor();
      assert.deepEqual(await students(page), left);
    }
  }));

test("on a phone, the player shows what was expected, and tells the mistake at its step", () =>
  visit("feedback/no-minus.html", async (page) => {
    assert.equal(await page.locator(".turn.current .expected:visible").count(), 2);
    assert.match(await page.locator(".frame.current .told").innerText(), /^Mistake 1/);
  }, { viewport: { width: 360, height: 640 } }));

test("whatever was printed, named or commented stays text", async () => {
  /** @type {(page: Page) => Promise<void>} */
  const showsMarkup = async (page) => {
    assert.ok((await page.locator("main").textContent())?.includes(MARKUP));
    assert.equal(await page.locator("img, main script").count(), 0);
    assert.match(await page.title(), /^Running <sum>: /);
  };
  await visit("staff/broken.html", showsMarkup);
  for (const link of [ODD_ID, "feedback"]) {
    await visit("index.html", async (page) => {
      await showsMarkup(page);
      await page.getByRole("row", { name: ODD_ID }).getByRole("link", { name: link }).click();
      assert.ok((await page.locator("h1").innerText()).endsWith(ODD_ID));
      await showsMarkup(page);
    });
  }
});

test("every page passes axe's accessibility rules, light and dark", async () => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    for (const name of PAGES) {
      /** @type {(page: Page) => Promise<void>} */
      const check = async (page) => {
        await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
        /** @type {import("axe-core").Result[]} */
        const violations = await page.evaluate(`${axe.source}; axe.run().then((found) => found.violations)`);
        assert.deepEqual(violations.map((v) => `${name} ${colorScheme} ${v.id} ${v.nodes[0].html}`), []);
      };
      await visit(name, check, { colorScheme });
    }
  }
});

test("no page is wider than a phone", async () => {
  for (const name of PAGES) {
    /** @type {(page: Page) => Promise<void>} */
    const fits = async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    await visit(name, fits, { viewport: { width: 360, height: 640 } });
  }
});

test("print shows each case where it differs, and no controls", () =>
  visit("feedback/no-minus.html", async (page) => {
    await page.emulateMedia({ media: "print" });
    assert.deepEqual((await page.locator(".turn:visible kbd").allInnerTexts()).sort(), ["-3", "-9"]);
    assert.equal(await page.locator("button:visible").count(), 0);
  }));

test("without scripts, every turn and every student is there", async () => {
  const options = { javaScriptEnabled: false };
  await visit("feedback/no-minus.html", async (page) => assert.equal(await page.locator(".turn:visible").count(), 9), options);
  await visit("index.html", async (page) => assert.equal((await students(page)).length, CLASS_SIZE), options);
});
