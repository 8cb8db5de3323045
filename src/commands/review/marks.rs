//! Marks every byte that differs between two versions of a frame, and makes the invisible ones visible.

use std::collections::BTreeSet;
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::frames::tokens::tokens;
use crate::model::results::Line;
use crate::support::escape;

/// A frame of up to this many lines is shown whole. Of a longer one, only the lines near a difference are shown.
const MOST_LINES_UNCUT: usize = 24;
const CONTEXT: usize = 3;
const MOST_LINES: usize = 40;
const MOST_CHARACTERS: usize = 160;

/// Both versions of a frame, ready to be drawn.
pub struct Marked {
    pub old: Vec<Line>,
    pub new: Vec<Line>,
    /// Each stretch that was replaced, with what replaced it.
    pub edits: BTreeSet<(String, String)>,
}

/// Compares word by word. With `in_place`, as for grids, versions of equal length are compared character by character.
pub fn mark(old: &[u8], new: &[u8], in_place: bool, deadline: Instant) -> Marked {
    let (old, new) = (escaped(old), escaped(new));
    let (mut before, mut after, mut edits) = (LineBuilder::default(), LineBuilder::default(), BTreeSet::new());
    let mut add = |a: &str, b: &str| {
        before.add(a, a != b);
        after.add(b, a != b);
        if a != b {
            edits.insert((a.to_owned(), b.to_owned()));
        }
    };
    if in_place && old.chars().count() == new.chars().count() {
        old.chars().zip(new.chars()).for_each(|(a, b)| add(a.encode_utf8(&mut [0; 4]), b.encode_utf8(&mut [0; 4])));
    } else {
        let (old, new) = (words(&old), words(&new));
        for op in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
            let (tag, a, b) = op.as_tag_tuple();
            let a = old[a].concat();
            add(&a, &if tag == DiffTag::Equal { a.clone() } else { new[b].concat() });
        }
    }
    Marked { old: before.finish(), new: after.finish(), edits }
}

/// The lines of a frame that did not change.
pub fn unmarked(bytes: &[u8]) -> Vec<Line> {
    let mut builder = LineBuilder::default();
    builder.add(&escaped(bytes), false);
    builder.finish()
}

fn escaped(bytes: &[u8]) -> String {
    escape::terminal(&escape::bytes(bytes)).replace('\t', "\\t")
}

/// Splits a text into words, punctuation and blanks. Each line break is an element too.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for line in text.split_inclusive('\n') {
        words.extend(tokens(line.trim_end_matches('\n')).map(|token| token.text));
        words.extend(line.ends_with('\n').then_some("\n"));
    }
    words
}

#[derive(Default)]
struct LineBuilder {
    lines: Vec<Line>,
    open: Line,
    width: usize,
}

impl LineBuilder {
    fn add(&mut self, text: &str, differs: bool) {
        let is_blank_difference = differs && text.trim().is_empty();
        for (at, c) in text.char_indices() {
            let ends_line = || text[at..].chars().take(MOST_CHARACTERS).find(|&c| c != ' ') == Some('\n');
            match c {
                ' ' if differs && ends_line() => self.push('·', true),
                '\n' if is_blank_difference || (differs && self.width == 0) => self.push('↵', true),
                '\n' => {}
                _ => self.push(if is_blank_difference { '·' } else { c }, differs),
            }
            if c == '\n' {
                self.lines.push(std::mem::take(&mut self.open));
                self.width = 0;
            }
        }
    }

    fn push(&mut self, c: char, differs: bool) {
        self.open.text.push(c);
        match self.open.marks.last_mut() {
            Some(last) if differs && last.1 == self.width => last.1 += 1,
            _ if differs => self.open.marks.push((self.width, self.width + 1)),
            _ => {}
        }
        self.width += 1;
    }

    /// The lines, cut down to what a person will read.
    fn finish(mut self) -> Vec<Line> {
        self.lines.extend((self.width > 0).then_some(self.open));
        let lines = &self.lines;
        let unmarked = lines.iter().all(|line| line.marks.is_empty());
        let near = |at: usize| {
            lines[at.saturating_sub(CONTEXT)..].iter().take(CONTEXT.min(at) + CONTEXT + 1).any(|l| !l.marks.is_empty())
        };
        let mut shown: Vec<Line> = Vec::new();
        let mut left_out = 0;
        let gap = |n: usize| (n > 0).then(|| Line { text: format!("… {}", escape::count(n, "line")), marks: vec![] });
        for (at, line) in lines.iter().enumerate() {
            if lines.len() <= MOST_LINES_UNCUT || (shown.len() < MOST_LINES && (unmarked || near(at))) {
                shown.extend(gap(std::mem::take(&mut left_out)));
                shown.push(line.around_first_mark(MOST_CHARACTERS));
            } else {
                left_out += 1;
            }
        }
        shown.extend(gap(left_out));
        shown
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn marked(old: &str, new: &str) -> Marked {
        mark(old.as_bytes(), new.as_bytes(), false, Instant::now() + Duration::from_secs(60))
    }

    #[test]
    fn what_cannot_be_seen_is_drawn_only_where_it_differs() {
        assert_eq!(marked("a b\n", "a b \n").new, [Line { text: "a b·".into(), marks: vec![(3, 4)] }]);
        assert_eq!(marked("ok\n", "ok").old[0].text, "ok↵");
        assert_eq!(marked("ok\n", "ok\r\n").new[0].text, "ok\\r");
    }

    #[test]
    fn a_long_frame_is_shown_around_its_difference() {
        let frame = |word: &str| format!("{0}{1}{word}\n{0}", "same\n".repeat(500), "x ".repeat(500));
        let lines = marked(&frame("old"), &frame("new")).new;
        assert_eq!((lines.len(), lines[0].text.as_str()), (9, "… 497 lines"));
        assert!(lines[4].text.starts_with('…') && lines[4].text.ends_with("new"));
        assert_eq!(lines[4].marks, [(41, 44)]);
    }
}
