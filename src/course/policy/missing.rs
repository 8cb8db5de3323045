//! The scores of those who handed in nothing.

use super::checked::Policy;
use super::file::MissingScore;
use crate::model::points::Points;
use crate::model::results::{Automatic, ItemScore, Missing, Patched, Results, RubricItem, Submission};
use crate::support::files::Key;

/// The key that stands for "no files", for a student who handed in nothing.
fn nothing() -> String {
    Key::default().part("nothing").finish()
}

impl Policy {
    /// Ties new decisions about `missing` students to "no files". If they hand in work later, those decisions are put
    /// in doubt.
    pub fn pin_missing(&mut self, missing: &[Missing]) {
        missing.iter().for_each(|student| drop(self.pin(student.called(), &nothing())));
    }

    /// Applies the parts of the policy that concern no submission: the deadline, the course file's key, and the scores
    /// of missing students.
    pub fn apply_to_class(&self, results: &mut Results) {
        (results.deadline, results.course_key) =
            (self.late.as_ref().map(|late| late.deadline), self.course_key.clone());
        let rubric: Vec<RubricItem> =
            results.rubric.iter().map(|item| RubricItem { by_hand: false, ..item.clone() }).collect();
        let zero =
            |item: &RubricItem| ItemScore { id: item.id.clone(), score: Some(Points::ZERO), max_score: item.points };
        for student in &mut results.missing {
            let own = self.students.get(student.called());
            let is_excused = own.is_some_and(|own| own.excused.is_some());
            let gets_zero = self.missing == MissingScore::Zero && !student.doubtful && !is_excused;
            *student = Missing { student: student.student.clone(), doubtful: student.doubtful, ..Missing::default() };
            student.excused = is_excused;
            if gets_zero || own.is_some_and(|own| !own.overrides.is_empty()) {
                let (score, items) = (Some(Points::ZERO), rubric.iter().map(zero).collect());
                let row = Submission { score, items, files_key: nothing(), ..student.row() };
                let row = self.apply(&Automatic::new(row, Patched::No), &rubric);
                (student.score, student.items) = (row.score, row.items);
                (student.adjustments, student.above_maximum) = (row.adjustments, row.above_maximum);
            }
        }
    }
}
