// Loads the files that it is given, then makes the calls of one case. `play/calls.rs` has the protocol.
//
// `calls.rs` has changed each file so that it hands over its own `eval`, and so that a top-level statement which fails
// takes no definition with it.
"use strict";

const fs = require("node:fs");
const { normalize, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { createRequire, syncBuiltinESMExports } = require("node:module");

/** @type {(error: unknown) => string[]} */
const places = require(String(process.env.FRAMEGRADE_START)).places;
const LONGEST = 256 << 10;
const DEEPEST = 100;
const NAMES = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const { readSync, readFileSync, writeSync } = fs;
const { exit } = process;

/** @typedef {(code: string) => any} Scope */
/**
 * The top-level scope of each file, by its name.
 * @type {Map<string, Scope>}
 */
const scopes = new Map();
/** The names that the files define. */
const known = new Set();
/** @type {Scope} */
let scope = eval;

Object.assign(globalThis, {
  /** @type {(own: Scope, names: string[]) => void} */
  framegradeLoaded: (own, names) => {
    scopes.set(places(new Error())[0]?.replace(/:\d+$/, ""), own);
    names.forEach((name) => known.add(name));
  },
  /** @type {(inner: Scope) => void} */
  framegradeDeclared: (inner) => void (scope = inner),
  /** @type {(work: () => unknown, otherwise: unknown) => unknown} */
  framegradeTry: (work, otherwise) => {
    try {
      return work();
    } catch {
      return otherwise;
    }
  },
});

/**
 * Loads the files. Their top-level code prints nothing, gets no input, sets no timer and cannot end the program.
 * @param {string[]} files
 */
async function load(files) {
  const stop = () => {
    throw new Error("the top-level code was stopped");
  };
  const isInput = (/** @type {unknown} */ file) => file === 0 || file === "/dev/stdin";
  /** @type {(real: Function) => (...given: unknown[]) => unknown} */
  const unlessInput =
    (real) =>
    (...given) =>
      isInput(given[0]) ? stop() : real(...given);
  const ignore = () => true;
  Object.assign(fs, { readSync: unlessInput(readSync), readFileSync: unlessInput(readFileSync) });
  Object.assign(process, { exit: stop });
  Object.assign(process.stdout, { write: ignore });
  Object.defineProperty(process, "stdin", { value: new (require("node:stream").PassThrough)() });
  process.on("unhandledRejection", ignore);
  syncBuiltinESMExports();
  const timers = { setTimeout, setInterval };
  Object.assign(globalThis, { setTimeout: ignore, setInterval: ignore });
  const modules = [];
  for (const file of files) {
    modules.push(await import(pathToFileURL(file).href).catch(() => ({})));
  }
  await new Promise(setImmediate);
  Object.assign(globalThis, timers, { require: createRequire(resolve(files[0])) });
  Object.assign(fs, { readSync, readFileSync });
  Object.assign(process, { exit });
  Reflect.deleteProperty(process.stdout, "write");
  syncBuiltinESMExports();
  scope = scopes.get(normalize(files[0])) ?? scope;
  // The names of the other files can be called too.
  for (const name of [...known].filter((name) => !(name in globalThis))) {
    const values = [...scopes.values()].map((one) => attempt(one, name));
    Object.assign(globalThis, { [name]: values.find((value) => value !== undefined) });
  }
  modules.forEach(declareExports);
}

/**
 * Lets the calls use what a module exports under a name that no file declares, as in `exports.half = …`.
 * @param {Record<string, any>} module
 */
function declareExports(module) {
  // This is `module.exports`, or what follows `export default`.
  const whole = module.default;
  const named = typeof whole === "function" ? { [whole.name]: whole } : {};
  for (const holder of [Object(whole), module, named]) {
    for (const name of Object.keys(holder)) {
      const value = attempt(() => holder[name], "");
      const canBeDeclared = name.match(NAMES)?.[0] === name && compiles(`"use strict"; let ${name};`);
      if (canBeDeclared && !known.has(name)) {
        known.add(name);
        scope = scope(`(${name}) => (framegradeCode) => eval(framegradeCode)`)(asMethodOf(holder, value));
      }
    }
  }
}

/**
 * A function that uses `this` still finds the other exports there. Unlike `bind`, this keeps its text and properties.
 * @type {(holder: object, value: unknown) => unknown}
 */
function asMethodOf(holder, value) {
  if (typeof value !== "function" || !/^(?!class\b).*\bthis\b/s.test(String(value))) {
    return value;
  }
  return new Proxy(value, {
    apply: (target, self, given) => Reflect.apply(target, self ?? holder, given),
    get: (target, key) => (key === "toString" ? () => String(target) : Reflect.get(target, key)),
  });
}

/** @type {(where: Scope, code: string) => unknown} */
function attempt(where, code) {
  try {
    return where(code);
  } catch {
    return undefined;
  }
}

/** @type {(text: string) => string} */
function quoted(text) {
  /** @type {Record<string, string>} */
  const escapes = { "\t": "\\t", "\n": "\\n", '"': '\\"', "\\": "\\\\" };
  const escape = (/** @type {string} */ c) =>
    escapes[c] ?? (c < " " || c === "\x7f" ? `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}` : c);
  return `"${[...text].map(escape).join("")}"`;
}

/**
 * A value in the notation that all languages share. It throws a `RangeError` for one that is too large.
 * @type {(value: any, depth?: number) => string}
 */
function show(value, depth = 0) {
  /** @type {(items: Iterable<any>, one?: (item: any) => string) => string} */
  const each = (items, one = (item) => show(item, depth + 1)) => {
    let text = "";
    for (const item of items) {
      text += (text && ", ") + one(item);
      if (text.length > LONGEST || depth > DEEPEST) {
        throw new RangeError("too large");
      }
    }
    return text;
  };
  const entry = (/** @type {unknown[]} */ [key, item]) => `${show(key, depth + 1)}: ${show(item, depth + 1)}`;
  if (typeof value === "string") return quoted(value);
  if (typeof value === "function" || typeof value === "symbol") return `<${typeof value}>`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && Symbol.iterator in value)) return `[${each(/** @type {any} */ (value))}]`;
  if (value instanceof Map) return `{${each(value, entry)}}`;
  if (value instanceof Set) return value.size > 0 ? `{${each(value)}}` : "set()";
  if (typeof value.next === "function" && Symbol.iterator in value) return `iter[${each(value)}]`;
  const kind = value.constructor?.name ?? "Object";
  if (kind === "Object") return `{${each(Object.entries(value), entry)}}`;
  // The names of a class's fields are the student's own choice, so only its text can be compared.
  return value.toString === Object.prototype.toString ? `<${kind}>` : `${kind}(${quoted(String(value))})`;
}

/** @type {(error: unknown, line: string) => string} */
function thrown(error, line) {
  const [place] = places(error);
  const message = error instanceof Error ? error.message : String(error);
  const lacking = /([\p{L}\p{N}_$]+) is not (?:defined|a function|a constructor)$/u.exec(message)?.[1];
  if (!place && lacking && line.match(NAMES)?.includes(lacking)) {
    return ["missing", lacking, ...known].join(" ");
  }
  const kinds = [];
  for (let kind = Object.getPrototypeOf(Object(error)); kind !== Object.prototype && kind; kind = Object.getPrototypeOf(kind)) {
    kinds.push(kind.constructor.name);
  }
  const what = `threw ${kinds.join(" < ") || "Object"}: ${message.slice(0, 200).replace(/[\t\r\n]/g, " ")}`;
  return place ? `${what}\t${place}` : what;
}

/** @type {(code: string) => boolean} */
function compiles(code) {
  return attempt(() => Function(code), "") !== undefined;
}

/** @type {(line: string) => Promise<string>} */
async function call(line) {
  const expression = `(${line.replace(/;\s*(\/\/[^"'`]*)?$/, "").replace(/^await\s+/, "")}\n)`;
  const isStatement = /^(function|class)\b|^[\w$.[\]]+\s*[-+*/]?=[^=>]/.test(line) || !compiles(expression);
  if (isStatement && !compiles(line)) {
    return `failed ${quoted(line)} is not JavaScript`;
  }
  try {
    if (isStatement) {
      // What the line declares is known only within its `eval`, so later lines are run in there.
      scope(`${line}\n;framegradeDeclared((framegradeCode) => eval(framegradeCode));`);
      return "done";
    }
    const value = await scope(expression);
    const callee = attempt(scope, /^[\w$.]+(?=\s*\()/.exec(line)?.[0] ?? "");
    const givesNothing = typeof callee === "function" && !/\breturn\b\s*[^\s;}]|=>\s*[^\s{]|\[native code/.test(String(callee));
    if (value === undefined) {
      return givesNothing ? "done" : "returned None";
    }
    const shown = attempt(() => show(value), "");
    return `returned ${typeof shown === "string" && shown.length <= LONGEST ? shown : "<too large>"}`;
  } catch (error) {
    return thrown(error, line);
  }
}

async function main() {
  const [heading, ...lines] = readFileSync(".calls-plan", "utf8").split("\n");
  fs.unlinkSync(".calls-plan");
  const results = fs.openSync(".calls-results", "a", 0o600);
  await load(process.argv.splice(2));
  /** @type {(number: number, result: string, turn: number) => void} */
  const mark = (number, result, turn) => {
    writeSync(1, `\x1e${turn}\x1e`);
    writeSync(results, `${number} ${result}\n`);
  };
  for (const [index, plan] of [...heading.split(" ")[1]].entries()) {
    if (plan === "r") {
      mark(index + 1, "began", index + 1);
      mark(index + 1, await call(lines[index].trim()), 0);
    }
  }
  exit(0);
}

main();
