//! The differences of wording between two runs whose values agree.

use std::collections::HashSet;

use super::page::{Line, Page};
use crate::frames::numeral::{self, Numeral};
use crate::frames::tokens::{Kind, tokens};
use crate::model::assignment::Leniency;

/// The most different lines of one run that are listed.
const MOST: usize = 50;

/// A line of the reference's and the student's in its place. Either may be missing.
#[derive(Debug, Clone, PartialEq)]
pub struct Reworded {
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The same for this difference in every case.
    pub key: String,
}

/// What counts of a line: its tokens without blanks, and its numbers by value, but for zeros in front.
fn ink(line: &Line, leniency: &Leniency<'_>) -> Vec<String> {
    let (mut ink, mut done) = (Vec::new(), 0);
    let words = |text: &str, ink: &mut Vec<String>| {
        let counted = tokens(text)
            .filter(|token| token.kind != Kind::Blank && !(leniency.punctuation && token.kind == Kind::Mark));
        ink.extend(counted.map(|token| if leniency.case { token.text.to_lowercase() } else { token.text.to_owned() }));
    };
    for Numeral { text, value } in numeral::all(&line.text) {
        let start = text.as_ptr().addr() - line.text.as_ptr().addr();
        words(&line.text[done..start], &mut ink);
        let is_padded = text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit());
        let is_free = leniency.numbers || leniency.tolerance.is_some();
        ink.extend(text.matches(|c| numeral::CURRENCIES.contains(c)).map(str::to_owned));
        ink.push(if is_free {
            String::new()
        } else if is_padded {
            text.to_owned()
        } else {
            value
        });
        done = start + text.len();
    }
    words(&line.text[done..], &mut ink);
    ink
}

/// Whether a line is one of several prompts that a program prints for one line of input.
fn asks_before_reading(page: &Page, line: &Line) -> bool {
    line.step + 1 < page.typed.len() && !line.has_answer() && super::english::asks(&line.text)
}

/// `prompts` says whether those count.
pub fn differences(expected: &Page, actual: &Page, leniency: &Leniency<'_>, prompts: bool) -> Vec<Reworded> {
    let read = |page: &'_ Page| {
        page.lines
            .iter()
            .enumerate()
            .filter(|(_, line)| prompts || !line.is_prompt() && !asks_before_reading(page, line))
            .map(|(index, line)| (index, ink(line, leniency)))
            .collect::<Vec<_>>()
    };
    let (wanted, printed) = (read(expected), read(actual));
    if wanted.iter().flat_map(|line| &line.1).eq(printed.iter().flat_map(|line| &line.1)) {
        return Vec::new();
    }
    let only_in = |page: &'_ Page, own: &[(usize, Vec<String>)], other: &[(usize, Vec<String>)]| {
        let (other, mut seen): (HashSet<_>, HashSet<_>) = (other.iter().map(|line| &line.1).collect(), HashSet::new());
        let lines =
            own.iter().filter(|(index, ink)| !other.contains(ink) && seen.insert(page.lines[*index].shape.clone()));
        lines.take(MOST).map(|(index, _)| page.lines[*index].clone()).collect::<Vec<_>>()
    };
    let (mut missing, mut extra) = (only_in(expected, &wanted, &printed), only_in(actual, &printed, &wanted));
    if missing.is_empty() && extra.is_empty() {
        // The same lines stand in another order, or more often.
        let agreed = wanted.iter().zip(&printed).take_while(|(a, b)| a.1 == b.1).count();
        missing.extend(wanted.get(agreed).map(|line| expected.lines[line.0].clone()));
        extra.extend(printed.get(agreed).map(|line| actual.lines[line.0].clone()));
    }
    let reworded = |a: Option<&Line>, b: Option<&Line>| Reworded {
        expected: a.map(|line| line.text.clone()),
        actual: b.map(|line| line.text.clone()),
        key: format!("{:?}", (a.map(|line| &line.shape), b.map(|line| &line.shape))),
    };
    let mut found = Vec::new();
    for line in &missing {
        let likeness = |other: &Line| {
            (
                other.has_answer() == line.has_answer(),
                other.role == line.role,
                (1e3 * strsim::jaro(&line.shape, &other.shape)) as u32,
            )
        };
        let beside =
            extra.iter().enumerate().filter(|(_, other)| other.at == line.at && other.is_prompt() == line.is_prompt());
        let nearest = beside.max_by_key(|(_, other)| likeness(other)).map(|(index, _)| index);
        found.push(reworded(Some(line), nearest.map(|index| extra.remove(index)).as_ref()));
    }
    found.extend(extra.iter().map(|line| reworded(None, Some(line))));
    found
}
