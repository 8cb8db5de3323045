//! The library as a Rust course builds it. Run with `cargo test -p framegrade --no-default-features --test without_features`.
#![cfg(not(any(feature = "archives", feature = "languages")))]

use std::fs;
use std::path::Path;

use framegrade::Assignment;
use tempfile::TempDir;

const GREETING: &str = r#"format = 2
name = "greeting"

[[item]]
id = "greets"
title = "It greets"
points = 4
cases = ["greet"]
"#;
const RULE: &str = r#"
[[item]]
id = "style"
title = "Style"
points = 1
criterion = [{ id = "no-goto", title = "No goto", points = 1, rule = { kind = "avoids", constructs = ["goto"] } }]
"#;

/// An assignment with one case, and `main.rs`, which solves it.
fn greeting(more_items: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("assignment.toml", &format!("{GREETING}{more_items}"));
    write("cases/greet.in", "");
    write(
        "snapshots/greet.snap",
        "---\nsource: assignment.toml\n---\n=== transcript, format 1\n=== turn 0\nHello\n=== exited 0\n",
    );
    write("main.rs", "fn main() { println!(\"Hello\"); }\n");
    folder
}

#[track_caller]
fn assert_refused(assignment: &Path, submission: &Path, what: &str, feature: &str) {
    let error = Assignment::open(assignment).unwrap().grade(submission).unwrap_err();
    let expected = format!("cannot {what}: framegrade was built without its feature `{feature}`");
    assert!(error.to_string().contains(&expected), "{error}");
    assert_eq!(error.exit_code(), 3);
}

#[test]
fn a_rust_program_is_graded() {
    let folder = greeting("");
    let grade = Assignment::open(folder.path()).unwrap().grade(folder.path().join("main.rs")).unwrap();
    assert!(grade.has_full_marks(), "{grade}");
}

#[test]
fn a_ready_program_is_held_to_its_snapshots() {
    Assignment::open("examples/bank").unwrap().assert_snapshots(&["python3", "bank.py"]);
}

#[test]
fn another_language_names_its_feature() {
    let bank = Path::new("examples/bank");
    assert_refused(bank, &bank.join("bank.py"), "build a program in Python", "languages");
}

#[test]
fn a_rule_about_the_source_names_its_feature() {
    let folder = greeting(RULE);
    assert_refused(folder.path(), &folder.path().join("main.rs"), "check a rule about the source", "languages");
}

#[test]
fn an_archive_names_its_feature() {
    let folder = greeting("");
    let archive = folder.path().join("work.zip");
    fs::write(&archive, "PK").unwrap();
    assert_refused(folder.path(), &archive, "open work.zip", "archives");
}
