//! Tells a second answer, which loses points, from a harmless remark beside the answer.

use super::{MOST_COMPARED, MOST_SEARCHED, Results};
use crate::values::mapping::{Item, Items};

/// One result in one round, with the facts needed to classify the other values that the student prints.
struct Answer<'i> {
    items: &'i Items<'i>,
    wanted: &'i [usize],
    /// The student's value for the first of `wanted`.
    partner: Option<&'i Item<'i>>,
    is_list: bool,
    /// It belongs to a game, whose pictures may be drawn with digits and letters.
    is_of_game: bool,
    /// All of its values were typed, as those of a sorted list are.
    is_typed: bool,
    /// The student's line that holds all of it, if it is a list.
    whole_on: Option<usize>,
    /// The other values of the reference's line that are no results.
    asides: Vec<&'i str>,
}

impl Results<'_> {
    /// The values in a slot's holders that match nothing, and are no remark beside the result.
    pub(super) fn extras<'i>(&self, items: &'i Items<'i>, slot: u64) -> Vec<&'i Item<'i>> {
        let wanted = items.wanted_by_slot.get(&slot).map_or(&[][..], Vec::as_slice);
        let first = wanted.first().map(|index| &items.wanted[*index]);
        let mut lines = wanted.iter().map(|index| Some(items.printed[items.wanted[*index].partner?].line_index));
        let beside =
            first.iter().flat_map(|it| it.line.values.iter().take(MOST_COMPARED).map(|value| (it.line, value)));
        let answer = Answer {
            items,
            wanted,
            partner: first.and_then(|first| first.partner).map(|partner| &items.printed[partner]),
            is_list: self.reference.slots[&slot].is_list,
            is_of_game: self.reference.is_game(),
            is_typed: !wanted.is_empty() && wanted.iter().all(|index| items.wanted[*index].is_typed),
            whole_on: lines.next().flatten().filter(|first| wanted.len() > 2 && lines.all(|line| line == Some(*first))),
            asides: beside
                .filter(|(_, value)| !self.reference.is_result(value))
                .map(|(line, it)| line.key_of(it))
                .collect(),
        };
        let own = items
            .printed_by_slot
            .iter()
            .filter(|(own, printed)| self.holders(slot).contains(own) || answer.has_rival(&items.printed[printed[0]]));
        let mut indexes: Vec<usize> = own.flat_map(|(_, printed)| printed).copied().collect();
        indexes.sort_unstable();
        let extras = indexes.into_iter().map(|index| &items.printed[index]);
        extras.filter(|item| item.partner.is_none() && !answer.has_remark(item)).collect()
    }
}

impl Results<'_> {
    /// Whether `extra`, printed beside the right values `wanted`, is certainly a mistake. It is if it continues their
    /// line, has their label, or lengthens a list whose length depends on the input.
    pub(super) fn contradicts(&self, items: &Items<'_>, wanted: &[&Item<'_>], extra: &Item<'_>) -> bool {
        let facts = &self.reference.slots[&wanted[0].value.slot];
        let mut right = wanted.iter().filter_map(|item| Some(&items.printed[item.partner?]));
        let Some(first) = right.clone().next() else { return false };
        let is_one_line = right.clone().all(|it| it.line_index == first.line_index);
        if is_one_line && (wanted.len() > 1 || !facts.is_list || !first.line.words.is_empty()) {
            return extra.line_index == first.line_index || !extra.line.words.is_empty();
        }
        first.line.is_figure || (facts.lengths.len() > 1 && right.any(|it| it.value.slot == extra.value.slot))
    }
}

impl Answer<'_> {
    /// Whether `item` is offered as the answer too, as 14 is in `Mean: 7 or 14`, and in `Mean: 14` above `Mean: 7`.
    fn has_rival(&self, item: &Item<'_>) -> bool {
        fn lead<'a>(item: &Item<'a>) -> &'a str {
            item.line.text[..item.value.range.start].trim()
        }
        let Some(answer) = self.partner else { return false };
        if item.line_index != answer.line_index {
            return lead(answer).ends_with(':') && lead(item) == lead(answer);
        }
        let (a, b) = (&answer.value.range, &item.value.range);
        let between = item.line.text.get(a.end.min(b.end)..a.start.max(b.start));
        let ends_line = item.line.text[a.end.max(b.end)..].trim_end_matches('.').is_empty();
        between == Some(" or ") && ends_line
    }

    fn has_remark(&self, item: &Item<'_>) -> bool {
        let is_number = item.value.number.is_some();
        let is_mark = item.text().len() == 1 && !item.text().starts_with(char::is_alphanumeric) && !item.line.is_figure;
        let is_second_list = self.whole_on.is_some_and(|line| line != item.line_index);
        let mut wanted = self.wanted.iter().take(MOST_SEARCHED).map(|index| &self.items.wanted[*index]);
        let is_other_kind = wanted.all(|it| it.value.number.is_some() != is_number);
        let is_beside_number = !self.is_list && self.partner.is_some() && !is_number;
        let is_no_answer = !self.is_list && (item.value.is_working || !item.line.is_reply());
        let is_in_picture = self.is_of_game && item.line.words.is_empty() && item.line.text.contains(['|', '/', '\\']);
        let mut steps = self.wanted.iter().take(1).map(|index| self.items.wanted[*index].line.step);
        let is_before_play = self.is_of_game && item.line.step == 0 && steps.any(|step| step > 0);
        is_mark
            || is_before_play
            || is_second_list
            || is_no_answer
            || (is_other_kind && (self.is_on_repeated_line(item) || is_beside_number || is_in_picture))
            || self.partner.is_some_and(|answer| self.is_beside(answer, item))
    }

    /// Whether `item` is a remark, given that the program has printed the right `answer`.
    fn is_beside(&self, answer: &Item<'_>, item: &Item<'_>) -> bool {
        let only_echoes = !self.is_typed && self.items.lines_that_echo.contains(&item.line_index);
        let mut wanted = self.wanted.iter().take(MOST_SEARCHED).map(|index| &self.items.wanted[*index]);
        let is_said_again = item.line.shape != answer.line.shape && wanted.any(|it| it.text() == item.text());
        if only_echoes || is_said_again || self.asides.contains(&item.line.key_of(item.value)) {
            return true;
        }
        let (number, is_on_its_line) = (item.value.number.as_ref(), answer.line_index == item.line_index);
        let is_constant = item.value.is_literal && number.is_some();
        let is_other_statement = item.line.shape != answer.line.shape && !self.has_rival(item);
        let is_running_total = item.line.step < answer.line.step;
        let is_unit = is_on_its_line && answer.value.number.is_some() && number.is_none();
        // As in `2 hours and 0 minutes`.
        let is_zero_part = number.is_some_and(|it| it.value == 0.0)
            && !item.line.words.is_empty()
            && (answer.line.shape != item.line.shape || is_on_its_line || answer.text() == "0");
        !self.is_list
            && (is_constant
                || is_other_statement
                || is_running_total
                || is_unit
                || is_zero_part
                || self.is_on_repeated_line(item))
    }

    /// Whether the line of `item` only says again what a right one has said.
    fn is_on_repeated_line(&self, item: &Item<'_>) -> bool {
        let mut right = self.items.printed.iter().take(MOST_SEARCHED).filter(|it| it.partner.is_some());
        right.any(|it| it.line_index != item.line_index && it.line.text == item.line.text)
    }
}
