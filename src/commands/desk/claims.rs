//! Tracks which grader has which student open on the "By hand" page, so that no two graders are given the same student.
//!
//! The claims are stored in a file in the output folder, so they also work across several desks. They are only
//! advisory. If the file cannot be written, two graders may get the same student, and the second save then asks before
//! it replaces the first.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{DeskState, hand};
use crate::support::escape;

const FILE: &str = ".framegrade/graders.json";
/// A claim lapses if its tab has not renewed it for this many seconds. Browsers may let a background tab send a request
/// only once a minute.
const LAPSES_AFTER: i64 = 150;

/// One browser tab, and the student that it shows.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Claim {
    pub tab: String,
    pub item: String,
    /// The student's handle.
    pub student: String,
    pub by: String,
    /// When the tab last renewed the claim, in seconds since 1970.
    #[serde(default)]
    pub heard: i64,
}

#[derive(Deserialize)]
pub(super) struct ClaimRequest {
    #[serde(flatten)]
    claim: Claim,
    /// The tab is leaving this student.
    #[serde(default)]
    leaves: bool,
}

pub(super) fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// Lets `change` see and change the claims on the output folder `dir`, while nobody else can.
pub(super) fn update<T>(dir: &Path, change: impl FnOnce(&mut Vec<Claim>) -> T) -> T {
    let Ok(mut file) = File::options().read(true).write(true).create(true).truncate(false).open(dir.join(FILE)) else {
        return change(&mut Vec::new());
    };
    let mut json = Vec::new();
    let _ = file.lock();
    let _ = file.read_to_end(&mut json);
    let mut claims: Vec<Claim> = serde_json::from_slice(&json).unwrap_or_default();
    claims.retain(|claim| now() - claim.heard < LAPSES_AFTER);
    let result = change(&mut claims);
    let json = serde_json::to_vec(&claims).unwrap_or_default();
    let _ = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(&json));
    // Unlock explicitly. A child process that has just been forked may still hold the file open, which would keep the
    // lock.
    let _ = file.unlock();
    result
}

/// Renews or drops a tab's claim, and tells it what the others have.
pub(super) fn renew(view: &DeskState, ClaimRequest { claim, leaves }: &ClaimRequest, blind: bool) -> Value {
    let others = update(&view.folder.dir, |claims| {
        // A tab's request to leave one student may arrive after it has claimed the next. That newer claim must stay.
        claims.retain(|other| other.tab != claim.tab || *leaves && other.student != claim.student);
        let others = claims.clone();
        let by = escape::shorten(&claim.by, 60).into_owned();
        claims.extend((!leaves).then(|| Claim { by, heard: now(), ..claim.clone() }));
        others
    });
    let list = hand::Listed::all(&view.scored.results, blind);
    let shown = others.iter().filter(|other| other.item == claim.item).filter_map(|other| {
        let student = list.iter().find(|student| student.handle == other.student)?;
        Some(json!({"by": other.by, "student": student.called, "same": other.student == claim.student}))
    });
    json!({"others": shown.collect::<Vec<_>>()})
}
