//! Finds out more about a program that lost points: the line behind each mistake, and a small repair.
//!
//! One [`switched`](super::mutation::switched) copy of the source holds all the changes to try. Its [`trials`] run in
//! memory and only pick the candidates. A repair counts once the edited source has been graded like any submission.

mod build_fixes;
mod crash;
mod edited;
mod lines;
mod search;
mod text_changes;
mod trial_case;
mod trials;

use std::collections::BTreeMap;
use std::sync::Mutex;

use self::edited::Edited;
use self::text_changes::TextChanges;
use self::trials::TrialRunner;
use super::mutation::{repairs, sites};
use super::{Grader, cases};
use crate::build::Build;
use crate::grade::values::Subject;
use crate::model::results::{Answers, Detail, Question, Repair, Status};
use crate::support::error::Result;
use crate::support::files::Files;
use crate::support::sync::lock;

/// The settings under which one submission is diagnosed.
struct Diagnoser<'a> {
    grader: &'a Grader,
    settled: Option<&'a toml::Table>,
    /// The questions that edited programs have raised, by id.
    raised: Mutex<BTreeMap<String, Question>>,
}

impl Grader {
    /// Whether [`Grader::diagnose`] has anything to look for. It is for the caller to heed [`Grader::diagnoses`].
    pub fn would_diagnose(&self, detail: &Detail) -> bool {
        let (settings, result) = (&self.assignment.feedback, &detail.result);
        let failed = result.status == Status::BuildFailed
            || result.mistakes.iter().any(|mistake| mistake.case.is_some() || mistake.criterion == "wording");
        failed && !detail.sources.is_empty() && !detail.unstable && (settings.lines || settings.tries > 0)
    }

    /// Adds lines and a repair to the automatic result of `files`. Its scores stay as they are, also after an error.
    pub fn diagnose(&self, files: &Files, settled: Option<&toml::Table>, detail: &mut Detail) -> Result<()> {
        if !self.would_diagnose(detail) {
            return Ok(());
        }
        let (diagnoser, build) = (Diagnoser { grader: self, settled, raised: Mutex::default() }, self.build(files)?);
        let as_it_is = Edited::new(files);
        let best = match &build.program {
            Ok(_) => diagnoser.examine(&as_it_is, &build, detail, self.assignment.feedback.lines)?,
            Err(message) => diagnoser.repair_build(&as_it_is, &build, message)?,
        };
        detail.repair_questions = lock(&diagnoser.raised).values().cloned().collect();
        let may_gain = |repair: &Repair| build.program.is_err() && repair.waits_for_an_answer();
        let higher = best.filter(|repair| Some(repair.score) > detail.result.score || may_gain(repair));
        let failed = &detail.result.failed_cases;
        let hidden = !failed.is_empty() && failed.iter().all(|case| self.assignment.is_hidden(case));
        detail.result.repair =
            higher.map(|repair| Repair { shown: self.assignment.feedback.show_repair, hidden, ..repair });
        Ok(())
    }
}

impl Diagnoser<'_> {
    fn tries(&self) -> usize {
        self.grader.assignment.feedback.tries.into()
    }

    /// Grades an edited program as any other.
    fn grade(&self, edited: &Edited) -> Result<(Build, Detail)> {
        let build = self.grader.build(&edited.files)?;
        let detail = self.grader.grade_build(&edited.files, build.clone(), self.settled)?;
        lock(&self.raised).extend(detail.result.questions.iter().map(|it| (it.id.clone(), it.clone())));
        Ok((build, detail))
    }

    /// Names the lines of a program that runs, and looks for edits that raise its score.
    fn examine(
        &self,
        program: &Edited,
        build: &Build,
        detail: &mut Detail,
        names_lines: bool,
    ) -> Result<Option<Repair>> {
        let Ok(built) = &build.program else { return Ok(None) };
        // Trials only choose which edits to grade. They get the answers that the program itself follows and no others,
        // so that an answer to a question that it does not raise cannot change the search.
        let own = detail.result.questions.iter().filter_map(|question| Some((question.id.clone(), question.same?)));
        let answers: Answers = own.collect();
        let subject = Subject { strings: built.strings.as_deref(), answers: Some(&answers) };
        let mut trial_cases =
            trial_case::choose(self.grader, cases::stored_runs(self.grader, built, self.settled)?, detail, subject);
        let switches = build.language.and_then(|language| language.syntax()?.mutants().switches());
        trial_cases.retain(|it| !it.case.calls || switches.is_some_and(|switches| switches.tries_calls()));
        if trial_cases.first().is_none_or(|first| first.penalty == 0) {
            return Ok(None);
        }
        let units = sites::parse(&build.sources);
        let text_changes = TextChanges::new(&trial_cases);
        let changes = match self.tries() {
            0 => Vec::new(),
            _ => repairs::all(&units, |node, changes| text_changes.edits(node, changes).unwrap_or_default()),
        };
        let mut runner = TrialRunner::new(self.grader, &program.files, subject, &units, &trial_cases);
        // If all changes fit into one build, that is the only build. Otherwise a first build without changes finds the
        // suspect lines, and a second holds the changes on those.
        let fits = changes.len() <= self.tries();
        let built_once = runner.build(if fits { &changes } else { &[] })?;
        let traces = if built_once { runner.trace()? } else { Vec::new() };
        if names_lines {
            lines::name_lines(self, &program.files, build, &runner, &traces, detail)?;
            lines::note_random_output(self, built, &trial_cases, detail)?;
        }
        if traces.is_empty() || self.tries() == 0 {
            return Ok(None);
        }
        let mut changes = search::likeliest(changes, &runner, &traces);
        changes.truncate(self.tries());
        if !fits && (changes.is_empty() || !runner.build(&changes)?) {
            return Ok(None);
        }
        let room = edited::MOST_EDITS - program.edits.len();
        for found in search::promising(&runner, &changes, &traces, self.tries(), room)? {
            let edited = program.with(&found);
            let repair = edited.repair(&self.grade(&edited)?.1);
            if repair.as_ref().is_some_and(|repair| Some(repair.score) > detail.result.score) {
                return Ok(repair);
            }
        }
        Ok(None)
    }

    /// Looks for edits after which the program builds, and for one more if it then still loses points.
    fn repair_build(&self, program: &Edited, build: &Build, message: &str) -> Result<Option<Repair>> {
        let mut builds = self.tries().div_ceil(build_fixes::TRIALS_PER_BUILD);
        let Some(edited) = build_fixes::find(self.grader, program, &build.sources, message, &mut builds)? else {
            return Ok(None);
        };
        let (build, mut detail) = self.grade(&edited)?;
        let has_room = edited.edits.len() < edited::MOST_EDITS && self.grader.would_diagnose(&detail);
        let better = if has_room { self.examine(&edited, &build, &mut detail, false)? } else { None };
        Ok(better.or_else(|| edited.repair(&detail)))
    }
}
