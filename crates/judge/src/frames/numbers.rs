//! Reads a grid of numbers out of any layout: with or without labels, rulers, borders and padding.

use std::collections::BTreeSet;

use super::grid::is_ruler;
use super::{Cell, Found, Grid, Spot};
use crate::model::assignment::GridShape;

/// The most words beside the numbers of a row, as in `Row 1` or `Moves so far`.
const MOST_WORDS: usize = 3;
/// The most lines of borders and padding between two rows.
const MOST_BETWEEN: usize = 3;
/// What programs draw in an empty cell in place of a number.
const MARKS: &str = "_*.#-xXoO?@";

/// A number, and `[start, end)` in the characters of its line.
#[derive(Clone, Copy)]
struct Number {
    value: i64,
    start: usize,
    end: usize,
}

/// A line with about enough numbers in a row to be part of a grid.
struct Row {
    line: usize,
    text: Vec<char>,
    numbers: Vec<Number>,
}

/// Every grid of this shape among `lines`. One cell may be drawn without a number; it is read as a symbol.
pub fn find(shape: &GridShape, lines: &[String]) -> Vec<Found> {
    let (mut found, mut run) = (Vec::new(), Vec::<Row>::new());
    for (at, line) in lines.iter().enumerate() {
        let far = run.last().is_some_and(|last| at - last.line > MOST_BETWEEN);
        match Row::read(at, line, shape.columns) {
            Some(row) => run.push(row),
            None if far || line.contains(char::is_alphanumeric) => in_run(shape, &std::mem::take(&mut run), &mut found),
            None => {}
        }
    }
    in_run(shape, &run, &mut found);
    found
}

/// Finds the grids in a run of consecutive rows. A ruler such as `1 2 3 4` looks like a row. So if the first row may be
/// one, the grids with and without it are compared, and the likelier is taken.
fn in_run(shape: &GridShape, mut run: &[Row], found: &mut Vec<Found>) {
    while let Some(window) = run.get(..shape.rows) {
        let Some(grid) = grid_of(shape, window) else {
            run = &run[1..];
            continue;
        };
        let under_ruler = run
            .get(1..=shape.rows)
            .filter(|_| window[0].is_ruler(shape.columns))
            .and_then(|below| Some(likelihood(below, &grid_of(shape, below)?)));
        let here = likelihood(window, &grid);
        // On a tie, keep the first row if the rest then fits: the rows divide into whole grids, or a ruler follows this
        // one.
        let closed = || run.len().is_multiple_of(shape.rows) || run[shape.rows].is_ruler(shape.columns);
        if under_ruler.is_some_and(|below| below > here || (below == here && !closed())) {
            run = &run[1..];
            continue;
        }
        found.push(Found { lines: window[0].line..window[shape.rows - 1].line + 1, grid });
        run = &run[shape.rows..];
    }
}

/// How likely these rows are to be a grid. Its rows are drawn alike, and it has more different numbers than a grid that
/// includes a ruler.
fn likelihood(rows: &[Row], grid: &Grid) -> (bool, usize) {
    let alike = rows.windows(2).all(|pair| pair[0].skeleton().eq(pair[1].skeleton()));
    (alike, grid.cells.iter().collect::<BTreeSet<_>>().len())
}

fn grid_of(shape: &GridShape, rows: &[Row]) -> Option<Grid> {
    let full = rows.iter().max_by_key(|row| row.numbers.len())?;
    let width = full.numbers.len();
    if rows.iter().map(|row| width - row.numbers.len()).sum::<usize>() > 1 {
        return None;
    }
    let labelled = |label: fn(&[Number]) -> Option<&Number>| {
        let labels: Vec<i64> = rows.iter().filter_map(|row| Some(label(&row.numbers)?.value)).collect();
        let count = |from: i64| from..from + rows.len() as i64;
        [0, 1].into_iter().any(|from| count(from).eq(labels.clone()) || count(from).rev().eq(labels.clone()))
    };
    let first = match width.checked_sub(shape.columns)? {
        0 => 0,
        1 | 2 if labelled(<[_]>::first) => 1,
        1 if labelled(<[_]>::last) => 0,
        _ => return None,
    };
    let mut grid = Grid { columns: shape.columns, cells: Vec::new(), spots: Vec::new() };
    for row in rows {
        let line = row.line - rows[0].line;
        let spot = |start, end| Spot { line, start, end };
        let mut cells: Vec<(Cell, Spot)> =
            row.numbers.iter().map(|number| (Cell::Number(number.value), spot(number.start, number.end))).collect();
        if cells.len() < width {
            let (index, mark, at) = row.gap(full);
            cells.insert(index, (Cell::Symbol(mark), spot(at, at + usize::from(mark != ' '))));
        }
        for (cell, spot) in cells.into_iter().skip(first).take(shape.columns) {
            grid.cells.push(cell);
            grid.spots.push(spot);
        }
    }
    Some(grid)
}

impl Row {
    /// The longest stretch of numbers in a line that no word interrupts.
    fn read(line: usize, text: &str, columns: usize) -> Option<Self> {
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let text: Vec<char> = text.chars().collect();
        let (mut stretches, mut end) = (vec![Vec::new()], 0);
        for token in text.chunk_by(|a, b| a.is_alphanumeric() == b.is_alphanumeric()) {
            let start = end;
            end += token.len();
            if !token[0].is_alphanumeric() || matches!(token, [mark] if MARKS.contains(*mark)) {
                continue;
            }
            let signed = matches!(text[..start], ['-'] | [.., ' ' | '|' | '[', '-']);
            let start = start - usize::from(signed);
            match String::from_iter(&text[start..end]).parse() {
                Ok(value) => stretches.last_mut()?.push(Number { value, start, end }),
                Err(_) if stretches.len() > MOST_WORDS => return None,
                Err(_) => stretches.push(Vec::new()),
            }
        }
        let numbers = stretches.into_iter().max_by_key(Vec::len)?;
        (columns.saturating_sub(1).max(1)..=columns + 2).contains(&numbers.len()).then_some(Self {
            line,
            text,
            numbers,
        })
    }

    fn is_ruler(&self, columns: usize) -> bool {
        let labels: Vec<String> = self.numbers.iter().map(|number| number.value.to_string()).collect();
        is_ruler(&labels.join(" "), columns)
    }

    /// The characters drawn around the cells. A letter may be a row's label, so every letter is replaced by `a`.
    fn skeleton(&self) -> impl Iterator<Item = char> {
        let drawn = self.text.iter().filter(|c| !c.is_ascii_digit() && !c.is_whitespace() && !MARKS.contains(**c));
        drawn.map(|&c| if c.is_alphabetic() { 'a' } else { c })
    }

    /// Finds the cell that has no number in this row, by comparing it with a `full` row. Returns the cell's index, the
    /// character drawn there, and that character's position in the line.
    fn gap(&self, full: &Self) -> (usize, char, usize) {
        let count = |row: &Self, mark: char| row.text.iter().filter(|c| **c == mark).count();
        let own = |c: &char| MARKS.contains(*c) && count(self, *c) > count(full, *c);
        if let Some(at) = self.text.iter().rposition(own) {
            return (self.numbers.partition_point(|number| number.start < at), self.text[at], at);
        }
        let misfit = |gap: &usize| -> usize {
            let above = full.numbers.iter().enumerate().filter(|(index, _)| index != gap);
            let apart = |a: &Number, b: &Number| a.start.abs_diff(b.start).min(a.end.abs_diff(b.end));
            above.zip(&self.numbers).map(|((_, a), b)| apart(a, b)).sum()
        };
        let index = (0..full.numbers.len()).min_by_key(misfit).unwrap_or(0);
        (index, ' ', index.checked_sub(1).map_or(0, |before| self.numbers[before].end))
    }
}

#[cfg(test)]
mod tests;
