//! Decides how a run ends: whether it crashed, and whether it reads as much as the reference does.

use super::lexicon::Class;
use super::read::Run;
use super::rule::Rule;
use super::verdict::{Fault, Verdict};

/// A verdict on the ending of `actual`, if it is wrong. It has a share beside `verdicts`, those on the case's results.
/// `refuses` says that the reference refuses some input here. `all` are the program's runs, each after the reference's.
pub fn decide(
    expected: &Run,
    actual: &Run,
    verdicts: &[Verdict],
    refuses: bool,
    all: &[(&Run, &Run)],
) -> Option<Verdict> {
    // Results that are missing have paid for whatever cut the run short.
    if verdicts.iter().any(Verdict::is_wrong) {
        return None;
    }
    let rule = broken_rule(expected, actual, !verdicts.is_empty(), refuses, all)?;
    Some(Verdict::failed(1, Fault { rule, expected: Vec::new(), actual: Vec::new(), step: actual.last_step }))
}

fn broken_rule(expected: &Run, actual: &Run, has_results: bool, refuses: bool, all: &[(&Run, &Run)]) -> Option<Rule> {
    if actual.crash.is_some() && expected.crash.is_none() {
        return Some(Rule::Crash);
    }
    let is_fine = if actual.unread > expected.unread {
        let skipped = &expected.typed[expected.typed.len().saturating_sub(actual.unread)..];
        let only_pauses = skipped.iter().all(|line| line.trim().is_empty());
        let is_never_asked = (actual.last_step..expected.last_step).all(|step| expected.prompt(step).is_none());
        has_results && (only_pauses || refuses || is_never_asked)
    } else if actual.unread < expected.unread {
        refuses
    } else if expected.waits && !actual.waits {
        let complains = actual.lines[actual.in_step(actual.last_step)].iter().any(|line| line.has(Class::Refusal));
        has_results || complains
    } else if actual.waits && !expected.waits {
        refuses && ends_on_refusal(expected) || !goes_round_again(actual, all)
    } else {
        true
    };
    (!is_fine).then_some(Rule::WrongEnding)
}

fn ends_on_refusal(run: &Run) -> bool {
    run.lines[run.in_step(run.last_step)].iter().any(|line| line.has(Class::Refusal) || line.has(Class::Negation))
        || run.lines.iter().all(|line| !line.is_prompt || line.step == 0)
}

/// Whether a program that still waits has looped back when it should have stopped. A final pause or an extra question
/// does not count. Nor does always starting over where the reference never loops, or starting a new game with a new
/// secret.
fn goes_round_again(actual: &Run, all: &[(&Run, &Run)]) -> bool {
    let asks_again = |run: &Run, step: usize| {
        let prompt = run.prompt(step).map(|prompt| prompt.shape);
        (0..step.min(50)).any(|earlier| run.prompt(earlier).map(|prompt| prompt.shape) == prompt)
    };
    let loops = |run: &Run| {
        (1..run.last_step + usize::from(run.waits))
            .take(50)
            .any(|step| run.prompt(step).is_some() && asks_again(run, step))
    };
    let always_waits = all.iter().all(|(expected, actual)| expected.waits || actual.waits || actual.crash.is_some());
    let draws_once = all.iter().all(|(expected, _)| expected.draws.len() == 1);
    let starts_new_game = draws_once && actual.draws.iter().skip(1).any(|draw| draw.step == actual.last_step);
    asks_again(actual, actual.last_step)
        && !starts_new_game
        && (all.iter().any(|(expected, _)| loops(expected)) || !always_waits)
}
