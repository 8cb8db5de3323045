//! Checks that a program does not draw its secret anew in the middle of a game.
//!
//! In the graded runs each further draw repeats the last answer, which hides that fault. A program may well make draws
//! that it never uses, such as one before its loop and one in it. But then one of its draws alone decides the game.

use super::DrawFindings;
use super::game::{Game, Wanted};
use super::mapping::{Link, Mapping, Timing};
use super::tester::{Attempt, Tester, go_alike, is_wrong};
use crate::grade::score::DrawFaultKind;
use crate::support::error::Result;

/// This many of a program's first draws, and its last, are each tried as the draw that decides the game.
const MOST_TRIED: usize = 3;

pub fn check(tester: &mut Tester<'_>, game: &Game, attempt: &Attempt, link: &Link) -> Result<DrawFindings> {
    // Where the reference draws once, this is the case in which the program draws most often. A right one is preferred,
    // but another mistake may spoil them all.
    let has_right_case = game.cases.keys().any(|case| !attempt.wrong.contains(case));
    let usable =
        tester.cases().filter(|case| attempt.wrong.contains(&case.name) != has_right_case).filter_map(|case| {
            let [wanted] = game.cases.get(&case.name)?.as_slice() else { return None };
            let requests = attempt.runs.get(&case.name)?.draws.0.iter().filter(|request| link.answers(request));
            let steps: Vec<usize> = requests.map(|request| request.step).collect();
            let draws_later = steps.first() != steps.last();
            (wanted.source == link.source && steps.len() > 1).then_some(((draws_later, steps.len()), case, wanted))
        });
    let Some(((draws_later, draws), case, wanted)) = usable.max_by_key(|(draws, ..)| *draws) else {
        return Ok(DrawFindings::default());
    };
    let right = link.answer(game, wanted);
    let Some(other) = link.other_answer(game, wanted) else { return Ok(DrawFindings::default()) };
    let mapping = Mapping { timing: Timing::InOrder, unused: 0, ..attempt.mapping.clone() };
    for deciding in (0..draws).filter(|at| *at < MOST_TRIED || at + 1 == draws) {
        let values = |_: &Link, _: &Wanted| {
            (0..=draws).map(|at| if at == deciding { right.clone() } else { other.clone() }).collect()
        };
        let run = tester.play(case, &mapping.answers_with(game, case, &values))?;
        if go_alike(&run, &attempt.runs[&case.name]) || !is_wrong(&tester.verdict_with(attempt, &case.name, run)) {
            return Ok(DrawFindings::default());
        }
    }
    // If all draws happen in one step, the program may be building one secret from them, as a hand-written shuffle
    // does.
    if !draws_later {
        return Ok(DrawFindings::of_doubt(
            "This program's game depends on several draws where the reference makes one. Check that it does not show one \
             value and play with another.",
        ));
    }
    let summary = "Your program draws a new secret while the game is still going on. It must draw once, before the \
                   player's first guess, and keep that value.";
    Ok(DrawFindings::of_fault(DrawFaultKind::DrawnAnew, summary.into()))
}
