//! Replaces the parts of a test that do not compile, for the runners of compiled languages.

use std::ops::Range;

use crate::support::escape::shorten;

/// How often a suite is compiled at most. One error can hide another.
pub const MOST_ROUNDS: usize = 8;

pub struct CompileError {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 0.
    pub column: usize,
    pub message: String,
}

impl CompileError {
    /// Its place in the text of its file, in bytes.
    pub fn offset_in(&self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line.saturating_sub(1)).map(str::len).sum();
        let line = text[start..].lines().next().unwrap_or("");
        let within = line.char_indices().nth(self.column).map_or(line.len().saturating_sub(1), |(at, _)| at);
        start + within
    }
}

/// What a test that was replaced says when it fails.
pub fn does_not_compile(message: &str) -> String {
    format!("it does not compile with your code: {message}")
}

/// A string literal that Java and C++ both read.
pub fn literal(text: &str) -> String {
    let plain = shorten(text, 240).replace('\\', "/").replace(['"', '‘', '’'], "'").replace(char::is_control, " ");
    format!("\"{plain}\"")
}

/// Makes the edits, and keeps every line at its number. An edit within an earlier one is dropped.
pub fn apply(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut new, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            new += &text[done..range.start];
            new += &replacement;
            new.extend(text[range.clone()].matches('\n'));
            done = range.end;
        }
    }
    new + &text[done..]
}
