// A desk in a real browser, and what the tests do with its pages.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { openDesk } from "./course.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name }).first().click();

/**
 * Opens the desk on the graded class in `root`, until the tests of this file end.
 * @param {string} root
 */
export async function sitDown(root) {
  const desk = await openDesk(root);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  after(async () => {
    await browser.close();
    await desk.stop();
    rmSync(root, { recursive: true });
  });

  /**
   * Uses a page of the desk in a browser of its own, and fails if a script fails, a dialog of the browser opens, or
   * anything else is asked for.
   * @param {string} path
   * @param {(page: Page) => Promise<void>} use
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  async function visit(path, use, options = {}) {
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => message.text().includes("status of 422") || faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => void (faults.push("a dialog opened"), dialog.dismiss()));
    page.on("request", (request) => request.url().startsWith(desk.address) || faults.push(request.url()));
    await page.goto(desk.address + path);
    await use(page);
    // Leaving By hand frees its student for the next test.
    await page.goto(`${desk.address}finish`);
    await page.close();
    assert.deepEqual(faults, []);
  }
  return { desk, visit, policy: () => readFileSync(join(root, "out/policy.toml"), "utf8") };
}
