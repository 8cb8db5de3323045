// A `process.stdin` that is read by a plain blocking call, which the kernel can report. Node's own waits in its event
// loop, where a wait for input looks like any other.
"use strict";

const fs = require("node:fs");
const readline = require("node:readline");
const promises = require("node:readline/promises");
const { Readable } = require("node:stream");
const { isatty } = require("node:tty");

class Keyboard extends Readable {
  fd = 0;
  isTTY = isatty(0) || undefined;
  isRaw = false;
  /** The stream has asked for more, and has had none since. */
  isHungry = false;

  _read() {
    this.isHungry = true;
  }

  /**
   * Lines are typed whole, so the mode changes nothing.
   * @param {boolean} isRaw
   */
  setRawMode(isRaw) {
    this.isRaw = isRaw;
    return this;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

const keyboard = new Keyboard();
Object.defineProperty(process, "stdin", { get: () => keyboard, enumerable: true, configurable: true });

/**
 * The open interfaces of `readline` that read from the keyboard.
 * @type {Set<readline.Interface>}
 */
const interfaces = new Set();
for (const module of [readline, promises]) {
  const create = module.createInterface;
  /** @type {(first: any, output?: unknown, completer?: unknown) => readline.Interface} */
  const createInterface = (first, output, completer) => {
    const options = first?.input ? first : { input: first, output, completer };
    if (options.input !== keyboard) {
      return create(options);
    }
    // As a line editor it would print each typed key, and move the cursor.
    const made = create({ ...options, terminal: false });
    interfaces.add(made);
    return made.once("close", () => interfaces.delete(made));
  };
  Object.assign(module, { createInterface });
}

/** Whether `question` waits for its answer. */
function isAsking() {
  const isCallback = (/** @type {symbol} */ key) => key.description === "_questionCallback";
  return [...interfaces].some((one) => Object.getOwnPropertySymbols(one).some((key) => isCallback(key) && Reflect.get(one, key)));
}

/** Whether a line that is typed now would reach the program. An interface with no question and no listener drops it. */
function isListening() {
  const hasOwnListener = keyboard.listenerCount("data") > interfaces.size || keyboard.listenerCount("readable") > 0;
  return hasOwnListener || isAsking() || [...interfaces].some((one) => one.listenerCount("line") > 0);
}

/** Whether Node would now wait for input, and not end. */
function isOpen() {
  const isRead = keyboard.readableFlowing || keyboard.listenerCount("readable") > 0;
  return isRead && keyboard.isHungry && !keyboard.destroyed;
}

const space = Buffer.alloc(1 << 16);
let unread = Buffer.alloc(0);

/** Waits for input, and hands it to the program. A question gets one line, since `readline` would drop the others. */
function read() {
  if (unread.length === 0) {
    unread = Buffer.from(space.subarray(0, fs.readSync(0, space)));
  }
  const length = (isAsking() && unread.indexOf("\n") + 1) || unread.length;
  const piece = unread.subarray(0, length);
  unread = unread.subarray(length);
  keyboard.isHungry = false;
  keyboard.push(length > 0 ? piece : null);
}

module.exports = { isAsking, isListening, isOpen, read };
