//! Equivalence partitioning: the kinds of input and of result that some case should have, whatever the solution's code.
//!
//! Coverage and mutants find the mistakes that could be made in the solution itself. A student who deletes letters by
//! shifting the rest of the text makes others, and only `brrr` shows them.

use std::collections::BTreeSet;

use super::admit::numbers;
use super::facts::Facts;
use super::form::{Field, Oddity};
use super::solution::{Feature, Run};
use super::values::{Values, is_stock_text};
use super::writer::{Attempt, Position, Script, Writer};

/// Texts with runs of one letter, each with that letter.
const RUNS: [(&str, &str); 3] = [("brrr", "r"), ("zzz", "z"), ("coffee", "f")];
/// A number with more digits than this may not fit an `int`.
const DIGITS_OF_AN_INT: usize = 9;
/// The length of a number that fits no integer type of C or Java.
const LONG_NUMBER: usize = 21;

/// Whether a text holds a number that may not fit an `int`.
pub fn has_long_number(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > DIGITS_OF_AN_INT)
}

impl Writer<'_> {
    /// Scripts of the kinds that chance seldom gives.
    pub fn rare_kinds(&mut self, plain: &[Attempt]) -> Vec<Script> {
        let mut wishes = Vec::new();
        for slot in self.slots(plain).into_iter().filter(|slot| self.field(*slot).is_text()) {
            let mut bases = self.with_slot(plain, slot).filter(|(it, at)| is_stock_text(it.script.value(*at)));
            let Some((Attempt { script, .. }, at)) = bases.next() else { continue };
            let sought = self.sought_letters(script).into_iter().find(|(text, _)| *text == at);
            wishes.extend(RUNS.map(|(text, letter)| match sought {
                Some((_, place)) => script.with(at, text).with(place, letter),
                None => script.with(at, text),
            }));
        }
        if self.solution.facts.keeps_digits_apart() {
            let bases = plain.iter().cycle().take(self.effort(40, 4));
            wishes.extend(bases.filter_map(|attempt| self.with_long_numbers(&attempt.script)));
        }
        wishes
    }

    /// A script whose first text ends in a long number in place of a short one. If the solution goes through two texts
    /// side by side, so do the others.
    fn with_long_numbers(&mut self, script: &Script) -> Option<Script> {
        let (mut long, positions) = (script.clone(), self.positions(script));
        let texts: Vec<Position> =
            positions.into_iter().filter(|it| self.field(it.1).is_text()).map(|it| it.0).collect();
        let mut values = Values { facts: &self.solution.facts, rng: &mut self.rng };
        let (first, others) = texts.split_first()?;
        let start = script.value(*first).trim_end_matches(|c: char| c.is_ascii_digit());
        let length = LONG_NUMBER.min(values.facts.longest_text.saturating_sub(start.len()));
        if start == script.value(*first) || length <= DIGITS_OF_AN_INT {
            return None;
        }
        let text = format!("{start}{}", values.digits_of_length(length));
        for other in others.iter().filter(|_| values.facts.pairs_items) {
            long = long.with(*other, values.word_as_long_as(&text));
        }
        Some(long.with(*first, text))
    }

    /// Each text that is followed by a letter, with that letter.
    fn sought_letters(&self, script: &Script) -> Vec<(Position, Position)> {
        let is_sought =
            |text: &Field, letter: &Field| text.is_text() && *text != Field::Letter && *letter == Field::Letter;
        let positions = self.positions(script);
        let pairs = positions.windows(2).filter(|pair| is_sought(self.field(pair[0].1), self.field(pair[1].1)));
        pairs.map(|pair| (pair[0].0, pair[1].0)).collect()
    }

    /// The kinds that depend on several values of an attempt, or on its result.
    pub fn joint_varieties(&self, Attempt { script, run, .. }: &Attempt) -> Vec<String> {
        let sought = self.sought_letters(script).into_iter();
        let places = sought.flat_map(|(text, letter)| places_of_letter(script.value(text), script.value(letter)));
        places.chain(result_variety(run)).collect()
    }

    /// The broad kinds of a script. Each should be tried with each answer of a solution that has only a few, such as
    /// `yes` and `no`.
    pub fn broad_varieties(&self, script: &Script) -> Vec<String> {
        let (mut kinds, mut numbers) = (Vec::new(), Vec::new());
        for (at, slot) in self.positions(script) {
            let value = script.value(at);
            match self.field(slot) {
                Field::Number(_) => numbers.extend(value.parse::<f64>()),
                Field::Choice(_) | Field::Letter => {}
                _ if has_long_number(value) => kinds.push(Oddity::LongNumber.name().into()),
                _ => kinds.push(format!("long text {}", value.len() > 4)),
            }
        }
        if let [first, second] = numbers[..] {
            kinds.extend((first != second).then(|| format!("ascending {}", first < second)));
        }
        kinds.extend((!numbers.is_empty()).then(|| format!("large {}", numbers.iter().any(|it| *it > 9.0))));
        kinds
    }
}

/// The messages that a run printed.
pub fn answer(run: &Run) -> Vec<Feature> {
    run.features.iter().copied().filter(|feature| matches!(feature, Feature::Message(_))).collect()
}

/// Whether a result has a fraction. A mean that happens to be whole does not show that a program drops fractions.
pub fn has_fraction(run: &Run) -> bool {
    let is_fraction = |number: &str| number.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
    run.outputs.last().is_some_and(|last| numbers(last).any(is_fraction))
}

/// Where a letter stands in a text.
fn places_of_letter(text: &str, letter: &str) -> Vec<String> {
    let places = [
        ("nowhere", !text.contains(letter)),
        ("first", text.starts_with(letter)),
        ("last", text.ends_with(letter)),
        ("twice in a row", text.contains(&letter.repeat(2))),
        ("three times in a row", text.contains(&letter.repeat(3))),
        ("everywhere", text.len() > 1 && text.replace(letter, "").is_empty()),
    ];
    places.into_iter().filter(|(_, holds)| *holds).map(|(place, _)| format!("letter {place}")).collect()
}

/// A kind for a run whose few results all differ and are above 1. With `01:00:00`, many wrong formulas give the right
/// result, and with `02:46:40` they do not.
fn result_variety(run: &Run) -> Option<String> {
    let parts = run.outputs.last()?.split(|c: char| !c.is_ascii_digit() && c != '.');
    let results: Vec<u64> = parts.filter_map(|part| part.split('.').next()?.parse().ok()).take(6).collect();
    let different: BTreeSet<&u64> = results.iter().filter(|result| **result > 1).collect();
    ((2..6).contains(&results.len()) && different.len() == results.len()).then(|| format!("{} results", results.len()))
}

/// The kinds of number that `value` is one of. Some case should have each kind.
pub fn number_varieties(value: &str, facts: &Facts) -> Vec<String> {
    let (divides, splits_digits) = (facts.divides, facts.splits_digits());
    let digits = value.trim_start_matches('-').split('.').next().unwrap_or(value);
    let size = [0, 1, 2, 3, 4, 5, 5, 7, 7, 7, 10][digits.len().min(if divides { 10 } else { 2 })];
    let mut kinds = vec![format!("digits {size}")];
    // A leap year depends on which of 4, 100 and 400 divide it.
    if let Some(whole) = value.parse::<i64>().ok().filter(|whole| *whole > 0) {
        kinds.push(format!(
            "multiple of {:?}",
            facts.divisors.iter().filter(|it| whole % **it == 0).collect::<Vec<_>>()
        ));
    }
    let properties = [
        ("one", value == "1"),
        ("zero", value == "0"),
        ("negative", value.starts_with('-')),
        ("long negative", splits_digits && value.starts_with('-') && size > 1),
        ("decimals", value.contains('.')),
        ("odd", digits.ends_with(['3', '5', '7', '9'])),
        ("even", digits.ends_with(['2', '4', '6', '8'])),
        ("round", divides && size > 1 && digits.ends_with('0')),
        ("very round", divides && size > 1 && digits.ends_with("00")),
        ("power of ten", splits_digits && size > 1 && digits.trim_end_matches('0') == "1"),
        ("inner zero", splits_digits && digits.trim_end_matches('0').contains('0')),
        ("starts with one", splits_digits && size > 1 && digits.starts_with('1')),
    ];
    kinds.extend(properties.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.into()));
    kinds
}

/// The kinds of text that `text` is one of. Some case should have each kind.
pub fn text_varieties(text: &str) -> Vec<String> {
    let (chars, words) = (text.chars().collect::<Vec<_>>(), text.split(' ').count());
    let is_palindrome = chars.len() > 1 && chars.iter().eq(chars.iter().rev());
    let mut kinds = vec![
        format!("words {}", words.min(3)),
        format!("length {}", [1, 2, 8, 16, 28].iter().filter(|least| chars.len() >= **least).count()),
        format!("palindrome {is_palindrome} {}", chars.len() % 2),
    ];
    let properties = [
        ("capitals", text.contains(char::is_uppercase)),
        ("digits", text.contains(|c: char| c.is_ascii_digit())),
        ("marks", text.contains(|c: char| c.is_ascii_punctuation())),
        ("double letter", chars.windows(2).any(|pair| pair[0] == pair[1])),
        ("triple letter", chars.windows(3).any(|three| three[0] == three[1] && three[1] == three[2])),
        ("double start", chars.len() > 2 && chars[0] == chars[1]),
        ("same ends", !is_palindrome && chars.len() > 2 && chars.first() == chars.last()),
        ("last letters", text.contains(['z', 'Z'])),
    ];
    kinds.extend(properties.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.into()));
    kinds
}
