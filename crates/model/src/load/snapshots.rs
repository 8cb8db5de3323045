//! Reads snapshot files, and finds those that are out of date.

use std::path::Path;

use crate::assignment::{Alternative, Assignment, Case, Name};
use crate::snapshot::{Snapshots, decode};
use crate::support::error::{Error, Result};
use crate::support::escape::shell;
use crate::support::saved;
use crate::transcript::{Input, Transcript};

/// Reads a `.snap` or `.snap.new` file, whether framegrade or insta wrote it.
pub fn read(path: &Path) -> Result<Transcript> {
    let text = saved::read(path)?;
    let damaged = |offset: usize, message: &str| {
        Error::at(path, &text, offset, message)
            .help("snapshots are not edited by hand: restore the file, or delete it and run `framegrade record`")
    };
    let header = text.strip_prefix("---").and_then(|rest| rest.find("\n---\n"));
    let start =
        header.ok_or_else(|| damaged(0, "this is no insta snapshot: it lacks the header between two `---` lines"))? + 8;
    decode(&text[start..]).map_err(|(offset, message)| damaged(start + offset, &message))
}

/// The snapshots of every graded case. A missing or outdated one is a mistake in the assignment.
pub fn read_all(assignment: &Assignment) -> Result<Snapshots> {
    let of_case = |case: &Case| {
        let accepted =
            assignment.recorded_from(&case.name).map(|alternative| read_current(assignment, case, alternative));
        Ok((case.name.clone(), accepted.collect::<Result<_>>()?))
    };
    assignment.graded_cases().into_iter().map(of_case).collect()
}

fn read_current(assignment: &Assignment, case: &Case, alternative: Option<&Alternative>) -> Result<Transcript> {
    let path = assignment.snapshot_path(&case.name, alternative);
    let called = shell(&assignment.called);
    let fault = |message: String| {
        let mut uses = assignment.criteria().flat_map(|(_, criterion)| &criterion.cases);
        assignment.error_at(uses.find(|name| **name == *case.name).unwrap_or(&Name::default()), message)
    };
    if !path.exists() {
        return Err(fault(format!("the case `{}` has no snapshot ({})", case.name, path.display()))
            .help(format!("run `framegrade record {called}`")));
    }
    let transcript = read(&path)?;
    if let Some(change) = change_since(assignment, case, &transcript) {
        return Err(fault(format!("{} is out of date: {change}", path.display()))
            .help(format!("run `framegrade record {called}`, then `framegrade review {called}`")));
    }
    Ok(transcript)
}

/// What has changed in a case since `transcript` was recorded from it, as far as that shows.
fn change_since(assignment: &Assignment, case: &Case, transcript: &Transcript) -> Option<String> {
    if let Some(file) = case.written.iter().find(|file| !transcript.files.contains_key(*file)) {
        return Some(format!("it lacks the file {file}, which the reference must write"));
    }
    let drawn = &transcript.draws.0;
    let is_drawn = case.draws.len() <= drawn.len() && drawn.iter().zip(&case.draws).all(|(draw, word)| draw.is(word));
    if !is_drawn {
        return Some("the case's `=== draws` line has changed".into());
    }
    if !assignment.is_scripted() {
        return None;
    }
    let scripted = transcript.turns.iter().filter(|turn| turn.rule.is_none());
    let typed: Vec<String> = scripted
        .filter_map(|turn| match &turn.input {
            Some(Input::Line(line)) => Some(line.clone()),
            _ => None,
        })
        .collect();
    let current = case.script.starts_with(&typed) && typed.len() + transcript.unread == case.script.len();
    (!current).then(|| "the case's script has changed since it was recorded".into())
}
