//! What audits remember in the cache, so that the next one goes on from there.

use serde::{Deserialize, Serialize};

use super::{Fate, Fault};
use crate::grade::Grader;
use crate::support::error::{Context, Result};
use crate::support::files::{Files, Key};

const KIND: &str = "faults";

/// The last fate of each fault of one assignment.
pub(super) struct Memory<'a> {
    grader: &'a Grader,
    /// Covers all that a fate depends on but the fault.
    conditions: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    conditions: String,
    fate: Fate,
}

/// What is known of a fault.
pub(super) enum Recalled {
    Fate(Fate),
    /// The assignment has changed since this case caught it.
    Catcher(String),
    Nothing,
}

impl<'a> Memory<'a> {
    pub fn new(grader: &'a Grader, model: &Files) -> Result<Self> {
        Ok(Self { grader, conditions: grader.key_for(model)? })
    }

    fn key(&self, fault: &Fault) -> String {
        Key::default().part(self.grader.assignment.name.as_str()).part(&fault.id).finish()
    }

    /// Twin statements may trade ids with the starter, so the fault's place counts too.
    fn conditions(&self, fault: &Fault) -> String {
        Key::default()
            .part(&self.conditions)
            .value(&(&fault.change.file, &fault.change.bytes, &fault.change.with))
            .finish()
    }

    pub fn recall(&self, fault: &Fault) -> Recalled {
        let stored = self.grader.cache.get(KIND, &self.key(fault));
        match stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            Some(Entry { conditions, fate }) if conditions == self.conditions(fault) => Recalled::Fate(fate),
            Some(Entry { fate: Fate::Caught(Some(case)), .. }) => Recalled::Catcher(case),
            _ => Recalled::Nothing,
        }
    }

    pub fn keep(&self, fault: &Fault, fate: &Fate) -> Result<()> {
        let entry = Entry { conditions: self.conditions(fault), fate: fate.clone() };
        self.grader.cache.put(KIND, &self.key(fault), &serde_json::to_vec(&entry).doing("store a fault's fate")?)
    }
}
