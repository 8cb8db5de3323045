//! Lays two runs side by side for a reader: frames aligned, differences marked, long runs trimmed.
//!
//! Pass or fail is decided before this, so its bounds never touch a score.

use std::ops::Range;

use super::align::{self, Pairing};
use super::{Difference, QuotedLine, Reading, marks};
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
/// The frame that holds what a program prints as it crashes. It is shown, and never compared or marked.
pub(super) const CRASH_REPORT: &str = "crash report";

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
    let mut left_out = 0;
    for number in 0..wanted.len().max(actual.steps.len()) {
        if number > STEPS_AROUND && differences.iter().all(|difference| difference.step.abs_diff(number) > STEPS_AROUND)
        {
            (view.trimmed, left_out) = (true, left_out + 1);
            continue;
        }
        let (wanted, shown) = (wanted.get(number).unwrap_or(&none), actual.steps.get(number).unwrap_or(&none));
        let here = differences.iter().enumerate().filter(|(_, difference)| difference.step == number);
        let here: Vec<(usize, Located)> = here.map(|(which, it)| (which, Located::new(it, wanted, shown))).collect();
        let anchor = here.iter().find_map(|(_, located)| located.frames.0.zip(located.frames.1));
        let pairings = align(&wanted.frames, &shown.frames, anchor);
        let frames = |(a, b): Pairing| (a.map(|at| &wanted.frames[at]), b.map(|at| &shown.frames[at]));
        let find = |located: &Located| {
            let named = |(a, b): &Pairing| match located.frames {
                (Some(frame), _) => *a == Some(frame),
                (None, frame) => b.is_some() && *b == frame,
            };
            let differs = |pairing: &Pairing| located.is_lost && differs(frames(*pairing));
            // A difference that names no frame, such as a wrong ending, is about what comes last.
            let last = pairings.len().saturating_sub(1);
            pairings.iter().position(named).or_else(|| pairings.iter().position(differs)).unwrap_or(last)
        };
        let spots: Vec<usize> = here.iter().map(|(_, located)| find(located)).collect();
        let typed = typed(if shown.typed.is_empty() { wanted } else { shown });
        let mut turn = TurnView { typed, frames: Vec::new(), left_out: std::mem::take(&mut left_out) };
        for (at, pairing) in pairings.iter().enumerate() {
            if at > FRAMES_AROUND && spots.iter().all(|spot| spot.abs_diff(at) > FRAMES_AROUND) {
                view.trimmed = true;
                continue;
            }
            let mut quoted = Vec::new();
            for ((which, located), _) in here.iter().zip(&spots).filter(|(_, spot)| **spot == at) {
                places[*which].1 = turn.frames.len();
                quoted.extend(located.lines_in(*pairing));
            }
            turn.frames.push(pair(frames(*pairing), &quoted, expected.is_some(), &mut view.trimmed));
        }
        here.iter().for_each(|(which, _)| places[*which].0 = view.turns.len());
        view.turns.push(turn);
    }
    add_extras(&mut view, expected.map(|expected| &expected.transcript), &actual.transcript);
    (view, places)
}

/// A quoted line with its index in its frame, on the expected side and on the program's.
pub(super) type LinePair<'a> = [Option<(usize, &'a QuotedLine)>; 2];

/// Where a difference stands in its step.
struct Located<'a> {
    frames: Pairing,
    lines: LinePair<'a>,
    /// The difference quotes a line that is in no frame, such as one that a wildcard has changed.
    is_lost: bool,
}

impl<'a> Located<'a> {
    fn new(difference: &'a Difference, wanted: &Step, shown: &Step) -> Self {
        let side = |quoted: &'a Option<QuotedLine>, named: Option<usize>, step: &Step| {
            let found = quoted.as_ref().and_then(|quoted| Some((quoted.find(&step.frames)?, quoted)));
            match found {
                Some(((frame, line), quoted)) if named.is_none_or(|it| it == frame) => {
                    (Some(frame), Some((line, quoted)))
                }
                _ => (named, None),
            }
        };
        let (a, old) = side(&difference.quoted.expected, difference.expected, wanted);
        let (b, new) = side(&difference.quoted.actual, difference.actual, shown);
        Self { frames: (a, b), lines: [old, new], is_lost: a.or(b).is_none() && !difference.quoted.is_empty() }
    }

    /// Those of its lines that stand in this pair of frames, if any do.
    fn lines_in(&self, (a, b): Pairing) -> Option<LinePair<'a>> {
        let lines = [self.lines[0].filter(|_| a == self.frames.0), self.lines[1].filter(|_| b == self.frames.1)];
        lines.iter().any(Option::is_some).then_some(lines)
    }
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

/// Removes the marks from all frames but those at `places`. In a dialogue with free wording, the other frames are
/// allowed to differ.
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
        let pair = pair((wanted.as_ref(), shown.as_ref()), &[], expected.is_some(), &mut view.trimmed);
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
    if let Some((_, before)) = actual.split_last().filter(|(last, _)| last.name == CRASH_REPORT) {
        return [align(expected, before, anchor), vec![(None, Some(before.len()))]].concat();
    }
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

/// Two frames side by side. If sentences quote some of their lines, only those lines are marked.
pub(super) fn pair(
    frames: (Option<&Frame>, Option<&Frame>),
    quoted: &[LinePair],
    has_expected: bool,
    trimmed: &mut bool,
) -> FramePair {
    let name = frames.0.or(frames.1).map(|frame| frame.name.clone()).unwrap_or_default();
    let is_grid = frames.0.or(frames.1).is_some_and(|frame| frame.grid.is_some());
    let quoted = if is_grid || name == CRASH_REPORT { &[] } else { quoted };
    let differs = has_expected && name != CRASH_REPORT && (differs(frames) || !quoted.is_empty());
    let agreed = frames
        .0
        .zip(frames.1)
        .map_or(0, |(a, b)| a.lines.iter().zip(&b.lines).take_while(|(a, b)| ink(a).eq(ink(b))).count());
    let skipped = [0, 1].map(|side| {
        let first = quoted.first().and_then(|lines| lines[side]).map_or(agreed, |(line, _)| line);
        if is_grid || !differs || first < LINES_OF_FRAME / 2 { 0 } else { first - LINES_OF_FRAME / 3 }
    });
    let mut lines = |frame: &Frame, skipped: usize| {
        let most = if is_grid { usize::MAX } else { LINES_OF_FRAME };
        *trimmed |= frame.lines.len() > most;
        let kept = frame.lines.iter().skip(skipped).take(most);
        kept.map(|text| Line { text: text.trim_end().to_owned(), marks: Vec::new() }).collect::<Vec<_>>()
    };
    let mut expected = frames.0.map(|frame| lines(frame, skipped[0]));
    let mut actual = frames.1.map(|frame| lines(frame, skipped[1]));
    for [old, new] in quoted {
        let [old, new] =
            [(&mut expected, old, skipped[0]), (&mut actual, new, skipped[1])].map(|(lines, at, skipped)| {
                let (at, quoted) = (*at)?;
                Some((lines.as_mut()?.get_mut(at.checked_sub(skipped)?)?, quoted))
            });
        marks::mark_quoted(old, new);
    }
    if let (Some(a), Some(b), (Some(wanted), Some(shown))) = (&mut expected, &mut actual, frames)
        && differs
        && quoted.is_empty()
    {
        marks::mark(wanted, a, shown, b);
    }
    for line in expected.iter_mut().chain(&mut actual).flatten() {
        *trimmed |= line.text.chars().count() > CHARACTERS_OF_LINE;
        *line = line.around_first_mark(CHARACTERS_OF_LINE);
    }
    FramePair { name, expected, actual, differs }
}
