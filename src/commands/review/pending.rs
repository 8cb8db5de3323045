//! Pending snapshots, and what a person decides about them.
//!
//! A person accepts or rejects each distinct change. A snapshot is accepted once all of its changes are accepted, and
//! is rejected as soon as one of them is rejected.

use std::path::PathBuf;

use super::{Change, Diff, expected, group, name_of, proposal, show, tidy, writable};
use crate::frames::Cutter;
use crate::load;
use crate::model::assignment::Assignment;
use crate::model::snapshot;
use crate::model::transcript::Transcript;
use crate::support::error::{Context, Error, Result, suggest};
use crate::support::saved;

/// What becomes of a pending snapshot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Accept,
    Reject,
}

struct Pending {
    case: String,
    name: String,
    path: PathBuf,
    /// The `.snap.new` as it was shown.
    bytes: Vec<u8>,
    proposed: Result<Transcript>,
    /// How many of its changes have not been accepted yet.
    open: usize,
    decided: Option<Decision>,
}

/// The pending snapshots of one assignment.
pub struct Review {
    pending: Vec<Pending>,
    changes: Vec<Change>,
}

impl Review {
    /// Finds the pending snapshots of the cases `only`, or of all if there are none.
    pub fn open(assignment: &Assignment, only: &[String]) -> Result<Self> {
        writable(assignment)?;
        let known: Vec<String> = expected(assignment).map(|(_, path)| name_of(&path)).collect();
        if let Some(wrong) = only.iter().find(|name| !known.contains(name)) {
            let help = suggest(wrong, known.iter().map(String::as_str));
            return Err(Error::input(format!("there is no case `{wrong}`")).help(help));
        }
        let cutter = Cutter::new(assignment, []);
        let (mut pending, mut diffs) = (Vec::new(), Vec::new());
        for (case, path) in expected(assignment).filter(|(_, path)| proposal(path).exists()) {
            let name = name_of(&path);
            if !only.is_empty() && !only.iter().any(|chosen| *chosen == name || chosen == case) {
                continue;
            }
            let (bytes, proposed) = (saved::read_bytes(&proposal(&path))?, load::snapshots::read(&proposal(&path)));
            let old = load::snapshots::read(&path).ok();
            diffs.push(proposed.as_ref().map(|new| Diff::new(&cutter, &name, old.as_ref(), new)).unwrap_or_default());
            pending.push(Pending { case: case.into(), name, path, bytes, proposed, open: 0, decided: None });
        }
        let changes = group(&diffs);
        changes.iter().flat_map(|change| &change.snapshots).for_each(|&at| pending[at].open += 1);
        Ok(Self { pending, changes })
    }

    /// How many distinct changes there are.
    pub fn changes(&self) -> usize {
        self.changes.len()
    }

    /// The change at `index` as text; `None` if all its snapshots have been rejected already.
    pub fn show(&self, index: usize) -> Option<String> {
        let change = self.changes.get(index)?;
        let names: Vec<&str> = self.pending.iter().map(|pending| pending.name.as_str()).collect();
        let open = change.snapshots.iter().any(|&at| self.pending[at].decided.is_none());
        open.then(|| show::change(index + 1, self.changes.len(), change, &names))
    }

    /// Records the decision on one change, and at once accepts or rejects each snapshot that needs no further decision.
    pub fn decide(&mut self, index: usize, decision: Decision) -> Result<()> {
        for &at in self.changes.get(index).map_or(&[][..], |change| &change.snapshots) {
            let pending = &mut self.pending[at];
            pending.open = pending.open.saturating_sub(1);
            if pending.open == 0 || decision == Decision::Reject {
                pending.carry_out(decision)?;
            }
        }
        Ok(())
    }

    /// Settles all that are still pending. If one is damaged, none is accepted.
    pub fn decide_all(&mut self, decision: Decision) -> Result<()> {
        if decision == Decision::Accept {
            self.check()?;
        }
        self.pending.iter_mut().try_for_each(|pending| pending.carry_out(decision))
    }

    /// Fails if a pending snapshot cannot be read.
    pub fn check(&self) -> Result<()> {
        self.pending.iter().find_map(|pending| pending.proposed.as_ref().err()).cloned().map_or(Ok(()), Err)
    }

    /// The names of the snapshots that were accepted or rejected, or with `None` are still pending.
    pub fn names(&self, decided: Option<Decision>) -> Vec<&str> {
        self.pending.iter().filter(|pending| pending.decided == decided).map(|pending| pending.name.as_str()).collect()
    }
}

impl Pending {
    /// Accepts the transcript that the person was shown, or rejects it. If the `.snap.new` file has been replaced since
    /// then, the new one stays pending.
    fn carry_out(&mut self, decision: Decision) -> Result<()> {
        if self.decided.is_some() {
            return Ok(());
        }
        if decision == Decision::Accept {
            let transcript = self.proposed.as_ref().map_err(Clone::clone)?;
            saved::write(&self.path, snapshot::file_text(&self.case, transcript))?;
        }
        let path = proposal(&self.path);
        if std::fs::read(&path).is_ok_and(|now| now == self.bytes) {
            std::fs::remove_file(&path).writing(&tidy(&path))?;
        }
        self.decided = Some(decision);
        Ok(())
    }
}
