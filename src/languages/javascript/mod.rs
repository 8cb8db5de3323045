//! JavaScript on Node.

mod build;
mod build_errors;
mod calls;
mod mutants;
mod syntax;

use std::path::Path;

use super::syntax::Syntax;
use super::{About, Crash, Language, Locate, Support};
use crate::build::calls::Calling;
use crate::build::{Builder, Made, Program, Tried, Work, hooks, names};
use crate::support::error::Result;
use crate::support::files;

const ABOUT: About = About {
    title: "JavaScript",
    names: &["javascript", "js", "node"],
    extensions: &["js", "mjs", "cjs"],
    compilers: &["node", "nodejs"],
    tools: &["node"],
    packages: &["nodejs"],
    is_interpreted: true,
    imports_by_path: true,
    takes_flags_by_default: false,
    holds_back_with: &[],
    doubler: "require('readline').createInterface(process.stdin).once('line', (n) => { console.log(2 * n); process.exit(); });",
};

/// The first runs before every program, and loads the others.
const START_UP: [(&str, &str); 6] = [
    ("start.cjs", include_str!("support/start.cjs")),
    ("draws.cjs", include_str!("support/draws.cjs")),
    ("event-loop.cjs", include_str!("support/event-loop.cjs")),
    ("input.cjs", include_str!("support/input.cjs")),
    ("pinned.cjs", include_str!("support/pinned.cjs")),
    ("timers.cjs", include_str!("support/timers.cjs")),
];

const NODE_FLAGS: [&str; 3] = [
    // Warnings are not the program's output.
    "--no-warnings",
    // V8's memory reducer wakes on a timer. With a timer pending, the sandbox cannot tell that the program is only
    // waiting for input.
    "--no-memory-reducer",
    "--v8-pool-size=1",
];

/// Points Node at an empty OpenSSL configuration. Node does not start if reading the system's one is denied, as it is
/// in a sandbox without namespaces.
const NO_SETTINGS: (&str, &str) = ("OPENSSL_CONF", "/dev/null");

/// See [`Support::crash_meanings`].
const CRASHES: &[(&str, &str)] = &[
    (r"ReferenceError: (\S+) is not defined", "uses `$1`, which is not declared"),
    (r"Cannot access '(.*)' before initialization", "uses `$1` before the line that declares it has run"),
    (r"Cannot read properties of (undefined|null) \(reading '(.*)'\)", "asks for `$2` of something that is $1"),
    (r"Cannot set properties of (undefined|null) \(setting '(.*)'\)", "sets `$2` of something that is $1"),
    (r"TypeError: (.*) is not a function", "calls `$1`, which is not a function"),
    (r"TypeError: (.*) is not iterable", "takes the elements of `$1`, which has none"),
    (r"Assignment to constant variable", "changes a variable that was declared with `const`"),
    (r"Maximum call stack size exceeded", "calls deeper and deeper: the recursion never reaches its end"),
    (r"Division by zero", "divides by zero"),
    (r"Cannot find (?:module|package) '([^./][^']*)'", "needs the package `$1`, and only Node's own modules are here"),
    (r"readline was closed", "asks for input after `readline` was closed"),
    (r"TypeError", "uses a value of the wrong type"),
    (r"Assertion", "has an assertion that does not hold"),
];

pub struct JavaScript;

impl Support for JavaScript {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn empty_program(&self, _: &str) -> String {
        ";\n".into()
    }

    fn recognises(&self, text: &str) -> bool {
        text.lines().next().is_some_and(|first| first.starts_with("#!") && first.trim_end().ends_with("node"))
    }

    fn locate(&self, name: &str, _: &Path) -> Option<Locate> {
        ABOUT
            .compilers
            .contains(&name)
            .then_some(Locate::Ask(&["-p", "process.execPath"], |said| said.lines().collect()))
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work)
    }

    fn start(
        &self,
        builder: &Builder,
        program: &mut Program,
        built: &Path,
        entry: &str,
        flags: &[String],
    ) -> Result<()> {
        let folder = builder.holding(&START_UP)?;
        let start_up = folder.join(START_UP[0].0).to_string_lossy().into_owned();
        program.data.extend(files::read(built)?);
        program.start_with(&*builder.toolchain.of(Language::JavaScript)?);
        program.launch.argv.extend(NODE_FLAGS.into_iter().chain(flags.iter().map(String::as_str)).map(Into::into));
        program.launch.argv.extend(["--require", &start_up, &names::argument(entry)].map(Into::into));
        program.launch.readable.push(folder);
        program.launch.reserves_address_space = true;
        program.set(&[("FRAMEGRADE_START", &start_up), NO_SETTINGS]);
        program.seeded.push("FRAMEGRADE_SEED");
        // Node reads all input through the C library's `read`, so the hook for compiled programs works for it too.
        hooks::announce_native(builder, &mut program.launch)
    }

    fn hook_command(&self, _: &Builder, program: &mut Program, tools: &[String]) -> Result<()> {
        if tools.iter().any(|name| name == "node") {
            program.set(&[NO_SETTINGS]);
        }
        Ok(())
    }

    fn adapt(&self, program: &mut Program, sources: &[String]) {
        if sources.iter().any(|text| text.contains("crypto")) {
            program.set(&[("FRAMEGRADE_CRYPTO", "1")]);
        }
    }

    fn start_trials(&self, program: &mut Program) {
        const RUNNER: &str = ".framegrade-trials.cjs";
        program.data.insert(RUNNER.into(), files::File::new(include_str!("support/trials.cjs")));
        program.start_through(RUNNER);
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    fn missing_package<'a>(&self, said: &'a str) -> Option<&'a str> {
        let (_, name) = said.split_once("Cannot find module '").or(said.split_once("Cannot find package '"))?;
        name.split('\'').next().filter(|name| !name.starts_with(['.', '/']))
    }

    /// Reads what `report` in `start.cjs` prints.
    fn read_crash<'a>(&self, printed: &'a str) -> Option<Crash<'a>> {
        let mut lines = printed.rsplit_once("The program stopped with an uncaught error:\n")?.1.lines();
        Some(Crash { said: lines.next()?, places: lines.filter_map(|line| line.strip_prefix("    at ")).collect() })
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::JavaScriptSyntax)
    }

    fn calling(&self) -> Option<&'static dyn Calling> {
        Some(&calls::Calls)
    }
}
