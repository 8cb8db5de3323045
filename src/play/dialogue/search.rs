//! The search for a dialect. A run meets forks, where several guesses are possible. Trial runs take the cheapest
//! combinations of guesses first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::transcript::{Ending, Limit, Transcript};

/// After this many trial runs that ran out of time, no more are made.
const MOST_SLOW: usize = 3;

/// One way to go on.
#[derive(Debug, Clone)]
pub struct Guess<T> {
    pub value: T,
    /// The cost of the guess. The worse it fits the wording, the higher.
    pub cost: u32,
    /// Nothing in the wording supports the guess.
    pub blind: bool,
}

impl<T> Guess<T> {
    pub fn worded(value: T, cost: u32) -> Self {
        Self { value, cost, blind: false }
    }

    pub fn blind(value: T, cost: u32) -> Self {
        Self { value, cost, blind: true }
    }
}

/// The forks of one run.
#[derive(Debug, Clone, Default)]
pub struct Forks {
    /// Which guess to take at each fork; past its end, the likeliest.
    picks: Vec<usize>,
    /// The costs of the guesses at each fork so far.
    pub costs: Vec<Vec<u32>>,
}

impl Forks {
    /// Takes one of the guesses, and gives its rank with it. Rank 0 is the likeliest.
    pub fn decide<T: PartialEq>(&mut self, mut guesses: Vec<Guess<T>>) -> Option<(usize, Guess<T>)> {
        guesses.sort_by_key(|guess| guess.cost);
        let mut distinct: Vec<Guess<T>> = Vec::new();
        for guess in guesses {
            if distinct.iter().all(|earlier| earlier.value != guess.value) {
                distinct.push(guess);
            }
        }
        let mut pick = 0;
        if distinct.len() > 1 {
            pick = self.picks.get(self.costs.len()).copied().unwrap_or(0);
            self.costs.push(distinct.iter().map(|guess| guess.cost).collect());
        }
        distinct.into_iter().enumerate().nth(pick)
    }
}

/// A way to a goal, and a guess for each fork on it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trial {
    cost: u32,
    pub way: usize,
    picks: Vec<usize>,
}

impl Trial {
    pub fn is_likeliest(&self) -> bool {
        self.picks.is_empty()
    }

    /// What a player needs to play this trial.
    pub fn forks(&self) -> Forks {
        Forks { picks: self.picks.clone(), costs: Vec::new() }
    }
}

/// The trials that are still to be made, the cheapest first.
pub struct Trials {
    waiting: BinaryHeap<Reverse<Trial>>,
    left: usize,
}

impl Trials {
    /// Starts with the likeliest guesses on each of `ways`, and gives at most `most` trials.
    pub fn new(ways: usize, most: usize) -> Self {
        let first = |way: usize| Reverse(Trial { cost: way as u32, way, picks: Vec::new() });
        Self { waiting: (0..ways).map(first).collect(), left: most }
    }

    pub fn next(&mut self, patience: &Patience) -> Option<Trial> {
        self.left = self.left.checked_sub(1)?;
        if patience.slow >= MOST_SLOW { None } else { self.waiting.pop().map(|Reverse(trial)| trial) }
    }

    /// Queues the successors of a `failed` trial. Each takes the next guess at one fork. Only forks from the trial's
    /// last changed one onward are varied, so that each combination is generated once.
    pub fn add_after(&mut self, failed: &Trial, forks: &Forks) {
        for (fork, costs) in forks.costs.iter().enumerate().skip(failed.picks.len().saturating_sub(1)) {
            let mut picks = failed.picks.clone();
            picks.resize(fork + 1, 0);
            picks[fork] += 1;
            let Some(cost) = costs.get(picks[fork]) else { continue };
            let dearer = cost - costs[picks[fork] - 1] + u32::from(picks[fork] == 1);
            self.waiting.push(Reverse(Trial { cost: failed.cost + dearer, way: failed.way, picks }));
        }
    }
}

/// Counts the trial runs of one program that ran out of time.
#[derive(Debug, Default)]
pub struct Patience {
    slow: usize,
}

impl Patience {
    /// Returns whether the run was slow.
    pub fn count(&mut self, trial: &Transcript) -> bool {
        let is_slow = matches!(trial.ending, Ending::Stopped(Limit::Cpu | Limit::Wall));
        self.slow += usize::from(is_slow);
        is_slow
    }
}
