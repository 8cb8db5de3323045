//! The cases on which trials are run, each with the program's real run.

use std::collections::BTreeSet;

use super::trials::{Trial, penalty};
use crate::grade::Grader;
use crate::grade::compare::{Compared, Difference};
use crate::grade::runs::Runs;
use crate::grade::values::{Rule, Subject};
use crate::model::assignment::Case;
use crate::model::results::{Detail, Mistake};
use crate::model::transcript::{Ending, Input, Transcript, Turn};
use crate::play::{batch, calls};

/// How many failed cases, and how many passed ones, are looked at.
const MOST_CASES: usize = 8;

/// A case with the program's real run of it.
pub struct TrialCase<'a> {
    pub case: &'a Case,
    pub real: Transcript,
    pub expected: Option<&'a Transcript>,
    /// The comparison of this case alone, before the judge has seen the other cases.
    pub compared: Compared,
    /// The comparison once the judge has seen all the cases that are tried.
    pub judged: Compared,
    /// How far the real run is from passing. See [`penalty`].
    pub penalty: usize,
    /// The step of the first difference.
    step: usize,
    /// What a trial types: all that the real run did, and the rest of the script.
    pub typed: Vec<Turn>,
}

/// The cases to run trials on: first those that mistakes name, then other failed ones, then passed ones. Visible and
/// short cases are preferred.
pub fn choose<'a>(grader: &'a Grader, runs: Runs, detail: &Detail, subject: Subject<'_>) -> Vec<TrialCase<'a>> {
    let (assignment, result) = (&grader.assignment, &detail.result);
    let failed: BTreeSet<&String> = result.failed_cases.iter().collect();
    let mut cases: Vec<&(Case, String)> = grader.cases.iter().collect();
    let is_named = |case: &Case| result.mistakes.iter().any(|mistake| mistake.case.as_ref() == Some(&case.name));
    cases.sort_by_cached_key(|(case, _)| (case.hidden, !is_named(case), case.script.len()));
    let (failed, passed): (Vec<_>, Vec<_>) = cases.into_iter().partition(|(case, _)| failed.contains(&case.name));
    let trial_case = |(case, key): &'a (Case, String)| {
        let real = runs.get(key).filter(|_| case.long_input.is_none() && case.restart().is_none())?;
        let compared = grader.comparer().compare(assignment, &case.name, real.clone());
        let asked = |turn: &Turn| Turn { output: Vec::new(), errors: Vec::new(), ..turn.clone() };
        let mut typed: Vec<Turn> = real.turns.iter().skip(1).filter(|_| !case.is_batch()).map(asked).collect();
        if assignment.dialogue.is_none() && assignment.referee.is_none() {
            let end = (case.settings.end_input.unwrap_or(case.offers_end) && !case.calls).then_some(Input::End);
            let script = (1..).zip(case.script.iter().cloned().map(Input::Line).chain(end));
            let done = typed.last().map_or(0, |turn| turn.step);
            typed.extend(script.skip(done).map(|(step, input)| Turn { input: Some(input), step, ..Turn::default() }));
        }
        let step = compared
            .differences
            .values()
            .map(|(difference, _)| difference.step)
            .min()
            .filter(|_| !case.is_batch())
            .unwrap_or(0);
        let expected = grader.snapshots.get(&case.name).and_then(|accepted| accepted.first());
        Some(TrialCase { case, real, expected, penalty: 0, compared, judged: Compared::default(), step, typed })
    };
    let chosen = failed.into_iter().take(MOST_CASES).chain(passed.into_iter().take(MOST_CASES));
    let mut trial_cases: Vec<TrialCase> = chosen.filter_map(trial_case).collect();
    let mut all =
        trial_cases.iter().map(|trial_case| (trial_case.case.name.clone(), trial_case.compared.clone())).collect();
    grader.comparer().conclude(assignment, &mut all, subject);
    for trial_case in &mut trial_cases {
        trial_case.judged = all.remove(&trial_case.case.name).unwrap_or_default();
        trial_case.penalty = penalty(&trial_case.judged);
    }
    // The search starts from the first case, so that should be one whose output is really wrong.
    let is_right_by_chance =
        |it: &TrialCase| it.judged.losses.values().flatten().any(|(loss, _)| loss.rule == Rule::NoWork);
    trial_cases.sort_by_key(|it| (it.penalty == 0, it.judged.differences.is_empty() || is_right_by_chance(it)));
    trial_cases
}

/// All that a run printed in these steps.
pub fn printed(run: &Transcript, steps: impl std::ops::RangeBounds<usize>) -> Vec<u8> {
    run.turns.iter().filter(|turn| steps.contains(&turn.step)).flat_map(|turn| &turn.output).copied().collect()
}

impl TrialCase<'_> {
    /// The difference in this case that `mistake` tells of.
    pub fn difference(&self, mistake: &Mistake) -> Option<&Difference> {
        let losses = self.judged.losses.values().flatten().map(|(loss, _)| &loss.difference);
        let mut all = losses.chain(self.judged.differences.values().map(|(difference, _)| difference));
        all.clone().find(|it| mistake.summary.starts_with(&it.words)).or(all.next())
    }

    /// What was expected and what was printed, from the step in which they first differ.
    pub fn differing_text(&self) -> Option<(String, String)> {
        let text = |run| String::from_utf8_lossy(&printed(run, self.step..)).into_owned();
        Some((text(self.expected?), text(&self.real)))
    }

    /// The transcript of a trial on this case.
    pub fn transcript(&self, trial: &Trial) -> Transcript {
        let (mut turns, mut start) = (Vec::new(), 0);
        let ends = trial.reads.iter().copied().take(self.typed.len()).chain([trial.output.len()]);
        for (turn, end) in [&Turn::default()].into_iter().chain(&self.typed).zip(ends) {
            let end = end.clamp(start, trial.output.len());
            let errors = self.real.turns.get(turns.len()).map(|real| real.errors.clone()).unwrap_or_default();
            turns.push(Turn { output: trial.output[start..end].to_vec(), errors, ..turn.clone() });
            start = end;
        }
        let records: String =
            (1..).zip(&trial.results).map(|(step, (_, result))| format!("{step} {result}\n")).collect();
        let mut results = calls::read_results(&records, self.case);
        turns.iter_mut().for_each(|turn| turn.result = results.remove(&turn.step).flatten());
        let last = turns.last().map_or(0, |turn| turn.step);
        let unread = self.case.script.len().saturating_sub(last);
        let unread =
            if self.real.turns.last().is_some_and(|turn| turn.step == last) { self.real.unread } else { unread };
        let run = Transcript { turns, ending: trial.ending, unread, ..self.real.clone() };
        if self.case.is_batch() && run.ending != Ending::Waiting { batch::in_shape(run, self.case) } else { run }
    }
}
