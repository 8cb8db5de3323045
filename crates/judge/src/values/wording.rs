//! The differences of wording and of form between two runs whose results agree.

use std::collections::HashSet;

use super::read::{Line, Run, asks};
use super::reference::Reference;
use crate::frames::numeral::CURRENCIES;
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

/// What counts of a line: its tokens without blanks, and its numbers by value. Zeros in front count, and so do the
/// decimals of the numbers in `fixed`.
fn ink(line: &Line, leniency: &Leniency<'_>, fixed: &HashSet<&str>) -> Vec<String> {
    let (mut ink, mut done) = (Vec::new(), 0);
    let words = |text: &str, ink: &mut Vec<String>| {
        let counted =
            tokens(text).filter(|it| it.kind != Kind::Blank && !(leniency.punctuation && it.kind == Kind::Mark));
        ink.extend(counted.map(|token| if leniency.case { token.text.to_lowercase() } else { token.text.to_owned() }));
    };
    for (value, number) in line.values.iter().filter_map(|value| Some((value, value.number.as_ref()?))) {
        let text = line.text_of(value);
        words(&line.text[done..value.range.start], &mut ink);
        ink.extend(text.matches(|c| CURRENCIES.contains(c)).map(str::to_owned));
        let is_padded = text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit());
        if !leniency.numbers && leniency.tolerance.is_none() {
            let decimals = if fixed.contains(&*number.exact) { number.decimals } else { 0 };
            ink.push(if is_padded { text.to_owned() } else { format!("{} {decimals}", number.exact) });
        }
        done = value.range.end;
    }
    words(&line.text[done..], &mut ink);
    ink
}

/// The differences in the steps that `is_sound` names. `has_prompts` says whether prompts count.
/// `excused` are the lines of `expected` that the program may leave out.
pub fn differences(
    reference: &Reference,
    expected: &Run,
    actual: &Run,
    excused: &[usize],
    leniency: &Leniency<'_>,
    has_prompts: bool,
    is_sound: &dyn Fn(usize) -> bool,
) -> Vec<Reworded> {
    let values = expected.lines.iter().flat_map(|line| &line.values);
    let fixed = values.filter(|value| reference.slots[&value.slot].fixes_decimals());
    let fixed: HashSet<&str> = fixed.filter_map(|value| Some(&*value.number.as_ref()?.exact)).collect();
    let read = |run: &'_ Run, excused: &[usize]| {
        let is_prompt =
            |line: &Line| line.is_prompt || (line.step < run.last_step && line.values.is_empty() && asks(&line.text));
        let counted = run.lines.iter().enumerate().filter(|(index, line)| {
            is_sound(line.step) && !line.is_free && !excused.contains(index) && (has_prompts || !is_prompt(line))
        });
        let mut lines: Vec<_> = counted.map(|(index, line)| (index, ink(line, leniency, &fixed))).collect();
        if leniency.any_order {
            lines.sort_by(|a, b| (run.lines[a.0].step, &a.1).cmp(&(run.lines[b.0].step, &b.1)));
        }
        lines
    };
    let (wanted, printed) = (read(expected, excused), read(actual, &[]));
    let mut found = Vec::new();
    if wanted.iter().flat_map(|line| &line.1).ne(printed.iter().flat_map(|line| &line.1)) {
        found = paired([(expected, &wanted), (actual, &printed)]);
    }
    let remark = |expected: Option<&str>, actual: &str| Reworded {
        expected: expected.map(Into::into),
        actual: Some(actual.into()),
        key: actual.into(),
    };
    if actual.has_nul && !expected.has_nul {
        found.push(remark(None, "\\0"));
    }
    if actual.dies_at_end_of_input {
        found.push(remark(Some("(stops at the end of its input)"), "(fails at the end of its input)"));
    }
    found
}

/// A run, with the index and the tokens (see `ink`) of each line that is compared.
type Side<'a> = (&'a Run, &'a [(usize, Vec<String>)]);

/// Pairs each line that only the reference prints with the student's most similar line in the same step. The student's
/// remaining lines follow, unpaired.
fn paired<'a>([expected, actual]: [Side<'a>; 2]) -> Vec<Reworded> {
    let only_in = |(run, own): Side<'a>, (_, other): Side<'a>| {
        let (other, mut seen): (HashSet<_>, HashSet<_>) = (other.iter().map(|line| &line.1).collect(), HashSet::new());
        let lines = own.iter().filter(|(_, ink)| !other.contains(ink)).map(|(index, _)| &run.lines[*index]);
        lines.filter(|line| seen.insert(line.shape)).take(MOST).collect::<Vec<&Line>>()
    };
    let (mut missing, mut extra) = (only_in(expected, actual), only_in(actual, expected));
    if missing.is_empty() && extra.is_empty() {
        // The same lines stand in another order, or more often.
        let agreed = expected.1.iter().zip(actual.1).take_while(|(a, b)| a.1 == b.1).count();
        let first_apart = |(run, own): Side<'a>, (_, other): Side<'a>| {
            own.get(agreed).filter(|_| own.len() >= other.len()).map(|line| &run.lines[line.0])
        };
        missing.extend(first_apart(expected, actual));
        extra.extend(first_apart(actual, expected));
    }
    let reworded = |a: Option<&Line>, b: Option<&Line>| Reworded {
        expected: a.map(|line| line.text.clone()),
        actual: b.map(|line| line.text.clone()),
        key: format!("{:?}", (a.map(|line| line.shape), b.map(|line| line.shape))),
    };
    let mut found = Vec::new();
    for line in missing {
        let start = |line: &'_ Line| line.text.chars().take(100).collect::<String>();
        let likeness = |other: &Line| {
            (
                other.values.is_empty() == line.values.is_empty(),
                (1e3 * strsim::jaro(&start(line), &start(other))) as u32,
            )
        };
        let beside =
            extra.iter().enumerate().filter(|(_, other)| other.step == line.step && other.is_prompt == line.is_prompt);
        let nearest = beside.max_by_key(|(_, other)| likeness(other)).map(|(index, _)| index);
        found.push(reworded(Some(line), nearest.map(|index| extra.remove(index))));
    }
    found.extend(extra.into_iter().map(|line| reworded(None, Some(line))));
    found
}
