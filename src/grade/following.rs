//! Gives the follower what it needs from a grader: the reference's questions, and the judge's verdict on a trial run.

use std::collections::BTreeMap;

use super::Grader;
use super::compare::Compared;
use super::values::Subject;
use crate::build::Program;
use crate::model::assignment::{Case, CriterionId};
use crate::model::snapshot;
use crate::model::transcript::Transcript;
use crate::play::Session;
use crate::play::dialogue::{Judge, Loss, Questions, Reference};
use crate::support::error::Result;
use crate::support::files::Key;

/// What a grader works out once about following.
pub struct Followed {
    pub questions: Questions,
    /// A cache key for everything in the assignment that a program's dialect depends on.
    pub key: String,
}

impl Grader {
    /// A player that follows one program. `settled` is what the instructor wrote down about talking to it.
    pub fn session(&self, settled: Option<&toml::Table>) -> Result<Session<'_>> {
        let reference = self.followed().map(|followed| Reference { questions: &followed.questions, judge: self });
        self.players.session(&self.assignment, reference, settled)
    }

    pub(super) fn followed(&self) -> Option<&Followed> {
        let assignment = &self.assignment;
        let work_out = || {
            let mut key = Key::default().value(&assignment.reference_strings);
            for (case, case_key) in &self.cases {
                let looks = assignment
                    .looking_at(&case.name)
                    .map(|(id, it)| (&it.check, &it.steps, assignment.leniency_of(id)));
                key = key.part(case_key).part(format!("{:?}", (case.hidden, looks.collect::<Vec<_>>())));
            }
            let key = self.snapshots.values().flatten().fold(key, |key, run| key.part(snapshot::encode(run)));
            Followed { questions: Questions::new(assignment, &self.snapshots), key: key.finish() }
        };
        (assignment.is_scripted() && assignment.follow != Some(false)).then(|| self.followed.get_or_init(work_out))
    }
}

impl Judge for Grader {
    fn losses(&self, program: &Program, runs: &[(&Case, &Transcript)]) -> Vec<Loss> {
        let (assignment, comparer) = (&self.assignment, self.comparer());
        let compare = |(case, run): &(&Case, &Transcript)| {
            (case.name.clone(), comparer.compare(assignment, &case.name, (*run).clone()))
        };
        let mut cases: BTreeMap<String, Compared> = runs.iter().map(compare).collect();
        // The instructor's answers are left out, so that answering a question never changes what is typed.
        comparer.conclude(assignment, &mut cases, Subject { strings: program.strings.as_deref(), answers: None });
        runs.iter().map(|(case, _)| largest_loss(&cases[&case.name])).collect()
    }
}

/// The most that any criterion loses in a case.
fn largest_loss(compared: &Compared) -> Loss {
    let of = |id: &CriterionId| {
        let Some(losses) = compared.losses.get(id) else { return Loss { wrong: 1.0, open: 0.0 } };
        let share = |is_open: bool| losses.iter().filter(|it| it.0.is_open == is_open).map(|it| it.0.share).sum();
        Loss { wrong: share(false), open: share(true) }
    };
    let larger = |a: Loss, b: Loss| Loss { wrong: a.wrong.max(b.wrong), open: a.open.max(b.open) };
    compared.differences.keys().map(of).fold(Loss::default(), larger)
}
