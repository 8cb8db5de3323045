//! The second stage: splits each line into literal words and values, and finds the slots in which a program prints its
//! values. A line's *shape* is a hash of its literal words, and a *slot* is a position in a shape that holds a value.
//! `Area: 12` and `Area: 30` have the same shape, with one slot.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::groups::group;
use super::lexicon::{self, Class, fold};
use super::literals::Literals;
use super::menus::{mark_menus, part_openings};
use super::number::Number;
use super::read::{Line, Run};
use crate::frames::tokens::{Kind, Token, tokens};
use crate::model::assignment::{Leniency, Wildcard};

/// Marks that a language prints around a list by itself.
const LIST_MARKS: &str = "[](){},'\":.-";
/// The most values of a line that have a slot each. More are a list.
const MOST_COLUMNS: usize = 4;
/// The most words of a label that are read.
const LONGEST_LABEL: usize = 20;
/// The most expected numbers of a case that guide how a comma is read.
const MOST_GUIDES: usize = 200;

pub fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

/// A folded word of the program's own.
#[derive(Debug, Clone)]
pub struct Word {
    pub text: String,
    pub start: usize,
    /// It stands for itself, as the letter of a grade does, and so is no filler.
    pub is_letter: bool,
}

impl Word {
    pub fn is_filler(&self) -> bool {
        !self.is_letter
            && (lexicon::is(Class::Filler, &self.text)
                || self.text.chars().all(char::is_alphabetic) && self.text.len() == 1)
    }
}

/// A number, a word or mark that was computed, or a row of a figure.
#[derive(Debug, Clone, Default)]
pub struct Value {
    pub range: Range<usize>,
    pub number: Option<Number>,
    /// It stands in one of the program's string literals.
    pub is_literal: bool,
    /// It names something that a game draws, as `rock` does.
    pub is_option: bool,
    /// The same for the values that one statement prints side by side, as in a list or a date.
    pub group: u64,
    /// The same for the values after the same words, whatever follows them.
    pub lead: u64,
    /// Its group, and its column there if the group always has the same length.
    pub slot: u64,
    /// It stands before an `=`, as all but the last do in `1 + 2 = 3`.
    pub is_working: bool,
    /// The stems of the words that say what it is.
    pub label: Vec<String>,
}

impl Line {
    pub fn text_of(&self, value: &Value) -> &str {
        &self.text[value.range.clone()]
    }

    /// Equal for equal values.
    pub fn key_of<'a>(&'a self, value: &'a Value) -> &'a str {
        value.number.as_ref().map_or_else(|| self.text_of(value), |number| &number.exact)
    }
}

/// What tells values from words in one run, beside the program's literals.
#[derive(Default)]
pub struct Guide<'a> {
    /// Folded words and marks that are values wherever they stand: the reference's, or those that it lists.
    pub texts: HashSet<String>,
    /// The stems of the words that name what a game draws. They are values too.
    pub options: HashSet<String>,
    pub numbers: Vec<&'a Number>,
    /// The instructor's `value_lines`.
    pub declared: &'a [Wildcard],
    pub is_reference: bool,
    /// The program plays a game, and may decorate it with pictures. Their letters and digits are no values.
    pub has_pictures: bool,
}

impl<'a> Guide<'a> {
    /// For a student's run, of the values that the reference prints in that case.
    pub fn of(wanted: impl Iterator<Item = (&'a Line, &'a Value)>, declared: &'a [Wildcard]) -> Self {
        let mut guide = Self { declared, ..Self::default() };
        for (line, value) in wanted {
            match &value.number {
                Some(number) if guide.numbers.len() < MOST_GUIDES => guide.numbers.push(number),
                Some(_) => {}
                None => {
                    let text = fold(line.text_of(value));
                    guide.texts.extend(value.is_literal.then(|| abbreviation(&text).to_owned()));
                    guide.texts.insert(text);
                }
            }
        }
        guide
    }
}

/// The usual short form of a name: `dec` for `december`.
pub fn abbreviation(name: &str) -> &str {
    &name[..name.char_indices().nth(3).map_or(name.len(), |(at, _)| at)]
}

/// Sets the values, words, shape and slots of every line. `guides` has one for each run.
pub fn mark(runs: &mut [Run], literals: &Literals, guides: &[Guide<'_>]) {
    for (run, guide) in runs.iter_mut().zip(guides) {
        let mut lines = std::mem::take(&mut run.lines);
        for index in 0..lines.len() {
            part(&mut lines[index], run, literals, guide);
            let above =
                index.checked_sub(1).map(|above| &lines[above]).filter(|it| it.values.is_empty() && !it.is_prompt);
            // A table has a word above each of its columns.
            let heads = |above: &&Line| {
                above.text.ends_with(':') || (2..=above.words.len()).contains(&lines[index].values.len())
            };
            let heading = above.filter(heads).map(|above| label(&above.words)).unwrap_or_default();
            group(&mut lines[index], heading);
        }
        run.lines = lines;
    }
    // A crash may cut a line short, which must not change how the other runs are read.
    let mut lengths = group_lengths(runs.iter());
    lengths.extend(group_lengths(runs.iter().filter(|run| run.crash.is_none())));
    for line in runs.iter_mut().flat_map(|run| &mut run.lines) {
        for values in line.values.chunk_by_mut(|a, b| a.group == b.group) {
            let has_columns = lengths[&values[0].group].iter().eq([&values.len()]);
            for (column, value) in values.iter_mut().enumerate() {
                value.slot = hash((value.group, if has_columns { column } else { 0 }));
            }
        }
    }
    part_openings(runs);
    mark_menus(runs);
}

/// How many values each group has, wherever it is printed. A list counts as 0.
fn group_lengths<'a>(runs: impl Iterator<Item = &'a Run>) -> HashMap<u64, BTreeSet<usize>> {
    let mut lengths: HashMap<u64, BTreeSet<usize>> = HashMap::new();
    for line in runs.flat_map(|run| &run.lines) {
        for values in line.values.chunk_by(|a, b| a.group == b.group) {
            let is_list = values.len() > MOST_COLUMNS || values.iter().all(|value| value.number.is_none());
            lengths.entry(values[0].group).or_default().insert(if is_list { 0 } else { values.len() });
        }
    }
    lengths
}

/// The words, numbers and marks of a line. The bar in `Store 1: ****` is one token.
fn ink<'t>(text: &'t str, literals: &Literals, guide: &Guide<'_>) -> Vec<(Token<'t>, Option<Number>)> {
    let is_wanted = |number: &Number| guide.numbers.iter().any(|wanted| wanted.accepts(number, &Leniency::default()));
    let before_bar = text.trim_end_matches(['*', '#', ' ']);
    let has_bar = before_bar.contains(char::is_alphanumeric) && !before_bar.contains(['*', '#']);
    let bar = if has_bar { text.len() - text[before_bar.len()..].trim_start().len() } else { text.len() };
    let (mut ink, mut done) = (Vec::new(), 0);
    for token in tokens(&text[..bar]).filter(|token| token.kind != Kind::Blank) {
        if token.start < done {
            continue;
        }
        // Two messages with no line break between them are still two.
        let starts_again =
            |(at, c): &(usize, char)| c.is_uppercase() && token.text[..*at].ends_with(char::is_lowercase);
        if let Some((at, _)) = token.text.char_indices().find(starts_again).filter(|_| token.kind == Kind::Word) {
            let (first, second) = token.text.split_at(at);
            if !literals.has_word(&fold(token.text))
                && !guide.is_reference
                && !guide.texts.contains(&fold(token.text))
                && literals.has_word(&fold(first))
            {
                ink.extend(
                    [Token { text: first, ..token }, Token { text: second, start: token.start + at, ..token }]
                        .map(|it| (it, None)),
                );
                continue;
            }
        }
        let (number, length) = Number::at(text, token.start, &is_wanted).unzip();
        let after_apostrophe = text[token.end()..]
            .strip_prefix('’')
            .filter(|_| token.kind == Kind::Word)
            .and_then(|rest| tokens(rest).next());
        let word_end = after_apostrophe
            .filter(|it| it.kind == Kind::Word)
            .map_or(token.end(), |it| token.end() + '’'.len_utf8() + it.end());
        done = length.map_or(word_end, |length| token.start + length);
        let kind = if number.is_some() { Kind::Number } else { token.kind };
        ink.push((Token { kind, text: &text[token.start..done], ..token }, number));
    }
    ink.extend((bar < text.len()).then(|| (Token { kind: Kind::Blank, text: &text[bar..], start: bar }, None)));
    ink
}

/// Sorts a line's tokens into values and words.
fn part(line: &mut Line, run: &Run, literals: &Literals, guide: &Guide<'_>) {
    let (mut values, mut words) = (Vec::new(), Vec::new());
    if line.is_figure {
        (line.values, line.words) = (vec![Value { range: 0..line.text.len(), ..Value::default() }], words);
        return;
    }
    if guide.has_pictures && literals.has_picture(&line.text) {
        return;
    }
    let ink = ink(&line.text, literals, guide);
    let declared: Vec<Range<usize>> = guide.declared.iter().flat_map(|phrase| phrase.gaps(&line.text)).collect();
    let folded: Vec<String> = ink.iter().map(|(token, _)| fold(token.text)).collect();
    let spoken: Vec<usize> = (0..ink.len()).filter(|at| ink[*at].0.kind != Kind::Mark).collect();
    let numbers = ink.iter().filter(|(_, number)| number.is_some()).count();
    // Whether a literal has the token together with the word or number before it or after it.
    let is_in_phrase = |at: usize| {
        let place = spoken.partition_point(|other| *other < at);
        let pairs = spoken[place.saturating_sub(1)..spoken.len().min(place + 2)].windows(2);
        literals.is_from_source && pairs.into_iter().any(|pair| literals.has_pair(&folded[pair[0]], &folded[pair[1]]))
    };
    for (at, (token, number)) in ink.iter().enumerate() {
        let text = &folded[at];
        let is_given = run.was_given(text, line.step);
        let is_guided = !line.is_prompt && guide.texts.contains(text);
        let is_option = token.kind == Kind::Word && !line.is_prompt && guide.options.contains(lexicon::stem(text));
        let is_between_numbers =
            at > 0 && ink[at - 1].1.is_some() && ink.get(at + 1).is_some_and(|next| next.1.is_some());
        let (is_value, is_literal) = match token.kind {
            _ if declared.iter().any(|gap| gap.contains(&token.start)) => (true, false),
            _ if is_option => (true, literals.has_word(text)),
            Kind::Number => (true, is_in_phrase(at)),
            Kind::Blank => (!line.is_prompt, false),
            Kind::Mark if guide.is_reference => {
                (!literals.has_mark(text) && (is_given || !LIST_MARKS.contains(text)), false)
            }
            Kind::Mark => (is_guided || (is_given && !literals.has_mark(text)), false),
            Kind::Word if lexicon::is_polar(text) && !is_guided => (false, true),
            Kind::Word if !literals.has_word(text) => (true, false),
            Kind::Word if is_in_phrase(at) => (is_guided && !word(&line.text, token, text).is_filler(), true),
            Kind::Word => (
                (is_guided && (text.len() > 1 || is_given || word(&line.text, token, text).is_letter))
                    || (is_given && literals.is_from_source),
                !is_given,
            ),
        };
        if is_value {
            values.push(Value {
                range: token.start..token.end(),
                number: number.clone(),
                is_literal,
                is_option,
                ..Value::default()
            });
        } else if token.kind == Kind::Word && !(is_between_numbers && text == "x") {
            // The letters of `a.m.` are one word.
            match words.last_mut().filter(|last: &&mut Word| {
                text.len() == 1 && last.text.len() == 1 && line.text.get(last.start + 1..token.start) == Some(".")
            }) {
                Some(last) => last.text += text,
                None => words.push(word(&line.text, token, text)),
            }
        } else if is_between_numbers && "<>".contains(token.text) && numbers <= MOST_COLUMNS {
            words.push(Word { text: text.clone(), start: token.start, is_letter: true });
        }
    }
    (line.values, line.words) = (values, words);
}

/// Makes a `Word`, and decides whether it is a letter that carries meaning. In `A grade of B+`, the `A` is an article
/// and `B+` is such a letter.
fn word(line: &str, token: &Token<'_>, folded: &str) -> Word {
    let (before, after) = (line[..token.start].trim_end(), &line[token.end()..]);
    let is_single = token.text.len() == 1;
    let opens_sentence = before.is_empty() || before.ends_with(['.', '!']);
    let is_last = !after.trim_start().starts_with(char::is_alphanumeric);
    let is_capital = token.text.starts_with(char::is_uppercase) && line.contains(char::is_lowercase);
    // The letters in `coin(s)` and `a(n)` are endings.
    let is_ending = (line[..token.start].ends_with('(') && before[..before.len() - 1].ends_with(char::is_alphabetic))
        || after.starts_with('(');
    let is_answer = after.trim_matches(['.', '!']).is_empty()
        && (before.is_empty() || before.ends_with([':', '=']) || (is_capital && !opens_sentence));
    let is_letter =
        is_answer || (is_single && !is_ending && (is_last || (is_capital && !opens_sentence && folded != "i")));
    let has_sign = is_letter && after.starts_with(['+', '-']) && !after[1..].starts_with(char::is_alphanumeric);
    Word { text: format!("{folded}{}", if has_sign { &after[..1] } else { "" }), start: token.start, is_letter }
}

pub fn label(words: &[Word]) -> Vec<String> {
    let telling = words.iter().filter(|word| !word.is_filler()).take(LONGEST_LABEL);
    telling.map(|word| lexicon::claim(&word.text).0).collect()
}
