//! What all the runs of a program show of each slot: whether it repeats the input, counts, or never changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::number::Number;
use super::read::{Line, Run};
use super::template::{Value, hash};
use crate::frames::tokens::{Kind, tokens};

/// An echo is searched for among this many words and numbers at each end of the input.
const FARTHEST_ECHO: usize = 60;

/// Where a value was typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    FromStart(usize),
    FromEnd(usize),
    /// In the latest answer to the prompt of this shape, as its nth word.
    AtPrompt(u64, usize),
}

/// The facts about one slot.
#[derive(Debug, Clone, Default)]
pub struct Slot {
    /// In how many steps it is printed.
    pub steps: usize,
    /// A hash of what it holds in a step, for the first few that differ.
    contents: HashSet<u64>,
    /// Hashes of the inputs after which it is printed.
    pub inputs: HashSet<u64>,
    origins: BTreeSet<Origin>,
    counts_up: bool,
    breaks_count: bool,
    /// The value with which it starts in the first run that prints it.
    first_count: Option<f64>,
    pub is_list: bool,
    /// How many values it has in a step, for the first two lengths.
    pub lengths: BTreeSet<usize>,
    pub is_literal: bool,
    /// It stands in prompts or menus alone.
    pub is_in_prompt: bool,
    /// The slot holds a quantity, and not part of a name such as `Player 2`. It has a value other than 1, 2, 3 and 4,
    /// or one that does not directly follow a word.
    is_amount: bool,
    /// It is printed before any input, though input follows.
    pub is_at_start: bool,
    decimals: BTreeSet<i32>,
}

impl Slot {
    pub fn varies(&self) -> bool {
        self.contents.len() > 1
    }

    /// Whether the slot always repeats what was typed at one position of the input. The largest of three numbers is not
    /// an echo, since its position varies.
    pub fn is_echo(&self) -> bool {
        !self.origins.is_empty()
    }

    /// Its number is part of a name, as in `Player 2 wins`.
    pub fn is_name(&self) -> bool {
        self.is_literal && !self.is_amount
    }

    /// Like `is_name`, but the number may also be computed instead of standing in a string literal.
    pub fn may_be_name(&self) -> bool {
        !self.is_amount && !self.is_echo() && self.steps > 2
    }

    /// It numbers lines or prompts.
    pub fn is_counter(&self) -> bool {
        self.counts_up && !self.breaks_count
    }

    /// It always shows the same decimals, and two or more, as `%.2f` does.
    pub fn fixes_decimals(&self) -> bool {
        self.decimals.len() == 1 && self.decimals.first() >= Some(&2)
    }
}

pub type Slots = HashMap<u64, Slot>;

/// A word or number of the input.
struct Typed {
    key: String,
    step: usize,
    prompt: u64,
    nth: usize,
}

fn typed(run: &Run) -> Vec<Typed> {
    let mut all = Vec::new();
    for (step, line) in run.typed.iter().enumerate() {
        let prompt = step.checked_sub(1).and_then(|before| run.prompt(before)).map_or(0, |line| line.shape);
        for (nth, token) in tokens(line).filter(|token| matches!(token.kind, Kind::Word | Kind::Number)).enumerate() {
            let key = if token.kind == Kind::Number { Number::new(token.text).exact } else { token.text.to_owned() };
            all.push(Typed { key, step, prompt, nth });
        }
    }
    all
}

/// Every place in `typed` at which `keys` stand in a row.
fn origins(typed: &[Typed], keys: &[&str]) -> BTreeSet<Origin> {
    let mut keys = keys.to_vec();
    // A table may repeat one input in every row.
    if keys.iter().all(|key| *key == keys[0]) {
        keys.truncate(1);
    }
    let recent = typed.len().saturating_sub(FARTHEST_ECHO);
    let starts = (0..recent.min(FARTHEST_ECHO)).chain(recent..typed.len());
    let fits = |start: &usize| typed[*start..].iter().map(|it| &*it.key).take(keys.len()).eq(keys.iter().copied());
    let of_start = |start: usize| {
        let first = &typed[start];
        let is_latest = typed[start.max(recent)..].iter().all(|it| it.step == first.step || it.prompt != first.prompt);
        let at_prompt = is_latest.then_some(Origin::AtPrompt(first.prompt, first.nth));
        [Origin::FromStart(start), Origin::FromEnd(typed.len() - start - keys.len())].into_iter().chain(at_prompt)
    };
    starts.filter(fits).flat_map(of_start).collect()
}

/// The values of some lines by their slot, in the order in which the slots first appear.
pub fn by_slot<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<(u64, Vec<(&'a Line, &'a Value)>)> {
    let (mut all, mut places): (Vec<(u64, Vec<_>)>, HashMap<u64, usize>) = Default::default();
    for (line, value) in lines.flat_map(|line| line.values.iter().map(move |value| (line, value))) {
        let place = *places.entry(value.slot).or_insert_with(|| {
            all.push((value.slot, Vec::new()));
            all.len() - 1
        });
        all[place].1.push((line, value));
    }
    all
}

pub fn learn(runs: &[Run]) -> Slots {
    let mut slots = Slots::new();
    for run in runs {
        let (typed, input) = (typed(run), hash(&run.typed));
        let mut counts: HashMap<u64, f64> = HashMap::new();
        for lines in run.lines.chunk_by(|a, b| a.step == b.step) {
            let step = lines[0].step;
            let so_far = &typed[..typed.partition_point(|typed| typed.step <= step)];
            for (id, values) in by_slot(lines.iter()) {
                let slot =
                    slots.entry(id).or_insert_with(|| Slot { is_literal: true, is_in_prompt: true, ..Slot::default() });
                let is_spoken = |key: &&str| key.contains(char::is_alphanumeric);
                let keys: Vec<&str> = values.iter().map(|(line, value)| line.key_of(value)).collect();
                let spoken: Vec<&str> = keys.iter().copied().filter(is_spoken).collect();
                if slot.steps == 0 || slot.is_echo() {
                    let mut here = if spoken.is_empty() { BTreeSet::new() } else { origins(so_far, &spoken) };
                    // In `4 is even`, `7 is odd` and `8 is even`, two slots together repeat the input.
                    let all = lines.iter().flat_map(|line| line.values.iter().map(move |value| (line, value)));
                    let alike: Vec<&str> = all
                        .filter(|(_, it)| it.lead == values[0].1.lead)
                        .map(|(line, it)| line.key_of(it))
                        .take(FARTHEST_ECHO)
                        .collect();
                    let is_typed = |key: &&str| so_far.iter().rev().take(FARTHEST_ECHO).any(|typed| typed.key == *key);
                    let together: Vec<&str> = alike.into_iter().filter(is_typed).collect();
                    if together.len() > spoken.len()
                        && !spoken.is_empty()
                        && spoken.iter().all(is_typed)
                        && !values[0].0.words.is_empty()
                    {
                        here.extend(origins(so_far, &together));
                    }
                    slot.origins = if slot.steps == 0 { here } else { &slot.origins & &here };
                }
                if slot.contents.len() < 3 {
                    slot.contents.insert(hash(&keys));
                }
                if slot.lengths.len() < 2 {
                    slot.lengths.insert(values.len());
                }
                slot.steps += 1;
                slot.inputs.insert(input);
                slot.is_list |= values.len() > 1;
                slot.is_at_start |= step == 0 && run.last_step > 0;
                for (line, value) in values {
                    slot.is_literal &= value.is_literal;
                    slot.is_in_prompt &= !line.is_reply();
                    let follows_word =
                        line.text[..value.range.start].trim_end_matches([' ', '#']).ends_with(char::is_alphabetic);
                    slot.is_amount |= !follows_word || !["1", "2", "3", "4"].contains(&line.text_of(value));
                    slot.decimals.extend(value.number.as_ref().map(|number| number.decimals));
                    let count = value.number.as_ref().filter(|it| it.decimals == 0).map_or(f64::NAN, |it| it.value);
                    let before = counts.insert(id, count);
                    slot.counts_up |= before == Some(count - 1.0);
                    let starts = *slot.first_count.get_or_insert(count) == count && (0.0..=2.0).contains(&count);
                    slot.breaks_count |= !starts && before != Some(count) && before != Some(count - 1.0);
                }
            }
        }
    }
    slots
}
