//! The third stage: finds which of a student's slots holds each of the reference's, by how they agree over all the cases.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::lexicon::{Class, alike, fold, stem};
use super::read::Line;
use super::reference::Reference;
use super::rounds::{Round, align};
use super::slots::{Slot, Slots};
use super::template::{Value, abbreviation};
use crate::frames::tokens::tokens;
use crate::model::assignment::Leniency;

/// The most values of a list, and the most slots of a round, that are used to choose the mapping.
const MOST_VOTERS: usize = 30;
const MOST_SLOTS: usize = 200;

/// A value in its place.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub line_index: usize,
    pub line: &'a Line,
    pub value: &'a Value,
    /// The index of the item that it was matched with, in the other program's items of the round.
    pub partner: Option<usize>,
    /// The typed input contains exactly this text.
    pub is_typed: bool,
    /// The input contains this text if letter case is ignored.
    is_given: bool,
}

impl Item<'_> {
    /// Whether `printed` is close enough that the task may allow it: a nearby number, or the same text in another
    /// letter case. Another letter case is not close for a word of the input, since changing the case may be the task.
    pub fn is_near(&self, printed: &Item<'_>) -> bool {
        match (&self.value.number, &printed.value.number) {
            (Some(a), Some(b)) => a.is_near(b),
            (None, None) => {
                !self.is_given && !self.line.is_figure && self.text().to_lowercase() == printed.text().to_lowercase()
            }
            _ => false,
        }
    }

    /// Whether it is a word from the program's source that stands as a value, as `Fizz` does among numbers.
    pub fn is_own_word(&self) -> bool {
        self.value.is_literal && self.value.number.is_none()
    }

    pub fn text(&self) -> &str {
        self.line.text_of(self.value)
    }
}

/// The values that both programs print in one round.
pub struct Items<'a> {
    pub wanted: Vec<Item<'a>>,
    pub printed: Vec<Item<'a>>,
    pub wanted_by_slot: BTreeMap<u64, Vec<usize>>,
    pub printed_by_slot: BTreeMap<u64, Vec<usize>>,
    /// The student's lines whose values were all typed.
    pub lines_that_echo: HashSet<usize>,
}

/// How one of the student's slots agrees with one of the reference's.
#[derive(Debug, Clone, Default)]
struct Votes {
    matches: usize,
    /// The rounds in which the first values are near.
    near: usize,
    /// The reference's values, and the student's, in the rounds that have both slots.
    wanted: usize,
    printed: usize,
    rounds: Vec<usize>,
    shared_words: usize,
    has_words: bool,
    /// How far apart the slots stand in the order of their rounds, in all.
    distance: usize,
}

pub struct Mapping<'a> {
    pub items: Vec<Items<'a>>,
    /// For each of the reference's slots, its holders: the student's slots that print its value. The best match comes
    /// first, followed by any others that always agree with the reference.
    pub holders: HashMap<u64, Vec<u64>>,
    /// The reference's slots whose holder prints the same whatever is typed, or only repeats the input.
    pub idle: BTreeSet<u64>,
}

/// Whether a student's value is the reference's.
pub fn agree(wanted: &Item<'_>, printed: &Item<'_>, typed: &[String], leniency: &Leniency<'_>) -> bool {
    let (a, b) = (wanted.text(), printed.text());
    match (&wanted.value.number, &printed.value.number) {
        _ if a == b => true,
        (Some(number), Some(other)) => {
            // If `007` was typed and the reference prints `7`, removing the zeros is the task, so `007` is wrong.
            let keeps_zeros = || {
                b.starts_with('0')
                    && b.len() > a.len()
                    && other.decimals == 0
                    && typed.iter().any(|line| line.split(' ').any(|word| word == b))
            };
            number.accepts(other, leniency) && !keeps_zeros()
        }
        (None, None) if wanted.value.is_option => stem(&fold(a)) == stem(&fold(b)),
        // In a bar such as `* * *`, blanks do not count.
        (None, None) if !wanted.line.is_figure && a.starts_with(['*', '#']) => a.replace(' ', "") == b.replace(' ', ""),
        (None, None) => {
            let is_short_for_it =
                || wanted.value.is_literal && printed.value.is_literal && abbreviation(&fold(a)) == fold(b);
            ((leniency.case
                || (wanted.is_typed && !wanted.line.words.is_empty())
                || wanted.value.is_literal
                || printed.value.is_literal)
                && fold(a) == fold(b))
                || is_short_for_it()
        }
        _ => false,
    }
}

/// How many words of one label the other has.
pub fn shared_words(a: &[String], b: &[String]) -> usize {
    a.iter().filter(|word| b.iter().any(|other| alike(word, other))).count()
}

impl<'a> Items<'a> {
    fn of(round: &Round<'a>, leniency: &Leniency<'_>) -> Self {
        let typed = &round.actual.typed[..round.actual.typed.len().min(round.steps.end() + 1)];
        let recent = typed.iter().rev().take(MOST_SLOTS).flat_map(|line| tokens(line));
        let typed: &HashSet<&str> = &recent.map(|token| token.text).collect();
        let items = |lines: Vec<(usize, &'a Line)>| {
            let mut lines = lines;
            if leniency.any_order {
                lines.sort_by_cached_key(|(_, line)| line.values.iter().map(|it| line.key_of(it)).collect::<Vec<_>>());
            }
            let of_line = |(line_index, line): (usize, &'a Line)| {
                line.values.iter().map(move |value| Item {
                    line_index,
                    line,
                    value,
                    partner: None,
                    is_typed: typed.contains(line.text_of(value)),
                    is_given: value.number.is_none() && round.expected.was_given(&fold(line.text_of(value)), line.step),
                })
            };
            let items: Vec<Item<'a>> = lines.into_iter().flat_map(of_line).collect();
            let mut by_slot: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
            items.iter().enumerate().for_each(|(index, item)| by_slot.entry(item.value.slot).or_default().push(index));
            (items, by_slot)
        };
        let (wanted, wanted_by_slot) = items(round.wanted_lines().collect());
        let (printed, printed_by_slot) = items(round.printed_lines().collect());
        let lines =
            printed.chunk_by(|a, b| a.line_index == b.line_index).filter(|line| line.iter().all(|item| item.is_typed));
        let lines_that_echo = lines.map(|line| line[0].line_index).collect();
        Self { wanted, printed, wanted_by_slot, printed_by_slot, lines_that_echo }
    }

    /// Equal values are interchangeable, so this reassigns their partners in order. Otherwise they could seem to be in
    /// the wrong order.
    fn order_equal_values(&mut self) {
        let mut equal: HashMap<&str, Vec<(usize, usize)>> = HashMap::new();
        for (index, item) in self.wanted.iter().enumerate() {
            let Some(partner) = item.partner else { continue };
            let is_in_list = self.wanted_by_slot[&item.value.slot].len() > 1;
            if is_in_list {
                equal.entry(item.line.key_of(item.value)).or_default().push((index, partner));
            }
        }
        for pairs in equal.into_values() {
            let mut partners: Vec<usize> = pairs.iter().map(|(_, partner)| *partner).collect();
            partners.sort_unstable();
            for ((index, _), partner) in pairs.into_iter().zip(partners) {
                (self.wanted[index].partner, self.printed[partner].partner) = (Some(partner), Some(index));
            }
        }
    }

    /// Pairs the list in `slot` with the values of the student's slots `own`, if those are the very list in the order
    /// printed. One value may stand for two results, as the first roll of craps is also the point. So a value in a
    /// slot that is `shared` with another result of the round counts too, if it is right for that result.
    fn pair_as_one_list(
        &mut self,
        slot: u64,
        own: &BTreeSet<u64>,
        shared: &BTreeMap<u64, u64>,
        typed: &[String],
        leniency: &Leniency<'_>,
    ) {
        let Some(wanted) = self.wanted_by_slot.get(&slot) else { return };
        let is_other_result = |item: &Item<'_>| item.partner.is_some_and(|it| self.wanted[it].value.slot != slot);
        let is_shared = |own: &u64| shared.get(own).is_some_and(|other| self.wanted_by_slot.contains_key(other));
        let counts =
            |item: &Item<'_>| own.contains(&item.value.slot) && (!is_shared(&item.value.slot) || is_other_result(item));
        let printed: Vec<usize> = (0..self.printed.len()).filter(|at| counts(&self.printed[*at])).collect();
        let agrees = |(a, b): (&usize, &usize)| agree(&self.wanted[*a], &self.printed[*b], typed, leniency);
        let partners = || wanted.iter().map(|at| self.wanted[*at].partner);
        let is_paired = partners().all(|partner| partner.is_some()) && partners().is_sorted();
        if !is_paired && wanted.len() == printed.len() && wanted.iter().zip(&printed).all(agrees) {
            for (&a, b) in wanted.iter().zip(printed) {
                (self.wanted[a].partner, self.printed[b].partner) = (Some(b), Some(a));
            }
        }
    }

    /// The values of the two slots that agree and have no partner yet.
    fn pairs(&self, slots: (u64, u64), most: usize, typed: &[String], leniency: &Leniency<'_>) -> Vec<(usize, usize)> {
        let free = |items: &[Item<'_>], indexes: &[usize], most: usize| -> Vec<usize> {
            indexes.iter().copied().filter(|index| items[*index].partner.is_none()).take(most).collect()
        };
        let wanted = free(&self.wanted, &self.wanted_by_slot[&slots.0], most);
        let printed = free(&self.printed, &self.printed_by_slot[&slots.1], most.saturating_mul(4));
        let agree = |a: usize, b: usize| agree(&self.wanted[wanted[a]], &self.printed[printed[b]], typed, leniency);
        align(wanted.len(), printed.len(), agree).into_iter().map(|(a, b)| (wanted[a], printed[b])).collect()
    }
}

impl<'a> Mapping<'a> {
    pub fn find(reference: &Reference, slots: &Slots, rounds: &[Round<'a>], leniency: &Leniency<'_>) -> Self {
        let items: Vec<Items<'a>> = rounds.iter().map(|round| Items::of(round, leniency)).collect();
        let mut votes: BTreeMap<(u64, u64), Votes> = BTreeMap::new();
        let mut chances: HashMap<u64, usize> = HashMap::new();
        for (index, (items, round)) in items.iter().zip(rounds).enumerate() {
            for (&slot, wanted) in items.wanted_by_slot.iter().take(MOST_SLOTS) {
                *chances.entry(slot).or_default() += 1;
                let first = &items.wanted[wanted[0]];
                let is_in_sum = |own: &u64| {
                    let printed = &items.printed[items.printed_by_slot[own][0]];
                    printed.value.is_working
                        && printed.line.values.iter().filter(|it| it.group == printed.value.group).nth(1).is_some()
                };
                // The 1 in `It must be at least 1` is no answer.
                let is_in_complaint = |own: &u64| {
                    let printed = &items.printed[items.printed_by_slot[own][0]];
                    printed.value.is_literal && printed.line.has(Class::Refusal) && !first.line.has(Class::Refusal)
                };
                // A counter is no answer either. If the program prints the reference's `Best row:` line, the 2 in its
                // `Row 2 sum: 12` is not a candidate for that result.
                let numbers_lines = |own: &u64| {
                    let is_counter = reference.slots.get(own).is_some_and(Slot::is_counter);
                    is_counter && !reference.results.contains(own) && items.printed_by_slot.contains_key(&slot)
                };
                let is_candidate = |own: &&u64| {
                    if reference.results.contains(&slot) {
                        !is_in_sum(own) && !is_in_complaint(own) && !numbers_lines(own)
                    } else {
                        (**own == slot && !first.line.words.is_empty())
                            || [&reference.slots[&slot], &slots[own]].iter().all(|it| it.is_counter() && it.is_list)
                    }
                };
                for own in items.printed_by_slot.keys().filter(is_candidate).take(MOST_SLOTS) {
                    let (votes, printed) = (votes.entry((slot, *own)).or_default(), &items.printed_by_slot[own]);
                    votes.matches += items.pairs((slot, *own), MOST_VOTERS, &round.actual.typed, leniency).len();
                    votes.wanted += wanted.len().min(MOST_VOTERS);
                    votes.printed += printed.len().min(MOST_VOTERS);
                    votes.near += usize::from(first.is_near(&items.printed[printed[0]]));
                    votes.rounds.push(index);
                    votes.shared_words = shared_words(&first.value.label, &items.printed[printed[0]].value.label);
                    votes.has_words = !first.line.words.is_empty() || first.line.is_figure;
                    votes.distance += (items.wanted.len() - wanted[0]).abs_diff(items.printed.len() - printed[0]);
                }
            }
        }
        let is_idle = |(slot, own): (u64, u64), votes: &Votes| {
            let (wanted, printed) = (&reference.slots[&slot], &slots[&own]);
            let is_everywhere = votes.rounds.len() == chances[&slot] && votes.rounds.len() > 1;
            is_everywhere && ((!printed.varies() && wanted.varies()) || (printed.is_echo() && !wanted.is_echo()))
        };
        let mut ranked: Vec<_> = Vec::new();
        for (&pair @ (slot, own), votes) in &votes {
            let (wanted, printed) = (&reference.slots[&slot], &slots[&own]);
            let never_fails = votes.matches == votes.wanted;
            let is_perfect = never_fails && votes.rounds.len() == chances[&slot] && wanted.varies();
            // An echo of the input may land in a result's slot: the 4 in `Factorial of 4 is 24` follows the same words
            // as the result in `The factorial is 24`. That does not count as the same line.
            let is_same_line = slot == own && votes.has_words && (wanted.is_echo() || !printed.is_echo());
            let is_named = is_same_line || votes.shared_words > 0;
            let is_fixed_text = (printed.is_at_start && !printed.varies()) || printed.is_in_prompt;
            let is_eligible = match (is_fixed_text, is_idle(pair, votes)) {
                (true, _) => (is_perfect && votes.printed == votes.matches) || is_same_line,
                (_, true) => is_perfect || is_named,
                _ => votes.matches > 0 || is_named || votes.near == votes.rounds.len(),
            };
            if is_eligible {
                let surplus = votes.printed - votes.matches.min(votes.printed);
                let is_result = reference.results.contains(&slot);
                let agreement = (
                    is_perfect && is_result,
                    is_same_line,
                    1000 * votes.matches.max(votes.near) / chances[&slot],
                    votes.matches,
                    votes.shared_words,
                );
                let fit = std::cmp::Reverse((printed.is_echo() != wanted.is_echo(), surplus, votes.distance));
                ranked.push((std::cmp::Reverse((agreement, fit)), pair, votes));
            }
        }
        ranked.sort_by_key(|(rank, pair, _)| (*rank, *pair));
        let mut mapping = Self { items, holders: HashMap::new(), idle: BTreeSet::new() };
        for (_, pair @ (slot, own), votes) in ranked {
            let best = mapping.holders.get(&slot).map(|holders| holders[0]);
            let is_taken = mapping.holders.values().any(|holders| holders[0] == own);
            let mut matched = 0;
            for &index in &votes.rounds {
                let items = &mut mapping.items[index];
                let pairs = items.pairs(pair, usize::MAX, &rounds[index].actual.typed, leniency);
                // A second slot may stand in where the best one is not printed, or go on with a list.
                let goes_on = items.wanted_by_slot[&slot].len() > 1 && pairs.len() == items.printed_by_slot[&own].len();
                if best.is_some_and(|best| items.printed_by_slot.contains_key(&best))
                    && !goes_on
                    && votes.matches < votes.wanted
                {
                    continue;
                }
                matched += pairs.len();
                for (a, b) in pairs {
                    (items.wanted[a].partner, items.printed[b].partner) = (Some(b), Some(a));
                }
            }
            let is_best = best.is_none() && (matched > 0 || !is_taken);
            if is_best || (matched > 0 && votes.matches >= votes.wanted.min(votes.printed)) {
                mapping.holders.entry(slot).or_default().push(own);
            }
            if is_best && is_idle(pair, votes) {
                mapping.idle.insert(slot);
            }
        }
        // A program may word the items of one list in several ways, as in `First roll: 4` and `Next roll: 9`.
        for slot in
            reference.results.iter().copied().filter(|slot| reference.slots[slot].is_list).collect::<BTreeSet<_>>()
        {
            let mostly_agrees = |((_, own), votes): &(&(u64, u64), &Votes)| {
                2 * votes.matches > votes.printed && !slots[own].is_echo() && !slots[own].is_literal
            };
            let own: BTreeSet<u64> =
                votes.range((slot, 0)..=(slot, u64::MAX)).filter(mostly_agrees).map(|((_, own), _)| *own).collect();
            let of_others =
                mapping.holders.iter().filter(|(other, _)| **other != slot && reference.results.contains(other));
            let shared: BTreeMap<u64, u64> =
                of_others.map(|(other, holders)| (holders[0], *other)).collect::<BTreeSet<_>>().into_iter().collect();
            for (items, round) in mapping.items.iter_mut().zip(rounds).filter(|_| own.len() > 1) {
                items.pair_as_one_list(slot, &own, &shared, &round.actual.typed, leniency);
            }
        }
        mapping.items.iter_mut().for_each(Items::order_equal_values);
        mapping
    }
}
