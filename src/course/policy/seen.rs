//! Remembers which files each decision on one student was made for, in a file beside the policy.
//!
//! A line is a decision's key and the key of the files. Lines are only ever appended, so shards can share the file.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::support::error::{Context, Error, Result};
use crate::support::saved;

const HEADER: &str = "format = 1 # framegrade notes here which files each override was written for. Keep it.\n";

pub(super) fn beside(policy: &Path) -> PathBuf {
    policy.with_extension("seen")
}

/// Maps each decision's key to the key of the files that it was made for. If a decision is listed twice, the first line
/// counts.
pub(super) fn read(path: &Path) -> Result<HashMap<String, String>> {
    let text = if path.exists() { saved::read(path)? } else { String::new() };
    let version = text.strip_prefix("format = ").and_then(|rest| rest.split_whitespace().next());
    if version.is_some_and(|version| version != "1") {
        return Err(Error::at(path, &text, 0, "this framegrade reads format 1").help("upgrade framegrade"));
    }
    let pairs = text.lines().rev().filter_map(|line| line.split_once(' '));
    // A line that a full disk cut short counts for nothing.
    let whole = pairs.filter(|(decision, files)| decision.len() == 32 && files.len() == 32);
    Ok(whole.map(|(decision, files)| (decision.to_owned(), files.to_owned())).collect())
}

pub(super) fn append(path: &Path, pairs: &[(String, String)]) -> Result<()> {
    if pairs.is_empty() {
        return Ok(());
    }
    let mut text = String::from(if path.exists() { "\n" } else { HEADER });
    text.extend(pairs.iter().map(|(decision, files)| format!("{decision} {files}\n")));
    let file = fs::File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).writing(path)
}
