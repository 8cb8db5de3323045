//! Decides how a run ends: whether it crashed, and whether it reads as much as the reference does.

use super::lexicon::Class;
use super::messages::Demand;
use super::read::Run;
use super::reference::Reference;
use super::rule::Rule;
use super::verdict::{Fault, Verdict};

const TOPIC: u64 = 1;

/// A verdict on the ending of `actual`, which has a share beside `verdicts`, those on the case's results. `run` is the
/// index of the reference's run, and `all` are the program's runs, each after the reference's.
pub fn decide(
    reference: &Reference,
    run: usize,
    actual: &Run,
    verdicts: &[Verdict],
    all: &[(&Run, &Run)],
) -> Option<Verdict> {
    let expected = &reference.runs[run];
    let broken = || broken_rule(expected, actual, !verdicts.is_empty(), reference.refuses_in(run), all);
    // Results that are missing have paid for whatever cut the run short.
    if verdicts.iter().any(Verdict::is_wrong) {
        let is_earned =
            tells_the_outcome(reference, expected) && actual.unread == expected.unread && broken().is_none();
        return is_earned.then(|| Verdict { topic: TOPIC, right: vec![expected.last_step], ..Verdict::default() });
    }
    let fault = Fault { rule: broken()?, expected: Vec::new(), actual: Vec::new(), step: actual.last_step };
    Some(Verdict::failed(TOPIC, fault))
}

/// Whether only its ending shows that a game has recognised the winning move. `Correct! Guesses: 3` demands the count
/// alone, and a program that miscounts has still ended the game at the right guess.
fn tells_the_outcome(reference: &Reference, expected: &Run) -> bool {
    let last = &expected.lines[expected.in_step(expected.last_step)];
    reference.is_game()
        && !expected.waits
        && reference.runs.iter().any(|run| run.last_step != expected.last_step)
        && last.iter().all(|line| reference.demand(line) == Demand::Nothing)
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
