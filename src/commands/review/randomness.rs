//! Warns of a reference whose output depends on random numbers.

use crate::grade::Runner;
use crate::model::assignment::Case;
use crate::support::error::Result;

/// The most cases that are played again with another seed.
const MOST_TRIED: usize = 5;

/// A warning if a case goes otherwise with another seed. A referee or a dialogue judges a game by what it shows.
pub(super) fn warning(runner: &Runner, cases: &[&Case]) -> Result<Option<String>> {
    if runner.assignment.referee.is_some() || runner.assignment.dialogue.is_some() {
        return Ok(None);
    }
    let (program, session) = (runner.reference(None)?, runner.session(None)?);
    for case in cases.iter().filter(|_| program.draws).take(MOST_TRIED) {
        if session.depends_on_chance(&runner.stage(&program, &[]), case)? {
            return Ok(Some(format!(
                "the case `{}` depends on random numbers, so only a program that draws them in the reference's language, \
                 way and order can pass; say how in the spec, or judge the game with a [referee]",
                case.name
            )));
        }
    }
    Ok(None)
}
