//! Checks that the reference prints the same on every run.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Workers;
use super::grading::costs_points;
use crate::build::Program;
use crate::commands::review;
use crate::grade::Grader;
use crate::model::assignment::{Alternative, Case};
use crate::model::snapshot;
use crate::model::transcript::Transcript;
use crate::play::Session;
use crate::support::error::Result;
use crate::support::escape;
use crate::support::sync::lock;

/// Added to a case's seed. Each moves the program's clock to another second, hour, day and year.
const OTHER_SEEDS: [u64; 2] = [40_000_003, 123_456_790];

/// A case in which the reference does not always do the same.
#[derive(Debug, Clone)]
pub struct Instability {
    /// The name of its snapshot.
    pub case: String,
    /// The rest of the sentence "the output differs ...", followed by advice on what to do.
    pub cause: &'static str,
    /// The first lines that differ, one from each run.
    pub lines: (String, String),
}

const BETWEEN_RUNS: &str = "between two runs. Look for addresses, process ids, threads or uninitialised variables";
const FROM_SNAPSHOT: &str =
    "from its snapshot. If the reference was changed, run `framegrade record` and `framegrade review`";
const BY_SEED: &str = "at another time or with other random numbers, so a correct program may not match it. \
                       If students must draw the very same numbers, set `seed` under [run]";
const BY_REFEREE: &str = "with other random numbers, and then the referee finds fault with it";

/// Plays every graded case several times, for the reference and each alternative.
pub(super) fn check(grader: &Grader, workers: &Workers) -> Result<Vec<Instability>> {
    let assignment = &grader.assignment;
    let whose = std::iter::once(None).chain(assignment.alternatives.iter().map(Some));
    let programs = whose.map(|from| Ok((name_of(from), grader.reference(from)?)));
    let programs: HashMap<Option<&str>, Program> = programs.collect::<Result<_>>()?;
    let mut runs = Vec::new();
    for case in assignment.graded_cases() {
        let snapshots = grader.snapshots().get(&case.name).into_iter().flatten();
        runs.extend(assignment.recorded_from(&case.name).zip(snapshots).map(|(from, snapshot)| (case, from, snapshot)));
    }
    // Sessions are reused, since learning how to talk to a program takes many runs.
    let idle: Mutex<HashMap<Option<&str>, Vec<Session<'_>>>> = Mutex::default();
    let found = workers.map("reference", &runs, |&(case, from, snapshot)| {
        let used = lock(&idle).entry(name_of(from)).or_default().pop();
        let session = used.map_or_else(|| grader.session(None), Ok)?;
        let found = of_case(grader, &programs[&name_of(from)], &session, case, from, snapshot);
        lock(&idle).entry(name_of(from)).or_default().push(session);
        found
    })?;
    Ok(found.into_iter().flatten().collect())
}

fn name_of(from: Option<&Alternative>) -> Option<&str> {
    from.map(|alternative| alternative.name.as_str())
}

fn of_case(
    grader: &Grader,
    program: &Program,
    session: &Session<'_>,
    case: &Case,
    from: Option<&Alternative>,
    snapshot: &Transcript,
) -> Result<Option<Instability>> {
    // No fork server is used here. Its children would share whatever differs between real starts, such as addresses.
    let stage = grader.stage(program, from.map_or(&[], |alternative| &alternative.args));
    let differ = |cause, a: &Transcript, b: &Transcript| {
        let name = from.map_or(case.name.clone(), |alternative| format!("{}@{}", case.name, alternative.name));
        first_difference(a, b).map(|lines| Instability { case: name, cause, lines })
    };
    let (first, second) = (session.play_with(&stage, case)?, session.play_with(&stage, case)?);
    let found = differ(BETWEEN_RUNS, &first, &second).or_else(|| differ(FROM_SNAPSHOT, snapshot, &first));
    let is_refereed = grader.assignment.referee.is_some();
    if found.is_some() || case.settings.seed.is_some() && !is_refereed {
        return Ok(found);
    }
    for offset in OTHER_SEEDS {
        let mut reseeded = case.clone();
        reseeded.settings.seed = Some(case.seed().wrapping_add(offset));
        let other = session.play_with(&stage, &reseeded)?;
        let found = differ(if is_refereed { BY_REFEREE } else { BY_SEED }, &first, &other);
        if found.is_some() && (!is_refereed || costs_points(grader, &case.name, other)) {
            return Ok(found);
        }
    }
    Ok(None)
}

fn first_difference(a: &Transcript, b: &Transcript) -> Option<(String, String)> {
    if review::same(a, b) {
        return None;
    }
    let (a, b) = (snapshot::encode(a), snapshot::encode(b));
    let (mut a, mut b) = (a.lines(), b.lines());
    let shown = |line: Option<&str>| escape::line(&escape::shorten(line.unwrap_or(""), 160));
    loop {
        match (a.next(), b.next()) {
            (None, None) => return None,
            (a, b) if a != b => return Some((shown(a), shown(b))),
            _ => {}
        }
    }
}
