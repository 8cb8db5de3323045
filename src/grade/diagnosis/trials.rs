//! Runs the copy that has probes. One process runs many trials, each on one case with up to two edits switched on.
//!
//! The job is the file [`JOB`]: a line `MERGES_ERRORS DRAWS CASES`; for each case a line `ENDS LENGTH` and that many bytes
//! of input; and for each trial a line `CASE TRACES STEPS OUTPUT EDIT EDIT`, of which two are limits.
//!
//! The report is the file [`REPORT`]. A trial ends with `R HOW CODE STEPS xOUTPUT READ…`: how it ended, its output in hex,
//! and how much of that came before each line was read. Before it stand `S SITE`, the last that ran, and `E HEX`, an
//! exception; and in a trace `P OFFSET SITE` for what is printed and `C DEPTH SITE` for what runs, where the depth of calls
//! is 0 unless the site still ran after a limit was passed. A site may also be written `FILE:LINE`.
//! In a `.calls` case, which not every runner plays, `V SITE HEX` says what each call gave and where it ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::trial_case::{TrialCase, printed};
use crate::grade::Grader;
use crate::grade::compare::Compared;
use crate::grade::mutation::switched::{self, Switched, Switching};
use crate::grade::mutation::{Change, sites};
use crate::grade::values::Subject;
use crate::languages::syntax::Unit;
use crate::model::assignment::Limits;
use crate::model::transcript::{CallResult, Ending, Input, Limit};
use crate::play::{ScriptPlayer, Stage, place};
use crate::support::error::Result;
use crate::support::files::{File, Files, Key};

const JOB: &str = ".framegrade-job";
const REPORT: &str = ".framegrade-report";
/// A source that opens files contains one of these, whatever its language.
const FILE_KEYWORDS: [&str; 5] = ["open", "fstream", "File", "Path", "PrintWriter"];
/// The penalty for each failed criterion. See [`penalty`].
pub const CRITERION_PENALTY: usize = 10;
const MOST_OUTPUT: usize = 100_000;
/// The most output of all the trials of one process.
const MOST_REPORTED: usize = 1_500_000;

/// What one trial did.
#[derive(Clone)]
pub struct Trial {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub reads: Vec<usize>,
    pub steps: usize,
    pub last_site: usize,
    pub exception: Option<String>,
    /// For each line of a `.calls` case, the last site that ran and what it gave.
    pub results: Vec<(usize, String)>,
    /// It was stopped for endless recursion.
    pub is_too_deep: bool,
    /// Each offset in the output at which another site began to print, and that site.
    pub prints: Vec<(usize, usize)>,
    /// The sites that ran, each with its depth.
    pub sites: BTreeMap<usize, usize>,
}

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
        let alike = |TrialCase { case, .. }: &TrialCase| {
            let own = is_alone.then_some(&case.name);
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
            let mut case = self.trial_cases[trial_cases[0]].case.clone();
            let program = program.caller(&case).filter(|_| case.calls).map_or(program, |caller| &caller.program);
            let mut job = format!(
                "{} {} {}\n",
                u8::from(case.settings.errors_apart != Some(true)),
                u8::from(program.draws),
                trial_cases.len()
            );
            for typed in trial_cases.iter().map(|&trial_case| &self.trial_cases[trial_case].typed) {
                let lines = typed
                    .iter()
                    .filter_map(|turn| if let Some(Input::Line(line)) = &turn.input { Some(line) } else { None });
                let text = lines.fold(String::new(), |text, line| text + line + "\n");
                let _ = write!(
                    job,
                    "{} {}\n{text}",
                    u8::from(typed.iter().any(|turn| turn.input == Some(Input::End))),
                    text.len()
                );
            }
            let mut room = MOST_REPORTED;
            for (trial_case, [first, second]) in group.iter().map(|&index| requests[index]) {
                let TrialCase { real, expected, .. } = &self.trial_cases[trial_case];
                let own = if matches!(real.ending, Ending::Stopped(_)) { 0 } else { printed(real, ..).len() };
                let output = (2 * own.max(expected.map_or(0, |run| printed(run, ..).len())) + 200).min(MOST_OUTPUT);
                let Some(left) = room.checked_sub(output) else { break };
                let which = trial_cases.partition_point(|&other| other < trial_case);
                let _ = writeln!(job, "{which} {} {} {output} {first} {second}", u8::from(traces), steps(trial_case));
                room = left;
            }
            case.files.insert(JOB.into(), File::new(job));
            (case.script, case.written, case.settings.pipes) = (Vec::new(), vec![REPORT.into()], None);
            let usual = &self.grader.assignment.limits;
            let limits = &Limits { cpu_seconds: usual.cpu_seconds.max(5.0), ..usual.clone() };
            let (stage, mut folder) = (Stage { limits, ..self.grader.stage(program, &[]) }, PathBuf::new());
            let run = stage.play_and_look(&case, &mut ScriptPlayer::new(&case, &[]), &mut |scratch| {
                folder = scratch.path().into();
                Ok(())
            })?;
            let report = String::from_utf8_lossy(run.files.get(REPORT).map_or(&[], Vec::as_slice));
            group.iter().zip(self.read(&report, &folder)).for_each(|(&index, trial)| trials[index] = Some(trial));
        }
        Ok(trials)
    }

    /// The trials of a report, as far as it can be read. The program could have written anything there.
    fn read(&self, report: &str, folder: &Path) -> Vec<Trial> {
        let bytes = |hex: &str| {
            (0..hex.len() / 2)
                .map(|at| u8::from_str_radix(hex.get(2 * at..2 * at + 2)?, 16).ok())
                .collect::<Option<Vec<u8>>>()
        };
        let text = |hex: &str| {
            let mut bytes = bytes(hex)?;
            place::hide_in(folder, &mut bytes, []);
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        let (output, reads, prints, sites) = Default::default();
        let fresh = Trial {
            ending: Ending::Waiting,
            output,
            reads,
            steps: 0,
            last_site: 0,
            exception: None,
            results: Vec::new(),
            is_too_deep: false,
            prints,
            sites,
        };
        let (mut trials, mut trial) = (Vec::new(), fresh.clone());
        let _ = report.split_inclusive('\n').try_for_each(|line| {
            let (kind, rest) = line.strip_suffix('\n')?.split_once(' ')?;
            let numbered = || {
                rest.split_once(' ')
                    .and_then(|(number, site)| Some((number.parse().ok()?, sites::read(self.units, site).unwrap_or(0))))
            };
            match kind {
                "S" => trial.last_site = sites::read(self.units, rest).unwrap_or(trial.last_site),
                "E" => trial.exception = Some(text(rest)?),
                "V" => {
                    let (site, hex) = rest.split_once(' ')?;
                    trial.results.push((sites::read(self.units, site)?, text(hex)?));
                }
                "P" => trial.prints.push(numbered()?),
                "C" => trial.sites.extend(numbered().map(|(depth, site)| (site, depth))),
                _ => {
                    let mut words = rest.split(' ');
                    let (how, code) = (words.next()?, words.next()?.parse().ok()?);
                    (trial.steps, trial.is_too_deep) = (words.next()?.parse().ok()?, how == "deep");
                    trial.output = bytes(words.next()?.get(1..)?)?;
                    trial.reads = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
                    let offsets = trial.reads.iter_mut().chain(trial.prints.iter_mut().map(|(offset, _)| offset));
                    place::hide_in(folder, &mut trial.output, offsets);
                    trial.ending = match how {
                        "exit" => Ending::Exited(code),
                        "wait" => Ending::Waiting,
                        "loop" => Ending::Stopped(Limit::Cpu),
                        _ => Ending::Crashed(code),
                    };
                    trials.push(std::mem::replace(&mut trial, fresh.clone()));
                }
            }
            Some(())
        });
        trials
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
