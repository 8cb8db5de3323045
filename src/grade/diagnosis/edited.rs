//! A submission with small changes, and the record of them.

use std::cmp::Reverse;

use crate::grade::mutation::Change;
use crate::model::results::{Detail, DoubtKind, Edit, Repair, Status, Submission};
use crate::support::escape;
use crate::support::files::{File, Files};

pub const MOST_EDITS: usize = 2;
const LONGEST_LINE: usize = 400;

/// The edited files, with the edits as a student would be shown them.
#[derive(Clone)]
pub struct Edited {
    pub files: Files,
    pub edits: Vec<Edit>,
}

impl Edited {
    pub fn new(files: &Files) -> Self {
        Self { files: files.clone(), edits: Vec::new() }
    }

    /// This program with `changes` made as well. They must not overlap.
    pub fn with(&self, changes: &[Change]) -> Self {
        let (mut edited, mut changes) = (self.clone(), changes.to_vec());
        changes.sort_by_key(|change| Reverse(change.bytes.start));
        changes.iter().for_each(|change| edited.apply(change).unwrap_or_default());
        edited.edits.sort_by_key(|edit| (edit.file.clone(), edit.line));
        edited
    }

    fn apply(&mut self, change: &Change) -> Option<()> {
        let file = self.files.get_mut(&change.file)?;
        let text = file.text();
        let (head, tail) = (text.get(..change.bytes.start)?, text.get(change.bytes.end..)?);
        let start = head.rfind('\n').map_or(0, |at| at + 1);
        let rest = tail.split('\n').next().unwrap_or("");
        let shown = |line: &str| escape::shorten(line, LONGEST_LINE).into_owned();
        let line = head.matches('\n').count() + 1;
        let above = self.edits.iter().filter(|edit| edit.file == change.file && edit.line < line);
        let added: usize =
            above.map(|edit| edit.after.lines().count().saturating_sub(edit.before.lines().count())).sum();
        self.edits.push(Edit {
            file: change.file.clone(),
            line: line.saturating_sub(added).max(1),
            what: change.what.into(),
            before: shown(&text[start..change.bytes.end + rest.len()]),
            after: shown(&[&head[start..], &change.with, rest].concat()),
        });
        *file = File::new([head, &change.with, tail].concat());
        Some(())
    }

    /// These edits as a repair, if their result can be relied on. It may still wait for the answer to a question.
    pub fn repair(&self, graded: &Detail) -> Option<Repair> {
        let Submission { status, score, doubts, items, mistakes, questions, .. } = graded.result.clone();
        let is_sound = matches!(status, Status::Graded | Status::NeedsReview)
            && doubts.iter().all(|doubt| matches!(doubt.kind, DoubtKind::Question { .. }))
            && !graded.unstable;
        let score = score.filter(|_| is_sound)?;
        Some(Repair { score, items, edits: self.edits.clone(), mistakes, questions, ..Repair::default() })
    }
}
