//! What a course brings along: its tests, its functions, its suites, and labs that keep files.

mod calls;
mod classroom;
#[path = "../common/mod.rs"]
mod common;
mod counted;
mod files;
mod formats;
mod layouts;
mod linters;
mod own_graders;
mod runners;
mod suite_files;
mod suites;
mod unapplied;

use std::path::Path;

use common::Folder;
use framegrade::internal::files as held;

/// A folder that holds copies of these examples.
fn with_examples(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        let example = held::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name)).unwrap();
        held::write(&example, &folder.path().join(name)).unwrap();
    }
    folder
}

/// Writes the smallest assignment in `lab`, with an item of 10 points for each case. Returns its text.
fn write_lab(folder: &Folder, solution: (&str, &str), cases: &[(&str, &str)]) -> String {
    let mut text = format!("format = 2\nname = \"lab\"\n[reference]\nsource = \"{}\"\n", solution.0);
    for (file, script) in cases {
        let name = file.split('.').next().unwrap();
        text += &format!("[[item]]\nid = \"{name}\"\ntitle = \"{name}\"\npoints = 10\ncases = [\"{name}\"]\n");
        folder.write(&format!("lab/cases/{file}"), script);
    }
    folder.write(&format!("lab/{}", solution.0), solution.1).write("lab/assignment.toml", &text);
    text
}

/// All that a command prints.
fn said(mut command: assert_cmd::Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Checks a program, and holds it to its total and to some words of its feedback. Returns the feedback.
#[track_caller]
fn expect(command: assert_cmd::Command, total: f64, words: &[&str]) -> String {
    let feedback = said(command);
    let line = feedback.lines().find_map(|line| line.strip_prefix("total"));
    assert_eq!(line.and_then(|line| line.split_whitespace().next()?.parse().ok()), Some(total), "{feedback}");
    words.iter().for_each(|words| assert!(feedback.contains(words), "no `{words}` in\n{feedback}"));
    feedback
}

#[track_caller]
fn check(folder: &Folder, lab: &str, (name, text): (&str, &str), total: f64, words: &[&str]) -> String {
    let mut command = folder.write(name, text).command(&format!("check {lab}"));
    command.arg(name);
    expect(command, total, words)
}
