//! Turns a value of the script into what this program wants for it: another key, or another spelling.

use super::super::asking::Asking;
use super::super::keys::{self, Key, LetterCase};
use super::super::questions::Field;
use super::super::{forms, words};
use super::{Decision, Matcher};
use crate::frames::tokens::tokens;
use crate::model::transcript::Lost;
use crate::play::dialogue::asides::{self, Aside};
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
        // Prefer the reference's own key if the program offers it too, unless another key's label shares a word with
        // the option. A matching initial or a matching yes is not enough.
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
            (None, option)
                if is_asked_alike && option.as_ref().is_none_or(|it| !self.shows_own_spelling(it, field)) =>
            {
                return text.clone();
            }
            (None, Some(option)) => self.key(asking, value, &option),
            (None, None) if field.options.is_empty() => {
                key_with_label(asking, text).or_else(|| self.converted(asking, value)).unwrap_or_else(|| text.clone())
            }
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

    /// Whether the program has shown its own word for an option that the reference's prompt does not show.
    fn shows_own_spelling(&self, option: &Key, field: &Field) -> bool {
        let mut spellings =
            LetterCase::ALL.into_iter().filter_map(|it| it.spelling(option, &field.options, self.literals));
        field.unlisted.iter().any(|key| key.is(&option.text))
            && spellings.any(|spelt| !option.is(&spelt) && self.listener.has_printed(&spelt))
    }

    /// The program's key for an option.
    fn key(&mut self, asking: &Asking, value: usize, option: &Key) -> String {
        let (text, field) = (&self.script.values[value].text, self.field(value));
        // The yes to `Quit?` is the no to `Again?`.
        if matches!(
            (field.aside, asking.aside),
            (Some(Aside::Again), Some(Aside::Stop)) | (Some(Aside::Stop), Some(Aside::Again))
        ) && let Some(key) = option.affirms.and_then(|affirms| asides::key_for(&asking.prompt, !affirms))
        {
            return key.to_owned();
        }
        if let Some(key) =
            option.affirms.filter(|_| field.aside == Some(Aside::Again)).and_then(|it| key_for_again(asking, it))
        {
            return key;
        }
        if let Some(key) = option.sides(&field.options).and_then(|sides| self.key_for_one_side(asking, sides)) {
            self.signs.relabelled |= key != *text;
            return key;
        }
        let same = asking.keys.iter().find(|key| key.is(text));
        let mut shown = self.key_among(&asking.keys, value);
        let is_labelled = |key: &Key| key.shares_label(option);
        if let Some((other, same)) = shown.zip(same).filter(|(other, same)| other != same) {
            // In a sentence, a label may stand before its key or after it. Only a list leaves no doubt.
            if other.is_listed && is_labelled(other) && keys::means_another(same, option, &field.options) {
                self.signs.relabelled = true;
            } else if self.takes(format!("labels {}", asking.last_words()), Decision::SameKeys) {
                shown = Some(same);
            }
        }
        let mut key = shown.filter(|_| shown != same).map_or_else(|| text.clone(), |key| key.text.clone());
        let has_other_label = |key: &Key| !key.meaning.is_empty() && !option.meaning.is_empty() && !is_labelled(key);
        let is_unlisted = field.unlisted.iter().any(|key| key.is(text));
        if shown.is_none_or(has_other_label) && asking.shows_keys && !is_unlisted {
            key = self.unexplained_key(asking, value, option, key);
        }
        // A program must take a key as its own prompt spells it, and in each spelling that the cases test.
        let is_as_shown = shown.is_some_and(|shown| shown.text == key);
        let is_known_sign = !key.contains(char::is_alphabetic) && (shown.is_some() || self.literals.contains(&key));
        if is_as_shown || field.tests_spelling || is_known_sign {
            return key;
        }
        self.spelling(option, &field.options, shown, &key).unwrap_or(key)
    }

    /// Chooses a key for an option that no label fits. `likeliest` is tried first, and then each key that does not mean
    /// another option.
    fn unexplained_key(&mut self, asking: &Asking, value: usize, option: &Key, likeliest: String) -> String {
        let is_free = |key: &&Key| !keys::means_another(key, option, &self.field(value).options);
        let others = asking.keys.iter().filter(is_free).map(|key| Guess::blind(Decision::Key(key.text.clone()), 3));
        let guesses = [Guess::worded(Decision::Key(likeliest.clone()), 0)].into_iter().chain(others).collect();
        let guess = self.decide(format!("key {} {}", option.text, asking.last_words()), guesses);
        let reason = format!("it is not clear which key at {} stands for {}", asking.quoted(), typed(&option.text));
        let unclear = Lost::at(&asking.prompt.text(), reason);
        if guess.blind {
            self.signs.guess.get_or_insert(unclear);
        } else if !asking.keys.iter().any(|key| key.is(&likeliest)) {
            self.signs.misfit.get_or_insert(unclear);
        }
        if let Decision::Key(key) = guess.value { key } else { likeliest }
    }

    /// Another spelling of `key`, if the dialect has one: as the prompt has `shown` it, or as the source has it.
    /// It is the likeliest guess if the source has the key only in that other letter case.
    fn spelling(&mut self, option: &Key, options: &[Key], shown: Option<&Key>, key: &str) -> Option<String> {
        let literals = self.literals;
        // If a program takes the other keys as they stand, nobody could guess that it wants `k` for `km`.
        let takes_others = options.iter().filter(|it| !it.is(key) && literals.contains(&it.text)).count() > 1;
        let is_secret = |spelt: &String| takes_others && spelt.len() < key.len() && !self.listener.has_printed(spelt);
        let in_source = |case: LetterCase| case.spelling(option, options, literals).filter(|spelt| !is_secret(spelt));
        let spelt = |case: LetterCase| shown.map(|it| it.text.clone()).or_else(|| in_source(case));
        let others: Vec<(LetterCase, String)> =
            LetterCase::ALL.into_iter().filter_map(|case| Some((case, spelt(case).filter(|it| it != key)?))).collect();
        if others.is_empty() {
            return None;
        }
        let is_literal = |text: &str| literals.iter().any(|literal| literal == text);
        let is_evident = |spelt: &str| spelt.eq_ignore_ascii_case(key) && is_literal(spelt) && !is_literal(key);
        let cost = |spelt: &str| if is_evident(spelt) { 0 } else { 1 };
        let cases = others.iter().map(|(case, spelt)| Guess::worded(Decision::Spelling(*case), cost(spelt)));
        let guesses = cases.chain([Guess::worded(Decision::Next, 0)]).collect();
        let decided = self.decide(format!("spelling {}", option.affirms.is_some()), guesses).value;
        others.into_iter().find(|(case, _)| decided == Decision::Spelling(*case)).map(|(_, spelt)| spelt)
    }

    /// Whether the dialect chooses `decision` at this fork. By default it does not.
    fn takes(&mut self, fork: String, decision: Decision) -> bool {
        self.decide(fork, vec![Guess::worded(Decision::Next, 0), Guess::worded(decision.clone(), 1)]).value == decision
    }

    /// The key to type where the script tests an invalid choice. If the script's key is valid in this program's menu,
    /// another invalid one is used.
    fn invalid_key(&self, asking: &Asking, value: usize) -> String {
        let (text, options) = (&self.script.values[value].text, &self.field(value).options);
        let is_valid = |key: &Key| key.is(text) && keys::counterpart(key, &asking.keys, options).is_some();
        let other = asking.keys.iter().any(is_valid).then(|| asking.prompt.invalid_keys(text).into_iter().next());
        other.flatten().unwrap_or_else(|| text.clone())
    }

    /// A value in another form, if the program shows that it may want one and the dialect takes it.
    fn converted(&mut self, asking: &Asking, value: usize) -> Option<String> {
        let (text, field) = (&self.script.values[value].text, self.field(value));
        let other = match field.is_named(&words::of("month")) {
            true => forms::month_name(text, self.literals),
            false => forms::percentage(text, &field.prompt, &asking.text),
        }?;
        self.takes(format!("form {}", self.script.values[value].field), Decision::Converted).then_some(other)
    }
}

/// The key that goes on or stops, at a prompt that stands for "again?" and offers no yes or no. Examples are
/// `Press Enter to roll again, or q to quit`, and a menu of `1. Roll` and `2. Exit`.
fn key_for_again(asking: &Asking, goes_on: bool) -> Option<String> {
    if asking.aside == Some(Aside::Pause) {
        return words::sentinel(&asking.text)
            .filter(|key| !key.is_empty())
            .map(|key| if goes_on { String::new() } else { key });
    }
    let quits = |key: &Key| words::of(words::QUIT)[0].is_in(&key.meaning);
    let [a, b] = &asking.keys[..] else { return None };
    let is_told = quits(a) != quits(b) && a.affirms.or(b.affirms).is_none();
    is_told.then(|| if quits(a) == goes_on { b } else { a }.text.clone())
}

/// The key of a menu whose labels are the values themselves: `2` for `12`, where the menu has `2. 12%`.
fn key_with_label(asking: &Asking, value: &str) -> Option<String> {
    let listed = || asking.listed.iter();
    let labelled = listed().find(|entry| tokens(&entry.label).any(|token| token.text.eq_ignore_ascii_case(value)))?;
    (listed().count() > 1 && listed().all(|entry| entry.key != value)).then(|| labelled.key.clone())
}
