//! The turns of one run, and how it ended.

mod call;
mod draws;
mod ending;
mod layout;
mod player;

use std::collections::BTreeMap;

pub use call::CallResult;
pub use draws::{Draw, DrawKind, Draws};
pub use ending::{Ending, Limit};
pub use layout::Layout;
pub use player::{DialectNote, Lost, Rule};

/// What was typed to start a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// A line, without its Enter.
    Line(String),
    /// End of input (Ctrl-D).
    End,
}

/// One typed line and all that the program printed until it waited again.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Turn {
    /// `None` in turn 0.
    pub input: Option<Input>,
    /// The step of the script that this turn serves, from 1; 0 before the first. A step can take
    /// several turns, and two transcripts are compared step by step.
    pub step: usize,
    /// The rule that chose the input, if the step did not give it.
    pub rule: Option<Rule>,
    pub output: Vec<u8>,
    /// Standard error, where the case keeps it apart.
    pub errors: Vec<u8>,
    /// What the line gave, in a `.calls` case.
    pub result: Option<CallResult>,
}

/// What a referee concluded about one thing that it checks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    /// The name by which a criterion asks for this verdict.
    pub check: String,
    pub passed: bool,
    /// What went wrong, in words for the student.
    pub message: String,
    /// The turn that shows it.
    pub turn: usize,
    /// What that turn should have printed, if the referee can say.
    pub expected: Option<String>,
}

/// One run of one case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transcript {
    pub turns: Vec<Turn>,
    pub ending: Ending,
    /// How many steps of the script the program never read.
    pub unread: usize,
    /// The kernel could not tell when the program waited, so some output may be recorded one turn late.
    pub inexact: bool,
    /// The files that the program left in its folder. Only those that the rubric checks are kept.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What the player learnt about how the program takes its input.
    pub dialect: Vec<DialectNote>,
    /// What the player learnt about how the program draws its board.
    pub layout: Option<Layout>,
    pub verdicts: Vec<Verdict>,
    /// Why the player could not follow the program to the end of the script.
    pub lost: Option<Lost>,
    /// The random values that the program asked for, if it was watched.
    pub draws: Draws,
}

impl Transcript {
    /// A transcript with nothing but turns and an ending.
    pub fn new(turns: Vec<Turn>, ending: Ending) -> Self {
        Self {
            turns,
            ending,
            unread: 0,
            inexact: false,
            files: BTreeMap::new(),
            dialect: Vec::new(),
            layout: None,
            verdicts: Vec::new(),
            lost: None,
            draws: Draws::default(),
        }
    }

    /// The run of a program that reads `script` to its end, and only then prints.
    pub fn of_output(script: &[String], output: Vec<u8>) -> Self {
        let inputs = [None].into_iter().chain(script.iter().cloned().map(Input::Line).map(Some));
        let mut turns: Vec<Turn> =
            inputs.zip(0..).map(|(input, step)| Turn { input, step, ..Turn::default() }).collect();
        turns.push(Turn { input: Some(Input::End), step: turns.len(), output, ..Turn::default() });
        Self::new(turns, Ending::Exited(0))
    }

    /// How the run ended, as a phrase that follows "the program".
    pub fn ending_in_words(&self) -> String {
        match self.unread {
            0 => self.ending.to_string(),
            unread => format!("{}, with {} of input left", self.ending, crate::support::escape::count(unread, "line")),
        }
    }
}
