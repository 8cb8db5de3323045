//! Lets a comment follow its line when a student hands in again, by a diff of the old file and the new one.
//!
//! Before a run replaces the sources of a student who has comments on lines, it keeps a copy in the output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::read_detail;
use crate::model::results::{Comment, Submission};
use crate::support::error::{Context, Result};
use crate::support::saved;

const KEPT: &str = ".framegrade/commented";
/// A copy of a student's sources is named by this many characters of their files' key. The desk writes a prefix of the
/// same length into a decision's `files`.
pub(crate) const KEY_LENGTH: usize = 12;

type Sources = BTreeMap<String, String>;

fn kept_path(dir: &Path, files_key: &str) -> Option<PathBuf> {
    let name = files_key.get(..KEY_LENGTH).filter(|name| name.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(dir.join(KEPT).join(name))
}

/// Saves a copy of the sources that the output folder `dir` holds for `result`, unless that copy exists.
pub(super) fn keep_sources(dir: &Path, result: &Submission) -> Result<()> {
    let Some(path) = kept_path(dir, &result.files_key).filter(|path| !path.exists()) else { return Ok(()) };
    // If the old details are damaged, there is nothing to keep. The student's comments will be flagged as unsure.
    let Ok(detail) = read_detail(dir, &result.id) else { return Ok(()) };
    saved::write(&path, serde_json::to_vec(&detail.sources).doing("keep the commented sources")?)
}

/// Moves each comment that was written for an earlier version of the files to its line's new place in `sources`. If
/// that place cannot be found, the comment is marked `unsure`.
pub(crate) fn follow(dir: &Path, comments: &mut [Comment], sources: &Sources) {
    for comment in comments.iter_mut().filter(|comment| comment.earlier) {
        let Some((file, line)) = comment.file.clone().zip(comment.line) else { continue };
        let kept = comment.files.as_ref().and_then(|key| fs::read(kept_path(dir, key)?).ok());
        let found = match kept.and_then(|json| serde_json::from_slice::<Sources>(&json).ok()) {
            Some(old) => {
                let code = old.get(&file).and_then(|text| code_at(text, line));
                comment.code = comment.code.take().or(code.map(Into::into));
                new_place(&old, sources, &file, line)
            }
            // Without the old file, only a line that has neither changed nor moved is sure to be the same.
            None => {
                let code = sources.get(&file).and_then(|text| code_at(text, line));
                (code.is_some() && code == comment.code.as_deref()).then_some((file, line))
            }
        };
        match found {
            Some((file, line)) => (comment.file, comment.line) = (Some(file), Some(line)),
            None => comment.unsure = true,
        }
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

fn code_at(text: &str, line: usize) -> Option<&str> {
    Some(text.lines().nth(line.checked_sub(1)?)?.trim())
}

/// The stretches that two files have in common: where each starts in the old one and in the new, and its length.
fn common(old: &[&str], new: &[&str]) -> Vec<(usize, usize, usize)> {
    let equal = |op| {
        if let DiffOp::Equal { old_index, new_index, len } = op { Some((old_index, new_index, len)) } else { None }
    };
    capture_diff_slices(Algorithm::Patience, old, new).into_iter().filter_map(equal).collect()
}

/// The file and the line in `new` that were `file` and `line` in `old`, if that is sure.
fn new_place(old: &Sources, new: &Sources, file: &str, line: usize) -> Option<(String, usize)> {
    let before = lines(old.get(file)?);
    // A file that is gone was renamed to the new file that has most of its lines, and at least half of them.
    let renamed = || {
        let shared = |text: &str| common(&before, &lines(text)).iter().map(|(.., length)| length).sum::<usize>();
        let added = new.iter().filter(|(name, _)| !old.contains_key(*name)).map(|file| (shared(file.1), file));
        added.max().filter(|(shared, _)| 2 * shared >= before.len()).map(|(_, file)| file)
    };
    let (name, text) = new.get_key_value(file).or_else(renamed)?;
    Some((name.clone(), new_index(&before, &lines(text), line.checked_sub(1)?)? + 1))
}

/// The index in `new` of the line that has `index` in `old`.
///
/// A line such as `continue` may occur many times. The diff's match for such a line is trusted only if one of its
/// neighbours is unchanged too. If the number of copies of the line has changed, both neighbours must be unchanged.
fn new_index(old: &[&str], new: &[&str], index: usize) -> Option<usize> {
    let code = *old.get(index)?;
    let [before, after] = [old, new].map(|lines| lines.iter().filter(|line| **line == code).count());
    if (before, after) == (1, 1) {
        return new.iter().position(|line| *line == code);
    }
    let (from, to, length) =
        common(old, new).into_iter().find(|(from, _, length)| (*from..from + length).contains(&index))?;
    let found = to + index - from;
    let keeps_previous = index > from || (index, found) == (0, 0);
    let keeps_next = index + 1 < from + length || (index + 1, found + 1) == (old.len(), new.len());
    let is_sure = if before == after { keeps_previous || keeps_next } else { keeps_previous && keeps_next };
    is_sure.then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "for n in all:\n if a:\n  continue\n if b:\n  continue\n print(n)\n";

    fn place(name: &str, text: &str, line: usize) -> Option<(String, usize)> {
        let sources = |name: &str, text: &str| Sources::from([(name.into(), text.into())]);
        new_place(&sources("a.py", OLD), &sources(name, text), "a.py", line)
    }

    #[test]
    fn a_line_is_told_from_its_twin_and_followed_into_a_renamed_file() {
        let longer = format!("import os\nimport re\n{OLD}");
        assert_eq!(place("a.py", &longer, 5), Some(("a.py".into(), 7)));
        assert_eq!(place("b.py", &longer, 3), Some(("b.py".into(), 5)));
        assert_eq!(
            place("a.py", &OLD.replace(' ', "  ").replace("for  n  in  all", "for n in all"), 1),
            Some(("a.py".into(), 1))
        );
        assert_eq!(place("b.py", "print(n)\n", 6), None);
    }

    #[test]
    fn a_line_that_was_deleted_does_not_pass_its_comment_to_its_twin() {
        assert_eq!(place("a.py", &OLD.replace(" if b:\n  continue\n", ""), 5), None);
        assert_eq!(place("a.py", &OLD.replace("b:\n  continue", "b:\n  pass"), 5), None);
        assert_eq!(place("a.py", &OLD.replace("b:\n  continue", "b:\n  pass"), 3), Some(("a.py".into(), 3)));
    }
}
