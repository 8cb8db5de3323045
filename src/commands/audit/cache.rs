//! Caches the status of each fault, so that an audit that was stopped can resume.

use serde::{Deserialize, Serialize};

use super::{Fault, FaultStatus};
use crate::grade::Grader;
use crate::support::error::{Context, Result};
use crate::support::files::{Files, Key};

const KIND: &str = "faults";

/// The latest status of each fault of one assignment.
pub(super) struct StatusCache<'a> {
    grader: &'a Grader,
    /// A key of everything that a status depends on, except the fault itself.
    conditions: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    conditions: String,
    status: FaultStatus,
}

/// What is known of a fault.
pub(super) enum Cached {
    Status(FaultStatus),
    /// This case caught the fault before the assignment last changed, so it is tried first.
    CaughtBefore(String),
    Nothing,
}

impl<'a> StatusCache<'a> {
    pub fn new(grader: &'a Grader, model: &Files) -> Result<Self> {
        Ok(Self { grader, conditions: grader.key_for(model)? })
    }

    fn key(&self, fault: &Fault) -> String {
        Key::default().part(self.grader.assignment.name.as_str()).part(&fault.id).finish()
    }

    /// Equal statements get their ids by their order, so a change to the starter can give an id to another statement.
    /// The key therefore includes the position of the fault.
    fn conditions(&self, fault: &Fault) -> String {
        Key::default()
            .part(&self.conditions)
            .value(&(&fault.change.file, &fault.change.bytes, &fault.change.with))
            .finish()
    }

    pub fn get(&self, fault: &Fault) -> Cached {
        let stored = self.grader.cache.get(KIND, &self.key(fault));
        match stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            Some(Entry { conditions, status }) if conditions == self.conditions(fault) => Cached::Status(status),
            Some(Entry { status: FaultStatus::Caught(Some(case)), .. }) => Cached::CaughtBefore(case),
            _ => Cached::Nothing,
        }
    }

    pub fn put(&self, fault: &Fault, status: &FaultStatus) -> Result<()> {
        let entry = Entry { conditions: self.conditions(fault), status: status.clone() };
        self.grader.cache.put(KIND, &self.key(fault), &serde_json::to_vec(&entry).doing("store a fault's status")?)
    }
}
