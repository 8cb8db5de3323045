//! Checks that a program does not draw its secret anew in the middle of a game.
//!
//! In the graded runs each further draw repeats the last answer, which hides that fault. A program may well make draws
//! that it never uses, such as one before its loop and one in it. But then one of its draws alone decides the game.

use super::game::{Game, Wanted};
use super::mapping::{Link, Mapping, Timing};
use super::tester::{Attempt, Tester};
use crate::grade::score::{DrawFault, DrawFaultKind};
use crate::support::error::Result;

/// So many of a program's first draws are each tried as the one that decides, and so is its last.
const MOST_TRIED: usize = 3;

pub fn check(tester: &mut Tester<'_>, game: &Game, attempt: &Attempt, link: &Link) -> Result<Option<DrawFault>> {
    // Where the reference draws once, this is the case that is right and in which the program draws most often.
    let usable = tester.cases().filter(|case| !attempt.wrong.contains(&case.name)).filter_map(|case| {
        let [wanted] = game.cases.get(&case.name)?.as_slice() else { return None };
        let requests = attempt.runs.get(&case.name)?.draws.0.iter().filter(|request| link.answers(request));
        let steps: Vec<usize> = requests.map(|request| request.step).collect();
        let draws_later = wanted.source == link.source && steps.first() != steps.last();
        draws_later.then_some((steps.len(), case, wanted))
    });
    let Some((draws, case, wanted)) = usable.max_by_key(|(draws, ..)| *draws) else { return Ok(None) };
    let right = link.answer(game, wanted);
    let Some(other) = link.other_answer(game, wanted) else { return Ok(None) };
    let mapping = Mapping { timing: Timing::InOrder, unused: 0, ..attempt.mapping.clone() };
    for deciding in (0..draws).filter(|at| *at < MOST_TRIED || at + 1 == draws) {
        let values = |_: &Link, _: &Wanted| {
            (0..=draws).map(|at| if at == deciding { right.clone() } else { other.clone() }).collect()
        };
        let run = tester.play(case, &mapping.answers_with(game, case, &values))?;
        if tester.stays_right(attempt, &case.name, run) {
            return Ok(None);
        }
    }
    let summary = "Your program draws a new secret while the game is still going on. It must draw once, before the \
                   player's first guess, and keep that value.";
    Ok(Some(DrawFault { kind: DrawFaultKind::DrawnAnew, summary: summary.into(), place: None }))
}
