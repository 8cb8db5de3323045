//! Finds figures, such as a triangle of stars. Each row of a figure is one value, including its leading and inner
//! blanks.

use std::collections::HashSet;

use super::read::{Line, Run};
use crate::frames::tokens::{Kind, tokens};

/// Whether a line has no word, though it may be drawn with letters, as `ABCBA` and `XX` are.
fn is_wordless(line: &Line) -> bool {
    let is_run = |word: &str| word.as_bytes().windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1);
    let is_drawn = |word: &str| is_run(word) && !word.eq_ignore_ascii_case("no");
    !line.is_prompt && tokens(&line.text).all(|token| token.kind != Kind::Word || is_drawn(token.text))
}

/// What a row is drawn with. All digits count as one.
fn drawing_chars(line: &Line) -> impl Iterator<Item = char> {
    line.text.chars().filter(|c| !c.is_whitespace()).map(|c| if c.is_ascii_digit() { '0' } else { c })
}

/// Whether rows of numbers are indented to form a shape, such as a triangle, and not just to align a column.
pub fn is_staggered(rows: &[&Line]) -> bool {
    let firsts: Vec<_> = rows.iter().filter_map(|row| tokens(&row.text).find(|it| it.kind != Kind::Blank)).collect();
    let width = |row: &&Line| match row.text.split_whitespace().count() {
        1 => (1, row.text.trim().len()),
        columns => (columns, 0),
    };
    rows.iter().any(|row| width(row) != width(&rows[0]))
        && firsts.iter().any(|first| first.start != firsts[0].start)
        && firsts.iter().any(|first| first.end() != firsts[0].end())
}

/// Whether rows of digits draw something: they have stars among them, or are a hollow box.
fn is_patterned(rows: &[&Line]) -> bool {
    let kinds = |row: &Line| tokens(row.text.trim()).map(|token| token.kind).collect::<Vec<_>>();
    let any_has = |part: &str| rows.iter().any(|row| row.text.contains(part));
    let has_stars = ["*", "#", "@"].into_iter().any(any_has) && !any_has("=");
    let is_box =
        rows.len() > 2 && rows.iter().all(|row| row.text.len() == rows[0].text.len() && !row.text.starts_with(' '));
    let is_hollow = any_has("  ") && rows.iter().any(|row| !row.text.contains(' '));
    let is_bar_chart = rows.iter().all(|row| {
        let (axis, bar) = row.text.split_at(row.text.trim_end_matches(['*', '#']).len());
        axis.contains(char::is_numeric)
            && axis.ends_with([' ', ':', '|'])
            && !axis.contains(['*', '#'])
            && !bar.is_empty()
    });
    rows.iter().any(|row| kinds(row) != kinds(rows[0])) && !is_bar_chart && (has_stars || (is_box && is_hollow))
}

fn is_drawing(rows: &[&Line]) -> bool {
    let drawn: Vec<&&Line> = rows.iter().filter(|row| !row.text.contains(char::is_numeric)).collect();
    let marks: usize = drawn.iter().map(|row| drawing_chars(row).count()).sum();
    let is_bar = rows.len() == 1 && !rows[0].text.contains(char::is_alphanumeric) && marks > 2;
    let is_mostly_marks = rows.len() > 1 && 3 * drawn.len() > 2 * rows.len() && marks > rows.len();
    is_bar || is_mostly_marks || is_staggered(rows) || is_patterned(rows)
}

/// The wordless lines that are the same in every run, such as a rule under a heading.
fn rules(runs: &[Run]) -> HashSet<String> {
    let of_run = |run: &Run| run.lines.iter().filter(|line| is_wordless(line)).map(|line| line.text.clone()).collect();
    let each: Vec<HashSet<String>> = runs.iter().map(of_run).filter(|lines: &HashSet<_>| !lines.is_empty()).collect();
    each.into_iter().reduce(|all, next| &all & &next).unwrap_or_default()
}

/// Marks the reference's figures, and returns all that they are drawn with. A drawing that no input changes is a
/// banner, unless there is only one case.
pub fn mark_reference(runs: &mut [Run]) -> HashSet<char> {
    let rules = if runs.len() > 1 { rules(runs) } else { HashSet::new() };
    let (mut chars, mut drawings) = (HashSet::new(), HashSet::new());
    for run in runs.iter() {
        for lines in run.lines.chunk_by(|a, b| a.step == b.step).filter(|lines| lines[0].step > 0 || run.last_step == 0)
        {
            let rows: Vec<&Line> = lines.iter().filter(|it| is_wordless(it) && !rules.contains(&it.text)).collect();
            if is_drawing(&rows) {
                drawings.insert(rows.iter().map(|row| row.text.clone()).collect::<Vec<_>>());
                chars.extend(rows.into_iter().flat_map(drawing_chars));
            }
        }
    }
    let is_rule_only = |rows: &Vec<String>| rows.iter().all(|row| row.chars().all(|c| "-=_~ ".contains(c)));
    let is_one_case = runs.len() == 1 && drawings.iter().any(|rows| rows.len() > 2);
    if drawings.iter().all(is_rule_only) || (drawings.len() < 2 && !is_one_case && rules.is_empty()) {
        return HashSet::new();
    }
    mark(runs, &chars);
    chars
}

/// Marks the rows of figures that are drawn with `chars`. A row of other characters counts too, unless it never changes.
pub fn mark(runs: &mut [Run], chars: &HashSet<char>) {
    if chars.is_empty() {
        return;
    }
    let rules = rules(runs);
    for run in runs {
        let replies = run.lines.iter_mut().filter(|line| line.step > 0 || run.last_step == 0);
        for line in replies.filter(|line| is_wordless(line)) {
            let is_own = drawing_chars(line).all(|c| chars.contains(&c));
            let is_number = !chars.contains(&'0') && line.text.contains(char::is_numeric);
            line.is_figure = is_own || (!is_number && !rules.contains(&line.text));
        }
    }
}
