//! `refgame mines --referee`: judges a student's Board by the rules, on whatever mines it places.
//!
//! Each line of a case names a rule and a board to try it on (see [`script`]), and ends in one verdict of the rule's
//! name. A rule judges only its own subject, against what the Board really holds, so a mistake costs in one place.

mod action;
mod debug;
mod ending;
mod first_click;
mod hint;
mod script;
mod setup;
mod table;
#[cfg(test)]
mod tests;
mod uncover;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::console::{Console, Result, Stop};
use script::Trial;
use table::{Miss, Rule, Table};

const RULES: &[(&str, Rule)] = &[
    ("set-size", setup::size),
    ("set-limits", setup::limits),
    ("set-again", setup::again),
    ("created", setup::created),
    ("inside", setup::inside),
    ("shape", setup::shape),
    ("restart", setup::restart),
    ("free", setup::free),
    ("opens", first_click::opens),
    ("mine-count", first_click::mine_count),
    ("safe-start", first_click::safe_start),
    ("counts", first_click::counts),
    ("crowded", first_click::crowded),
    ("one-field", uncover::one_field),
    ("flood", uncover::flood),
    ("unavailable", uncover::unavailable),
    ("flag", action::flag),
    ("unflag", action::unflag),
    ("flag-count", action::flag_count),
    ("chord", action::chord),
    ("chord-refused", action::chord_refused),
    ("loss", ending::loss),
    ("loss-reveals", ending::loss_reveals),
    ("win", ending::win),
    ("win-flags", ending::win_flags),
    ("hint-found", hint::found),
    ("hint-safe", hint::safe),
    ("hint-none", hint::none),
    ("debug-fields", debug::fields),
    ("debug-labels", debug::labels),
];

/// One turn of the program under test.
#[derive(Clone, Default, Deserialize)]
struct Turn {
    turn: usize,
    output: String,
    state: String,
    /// How it ended, as a phrase that follows "the program".
    ending: Option<String>,
}

#[derive(Debug, Serialize)]
struct Verdict {
    check: &'static str,
    passed: bool,
    message: String,
    turn: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<String>,
}

pub fn run(console: &mut Console) -> Result<()> {
    #[derive(Deserialize)]
    struct Start {
        script: Vec<String>,
    }
    let trials = script::parse(&receive::<Start>(console)?.script).map_err(Stop::BadInput)?;
    let first = receive(console)?;
    let verdicts = judge(&trials, first, &mut |step, line| {
        console.say(json!({ "input": line, "step": step }))?;
        receive(console)
    })?;
    console.say(json!({ "verdicts": verdicts }))
}

fn receive<T: DeserializeOwned>(console: &mut Console) -> Result<T> {
    let line = console.line()?;
    serde_json::from_str(&line).map_err(|cause| Stop::BadInput(format!("this is not a line from framegrade: {cause}")))
}

/// Plays the trials in order. One failure of a rule is enough, so its later trials are left out.
fn judge(trials: &[Trial], first: Turn, type_line: table::Link) -> Result<Vec<Verdict>> {
    let mut table = Table::new(first, type_line);
    let mut verdicts: Vec<Verdict> = Vec::new();
    for trial in trials {
        if verdicts.iter().any(|verdict| verdict.check == trial.check && !verdict.passed) {
            continue;
        }
        table.trial = *trial;
        let (passed, message, turn, expected) = match table.try_out(trial.rule) {
            Ok(()) => (true, String::new(), table.turn(), None),
            Err(Miss::Broken { message, turn, expected }) => (false, message, turn, expected),
            Err(Miss::Blocked(why) | Miss::Retry(why)) => {
                (trial.extra, format!("This could not be checked: {why}."), table.turn(), None)
            }
            Err(Miss::Stop(stop)) => return Err(stop),
        };
        verdicts.push(Verdict { check: trial.check, passed, message, turn, expected });
    }
    Ok(verdicts)
}
