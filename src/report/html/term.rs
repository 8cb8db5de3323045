//! The page of a whole term.

use std::fmt::Write;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{PageKind, as_text, render};
use crate::model::points::Points;
use crate::model::results::file_name;
use crate::model::term::{Cell, Lab, Row, State, Term, Trend};
use crate::support::error::Result;

const TERM: PageKind = PageKind { template: "term.html", assets: &["class.css", "term.css"] };

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    labs: &'a [Lab],
    weighted: bool,
    late_days: usize,
    drop_lowest: usize,
    flagged: Vec<&'a TermRow<'a>>,
    rows: &'a [TermRow<'a>],
}

#[derive(Serialize)]
struct TermRow<'a> {
    at: usize,
    id: &'a str,
    name: Option<&'a str>,
    email: Option<&'a str>,
    /// The row's cells as HTML. They bypass the template for speed, since a large term has tens of thousands.
    cells: String,
    total: Option<Points>,
    late_days: usize,
    trend: Option<Trend>,
}

/// The page that shows each student's labs, and who has stopped handing in or is falling.
pub fn term(term: &Term) -> Result<String> {
    let mut rows: Vec<TermRow> = term.rows.iter().enumerate().map(|(at, row)| line(at, row, &term.labs)).collect();
    rows.sort_by_cached_key(|row| alphabetical(row.name.unwrap_or(row.id)));
    let mut flagged: Vec<&TermRow> = rows.iter().filter(|line| line.trend.is_some()).collect();
    flagged.sort_by_key(|line| matches!(line.trend, Some(Trend::Falling { .. })));
    let Term { title, labs, late_days, drop_lowest, .. } = term;
    let weighted = labs.iter().any(|lab| lab.weight != lab.max_score);
    let page = Page { title, labs, weighted, late_days: *late_days, drop_lowest: *drop_lowest, flagged, rows: &rows };
    render(&TERM, &format!("{title}: all labs"), &page, None)
}

/// A name without its accents and capitals, so that `Émile` and `de Vries` stand before `Zoe`.
fn alphabetical(name: &str) -> String {
    name.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

fn line<'a>(at: usize, row: &'a Row, labs: &[Lab]) -> TermRow<'a> {
    let Row { id, name, email, total, late_days, trend, .. } = row;
    let cells = row.cells.iter().zip(labs).map(|(own, lab)| cell(own, lab)).collect();
    TermRow {
        at,
        id,
        name: name.as_deref(),
        email: email.as_deref(),
        cells,
        total: *total,
        late_days: *late_days,
        trend: *trend,
    }
}

fn cell(cell: &Cell, lab: &Lab) -> String {
    let mut html = match (cell.state, cell.score) {
        (State::Scored, Some(score)) => score.to_string(),
        (State::Missing, _) => "<span class=\"lost\">missing</span>".into(),
        (State::Excused, _) => "excused".into(),
        _ => "pending".into(),
    };
    if let Some((folder, id)) = lab.link.as_ref().zip(cell.submission.as_ref()) {
        let page = file_name(id).replace('%', "%25").replace('#', "%23");
        html = format!("<a href=\"{}staff/{}.html\">{html}</a>", as_text(folder), as_text(&page));
    }
    if cell.dropped {
        html = format!("<s title=\"dropped\">{html}</s>");
    }
    if cell.late_days > 0 {
        let _ = write!(html, "<sup>+{}d</sup>", cell.late_days);
    }
    format!("<td class=\"number\">{html}</td>")
}
