//! How a program draws a grid, learnt from the first grid of its run.
//!
//! A wrong symbol or a cut-off row shows in every grid, but it is one mistake, which only the criterion for the display
//! should charge. Both runs start from the same grid, so that grid tells which symbol stands for which. The other
//! criteria use this mapping to translate the program's grids before they compare them.

use std::collections::{BTreeMap, BTreeSet};

use crate::frames::{Cell, Grid};

/// How many rows or columns a drawing may be out of place.
const SHIFTS: [isize; 5] = [0, -1, 1, -2, 2];
/// If the first grid has at least this many different symbols, a program may draw two of them alike.
const MANY_SYMBOLS: usize = 6;

/// Reads a program's grids in the reference's terms. The default reads them as they are.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    shift: (isize, isize),
    /// What the program draws for each of the reference's symbols.
    drawn_as: BTreeMap<Cell, Cell>,
    /// Cells that are drawn wrongly from the start, and in which nothing ever happens.
    ignored: BTreeSet<usize>,
}

impl Drawing {
    /// The drawing that explains the program's `first` grid, given all the reference's. If none does, the default.
    pub fn learn(expected: &[&Grid], first: &Grid) -> Self {
        let Some(&start) = expected.first().filter(|start| start.cells != first.cells) else { return Self::default() };
        let shifts = SHIFTS.iter().flat_map(|&rows| SHIFTS.iter().map(move |&columns| (rows, columns)));
        let never_changes = |at: &usize| expected.iter().all(|grid| grid.cells.get(*at) == start.cells.get(*at));
        shifts
            .filter_map(|shift| Self::with_shift(shift, start, first))
            .filter(|drawing| {
                drawing.ignored.len() * 4 <= start.cells.len() && drawing.ignored.iter().all(never_changes)
            })
            .min_by_key(|drawing| drawing.ignored.len())
            .unwrap_or_default()
    }

    fn with_shift(shift: (isize, isize), start: &Grid, first: &Grid) -> Option<Self> {
        let mut drawing = Self { shift, ..Self::default() };
        let mut votes: BTreeMap<Cell, BTreeMap<Cell, usize>> = BTreeMap::new();
        for (at, cell) in start.cells.iter().enumerate() {
            let seen = votes.entry(*cell).or_default();
            drawing.cell(first, at).into_iter().for_each(|drawn| *seen.entry(drawn).or_default() += 1);
        }
        for (cell, seen) in &votes {
            drawing.drawn_as.insert(*cell, *seen.iter().max_by_key(|(drawn, count)| (**count, *drawn == cell))?.0);
        }
        let alike = votes.len() - drawing.drawn_as.values().collect::<BTreeSet<_>>().len();
        let differs = |at: &usize| drawing.cell(first, *at) != drawing.drawn_as.get(&start.cells[*at]).copied();
        drawing.ignored = (0..start.cells.len()).filter(differs).collect();
        (alike <= usize::from(votes.len() >= MANY_SYMBOLS)).then_some(drawing)
    }

    fn cell(&self, grid: &Grid, at: usize) -> Option<Cell> {
        let row = (at / grid.columns).checked_add_signed(self.shift.0)?;
        let column = (at % grid.columns).checked_add_signed(self.shift.1).filter(|column| *column < grid.columns)?;
        grid.cells.get(row * grid.columns + column).copied()
    }

    /// The cells of `actual` in the terms of `expected`; `None` for one that is not there.
    pub fn read(&self, actual: &Grid, expected: &Grid) -> Vec<Option<Cell>> {
        let read = |(at, wanted): (usize, &Cell)| {
            let drawn = self.cell(actual, at);
            if self.ignored.contains(&at) || drawn.as_ref() == Some(self.drawn_as.get(wanted).unwrap_or(wanted)) {
                return Some(*wanted);
            }
            self.drawn_as.iter().find(|(_, image)| Some(**image) == drawn).map(|(cell, _)| *cell).or(drawn)
        };
        expected.cells.iter().enumerate().map(read).collect()
    }

    /// Whether two grids are the same, either as they are drawn or when read through this drawing.
    pub fn same(&self, actual: &Grid, expected: &Grid) -> bool {
        actual.cells == expected.cells
            || self.read(actual, expected).into_iter().eq(expected.cells.iter().copied().map(Some))
    }
}
