//! Figures: drawings in which every blank before a line's end, and every line break, is a value.

use std::collections::HashSet;

use super::Fault;
use super::page::{Line, Page, Role};
use super::situation::{self, Place};
use crate::frames::tokens::{Kind, tokens};

/// Whether a line has no word, though it may be drawn with letters, as `ABCBA` and `XX` are.
fn is_wordless(line: &Line) -> bool {
    let is_run = |word: &str| word.as_bytes().windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1);
    !line.is_prompt()
        && tokens(&line.text)
            .all(|token| token.kind != Kind::Word || (is_run(token.text) && token.text != "no" && token.text != "NO"))
}

fn ink(line: &Line) -> impl Iterator<Item = char> {
    line.text.chars().filter(|c| !c.is_whitespace()).map(|c| if c.is_ascii_digit() { '0' } else { c })
}

/// All that the figures of a page are drawn with.
pub fn pens(page: &Page) -> HashSet<char> {
    page.lines.iter().filter(|line| line.role == Role::Figure).flat_map(ink).collect()
}

/// Whether rows of numbers are indented for more than to line up a column.
fn is_staggered(rows: &[&Line]) -> bool {
    let firsts: Vec<_> =
        rows.iter().filter_map(|row| tokens(&row.text).find(|token| token.kind != Kind::Blank)).collect();
    let widths: HashSet<usize> = rows
        .iter()
        .map(|row| {
            row.text.split_whitespace().count() * 1000
                + usize::from(!row.text.trim().contains(' ')) * row.text.trim().len()
        })
        .collect();
    widths.len() > 1
        && firsts.iter().any(|it| it.start != firsts[0].start)
        && firsts.iter().any(|it| it.end() != firsts[0].end())
}

/// Whether rows of digits draw something: they are not alike as a table's are, and have a pen's marks or fill a box.
fn is_patterned(rows: &[&Line]) -> bool {
    let kinds = |row: &Line| tokens(row.text.trim()).map(|token| token.kind).collect::<Vec<_>>();
    let has_pen =
        rows.iter().any(|row| row.text.contains(['*', '#', '@'])) && !rows.iter().any(|row| row.text.contains('='));
    let is_box =
        rows.len() > 2 && rows.iter().all(|row| row.text.len() == rows[0].text.len() && !row.text.starts_with(' '));
    let is_hollow = || rows.iter().any(|row| row.text.contains("  ")) && rows.iter().any(|row| !row.text.contains(' '));
    rows.iter().any(|row| kinds(row) != kinds(rows[0])) && (has_pen || (is_box && is_hollow()))
}

fn rows(page: &Page, at: usize) -> Vec<&Line> {
    page.at(at).iter().filter(|line| is_wordless(line)).collect()
}

/// The lines that every step of a situation has.
fn constant(pages: &[Page], places: &[Place]) -> HashSet<String> {
    let lines = |&(page, at): &Place| pages[page].at(at).iter().map(|line| line.text.clone()).collect::<HashSet<_>>();
    let is_varied = places.iter().any(|place| lines(place) != lines(&places[0]));
    places.iter().map(lines).reduce(|all, next| &all & &next).filter(|_| is_varied).unwrap_or_default()
}

/// Marks the lines that draw a figure. A student's pages have one where `expected` has.
pub fn mark(pages: &mut [Page], expected: Option<&[&Page]>) {
    for (situation, places) in situation::places(pages) {
        let constant = constant(pages, &places);
        let drawing = |&(page, at): &Place| match expected {
            Some(expected) => expected[page].at(at).iter().filter(|line| line.role == Role::Figure).collect(),
            None => {
                rows(&pages[page], at).into_iter().filter(|line| !constant.contains(&line.text)).collect::<Vec<_>>()
            }
        };
        let drawings: Vec<Vec<&Line>> = places.iter().map(drawing).collect();
        let is_drawn = |rows: &Vec<&Line>| {
            let drawn = rows.iter().filter(|row| !row.text.contains(|c: char| c.is_ascii_digit()));
            let marks: usize = drawn.clone().map(|row| ink(row).count()).sum();
            let is_bar = rows.len() == 1 && rows[0].text.trim().chars().all(|c| !c.is_alphanumeric()) && marks > 2;
            is_bar
                || (rows.len() > 1
                    && 2 * drawn.count() > rows.len() + 1 - usize::from(rows.len() == 2)
                    && marks > rows.len())
                || is_staggered(rows)
                || is_patterned(rows)
        };
        let is_varied =
            drawings.iter().any(|rows| rows.iter().map(|it| &it.text).ne(drawings[0].iter().map(|it| &it.text)));
        let is_alone = pages.len() == 1 && situation != situation::START && drawings.iter().any(|rows| rows.len() > 2);
        if expected.is_none() && !((is_varied || is_alone) && drawings.iter().any(is_drawn)) {
            continue;
        }
        let pens: HashSet<char> = drawings.iter().flatten().flat_map(|line| ink(line)).collect();
        for &(page, at) in places.iter().filter(|_| !pens.is_empty()) {
            let from = pages[page].lines.partition_point(|line| line.at < at);
            for line in pages[page].lines[from..].iter_mut().take_while(|line| line.at == at) {
                if is_wordless(line) && (!constant.contains(&line.text) || ink(line).all(|c| pens.contains(&c))) {
                    line.role = Role::Figure;
                }
            }
        }
    }
}

/// Whether two rows are the same, or are one bar of a chart with another mark after its number: `2: ***` and `2 | ***`.
fn is_same_row(a: &str, b: &str) -> bool {
    let parts = |row: &'_ str| {
        let rest = row.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        let bar = rest.trim_start_matches([' ', ':', '|', '.', ')']);
        let is_bar = rest.len() < row.trim_start().len() && !bar.contains(|c: char| c == ' ' || c.is_ascii_digit());
        let (number, mark) = (&row[..row.len() - rest.len()], &rest[..rest.len() - bar.len()]);
        is_bar.then(|| [number.trim(), mark.trim(), bar].map(str::to_owned))
    };
    a == b || parts(a).zip(parts(b)).is_some_and(|(a, b)| a[0] == b[0] && a[1] != b[1] && a[2] == b[2])
}

/// The first line at which a student's figures are not the reference's.
pub fn compare(expected: &Page, actual: &Page) -> Option<Fault> {
    let drawn =
        |page: &Page| (0..page.lines.len()).filter(|&index| page.lines[index].role == Role::Figure).collect::<Vec<_>>();
    let (wanted, printed) = (drawn(expected), drawn(actual));
    let same = |(a, b): &(&usize, &usize)| is_same_row(&expected.lines[**a].text, &actual.lines[**b].text);
    let agreed = wanted.iter().zip(&printed).take_while(same).count();
    if agreed < wanted.len().max(printed.len()) {
        return Some(Fault { expected: wanted.get(agreed).copied(), actual: printed.get(agreed).copied() });
    }
    // Rows that should start at the margin draw another figure if they are staggered.
    let steps: Vec<usize> = expected.lines.chunk_by(|a, b| a.at == b.at).map(|lines| lines[0].at).collect();
    let answers = |page, at| {
        rows(page, at).into_iter().filter(|row| row.role != Role::Figure && row.has_answer()).collect::<Vec<_>>()
    };
    let at = steps.into_iter().find(|&at| {
        let (wanted, printed) = (answers(expected, at), answers(actual, at));
        wanted.len() > 1 && wanted.len() == printed.len() && is_staggered(&printed) && !is_staggered(&wanted)
    })?;
    let first = |page: &Page| page.lines.iter().position(|line| line.at == at && line.has_answer());
    Some(Fault { expected: first(expected), actual: first(actual) })
}
