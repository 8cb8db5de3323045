//! Reads a board by roles: a cell is empty or holds a mark, however a program draws either.
//!
//! Where the cells stand is not guessed from the look of a board. It is the program's [`Layout`], which [`learn`] finds
//! from what changes on the screen with each move.

pub mod learn;
mod page;

use std::collections::BTreeSet;
use std::ops::Range;

use self::page::Page;
use super::{Cell, Cutter, Found, Frame, Grid, Spot, Step};
use crate::model::assignment::GridShape;
use crate::model::transcript::Layout;

/// Whether `line` has `text` at index `at`. A line is treated as padded with blanks past its end.
fn stands(line: &[char], at: usize, text: &str) -> bool {
    (at..).zip(text.chars()).all(|(at, c)| line.get(at).copied().unwrap_or(' ') == c)
}

fn part(line: &[char], span: Range<usize>) -> String {
    span.map(|at| line.get(at).copied().unwrap_or(' ')).collect()
}

/// Matches a line against the `pieces` of a layout. Returns the span of each cell and whether it is empty, or `None` if
/// the line does not match.
fn cells_in(line: &[char], pieces: &[String], growth: i8) -> Option<Vec<(Range<usize>, bool)>> {
    let fits = |at: usize, piece: usize| {
        let ends = || line.iter().skip(at + pieces[piece].chars().count()).all(|c| *c == ' ');
        stands(line, at, &pieces[piece]) && (piece + 1 < pieces.len() || ends())
    };
    let (mut cells, mut at) = (Vec::new(), pieces.first()?.chars().count());
    if !fits(0, 0) {
        return None;
    }
    for piece in (2..pieces.len()).step_by(2) {
        let width = pieces[piece - 1].chars().count();
        let empty = stands(line, at, &pieces[piece - 1]) && fits(at + width, piece);
        let end = at + if empty { width } else { width.checked_add_signed(growth.into())? };
        if !fits(end, piece) {
            return None;
        }
        cells.push((at..end, empty));
        at = end + pieces[piece].chars().count();
    }
    Some(cells)
}

/// Reads the board that starts at line `top`. A drawing with too many kinds of mark, such as the digits 1 to 9, is only
/// a key to the squares.
fn board_at(layout: &Layout, shape: &GridShape, page: &Page, top: usize) -> Option<Found> {
    let lines = top..top + layout.lines.len();
    let mut grid = Grid { columns: shape.columns, cells: Vec::new(), spots: Vec::new() };
    for (number, (line, pieces)) in page.lines.get(lines.clone())?.iter().zip(&layout.lines).enumerate() {
        for (span, empty) in cells_in(line, pieces, layout.growth)? {
            let text = part(line, span.clone());
            let mark = text.chars().rfind(|c| c.is_alphanumeric()).or_else(|| text.trim().chars().next());
            // A program's mark may be the reference's symbol for an empty cell, such as `.`. Replace it, so that the
            // cell stays marked.
            let apart = |mark| if Cell::Symbol(mark) == Cell::empty(shape) { '\u{fffd}' } else { mark };
            grid.cells.push(mark.filter(|_| !empty).map_or(Cell::empty(shape), |mark| Cell::Symbol(apart(mark))));
            grid.spots.push(Spot { line: number, start: span.start, end: span.end });
        }
    }
    let kinds = marks(shape, &grid.cells).collect::<BTreeSet<_>>().len();
    let whole = grid.cells.len() == shape.rows * shape.columns;
    (whole && kinds <= shape.symbols.as_ref()?.chars().count()).then_some(Found { lines, grid })
}

/// The boards on a page. If any has marks, empty ones are dropped, since they are a key to the squares or the start of
/// the next game.
fn find(layout: &Layout, shape: &GridShape, page: &Page) -> Vec<Found> {
    let mut found: Vec<Found> = (0..page.lines.len()).filter_map(|top| board_at(layout, shape, page, top)).collect();
    let is_marked = |found: &Found| marks(shape, &found.grid.cells).next().is_some();
    if found.iter().any(is_marked) {
        found.retain(is_marked);
    }
    found.dedup_by(|later, earlier| later.lines.start < earlier.lines.end);
    found
}

/// The cells of the last board in some output.
pub fn last(layout: &Layout, shape: &GridShape, output: &[u8]) -> Option<Vec<Cell>> {
    find(layout, shape, &Page::of(output, layout.tinted)).pop().map(|found| found.grid.cells)
}

/// The cells that are not empty.
pub fn marks<'a>(shape: &GridShape, cells: &'a [Cell]) -> impl Iterator<Item = Cell> + use<'a> {
    let empty = Cell::empty(shape);
    cells.iter().copied().filter(move |cell| *cell != empty)
}

/// The kinds of mark in a run, in the order in which they first show: their roles.
pub fn roles(shape: &GridShape, steps: &[Step]) -> Vec<Cell> {
    let grids = steps.iter().flat_map(|step| &step.frames).filter_map(|frame| frame.grid.as_ref());
    let mut seen = BTreeSet::new();
    grids.flat_map(|grid| marks(shape, &grid.cells)).filter(|mark| seen.insert(*mark)).collect()
}

/// Renames the marks of a run: the first kind to appear becomes `names[0]`, the second `names[1]`, and so on. So a
/// program may use any letters, and either side may start.
pub fn rename(shape: &GridShape, steps: &mut [Step], names: &[Cell]) {
    let own = roles(shape, steps);
    let symbols = shape.symbols.iter().flat_map(|symbols| symbols.chars().skip(1)).chain(['?']).map(Cell::Symbol);
    let names: Vec<Cell> = names.iter().copied().chain(symbols.filter(|symbol| !names.contains(symbol))).collect();
    let grids = steps.iter_mut().flat_map(|step| &mut step.frames).filter_map(|frame| frame.grid.as_mut());
    for cell in grids.flat_map(|grid| &mut grid.cells) {
        if let Some(role) = own.iter().position(|mark| mark == cell) {
            *cell = names[role.min(names.len() - 1)];
        }
    }
}

impl Cutter {
    /// Cuts output into frames, for a program that draws its board as `layout` says. If `start` is true, a board with
    /// marks is taken for an example in the instructions, and stays plain text.
    pub fn cut_drawn(&self, layout: &Layout, output: &[u8], waits: bool, start: bool) -> Vec<Frame> {
        let page = Page::of(output, layout.tinted);
        let text = |lines: Range<usize>| lines.map(|at| page.text(at)).filter(|line| !line.trim().is_empty()).collect();
        let (mut frames, mut done) = (Vec::new(), 0);
        if let Some((rule, shape)) = self.rules.iter().find_map(|rule| Some((rule, rule.grid.as_ref()?))) {
            for Found { lines, grid } in find(layout, shape, &page) {
                if start && marks(shape, &grid.cells).next().is_some() {
                    continue;
                }
                frames.extend(self.cut_text(text(done..lines.start), false));
                done = lines.end;
                let lines = lines.map(|at| page.text(at)).collect();
                frames.push(Frame { grid: Some(grid), ..Frame::new(&rule.name, lines) });
            }
        }
        frames.extend(self.cut_text(text(done..page.lines.len()), waits));
        frames
    }

    /// Gives the marks of a run the assignment's symbols, unless it uses those.
    pub(super) fn name_marks(&self, steps: &mut [Step]) {
        let Some(shape) = self.rules.iter().find_map(|rule| rule.grid.as_ref()) else { return };
        let known = |mark: &Cell| shape.symbols.as_ref().is_some_and(|all| all.contains(&mark.to_string()));
        if !roles(shape, steps).iter().all(known) {
            rename(shape, steps, &[]);
        }
    }
}

#[cfg(test)]
mod tests;
