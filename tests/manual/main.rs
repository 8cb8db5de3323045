//! Keeps the manual true: its commands are run, its reference is generated, and its links are followed.
//!
//! `UPDATE_MANUAL=1 cargo test --test manual` writes what the product says today into the pages. Read the diff.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod keys;
mod links;
mod pages;

use std::fs;
use std::path::{Path, PathBuf};

use similar::{Algorithm, ChangeTag};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Fails with a diff unless the page at `path` holds `text`. With `UPDATE_MANUAL`, it writes `text` there instead.
fn assert_current(path: &str, text: &str) {
    let stored = fs::read_to_string(in_repository(path)).unwrap_or_default();
    if stored == text {
        return;
    }
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        return fs::write(in_repository(path), text).unwrap();
    }
    let (old, new): (Vec<&str>, Vec<&str>) = (stored.lines().collect(), text.lines().collect());
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = steps.iter().flat_map(|step| step.iter_changes(&old, &new));
    let changed = changes.filter(|change| change.tag() != ChangeTag::Equal);
    let diff: Vec<String> = changed.map(|change| format!("{} {}", change.tag(), change.value())).collect();
    let diff = diff.join("\n");
    panic!("{path} is out of date:\n{diff}\nIf today's text is right, run `UPDATE_MANUAL=1 cargo test --test manual`.");
}

/// The anchor that GitHub gives to a heading: ``[[item.criterion]]`` has `itemcriterion`.
fn anchor(heading: &str) -> String {
    let kept = heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
    kept.trim().replace(' ', "-")
}

/// A row of a Markdown table.
fn row<const N: usize>(cells: [&str; N]) -> String {
    let cells = cells.map(|cell| cell.replace('\n', " ").replace('|', "\\|"));
    format!("| {} |\n", cells.join(" | "))
}

/// The first two lines of a Markdown table.
fn table_head<const N: usize>(titles: [&str; N]) -> String {
    format!("{}|{}\n", row(titles), "---|".repeat(N))
}
