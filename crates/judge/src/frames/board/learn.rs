//! Finds how a program draws its board, from what changes on the screen with each move.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::page::Page;
use super::{cells_in, find, last, marks, part};
use crate::frames::Cell;
use crate::model::assignment::GridShape;
use crate::model::transcript::Layout;

/// The board is searched for in this many lines at the end of a move's output.
const MOST_LINES: usize = 250;
/// The most characters of a cell.
const WIDEST: usize = 6;
/// The most lines above or below the rows that belong to the layout.
const MARGIN: usize = 2;

type Line = Vec<char>;

/// Finds the layout under which each of `outputs` shows exactly the `squares` that have been played so far.
///
/// The moves after the first must touch every row and every column, since the program may not draw the empty board.
pub fn layout(shape: &GridShape, outputs: &[Vec<u8>], squares: &[usize]) -> Option<Layout> {
    let coloured = outputs.iter().any(|output| output.contains(&0x1b));
    let layouts = [false, true].into_iter().filter(|tinted| coloured || !tinted).filter_map(|tinted| {
        let pages: Vec<Page> = outputs.iter().map(|output| Page::of(output, tinted)).collect();
        Watch { shape, squares, histories: histories(&pages)? }
            .layouts(tinted)
            .flat_map(|layout| {
                // The first move hid its square's label. Some programs first print a numbered key to the squares, so
                // also try the label from there.
                let mut keyed = layout.clone();
                relabel(&mut keyed, shape, squares[0], &outputs[0]);
                [layout, keyed]
            })
            .find(|layout| (0..).zip(outputs).all(|(moves, output)| shows(layout, shape, output, &squares[..=moves])))
    });
    layouts.min_by_key(|layout| {
        let board = outputs.last().and_then(|output| last(layout, shape, output)).unwrap_or_default();
        Reverse(marks(shape, &board).collect::<BTreeSet<_>>().len().min(2))
    })
}

/// Whether the last board in `output` has marks on just these squares.
fn shows(layout: &Layout, shape: &GridShape, output: &[u8], squares: &[usize]) -> bool {
    let right = |(at, cell): (usize, &Cell)| squares.contains(&at) != (*cell == Cell::empty(shape));
    last(layout, shape, output).is_some_and(|cells| cells.iter().enumerate().all(right))
}

/// Whether empty cells differ, as when each shows its own number.
pub fn is_labelled(layout: &Layout) -> bool {
    layout.lines.iter().flat_map(|pieces| pieces.iter().skip(1).step_by(2)).collect::<BTreeSet<_>>().len() > 1
}

/// Copies the label of `square` from a board in `output` into `layout`. The square must still be empty there.
pub fn relabel(layout: &mut Layout, shape: &GridShape, square: usize, output: &[u8]) {
    let page = Page::of(output, layout.tinted);
    if let Some(found) = find(layout, shape, &page).pop() {
        let spot = found.grid.spots[square];
        let label = part(&page.lines[found.lines.start + spot.line], spot.start..spot.end);
        layout.lines[spot.line][2 * (square % shape.columns) + 1] = label;
    }
}

fn trimmed(line: &[char]) -> &[char] {
    &line[..line.iter().rposition(|c| *c != ' ').map_or(0, |last| last + 1)]
}

/// Follows each line of the first page through all pages, allowing for a board that shifts up or down. A line that some
/// page lacks has `None`.
fn histories(pages: &[Page]) -> Option<Vec<Option<Vec<Line>>>> {
    let ends: Vec<&[Line]> =
        pages.iter().map(|page| &page.lines[page.lines.len().saturating_sub(MOST_LINES)..]).collect();
    let mut shifts = vec![0];
    for pair in ends.windows(2) {
        shifts.push(shifts.last()? + shift(pair[0], pair[1])?);
    }
    let history = |at: usize| {
        ends.iter().zip(&shifts).map(|(page, shift)| page.get(at.checked_add_signed(*shift)?).cloned()).collect()
    };
    Some((0..ends.first()?.len()).map(history).collect())
}

/// By how many lines the board is lower on the second page. It is the shift under which the most lines agree. Lines
/// without words, such as borders, count three times.
fn shift(before: &[Line], after: &[Line]) -> Option<isize> {
    let weight = |line: &[char]| match line {
        [] => 0,
        _ if line.windows(3).any(|word| word.iter().all(|c| c.is_alphabetic())) => 1,
        _ => 3,
    };
    let agreement = |shift: isize| -> usize {
        let pairs =
            before.iter().enumerate().filter_map(|(at, a)| Some((a, after.get(at.checked_add_signed(shift)?)?)));
        pairs.filter(|(a, b)| trimmed(a) == trimmed(b)).map(|(a, _)| weight(trimmed(a))).sum()
    };
    let (above, below) = (before.len() as isize, after.len() as isize);
    (1 - above..below).min_by_key(|shift| (Reverse(agreement(*shift)), shift.abs_diff(below - above)))
}

/// The part of `old` that a mark replaced, and by how much the line grew.
fn edit(old: &[char], new: &[char]) -> Option<(Range<usize>, isize)> {
    let differs = |at: &usize| old.get(*at).unwrap_or(&' ') != new.get(*at).unwrap_or(&' ');
    let mut changed = (0..old.len().max(new.len())).filter(differs);
    let start = changed.next()?;
    let end = changed.next_back().unwrap_or(start) + 1;
    if old.len() == new.len() || (end - start == 1 && trimmed(old).len() <= start) {
        return (end - start <= WIDEST).then_some((start..end, 0));
    }
    let same_end = old.iter().skip(start).rev().zip(new.iter().skip(start).rev()).take_while(|(a, b)| a == b).count();
    let growth = new.len() as isize - old.len() as isize;
    Some((start..(old.len() - same_end).max(start), growth)).filter(|(span, _)| span.len() <= WIDEST)
}

/// Words, numbers and single other characters.
fn tokens(line: &[char]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = line.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| line[run.start] != ' ').collect()
}

/// Finds a cell in the row `to`, given that it is at `span` in the row `from`. It is placed beside the same bar or
/// label, if `to` has that.
fn carry(from: &[char], span: &Range<usize>, to: &[char]) -> Range<usize> {
    let (known, others) = (tokens(from), tokens(to));
    let anchor = known.partition_point(|token| token.start <= span.start).saturating_sub(1);
    let alike = |(a, b): &(&Range<usize>, &Range<usize>)| {
        // If both rows have as many tokens, the cell's own token may be any mark.
        (*a == span && known.len() == others.len())
            || from[a.start] == to[b.start]
            || (from[a.start].is_alphanumeric() && to[b.start].is_alphanumeric())
    };
    match known.get(anchor).zip(others.get(anchor)).filter(alike) {
        Some((token, other)) if token == span => other.clone(),
        Some((token, other)) => {
            let start = (span.start + other.end).saturating_sub(token.end);
            start..start + span.len()
        }
        None => span.clone(),
    }
}

struct Watch<'a> {
    shape: &'a GridShape,
    squares: &'a [usize],
    histories: Vec<Option<Vec<Line>>>,
}

impl Watch<'_> {
    /// The moves, but for the first, at which a line changes.
    fn changes(&self, line: usize) -> Option<Vec<usize>> {
        let history = self.histories.get(line)?.as_ref()?;
        Some((1..history.len()).filter(|&at| trimmed(&history[at - 1]) != trimmed(&history[at])).collect())
    }

    fn moves_in(&self, row: usize) -> Vec<usize> {
        (1..self.squares.len()).filter(|&at| self.squares[at] / self.shape.columns == row).collect()
    }

    /// A line that no move changes.
    fn constant(&self, line: usize) -> Option<&[char]> {
        self.changes(line).filter(Vec::is_empty).and(Some(trimmed(&self.histories.get(line)?.as_ref()?[0])))
    }

    /// Every layout that fits the moves, starting with the drawing that is lowest on the page. A line is a row of the
    /// board if it changes at exactly the moves that are made in that row.
    fn layouts(self, tinted: bool) -> impl Iterator<Item = Layout> {
        (0..self.histories.len()).rev().filter_map(move |top| {
            let mut lines = (top..self.histories.len()).filter(|&line| line == top || self.constant(line).is_none());
            let row = |row| lines.next().filter(|&line| self.changes(line) == Some(self.moves_in(row)));
            let rows: Vec<usize> = (0..self.shape.rows).map(row).collect::<Option<_>>()?;
            Some(Layout { tinted, ..self.layout(&rows)? })
        })
    }

    fn layout(&self, rows: &[usize]) -> Option<Layout> {
        let (pieces, growth) = self.rows(rows)?;
        let is_like_row = |line: &usize| {
            self.constant(*line).is_some_and(|line| pieces.iter().any(|row| cells_in(line, row, growth).is_some()))
        };
        // A line of padding or a ruler may look like a row. Include such lines in the layout, so that they are not read
        // as rows.
        let (first, last) = (*rows.first()?, *rows.last()?);
        let above = (0..first).rev().take(MARGIN).take_while(is_like_row).count();
        let below = (last + 1..).take(MARGIN).take_while(is_like_row).count();
        let line = |line: usize| match rows.binary_search(&line) {
            Ok(row) => Some(pieces[row].clone()),
            Err(_) => Some(vec![String::from_iter(self.constant(line)?)]),
        };
        let lines: Vec<Vec<String>> = (first - above..=last + below).map(line).collect::<Option<_>>()?;
        let inked = lines.iter().flatten().any(|piece| !piece.trim().is_empty());
        inked.then_some(Layout { lines, growth, tinted: false })
    }

    /// The pieces of each empty row, and by how much a mark makes it grow.
    fn rows(&self, rows: &[usize]) -> Option<(Vec<Vec<String>>, i8)> {
        let columns = self.shape.columns;
        let history = |row: usize| self.histories[rows[row]].as_ref();
        let mut empty: Vec<Line> = (0..rows.len()).map(|row| Some(history(row)?[0].clone())).collect::<Option<_>>()?;
        let change = |at: usize| history(self.squares[at] / columns).and_then(|row| edit(&row[at - 1], &row[at]));
        let edits: Vec<_> = (1..self.squares.len()).map(change).collect::<Option<_>>()?;
        // At the end of a line, a mark that widens the row cannot be told from one that replaces a blank. So take the
        // growth from any move that shows it.
        let growth = edits.iter().map(|(_, grown)| *grown).rfind(|grown| *grown != 0).unwrap_or(0);
        let mut seen = vec![None; rows.len() * columns];
        for ((at, &square), (span, grown)) in self.squares.iter().enumerate().skip(1).zip(edits) {
            let left = self.squares[..at].iter().filter(|other| (square - square % columns..square).contains(other));
            let start = span.start.checked_add_signed(-growth * left.count() as isize)?;
            seen[square] = Some(start..start + span.len().checked_add_signed(grown - growth)?);
        }
        let source = |square: usize| {
            let column = (square % columns..seen.len()).step_by(columns);
            let nearest = column.filter(|other| seen[*other].is_some()).min_by_key(|other| other.abs_diff(square))?;
            Some((nearest / columns, seen[nearest].as_ref()?))
        };
        let (first, (like, span)) = (self.squares[0] / columns, source(self.squares[0])?);
        let (hidden, text) = (carry(&empty[like], span, &empty[first]), part(&empty[like], span.clone()));
        let (line, end) = (&mut empty[first], hidden.end.checked_add_signed(growth)?);
        line.get(hidden.start..end)?;
        line.splice(hidden.start..end, text.chars());
        let pieces = |row: usize| {
            let (mut pieces, mut done) = (Vec::new(), 0);
            for square in row * columns..(row + 1) * columns {
                let (like, span) = source(square)?;
                let span = Some(carry(&empty[like], span, &empty[row])).filter(|span| span.start >= done)?;
                pieces.extend([part(&empty[row], done..span.start), part(&empty[row], span.clone())]);
                done = span.end;
            }
            pieces.push(part(&empty[row], done..trimmed(&empty[row]).len()));
            Some(pieces)
        };
        Some(((0..rows.len()).map(pieces).collect::<Option<_>>()?, growth.try_into().ok()?))
    }
}
