//! Grades a game of chance: finds draws of the program's own under which it plays the reference's games.
//!
//! | Module | Job |
//! |---|---|
//! | [`measure`] | At `record`: finds out whether the reference's draws matter, and how many outcomes a `rand()` has |
//! | [`game`] | What the reference drew in each case, read from the snapshots |
//! | [`mapping`] | How the reference's draws become answers to a program's requests. One mapping serves all cases |
//! | [`candidates`] | The mappings that are worth trying, the likeliest first |
//! | [`tester`] | Plays and judges the cases under a mapping |
//! | [`search`] | The bounded search among the candidates |
//! | [`literals`] | Puts the reference's draws into the source, in place of a word list or a hard-coded secret |
//! | [`reach`], [`redraw`], [`secrecy`] | Check the draw itself: its range or options, and that a secret is drawn once and kept |
//! | `replay` | Steers the runs of `play`, the desk and the search for counterexamples |

mod candidates;
mod game;
mod literals;
mod mapping;
mod measure;
mod reach;
mod redraw;
#[cfg(feature = "cli")]
mod replay;
mod search;
mod secrecy;
mod tester;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use mapping::repeating;
pub use measure::measure;
#[cfg(feature = "cli")]
pub use replay::{OwnDraws, build_as_graded};

use self::game::Game;
use self::search::{Found, Search};
use self::tester::Tester;
use super::Grader;
use super::compare::Compared;
use super::score::{self, DrawFault, DrawFaultKind};
use crate::build::{Build, Program};
use crate::model::assignment::Assignment;
use crate::model::results::{Doubt, Submission};
use crate::support::error::Result;
use crate::support::files::Files;

/// What is known of an assignment's draws. It is worked out when it is first needed.
#[derive(Default)]
pub struct Games {
    of_snapshots: OnceLock<Option<Game>>,
    of_reference: OnceLock<Option<Game>>,
}

impl Games {
    /// The game of chance that `program` is to play, if the assignment is one.
    fn get(&self, grader: &Grader, program: &Program) -> Option<&Game> {
        let snapshots = || grader.snapshots.iter().filter_map(|(case, accepted)| Some((case, accepted.first()?)));
        if snapshots().any(|(_, run)| !run.draws.0.is_empty()) {
            return self.of_snapshots.get_or_init(|| Game::of(snapshots())).as_ref();
        }
        if !program.draws || !grader.assignment.is_scripted() {
            return None;
        }
        self.of_reference.get_or_init(|| game_of_reference(grader)).as_ref()
    }
}

/// The snapshots of earlier releases do not say what was drawn, so the reference plays their cases again.
/// `None` also if there is no reference here, or if it no longer plays as it did. Grading then reports the latter.
fn game_of_reference(grader: &Grader) -> Option<Game> {
    let reference = grader.reference(None).ok().filter(|reference| reference.draws)?;
    let (session, stage) = (grader.runner.session(None).ok()?, grader.stage(&reference, &[]));
    let mut runs = BTreeMap::new();
    for (case, _) in &grader.cases {
        let snapshot = grader.snapshots.get(&case.name)?.first()?;
        let mut run = grader.record(&session, &stage, case).ok()?;
        if run.turns.iter().zip(&snapshot.turns).any(|(now, then)| now != then) {
            return None;
        }
        measure(grader, &session, &stage, case, &mut run).ok()?;
        runs.insert(case.name.clone(), run);
    }
    Game::of(runs.iter())
}

/// The cases of a game of chance, played under the best draws that were found.
pub struct Played {
    pub cases: BTreeMap<String, Compared>,
    /// A run was stopped by the wall-clock limit.
    pub unstable: bool,
    /// The submission, steered so that any further run of a case goes as the graded one did.
    pub program: Program,
    /// For each case that was played by an edited copy: that copy, steered likewise.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands replay a case"))]
    pub copies: BTreeMap<String, Program>,
    pub findings: DrawFindings,
}

/// What was found out about the way in which a program draws.
#[derive(Default)]
pub struct DrawFindings {
    faults: Vec<DrawFault>,
    /// The cases that cannot be played because of those faults.
    skipped: Vec<String>,
    note: Option<String>,
    doubt: Option<&'static str>,
    /// All cases that draw. A fault costs a share of their points.
    cases: Vec<String>,
}

const NO_MAPPING: &str = "No draws were found under which this program plays the games of the cases. It may be wrong, \
                          or it may draw its random values in a way that framegrade cannot steer.";
const NO_WORD: &str =
    "The cases' words could not be put in place of this program's own, so its game could not be played.";
const OUT_OF_REACH: &str = "This program cannot draw what most of the cases need, so little of its game was checked.";

/// Whether the draws of `program` are steered when it is graded.
pub fn is_steered(grader: &Grader, program: &Program) -> bool {
    grader.games.get(grader, program).is_some()
}

/// Plays and judges all cases of a submission. `None` if the assignment is no game of chance.
pub fn play(grader: &Grader, files: &Files, build: &Build, settled: Option<&toml::Table>) -> Result<Option<Played>> {
    let Ok(program) = &build.program else { return Ok(None) };
    let Some(game) = grader.games.get(grader, program) else { return Ok(None) };
    let mut tester = Tester::new(grader, program, settled)?;
    let numbers = literals::numbers(build.sources.values());
    let own = Search::new(&mut tester, game, &numbers).run()?;
    let steered = program.steered(own.attempt.steering.clone());
    let edited = if own.is_established { None } else { literals::search(&mut tester, game, files, build, &own)? };
    // Diagnosis looks at the submission's own runs, which say nothing if a copy was graded.
    let own_runs = if edited.is_none() { own.attempt.runs.clone() } else { BTreeMap::new() };
    let (attempt, copies, mut findings) = match edited {
        Some(edited) => (edited.attempt, edited.copies, edited.findings),
        None => {
            let mut findings = check_own_draws(&mut tester, game, &own, &numbers)?;
            if own.is_established && !own.uses_draws {
                findings.add(literals::shared_secret(game, files, build));
            }
            (own.attempt, BTreeMap::new(), findings)
        }
    };
    findings.add(secrecy::check(grader, game, &attempt, &findings.skipped));
    if 2 * findings.skipped.len() > game.cases.len() {
        findings.doubt = Some(OUT_OF_REACH);
    }
    findings.cases = game.cases.keys().cloned().collect();
    tester.save(&own_runs)?;
    Ok(Some(Played {
        unstable: attempt.is_unstable(),
        program: steered,
        copies: copies.into_iter().map(|(case, copy)| (case, copy.steered(attempt.steering.clone()))).collect(),
        cases: tester.final_verdicts(attempt, &findings.skipped),
        findings,
    }))
}

fn check_own_draws(tester: &mut Tester<'_>, game: &Game, own: &Found, numbers: &[i64]) -> Result<DrawFindings> {
    let mut findings = DrawFindings::default();
    if own.is_established {
        for link in &own.attempt.mapping.links {
            findings.add(reach::check(tester, game, &own.attempt, link, numbers)?);
            findings.add(redraw::check(tester, game, &own.attempt, link)?);
        }
    } else if own.plays_at_all {
        findings.doubt = Some(if game.has_secret() { NO_MAPPING } else { NO_WORD });
    }
    Ok(findings)
}

impl DrawFindings {
    fn of_fault(kind: DrawFaultKind, summary: String) -> Self {
        Self { faults: vec![DrawFault { kind, summary, place: None }], ..Self::default() }
    }

    fn of_doubt(doubt: &'static str) -> Self {
        Self { doubt: Some(doubt), ..Self::default() }
    }

    fn add(&mut self, other: Self) {
        self.faults.extend(other.faults);
        self.skipped.extend(other.skipped);
        self.note = self.note.take().or(other.note);
        self.doubt = self.doubt.or(other.doubt);
    }

    /// Charges each fault once, in the items that have a case that draws, and says what a person must look at.
    pub fn add_to(self, assignment: &Assignment, result: &mut Submission) {
        score::charge_draws(assignment, &self.cases, self.faults, result);
        result.notes.extend(self.note);
        if let Some(doubt) = self.doubt {
            result.add_doubt(Doubt::unsure(doubt));
        }
    }
}
