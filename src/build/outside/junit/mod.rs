//! Runs a suite with JUnit 4 or 5.
//!
//! One missing method would keep a whole class of tests from compiling. So each part of a test that does not compile
//! is replaced by one that fails with the compiler's message, and the suite is compiled again.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::journal;
use super::layout::Layout;
use super::order::Order;
use super::recognise::holds_tests;
use super::rewrite::{self, CompileError, MOST_ROUNDS};
use super::{SuiteReport, SuiteRun};
use crate::build::{Builder, Language};
use crate::support::error::Result;
use crate::support::files::{File, Files};

const SCRIPTS: [(&str, &str); 2] =
    [("run.sh", include_str!("run.sh")), ("FramegradeJUnit.java", include_str!("FramegradeJUnit.java"))];
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:\./)?(.+\.java):(\d+): error: (.*)(?:\n.*\n([ \t]*)\^(?:\n\s+symbol: +(.*))?)?")
        .expect("it is valid")
});
/// Matches the error for a missing package of a well-known library. That is a fault of the machine, since no student is
/// meant to write such a package.
static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    let groups = "org\\.(?:assertj|mockito|springframework|apache|testng|json|hamcrest|junit|powermock|slf4j)|\
        com\\.(?:google|fasterxml|github\\.stefanbirkner|github\\.tkutcher|gradescope)|javafx|jakarta|lombok|net\\.jqwik";
    Regex::new(&format!(r"^package ((?:{groups})\S*) does not exist")).expect("it is valid")
});

pub(super) fn run(builder: &Builder, run: &SuiteRun<'_>, layout: &Layout) -> Result<SuiteReport> {
    let mut files = layout.files();
    files.retain(|name, _| !name.ends_with("module-info.java"));
    // The compiler takes a byte order mark for a part of the code.
    for (_, file) in files.iter_mut().filter(|(name, _)| name.ends_with(".java")) {
        *file = File::new(file.text());
    }
    let mut first_reason = None;
    for round in 1.. {
        let is_left = |name: &&String| name.ends_with(".java") && files.contains_key(*name);
        let sources: Vec<&String> = layout.suite.keys().filter(is_left).collect();
        let tests =
            sources.iter().filter(|name| holds_tests(name, &layout.suite[**name]) || is_subclass(&files[**name]));
        let classes = tests.flat_map(|name| classes_in(name, &files[*name].text()));
        let order = Order::new(": javac java; sh .framegrade/run.sh \"$@\"".into(), files.clone())
            .with_ours(&SCRIPTS)
            .with_args(&run.suite.args)
            .with_limits(run.limits)
            .with_list("CLASSES", classes)
            .with_list("SOURCES", sources.iter().map(|name| format!("./{name}")));
        let reported = builder.run_order(order)?;
        let Some(said) = reported.written.get("errors").cloned() else {
            let mut report = journal::read(reported);
            let is_gone = |(name, file): &(&String, &File)| {
                name.ends_with(".java")
                    && !files.contains_key(*name)
                    && holds_tests(name, file)
                    && file.text().contains("@Test")
            };
            let why = rewrite::does_not_compile(first_reason.as_deref().unwrap_or_default());
            report.broken.extend(layout.suite.iter().filter(is_gone).map(|(name, _)| (name.clone(), why.clone())));
            return Ok(SuiteReport { build_error: first_reason, ..report });
        };
        let errors = errors_in(&said);
        let of_suite = errors.iter().filter(|error| layout.suite.contains_key(&error.file));
        if let Some(package) = of_suite.filter_map(|error| LIBRARY.captures(&error.message)).next() {
            let lacks = format!("the tests import {}, and no jar among the suite's `files` holds it", &package[1]);
            return Ok(SuiteReport { lacks: Some(lacks), ..SuiteReport::default() });
        }
        if round == MOST_ROUNDS || !leave_out(&errors, &layout.suite, &mut files, &mut first_reason) {
            return Ok(SuiteReport { output: said, build_error: first_reason, ..journal::read(reported) });
        }
    }
    unreachable!("the last round returns")
}

/// Whether the file extends a class. Such a file may inherit all its tests, and have no `@Test` of its own.
fn is_subclass(file: &File) -> bool {
    file.text().contains(" extends ")
}

fn parse(text: &str) -> Option<tree_sitter::Tree> {
    Language::Java.syntax()?.parse(text)
}

/// The full names of the top-level classes of a file that lies in its package's folder.
fn classes_in(name: &str, text: &str) -> Vec<String> {
    let package = crate::build::names::folder(name).replace('/', ".");
    let Some(tree) = parse(text) else { return Vec::new() };
    let mut cursor = tree.walk();
    let classes = tree.root_node().children(&mut cursor).filter(|node| node.kind() == "class_declaration");
    let names = classes.filter_map(|class| class.child_by_field_name("name"));
    names.map(|class| format!("{package}{}", &text[class.byte_range()])).collect()
}

fn errors_in(said: &str) -> Vec<CompileError> {
    let error = |found: regex::Captures<'_>| {
        let symbol = found.get(5).map_or(String::new(), |symbol| format!(": {}", symbol.as_str()));
        let column = found.get(4).map_or(0, |blanks| blanks.len());
        Some(CompileError {
            file: found[1].into(),
            line: found[2].parse().ok()?,
            column,
            message: format!("{}{symbol}", &found[3]),
        })
    };
    ERROR.captures_iter(said).filter_map(error).collect()
}

/// Takes what does not compile out of `files`. Returns whether anything changed.
fn leave_out(errors: &[CompileError], suite: &Files, files: &mut Files, first_reason: &mut Option<String>) -> bool {
    // A class of the student's that does not compile counts as missing, and its own error is the reason.
    let own: Vec<_> =
        errors.iter().filter(|it| files.contains_key(&it.file) && !suite.contains_key(&it.file)).collect();
    if let Some(error) = own.first() {
        first_reason.get_or_insert(format!("{}:{}: {}", error.file, error.line, error.message));
        own.iter().for_each(|error| drop(files.remove(&error.file)));
        return true;
    }
    let mut by_file: BTreeMap<&str, Vec<&CompileError>> = BTreeMap::new();
    errors.iter().for_each(|error| by_file.entry(&error.file).or_default().push(error));
    by_file.retain(|name, _| suite.contains_key(*name) && files.contains_key(*name));
    for (name, errors) in &by_file {
        let text = files[*name].text();
        let edit = |tree: tree_sitter::Tree| {
            // A later error, such as a field that is gone, only follows from the first.
            let edits = errors.iter().map(|error| {
                let why = first_reason.as_ref().unwrap_or(&error.message);
                replacement(tree.root_node(), &text, error.offset_in(&text), why)
            });
            edits.collect::<Option<Vec<_>>>()
        };
        match parse(&text).and_then(edit).map(|edits| rewrite::apply(&text, edits)).filter(|new| *new != text) {
            Some(new) => files.insert((*name).into(), File::new(new)),
            None => files.remove(*name),
        };
    }
    if let Some(error) = errors.first() {
        first_reason.get_or_insert_with(|| error.message.clone());
    }
    !by_file.is_empty()
}

/// What to put in place of the import or member that holds the byte `at`. `None` if the whole file must go.
fn replacement(root: Node<'_>, text: &str, at: usize, why: &str) -> Option<(Range<usize>, String)> {
    let mut path: Vec<Node<'_>> =
        std::iter::successors(root.descendant_for_byte_range(at, at + 1), Node::parent).collect();
    path.reverse();
    if let Some(import) = path.iter().find(|node| node.kind() == "import_declaration") {
        return Some((import.byte_range(), String::new()));
    }
    let is_member = |node: &&Node<'_>| {
        node.parent()
            .is_some_and(|parent| parent.kind().ends_with("_body") || parent.kind() == "enum_body_declarations")
    };
    let mut members = path.iter().filter(is_member).filter(|node| node.is_named());
    let member = *members.clone().find(|node| node.kind() != "class_declaration").or(members.next_back())?;
    let throws = format!("{{ throw new AssertionError({}); }}", rewrite::literal(&rewrite::does_not_compile(why)));
    let is_method = ["method_declaration", "constructor_declaration"].contains(&member.kind());
    let Some(body) = member.child_by_field_name("body").filter(|_| is_method) else {
        return Some((member.byte_range(), String::new()));
    };
    if body.byte_range().contains(&at) {
        return Some((body.byte_range(), throws));
    }
    // The error is in its signature or an annotation, as in `throws Missing`.
    let name = &text[member.child_by_field_name("name")?.byte_range()];
    let modifiers = member.child(0).filter(|node| node.kind() == "modifiers").map_or("", |it| &text[it.byte_range()]);
    let is_marked = |mark: &str| {
        modifiers.split('@').skip(1).any(|it| it.split(['(', ' ', '\n']).next().is_some_and(|word| word.contains(mark)))
    };
    let mark = if text.contains("org.junit.jupiter") { "@org.junit.jupiter.api.Test" } else { "@org.junit.Test" };
    let new = if is_marked("Test") {
        format!("{mark} public void {name}() {throws}")
    } else if is_marked("Before") {
        format!("{} void {name}() {throws}", modifiers.replace('\n', " "))
    } else {
        String::new()
    };
    Some((member.byte_range(), new))
}
