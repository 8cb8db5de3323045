//! Learns a program's dialect by trying: for each goal, the likeliest guesses first, until the evidence shows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Follower;
use super::dialect::Dialect;
use super::driver::Driver;
use super::survey::Survey;
use crate::frames::dialogue::acts::{alike, numbers_in};
use crate::model::assignment::{Case, Goal, RunSettings};
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::play::Stage;
use crate::support::error::Result;

/// The most trial runs for the first goal, which has the most to find out, and for each later one.
const MOST_TRIALS: (usize, usize) = (60, 12);
/// After this many trial runs that ran out of time, no more are made.
const MOST_SLOW: usize = 3;

/// What the trial runs showed. It depends on the program, its settings and the assignment alone.
#[derive(Debug, Default)]
pub struct Learnt {
    pub dialect: Dialect,
    /// For each goal, the way that reached it.
    pub ways: Vec<Option<usize>>,
    slow: usize,
}

/// A way, and a guess for each fork on it. The cheapest is tried first.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trial {
    cost: u32,
    way: usize,
    pub picks: Vec<usize>,
}

impl Learnt {
    pub fn of(follower: &Follower<'_>, stage: &Stage<'_>, settings: &RunSettings) -> Result<Self> {
        let blank = Case { files: follower.shared.clone(), settings: settings.clone(), ..Case::default() };
        let mut learnt = Self::default();
        if let Some((game, _)) = follower.game {
            Survey::new(follower, stage, game, &blank)?.run(&mut learnt)?;
        }
        for goal in &follower.dialogue.goals {
            let way = learnt.search(follower, stage, &blank, goal)?;
            match way {
                Some(0) => {}
                Some(way) => learnt.dialect.note(format!("`{}` is reached by `{}`.", goal.name, goal.ways[way].script)),
                None => learnt.dialect.note(format!("No way was found to reach `{}`.", goal.name)),
            }
            learnt.ways.push(way);
        }
        Ok(learnt)
    }

    pub fn has_patience(&self) -> bool {
        self.slow < MOST_SLOW
    }

    pub fn count_if_slow(&mut self, trial: &Transcript) {
        self.slow += usize::from(matches!(trial.ending, Ending::Stopped(Limit::Cpu | Limit::Wall)));
    }

    /// Whether the board was found, or the first goal reached. If not, a later one may be reached by chance, and
    /// teaches nothing unless a whole grid shows it.
    pub fn is_trusted(&self) -> bool {
        self.dialect.layout.is_some() || self.ways.first().is_none_or(Option::is_some)
    }

    /// Finds a way to the next goal, and keeps the guesses that led there.
    fn search(
        &mut self,
        follower: &Follower<'_>,
        stage: &Stage<'_>,
        blank: &Case,
        goal: &Goal,
    ) -> Result<Option<usize>> {
        let teaches = self.is_trusted() || goal.grid.is_some();
        let first = |way: usize| Reverse(Trial { cost: way as u32, way, picks: Vec::new() });
        let mut trials: BinaryHeap<_> = (0..goal.ways.len()).map(first).collect();
        for _ in 0..goal.ways.len() + if self.ways.is_empty() { MOST_TRIALS.0 } else { MOST_TRIALS.1 } {
            let Some(Reverse(trial)) = trials.pop().filter(|_| self.has_patience()) else { break };
            let (mut case, mut intentions) = (blank.clone(), Vec::new());
            follower.add_way(self, (self.ways.len(), trial.way), 1, &mut case, &mut intentions)?;
            let mut driver = Driver::new(follower, &intentions, self.dialect.clone());
            driver.picks = &trial.picks;
            driver.finally = goal.asks.as_ref().and_then(|name| follower.dialogue.question(name));
            let transcript = stage.play(&case, &mut driver)?;
            if is_reached(follower, goal, &driver, &transcript) {
                if teaches {
                    self.dialect = driver.dialect;
                }
                return Ok(Some(trial.way));
            }
            self.count_if_slow(&transcript);
            if teaches {
                trials.extend(trial.next(&driver.forks).map(Reverse));
            }
        }
        Ok(None)
    }
}

impl Trial {
    /// The trials that take the next guess at one fork, from this one's last departure on. Each arises once.
    pub fn next<'a>(&'a self, forks: &'a [Vec<u32>]) -> impl Iterator<Item = Self> + 'a {
        forks.iter().enumerate().skip(self.picks.len().saturating_sub(1)).filter_map(|(fork, costs)| {
            let mut picks = self.picks.clone();
            picks.resize(fork + 1, 0);
            picks[fork] += 1;
            let dearer = costs.get(picks[fork])? - costs[picks[fork] - 1];
            Some(Self { cost: self.cost + dearer + u32::from(picks[fork] == 1), way: self.way, picks })
        })
    }
}

fn is_reached(follower: &Follower<'_>, goal: &Goal, driver: &Driver<'_>, transcript: &Transcript) -> bool {
    let acts = follower.reader.acts(transcript);
    let standing = acts.iter().rev().find_map(|act| act.screen.grid.as_ref());
    let said = acts.last().map(|act| act.screen.sentences.join(" ")).unwrap_or_default();
    let asks = |name: &str| driver.stopped_at == follower.dialogue.question(name);
    let ended = matches!(transcript.ending, Ending::Exited(_));
    driver.is_done()
        && goal.grid.as_ref().is_none_or(|cells| standing.is_some_and(|grid| alike(grid, &numbers_in(cells))))
        && goal.prints.as_ref().is_none_or(|prints| prints.is_match(&said))
        && goal.asks.as_ref().is_none_or(|name| asks(name))
        && goal.past.as_ref().is_none_or(|name| !asks(name) && (ended || transcript.ending == Ending::Waiting))
        && (ended || !goal.ends)
}
