//! The `[[frame]]` tables: which pieces of output have a name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Name, Pattern};

/// The last line before the program waits.
pub const PROMPT: &str = "prompt";
/// Lines that no rule names.
pub const TEXT: &str = "text";
/// A question of the program's own, which an answer rule deals with.
pub const QUESTION: &str = "question";

/// A kind of frame: give `grid` or `match`. The last line before the program waits is the frame `prompt`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrameRule {
    /// The name by which criteria and feedback speak of it.
    pub name: Name,
    /// The frame is a grid of this shape.
    pub grid: Option<GridShape>,
    /// Matches the frame's first line as the reference prints it. A submission's wording may stray from that.
    #[serde(rename = "match")]
    pub start: Option<Pattern>,
    /// Matches the last line of a frame of several lines.
    pub until: Option<Pattern>,
    /// The grid that this frame heads: a line of unknown wording just above that grid is taken for it.
    pub above: Option<Name>,
}

/// What a grid looks like, whatever borders, labels and spacing surround it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GridShape {
    /// From 1 to 200.
    pub rows: usize,
    /// From 1 to 200.
    pub columns: usize,
    /// The characters that a cell can be, the empty cell's first. Without this, cells are whole numbers and 0 is empty.
    pub symbols: Option<String>,
    /// A character for each row, to name cells in feedback. By default, numbers from 1.
    pub row_labels: Option<String>,
    /// A character for each column.
    pub column_labels: Option<String>,
    /// Feedback says "fallen" of a cell that should be further down.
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
