//! Finds out more about a program that lost points: the line behind each mistake, and a small repair.
//!
//! One [`switched`](super::mutation::switched) copy of the source holds all the changes to try. Its [`trials`] run in
//! memory and only pick the candidates. A repair counts once the edited source has been graded like any submission.

mod build_fixes;
mod cause;
mod closeness;
mod crash;
mod edited;
mod random_output;
mod search;
mod text_changes;
mod trial_case;
mod trials;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Mutex;

use self::cause::{Evidence, Mended};
use self::edited::Edited;
use self::search::Promising;
use self::text_changes::TextChanges;
use self::trials::TrialRunner;
use super::mutation::{repairs, sites};
use super::{Grader, cases};
use crate::build::Build;
use crate::grade::values::Subject;
use crate::model::results::{Answers, Detail, Mistake, Question, Repair, Status, Submission};
use crate::support::error::Result;
use crate::support::files::Files;
use crate::support::sync::lock;

/// How hard to look for a repair.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only for a repair that a student would be told of, and with one build for all the trials.
    ForFeedback,
    /// For any edit that raises the score, since the repair counts.
    ForScore,
}

impl Effort {
    /// A build may hold this many changes for each one that is tried.
    fn built_for_each_try(self) -> usize {
        match self {
            Self::ForFeedback => 2,
            Self::ForScore => 4,
        }
    }
}

/// The settings under which one submission is diagnosed.
struct Diagnoser<'a> {
    grader: &'a Grader,
    settled: Option<&'a toml::Table>,
    effort: Effort,
    /// The questions that edited programs have raised, by id.
    raised: Mutex<BTreeMap<String, Question>>,
}

impl Grader {
    /// Whether [`Grader::diagnose`] has anything to look for. It is for the caller to heed [`Grader::diagnoses`].
    pub fn would_diagnose(&self, detail: &Detail) -> bool {
        let (settings, result) = (&self.assignment.feedback, &detail.result);
        // A trial cannot be judged by a referee. A mistake of wording is worth tracing only if a repair could fix all
        // of it, since it costs the same until then.
        let can_be_traced = |mistake: &Mistake| match mistake.is_wording() {
            true => mistake.findings.len() <= edited::MOST_EDITS,
            false => mistake.case.is_some() && (mistake.is_crash || self.assignment.referee.is_none()),
        };
        let failed = result.status == Status::BuildFailed || result.mistakes.iter().any(can_be_traced);
        failed && !detail.sources.is_empty() && !detail.unstable && (settings.lines || settings.tries > 0)
    }

    /// Adds lines and a repair to the automatic result of `files`. Its scores stay as they are, also after an error.
    pub fn diagnose(
        &self,
        files: &Files,
        settled: Option<&toml::Table>,
        effort: Effort,
        detail: &mut Detail,
    ) -> Result<()> {
        if !self.would_diagnose(detail) {
            return Ok(());
        }
        let (diagnoser, build) =
            (Diagnoser { grader: self, settled, effort, raised: Mutex::default() }, self.build(files)?);
        let as_it_is = Edited::new(files);
        let best = match &build.program {
            Ok(_) => diagnoser.examine(&as_it_is, &build, detail, self.assignment.feedback.lines)?,
            Err(message) => {
                let repair = diagnoser.repair_build(&as_it_is, &build, message)?;
                if self.assignment.feedback.lines {
                    detail.build_error = build_fixes::explain(&build.sources, message, repair.as_ref());
                }
                repair
            }
        };
        detail.repair_questions = lock(&diagnoser.raised).values().cloned().collect();
        let may_gain = |repair: &Repair| build.program.is_err() && repair.waits_for_an_answer();
        let higher = best.filter(|repair| Some(repair.score) > detail.result.score || may_gain(repair));
        let is_visible = |mistake: &Mistake| mistake.case.as_ref().is_some_and(|case| !self.assignment.is_hidden(case));
        let hidden = build.program.is_ok() && !detail.result.mistakes.iter().any(is_visible);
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
        let text_changes = TextChanges::new(&trial_cases, &build.warnings);
        let mut changes = match self.tries() {
            0 => Vec::new(),
            _ => repairs::all(&units, |node, changes| text_changes.edits(node, changes).unwrap_or_default()),
        };
        let is_only_reworded = detail.result.mistakes.iter().all(Mistake::is_wording);
        if self.effort == Effort::ForFeedback {
            changes.retain(|it| it.rarity < repairs::FAR_FETCHED && (!is_only_reworded || search::may_reword(it)));
        }
        let negations = if names_lines && !is_only_reworded { cause::condition::negations(&units) } else { Vec::new() };
        let mut runner = TrialRunner::new(self.grader, &program.files, subject, &units, &trial_cases);
        // If not all changes fit into one build, `ForFeedback` keeps only the commonest kinds. `ForScore` first builds
        // without changes to find the suspect lines, and then builds with the changes on those lines.
        let room = self.effort.built_for_each_try() * self.tries();
        if self.effort == Effort::ForFeedback && changes.len() > room {
            changes.sort_by_key(|change| change.rarity);
            changes.truncate(room);
        }
        let fits = changes.len() <= room;
        let is_built = runner.build(&[if fits { &changes[..] } else { &[] }, &negations].concat())?;
        let traces = if is_built { runner.trace()? } else { Vec::new() };
        changes = search::likeliest(changes, &runner, &traces);
        changes.truncate(self.tries());
        let can_search = !changes.is_empty() && (fits || runner.build(&[&changes[..], &negations].concat())?);
        let room = edited::MOST_EDITS - program.edits.len();
        let promising = match can_search {
            true => search::promising(&runner, &changes, &traces, self.tries(), room, self.effort)?,
            false => Vec::new(),
        };
        let found = self.first_repair(program, promising, detail)?;
        if names_lines {
            let mended = found.as_ref().map(|(_, mended)| mended);
            let evidence = Evidence {
                diagnoser: self,
                files: &program.files,
                build,
                runner: &runner,
                traces: &traces,
                mended,
                classics: OnceCell::new(),
            };
            evidence.name_causes(detail)?;
            random_output::note_random_output(self, built, &trial_cases, detail)?;
        }
        let Submission { mistakes, failed_cases, .. } = &detail.result;
        Ok(found.map(|(repair, mended)| Repair {
            may_be_luck: !mistakes.iter().any(|mistake| mended.mends(mistake, failed_cases)),
            ..repair
        }))
    }

    /// Grades the edits that do best in trials, until one of them raises the score.
    fn first_repair(
        &self,
        program: &Edited,
        promising: Vec<Promising>,
        detail: &Detail,
    ) -> Result<Option<(Repair, Mended)>> {
        let has_several_mistakes = detail.result.mistakes.iter().filter(|it| !it.is_wording()).count() > 1;
        for Promising { changes, passes_all, may_be_luck } in promising {
            // Grading takes a build. An edit that leaves some of the only mistake would be told to nobody.
            let may_mend =
                passes_all || has_several_mistakes || changes.iter().all(|change| change.what == repairs::TIES);
            if self.effort == Effort::ForFeedback && !may_mend {
                continue;
            }
            let edited = program.with(&changes);
            let (_, graded) = self.grade(&edited)?;
            if let Some(repair) = edited.repair(&graded).filter(|repair| Some(repair.score) > detail.result.score) {
                let assignment = &self.grader.assignment;
                let Submission { mut mistakes, mut failed_cases, .. } = graded.result;
                mistakes.retain(|mistake| mistake.case.as_ref().is_none_or(|case| !assignment.is_hidden(case)));
                failed_cases.retain(|case| !assignment.is_hidden(case));
                return Ok(Some((repair, Mended { changes, may_be_luck, failed_cases, mistakes })));
            }
        }
        Ok(None)
    }

    /// Looks for edits after which the program builds, and for one more if it then still loses points.
    fn repair_build(&self, program: &Edited, build: &Build, message: &str) -> Result<Option<Repair>> {
        let mut builds = self.tries().div_ceil(build_fixes::TRIALS_PER_BUILD);
        let Some(edited) = build_fixes::find(self.grader, program, &build.sources, message, self.effort, &mut builds)?
        else {
            return Ok(None);
        };
        let (build, mut detail) = self.grade(&edited)?;
        let has_room = edited.edits.len() < edited::MOST_EDITS && self.grader.would_diagnose(&detail);
        let better = if has_room { self.examine(&edited, &build, &mut detail, false)? } else { None };
        // Its first edit lets the program build, which is no luck.
        Ok(better.map(|repair| Repair { may_be_luck: false, ..repair }).or_else(|| edited.repair(&detail)))
    }
}
