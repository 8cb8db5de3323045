//! Reads the keys that a prompt offers, and what it says of each.

use crate::frames::tokens::gist;

/// Words that tell a person to type the key after them.
const VERBS: [&str; 8] = ["enter", "press", "type", "hit", "input", "choose", "select", "option"];

/// One choice that a prompt offers.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: String,
    pub label: String,
    /// The key starts a line of its own, as in `2. Quit`, so the label certainly belongs to this key.
    pub listed: bool,
}

/// A word of a sentence, at `[start, end)` in bytes.
#[derive(Clone, Copy)]
struct Word<'a> {
    sentence: &'a str,
    start: usize,
    end: usize,
}

impl Entry {
    /// Whether it says yes or no, if it says either.
    pub fn affirms(&self) -> Option<bool> {
        let of = |text: &str| match gist(text).split(' ').find(|word| !["for", "if", "is"].contains(word))? {
            "y" | "yes" | "yeah" | "yep" | "sure" | "true" => Some(true),
            "n" | "no" | "nope" | "nah" | "not" | "false" => Some(false),
            _ => None,
        };
        of(&self.label).or_else(|| of(&self.key))
    }
}

impl<'a> Word<'a> {
    fn text(&self) -> &'a str {
        &self.sentence[self.start..self.end]
    }

    fn before(&self) -> &'a str {
        &self.sentence[..self.start]
    }

    fn after(&self) -> &'a str {
        &self.sentence[self.end..]
    }

    fn heads_line(&self) -> bool {
        !self.before().contains(char::is_alphanumeric)
    }

    fn follows_verb(&self) -> bool {
        let before = self.before().trim_end_matches(|c: char| !c.is_alphanumeric());
        before.rsplit(|c: char| !c.is_alphanumeric()).next().is_some_and(|word| VERBS.contains(&&*word.to_lowercase()))
    }

    fn is_key(&self) -> bool {
        let (text, before, after) = (self.text(), self.before(), self.after());
        let digit = |c: char| c.is_ascii_digit();
        let slashed = before.trim_end().ends_with('/') || after.trim_start().starts_with('/');
        let quotes = ['"', '\'', '`'];
        let quoted = before.ends_with(quotes) && after.starts_with(quotes);
        if text.chars().count() > 1 {
            let or = |side: &str| side.eq_ignore_ascii_case("or");
            // In `y for yes or n for no`, the words are labels, as they are in `North=1/South=2`.
            let answer = ["yes", "no"].contains(&&*text.to_lowercase()) && !before.ends_with(" for ");
            let paired =
                after.split_whitespace().next().is_some_and(or) || before.split_whitespace().last().is_some_and(or);
            // The quoted word in `1 for 'rock'` is a label too.
            let is_label = quoted && before.trim_end_matches(quotes).ends_with(" for ");
            return !(is_label || text.contains(digit) || after.starts_with('=') && after[1..].starts_with(digit))
                && (quoted || slashed || (answer && paired));
        }
        if text.starts_with(digit) {
            let dash = [' ', '-'];
            let opens = after.trim_start().starts_with('-') && after.trim_start_matches(dash).starts_with(digit);
            let closes = before.trim_end().ends_with('-') && before.trim_end_matches(dash).ends_with(digit);
            let is_decimal = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(digit))
                || before.strip_suffix('.').is_some_and(|rest| rest.ends_with(digit));
            return !opens && !closes && !is_decimal;
        }
        let inside_word = before.strip_suffix(['\'', '’', '.']).is_some_and(|rest| rest.ends_with(char::is_alphabetic))
            || after.strip_prefix(['\'', '’', '.']).is_some_and(|rest| rest.starts_with(char::is_lowercase));
        let marked = after.trim_start().starts_with([')', ']', '>', '.', ':', '=', '-', ','])
            || [" for ", " to ", " or "].iter().any(|link| after.starts_with(link));
        quoted || slashed || (!inside_word && (marked || !"aAI".contains(text)))
    }
}

fn keys(sentence: &str) -> Vec<Word<'_>> {
    let (mut words, mut start) = (Vec::new(), None);
    for (at, c) in sentence.char_indices().chain([(sentence.len(), ' ')]) {
        if c.is_alphanumeric() {
            start.get_or_insert(at);
        } else if let Some(start) = start.take() {
            words.push(Word { sentence, start, end: at });
        }
    }
    words.retain(Word::is_key);
    words
}

/// Whether a sentence is a line of a menu: `2. Quit`, or `Press q to quit`.
pub fn offers_key(sentence: &str) -> bool {
    sentence.contains(char::is_alphabetic) && keys(sentence).iter().any(|key| key.heads_line() || key.follows_verb())
}

/// Whether a sentence starts with its key.
pub fn is_listed(sentence: &str) -> bool {
    keys(sentence).first().is_some_and(Word::heads_line)
}

/// The choices that some sentences offer, each key once.
pub fn entries(sentences: &[String]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for entry in sentences.iter().flat_map(|sentence| in_sentence(sentence)) {
        match entries.iter_mut().find(|known| known.key.eq_ignore_ascii_case(&entry.key)) {
            Some(known) if entry.listed && !known.listed => *known = entry,
            Some(_) => {}
            None => entries.push(entry),
        }
    }
    entries
}

fn in_sentence(sentence: &str) -> Vec<Entry> {
    let keys = keys(sentence);
    let between = |at: usize| {
        let start = at.checked_sub(1).map_or(0, |before| keys[before].end);
        &sentence[start..keys.get(at).map_or(sentence.len(), |key| key.start)]
    };
    let empty = |at: usize| ["", "or"].contains(&gist(between(at)).as_str());
    let bare = keys.len() > 1 && (1..keys.len()).all(empty);
    let labels_lead = empty(keys.len());
    let entry = |(at, key): (usize, &Word<'_>)| {
        let rest_of_word = key.after().strip_prefix([')', ']']).filter(|rest| rest.starts_with(char::is_lowercase));
        let label = match rest_of_word {
            _ if bare => key.text().to_owned(),
            Some(_) if key.text().starts_with(char::is_alphabetic) && key.before().ends_with(['(', '[']) => {
                format!("{}{}", key.text(), &between(at + 1)[1..])
            }
            _ => between(if labels_lead { at } else { at + 1 }).to_owned(),
        };
        Entry { key: key.text().to_owned(), label, listed: !bare && !labels_lead && keys[0].heads_line() }
    };
    keys.iter().enumerate().map(entry).collect()
}
