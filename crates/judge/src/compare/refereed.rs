//! The view of a refereed case. It has no expected run, so it goes turn by turn, as the referee's verdicts do.

use super::Difference;
use super::view::{STEPS_AROUND, pair};
use crate::frames::{Frame, screen};
use crate::model::assignment::Check;
use crate::model::results::{CaseView, FramePair, TurnView};
use crate::model::transcript::{Input, Transcript};
use crate::support::escape;

/// The view of `run`, and where in it each of `failed` is. A verdict may say what its turn should have printed.
pub(super) fn view<'a>(
    case: &str,
    run: &Transcript,
    failed: impl Iterator<Item = (&'a Check, &'a Difference)>,
) -> (CaseView, Vec<(usize, usize)>) {
    let last = run.turns.len().saturating_sub(1);
    let spot = |(check, difference): (&Check, &Difference)| {
        let mut verdicts = run.verdicts.iter().filter(|verdict| !verdict.passed);
        match verdicts.find(|verdict| matches!(check, Check::Verdict(name) if **name == *verdict.check)) {
            Some(verdict) => (verdict.turn.min(last), verdict.expected.as_deref()),
            None => (run.turns.iter().rposition(|turn| turn.step == difference.step).unwrap_or(last), None),
        }
    };
    let spots: Vec<(usize, Option<&str>)> = failed.map(spot).collect();
    let frame = |bytes: &[u8]| Frame { name: "output".into(), lines: screen::lines(bytes), grid: None, phrase: None };
    let mut view = CaseView { case: case.into(), actual_ending: run.ending_in_words(), ..CaseView::default() };
    let is_near = |number: &usize| spots.iter().any(|(at, _)| at.abs_diff(*number) <= STEPS_AROUND);
    let shown: Vec<usize> = (0..run.turns.len()).filter(is_near).collect();
    view.trimmed = shown.len() < run.turns.len();
    let mut next = 0;
    for &number in &shown {
        let turn = &run.turns[number];
        let expected =
            spots.iter().find_map(|(at, text)| text.filter(|_| *at == number)).map(|text| frame(text.as_bytes()));
        let actual = Some(frame(&[&turn.errors[..], &turn.output].concat())).filter(|frame| !frame.lines.is_empty());
        let frames = (expected.is_some() || actual.is_some())
            .then(|| in_place(pair((expected.as_ref(), actual.as_ref()), &[], expected.is_some(), &mut view.trimmed)));
        let typed = turn.input.iter().map(|input| match input {
            Input::Line(line) => escape::line(&escape::shorten(line, escape::QUOTED)),
            Input::End => "Ctrl-D".into(),
        });
        view.turns.push(TurnView { typed: typed.collect(), frames: Vec::from_iter(frames), left_out: number - next });
        next = number + 1;
    }
    (view, spots.iter().map(|(at, _)| (shown.binary_search(at).unwrap_or(0), 0)).collect())
}

/// If both sides have lines of the same lengths, as boards do, marks the differing characters by position. A diff would
/// misplace the marks in a row of equal cells.
fn in_place(mut pair: FramePair) -> FramePair {
    let Some((expected, actual)) = pair.expected.as_mut().zip(pair.actual.as_mut()) else { return pair };
    if expected.iter().map(|line| line.text.len()).eq(actual.iter().map(|line| line.text.len())) {
        for (wanted, shown) in expected.iter_mut().zip(actual) {
            let characters = wanted.text.chars().zip(shown.text.chars()).enumerate();
            let differing: Vec<usize> = characters.filter(|(_, (a, b))| a != b).map(|(at, _)| at).collect();
            shown.marks = differing.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[0] + run.len())).collect();
            wanted.marks.clone_from(&shown.marks);
        }
    }
    pair
}
