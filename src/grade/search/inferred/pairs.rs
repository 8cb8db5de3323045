//! Finds two numbers that must come in one order, such as the ends of a range, though the solution does not check it.
//!
//! A sum from `low` to `high` is 0 whenever `low` is the larger. That is an accident of the loop, and another right
//! program may swap the two or refuse them.

use std::collections::{BTreeMap, BTreeSet};

use super::form::{Field, Slot};
use super::solution::Features;
use super::writer::{Attempt, Script, Writer};
use crate::frames::tokens::tokens;

/// How many attempts must have the same result before it counts as the only one.
const FEWEST_ALIKE: usize = 5;
/// How many results the other order must have. Two may be the `yes` and the `no` of a question.
const FEWEST_RESULTS: usize = 3;

/// What happened in the attempts in which one field's number is larger than another's.
#[derive(Default)]
struct Outcomes {
    attempts: usize,
    results: BTreeSet<String>,
    reached: Features,
}

impl Writer<'_> {
    /// Notes each order of two fields that always has the same result, and reaches no line of its own.
    pub fn find_reversed_pairs(&mut self, plain: &[Attempt]) {
        if self.solution.facts.tests_order || self.solution.draws() {
            return;
        }
        let mut all: BTreeMap<(Slot, Slot), Outcomes> = BTreeMap::new();
        for Attempt { script, run, .. } in plain {
            let typed: Vec<&String> = script.lines.iter().flat_map(|line| &line.values).collect();
            let is_echo = |text: &str| typed.iter().any(|value| *value == text);
            let result: String = tokens(&run.output()).map(|it| it.text).filter(|text| !is_echo(text)).collect();
            for pair in self.descending_pairs(script) {
                let outcomes = all.entry(pair).or_default();
                outcomes.attempts += 1;
                outcomes.results.insert(result.clone());
                outcomes.reached.extend(&run.features);
            }
        }
        let is_reversed = |(&(larger, smaller), outcomes): (&(Slot, Slot), &Outcomes)| {
            let other = all.get(&(smaller, larger))?;
            let is_constant = outcomes.attempts >= FEWEST_ALIKE && outcomes.results.len() == 1;
            let other_does_more = other.results.len() >= FEWEST_RESULTS && outcomes.reached.is_subset(&other.reached);
            (is_constant && other_does_more).then_some((larger, smaller))
        };
        self.reversed_pairs = all.iter().filter_map(is_reversed).collect();
    }

    pub fn has_reversed_pair(&self, script: &Script) -> bool {
        !self.reversed_pairs.is_empty()
            && self.descending_pairs(script).iter().any(|it| self.reversed_pairs.contains(it))
    }

    /// Each two fields that a script fills once, with the larger number in the first.
    fn descending_pairs(&self, script: &Script) -> Vec<(Slot, Slot)> {
        let positions = self.positions(script);
        let is_single = |slot: Slot| positions.iter().filter(|(_, other)| *other == slot).count() == 1;
        let numbers: Vec<(Slot, f64)> = (positions.iter())
            .filter(|(_, slot)| matches!(self.field(*slot), Field::Number(_)) && is_single(*slot))
            .filter_map(|(at, slot)| Some((*slot, script.value(*at).parse().ok()?)))
            .collect();
        let below = |&(slot, number): &(Slot, f64)| {
            numbers.iter().filter(move |(_, other)| *other < number).map(move |(other, _)| (slot, *other))
        };
        numbers.iter().flat_map(below).collect()
    }
}
