//! Marks what differs between two frames: the cells of grids, else words.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::QuotedLine;
use crate::frames::tokens::{Kind, tokens};
use crate::frames::{Frame, Spot};
use crate::model::results::Line;

/// The most tokens from the first difference on that are compared.
const MARKED: usize = 1000;

/// Marks `wanted`, the lines shown of the frame `expected`, and `shown`, those of `actual`.
pub fn mark(expected: &Frame, wanted: &mut [Line], actual: &Frame, shown: &mut [Line]) {
    if let Some((a, b)) = expected.grid.as_ref().zip(actual.grid.as_ref()).filter(|(a, b)| a.cells != b.cells) {
        for at in (0..a.cells.len().max(b.cells.len())).filter(|&at| a.cells.get(at) != b.cells.get(at)) {
            a.spots.get(at).into_iter().for_each(|spot| add(wanted, spot, false));
            b.spots.get(at).into_iter().for_each(|spot| add(shown, spot, false));
        }
        return;
    }
    mark_words(wanted, shown);
}

/// Marks the two lines that a sentence quotes: the values that the judge found wrong, or else the words that differ.
/// A line that has no partner is marked whole.
pub fn mark_quoted(expected: Option<(&mut Line, &QuotedLine)>, actual: Option<(&mut Line, &QuotedLine)>) {
    let mut sides: Vec<(&mut Line, &QuotedLine)> = expected.into_iter().chain(actual).collect();
    if let [(wanted, a), (shown, b)] = &mut sides[..]
        && (a.wrong.is_empty() || b.wrong.is_empty())
        && a.text != b.text
    {
        wanted.marks.clear();
        shown.marks.clear();
        return mark_words(std::slice::from_mut(*wanted), std::slice::from_mut(*shown));
    }
    for (line, quoted) in sides {
        let Some(start) = line.text.find(&quoted.text) else { continue };
        let column = |byte: usize| line.text[..start + byte].chars().count();
        let marks = quoted.wrong.iter().map(|bytes| (column(bytes.start), column(bytes.end)));
        let whole = quoted.wrong.is_empty().then(|| (column(0), column(quoted.text.len())));
        line.marks = marks.chain(whole).collect();
    }
}

fn mark_words(wanted: &mut [Line], shown: &mut [Line]) {
    let ((old, old_spots), (new, new_spots)) = (words(wanted), words(shown));
    let agreed = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let part = |words: &[String]| words[agreed..words.len().min(agreed + MARKED)].to_vec();
    for op in
        capture_diff_slices(Algorithm::Myers, &part(&old), &part(&new)).iter().filter(|op| op.tag() != DiffTag::Equal)
    {
        op.old_range().for_each(|at| add(wanted, &old_spots[agreed + at], at > op.old_range().start));
        op.new_range().for_each(|at| add(shown, &new_spots[agreed + at], at > op.new_range().start));
    }
}

fn words(lines: &[Line]) -> (Vec<String>, Vec<Spot>) {
    let (mut words, mut spots) = (Vec::new(), Vec::new());
    for (line, Line { text, .. }) in lines.iter().enumerate() {
        let mut end = 0;
        for token in tokens(text).take(50 * MARKED) {
            let start = end;
            end += token.text.chars().count();
            if token.kind != Kind::Blank {
                words.push(token.text.to_owned());
                spots.push(Spot { line, start, end });
            }
        }
    }
    (words, spots)
}

/// Marks a spot. If `continues` is true, the line's last mark is extended to cover the spot.
fn add(lines: &mut [Line], spot: &Spot, continues: bool) {
    let Some(line) = lines.get_mut(spot.line) else { return };
    let lacking = spot.end.saturating_sub(line.text.chars().count());
    line.text.extend(std::iter::repeat_n(' ', lacking));
    match line.marks.last_mut() {
        Some(last) if continues => last.1 = spot.end,
        _ => line.marks.push((spot.start, spot.end)),
    }
}
