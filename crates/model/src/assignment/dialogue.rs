//! The `[dialogue]` table of `assignment.toml`: what a program may ask, and how to tell that an answer worked.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AssignmentFile, GridShape, Name, Pattern};

/// How a program whose dialogue is free may ask for things.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialogue {
    /// What the spec has every program ask. A line of a script starts with the name of one.
    #[serde(default, rename = "question")]
    pub questions: Vec<Question>,
    /// What is tried on each program, in this order, to learn its dialect. A script may say `reach NAME`.
    #[serde(default, rename = "goal")]
    pub goals: Vec<Goal>,
    /// Matches the entry that leads on, in a menu of the program's own.
    pub onward: Option<Pattern>,
    /// The cells of a grid that programs may draw in their instructions. It is never taken for the one in play.
    pub illustration: Option<String>,
}

/// Something that a program asks: give `option`s or `field`s.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// One word, its name in scripts.
    pub name: Name,
    /// What is asked for, in words that follow "ask for" in feedback.
    pub about: String,
    /// Matches a prompt that likely asks it, beside the words of its options and fields.
    pub words: Option<Pattern>,
    /// A step that answers it is passed over if the program asks another question instead.
    #[serde(default)]
    pub optional: bool,
    /// The choices of a menu.
    #[serde(default, rename = "option")]
    pub options: Vec<MenuOption>,
    /// The values that are typed, in the order in which scripts give them.
    #[serde(default, rename = "field")]
    pub fields: Vec<Field>,
}

/// One choice of a menu.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MenuOption {
    /// One word, its name in scripts.
    pub name: Name,
    /// Matches its entry in a menu, or a yes-or-no question about it.
    pub words: Pattern,
    /// What to try where the prompt lists no keys.
    #[serde(default)]
    pub guesses: Vec<String>,
    /// The question that follows this choice. The rest of the script's line answers it.
    pub then: Option<Name>,
}

/// One value that a question asks for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// One word, its name in the dialect.
    pub name: Name,
    /// Matches its mention in a prompt.
    pub words: Pattern,
    /// It counts from 1. A program that counts from 0 is followed too, and fails `as-worded`.
    #[serde(default)]
    pub counts: bool,
    /// An ending that some programs add themselves, such as `.txt`.
    pub ending: Option<String>,
}

/// A state to bring a program to from its start, and the evidence that it is there. All that is given must hold.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// One word, its name after `reach`.
    pub name: Name,
    /// The cells of the grid that then stands, row by row, with anything but digits between them.
    pub grid: Option<String>,
    /// Matches what the last intention makes the program print.
    pub prints: Option<Pattern>,
    /// The question that the program then asks.
    pub asks: Option<Name>,
    /// The question that it then no longer asks.
    pub past: Option<Name>,
    /// The program then ends by itself.
    #[serde(default)]
    pub ends: bool,
    /// The first of them that works is used, so one broken feature does not hide another.
    pub ways: Vec<Way>,
}

/// One way to a goal.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Way {
    /// Lines of a script, with `;` between them. It may reach earlier goals.
    #[serde(rename = "do")]
    pub script: Name,
    /// Files to lay in the working folder: each name there, with its path in the assignment.
    #[serde(default)]
    pub files: BTreeMap<String, Name>,
}

/// What a program must get across, whatever its wording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// It asks the question that the step answers.
    Asks,
    /// It takes answers as its own prompts describe them, and counts from 1.
    AsWorded,
    /// It has shown some grid.
    Shows,
    /// The grid that stands is the reference's.
    Grid,
    /// Where the reference's grid changes, its own changes alike.
    Moves,
    /// Where the reference's grid stays, its own stays, and it goes on.
    Stays,
    /// There it also says something that it does not say when the grid changes.
    Objects,
    /// It does not act on a bad value, and takes another.
    Refuses,
    /// It asks the question that the next step answers.
    GoesOn,
    /// It says something that it says at no other time, beside its next question.
    Announces,
    /// It says something that `words` matches. Other new words earn half.
    Says,
    /// It ends by itself, with any exit code.
    Ends,
    /// What it announces names the side that the reference names. Without such a criterion, `says` and `announces` see to it.
    Names,
    /// It makes no further move in a game that is over. The script ends with such a move.
    Stops,
    /// It neither crashes nor reaches a limit.
    Survives,
}

/// Which fields of a question name a square. Without a row, a mark falls down its column.
#[derive(Debug, Clone, Copy)]
pub struct Square {
    pub row: Option<usize>,
    pub column: usize,
}

/// A game whose moves may each put a mark on an empty board: its grid has symbols, and a question asks for a square.
#[derive(Debug, Clone, Copy)]
pub struct Marking<'a> {
    pub question: usize,
    pub square: Square,
    pub shape: &'a GridShape,
}

impl AssignmentFile {
    /// The shape of the first grid, on which a dialogue is played.
    pub fn board(&self) -> Option<&GridShape> {
        self.frames.iter().find_map(|frame| frame.grid.as_ref())
    }

    pub fn marking(&self) -> Option<Marking<'_>> {
        let mut questions = self.dialogue.as_ref()?.questions.iter().enumerate();
        let (question, square) = questions.find_map(|(at, question)| Some((at, question.square()?)))?;
        let shape = self.board().filter(|shape| shape.symbols.is_some() && shape.rows.min(shape.columns) > 2)?;
        Some(Marking { question, square, shape })
    }
}

impl Dialogue {
    /// The place of the question `name`.
    pub fn question(&self, name: &str) -> Option<usize> {
        self.questions.iter().position(|question| question.name == *name)
    }
}

impl Question {
    /// It asks for a square if its fields count, and are `row` and `column` or `column` alone.
    pub fn square(&self) -> Option<Square> {
        let field = |names: &[&str]| self.fields.iter().position(|field| field.counts && names.contains(&&*field.name));
        let square = Square { row: field(&["row"]), column: field(&["column", "col"])? };
        (self.fields.len() == 1 + usize::from(square.row.is_some())).then_some(square)
    }

    /// Whether `text` has words of this question.
    pub fn is_named_in(&self, text: &str) -> bool {
        let parts = self.options.iter().map(|option| &option.words).chain(self.fields.iter().map(|field| &field.words));
        self.words.iter().chain(parts).any(|words| words.is_match(text))
    }
}

/// The cells of a grid that `assignment.toml` gives as text, such as `1 2 / 3 0`.
pub fn cell_numbers(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok())
}
