//! Makes generated lists obey what their prompts promise, even if the solution does not check it.
//!
//! After `How many? 3` the list has three numbers, even if the solution ignores that count. After `Sorted numbers:`
//! they ascend, and after `In decreasing order:` they descend.

use std::collections::BTreeSet;

use super::form::{Field, Line, Slot};
use super::prompts::Prompt;
use super::stated::{self, Order};
use super::wording;
use super::writer::{Position, Script, Writer};

impl Writer<'_> {
    /// Whether `line` gives the number of values on the line after it. The assignment's cases decide if there are any,
    /// and otherwise the prompt's words do.
    fn counts(&self, line: &Line, list: &Line) -> bool {
        let (prompt, of_list) = (self.prompt_of(line), self.prompt_of(list));
        let is_whole = matches!(&self.forms[line.form].fields[..], [Field::Number(it)] if !it.takes_decimals);
        let is_length = |(count, typed): (&String, &String)| {
            let values = typed.split([' ', ',', ';']).filter(|value| !value.is_empty());
            count.trim().parse() == Ok(values.count())
        };
        let is_meant = if prompt.examples.is_empty() {
            wording::may_ask_for_count(&prompt.text)
        } else {
            prompt.examples.iter().zip(&of_list.examples).all(is_length)
        };
        is_whole && !self.forms[line.form].is_list && is_meant && self.is_list(list)
    }

    /// Whether a line is a list, or is tried out as one.
    fn is_list(&self, line: &Line) -> bool {
        let form = &self.forms[line.form];
        form.is_list || self.prompt_of(line).undecided.contains(&line.form) && form.has_only_numbers()
    }

    /// Whether a line of the form `later` goes on with a list that has a line of the form `first`. The source may have
    /// one read before its loop and another within it, and the first round may have a prompt that the others lack.
    pub fn is_same_list(&self, first: usize, later: usize) -> bool {
        let [own, other] = [first, later].map(|form| &self.prompts[self.forms[form].prompt]);
        own.text == other.text && self.order_at(own) == self.order_at(other)
            || own.site != 0 && own.site == other.site && other.text.is_empty()
    }

    fn order_of(&self, line: &Line) -> Option<Order> {
        self.order_at(self.prompt_of(line))
    }

    /// The order that a prompt asks for. One without words takes that of an earlier prompt at its site.
    fn order_at(&self, own: &Prompt) -> Option<Order> {
        let first = self.prompts.iter().find(|it| own.text.is_empty() && own.site != 0 && it.site == own.site);
        Order::of(&first.unwrap_or(own).text)
    }

    /// Whether a line ends the loop at its prompt, as `-1` or `done` may.
    pub fn is_sentinel(&self, line: &Line) -> bool {
        self.prompt_of(line).sentinels.contains(line)
    }

    /// Adds a line to a script, and makes the script keep its promises.
    pub fn append(&self, script: &mut Script, mut line: Line) {
        if let Some(count) = script.lines.last_mut().filter(|count| self.counts(count, &line)) {
            count.values = vec![line.values.len().to_string()];
        }
        if let Some(order) =
            self.order_of(&line).filter(|_| self.forms[line.form].has_only_numbers() && !self.is_sentinel(&line))
        {
            let number = |value: &String| value.parse::<f64>().unwrap_or(0.0);
            let before = script.lines.last().filter(|before| self.is_same_list(before.form, line.form));
            line.values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            if let Some(last) = before.and_then(|before| before.values.last()).map(number) {
                let sign = if order.descends { -1.0 } else { 1.0 };
                line.values.iter_mut().for_each(|value| *value = (last + sign * number(value)).to_string());
            } else if order.descends {
                line.values.reverse();
            }
        }
        script.lines.push(line);
    }

    /// Whether the texts of a script, or its lists, differ in length though the solution goes through them side by side.
    pub fn has_unequal_lengths(&self, script: &Script) -> bool {
        let texts = self
            .positions(script)
            .into_iter()
            .filter(|(_, slot)| matches!(self.field(*slot), Field::Word | Field::Text));
        let of_texts: BTreeSet<usize> = texts.map(|(at, _)| script.value(at).len()).collect();
        let lists = script.lines.iter().filter(|line| self.forms[line.form].is_list);
        let of_lists: BTreeSet<usize> = lists.map(|line| line.values.len()).collect();
        self.solution.facts.pairs_items && (of_texts.len() > 1 || of_lists.len() > 1)
    }

    /// Whether a script repeats a number, though one of its prompts asks for different ones. In a sorted list too, a
    /// repeated number leaves open which of the two a search finds.
    pub fn repeats_a_number(&self, script: &Script) -> bool {
        let must_differ = script.lines.iter().any(|line| stated::must_differ(&self.prompt_of(line).text));
        let counts = |(at, slot): &(Position, Slot)| {
            matches!(self.field(*slot), Field::Number(_))
                && (must_differ || self.order_of(&script.lines[at.0]).is_some())
        };
        let mut seen = BTreeSet::new();
        self.positions(script).into_iter().filter(counts).any(|(at, _)| !seen.insert(script.value(at)))
    }

    pub fn keeps_promises(&self, script: &Script) -> bool {
        let has_its_count =
            |pair: &[Line]| !self.counts(&pair[0], &pair[1]) || pair[0].values == [pair[1].values.len().to_string()];
        let is_in_order = |lines: &[Line]| {
            let Some(order) = self.order_of(&lines[0]) else { return true };
            let values = lines.iter().filter(|line| !self.is_sentinel(line)).flat_map(|line| &line.values);
            values.filter_map(|value| value.parse().ok()).is_sorted_by(|a, b| order.allows(*a, *b))
        };
        script.lines.windows(2).all(has_its_count)
            && script.lines.chunk_by(|a, b| self.is_same_list(a.form, b.form)).all(is_in_order)
    }
}
