//! JavaScript on Node: its turns, its clock, its calls and its mistakes.

use std::sync::Arc;

use framegrade::internal::assignment::{Language, SourceRule};
use framegrade::internal::build::Builder;
use framegrade::internal::grade::Parsed;
use framegrade::internal::results::Status;
use framegrade::internal::sandbox::Sandbox;
use predicates::str::contains;

use crate::bench::*;
use crate::common::Folder;
use crate::crash_line;

const OPEN: &str =
    "const terminal = require('readline').createInterface({ input: process.stdin, output: process.stdout });";
const PAUSE: &str = "const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));";

/// What the program prints with `|` at each wait. Each turn must be exact, on both back ends.
#[track_caller]
fn assert_turns(name: &str, source: &str, expected: &str) {
    let bench = Bench::new();
    for sandbox in [SANDBOX.clone(), Arc::new(Sandbox::portable("a test asks for it", true))] {
        let builder = Builder::new(sandbox.clone(), bench.cache.clone());
        let build = builder.build(&files(&[(name, source)]), &settings(""), bench.root()).unwrap();
        let scratch = sandbox.scratch().unwrap();
        framegrade::internal::files::write(program(&build).data_files(), scratch.path()).unwrap();
        let mut process = sandbox.start(&program(&build).launch(scratch.path(), 1)).unwrap();
        let mut turns = Vec::new();
        for line in [Some("3"), Some("4"), None, None] {
            let heard = process.next_turn().unwrap();
            assert!(heard.exact, "turn {} of {source}", turns.len());
            turns.push(String::from_utf8(heard.output).unwrap());
            match line {
                _ if heard.ended.is_some() => break,
                Some(line) => process.type_line(line).unwrap(),
                None => process.end_input().unwrap(),
            }
        }
        assert_eq!(turns.join("|"), expected, "{source}");
    }
}

#[test]
fn turns_are_exact_for_every_way_to_read() {
    let twice = "n? |6\nn? |8\n";
    let callback = "const ask = (left) => terminal.question('n? ', (n) => { console.log(2 * n); left ? ask(0) : terminal.close(); });";
    assert_turns("a.js", &format!("{OPEN} {callback} ask(1);"), twice);
    let promises =
        "import { createInterface } from 'node:readline/promises'; import { readdir } from 'node:fs/promises';
        const terminal = createInterface({ input: process.stdin, output: process.stdout });
        for (const _ of 'ab') { const n = await terminal.question('n? '); await readdir('.'); console.log(2 * n); }
        terminal.close();";
    assert_turns("a.mjs", promises, twice);
    let lines = "(async () => { for await (const n of terminal) { await pause(2000); console.log(2 * n); } console.log('end'); })();";
    assert_turns("a.js", &format!("{OPEN} {PAUSE} {lines}"), "|6\n|8\n|end\n");
    assert_turns("a.js", "console.log('all?'); console.log(require('fs').readFileSync(0).length);", "all?\n|||4\n");
}

#[test]
fn pauses_come_before_a_question_and_its_answer_before_a_time_limit() {
    let source = "setInterval(() => {}, 100); (async () => {
        for (const _ of 'ab') {
            await pause(3600_000 / 100);
            const limit = setTimeout(() => console.log('too slow'), 10_000);
            const n = await new Promise((resolve) => terminal.question('n? ', resolve));
            clearTimeout(limit);
            console.log(2 * n);
        }
        process.exit();
    })();";
    assert_turns("a.js", &format!("{OPEN} {PAUSE} {source}"), "n? |6\nn? |8\n");
}

#[test]
fn waits_that_nothing_could_end_are_skipped() {
    let source = "const { setTimeout: pause, scheduler } = require('timers/promises'), began = Date.now();
        console.log(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100_000));
        pause(100_000, 0, { signal: new AbortController().signal }).then(() => scheduler.wait(100_000))
            .then(() => console.log(Date.now() - began));";
    assert_eq!(output(&Bench::new().build(&[("a.js", source)])), "timed-out\n300000\n");
}

#[test]
fn the_seed_decides_the_time_and_all_chance() {
    let source = "const crypto = require('crypto'), began = Date.now();
        setTimeout(() => console.log(began, Math.random(), crypto.randomInt(1e9), crypto.randomUUID(),
            crypto.randomBytes(8).toString('hex'), crypto.getRandomValues(new Uint32Array(1))[0], Date.now() - began), 3600_000);";
    let bench = Bench::new();
    let build = bench.build(&[("a.js", source)]);
    let [first, again, other] = [1, 1, 2].map(|seed| talk(program(&build), seed, &[]));
    assert!(first.starts_with("1700000001000 0.") && first.ends_with(" 3600000\n"), "{first}");
    assert_eq!(first, again);
    assert!(first.split(' ').zip(other.split(' ')).take(6).all(|(a, b)| a != b), "{first} {other}");
}

#[test]
fn the_file_that_no_other_imports_is_run_and_a_syntax_error_fails_the_build() {
    let bench = Bench::new();
    let build = bench.build(&[
        ("lab/package.json", r#"{ "type": "module" }"#),
        ("lab/play.js", "import { twice } from './rules/twice.js';\r\nconsole.log(twice(21));"),
        (
            "lab/rules/twice.js",
            "export const twice = (n) => 2 * n; // The longer of the two files that run. ..........",
        ),
        ("lab/unused.js", "export function broken() {}"),
    ]);
    assert_eq!((output(&build).as_str(), build.language), ("42\n", Some(Language::JavaScript)));
    assert_eq!(sources(&build), ["lab/play.js", "lab/rules/twice.js"]);
    let broken = bench.build(&[("a.js", "require('./b').f();"), ("b.js", "\nexports.f = () => { if (1 { } };")]);
    assert!(failure(&broken).starts_with("b.js:2: error: SyntaxError"), "{}", failure(&broken));
    let module =
        |rest: &str| bench.build(&[("a.js", &format!("import {{ EOL }} from 'os';\nconsole.log(EOL.length{rest});"))]);
    assert_eq!(output(&module("")), "1\n");
    assert!(failure(&module(" +")).starts_with("a.js:2: error: SyntaxError"), "{}", failure(&module(" +")));
    assert_eq!(output(&bench.build(&[("play", "#!/usr/bin/env node\nconsole.log(Date.now())")])), "1700000001000\n");
    let page = "document.write(1);".repeat(9);
    assert_eq!(output(&bench.build(&[("a.py", "print(1)"), ("page.js", &page)])), "1\n");
    assert_eq!(output(&bench.build_with("run = 'node main.js'", &[("s1.js", "console.log(2)")])), "2\n");
}

#[test]
fn a_crash_is_named_by_its_line() {
    let source =
        format!("{OPEN}\nconst first = (list) =>\n  list[0].size;\nterminal.on('line', async () => first([]));");
    assert_eq!(crash_line("a.js", &source), (3, "This line asks for `size` of something that is undefined.".into()));
    let module = "import fs from 'fs';\nfs.readSync(0, Buffer.alloc(9));\nconsole.log(twice);";
    assert_eq!(crash_line("a b.mjs", module), (3, "This line uses `twice`, which is not declared.".into()));
}

#[test]
fn a_package_that_is_not_installed_gives_no_final_zero() {
    let folder = Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['two']";
    folder.write("lab/assignment.toml", format!("format = 2\nname = 'lab'\nreference.source = 'a.py'\n{item}"));
    folder.write("lab/a.py", "print(2 * int(input()))").write("lab/cases/two.in", "2\n");
    folder.write("class/node.js", "const ask = require('prompt-sync')();\nconsole.log(2 * ask());");
    folder.write("class/own.js", "require('./forgotten');").write("class/python.py", "import paint_the_terminal");
    folder.command("record lab").assert().success();
    folder.command("grade lab class --out out --scores-only").assert().success();
    let statuses: Vec<_> = folder.results("out").submissions.iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::NeedsReview, Status::Graded, Status::NeedsReview]);
}

#[test]
fn functions_are_called_whether_they_are_exported_or_not() {
    let functions = "function half(n) { if (n < 0) throw new RangeError('negative'); return n / 2; }
        const parts = async (text) => ({ words: text.split(' '), letters: new Set(text), none: null });
        class Stack { #all = []; push(it) { this.#all.push(it); } size() { return this.#all.length; } }
        function greet(name) { console.log(`Hello, ${name}`); }\n";
    let calls =
        "half(7);\nhalf(-1)\nparts('a \"')\nconst stack = new Stack()\nstack.push(1)\nstack.size()\ngreet('Kim')\n";
    let folder = Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['all']";
    folder.write("lab/assignment.toml", format!("format = 2\nname = 'lab'\nreference.source = 'a.js'\n{item}"));
    folder.write("lab/a.js", functions).write("lab/cases/all.calls", calls).command("record lab").assert().success();
    let snapshot = folder.read("lab/snapshots/all.snap");
    for result in [
        "returned 3.5",
        "threw RangeError < Error: negative",
        r#"returned {"words": ["a", "#,
        "done",
        "returned 1",
        "Hello, Kim",
    ] {
        assert!(snapshot.contains(result), "{result} in {snapshot}");
    }
    let reads_first = "'use strict'\nconst [a, b] = require('fs').readFileSync(0, 'utf8').split(' ')\nconsole.log(a.trim())\nprocess.exit(1)\n";
    let waits_first = "import { createInterface } from 'readline/promises';
        const terminal = createInterface({ input: process.stdin });\nconst n = await terminal.question('n? ');\nexport ";
    folder
        .write("class/reads.js", format!("{reads_first}{functions}"))
        .write("class/waits.mjs", format!("{waits_first}{functions}"));
    folder.write("class/split/main.js", "require('./lib').greet('main');");
    folder.write("class/split/lib.js", format!("{functions}module.exports = {{ greet }};"));
    let renamed = functions.replace("function half", "function divide");
    for (name, export) in [
        ("property.js", "module.exports.half = (n) => divide(n);"),
        ("method.js", "module.exports = { divide, half(n) { return this.divide(n); }, delete: 1 };"),
        ("alias.mjs", "export { divide as half };"),
        ("default.mjs", "export default { half: divide };"),
    ] {
        folder.write(&format!("class/{name}"), format!("{renamed}{export}"));
    }
    folder.write("class/apart/main.js", format!("{renamed}module.exports = {{ divide }};"));
    folder.write("class/apart/more.js", "exports.half = (n) => require('./main').divide(n);");
    folder.command("grade lab class --out out").assert().success();
    let results = folder.results("out").submissions;
    assert!(results.len() == 8 && results.iter().all(|it| it.score.unwrap().to_f64() == 10.0), "{results:#?}");
    folder.write("wrong.js", functions.replace("function half", "function halve"));
    folder.command("check lab wrong.js").assert().code(1).stdout(contains("`half` was not found; you have `halve`"));
    folder.write("hidden.js", format!("{renamed}function outer() {{ const half = 1; }}"));
    folder.command("check lab hidden.js").assert().code(1).stdout(contains("`half` was not found"));
}

#[test]
fn rules_about_the_source_read_it() {
    let source = "// Counts.\nconst fs = require('node:fs/promises');\nconst MOST = 9;\nlet count = 0, shown = 0;
        // Adds.\nexport const add = (list) => { for (const n of list) count += n % MOST; };
        const same = n => { let shown; shown = n; return same(shown); };
        class Box { #size; constructor(size = 1) { this.#size = size; this.label = 'secret'; } size() { return this.#size; } }";
    let lines = |rule: &str| -> Vec<usize> {
        let rule: SourceRule = toml::from_str(&rule.replace("; ", "\n")).unwrap();
        Parsed::new(&files(&[("a.js", source)])).check(&rule).iter().map(|finding| finding.line.unwrap()).collect()
    };
    for (rule, broken_at) in [
        ("kind = 'language'; is = 'javascript'", &[][..]),
        ("kind = 'includes'; only = ['fs']", &[]),
        ("kind = 'includes'; only = ['readline']", &[2]),
        ("kind = 'avoids'; constructs = ['global-variable', 'recursion']", &[4, 7]),
        ("kind = 'uses'; construct = 'constant'", &[]),
        ("kind = 'functions'; at_least = 3; with = 'parameters'", &[]),
        ("kind = 'functions'; with = 'array-parameter'", &[]),
        ("kind = 'functions'; at_least = 3; with = 'return-value'", &[1]),
        ("kind = 'comments'; on = ['files', 'functions']", &[7, 8, 8]),
        ("kind = 'class'; name = 'Box'; has = ['private-data', 'getter', 'default-constructor']", &[8]),
        ("kind = 'no-literal'; matching = 'secret'; what = 'the answer'", &[8]),
    ] {
        assert_eq!(lines(rule), broken_at, "{rule}");
    }
}

#[test]
fn the_audit_finds_a_branch_that_no_case_takes() {
    let folder = crate::doubling("");
    let source = "require('readline').createInterface(process.stdin).on('line', (n) => console.log(n === '0' ? 'none' : 2 * n));";
    folder
        .write("lab/a.js", source)
        .write("lab/assignment.toml", folder.read("lab/assignment.toml").replace("a.py", "a.js"));
    folder.command("record lab").assert().success();
    folder.command("audit lab").assert().code(1).stdout(contains("`none` becomes `XX`"));
}
