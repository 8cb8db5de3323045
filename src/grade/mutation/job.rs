//! Runs the copy of a program that has probes. One process runs many trials, each on one script with up to two changes
//! switched on.
//!
//! The job is the file [`JOB`]. Its first line is `MERGES_ERRORS DRAWS CASES`. Each case then has a line `ENDS LENGTH`,
//! followed by that many bytes of input. Each trial then has a line `CASE TRACES STEPS OUTPUT EDIT EDIT`, in which
//! `STEPS` and `OUTPUT` are limits.
//!
//! The report is the file [`REPORT`]. Each trial writes the lines below, and ends with its `R` line. A site may also be
//! written as `FILE:LINE`.
//!
//! - `S SITE` is the last site that ran.
//! - `E HEX` is an exception.
//! - `P OFFSET SITE`, in a trace, says which site printed the output from that offset on.
//! - `C DEPTH SITE`, in a trace, is a site that ran. The call depth is 0 unless it still ran after a limit.
//! - `W SITE`, in a trace, is the site that read a line.
//! - `V SITE HEX` says where a call ended and what it gave. Only some runners play `.calls` cases.
//! - `R HOW CODE STEPS xOUTPUT READ…` has the ending, the output in hex, and the output's length at each read.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::sites;
use crate::build::Program;
use crate::grade::Runner;
use crate::languages::syntax::Unit;
use crate::model::assignment::{Case, Limits};
use crate::model::transcript::{Ending, Input, Limit, Turn};
use crate::play::{ScriptPlayer, Stage, place};
use crate::support::error::Result;
use crate::support::files::File;

const JOB: &str = ".framegrade-job";
const REPORT: &str = ".framegrade-report";
/// The most output of all the trials of one process.
pub const MOST_REPORTED: usize = 1_500_000;

/// The trials of one process.
pub struct Job {
    pub scripts: Vec<Script>,
    pub trials: Vec<JobTrial>,
    /// Each trial records which sites run, read and print.
    pub traces: bool,
}

/// What a trial types.
pub struct Script {
    pub text: String,
    /// End of input follows it.
    pub ends: bool,
}

impl Script {
    /// What was typed in these turns.
    pub fn of(turns: &[Turn]) -> Self {
        let line =
            |turn: &Turn| if let Some(Input::Line(line)) = &turn.input { format!("{line}\n") } else { String::new() };
        Self { text: turns.iter().map(line).collect(), ends: turns.iter().any(|turn| turn.input == Some(Input::End)) }
    }
}

/// A trial to run.
pub struct JobTrial {
    /// The index of its script.
    pub script: usize,
    /// The switches that are on; 0 stands for none.
    pub switches: [usize; 2],
    /// The most probes that it may pass.
    pub most_steps: usize,
    pub most_output: usize,
}

/// What one trial did.
#[derive(Clone)]
pub struct Trial {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub reads: Vec<usize>,
    /// In a trace, the site at which each line was read.
    pub read_sites: Vec<usize>,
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

impl Job {
    /// Runs the trials in order, with the files and settings of `case`. `program` was built for trials from `units`.
    /// If a trial ends the whole process, it and those after it are missing from the result.
    pub fn run(&self, runner: &Runner, program: &Program, units: &[Unit], case: &Case) -> Result<Vec<Trial>> {
        let program = program.caller(case).filter(|_| case.calls).map_or(program, |caller| &caller.program);
        let merges_errors = case.settings.errors_apart != Some(true);
        let mut job = format!("{} {} {}\n", u8::from(merges_errors), u8::from(program.draws), self.scripts.len());
        for Script { text, ends } in &self.scripts {
            let _ = write!(job, "{} {}\n{text}", u8::from(*ends), text.len());
        }
        for JobTrial { script, switches: [first, second], most_steps, most_output } in &self.trials {
            let _ = writeln!(job, "{script} {} {most_steps} {most_output} {first} {second}", u8::from(self.traces));
        }
        let mut case = case.clone();
        case.files.insert(JOB.into(), File::new(job));
        (case.script, case.written, case.settings.pipes) = (Vec::new(), vec![REPORT.into()], None);
        let usual = &runner.assignment.limits;
        let limits = &Limits { cpu_seconds: usual.cpu_seconds.max(5.0), ..usual.clone() };
        let (stage, mut folder) = (Stage { limits, ..runner.stage(program, &[]) }, PathBuf::new());
        let run = stage.play_and_look(&case, &mut ScriptPlayer::new(&case, &[]), &mut |scratch| {
            folder = scratch.path().into();
            Ok(())
        })?;
        Ok(read(units, &String::from_utf8_lossy(run.files.get(REPORT).map_or(&[], Vec::as_slice)), &folder))
    }
}

/// The trials of a report, as far as it can be read. The program could have written anything there.
fn read(units: &[Unit], report: &str, folder: &Path) -> Vec<Trial> {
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
        read_sites: Vec::new(),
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
                .and_then(|(number, site)| Some((number.parse().ok()?, sites::read(units, site).unwrap_or(0))))
        };
        match kind {
            "S" => trial.last_site = sites::read(units, rest).unwrap_or(trial.last_site),
            "E" => trial.exception = Some(text(rest)?),
            "V" => {
                let (site, hex) = rest.split_once(' ')?;
                trial.results.push((sites::read(units, site)?, text(hex)?));
            }
            "W" => trial.read_sites.push(sites::read(units, rest)?),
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
