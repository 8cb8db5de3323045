//! The `[dialogue]` table of `assignment.toml`: what a program must ask for, and how to tell that a reply worked.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AssignmentFile, GridShape, Name, Pattern};

/// What every program must ask for, where the spec leaves prompts and keys open.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dialogue {
    /// The inputs that every program must ask for. Each line of a case starts with the name of one.
    #[serde(default, rename = "input")]
    pub inputs: Vec<DialogueInput>,
    /// The former name of `input`. It still works.
    #[serde(default, rename = "question", skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("deprecated" = true))]
    pub(crate) inputs_under_former_name: Vec<DialogueInput>,
    /// States that framegrade tries to bring each program to, in this order, to learn how it takes input. A case can
    /// start from one with the line `reach NAME`.
    #[serde(default, rename = "goal")]
    pub goals: Vec<Goal>,
    /// Some programs add a menu of their own. This matches the entry to choose there, such as `Play`.
    pub onward: Option<Pattern>,
    /// The cells of a grid that programs may draw in their instructions, row by row, as in `1 2 / 3 0`. That grid is
    /// never taken for the board in play.
    pub illustration: Option<String>,
}

/// Something that every program asks for. Give `option` for a menu, or `field` for values.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DialogueInput {
    /// One word, by which cases name this input.
    pub name: Name,
    /// What is asked for, such as `a move`. Feedback puts it after the words "ask for".
    pub about: String,
    /// Matches a prompt for this input. The `words` of its options and fields count too.
    pub words: Option<Pattern>,
    /// With `true`, a line for this input is skipped if the program asks for another input instead.
    #[serde(default)]
    pub optional: bool,
    /// The choices of a menu.
    #[serde(default, rename = "option")]
    pub options: Vec<MenuOption>,
    /// The values to type, in the order in which cases give them.
    #[serde(default, rename = "field")]
    pub fields: Vec<Field>,
}

/// One choice of a menu.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MenuOption {
    /// One word, by which cases name this option.
    pub name: Name,
    /// Matches this option's entry in a menu, or a yes-or-no prompt about it.
    pub words: Pattern,
    /// Keys to try if the prompt shows none.
    #[serde(default)]
    pub guesses: Vec<String>,
    /// The input that follows this choice. The rest of the case's line gives it, as in `load file board.txt`.
    pub then: Option<Name>,
}

/// One value of an input.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// One word, by which a policy's `[[dialect]]` names this value.
    pub name: Name,
    /// Matches the words by which a prompt asks for this value.
    pub words: Pattern,
    /// The value is a position that counts from 1. A program that counts from 0 can still be played, but fails the
    /// meaning `as-worded`.
    #[serde(default)]
    pub counts: bool,
    /// An ending that some programs add to the value themselves, such as `.txt`.
    pub ending: Option<String>,
}

/// A state to bring a program to, and the evidence that it got there. All the evidence that you give must hold.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// One word, by which `reach` names this goal.
    pub name: Name,
    /// Evidence: the cells of the last grid, row by row, as in `1 2 / 3 0`.
    pub grid: Option<String>,
    /// Evidence: matches what the program prints after the last line of the way's `do`.
    pub prints: Option<Pattern>,
    /// Evidence: the input that the program asks for next.
    pub asks: Option<Name>,
    /// Evidence: the input that the program no longer asks for.
    pub past: Option<Name>,
    /// Evidence: the program ends by itself.
    #[serde(default)]
    pub ends: bool,
    /// The ways to reach the goal. The first that works is used, so that one broken feature does not hide the others.
    pub ways: Vec<Way>,
}

/// One way to a goal.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Way {
    /// Lines of a case, with `;` between them. They may `reach` earlier goals.
    #[serde(rename = "do")]
    pub script: Name,
    /// Files to put in the working folder. Each key is a name there, and its value is a path in the assignment.
    #[serde(default)]
    pub files: BTreeMap<String, Name>,
}

/// What a program must do, in whatever words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// It asks for the input that the step gives.
    Asks,
    /// It takes input as its own prompts describe it, and counts from 1.
    AsWorded,
    /// It has shown some grid.
    Shows,
    /// Its last grid is the reference's.
    Grid,
    /// Where the reference's grid changes, its own changes in the same way.
    Moves,
    /// Where the reference's grid stays the same, its own does too, and it goes on.
    Stays,
    /// As `stays`, and it also prints a sentence that it does not print when its grid changes.
    Objects,
    /// It does not act on a bad value, and takes the next one.
    Refuses,
    /// It asks for the input that the next step gives.
    GoesOn,
    /// It prints a sentence, other than a prompt, that it prints at no other time in the case.
    Announces,
    /// It prints something that `words` matches. In a step that ends the program, other new words earn half.
    Says,
    /// It ends by itself, with any exit code.
    Ends,
    /// Its announcement names the same side as the reference's. If no criterion has this meaning, `says` and
    /// `announces` check it.
    Names,
    /// It makes no move once the game is over. End the case with such a move.
    Stops,
    /// It neither crashes nor reaches a limit.
    Survives,
}

/// The indices of the fields that give a square of the board. If there is no row, a mark drops down its column, as in
/// Connect Four.
#[derive(Debug, Clone, Copy)]
pub struct Square {
    pub row: Option<usize>,
    pub column: usize,
}

/// A game such as tic-tac-toe, in which each move puts a mark on a board that starts empty. An assignment is taken for
/// one if its grid has `symbols` and one of its inputs asks for a square.
#[derive(Debug, Clone, Copy)]
pub struct Marking<'a> {
    pub input: usize,
    pub square: Square,
    pub shape: &'a GridShape,
}

impl AssignmentFile {
    /// The shape of the first grid, on which a dialogue is played.
    pub fn board(&self) -> Option<&GridShape> {
        self.frames.iter().find_map(|frame| frame.grid.as_ref())
    }

    pub fn marking(&self) -> Option<Marking<'_>> {
        let mut inputs = self.dialogue.as_ref()?.inputs.iter().enumerate();
        let (input, square) = inputs.find_map(|(at, input)| Some((at, input.square()?)))?;
        let shape = self.board().filter(|shape| shape.symbols.is_some() && shape.rows.min(shape.columns) > 2)?;
        Some(Marking { input, square, shape })
    }
}

impl Dialogue {
    /// The index of the input called `name`.
    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == *name)
    }
}

impl DialogueInput {
    /// The fields that give a square, if this input asks for one. Its fields must be `row` and `column`, or `column`
    /// alone, and must have `counts = true`.
    pub fn square(&self) -> Option<Square> {
        let field = |names: &[&str]| self.fields.iter().position(|field| field.counts && names.contains(&&*field.name));
        let square = Square { row: field(&["row"]), column: field(&["column", "col"])? };
        (self.fields.len() == 1 + usize::from(square.row.is_some())).then_some(square)
    }

    /// Whether `text` matches the `words` of this input, or of one of its options or fields.
    pub fn is_named_in(&self, text: &str) -> bool {
        let parts = self.options.iter().map(|option| &option.words).chain(self.fields.iter().map(|field| &field.words));
        self.words.iter().chain(parts).any(|words| words.is_match(text))
    }
}

/// The cells of a grid that `assignment.toml` gives as text, such as `1 2 / 3 0`.
pub fn cell_numbers(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok())
}
