//! The rules of Minesweeper: every operation that the spec documents for its `Board`.

use std::fmt;

use fastrand::Rng;

use super::grid::{At, Cover, Field, Grid, MINE};

const MIN_MINES: u16 = 1;
/// The first click and the fields around it hold no mine, so no smaller board can be played.
const MIN_AREA: i32 = 9;

/// A board's width and height, and its number of mines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: u8,
    pub height: u8,
    pub mines: u16,
}

/// Why `set` refuses a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadSize {
    FewMines,
    SmallArea,
    ManyMines,
}

/// What a click did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Done,
    Unavailable,
    Won,
    Lost,
}

pub struct Board {
    size: Size,
    grid: Grid,
    rng: Rng,
}

impl Size {
    /// `None` if a number is negative or too large to store.
    pub fn new(width: i32, height: i32, mines: i32) -> Option<Self> {
        Some(Self { width: width.try_into().ok()?, height: height.try_into().ok()?, mines: mines.try_into().ok()? })
    }

    pub fn check(self) -> Result<(), BadSize> {
        let area = i32::from(self.width) * i32::from(self.height);
        if self.mines < MIN_MINES {
            Err(BadSize::FewMines)
        } else if area < MIN_AREA {
            Err(BadSize::SmallArea)
        } else if i32::from(self.mines) > area - MIN_AREA {
            Err(BadSize::ManyMines)
        } else {
            Ok(())
        }
    }

    pub fn contains(self, at: At) -> bool {
        at.is_within(self.width.into(), self.height.into())
    }
}

impl fmt::Display for BadSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FewMines => write!(f, "too few mines: a board needs at least {MIN_MINES}"),
            Self::SmallArea => write!(f, "too small an area: a board needs at least {MIN_AREA} fields"),
            Self::ManyMines => write!(f, "too many mines: {MIN_AREA} fields must stay free for the first click"),
        }
    }
}

impl Board {
    /// A board of no size. The same seed and clicks give the same mines.
    pub fn new(seed: u64) -> Self {
        Self { size: Size::default(), grid: Grid::default(), rng: Rng::with_seed(seed) }
    }

    /// Starts a game of another size. A refused size changes nothing.
    pub fn set(&mut self, size: Size) -> Result<(), BadSize> {
        size.check()?;
        self.size = size;
        self.restart();
        Ok(())
    }

    pub fn restart(&mut self) {
        self.grid = Grid::default();
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether the first click has laid the mines.
    pub fn created(&self) -> bool {
        !self.grid.fields.is_empty()
    }

    /// The mines less the flags, which may be below 0.
    pub fn unflagged_mines(&self) -> i32 {
        let flags = self.grid.fields.iter().filter(|field| field.cover == Cover::Flagged).count();
        i32::from(self.size.mines) - flags as i32
    }

    pub fn uncover(&mut self, at: At) -> Click {
        if !self.size.contains(at) {
            return Click::Unavailable;
        }
        if !self.created() {
            self.lay_mines(at);
        }
        if self.grid[at].cover != Cover::Covered {
            return Click::Unavailable;
        }
        self.open(&[at])
    }

    /// Flags a covered field, unflags a flagged one, or uncovers around a number that has all its flags.
    pub fn action(&mut self, at: At) -> Click {
        if !self.grid.contains(at) || self.grid.is_swept() {
            return Click::Unavailable;
        }
        match self.grid[at].cover {
            Cover::Covered => self.grid[at].cover = Cover::Flagged,
            Cover::Flagged => self.grid[at].cover = Cover::Covered,
            Cover::Uncovered if self.grid.flags_around(at) == self.grid[at].value => {
                return self.open(&self.grid.around(at).collect::<Vec<_>>());
            }
            Cover::Uncovered => return Click::Unavailable,
        }
        Click::Done
    }

    /// A covered field that the visible numbers prove safe.
    pub fn hint(&self) -> Option<At> {
        self.grid.hints().first().map(|&(safe, _)| safe)
    }

    /// Every field, hidden or not, in the spec's layout.
    pub fn debug(&self) -> String {
        let heading: String = (0..self.grid.width).map(|x| format!("|{x:>4} ")).collect();
        let row = |(y, row): (usize, &[Field])| format!("{y} {}\n", row.iter().map(|f| f.dump()).collect::<String>());
        format!("  {heading}\n{}", self.grid.rows().enumerate().map(row).collect::<String>())
    }

    fn open(&mut self, targets: &[At]) -> Click {
        targets.iter().for_each(|&at| self.grid.flood(at));
        if self.grid.shows_a_mine() {
            self.grid.fields.iter_mut().for_each(|field| field.cover = Cover::Uncovered);
            Click::Lost
        } else if self.grid.is_swept() {
            self.grid.fields.iter_mut().filter(|field| field.is_mine()).for_each(|mine| mine.cover = Cover::Flagged);
            Click::Won
        } else {
            Click::Done
        }
    }

    fn lay_mines(&mut self, click: At) {
        let area = usize::from(self.size.width) * usize::from(self.size.height);
        let blank = Field { value: 0, cover: Cover::Covered };
        let mut grid = Grid { width: self.size.width.into(), fields: vec![blank; area] };
        let mut places: Vec<At> = grid.positions().filter(|at| !at.is_near(click)).collect();
        self.rng.shuffle(&mut places);
        places.iter().take(self.size.mines.into()).for_each(|&at| grid[at].value = MINE);
        for at in grid.positions() {
            if !grid[at].is_mine() {
                grid[at].value = grid.count_around(at, Field::is_mine);
            }
        }
        self.grid = grid;
    }
}
