//! Changes and test results as text. It holds colour codes, which `anstream` drops where they do not belong.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Change, SnapshotState, TestReport, tidy};
use crate::report::columns;
use crate::report::github::escape_ci_commands;
use crate::support::escape::{self, count, shell};

const BOLD: Style = Style::new().bold();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
/// The most distinct changes of one assignment that a log or a summary shows.
pub(super) const MOST_CHANGES: usize = 25;
const MOST_NAMES: usize = 8;
/// A log shows at most this many characters of a line. The HTML page shows all the changes in it.
const MOST_CHARACTERS: usize = 400;

/// The name of the frame that changed, and how often it did, as in `heading: 5 places in 2 snapshots`.
pub(super) fn title(change: &Change) -> String {
    let (places, snapshots) = (count(change.frames, "place"), count(change.snapshots.len(), "snapshot"));
    format!("{}: {places} in {snapshots}", escape::line(&change.example.frame.name))
}

/// Where the example of a change stands, and what it is. `names` are those of all the snapshots that were grouped.
pub(super) fn example(change: &Change, names: &[&str]) -> String {
    let edit = &change.example;
    let typed: Vec<String> =
        edit.typed.iter().map(|line| if line.is_empty() { "Enter".into() } else { format!("`{line}`") }).collect();
    let when = match edit.step {
        0 => "at the start".into(),
        step => format!("in step {step}, after {}", typed.join(" ")),
    };
    escape::line(&format!("Case {}, {when}: {}", names[change.snapshots[0]], edit.words))
}

/// One change, with its example.
pub fn change(number: usize, of: usize, change: &Change, names: &[&str]) -> String {
    let mut text = format!("{BOLD}Change {number} of {of}, {}{BOLD:#}\n  {}\n", title(change), example(change, names));
    let mut frame = change.example.frame.clone();
    for line in frame.expected.iter_mut().chain(&mut frame.actual).flatten() {
        *line = line.around_first_mark(MOST_CHARACTERS);
    }
    text += &columns::pair(&frame, ["snapshot:", "new run:"], "    ");
    let others: Vec<String> = change.snapshots[1..].iter().map(|&at| escape::line(names[at])).collect();
    if !others.is_empty() {
        let _ = writeln!(text, "  Also in: {}", escape::first_few(&others, MOST_NAMES));
    }
    escape_ci_commands(&text)
}

/// A summary such as `12 snapshots match` or `of 12 snapshots, 2 changed`.
pub(super) fn tally(tested: &TestReport) -> String {
    let all = tested.snapshots.len();
    if tested.passed() {
        return format!("{} {}", count(all, "snapshot"), if all == 1 { "matches" } else { "match" });
    }
    let words = ["changed", "missing", "damaged", "pending"];
    let of_kind = |word: &str| match tested.snapshots.iter().filter(|checked| checked.state.word() == word).count() {
        0 => None,
        n => Some(format!("{n} {word}")),
    };
    format!("of {}, {}", count(all, "snapshot"), words.into_iter().filter_map(of_kind).collect::<Vec<_>>().join(", "))
}

/// What to do about a failed test.
pub(super) fn next_step(tested: &TestReport) -> String {
    let called = shell(&tested.called);
    if tested.builtin {
        "The reference is not the one that these snapshots came from: install framegrade and refgame together.".into()
    } else if tested
        .snapshots
        .iter()
        .all(|checked| matches!(checked.state, SnapshotState::Same | SnapshotState::Pending))
    {
        format!("Run `framegrade review {called}`.")
    } else {
        format!("If this is intended, run `framegrade record {called}`, then `framegrade review {called}`.")
    }
}

/// The changes, then the snapshots that are missing, damaged or pending, then the unused ones.
pub fn findings(tested: &TestReport) -> String {
    let (names, mut text) = (tested.names(), String::new());
    for (at, one) in tested.changes.iter().enumerate().take(MOST_CHANGES) {
        let _ = writeln!(text, "{}", change(at + 1, tested.changes.len(), one, &names));
    }
    if tested.changes.len() > MOST_CHANGES {
        let more = count(tested.changes.len() - MOST_CHANGES, "more change");
        let _ = writeln!(text, "Not shown: {more}. `--html FILE` and `framegrade review` have them.\n");
    }
    text.extend(other_findings(tested).into_iter().map(|finding| finding + "\n"));
    escape_ci_commands(&text)
}

/// A line on each snapshot that is missing, damaged, pending or unused.
pub(super) fn other_findings(tested: &TestReport) -> Vec<String> {
    let faults = tested.snapshots.iter().filter_map(|checked| {
        let path = escape::line(&tidy(&checked.path).to_string_lossy());
        match &checked.state {
            SnapshotState::Same | SnapshotState::Changed => None,
            SnapshotState::Missing => Some(format!("missing: {path}")),
            SnapshotState::Pending => Some(format!("pending: {path}.new")),
            SnapshotState::Damaged(why) => Some(format!("damaged: {why}")),
        }
    });
    faults.chain(tested.unused.iter().map(|note| format!("note: {}", escape::line(note)))).collect()
}

/// All that `framegrade test` says about one assignment.
pub fn log(tested: &TestReport) -> String {
    let (style, word) = if tested.passed() { (GOOD, "ok") } else { (BAD, "FAILED") };
    let step = if tested.passed() { String::new() } else { next_step(tested) + "\n" };
    let verdict = format!("{style}{word}{style:#} {}: {}\n{step}", escape::line(&tested.name), tally(tested));
    findings(tested) + &escape_ci_commands(&verdict)
}
