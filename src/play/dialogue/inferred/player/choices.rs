//! Turns a value of the script into what this program wants for it: another key, or another spelling.

use super::super::asking::Asking;
use super::super::keys::{self, Key, LetterCase};
use super::super::words;
use super::{Decision, Matcher};
use crate::model::transcript::Lost;
use crate::play::dialogue::search::Guess;
use crate::play::dialogue::typed;
use crate::support::escape::quote;

impl Matcher<'_> {
    /// The option that a value chooses. One that ends the reference's loop also means "quit".
    fn option(&self, value: usize) -> Option<Key> {
        let mut option = self.field(value).option(&self.script.values[value].text)?.clone();
        if self.line(value).is_closing {
            option.meaning.extend(words::of(words::QUIT));
        }
        Some(option)
    }

    fn key_among<'k>(&self, offered: &'k [Key], value: usize) -> Option<&'k Key> {
        let (option, options) = (self.option(value)?, &self.field(value).options);
        let same = offered.iter().find(|key| key.is(&option.text) && !keys::means_another(key, &option, options));
        let by_label = keys::counterpart(&option, options, offered);
        // An initial or a yes is too little to give up a key that the program offers too.
        by_label.filter(|key| same.is_none() || key.meaning.iter().any(|word| word.is_in(&option.meaning))).or(same)
    }

    pub(super) fn offers_key_for(&self, asking: &Asking, value: usize) -> bool {
        self.key_among(&asking.keys, value).is_some()
    }

    /// Whether the menu at which the program last asked for this field has a key for the value.
    pub(super) fn has_key_for(&self, value: usize) -> bool {
        self.menus.get(&self.script.values[value].field).is_some_and(|menu| self.key_among(menu, value).is_some())
    }

    /// What to type at this prompt for a value.
    pub(super) fn in_its_terms(&mut self, asking: &Asking, value: usize) -> String {
        let (text, field) = (&self.script.values[value].text, self.field(value));
        let is_asked_alike = asking.signature == self.line(value).signature && asking.keys == self.line(value).keys;
        let settled = self.settled.key(&asking.prompt, text);
        if !field.options.is_empty() {
            self.menus.insert(self.script.values[value].field, asking.keys.clone());
        }
        let own = match (settled, self.option(value)) {
            (Some(settled), _) => settled.to_owned(),
            _ if is_asked_alike => return text.clone(),
            (None, Some(option)) => self.key(asking, value, &option),
            (None, None) if field.options.is_empty() => self.month(value),
            (None, None) => self.invalid_key(asking, value),
        };
        self.signs.has_own_words = true;
        if own != *text {
            let (prompt, asked) = (asking.quoted(), quote(&field.prompt));
            let sentence =
                format!("At {prompt}, it got {}, its own way to say {} at {asked}.", typed(&own), typed(text));
            self.note(format!("key {} {text}", asking.signature), sentence);
        }
        own
    }

    fn key(&mut self, asking: &Asking, value: usize, option: &Key) -> String {
        let (text, field) = (&self.script.values[value].text, self.field(value));
        let shown = self.key_among(&asking.keys, value);
        let same = asking.keys.iter().find(|key| key.is(text));
        let is_labelled = |key: &Key| key.meaning.iter().any(|word| word.is_in(&option.meaning));
        self.signs.relabelled |= shown.is_some_and(is_labelled)
            && same.is_some_and(|same| keys::means_another(same, option, &field.options));
        let mut key = shown.map(|key| key.text.clone()).filter(|_| shown != same).unwrap_or_else(|| text.clone());
        // A key with no label that fits may still be the one, and so may each of the others.
        let has_other_label = |key: &Key| !key.meaning.is_empty() && !option.meaning.is_empty() && !is_labelled(key);
        let is_unlisted = field.unlisted.iter().any(|key| key.is(text));
        if shown.is_none_or(has_other_label) && asking.shows_keys && !is_unlisted {
            let is_free = |key: &&Key| !keys::means_another(key, option, &field.options);
            let others = asking.keys.iter().filter(is_free).map(|key| Guess::blind(Decision::Key(key.text.clone()), 3));
            let guesses = [Guess::worded(Decision::Key(key.clone()), 0)].into_iter().chain(others).collect();
            let guess = self.decide(format!("key {text} {}", asking.signature), guesses);
            let reason = format!("it is not clear which key at {} stands for {}", asking.quoted(), typed(text));
            let sign = match guess.blind {
                true => Some(&mut self.signs.guessed_key),
                false => shown.is_none().then_some(&mut self.signs.misfit),
            };
            sign.map(|sign| sign.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason)));
            if let Decision::Key(decided) = guess.value {
                key = decided;
            }
        }
        // A program must take a key as its own prompt spells it, and in each spelling that the cases test.
        let is_as_shown = shown.is_some_and(|shown| shown.text == key);
        if is_as_shown || field.tests_spelling || !key.contains(char::is_alphabetic) {
            return key;
        }
        let spelling =
            |case: LetterCase| shown.map(|key| key.text.clone()).or_else(|| case.spelling(option, self.literals));
        let spellings = LetterCase::ALL.map(spelling);
        let cases =
            LetterCase::ALL.into_iter().zip(&spellings).filter(|(_, it)| it.as_ref().is_some_and(|it| *it != key));
        let others = cases.map(|(case, _)| Guess::worded(Decision::Spelling(case), 1));
        let guesses: Vec<_> = [Guess::worded(Decision::Next, 0)].into_iter().chain(others).collect();
        if guesses.len() == 1 {
            return key;
        }
        match self.decide("spelling".into(), guesses).value {
            Decision::Spelling(case) => spellings[case as usize].clone().unwrap_or(key),
            _ => key,
        }
    }

    /// A key that the reference refuses must not be one that this program offers.
    fn invalid_key(&self, asking: &Asking, value: usize) -> String {
        let (text, options) = (&self.script.values[value].text, &self.field(value).options);
        let is_valid = |key: &Key| key.is(text) && keys::counterpart(key, &asking.keys, options).is_some();
        let other = asking.keys.iter().any(is_valid).then(|| asking.prompt.invalid_keys(text).into_iter().next());
        other.flatten().unwrap_or_else(|| text.clone())
    }

    /// A program may want a month's name where the reference takes its number.
    fn month(&mut self, value: usize) -> String {
        let text = &self.script.values[value].text;
        let is_month = self.field(value).is_named(&words::of("month"));
        let Some(name) = is_month.then(|| keys::month_name(text, self.literals)).flatten() else { return text.clone() };
        let guesses = vec![Guess::worded(Decision::Next, 0), Guess::worded(Decision::MonthNames, 1)];
        if self.decide("months".into(), guesses).value == Decision::MonthNames { name } else { text.clone() }
    }
}
