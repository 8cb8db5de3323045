//! Reads the prompts of one run, whether the reference's or a student's.

use std::collections::HashSet;

use framegrade_judge::values::lexicon::Class;

use super::keys::{self, Key};
use super::words::{self, Word};
use crate::frames::dialogue::acts::Reader;
use crate::frames::dialogue::menu::{self, Entry};
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::screen;
use crate::frames::tokens::gist;
use crate::play::dialogue::asides::{self, Aside};
use crate::support::escape::quote;

/// So many bytes at the end of a turn's output are read for its prompt.
const LONGEST: usize = 2 << 10;
/// So many lines before a prompt are read for a menu whose lines have no words.
const MOST_ENTRIES: usize = 12;

/// What a program asks when it waits.
#[derive(Debug, Clone, Default)]
pub struct Asking {
    pub prompt: Prompt,
    /// The prompt's signature, without the typed words that it repeats: `Price of tea:` after `tea` gives `price of`.
    pub signature: String,
    /// The question, without the lines of a menu.
    pub text: String,
    pub words: Vec<Word>,
    /// The keys that it offers, or those of the last menu if it shows none.
    pub keys: Vec<Key>,
    /// The lines of a menu in this turn's output, even if their labels are bare numbers.
    pub listed: Vec<Entry>,
    /// The keys stand in this turn's output.
    pub shows_keys: bool,
    /// It lists its keys, each at the head of a line.
    pub is_menu: bool,
    pub aside: Option<Aside>,
    /// The turn printed more than the prompt.
    pub replies: bool,
    /// The turn has a word such as "invalid".
    pub refuses: bool,
}

impl Asking {
    /// A placeholder for a prompt that is never printed. `name` serves as its signature.
    pub fn unspoken(name: &str) -> Self {
        Self { signature: name.to_owned(), ..Self::default() }
    }

    /// The signature of its last sentence, which a result that is printed before it cannot change.
    pub fn last_words(&self) -> String {
        self.prompt.sentences.last().map(|last| gist(last)).unwrap_or_default()
    }

    /// The prompt as a report quotes it. `(y/n)` is quoted with the question before it.
    pub fn quoted(&self) -> String {
        let Prompt { lead, .. } = &self.prompt;
        if lead.ends_with('?') { quote(&format!("{lead} {}", self.prompt.text())) } else { self.prompt.quoted() }
    }
}

/// Reads one turn after another.
pub struct Listener<'a> {
    reader: &'a Reader,
    /// The string literals of the program's source.
    literals: &'a [String],
    typed: Vec<String>,
    /// The words that the program has printed.
    printed: HashSet<String>,
    /// A menu may be printed once, and chosen from later.
    menu: Vec<Key>,
    /// What the program has said to type in order to end its input. It may say so only once, at its start.
    pub sentinel: Option<String>,
}

impl<'a> Listener<'a> {
    pub fn new(reader: &'a Reader, literals: &'a [String]) -> Self {
        Self { reader, literals, typed: Vec::new(), printed: HashSet::new(), menu: Vec::new(), sentinel: None }
    }

    /// Keeps what later prompts may depend on: the words of these lines, and a sentinel that they name.
    pub fn remember(&mut self, lines: &[String]) {
        self.sentinel = lines.iter().rev().find_map(|line| words::sentinel(line)).or(self.sentinel.take());
        self.printed.extend(gist(&lines.join(" ")).split(' ').map(str::to_owned));
    }

    pub fn has_printed(&self, word: &str) -> bool {
        self.printed.contains(&gist(word))
    }

    pub fn note_typed(&mut self, line: &str) {
        self.typed.extend(gist(line).split(' ').filter(|word| !word.is_empty()).map(str::to_owned));
    }

    pub fn read(&mut self, output: &[u8]) -> Asking {
        let output = &output[output.len().saturating_sub(LONGEST)..];
        let (said, lines) = (self.reader.words(output), screen::lines(output));
        let mut prompt = without_statement(Prompt::read(&said));
        prompt.entries = keys::heading_lines(&prompt.sentences).unwrap_or(prompt.entries);
        self.remember(&lines);
        let last_lines = &lines[lines.len().saturating_sub(MOST_ENTRIES)..];
        let listed: Vec<String> =
            said.iter().filter(|sentence| menu::is_listed(sentence) && has_word(sentence)).cloned().collect();
        let mut menu = keys::offered(&keys::heading_lines(&listed).unwrap_or_else(|| menu::entries(&listed)), "");
        if menu.len() < 2 {
            menu = keys::offered(&keys::heading_lines(last_lines).unwrap_or_default(), "");
        }
        if menu.len() < 2 {
            // A menu of signs has no sentences that start with a key: `Add (+)`, `Subtract (-)`, `Multiply (*)`.
            let worded = lines.iter().filter(|line| !line.contains(char::is_numeric)).map(String::as_str);
            menu = Some(keys::signs(&worded.collect::<Vec<_>>().join(" ")))
                .filter(|it| it.len() > 2 && it[0].text == "+")
                .unwrap_or_default();
        }
        if menu.is_empty() {
            menu = keys::trailing(&lines.join(" "));
        }
        // Signs such as `+ - * /` are no sentences, so the lines of the prompt are read whole.
        let first = prompt.sentences.first().and_then(|first| lines.iter().rposition(|line| line.contains(first)));
        let entries: Vec<Entry> = prompt.entries.iter().filter(|entry| !self.is_computed(entry)).cloned().collect();
        let mut keys = keys::offered(&entries, &lines[first.unwrap_or(lines.len())..].join(" "));
        let shows_keys = !keys.is_empty() || !menu.is_empty();
        if !menu.is_empty() {
            self.menu = menu;
        }
        if keys.is_empty() {
            keys.clone_from(&self.menu);
        }
        let is_menu = prompt.entries.iter().filter(|entry| entry.listed && has_word(&entry.label)).count() > 1;
        let ends_in_mark = lines.last().is_some_and(|line| !line.contains(char::is_alphabetic));
        let own_lines = if is_menu { lines.len() - first.unwrap_or(0) } else { 1 + usize::from(ends_in_mark) };
        let question = if prompt.is_menu() { prompt.question() } else { prompt.text() };
        let text = format!("{} {question}", asides::question_before(&prompt));
        let aside = match Aside::of(&prompt) {
            Some(Aside::Confirmation) if words::asks_if_finished(&text) => Some(Aside::Stop),
            aside => aside,
        };
        Asking {
            signature: prompt.signature.split(' ').filter(|word| !self.is_echo(word)).collect::<Vec<_>>().join(" "),
            words: words::of(&text),
            text,
            keys,
            listed: keys::numbered(last_lines),
            shows_keys,
            aside,
            replies: lines.len() > own_lines,
            is_menu,
            refuses: words::has(Class::Refusal, &said.join(" ")),
            prompt,
        }
    }

    /// Whether a key within a sentence is really a value, as the 2 of `Convert 2 m to?` is. The source has no such text.
    fn is_computed(&self, entry: &Entry) -> bool {
        !entry.listed && !self.literals.is_empty() && self.literals.iter().all(|text| !text.contains(&entry.key))
    }

    fn is_echo(&self, word: &str) -> bool {
        let is_literal = || self.literals.iter().any(|text| gist(text).split(' ').any(|own| own == word));
        !self.literals.is_empty() && self.typed.iter().any(|typed| typed == word) && !is_literal()
    }
}

/// A prompt as vague as `Choice:` is read with the sentence before it. That sentence is left out again if it only
/// reports something, as `Balance: 5` does. Otherwise each result would turn `Choice:` into another question.
fn without_statement(prompt: Prompt) -> Prompt {
    let [first, rest @ ..] = &prompt.sentences[..] else { return prompt };
    let reports = first.ends_with(|last: char| last == '.' || last == '!' || last.is_ascii_digit())
        && !words::has(Class::Request, first)
        && !menu::offers_key(first);
    if reports && rest.iter().any(|sentence| has_word(sentence)) {
        Prompt { lead: first.clone(), ..Prompt::read(rest) }
    } else {
        prompt
    }
}

/// Whether a text has a word, which a row such as `7 x 2 = 14` has not.
fn has_word(text: &str) -> bool {
    gist(text).split(' ').any(|word| word.chars().count() > 1)
}

/// The last line of some output, as it was printed.
pub fn last_line(output: &[u8]) -> &[u8] {
    output.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default()
}
