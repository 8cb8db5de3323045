//! The end of a turn's output, with which a program asks for something.

use super::menu::{self, Entry};
use crate::frames::tokens::gist;
use crate::support::escape::quote;

/// The most sentences of one prompt.
const LONGEST: usize = 12;
/// Words that do not tell one question from another.
const FILLER: [&str; 32] = [
    "a",
    "an",
    "and",
    "answer",
    "choice",
    "choose",
    "enter",
    "for",
    "here",
    "if",
    "input",
    "make",
    "n",
    "no",
    "number",
    "one",
    "option",
    "or",
    "pick",
    "please",
    "press",
    "response",
    "select",
    "selection",
    "thanks",
    "the",
    "to",
    "type",
    "y",
    "yes",
    "you",
    "your",
];
/// Words of a prompt that gives every key a meaning.
const OPEN_ENDED: [&str; 5] = ["any other", "anything else", "otherwise", "any key", "anything but"];

/// What a program last asked.
#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// The last sentence, with the menu and the question that belong to it.
    pub sentences: Vec<String>,
    /// The sentence before those.
    pub lead: String,
    /// Identifies the question: it is the same each time that the program asks it. It is empty if the program waits
    /// without printing a word.
    pub signature: String,
    pub entries: Vec<Entry>,
}

impl Prompt {
    /// The prompt at the end of all that a turn `said`.
    pub fn read(said: &[String]) -> Self {
        let said = &said[said.len().saturating_sub(LONGEST)..];
        let mut start = said.len().saturating_sub(1);
        while start > 0 {
            let offers = said[..start].iter().rev().take_while(|sentence| menu::offers_key(sentence)).count();
            if offers > 0 && menu::entries(&said[start - offers..]).len() > 1 {
                start -= offers;
            } else if said[start..].iter().all(|sentence| is_filler(sentence)) {
                start -= 1;
            } else {
                break;
            }
        }
        let sentences = said[start..].to_vec();
        let lead = said[..start].last().cloned().unwrap_or_default();
        Self { signature: gist(&sentences.join(" ")), entries: menu::entries(&sentences), lead, sentences }
    }

    pub fn text(&self) -> String {
        self.sentences.join(" ")
    }

    /// Its text without the lines of its menu.
    pub fn question(&self) -> String {
        let asking = self.sentences.iter().filter(|sentence| !menu::is_listed(sentence));
        asking.map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// The prompt as a report quotes it.
    pub fn quoted(&self) -> String {
        if self.sentences.is_empty() { "a wait without a word".into() } else { quote(&self.text()) }
    }

    /// Whether it surely wants one of its keys, and no free value.
    pub fn is_menu(&self) -> bool {
        self.entries.iter().filter(|entry| entry.listed || entry.affirms().is_some()).count() > 1
    }

    /// Whether no key is wrong here, as in "y to go on, anything else to stop".
    pub fn is_open_ended(&self) -> bool {
        let text = gist(&format!("{} {}", self.lead, self.text()));
        OPEN_ENDED.iter().any(|words| text.contains(words))
    }

    /// Two keys that the prompt does not offer, of the same type as `valid`. For a menu of 1 to 3, they are `4` and
    /// `0`.
    pub fn invalid_keys(&self, valid: &str) -> Vec<String> {
        let offered = || self.entries.iter().map(|entry| entry.key.as_str()).chain([valid]);
        if valid.parse::<u8>().is_err() {
            let free = |key: &&str| !offered().any(|offered| offered.to_lowercase().starts_with(*key));
            return ["z", "k", "j", "w"].into_iter().filter(free).take(2).map(str::to_owned).collect();
        }
        let numbers = || offered().filter_map(|key| key.parse::<u8>().ok()).map(u32::from);
        let above = numbers().max().unwrap_or(0).max(if self.entries.len() > 1 { 0 } else { 6 }) + 1;
        // Never use a negative number, since a program that reads one character would take the minus sign as the key.
        let below = numbers().min().filter(|_| self.entries.len() > 1).and_then(|least| least.checked_sub(1));
        vec![above.to_string(), below.unwrap_or(above + 1).to_string()]
    }
}

fn is_filler(sentence: &str) -> bool {
    gist(sentence).split(' ').all(|word| word.len() < 2 || FILLER.contains(&word))
}
