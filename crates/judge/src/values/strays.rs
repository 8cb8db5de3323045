//! A second look at a program that would pass, for lines that are out of place. It only raises questions.

use std::collections::{BTreeSet, HashMap};

use super::lexicon::Class;
use super::meaning::Sense;
use super::read::Line;
use super::reference::Reference;
use super::rounds::Round;
use super::rule::Rule;
use super::template::Value;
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

/// Where each side prints each shape of a reply, over all rounds.
struct Replies {
    wanted: HashMap<u64, BTreeSet<usize>>,
    printed: HashMap<u64, BTreeSet<usize>>,
    rounds: usize,
}

impl Replies {
    fn of(rounds: &[Round<'_>]) -> Replies {
        let each = || rounds.iter().enumerate();
        Replies {
            wanted: rounds_by_shape(each().flat_map(|(at, it)| it.wanted_lines().map(move |(_, line)| (at, line)))),
            printed: rounds_by_shape(each().flat_map(|(at, it)| it.printed_lines().map(move |(_, line)| (at, line)))),
            rounds: rounds.len(),
        }
    }

    /// Whether these are the reference's own words, and the program uses them as the reference does at least once.
    fn is_shared(&self, line: &Line) -> bool {
        let both = self.wanted.get(&line.shape).zip(self.printed.get(&line.shape));
        both.is_some_and(|(wanted, printed)| !wanted.is_disjoint(printed))
    }

    /// The replies that the program prints in this round, and the reference does not.
    fn added<'a>(&self, at: usize, round: &'a Round<'_>) -> impl Iterator<Item = (usize, &'a Line)> {
        let is_wanted = move |line: &Line| self.wanted.get(&line.shape).is_some_and(|due| due.contains(&at));
        round.printed_lines().filter(move |(_, line)| is_worded_reply(line) && !is_wanted(line))
    }

    /// A message of the reference's that belongs elsewhere, or a complaint about input that the reference accepts.
    fn misplaced(&self, reference: &Reference, at: usize, round: &Round<'_>) -> Option<Fault> {
        let refuses = |line: &Line| {
            line.has(Class::Refusal) || reference.is_notice(line) || Sense::of(&[line], &reference.slots).says_no
        };
        let is_accepted = round.printed_lines().filter(|(_, line)| is_worded_reply(line)).count() > 1
            && round.wanted_lines().any(|(_, line)| reference.decides(line))
            && !round.wanted_lines().any(|(_, line)| refuses(line));
        let complains =
            |line: &Line| is_accepted && line.has(Class::Refusal) && self.printed[&line.shape].len() < self.rounds;
        let is_fixed = |line: &Line| line.values.iter().all(|value| value.is_literal && value.number.is_some());
        let (index, line) =
            self.added(at, round).find(|(_, line)| is_fixed(line) && (self.is_shared(line) || complains(line)))?;
        Some(Fault { rule: Rule::ExtraOutput, expected: Vec::new(), actual: vec![index], step: line.step })
    }

    /// A message that the program prints in other rounds, and leaves out here with nothing in its place.
    fn left_out(&self, reference: &Reference, at: usize, round: &Round<'_>) -> Option<Fault> {
        if self.added(at, round).any(|(_, line)| self.printed[&line.shape].len() == 1) {
            return None;
        }
        // A run's last line may be a farewell in any words.
        let may_be_farewell =
            |index: usize, line: &Line| line.has(Class::Farewell) || index + 1 == round.expected.lines.len();
        let (index, line) = round.wanted_lines().find(|(index, line)| {
            is_worded_reply(line)
                && self.is_shared(line)
                && !self.printed[&line.shape].contains(&at)
                && line.values.is_empty()
                && !may_be_farewell(*index, line)
                && !(reference.is_game() && reference.decides(line))
        })?;
        Some(Fault { rule: Rule::UnknownMessage, expected: vec![index], actual: Vec::new(), step: line.step })
    }
}

/// The number that a line says is left: 2 in `Lives left: 2`, in `2 lives left` and in `2/6 lives left`.
fn count_left(line: &Line) -> Option<f64> {
    let word = line.words.iter().find(|word| ["left", "remaining"].contains(&&*word.text))?;
    let numbers: Vec<&Value> = line.values.iter().filter(|value| value.number.is_some()).collect();
    let (before, after) = numbers.split_at(numbers.partition_point(|value| value.range.start < word.start));
    let is_label = line.text[word.start..].trim_start_matches(char::is_alphabetic).starts_with(':');
    let count = match before {
        _ if is_label => after.first()?,
        [.., part, whole] if ["/", "of", "out of"].contains(&line.text[part.range.end..whole.range.start].trim()) => {
            part
        }
        _ => before.last()?,
    };
    count.number.as_ref().map(|number| number.value)
}

/// A count of what a player has left, such as `2 lives left`, that rises during a game. Only a count that
/// never falls is meant, since a game may give lives back.
fn rising_counts(rounds: &[Round<'_>]) -> Vec<(usize, Fault)> {
    let (mut rises, mut falls) = (Vec::new(), BTreeSet::new());
    for own in rounds.chunk_by(|a, b| a.pair == b.pair) {
        let mut last: HashMap<u64, f64> = HashMap::new();
        for (index, line) in
            own[0].actual.lines.iter().enumerate().filter(|(_, it)| it.step < own[0].expected.last_step)
        {
            let Some(now) = count_left(line) else { continue };
            match last.insert(line.shape, now) {
                Some(before) if before < now => rises.push((own[0].pair, index, line)),
                Some(before) if before > now => _ = falls.insert(line.shape),
                _ => {}
            }
        }
    }
    let fault =
        |index: usize, step: usize| Fault { rule: Rule::ExtraOutput, expected: Vec::new(), actual: vec![index], step };
    rises
        .into_iter()
        .filter(|(.., line)| !falls.contains(&line.shape))
        .map(|(pair, index, line)| (pair, fault(index, line.step)))
        .collect()
}

/// The first line of each round that is out of place, with the index of its pair of runs.
pub fn find(reference: &Reference, rounds: &[Round<'_>]) -> Vec<(usize, Fault)> {
    let replies = Replies::of(rounds);
    let of_round = |(at, round): (usize, &Round<'_>)| {
        let fault = replies.misplaced(reference, at, round).or_else(|| replies.left_out(reference, at, round))?;
        Some((round.pair, fault))
    };
    let says_left = reference.runs.iter().flat_map(|run| &run.lines).any(|line| count_left(line).is_some());
    let rising = if reference.is_game() && !says_left { rising_counts(rounds) } else { Vec::new() };
    rounds.iter().enumerate().filter_map(of_round).chain(rising).collect()
}
