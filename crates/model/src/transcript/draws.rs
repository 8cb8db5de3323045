//! The random values that a program asked for, and those that it got.

use serde::{Deserialize, Serialize};

/// What kind of random value a program asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DrawKind {
    /// A whole number of a given range, as from `randint(1, 6)` or `nextInt(6)`.
    Int,
    /// A fraction from 0 up to 1, as from `Math.random()`. The program scales it.
    Real,
    /// A whole number of the generator's own range, as from `rand()`. The program reduces it.
    Raw,
    /// An item of a list, as from `choice(words)`.
    Item,
    /// A new order for a list, as from `shuffle(deck)`.
    Order,
}

impl DrawKind {
    pub const ALL: [Self; 5] = [Self::Int, Self::Real, Self::Raw, Self::Item, Self::Order];

    /// What the hooks in the programs call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Real => "real",
            Self::Raw => "raw",
            Self::Item => "item",
            Self::Order => "order",
        }
    }
}

/// One request for a random value, with its answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    /// The step of the script in which it was made; 0 before the first line is typed.
    pub step: usize,
    pub kind: DrawKind,
    /// The least number of the range; 0 for a list.
    pub low: i64,
    /// How many numbers or items there are to draw from; 0 for a fraction.
    pub count: u64,
    /// The number or the item, as a `=== draws` line has it. Of a shuffled list, the first item.
    /// An item that is neither text nor a number is named by its index, as in `#2`.
    pub value: String,
    /// The item's index in the list, or all the indices of a shuffled list. Empty if the list does not have `value`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub indices: Vec<usize>,
    /// The first twelve items of the list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// For `rand()` or a fraction in a snapshot: how many outcomes the reference makes of it, if `record` could tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcomes: Option<u64>,
    /// In a snapshot: the run goes the same with other values, as a sort with a random pivot does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_idle: bool,
}

impl Draw {
    /// Whether the real generator could have returned this value. A hook returns any value that it is given, even one
    /// that is out of range.
    pub fn is_possible(&self) -> bool {
        match self.kind {
            DrawKind::Int | DrawKind::Raw => self
                .value
                .parse::<i128>()
                .is_ok_and(|value| (0..i128::from(self.count)).contains(&(value - i128::from(self.low)))),
            DrawKind::Real => self.value.parse().is_ok_and(|value: f64| (0.0..1.0).contains(&value)),
            DrawKind::Item | DrawKind::Order => !self.indices.is_empty(),
        }
    }

    /// Whether the call returned what a word of a `=== draws` line asks for.
    pub fn is(&self, word: &str) -> bool {
        let is_same_number = word.parse::<f64>().is_ok_and(|number| self.value.parse() == Ok(number));
        self.value == word || is_same_number
    }

    /// What it draws from, as in "a number from 1 to 6".
    pub fn range_in_words(&self) -> String {
        let high = i128::from(self.low) + i128::from(self.count) - 1;
        match self.kind {
            DrawKind::Int | DrawKind::Raw => format!("a whole number from {} to {high}", self.low),
            DrawKind::Real => "a fraction from 0 up to 1".into(),
            _ if self.options.len() as u64 == self.count => format!("one of {}", self.options.join(", ")),
            _ => format!("an item of a list of {}", self.count),
        }
    }
}

/// The draws of one run, up to [`Draws::MOST`].
///
/// Draws explain a run, but are not part of its output. So any two lists compare as equal, and two transcripts with the
/// same output are equal even if their draws differ.
#[derive(Debug, Clone, Default, Eq)]
pub struct Draws(pub Vec<Draw>);

impl Draws {
    /// The hooks report and steer no more draws of one run than this.
    pub const MOST: usize = 200;
}

impl PartialEq for Draws {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
