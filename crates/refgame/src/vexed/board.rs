//! The rules of Vexed: sliding, falling and erasing.

use std::fmt;

pub const ROWS: usize = 8;
pub const COLUMNS: usize = 10;
pub const CELLS: usize = ROWS * COLUMNS;
pub const EMPTY: u8 = 0;
pub const WALL: u8 = 9;

/// The cells, row by row: [`EMPTY`], a piece of kind 1 to 8, or [`WALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board(pub [u8; CELLS]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
}

/// One slide of the piece in `cell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub cell: u8,
    pub direction: Direction,
}

/// Why a move is refused, in the order of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    OutOfBounds,
    BadDirection,
    NotAPiece,
    Occupied,
}

/// How many groups vanish in one step. The spec allows both, and they settle alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Erase {
    /// One group at a time, from the top left
    Groups,
    /// All groups at once
    All,
}

pub fn is_piece(value: u8) -> bool {
    value != EMPTY && value != WALL
}

/// The cells above, left of, right of and below `cell`.
pub fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let column = cell % COLUMNS;
    [
        cell.checked_sub(COLUMNS),
        (column > 0).then(|| cell - 1),
        (column + 1 < COLUMNS).then_some(cell + 1),
        Some(cell + COLUMNS).filter(|&below| below < CELLS),
    ]
    .into_iter()
    .flatten()
}

impl Move {
    /// The move that a player means by a lower-case row letter, a column and a lower-case direction letter.
    pub fn new(row: u8, column: i64, direction: u8) -> Result<Self, Refusal> {
        let row = row.wrapping_sub(b'a');
        if usize::from(row) >= ROWS || !(0..COLUMNS as i64).contains(&column) {
            return Err(Refusal::OutOfBounds);
        }
        let direction = match direction {
            b'l' => Direction::Left,
            b'r' => Direction::Right,
            _ => return Err(Refusal::BadDirection),
        };
        Ok(Self { cell: row * COLUMNS as u8 + column as u8, direction })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let direction = if self.direction == Direction::Left { 'l' } else { 'r' };
        write!(f, "{}{}{direction}", char::from(b'a' + self.cell / COLUMNS as u8), self.cell % COLUMNS as u8)
    }
}

impl Board {
    /// Slides one piece sideways. Nothing falls or vanishes until [`Board::settle`].
    pub fn slide(&mut self, Move { cell, direction }: Move) -> Result<(), Refusal> {
        let from = usize::from(cell);
        if !is_piece(self.0[from]) {
            return Err(Refusal::NotAPiece);
        }
        let to = match direction {
            Direction::Left if from % COLUMNS > 0 => from - 1,
            Direction::Right if from % COLUMNS + 1 < COLUMNS => from + 1,
            _ => return Err(Refusal::OutOfBounds),
        };
        if self.0[to] != EMPTY {
            return Err(Refusal::Occupied);
        }
        self.0.swap(from, to);
        Ok(())
    }

    /// Lets pieces fall and vanish until nothing changes, and calls `step` after each change.
    pub fn settle(&mut self, erase: Erase, mut step: impl FnMut(&Self)) {
        self.fall(&mut step);
        while self.erase(erase, &mut step) {
            self.fall(&mut step);
        }
    }

    pub fn is_clear(&self) -> bool {
        !self.0.iter().copied().any(is_piece)
    }

    /// Whether `cell` holds a piece with a neighbour of its own kind.
    pub fn touches_its_kind(&self, cell: usize) -> bool {
        is_piece(self.0[cell]) && neighbours(cell).any(|other| self.0[other] == self.0[cell])
    }

    /// Drops each piece as far as it goes, a row at a step, starting with the last cell.
    fn fall(&mut self, step: &mut impl FnMut(&Self)) {
        for mut cell in (0..CELLS - COLUMNS).rev() {
            while is_piece(self.0[cell]) && self.0.get(cell + COLUMNS) == Some(&EMPTY) {
                self.0.swap(cell, cell + COLUMNS);
                cell += COLUMNS;
                step(self);
            }
        }
    }

    /// Erases every group, starting with the first cell, and says whether there was one.
    fn erase(&mut self, erase: Erase, step: &mut impl FnMut(&Self)) -> bool {
        let mut erased = false;
        for cell in 0..CELLS {
            if self.touches_its_kind(cell) {
                self.erase_group(cell);
                erased = true;
                if erase == Erase::Groups {
                    step(self);
                }
            }
        }
        if erased && erase == Erase::All {
            step(self);
        }
        erased
    }

    fn erase_group(&mut self, cell: usize) {
        let kind = std::mem::replace(&mut self.0[cell], EMPTY);
        for other in neighbours(cell) {
            if self.0[other] == kind {
                self.erase_group(other);
            }
        }
    }
}
