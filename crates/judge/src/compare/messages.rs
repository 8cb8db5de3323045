//! Checks named frames of text: their wording, their numbers, and any extra lines beside them.

use super::strays::has_grid;
use super::text::{self, Origin};
use super::{Degree, Difference, Look, Outcome, Quoted, QuotedLine};
use crate::frames::numeral::{self, Numeral};
use crate::frames::tokens::tokens;
use crate::frames::{Frame, PROMPT, Step, TEXT, likeness};
use crate::model::assignment::{FramesCheck, Take, TextPart};
use crate::support::escape::quote;

/// The similarity to the reference's wording, from 0 to 1, at which a message earns half of its points.
const NEAR: f64 = 0.6;

/// The most words, marks and blanks before a message that the leniency `prefix` passes over.
const MOST_BEFORE: usize = 40;

type Placed<'a> = (usize, &'a Frame);

/// The frames of a step that the criterion looks at.
fn chosen<'a>(check: &FramesCheck, step: &'a Step) -> Vec<Placed<'a>> {
    let named = |(_, frame): &Placed<'_>| check.frames.iter().any(|name| *name == *frame.name);
    let mut frames = step.frames.iter().enumerate().filter(named);
    match check.take {
        Take::First => frames.next().into_iter().collect(),
        Take::Last => frames.next_back().into_iter().collect(),
        Take::All => {
            let mut frames: Vec<Placed<'_>> = frames.collect();
            frames.dedup_by(|(_, again), (_, first)| again.name != TEXT && again.lines == first.lines);
            frames
        }
    }
}

pub fn compare(look: &Look<'_>, check: &FramesCheck) -> Outcome {
    let mut wanted = look.steps().flat_map(|(_, step)| chosen(check, step));
    let has_numbers = check.part != TextPart::Number || wanted.any(|(_, it)| !numeral::all(&it.text()).is_empty());
    Outcome::from(look.each_step(|number, expected, actual| in_step(look, check, number, expected, actual)))
        .only_if(has_numbers, "the reference prints no number there")
}

fn in_step(look: &Look<'_>, check: &FramesCheck, number: usize, expected: &Step, actual: &Step) -> Option<Difference> {
    let (wanted, printed) = (chosen(check, expected), chosen(check, actual));
    if check.part == TextPart::Text {
        return whole_text(look, number, &wanted, &printed);
    }
    let pair = |at: usize| {
        let (wanted, printed) = (wanted.get(at).copied(), printed.get(at).copied());
        let (degree, what) = match (wanted, printed) {
            (Some((_, wanted)), Some((_, printed))) if check.part == TextPart::Number => {
                its_numbers(look, wanted, printed)?
            }
            (Some((_, wanted)), Some((_, printed))) => wording(look, wanted, printed)?,
            (Some((_, wanted)), None) => (Degree::Unseen, missing(wanted, actual)),
            (None, Some(_)) if check.part == TextPart::Number => return None,
            (None, Some((_, printed))) => {
                (Degree::Wrong, format!("your program should not have printed {}", quote(&printed.text())))
            }
            (None, None) => return None,
        };
        Some(look.found(degree, number, &what).between(wanted.map(|(at, _)| at), printed.map(|(at, _)| at)))
    };
    (0..wanted.len().max(printed.len())).rev().filter_map(pair).max_by_key(|difference| difference.degree)
}

fn whole_text(look: &Look<'_>, number: usize, wanted: &[Placed<'_>], printed: &[Placed<'_>]) -> Option<Difference> {
    let joined = |frames: &[Placed<'_>]| frames.iter().map(|(_, frame)| frame.text()).collect::<Vec<_>>().join("\n");
    let (expected, actual) = (joined(wanted), joined(printed));
    if text::same(&expected, &actual, &look.leniency) {
        return None;
    }
    let degree = if printed.is_empty() { Degree::Unseen } else { Degree::Wrong };
    let difference =
        look.described(degree, number, text::describe(&expected, &actual, &look.leniency, Origin::Printed));
    Some(match (wanted, printed) {
        ([(expected, _)], [(actual, _)]) => difference.between(Some(*expected), Some(*actual)),
        _ => difference,
    })
}

fn missing(wanted: &Frame, actual: &Step) -> String {
    let expected = quote(&wanted.lines[0]);
    let expected =
        if wanted.lines.len() > 1 { format!("the {} ({expected} and so on)", wanted.name) } else { expected };
    match actual.frames.iter().rfind(|frame| frame.name == TEXT) {
        Some(other) => format!("expected {expected}, but your program printed {}", quote(&other.lines[0])),
        None => format!("expected {expected}, but your program printed nothing like it"),
    }
}

fn wording(look: &Look<'_>, wanted: &Frame, printed: &Frame) -> Option<(Degree, String)> {
    let (expected, actual) = (wanted.text(), printed.text());
    let mut starts =
        tokens(&printed.lines[0]).map(|token| token.start).take(if look.leniency.prefix { MOST_BEFORE } else { 1 });
    if starts.any(|start| text::same(&expected, &actual[start..], &look.leniency)) {
        return None;
    }
    let another_phrase = printed.phrase.is_some() && wanted.phrase.is_some() && printed.phrase != wanted.phrase;
    let (wanted_numbers, printed_numbers) = numeral::of_both(&expected, &actual);
    let numbers_agree = look.leniency.numbers
        || (wanted_numbers.len() == printed_numbers.len() && holds(look, &wanted_numbers, &printed_numbers));
    // A prompt is already identified by its position, so a lower similarity is enough for a near miss.
    let least = if wanted.name == PROMPT { NEAR * 2.0 / 3.0 } else { NEAR };
    let near = !another_phrase && numbers_agree && likeness(&expected, &actual) >= least;
    Some((
        if near { Degree::Near } else { Degree::Wrong },
        text::describe(&expected, &actual, &look.leniency, Origin::Printed).clause,
    ))
}

/// Whether the wanted numbers stand among the printed ones, in order.
fn holds(look: &Look<'_>, wanted: &[Numeral<'_>], printed: &[Numeral<'_>]) -> bool {
    let mut printed = printed.iter();
    wanted.iter().all(|wanted| printed.any(|printed| wanted.is_within(look.leniency.tolerance, printed)))
}

fn its_numbers(look: &Look<'_>, wanted: &Frame, printed: &Frame) -> Option<(Degree, String)> {
    let (expected, actual) = (wanted.text(), printed.text());
    let (wanted_numbers, printed_numbers) = numeral::of_both(&expected, &actual);
    if holds(look, &wanted_numbers, &printed_numbers) {
        return None;
    }
    let degree = if printed_numbers.len() < wanted_numbers.len() { Degree::Unseen } else { Degree::Wrong };
    let shown = wanted_numbers.iter().map(|number| number.text).collect::<Vec<_>>().join(" and ");
    Some((
        degree,
        format!(
            "the {} should show {shown}, as in {}, but your program printed {}",
            wanted.name,
            quote(&expected),
            quote(&actual)
        ),
    ))
}

/// A difference if the program prints a line that is in no named frame and is not one of the reference's. A step in
/// which the program adds a prompt is not checked.
pub fn extra(look: &Look<'_>, number: usize, expected: &Step, actual: &Step) -> Option<Difference> {
    if has_grid(expected) && !has_grid(actual) {
        return Some(look.found(Degree::Unseen, number, "your program did not show what it should"));
    }
    let wanted: Vec<&String> =
        expected.frames.iter().filter(|frame| frame.name == TEXT).flat_map(|frame| &frame.lines).collect();
    // Lines mostly come in the reference's order, so each is sought from the last match on, and only then before it.
    let mut next = 0;
    let mut is_stray = |line: &&String| {
        let mut places = (next..wanted.len()).chain(0..next);
        let found = places.find(|&at| text::same(wanted[at], line, &look.leniency));
        next = found.map_or(next, |at| at + 1);
        found.is_none()
    };
    let mut unnamed = actual.frames.iter().enumerate().filter(|(_, frame)| frame.name == TEXT && !actual.has_question);
    let (at, line) = unnamed.find_map(|(at, frame)| {
        Some((at, frame.lines.iter().filter(|line| line.contains(char::is_alphanumeric)).find(&mut is_stray)?))
    })?;
    Some(
        look.wrong(number, &format!("your program printed {}, which is not asked for", quote(line)))
            .between(None, Some(at))
            .quoting(Quoted::new(None, Some(QuotedLine::new(line)))),
    )
}
