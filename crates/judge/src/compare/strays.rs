//! Signs that a program was not followed, so that its score is in doubt.

use super::Reading;
use crate::frames::dialogue::acts::{Reader, starts_act};
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::{Frame, PROMPT, QUESTION, Step, board, likeness};
use crate::model::assignment::Assignment;
use crate::model::transcript::Lost;
use crate::support::escape::quote;

pub fn has_grid(step: &Step) -> bool {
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

/// A doubt for a game of marks, such as tic-tac-toe, if no board could be found in the program's output. The other
/// verdicts on such a run are not reliable.
pub fn unseen_board(assignment: &Assignment, expected: &Reading, actual: &Reading) -> Option<Lost> {
    let (game, turns) = (assignment.marking()?, &actual.transcript.turns);
    let grids = expected.steps.iter().flat_map(|step| &step.frames).filter_map(|frame| frame.grid.as_ref());
    let marks: Vec<usize> =
        [0].into_iter().chain(grids.map(|grid| board::marks(game.shape, &grid.cells).count())).collect();
    let one_by_one = marks.len() > 1 && marks.windows(2).all(|pair| pair[1] == pair[0] || pair[1] == pair[0] + 1);
    if actual.transcript.layout.is_some() || turns.len() < 2 || !(one_by_one || expected.transcript.layout.is_some()) {
        return None;
    }
    let before = turns.iter().position(starts_act).unwrap_or(1).saturating_sub(1);
    let prompt = Prompt::read(&Reader::new(assignment).words(&turns[before].output));
    let reason =
        format!("after {}, no way was found to type moves that each put one mark on its board", prompt.quoted());
    Some(Lost::at(&prompt.text(), reason))
}

/// A question that the reference never asks and no rule answers, which took a line of the script for its answer.
pub fn unknown_question(assignment: &Assignment, expected: &Reading, actual: &Reading) -> Option<Lost> {
    if assignment.frames.is_empty() || !assignment.is_scripted() {
        return None;
    }
    let unlike = |a: &Frame, b: &Frame| likeness(&a.text(), &b.text()) < 0.3;
    let (own, later) = (prompt(actual.steps.first()?)?, actual.steps.get(1..)?);
    // A program that asks an extra question first draws its first grid only after a line or two of input.
    let starts_late = has_grid(expected.steps.first()?) && !has_grid(&actual.steps[0]) && later.iter().any(has_grid);
    let asks_usual_later = later.iter().filter_map(prompt).any(|next| unlike(own, next));
    let no_rule = |asked: &Frame| {
        let prompt = asked.text();
        Lost::at(&prompt, format!("it asks {}, which the reference does not ask and no rule answers", quote(&prompt)))
    };
    if starts_late && asks_usual_later && own.phrase.is_none() {
        return Some(no_rule(own));
    }
    later.iter().zip(expected.steps.iter().skip(1)).find_map(|(actual, expected)| {
        let (asked, wanted) = (prompt(actual)?, prompt(expected)?);
        // The step did nothing, and the program gave none of the reference's messages as a reason.
        let stalled = has_grid(expected)
            && !has_grid(actual)
            && actual.frames.iter().all(|frame| frame.phrase.is_none() || frame.name == PROMPT);
        if (stalled || asked.text().contains('?')) && unlike(asked, wanted) && unlike(asked, own) {
            return Some(no_rule(asked));
        }
        let answered =
            actual.frames.iter().find(|frame| frame.name == QUESTION).filter(|_| stalled && actual.has_question)?;
        let prompt = answered.text();
        Some(Lost::at(&prompt, format!("it asks {}, and did not go on after the rule's answer", quote(&prompt))))
    })
}
