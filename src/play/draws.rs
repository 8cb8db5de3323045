//! Gives a running program the answers to its requests for random values, and reads what it drew.

use std::borrow::Cow;

use crate::build::Program;
use crate::build::draws::{ANSWERS, CaseAnswers, DrawAnswer, LOG};
use crate::model::assignment::Case;
use crate::model::transcript::{Draw, DrawKind, Draws};
use crate::sandbox::Scratch;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// The most bytes of the log that are read. Our hooks never write more.
const LARGEST_LOG: u64 = 1 << 20;

/// Steers and watches the draws of one run.
pub struct Steerer<'a> {
    /// `None` if the program is neither steered nor watched.
    answers: Option<Cow<'a, CaseAnswers>>,
    step: usize,
    /// How many lines of the log have been read, or were written before a restart.
    lines_read: usize,
    draws: Vec<Draw>,
}

impl<'a> Steerer<'a> {
    /// Uses the answers that were worked out for this program and case, if there are any. Otherwise it uses the case's
    /// `=== draws` line.
    pub fn new(program: &'a Program, case: &Case) -> Self {
        let own = program.steering.as_ref().and_then(|steering| steering.get(&case.name));
        let is_watched = !case.calls && (program.steering.is_some() || !case.draws.is_empty());
        let as_written = || {
            let answer = |word: &String| DrawAnswer { request: String::new(), value: word.clone(), repeats: false };
            Cow::Owned(CaseAnswers::from([(0, case.draws.iter().map(answer).collect())]))
        };
        Self {
            answers: is_watched.then(|| own.map_or_else(as_written, Cow::Borrowed)),
            step: 0,
            lines_read: case.files.get(LOG).map_or(0, |log| log.text().lines().count()),
            draws: Vec::new(),
        }
    }

    /// Adds the file with the first answers to the working folder. After a restart, the file that the earlier run left
    /// is kept.
    pub fn lay(&self, files: &mut Files) {
        if self.answers.is_some() {
            files.entry(ANSWERS.into()).or_insert_with(|| File::new(self.answers_from(0).unwrap_or_default()));
        }
    }

    /// Call before typing a line that serves `step`.
    pub fn begin_step(&mut self, step: usize, folder: &Scratch) -> Result<()> {
        if step == self.step {
            return Ok(());
        }
        self.read_log(folder)?;
        self.step = step;
        self.answers_from(step).map_or(Ok(()), |text| folder.overwrite(ANSWERS, text.as_bytes()))
    }

    /// All that the program drew.
    pub fn finish(mut self, folder: &Scratch) -> Result<Draws> {
        self.read_log(folder)?;
        self.draws.truncate(Draws::MOST);
        Ok(Draws(self.draws))
    }

    fn answers_from(&self, step: usize) -> Option<String> {
        Some(self.answers.as_ref()?.get(&step)?.iter().map(ToString::to_string).collect())
    }

    fn read_log(&mut self, folder: &Scratch) -> Result<()> {
        if self.answers.is_none() || self.draws.len() >= Draws::MOST {
            return Ok(());
        }
        let log = folder.read(LOG, LARGEST_LOG)?.unwrap_or_default();
        for line in String::from_utf8_lossy(&log).lines().skip(self.lines_read) {
            self.lines_read += 1;
            self.draws.extend(parse(line, self.step));
        }
        Ok(())
    }
}

fn parse(line: &str, step: usize) -> Option<Draw> {
    let mut fields = line.split('\t');
    let [kind, low, count] = fields.next()?.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some(Draw {
        step,
        kind: DrawKind::ALL.into_iter().find(|known| known.name() == kind)?,
        low: low.parse().ok()?,
        count: count.parse().ok()?,
        value: fields.next()?.into(),
        indices: fields.next().unwrap_or_default().split(' ').filter_map(|index| index.parse().ok()).collect(),
        options: fields.map(Into::into).collect(),
        outcomes: None,
        is_idle: false,
    })
}
