//! Helps to write an assignment: starts one, records cases by playing, prints and imports sample runs, publishes it.

mod handout;
pub(super) mod init;
mod live;
mod pasted_run;
mod publish;
mod terminal;

pub use handout::{import, sample_run};
pub use init::{copy, schema, start};
pub use live::{record_by_playing, replay};
pub use publish::publish;
pub use terminal::{Terminal, plain};

use std::path::PathBuf;

use crate::commands::review::{self, Recorded};
use crate::grade::Runner;
use crate::model::assignment::{Assignment, Case};
use crate::model::transcript::{Input, Transcript, Turn};
use crate::play::{Choice, Player, ScriptPlayer};
use crate::support::error::{Error, Result, suggest};
use crate::support::saved;

/// The case that a user named, with or without its `.in`.
fn case_named<'a>(assignment: &'a Assignment, name: &str) -> Result<&'a Case> {
    let found = assignment
        .cases
        .get(name)
        .or_else(|| assignment.cases.get(name.strip_suffix(".in").or(name.strip_suffix(".calls"))?));
    found.ok_or_else(|| {
        Error::input(format!("{} has no case `{name}`", assignment.called))
            .help(suggest(name, assignment.cases.keys().map(String::as_str)))
    })
}

/// A case with no script yet, and the file that its script belongs in.
fn new_case(assignment: &Assignment, name: &str) -> Result<(Case, PathBuf)> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    let fits = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(fits) || name.len() > 100 {
        return Err(Error::input(format!("`{name}` cannot be the name of a case"))
            .help("choose a short name of letters, digits and dashes"));
    }
    let case = assignment.in_rubric(crate::load::cases::without_script(assignment, name)?);
    Ok((case, assignment.root.join("cases").join(format!("{name}.in"))))
}

/// Saves a case's script at `path`, and records its snapshots.
fn save_case(runner: &Runner, case: &Case, path: PathBuf) -> Result<Recorded> {
    saved::write(&path, case.script_text())?;
    let mut recorded = review::record_case(runner, case)?;
    recorded.written.insert(0, path);
    Ok(recorded)
}

/// A player that gets each line from `next`. If a `[[reply]]` rule applies at a prompt, it types that reply instead,
/// and only shows it to `next`.
struct ScriptRecorder<'a, F> {
    rules: ScriptPlayer<'a>,
    next: F,
}

impl<F: FnMut(&Turn, Option<&str>) -> Option<String>> Player for ScriptRecorder<'_, F> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let Some(last) = turns.last() else { return Ok(None) };
        let answer = self.rules.choose(turns)?.filter(|choice| choice.rule.is_some());
        if let Some(Choice { input: Input::Line(line), .. }) = &answer {
            (self.next)(last, Some(line));
            return Ok(answer);
        }
        Ok((self.next)(last, None).map(|line| Choice { input: Input::Line(line), step: last.step + 1, rule: None }))
    }

    fn finish(&mut self, _: &mut Transcript) -> Result<()> {
        Ok(())
    }
}

/// Plays the reference with lines from `next`, and gives `case` the script that this makes.
fn write_script(
    runner: &Runner,
    case: &mut Case,
    next: impl FnMut(&Turn, Option<&str>) -> Option<String>,
) -> Result<Transcript> {
    let program = runner.reference(None)?;
    let mut recorder = ScriptRecorder { rules: ScriptPlayer::new(case, &runner.assignment.reply_rules), next };
    let played = runner.stage(&program, &[]).play(case, &mut recorder)?;
    let typed = |turn: &Turn| match &turn.input {
        Some(Input::Line(line)) if turn.rule.is_none() => Some(line.clone()),
        _ => None,
    };
    case.script = played.turns.iter().filter_map(typed).collect();
    case.draws = review::draws_to_write(&played);
    Ok(played)
}
