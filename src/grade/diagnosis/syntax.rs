//! Edits after which a program builds, as its first error suggests them.

use std::sync::LazyLock;

use regex::Regex;

use super::edited::{Edited, MOST_EDITS};
use super::slips::Source;
use crate::build::scan;
use crate::grade::Grader;
use crate::model::assignment::Grammar;
use crate::support::error::{Result, nearest};
use crate::support::files::Files;

/// A build costs as much as so many trials.
pub const TRIES_A_BUILD: usize = 40;

/// The first error of a build.
pub struct Complaint<'a> {
    pub file: &'a str,
    pub line: usize,
    /// With all that follows it.
    pub said: &'a str,
    count: usize,
}

fn complaint<'a>(message: &'a str, sources: &'a Files) -> Option<Complaint<'a>> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:\./)?([^:\n]+):([0-9]+)(?::[0-9]+)?: (?:fatal )?error: |undefined reference to ")
            .expect("a valid pattern")
    });
    let first = ERROR.captures(message)?;
    let (said, count) = (&message[first.get_match().end()..], ERROR.find_iter(message).count());
    if let (Some(file), Some(line)) = (first.get(1), first.get(2)) {
        return Some(Complaint {
            file: sources.get_key_value(file.as_str())?.0,
            line: line.as_str().parse().ok()?,
            said,
            count,
        });
    }
    // The linker names no line.
    let name = quoted(said).next()?;
    let (file, line) = sources.iter().find_map(|(file, source)| {
        let code = scan::code(&source.text());
        let is_meant =
            |word: &str| word == name || name == "main" && nearest(word, ["main"]).is_some() && word.len() < 6;
        let (at, _) = scan::tokens(&code).find(|(_, word)| is_meant(word))?;
        Some((file, code[..at].matches('\n').count() + 1))
    })?;
    Some(Complaint { file, line, said, count })
}

/// What stands in quotes on the first line of a message.
pub fn quoted(said: &str) -> impl Iterator<Item = &str> {
    said.lines().next().unwrap_or("").split(['‘', '’', '\'', '`']).skip(1).step_by(2)
}

/// `program` with edits after which it builds, found within so many `builds`.
pub fn mend(
    grader: &Grader,
    program: &Edited,
    sources: &Files,
    message: &str,
    builds: &mut usize,
) -> Result<Option<Edited>> {
    let Some(first) = complaint(message, sources) else { return Ok(None) };
    let (Some(file), Some(grammar)) = (program.files.get(first.file), Grammar::of(first.file)) else { return Ok(None) };
    for change in Source::new(&file.text(), grammar, &first).changes() {
        let Some(left) = builds.checked_sub(1) else { break };
        *builds = left;
        let edited = program.with(&[change]);
        let Err(message) = grader.build(&edited.files)?.program else { return Ok(Some(edited)) };
        let helps = complaint(&message, sources)
            .is_some_and(|next| next.count < first.count || next.line > first.line + 1 || next.file != first.file);
        if helps
            && edited.edits.len() < MOST_EDITS
            && let Some(edited) = mend(grader, &edited, sources, &message, builds)?
        {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}
