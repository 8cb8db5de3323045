//! The fourth stage, for values: decides each of the reference's results by the mapping.

mod forms;
mod habits;
mod labels;
mod remarks;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use self::forms::Form;
use self::habits::{Habits, in_words};
use super::figure::is_staggered;
use super::lexicon::fold;
use super::mapping::{Item, Items, Mapping};
use super::read::Line;
use super::reference::Reference;
use super::rounds::Round;
use super::rule::Rule;
use super::template::hash;
use super::verdict::{Fault, Verdict};
use crate::model::assignment::Leniency;

/// The most slots of a round whose order and labels are compared with each other.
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
        // If the program has the same line as the reference for a result, it must not print that line in a round where
        // the reference leaves it out.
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
            extras.retain(|extra| !wanted.iter().any(|item| echoes_otherwise(round, item, extra)));
            let is_computed = !self.reference.slots[&slot].is_literal
                && !wanted[0].line.is_prompt
                && self.reference.decides(wanted[0].line);
            if extras.is_empty() || !is_computed || wanted.iter().all(|item| item.partner.is_some()) {
                return;
            }
        }
        let is_whole = wanted.iter().all(|item| item.partner.is_some());
        let form =
            (is_result && !(is_whole && extras.is_empty())).then(|| forms::find(round, items, &wanted)).flatten();
        let form = form.filter(|form| habits.has_other_form || matches!(form, Form::Same(_)));
        if let Some(Form::Same(line)) = form {
            let verdict = verdicts.entry((round.pair, hash((wanted[0].value.group, None::<String>)))).or_default();
            verdict.topic = wanted[0].value.group;
            verdict.add(wanted[0].line.step, None);
            extras.retain(|extra| extra.line.text != round.actual.lines[line].text);
            return self.decide_extras(round, items, &wanted, [&[], &extras], habits, verdicts);
        }
        let is_table = self.has_other_rows(items, &wanted);
        // Input with a run of blanks is there to see whether they are kept or squeezed.
        let has_blanks_as_data = round.expected.typed[*round.steps.start()..]
            .iter()
            .take(MOST_SEARCHED)
            .any(|line| line.trim().contains("  "));
        let are_typed = wanted.iter().all(|item| item.is_typed || !item.text().contains(char::is_alphanumeric));
        let (mut last, mut next_extra) = (None, 0);
        for (nth, item) in wanted.iter().enumerate() {
            // A word of the program's own in a list, such as `Fizz`, is a result by itself.
            let word = item.is_own_word().then(|| fold(item.text()));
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
                    match self.in_its_place(items, item, &items.printed[partner]) {
                        Some(other) => Some(fault(Rule::WrongValue, Some(other.line_index))),
                        None => rule.map(|rule| fault(rule, Some(items.printed[partner].line_index))),
                    }
                }
                None if let Some(Form::Other(line)) = form => {
                    next_extra = extras.len();
                    Some(fault(Rule::NearValue, Some(line)))
                }
                None => match extras.get(next_extra) {
                    Some(extra) => {
                        next_extra += 1;
                        // A month may be given by its number.
                        let is_other_name = item.is_own_word()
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
            // Words that are copied unchanged from the input earn nothing, unless the whole result consists of such
            // words.
            let is_as_typed = item.is_typed && item.value.number.is_none() && !are_typed;
            if found.is_some() || !is_as_typed {
                verdict.add(item.line.step, found);
            }
            verdict.example.clone_from(&habits.example);
        }
        // A value that stands in place of another result is wrong for that one, and is not one too many for this one.
        let is_missed = |it: &&Item<'_>| it.partner.is_none() && self.reference.is_result(it.value);
        let has_no_other_place = |it: &&Item<'_>| {
            it.value.slot != slot
                && self.holders(it.value.slot).first().is_none_or(|it| self.holders(slot).contains(it))
        };
        let for_others = items.wanted.iter().take(MOST_SEARCHED).filter(is_missed).filter(has_no_other_place).count();
        let surplus: Vec<_> = extras.drain(next_extra..).skip(for_others).collect();
        extras.retain(|_| form.is_none());
        self.decide_extras(round, items, &wanted, [&extras, &surplus], habits, verdicts);
    }

    /// Adds a fault for each value of `surplus`. `in_place` holds values that were printed instead of expected ones. A
    /// literal word among those counts against its own result too: `Fizz` instead of `Buzz` is wrong for both.
    fn decide_extras(
        &self,
        round: &Round<'_>,
        items: &Items<'_>,
        wanted: &[&Item<'_>],
        [in_place, surplus]: [&[&Item<'_>]; 2],
        habits: &Habits,
        verdicts: &mut Verdicts,
    ) {
        let is_whole = wanted.iter().all(|item| item.partner.is_some());
        let misused = in_place.iter().filter(|extra| extra.is_own_word());
        for extra in misused.chain(surplus) {
            let word = extra.is_own_word().then(|| fold(extra.text()));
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
            let rule = match (is_zero_row, !habits.is_always_right || self.contradicts(items, wanted, extra)) {
                (true, _) => Rule::ZeroInWords,
                (_, true) => Rule::ExtraValue,
                _ => Rule::ExtraOutput,
            };
            verdict.is_all_or_nothing |= !self.reference.slots[&wanted[0].value.slot].is_list;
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

    /// Whether the program gets any result right, or nearly right, in a slot whose value depends on the input.
    pub fn does_work(&self) -> bool {
        let is_worked_out = |slot: &u64| {
            let facts = &self.reference.slots[slot];
            self.reference.results.contains(slot)
                && !self.mapping.idle.contains(slot)
                && (facts.varies() || facts.inputs.len() == 1)
        };
        let is_right = |round: &Round<'_>, items: &Items<'_>, slot: &u64| {
            let extras = self.extras(items, *slot);
            let is_near = |item: &Item<'_>| extras.iter().take(30).any(|it| item.is_near(it));
            let wanted: Vec<&Item<'_>> = items.wanted_by_slot[slot].iter().map(|index| &items.wanted[*index]).collect();
            wanted.iter().take(30).any(|item| item.partner.is_some() || is_near(item))
                || forms::find(round, items, &wanted).is_some()
        };
        self.rounds.iter().zip(&self.mapping.items).any(|(round, items)| {
            items.wanted_by_slot.keys().any(|slot| is_worked_out(slot) && is_right(round, items, slot))
        })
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

    /// The results that a program gives in a round, and the reference does not.
    pub fn uncalled(&self, round: usize, slots: &BTreeSet<u64>) -> impl Iterator<Item = &Item<'_>> {
        let items = &self.mapping.items[round];
        let absent: Vec<u64> = slots.iter().copied().filter(|slot| !items.wanted_by_slot.contains_key(slot)).collect();
        let extras = absent.into_iter().flat_map(|slot| self.extras(items, slot));
        extras.filter(|extra| extra.value.number.is_none() || !extra.value.is_literal)
    }

    /// The line of the first of them that is not 0.
    pub fn uncalled_result(&self, round: usize, slots: &BTreeSet<u64>) -> Option<usize> {
        let is_nonzero = |extra: &&Item<'_>| extra.value.number.as_ref().is_none_or(|it| it.value != 0.0);
        self.uncalled(round, slots).find(is_nonzero).map(|extra| extra.line_index)
    }
}

/// Whether `wanted` repeats a typed word, and `printed` repeats it in another form. That is its plural, or the program's
/// own key that was typed in its place, such as `Feet` for `ft`.
fn echoes_otherwise(round: &Round<'_>, wanted: &Item<'_>, printed: &Item<'_>) -> bool {
    let (word, step) = (fold(printed.text()), printed.line.step);
    let is_own_key = round.actual.was_given(&word, step) && !round.expected.was_given(&word, step);
    // In a line of the program's own, the word need not stand where the reference has it.
    let is_in_its_line = |singular: &str| {
        wanted.line.wording() != printed.line.wording()
            && wanted.line.values.iter().any(|it| wanted.line.text_of(it) == singular)
    };
    let mut singulars = ["s", "es"].into_iter().filter_map(|ending| printed.text().strip_suffix(ending));
    let is_plural = singulars.any(|singular| singular == wanted.text() || is_in_its_line(singular));
    wanted.is_typed && wanted.value.number.is_none() && (is_own_key || is_plural)
}

/// The blanks between a word of a text and the one before it.
fn blanks_before<'a>(item: &Item<'a>) -> Option<&'a str> {
    let at = item.line.values.partition_point(|value| value.range.start < item.value.range.start);
    let gap = &item.line.text[item.line.values[at.checked_sub(1)?].range.end..item.value.range.start];
    (item.value.number.is_none() && gap.trim().is_empty()).then_some(gap)
}
