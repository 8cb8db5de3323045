//! Lays two runs side by side for a reader: frames aligned, differences marked, long runs trimmed.
//!
//! Pass or fail is decided before this, so its bounds never touch a score.

use std::ops::Range;

use super::align::{self, Pairing};
use super::{Difference, Reading};
use crate::frames::tokens::{Kind, tokens};
use crate::frames::{Frame, Step};
use crate::model::assignment::{Check, Criterion};
use crate::model::results::{CaseView, FramePair, Line, TurnView};
use crate::model::transcript::Transcript;
use crate::support::escape;

/// A view holds the steps and frames within these distances of the start or of a difference.
pub(super) const STEPS_AROUND: usize = 15;
const FRAMES_AROUND: usize = 24;
/// The most frames of a step that are aligned by content; more are paired in order.
const ALIGNED_FRAMES: usize = 400;
const LINES_OF_FRAME: usize = 30;
const CHARACTERS_OF_LINE: usize = 200;

const ERRORS: &str = "standard error";

/// The view of a case, and where in it each of `differences` is. A refereed case has no expected run.
pub fn side_by_side(
    case: &str,
    expected: Option<&Reading>,
    actual: &Reading,
    differences: &[Difference],
) -> (CaseView, Vec<(usize, usize)>) {
    let mut view = CaseView {
        case: case.to_owned(),
        expected_ending: expected.map(|expected| expected.transcript.ending_in_words()),
        actual_ending: actual.transcript.ending_in_words(),
        ..CaseView::default()
    };
    let mut places = vec![(0, 0); differences.len()];
    let wanted = expected.map_or(&[][..], |expected| &expected.steps);
    let none = Step::default();
    for number in 0..wanted.len().max(actual.steps.len()) {
        if number > STEPS_AROUND && differences.iter().all(|difference| difference.step.abs_diff(number) > STEPS_AROUND)
        {
            view.trimmed = true;
            continue;
        }
        let (wanted, shown) = (wanted.get(number).unwrap_or(&none), actual.steps.get(number).unwrap_or(&none));
        let here = || differences.iter().enumerate().filter(|(_, difference)| difference.step == number);
        let anchor = here().find_map(|(_, difference)| difference.expected.zip(difference.actual));
        let pairings = align(&wanted.frames, &shown.frames, anchor);
        let frames = |(a, b): Pairing| (a.map(|at| &wanted.frames[at]), b.map(|at| &shown.frames[at]));
        let find = |difference: &Difference| {
            let named = |(a, b): &Pairing| {
                if difference.expected.is_some() {
                    *a == difference.expected
                } else {
                    b.is_some() && *b == difference.actual
                }
            };
            let differing = || pairings.iter().position(|pairing| expected.is_some() && differs(frames(*pairing)));
            pairings.iter().position(named).or_else(differing).unwrap_or(pairings.len().saturating_sub(1))
        };
        let spots: Vec<(usize, usize)> = here().map(|(which, difference)| (which, find(difference))).collect();
        let mut turn =
            TurnView { typed: typed(if shown.typed.is_empty() { wanted } else { shown }), frames: Vec::new() };
        for (at, pairing) in pairings.iter().enumerate() {
            if at > FRAMES_AROUND && spots.iter().all(|(_, spot)| spot.abs_diff(at) > FRAMES_AROUND) {
                view.trimmed = true;
                continue;
            }
            spots.iter().filter(|(_, spot)| *spot == at).for_each(|(which, _)| places[*which].1 = turn.frames.len());
            turn.frames.push(pair(frames(*pairing), expected.is_some(), &mut view.trimmed));
        }
        spots.iter().for_each(|(which, _)| places[*which].0 = view.turns.len());
        view.turns.push(turn);
    }
    add_extras(&mut view, expected.map(|expected| &expected.transcript), &actual.transcript);
    (view, places)
}

/// Where a view shows what a criterion looks at, if that is standard error or a file.
pub fn place_beside_turns(view: &CaseView, criterion: &Criterion) -> Option<(usize, usize)> {
    let name = match &criterion.check {
        Check::Errors => ERRORS.to_owned(),
        Check::File(name) => file_frame(name),
        _ => return None,
    };
    Some((view.turns.len().checked_sub(1)?, view.turns.last()?.frames.iter().rposition(|pair| pair.name == name)?))
}

/// Leaves only the frames at `places` marked as different: in a free dialogue, all others may differ as they like.
pub fn mark_only(view: &mut CaseView, places: &[(usize, usize)]) {
    for (turn, TurnView { frames, .. }) in view.turns.iter_mut().enumerate() {
        for (_, pair) in frames.iter_mut().enumerate().filter(|(frame, _)| !places.contains(&(turn, *frame))) {
            pair.differs = false;
            pair.expected.iter_mut().chain(&mut pair.actual).flatten().for_each(|line| line.marks.clear());
        }
    }
}

fn file_frame(file: &str) -> String {
    format!("file {file}")
}

fn typed(step: &Step) -> Vec<String> {
    step.typed.iter().take(FRAMES_AROUND).map(|line| escape::line(&escape::shorten(line, CHARACTERS_OF_LINE))).collect()
}

/// Shows standard error and the files that were written, after the last turn's frames.
fn add_extras(view: &mut CaseView, expected: Option<&Transcript>, actual: &Transcript) {
    let frame = |name: &str, bytes: &[u8]| {
        let lines = crate::frames::screen::lines(bytes);
        (!lines.is_empty()).then(|| Frame { name: name.to_owned(), lines, grid: None, phrase: None })
    };
    let errors =
        |run: &Transcript| frame(ERRORS, &run.turns.iter().flat_map(|turn| &turn.errors).copied().collect::<Vec<_>>());
    let mut extras = vec![(expected.and_then(errors), errors(actual))];
    for (name, bytes) in expected.iter().flat_map(|expected| &expected.files) {
        let title = file_frame(name);
        extras.push((frame(&title, bytes), actual.files.get(name).and_then(|bytes| frame(&title, bytes))));
    }
    for (wanted, shown) in extras.iter().filter(|(wanted, shown)| wanted.is_some() || shown.is_some()) {
        let pair = pair((wanted.as_ref(), shown.as_ref()), expected.is_some(), &mut view.trimmed);
        view.turns.last_mut().into_iter().for_each(|turn| turn.frames.push(pair.clone()));
    }
}

/// What a frame says, without its spacing. Of a grid, its cells.
pub(super) fn content(frame: &Frame) -> String {
    match &frame.grid {
        Some(grid) => format!("{:?}", grid.cells),
        None => frame.lines.iter().flat_map(|line| ink(line)).collect::<Vec<_>>().join(" "),
    }
}

pub(super) fn ink(line: &str) -> impl Iterator<Item = &str> {
    tokens(line).filter(|token| token.kind != Kind::Blank).map(|token| token.text)
}

fn differs(frames: (Option<&Frame>, Option<&Frame>)) -> bool {
    let (Some(a), Some(b)) = frames else { return true };
    a.grid.as_ref().map(|grid| &grid.cells) != b.grid.as_ref().map(|grid| &grid.cells)
        || !a.lines.iter().flat_map(|line| ink(line)).eq(b.lines.iter().flat_map(|line| ink(line)))
}

/// Pairs the frames of a step so that a missing or extra one shifts nothing. The `anchor`'s frames are one pair.
fn align(expected: &[Frame], actual: &[Frame], anchor: Option<(usize, usize)>) -> Vec<Pairing> {
    let part = |old: Range<usize>, new: Range<usize>| {
        let pairings = by_likeness(&expected[old.clone()], &actual[new.clone()]).into_iter();
        pairings.map(|(a, b)| (a.map(|at| at + old.start), b.map(|at| at + new.start))).collect::<Vec<_>>()
    };
    match anchor.filter(|(a, b)| *a < expected.len() && *b < actual.len()) {
        Some((a, b)) => {
            // A grid's heading stays with it.
            let above = expected[..a].last().zip(actual[..b].last());
            let headed = above.is_some_and(|(x, y)| x.name == y.name && x.grid.is_none() && expected[a].grid.is_some());
            let (top, side) = (a - usize::from(headed), b - usize::from(headed));
            let anchored = (top..=a).map(Some).zip((side..=b).map(Some)).collect();
            [part(0..top, 0..side), anchored, part(a + 1..expected.len(), b + 1..actual.len())].concat()
        }
        None => part(0..expected.len(), 0..actual.len()),
    }
}

/// Pairs frames by their content, then by their names, and the rest in order; but never a grid with text.
fn by_likeness(expected: &[Frame], actual: &[Frame]) -> Vec<Pairing> {
    let keyed = |key: fn(&Frame) -> String| (expected.iter().map(key).collect(), actual.iter().map(key).collect());
    let pairings = match expected.len().max(actual.len()) {
        ..=ALIGNED_FRAMES => align::align(&[keyed(content), keyed(|frame| frame.name.clone())], None),
        most => (0..most).map(|at| ((at < expected.len()).then_some(at), (at < actual.len()).then_some(at))).collect(),
    };
    let is_grid = |frames: &[Frame], at: Option<usize>| at.map(|at| frames[at].grid.is_some());
    let apart = |(a, b): Pairing| match is_grid(expected, a).zip(is_grid(actual, b)) {
        Some((wanted, shown)) if wanted != shown => vec![(a, None), (None, b)],
        _ => vec![(a, b)],
    };
    pairings.into_iter().flat_map(apart).collect()
}

pub(super) fn pair(frames: (Option<&Frame>, Option<&Frame>), has_expected: bool, trimmed: &mut bool) -> FramePair {
    let differs = has_expected && differs(frames);
    let name = frames.0.or(frames.1).map(|frame| frame.name.clone()).unwrap_or_default();
    let agreed = frames
        .0
        .zip(frames.1)
        .map_or(0, |(a, b)| a.lines.iter().zip(&b.lines).take_while(|(a, b)| ink(a).eq(ink(b))).count());
    let is_grid = frames.0.or(frames.1).is_some_and(|frame| frame.grid.is_some());
    let skipped = if is_grid || !differs || agreed < LINES_OF_FRAME / 2 { 0 } else { agreed - LINES_OF_FRAME / 3 };
    let mut lines = |frame: &Frame| {
        let most = if is_grid { usize::MAX } else { LINES_OF_FRAME };
        *trimmed |= frame.lines.len() > most;
        frame
            .lines
            .iter()
            .skip(skipped)
            .take(most)
            .map(|text| Line { text: text.trim_end().to_owned(), marks: Vec::new() })
            .collect::<Vec<_>>()
    };
    let (mut expected, mut actual) = (frames.0.map(&mut lines), frames.1.map(&mut lines));
    if let (Some(a), Some(b), (Some(wanted), Some(shown)), true) = (&mut expected, &mut actual, frames, differs) {
        super::marks::mark(wanted, a, shown, b);
    }
    for line in expected.iter_mut().chain(&mut actual).flatten() {
        *trimmed |= line.text.chars().count() > CHARACTERS_OF_LINE;
        *line = line.around_first_mark(CHARACTERS_OF_LINE);
    }
    FramePair { name, expected, actual, differs }
}
