//! Plays and compares all the graded cases of one program.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use super::Grader;
use super::runs::Runs;
use crate::build::Program;
use crate::grade::compare::Compared;
use crate::grade::values::Subject;
use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::play::{Session, Stage};
use crate::support::error::{Error, Result};
use crate::support::sync::lock;

/// A run that prints more bytes than this may take megabytes to compare.
const FLOOD: usize = 64 << 10;

/// A program's cases are normally played one at a time. If one case is still running at two checks this far apart, more
/// threads help. Otherwise a program that spins would keep one core busy long after the rest of the class is done.
const SLOW: Duration = Duration::from_millis(200);

/// The comparison of each case, and whether any run was stopped by the wall-clock limit.
type Shown = (BTreeMap<String, Compared>, bool);

/// Transcripts that are compared in place of real runs, by the name of their case. They are never cached.
pub type StandIns = BTreeMap<String, Transcript>;

struct Playing<'a> {
    grader: &'a Grader,
    stage: Stage<'a>,
    runs: Mutex<Runs<'a>>,
    stand_ins: &'a StandIns,
    shown: Mutex<Shown>,
}

/// The runs of `program` that the cache holds.
pub fn stored_runs<'a>(grader: &'a Grader, program: &Program, settled: Option<&toml::Table>) -> Result<Runs<'a>> {
    let key = grader.conditions(&grader.session(settled)?.key()).part(program.key());
    let mut runs = Runs::open(&grader.cache, key.finish());
    // How a program with prompts of its own is followed depends on all the cases, and not only on the one that is run.
    if let Some(followed) = grader.followed() {
        runs.keep_unless_changed(&followed.key, |key, run| {
            let mut cases = grader.cases.iter().filter(|(_, own)| key.starts_with(own));
            cases.next().is_some_and(|(case, _)| followed.questions.is_asked_alike(&case.name, run))
        });
    }
    Ok(runs)
}

pub fn play_all(grader: &Grader, program: &Program, settled: Option<&toml::Table>) -> Result<Shown> {
    let shown = play_and_compare(grader, program, settled, &StandIns::new())?;
    check_draws(grader, program, &shown.0)?;
    Ok(shown)
}

pub fn play_and_compare(
    grader: &Grader,
    program: &Program,
    settled: Option<&toml::Table>,
    stand_ins: &StandIns,
) -> Result<Shown> {
    let session = grader.session(settled)?;
    let runs = stored_runs(grader, program, settled)?.into();
    let playing = Playing { grader, stage: grader.stage(program, &[]), runs, stand_ins, shown: Mutex::default() };
    let mut cases = grader.cases.iter();
    // What a player learns in the first case serves all the others.
    if let Some((case, key)) = session.learns().then(|| cases.next()).flatten() {
        playing.compare(case, playing.run(&session, case, key)?);
    }
    let cases = Mutex::new(cases);
    let next = || {
        let case = lock(&cases).next();
        case.map(|(case, key)| Ok((case, playing.run(&session, case, key)?))).transpose()
    };
    // A helper that meets a flood of output passes it to the main thread and stops. Comparing a flood takes much
    // memory, so only one thread does it.
    let help = |is_wanted: bool, over: Receiver<()>| -> Result<_> {
        let (mut left, mut is_wanted) = (None, is_wanted);
        while !is_wanted && over.recv_timeout(SLOW) == Err(RecvTimeoutError::Timeout) {
            let now = lock(&cases).len();
            is_wanted = left.replace(now) == Some(now);
        }
        while let Some((case, transcript)) = if is_wanted { next()? } else { None } {
            if transcript.turns.iter().map(|turn| turn.output.len() + turn.errors.len()).sum::<usize>() > FLOOD {
                return Ok(Some((case, transcript)));
            }
            playing.compare(case, transcript);
        }
        Ok(None)
    };
    thread::scope(|scope| -> Result<()> {
        let most =
            if grader.at_once > 1 { grader.at_once } else { grader.most_at_once().min(rayon::current_num_threads()) };
        let most = most.min(lock(&cases).len());
        let start = |number: usize| {
            let (running, over) = mpsc::channel();
            let helper = thread::Builder::new().spawn_scoped(scope, move || help(number < grader.at_once, over));
            Some((running, helper.ok()?))
        };
        let (running, helpers): (Vec<_>, Vec<_>) = (1..most).filter_map(start).unzip();
        while let Some((case, transcript)) = next()? {
            playing.compare(case, transcript);
        }
        drop(running);
        for helper in helpers {
            let flood = helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
            flood.into_iter().for_each(|(case, transcript)| playing.compare(case, transcript));
        }
        Ok(())
    })?;
    lock(&playing.runs).save()?;
    let mut shown = playing.shown.into_inner().unwrap_or_else(PoisonError::into_inner);
    grader.comparer().conclude(
        &grader.assignment,
        &mut shown.0,
        Subject { strings: program.strings.as_deref(), answers: Some(&grader.answers) },
    );
    Ok(shown)
}

/// Fails if a program that draws random numbers differs from snapshots that the reference itself no longer matches.
/// That happens when they were recorded with other draws, and it is no fault of the student's.
fn check_draws(grader: &Grader, program: &Program, shown: &BTreeMap<String, Compared>) -> Result<()> {
    let differs = |shown: &BTreeMap<String, Compared>| shown.values().any(|case| !case.differences.is_empty());
    if !program.draws || grader.assignment.referee.is_some() || !differs(shown) {
        return Ok(());
    }
    // A students' copy has no reference, and this machine may lack the reference's compiler.
    let Ok(reference) = grader.reference(None) else { return Ok(()) };
    if reference.draws && differs(&play_and_compare(grader, &reference, None, &StandIns::new())?.0) {
        let called = crate::support::escape::shell(&grader.assignment.called);
        return Err(Error::input("the reference no longer draws the random numbers that its snapshots hold").help(
            format!("run `framegrade record {called}` again, and accept the new snapshots with `framegrade review`"),
        ));
    }
    Ok(())
}

impl Playing<'_> {
    /// The run of a case: from the cache, or played now.
    fn run(&self, session: &Session<'_>, case: &Case, key: &str) -> Result<Transcript> {
        if let Some(cached) = lock(&self.runs).get(key).or_else(|| self.stand_ins.get(&case.name).cloned()) {
            return Ok(cached);
        }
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
