//! What was done at the desk, one action on each line, so that each can be undone. Scores never depend on it.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::assignment::FileEdit;
use super::request::slot;
use crate::course::policy::edit::{Decision, Edit};
use crate::support::error::{Context, Result};

const FILE: &str = ".framegrade/desk.jsonl";
pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Action {
    pub format: u32,
    pub id: String,
    pub by: String,
    pub when: String,
    /// In words.
    pub what: String,
    pub edits: Vec<Edit>,
    /// What it did to the assignment's files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileEdit>,
    /// The action that this one takes back.
    pub undoes: Option<String>,
}

/// Reads the journal, oldest action first. A line that was cut short by a kill is ignored.
pub(super) fn read(dir: &Path) -> Vec<Action> {
    let bytes = fs::read(dir.join(FILE)).unwrap_or_default();
    let actions = bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Action>(line).ok());
    actions.filter(|action| action.format == FORMAT).collect()
}

pub(super) fn append(dir: &Path, action: &Action) -> Result<()> {
    let (path, line) = (dir.join(FILE), format!("\n{}", serde_json::to_string(action).doing("note the action")?));
    let file = File::options().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(line.as_bytes())).writing(&path)
}

/// The decisions that the desk wrote and that have since vanished from the policy. That happens when an editor saves an
/// older version of the file.
pub(super) fn lost(actions: &[Action], decisions: &[Decision]) -> Vec<Decision> {
    let mut written: HashMap<String, (usize, &Decision)> = HashMap::new();
    for (at, Edit { old, new }) in actions.iter().flat_map(|action| &action.edits).enumerate() {
        if let Some(old) = old {
            written.remove(&old.id());
        }
        written.extend(new.iter().filter(|new| new.signed.is_some()).map(|new| (new.id(), (at, new))));
    }
    for decision in decisions {
        written.remove(&decision.id());
    }
    if written.is_empty() {
        return Vec::new();
    }
    // A decision that was edited by hand is not lost. It is recognised by having the same slot or the same signature.
    let slots: HashSet<String> = decisions.iter().filter_map(slot).collect();
    let signed =
        |decision: &Decision| Some((decision.kind.clone(), decision.text("student"), decision.signed.clone()?));
    let reworded: HashSet<_> = {
        let ours: HashSet<String> =
            actions.iter().flat_map(|a| &a.edits).flat_map(|e| &e.new).map(Decision::id).collect();
        decisions.iter().filter(|decision| !ours.contains(&decision.id())).filter_map(signed).collect()
    };
    let is_lost = |decision: &Decision| {
        slot(decision).is_none_or(|slot| !slots.contains(&slot))
            && signed(decision).is_none_or(|own| !reworded.contains(&own))
    };
    let mut lost: Vec<(usize, &Decision)> = written.into_values().filter(|(_, decision)| is_lost(decision)).collect();
    lost.sort_by_key(|(at, _)| *at);
    lost.into_iter().map(|(_, decision)| decision.clone()).collect()
}
