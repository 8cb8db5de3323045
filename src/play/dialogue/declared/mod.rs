//! Follows a program through the inputs that a `[dialogue]` table declares.
//!
//! A script says what it means to do. Before a program's first case, trial runs towards the assignment's goals find
//! out its dialect: the wording of a prompt orders the guesses, and what the program then does decides.

mod customs;
mod dialect;
mod driver;
pub(super) mod guess;
mod learn;
pub(super) mod notation;
mod roles;
mod survey;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use self::customs::Customs;
use self::driver::Driver;
use self::learn::Learnt;
use super::settled::Settled;
use crate::frames::dialogue::acts::Reader;
use crate::model::assignment::intention::{self, Intention, Line};
use crate::model::assignment::{Assignment, Case, Dialogue, Marking};
use crate::model::transcript::{DialectNote, Transcript};
use crate::play::Stage;
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files, Key};
use crate::support::saved;
use crate::support::sync::lock;

/// Plays the cases of one program.
pub struct Declared<'a> {
    dialogue: &'a Dialogue,
    assignment: &'a Assignment,
    settled: Settled,
    reader: Reader,
    game: Option<(Marking<'a>, Customs)>,
    /// The files of every trial run.
    shared: Files,
    /// The files that a goal's ways put in the working folder, by their path in the assignment.
    laid: Files,
    /// What was learnt, keyed by a hash of the program, its arguments and its run settings.
    learnt: Mutex<BTreeMap<String, Arc<Learnt>>>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(dialogue: &'a Dialogue, assignment: &'a Assignment, settled: Settled) -> Result<Self> {
        settled.check(dialogue)?;
        let mut laid = Files::new();
        for path in dialogue.goals.iter().flat_map(|goal| &goal.ways).flat_map(|way| way.files.values()) {
            laid.insert(path.to_string(), File::new(saved::read_bytes(&assignment.path(path))?));
        }
        let (reader, shared) = (Reader::new(assignment), assignment.shared_files.clone());
        let game = assignment.marking().map(|game| (game, Customs::new(game.shape)));
        Ok(Self { dialogue, assignment, settled, reader, game, shared, laid, learnt: Mutex::default() })
    }

    /// A cache key for everything that the dialect depends on, apart from the program.
    pub fn key(&self) -> String {
        let key = Key::default()
            .value(self.dialogue)
            .value(&self.settled)
            .value(&self.assignment.compares_values())
            .value(&self.assignment.frames);
        key.files(&self.shared).files(&self.laid).finish()
    }

    /// Plays one case. Its transcript does not depend on the cases that were played before.
    pub fn play(&self, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        let learnt = &*self.learnt(stage, case)?;
        let (mut laid, mut intentions) = (case.clone(), Vec::new());
        for (step, line) in (1..).zip(&case.script) {
            self.add_line(learnt, line, step, &mut laid, &mut intentions)?;
        }
        let mut driver = Driver::new(self, &intentions, learnt.dialect.clone());
        driver.trusted = learnt.is_trusted();
        let mut transcript = stage.play(&laid, &mut driver)?;
        transcript.unread = case.script.len().saturating_sub(transcript.turns.last().map_or(0, |turn| turn.step));
        transcript.dialect = learnt.dialect.account.iter().cloned().map(DialectNote::Remark).collect();
        Ok(transcript)
    }

    /// What trial runs show of the program. They are made once, while other threads wait.
    fn learnt(&self, stage: &Stage<'_>, case: &Case) -> Result<Arc<Learnt>> {
        let program = Key::default().part(stage.program.key()).value(&stage.args).value(&case.settings).finish();
        let mut known = lock(&self.learnt);
        if !known.contains_key(&program) {
            known.insert(program.clone(), Learnt::of(self, stage, &case.settings)?.into());
        }
        Ok(Arc::clone(&known[&program]))
    }

    /// Appends the intentions of a script's line to `to`, and adds the files that they need to `case`.
    fn add_line(
        &self,
        learnt: &Learnt,
        line: &str,
        step: usize,
        case: &mut Case,
        to: &mut Vec<Intention>,
    ) -> Result<()> {
        let parsed = intention::parse(self.dialogue, line, step, learnt.ways.len());
        match parsed.map_err(|(message, help)| Error::input(format!("`{line}`: {message}")).help(help))? {
            Line::Tell(intentions) => to.extend(intentions),
            Line::Reach(goal) => self.add_way(learnt, (goal, learnt.ways[goal].unwrap_or(0)), step, case, to)?,
        }
        Ok(())
    }

    fn add_way(
        &self,
        learnt: &Learnt,
        (goal, way): (usize, usize),
        step: usize,
        case: &mut Case,
        to: &mut Vec<Intention>,
    ) -> Result<()> {
        let way = &self.dialogue.goals[goal].ways[way];
        case.files.extend(way.files.iter().map(|(name, path)| (name.clone(), self.laid[path.as_str()].clone())));
        way.script.split(';').try_for_each(|line| self.add_line(learnt, line, step, case, to))
    }
}
