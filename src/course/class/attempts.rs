//! Grades each of a student's attempts that could matter, and keeps the one that counts.

use super::comments;
use super::student::{EntryGrader, EntryKeys};
use crate::course::intake::Entry;
use crate::model::results::{Attempt, Automatic, Detail, Ignored, Results};
use crate::support::files::Key;

impl EntryGrader<'_> {
    /// The attempt that counts. Under `attempt = "best"` that is not known before grading, so this guesses the last
    /// one.
    pub fn likely_attempt<'e>(&self, entry: &'e Entry) -> &'e Entry {
        let attempts = entry.attempts();
        attempts[self.policy.counted(&attempts).unwrap_or(attempts.len() - 1)]
    }

    pub fn keys(&self, entry: &Entry) -> EntryKeys {
        let mut keys = self.attempt_keys(self.likely_attempt(entry));
        if !entry.earlier.is_empty() {
            let each: Option<Vec<String>> =
                entry.attempts().into_iter().map(|one| self.attempt_keys(one).all).collect();
            keys.all = each.map(|each| Key::default().value(&each).finish());
        }
        keys
    }

    /// The entry's final result, and the keys of what was graded.
    pub fn grade_entry(&self, entry: &Entry) -> (Detail, EntryKeys) {
        let attempts = entry.attempts();
        let named = self.policy.counted(&attempts);
        let first = named.unwrap_or(attempts.len() - 1);
        let describe = |counted: usize| -> Vec<Attempt> {
            let one = |(at, attempt): (usize, &&Entry)| Attempt {
                number: at + 1,
                when: attempt.student.when().unwrap_or(if attempt.student.marked_late { "late" } else { "" }.into()),
                score: None,
                counts: at == counted,
                came_as: attempt.student.came_as.clone(),
            };
            attempts.iter().enumerate().filter(|_| attempts.len() > 1).map(one).collect()
        };
        let grade = |at: usize| {
            let (mut detail, patched, keys) = self.grade_attempt(attempts[at]);
            detail.result.attempts = describe(at);
            (Automatic::new(std::mem::take(&mut detail.result), patched), detail, keys)
        };
        let mut graded = vec![grade(first)];
        if self.policy.can_be_beaten(&graded[0].0, self.rubric) {
            graded.extend((0..attempts.len()).filter(|&at| at != first).map(grade));
        }
        let lasting = graded.iter().all(|(.., keys)| keys.all.is_some());
        let best = || self.policy.best_attempt(graded.iter().map(|(automatic, ..)| automatic), self.rubric);
        let counted = named.unwrap_or_else(best);
        graded.sort_by_key(|(automatic, ..)| {
            (automatic.result.attempt_index() != counted, automatic.result.attempt_index())
        });
        let (mut automatic, mut detail, mut keys) = graded.remove(0);
        automatic.other_attempts = graded.into_iter().map(|(other, ..)| other).collect();
        if attempts.len() > 1 {
            let why = self.policy.why_counted(&entry.id);
            automatic.result.notes.insert(0, format!("Attempt {} of {} was graded{why}", counted + 1, attempts.len()));
            keys.all = self.keys(entry).all.filter(|_| lasting);
        }
        detail.result = self.policy.apply(&automatic, self.rubric);
        comments::follow(self.out, &mut detail.result.comments, &detail.sources);
        detail.automatic = automatic.beside(&detail.result);
        (detail, keys)
    }
}

/// Corrects `results.ignored` for students whose earlier attempt counts. Intake assumes that the last attempt counts,
/// so it has listed the wrong attempts as ignored.
pub(super) fn correct_ignored(results: &mut Results) {
    for submission in results.submissions.iter().filter(|submission| !submission.is_last_attempt()) {
        let reason = format!("an attempt of {} that does not count", submission.id);
        for attempt in &submission.attempts {
            results.ignored.retain(|ignored| !attempt.came_as.contains(&ignored.file));
            let files = attempt.came_as.iter().filter(|_| !attempt.counts);
            results.ignored.extend(files.map(|file| Ignored { file: file.clone(), reason: reason.clone() }));
        }
    }
    results.ignored.sort_by(|a, b| a.file.cmp(&b.file));
}
