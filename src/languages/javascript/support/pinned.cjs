// Pins the clock and the random numbers to FRAMEGRADE_SEED, by the same rules as in the other languages.
"use strict";

const { steered } = require("./draws.cjs");

const SEED = Number(process.env.FRAMEGRADE_SEED ?? 0);
/** All times are in milliseconds. */
const START = (1_700_000_000 + (SEED % 400_000_000)) * 1000;
/** A program that times its work in milliseconds and divides by the result must not get 0. */
const TICK = 1.1;

/** The clock stands still but for pauses, and for a tick at each look, so that a busy wait ends. */
const clock = {
  elapsed: 0,
  /** After a pause, the next look takes next to no time, so that the pause measures its length. */
  hasPaused: true,

  look() {
    clock.elapsed += clock.hasPaused ? 0.001 : TICK;
    clock.hasPaused = false;
    return clock.elapsed;
  },

  /** @param {number} end */
  pauseUntil(end) {
    clock.hasPaused ||= end > clock.elapsed;
    clock.elapsed = Math.max(clock.elapsed, end);
  },
};

function pinDates() {
  const RealDate = Date;
  const now = () => START + Math.floor(clock.look());
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, given, subclass) => Reflect.construct(target, given.length > 0 ? given : [now()], subclass),
    apply: () => new RealDate(now()).toString(),
  });
  // Given no date, a formatter would ask the system for one.
  const formatter = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formatter;
  const realFormat = Object.getOwnPropertyDescriptor(formatter, "format")?.get;
  formatter.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formatter, "format", {
    get() {
      const format = realFormat?.call(this);
      return (date = now()) => format(date);
    },
  });
}

function pinStopwatches() {
  const nanoseconds = () => BigInt(Math.round((1000 + clock.look()) * 1e6));
  /** @type {(since?: [number, number]) => [number, number]} */
  const hrtime = ([seconds, rest] = [0, 0]) => {
    const span = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(rest);
    return [Number(span / 1_000_000_000n), Number(span % 1_000_000_000n)];
  };
  process.hrtime = Object.assign(hrtime, { bigint: nanoseconds });
  process.uptime = () => clock.look() / 1000;
  Object.defineProperties(performance, { now: { value: clock.look, writable: true }, timeOrigin: { value: START } });
}

/** `Atomics.wait` with a timeout is a mere pause, unless there is a thread or a child that it may be waiting for. */
function skipWaits() {
  const threads = require("node:worker_threads");
  /** @type {import("node:worker_threads").Worker[]} */
  const workers = [];
  const construct = (/** @type {Function} */ target, /** @type {unknown[]} */ given, /** @type {Function} */ subclass) => {
    workers.push(Reflect.construct(target, given, subclass));
    return workers[workers.length - 1];
  };
  Object.assign(threads, { Worker: new Proxy(threads.Worker, { construct }) });
  const isAlone = () =>
    threads.isMainThread &&
    workers.every((worker) => worker.threadId === -1) &&
    !process.getActiveResourcesInfo().includes("ProcessWrap");
  const real = Atomics.wait;
  /** @type {(array: any, index: number, value: any, timeout?: number) => "ok" | "not-equal" | "timed-out"} */
  Atomics.wait = (array, index, value, timeout) => {
    const length = Number(timeout);
    const result = real(array, index, value, Number.isFinite(length) && isAlone() ? 0 : timeout);
    if (result === "timed-out") {
      clock.pauseUntil(clock.elapsed + length);
    }
    return result;
  };
}

let state = SEED;

/** The next 32 bits of a counter that is scrambled by the last step of MurmurHash3. */
function draw() {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

function random() {
  return (draw() * 2 ** 21 + (draw() >>> 11)) / 2 ** 53;
}

/** `randomInt(n)` draws as `Math.floor(Math.random() * n)` does. Calls with a callback stay Node's own. */
function pinCrypto() {
  const crypto = require("node:crypto");
  const { randomBytes, randomInt } = crypto;
  /** @type {<View extends ArrayBufferView>(view: View) => View} */
  const fill = (view) => {
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).forEach((_, at, bytes) => (bytes[at] = draw()));
    return view;
  };
  const randomUUID = () => {
    const bytes = fill(Buffer.alloc(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  };
  // Node's own functions are called first, since they check the arguments.
  Object.assign(crypto, {
    randomUUID,
    randomBytes(/** @type {unknown[]} */ ...given) {
      const bytes = Reflect.apply(randomBytes, crypto, given);
      return bytes && fill(bytes);
    },
    randomInt(/** @type {number[]} */ ...given) {
      const [from, to] = given[1] === undefined ? [0, given[0]] : given;
      if (Reflect.apply(randomInt, crypto, given) === undefined) {
        return undefined;
      }
      return steered(`int ${from} ${to - from} `, from + Math.floor(random() * (to - from)));
    },
  });
  Object.assign(crypto.webcrypto, { randomUUID, getRandomValues: fill });
}

pinDates();
pinStopwatches();
skipWaits();
Math.random = () => steered("real 0 0 ", random());
// Loading the module takes a while, so this is set only for a program that mentions it.
if (process.env.FRAMEGRADE_CRYPTO) {
  pinCrypto();
}

module.exports = { clock };
