//! Marks every byte that differs between two versions of a frame, and makes the invisible ones visible.
//!
//! A long frame is shortened, but only by lines that are unchanged or that repeat a change which is shown.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::frames::tokens::tokens;
use crate::model::results::Line;
use crate::support::escape::{self, count};

/// A frame of up to this many lines is shown whole. Of a longer one, only the lines near a difference are shown.
const MOST_LINES_UNCUT: usize = 24;
const CONTEXT: usize = 3;
/// How many lines are shown of a long frame that did not change.
const MOST_UNCHANGED: usize = 40;
/// In a long line, this many unchanged characters are kept on each side of a change.
const CHARACTERS_AROUND: usize = 40;
const MOST_CHARACTERS: usize = 160;

/// Each stretch that was replaced, with what replaced it.
pub type Replacements = BTreeSet<(String, String)>;

/// Lines of the two versions that belong together: usually one of each.
#[derive(Default)]
struct Row {
    sides: [Vec<Line>; 2],
    replacements: Replacements,
}

/// Both versions of a frame, with their differences marked.
pub struct Marked {
    rows: Vec<Row>,
}

/// Compares word by word. With `in_place`, as for grids, versions of equal length are compared character by character.
pub fn mark(old: &[u8], new: &[u8], in_place: bool, deadline: Instant) -> Marked {
    // A tab is shown as `\t`. If either version has such a character, double the real backslashes. Otherwise a tab that
    // was replaced by the text `\t` would look unchanged.
    let has_escapes = [old, new].iter().any(|bytes| escaped(bytes).as_bytes() != *bytes);
    let [old, new] = [old, new].map(|bytes| match has_escapes {
        true => bytes.split(|byte| *byte == b'\\').map(escaped).collect::<Vec<_>>().join("\\\\"),
        false => escaped(bytes),
    });
    let mut builder = RowBuilder::default();
    if in_place && old.chars().count() == new.chars().count() {
        for (a, b) in old.chars().zip(new.chars()) {
            builder.add(a.encode_utf8(&mut [0; 4]), b.encode_utf8(&mut [0; 4]));
        }
    } else if old.lines().count() == new.lines().count()
        && old.lines().count() > MOST_LINES_UNCUT
        && !is_shifted(&old, &new)
    {
        for (a, b) in old.split_inclusive('\n').zip(new.split_inclusive('\n')) {
            builder.add_words(a, b, deadline);
        }
    } else {
        builder.add_words(&old, &new, deadline);
    }
    builder.end_row();
    Marked { rows: builder.rows }
}

/// Whether many lines have moved to another place. If not, the texts can be compared line by line,
/// which is much faster where every line has changed.
fn is_shifted(old: &str, new: &str) -> bool {
    let known: HashSet<&str> = old.lines().collect();
    let moved = old.lines().zip(new.lines()).filter(|(a, b)| a != b && known.contains(b)).count();
    moved > MOST_LINES_UNCUT
}

/// The lines of a frame that did not change.
pub fn unmarked(bytes: &[u8]) -> Vec<Line> {
    let text = escaped(bytes);
    let line = |text: &str| Line { text: escape::shorten(text, MOST_CHARACTERS).into(), marks: Vec::new() };
    let more = text.lines().count().saturating_sub(MOST_UNCHANGED);
    text.lines().take(MOST_UNCHANGED).map(line).chain(gap(more, 0)).collect()
}

impl Marked {
    pub fn replacements(&self) -> Replacements {
        self.rows.iter().flat_map(|row| row.replacements.iter().cloned()).collect()
    }

    /// The distinct sets of replacements among the lines of a long frame, in order. This is empty for a short frame.
    pub fn ways(&self) -> Vec<&Replacements> {
        let mut seen = HashSet::new();
        let changed = self.rows.iter().map(|row| &row.replacements).filter(|it| self.is_long() && !it.is_empty());
        changed.filter(|replacements| seen.insert(*replacements)).collect()
    }

    fn is_long(&self) -> bool {
        [0, 1].iter().any(|side| self.rows.iter().map(|row| row.sides[*side].len()).sum::<usize>() > MOST_LINES_UNCUT)
    }

    /// The old and the new lines. Of a long frame, the first row of each of `ways` is shown, with the rows around it.
    pub fn lines(&self, ways: &[&Replacements]) -> [Vec<Line>; 2] {
        let mut wanted: HashSet<&Replacements> = ways.iter().copied().collect();
        let mut is_shown = vec![!self.is_long(); self.rows.len()];
        for at in (0..self.rows.len()).filter(|at| wanted.remove(&self.rows[*at].replacements)) {
            is_shown[at.saturating_sub(CONTEXT)..self.rows.len().min(at + CONTEXT + 1)].fill(true);
        }
        let rows: Vec<(&Row, bool)> = self.rows.iter().zip(is_shown).collect();
        [0, 1].map(|side| {
            let mut lines = Vec::new();
            for stretch in rows.chunk_by(|a, b| a.1 == b.1) {
                let own = stretch.iter().flat_map(|(row, _)| row.sides[side].iter().map(move |line| (*row, line)));
                if stretch[0].1 {
                    lines.extend(own.map(|(_, line)| shortened(line)));
                } else {
                    lines.extend(gap(own.clone().count(), own.filter(|(row, _)| !row.replacements.is_empty()).count()));
                }
            }
            lines
        })
    }
}

/// The line that stands for lines that are left out, of which some may have `changed`.
fn gap(lines: usize, changed: usize) -> Option<Line> {
    let text = match changed {
        0 => format!("… {}", count(lines, "unchanged line")),
        _ => format!("… {}, {changed} with a change that is shown elsewhere", count(lines, "line")),
    };
    (lines > 0).then_some(Line { text, marks: Vec::new() })
}

/// A long line without the unchanged stretches that are far from every change.
fn shortened(line: &Line) -> Line {
    let characters: Vec<char> = line.text.chars().collect();
    if characters.len() <= MOST_CHARACTERS || line.marks.is_empty() {
        return line.around_first_mark(MOST_CHARACTERS);
    }
    let (mut kept, mut marks, mut done) = (Vec::new(), Vec::new(), 0);
    let keep_unchanged = |kept: &mut Vec<char>, unchanged: &[char], [head, tail]: [usize; 2]| {
        if unchanged.len() > head + tail {
            kept.extend(unchanged[..head].iter().chain(&['…']).chain(&unchanged[unchanged.len() - tail..]));
        } else {
            kept.extend(unchanged);
        }
    };
    for &(start, end) in &line.marks {
        let head = if done == 0 { 0 } else { CHARACTERS_AROUND };
        keep_unchanged(&mut kept, &characters[done..start], [head, CHARACTERS_AROUND]);
        marks.push((kept.len(), kept.len() + end - start));
        kept.extend(&characters[start..end]);
        done = end;
    }
    keep_unchanged(&mut kept, &characters[done..], [CHARACTERS_AROUND, 0]);
    Line { text: kept.into_iter().collect(), marks }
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
struct RowBuilder {
    rows: Vec<Row>,
    sides: [LineBuilder; 2],
    replacements: Replacements,
}

impl RowBuilder {
    fn add_words(&mut self, old: &str, new: &str, deadline: Instant) {
        let (old, new) = (words(old), words(new));
        for op in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
            match op.as_tag_tuple() {
                (DiffTag::Equal, same, _) => {
                    old[same].concat().split_inclusive('\n').for_each(|part| self.add(part, part))
                }
                (_, a, b) => self.add(&old[a].concat(), &new[b].concat()),
            }
        }
    }

    /// Adds a stretch of each version. A row ends where both versions have just ended a line.
    fn add(&mut self, old: &str, new: &str) {
        self.sides[0].add(old, old != new);
        self.sides[1].add(new, old != new);
        if old != new {
            self.replacements.insert((old.to_owned(), new.to_owned()));
        }
        if self.sides.iter().all(|side| side.width == 0) {
            self.end_row();
        }
    }

    fn end_row(&mut self) {
        let sides = std::mem::take(&mut self.sides).map(LineBuilder::finish);
        if sides.iter().any(|lines| !lines.is_empty()) {
            self.rows.push(Row { sides, replacements: std::mem::take(&mut self.replacements) });
        }
    }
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

    fn finish(mut self) -> Vec<Line> {
        self.lines.extend((self.width > 0).then_some(self.open));
        self.lines
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The old and the new lines, with every way in which they changed.
    fn marked(old: &str, new: &str) -> [Vec<Line>; 2] {
        let marked = mark(old.as_bytes(), new.as_bytes(), false, Instant::now() + Duration::from_secs(60));
        marked.lines(&marked.ways())
    }

    #[test]
    fn what_cannot_be_seen_is_drawn_only_where_it_differs() {
        assert_eq!(marked("a b\n", "a b \n")[1], [Line { text: "a b·".into(), marks: vec![(3, 4)] }]);
        assert_eq!(marked("ok\n", "ok")[0][0].text, "ok↵");
        assert_eq!(marked("ok\n", "ok\r\n")[1][0].text, "ok\\r");
    }

    #[test]
    fn a_character_is_told_from_its_own_escape_sequence() {
        for (character, spelt) in [("\t", r"\t"), ("\r", r"\r"), ("\x1b", r"\x1b")] {
            let frame = |text: &str| format!("{0}a{text}b\n{0}", "same\n".repeat(50));
            let [_, lines] = marked(&frame(character), &frame(spelt));
            assert!(
                lines.iter().any(|line| !line.marks.is_empty() && line.text == format!(r"a\{spelt}b")),
                "{lines:?}"
            );
        }
    }

    #[test]
    fn a_long_frame_is_shown_around_its_difference() {
        let frame = |word: &str| format!("{0}{1}{word}\n{0}", "same\n".repeat(500), "x ".repeat(500));
        let [_, lines] = marked(&frame("old"), &frame("new"));
        assert_eq!((lines.len(), lines[0].text.as_str()), (9, "… 497 unchanged lines"));
        assert!(lines[4].text.starts_with('…') && lines[4].text.ends_with("new"));
        assert_eq!(lines[4].marks, [(41, 44)]);
    }

    #[test]
    fn a_long_line_keeps_all_its_changes() {
        let line = |word: &str| format!("{word} {}{word}\n", "x ".repeat(500));
        let [_, lines] = marked(&line("old"), &line("new"));
        assert_eq!(lines[0].marks, [(0, 3), (84, 87)]);
        assert!(lines[0].text.starts_with("new") && lines[0].text.ends_with("new"));
    }
}
