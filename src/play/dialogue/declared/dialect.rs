//! A program's dialect: what its prompts ask for, and how it wants the replies typed.

use std::collections::{BTreeMap, BTreeSet};

use super::guess::Form;
use crate::model::transcript::Layout;

/// What a prompt is for.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// It asks for the dialogue's input with this index.
    Asks(usize),
    /// The prompt is an extra question, which the assignment does not declare.
    Aside { name: String, reply: String },
}

/// The position in a script at which a prompt appears. One menu can mean different things at different positions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    /// The input that the script gives next.
    pub wanted: Option<usize>,
    /// The input and the option that the script has just chosen.
    pub chosen: Option<(usize, usize)>,
    /// The script has just made a move in a game of marks, such as tic-tac-toe.
    pub playing: bool,
}

/// A prompt that was met, and what it was taken for.
#[derive(Debug, Clone)]
pub struct Met {
    pub signature: String,
    pub place: Place,
    pub role: Role,
    /// The program adds this prompt only for some values, and the reply is known to work only for those that were
    /// tried.
    pub shaky: bool,
}

/// One program's prompts, and the replies that it takes.
#[derive(Debug, Clone, Default)]
pub struct Dialect {
    pub prompts: Vec<Met>,
    /// What to type for an option, keyed by the prompt's signature, the input and the option.
    pub keys: BTreeMap<(String, usize, usize), Form>,
    /// How to type the values of each input, keyed by the input's index.
    pub forms: BTreeMap<usize, Form>,
    /// The signatures of the prompts for a later line of a form, by the input and the line.
    pub later: BTreeMap<(usize, usize), BTreeSet<String>>,
    /// The program is assumed to play a game of marks. `layout` is set once its board has been found.
    pub on_board: bool,
    pub layout: Option<Layout>,
    /// All of this in words, for the report.
    pub account: Vec<String>,
}

impl Dialect {
    /// The prompt as it was met at this place, or else at any.
    pub fn met(&self, signature: &str, place: Place) -> Option<&Met> {
        let same = || self.prompts.iter().filter(|met| met.signature == signature);
        same().find(|met| met.place == place).or_else(|| same().find(|_| !signature.is_empty()))
    }

    /// Whether a prompt for this input is known.
    pub fn knows(&self, input: usize) -> bool {
        self.prompts.iter().any(|met| met.role == Role::Asks(input))
    }

    /// The keys that choose the options of an input at one prompt.
    pub fn keys_at(&self, signature: &str, input: usize) -> Vec<&str> {
        let here = self.keys.iter().filter(|((at, of, _), _)| at == signature && *of == input);
        here.map(|(_, form)| form.lines[0].as_str()).collect()
    }

    pub fn note(&mut self, sentence: String) {
        if !self.account.contains(&sentence) {
            self.account.push(sentence);
        }
    }
}
