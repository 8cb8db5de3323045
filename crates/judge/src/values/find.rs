//! Finds the values in each line: its numbers, and the text that was made of the input.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::english;
use super::page::{Kind, Line, Need, Page, Role, Value};
use super::situation::{self, START};
use crate::frames::numeral;
use crate::model::assignment::Wildcard;

/// With so many different answers in one place, they are names or computed text, and no choice among messages.
const MANY: usize = 5;
/// The most words of a case's input from which a word is tried to be made.
const MOST_SOURCES: usize = 300;

/// The words that a case gives a program.
struct Sources {
    exact: HashSet<String>,
    /// Those that were typed on a line of their own.
    alone: HashSet<String>,
    words: Vec<String>,
    /// All their letters in a row, and then backwards.
    letters: String,
    marks: HashSet<char>,
}

impl Sources {
    fn of(page: &Page, commands: &HashSet<String>) -> Self {
        let text = page.typed.join("\n") + "\n" + &page.given;
        let mut words: Vec<String> = english::words(&text).filter(|word| !commands.contains(word)).collect();
        let exact = words.iter().cloned().collect();
        let is_word =
            |line: &&str| !line.contains(' ') && !commands.contains(*line) && !english::is_polar(&line.to_lowercase());
        let alone = page.typed.iter().map(|line| line.trim()).filter(is_word).map(str::to_owned).collect();
        words.truncate(MOST_SOURCES);
        let letters = words.concat();
        let letters = format!("{letters} {}", letters.chars().rev().collect::<String>());
        let in_words = text.split_whitespace().filter(|word| word.parse::<f64>().is_err()).flat_map(str::chars);
        Self { exact, alone, words, letters, marks: in_words.filter(char::is_ascii_punctuation).collect() }
    }

    /// Whether `word` is one of them, or was cut out of them, turned round, thinned out, sorted or added to.
    fn make(&self, word: &str) -> bool {
        let within = |short: &str, long: &str| {
            let mut long = long.chars();
            short.chars().all(|c| long.any(|other| other == c))
        };
        let sorted = |word: &str| {
            let mut letters: Vec<char> = word.chars().collect();
            letters.sort_unstable();
            letters
        };
        let of_one = |source: &String| {
            (within(word, source) && 5 * word.len() >= 2 * source.len())
                || (source.len() >= 3 && word.contains(source.as_str()))
                || (source.len() >= 3
                    && (source.len()..=source.len() + 3).contains(&word.len())
                    && within(&String::from_iter(sorted(source)), &String::from_iter(sorted(word))))
        };
        let is_spliced = || {
            let has_piece =
                (3..=word.len()).any(|end| word.get(end - 3..end).is_some_and(|piece| self.letters.contains(piece)));
            word.len() >= 10 && has_piece && word.chars().all(|c| self.letters.contains(c))
        };
        self.exact.contains(word)
            || is_spliced()
            || (!english::is_polar(word) && (self.letters.contains(word) || self.words.iter().any(of_one)))
    }
}

/// The stretches of `text[range]` between blanks.
fn chunks(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text[range].split_whitespace().map(|chunk| {
        let start = chunk.as_ptr().addr() - text.as_ptr().addr();
        start..start + chunk.len()
    })
}

/// Sets the values and the shape of each line. A student's pages are searched for the text values of `expected`.
pub fn values(pages: &mut [Page], expected: Option<&[&Page]>, commands: &HashSet<String>, whole: &[Wildcard]) {
    let sources: Vec<Sources> = pages.iter().map(|page| Sources::of(page, commands)).collect();
    // A word that is printed where the input does not explain it comes from the program's own text.
    let mut own = HashSet::new();
    for (page, sources) in pages.iter().zip(&sources) {
        let words: HashSet<String> = page.lines.iter().flat_map(|line| english::words(&line.text)).collect();
        own.extend(words.into_iter().filter(|word| !sources.make(word)));
    }
    let open = if expected.is_none() { open_situations(pages, &own) } else { HashMap::new() };
    for (index, (page, sources)) in pages.iter_mut().zip(&sources).enumerate() {
        let wanted = expected.map(|pages| pages[index]);
        let typed: HashSet<String> = page.typed.iter().flat_map(|line| numeral::all(line)).map(|it| it.value).collect();
        let known =
            wanted.map(|page| page.lines.iter().flat_map(|line| &line.values).map(|it| it.key.clone()).collect());
        let made = |word: &String| !own.contains(word) && sources.make(word);
        let has_digits = |line: &&Line| !line.is_prompt() && line.text.contains(|c: char| c.is_ascii_digit());
        let in_digits: HashSet<usize> = page.lines.iter().filter(has_digits).map(|line| line.at).collect();
        for line in &mut page.lines {
            let situation = page.situations[line.at];
            let open = open.get(&situation).copied();
            if situation != START && !line.is_prompt() {
                widen_middle(line, &made);
            }
            let declared =
                whole.iter().flat_map(|phrase| phrase.gaps(&line.text)).flat_map(|gap| chunks(&line.text, gap));
            let mut texts: Vec<_> = declared.map(|range| (range, Kind::Text)).collect();
            texts.dedup_by(|later, earlier| later.0.start < earlier.0.end);
            texts.extend(wanted.map_or_else(Vec::new, |wanted| sought(line, wanted)));
            if line.role != Role::Figure && (situation != START || !line.middle.is_empty()) {
                let more = own_texts(line, sources, &made, open.filter(|_| !line.is_prompt()));
                let is_free = |new: &(Range<usize>, Kind)| {
                    texts.iter().all(|(old, _)| old.end <= new.0.start || new.0.end <= old.start)
                };
                texts.extend(more.into_iter().filter(is_free).collect::<Vec<_>>());
            }
            if let Some(wanted) = wanted.filter(|_| texts.is_empty() && !in_digits.contains(&line.at)) {
                texts = spelt(line, wanted);
            }
            set_values(line, texts, &typed, known.as_ref());
        }
    }
}

/// A word that is made of the input in every case is no part of the frame, even if all the inputs have it.
fn widen_middle(line: &mut Line, made: &dyn Fn(&String) -> bool) {
    let is_mark = |c: char| c.is_ascii_punctuation();
    for chunk in chunks(&line.text, 0..line.text.len()) {
        let text = &line.text[chunk.clone()];
        let (lead, bare) = (text.len() - text.trim_start_matches(is_mark).len(), text.trim_matches(is_mark));
        let (chunk, words) =
            (chunk.start + lead..chunk.start + lead + bare.len(), english::words(bare).collect::<Vec<_>>());
        if words.iter().any(|word| word.len() > 2) && words.iter().all(made) {
            let middle = if line.middle.is_empty() { &chunk } else { &line.middle };
            line.middle = middle.start.min(chunk.start)..middle.end.max(chunk.end);
        }
    }
}

/// The situations whose middles are too many to be messages, or are single characters.
fn open_situations(pages: &[Page], own: &HashSet<String>) -> HashMap<u64, Kind> {
    let kind = |places: &[situation::Place]| {
        let lines = places.iter().flat_map(|&(page, at)| {
            pages[page].at(at).iter().map(move |line| (&pages[page].typed[at.saturating_sub(3)..=at], line))
        });
        let lines: Vec<_> = lines.filter(|(_, line)| line.role == Role::Wording && !line.middle.is_empty()).collect();
        let middle = |line: &'_ Line| line.text[line.middle.clone()].to_owned();
        let middles: HashSet<String> = lines.iter().map(|(_, line)| middle(line)).collect();
        let is_sign = |it: &String| it.chars().count() == 1;
        if middles.iter().all(is_sign)
            && middles.iter().any(|it| !it.starts_with(|c: char| c.is_ascii_digit() || "ynYN".contains(c)))
        {
            return Some(Kind::Text);
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        for words in middles.iter().map(|middle| english::words(middle).collect::<HashSet<_>>()) {
            words.into_iter().for_each(|word| *uses.entry(word).or_default() += 1);
        }
        // A key may have been typed after the text.
        let is_echoing = |(typed, line): &(&[String], &Line)| {
            typed.iter().any(|typed| typed.trim().chars().count() == middle(line).chars().count())
        };
        let is_cipher =
            uses.len() > 2 && uses.values().all(|uses| *uses == 1) && middles.len() > 1 && lines.iter().all(is_echoing);
        let names = middles
            .iter()
            .filter(|it| !it.contains(' ') && english::words(it).any(|word| uses[&word] == 1 && own.contains(&word)));
        if is_cipher { Some(Kind::Text) } else { (names.count() >= MANY).then_some(Kind::Name) }
    };
    let places = situation::places(pages);
    places.iter().filter_map(|(situation, places)| Some((*situation, kind(places)?))).collect()
}

/// The text values of a line, by what the program itself shows.
fn own_texts(
    line: &Line,
    sources: &Sources,
    made: &dyn Fn(&String) -> bool,
    open: Option<Kind>,
) -> Vec<(Range<usize>, Kind)> {
    let (text, middle) = (&line.text, &line.text[line.middle.clone()]);
    let has_words = middle.contains(char::is_alphabetic);
    let all_made = has_words
        && english::words(middle).all(|word| sources.make(&word))
        && english::words(middle).any(|word| made(&word));
    let open =
        open.filter(|kind| *kind == Kind::Text || (has_words && !middle.contains(' ') && !english::refuses(middle)));
    let repeats = |chunk: &str| chunk.chars().all(|c| c == '*') || chunk.chars().all(|c| c == '#');
    let mut found = Vec::new();
    for whole in chunks(text, 0..text.len()) {
        let inner = whole.start.max(line.middle.start)..whole.end.min(line.middle.end);
        let range = if inner.is_empty() { whole } else { inner.clone() };
        let chunk = &text[range.clone()];
        let is_edge = |c: char| c.is_ascii_punctuation() && !(sources.marks.contains(&c) && all_made && c != ',');
        let bare = chunk.trim_matches(is_edge);
        let trimmed = chunks(text, range.start + chunk.find(bare).unwrap_or(0)..range.end)
            .next()
            .map(|it| it.start..it.start + bare.len());
        let mut words = english::words(bare).peekable();
        let is_text = match (words.peek().is_some(), inner.is_empty()) {
            (true, true) => words.all(|word| made(&word) && sources.exact.contains(&word) && word.len() > 1),
            (true, false) => {
                all_made
                    || sources.alone.contains(bare)
                    || words.all(|word| made(&word) && (!english::is_filler(&word) || sources.exact.contains(&word)))
                    || (is_letter(line, bare, range.start) && !line.is_prompt())
            }
            (false, false) => all_made && !bare.is_empty() && !bare.contains(|c: char| c.is_ascii_digit()),
            (false, true) => false,
        };
        match open.filter(|_| !inner.is_empty()) {
            Some(kind) => found.push((range, kind)),
            None if is_text => found.extend(trimmed.map(|range| (range, Kind::Text))),
            None if !inner.is_empty()
                && repeats(chunk)
                && (chunk.len() > 1 || range.end == text.len())
                && !line.is_prompt()
                && middle.trim_end().ends_with(chunk)
                && !has_words =>
            {
                found.push((range, Kind::Text));
            }
            None => {}
        }
    }
    found
}

/// Whether a word is a capital letter that stands for itself, as a grade does.
fn is_letter(line: &Line, word: &str, at: usize) -> bool {
    let before = line.text[..at].trim_end();
    let opens_sentence = (before.is_empty() || before.ends_with(['.', '!']))
        && line.text[at + word.len()..].contains(char::is_alphabetic);
    let shouts = !line.text.contains(char::is_lowercase) && line.text.matches(char::is_alphabetic).count() > 1;
    let letter = word.trim_end_matches(['+', '-']);
    let is_word = ["A", "I"].contains(&letter) && (opens_sentence || shouts || letter == "I");
    let is_unit = before.ends_with(|c: char| c.is_ascii_digit() || c == '°');
    letter.len() == 1
        && letter.starts_with(|c: char| c.is_ascii_uppercase())
        && !is_word
        && !is_unit
        && !["Y", "N"].contains(&letter)
}

/// Where a student's line has the text values that the reference prints in that step.
fn sought(line: &Line, expected: &Page) -> Vec<(Range<usize>, Kind)> {
    let mut found: Vec<(Range<usize>, Kind)> = Vec::new();
    let lines = expected.at(line.at).iter().take(MOST_SOURCES);
    let mut wanted: Vec<(&str, Kind)> =
        lines.flat_map(|it| it.values.iter().map(|value| (&it.text[value.range.clone()], value.kind))).collect();
    wanted.retain(|(_, kind)| *kind != Kind::Number && line.role != Role::Figure);
    wanted.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
    wanted.dedup();
    let lower = line.text.to_ascii_lowercase();
    for (text, kind) in wanted.into_iter().take(MOST_SOURCES) {
        let (all, text) =
            if kind == Kind::Name { (&lower, text.to_ascii_lowercase()) } else { (&line.text, text.to_owned()) };
        let is_short = text.chars().count() < 3 || english::is_filler(&text);
        for range in all.match_indices(&text).map(|(at, _)| at..at + text.len()) {
            let joins = |edge: Option<char>, next: Option<char>| {
                edge.zip(next)
                    .is_some_and(|(a, b)| (a.is_alphanumeric() && b.is_alphanumeric()) || (a == b && text.len() > 1))
            };
            let is_part = joins(text.chars().next(), all[..range.start].chars().next_back())
                || joins(text.chars().next_back(), all[range.end..].chars().next());
            let in_middle = line.middle.start < range.end && range.start < line.middle.end;
            let is_wording = !in_middle && (line.is_prompt() || (is_short && !line.middle.is_empty()));
            let is_article = text == "A" && !is_letter(line, "A", range.start) && all[range.end..].contains(" A");
            if !is_part
                && !is_wording
                && !is_article
                && found.iter().all(|(old, _)| old.end <= range.start || range.end <= old.start)
            {
                found.push((range, kind));
            }
        }
    }
    found
}

/// Where a student's line spells out a number that the reference prints in that step: "Player two", "no vowels".
fn spelt(line: &Line, expected: &Page) -> Vec<(Range<usize>, Kind)> {
    let is_wanted = |word: &Range<usize>| {
        let text = &line.text[word.clone()];
        let Some(key) = english::number(text).map(|_| number_key(text)) else { return false };
        let mut wanted = expected.at(line.at).iter().flat_map(Line::answers).filter(|value| value.key == key);
        let counts =
            |value: &Value| english::label(&line.text[word.end..]).first().is_some_and(|it| value.label.contains(it));
        wanted.any(|value| !text.eq_ignore_ascii_case("no") || counts(value))
    };
    let bare = |it: Range<usize>| it.start..it.start + line.text[it].trim_end_matches(['.', ',', '!']).len();
    let words = chunks(&line.text, line.middle.clone()).filter(|_| line.role == Role::Wording).map(bare);
    words.filter(is_wanted).map(|word| (word, Kind::Number)).collect()
}

fn number_key(text: &str) -> String {
    numeral::Numeral::new(&english::number(text).map_or(text.into(), |number| number.to_string())).value
}

/// Gives a line its `texts` and the numbers beside them. `1,234` is a list if its parts were typed or are `known`.
fn set_values(
    line: &mut Line,
    mut found: Vec<(Range<usize>, Kind)>,
    typed: &HashSet<String>,
    known: Option<&HashSet<String>>,
) {
    let text = &line.text;
    let is_known = |value: &String| known.unwrap_or(typed).contains(value);
    let texts = found.len();
    for whole in numeral::all(text).into_iter().filter(|_| line.role != Role::Figure) {
        let is_list = !is_known(&whole.value) && whole.parts().all(|part| is_known(&part.value));
        for number in if is_list { whole.parts().collect() } else { vec![whole] } {
            let start = number.text.as_ptr().addr() - text.as_ptr().addr();
            let range = start..start + number.text.len();
            if found[..texts].iter().all(|(text, _)| text.end <= range.start || range.end <= text.start) {
                found.push((range, Kind::Number));
            }
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    let value = |(range, kind): (Range<usize>, Kind)| {
        let key = match kind {
            Kind::Number => number_key(&text[range.clone()]),
            Kind::Text => text[range.clone()].to_owned(),
            Kind::Name => text[range.clone()].to_ascii_lowercase(),
        };
        Value { range, kind, key, slot: 0, need: Need::Answer, is_everywhere: false, label: Vec::new() }
    };
    line.values = found.into_iter().map(value).collect();
    super::slots::shape(line);
}
