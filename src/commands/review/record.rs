//! Writes missing snapshots and proposes changed ones. An accepted snapshot is never replaced here.

use std::path::PathBuf;

use super::{Recording, name_of, play_chosen, proposal, randomness, same, tidy, unused, writable};
use crate::frames::screen;
use crate::grade::compare::crash;
use crate::grade::{Runner, values};
use crate::load;
use crate::model::assignment::{Assignment, Case};
use crate::model::snapshot;
use crate::model::transcript::{CallResult, Ending, Limit, Transcript};
use crate::support::error::{Context, Error, Result};
use crate::support::escape::{self, count, shell};
use crate::support::saved;

const MOST_REFUSALS: usize = 5;

/// What recording did.
#[derive(Debug, Clone, Default)]
pub struct Recorded {
    pub written: Vec<PathBuf>,
    pub proposed: Vec<PathBuf>,
    /// The `.snap.new` files that were deleted, since the reference matches its snapshot again or the snapshot is new.
    pub withdrawn: Vec<PathBuf>,
    pub unchanged: usize,
    /// A line for each case in which the reference drew random values.
    pub draws: Vec<String>,
    pub notes: Vec<String>,
    /// What was learnt of the reference, where values are checked.
    pub learnt: String,
    /// Each run that is not fit to be a snapshot: why, and the next step.
    refused: Vec<(String, String)>,
    called: String,
}

impl Recorded {
    /// An error if any run was not fit to be a snapshot.
    pub fn complete(&self) -> Result<()> {
        let Some((_, help)) = self.refused.first() else { return Ok(()) };
        let why: Vec<&str> = self.refused.iter().take(MOST_REFUSALS).map(|(why, _)| why.as_str()).collect();
        let message = format!("{} not recorded\n{}", count(self.refused.len(), "snapshot"), why.join("\n"));
        Err(Error::input(message).help(format!("{help}; then run `framegrade record {}`", self.called)))
    }

    /// A line for each file and note, then the next step if there is one.
    pub fn text(&self) -> String {
        let files = [("wrote", &self.written), ("proposed", &self.proposed), ("withdrew", &self.withdrawn)];
        let named = |(verb, paths): (&str, &Vec<PathBuf>)| -> Vec<String> {
            paths.iter().map(|path| format!("{verb} {}", tidy(path).display())).collect()
        };
        let mut lines: Vec<String> = files.into_iter().flat_map(named).collect();
        lines.extend((self.unchanged > 0).then(|| format!("{} unchanged", count(self.unchanged, "snapshot"))));
        lines.extend(self.draws.iter().cloned());
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(self.learnt.lines().map(str::to_owned));
        if !self.proposed.is_empty() {
            lines.push(format!("Next: framegrade review {}", self.called));
        }
        lines.iter().map(|line| escape::line(line) + "\n").collect()
    }
}

/// Records every case.
pub fn record(runner: &Runner) -> Result<Recorded> {
    let mut recorded = record_cases(runner, &runner.assignment.cases.values().collect::<Vec<_>>())?;
    recorded.notes.extend(unused(&runner.assignment)?);
    if let Some(snapshots) = load::snapshots::read_all(&runner.assignment).ok().filter(|_| recorded.proposed.is_empty())
    {
        recorded.learnt = values::show::learnt(&runner.assignment, &snapshots);
        recorded.notes.extend(super::last_enter::warning(runner, &snapshots)?);
    }
    Ok(recorded)
}

/// Records one case, which the assignment need not know yet.
pub fn record_case(runner: &Runner, case: &Case) -> Result<Recorded> {
    record_cases(runner, &[case])
}

pub fn record_cases(runner: &Runner, cases: &[&Case]) -> Result<Recorded> {
    let assignment = &runner.assignment;
    writable(assignment)?;
    let mut recorded = Recorded { called: shell(&assignment.called), ..Recorded::default() };
    for recording in play_chosen(runner, cases)? {
        let name = name_of(&recording.path);
        let Some(case) = cases.iter().find(|case| case.name == recording.case) else { continue };
        let run = &recording.transcript;
        if let Some((why, help)) = randomness::refusal(case, run).or_else(|| why_unusable(run, &case.written)) {
            recorded.refused.push((format!("in the case `{name}`, the reference {why}"), help));
            continue;
        }
        if recording.transcript.unread > 0 && name == recording.case {
            let lines = count(recording.transcript.unread, "line");
            recorded.notes.push(format!("the reference never read the last {lines} of cases/{name}.in"));
        }
        let mut results = recording.transcript.turns.iter().filter_map(|turn| turn.result.as_ref());
        if let Some(thrown) = results.find(|result| matches!(result, CallResult::Threw { .. })) {
            recorded
                .notes
                .push(format!("in the case `{name}`, the reference {thrown}; a student's code must throw that too"));
        }
        recorded.draws.extend(randomness::drawn(&name, case, &recording.transcript));
        store(recording, &mut recorded)?;
    }
    recorded.notes.extend(note_on_ungraded(assignment, cases));
    recorded.notes.extend(randomness::warning(runner, cases)?);
    Ok(recorded)
}

fn store(Recording { case, path, transcript }: Recording, recorded: &mut Recorded) -> Result<()> {
    let (text, pending) = (snapshot::file_text(&case, &transcript), proposal(&path));
    // Students are held to the range of a draw, which may change while the output stays the same.
    let has_draws = |stored: &Transcript| stored.draws.0 == transcript.draws.0;
    if !path.exists() {
        saved::write(&path, text)?;
        recorded.written.push(path);
    } else if load::snapshots::read(&path).is_ok_and(|stored| same(&stored, &transcript) && has_draws(&stored)) {
        recorded.unchanged += 1;
    } else {
        saved::write(&pending, text)?;
        recorded.proposed.push(pending);
        return Ok(());
    }
    match std::fs::remove_file(&pending) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
        removed => recorded.withdrawn.push(removed.writing(&pending).map(|()| pending)?),
    }
    Ok(())
}

fn note_on_ungraded(assignment: &Assignment, cases: &[&Case]) -> Option<String> {
    let graded = assignment.graded_cases();
    let idle = cases.iter().filter(|case| graded.iter().all(|graded| graded.name != case.name));
    let names: Vec<String> = idle.map(|case| format!("`{}`", case.name)).collect();
    let (noun, pronoun) = if names.len() == 1 { ("case", "it") } else { ("cases", "them") };
    (!names.is_empty())
        .then(|| format!("no item uses the {noun} {}; add {pronoun} to an item's `cases`", names.join(", ")))
}

/// Why this run cannot be a snapshot, as a phrase that follows "the reference", and the next step.
fn why_unusable(run: &Transcript, written: &[String]) -> Option<(String, String)> {
    let last = run.turns.last().map(|turn| [screen::lines(&turn.output), screen::lines(&turn.errors)].concat());
    let last = last.unwrap_or_default();
    let tail: String = (last[last.len().saturating_sub(4)..].iter())
        .map(|line| format!("\n  | {}", escape::shorten(line, 160)))
        .collect();
    let (step, mend) = (run.turns.last().map_or(0, |turn| turn.step), "fix the reference or the case's script");
    let fault = match run.ending {
        Ending::Crashed(_) => Some((format!("{}, in step {step}{tail}", run.ending), mend.into())),
        Ending::Exited(_) if crash::traceback(run).is_some() => {
            Some((format!("crashed in step {step}:{tail}"), mend.into()))
        }
        Ending::Stopped(limit) => Some((
            format!("{}, in step {step}", run.ending),
            format!("{mend}, or raise `{}` under [limits]", key(limit)),
        )),
        _ => None,
    };
    let lost = || Some((format!("could not be followed: {}", run.lost.as_ref()?), mend.into()));
    let failed = || {
        let verdict = run.verdicts.iter().find(|verdict| !verdict.passed)?;
        Some((format!("fails `{}`: {}", verdict.check, verdict.message), "fix the reference or the referee".into()))
    };
    let unwritten = || {
        let file = written.iter().find(|file| !run.files.contains_key(*file))?;
        Some((format!("did not write {file}"), "play the case until it is written, or correct `file`".into()))
    };
    let uncalled = || {
        run.turns.iter().find_map(|turn| match turn.result.as_ref()? {
            CallResult::Failed(why) => Some((format!("fails in step {}: {why}", turn.step), mend.into())),
            result => result.is_opaque().then(|| {
                let help =
                    "keep it in a variable, and look at its parts; or cast it to `void`, or assign it, to ignore it";
                (format!("{result} in step {}, which cannot be compared", turn.step), help.into())
            }),
        })
    };
    fault.or_else(uncalled).or_else(lost).or_else(failed).or_else(unwritten)
}

fn key(limit: Limit) -> &'static str {
    match limit {
        Limit::Cpu => "cpu_seconds",
        Limit::Wall => "wall_seconds",
        Limit::Output => "output_kb",
        Limit::Memory => "memory_mb",
        Limit::Processes => "processes",
        Limit::Disk => "disk_mb",
    }
}
