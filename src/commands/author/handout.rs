//! Prints a case as a sample run for a handout, and checks a pasted one against the reference.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::pasted_run::{self, PastedRun, SampleRunLine};
use super::terminal::plain;
use super::{case_named, new_case, save_case, write_script};
use crate::commands::review::{Recorded, tidy};
use crate::grade::Runner;
use crate::load;
use crate::model::assignment::Assignment;
use crate::model::transcript::{Input, Transcript};
use crate::support::error::{Error, Result};
use crate::support::escape::{self, count};
use crate::support::saved;

const MOST_DISAGREEMENTS: usize = 20;
const MOST_QUOTED_LINES: usize = 8;

/// What came of importing a sample run.
pub struct Imported {
    /// Handout and reference agree, but for spacing.
    pub agrees: bool,
    /// What was typed, and where they disagree.
    pub text: String,
    pub recorded: Recorded,
}

/// The case as it looks at a terminal. Where there is no reference, as in a students' copy, it is the snapshot's run.
pub fn sample_run(assignment: Assignment, case: &str, mark: bool) -> Result<String> {
    let case = case_named(&assignment, case)?.clone();
    if assignment.reference.is_none() {
        return Ok(on_screen(&load::snapshots::read(&assignment.snapshot_path(&case.name, None))?, mark));
    }
    let runner = Runner::new(assignment)?;
    let program = runner.reference(None)?;
    Ok(on_screen(&runner.session(None)?.play(&runner.stage(&program, &[]), &case)?, mark))
}

fn on_screen(run: &Transcript, mark: bool) -> String {
    let mut text = String::new();
    for turn in &run.turns {
        if let Some(Input::Line(line)) = &turn.input {
            let line = escape::terminal(line);
            let _ = if mark { writeln!(text, "«{line}»") } else { writeln!(text, "{line}") };
        }
        text += &(plain(&turn.errors) + &plain(&turn.output));
    }
    text
}

/// Types the input of the sample run in `file` into the reference, and compares the two outputs. If the case is new, it
/// is saved.
pub fn import(runner: &Runner, name: &str, file: &Path) -> Result<Imported> {
    let assignment = &runner.assignment;
    let (mut case, path) = new_case(assignment, name)?;
    let text = saved::read(file)?;
    let mut pasted = PastedRun::new(&plain(text.as_bytes()));
    if pasted.lines.is_empty() || text.contains('\0') || text.starts_with("%PDF") || text.starts_with("{\\rtf") {
        return Err(Error::input(format!("{} holds no sample run as plain text", file.display()))
            .help("copy the sample run out of the handout, and paste it into a text file"));
    }
    let run = write_script(runner, &mut case, |turn, _| pasted.typed_after(&plain(&turn.output)))?;
    let typed: Vec<String> = case.script.iter().map(|line| format!(" `{line}`")).collect();
    let mut text =
        format!("{} typed{}{}\n", count(typed.len(), "line"), if typed.is_empty() { "" } else { ":" }, typed.concat());
    pasted.lines.retain(|line| !line.normalized.is_empty());
    let (mut agrees, findings) = compare(file, &pasted.lines, &pasted_run::lines(&on_screen(&run, false)));
    text += &findings;
    let (mut recorded, script) = (Recorded::default(), tidy(&path));
    if assignment.builtin || !assignment.is_scripted() {
        let why = if assignment.builtin { "the assignment is built in" } else { "scripts here are not typed lines" };
        recorded.notes.push(format!("nothing is saved, since {why}"));
    } else if path.exists() {
        if assignment.cases.get(&case.name).is_none_or(|saved| saved.script != case.script) {
            agrees = false;
            recorded.notes.push(format!("{} has other lines, and is kept; delete it to import anew", script.display()));
        }
    } else if case.script.is_empty() && !agrees {
        recorded.notes.push("no typed line was found, so nothing is saved; mark each, as in `Amount: «20»`".into());
    } else {
        recorded = save_case(runner, &case, path)?;
    }
    Ok(Imported { agrees, text: crate::report::github::escape_ci_commands(&escape::terminal(&text)), recorded })
}

/// Whether the lines agree, and what there is to say about them.
fn compare(file: &Path, handout: &[SampleRunLine], reference: &[SampleRunLine]) -> (bool, String) {
    let normalized_lines =
        |lines: &[SampleRunLine]| lines.iter().map(|line| line.normalized.clone()).collect::<Vec<_>>();
    let deadline = Some(Instant::now() + Duration::from_secs(2));
    let (mut text, mut places, mut respaced) = (String::new(), 0, Vec::new());
    for op in capture_diff_slices_deadline(
        Algorithm::Myers,
        &normalized_lines(handout),
        &normalized_lines(reference),
        deadline,
    ) {
        let (tag, old, new) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            let pairs = handout[old].iter().zip(&reference[new]);
            respaced.extend(pairs.filter(|(a, b)| a.text.trim_end() != b.text.trim_end()).map(|(a, _)| a.number));
            continue;
        }
        places += 1;
        if places <= MOST_DISAGREEMENTS {
            let number = handout.get(old.start).or(handout.last()).map_or(1, |line| line.number);
            let _ = writeln!(text, "{}:{number}: the handout and the reference disagree", file.display());
            text += &(quoted("handout", &handout[old]) + &quoted("reference", &reference[new]));
        }
    }
    if let Some(first) = respaced.first() {
        let lines = count(respaced.len(), "line");
        let _ = writeln!(text, "note: only spacing or typography differs in {lines}, first in line {first}");
    }
    let _ = match places {
        0 => writeln!(text, "The handout and the reference agree."),
        _ => writeln!(text, "They disagree in {}.", count(places, "place")),
    };
    (places == 0, text)
}

fn quoted(label: &str, lines: &[SampleRunLine]) -> String {
    let mut shown: Vec<String> =
        lines.iter().take(MOST_QUOTED_LINES).map(|line| escape::shorten(line.text.trim_end(), 200).into()).collect();
    match lines.len() {
        0 => shown.push("(nothing)".into()),
        all if all > MOST_QUOTED_LINES => shown.push(format!("… {}", count(all - MOST_QUOTED_LINES, "more line"))),
        _ => {}
    }
    shown.iter().map(|line| format!("  {label:>9} | {line}\n")).collect()
}
