//! Gradescope's `submission_metadata.json`: when the submission was made, and when it was due.

use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

use crate::support::error::{Context, Result};
use crate::support::saved;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    /// Lateness is measured by this, and not by the clock, since a regrade runs later.
    pub created_at: Option<Timestamp>,
    assignment: Option<Dates>,
    users: Vec<User>,
}

#[derive(Debug, Deserialize)]
struct Dates {
    due_date: Option<Timestamp>,
}

#[derive(Debug, Deserialize)]
struct User {
    /// Their own dates, which an extension moves.
    assignment: Option<Dates>,
}

impl Metadata {
    /// A missing file gives empty metadata.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_str(&saved::read(path)?).reading(path)
    }

    /// The latest due date that holds for anyone who handed this in.
    pub fn due(&self) -> Option<Timestamp> {
        self.users
            .iter()
            .map(|user| &user.assignment)
            .chain([&self.assignment])
            .flatten()
            .filter_map(|dates| dates.due_date)
            .max()
    }
}
