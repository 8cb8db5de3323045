//! Tells the instructor what the reference drew, and whether that can be graded.

use crate::grade::Runner;
use crate::model::assignment::Case;
use crate::model::transcript::{Draws, Transcript};
use crate::support::error::Result;
use crate::support::escape::{self, count};

/// The most cases that are played again with another seed.
const MOST_TRIED: usize = 5;
/// The most draws of a case that are listed.
const MOST_SHOWN: usize = 12;

/// Why a run does not honour its case's `=== draws` line, as a phrase that follows "the reference", and the next step.
pub(super) fn refusal(case: &Case, run: &Transcript) -> Option<(String, String)> {
    let help = format!("correct the `=== draws` line of {}", case.path());
    let drawn = &run.draws.0;
    let wrong = drawn.iter().zip(&case.draws).find(|(draw, word)| !draw.is(word) || !draw.is_possible());
    if let Some((draw, word)) = wrong {
        return Some((format!("draws {}, so it cannot draw {}", draw.range_in_words(), escape::quote(word)), help));
    }
    let why = match drawn.len() {
        made if made >= case.draws.len() => return None,
        0 => "makes no draw that framegrade can steer".into(),
        made => format!("makes only {}, and the script gives {}", count(made, "draw"), case.draws.len()),
    };
    Some((why, help))
}

/// A line on what a run drew, as in "the case `win` drew 13". If the case has no `=== draws` line, it says how to add
/// one.
pub(super) fn drawn(name: &str, case: &Case, run: &Transcript) -> Option<String> {
    let values: Vec<String> = run.draws.0.iter().map(|draw| escape::shell(&draw.value)).collect();
    let listed = match values.len() {
        0 => return None,
        1..=MOST_SHOWN => values.join(" "),
        _ => format!("{} and more", values[..MOST_SHOWN].join(" ")),
    };
    let advice = if case.draws.is_empty() { "; a first line `=== draws …` chooses other values" } else { "" };
    Some(format!("the case `{name}` drew {listed}{advice}"))
}

/// The words of the `=== draws` line that makes the reference play `run` again. A simulation gets none.
#[cfg(feature = "cli")]
pub fn draws_to_write(run: &Transcript) -> Vec<String> {
    let is_simulation = run.draws.0.len() >= Draws::MOST;
    if is_simulation { Vec::new() } else { run.draws.0.iter().map(|draw| draw.value.clone()).collect() }
}

/// A warning if a case depends on random numbers that cannot be steered, because there are too many or no hook sees
/// them. Assignments with a referee or a dialogue get no warning, since those judge a game by what it shows.
pub(super) fn warning(runner: &Runner, cases: &[&Case]) -> Result<Option<String>> {
    if !runner.assignment.is_scripted() {
        return Ok(None);
    }
    let (program, session) = (runner.reference(None)?, runner.session(None)?);
    let stage = runner.stage(&program, &[]);
    for case in cases.iter().filter(|_| program.draws).take(MOST_TRIED) {
        let is_steered = (1..Draws::MOST).contains(&session.play(&stage, case)?.draws.0.len());
        if !is_steered && session.depends_on_chance(&stage, case)? {
            return Ok(Some(format!(
                "the case `{}` depends on random numbers that framegrade cannot steer, so only a program that draws them \
                 in the reference's language, way and order can pass; say how in the spec, or judge the game with a [referee]",
                case.name
            )));
        }
    }
    Ok(None)
}
