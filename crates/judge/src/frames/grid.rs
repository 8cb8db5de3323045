//! A grid's cells, and where grids stand among the lines of a step.

use std::fmt;
use std::ops::Range;

use super::{numbers, symbols};
use crate::model::assignment::{FrameRule, GridShape};

/// The most lines of borders and labels above or below a grid.
const MARGIN: usize = 3;

/// What one cell holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Symbol(char),
    Number(i64),
}

impl Cell {
    /// The empty cell of a grid of this shape.
    pub fn empty(shape: &GridShape) -> Self {
        shape.symbols.as_ref().and_then(|symbols| symbols.chars().next()).map_or(Self::Number(0), Self::Symbol)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(' ') => f.write_str("blank"),
            Self::Symbol(symbol) => write!(f, "{symbol}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

/// Where a cell is drawn: a line of the frame, and `[start, end)` in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

/// The cells of a grid, row by row. It may have fewer rows than it should.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    pub columns: usize,
    pub cells: Vec<Cell>,
    /// One for each cell.
    pub spots: Vec<Spot>,
}

/// A grid and the lines that it takes. Its spots count lines from the first of those.
#[derive(Debug, Clone)]
pub struct Found {
    pub lines: Range<usize>,
    pub grid: Grid,
}

/// Every grid among `lines`, in order, each with the borders and rulers that touch it.
pub fn find_all<'r>(rules: &'r [FrameRule], lines: &[String]) -> Vec<(&'r FrameRule, Found)> {
    let mut all: Vec<(&FrameRule, Found)> = Vec::new();
    for rule in rules {
        let found = match &rule.grid {
            Some(shape @ GridShape { symbols: Some(known), .. }) => symbols::find(shape, known, lines),
            Some(shape) => numbers::find(shape, lines),
            None => continue,
        };
        all.extend(found.into_iter().map(|found| (rule, found)));
    }
    all.sort_by_key(|(_, found)| found.lines.start);
    all.dedup_by(|(_, later), (_, earlier)| later.lines.start < earlier.lines.end);
    let mut free = 0;
    for at in 0..all.len() {
        let next = all.get(at + 1).map(|(_, found)| found.lines.start);
        let found = &mut all[at].1;
        let trim = |line: &&String| is_border(line) || is_ruler(line, found.grid.columns);
        let above = lines[free..found.lines.start].iter().rev().take(MARGIN).take_while(trim).count();
        let gap = &lines[found.lines.end..next.unwrap_or(lines.len())];
        let below = gap.iter().take_while(trim).count();
        let below = if next.is_some() && below == gap.len() { below / 2 } else { below }.min(MARGIN);
        found.grid.spots.iter_mut().for_each(|spot| spot.line += above);
        found.lines = found.lines.start - above..found.lines.end + below;
        free = found.lines.end;
    }
    all
}

/// A line of dashes or the like, with no letter or digit.
pub fn is_border(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
        && ["---", "___", "───", "═══", "━━━", "-+-", "~~~", "======", "******", "######", "- - -"]
            .iter()
            .any(|run| line.contains(run))
}

/// A line that counts the columns, as in `0 1 2 3` or `A B C`, even if it is off by one or two.
pub fn is_ruler(line: &str, columns: usize) -> bool {
    let value = |label: &str| match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(1000 + u32::from(*letter)),
        _ => label.parse().ok(),
    };
    let labels = line.split(|c: char| !c.is_alphanumeric()).filter(|label| !label.is_empty());
    let values: Option<Vec<u32>> = match line.trim() {
        packed if packed.len() > 2 && packed.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some(packed.bytes().map(u32::from).collect())
        }
        _ => labels.map(value).collect(),
    };
    values.is_some_and(|values| {
        values.len() >= 2
            && values.len().abs_diff(columns) <= 2
            && values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    })
}
