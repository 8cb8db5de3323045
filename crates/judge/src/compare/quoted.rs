//! The lines that the feedback for a difference quotes. The side-by-side table and the replay page highlight these same
//! lines.

use std::ops::Range;

use crate::frames::Frame;

/// What a sentence quotes of its step, on each side.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Quoted {
    pub expected: Option<QuotedLine>,
    pub actual: Option<QuotedLine>,
    /// The two outputs differ only in blanks, so the sentence quotes no line.
    pub only_spacing: bool,
}

/// A line of output, or a part of one.
#[derive(Debug, Clone, PartialEq)]
pub struct QuotedLine {
    /// Without blanks at its ends.
    pub text: String,
    /// How many earlier lines of its step have the same text.
    pub repeats: usize,
    /// The bytes of `text` that are wrong, if the judge knows them. Otherwise every word that differs is marked.
    pub wrong: Vec<Range<usize>>,
}

impl Quoted {
    pub fn new(expected: Option<QuotedLine>, actual: Option<QuotedLine>) -> Self {
        Self { expected, actual, only_spacing: false }
    }

    pub fn is_empty(&self) -> bool {
        self.expected.is_none() && self.actual.is_none()
    }
}

impl QuotedLine {
    pub fn new(text: &str) -> Self {
        Self::after(text, [])
    }

    /// A line that follows the `earlier` lines of its step.
    pub fn after<'a>(text: &str, earlier: impl IntoIterator<Item = &'a str>) -> Self {
        let text = text.trim();
        let repeats = earlier.into_iter().filter(|line| line.trim() == text).count();
        Self { text: text.into(), repeats, wrong: Vec::new() }
    }

    /// Where it stands among the frames of its step: the index of the frame, and of the line in that frame.
    pub fn find(&self, frames: &[Frame]) -> Option<(usize, usize)> {
        let lines = || {
            let numbered = frames.iter().enumerate();
            numbered.flat_map(|(frame, it)| it.lines.iter().enumerate().map(move |(at, line)| ((frame, at), line)))
        };
        let whole = lines().filter(|(_, line)| line.trim() == self.text).take(self.repeats + 1).last();
        whole.or_else(|| lines().find(|(_, line)| line.contains(&self.text))).map(|(place, _)| place)
    }
}
