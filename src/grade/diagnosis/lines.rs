//! Names the student's line behind each mistake. Hidden cases are never used.

use super::trial_case::{self, TrialCase};
use super::trials::{Trial, TrialRunner};
use super::{Diagnoser, crash};
use crate::build::{Build, Program};
use crate::grade::chance;
use crate::grade::mutation::sites;
use crate::model::results::{Detail, Finding, FramePair, Mistake};
use crate::model::transcript::{Ending, Transcript};
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::Files;

pub fn name_lines(
    diagnoser: &Diagnoser,
    files: &Files,
    build: &Build,
    runner: &TrialRunner,
    traces: &[Option<Trial>],
    detail: &mut Detail,
) -> Result<()> {
    for mistake in &mut detail.result.mistakes {
        let is_named =
            |trial_case: &TrialCase| !trial_case.case.hidden && mistake.case.as_ref() == Some(&trial_case.case.name);
        let Some(index) = runner.trial_cases.iter().position(is_named) else { continue };
        let trace = traces.get(index).and_then(Option::as_ref);
        let trial_case = &runner.trial_cases[index];
        let is_crash = mistake.is_crash;
        mistake.place = if trial_case.case.calls {
            trace.and_then(|trace| in_call(runner, index, trace))
        } else if is_crash {
            crash::place(diagnoser, files, build, runner.units, trial_case, trace)?
        } else {
            trace.and_then(|trace| line_that_differs(diagnoser, runner, index, trace, mistake))
        };
    }
    Ok(())
}

/// Says so if a failed case depends on random numbers that cannot be steered, which a right program may draw in another way.
pub fn note_random_output(
    diagnoser: &Diagnoser,
    program: &Program,
    trial_cases: &[TrialCase],
    detail: &mut Detail,
) -> Result<()> {
    let grader = diagnoser.grader;
    let compares = program.draws && grader.assignment.is_scripted() && !chance::is_steered(grader, program);
    let is_plain =
        |first: &&TrialCase| compares && !first.case.hidden && !matches!(first.real.ending, Ending::Stopped(_));
    if let Some(first) = trial_cases.first().filter(is_plain)
        && grader.session(diagnoser.settled)?.depends_on_chance(&grader.stage(program, &[]), first.case)?
    {
        let note = "Your output depends on random numbers. They are the same in every run here, so it matches only if you \
                    draw them in the way and the order that the assignment describes. If you do, ask the course staff.";
        detail.result.notes.push(note.into());
    }
    Ok(())
}

/// Where the first wrong call of a case looped, threw or returned.
fn in_call(runner: &TrialRunner, trial_case: usize, trace: &Trial) -> Option<Finding> {
    let compared = runner.compare(&[(trial_case, trace)]).pop()?;
    let step = compared.differences.values().map(|(difference, _)| difference.step).min()?;
    let Some((site, result)) = trace.results.get(step.saturating_sub(1)) else {
        return crash::endless_loop(runner.units, trace);
    };
    let (site, message) = match result.strip_prefix("threw ").and_then(|rest| rest.split_once('\t')) {
        Some((said, place)) => (
            sites::read(runner.units, place)?,
            crash::of_exception(runner.units.first().map(|unit| unit.language), said),
        ),
        None => (*site, "This is the last line that ran in that call.".into()),
    };
    sites::finding(runner.units, site, message)
}

/// The statement that printed what differs.
fn line_that_differs(
    diagnoser: &Diagnoser,
    runner: &TrialRunner,
    trial_case: usize,
    trace: &Trial,
    mistake: &Mistake,
) -> Option<Finding> {
    let assignment = &diagnoser.grader.assignment;
    let is_mistaken = |item: usize, id: &str| assignment.items[item].id == *mistake.item && id == mistake.criterion;
    let (id, criterion) = assignment.criteria().find(|(id, criterion)| is_mistaken(id.item, &criterion.id))?;
    let (compared, run) =
        (runner.compare(&[(trial_case, trace)]).pop()?, runner.trial_cases[trial_case].transcript(trace));
    let (difference, (turn, frame)) = compared.differences.get(&id).filter(|_| criterion.check.file().is_none())?;
    if runner.trial_cases[trial_case].case.is_batch() {
        return in_whole_output(runner, trace, &run, runner.trial_cases[trial_case].expected?);
    }
    let pair = compared.view.as_ref().and_then(|view| view.turns.get(*turn)?.frames.get(*frame));
    let (start, output) = (
        trial_case::printed(&run, ..difference.step).len(),
        trial_case::printed(&run, difference.step..=difference.step),
    );
    let expected = runner.trial_cases[trial_case].expected.filter(|_| assignment.dialogue.is_none());
    let found = |site, message| sites::finding(runner.units, site, message);
    let is_last = run.turns.last().is_some_and(|turn| turn.step == difference.step);
    let Some(at) = wrong_byte(&output, pair, expected, difference.step) else {
        let how = if run.ending == Ending::Waiting { "waited for input" } else { "ended" };
        let last = output.iter().rposition(|byte| !byte.is_ascii_whitespace());
        let is_short = expected.is_some_and(|run| {
            without_blanks(&trial_case::printed(run, difference.step..=difference.step)).0.len()
                > without_blanks(&output).0.len()
        });
        return match last.filter(|_| is_short) {
            Some(at) => {
                found(printed_by(trace, start + at)?.0, "This line printed last, but more output should follow.".into())
            }
            None if is_last => {
                found(trace.last_site, format!("This is the last line that ran before your program {how}."))
            }
            None => None,
        };
    };
    line_that_printed(runner, trace, start + at)
}

/// Like [`line_that_differs`], for a case whose output is compared as a whole, with or without its prompts.
fn in_whole_output(runner: &TrialRunner, trace: &Trial, run: &Transcript, expected: &Transcript) -> Option<Finding> {
    let without_prompts = |run: &Transcript| {
        let mut run = run.clone();
        let waited = run.turns.len().saturating_sub(1);
        for turn in &mut run.turns[..waited] {
            let line = turn.output.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
            turn.output[line..].fill(b' ');
        }
        trial_case::printed(&run, ..)
    };
    let ways = [trial_case::printed(run, ..), without_prompts(run)];
    let agreed = ways.iter().flat_map(|printed| {
        [trial_case::printed(expected, ..), without_prompts(expected)].map(|wanted| {
            let (own, places) = without_blanks(printed);
            let agreed = without_blanks(&wanted).0.iter().zip(&own).take_while(|(a, b)| a == b).count();
            (agreed, places.get(agreed).or(places.last()).copied())
        })
    });
    line_that_printed(runner, trace, agreed.max()?.1?)
}

/// The line that printed the byte `at` of a trace.
fn line_that_printed(runner: &TrialRunner, trace: &Trial, at: usize) -> Option<Finding> {
    let (site, bytes) = printed_by(trace, at)?;
    let head = trace.output[bytes.start..at].rsplit(|&byte| byte == b'\n').next()?;
    let tail = trace.output.get(at..bytes.end)?.split(|&byte| byte == b'\n').next()?;
    let text = escape::bytes(&[head, tail].concat());
    sites::finding(
        runner.units,
        site,
        format!(
            "This line printed {}.",
            if text.trim().is_empty() { "the spacing that differs".into() } else { escape::quote(&text) }
        ),
    )
}

/// The site that printed a byte, and the range of output that it printed in one go.
fn printed_by(trace: &Trial, at: usize) -> Option<(usize, std::ops::Range<usize>)> {
    let index = trace.prints.iter().rposition(|(offset, _)| *offset <= at)?;
    let site = trace.prints[index].1;
    let start = trace.prints[..=index].iter().rev().take_while(|(_, other)| *other == site).last()?.0;
    let end = trace.prints[index..].iter().find(|(_, other)| *other != site).map_or(trace.output.len(), |next| next.0);
    Some((site, start.min(at)..end))
}

/// The bytes of `text` that are not white space, and the offset of each.
fn without_blanks(text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    text.iter().zip(0..).filter(|(byte, _)| !byte.is_ascii_whitespace()).unzip()
}

/// The first byte of a step's `output` that should not be there: the one that the student is shown as marked.
fn wrong_byte(output: &[u8], pair: Option<&FramePair>, expected: Option<&Transcript>, step: usize) -> Option<usize> {
    let (printed, places) = without_blanks(output);
    let wanted = expected.map(|run| trial_case::printed(run, step..=step));
    let agreed =
        wanted.as_ref().map(|wanted| without_blanks(wanted).0.iter().zip(&printed).take_while(|(a, b)| a == b).count());
    let lines = pair
        .filter(|pair| pair.differs || expected.is_none())
        .and_then(|pair| pair.actual.as_deref())
        .unwrap_or_default();
    let marked = lines.iter().find(|line| !line.marks.is_empty()).or(lines.first().filter(|_| expected.is_none()));
    let shown = marked.and_then(|line| {
        let text = without_blanks(line.text.trim_matches('…').as_bytes()).0;
        let before: String = line.text.chars().take(line.marks.first().map_or(0, |mark| mark.0)).collect();
        let from = agreed.unwrap_or(0).saturating_sub(text.len());
        let windows = |from: usize| printed[from..].windows(text.len().max(1));
        // If the program stopped redrawing a grid too soon, the marked line lies before the first differing byte.
        let later = windows(from).position(|window| window == text).map(|at| from + at);
        let at = later.or_else(|| windows(0).rposition(|window| window == text))?;
        places.get(at + without_blanks(before.trim_start_matches('…').as_bytes()).0.len()).copied()
    });
    let in_spacing = || {
        let wanted = wanted.as_ref().filter(|wanted| without_blanks(wanted).0 == printed && *wanted != output)?;
        Some(wanted.iter().zip(output).take_while(|(a, b)| a == b).count().min(output.len().checked_sub(1)?))
    };
    shown.or_else(|| places.get(agreed?).copied()).or_else(in_spacing)
}
