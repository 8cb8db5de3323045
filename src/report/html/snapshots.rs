//! The page of `framegrade test --html`: every change of the snapshots, and a player for the cases that changed.

use minijinja::context;
use minijinja::value::{Serde, Value};
use serde::{Serialize, Serializer};

use super::player::{Case, Frame};
use super::{PageKind, STUDENT, render};
use crate::model::results::{CaseView, FramePair};
use crate::support::error::Result;

const SNAPSHOTS: PageKind = PageKind { template: "snapshots.html", ..STUDENT };

/// What the test of one assignment found.
#[derive(Serialize)]
pub struct TestedAssignment<'a> {
    pub title: String,
    pub changes: Vec<SnapshotChange<'a>>,
    /// A line on each snapshot that is missing, damaged, pending or unused.
    pub other_findings: Vec<String>,
    /// What to do, if the test failed.
    pub next_step: Option<String>,
}

/// One change, however many frames show it.
#[derive(Serialize)]
pub struct SnapshotChange<'a> {
    pub title: String,
    /// Where `frame` stands, and how it changed.
    pub example: String,
    #[serde(serialize_with = "as_html")]
    pub frame: &'a FramePair,
    /// The other snapshots that have this change.
    pub others: Vec<&'a str>,
}

fn as_html<S: Serializer>(frame: &&FramePair, serializer: S) -> Result<S::Ok, S::Error> {
    Frame::new(frame).serialize(serializer)
}

/// `cases` are the changed cases of all the `assignments`.
pub fn snapshots(assignments: &[TestedAssignment], cases: &[CaseView]) -> Result<String> {
    let title = assignments.iter().map(|it| it.title.as_str()).collect::<Vec<_>>().join("; ");
    let cases: Vec<Case> = cases.iter().map(|view| Case::new(view, &[])).collect();
    let page = context! { title => &title, assignments => Value::from(Serde(assignments)), cases => Value::from(Serde(&cases)) };
    render(&SNAPSHOTS, &title, &page, None)
}
