//! Searches for input on which a program differs from the reference in something that the rubric grades.
//!
//! [`explore`] makes up input by playing the reference, [`trial`] tries it on the program, and a find is shrunk.
//! Nothing here changes a grade.

mod cover;
mod drill;
mod explore;
mod novelty;
mod report;
mod save;
mod trial;
mod vocabulary;

use std::path::Path;
use std::time::{Duration, Instant};

pub use cover::{Cover, for_class, for_survivors};
use explore::Explorer;
pub use report::afterword;
pub use save::{new_script, save};
use trial::{Subject, Trials};

use crate::build::Program;
use crate::course::intake;
use crate::grade::Grader;
use crate::grade::compare::Compared;
use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Limit};
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files};

/// The most shorter scripts that are tried for one find.
const MOST_SHRINKS: usize = 400;

/// How long a search goes on.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    pub time: Duration,
    /// Stop after this many games, however long they take; the search then repeats exactly.
    pub games: Option<usize>,
}

/// An input: a case, and those of its files that were generated, by the names under which they are stored.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub case: Case,
    generated: Files,
}

/// An input on which a program differs, and how.
#[derive(Debug, Clone)]
pub struct Find {
    pub attempt: Attempt,
    pub compared: Compared,
}

/// What came of a search.
#[derive(Debug, Clone)]
pub struct Search {
    pub find: Option<Find>,
    /// How many inputs were played on the program, not counting those of shrinking.
    pub games: usize,
    pub time: Duration,
}

impl Attempt {
    fn with_script(&self, script: &[String]) -> Self {
        let mut attempt = self.clone();
        attempt.case.script = script.to_vec();
        attempt
    }

    fn add_file(&mut self, name: &str, file: File) -> Result<()> {
        self.generated.insert(name.to_owned(), file.clone());
        crate::load::cases::lay_over(&mut self.case.files, name, file)
    }
}

/// Builds a submission and searches for input on which it differs.
pub fn submission(grader: &Grader, path: &Path, budget: Budget) -> Result<Search> {
    let files = intake::submission(path, &grader.assignment.build.expected_names())?.files;
    let program = files.map_or_else(|why| Ok(Err(why)), |files| grader.build(&files).map(|build| build.program))?;
    let program = program.map_err(|why| {
        Error::input(format!("{} does not build:\n{why}", path.display())).help("mend it, then probe it again")
    })?;
    search(&Trials::new(grader)?, &program, budget)
}

fn search<'a>(trials: &'a Trials<'a>, program: &'a Program, budget: Budget) -> Result<Search> {
    let (mut explorer, mut subject) = (Explorer::new(trials, budget.seed)?, trials.subject(program)?);
    let (start, mut games, mut tries) = (Instant::now(), 0, 0);
    while budget
        .games
        .map_or_else(|| start.elapsed() < budget.time, |most| games < most && tries < most.saturating_mul(20))
    {
        tries += 1;
        let Some((attempt, expected)) = explorer.next()? else { continue };
        games += 1;
        if trials.suspects(&mut subject, &attempt, expected)?
            && let Some(compared) = trials.differs(&mut subject, &attempt)?
        {
            let time = start.elapsed();
            if let Some(find) = shrink(trials, &mut subject, Find { attempt, compared })? {
                return Ok(Search { find: Some(find), games, time });
            }
        }
    }
    if games == 0 {
        return Err(Error::input("the reference accepted no input that was tried, so nothing was compared")
            .help("allow more time, or check [probe] in assignment.toml"));
    }
    Ok(Search { find: None, games, time: start.elapsed() })
}

/// The find with no line or generated file left that it can do without; `None` if the program only needed its whole CPU time.
fn shrink(trials: &Trials<'_>, subject: &mut Subject<'_>, mut find: Find) -> Result<Option<Find>> {
    let first_step = find.compared.differences.values().map(|(difference, _)| difference.step).min().unwrap_or(0);
    let mut tries = 0;
    let mut try_without = |find: &mut Find, lines: std::ops::Range<usize>| -> Result<bool> {
        let mut script = find.attempt.case.script.clone();
        script.drain(lines);
        let attempt = find.attempt.with_script(&script);
        tries += 1;
        let differs = if tries <= MOST_SHRINKS { trials.differs(subject, &attempt)? } else { None };
        Ok(differs.map(|compared| *find = Find { attempt, compared }).is_some())
    };
    let length = |find: &Find| find.attempt.case.script.len();
    let whole = length(&find);
    if first_step < whole {
        try_without(&mut find, first_step..whole)?;
    }
    loop {
        let before = length(&find);
        for size in [before / 2, before / 4, 3, 2, 1].into_iter().filter(|size| *size > 0) {
            let mut start = 0;
            while start + size <= length(&find) {
                start += if try_without(&mut find, start..start + size)? { 0 } else { size.div_ceil(3) };
            }
        }
        if length(&find) == before {
            break;
        }
    }
    if !find.attempt.generated.is_empty() {
        let plain =
            Attempt { case: trials.grader.assignment.cases[&find.attempt.case.name].clone(), generated: Files::new() };
        let attempt = plain.with_script(&find.attempt.case.script);
        if let Some(compared) = trials.differs(subject, &attempt)? {
            find = Find { attempt, compared };
        }
    }
    let out_of_time = find
        .compared
        .view
        .as_ref()
        .is_some_and(|view| view.actual_ending.starts_with(&Ending::Stopped(Limit::Cpu).to_string()));
    if out_of_time && trials.stop_hurrying(subject) {
        return Ok(trials.differs(subject, &find.attempt)?.map(|compared| Find { compared, ..find }));
    }
    Ok(Some(find))
}
