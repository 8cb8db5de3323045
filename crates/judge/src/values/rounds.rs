//! Cuts each pair of runs into rounds. Within a round, a program may print sooner or later than the reference.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use super::read::{Line, Run};

/// One pass through a menu or a loop; or the whole run, if it has none.
pub struct Round<'a> {
    /// Which of the pairs of runs it belongs to, and the index of the reference's run.
    pub pair: usize,
    pub reference_run: usize,
    pub steps: RangeInclusive<usize>,
    pub expected: &'a Run,
    pub actual: &'a Run,
    pub wanted: Range<usize>,
    pub printed: Range<usize>,
}

impl<'a> Round<'a> {
    pub fn wanted_lines(&self) -> impl Iterator<Item = (usize, &'a Line)> + use<'a> {
        self.wanted.clone().zip(&self.expected.lines[self.wanted.clone()])
    }

    pub fn printed_lines(&self) -> impl Iterator<Item = (usize, &'a Line)> + Clone + use<'a> {
        self.printed.clone().zip(&self.actual.lines[self.printed.clone()])
    }
}

/// A round ends where the reference replies, and then asks what it has asked before or reads on without asking.
pub fn of<'a>(pair: usize, reference_run: usize, expected: &'a Run, actual: &'a Run) -> Vec<Round<'a>> {
    let replies = |run: &Run, step: usize| step > 0 && run.lines[run.in_step(step)].iter().any(Line::is_reply);
    let mut asked = HashSet::new();
    let mut ends = Vec::new();
    for step in 0..expected.last_step {
        let is_asked_again = expected.prompt(step).is_none_or(|prompt| !asked.insert(prompt.shape));
        ends.extend((replies(expected, step) && is_asked_again).then_some(step));
    }
    // A program may read all of its input before it replies to any.
    let at_the_end: usize =
        actual.lines[actual.in_step(actual.last_step)].iter().map(|line| line.values.len().max(1)).sum();
    if (0..actual.last_step).all(|step| !replies(actual, step)) && at_the_end >= ends.len().max(2) && actual.unread == 0
    {
        ends.clear();
    }
    ends.push(expected.last_step.max(actual.last_step));
    let mut start = 0;
    let round = |end: usize| {
        let lines = |run: &Run| run.in_step(start).start..run.in_step(end).end;
        let (wanted, printed, steps) = (lines(expected), lines(actual), start..=end);
        start = end + 1;
        Round { pair, reference_run, steps, expected, actual, wanted, printed }
    };
    ends.into_iter().map(round).collect()
}

/// How far ahead the next agreeing pair is sought, so that time stays linear.
const LOOKAHEAD: usize = 14;

/// Pairs the members of two lists that agree, in order. After a difference it takes the nearest pair that agrees.
pub fn align(wanted: usize, printed: usize, agree: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < wanted && b < printed {
        let skips = (0..=LOOKAHEAD).flat_map(|distance| (0..=distance).map(move |skip| (skip, distance - skip)));
        let mut next = skips.map(|(i, j)| (a + i, b + j)).filter(|&(i, j)| i < wanted && j < printed);
        let found = next.find(|&(i, j)| agree(i, j));
        pairs.extend(found);
        (a, b) = found.map_or((a + usize::from(wanted - a >= printed - b), b + 1), |(i, j)| (i + 1, j + 1));
    }
    pairs
}
