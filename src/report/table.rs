//! A class's results at the terminal. The text is styled; print it through `anstream`.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::overview;
use crate::model::points::Points;
use crate::model::results::{Results, Status, Submission};
use crate::support::escape::{self, count, line, shorten};

const BOLD: Style = Style::new().bold();
const LOST: Style = AnsiColor::Red.on_default();
const DOUBT: Style = AnsiColor::Yellow.on_default();
/// The longest list of names or files; `index.html` has them all.
const LISTED: usize = 20;

pub(super) fn figure(score: Option<Points>) -> String {
    score.map_or("-".into(), |score| score.to_string())
}

/// Each student's points in each item.
pub fn table(results: &Results) -> String {
    let titles = results.rubric.iter().map(|item| (line(&item.id), item.points));
    let titles: Vec<(String, Points)> = titles.chain([("score".into(), results.max_score)]).collect();
    let scores = |s: &Submission| s.items.iter().map(|item| item.score).chain([s.score]).collect::<Vec<_>>();
    let rows: Vec<(String, Vec<Option<Points>>)> =
        results.submissions.iter().map(|s| (line(&s.id), scores(s))).collect();
    let first = rows.iter().map(|(id, _)| id.chars().count()).fold("student".len(), usize::max).min(40);
    let mut widths: Vec<usize> =
        titles.iter().map(|(id, most)| id.chars().count().max(most.to_string().len())).collect();
    for (_, scores) in &rows {
        widths.iter_mut().zip(scores).for_each(|(width, score)| *width = figure(*score).len().max(*width));
    }

    let (mut head, mut out_of) = (format!("{:first$}", "student"), format!("{:first$}", "out of"));
    for ((id, most), &width) in titles.iter().zip(&widths) {
        let _ = write!(head, "  {id:>width$}");
        let _ = write!(out_of, "  {most:>width$}");
    }
    let mut text = format!("{BOLD}{head}{BOLD:#}\n{out_of}\n");
    for ((id, scores), submission) in rows.iter().zip(&results.submissions) {
        let _ = write!(text, "{id:first$}");
        for ((score, (_, most)), &width) in scores.iter().zip(&titles).zip(&widths) {
            let style = if *score < Some(*most) { LOST } else { Style::new() };
            let _ = write!(text, "  {style}{:>width$}{style:#}", figure(*score));
        }
        let _ = writeln!(text, "{}", remarks(submission));
    }
    text
}

/// What stands after a row: a status but `graded`, the kinds of adjustment, and the name.
fn remarks(submission: &Submission) -> String {
    let mut kinds: Vec<&str> = submission.adjustments.iter().map(|adjustment| adjustment.kind.name()).collect();
    kinds.dedup();
    kinds.extend(submission.excused.then_some("excused"));
    let status = (submission.status != Status::Graded).then(|| format!("{DOUBT}{}{DOUBT:#}", submission.status.name()));
    let kinds = (!kinds.is_empty()).then(|| format!("({})", line(&kinds.join(", "))));
    let name = submission.student.name.as_deref().filter(|name| *name != submission.id).map(line);
    [name, status, kinds].into_iter().flatten().map(|remark| format!("  {remark}")).collect()
}

/// Who needs a look, which cases are suspect, which files were not graded, and who handed in nothing.
pub fn attention(results: &Results) -> String {
    let looks = overview::review_groups(results).into_iter().map(|look| {
        let who: Vec<String> = look.who.iter().map(|submission| line(&submission.id)).collect();
        let why: Vec<String> = look.why.lines().take(3).map(|why| line(&shorten(why, 200))).collect();
        format!("{}: {DOUBT}{}{DOUBT:#}: {}", escape::first_few(&who, 5), look.status.name(), why.join("\n      "))
    });
    let ignored = results.ignored.iter().map(|ignored| line(&format!("{}: {}", ignored.file, ignored.reason)));
    let missing = results.missing.iter().map(|student| {
        let words: Vec<&str> = [&student.id, &student.name].into_iter().flatten().map(String::as_str).collect();
        let score = if student.excused {
            Some("  is excused".into())
        } else {
            student.score.map(|score| format!("  scores {score}"))
        };
        let doubt = student.doubtful.then(|| "  (may be in the download under another name)".into());
        line(&(words.join("  ") + &score.or(doubt).unwrap_or_default()))
    });
    let suspects = overview::suspect_cases(&results.submissions).into_iter().map(|text| escape::line(&text));
    let sections = [
        section("Needs a look", looks.collect()),
        section("Check these cases", suspects.collect()),
        section(&format!("Not graded: {}", count(results.ignored.len(), "file")), ignored.collect()),
        section(&format!("Handed in nothing: {}", count(results.missing.len(), "student")), missing.collect()),
    ];
    let exceptions = super::exceptions::sections(&results.submissions).into_iter();
    let exceptions = exceptions.map(|(title, lines)| section(&title, lines.iter().map(|text| line(text)).collect()));
    sections.into_iter().chain(exceptions).collect()
}

fn section(title: &str, mut lines: Vec<String>) -> String {
    if lines.len() > LISTED {
        let more = lines.split_off(LISTED).len();
        lines.push(format!("and {more} more, in index.html"));
    }
    if lines.is_empty() { String::new() } else { format!("\n{BOLD}{title}{BOLD:#}\n  {}\n", lines.join("\n  ")) }
}
