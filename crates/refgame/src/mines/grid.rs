//! The fields of a Minesweeper board, and what follows from them alone: counts, flood fill and hints.

use std::fmt;
use std::ops::{Index, IndexMut};

/// The value of a field that holds a mine.
pub const MINE: u8 = 9;

/// A column and a row, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At(pub i32, pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Covered,
    Flagged,
    Uncovered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The number of mines around, or [`MINE`].
    pub value: u8,
    pub cover: Cover,
}

/// The fields, row by row. It has none until the first click.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub width: i32,
    pub fields: Vec<Field>,
}

impl At {
    /// Whether `other` is this field or one of the eight around it.
    pub fn is_near(self, other: Self) -> bool {
        self.0.abs_diff(other.0) <= 1 && self.1.abs_diff(other.1) <= 1
    }

    pub fn is_within(self, width: i32, height: i32) -> bool {
        (0..width).contains(&self.0) && (0..height).contains(&self.1)
    }
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.0, self.1)
    }
}

impl fmt::Display for Cover {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Covered => "covered",
            Self::Flagged => "flagged",
            Self::Uncovered => "uncovered",
        })
    }
}

impl Field {
    /// Whether it is neither empty nor a mine.
    pub fn is_number(self) -> bool {
        (1..MINE).contains(&self.value)
    }

    pub fn is_mine(self) -> bool {
        self.value == MINE
    }

    pub fn is_hidden(self) -> bool {
        self.cover != Cover::Uncovered
    }

    /// The five characters that `debug` prints. A flagged field does not count as covered.
    pub fn dump(self) -> String {
        let marks = match self.cover {
            Cover::Covered => "_c",
            Cover::Flagged => "fu",
            Cover::Uncovered => "_u",
        };
        format!("[{marks}{}]", self.value)
    }
}

impl Grid {
    pub fn height(&self) -> i32 {
        (self.fields.len() as i32).checked_div(self.width).unwrap_or(0)
    }

    pub fn contains(&self, at: At) -> bool {
        at.is_within(self.width, self.height())
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Field]> {
        self.fields.chunks(self.width.max(1) as usize)
    }

    /// Every position, row by row.
    pub fn positions(&self) -> impl Iterator<Item = At> + use<> {
        let width = self.width;
        (0..self.fields.len() as i32).map(move |index| At(index % width, index / width))
    }

    /// The up to eight positions around `at`.
    pub fn around(&self, at: At) -> impl Iterator<Item = At> + use<> {
        let (width, height) = (self.width, self.height());
        (0..9)
            .map(move |n| At(at.0 + n % 3 - 1, at.1 + n / 3 - 1))
            .filter(move |&p| p != at && p.is_within(width, height))
    }

    pub fn count_around(&self, at: At, wanted: impl Fn(Field) -> bool) -> u8 {
        self.around(at).filter(|&other| wanted(self[other])).count() as u8
    }

    pub fn flags_around(&self, at: At) -> u8 {
        self.count_around(at, |field| field.cover == Cover::Flagged)
    }

    /// Uncovers `at` if it is covered, and spreads from every empty field. Flags stop it.
    pub fn flood(&mut self, at: At) {
        let mut pending = vec![at];
        while let Some(next) = pending.pop() {
            if self[next].cover == Cover::Covered {
                self[next].cover = Cover::Uncovered;
                if self[next].value == 0 {
                    pending.extend(self.around(next));
                }
            }
        }
    }

    pub fn mines(&self) -> usize {
        self.fields.iter().filter(|field| field.is_mine()).count()
    }

    /// The first safe field whose value is not the number of mines around it.
    pub fn miscounted(&self) -> Option<At> {
        self.positions().find(|&at| !self[at].is_mine() && self[at].value != self.count_around(at, Field::is_mine))
    }

    pub fn shows_a_mine(&self) -> bool {
        self.fields.iter().any(|field| field.is_mine() && !field.is_hidden())
    }

    /// Whether only mines are still hidden.
    pub fn is_swept(&self) -> bool {
        self.fields.iter().all(|field| field.is_mine() || !field.is_hidden())
    }

    /// The covered fields that the spec's method proves safe, each with the position of the number that proves it. If a
    /// number equals its count of hidden neighbours, those are all mines. If all of a number's mines are known in that
    /// way, its other neighbours are safe.
    pub fn hints(&self) -> Vec<(At, At)> {
        let numbers = || self.positions().filter(|&at| !self[at].is_hidden() && self[at].value != 0);
        let mut certain = vec![false; self.fields.len()];
        for number in numbers().filter(|&at| self.count_around(at, Field::is_hidden) == self[at].value) {
            self.around(number).filter(|&at| self[at].is_hidden()).for_each(|at| certain[self.offset(at)] = true);
        }
        let is_certain = |at: &At| certain[self.offset(*at)];
        numbers()
            .filter(|&number| self.around(number).filter(is_certain).count() == usize::from(self[number].value))
            .flat_map(|number| self.around(number).map(move |safe| (safe, number)))
            .filter(|(safe, _)| self[*safe].cover == Cover::Covered && !is_certain(safe))
            .collect()
    }

    fn offset(&self, at: At) -> usize {
        (at.1 * self.width + at.0) as usize
    }
}

impl Index<At> for Grid {
    type Output = Field;

    fn index(&self, at: At) -> &Field {
        &self.fields[self.offset(at)]
    }
}

impl IndexMut<At> for Grid {
    fn index_mut(&mut self, at: At) -> &mut Field {
        let offset = self.offset(at);
        &mut self.fields[offset]
    }
}
