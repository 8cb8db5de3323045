//! The fourth stage, for values: decides each of the reference's results by the mapping.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::figure::is_staggered;
use super::lexicon::{self, are_opposites, fold};
use super::mapping::{Item, Items, Mapping, agree, shared_words};
use super::read::Line;
use super::reference::Reference;
use super::rounds::Round;
use super::rule::Rule;
use super::template::{hash, label};
use super::verdict::{Fault, Verdict};
use crate::model::assignment::Leniency;

/// The most slots of a round whose order and labels are held against each other.
const MOST_COMPARED: usize = 12;

/// The most values of a round among which a repeated line is sought.
const MOST_SEARCHED: usize = 50;

pub struct Results<'a> {
    pub reference: &'a Reference,
    pub rounds: &'a [Round<'a>],
    pub mapping: &'a Mapping<'a>,
    pub leniency: &'a Leniency<'a>,
}

/// The verdicts of each pair of runs, by the group of their values.
type Verdicts = BTreeMap<(usize, u64), Verdict>;

impl Results<'_> {
    /// The verdicts, each with the index of its pair of runs.
    pub fn decide(&self) -> Vec<(usize, Verdict)> {
        let mut verdicts = Verdicts::new();
        let mut rounds_with: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, items) in self.mapping.items.iter().enumerate() {
            items.wanted_by_slot.keys().for_each(|slot| rounds_with.entry(*slot).or_default().push(index));
        }
        let habits: HashMap<u64, Habits> =
            rounds_with.iter().map(|(slot, rounds)| (*slot, self.habits(*slot, rounds))).collect();
        let swapped = self.swapped_labels();
        for (round, items) in self.rounds.iter().zip(&self.mapping.items) {
            let mut misplaced = self.misplaced(items);
            misplaced.extend(&swapped);
            for slot in items.wanted_by_slot.keys() {
                self.decide_slot(round, items, *slot, &habits[slot], misplaced.get(slot).copied(), &mut verdicts);
            }
        }
        // The very line of a result must not be printed where the reference leaves it out.
        let is_same_line =
            |slot: &&u64| self.holders(**slot).first() == Some(slot) && self.reference.slots[slot].varies();
        let same_lines: BTreeSet<u64> = self.reference.results.iter().filter(is_same_line).copied().collect();
        for (index, round) in self
            .rounds
            .iter()
            .enumerate()
            .filter(|(_, round)| round.wanted_lines().any(|(_, it)| self.reference.has_result(it)))
        {
            if let Some(line) =
                self.uncalled_result(index, &same_lines).filter(|line| !round.actual.lines[*line].words.is_empty())
            {
                let (step, topic) = (round.actual.lines[line].step, round.actual.lines[line].values[0].group);
                let verdict = verdicts
                    .entry((round.pair, hash((topic, None::<String>))))
                    .or_insert(Verdict { topic, ..Verdict::default() });
                verdict.faults.push(Fault { rule: Rule::ExtraValue, expected: Vec::new(), actual: vec![line], step });
            }
        }
        verdicts.into_iter().map(|((pair, _), verdict)| (pair, verdict)).collect()
    }

    fn holders(&self, slot: u64) -> &[u64] {
        self.mapping.holders.get(&slot).map_or(&[], Vec::as_slice)
    }

    /// The values in a slot's holders that match nothing, and are no remark beside the result.
    fn extras<'i>(&self, items: &'i Items<'i>, slot: u64) -> Vec<&'i Item<'i>> {
        let wanted = items.wanted_by_slot.get(&slot).map_or(&[][..], Vec::as_slice);
        let first = wanted.first().map(|index| &items.wanted[*index]);
        let partner = first.and_then(|first| first.partner).map(|partner| &items.printed[partner]);
        let lead = |item: &Item<'_>| item.line.text[..item.value.range.start].trim().to_owned();
        let has_same_label = |item: &Item<'_>| {
            partner
                .is_some_and(|it| item.line_index != it.line_index && lead(it).ends_with(':') && lead(item) == lead(it))
        };
        let is_list = self.reference.slots[&slot].is_list;
        let are_typed = !wanted.is_empty() && wanted.iter().all(|index| items.wanted[*index].is_typed);
        // The line that holds all of a list. Another list on another line is a remark.
        let mut lines =
            wanted.iter().map(|index| items.wanted[*index].partner.map(|partner| items.printed[partner].line_index));
        let whole_on =
            lines.next().flatten().filter(|first| wanted.len() > 2 && lines.all(|line| line == Some(*first)));
        let is_remark = |item: &Item<'_>| {
            let is_mark =
                item.text().len() == 1 && !item.text().starts_with(char::is_alphanumeric) && !item.line.is_figure;
            let is_own_text = !is_list
                && (item.value.is_working
                    || (item.value.is_literal && item.value.number.is_some() && partner.is_some())
                    || !item.line.is_reply());
            let only_echoes = !are_typed && partner.is_some() && items.lines_that_echo.contains(&item.line_index);
            let others = first
                .iter()
                .flat_map(|first| first.line.values.iter().take(MOST_COMPARED).map(|value| (first.line, value)));
            let is_demanded_of_none = others.into_iter().any(|(line, value)| {
                !self.reference.is_result(value) && line.key_of(value) == item.line.key_of(item.value)
            });
            // A running total comes before its time, and an answer may be repeated.
            let is_repeated =
                items.printed.iter().take(MOST_SEARCHED).any(|it| {
                    it.partner.is_some() && it.line_index != item.line_index && it.line.text == item.line.text
                });
            let is_zero = item.value.number.as_ref().is_some_and(|it| it.value == 0.0) && !item.line.words.is_empty();
            let is_beside = |it: &Item<'_>| {
                item.line.step < it.line.step
                    || is_repeated
                    || (is_zero
                        && (it.line.shape != item.line.shape || it.line_index == item.line_index || it.text() == "0"))
            };
            let is_unit = |it: &Item<'_>| {
                it.line_index == item.line_index && it.value.number.is_some() && item.value.number.is_none()
            };
            let is_other_kind = wanted
                .iter()
                .take(MOST_SEARCHED)
                .all(|it| items.wanted[*it].value.number.is_some() != item.value.number.is_some());
            let is_second_list = whole_on.is_some_and(|line| line != item.line_index);
            is_mark
                || is_second_list
                || (is_repeated && is_other_kind)
                || is_own_text
                || only_echoes
                || (is_demanded_of_none && partner.is_some())
                || (!is_list && partner.is_some_and(|it| is_beside(it) || is_unit(it)))
        };
        let own = items
            .printed_by_slot
            .iter()
            .filter(|(own, printed)| self.holders(slot).contains(own) || has_same_label(&items.printed[printed[0]]));
        let mut extras: Vec<usize> = own.flat_map(|(_, printed)| printed).copied().collect();
        extras.sort_unstable();
        extras
            .into_iter()
            .map(|index| &items.printed[index])
            .filter(|item| item.partner.is_none() && !is_remark(item))
            .collect()
    }

    /// What a program does with one result in all the rounds that have it.
    fn habits(&self, slot: u64, rounds: &[usize]) -> Habits {
        let mut habits =
            Habits { repeats: true, is_near: true, misses_only_zeros: true, may_be_names: true, ..Habits::default() };
        let mut elsewhere = HashSet::new();
        for &index in rounds {
            let items = &self.mapping.items[index];
            let wanted: Vec<&Item<'_>> =
                items.wanted_by_slot[&slot].iter().map(|index| &items.wanted[*index]).collect();
            let (extras, missed) = (self.extras(items, slot), wanted.iter().filter(|item| item.partner.is_none()));
            let is_copy = extras.len() == wanted.len()
                && wanted.iter().zip(&extras).all(|(a, b)| agree(a, b, &[], self.leniency));
            habits.repeats &= missed.clone().count() == 0 && is_copy;
            let may_be_name = |it: &&Item<'_>| {
                it.value
                    .number
                    .as_ref()
                    .map_or(it.value.is_literal, |it| it.decimals == 0 && (0.0..=31.0).contains(&it.value))
            };
            habits.may_be_names &= extras.len() == wanted.len() && extras.iter().all(may_be_name);
            habits.misses_only_zeros &=
                missed.clone().all(|item| item.value.number.as_ref().is_some_and(|it| it.value == 0.0));
            // In a table whose larger numbers are rightly rounded, so may the small ones be.
            let is_in_table = missed.clone().count() < wanted.len();
            let is_near = |(a, b): (&&Item<'_>, &&Item<'_>)| {
                a.value
                    .number
                    .as_ref()
                    .zip(b.value.number.as_ref())
                    .is_some_and(|(a, b)| a.is_near(b) || (is_in_table && a.rounds_to(b)))
            };
            habits.is_near &= missed.clone().count() == extras.len() && missed.clone().zip(&extras).all(is_near);
            let example = missed.clone().zip(&extras).next().map(|(a, b)| format!("{} {}", a.text(), b.text()));
            habits.example = habits.example.or(example);
            if wanted.iter().any(|item| item.partner.is_some()) {
                habits.is_ever_right = true;
                elsewhere.extend(self.rounds[index].printed_lines().map(|(_, line)| line.shape));
            }
        }
        habits.shapes_beside_it = elsewhere;
        habits
    }

    fn decide_slot(
        &self,
        round: &Round<'_>,
        items: &Items<'_>,
        slot: u64,
        habits: &Habits,
        misplaced: Option<Rule>,
        verdicts: &mut Verdicts,
    ) {
        let is_result = self.reference.results.contains(&slot);
        let wanted: Vec<&Item<'_>> = items.wanted_by_slot[&slot].iter().map(|index| &items.wanted[*index]).collect();
        let mut extras = if habits.repeats { Vec::new() } else { self.extras(items, slot) };
        if !is_result {
            let is_computed = !self.reference.slots[&slot].is_literal
                && !wanted[0].line.is_prompt
                && self.reference.has_result(wanted[0].line);
            if extras.is_empty() || !is_computed || wanted.iter().all(|item| item.partner.is_some()) {
                return;
            }
        }
        let is_table = self.has_other_rows(items, &wanted);
        // Input with a run of blanks is there to see whether they are kept or squeezed.
        let has_blanks_as_data = round.expected.typed[round.steps.clone().start().to_owned()..]
            .iter()
            .take(MOST_SEARCHED)
            .any(|line| line.trim().contains("  "));
        let are_typed = wanted.iter().all(|item| item.is_typed || !item.text().contains(char::is_alphanumeric));
        let (mut last, mut next_extra) = (None, 0);
        for (nth, item) in wanted.iter().enumerate() {
            // A word of the program's own in a list, such as `Fizz`, is a result by itself.
            let word = (item.value.is_literal && item.value.number.is_none()).then(|| fold(item.text()));
            let verdict = verdicts.entry((round.pair, hash((item.value.group, &word)))).or_default();
            (verdict.topic, verdict.is_optional, verdict.is_all_or_nothing) =
                (item.value.group, !is_result, word.is_some());
            let fault = |rule: Rule, actual: Option<usize>| Fault {
                rule,
                expected: vec![item.line_index],
                actual: Vec::from_iter(actual),
                step: item.line.step,
            };
            let found = match item.partner {
                Some(partner) => {
                    let is_in_order = last.replace(partner) < Some(partner) && !is_table;
                    let has_other_blanks = has_blanks_as_data
                        && blanks_before(item).zip(blanks_before(&items.printed[partner])).is_some_and(|(a, b)| a != b);
                    let rule = misplaced
                        .or((!is_in_order).then_some(Rule::WrongOrder))
                        .or(has_other_blanks.then_some(Rule::WrongValue));
                    rule.map(|rule| fault(rule, Some(items.printed[partner].line_index)))
                }
                None => match extras.get(next_extra) {
                    Some(extra) => {
                        next_extra += 1;
                        // A month may be given by its number.
                        let is_other_name = item.value.is_literal
                            && item.value.number.is_none()
                            && !habits.is_ever_right
                            && habits.may_be_names
                            && (extra.value.number.is_some() || extra.line.shape != item.line.shape);
                        let rule =
                            match (if is_result { habits.is_near } else { extra.value.slot != slot }, is_other_name) {
                                (true, _) => Rule::NearValue,
                                (_, true) => Rule::UnknownMessage,
                                _ => Rule::WrongValue,
                            };
                        Some(fault(rule, Some(extra.line_index)))
                    }
                    None => in_words(round, item, habits, nth).map(|(rule, line)| fault(rule, line)),
                },
            };
            // The words of a text that stay as they were typed are no work.
            let is_as_typed = item.is_typed && item.value.number.is_none() && !are_typed;
            if found.is_some() || !is_as_typed {
                verdict.add(item.line.step, found);
            }
            verdict.example.clone_from(&habits.example);
        }
        // An own word that stands in the place of another spoils both.
        let (surplus, is_whole) = (extras.split_off(next_extra), wanted.iter().all(|item| item.partner.is_some()));
        let misused = extras.iter().filter(|extra| extra.value.is_literal && extra.value.number.is_none());
        for extra in misused.chain(&surplus) {
            let word = Some(fold(extra.text())).filter(|_| extra.value.is_literal && extra.value.number.is_none());
            let key = [word, None].map(|word| (round.pair, hash((wanted[0].value.group, word))));
            let Some(key) = key.iter().find(|key| verdicts.contains_key(key)) else { continue };
            let verdict = verdicts.entry(*key).or_default();
            // A row such as `0 coins of 20` may say what the reference says by leaving it out.
            let is_zero = |it: &Item<'_>| {
                it.line_index == extra.line_index
                    && it.partner.is_none()
                    && it.value.number.as_ref().is_some_and(|it| it.value == 0.0)
            };
            let is_zero_row =
                is_whole && !extra.line.words.is_empty() && items.printed.iter().take(MOST_SEARCHED).any(is_zero);
            let rule = if is_zero_row { Rule::ZeroInWords } else { Rule::ExtraValue };
            verdict.is_all_or_nothing |= !self.reference.slots[&slot].is_list;
            let (expected, actual) = (vec![wanted[wanted.len() - 1].line_index], vec![extra.line_index]);
            verdict.faults.push(Fault {
                rule,
                expected: if is_zero_row { Vec::new() } else { expected },
                actual,
                step: extra.line.step,
            });
        }
    }

    /// Whether the values stand in a table of bare numbers, and the student's rows are broken or indented otherwise.
    fn has_other_rows(&self, items: &Items<'_>, wanted: &[&Item<'_>]) -> bool {
        let rows = |all: Vec<&'_ Item<'_>>| {
            all.chunk_by(|a, b| a.line_index == b.line_index).map(<[_]>::len).collect::<Vec<_>>()
        };
        let partners = || wanted.iter().filter_map(|item| Some(&items.printed[item.partner?]));
        let own = rows(wanted.to_vec());
        let is_table =
            own.len() > 1 && own.iter().any(|length| *length > 1) && wanted.iter().all(|it| it.line.words.is_empty());
        if !is_table || partners().count() < wanted.len() || self.leniency.any_order {
            return false;
        }
        let mut lines: Vec<&Line> = partners().map(|item| item.line).collect();
        lines.dedup_by(|a, b| std::ptr::eq(*a, *b));
        own != rows(partners().collect()) || is_staggered(&lines)
    }

    /// The slots of a round whose values are right, but in another order that their labels do not explain.
    fn misplaced(&self, items: &Items<'_>) -> HashMap<u64, Rule> {
        let firsts = items.wanted_by_slot.values().map(|wanted| &items.wanted[wanted[0]]);
        let firsts =
            firsts.filter(|item| self.reference.is_result(item.value)).filter_map(|item| Some((item, item.partner?)));
        let firsts: Vec<(&Item<'_>, usize)> =
            firsts.take(if self.leniency.any_order { 0 } else { MOST_COMPARED }).collect();
        let place = |item: &Item<'_>| (item.line_index, item.value.range.start);
        let mut misplaced = HashMap::new();
        for (&(a, to_a), &(b, to_b)) in firsts.iter().flat_map(|a| firsts.iter().map(move |b| (a, b))) {
            let (own_a, own_b) = (&items.printed[to_a], &items.printed[to_b]);
            let are_told_apart = a.value.number.is_some() != b.value.number.is_some()
                || self.reference.slots[&a.value.slot].is_list != self.reference.slots[&b.value.slot].is_list;
            if place(a) >= place(b) || to_a < to_b || a.line.key_of(a.value) == b.line.key_of(b.value) || are_told_apart
            {
                continue;
            }
            let (straight, _) = label_evidence([a, b], [own_a, own_b]);
            let has_labels = own_a.value.label != own_b.value.label || own_a.line.shape != own_b.line.shape;
            if straight == [0, 0] && (a.value.number.is_some() || !has_labels) {
                // Two values in a sentence of the program's own may be explained by its words; three in a row are a list.
                let is_sequence =
                    a.line.values.iter().filter(|it| it.group == b.value.group && it.group == a.value.group).count()
                        > 2;
                let is_own_sentence = !own_a.line.words.is_empty() && own_a.line.shape != a.line.shape && !is_sequence;
                let rule = if has_labels || is_own_sentence { Rule::UnknownLabels } else { Rule::WrongOrder };
                misplaced.extend([(a.value.slot, rule), (b.value.slot, rule)]);
            }
        }
        misplaced
    }

    /// The slots whose holders have each other's labels, or a label with the opposite meaning.
    fn swapped_labels(&self) -> HashMap<u64, Rule> {
        let mut examples: BTreeMap<u64, (&Item<'_>, &Item<'_>)> = BTreeMap::new();
        let mut coincide: BTreeSet<u64> = BTreeSet::new();
        for items in &self.mapping.items {
            for item in items.wanted.iter().filter(|item| self.reference.is_result(item.value)).take(100) {
                let own = item.partner.map(|partner| &items.printed[partner]);
                if let Some(own) = own.filter(|own| self.holders(item.value.slot).first() == Some(&own.value.slot)) {
                    examples.entry(item.value.slot).or_insert((item, own));
                } else if own.is_none() {
                    coincide.insert(item.value.slot);
                }
            }
        }
        examples.retain(|slot, _| !coincide.contains(slot));
        let mut swapped = HashMap::new();
        for (&slot, &(a, own_a)) in examples.iter().take(4 * MOST_COMPARED) {
            let (label, own) = (&a.value.label, &own_a.value.label);
            let is_opposite = |word: &String| {
                !own.contains(word) && own.iter().any(|it| are_opposites(it, word) && !label.contains(it))
            };
            if label.iter().any(is_opposite) {
                swapped.entry(slot).or_insert(Rule::UnknownLabels);
            }
            for (_, &(b, own_b)) in examples.iter().filter(|(other, _)| **other != slot).take(4 * MOST_COMPARED) {
                let (straight, crossed) = label_evidence([a, b], [own_a, own_b]);
                if crossed.iter().all(|count| *count > 0) && crossed[0] + crossed[1] >= straight[0] + straight[1] {
                    swapped.insert(slot, if straight == [0, 0] { Rule::SwappedLabels } else { Rule::UnknownLabels });
                }
            }
        }
        swapped
    }

    /// Whether any result is right in a slot that follows the input.
    pub fn does_work(&self) -> bool {
        let is_worked_out = |slot: &u64| {
            let facts = &self.reference.slots[slot];
            self.reference.results.contains(slot)
                && !self.mapping.idle.contains(slot)
                && (facts.varies() || facts.inputs.len() == 1)
        };
        let is_right = |items: &Items<'_>, slot: &u64| {
            let extras = self.extras(items, *slot);
            let is_near = |item: &Item<'_>| extras.iter().take(30).any(|it| item.is_near(it));
            items.wanted_by_slot[slot]
                .iter()
                .take(30)
                .map(|index| &items.wanted[*index])
                .any(|item| item.partner.is_some() || is_near(item))
        };
        self.mapping
            .items
            .iter()
            .any(|items| items.wanted_by_slot.keys().any(|slot| is_worked_out(slot) && is_right(items, slot)))
    }

    /// A verdict on a case in which the reference gives no result, if the program does give one.
    pub fn uncalled_for(&self, pair: usize) -> Option<Verdict> {
        let slots: BTreeSet<u64> = self.reference.results.iter().copied().collect();
        let first = self.rounds.partition_point(|round| round.pair < pair);
        let mut own = self.rounds.iter().enumerate().skip(first).take_while(|(_, round)| round.pair == pair);
        own.find_map(|(index, round)| {
            let line = self.uncalled_result(index, &slots)?;
            let step = round.actual.lines[line].step;
            Some(Verdict::failed(0, Fault { rule: Rule::ExtraValue, expected: Vec::new(), actual: vec![line], step }))
        })
    }

    /// The first line of a round that gives a result which the reference does not give there, and that is not 0.
    pub fn uncalled_result(&self, round: usize, slots: &BTreeSet<u64>) -> Option<usize> {
        let items = &self.mapping.items[round];
        let absent = slots.iter().filter(|slot| !items.wanted_by_slot.contains_key(slot));
        let mut extras = absent.flat_map(|slot| self.extras(items, *slot));
        extras
            .find(|extra| extra.value.number.as_ref().is_none_or(|it| it.value != 0.0 && !extra.value.is_literal))
            .map(|extra| extra.line_index)
    }
}

/// The blanks between a word of a text and the one before it.
fn blanks_before<'a>(item: &Item<'a>) -> Option<&'a str> {
    let at = item.line.values.partition_point(|value| value.range.start < item.value.range.start);
    let gap = &item.line.text[item.line.values[at.checked_sub(1)?].range.end..item.value.range.start];
    (item.value.number.is_none() && gap.trim().is_empty()).then_some(gap)
}

#[derive(Default)]
struct Habits {
    /// It always prints the answer twice.
    repeats: bool,
    /// Wherever it is not right, it is near.
    is_near: bool,
    misses_only_zeros: bool,
    /// In the place of each name, it has one of its own words or a small number.
    may_be_names: bool,
    example: Option<String>,
    is_ever_right: bool,
    /// The shapes of its lines in the rounds where it is right.
    shapes_beside_it: HashSet<u64>,
}

/// For a number that no digits show: no fault if words spell it, a question if it is 0, and else a missing value.
fn in_words(round: &Round<'_>, item: &Item<'_>, habits: &Habits, nth: usize) -> Option<(Rule, Option<usize>)> {
    let mut own =
        round.printed_lines().filter(|(_, line)| line.is_reply() && !habits.shapes_beside_it.contains(&line.shape));
    let own: Vec<(usize, &Line)> = own.by_ref().take(if nth < 3 { 20 } else { 0 }).collect();
    let value = item.value.number.as_ref().map(|number| number.value);
    let spells_it = |(_, line): &(usize, &Line)| {
        let is_in_reference = |word: &str| item.line.words.iter().any(|it| it.text == word);
        let mut numbers = line
            .words
            .iter()
            .filter(|word| !is_in_reference(&word.text))
            .filter_map(|word| lexicon::number(&word.text));
        let may_be_zero = habits.is_ever_right && shared_words(&item.value.label, &label(&line.words)) > 0;
        value.is_some() && numbers.next() == value && (value != Some(0.0) || may_be_zero)
    };
    if own.iter().any(spells_it) {
        return None;
    }
    let is_name = item.value.is_literal && value.is_none();
    if let Some((index, _)) = own.iter().find(|(_, line)| {
        is_name
            && !habits.is_ever_right
            && shared_words(&item.value.label, &label(&line.words)) > 0
            && line.values.iter().all(|it| it.number.is_none())
    }) {
        return Some((Rule::UnknownMessage, Some(*index)));
    }
    let line = own
        .iter()
        .find(|(_, line)| !line.words.is_empty() && (value != Some(0.0) || line.values.iter().all(|it| it.is_literal)));
    let may_mean_zero = habits.misses_only_zeros
        && habits.is_ever_right
        && round.actual.crash.is_none()
        && !line.is_some_and(|(_, line)| line.has(lexicon::Class::Refusal));
    Some((if may_mean_zero { Rule::ZeroInWords } else { Rule::MissingValue }, line.map(|(index, _)| *index)))
}

/// For two results and the values that hold them: how many telling words each holder has of its own result's label,
/// and how many of the other's.
fn label_evidence(wanted: [&Item<'_>; 2], printed: [&Item<'_>; 2]) -> ([usize; 2], [usize; 2]) {
    // Where two labels are the same, the other words of their lines may differ.
    let is_by_line = wanted[0].value.label == wanted[1].value.label;
    let words = |item: &Item<'_>| if is_by_line { label(&item.line.words) } else { item.value.label.clone() };
    let telling = |items: [&Item<'_>; 2], which: usize| -> Vec<String> {
        let other = words(items[1 - which]);
        words(items[which]).into_iter().filter(|word| !other.contains(word)).collect()
    };
    let shared = |own: usize, theirs: usize| shared_words(&telling(printed, own), &telling(wanted, theirs));
    ([shared(0, 0), shared(1, 1)], [shared(0, 1), shared(1, 0)])
}
