//! A second look at a program that would pass, for lines that are out of place. It only raises questions.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::lexicon::Class;
use super::meaning::Sense;
use super::read::Line;
use super::reference::Reference;
use super::rounds::Round;
use super::rule::Rule;
use super::verdict::Fault;

/// The rounds in which each shape of a reply is printed.
fn rounds_by_shape<'a>(lines: impl Iterator<Item = (usize, &'a Line)>) -> HashMap<u64, BTreeSet<usize>> {
    let mut all: HashMap<u64, BTreeSet<usize>> = HashMap::new();
    lines
        .filter(|(_, line)| is_worded_reply(line))
        .for_each(|(round, line)| _ = all.entry(line.shape).or_default().insert(round));
    all
}

fn is_worded_reply(line: &Line) -> bool {
    line.is_reply() && !line.words.is_empty()
}

/// The first line of each round that is out of place, with the index of its pair of runs.
pub fn find(reference: &Reference, rounds: &[Round<'_>]) -> Vec<(usize, Fault)> {
    let each = || rounds.iter().enumerate();
    let wanted = rounds_by_shape(each().flat_map(|(at, it)| it.wanted_lines().map(move |(_, line)| (at, line))));
    let printed = rounds_by_shape(each().flat_map(|(at, it)| it.printed_lines().map(move |(_, line)| (at, line))));
    // These are the reference's own words, and the program uses them as the reference does at least once.
    let is_shared = |shape: &&u64| printed.get(shape).is_some_and(|own| !own.is_disjoint(&wanted[shape]));
    let shared: HashSet<u64> = wanted.keys().filter(is_shared).copied().collect();
    let of_round = |(at, round): (usize, &Round<'_>)| {
        let mut missing = round
            .wanted_lines()
            .filter(|(_, it)| is_worded_reply(it) && !printed.get(&it.shape).is_some_and(|own| own.contains(&at)));
        let added = round
            .printed_lines()
            .filter(|(_, it)| is_worded_reply(it) && !wanted.get(&it.shape).is_some_and(|due| due.contains(&at)));
        let added: Vec<(usize, &Line)> = added.collect();
        let is_fixed = |line: &Line| line.values.iter().all(|value| value.is_literal);
        let is_accepted = round.printed_lines().filter(|(_, line)| is_worded_reply(line)).count() > 1
            && round.wanted_lines().any(|(_, line)| reference.decides(line))
            && !round.wanted_lines().any(|(_, line)| {
                line.has(Class::Refusal) || reference.is_notice(line) || Sense::of(&[line], &reference.slots).says_no
            });
        let complains =
            |line: &Line| is_accepted && line.has(Class::Refusal) && printed[&line.shape].len() < rounds.len();
        if let Some((index, line)) = added.iter().find(|(_, it)| {
            is_fixed(it)
                && it.values.iter().all(|it| it.number.is_some())
                && (shared.contains(&it.shape) || complains(it))
        }) {
            return Some((
                round.pair,
                Fault { rule: Rule::ExtraOutput, expected: Vec::new(), actual: vec![*index], step: line.step },
            ));
        }
        let is_left_out =
            |line: &Line| shared.contains(&line.shape) && line.values.is_empty() && !line.has(Class::Farewell);
        let has_other_words = added.iter().any(|(_, line)| printed[&line.shape].is_subset(&BTreeSet::from([at])));
        let (index, line) = missing.find(|(_, line)| is_left_out(line) && !has_other_words)?;
        Some((
            round.pair,
            Fault { rule: Rule::UnknownMessage, expected: vec![index], actual: Vec::new(), step: line.step },
        ))
    };
    each().filter_map(of_round).collect()
}
