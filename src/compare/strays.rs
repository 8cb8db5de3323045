//! Signs that a program was not followed, so that its score is in doubt.

use super::Reading;
use super::text::quote;
use crate::assignment::Assignment;
use crate::frames::{Frame, PROMPT, Step, likeness};

fn has_grid(step: &Step) -> bool {
    step.frames.iter().any(|frame| frame.grid.is_some())
}

fn prompt(step: &Step) -> Option<&Frame> {
    step.frames.last().filter(|frame| frame.name == PROMPT)
}

/// Whether a grid could be read in a run that printed enough to hold one, where the reference shows one.
pub fn shows_grid(expected: &Reading, actual: &Reading) -> Option<bool> {
    let grid = expected.steps.iter().flat_map(|step| &step.frames).find_map(|frame| frame.grid.as_ref())?;
    let drawn = |step: &Step| {
        step.frames
            .iter()
            .flat_map(|frame| &frame.lines)
            .map(|line| line.split_whitespace().map(str::len).sum::<usize>())
            .sum::<usize>()
    };
    let read_input = actual.steps.len() > 1;
    let shown = actual.steps.iter().any(has_grid);
    (shown || (read_input && actual.steps.iter().any(|step| drawn(step) >= grid.cells.len()))).then_some(shown)
}

/// A question that the reference never asks and no rule answers, which took a line of the script for its answer.
pub fn unknown_question(assignment: &Assignment, expected: &Reading, actual: &Reading) -> Option<String> {
    if assignment.frames.is_empty() || !assignment.is_scripted() {
        return None;
    }
    let unlike = |a: &Frame, b: &Frame| likeness(&a.text(), &b.text()) < 0.3;
    let (own, later) = (prompt(actual.steps.first()?)?, actual.steps.get(1..)?);
    // Before the first grid: the program only gets going after a line or two.
    let starts_late = has_grid(expected.steps.first()?) && !has_grid(&actual.steps[0]) && later.iter().any(has_grid);
    let asks_usual_later = later.iter().filter_map(prompt).any(|next| unlike(own, next));
    let asked = if starts_late && asks_usual_later && own.phrase.is_none() {
        own
    } else {
        let steps = later.iter().zip(expected.steps.iter().skip(1));
        let mut prompts = steps.filter_map(|(actual, expected)| prompt(actual).zip(prompt(expected)));
        prompts.find(|(asked, wanted)| asked.text().contains('?') && unlike(asked, wanted) && unlike(asked, own))?.0
    };
    Some(format!("it asks {}, which the reference does not ask and no rule answers", quote(&asked.text())))
}
