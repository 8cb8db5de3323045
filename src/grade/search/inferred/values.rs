//! Draws values that look like a person's: small numbers, first names and short sentences.

use fastrand::Rng;

use super::admit::numbers;
use super::facts::Facts;
use super::form::{Field, Form, Number};
use super::prompts::Prompt;
use super::solution::Drawn;
use super::wording::mentions;
use crate::frames::tokens::{Kind, tokens};

const NAMES: [&str; 8] = ["Ann", "Bob", "Carla", "David", "Eva", "Frank", "Grace", "Hugo"];
const SURNAMES: [&str; 5] = ["Lee", "Silva", "Brown", "Novak", "Garcia"];
/// Among them are all the letters, palindromes of both parities, near palindromes, and words with no vowel.
const WORDS: [&str; 25] = [
    "apple",
    "banana",
    "level",
    "noon",
    "sky",
    "queue",
    "zebra",
    "hello",
    "tree",
    "radar",
    "fox",
    "jump",
    "window",
    "cat",
    "good",
    "yellow",
    "idea",
    "test",
    "a",
    "rhythm",
    "education",
    "be",
    "hmm",
    "label",
    "oops",
];
const PHRASES: [&str; 10] = [
    "hello world",
    "the sun is up",
    "you are quite big",
    "a red fox jumps",
    "we go to the zoo",
    "my very lazy cat",
    "it is a good idea",
    "see you soon",
    "the quick brown fox jumps over it",
    "one cat and one dog and one bird",
];
const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

/// Whether a line is words and nothing else, so that other words can stand for it.
fn is_plain_text(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_lowercase() || c == ' ')
}

/// Whether a text is one of the stock words or phrases, and so was not made to suit the solution or its prompt.
pub fn is_stock_text(text: &str) -> bool {
    WORDS.contains(&text) || PHRASES.contains(&text)
}

/// Draws values for the fields of one solution.
pub struct Values<'a> {
    pub facts: &'a Facts,
    pub rng: &'a mut Rng,
}

impl Values<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick(&mut self, words: &[&str]) -> String {
        words[self.rng.usize(..words.len())].to_owned()
    }

    /// A value for the field of `form` at `index`. `typed` are the script's values so far, and `drawn` is what the
    /// solution has drawn by then.
    pub fn draw(&mut self, form: &Form, index: usize, prompt: &Prompt, typed: &[String], drawn: &Drawn) -> String {
        let field = &form.fields[index];
        let example = |line: &String| {
            let values = form.split(line)?;
            Some(if form.fields.len() == 1 { values } else { vec![values[index].clone()] })
        };
        let examples: Vec<String> =
            prompt.examples.iter().filter_map(example).flatten().filter(|it| !it.is_empty()).collect();
        if form.tries_literals && field.is_free_text() && !self.one_in(3) {
            let reach = if self.rng.bool() { 4 } else { usize::MAX };
            let near: Vec<&str> = self.facts.words_near(prompt.site, &prompt.text).take(reach).collect();
            if let Some(word) = self.rng.choice(near) {
                return word.to_owned();
            }
        }
        // To win some of the time, the generated input must sometimes use the secret.
        let secret = self.rng.choice(&drawn.values[..drawn.values.len().min(2)]).cloned().unwrap_or_default();
        let unguessed: Vec<String> =
            secret.matches(char::is_alphabetic).map(Into::into).filter(|it| !typed.contains(it)).collect();
        match field {
            Field::Choice(options) => options[self.rng.usize(..options.len())].clone(),
            Field::Number(number) => match &drawn.secret {
                Some((secret, range)) if self.facts.compares_values && self.rng.bool() => {
                    // A draw that starts at 0 is likely to have 1 added.
                    number.write((secret + i64::from(*range.start() == 0 && !self.one_in(4))) as f64)
                }
                _ => number.write(self.number_like(number, &examples, typed)),
            },
            Field::Letter if !unguessed.is_empty() && typed.len() % 3 != 1 && self.rng.bool() => unguessed[0].clone(),
            Field::Letter if !drawn.values.is_empty() => {
                let unused = ('a'..='z').map(String::from).filter(|letter| !typed.contains(letter));
                self.rng.choice(unused.collect::<Vec<_>>()).unwrap_or_else(|| "a".into())
            }
            _ if !unguessed.is_empty() && self.one_in(3) => secret,
            _ if !examples.is_empty()
                && (self.rng.bool() || !examples.iter().any(|example| is_plain_text(example))) =>
            {
                let example = &examples[self.rng.usize(..examples.len())];
                self.like(example)
            }
            // A letter that follows a text is likely to be looked for in it.
            Field::Letter => {
                let of_text = typed.last().filter(|text| text.len() > 1 && !self.one_in(4));
                let letters: Vec<&str> =
                    of_text.into_iter().flat_map(|text| text.matches(char::is_alphabetic)).collect();
                self.rng.choice(letters).map_or_else(|| self.letter(), Into::into)
            }
            _ if self.facts.pairs_items && !typed.is_empty() && !self.one_in(6) => {
                self.word_as_long_as(&typed[typed.len() - 1])
            }
            Field::Word if self.facts.may_order_numerals() && !prompt.text.contains(char::is_alphabetic) => {
                let length = self.rng.usize(1..=5);
                self.digits_of_length(length)
            }
            _ => {
                // A spec seldom says what to do with a name that is given twice.
                let mut draw = || if *field == Field::Word { self.word(&prompt.text) } else { self.text(&prompt.text) };
                let first = draw();
                [first.clone()]
                    .into_iter()
                    .chain((0..8).map(|_| draw()))
                    .find(|it| !typed.contains(it))
                    .unwrap_or(first)
            }
        }
    }

    /// A number that differs from those `typed` before. It has a sign or decimals only if some of the `examples` do.
    fn number_like(&mut self, field: &Number, examples: &[String], typed: &[String]) -> f64 {
        let examples: Vec<f64> = examples.iter().flat_map(|it| numbers(it)).filter_map(|it| it.parse().ok()).collect();
        let mut number = self.number(field, &examples);
        // In a long list, ties are left to the scripts that aim at them.
        let may_tie = typed.len() < 4 && self.facts.outcomes_of_a_draw.is_none() && self.one_in(4);
        for widening in (0..12).filter(|_| !may_tie) {
            if typed.contains(&field.write(number)) {
                let wider = if field.range().is_none() { self.rng.i32(0..=5 * widening) } else { 0 };
                number = self.number(field, &examples) + f64::from(wider);
            }
        }
        if examples.iter().any(|example| example.fract() != 0.0) && self.rng.bool() {
            number += [0.5, 0.25][self.rng.usize(..2)];
        }
        if examples.iter().any(|example| *example < 0.0) && self.one_in(4) { -number } else { number }
    }

    /// A positive whole number, unless the field's range has others. `examples` are those that cases type there.
    pub fn number(&mut self, field: &Number, examples: &[f64]) -> f64 {
        let largest = |numbers: &[f64]| numbers.iter().fold(0, |largest, number| (number.abs() as i64).max(largest));
        let scale = largest(&field.boundaries).max(largest(examples));
        if let Some(&boundary) = self.rng.choice(&field.boundaries).filter(|it| **it > 0.0 && self.one_in(6)) {
            return boundary;
        }
        let divisor = self.rng.choice(&self.facts.divisors).copied();
        let number = match field.range() {
            Some(range) => {
                let number = self.rng.i64(range.clone());
                let multiple = divisor.map(|divisor| number / divisor * divisor);
                multiple.filter(|it| range.contains(it) && self.one_in(3)).unwrap_or(number)
            }
            None if self.facts.splits_digits() && self.rng.bool() => self.many_digits(),
            None if self.facts.divides && self.one_in(3) => {
                // With 60 in the source, this reaches hours as well as minutes.
                let (unit, other) = (divisor.unwrap_or(largest(&self.facts.numbers)).max(2), self.rng.i64(1..=20));
                let number = unit * other * if unit <= 60 && self.rng.bool() { unit } else { 1 };
                number + if self.one_in(3) { 0 } else { self.rng.i64(1..=number.min(unit * unit)) }
            }
            None if scale > 9 && !self.one_in(3) => self.rng.i64(scale / 10 + 1..=scale),
            None if self.one_in(12) => 1,
            None if self.one_in(3) => self.rng.i64(10..=40),
            None => self.rng.i64(2..=9),
        };
        field.stated.fit(number) as f64
    }

    /// A number of up to ten digits, many of them zero, that fits 32 bits.
    fn many_digits(&mut self) -> i64 {
        let length = self.rng.usize(2..=10);
        let first = if length == 10 || self.one_in(4) { 1 } else { self.rng.i64(1..=9) };
        let odds_of_zero = if self.one_in(5) { 1 } else { 4 };
        (1..length)
            .fold(first, |number, _| 10 * number + if self.one_in(odds_of_zero) { 0 } else { self.rng.i64(1..=9) })
    }

    pub fn letter(&mut self) -> String {
        self.pick(&["a", "e", "o", "l", "t", "x"])
    }

    /// A word, or a name if the prompt asks for one.
    pub fn word(&mut self, prompt: &str) -> String {
        if mentions(prompt, "surname last sobrenome apellido") {
            return self.pick(&SURNAMES);
        }
        if mentions(prompt, "name nome nombre player") {
            return self.pick(&NAMES);
        }
        let word = self.pick(&WORDS);
        self.in_some_case(word)
    }

    /// A number with no leading zero.
    pub fn digits_of_length(&mut self, length: usize) -> String {
        (0..length).map(|at| self.rng.char(if at == 0 { '1' } else { '0' }..='9')).collect()
    }

    /// A word as long as `other`, or else `other` backwards. For a number, it is another that may start alike.
    pub fn word_as_long_as(&mut self, other: &str) -> String {
        if !other.is_empty() && other.bytes().all(|byte| byte.is_ascii_digit()) {
            let shared = self.rng.usize(..other.len());
            return other[..shared].to_owned() + &self.digits_of_length(other.len())[shared..];
        }
        let words: Vec<&str> = WORDS.into_iter().filter(|word| word.len() == other.len()).collect();
        self.rng.choice(words).map_or_else(|| other.chars().rev().collect(), Into::into)
    }

    /// A line of text. It has capitals, digits and marks only if the solution has code for them.
    pub fn text(&mut self, prompt: &str) -> String {
        const MANY_WORDS: &str = "sentence sentences string text phrase line message words frase texto expression";
        let has_last_name = mentions(prompt, "first") && mentions(prompt, "last") && mentions(prompt, "name names");
        if has_last_name || mentions(prompt, "full completo") {
            let given = self.rng.choose_multiple(NAMES, 1 + usize::from(mentions(prompt, "middle")));
            return format!("{} {}", given.join(" "), self.pick(&SURNAMES));
        }
        let marks: Vec<char> = self.facts.characters.iter().copied().filter(char::is_ascii_punctuation).collect();
        let is_numeric = self.facts.handles_digits && !self.facts.handles_letters;
        let has_many = !prompt.contains(char::is_alphabetic) || mentions(prompt, MANY_WORDS) || !marks.is_empty();
        if has_many && !is_numeric && marks.is_empty() && self.one_in(10) {
            return self.longest_text();
        }
        if !has_many || !is_numeric && marks.is_empty() && self.one_in(3) {
            return self.word(prompt);
        }
        let mut words: Vec<String> = self.pick(&PHRASES).split(' ').map(Into::into).collect();
        if is_numeric {
            let most = if self.facts.characters.contains(&' ') { 4 } else { 1 };
            // An expression may have to have an operator.
            let least = if marks.is_empty() { 1 } else { most.min(2) };
            words = (0..self.rng.usize(least..=most)).map(|_| self.digits()).collect();
        } else if self.facts.handles_digits && self.rng.bool() {
            words.push(self.digits());
        }
        let most_marks = if marks.is_empty() { 0 } else { 2 };
        while words.len() > 1 && words.join(" ").len() + most_marks * words.len() > self.facts.longest_text {
            words.remove(0);
        }
        self.add_marks(&mut words, &marks, is_numeric);
        self.in_some_case(words.join(" "))
    }

    /// Words that just fill the solution's buffer, so that a program with a shorter one loses their last letter.
    fn longest_text(&mut self) -> String {
        const LAST_WORDS: [&str; 5] = ["bee", "mole", "zebra", "alpaca", "giraffe"];
        let words = "we go to the zoo and see one big old ";
        let room = self.facts.longest_text;
        let fits =
            |last: &&str| Some(words.get(..room.checked_sub(last.len())?)?.strip_suffix(' ')?.to_owned() + " " + last);
        LAST_WORDS.iter().rev().find_map(fits).unwrap_or_else(|| self.pick(&WORDS))
    }

    /// A number within a text. It starts with 0 only if the solution has code for that.
    fn digits(&mut self) -> String {
        let zeros = if self.facts.looks_for_zeros && self.one_in(3) { self.rng.usize(1..=2) } else { 0 };
        let most = [99, 999][self.rng.usize(..2)];
        let number = if self.facts.looks_for_zeros && self.one_in(8) { 0 } else { self.rng.u32(1..=most) };
        format!("{}{number}", "0".repeat(zeros))
    }

    /// Puts marks where a person would: brackets around words, a full stop after one, and a plus between numbers.
    fn add_marks(&mut self, words: &mut [String], marks: &[char], is_numeric: bool) {
        let last = words.len() - 1;
        for at in 0..=last {
            let Some(&mark) = self.rng.choice(marks) else { return };
            if mark == '\\' {
                // A backslash escapes one of the marks.
                words[at].extend([mark].into_iter().chain(self.rng.choice(marks).copied()));
            }
            match PAIRS.iter().find(|(open, close)| [*open, *close].contains(&mark)) {
                _ if ['"', '\\'].contains(&mark) => {}
                Some(_) if self.rng.bool() => {}
                Some(&(open, close)) => {
                    let end = self.rng.usize(at..=last);
                    words[at].insert(0, if self.one_in(8) { close } else { open });
                    words[end].extend((!self.one_in(6)).then_some(close));
                }
                None if is_numeric && at < last => words[at] += &format!(" {mark}"),
                None if ".?!".contains(mark) && (at == last || self.one_in(3)) => words[at].push(mark),
                None if !is_numeric && at < last && self.one_in(4) => words[at].push(mark),
                None => {}
            }
        }
        // A spec may not say what becomes of text outside quotation marks, so there is none.
        if marks.contains(&'"') {
            let second = self.rng.usize(1..=words.len());
            for quoted in words.chunks_mut(second) {
                quoted[0].insert(0, '"');
                quoted[quoted.len() - 1].push('"');
            }
        }
    }

    fn in_some_case(&mut self, text: String) -> String {
        if !self.facts.handles_case || self.rng.bool() {
            return text;
        }
        let all = self.one_in(3);
        let mut words = text.split(' ').map(|word| match word.split_at_checked(1) {
            _ if all => word.to_uppercase(),
            Some((first, rest)) if !self.one_in(3) => first.to_uppercase() + rest,
            _ => word.to_owned(),
        });
        let first = words.next().unwrap_or_default();
        words.fold(first, |text, word| text + " " + &word)
    }

    /// Text like an `example` of the cases. Its marks and blanks stay, since they may be a syntax.
    pub fn like(&mut self, example: &str) -> String {
        let mut other = |kind: Kind, text: &str| match kind {
            Kind::Word if text.len() > 1 && self.rng.bool() => {
                let word = self.pick(&WORDS);
                if text.contains(char::is_lowercase) { word } else { word.to_uppercase() }
            }
            Kind::Number => {
                text.chars().map(|c| if ('1'..='9').contains(&c) { self.rng.char('1'..='9') } else { c }).collect()
            }
            _ => text.to_owned(),
        };
        let text: String = tokens(example).map(|token| other(token.kind, token.text)).collect();
        if text.len() > self.facts.longest_text.max(example.len()) { example.to_owned() } else { text }
    }
}
