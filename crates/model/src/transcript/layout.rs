//! How one program draws its board.

use serde::{Deserialize, Serialize};

/// A program's empty board, as trying moves showed it. Whatever else stands in a cell is a mark.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Each line in pieces: what is drawn around the cells, and between those the text of each empty cell.
    pub lines: Vec<Vec<String>>,
    /// By how many characters a mark is wider than the empty cell.
    pub growth: i8,
    /// Colour tells the marks apart.
    pub tinted: bool,
}
