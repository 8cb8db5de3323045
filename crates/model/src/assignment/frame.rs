//! The `[[frame]]` tables: which pieces of output have a name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Pattern};

/// The last line before the program waits.
pub const PROMPT: &str = "prompt";
/// Lines that no rule names.
pub const TEXT: &str = "text";
/// A prompt that the program adds, and that a reply rule deals with.
pub const QUESTION: &str = "question";

/// A named piece of the output. Give either `grid` or `match`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrameRule {
    /// The name that criteria and feedback use for this frame.
    pub name: Name,
    /// The frame is a grid of this shape.
    pub grid: Option<GridShape>,
    /// Matches the frame's first line as the reference prints it. A student's wording may differ.
    #[serde(rename = "match")]
    pub start: Option<Pattern>,
    /// Matches the frame's last line, if it has several.
    pub until: Option<Pattern>,
    /// The name of a grid, if this frame is its heading. An unknown line just above that grid is then taken for this
    /// frame.
    pub above: Option<Name>,
}

/// The shape of a grid. Its borders, labels and spacing may be anything.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridShape {
    /// The number of rows, from 1 to 200.
    pub rows: usize,
    /// The number of columns, from 1 to 200.
    pub columns: usize,
    /// The characters that a cell can hold, starting with the empty cell's, as in `" XO"`. Without this key, cells are
    /// whole numbers and 0 is empty.
    pub symbols: Option<String>,
    /// One character for each row, by which feedback names cells. The default is numbers from 1.
    pub row_labels: Option<String>,
    /// The same for the columns.
    pub column_labels: Option<String>,
    /// Pieces fall down. Feedback then says that a piece should have "fallen".
    #[serde(default)]
    pub falls: bool,
}

impl GridShape {
    /// The name of the cell at `index`, counted row by row: `D5`, or `row 4, column 6`.
    pub fn cell_name(&self, index: usize) -> String {
        let (row, column) = (index / self.columns, index % self.columns);
        let label = |labels: &Option<String>, at: usize| labels.as_ref()?.chars().nth(at);
        match (label(&self.row_labels, row), label(&self.column_labels, column)) {
            (Some(row), Some(column)) => format!("{row}{column}"),
            _ => format!("row {}, column {}", row + 1, column + 1),
        }
    }
}
