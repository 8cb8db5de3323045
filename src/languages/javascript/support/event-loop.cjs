// Decides what happens when Node has nothing left to do: the next timer fires at once, or the program waits for input.
//
// So a program reads only when all that it had to print is printed, and that makes its turns exact.
"use strict";

const input = require("./input.cjs");
const { clock } = require("./pinned.cjs");
const timers = require("./timers.cjs");

/**
 * For how many milliseconds timers go before input that the program listens for. Later ones are taken to be time
 * limits, or a clock that never stops, and the user types first. A question is answered sooner than a mere listener,
 * which may be pausing before its reply to the last line.
 */
const PATIENCE = { asking: 1000, listening: 5000 };
/** Work that keeps Node busy for so many real milliseconds may be waiting for a timer, which then fires. */
const LONGEST_BUSY = 200;

const soon = setImmediate;
/**
 * Since when the program has been listening for input, by the pinned clock.
 * @type {number | undefined}
 */
let listeningSince;
/** @type {NodeJS.Timeout | undefined} */
let watchdog;

function watch() {
  watchdog ??= timers.real
    .setTimeout(() => {
      watchdog = undefined;
      timers.next()?.fire();
      if (timers.next()) {
        watch();
      }
    }, LONGEST_BUSY)
    .unref();
}
timers.onSet(watch);

/** @param {number} due */
function goesBeforeInput(due) {
  if (!input.isOpen() || !input.isListening()) {
    listeningSince = undefined;
    return true;
  }
  listeningSince ??= clock.elapsed;
  return due < listeningSince + (input.isAsking() ? PATIENCE.asking : PATIENCE.listening);
}

function step() {
  timers.real.clearTimeout(watchdog);
  watchdog = undefined;
  const timer = timers.next();
  try {
    if (timer && timers.holdProgram() && goesBeforeInput(timer.due)) {
      timer.fire();
    } else if (input.isOpen()) {
      listeningSince = undefined;
      input.read();
    }
  } finally {
    if (timers.next()) {
      watch();
    }
  }
}

/** Gives Node more to do, unless the program is over. Returns whether it did. */
function goOn() {
  const hasMore = timers.holdProgram() || input.isOpen();
  if (hasMore) {
    soon(step);
  }
  return hasMore;
}

module.exports = { goOn };
