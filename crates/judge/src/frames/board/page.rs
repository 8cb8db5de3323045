//! Renders output for the search for a board. Unlike `screen::lines`, it keeps blank lines, turns a NUL into a blank,
//! and can tell characters apart by colour.

use std::collections::HashMap;

use crate::frames::screen;
use crate::support::escape;

/// A board is searched for in this many bytes at the end of a step's output.
const MOST_BYTES: usize = 64 << 10;
/// An invisible character that is put into blank lines, since `screen::lines` would drop them.
const KEEPER: char = '\u{2800}';
/// Code points for private use. Each stands for one character in one colour.
const TINTS: std::ops::Range<u32> = 0xF_0000..0xF_FFFE;

pub struct Page {
    /// The lines. If colour counts, a coloured character is replaced by its stand-in from [`TINTS`].
    pub lines: Vec<Vec<char>>,
    tints: HashMap<char, char>,
}

impl Page {
    pub fn of(output: &[u8], tinted: bool) -> Self {
        let text = escape::bytes(&output[output.len().saturating_sub(MOST_BYTES)..]);
        let (mut drawn, mut tints) = (String::new(), HashMap::new());
        let (mut colour, mut inked) = (Colour::default(), false);
        let mut rest = &text[..];
        while let Some(c) = rest.chars().next() {
            let piece;
            (piece, rest) = rest.split_at(if c == '\x1b' { sequence(rest) } else { c.len_utf8() });
            if c == '\x1b' {
                piece.strip_prefix("\x1b[").and_then(|it| it.strip_suffix('m')).inspect(|codes| colour.set(codes));
                drawn.push_str(piece);
                continue;
            }
            let c = if c == '\0' { ' ' } else { c };
            let tint = colour.stand_in(c).filter(|_| tinted);
            tints.extend(tint.map(|tint| (tint, c)));
            if c == '\n' && !std::mem::take(&mut inked) {
                drawn.push(KEEPER);
            }
            inked |= tint.is_some() || !(c.is_whitespace() || c.is_control());
            drawn.push(tint.unwrap_or(c));
        }
        let line = |line: &String| line.chars().map(|c| if c == KEEPER { ' ' } else { c }).collect();
        Self { lines: screen::lines(drawn.as_bytes()).iter().map(line).collect(), tints }
    }

    /// A line without its colours.
    pub fn text(&self, line: usize) -> String {
        self.lines[line].iter().map(|c| self.tints.get(c).unwrap_or(c)).collect()
    }
}

/// The length of the escape sequence with which `text` starts.
fn sequence(text: &str) -> usize {
    match text.as_bytes() {
        [_, b'[', rest @ ..] => rest.iter().position(|byte| (b'@'..=b'~').contains(byte)).map_or(2, |last| last + 3),
        [_, byte, ..] if byte.is_ascii_graphic() => 2,
        _ => 1,
    }
}

/// The codes of the colours in force.
#[derive(Default)]
struct Colour {
    ink: Vec<u8>,
    ground: Vec<u8>,
}

impl Colour {
    fn set(&mut self, codes: &str) {
        let mut codes = codes.split(';').map(|code| code.parse::<u8>().unwrap_or(0));
        while let Some(code) = codes.next() {
            let more = match code {
                38 | 48 if codes.next() == Some(5) => 1,
                38 | 48 => 3,
                _ => 0,
            };
            let chosen = std::iter::once(code).chain(codes.by_ref().take(more)).collect();
            match code {
                0 => *self = Self::default(),
                39 => self.ink.clear(),
                49 => self.ground.clear(),
                30..=38 | 90..=97 => self.ink = chosen,
                40..=48 | 100..=107 => self.ground = chosen,
                _ => {}
            }
        }
    }

    /// The character that stands for `c` in this colour, if the colour shows.
    fn stand_in(&self, c: char) -> Option<char> {
        let ink = if c == ' ' { &[][..] } else { &self.ink };
        if c.is_control() || (ink.is_empty() && self.ground.is_empty()) {
            return None;
        }
        let hash = blake3::hash(&[&u32::from(c).to_le_bytes()[..], ink, &self.ground].concat());
        char::from_u32(TINTS.start + u32::from_le_bytes(*hash.as_bytes().first_chunk()?) % (TINTS.end - TINTS.start))
    }
}
