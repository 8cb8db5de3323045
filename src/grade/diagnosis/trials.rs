//! Runs trials of a submission on its cases, each with up to two edits switched on, and compares them.

use std::collections::{BTreeMap, BTreeSet};

use super::trial_case::{TrialCase, printed};
use crate::grade::Grader;
use crate::grade::compare::Compared;
use crate::grade::mutation::Change;
pub use crate::grade::mutation::job::Trial;
use crate::grade::mutation::job::{Job, JobTrial, MOST_REPORTED, Script};
use crate::grade::mutation::switched::{self, Switched, Switching};
use crate::grade::values::Subject;
use crate::languages::syntax::Unit;
use crate::model::transcript::{CallResult, Ending};
use crate::support::error::Result;
use crate::support::files::{Files, Key};

/// A source that opens files contains one of these, whatever its language.
const FILE_KEYWORDS: [&str; 5] = ["open", "fstream", "File", "Path", "PrintWriter"];
/// The penalty for each failed criterion. See [`penalty`].
pub const CRITERION_PENALTY: usize = 10;
const MOST_OUTPUT: usize = 100_000;

/// A trial to run: the index of its case, and the switches of up to two changes (0 for none).
pub type TrialRequest = (usize, [usize; 2]);

/// Builds the switched copy of one submission, and runs trials of it.
pub struct TrialRunner<'a> {
    grader: &'a Grader,
    files: &'a Files,
    subject: Subject<'a>,
    pub units: &'a [Unit],
    pub trial_cases: &'a [TrialCase<'a>],
    built: Option<Switched>,
    /// The change behind each switch: `changes[n]` has the switch n + 1.
    pub changes: Vec<Change>,
}

impl<'a> TrialRunner<'a> {
    pub fn new(
        grader: &'a Grader,
        files: &'a Files,
        subject: Subject<'a>,
        units: &'a [Unit],
        trial_cases: &'a [TrialCase],
    ) -> Self {
        Self { grader, files, subject, units, trial_cases, built: None, changes: Vec::new() }
    }

    /// Builds the copy with `changes`, and returns whether that worked.
    pub fn build(&mut self, changes: &[Change]) -> Result<bool> {
        let Some(built) = switched::build(self.grader, self.files, self.units, changes, Switching::ByTrials)? else {
            return Ok(false);
        };
        (self.built, self.changes) = (Some(built), changes.to_vec());
        Ok(true)
    }

    /// Runs each case with no change, and records which sites run and print. Hidden cases get a process of their own.
    pub fn trace(&self) -> Result<Vec<Option<Trial>>> {
        let usual_steps = switched::of(self.units).map_or(0, |switches| switches.steps_of_a_trace());
        let steps = |trial_case: usize| {
            let real = &self.trial_cases[trial_case].real;
            let is_stopped = matches!(real.ending, Ending::Stopped(_))
                || real.turns.iter().any(|turn| matches!(turn.result, Some(CallResult::Failed(_))));
            usual_steps * if is_stopped { 1 } else { 20 }
        };
        self.run(&(0..self.trial_cases.len()).map(|trial_case| (trial_case, [0, 0])).collect::<Vec<_>>(), true, &steps)
    }

    /// Runs trials. `steps` gives the most probes that a trial may pass, by the index of its case.
    pub fn run(
        &self,
        requests: &[TrialRequest],
        traces: bool,
        steps: &dyn Fn(usize) -> usize,
    ) -> Result<Vec<Option<Trial>>> {
        let mut trials = vec![None; requests.len()];
        let Some(Switched { program, .. }) = &self.built else { return Ok(trials) };
        // Trials share a folder, so a trace of a program that may keep files gets a process of its own.
        let is_alone =
            traces && self.units.iter().any(|unit| FILE_KEYWORDS.iter().any(|sign| unit.text.contains(sign)));
        let alike = |TrialCase { case, real, .. }: &TrialCase| {
            // One process has the draws of one case.
            let own = (is_alone || !real.draws.0.is_empty()).then_some(&case.name);
            Key::default().files(&case.files).value(&(&case.settings, case.hidden, case.calls, own)).finish()
        };
        let (keys, mut groups) =
            (self.trial_cases.iter().map(alike).collect::<Vec<_>>(), BTreeMap::<_, Vec<usize>>::new());
        requests
            .iter()
            .enumerate()
            .for_each(|(index, (trial_case, _))| groups.entry(&keys[*trial_case]).or_default().push(index));
        for group in groups.values() {
            let trial_cases = Vec::from_iter(group.iter().map(|&index| requests[index].0).collect::<BTreeSet<_>>());
            let TrialCase { case, real, .. } = &self.trial_cases[trial_cases[0]];
            let program = &crate::grade::chance::repeating(program, case, real);
            let script = |&trial_case: &usize| Script::of(&self.trial_cases[trial_case].typed);
            let mut job = Job { scripts: trial_cases.iter().map(script).collect(), trials: Vec::new(), traces };
            let mut room = MOST_REPORTED;
            for (trial_case, switches) in group.iter().map(|&index| requests[index]) {
                let TrialCase { real, expected, .. } = &self.trial_cases[trial_case];
                let own = if matches!(real.ending, Ending::Stopped(_)) { 0 } else { printed(real, ..).len() };
                let output = (2 * own.max(expected.map_or(0, |run| printed(run, ..).len())) + 200).min(MOST_OUTPUT);
                let Some(left) = room.checked_sub(output) else { break };
                let script = trial_cases.partition_point(|&other| other < trial_case);
                job.trials.push(JobTrial { script, switches, most_steps: steps(trial_case), most_output: output });
                room = left;
            }
            for (script, &trial_case) in job.scripts.iter_mut().zip(&trial_cases) {
                // The last line has no Enter, as in the real run.
                if self.trial_cases[trial_case].case.open_end && !program.needs_last_enter() {
                    script.text.pop();
                }
            }
            let done = job.run(self.grader, program, self.units, case)?;
            group.iter().zip(done).for_each(|(&index, trial)| trials[index] = Some(trial));
        }
        Ok(trials)
    }

    /// Compares `trials` as if they were the real runs of their cases. The other cases keep their real runs, since
    /// values are learnt from all cases together.
    pub fn compare(&self, trials: &[(usize, &Trial)]) -> Vec<Compared> {
        let (assignment, comparer) = (&self.grader.assignment, self.grader.comparer());
        let others = if assignment.compares_values() { self.trial_cases } else { &[] };
        let mut all: BTreeMap<String, Compared> =
            others.iter().map(|it| (it.case.name.clone(), it.compared.clone())).collect();
        for (trial_case, trial) in trials.iter().map(|(trial_case, trial)| (&self.trial_cases[*trial_case], trial)) {
            all.insert(
                trial_case.case.name.clone(),
                comparer.compare(assignment, &trial_case.case.name, trial_case.transcript(trial)),
            );
        }
        comparer.conclude(assignment, &mut all, self.subject);
        trials.iter().filter_map(|(trial_case, _)| all.remove(&self.trial_cases[*trial_case].case.name)).collect()
    }
}

/// How far a run is from passing: a failed criterion counts for more than any difference of wording.
pub fn penalty(compared: &Compared) -> usize {
    let wording = compared.wording.values().map(Vec::len).max().unwrap_or(0);
    CRITERION_PENALTY * compared.differences.len()
        + if compared.differences.is_empty() { wording.min(CRITERION_PENALTY - 1) } else { 0 }
}
