// Timers that go by the pinned clock. Nothing here waits: `event-loop.cjs` decides when the next one fires.
"use strict";

const timers = require("node:timers");
const { promisify } = require("node:util");
const { clock } = require("./pinned.cjs");

const LONGEST = 2 ** 31 - 1;
const real = { setTimeout, clearTimeout };
/**
 * The timers that are set, by their numbers.
 * @type {Map<number, Timeout>}
 */
const pending = new Map();
let made = 0;
let whenSet = () => {};

class Timeout {
  #id = ++made;
  #holdsProgram = true;
  #isCleared = false;
  #run;
  #delay;
  #repeats;
  due = 0;

  /**
   * @param {unknown} callback
   * @param {unknown} delay
   * @param {unknown[]} given
   * @param {boolean} repeats
   */
  constructor(callback, delay, given, repeats) {
    if (typeof callback !== "function") {
      // This throws Node's own error.
      Reflect.apply(real.setTimeout, null, [callback]);
    }
    this.#run = () => Reflect.apply(/** @type {Function} */ (callback), this, given);
    this.#delay = Number(delay) >= 1 && Number(delay) <= LONGEST ? Math.trunc(Number(delay)) : 1;
    this.#repeats = repeats;
    this.refresh();
  }

  fire() {
    clock.pauseUntil(this.due);
    pending.delete(this.#id);
    if (this.#repeats) {
      this.refresh();
    }
    this.#run();
  }

  refresh() {
    if (!this.#isCleared) {
      this.due = clock.elapsed + this.#delay;
      // Of two that are due together, the one that was set first fires first.
      pending.delete(this.#id);
      pending.set(this.#id, this);
      whenSet();
    }
    return this;
  }

  close() {
    this.#isCleared = true;
    pending.delete(this.#id);
    return this;
  }

  ref() {
    this.#holdsProgram = true;
    return this;
  }

  unref() {
    this.#holdsProgram = false;
    return this;
  }

  hasRef() {
    return this.#holdsProgram;
  }

  [Symbol.toPrimitive]() {
    return this.#id;
  }
}

/** @type {(timer: any) => void} */
function clear(timer) {
  const ours = timer instanceof Timeout || typeof timer !== "object" ? pending.get(Number(timer)) : undefined;
  if (timer instanceof Timeout || ours) {
    (ours ?? timer).close();
  } else {
    real.clearTimeout(timer);
  }
}

const promises = require("node:timers/promises");
const realPause = promises.setTimeout;
/** @type {(delay?: number, value?: unknown, options?: import("node:timers").TimerOptions) => Promise<unknown>} */
const pause = (delay, value, options) =>
  new Promise((resolve) => {
    const signal = options?.signal;
    const timer = new Timeout(() => (signal?.removeEventListener("abort", abort), resolve(value)), delay, [], false);
    const abort = () => {
      timer.close();
      // This rejects with Node's own error.
      resolve(realPause(delay, value, options));
    };
    if (options?.ref === false) {
      timer.unref();
    }
    if (signal?.aborted) {
      abort();
    } else {
      signal?.addEventListener("abort", abort, { once: true });
    }
  });

/** @typedef {(callback: unknown, delay: unknown, ...given: unknown[]) => Timeout} Setter */
const replacements = {
  /** @type {Setter} */
  setTimeout: (callback, delay, ...given) => new Timeout(callback, delay, given, false),
  /** @type {Setter} */
  setInterval: (callback, delay, ...given) => new Timeout(callback, delay, given, true),
  clearTimeout: clear,
  clearInterval: clear,
};
Object.assign(replacements.setTimeout, { [promisify.custom]: pause });
Object.assign(globalThis, replacements);
Object.assign(timers, replacements);
Object.assign(promises, { setTimeout: pause });
promises.scheduler.wait = (delay, options) => /** @type {Promise<void>} */ (pause(delay, undefined, options));

module.exports = {
  real,

  /** The timer that is due first. */
  next() {
    /** @type {Timeout | undefined} */
    let first;
    for (const timer of pending.values()) {
      first = first && first.due <= timer.due ? first : timer;
    }
    return first;
  },

  /** Whether a timer keeps the program from ending. */
  holdProgram() {
    return [...pending.values()].some((timer) => timer.hasRef());
  },

  /** @param {() => void} listener */
  onSet(listener) {
    whenSet = listener;
  },
};
