//! How one program draws its board.

use serde::{Deserialize, Serialize};

/// A program's empty board, as learnt from trial moves. A cell that later holds any other text holds a mark.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Each line of the board, split into pieces that alternate between the border and the text of an empty cell.
    pub lines: Vec<Vec<String>>,
    /// By how many characters a mark is wider than the empty cell.
    pub growth: i8,
    /// Colour tells the marks apart.
    pub tinted: bool,
}
