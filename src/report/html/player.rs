//! A case as the player shows it: turns of frames, expected beside actual.

use serde::Serialize;

use super::push_char;
use crate::model::results::{CaseView, FramePair, Line, Mistake};
use crate::support::escape;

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
    typed: &'a [String],
    frames: Vec<Frame<'a>>,
    differs: bool,
    /// Those that show here, where nothing is printed.
    mistakes: Vec<NumberedMistake<'a>>,
}

/// A mistake's number and its summary, which says what was expected.
type NumberedMistake<'a> = (usize, &'a str);

/// Its two sides are HTML.
#[derive(Serialize)]
pub(super) struct Frame<'a> {
    name: &'a str,
    expected: Option<String>,
    actual: Option<String>,
    differs: bool,
    /// Those that show here.
    mistakes: Vec<NumberedMistake<'a>>,
}

impl<'a> Case<'a> {
    /// Each of `mistakes` that the case shows is told at its place. It opens at the first, or else at the first
    /// difference, or else at its end.
    pub fn new(view: &'a CaseView, mistakes: &'a [Mistake]) -> Self {
        let turns = view.turns.iter().map(|turn| Turn {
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
                Some(shown) if shown.mistakes.is_empty() => {
                    *shown = Frame::showing(&view.turns[at].frames[frame], mistake);
                    &mut shown.mistakes
                }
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
    let (turn, frame) = (mistake.and_then(|mistake| mistake.at).filter(|(turn, _)| *turn < view.turns.len()))
        .or_else(|| turns.find_map(|(t, turn)| Some((t, turn.frames.iter().position(|frame| frame.differs)?))))
        .unwrap_or((view.turns.len().saturating_sub(1), 0));
    // In a free dialogue words may differ, so none are marked; but the summary may quote those that are wrong.
    let frames = view.turns.get(turn).map_or(&[][..], |turn| &turn.frames);
    let is_quoted =
        |pair: &FramePair| pair.actual.iter().flatten().any(|line| mistake.is_some_and(|m| quotes(m, line)));
    let unmarked = frames.get(frame).is_none_or(|pair| !pair.differs);
    (turn, frames.iter().position(is_quoted).filter(|_| unmarked).unwrap_or(frame))
}

fn quotes(mistake: &Mistake, line: &Line) -> bool {
    let text = line.text.trim();
    text.contains(char::is_alphabetic) && mistake.summary.contains(&escape::quote(text))
}

impl<'a> Frame<'a> {
    pub fn new(pair: &'a FramePair) -> Self {
        let (expected, actual) = (pair.expected.as_deref().map(lines), pair.actual.as_deref().map(lines));
        Self { name: &pair.name, expected, actual, differs: pair.differs, mistakes: Vec::new() }
    }

    /// The frame at which `mistake` shows. If nothing in it is marked, the lines that the mistake quotes are.
    pub fn showing(pair: &'a FramePair, mistake: &Mistake) -> Self {
        let mark = |line: &Line| match !pair.differs && quotes(mistake, line) {
            true => Line { marks: vec![(0, line.text.chars().count())], ..line.clone() },
            false => line.clone(),
        };
        let side = |side: &Option<Vec<Line>>| side.as_ref().map(|side| lines(&Vec::from_iter(side.iter().map(mark))));
        Self { expected: side(&pair.expected), actual: side(&pair.actual), ..Self::new(pair) }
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
