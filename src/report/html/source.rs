//! A student's source, with findings and comments at their lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::Serialize;

use super::{as_text, prose, signed};
use crate::model::points::Points;
use crate::model::results::{Comment, Finding, Mistake, Repair};
use crate::support::escape::shorten;

/// Lines shown on each side of a finding.
const AROUND: usize = 2;
/// How much of one file the staff's view shows.
const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 400;

/// A file, or the parts of it that have findings.
#[derive(Serialize)]
pub(super) struct Listing<'a> {
    file: &'a str,
    length: usize,
    /// HTML.
    code: String,
}

/// Findings, on the code where they have a place in it.
#[derive(Serialize)]
pub(super) struct Findings<'a> {
    listings: Vec<Listing<'a>>,
    elsewhere: Vec<Note>,
}

/// Something that is said about the source.
#[derive(Clone, Serialize)]
pub(super) struct Note {
    #[serde(flatten)]
    finding: Finding,
    /// A person wrote it.
    by_staff: bool,
    /// The line that a comment was written on, if a resubmission has changed or removed that line.
    was: Option<String>,
}

type Sources = BTreeMap<String, String>;

impl Note {
    pub fn found(finding: &Finding) -> Self {
        Self { finding: finding.clone(), by_staff: false, was: None }
    }

    /// The note for a staff comment. If a resubmission has changed the comment's line, the note quotes the old code,
    /// and has no line number.
    pub fn comment(comment: &Comment) -> Self {
        let line = comment.line.filter(|_| !comment.unsure);
        let points = (comment.points != Points::ZERO).then(|| format!(" ({})", signed(comment.points)));
        let message = format!("{}{}", comment.text, points.unwrap_or_default());
        let was = comment.unsure.then(|| comment.code.clone().unwrap_or_default());
        Self { finding: Finding { file: comment.file.clone(), line, message }, by_staff: true, was }
    }

    /// A note at the line of each edit. It shows the new code only if that has not been withheld from the reader.
    pub fn of_repair(repair: &Repair) -> impl Iterator<Item = Self> {
        repair.edits.iter().map(|edit| {
            let message = match edit.what.as_str() {
                "" => "Look at this line.".into(),
                _ => format!("A repair that was tried: `{}`", edit.after.trim()),
            };
            Self::found(&Finding { file: Some(edit.file.clone()), line: Some(edit.line), message })
        })
    }

    pub fn of_mistake(mistake: &Mistake) -> impl Iterator<Item = Self> {
        mistake.place.iter().chain(&mistake.findings).map(Self::found)
    }
}

/// The lines around `notes`.
pub(super) fn excerpts(sources: &Sources, notes: impl IntoIterator<Item = Note>) -> Findings<'_> {
    let placed = |Note { finding, .. }: &Note| {
        let text = finding.file.as_ref().and_then(|file| sources.get(file));
        text.zip(finding.line).is_some_and(|(text, line)| line > 0 && text.lines().nth(line - 1).is_some())
    };
    let (placed, elsewhere): (Vec<Note>, Vec<Note>) = notes.into_iter().partition(placed);
    let listings = sources.iter().filter_map(|(file, text)| {
        let lines =
            placed.iter().filter(|note| note.finding.file.as_ref() == Some(file)).filter_map(|n| n.finding.line);
        let shown: BTreeSet<usize> = lines.flat_map(|line| line.saturating_sub(AROUND)..=line + AROUND).collect();
        (!shown.is_empty()).then(|| listing(file, text, &placed, |number| shown.contains(&number)))
    });
    Findings { listings: listings.collect(), elsewhere }
}

/// Every file in full.
pub(super) fn whole<'a>(sources: &'a Sources, notes: &[Note]) -> Vec<Listing<'a>> {
    sources.iter().map(|(name, text)| file(name, text, notes)).collect()
}

pub(super) fn file<'a>(name: &'a str, text: &str, notes: &[Note]) -> Listing<'a> {
    listing(name, text, notes, |number| number <= MOST_LINES)
}

fn listing<'a>(file: &'a str, text: &str, notes: &[Note], shown: impl Fn(usize) -> bool) -> Listing<'a> {
    let (mut code, mut last, mut length) = (String::new(), 0, 0);
    for (number, line) in (1..).zip(text.lines()).inspect(|_| length += 1).filter(|(number, _)| shown(*number)) {
        let here = |note: &&Note| note.finding.line == Some(number) && note.finding.file.as_deref() == Some(file);
        let mut here: Vec<&Note> = notes.iter().filter(here).collect();
        here.dedup_by_key(|note| &note.finding.message);
        let gap = if last > 0 && number > last + 1 { " gap" } else { "" };
        let found = if here.iter().any(|note| !note.by_staff) { " found" } else { "" };
        let line = as_text(&shorten(line, LONGEST_LINE));
        let _ = write!(code, "<span class=\"line{gap}{found}\" data-line=\"{number}\">{line}\n</span>");
        for Note { finding, by_staff, .. } in here {
            let kind = if *by_staff { " remark" } else { "" };
            let _ = write!(code, "<span class=\"finding{kind}\">Line {number}: {}</span>", prose(&finding.message));
        }
        last = number;
    }
    if last == MOST_LINES && length > last {
        let _ = write!(code, "<span class=\"finding\">The rest of this file is not shown.</span>");
    }
    Listing { file, length, code }
}
