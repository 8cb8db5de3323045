//! Runs a suite with GoogleTest or Catch2.
//!
//! One missing declaration would keep a whole file of tests from compiling. So each test that does not compile is
//! replaced by one that fails with the compiler's message, and the suite is compiled again.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::journal;
use super::layout::Layout;
use super::order::Order;
use super::recognise::TEST_MACROS;
use super::recognise::holds_tests;
use super::rewrite::{self, CompileError, MOST_ROUNDS};
use super::{SuiteReport, SuiteRun};
use crate::build::job::{Job, OURS};
use crate::build::{Builder, Language, failure_in_words, names, scan};
use crate::languages::c::with_main_renamed;
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::files::{self, File, Files, Key};

const SCRIPTS: [(&str, &str); 1] = [("run.sh", include_str!("run.sh"))];
const CATCH_MAIN: &str = "#define CATCH_CONFIG_MAIN";
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:In file included from |\s+from )?(?:\./)*([^:\n]+):(\d+)(?::(\d+))?[:,]\s*(.*)")
        .expect("it is valid")
});
static TEST: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!(r"\b({TEST_MACROS})\s*\(")).expect("it is valid"));
static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"undefined reference to [`'](.*)'").expect("it is valid"));

/// `runner` is `googletest` or `catch2`.
pub(super) fn run(builder: &Builder, run: &SuiteRun<'_>, layout: &Layout, runner: &str) -> Result<SuiteReport> {
    let is_unit = |name: &&String| matches!(Language::of(name), Some(Language::C | Language::Cpp));
    let mut files = layout.files();
    for (number, name) in layout.student.keys().filter(is_unit).enumerate() {
        files.insert(name.clone(), File::new(with_main_renamed(&files[name].text(), number)));
    }
    let brings_catch = runner == "catch2" && add_catch_main(builder, &mut files)?;
    let tests: Vec<String> =
        layout.suite.keys().filter(is_unit).filter(|it| files.contains_key(*it)).cloned().collect();
    let sources = layout.student.iter().filter(|(name, file)| is_unit(name) && !holds_tests(name, file));
    let folders: BTreeSet<String> =
        layout.suite.keys().chain(layout.student.keys()).flat_map(|it| folders_above(it)).collect();
    let mut build_error = None;
    for round in 1.. {
        let order = Order::new(format!(": g++ gcc; sh {OURS}/run.sh {runner} \"$@\""), files.clone())
            .with_ours(&SCRIPTS)
            .with_args(&run.suite.args)
            .with_limits(run.limits)
            .with_list("TESTS", &tests)
            .with_list("SOURCES", sources.clone().map(|(name, _)| name))
            .with_list("FOLDERS", &folders)
            .with_list("BRINGS_CATCH", brings_catch.then_some("yes"))
            .with_list("SELECTION", run.selection.unwrap_or_default())
            .with_list("LISTS_ONLY", run.selection.map(|_| "yes"));
        let reported = builder.run_order(order)?;
        let Some(said) = reported.written.get("errors").cloned() else {
            let absent = why_absent(&reported.written);
            let mut report = journal::read(reported);
            report.explain_crashes(absent.as_deref());
            return Ok(SuiteReport { build_error, ..report });
        };
        build_error.get_or_insert_with(|| failure_in_words(&said, None));
        if round == MOST_ROUNDS || !replace_tests(&errors_in(&said, &tests), &mut files, runner) {
            return Ok(SuiteReport { build_error, ..journal::read(reported) });
        }
    }
    unreachable!("the last round returns")
}

/// `include/lab/a.h` gives `.`, `include` and `include/lab`.
fn folders_above(name: &str) -> Vec<String> {
    let inner = name.match_indices('/').map(|(at, _)| name[..at].to_owned());
    [".".to_owned()].into_iter().chain(inner).collect()
}

/// If the suite brings its own copy of Catch2, adds that copy's `main`. It takes long to compile, so it is cached.
/// Returns whether the suite now has a `main` that does not come from the machine's Catch2.
fn add_catch_main(builder: &Builder, files: &mut Files) -> Result<bool> {
    let is_test = |name: &str| Language::of(name).is_some() && !names::base(name).starts_with("catch_amalgamated");
    let is_configured = |file: &File| file.text().replace(CATCH_MAIN, "").contains("#define CATCH_CONFIG_");
    if files.iter().any(|(name, file)| is_test(name) && is_configured(file)) {
        let has_main = |file: &File| [CATCH_MAIN, "CATCH_CONFIG_RUNNER"].iter().any(|it| file.text().contains(it));
        return Ok(files.iter().any(|(name, file)| Language::of(name).is_some() && has_main(file)));
    }
    for (_, file) in files.iter_mut().filter(|(name, _)| is_test(name)) {
        *file = File::new(file.text().replace(CATCH_MAIN, ""));
    }
    let find = |base: &str| files.iter().find(|(name, _)| names::base(name) == base).map(|(_, file)| file.clone());
    let named = |base: &str| Some((base.to_owned(), find(base)?));
    let parts = match (named("catch_amalgamated.hpp"), find("catch_amalgamated.cpp"), named("catch.hpp")) {
        (Some(header), Some(source), _) => [header, ("main.cpp".into(), source)],
        (_, _, Some(header)) => {
            [header, ("main.cpp".into(), File::new(format!("{CATCH_MAIN}\n#include \"catch.hpp\"\n")))]
        }
        _ => return Ok(false),
    };
    let (parts, compiler) = (Files::from(parts), builder.toolchain.of(Language::Cpp)?);
    let folder = builder.once(&Key::default().part(&compiler.identity).files(&parts).finish(), |folder| {
        // Old releases of Catch2 need the size of a signal's stack to be a constant, which it no longer is.
        let job =
            Job::new(&compiler).args(["-w", "-DCATCH_CONFIG_NO_POSIX_SIGNALS", "-c", "main.cpp", "-o", "catch.o"]);
        let done = job.run(builder, &parts)?;
        let object = done.file("catch.o")?.ok_or_else(|| {
            Error::grader(format!("the suite's copy of Catch2 does not compile:\n{}", done.why()))
                .help("replace it with a newer release")
        })?;
        files::write(&Files::from([("catch.o".into(), object)]), folder)
    })?;
    files.retain(|name, _| names::base(name) != "catch_amalgamated.cpp");
    let object = files::read(&folder.join("catch.o"))?;
    files.extend(object.into_iter().map(|(name, file)| (format!("{OURS}/{name}"), file)));
    Ok(true)
}

/// The likely reason for a crash: a source of the student's that does not compile, or a function that is not defined.
fn why_absent(written: &std::collections::BTreeMap<String, String>) -> Option<String> {
    let undefined = UNDEFINED.captures_iter(written.get("unlinked")?).map(|found| escape::quote(&found[1]));
    let undefined: Vec<String> = undefined.collect::<BTreeSet<_>>().into_iter().collect();
    if undefined.is_empty() {
        return None;
    }
    let unbuilt = written.get("unbuilt").and_then(|said| said.lines().find(|line| line.contains("error: ")));
    let because = unbuilt.map_or(String::new(), |line| format!(" ({})", line.trim_start_matches("./")));
    Some(format!("your code does not define {}{because}", escape::first_few(&undefined, 3)))
}

/// Each error, at the line of a test file that led to it. For an error in a header or a template, the compiler names
/// that line before the error.
fn errors_in(said: &str, tests: &[String]) -> Vec<CompileError> {
    let (mut errors, mut place) = (Vec::new(), None);
    for found in said.lines().filter_map(|line| PLACE.captures(line)) {
        let number = |group| found.get(group).and_then(|it| it.as_str().parse::<usize>().ok()).unwrap_or(1);
        let is_in_test = tests.iter().any(|test| *test == found[1]);
        if is_in_test && !found[4].starts_with("note:") {
            place = Some((found[1].to_owned(), number(2), number(3) - 1));
        }
        if let Some(((_, message), (file, line, column))) = found[4].split_once("error: ").zip(place.clone()) {
            let within = if is_in_test { String::new() } else { format!("{}:{}: ", &found[1], &found[2]) };
            errors.push(CompileError { file, line, column, message: format!("{within}{message}") });
        }
    }
    errors
}

/// A test in a source file.
struct TestMacro<'a> {
    name: &'a str,
    arguments: &'a str,
    body: Range<usize>,
}

fn tests_in(text: &str) -> Vec<TestMacro<'_>> {
    let code = scan::code(text);
    let end_of = |open: usize| {
        let mut depth = 0;
        let closes = |(_, c): &(usize, char)| {
            depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
            depth == 0
        };
        code[open..].char_indices().find(closes).map(|(at, _)| open + at + 1)
    };
    let test = |found: regex::Captures<'_>| {
        let open = found.get(0)?.end() - 1;
        let close = end_of(open)?;
        let start = code.len() - code[close..].trim_start().len();
        let body = code[start..].starts_with('{').then(|| end_of(start)).flatten()?;
        Some(TestMacro { name: &text[found.get(1)?.range()], arguments: &text[open + 1..close - 1], body: start..body })
    };
    TEST.captures_iter(&code).filter_map(test).collect()
}

/// Replaces the tests that have errors. Returns whether anything changed.
fn replace_tests(errors: &[CompileError], files: &mut Files, runner: &str) -> bool {
    let fails = |error: &CompileError| {
        let why = rewrite::literal(&rewrite::does_not_compile(&error.message));
        if runner == "catch2" { format!("{{ FAIL({why}); }}") } else { format!("{{ FAIL() << {why}; }}") }
    };
    let mut is_changed = false;
    for name in errors.iter().map(|error| &error.file).collect::<BTreeSet<_>>() {
        let text = files[name].text();
        let tests = tests_in(&text);
        let own: Vec<&CompileError> = errors.iter().filter(|error| error.file == *name).collect();
        let edit = |error: &&CompileError| {
            let at = error.offset_in(&text);
            let test = tests.iter().find(|test| test.body.contains(&at));
            test.map(|test| (test.body.clone(), fails(error))).ok_or_else(|| fails(error))
        };
        let new = match own.iter().map(edit).collect() {
            Ok(edits) => rewrite::apply(&text, edits),
            Err(body) => only_failing_tests(&text, &tests, &body, runner),
        };
        is_changed |= new != text;
        files.insert(name.clone(), File::new(new));
    }
    is_changed
}

/// A file with the same tests, each with this `body`. It stands for one whose header or fixture does not compile.
fn only_failing_tests(text: &str, tests: &[TestMacro<'_>], body: &str, runner: &str) -> String {
    let is_of_framework = |line: &&str| {
        line.trim_start().starts_with('#')
            && (line.contains("include") && line.contains("catch") || line.contains(CATCH_MAIN))
    };
    let mut lines: Vec<String> = text.lines().filter(is_of_framework).map(String::from).collect();
    lines.extend((runner == "googletest").then(|| "#include <gtest/gtest.h>".into()));
    lines.extend(tests.iter().map(|TestMacro { name, arguments, .. }| match *name {
        "SCENARIO" | "TEST_CASE" => format!("{name}({arguments}) {body}"),
        "TEST_CASE_METHOD" => format!("TEST_CASE({}) {body}", arguments.split_once(',').map_or("", |(_, rest)| rest)),
        "TEMPLATE_TEST_CASE" => {
            format!("TEST_CASE({}) {body}", arguments.split_once(',').map_or("", |(first, _)| first))
        }
        _ => format!("TEST({arguments}) {body}"),
    }));
    lines.join("\n") + "\n"
}
