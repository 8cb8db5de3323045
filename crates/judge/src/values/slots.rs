//! Tells the answers among the values from echoes of the input and from constants, and reads their labels.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::english;
use super::page::{Kind, Line, Need, Page, Value};
use super::situation::{START, hash};
use crate::frames::numeral;

/// Stands in a line's shape for a value, or for a list of them.
pub const VALUE: char = '\0';
/// The items of a list from this one on share a slot.
const MOST_SLOTS: usize = 100;
/// How many typed lines back an echo is sought.
const FARTHEST_ECHO: usize = 30;

/// What stands between the values `index - 1` and `index`; or before the first, or after the last.
pub fn gap(line: &Line, index: usize) -> &str {
    let from = index.checked_sub(1).map_or(0, |before| line.values[before].range.end);
    &line.text[from..line.values.get(index).map_or(line.text.len(), |value| value.range.start)]
}

/// Whether a value goes on from the one before it, as in a list, a date or a time.
fn continues(line: &Line, index: usize) -> bool {
    let gap = gap(line, index);
    let is_in_word = |before: usize| self::gap(line, before).ends_with(char::is_alphabetic);
    index > 0
        && !is_in_word(index - 1)
        && (gap.trim_matches([' ', ',', ';']).is_empty() || [":", "-", "/"].contains(&gap))
}

fn words_and_marks(text: &str) -> (String, String) {
    (english::singular(text).collect(), text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).collect())
}

/// The label before a value. In "4 digits, adding up to 10" each number has its own clause.
fn clause_label(line: &Line, index: usize) -> Vec<String> {
    let clauses = |index: usize| gap(line, index).split_once([',', ';']);
    let whole = english::label(gap(line, index));
    let own = match index {
        0 if whole.is_empty() && line.values.len() > 1 => clauses(1).map(|(after, _)| after),
        0 => None,
        _ => clauses(index).map(|(_, before)| before),
    };
    own.map(english::label).filter(|own| !own.is_empty()).unwrap_or(whole)
}

/// Sets a line's shape, and the slot and label of each value.
pub fn shape(line: &mut Line) {
    let count = line.values.len();
    let (mut shape, mut places, mut group, mut nth) = (String::new(), Vec::new(), 0, 0);
    // The shape again, but without plurals, which one statement may mind.
    let mut statement = Vec::new();
    for index in 0..=count {
        if index > 0 && index < count && !gap(line, index).contains(char::is_alphabetic) {
            nth = (nth + 1).min(MOST_SLOTS);
        } else {
            shape.extend(gap(line, index).chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase));
            shape.extend((index < count).then_some(VALUE));
            statement.extend((count > 0).then(|| words_and_marks(gap(line, index))));
            (group, nth) = (group + 1, 0);
        }
        places.push((group, nth));
    }
    // In "5 vowels and 3 consonants" a label follows its number.
    let lead = if count > 0 { gap(line, 0).trim_end().to_lowercase() } else { String::new() };
    let introduces = [":", "=", " is", " was", " are", " of", "$"].iter().any(|end| lead.ends_with(end));
    let follows = !english::label(gap(line, count)).is_empty() && (english::label(&lead).is_empty() || !introduces);
    let mut labels: Vec<Vec<String>> = Vec::new();
    for index in 0..count {
        let own = if follows { english::label(gap(line, index + 1)) } else { clause_label(line, index) };
        let label = match labels.last() {
            _ if count == 1 => english::label(&line.wording()),
            Some(before) if own.is_empty() && !follows => before.clone(),
            _ => own,
        };
        labels.push(label);
    }
    let statement = hash(statement);
    for ((value, place), label) in line.values.iter_mut().zip(places).zip(labels) {
        (value.slot, value.label) = (hash((statement, place)), label);
    }
    line.shape = shape;
}

/// Where a value was typed: in a step, counted back from this one or on from the first, and as which word of it.
type Origin = (isize, usize);

/// All that the pages show of one slot.
#[derive(Default)]
struct Slot {
    origins: Option<BTreeSet<Origin>>,
    /// The value of its first, second, ... use in a step, and in how many steps that was seen.
    uses: Vec<(String, usize)>,
    changes: bool,
    is_at_start: bool,
    /// How often it is used, step by step.
    counts: HashSet<usize>,
    inputs: HashSet<u64>,
    /// It numbers the lines of a step, from 0 or 1.
    enumerates: bool,
    /// All its uses in a step have one value.
    repeats: bool,
}

impl Slot {
    /// Reads the uses, once all are known.
    fn conclude(&mut self) {
        let counts_from =
            |first: usize| self.uses.iter().zip(first..).take(20).all(|((key, _), nth)| key.parse() == Ok(nth as f64));
        self.enumerates = self.uses.len() > 1 && (counts_from(0) || counts_from(1));
        self.repeats = self.uses.iter().all(|(key, _)| *key == self.uses[0].0);
    }
}

/// The numbers and words of a typed line.
fn typed_values(line: &str) -> Vec<String> {
    let numbers = numeral::all(line).into_iter().map(|number| number.value);
    numbers
        .chain(line.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()).to_owned()))
        .collect()
}

fn origins(typed: &[Vec<String>], line: &Line, value: &Value) -> BTreeSet<Origin> {
    let key = if value.kind == Kind::Number {
        &value.key
    } else {
        value.key.trim_matches(|c: char| c.is_ascii_punctuation())
    };
    let steps = line.step.saturating_sub(FARTHEST_ECHO)..=line.step.min(typed.len() - 1);
    let places = steps.flat_map(|step| {
        typed[step].iter().take(200).enumerate().filter(|(_, it)| *it == key).map(move |(nth, _)| (step as isize, nth))
    });
    places.flat_map(|(step, nth)| [(step - line.step as isize, nth), (step + 1, nth)]).collect()
}

/// Sets the need of every value.
pub fn weigh(pages: &mut [Page]) {
    let mut slots: HashMap<u64, Slot> = HashMap::new();
    for page in pages.iter() {
        let typed: Vec<Vec<String>> = page.typed.iter().map(|line| typed_values(line)).collect();
        let input = hash((&page.typed, &page.given));
        for lines in page.lines.chunk_by(|a, b| a.step == b.step) {
            let mut counts: HashMap<u64, usize> = HashMap::new();
            for (line, value) in lines.iter().flat_map(|line| line.values.iter().map(move |value| (line, value))) {
                let (slot, count) = (slots.entry(value.slot).or_default(), counts.entry(value.slot).or_default());
                if slot.origins.as_ref().is_none_or(|origins| !origins.is_empty()) {
                    let here = origins(&typed, line, value);
                    slot.origins = Some(slot.origins.take().map_or(here.clone(), |before| &before & &here));
                }
                // A prompt may count the lines that it asks for.
                let nth = if line.is_prompt() { line.step } else { *count };
                slot.uses.resize(slot.uses.len().max(nth + 1), Default::default());
                slot.changes |= slot.uses[nth].1 > 0 && slot.uses[nth].0 != value.key;
                slot.uses[nth] = (value.key.clone(), slot.uses[nth].1 + 1);
                slot.is_at_start |= page.situations[line.at] == START;
                slot.inputs.insert(input);
                *count += 1;
            }
            for (slot, count) in counts {
                slots.entry(slot).or_default().counts.insert(count);
            }
        }
    }
    slots.values_mut().for_each(Slot::conclude);
    let inputs: HashSet<u64> = pages.iter().map(|page| hash((&page.typed, &page.given))).collect();
    for page in pages.iter_mut() {
        page.lines.iter_mut().for_each(|line| weigh_line(line, &slots, inputs.len()));
    }
    let answering: HashSet<u64> =
        pages.iter().flat_map(|page| &page.lines).flat_map(Line::answers).map(|value| value.slot).collect();
    for page in pages {
        let values = page.lines.iter_mut().flat_map(|line| &mut line.values);
        values.filter(|value| answering.contains(&value.slot)).for_each(|value| value.need = Need::Answer);
        keep_what_is_all_there_is(page, &slots);
    }
}

fn weigh_line(line: &mut Line, slots: &HashMap<u64, Slot>, inputs: usize) {
    let is_aside = line.is_prompt() || english::refuses(&line.text) || english::asks(&line.text);
    for index in 0..line.values.len() {
        let (value, after) = (&line.values[index], gap(line, index + 1));
        let slot = &slots[&value.slot];
        let is_item =
            gap(line, 0).trim().is_empty() && index == 0 && [". ", ") "].iter().any(|it| after.starts_with(it));
        // What few cases show may only look constant.
        let is_everywhere = slot.inputs.len() == inputs && inputs > 1;
        let is_counter = slot.inputs.len() > 1 && slot.uses.len() > 1;
        let is_in_name = value.kind == Kind::Number && gap(line, index).ends_with(char::is_alphabetic);
        let need = match slot.changes {
            _ if slot.origins.as_ref().is_some_and(|origins| !origins.is_empty())
                && (slot.changes || !is_everywhere || value.kind != Kind::Number) =>
            {
                Need::Echo
            }
            false if is_aside || is_item || is_in_name || is_everywhere || is_counter || slot.is_at_start => {
                Need::Constant
            }
            _ => Need::Answer,
        };
        (line.values[index].need, line.values[index].is_everywhere) = (need, is_everywhere);
    }
    // A list is an answer as a whole, and so is the length of one that only counts.
    let only_numbers = line.values.iter().all(|value| {
        let slot = &slots[&value.slot];
        slot.enumerates || (slot.repeats && slot.uses[0].0 == value.key)
    });
    let mut start = 0;
    while start < line.values.len() {
        let end = (start + 1..line.values.len()).find(|&index| !continues(line, index)).unwrap_or(line.values.len());
        let run = &line.values[start..end];
        let counts = |value: &Value| {
            let slot = &slots[&value.slot];
            value.need == Need::Constant
                && !slot.is_at_start
                && (only_numbers || !slot.enumerates)
                && (slot.counts.len() > 1 || slot.inputs.len() < inputs)
                && !is_aside
                && line.answers().next().is_none()
        };
        if run.iter().any(|value| value.need == Need::Answer || counts(value)) && !line.is_prompt() {
            line.values[start..end].iter_mut().for_each(|value| value.need = Need::Answer);
        }
        start = end;
    }
}

/// An echo of earlier input is an answer where a step shows nothing else, and so is a result that never changes.
fn keep_what_is_all_there_is(page: &mut Page, slots: &HashMap<u64, Slot>) {
    let is_sole = |lines: &[Line]| {
        lines
            .iter()
            .all(|line| !line.has_answer() && (line.middle.is_empty() || line.is_prompt() || !varies_in_words(line)))
    };
    let whole_run = is_sole(&page.lines);
    for lines in page.lines.chunk_by_mut(|a, b| a.step == b.step).filter(|lines| is_sole(lines)) {
        for line in lines.iter_mut().filter(|line| !line.is_prompt() && !english::refuses(&line.text)) {
            for index in 0..line.values.len() {
                let slot = &slots[&line.values[index].slot];
                let is_recalled = slot.origins.iter().flatten().all(|origin| origin.0 != 0);
                let before = gap(line, index).trim_end();
                let is_result = !slot.is_at_start
                    && (!line.has_words() || [":", "=", "$", " is"].iter().any(|end| before.ends_with(end)));
                let value = &mut line.values[index];
                if (value.need == Need::Echo && (whole_run || is_recalled))
                    || (value.need == Need::Constant && is_result)
                {
                    value.need = Need::Answer;
                }
            }
        }
    }
}

/// Whether the middle of a line has words beside its values, and beside the labels between them.
fn varies_in_words(line: &Line) -> bool {
    let in_value = |at: usize| line.values.iter().any(|value| value.range.contains(&at));
    let middle = &line.text[line.middle.clone()];
    let is_own = |(at, c): (usize, char)| c.is_alphabetic() && !in_value(line.middle.start + at);
    middle.char_indices().next().is_some_and(is_own) || middle.char_indices().next_back().is_some_and(is_own)
}
