//! A student's source, with findings at their lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::Serialize;

use super::{as_text, prose};
use crate::model::results::Finding;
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
    elsewhere: Vec<&'a Finding>,
}

type Sources = BTreeMap<String, String>;

/// The lines around `findings`.
pub(super) fn excerpts<'a>(sources: &'a Sources, findings: &'a [Finding]) -> Findings<'a> {
    let placed = |finding: &Finding| {
        let text = finding.file.as_ref().and_then(|file| sources.get(file));
        text.zip(finding.line).is_some_and(|(text, line)| line > 0 && text.lines().nth(line - 1).is_some())
    };
    let (placed, elsewhere): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|finding| placed(finding));
    let listings = sources.iter().filter_map(|(file, text)| {
        let lines = placed.iter().filter(|finding| finding.file.as_ref() == Some(file)).filter_map(|f| f.line);
        let shown: BTreeSet<usize> = lines.flat_map(|line| line.saturating_sub(AROUND)..=line + AROUND).collect();
        (!shown.is_empty()).then(|| listing(file, text, &placed, |number| shown.contains(&number)))
    });
    Findings { listings: listings.collect(), elsewhere }
}

/// Every file in full.
pub(super) fn whole<'a>(sources: &'a Sources, findings: &[&Finding]) -> Vec<Listing<'a>> {
    sources.iter().map(|(file, text)| listing(file, text, findings, |number| number <= MOST_LINES)).collect()
}

fn listing<'a>(file: &'a str, text: &str, findings: &[&Finding], shown: impl Fn(usize) -> bool) -> Listing<'a> {
    let (mut code, mut last, mut length) = (String::new(), 0, 0);
    for (number, line) in (1..).zip(text.lines()).inspect(|_| length += 1).filter(|(number, _)| shown(*number)) {
        let here = |finding: &&&Finding| finding.line == Some(number) && finding.file.as_deref() == Some(file);
        let mut here = findings.iter().filter(here).peekable();
        let gap = if last > 0 && number > last + 1 { " gap" } else { "" };
        let found = if here.peek().is_some() { " found" } else { "" };
        let line = as_text(&shorten(line, LONGEST_LINE));
        let _ = write!(code, "<span class=\"line{gap}{found}\" data-line=\"{number}\">{line}\n</span>");
        for finding in here {
            let _ = write!(code, "<span class=\"finding\">Line {number}: {}</span>", prose(&finding.message));
        }
        last = number;
    }
    if last == MOST_LINES && length > last {
        let _ = write!(code, "<span class=\"finding\">The rest of this file is not shown.</span>");
    }
    Listing { file, length, code }
}
