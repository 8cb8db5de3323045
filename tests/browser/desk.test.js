// The desk, as an instructor and a TA use it: the real server, in a real browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { MARKUP, framegrade, gradeWeek } from "./course.js";
import { press, sees, sitDown } from "./visit.js";

/** @typedef {import("playwright-core").Page} Page */

const root = gradeWeek();
const { desk, visit, policy } = await sitDown(root);

test("every view passes axe's rules, light and dark, and fits a phone", async () => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const viewport = { width: colorScheme === "dark" ? 360 : 1280, height: 800 };
    /** @type {(page: Page) => Promise<void>} */
    const check = async (page) => {
      /** @type {import("axe-core").Result[]} */
      const violations = await page.evaluate(`${axe.source}; axe.run().then((found) => found.violations)`);
      assert.deepEqual(violations.map((v) => `${page.url()} ${colorScheme} ${v.id} ${v.nodes[0].html}`), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width, page.url());
    };
    /** @type {(page: Page) => Promise<void>} */
    const tour = async (page) => {
      for (const path of ["hand", "index.html", "decisions", "finish", "staff/no-minus.html"]) {
        await check(page);
        await page.goto(desk.address + path);
      }
      await check(page);
      await press(page, "Forgive for everyone");
      await sees(page, "#effect", "2 scores change");
      await check(page);
    };
    await visit("", tour, { colorScheme, viewport });
  }
});

test("the queue is settled by keyboard, one answer for all who share it", () =>
  visit("", async (page) => {
    await sees(page, ".task:focus", "2 programs print other words");
    await page.getByLabel("Same: tock", { exact: true }).check();
    await page.keyboard.press("s");
    await page.keyboard.press("Enter");
    await sees(page, "#toast", "Answered a question");
    await sees(page, ".task:focus", "Is that the same?");
    await page.keyboard.press("u");
    await sees(page, ".task:focus", "tock");
    await page.keyboard.press("y");
    await sees(page, "#effect", "2 scores change");
    await page.keyboard.press("Enter");
    await sees(page, ".task:focus", "does not build");
    assert.match(policy(), /at the desk, .*\n\[\[answer\]\]\nquestion = "\w+"\nsame = true/);
    assert.ok((await page.locator("main").textContent())?.includes("SyntaxError"));
    await page.keyboard.press("j");
    await page.keyboard.press("k");
    await page.keyboard.press("a");
    await sees(page, "#toast", "the score stands for broken");
    assert.equal(await page.locator(".task.unbuilt").count(), 0);
  }));

test("points and a ruling add up, each shown before it is saved, and a refusal says why", () =>
  visit("staff/no-minus.html", async (page) => {
    await press(page, "Give points");
    await page.getByLabel("Change").selectOption("score");
    await page.getByRole("spinbutton").fill("99");
    await sees(page, "#fault", "The total goes from 0 to 15");
    await page.getByLabel("Change").selectOption("add");
    await page.getByRole("spinbutton").fill("-1");
    await sees(page, "#effect", /no-minus.*8\s*7\s*−1/s);
    await page.getByRole("textbox", { name: "Reason" }).fill(MARKUP);
    await page.getByLabel("Signed").fill("Ada");
    await press(page, "Save");
    await sees(page, "#toast", "went from 8 to 7");
    await press(page, "Forgive for everyone");
    await page.keyboard.type("The handout had no negative number.");
    await sees(page, "#effect", "2 scores change");
    await page.keyboard.press("Enter");
    await sees(page, "#score", "9");
    await sees(page, ".mistake", "Forgiven: 2 given back");
    assert.equal(policy().match(/# Ada at the desk/g)?.length, 2);
    await page.getByRole("link", { name: "Decisions" }).click();
    await sees(page, ".lines li", MARKUP);
    assert.equal(await page.locator("img, main script").count(), 0);
  }));

test("a program is played in the page, and what it prints stays text", () =>
  visit("staff/markup.html", async (page) => {
    await page.locator("#start [data-key]").click();
    await sees(page, "#screen", "Number:");
    await page.locator("#type input:focus").waitFor();
    await page.keyboard.type("7\n");
    await sees(page, "#screen", MARKUP);
    await sees(page, "#screen", "The program ended.");
    assert.equal(await page.locator("img").count(), 0);
  }));

test("a class is graded by hand without names, and a comment of the bank changes for all", () =>
  visit("hand", async (page) => {
    await page.keyboard.press("h");
    await sees(page, "h1", /^Student \d/);
    assert.doesNotMatch(await page.locator("main, header").allInnerTexts().then(String), /no-minus|broken|markup/);
    await page.locator("[data-file] pre:focus").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("c");
    await page.keyboard.type("Name it.");
    await page.keyboard.press("Tab");
    await page.keyboard.type("-1\n");
    await sees(page, ".remark", "Line 1: Name it. (−1)");
    await page.keyboard.press("f");
    await sees(page, "#tally", "4");
    await page.keyboard.press("Enter");
    await sees(page, ".eyebrow", "1 of 7 graded");
    await page.locator("[data-file] pre:focus").waitFor();
    await page.keyboard.press("f");
    await page.keyboard.press("1");
    await page.keyboard.press("Enter");
    await sees(page, ".eyebrow", "2 of 7 graded");
    await press(page, "Edit");
    await page.getByRole("dialog").getByRole("spinbutton").fill("-2");
    await sees(page, "#effect", "2 scores change");
    await press(page, "Cancel");
    for (let done = 3; done <= 7; done++) {
      await press(page, "Full marks");
      await press(page, "Save and go on");
      await (done < 7 ? sees(page, ".eyebrow", `${done} of 7 graded`) : sees(page, "h1", "Everyone has a grade"));
    }
  }));

test("a deadline that names its zone stays as it is when the penalty is changed", () => {
  writeFileSync(`${root}/out/policy.toml`, `${policy()}\n[late]\ndeadline = "2026-02-03T23:59:00-06:00"\n`);
  return visit("decisions", async (page) => {
    await press(page, "Change: Late work");
    await page.getByLabel("Penalty").fill("2");
    await press(page, "Save");
    await sees(page, "#toast", "Deadline 2026-02-03T23:59:00-06:00, with a penalty of 2");
  });
});

test("the gradebook and the feedback are downloaded, and the command line agrees", () =>
  visit("finish", async (page) => {
    await sees(page, ".total", "7 of 7 have a score");
    /** @type {(what: string) => Promise<Buffer>} */
    const download = async (what) => {
      const asks = () => (what === "gradebook" ? page.keyboard.press("g") : press(page, `Download the ${what}`));
      const [file] = await Promise.all([page.waitForEvent("download"), asks()]);
      return readFileSync(await file.path());
    };
    const gradebook = (await download("gradebook")).toString();
    assert.ok((await download("feedback")).includes("no-minus.html"));
    assert.match(framegrade(root, "regrade", "out"), /No score differs/);
    assert.equal(framegrade(root, "export", "out", "--to", "csv"), gradebook);
  }));
