//! Draws an expected frame beside the actual one, for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::model::results::{FramePair, Line};
use crate::support::escape;

/// The widest column; wider frames stand one above the other.
const WIDEST: usize = 46;
/// Of a longer frame, the lines around its first difference are drawn.
const MOST_LINES: usize = 16;
const EXPECTED: Style = AnsiColor::Green.on_default().bold();
const ACTUAL: Style = AnsiColor::Red.on_default().bold();
const DIM: Style = Style::new().dimmed();

/// A line as it is drawn, and its width.
type DrawnLine = (String, usize);

/// Both sides under their `labels`, each line after `indent`. A difference has `^` under it, and colour.
pub fn pair(frames: &FramePair, labels: [&str; 2], indent: &str) -> String {
    let lines = || frames.expected.iter().chain(&frames.actual);
    let first_mark = lines().filter_map(|lines| lines.iter().position(|line| !line.marks.is_empty())).min();
    let skipped = if lines().all(|lines| lines.len() <= MOST_LINES) {
        0
    } else {
        first_mark.unwrap_or(0).saturating_sub(MOST_LINES / 3)
    };
    let side = |label, lines, style| side(label, lines, skipped, style);
    let sides =
        [side(labels[0], frames.expected.as_deref(), EXPECTED), side(labels[1], frames.actual.as_deref(), ACTUAL)];
    let width = |rows: &[(DrawnLine, Option<DrawnLine>)]| rows.iter().map(|((_, width), _)| *width).max().unwrap_or(0);
    let mut text = String::new();
    if sides.iter().any(|rows| width(rows) > WIDEST) {
        for (line, _) in sides.iter().flatten().flat_map(|(line, carets)| std::iter::once(line).chain(carets)) {
            let _ = writeln!(text, "{indent}{line}");
        }
        return text;
    }
    let left_width = width(&sides[0]);
    let mut row = |left: Option<&DrawnLine>, right: Option<&DrawnLine>| {
        let (left, used) = left.map_or(("", 0), |(text, width)| (text.as_str(), *width));
        let line = format!(
            "{indent}{left}{:pad$}  {DIM}│{DIM:#} {}",
            "",
            right.map_or("", |(text, _)| text),
            pad = left_width.saturating_sub(used)
        );
        let _ = writeln!(text, "{}", line.trim_end());
    };
    for at in 0..sides[0].len().max(sides[1].len()) {
        let (left, right) = (sides[0].get(at), sides[1].get(at));
        row(left.map(|(line, _)| line), right.map(|(line, _)| line));
        let carets = [left, right].map(|side| side.and_then(|(_, carets)| carets.as_ref()));
        if carets.iter().any(Option::is_some) {
            row(carets[0], carets[1]);
        }
    }
    text
}

/// The label, then each line with its row of carets if it has marks.
fn side(label: &str, lines: Option<&[Line]>, skipped: usize, style: Style) -> Vec<(DrawnLine, Option<DrawnLine>)> {
    let mut rows = vec![((format!("{DIM}{label}{DIM:#}"), label.chars().count()), None)];
    match lines {
        Some(lines) => {
            let dots = |needed: bool| needed.then(|| (("…".to_owned(), 1), None));
            let shown = lines.iter().skip(skipped).take(MOST_LINES).map(|line| marked(line, style));
            rows.extend(dots(skipped > 0).into_iter().chain(shown).chain(dots(lines.len() > skipped + MOST_LINES)));
        }
        None => rows.push((("(nothing)".into(), 9), None)),
    }
    rows
}

fn marked(line: &Line, style: Style) -> (DrawnLine, Option<DrawnLine>) {
    let (mut text, mut carets, mut width) = (String::new(), String::new(), 0);
    for (at, c) in line.text.chars().enumerate() {
        let c = escape::line(c.encode_utf8(&mut [0; 4]));
        let is_marked = line.marks.iter().any(|&(start, end)| (start..end).contains(&at));
        let _ = if is_marked { write!(text, "{style}{c}{style:#}") } else { write!(text, "{c}") };
        width += c.chars().count();
        carets.extend(c.chars().map(|_| if is_marked { '^' } else { ' ' }));
    }
    let carets = carets.trim_end();
    ((text, width), (!carets.is_empty()).then(|| (format!("{style}{carets}{style:#}"), carets.len())))
}
