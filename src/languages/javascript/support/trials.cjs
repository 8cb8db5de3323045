// Runs each trial of a job on a copy of a program that has probes, with its standard streams in memory.
// src/grade/mutation/job.rs describes the job and the report.
"use strict";

const { Console } = require("node:console");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { Readable, Writable } = require("node:stream");
const vm = require("node:vm");
const { places } = require(String(process.env.FRAMEGRADE_START));

/** Ends a trial. A program that catches it gets it again at its next probe. */
const STOP = Symbol("stop");
/** What the code of a module is given, in place of Node's own. */
const GIVEN = ["exports", "require", "module", "__filename", "__dirname", "process", "console", "setTimeout", "fg_at", "fg_on"];

/** @type {Map<string, Function>} */
const compiled = new Map();

/**
 * A module as a function that can be called once for each trial. Imports become calls of `require`, on the same lines.
 * @param {string} file
 */
function compile(file) {
  /** @type {(statement: string, names: string, from: string) => string} */
  const asRequire = (statement, names, from) => {
    const pattern = names.replace(/\*\s*as\s/, "").replace(/\sas\s/g, ": ").replace(/\n/g, " ");
    return `const ${pattern} = require(${from});${"\n".repeat(statement.split("\n").length - 1)}`;
  };
  const source = fs.readFileSync(file, "utf8").replace(/^#!.*/, "").replace(/^import\s([^"';]+?)\sfrom\s*("[^"]*"|'[^']*');?/gm, asRequire);
  return vm.runInThisContext(`(async function (${GIVEN.join(",")}) {{${source}\n}})`, { filename: file });
}

class Trial {
  steps = 0;
  site = 0;
  deadline = 0;
  status = 0;
  /** How it ended, once it has. */
  how = "";
  output = Buffer.alloc(0);
  /** @type {number[]} */
  reads = [];
  /** @type {string[]} */
  records = [];
  /** @type {Map<number, number>} */
  depths = new Map();
  /** @type {Map<string, {exports: unknown}>} */
  modules = new Map();
  stdin = new Readable({ read() {} });

  /**
   * @param {{text: string, ends: boolean}} script
   * @param {number[]} settings The numbers of the trial's line in the job, after that of its script.
   * @param {boolean} mergesErrors
   */
  constructor(script, [traces, mostSteps, room, ...switches], mergesErrors) {
    this.lines = script.text.match(/.*\n|.+$/g) ?? /** @type {string[]} */ ([]);
    this.ends = script.ends;
    this.traces = traces > 0;
    this.mostSteps = mostSteps;
    this.room = room;
    this.switches = switches;
    const stream = (/** @type {boolean} */ kept) => new Writable({ write: (text, _, done) => done(void (kept && this.write(text))) });
    const [stdout, stderr] = [stream(true), stream(mergesErrors)];
    this.console = new Console(stdout, stderr);
    const exit = (status = 0) => this.stop("exit", status);
    // The second argument is this runner, which the program must not see.
    const own = { stdin: this.stdin, stdout, stderr, exit, argv: process.argv.filter((_, at) => at !== 1) };
    this.process = Object.create(process, Object.getOwnPropertyDescriptors(own));
  }

  /** @type {(how: string, status?: number) => never} */
  stop(how, status = 0) {
    if (!this.how) [this.how, this.status] = [how, status];
    throw STOP;
  }

  /** @param {number} site */
  at(site) {
    if (this.how || (this.deadline && this.steps > this.deadline)) this.stop("loop");
    if (++this.steps > this.mostSteps && !this.deadline) {
      // A trace goes on for as long again, to see which lines still run.
      this.deadline = this.traces ? 2 * this.steps + 1000 : this.stop("loop");
    }
    if (this.traces && !this.depths.get(site)) this.depths.set(site, this.deadline ? places(new Error()).length : 0);
    this.site = site;
  }

  /** @param {Buffer} text */
  write(text) {
    if (this.output.length + text.length > this.room) this.mostSteps = 0;
    if (this.how || this.mostSteps === 0) return;
    if (this.traces) this.records.push(`P ${this.output.length} ${places(new Error())[0] ?? this.site}`);
    this.output = Buffer.concat([this.output, text]);
  }

  /** The next line, or nothing at the end of the input. */
  read() {
    if (this.lines.length === 0 && !this.ends) this.stop("wait");
    this.reads.push(this.output.length);
    if (this.traces) this.records.push(`W ${this.site}`);
    return this.lines.shift() ?? "";
  }

  /** @param {unknown} error */
  fail(error) {
    if (error === STOP || this.how) return;
    const said = error instanceof Error ? `${error.name}: ${error.message}` : String(error);
    this.records.push(`S ${places(error)[0] ?? this.site}`, `E ${Buffer.from(said).toString("hex")}`);
    [this.how, this.status] = [said.includes("Maximum call stack") ? "deep" : "threw", 1];
  }

  /** `fs`, with the keyboard replaced by the script. */
  files() {
    /** @type {(file: fs.PathOrFileDescriptor, options?: any) => string | Buffer} */
    const readFileSync = (file, options) => {
      if (file !== 0 && file !== "/dev/stdin") return fs.readFileSync(file, options);
      let text = "";
      for (let line = this.read(); line; line = this.read()) text += line;
      return options ? text : Buffer.from(text);
    };
    return { ...fs, readFileSync };
  }

  /**
   * Runs one of the program's own files, and gives what it exports.
   * @param {string} file
   * @returns {unknown}
   */
  load(file) {
    const known = this.modules.get(file);
    if (known) return known.exports;
    const [module, real] = [{ exports: {} }, createRequire(file)];
    this.modules.set(file, module);
    /** @type {Record<string, unknown>} */
    const replaced = { fs: this.files(), process: this.process };
    /** @type {(name: string) => unknown} */
    const load = (name) => replaced[name.replace("node:", "")] ?? (/^\.(?!.*\.json$)/.test(name) ? this.load(real.resolve(name)) : real(name));
    const main = this.modules.values().next().value;
    /** @type {(callback: (...given: unknown[]) => void, delay: unknown, ...given: unknown[]) => unknown} */
    const soon = (callback, _, ...given) => process.nextTick(callback, ...given);
    const probes = [this.at.bind(this), (/** @type {number} */ it) => this.switches.includes(it)];
    const code = compiled.get(file) ?? compile(file);
    compiled.set(file, code);
    const given = [module.exports, Object.assign(load, { main }), module, file, path.dirname(file), this.process, this.console, soon];
    code(...given, ...probes).catch((/** @type {unknown} */ error) => this.fail(error));
    return module.exports;
  }

  /**
   * Runs the program afresh, and gives the report.
   * @param {string} entry
   */
  async run(entry) {
    this.load(entry);
    for (let line = "\n"; ; ) {
      await new Promise(setImmediate);
      const isRead = this.stdin.readableFlowing || this.stdin.listenerCount("readable") > 0;
      if (this.how || !line || !isRead) break;
      try {
        line = this.read();
        this.stdin.push(line || null);
      } catch (error) {
        this.fail(error);
      }
    }
    this.how ||= "exit";
    const ran = [...this.depths].map(([site, depth]) => `C ${depth} ${site}`);
    const end = ["R", this.how, this.status, this.steps, `x${this.output.toString("hex")}`, ...this.reads].join(" ");
    return `${[`S ${this.site}`, ...this.records, ...ran, end].join("\n")}\n`;
  }
}

async function runTrials() {
  let job = fs.readFileSync(".framegrade-job");
  /** @type {(length: number) => string} */
  const take = (length) => {
    const text = job.subarray(0, length).toString();
    job = job.subarray(length);
    return text;
  };
  const numbers = () => take(job.indexOf("\n") + 1).trim().split(" ").map(Number);
  const [mergesErrors, , count] = numbers();
  const scripts = Array.from({ length: count }, () => {
    const [ends, length] = numbers();
    return { text: take(length), ends: ends > 0 };
  });
  /** @type {Trial | undefined} */
  let trial;
  process.on("uncaughtException", (error) => trial?.fail(error)).on("unhandledRejection", (error) => trial?.fail(error));
  // The streams and the console stand between a statement that prints and `write`.
  Error.stackTraceLimit = 30;
  while (job.length > 0) {
    const [script, ...settings] = numbers();
    trial = new Trial(scripts[script], settings, mergesErrors > 0);
    fs.appendFileSync(".framegrade-report", await trial.run(path.resolve(process.argv[2])));
  }
  process.exit(0);
}

runTrials();
