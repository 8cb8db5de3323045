//! Orders what a prompt may be for, by what is known of the program and by the wording.

use super::customs::{Customs, MOVES, ONWARD};
use super::dialect::{Dialect, Met, Place, Role};
use super::guess;
use super::notation;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::intention::{Intention, Reply};
use crate::model::assignment::{Dialogue, ReplyRule};
use crate::play::dialogue::asides::Aside;
use crate::play::dialogue::search::Guess;

/// The cost of guessing that a prompt is an extra question which no rule describes.
const UNHEARD_OF: u32 = 6;

/// A prompt, and all that bears on its role.
pub struct Situation<'a> {
    pub dialogue: &'a Dialogue,
    pub reply_rules: &'a [ReplyRule],
    /// The built-in replies for board games. They are present only in a game of marks.
    pub customs: Option<&'a Customs>,
    pub dialect: &'a Dialect,
    pub prompt: &'a Prompt,
    pub place: Place,
    /// The intention that was served last.
    pub last: Option<&'a Intention>,
    /// The program is known to accept the replies as they are typed, so an unfamiliar prompt after a reply is taken
    /// as asking again.
    pub trusted: bool,
}

/// The replies of the first rule that fits a prompt.
pub fn by_rule<'a>(reply_rules: impl IntoIterator<Item = &'a ReplyRule>, prompt: &Prompt) -> Vec<Role> {
    fitting(reply_rules, prompt, &prompt.question())
}

/// Like [`by_rule`], for the built-in rules of board games. These also match a prompt that is only its keys, such as `X
/// or O?`.
pub fn by_custom<'a>(reply_rules: impl IntoIterator<Item = &'a ReplyRule>, prompt: &Prompt) -> Vec<Role> {
    fitting(reply_rules, prompt, &if prompt.is_menu() { prompt.question() } else { prompt.text() })
}

fn fitting<'a>(reply_rules: impl IntoIterator<Item = &'a ReplyRule>, prompt: &Prompt, text: &str) -> Vec<Role> {
    let Some(rule) = reply_rules.into_iter().find(|rule| rule.fits(text)) else { return Vec::new() };
    let aside = |reply: &String| Role::Aside { name: rule.name.clone(), reply: guess::in_its_terms(prompt, reply) };
    rule.replies.iter().map(aside).collect()
}

pub fn own_menu(key: &str) -> Role {
    Role::Aside { name: "menu".into(), reply: key.to_owned() }
}

impl Situation<'_> {
    pub fn roles(&self) -> Vec<Guess<Role>> {
        match self.dialect.met(&self.prompt.signature, self.place) {
            Some(met) if met.place == self.place => vec![Guess::worded(met.role.clone(), 0)],
            Some(met) => (0..).zip(self.second_role(met).into_iter().chain([met.role.clone()])).map(ranked).collect(),
            None => self.first_roles(),
        }
    }

    fn has_just_given(&self, input: usize) -> bool {
        self.last.is_some_and(|last| last.input == input)
    }

    fn offers_directions(&self, input: usize) -> bool {
        self.dialogue.inputs[input].square().is_some() && notation::direction_keys(self.prompt).is_some()
    }

    /// Whether this prompt could ask for that input. A menu cannot ask for free values, unless it offers directions.
    fn may_ask(&self, input: usize) -> bool {
        !self.dialogue.inputs[input].options.is_empty() || !self.prompt.is_menu() || self.offers_directions(input)
    }

    /// A menu that is met again at another place may serve there too, as a main menu does after a game.
    fn second_role(&self, met: &Met) -> Option<Role> {
        let asked_again = met.place.wanted.is_some_and(|input| self.has_just_given(input));
        if asked_again || self.prompt.entries.len() < 2 || self.last.is_some_and(|last| last.reply == Reply::Invalid) {
            return None;
        }
        let named = |wanted: &usize| {
            let input = &self.dialogue.inputs[*wanted];
            !input.options.is_empty() && input.is_named_in(&self.prompt.text())
        };
        self.place.wanted.filter(named).map(Role::Asks).or_else(|| self.same_choice())
    }

    /// The entry that repeats the choice just made: after "no more games", a main menu's "Quit".
    fn same_choice(&self) -> Option<Role> {
        let (input, option) = self.place.chosen.filter(|_| self.place.wanted.is_none())?;
        let words = &self.dialogue.inputs[input].options[option].words;
        let entry = self.prompt.entries.iter().find(|entry| entry.listed && words.is_match(&entry.label))?;
        Some(own_menu(&entry.key))
    }

    fn first_roles(&self) -> Vec<Guess<Role>> {
        let mut by_rules = by_rule(self.reply_rules, self.prompt);
        let customs = self.customs.filter(|_| !self.prompt.is_menu());
        by_rules
            .extend(by_custom(customs.into_iter().flat_map(|it| it.opening.iter().chain([&it.pause])), self.prompt));
        let mut guesses: Vec<_> = (0..).zip(by_rules).map(ranked).collect();
        let ruled = u32::from(!guesses.is_empty());
        let text = self.prompt.text();
        let asks = |at: usize| {
            let input = &self.dialogue.inputs[at];
            let moves = self.customs.is_some() && input.square().is_some() && MOVES.is_match(&text);
            (moves || input.is_named_in(&text) || self.offers_directions(at)) && self.may_ask(at)
        };
        guesses.extend(self.place.wanted.filter(|&at| asks(at)).map(|at| Guess::worded(Role::Asks(at), ruled)));
        guesses.extend(self.same_choice().map(|role| Guess::worded(role, 1)));
        if let Some(aside) = Aside::of(self.prompt).filter(|_| guesses.is_empty() && self.customs.is_none()) {
            let reply = aside.replies(self.prompt, self.place.wanted.is_some(), &[]).swap_remove(0);
            let is_declared = (0..self.dialogue.inputs.len()).any(asks);
            guesses.extend((!is_declared).then(|| Guess::worded(Role::Aside { name: aside.name().into(), reply }, 2)));
        }
        if self.place.wanted.is_some() {
            let onward = |label: &str| {
                self.dialogue.onward.as_ref().is_some_and(|onward| onward.is_match(label))
                    || (self.customs.is_some() && ONWARD[0].is_match(label) && !ONWARD[1].is_match(label))
            };
            let cost = if self.prompt.is_menu() { 1 } else { 2 };
            let entries = self.prompt.entries.iter().filter(|entry| onward(&entry.label));
            guesses.extend(entries.map(|entry| Guess::worded(own_menu(&entry.key), cost)));
        }
        let others = (0..self.dialogue.inputs.len()).filter(|&at| Some(at) != self.place.wanted && asks(at));
        for other in others {
            if !self.dialect.knows(other) {
                guesses.push(Guess::worded(Role::Asks(other), 2));
            } else if self.has_just_given(other) {
                guesses.push(Guess::worded(Role::Asks(other), 3));
            }
        }
        guesses.extend(self.place.wanted.map(|wanted| self.unworded(wanted)).unwrap_or_default());
        guesses
    }

    /// What is left to try when the words of the prompt itself do not help.
    fn unworded(&self, wanted: usize) -> Vec<Guess<Role>> {
        let input = &self.dialogue.inputs[wanted];
        let fits = self.may_ask(wanted);
        let asked_again = self.trusted && fits && self.has_just_given(wanted);
        let mut guesses = vec![match asked_again || (fits && input.is_named_in(&self.prompt.lead)) {
            true => Guess::worded(Role::Asks(wanted), 1),
            // In a game of marks, make this guess expensive. Otherwise every notation would be tried on the menu before
            // any of its entries.
            false if !fits && self.customs.is_some() => Guess::blind(Role::Asks(wanted), 2 * UNHEARD_OF),
            false => Guess::blind(Role::Asks(wanted), 3),
        }];
        let keys = self.prompt.entries.iter().map(|entry| entry.key.as_str());
        // A game of marks has many notations to try. Make the common replies cheaper there, so that an unknown prompt
        // gets one early.
        let (common, least, step) = match self.customs.filter(|_| !self.prompt.is_menu()) {
            Some(_) => (["1", "", "y"], UNHEARD_OF / 2 + 1, 2),
            None => (["", "1", "y"], UNHEARD_OF, 1),
        };
        let replies = keys.chain(common.into_iter().filter(|_| !self.prompt.is_menu()));
        let least = if self.prompt.is_menu() { UNHEARD_OF / 2 } else { least };
        guesses.extend((least..).step_by(step).zip(replies).map(|(cost, reply)| Guess::blind(own_menu(reply), cost)));
        guesses
    }
}

fn ranked((cost, role): (u32, Role)) -> Guess<Role> {
    Guess::worded(role, cost)
}
