//! Summarises how a program prints one result over all the cases. This helps to tell a mistake from another way of
//! showing the result.

use std::collections::HashSet;

use super::Results;
use super::forms::{self, Form};
use crate::values::lexicon;
use crate::values::mapping::{Item, agree, shared_words};
use crate::values::read::Line;
use crate::values::rounds::Round;
use crate::values::rule::Rule;
use crate::values::template::label;

#[derive(Default)]
pub(super) struct Habits {
    /// The program always prints the answer twice.
    pub repeats: bool,
    /// Every value that is not right is close to the reference's.
    pub is_near: bool,
    /// Every value that the program misses is one where the reference prints 0.
    pub misses_only_zeros: bool,
    /// In place of each expected name, the program prints a literal word or a small number, such as `4` for `April`.
    pub may_be_names: bool,
    /// The reference's value and the program's, at the first place where they differ.
    pub example: Option<String>,
    pub is_ever_right: bool,
    /// None of its values is ever wrong or missing.
    pub is_always_right: bool,
    /// The result is printed in another form (see `Form::Other`) at least as often as in the reference's form.
    pub has_other_form: bool,
    /// The shapes of its lines in the rounds where it is right.
    pub shapes_beside_it: HashSet<u64>,
}

impl Results<'_> {
    /// What a program does with one result in all the rounds that have it.
    pub(super) fn habits(&self, slot: u64, rounds: &[usize]) -> Habits {
        let mut habits =
            Habits { repeats: true, is_near: true, misses_only_zeros: true, may_be_names: true, ..Habits::default() };
        let (mut elsewhere, mut whole, mut in_other_form) = (HashSet::new(), 0, 0);
        for &index in rounds {
            let items = &self.mapping.items[index];
            let wanted: Vec<&Item<'_>> =
                items.wanted_by_slot[&slot].iter().map(|index| &items.wanted[*index]).collect();
            let (extras, missed) = (self.extras(items, slot), wanted.iter().filter(|item| item.partner.is_none()));
            let is_copy = extras.len() == wanted.len()
                && wanted.iter().zip(&extras).all(|(a, b)| agree(a, b, &[], self.leniency));
            // A list is repeated only on other lines: `1 2 1 2` is another list than `1 2`.
            let is_list = self.reference.slots[&slot].is_list;
            let place = |item: &Item<'_>| (item.line_index, if is_list { 0 } else { item.value.range.start });
            let right = wanted.iter().filter_map(|item| Some(place(&items.printed[item.partner?])));
            let is_apart = right.max() < extras.first().map(|it| place(it));
            habits.repeats &= missed.clone().count() == 0 && is_copy && is_apart;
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
                let numbers = a.value.number.as_ref().zip(b.value.number.as_ref());
                a.is_near(b) || (is_in_table && numbers.is_some_and(|(a, b)| a.rounds_to(b)))
            };
            habits.is_near &= missed.clone().count() == extras.len() && missed.clone().zip(&extras).all(is_near);
            let example = missed.clone().zip(&extras).next().map(|(a, b)| format!("{} {}", a.text(), b.text()));
            let is_whole = missed.clone().next().is_none();
            whole += usize::from(is_whole);
            if !is_whole && let Some(Form::Other(line)) = forms::find(&self.rounds[index], items, &wanted) {
                let printed = self.rounds[index].actual.lines[line].text.rsplit(": ").next().unwrap_or_default();
                habits.example.get_or_insert_with(|| format!("{} {printed}", wanted[0].line.text));
                in_other_form += 1;
            }
            habits.example = habits.example.or(example);
            if wanted.iter().any(|item| item.partner.is_some()) {
                habits.is_ever_right = true;
                elsewhere.extend(self.rounds[index].printed_lines().map(|(_, line)| line.shape));
            }
        }
        habits.is_always_right = whole == rounds.len();
        habits.has_other_form = in_other_form >= whole.max(1) && 2 * (in_other_form + whole) > rounds.len();
        habits.shapes_beside_it = elsewhere;
        habits
    }
}

/// Decides an expected value that matches none of the program's values. There is no fault if a word spells the number,
/// such as `two`. If other words may stand for a 0 or a name, that raises a question. Otherwise the value is missing.
pub(super) fn in_words(
    round: &Round<'_>,
    item: &Item<'_>,
    habits: &Habits,
    nth: usize,
) -> Option<(Rule, Option<usize>)> {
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
