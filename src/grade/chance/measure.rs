//! Finds out what the reference makes of its draws, by playing a case again with other answers.

use super::game::MOST_OPTIONS;
use super::literals;
use super::mapping::same_answer;
use super::reach::{MARGIN, PERIODS};
use crate::build::draws::{CaseAnswers, DrawAnswer, Steering};
use crate::grade::Runner;
use crate::model::assignment::Case;
use crate::model::transcript::{Draw, DrawKind, Transcript};
use crate::play::{Session, Stage};
use crate::support::error::Result;

/// Only this many of a run's first draws are measured. Later draws are assumed to be like the last of these.
const MOST_MEASURED: usize = 4;
/// The most numbers from the source that are tried as the number of outcomes.
const MOST_COUNTS: usize = 12;

/// Completes the draws of a `run` of the reference for its snapshot.
pub fn measure(
    runner: &Runner,
    session: &Session<'_>,
    stage: &Stage<'_>,
    case: &Case,
    run: &mut Transcript,
) -> Result<()> {
    if run.draws.0.is_empty() {
        return Ok(());
    }
    let draws = run.draws.0.clone();
    let goes_alike = |answer: &dyn Fn(usize, &Draw) -> String| -> Result<bool> {
        let line = |(at, draw)| DrawAnswer { request: String::new(), value: answer(at, draw), repeats: false };
        let answers = CaseAnswers::from([(0, draws.iter().enumerate().map(line).collect())]);
        let steered = stage.program.steered(Steering::from([(case.name.clone(), answers)]));
        Ok(runner.record(session, &Stage { program: &steered, ..*stage }, case)?.turns == run.turns)
    };
    let is_idle = case.draws.is_empty()
        && goes_alike(&|_, draw| extreme(draw, false))?
        && goes_alike(&|_, draw| extreme(draw, true))?;
    let mut outcomes = Vec::new();
    for (at, draw) in draws.iter().enumerate().take(if is_idle { 0 } else { MOST_MEASURED }) {
        let with =
            |value: String| goes_alike(&|other, draw| if other == at { value.clone() } else { same_answer(draw) });
        outcomes.push(count_outcomes(runner, draw, &with)?);
    }
    for (at, draw) in run.draws.0.iter_mut().enumerate() {
        (draw.is_idle, draw.outcomes) = (is_idle, outcomes.get(at).copied().flatten());
        // Students may see this snapshot, and a word list holds the words of hidden cases too.
        if draw.count > MOST_OPTIONS {
            draw.options.clear();
        }
    }
    Ok(())
}

/// An answer at the low or the high end of a draw's range. For `rand()`, the high one is next to the value drawn.
fn extreme(draw: &Draw, is_high: bool) -> String {
    let index = if is_high { draw.count.saturating_sub(1) } else { 0 };
    match draw.kind {
        DrawKind::Real => if is_high { "0.999999" } else { "0" }.into(),
        DrawKind::Raw if is_high => draw.value.parse::<i64>().map_or(1, |value| value ^ 1).to_string(),
        DrawKind::Raw => "0".into(),
        DrawKind::Int => (i128::from(draw.low) + i128::from(index)).to_string(),
        DrawKind::Item | DrawKind::Order => format!("#{index}"),
    }
}

/// The least `n` for which the reference seems to use a draw as `rand() % n` or `int(random() * n)`.
fn count_outcomes(runner: &Runner, draw: &Draw, goes_alike: &dyn Fn(String) -> Result<bool>) -> Result<Option<u64>> {
    if !matches!(draw.kind, DrawKind::Raw | DrawKind::Real) {
        return Ok(None);
    }
    let named = literals::numbers(runner.model()?.iter().flat_map(|files| files.values()));
    // `rand() % (high - low + 1)` need not name its modulus, and `random() < 0.5` does not name its 2.
    let near = named.iter().take(MOST_COUNTS).flat_map(|number| [*number, number + 1]);
    let mut counts: Vec<i64> =
        near.chain([2]).filter(|count| *count > 1 && count * PERIODS * 2 < i32::MAX.into()).collect();
    counts.sort_unstable();
    counts.dedup();
    let value: f64 = draw.value.parse().unwrap_or_default();
    for count in counts {
        let equivalents = match draw.kind {
            DrawKind::Raw => [1, PERIODS].map(|periods| (value.abs() as i64 % count + periods * count).to_string()),
            _ => [MARGIN, 1.0 - MARGIN].map(|end| (((value * count as f64).floor() + end) / count as f64).to_string()),
        };
        let [first, second] = equivalents;
        if goes_alike(first)? && goes_alike(second)? {
            return Ok(Some(count as u64));
        }
    }
    Ok(None)
}
