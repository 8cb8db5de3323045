//! What a person sees of a free dialogue: sentences, and the grid in play.

use crate::frames::tokens::gist;
use crate::frames::{Cell, Cutter, Frame, screen};
use crate::model::assignment::Assignment;
use crate::model::transcript::{Layout, Rule, Transcript, Turn};

/// Reads the output of programs for one assignment.
pub struct Reader {
    cutter: Cutter,
    illustration: Vec<Cell>,
    /// In a game of marks, the letters that a board may be made of.
    marks: String,
}

/// What some output shows.
#[derive(Debug, Clone, Default)]
pub struct Screen {
    /// All the text beside grids.
    pub sentences: Vec<String>,
    /// The last grid.
    pub grid: Option<Vec<Cell>>,
}

/// The turns that carry out one line of a dialogue's script, such as the row and the column of one move. The output
/// before any input is an act too.
#[derive(Debug, Clone)]
pub struct Act {
    pub step: usize,
    /// The name of the dialogue's input that it gives. It is empty at the start.
    pub input: String,
    pub screen: Screen,
}

impl Reader {
    pub fn new(assignment: &Assignment) -> Self {
        let illustration = assignment.dialogue.as_ref().and_then(|dialogue| dialogue.illustration.as_deref());
        let marks = assignment.marking().and_then(|game| game.shape.symbols.as_deref()).unwrap_or_default();
        Self {
            cutter: Cutter::new(assignment, []),
            illustration: numbers_in(illustration.unwrap_or_default()),
            marks: marks.to_lowercase(),
        }
    }

    /// The cells of a frame, if it is a grid in play.
    pub fn in_play<'f>(&self, frame: &'f Frame) -> Option<&'f [Cell]> {
        frame.grid.as_ref().map(|grid| &grid.cells[..]).filter(|cells| !alike(cells, &self.illustration))
    }

    pub fn screen(&self, output: &[u8]) -> Screen {
        self.screen_of(&self.cutter.cut(screen::lines(output), false))
    }

    /// The sentences in the output of a game of marks. To leave the board out before its layout is known, only lines
    /// with a word are used, and an unfinished last line.
    pub fn words(&self, output: &[u8]) -> Vec<String> {
        let mut lines = screen::lines(output);
        let last = output.rsplit(|byte| *byte == b'\n').next().filter(|last| !screen::lines(last).is_empty());
        let unfinished = last.and_then(|_| lines.pop());
        let worded = lines.iter().filter(|line| self.has_word(line)).chain(&unfinished);
        worded.flat_map(|line| sentences(line)).map(str::to_owned).collect()
    }

    fn has_word(&self, line: &str) -> bool {
        let is_word = |word: &str| word.chars().count() > 1 && !word.chars().all(|c| self.marks.contains(c));
        gist(line).split(' ').any(is_word)
    }

    fn screen_in(&self, layout: Option<&Layout>, output: &[u8]) -> Screen {
        let Some(layout) = layout else { return self.screen(output) };
        let mut screen = self.screen_of(&self.cutter.cut_drawn(layout, output, false, false));
        screen.sentences.retain(|sentence| self.has_word(sentence));
        screen
    }

    fn screen_of(&self, frames: &[Frame]) -> Screen {
        let text = frames.iter().filter(|frame| frame.grid.is_none()).flat_map(|frame| &frame.lines);
        Screen {
            sentences: text.flat_map(|line| sentences(line)).map(str::to_owned).collect(),
            grid: frames.iter().rev().find_map(|frame| self.in_play(frame)).map(<[_]>::to_vec),
        }
    }

    pub fn acts(&self, transcript: &Transcript) -> Vec<Act> {
        let act = |turns: &[Turn]| {
            let outputs: Vec<&[u8]> = turns.iter().map(|turn| &turn.output[..]).collect();
            let input = turns[0].rule.as_ref().and_then(Rule::input).unwrap_or_default();
            let screen = self.screen_in(transcript.layout.as_ref(), &outputs.join(&b'\n'));
            Act { step: turns[0].step, input: input.to_owned(), screen }
        };
        transcript.turns.chunk_by(|_, turn| !starts_act(turn)).map(act).collect()
    }
}

/// Whether a turn is the first of an [`Act`].
pub fn starts_act(turn: &Turn) -> bool {
    matches!(turn.rule, Some(Rule::Begins { .. }))
}

/// The cells that `assignment.toml` gives as text.
pub fn numbers_in(text: &str) -> Vec<Cell> {
    crate::model::assignment::cell_numbers(text).map(Cell::Number).collect()
}

/// A cell, with any mark read as the empty cell.
pub fn plain(cell: Cell) -> Cell {
    if matches!(cell, Cell::Symbol(_)) { Cell::Number(0) } else { cell }
}

/// Whether two grids are the same, however a grid of numbers has its empty cell drawn.
pub fn alike(a: &[Cell], b: &[Cell]) -> bool {
    let same = |(a, b): (&Cell, &Cell)| a == b || plain(*a) == *b || *a == plain(*b);
    a.len() == b.len() && a.iter().zip(b).all(same)
}

/// Splits a line into sentences. The full stop in `1. Yes` does not end one, and a piece without a letter or digit is
/// dropped.
fn sentences(line: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, mark) in line.match_indices(['.', '?', '!']) {
        let word = line[start..at].chars().rev().take(2).take_while(|c| c.is_alphanumeric()).count();
        let ends = line[at + 1..].starts_with(|c: char| c.is_whitespace() || c.is_uppercase());
        if ends && (mark != "." || word != 1) {
            sentences.push(line[start..=at].trim());
            start = at + 1;
        }
    }
    sentences.push(line[start..].trim());
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    sentences
}
