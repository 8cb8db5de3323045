//! Searches a program's raw output for an expected text or list, regardless of how its lines were split into slots.

use std::collections::HashSet;

use crate::support::lookalike;
use crate::values::lexicon::fold;
use crate::values::mapping::{Item, Items};
use crate::values::read::Line;
use crate::values::rounds::Round;

/// Fewer characters than this may stand anywhere by chance.
const SHORTEST: usize = 3;

/// How a result stands in the output. Each holds the index of the line in which it starts.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// A line ends with exactly the expected text, perhaps after a label.
    Same(usize),
    /// Its characters are there, in another letter case or with other separators: `...---...` for `... --- ...`.
    Other(usize),
}

/// The characters of a text that no choice of form changes. Its marks count only where it has nothing else, or as part
/// of a number.
fn characters(text: &str, has_only_marks: bool) -> String {
    let text = lookalike::plain(&fold(text));
    let starts_number = |at: usize| text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let counts = |&(at, c): &(usize, char)| {
        c.is_alphanumeric() || (has_only_marks && !c.is_whitespace()) || ("-.".contains(c) && starts_number(at))
    };
    text.char_indices().filter(counts).map(|(_, c)| c).collect()
}

/// Whether two lines end in the same characters, which one of them sets apart: `_ a n` or `['_', 'a', 'n']` for `_an`.
fn is_spelt_out(a: &str, b: &str) -> bool {
    fn pieces(line: &str) -> Vec<&str> {
        let text = line.rsplit(": ").next().unwrap_or(line);
        text.split([' ', '[', ']', '\'', ',']).filter(|piece| !piece.is_empty()).collect()
    }
    let (a, b) = (pieces(a), pieces(b));
    let is_apart = |pieces: &[&str]| pieces.len() >= SHORTEST && pieces.iter().all(|it| it.chars().count() == 1);
    ((is_apart(&a) && (b.len() == 1 || is_apart(&b))) || (is_apart(&b) && a.len() == 1)) && a.concat() == b.concat()
}

/// How the values `wanted`, which are one result, stand in the program's replies.
pub(super) fn find(round: &Round<'_>, items: &Items<'_>, wanted: &[&Item<'_>]) -> Option<Form> {
    let (first, last) = (wanted[0], wanted[wanted.len() - 1]);
    let is_one_line = first.line_index == last.line_index;
    let has_numbers = wanted.iter().any(|item| item.value.number.is_some());
    if (first.line.is_figure && !is_one_line) || (has_numbers && wanted.len() < SHORTEST) {
        return None;
    }
    let holds_another =
        |item: &&Item<'_>| item.partner.is_some_and(|it| items.wanted[it].value.group != first.value.group);
    let taken: HashSet<usize> = items.printed.iter().filter(holds_another).map(|item| item.line_index).collect();
    let mut replies = round.printed_lines().filter(|(_, line)| line.is_reply());
    let text = first.line.text.trim();
    let is_text = is_one_line && !has_numbers && first.line.text == text;
    let is_long = first.line.is_figure || first.line.values.len() >= SHORTEST;
    let ends_in_it = |(_, line): &(usize, &Line)| {
        let lead = line.text.strip_suffix(text).filter(|_| is_long);
        lead.is_some_and(|lead| lead.is_empty() || lead.ends_with(": ") || lead.ends_with("= "))
            || (!first.line.is_figure && is_spelt_out(text, &line.text))
    };
    if let Some((index, _)) = replies.clone().find(ends_in_it).filter(|_| is_text) {
        return Some(Form::Same(index));
    }
    let whole: String = match is_one_line {
        true => first.line.text[first.value.range.start..last.value.range.end].to_owned(),
        false => wanted.iter().map(|item| item.text()).collect::<Vec<_>>().join(" "),
    };
    let has_only_marks = !whole.contains(char::is_alphanumeric);
    let sought = characters(&whole, has_only_marks);
    // If the input has the same characters, then reformatting them is the task, so another form is wrong.
    let typed = characters(&round.expected.typed.join(" "), has_only_marks);
    if sought.chars().count() < SHORTEST || typed.contains(&sought) || sought.chars().all(|c| sought.starts_with(c)) {
        return None;
    }
    let (mut printed, mut ends) = (String::new(), Vec::new());
    for (index, line) in replies.by_ref().filter(|(index, _)| !taken.contains(index)) {
        printed += &characters(&line.text, has_only_marks);
        ends.push((printed.len(), index));
    }
    let start = printed.find(&sought)?;
    ends.iter().find(|(end, _)| *end > start).map(|(_, index)| Form::Other(*index))
}
