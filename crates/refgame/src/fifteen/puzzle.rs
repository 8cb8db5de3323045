//! The rules of Fifteen, and the format of a puzzle file.

pub const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;
const BLANK: u8 = 0;

/// The tiles row by row, with 0 for the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle([u8; CELLS]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Puzzle {
    /// One slide from solved.
    pub const DEFAULT: Self = Self([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, BLANK, 15]);

    /// Reads the numbers 0 to 15, each once, usually one a line. An error starts with its line.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut found: Vec<(u8, usize)> = Vec::new();
        for (line, content) in (1..).zip(text.lines()) {
            for word in
                content.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty())
            {
                if found.len() == CELLS {
                    return Err(format!(
                        "line {line}: the puzzle is already complete; remove all after its {CELLS} numbers"
                    ));
                }
                let Some(tile) = word.parse().ok().filter(|&tile| usize::from(tile) < CELLS) else {
                    let word: String = word.chars().take(20).collect();
                    return Err(format!("line {line}: {word:?} is not a tile; write a number from 0 to 15"));
                };
                if let Some((_, first)) = found.iter().find(|(other, _)| *other == tile) {
                    return Err(format!("line {line}: {tile} is already on line {first}; write each number once"));
                }
                found.push((tile, line));
            }
        }
        let tiles: Vec<u8> = found.iter().map(|&(tile, _)| tile).collect();
        tiles.try_into().map(Self).map_err(|_| {
            let line = found.last().map_or(1, |(_, line)| line + 1);
            format!("line {line}: the file ends after {} of its {CELLS} numbers; add the rest", found.len())
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.0.chunks(SIDE)
    }

    /// Slides the tile at `row` and `column` (from 0) into the blank, if that is next to it.
    pub fn slide(&mut self, row: usize, column: usize) -> Option<Direction> {
        let blank = self.0.iter().position(|&tile| tile == BLANK)?;
        let direction = match ((blank / SIDE) as isize - row as isize, (blank % SIDE) as isize - column as isize) {
            (-1, 0) => Direction::Up,
            (1, 0) => Direction::Down,
            (0, -1) => Direction::Left,
            (0, 1) => Direction::Right,
            _ => return None,
        };
        self.0.swap(blank, row * SIDE + column);
        Some(direction)
    }

    pub fn is_solved(&self) -> bool {
        self.0[..CELLS - 1].iter().copied().eq(1..CELLS as u8)
    }
}
