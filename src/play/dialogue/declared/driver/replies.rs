//! Chooses what the player types for an option or for values. The instructor's setting comes first, then what was
//! learnt earlier, and then a guess.

use super::{Driver, but};
use crate::frames::dialogue::prompt::Prompt;
use crate::play::dialogue::declared::guess::{self, Deviation, Form};
use crate::play::dialogue::declared::notation::{self, Board};
use crate::play::dialogue::search::Guess;
use crate::play::dialogue::typed;

impl Driver<'_> {
    /// The key for an option at this prompt.
    pub(super) fn key(&mut self, prompt: &Prompt, at: usize, option: usize) -> Option<Form> {
        let input = &self.follower.dialogue.inputs[at];
        let (place, name) = ((prompt.signature.clone(), at, option), &input.options[option].name);
        if let Some(known) = self.dialect.keys.get(&place) {
            return Some(known.clone());
        }
        let guesses = match self.follower.settled.form(prompt, &input.name, Some(name)) {
            Some(told) => vec![Guess::worded(told, 0)],
            None => guess::keys(input, option, prompt, &self.dialect.keys_at(&prompt.signature, at)),
        };
        let guesses = self.as_worded(guesses);
        let meant = format!("`{} {name}`", input.name);
        let form = self.decide(guesses, || format!("no key was found for {meant} at {}", prompt.quoted()))?.value;
        self.dialect.note(format!("At {}, {} means {meant}{}.", prompt.quoted(), typed(&form.lines[0]), but(&form)));
        self.dialect.keys.insert(place, form.clone());
        Some(form)
    }

    /// If the assignment compares values, drops the guesses that contradict the program's own prompts. Typing the
    /// values in swapped order would hide that the program uses them swapped.
    fn as_worded(&self, mut guesses: Vec<Guess<Form>>) -> Vec<Guess<Form>> {
        if self.follower.assignment.compares_values() {
            guesses.retain(|it| !matches!(it.value.deviation, Some(Deviation::OtherOrder | Deviation::KeyMeansOther)));
        }
        guesses
    }

    /// The board, if this input asks for one of its squares.
    pub(super) fn board(&self, at: usize) -> Option<Board<'_>> {
        let square = self.follower.dialogue.inputs[at].square()?;
        Some(Board { square, shape: self.follower.assignment.board()?, cells: self.standing.as_deref() })
    }

    /// How the values of an input are typed.
    pub(super) fn form(&mut self, prompt: &Prompt, at: usize) -> Option<Form> {
        if let Some(known) = self.dialect.forms.get(&at) {
            return Some(known.clone());
        }
        let input = &self.follower.dialogue.inputs[at];
        let told = self.follower.settled.form(prompt, &input.name, None);
        let guesses = match self.board(at) {
            Some(board) => notation::forms(input, prompt, board, &self.page),
            None => guess::forms(input, prompt),
        };
        let guesses = self.as_worded(guesses);
        let form = told.or_else(|| Some(self.decide(guesses, String::new)?.value))?;
        let lines: Vec<String> = form.lines.iter().map(|line| typed(line)).collect();
        let short = if form.short { " without its ending" } else { "" };
        let lines = format!("{}{short}", lines.join(", then "));
        self.dialect.note(match form.deviation {
            Some(other) if other.is_other_notation() => format!("At {}, {other} ({lines}).", prompt.quoted()),
            _ => format!("At {}, it takes {lines}{}.", prompt.quoted(), but(&form)),
        });
        self.dialect.forms.insert(at, form.clone());
        Some(form)
    }
}
