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
//! | [`reach`], [`redraw`] | Check the draw itself: its range or options, and that a secret is drawn only once |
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
mod tester;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use mapping::repeating;
pub use measure::measure;
#[cfg(feature = "cli")]
pub use replay::{OwnDraws, build_as_graded};

use self::game::Game;
use self::search::Search;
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
        // The snapshots of earlier releases do not say what was drawn, so the reference plays their cases again.
        let replay = || {
            let (reference, session) = (grader.reference(None).ok()?, grader.runner.session(None).ok()?);
            let (stage, mut runs) = (grader.stage(&reference, &[]), BTreeMap::new());
            for ((name, snapshot), case) in snapshots().filter_map(|it| Some((it, grader.assignment.cases.get(it.0)?)))
            {
                let mut run = reference.draws.then(|| grader.record(&session, &stage, case).ok())??;
                run.turns.iter().zip(&snapshot.turns).all(|(now, then)| now == then).then_some(())?;
                measure(grader, &session, &stage, case, &mut run).ok()?;
                runs.insert(name.clone(), run);
            }
            Game::of(runs.iter())
        };
        self.of_reference.get_or_init(replay).as_ref()
    }
}

/// The cases of a game of chance, played under the best draws that were found.
pub struct Played {
    pub cases: BTreeMap<String, Compared>,
    /// The clock on the wall ended a run.
    pub unstable: bool,
    /// The submission, steered so that any further run of a case goes as the graded one did.
    pub program: Program,
    /// For each case that was played by an edited copy: that copy, steered likewise.
    pub copies: BTreeMap<String, Program>,
    pub findings: DrawFindings,
}

/// What was found out about the way in which a program draws.
#[derive(Default)]
pub struct DrawFindings {
    /// The cases that draw.
    cases: Vec<String>,
    faults: Vec<DrawFault>,
    note: Option<String>,
    doubt: Option<&'static str>,
}

const NO_MAPPING: &str = "No draws were found under which this program plays the games of the cases. It may be wrong, \
                          or it may draw its random values in a way that framegrade cannot steer.";
const NO_WORD: &str =
    "The cases' words could not be put in place of this program's own, so its game could not be played.";
const NO_RANGE: &str =
    "This program plays the games of the cases, but the range of its random numbers could not be found.";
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
    let mut findings = DrawFindings { cases: game.cases.keys().cloned().collect(), ..DrawFindings::default() };
    let steered = program.steered(own.attempt.steering.clone());
    let edited = if own.is_established { None } else { literals::search(&mut tester, game, files, build, &own)? };
    // Diagnosis looks at the submission's own runs, which say nothing if a copy was graded.
    let own_runs = if edited.is_none() { own.attempt.runs.clone() } else { BTreeMap::new() };
    let (mut attempt, mut skipped) = (own.attempt, Vec::new());
    let mut copies = BTreeMap::new();
    if let Some(edited) = edited {
        let is_always_the_same = edited.is_single || !program.draws;
        findings.faults.extend(is_always_the_same.then(|| hard_coded(Some(&edited.literal))));
        findings.note = Some(edited.note());
        findings.faults.extend(edited.fault);
        copies =
            edited.copies.into_iter().map(|(case, it)| (case, it.steered(edited.attempt.steering.clone()))).collect();
        (attempt, skipped) = (edited.attempt, edited.skipped);
    } else if own.is_established {
        for link in attempt.mapping.links.clone() {
            let reach = reach::check(&mut tester, game, &attempt, &link, &numbers)?;
            findings.faults.extend(reach.fault);
            findings.doubt = findings.doubt.or(reach.is_unknown.then_some(NO_RANGE));
            skipped.extend(reach.cases_beyond.into_iter().filter(|case| attempt.wrong.contains(case)));
            findings.faults.extend(redraw::check(&mut tester, game, &attempt, &link)?);
        }
        if !program.draws && !own.uses_draws && !build.sources.is_empty() && game.has_secret() {
            findings.faults.push(hard_coded(None));
        }
    } else if attempt.plays_at_all() {
        findings.doubt = Some(if game.has_secret() { NO_MAPPING } else { NO_WORD });
    }
    if 2 * skipped.len() > game.cases.len() {
        findings.doubt = Some(OUT_OF_REACH);
    }
    tester.save(&own_runs)?;
    let unstable = attempt.is_unstable();
    Ok(Some(Played { cases: tester.final_verdicts(attempt, &skipped), unstable, program: steered, copies, findings }))
}

fn hard_coded(literal: Option<&literals::Literal>) -> DrawFault {
    let summary = match literal {
        Some(literal) => format!("Your program always plays with {}. It must draw this at random.", literal.in_words()),
        None => "Your program draws no random value, so it always plays the same game.".into(),
    };
    DrawFault { kind: DrawFaultKind::HardCoded, summary, place: literal.map(literals::Literal::place) }
}

impl DrawFindings {
    /// Charges each fault once, in the items that have a case that draws, and says what a person must look at.
    pub fn add_to(self, assignment: &Assignment, result: &mut Submission) {
        score::charge_draws(assignment, &self.cases, self.faults, result);
        result.notes.extend(self.note);
        if let Some(doubt) = self.doubt {
            result.add_doubt(Doubt::unsure(doubt));
        }
    }
}
