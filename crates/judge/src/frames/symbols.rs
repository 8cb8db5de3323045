//! Reads a grid of one-character cells out of whatever borders, labels and spacing surround it.
//!
//! A cell may be a blank, so cells are found by position. The cells of a row are evenly spaced, with only blanks or
//! bars between them, and only a label and a border on either side. A `Comb` is one guess at those positions: a first
//! column and a stride. The comb that lands on the most known symbols wins. Unknown symbols score a little too, so that
//! a wrongly drawn grid is still read.

use super::grid::{Cell, Found, Grid, Spot, is_border, is_ruler};
use crate::model::assignment::GridShape;

const STRIDES: [usize; 7] = [2, 1, 3, 4, 5, 6, 8];
/// The most characters of label and border on one side of a row.
const BESIDE: usize = 5;
/// A grid of at least five rows is still read if it lacks this many.
const MISSING_ROWS: usize = 2;

/// Where a row's cells stand.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Comb {
    first: usize,
    stride: usize,
}

struct Row {
    line: usize,
    chars: Vec<char>,
}

struct Reader<'a> {
    shape: &'a GridShape,
    known: &'a str,
    /// The comb of the last grid, which nearly always fits the next.
    last: Option<Comb>,
}

/// The grids of this shape among `lines`.
pub fn find(shape: &GridShape, known: &str, lines: &[String]) -> Vec<Found> {
    let mut reader = Reader { shape, known, last: None };
    let (mut found, mut rows) = (Vec::new(), Vec::new());
    for (line, text) in lines.iter().enumerate() {
        if is_border(text) && !reader.is_all_known(text) {
            continue;
        }
        match reader.as_row(line, text) {
            Some(row) => rows.push(row),
            None => reader.read_block(&std::mem::take(&mut rows), &mut found),
        }
    }
    reader.read_block(&rows, &mut found);
    found
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '║' | '┃' | '[' | ']' | ':')
}

impl Reader<'_> {
    /// Whether the line is a row of known symbols and nothing else, as a row of walls may be.
    fn is_all_known(&self, text: &str) -> bool {
        let drawn = || text.chars().filter(|c| *c != ' ' && !is_bar(*c));
        drawn().all(|c| self.known.contains(c)) && drawn().count() == self.shape.columns
    }

    fn as_row(&self, line: usize, text: &str) -> Option<Row> {
        if text.len() > 32 * self.shape.columns + 200 {
            return None;
        }
        let chars: Vec<char> = text.trim_end().chars().collect();
        let is_word =
            |pair: &[char]| pair.iter().all(|c| c.is_alphabetic()) && !pair.iter().all(|c| self.known.contains(*c));
        if chars.windows(2).any(is_word) || (is_ruler(text, self.shape.columns) && !self.is_all_known(text)) {
            return None;
        }
        let row = Row { line, chars };
        let fits = self.last.into_iter().chain(self.combs(&row)).any(|comb| self.score(&row, comb).is_some());
        fits.then_some(row)
    }

    fn combs(&self, row: &Row) -> impl Iterator<Item = Comb> + use<> {
        let mut drawn = row.chars.iter().enumerate().filter(|(_, c)| **c != ' ');
        let latest = drawn.nth(BESIDE).map_or(row.chars.len(), |(at, _)| at);
        STRIDES.into_iter().flat_map(move |stride| (0..=latest).map(move |first| Comb { first, stride }))
    }

    /// How well the cell positions `comb` fit a row. `None` if too many characters are left outside the cells.
    fn score(&self, row: &Row, comb: Comb) -> Option<i32> {
        let last = comb.first + (self.shape.columns - 1) * comb.stride;
        let (mut score, mut before, mut after) = (0, 0, 0);
        for (at, &c) in row.chars.iter().enumerate().filter(|(_, c)| **c != ' ') {
            if at < comb.first {
                before += 1;
            } else if at > last {
                after += 1;
            } else if (at - comb.first).is_multiple_of(comb.stride) {
                score += if self.known.contains(c) {
                    4
                } else if is_bar(c) {
                    -4
                } else {
                    2
                };
            } else if is_bar(c) {
                score += 1;
            } else {
                return None;
            }
        }
        (before <= BESIDE && after <= BESIDE).then_some(score)
    }

    /// Reads the grids in a run of rows, which may hold several, or stray lines that only look like rows.
    fn read_block(&mut self, mut rows: &[Row], found: &mut Vec<Found>) {
        let height = self.shape.rows;
        if rows.len() < height && height >= 5 && rows.len() + MISSING_ROWS >= height {
            found.extend(self.fit(rows).map(|(_, combs)| self.grid(rows, &combs)));
        }
        while rows.len() >= height {
            let starts = (0..=rows.len() % height).rev();
            let fits = starts.filter_map(|start| Some((self.fit(&rows[start..start + height])?, start)));
            let Some(((_, combs), start)) = fits.max_by_key(|((score, _), _)| *score) else {
                rows = &rows[1..];
                continue;
            };
            self.last = Some(combs[0]);
            found.push(self.grid(&rows[start..start + height], &combs));
            rows = &rows[start + height..];
        }
    }

    /// The best comb for each row, with their score. One comb for all is preferred.
    fn fit(&self, rows: &[Row]) -> Option<(i32, Vec<Comb>)> {
        let shared = |comb: Comb| Some((rows.iter().map(|row| self.score(row, comb)).sum::<Option<i32>>()?, comb));
        let known_drawn =
            rows.iter().flat_map(|row| &row.chars).filter(|c| **c != ' ' && self.known.contains(**c)).count();
        let perfect =
            self.last.and_then(shared).filter(|(score, _)| known_drawn > 0 && *score == 4 * known_drawn as i32);
        let common = perfect.or_else(|| best(self.combs(&rows[0]).filter_map(shared)));
        let own = |row: &Row| best(self.combs(row).filter_map(|comb| Some((self.score(row, comb)?, comb))));
        let misses_known = common.is_none_or(|(score, _)| score < 4 * known_drawn as i32);
        let apart = misses_known.then(|| rows.iter().map(own).collect::<Option<Vec<_>>>()).flatten();
        let apart =
            apart.map(|fits| (fits.iter().map(|(score, _)| score).sum(), fits.iter().map(|(_, comb)| *comb).collect()));
        let together = common.map(|(score, comb)| (score, vec![comb; rows.len()]));
        let (score, combs) = apart.into_iter().chain(together).max_by_key(|(score, _)| *score)?;
        let mostly_drawn = score >= (rows.len() * self.shape.columns / 2) as i32;
        (mostly_drawn || (self.known.contains(' ') && common.is_some() && score >= 0)).then_some((score, combs))
    }

    fn grid(&self, rows: &[Row], combs: &[Comb]) -> Found {
        let top = rows[0].line;
        let (columns, size) = (self.shape.columns, rows.len() * self.shape.columns);
        let mut grid = Grid { columns, cells: Vec::with_capacity(size), spots: Vec::with_capacity(size) };
        for (row, comb) in rows.iter().zip(combs) {
            for start in (comb.first..).step_by(comb.stride).take(grid.columns) {
                grid.cells.push(Cell::Symbol(row.chars.get(start).copied().unwrap_or(' ')));
                grid.spots.push(Spot { line: row.line - top, start, end: start + 1 });
            }
        }
        Found { lines: top..rows[rows.len() - 1].line + 1, grid }
    }
}

/// The fit with the highest score, or the first of several.
fn best(fits: impl Iterator<Item = (i32, Comb)>) -> Option<(i32, Comb)> {
    fits.min_by_key(|(score, _)| -score)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(rows: usize, columns: usize, known: &str, text: &str) -> Vec<String> {
        let shape = GridShape { rows, columns, ..GridShape::default() };
        let lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let symbol = |cell: &Cell| if let Cell::Symbol(c) = cell { *c } else { '?' };
        find(&shape, known, &lines).iter().map(|found| found.grid.cells.iter().map(symbol).collect()).collect()
    }

    #[test]
    fn cells_are_read_out_of_any_frame() {
        let layouts = [
            "Board 0\n    0 1 2 3\n  ---------\nA | . . . . | A\nB | . &   . | B\nC | . . . . | C\n  ---------",
            "....\n.& .\n....",
            "A . . . .\nB . &   .\nC . . . .\n2 5",
            "+---+---+---+---+\n| . | . | . | . |\n+---+---+---+---+\n| . | & |   | . |\n+---+---+---+---+\n| . | . | . | . |",
            "A |. . . .  |A\n B |. &   .  |B\nC |. . . .  |C",
        ];
        for layout in layouts {
            assert_eq!(read(3, 4, " &.+", layout), [".....& ....."], "{layout}");
        }
    }

    #[test]
    fn unknown_symbols_and_empty_edges_are_read() {
        assert_eq!(read(2, 4, " &.", "A | 9 9 9 9 | A\nB | 9 1 0 9 | B"), ["99999109"]);
        assert_eq!(read(3, 3, " XO", "   | X |\n---+---+---\n   |   | O\n---+---+---\n   |   |"), [" X   O   "]);
    }

    #[test]
    fn grids_that_touch_are_told_apart_and_prose_is_no_grid() {
        assert_eq!(read(2, 2, " &.", "| . & |\n| . . |\n| & . |\n| . . |"), [".&..", "&..."]);
        assert!(read(2, 4, " &.", "Your move\nBad move").is_empty());
    }
}
