//! Says in words how two grids differ: which cells moved, vanished or appeared.

use std::collections::BTreeMap;

use crate::frames::Cell;
use crate::model::assignment::GridShape;
use crate::support::escape::count;

/// With more differing cells or clauses than this, the cells are only counted.
const MOST_CELLS: usize = 16;
const MOST_CLAUSES: usize = 2;

/// The expected grid, the program's grid, and the grid from before the step, if there was one.
pub struct Account<'a> {
    pub name: &'a str,
    pub shape: &'a GridShape,
    pub before: Option<&'a [Cell]>,
    pub expected: &'a [Cell],
    pub actual: &'a [Option<Cell>],
    /// The expected grid is the run's first one again.
    pub restarts: bool,
}

impl Account<'_> {
    /// A clause such as "the & at D5 should have fallen to F5".
    pub fn words(&self) -> String {
        let absent = self.actual.iter().filter(|cell| cell.is_none()).count();
        if absent > 0 {
            let rows = (self.expected.len() - absent) / self.shape.columns;
            return format!("the {} has {rows} rows instead of {}", self.name, self.shape.rows);
        }
        let differing: Vec<usize> =
            (0..self.expected.len()).filter(|&at| Some(self.expected[at]) != self.actual[at]).collect();
        if let Some(renamed) = self.renamed(&differing) {
            return renamed;
        }
        let changes = if differing.len() > MOST_CELLS { Vec::new() } else { self.changes(&differing) };
        if (1..=MOST_CLAUSES).contains(&changes.len()) && !self.restarts {
            return changes.join("; ");
        }
        let unchanged =
            self.before.is_some_and(|before| before.iter().copied().map(Some).eq(self.actual.iter().copied()));
        let should = match self.restarts {
            true => format!("the {} should be back as it was at the start", self.name),
            false => format!("a different {} should be shown", self.name),
        };
        match unchanged {
            true => format!("{should}, but it did not change"),
            false => format!("{should} ({} wrong)", count(differing.len(), "cell")),
        }
    }

    /// Describes a first grid that only uses other symbols, as in "each # is shown as X". `None` for any other
    /// difference.
    fn renamed(&self, differing: &[usize]) -> Option<String> {
        let drawn_as: BTreeMap<Cell, Option<Cell>> =
            differing.iter().map(|&at| (self.expected[at], self.actual[at])).collect();
        let consistent = self
            .expected
            .iter()
            .zip(self.actual)
            .all(|(cell, drawn)| drawn_as.get(cell).is_none_or(|image| image == drawn));
        let clause = |(cell, drawn): (&Cell, &Option<Cell>)| Some(format!("each {cell} is shown as {}", (*drawn)?));
        (self.before.is_none() && consistent && self.shape.symbols.is_some())
            .then(|| drawn_as.iter().filter_map(clause).collect::<Vec<_>>().join("; "))
    }

    fn changes(&self, differing: &[usize]) -> Vec<String> {
        let empty = Cell::empty(self.shape);
        let mut wanted: Vec<usize> = differing.iter().copied().filter(|&at| self.expected[at] != empty).collect();
        let (mut clauses, mut surplus) = (Vec::new(), BTreeMap::<Cell, Vec<usize>>::new());
        for (at, cell) in differing.iter().filter_map(|&at| Some((at, self.actual[at].filter(|cell| *cell != empty)?)))
        {
            let same_kind = wanted.iter().enumerate().filter(|(_, to)| self.expected[**to] == cell);
            match same_kind.min_by_key(|(_, to)| self.distance(at, **to)).map(|(index, _)| index) {
                Some(index) => clauses.push(self.moved(cell, at, wanted.remove(index))),
                None => surplus.entry(cell).or_default().push(at),
            }
        }
        for (cell, places) in surplus {
            clauses.push(match self.count_before(cell) > self.count_expected(cell) {
                true => format!("the {cell} at {} should have vanished", self.places(&places)),
                false => format!("there should be no {cell} at {}", self.places(&places)),
            });
        }
        let mut lacking = BTreeMap::<Cell, Vec<usize>>::new();
        wanted.into_iter().for_each(|at| lacking.entry(self.expected[at]).or_default().push(at));
        for (cell, places) in lacking {
            clauses.push(match self.count_before(cell) >= self.count_expected(cell) {
                true => format!("the {cell} that belongs at {} should not have vanished", self.places(&places)),
                false => format!("a {cell} should have appeared at {}", self.places(&places)),
            });
        }
        clauses
    }

    fn moved(&self, cell: Cell, from: usize, to: usize) -> String {
        let columns = self.shape.columns;
        let falls = self.shape.falls && from % columns == to % columns && to > from;
        if falls && self.before.is_some_and(|before| before.get(to) == Some(&cell) && before.get(from) != Some(&cell)) {
            let (home, now) = (self.shape.cell_name(to), self.shape.cell_name(from));
            return format!("the {cell} at {home} should not have moved to {now}");
        }
        let verb = match self.before {
            None => "be at",
            Some(_) if falls => "have fallen to",
            Some(before) if before.get(to) == Some(&cell) => "have stayed at",
            Some(before) if before.get(from) == Some(&cell) => "have moved to",
            Some(_) => "be at",
        };
        format!("the {cell} at {} should {verb} {}", self.shape.cell_name(from), self.shape.cell_name(to))
    }

    /// How far apart two cells are. The distance in columns comes first, since a piece is likelier to have moved within
    /// its column.
    fn distance(&self, a: usize, b: usize) -> (usize, usize) {
        let columns = self.shape.columns;
        ((a % columns).abs_diff(b % columns), (a / columns).abs_diff(b / columns))
    }

    fn count_before(&self, cell: Cell) -> usize {
        self.before.unwrap_or_default().iter().filter(|other| **other == cell).count()
    }

    fn count_expected(&self, cell: Cell) -> usize {
        self.expected.iter().filter(|other| **other == cell).count()
    }

    fn places(&self, places: &[usize]) -> String {
        let names: Vec<String> = places.iter().map(|&at| self.shape.cell_name(at)).collect();
        match names.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => names.concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(before: &str, expected: &str, actual: &str) -> String {
        let shape = GridShape {
            rows: 3,
            columns: 3,
            symbols: Some(" &@".into()),
            row_labels: Some("ABC".into()),
            column_labels: Some("012".into()),
            falls: true,
        };
        let cells = |text: &str| text.chars().map(Cell::Symbol).collect::<Vec<_>>();
        let (before, actual) = (cells(before), cells(actual).into_iter().map(Some).collect::<Vec<_>>());
        let before = Some(&before[..]).filter(|before| !before.is_empty());
        Account { name: "board", shape: &shape, before, expected: &cells(expected), actual: &actual, restarts: false }
            .words()
    }

    #[test]
    fn cells_move_vanish_and_appear() {
        assert_eq!(words("&        ", "       & ", " &       "), "the & at A1 should have fallen to C1");
        assert_eq!(words("      & &", "         ", "       &&"), "the & at C1 and C2 should have vanished");
        assert_eq!(words("      & @", "      & @", "       &@"), "the & at C1 should have stayed at C0");
        assert_eq!(words("      & @", "       &@", "       & "), "the @ that belongs at C2 should not have vanished");
        assert_eq!(words("       @ ", "       @ ", "    @    "), "the @ at C1 should not have moved to B1");
        assert_eq!(words("", "&     & @", "$     $ @"), "each & is shown as $");
    }
}
