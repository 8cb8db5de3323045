//! Decides how a run ends: whether it crashed, and whether it reads as much as the reference does.

use super::lexicon::{Class, fold};
use super::literals::Literals;
use super::messages::Demand;
use super::read::Run;
use super::reference::Reference;
use super::rule::Rule;
use super::verdict::{Fault, Verdict};

/// The topic of every verdict on an ending.
const TOPIC: u64 = 1;
/// Words that show that a program is meant to be quit.
const QUITTING: [&str; 8] = ["quit", "exit", "stop", "end", "done", "bye", "goodbye", "thanks"];

/// The verdict on how the run `actual` ends, if that counts as one more result of its case.
///
/// `run` is the index of the reference's run, and `verdicts` are those on the case's other results. `all` has each of
/// the reference's runs, paired with the program's run of the same case.
pub fn decide(
    reference: &Reference,
    run: usize,
    actual: &Run,
    verdicts: &[Verdict],
    all: &[(&Run, &Run)],
    cannot_be_quit: bool,
) -> Option<Verdict> {
    let expected = &reference.runs[run];
    let broken = || broken_rule(expected, actual, !verdicts.is_empty(), reference.refuses_in(run), all);
    // A run that ends too soon already loses the results that it lacks, so its ending is not charged as well.
    if verdicts.iter().any(Verdict::is_wrong) {
        let is_earned =
            tells_the_outcome(reference, expected) && actual.unread == expected.unread && broken().is_none();
        return is_earned.then(|| Verdict { topic: TOPIC, right: vec![expected.last_step], ..Verdict::default() });
    }
    let rule = broken()?;
    let only_fails_to_stop = rule == Rule::WrongEnding && actual.waits && !expected.waits && !verdicts.is_empty();
    let rule = if only_fails_to_stop && cannot_be_quit { Rule::CannotBeQuit } else { rule };
    let fault = Fault { rule, expected: Vec::new(), actual: Vec::new(), step: actual.last_step };
    Some(Verdict { is_minor: only_fails_to_stop, ..Verdict::failed(TOPIC, fault) })
}

/// Whether the reference ends on a word such as `done`, and the program was written to run for ever. It then never
/// ends, and its source has neither that word nor another for quitting.
pub fn cannot_be_quit(reference: &Reference, all: &[(&Run, &Run)], literals: &Literals) -> bool {
    let mut last_lines = reference.runs.iter().filter(|run| !run.waits).map(|run| fold(&run.typed[run.last_step]));
    let Some(word) = last_lines.next().filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)) else {
        return false;
    };
    last_lines.all(|other| other == word)
        && all.iter().all(|(_, actual)| actual.waits)
        && literals.is_from_source
        && !QUITTING.into_iter().chain([&*word]).any(|word| literals.has_word(word))
}

/// Whether ending a game at the right move earns a share by itself. It does if the last turn has no message that is
/// graded. In `Correct! Guesses: 3`, only the count is graded, and a program that miscounts has still seen the win.
fn tells_the_outcome(reference: &Reference, expected: &Run) -> bool {
    let last = &expected.lines[expected.in_step(expected.last_step)];
    reference.is_game()
        && !expected.waits
        && reference.runs.iter().any(|run| run.last_step != expected.last_step)
        && last.iter().all(|line| reference.demand(line) == Demand::Nothing)
}

/// The rule that the ending breaks, if any. `refuses` says that the reference turns some input down in this case. A
/// program may then ask again or end, as it likes.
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

/// Whether the reference's last turn turns the input down, or it asks nothing after its first prompt.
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
