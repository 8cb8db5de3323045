//! Repeats an action or a short sequence many times, to find state that outlives a reset, an error or a new level.

use fastrand::Rng;

use super::vocabulary::Vocabulary;

/// The most lines in a row that are repeated, and how often that may be.
const LONGEST: usize = 3;
const TIMES: [usize; 8] = [1, 2, 4, 5, 6, 9, 12, 33];

/// Cuts a script somewhere after its first `fixed` lines, and gives the lines to type from there on.
///
/// What is repeated is a stretch of the script, a line of any kind however rare it otherwise is, or both. The script
/// then goes on or begins again, so that what was left behind has play in which to show.
pub fn of(script: &mut Vec<String>, fixed: usize, vocabulary: &Vocabulary<'_>, rng: &mut Rng) -> Vec<String> {
    script.retain(|line| !vocabulary.is_last(line));
    let fixed = fixed.min(script.len());
    let start = if rng.bool() { fixed } else { rng.usize(fixed..=script.len()) };
    let end = (start + rng.usize(..=LONGEST)).min(script.len());
    let mut round = script[start..end].to_vec();
    if round.is_empty() || rng.bool() {
        round.extend(vocabulary.any_kind(rng));
    }
    let times = TIMES[rng.usize(..TIMES.len())];
    let then = &script[[fixed, start, end][rng.usize(..3)]..];
    let lines = round.iter().cycle().take(round.len() * times).chain(then).cloned().collect();
    script.truncate(start);
    lines
}
