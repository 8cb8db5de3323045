//! Grades each of a student's attempts that could matter, and keeps the one that counts.

use super::student::{EntryGrader, EntryKeys};
use crate::course::intake::Entry;
use crate::model::points::Points;
use crate::model::results::{Attempt, Detail, Ignored, Results, Status};
use crate::support::files::Key;

impl EntryGrader<'_> {
    /// The attempt that counts unless its score decides that.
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
            let worth = (attempts.len() > 1).then(|| self.policy.worth(&detail.result, &patched, self.rubric));
            (worth.unwrap_or_default(), at, detail, patched, keys)
        };
        let most: Points = self.rubric.iter().filter(|item| !item.by_hand).map(|item| item.points).sum();
        let mut graded = vec![grade(first)];
        if graded[0].0.0 < Some(most) {
            graded.extend((0..attempts.len()).filter(|&at| at != first).map(grade));
        }
        let scores: Vec<(usize, Option<Points>)> = graded.iter().map(|one| (one.1, one.0.0)).collect();
        let lasting = graded.iter().all(|one| one.4.all.is_some());
        // The best is not known while the grader fails on one.
        let failed = graded.iter().position(|one| one.2.result.status == Status::GraderError);
        let best = || (0..graded.len()).max_by_key(|&one| (graded[one].0, graded[one].1));
        let chosen = if named.is_some() { 0 } else { failed.or_else(best).unwrap_or(0) };
        let (_, at, mut detail, patched, mut keys) = graded.swap_remove(chosen);
        if attempts.len() > 1 {
            scores.into_iter().for_each(|(at, score)| detail.result.attempts[at].score = score);
            let why = self.policy.why_counted(&entry.id);
            detail.result.notes.insert(0, format!("Attempt {} of {} was graded{why}", at + 1, attempts.len()));
            keys.all = self.keys(entry).all.filter(|_| lasting);
        }
        self.policy.apply_to(&mut detail, patched, self.rubric);
        (detail, keys)
    }
}

/// Where an earlier attempt counts, lists the last one as not graded in its place.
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
