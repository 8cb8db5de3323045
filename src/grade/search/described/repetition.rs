//! Repeats an action or a short sequence many times, to find state that outlives a reset, an error or a new level.

use fastrand::Rng;

use super::lines::LineGenerator;

/// The most consecutive lines of a script that are repeated, and the numbers of repetitions to choose from.
const LONGEST: usize = 3;
const TIMES: [usize; 8] = [1, 2, 4, 5, 6, 9, 12, 33];

/// Cuts a script somewhere after its first `fixed` lines, and gives the lines to type from there on.
///
/// The lines repeat a part of the script, or a random line of any kind, or both. After that the script continues or
/// starts again, so that any state that the repetition left behind has a chance to show.
pub fn insert(
    script: &mut Vec<String>,
    fixed: usize,
    line_generator: &LineGenerator<'_>,
    rng: &mut Rng,
) -> Vec<String> {
    script.retain(|line| !line_generator.is_last(line));
    let fixed = fixed.min(script.len());
    let start = if rng.bool() { fixed } else { rng.usize(fixed..=script.len()) };
    let end = (start + rng.usize(..=LONGEST)).min(script.len());
    let mut round = script[start..end].to_vec();
    if round.is_empty() || rng.bool() {
        round.extend(line_generator.any_kind(rng));
    }
    let times = TIMES[rng.usize(..TIMES.len())];
    let then = &script[[fixed, start, end][rng.usize(..3)]..];
    let lines = round.iter().cycle().take(round.len() * times).chain(then).cloned().collect();
    script.truncate(start);
    lines
}
