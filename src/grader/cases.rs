//! Plays and compares all the graded cases of one program.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::Grader;
use super::runs::Runs;
use crate::assignment::Case;
use crate::build::Program;
use crate::compare::Compared;
use crate::error::Result;
use crate::play::{Session, Stage};
use crate::transcript::{Ending, Limit, Transcript};

/// A program that runs out of time before its first input in this many cases in a row is not started again.
const HOPELESS: usize = 3;

/// What each case shows, and whether the clock on the wall ended any.
type Shown = (BTreeMap<String, Compared>, bool);

struct Playing<'a> {
    grader: &'a Grader,
    stage: Stage<'a>,
    runs: Mutex<Runs<'a>>,
    shown: Mutex<Shown>,
}

pub fn play_all(grader: &Grader, program: &Program, settled: Option<&toml::Table>) -> Result<Shown> {
    let mut session = grader.session(settled)?;
    let runs = Runs::open(&grader.cache, grader.conditions(&session.key()).part(program.key()).finish()).into();
    let playing = Playing { grader, stage: grader.stage(program, &[]), runs, shown: Mutex::default() };
    let mut cases = grader.cases.iter();
    let hopeless = playing.opening(&mut session, &mut cases)?;
    let cases = Mutex::new(cases);
    let rest = |session| playing.rest(session, &cases, hopeless.as_ref());
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || rest(grader.session(settled)?)).ok();
        let others: Vec<_> = (1..grader.at_once).filter_map(spawn).collect();
        rest(session)?;
        others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })?;
    lock(&playing.runs).save()?;
    Ok(playing.shown.into_inner().unwrap_or_else(PoisonError::into_inner))
}

type Cases<'a> = std::slice::Iter<'a, (Case, String)>;

impl Playing<'_> {
    /// Plays cases until the program gets going in one. If it is hopeless, returns the first run.
    fn opening(&self, session: &mut Session<'_>, cases: &mut Cases<'_>) -> Result<Option<Transcript>> {
        let mut first = None;
        for (case, key) in cases.take(HOPELESS) {
            let transcript = self.cached(key).map_or_else(|| self.play(session, case, key), Ok)?;
            if !never_got_going(&transcript) {
                self.compare(case, transcript);
                return Ok(None);
            }
            first.get_or_insert_with(|| transcript.clone());
            self.compare(case, transcript);
        }
        Ok(first)
    }

    /// Takes cases until none is left. Other threads may do the same.
    fn rest(&self, mut session: Session<'_>, cases: &Mutex<Cases<'_>>, hopeless: Option<&Transcript>) -> Result<()> {
        for (case, key) in std::iter::from_fn(|| lock(cases).next()) {
            let as_first = hopeless.filter(|_| case.settings.args == self.grader.cases[0].0.settings.args);
            let known = self.cached(key).or_else(|| Some(Transcript { unread: case.script.len(), ..as_first?.clone() }));
            self.compare(case, known.map_or_else(|| self.play(&mut session, case, key), Ok)?);
        }
        Ok(())
    }

    fn cached(&self, key: &str) -> Option<Transcript> {
        lock(&self.runs).get(key)
    }

    fn play(&self, session: &mut Session<'_>, case: &Case, key: &str) -> Result<Transcript> {
        let played = session.play(&self.stage, case)?;
        lock(&self.runs).put(key, &played)?;
        Ok(played)
    }

    fn compare(&self, case: &Case, transcript: Transcript) {
        let unstable = transcript.ending == Ending::Stopped(Limit::Wall);
        let compared = self.grader.comparer().compare(&self.grader.assignment, &case.name, transcript);
        let mut shown = lock(&self.shown);
        shown.0.insert(case.name.clone(), compared);
        shown.1 |= unstable;
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn never_got_going(transcript: &Transcript) -> bool {
    transcript.turns.len() == 1
        && transcript.verdicts.is_empty()
        && matches!(transcript.ending, Ending::Stopped(Limit::Cpu | Limit::Wall))
}
