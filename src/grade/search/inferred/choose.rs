//! Chooses a few cases out of many: a greedy cover of what the solution does, of its mutants, and of kinds of input.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::form::{Oddity, Slot};
use super::partitions::has_fraction;
use super::solution::{Feature, Run, Solution};
use crate::model::assignment::Case;
use crate::support::error::Result;

/// How many cases an assignment gets, unless it takes more to reach every line.
pub const MOST_CASES: usize = 15;
/// The fewest cases, from which the judge can still tell values from wording.
const FEWEST_CASES: usize = 5;
/// The fewest cases for a solution that looks for punctuation. Marks and words combine in more ways than there are kinds
/// of text, so random cases still find mistakes there.
const FEWEST_WITH_MARKS: usize = 12;
/// A case that is added only to reach the minimum number should print at most this many bytes.
const SHORT_OUTPUT: usize = 400;
/// The most runs of mutants that are spent on those which the first cases leave alive. The first limit applies if there
/// is a trial runner, and the second if each run is played like a case.
const MOST_TRIES: [usize; 2] = [6000, 120];

/// Something that some case should do.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Reach(Feature),
    /// Type this option of a choice.
    Choose(Slot, String),
    /// Type decimals, negative numbers or an unknown choice, where the solution has code for them that needs no line of its own.
    Type(Oddity),
    /// Tell the mutant with this number from the solution.
    Kill(usize),
    /// Have a kind of input, such as a tie, that often breaks programs which are written differently from the solution.
    Variety(String),
    /// Have values in this order. There may be more orders than cases, so the other kinds come first.
    Order(String),
    /// A finer kind of input. There are too many of these for cases, so only the search for counterexamples tries them.
    Detail(String),
}

/// Why a case is there. Each purpose is an item of a new rubric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Ordinary,
    /// The case has a value at which the solution's path changes, a zero or a tie.
    Boundary,
    /// Input that the spec may leave open, though the solution has code for it.
    Unusual,
}

/// An input that may become a case.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// The case as it would be saved. Its name says what it tests, and need not be unique.
    pub case: Case,
    /// The case as it was run.
    pub played: Case,
    pub run: Arc<Run>,
    pub goals: BTreeSet<Goal>,
    /// How hard it is to read.
    pub cost: usize,
    pub purpose: Purpose,
}

/// Greedy set cover: chooses up to `most` of `gains`, each a set of goals with its cost, and returns their indexes. The
/// next choice is always the set with the most new goals for its cost. It must have a new goal that `is_wanted`
/// accepts. Other goals count a quarter as much.
pub fn greedy_cover(
    mut gains: Vec<(BTreeSet<Goal>, usize)>,
    most: usize,
    is_wanted: impl Fn(&Goal) -> bool,
) -> Vec<usize> {
    let mut chosen = Vec::new();
    while chosen.len() < most {
        let wanted = |at: &usize| gains[*at].0.iter().filter(|goal| is_wanted(goal)).count();
        let worth = |at: &usize| 10_000 * (3 * wanted(at) + gains[*at].0.len()) / (gains[*at].1 + 4);
        let Some(best) = (0..gains.len()).rev().filter(|at| wanted(at) > 0).max_by_key(worth) else { break };
        let gained = std::mem::take(&mut gains[best].0);
        gains.iter_mut().for_each(|(gain, _)| gain.retain(|goal| !gained.contains(goal)));
        chosen.push(best);
    }
    chosen
}

/// The candidates, of which the first few may be the cases that the assignment has.
pub struct Cover {
    pub candidates: Vec<Candidate>,
    known: usize,
    /// The indexes of the chosen ones, the known included.
    chosen: Vec<usize>,
}

impl Cover {
    pub fn new(known: Vec<Candidate>, new: Vec<Candidate>) -> Self {
        Self { known: known.len(), chosen: (0..known.len()).collect(), candidates: [known, new].concat() }
    }

    /// What the chosen cases do together.
    pub fn covered(&self) -> BTreeSet<&Goal> {
        self.chosen.iter().flat_map(|&at| &self.candidates[at].goals).collect()
    }

    /// The chosen cases that the assignment lacks.
    pub fn new_cases(&self) -> impl Iterator<Item = &Candidate> {
        self.chosen[self.known..].iter().map(|&at| &self.candidates[at])
    }

    /// Adds the candidate with most new goals of a kind for its cost, until none has any or `most` are new.
    pub fn extend(&mut self, most: usize, is_wanted: impl Fn(&Goal) -> bool) {
        let covered = self.covered();
        let lacking = |candidate: &Candidate| {
            let counts = |goal: &Goal| is_wanted(goal) || matches!(goal, Goal::Variety(_) | Goal::Order(_));
            candidate.goals.iter().filter(|goal| counts(goal) && !covered.contains(goal)).cloned().collect()
        };
        let gains = self.candidates.iter().map(|candidate| (lacking(candidate), candidate.cost)).collect();
        self.chosen.extend(greedy_cover(gains, most.saturating_sub(self.chosen.len() - self.known), is_wanted));
    }

    /// Adds ordinary candidates, in the random order in which they were written, until `most` are new. Those with
    /// short output and with fractions come first.
    pub fn fill(&mut self, most: usize) {
        let mut plain: Vec<usize> =
            (self.known..self.candidates.len()).filter(|at| !self.chosen.contains(at)).collect();
        plain.retain(|&at| self.candidates[at].purpose == Purpose::Ordinary);
        plain.sort_by_cached_key(|&at| {
            let run = &self.candidates[at].run;
            (run.output().len() > SHORT_OUTPUT, !has_fraction(run))
        });
        self.chosen.extend(plain.into_iter().take(most.saturating_sub(self.chosen.len() - self.known)));
    }

    /// Chooses the cases of an assignment.
    pub fn choose_cases(&mut self, solution: &Solution) -> Result<()> {
        self.extend(2 * MOST_CASES, |goal| matches!(goal, Goal::Reach(_) | Goal::Choose(..) | Goal::Type(_)));
        let needed = self.chosen.len() - self.known;
        self.kill_mutants(solution)?;
        self.drop_redundant();
        self.chosen.truncate(self.known + MOST_CASES.max(needed));
        self.extend(MOST_CASES.saturating_sub(self.known), |goal| matches!(goal, Goal::Variety(_)));
        self.extend(MOST_CASES.saturating_sub(self.known), |goal| matches!(goal, Goal::Order(_)));
        let parses_marks =
            solution.facts.reads_characters() && solution.facts.characters.iter().any(char::is_ascii_punctuation);
        self.fill(if parses_marks { FEWEST_WITH_MARKS } else { FEWEST_CASES }.saturating_sub(self.known));
        Ok(())
    }

    /// Runs all mutants on the chosen cases, and those that are left alive on other candidates.
    fn kill_mutants(&mut self, solution: &Solution) -> Result<()> {
        let mut alive = solution.mutants();
        for chosen in self.chosen.clone().chunks(if solution.is_quick() { MOST_CASES } else { 1 }) {
            self.try_mutants(solution, chosen, &mut alive)?;
        }
        // Take candidates from each path through the solution in turn. Within a path, boundaries come first, and then
        // the cheapest.
        let mut others: Vec<usize> =
            (self.known..self.candidates.len()).filter(|at| !self.chosen.contains(at)).collect();
        others.sort_by_key(|&at| (self.candidates[at].purpose == Purpose::Ordinary, self.candidates[at].cost));
        let mut turns = BTreeMap::new();
        others.sort_by_cached_key(|&at| {
            let Candidate { run, purpose, .. } = &self.candidates[at];
            *turns.entry((&run.features, *purpose)).and_modify(|turn| *turn += 1).or_insert(0)
        });
        let mut tries = MOST_TRIES[usize::from(!solution.is_quick())];
        for some in others.chunks(if solution.is_quick() { 40 } else { 2 }) {
            let Some(left) = tries.checked_sub(some.len() * alive.len()).filter(|_| !alive.is_empty()) else { break };
            tries = left;
            self.try_mutants(solution, some, &mut alive)?;
        }
        let first = self.chosen.len();
        self.extend(3 * MOST_CASES, |goal| matches!(goal, Goal::Kill(_)));
        // Run all mutants on the added cases too, to find out which of the earlier cases they make redundant.
        if solution.is_quick() && self.chosen.len() - self.known > MOST_CASES {
            let later = self.chosen[first..].to_vec();
            self.try_mutants(solution, &later, &mut solution.mutants())?;
        }
        Ok(())
    }

    /// Gives candidates the goals of the mutants that they kill, and takes those out of `alive`.
    fn try_mutants(&mut self, solution: &Solution, some: &[usize], alive: &mut Vec<usize>) -> Result<()> {
        let pairs: Vec<(usize, usize)> = some.iter().flat_map(|&at| alive.iter().map(move |&it| (at, it))).collect();
        let tries = pairs.iter().map(|&(at, mutant)| (&self.candidates[at].played, &*self.candidates[at].run, mutant));
        let kills = solution.kills(&tries.collect::<Vec<_>>())?;
        for (&(at, mutant), _) in pairs.iter().zip(kills).filter(|(_, kills)| *kills) {
            self.candidates[at].goals.insert(Goal::Kill(mutant));
            alive.retain(|other| *other != mutant);
        }
        Ok(())
    }

    /// While there are too many cases, drops one that reaches and kills nothing of its own. The first is kept as the
    /// plainest example.
    fn drop_redundant(&mut self) {
        for place in (self.known + 1..self.chosen.len()).rev() {
            let others = self.chosen.iter().enumerate().filter(|(other, _)| *other != place);
            let covered: BTreeSet<&Goal> = others.flat_map(|(_, &at)| &self.candidates[at].goals).collect();
            let mut own = self.candidates[self.chosen[place]].goals.iter().filter(|goal| !covered.contains(goal));
            let is_redundant = own.all(|goal| matches!(goal, Goal::Variety(_) | Goal::Order(_) | Goal::Detail(_)));
            if is_redundant && self.chosen.len() - self.known > MOST_CASES {
                self.chosen.remove(place);
            }
        }
    }
}
