//! Holds what students are told to what the table and the player show, over the whole corpus.

use std::sync::LazyLock;

use framegrade_model::results::{CaseView, Line, Mistake};
use regex::Regex;

use crate::{Graded, exercises, grade_with};

/// Whether `lines` hold a text that a sentence quotes, which may have been shortened at either end.
fn holds<'a>(lines: impl IntoIterator<Item = &'a Line>, quoted: &str) -> bool {
    let is_part = |a: &str, b: &str| a.contains(b.trim_matches('…').trim());
    lines.into_iter().any(|line| is_part(&line.text, quoted) || line.text.contains('…') && is_part(quoted, &line.text))
}

/// "After `3`, `4`, ", of which the last line is the step's own.
static TYPED: LazyLock<Regex> = LazyLock::new(|| Regex::new("^After (?:(`[^`]*`|Enter|…), )+").unwrap());
/// A quoted text, and the words before it, which say whose it is.
static QUOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?:\w+ )?\w+) `([^`]*)`").unwrap());

/// What is untrue or unhelpful in the way that a mistake is told.
fn faults(mistake: &Mistake, view: &CaseView) -> Vec<String> {
    let (turn, frame) = mistake.at.expect("a mistake with a case has a place in it");
    let (turn, mut faults) = (&view.turns[turn], Vec::new());
    let typed = TYPED.captures(&mistake.summary);
    if let Some(last) = typed.as_ref().and_then(|typed| typed[1].strip_prefix('`')?.strip_suffix('`')) {
        let lines: Vec<Line> = turn.typed.iter().map(|text| Line { text: text.clone(), marks: Vec::new() }).collect();
        faults.extend((!holds(&lines, &last.replace('␣', " "))).then(|| format!("`{last}` is not typed in that step")));
    }
    let pair = turn.frames.get(frame);
    let expected = || pair.into_iter().flat_map(|pair| pair.expected.iter().flatten());
    let actual = || pair.into_iter().flat_map(|pair| pair.actual.iter().flatten());
    for found in QUOTE.captures_iter(&mistake.summary[typed.map_or(0, |typed| typed[0].len())..]) {
        let (words, text) = (&found[1], &found[2]);
        let is_true = if words == "crashed with" {
            let frames = view.turns.iter().flat_map(|turn| &turn.frames);
            holds(frames.flat_map(|pair| pair.actual.iter().flatten()), text)
        } else if ["printed", "only asked", "yours is", "also prints"].iter().any(|verb| words.ends_with(verb)) {
            holds(actual(), text)
        } else {
            holds(expected(), text)
        };
        faults.extend((!is_true).then(|| format!("`{text}` is not in the table, on its side")));
    }
    let report = view.turns.iter().flat_map(|turn| &turn.frames).filter(|pair| pair.name == "crash report");
    if report.flat_map(|pair| pair.actual.iter().flatten()).any(|line| !line.marks.is_empty()) {
        faults.push("the report of a crash is marked".into());
    }
    if mistake.is_crash && mistake.summary.contains(", expected `") {
        faults.push("a crash is told as wrong output".into());
    }
    if mistake.heading.is_none() && mistake.is_untitled() {
        faults.push("it has no heading".into());
    }
    faults
}

#[test]
fn each_text_that_a_sentence_quotes_stands_in_its_step_on_its_side() {
    let (mut all, mut told) = (Vec::new(), 0);
    for exercise in exercises() {
        // Format 1 compares whole lines, and has sentences of its own.
        let as_lines = |text: String| text.replace("format = 2", "format = 1");
        let is_plain = !std::fs::exists(exercise.join("assignment.toml")).unwrap();
        let by_lines = if is_plain { grade_with(&exercise, as_lines) } else { Vec::new() };
        for Graded { name, result, views, .. } in grade_with(&exercise, |text| text).into_iter().chain(by_lines) {
            for mistake in &result.mistakes {
                let Some(view) = views.iter().find(|view| Some(&view.case) == mistake.case.as_ref()) else { continue };
                told += QUOTE.find_iter(&mistake.summary).count();
                let place = exercise.join(&name);
                let found = faults(mistake, view).into_iter();
                all.extend(found.map(|fault| format!("{}: {}\n    {fault}", place.display(), mistake.summary)));
            }
        }
    }
    assert!(all.is_empty(), "{} faults:\n{}", all.len(), all.join("\n"));
    assert!(told > 500 || std::env::var_os("CORPUS").is_some(), "only {told} quoted texts were found");
}
