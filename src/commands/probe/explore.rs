//! Makes up the next input, by playing the reference: lines that it accepts are kept, and most others dropped.

use fastrand::Rng;

use super::novelty::Corpus;
use super::trial::Trials;
use super::vocabulary::{self, Template, Vocabulary};
use super::{Attempt, drill};
use crate::build::Program;
use crate::grade::compare::Reading;
use crate::model::assignment::{Pattern, ProbeFile, ProbeSettings, TWIN};
use crate::model::transcript::{Ending, Input, Transcript, Turn};
use crate::play::{Choice, Player, Session, Stage};
use crate::sandbox::Standbys;
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files};

/// How many lines are tried on the reference in one game, and how long a script gets.
const TRIES: std::ops::Range<usize> = 4..36;
const LONGEST_SCRIPT: usize = 60;
/// Where no line can be dropped for being refused, a game gets this many times fewer.
const BLIND_SHARE: usize = 4;
/// How often a line is drawn in search of one that has not just been refused.
const REDRAWS: usize = 8;
/// One refused line in this many is kept.
const REFUSALS: u8 = 6;
/// One game in this many repeats something, and then tries only a few lines more.
const DRILLS: u8 = 5;

/// The search for input that shows something new.
pub struct Explorer<'a> {
    trials: &'a Trials<'a>,
    vocabulary: Vocabulary<'a>,
    generators: Vec<(&'a ProbeFile, Generator<'a>)>,
    session: Session<'a>,
    standbys: Standbys,
    /// The cases that have not been played yet.
    cases: std::vec::IntoIter<Attempt>,
    starts: Vec<Attempt>,
    corpus: Corpus,
    /// Each line is chosen for the prompt that the reference shows. Otherwise the script is drawn beforehand.
    plays_along: bool,
    rng: Rng,
}

enum Generator<'a> {
    Text(Template<'a>),
    Command(Box<Program>),
}

impl<'a> Explorer<'a> {
    pub fn new(trials: &'a Trials<'a>, seed: u64) -> Result<Self> {
        let (grader, assignment) = (trials.grader, &trials.grader.assignment);
        let generator = |file: &'a ProbeFile| match (&file.text, &file.command) {
            (Some(text), None) => Ok((file, Generator::Text(Template::new(text, assignment)?))),
            (None, Some(command)) => {
                Ok((file, Generator::Command(Box::new(Program::from_command(&assignment.command(command))?))))
            }
            _ => Err(assignment
                .error_at(&file.name, "a generated file needs either `text` or `command`")
                .help("give one of them")),
        };
        let cases = assignment.cases.values().filter(|case| trials.starts_from(case) && !case.name.ends_with(TWIN));
        let starts: Vec<Attempt> = cases.map(|case| Attempt { case: case.clone(), generated: Files::new() }).collect();
        let mut turns = grader.snapshots().values().flatten().flat_map(|run| &run.turns);
        Ok(Self {
            trials,
            vocabulary: Vocabulary::new(assignment, grader.snapshots())?,
            generators: assignment.probe.files.iter().map(generator).collect::<Result<_>>()?,
            session: grader.session(None)?,
            standbys: Standbys::default(),
            cases: starts.clone().into_iter(),
            starts,
            corpus: Corpus::default(),
            plays_along: assignment.is_scripted() && turns.all(|turn| turn.rule.is_none()),
            rng: Rng::with_seed(seed),
        })
    }

    /// The next input, with what the reference should print for it; `None` if this try gave no valid input.
    pub fn next(&mut self) -> Result<Option<(Attempt, Reading)>> {
        let assignment = &self.trials.grader.assignment;
        let (mut attempt, drilled, tries) = match self.cases.next() {
            Some(case) => (case, Vec::new(), 0),
            None if assignment.referee.is_none() && self.rng.u8(..DRILLS) == 0 => {
                let case = self.rng.choice(&self.starts).filter(|_| self.rng.bool()).cloned();
                let mut attempt = case.map_or_else(|| self.start(), Ok)?;
                let fixed = usize::from(assignment.dialogue.is_some());
                let drilled = drill::of(&mut attempt.case.script, fixed, &self.vocabulary, &mut self.rng);
                (attempt, drilled, TRIES.start)
            }
            None => (self.start()?, Vec::new(), self.rng.usize(TRIES)),
        };
        let transcript = if self.plays_along {
            self.play_along(&mut attempt, drilled, tries)?
        } else {
            attempt.case.script.extend(drilled);
            self.draw_blindly(&mut attempt.case.script, tries.div_ceil(BLIND_SHARE));
            self.trials.expected(&attempt, &self.session)?
        };
        let Some(reading) = transcript.map(|transcript| self.trials.grader.comparer().read(transcript)) else {
            return Ok(None);
        };
        let last = attempt.case.script.iter().position(|line| self.vocabulary.is_last(line));
        let over = usize::from(reading.transcript.ending != Ending::Waiting);
        let open_steps = last.map_or(usize::MAX, |line| line + 1).min(reading.steps.len().saturating_sub(over));
        self.corpus.add(&attempt, &reading.steps[..open_steps]);
        Ok(Some((attempt, reading)))
    }

    /// Adds up to `most` lines to a script, without seeing a prompt.
    fn draw_blindly(&mut self, script: &mut Vec<String>, most: usize) {
        for _ in 0..most {
            if script.last().is_none_or(|line| !self.vocabulary.is_last(line)) {
                script.extend(self.vocabulary.draw(None, script, &mut self.rng));
            }
        }
    }

    /// Where a game starts: from a run that showed something rare, or afresh.
    fn start(&mut self) -> Result<Attempt> {
        let assignment = &self.trials.grader.assignment;
        let refereed = assignment.referee.is_some();
        let kept = self
            .corpus
            .pick(&mut self.rng)
            .filter(|kept| kept.case.script.len() < LONGEST_SCRIPT && !refereed && self.rng.u8(..3) > 0);
        if let Some(kept) = kept {
            return Ok(kept.clone());
        }
        let mut attempt =
            self.rng.choice(&self.starts).ok_or_else(|| Error::input("the assignment has no cases"))?.with_script(&[]);
        if refereed {
            attempt.case.settings.seed = Some(self.rng.u64(1..1_000_000));
        }
        if assignment.dialogue.is_some() {
            // A script of intentions begins by starting the game.
            attempt.case.script.extend(assignment.cases[&attempt.case.name].script.first().cloned());
        }
        for (file, generator) in &self.generators {
            if self.rng.u8(..5) > 0 {
                let content = generate(self.trials, file, generator, &mut self.rng)?;
                attempt.add_file(&file.name, content)?;
            }
        }
        Ok(attempt)
    }

    /// Plays the script, the `drilled` lines and `tries` more, and leaves in it those that are worth playing again.
    fn play_along(&mut self, attempt: &mut Attempt, drilled: Vec<String>, tries: usize) -> Result<Option<Transcript>> {
        let given = attempt.case.script.len() + drilled.len();
        let settings = &self.trials.grader.assignment.probe;
        let mut player = Improviser {
            vocabulary: &self.vocabulary,
            settings,
            rng: &mut self.rng,
            attempt,
            drilled: drilled.into_iter(),
            tries,
            typed: None,
            worked: attempt.case.script.clone(),
            idle: Vec::new(),
            ended: false,
        };
        let stage = Stage { standbys: Some(&self.standbys), ..self.trials.reference_stage() };
        let mut transcript = stage.play(&attempt.case, &mut player)?;
        transcript.turns.retain(|turn| {
            turn.input.is_none()
                || !(says(&settings.open, turn)
                    || (turn.step > given && says(&settings.refused, turn) && self.rng.u8(..REFUSALS) > 0))
        });
        transcript.turns.iter_mut().enumerate().for_each(|(step, turn)| turn.step = step);
        let typed = transcript
            .turns
            .iter()
            .filter_map(|turn| if let Some(Input::Line(line)) = &turn.input { Some(line.clone()) } else { None });
        attempt.case.script = typed.collect();
        Ok(self.trials.is_valid(&transcript).then_some(transcript))
    }
}

fn generate(trials: &Trials<'_>, file: &ProbeFile, generator: &Generator<'_>, rng: &mut Rng) -> Result<File> {
    let program = match generator {
        Generator::Text(template) => return Ok(File::new(template.fill(&template.pick(rng)))),
        Generator::Command(program) => program,
    };
    let (sandbox, seed) = (&trials.grader.sandbox, rng.u32(..1 << 31));
    let folder = sandbox.scratch()?;
    let mut launch = program.launch(folder.path(), seed.into());
    launch.argv.push(seed.to_string().into());
    let heard = sandbox.run(&launch)?;
    match heard.ended {
        Some(Ending::Exited(0)) => Ok(File::new(heard.output)),
        ending => {
            let message = format!("the command that generates this file {}", ending.unwrap_or(Ending::Waiting));
            Err(trials
                .grader
                .assignment
                .error_at(&file.name, message)
                .help(format!("try it by hand, with the seed {seed}")))
        }
    }
}

/// Whether a turn's output matches a pattern of the settings.
pub fn says(pattern: &Option<Pattern>, turn: &Turn) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(&turn.output)))
}

/// A player that types a script and then goes on with lines drawn for each prompt.
struct Improviser<'a, 'g> {
    vocabulary: &'a Vocabulary<'g>,
    settings: &'a ProbeSettings,
    rng: &'a mut Rng,
    attempt: &'a Attempt,
    /// Typed first, each where it suits the prompt.
    drilled: std::vec::IntoIter<String>,
    tries: usize,
    typed: Option<String>,
    worked: Vec<String>,
    /// The lines that changed nothing since the last that worked.
    idle: Vec<String>,
    ended: bool,
}

impl Improviser<'_, '_> {
    fn improvise(&mut self, last: &Turn) -> Option<String> {
        if let Some(typed) = self.typed.take() {
            let is_open = says(&self.settings.open, last);
            if !is_open && self.vocabulary.is_last(&typed) {
                self.tries = 0;
            } else if is_open || says(&self.settings.refused, last) {
                self.idle.push(typed);
            } else {
                self.worked.push(typed);
                self.idle.clear();
            }
        }
        let prompt = vocabulary::prompt(&last.output);
        if let Some(line) = self.drilled.find(|line| self.vocabulary.suits(&prompt, line)) {
            return Some(line);
        }
        self.tries = self.tries.checked_sub(1)?;
        let mut draw = || self.vocabulary.draw(Some(&prompt), &self.worked, self.rng);
        self.typed = (0..REDRAWS).filter_map(|_| draw()).find(|line| !self.idle.contains(line));
        self.typed.clone()
    }
}

impl Player for Improviser<'_, '_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let Some(last) = turns.last().filter(|_| !self.ended) else { return Ok(None) };
        let line = self.attempt.case.script.get(last.step).cloned().or_else(|| self.improvise(last));
        self.ended = line.is_none();
        let input =
            line.map(Input::Line).or((self.attempt.case.settings.end_input == Some(true)).then_some(Input::End));
        Ok(input.map(|input| Choice { input, step: last.step + 1, rule: None }))
    }

    fn finish(&mut self, _: &mut Transcript) -> Result<()> {
        Ok(())
    }
}
