//! Looks for edits after which a program builds, among those that its first error suggests.

mod explain;
mod pasted;
mod punctuation;
mod suggestions;

use std::sync::LazyLock;

use regex::Regex;

pub use self::explain::explain;
use self::suggestions::FailedFile;
use super::Effort;
use super::edited::{Edited, MOST_EDITS};
use crate::build::scan;
use crate::grade::Grader;
use crate::grade::mutation::Change;
use crate::languages::Language;
use crate::support::error::{Result, nearest};
use crate::support::files::Files;

/// A build takes as long as this many trials.
pub const TRIALS_PER_BUILD: usize = 40;

/// The first error of a build.
pub struct BuildError<'a> {
    pub file: &'a str,
    pub line: usize,
    /// From 1, if the compiler gives it.
    column: Option<usize>,
    /// Its message, and all that the compiler printed after it.
    pub said: &'a str,
    /// How many errors the build has in all.
    count: usize,
}

fn first_error<'a>(message: &'a str, sources: &'a Files) -> Option<BuildError<'a>> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:\./)?([^:\n]+):([0-9]+)(?::([0-9]+))?: (?:fatal )?error: |undefined reference to ")
            .expect("a valid pattern")
    });
    let first = ERROR.captures(message)?;
    let (said, count) = (&message[first.get_match().end()..], ERROR.find_iter(message).count());
    if let (Some(file), Some(line)) = (first.get(1), first.get(2)) {
        return Some(BuildError {
            file: sources.get_key_value(file.as_str())?.0,
            line: line.as_str().parse().ok()?,
            column: first.get(3).and_then(|column| column.as_str().parse().ok()),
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
    Some(BuildError { file, line, column: None, said, count })
}

/// What stands in quotes on the first line of a message.
pub fn quoted(said: &str) -> impl Iterator<Item = &str> {
    said.lines().next().unwrap_or("").split(['‘', '’', '\'', '`']).skip(1).step_by(2)
}

/// `program` with edits after which it builds, found within so many `builds`.
pub fn find(
    grader: &Grader,
    program: &Edited,
    sources: &Files,
    message: &str,
    effort: Effort,
    builds: &mut usize,
) -> Result<Option<Edited>> {
    let Some(first) = first_error(message, sources) else { return Ok(None) };
    let syntax = Language::to_parse(first.file).and_then(|language| language.syntax());
    let (Some(file), Some(syntax)) = (program.files.get(first.file), syntax) else { return Ok(None) };
    // Fix all pasted characters together, since they come from one mistake.
    let pasted: Vec<Change> = sources
        .keys()
        .filter_map(|name| Some(pasted::changes(name, &program.files.get(name)?.text())))
        .flatten()
        .collect();
    let text = file.text();
    let failed = FailedFile::new(&text, syntax, &first);
    let suggested = match effort {
        Effort::ForFeedback => failed.parsing_no_worse(failed.changes()),
        Effort::ForScore => failed.changes(),
    };
    let suggested = suggested.into_iter().map(|change| vec![change]);
    for changes in (!pasted.is_empty()).then_some(pasted).into_iter().chain(suggested) {
        let Some(left) = builds.checked_sub(1) else { break };
        *builds = left;
        let edited = program.with(&changes);
        let Err(message) = grader.build(&edited.files)?.program else { return Ok(Some(edited)) };
        let helps = first_error(&message, sources)
            .is_some_and(|next| next.count < first.count || next.line > first.line + 1 || next.file != first.file);
        if helps
            && edited.edits.len() < MOST_EDITS
            && let Some(edited) = find(grader, &edited, sources, &message, effort, builds)?
        {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}
