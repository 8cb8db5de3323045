//! Reads what the words of a prompt say about the answer: a format, the options, or what is asked for.
//!
//! The word lists only make input look like a person's. With a prompt in other words, the input is still valid for the
//! solution.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::facts::is_among;
use crate::frames::tokens::{Kind, gist, tokens};

/// Quantities, each with the values that a person would type for it.
const QUANTITIES: [(&str, RangeInclusive<i64>); 9] = [
    ("month mes mês", 1..=12),
    ("day dia día", 1..=28),
    ("year ano año", 1900..=2024),
    // Any three of these make a triangle.
    ("side sides lado lados", 5..=9),
    ("age idade edad", 3..=80),
    ("hour", 1..=23),
    ("minute", 1..=59),
    ("percent percentage rate", 2..=30),
    ("score mark marks grade", 35..=99),
];
const FILLERS: &str = "a an the of in is are do you your please enter type input give what which how many much to \
    for number that there it this those positive digite informe ingrese introduce o um uma el la un una de da qual";
const CONNECTORS: &str = "/ , | or ou o oder veya";
const QUOTES: &str = "' \" ` ‘ ’ “ ”";
/// Words that tell the user to type what follows.
const COMMANDS: &str = "type enter press input choose";
/// Answers, each with its opposite.
const OPPOSITES: [(&str, &str); 5] = [("y", "n"), ("yes", "no"), ("s", "n"), ("sim", "não"), ("true", "false")];

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

pub fn mentions(prompt: &str, words: &str) -> bool {
    gist(prompt).split(' ').any(|word| is_among(words, word))
}

/// The usual values of the quantity that a prompt asks for: 1 to 12 for `Month:`.
pub fn usual_range(prompt: &str) -> Option<RangeInclusive<i64>> {
    // "Miles a day" and "How many marks?" ask for something else than the word says.
    let is_other = mentions(prompt, "per each many of") && !mentions(prompt, "birth month side sides");
    QUANTITIES.iter().find(|(words, _)| !is_other && mentions(prompt, words)).map(|it| it.1.clone())
}

/// The usual values of each quantity in turn, if a prompt lists several, as `Day, month and year:` does.
pub fn listed_ranges(prompt: &str) -> Vec<RangeInclusive<i64>> {
    let range = |word: &str| QUANTITIES.iter().find(|(words, _)| is_among(words, word)).map(|it| it.1.clone());
    let mut ranges: Vec<_> = gist(prompt).split(' ').filter_map(range).collect();
    ranges.dedup();
    // "Day of the month" and "Rate per hour" ask for one value.
    let is_list = prompt.contains([',', '/']) || mentions(prompt, "and e y") || !mentions(prompt, "per each many of");
    if ranges.len() > 1 && is_list { ranges } else { Vec::new() }
}

/// The range and the width of one part of a format.
type Part = (RangeInclusive<i64>, usize);

/// The separator and the parts of a format such as `mm/dd/yyyy`.
pub fn format(prompt: &str) -> Option<(String, Vec<Part>)> {
    static FORMAT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)\b[a-z]{2,4}([/:.-])[a-z]{2,4}(?:[/:.-][a-z]{2,4})*\b"));
    let found = FORMAT.captures(prompt)?;
    let (whole, separator) = (found[0].to_lowercase(), &found[1]);
    let part = |part: &str| {
        let letter = part.chars().next().filter(|first| part.chars().all(|c| c == *first))?;
        let range = match (letter, part.len()) {
            ('m', 2) if separator != ":" => 1..=12,
            ('m' | 's', 2) => 1..=59,
            ('d', 2) => 1..=28,
            ('h', 2) => 0..=23,
            ('y' | 'a', 4) => 1950..=2024,
            (_, digits) => 10_i64.pow(digits as u32 - 1)..=10_i64.pow(digits as u32) - 1,
        };
        Some((range, part.len()))
    };
    Some((separator.into(), whole.split(separator).map(part).collect::<Option<_>>()?))
}

/// `tested`, which the solution compares an answer with, and the other options that the prompt lists beside them.
/// With `left` and the prompt `left or right?`, that is both. `keys` are those of the menu before the prompt.
pub fn options(prompt: &str, keys: &[String], tested: &[String]) -> Vec<String> {
    let all: Vec<&str> = tokens(prompt).filter(|token| token.kind != Kind::Blank).map(|token| token.text).collect();
    let pieces: Vec<&str> = all.iter().copied().filter(|piece| !is_among(QUOTES, piece)).collect();
    let mut lists: Vec<Vec<&str>> = vec![keys.iter().map(String::as_str).collect()];
    lists.push(pieces.iter().copied().filter(|piece| is_among("+ - * / % ^", piece)).collect());
    // A prompt that marks its options uses its other words to explain them.
    let marked = [quoted(&all), explained(&pieces, "to"), explained(&pieces, "for")];
    let marked = marked.into_iter().find(|list| list.iter().any(|option| has(tested, option))).unwrap_or_default();
    let mut unmarked = tested.to_vec();
    unmarked.retain(|word| !marked.iter().any(|option| option.eq_ignore_ascii_case(word)));
    lists.extend(joined(&pieces, tested).into_iter().filter(|list| list.iter().any(|it| has(&unmarked, it))));
    lists.push(marked);
    // Of `y` and `Y`, the one that the prompt shows is kept.
    let mut options: Vec<String> = tested.iter().filter(|it| pieces.contains(&it.as_str())).cloned().collect();
    let offered = lists.into_iter().filter(|list| list.iter().any(|option| has(tested, option))).flatten();
    let in_their_case = |option: &str| match tested.concat() {
        all if !all.contains(char::is_uppercase) => option.to_lowercase(),
        all if !all.contains(char::is_lowercase) => option.to_uppercase(),
        _ => option.to_owned(),
    };
    for option in tested.iter().cloned().chain(offered.map(in_their_case)) {
        if !has(&options, &option) {
            options.push(option);
        }
    }
    if let [only] = &options[..] {
        let mut both_ways = OPPOSITES.into_iter().flat_map(|(yes, no)| [(yes, no), (no, yes)]);
        options.extend(both_ways.find(|(one, _)| only.eq_ignore_ascii_case(one)).map(|it| in_their_case(it.1)));
    }
    options
}

fn has(list: &[String], option: &str) -> bool {
    list.iter().any(|known| known.to_lowercase() == option.to_lowercase())
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphanumeric)
}

/// The words that stand alone in quotation marks.
fn quoted<'a>(pieces: &[&'a str]) -> Vec<&'a str> {
    let is_quoted = |it: &&[&str]| is_among(QUOTES, it[0]) && is_among(QUOTES, it[2]) && is_word(it[1]);
    let (mut words, mut at) = (Vec::new(), 0);
    while at < pieces.len() {
        // The mark that closes one word does not open the next, so the `or` of `'a' or 'b'` is not quoted.
        let found = pieces.get(at..at + 3).filter(is_quoted);
        words.extend(found.map(|it| it[1]));
        at += if found.is_some() { 3 } else { 1 };
    }
    words
}

/// The options of `Type e to encrypt or d to decrypt`, where `link` is `to`. There are none unless there are several.
fn explained<'a>(pieces: &[&'a str], link: &str) -> Vec<&'a str> {
    let leads =
        |it: &str| is_among(CONNECTORS, it) || is_among(COMMANDS, &it.to_lowercase()) || is_among("( [ : ?", it);
    let is_option =
        |at: &usize| is_word(pieces[*at]) && pieces.get(at + 1) == Some(&link) && (*at == 0 || leads(pieces[at - 1]));
    let options: Vec<&str> = (0..pieces.len()).filter(is_option).map(|at| pieces[at]).collect();
    if options.len() > 1 { options } else { Vec::new() }
}

/// The runs of words that connectors join, without the words that only belong to the sentence around them.
fn joined<'a>(pieces: &[&'a str], tested: &[String]) -> Vec<Vec<&'a str>> {
    let before = |at: usize, steps: usize| at.checked_sub(steps).map_or("", |at| pieces[at]);
    let after = |at: usize, steps: usize| pieces.get(at + steps).copied().unwrap_or("");
    let is_capital = |piece: &str| piece.starts_with(char::is_uppercase);
    let mut lists: Vec<Vec<&str>> = Vec::new();
    for (at, &piece) in pieces.iter().enumerate().filter(|(_, piece)| !is_among(CONNECTORS, piece)) {
        let is_joined = is_among(CONNECTORS, before(at, 1));
        let is_prose = if is_joined {
            // As in `yes or no, please` and in `stop or press Enter`.
            let is_past_end = before(at, 1) == "," && before(at, 3) == "or" && after(at, 1) != "or";
            let is_filler = is_among(FILLERS, piece) || is_among(COMMANDS, piece) || is_among("any anything", piece);
            is_past_end || is_filler && is_word(after(at, 1)) && !is_among(CONNECTORS, after(at, 1))
        } else {
            // As in `Choose a level, easy or hard` and in `Size, small or large`.
            let is_like_next = !is_word(before(at, 1)) && is_capital(piece) == is_capital(after(at, 2));
            after(at, 1) == "," && piece.chars().count() > 1 && piece.contains(char::is_alphabetic) && !is_like_next
        };
        let is_option = has(tested, piece) || is_word(piece) && !is_prose;
        match lists.last_mut().filter(|_| is_joined && is_word(piece)) {
            Some(list) if is_option => list.push(piece),
            // The bracket of `(+, -) or done` is no option.
            _ => lists.push(Vec::from_iter(is_option.then_some(piece))),
        }
    }
    lists
}

/// Whether a prompt asks for decimals, or for a price or a temperature, which people seldom give only in whole numbers.
pub fn suggests_decimals(prompt: &str) -> bool {
    mentions(prompt, "decimal real float price cost bill temperature celsius fahrenheit")
}

pub fn asks_for_count(prompt: &str) -> bool {
    mentions(prompt, "many count size length n elements items values quantos")
}

/// Whether the answer to a prompt may say how many values follow. One without words may be anything.
pub fn may_ask_for_count(prompt: &str) -> bool {
    !prompt.contains(char::is_alphabetic) || asks_for_count(prompt)
}

/// Whether the prompt only waits for Enter.
pub fn is_pause(prompt: &str) -> bool {
    static PAUSE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)^\W*(press|hit|pressione)\W+(enter|return|any key)"));
    PAUSE.is_match(prompt)
}

/// Whether a message says that the input is refused.
pub fn is_refusal(message: &str) -> bool {
    static REFUSAL: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)inv[aá]lid|not (a )?valid|\berror?\b|usage|must be|out of range|unknown"));
    REFUSAL.is_match(message)
}

/// The first few words of a text that say something, for the name of a case: `pocket` of `Enter the pocket number`.
pub fn key_words(text: &str, most: usize) -> Vec<String> {
    let words = gist(text);
    words.split(' ').filter(|word| !word.is_empty() && !is_among(FILLERS, word)).take(most).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(prompt: &str, tested: &[&str]) -> String {
        options(prompt, &[], &tested.iter().map(|it| it.to_string()).collect::<Vec<_>>()).join(" ")
    }

    #[test]
    fn the_options_beside_a_tested_one_are_offered_too() {
        assert_eq!(offered("Three doors. red, yellow or blue?", &["yellow"]), "yellow red blue");
        assert_eq!(offered("Again (Y/N)?", &["y"]), "y n");
        assert_eq!(offered("Operation (+ - * /):", &["+", "-", "*"]), "+ - * /");
        assert_eq!(offered("Is anyone vegan?", &["yes"]), "yes no");
        assert_eq!(offered("Name or title?", &["done"]), "done");
    }

    #[test]
    fn the_words_around_the_options_are_not_offered() {
        assert_eq!(offered("Choose a difficulty, easy or hard:", &["easy"]), "easy hard");
        assert_eq!(offered("Size, small or large?", &["large"]), "large small");
        assert_eq!(offered("Left or right, please:", &["left"]), "left right");
        assert_eq!(offered("Type 'encode' to encrypt or 'decode' to decrypt:", &["decode"]), "decode encode");
        assert_eq!(offered("Type 'left' or 'right':", &["left"]), "left right");
        assert_eq!(offered("Enter c for Celsius, f for Fahrenheit:", &["f"]), "f c");
        assert_eq!(offered("Type stop or press Enter:", &["stop"]), "stop");
        assert_eq!(offered("Pick a, b or c:", &["b"]), "b a c");
    }

    #[test]
    fn ranges_and_formats_are_read() {
        assert_eq!(usual_range("Lengths of the sides: "), Some(5..=9));
        assert_eq!(usual_range("Miles per day: "), None);
        assert_eq!(listed_ranges("Month and year of birth: "), [1..=12, 1900..=2024]);
        assert_eq!(listed_ranges("Day of the month: "), []);
        assert_eq!(format("Time (hh:mm)?"), Some((":".into(), vec![(0..=23, 2), (1..=59, 2)])));
        assert_eq!(format("Again (yes/no)?"), None);
    }
}
