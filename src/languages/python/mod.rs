//! Python.

mod build;
mod build_errors;
mod calls;
mod classics;
mod hooks;
mod mutants;
mod syntax;

use std::path::{Path, PathBuf};

use super::syntax::Syntax;
use super::{About, Language, Locate, Support};
use crate::build::calls::Calling;
use crate::build::{Builder, Made, Program, Tried, Work, installed, names};
use crate::support::error::Result;
use crate::support::files::{self, File};

const ABOUT: About = About {
    title: "Python",
    names: &["python"],
    extensions: &["py", "pyw"],
    compilers: &["python3"],
    tools: &["python3", "python"],
    packages: &["python3"],
    is_interpreted: true,
    imports_by_path: true,
    takes_flags_by_default: false,
    holds_back_with: &[],
    doubler: "print(2 * int(input()))",
};

/// See [`Support::crash_meanings`].
const CRASHES: &[(&str, &str)] = &[
    (r"IndexError.*\((index .*)\)", "uses $1"),
    (r"IndexError", "uses an index that is out of range"),
    (r"ZeroDivisionError|division by zero", "divides by zero"),
    (r"NameError: name '(\w+)'", "uses `$1`, which is not defined here. Check its spelling, and that it is set above"),
    (r"UnboundLocalError.* '(\w+)'", "uses `$1`, but for this input no line of the function has given it a value"),
    (r"KeyError: (.*)", "looks up $1, which is not in the dictionary"),
    (
        r"invalid literal for int.*: '(-?\d*\.\d+)'",
        "gives `$1` to `int(…)`, which takes only whole numbers. Use `float(…)`",
    ),
    (r"ValueError: (invalid literal|could not convert)", "turns text into a number, but the text is not one"),
    (r"ValueError: .* values to unpack", "splits something into more or fewer parts than it has"),
    (r"EOFError", "reads on after the end of the input"),
    (
        r"'int' object is not iterable",
        "uses one number where a list is needed. To count, write `range(n)`; to add one item, use `.append(…)`",
    ),
    (r"'NoneType'", "uses None as if it were a value; a function without `return` gives None"),
    (r"'(\w+)' object has no attribute '(\w+)'", "uses `.$2`, which a value of the type `$1` does not have"),
    (
        r"TypeError: .* not supported between .*'str'",
        "compares text with a number. Turn the text into a number with `int(…)`",
    ),
    (
        r"can only concatenate str",
        "joins text and a number with `+`. Turn one into the other, with `str(…)` or `int(…)`",
    ),
    (
        r"unsupported operand.*'str'|multiply sequence",
        "calculates with text. Turn it into a number with `int(…)` or `float(…)`",
    ),
    (r"TypeError", "uses a value of the wrong type"),
    (r"RecursionError", "calls deeper and deeper: the recursion never reaches its end"),
    (r"Assertion", "has an assertion that does not hold"),
];

pub struct Python;

impl Support for Python {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn empty_program(&self, _: &str) -> String {
        "pass\n".into()
    }

    fn recognises(&self, text: &str) -> bool {
        text.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains("python"))
    }

    fn locate(&self, name: &str, _: &Path) -> Option<Locate> {
        const QUESTION: &str = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
        name.starts_with("python").then_some(Locate::Ask(&["-Ic", QUESTION], |said| said.lines().collect()))
    }

    fn library_folders(&self, prefix: &Path) -> Vec<PathBuf> {
        let is_python =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"));
        let pythons =
            ["lib", "lib64"].into_iter().flat_map(|lib| installed::children(prefix.join(lib))).filter(is_python);
        pythons.flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name))).collect()
    }

    fn build(&self, work: &mut Work) -> Tried<Made> {
        build::build(work)
    }

    fn start(&self, builder: &Builder, program: &mut Program, built: &Path, entry: &str, _: &[String]) -> Result<()> {
        program.data.extend(files::read(built)?);
        program.start_with(&*builder.toolchain.of(Language::Python)?);
        hooks::pin(builder, program)?;
        hooks::use_fork_server(builder, &mut program.launch)?;
        program.launch.announces = builder.sandbox.needs_announcements();
        program.launch.has_pinned_clock = true;
        program.launch.argv.push(names::argument(entry).into());
        Ok(())
    }

    fn hook_command(&self, builder: &Builder, program: &mut Program, tools: &[String]) -> Result<()> {
        if tools.iter().any(|name| name.starts_with("python")) { hooks::pin(builder, program) } else { Ok(()) }
    }

    /// `input` flushes an unfinished line, such as a prompt, before it reads. If the program reads in another way, this
    /// makes our hook flush instead.
    fn adapt(&self, program: &mut Program, sources: &[String]) {
        if sources.iter().any(|text| text.contains("stdin") || text.contains("fileinput")) {
            program.set(&[("FRAMEGRADE_FLUSH", "1")]);
        }
    }

    /// At a terminal, `input` drops the last character of a line, assuming that it is the newline.
    fn needs_last_enter(&self, text: &str) -> bool {
        text.contains("input(")
    }

    fn start_trials(&self, program: &mut Program) {
        const RUNNER: &str = ".framegrade_trials.py";
        program.launch.interpreter_server = None;
        program.data.insert(RUNNER.into(), File::new(include_str!("support/framegrade_trials.py")));
        program.start_through(RUNNER);
    }

    fn crash_meanings(&self) -> &'static [(&'static str, &'static str)] {
        CRASHES
    }

    fn missing_package<'a>(&self, said: &'a str) -> Option<&'a str> {
        said.strip_prefix("ModuleNotFoundError: No module named '")?.split('\'').next()
    }

    /// `//` starts no comment here, so all of the text is kept.
    fn code(&self, text: &str) -> String {
        text.into()
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::PythonSyntax)
    }

    fn calling(&self) -> Option<&'static dyn Calling> {
        Some(&calls::Calls)
    }
}
