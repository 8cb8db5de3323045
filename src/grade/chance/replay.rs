//! Steers further runs of a program: replays of a graded case, and scripts that are not cases.

use super::game::Game;
use super::search::Search;
use super::tester::{Attempt, Tester};
use crate::build::Program;
use crate::grade::Grader;
use crate::model::assignment::Case;
use crate::model::transcript::Transcript;
use crate::support::error::Result;
use crate::support::files::Files;

/// Builds a submission so that `case` goes as it did when it was graded. The inner error says why it does not build.
pub fn build_as_graded(
    grader: &Grader,
    files: &Files,
    case: &Case,
    settled: Option<&toml::Table>,
) -> Result<Result<Program, String>> {
    let build = grader.build(files)?;
    Ok(match super::play(grader, files, &build, settled)? {
        Some(mut played) => Ok(played.copies.remove(&case.name).unwrap_or(played.program)),
        None => build.program,
    })
}

/// How one program draws, for playing it beside any run of the reference.
pub struct OwnDraws<'a> {
    program: &'a Program,
    /// `None` if the assignment is no game of chance.
    game: Option<&'a Game>,
    /// `None` if the search found no mapping.
    best: Option<Attempt>,
}

impl<'a> OwnDraws<'a> {
    /// For a program that has been graded, this plays nothing again.
    pub fn of(grader: &'a Grader, program: &'a Program) -> Result<Self> {
        let game = grader.games.get(grader, program);
        let search = |game| Search::new(&mut Tester::new(grader, program, None)?, game, &[]).run();
        let found = game.map(search).transpose()?.filter(|found| found.is_established);
        Ok(Self { program, game, best: found.map(|found| found.attempt) })
    }

    /// The program, steered to play the game that the reference played in `expected`, a run of `case`.
    /// `None` if that cannot be done, so that no difference between the two proves anything.
    pub fn beside(&self, case: &Case, expected: &Transcript) -> Option<Program> {
        let Some(game) = self.game else { return Some(self.program.clone()) };
        let best = self.best.as_ref()?;
        // A follower learns the program's dialogue from a graded case, so those keep their answers.
        let mut steering = best.steering.clone();
        steering.insert(case.name.clone(), best.mapping.answers(&game.with_run(&case.name, expected)?, case));
        Some(self.program.steered(steering))
    }
}
