//! Checks that a program does not show its secret before the player's first move, as a line left over from testing does.

use std::collections::BTreeSet;

use super::DrawFindings;
use super::game::Game;
use super::tester::Attempt;
use crate::frames::screen;
use crate::grade::Grader;
use crate::grade::score::DrawFaultKind;
use crate::model::transcript::Transcript;

/// With fewer different secrets, a line may hold each of them by chance.
const LEAST_SECRETS: usize = 3;

/// `skipped` are the cases whose secret the program cannot draw.
pub fn check(grader: &Grader, game: &Game, attempt: &Attempt, skipped: &[String]) -> DrawFindings {
    let played = game.cases.iter().filter(|(case, _)| !skipped.contains(case)).filter_map(|(case, draws)| {
        let expected = grader.snapshots.get(case)?.first()?;
        let is_secret = draws.len() == 1 && expected.turns.len() > 1;
        is_secret.then_some((game.shown(&draws[0]).to_lowercase(), expected, attempt.runs.get(case)?))
    });
    let (own, expected): (Vec<_>, Vec<_>) =
        played.map(|(secret, expected, run)| ((secret.clone(), opening(run)), (secret, opening(expected)))).unzip();
    if !shows_secret(&own) || shows_secret(&expected) {
        return DrawFindings::default();
    }
    let summary = "Your program shows what it has drawn before the player's first move. It must keep that secret.";
    DrawFindings::of_fault(DrawFaultKind::GivenAway, summary.into())
}

/// The lines that are printed before the case's first line is typed, in lower case.
fn opening(run: &Transcript) -> Vec<String> {
    let turns = run.turns.iter().take_while(|turn| turn.step == 0);
    turns.flat_map(|turn| screen::lines(&turn.output)).map(|line| line.to_lowercase()).collect()
}

/// Whether every opening names its secret, in a line that no opening with another secret has.
fn shows_secret(openings: &[(String, Vec<String>)]) -> bool {
    let names_it = |(secret, lines): &(String, Vec<String>)| {
        let is_elsewhere =
            |line: &String| openings.iter().any(|(other, lines)| other != secret && lines.contains(line));
        let has_it = |line: &&String| line.split(|c: char| !c.is_alphanumeric()).any(|word| word == secret);
        lines.iter().filter(has_it).any(|line| !is_elsewhere(line))
    };
    let secrets: BTreeSet<&String> = openings.iter().map(|(secret, _)| secret).collect();
    secrets.len() >= LEAST_SECRETS && openings.iter().all(names_it)
}
