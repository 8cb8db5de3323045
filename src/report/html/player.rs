//! A case as the player shows it: turns of frames, expected beside actual.

use serde::Serialize;

use super::push_char;
use crate::model::results::{CaseView, FramePair, Line, Mistake};

#[derive(Serialize)]
pub(super) struct Case<'a> {
    name: &'a str,
    turns: Vec<Turn<'a>>,
    expected_ending: Option<&'a str>,
    actual_ending: &'a str,
    trimmed: bool,
    /// The turn and frame at which it opens.
    pub opening: (usize, usize),
}

#[derive(Serialize)]
struct Turn<'a> {
    /// Its number in the whole run, and how many steps just before it are not shown.
    step: usize,
    left_out: usize,
    /// Some frame has an expected side, so the turn has two columns.
    has_sides: bool,
    typed: &'a [String],
    frames: Vec<Frame<'a>>,
    differs: bool,
    /// The mistakes of this turn that have no frame to stand beside, as when nothing was printed.
    mistakes: Vec<NumberedMistake<'a>>,
}

/// A mistake's number and its summary, which says what was expected.
type NumberedMistake<'a> = (usize, &'a str);

/// A frame, with its expected and actual sides already rendered as HTML.
#[derive(Serialize)]
pub(super) struct Frame<'a> {
    name: &'a str,
    expected: Option<String>,
    actual: Option<String>,
    differs: bool,
    /// The mistakes that show in this frame.
    mistakes: Vec<NumberedMistake<'a>>,
}

impl<'a> Case<'a> {
    /// Attaches each of the case's `mistakes` to the frame that shows it. The player opens at the first mistake, or
    /// else at the first difference, or else at the last turn.
    pub fn new(view: &'a CaseView, mistakes: &'a [Mistake]) -> Self {
        let turns = view.steps().map(|(step, turn)| Turn {
            step,
            left_out: turn.left_out,
            has_sides: turn.frames.iter().any(|frame| frame.differs || frame.expected.is_some()),
            typed: &turn.typed,
            frames: turn.frames.iter().map(Frame::new).collect(),
            differs: turn.frames.iter().any(|frame| frame.differs),
            mistakes: Vec::new(),
        });
        let mut turns: Vec<Turn> = turns.collect();
        let own = || (1..).zip(mistakes).filter(|(_, mistake)| mistake.case.as_ref() == Some(&view.case));
        for (number, mistake) in own() {
            let (at, frame) = place(view, Some(mistake));
            let Some(turn) = turns.get_mut(at) else { continue };
            turn.differs = true;
            let told = match turn.frames.get_mut(frame) {
                Some(shown) => &mut shown.mistakes,
                None => &mut turn.mistakes,
            };
            told.push((number, &mistake.summary));
        }
        Self {
            name: &view.case,
            turns,
            expected_ending: view.expected_ending.as_deref(),
            actual_ending: &view.actual_ending,
            trimmed: view.trimmed,
            opening: place(view, own().next().map(|(_, mistake)| mistake)),
        }
    }
}

/// The turn and frame to show for `mistake`, or for the case as a whole.
pub(super) fn place(view: &CaseView, mistake: Option<&Mistake>) -> (usize, usize) {
    let mut turns = view.turns.iter().enumerate();
    (mistake.and_then(|mistake| mistake.at).filter(|(turn, _)| *turn < view.turns.len()))
        .or_else(|| turns.find_map(|(t, turn)| Some((t, turn.frames.iter().position(|frame| frame.differs)?))))
        .unwrap_or((view.turns.len().saturating_sub(1), 0))
}

impl<'a> Frame<'a> {
    pub fn new(pair: &'a FramePair) -> Self {
        let (expected, actual) = (pair.expected.as_deref().map(lines), pair.actual.as_deref().map(lines));
        Self { name: &pair.name, expected, actual, differs: pair.differs, mistakes: Vec::new() }
    }
}

/// Lines as HTML. One that differs gets a sign in the margin, and its differing stretches are marked.
fn lines(lines: &[Line]) -> String {
    let mut html = String::new();
    for line in lines {
        if line.marks.is_empty() {
            line.text.chars().for_each(|c| push_char(c, &mut html));
        } else {
            html.push_str("<span class=\"off\">");
            marked(line, &mut html);
            html.push_str("</span>");
        }
        html.push('\n');
    }
    html
}

fn marked(line: &Line, html: &mut String) {
    let mut rest = line.text.chars();
    let mut at = 0;
    for &(start, end) in &line.marks {
        let (start, end) = (start.max(at), end.max(start).max(at));
        rest.by_ref().take(start - at).for_each(|c| push_char(c, html));
        html.push_str("<mark>");
        rest.by_ref().take(end - start).for_each(|c| push_char(c, html));
        html.push_str("</mark>");
        at = end;
    }
    rest.for_each(|c| push_char(c, html));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_count_characters_and_text_stays_text() {
        let line = Line { text: "é<b>&".into(), marks: vec![(1, 2), (4, 99)] };
        assert_eq!(lines(&[line]), "<span class=\"off\">é<mark>&lt;</mark>b&gt;<mark>&amp;</mark></span>\n");
    }
}
