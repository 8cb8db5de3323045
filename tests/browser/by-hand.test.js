// By hand, as two TAs use it at once, by keyboard and by mouse.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gradeByHand } from "./course.js";
import { press, sees, sitDown } from "./visit.js";

/** @typedef {import("playwright-core").Page} Page */

const { desk, visit, policy } = await sitDown(gradeByHand());

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
async function keys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
/** Waits until the page shows this student, and takes keys. @type {(page: Page, student: string | RegExp) => Promise<void>} */
async function shows(page, student) {
  await sees(page, "h1", student);
  await page.locator("[data-file] pre:focus").waitFor();
}
/** @type {(page: Page) => Promise<string>} */
const typedScore = (page) => page.getByLabel("Before comments").inputValue();
/** @type {(student: string) => string | undefined} */
const savedScore = (student) => policy().match(new RegExp(`student = "${student}"\nitem = "style"\nscore = (.*)`))?.[1];

test("two graders get different students and see who has which", () =>
  visit("hand", async (first) => {
    await first.getByLabel("You are").fill("Ada");
    await keys(first, "Enter");
    await shows(first, "ann");
    await visit("hand", async (second) => {
      await shows(second, "bea");
      await sees(second, "#others", "Ada has ann.");
      await keys(second, "k");
      await sees(second, "#others.same", "Ada has this student too.");
    });
  }));

test("no grade is saved from a default, and a second grader is asked before theirs replaces the first", () =>
  visit("hand?at=ann", (first) =>
    visit("hand?at=ann", async (second) => {
      await keys(second, "Enter");
      await sees(second, "#no-score", "Give a score");
      await keys(second, "f");
      await keys(first, "s", "3", "Enter");
      await shows(first, "bea");
      await keys(second, "1");
      await sees(second, "#toast", "Name it.");
      await keys(second, "Enter");
      await sees(second, "#effect", /Score\s*nothing\s*3\s*10/);
      await keys(second, "Enter");
      await sees(second, "#toast", "Theirs stands");
      assert.deepEqual([savedScore("ann"), await typedScore(second)], ["3", "3"]);

      await keys(first, "k");
      await shows(first, "ann");
      await keys(first, "s", "4", "Enter");
      await shows(first, "bea");
      await keys(second, "s", "5", "Enter");
      await press(second, "Save mine");
      await shows(second, "cyd");
      assert.equal(savedScore("ann"), "5");
    }),
  ));

test("a comment that the page did not show is asked about, and keys after Enter do not reach the score that was saved", () =>
  visit("hand?at=gus", async (page) => {
    const data = { do: "put", save: true, kind: "comment", students: ["gus"], values: { item: "style", points: -2, text: "Long." } };
    await page.request.post(`${desk.address}act`, { data, headers: { origin: new URL(desk.address).origin } });
    await keys(page, "s", "1", "Enter", "0");
    await sees(page, "#effect", /Comments and added points\s*0\s*-2/);
    assert.deepEqual([savedScore("gus"), await typedScore(page)], [undefined, "1"]);
  }));

test("a comment of the bank is given and taken off by mouse, and Enter then saves", () =>
  visit("hand?at=bea", async (page) => {
    await page.locator(".line").nth(1).click();
    await press(page, "Name it.");
    await sees(page, ".lines li", "Comment on bea.py:2 “Name it.” (−1 on “Style”)");
    await page.locator(".line").nth(3).click();
    await page.getByRole("button", { pressed: true }).click();
    await sees(page, "#toast", "Removed");
    await press(page, "Full marks");
    await press(page, "Explain it.");
    await sees(page, "#tally", "9");
    await keys(page, "Enter");
    await shows(page, "cyd");
    assert.deepEqual([savedScore("bea"), policy().match(/student = "bea"\nbank = .*/g)], ["10", [`student = "bea"\nbank = "c1"`]]);

    // Each `u` goes one step further back, and returns to the student.
    await keys(page, "u");
    await shows(page, "bea");
    await keys(page, "u");
    await sees(page, "#toast", /Undone: .*Explain it/);
    assert.equal(savedScore("bea"), undefined);
    await press(page, "Redo");
    await sees(page, "[aria-pressed=true]", "Explain it.");
  }));

test("editing the words of a comment in a stale tab keeps its new points", () =>
  visit("hand?at=cyd", (first) =>
    visit("hand?at=dov", async (second) => {
      await press(first, "Edit");
      await first.getByRole("dialog").getByRole("spinbutton").fill("-2");
      await keys(first, "Enter");
      await sees(first, ".bank", "−2");
      await press(second, "Edit");
      await second.keyboard.type("Name it well.\n");
      await sees(second, "#effect", /Points\s*-1\s*-2\s*-2/);
      await press(second, "Save mine");
      await sees(second, ".bank", /Name it well.\s*−2/);
    }),
  ));

test("points that were added to the item are not counted twice", () =>
  visit("staff/cyd.html", async (page) => {
    await press(page, "Give points");
    await page.getByRole("spinbutton").fill("3");
    await page.getByRole("dialog").getByRole("combobox").last().selectOption("style");
    await page.getByRole("textbox", { name: "Reason" }).fill("Tidy.");
    await keys(page, "Enter");
    await sees(page, "#score", "13");
    await page.getByRole("link", { name: "Grade by hand" }).click();
    await sees(page, "#tally", "3");
    await keys(page, "Enter");
    await sees(page, "#toast", "No score changed");
  }));

test("the console keeps the keyboard after a crash, shows a line at once, and can be stopped", () =>
  visit("hand?at=hal", async (page) => {
    const before = policy();
    await page.getByLabel("Type its lines first").uncheck();
    await page.locator("#start [data-key]").click();
    await page.keyboard.type("1\nno\n");
    await sees(page, "#screen", "ValueError");
    await page.keyboard.type("f2\nu\n");
    await sees(page, "#screen", "No program is running");
    // The answer to this line never comes, as with a program that sleeps.
    await page.route(/\/play\?/, (route) => (route.request().postData()?.includes(`"yes"`) ? undefined : route.continue()));
    await keys(page, "Escape", "p");
    await page.keyboard.type("1\nyes\n");
    await sees(page, "#screen", /Wait\? yes/);
    await press(page, "Stop");
    await sees(page, "#screen", "The program was stopped.");
    assert.deepEqual([policy(), await typedScore(page)], [before, ""]);
  }));

test("a typed score outlasts the arrows and hiding names, and Back shows no name", () =>
  visit("", async (page) => {
    await page.goto(`${desk.address}hand?at=eli`);
    await keys(page, "s", "6", "ArrowDown");
    await sees(page, ".line.chosen", "By eli");
    await page.getByRole("combobox", { name: "Student" }).focus();
    await keys(page, "ArrowDown", "Escape", "h");
    await shows(page, /^Student \d/);
    await keys(page, "s", "Escape");
    assert.equal(await typedScore(page), "6");
    await keys(page, "Enter");
    await sees(page, "#toast", "Saved.");
    assert.equal(savedScore("eli"), "6");
    for (const heading of [/^Student \d/, "Names are hidden"]) {
      await page.goBack();
      await sees(page, "h1", heading);
      assert.doesNotMatch(await page.content(), /\b(ann|bea|cyd|dov|eli|fay|gus|hal)\b/);
    }
    await keys(page, "h");
    await sees(page, "h1", "Queue");
  }));
