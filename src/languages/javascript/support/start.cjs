// Runs before a student's program. Its parts make turns exact, pin the clock and the random numbers, and report a crash.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const { fileURLToPath } = require("node:url");
const fs = require("node:fs");

const FOLDER = `${process.cwd()}/`;

/**
 * The places of an error's stack that are in the program's own files, as `FILE:LINE`, the innermost first.
 * @param {unknown} error
 */
function places(error) {
  const stack = error instanceof Error ? String(error.stack) : "";
  // Code that `eval` runs has no line in a file, and `framegradeScope` is what `calls.rs` has added to one.
  const frames = stack.split("\n").filter((frame) => !/\(eval at |\bframegradeScope\b/.test(frame));
  return frames.flatMap((frame) => {
    const found = /(?:^\s+at (?:async )?|\()((?:file:\/\/)?\/.*):(\d+):\d+\)?$/.exec(frame);
    const path = found && (found[1].startsWith("file:") ? fileURLToPath(found[1]) : found[1]);
    const isOwn = found && path?.startsWith(FOLDER) && !path.startsWith(`${FOLDER}.framegrade`);
    return isOwn ? [`${path?.slice(FOLDER.length)}:${found[2]}`] : [];
  });
}

/**
 * Node's own report has no fixed beginning, and holds its version and the paths of its library.
 * @param {unknown} error
 */
function report(error) {
  const said = error instanceof Error ? `${error.name}: ${error.message}` : require("node:util").inspect(error);
  const own = places(error);
  const frames = (own.length > 0 ? own : ["an unknown line"]).map((place) => `    at ${place}\n`);
  fs.writeSync(2, `The program stopped with an uncaught error:\n${said.split("\n")[0]}\n${frames.join("")}`);
}

function takeOver() {
  const eventLoop = require("./event-loop.cjs");
  const emit = process.emit;
  /** @type {(this: NodeJS.Process, name: string, ...given: unknown[]) => boolean} */
  function emitOrHandle(name, ...given) {
    if (name === "beforeExit" && eventLoop.goOn()) {
      return true;
    }
    if (name === "uncaughtException" && process.listenerCount(name) === 0) {
      report(given[0]);
      process.exit(1);
    }
    return Reflect.apply(emit, this, [name, ...given]);
  }
  // A listener would show to the program, and the program could remove it.
  Object.defineProperty(process, "emit", { value: emitOrHandle, writable: true, configurable: true });
}

require("./pinned.cjs");
if (require("node:worker_threads").isMainThread) {
  takeOver();
}
syncBuiltinESMExports();

module.exports = { places };
