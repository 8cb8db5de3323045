//! A whole term: each student's score in each lab.

use serde::Serialize;

use crate::points::Points;

#[derive(Debug, Default, Serialize)]
pub struct Term {
    pub title: String,
    /// The labs, sorted by deadline if each has one.
    pub labs: Vec<Lab>,
    pub rows: Vec<Row>,
    /// How many late days each student may use.
    pub late_days: usize,
    pub drop_lowest: usize,
}

#[derive(Debug, Serialize)]
pub struct Lab {
    pub name: String,
    pub max_score: Points,
    pub weight: Points,
    /// `drop_lowest` never drops this lab.
    pub keep: bool,
    /// The URL of the lab's folder, relative to the term's page.
    pub link: Option<String>,
}

/// One student.
#[derive(Debug, Default, Serialize)]
pub struct Row {
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// One for each lab.
    pub cells: Vec<Cell>,
    /// In percent. `None` while a cell is pending.
    pub total: Option<Points>,
    pub late_days: usize,
    pub trend: Option<Trend>,
}

/// One student's lab.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Cell {
    pub state: State,
    /// The score, including the points that late days gave back.
    pub score: Option<Points>,
    pub late_days: usize,
    pub refund: Points,
    pub dropped: bool,
    /// The id of their submission in that lab.
    pub submission: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Nothing was handed in.
    #[default]
    Missing,
    /// The score is not final, or a submission that could not be matched may be this student's.
    Pending,
    Scored,
    /// The lab is left out of their total.
    Excused,
}

/// Why someone should talk to a student.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Trend {
    /// They handed in none of the last `labs`.
    Stopped { labs: usize },
    /// Their mean in percent: before their last two labs, and in those.
    Falling { from: i64, to: i64 },
}
