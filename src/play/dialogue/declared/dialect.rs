//! What is known about talking to one program.

use std::collections::{BTreeMap, BTreeSet};

use super::guess::Form;
use crate::model::transcript::Layout;

/// What a prompt is for.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// It asks this question of the assignment.
    Asks(usize),
    /// It is a question of the program's own.
    Aside { name: String, reply: String },
}

/// Where in a script a prompt comes. One menu can mean two things at two places.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    /// The question that the script answers next.
    pub wanted: Option<usize>,
    /// The question and the option that it has just chosen.
    pub chosen: Option<(usize, usize)>,
    /// It has just made a move in a game of marks.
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

/// One program's prompts, and the answers that it takes.
#[derive(Debug, Clone, Default)]
pub struct Dialect {
    pub prompts: Vec<Met>,
    /// By the prompt's signature, the question and the option.
    pub keys: BTreeMap<(String, usize, usize), Form>,
    /// By the question.
    pub forms: BTreeMap<usize, Form>,
    /// The signatures of the prompts for a later line of a form, by the question and the line.
    pub later: BTreeMap<(usize, usize), BTreeSet<String>>,
    /// The program is taken to play a game of marks. Its layout is known once that has been seen.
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

    /// Whether a prompt for this question is known.
    pub fn knows(&self, question: usize) -> bool {
        self.prompts.iter().any(|met| met.role == Role::Asks(question))
    }

    /// The keys that choose the options of a question at one prompt.
    pub fn keys_at(&self, signature: &str, question: usize) -> Vec<&str> {
        let here = self.keys.iter().filter(|((at, of, _), _)| at == signature && *of == question);
        here.map(|(_, form)| form.lines[0].as_str()).collect()
    }

    pub fn note(&mut self, sentence: String) {
        if !self.account.contains(&sentence) {
            self.account.push(sentence);
        }
    }
}
