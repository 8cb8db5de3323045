//! Makes up the next input, by playing the reference: lines that it accepts are kept, and most others dropped.

use fastrand::Rng;

use super::lines::{self, LineGenerator, Template};
use super::novelty::StartingPoints;
use super::repetition;
use crate::build::Program;
use crate::grade::compare::Reading;
use crate::grade::search::{ProbeInput, Tester};
use crate::model::assignment::{Pattern, ProbeFile, ProbeSettings, TWIN};
use crate::model::transcript::{Ending, Input, Transcript, Turn};
use crate::play::{Choice, Player, Session, Stage};
use crate::sandbox::ForkServers;
use crate::support::error::{Error, Result};
use crate::support::files::{File, Files};

/// How many lines are tried on the reference in one game, and how long a script gets.
const TRIES: std::ops::Range<usize> = 4..36;
const LONGEST_SCRIPT: usize = 60;
/// If lines are chosen without seeing prompts, refused ones cannot be dropped, so the number of lines is divided by
/// this.
const UNGUIDED_DIVISOR: usize = 4;
/// How many times to draw, at most, to get a line that the reference has not just refused.
const REDRAWS: usize = 8;
/// One refused line in this many is kept.
const KEPT_REFUSAL_ODDS: u8 = 6;
/// One game in this many repeats some lines many times, and then tries only a few more.
const REPEATING_ODDS: u8 = 5;

/// The search for input that shows something new.
pub struct Explorer<'a> {
    tester: &'a Tester<'a>,
    line_generator: LineGenerator<'a>,
    file_generators: Vec<(&'a ProbeFile, FileGenerator<'a>)>,
    session: Session<'a>,
    fork_servers: ForkServers,
    /// The cases that have not been played yet.
    cases: std::vec::IntoIter<ProbeInput>,
    starts: Vec<ProbeInput>,
    starting_points: StartingPoints,
    /// If true, each line is chosen for the prompt that the reference shows. If false, the whole script is drawn
    /// beforehand.
    chooses_at_prompts: bool,
    rng: Rng,
}

enum FileGenerator<'a> {
    Text(Template<'a>),
    Command(Box<Program>),
}

impl<'a> Explorer<'a> {
    pub fn new(tester: &'a Tester<'a>, seed: u64) -> Result<Self> {
        let (grader, assignment) = (tester.grader, &tester.grader.assignment);
        let generator = |file: &'a ProbeFile| match (&file.text, &file.command) {
            (Some(text), None) => Ok((file, FileGenerator::Text(Template::new(text, assignment)?))),
            (None, Some(command)) => {
                Ok((file, FileGenerator::Command(Box::new(Program::from_command(&assignment.command(command))?))))
            }
            _ => Err(assignment
                .error_at(&file.name, "a generated file needs either `text` or `command`")
                .help("give one of them")),
        };
        let cases = assignment.cases.values().filter(|case| tester.starts_from(case) && !case.name.ends_with(TWIN));
        let starts: Vec<ProbeInput> =
            cases.map(|case| ProbeInput { case: case.clone(), generated: Files::new() }).collect();
        let mut turns = grader.snapshots().values().flatten().flat_map(|run| &run.turns);
        Ok(Self {
            tester,
            line_generator: LineGenerator::new(assignment, grader.snapshots())?,
            file_generators: assignment.probe.files.iter().map(generator).collect::<Result<_>>()?,
            session: grader.session(None)?,
            fork_servers: ForkServers::default(),
            cases: starts.clone().into_iter(),
            starts,
            starting_points: StartingPoints::default(),
            chooses_at_prompts: assignment.is_scripted() && turns.all(|turn| turn.rule.is_none()),
            rng: Rng::with_seed(seed),
        })
    }

    /// Leaves out the cases themselves, which are otherwise the first inputs.
    pub fn past_the_cases(self) -> Self {
        Self { cases: Vec::new().into_iter(), ..self }
    }

    /// The next input, with what the reference should print for it; `None` if this try gave no valid input.
    pub fn next(&mut self) -> Result<Option<(ProbeInput, Reading)>> {
        let assignment = &self.tester.grader.assignment;
        let (mut input, repeated, tries) = match self.cases.next() {
            Some(case) => (case, Vec::new(), 0),
            None if assignment.referee.is_none() && self.rng.u8(..REPEATING_ODDS) == 0 => {
                let case = self.rng.choice(&self.starts).filter(|_| self.rng.bool()).cloned();
                let mut input = case.map_or_else(|| self.start(), Ok)?;
                let fixed = usize::from(assignment.dialogue.is_some());
                let repeated = repetition::insert(&mut input.case.script, fixed, &self.line_generator, &mut self.rng);
                (input, repeated, TRIES.start)
            }
            None => (self.start()?, Vec::new(), self.rng.usize(TRIES)),
        };
        let transcript = if self.chooses_at_prompts {
            self.play_and_extend(&mut input, repeated, tries)?
        } else {
            input.case.script.extend(repeated);
            self.add_random_lines(&mut input.case.script, tries.div_ceil(UNGUIDED_DIVISOR));
            self.tester.expected(&input, &self.session)?
        };
        let Some(reading) = transcript.map(|transcript| self.tester.grader.comparer().read(transcript)) else {
            return Ok(None);
        };
        let last = input.case.script.iter().position(|line| self.line_generator.is_last(line));
        let over = usize::from(reading.transcript.ending != Ending::Waiting);
        let open_steps = last.map_or(usize::MAX, |line| line + 1).min(reading.steps.len().saturating_sub(over));
        self.starting_points.add(&input, &reading.steps[..open_steps]);
        Ok(Some((input, reading)))
    }

    /// Adds up to `most` lines to a script, without seeing a prompt.
    fn add_random_lines(&mut self, script: &mut Vec<String>, most: usize) {
        for _ in 0..most {
            if script.last().is_none_or(|line| !self.line_generator.is_last(line)) {
                script.extend(self.line_generator.draw(None, script, &mut self.rng));
            }
        }
    }

    /// The start of the next game: the script of a run that showed something rare, or an empty one.
    fn start(&mut self) -> Result<ProbeInput> {
        let assignment = &self.tester.grader.assignment;
        let refereed = assignment.referee.is_some();
        let kept = self
            .starting_points
            .pick(&mut self.rng)
            .filter(|kept| kept.case.script.len() < LONGEST_SCRIPT && !refereed && self.rng.u8(..3) > 0);
        if let Some(kept) = kept {
            return Ok(kept.clone());
        }
        let mut input =
            self.rng.choice(&self.starts).ok_or_else(|| Error::input("the assignment has no cases"))?.with_script(&[]);
        if refereed {
            input.case.settings.seed = Some(self.rng.u64(1..1_000_000));
        }
        if assignment.dialogue.is_some() {
            // A script of intentions begins by starting the game.
            input.case.script.extend(assignment.cases[&input.case.name].script.first().cloned());
        }
        for (file, generator) in &self.file_generators {
            if self.rng.u8(..5) > 0 {
                let content = generate(self.tester, file, generator, &mut self.rng)?;
                input.add_file(&file.name, content)?;
            }
        }
        Ok(input)
    }

    /// Plays the script, then the `repeated` lines, then `tries` random ones. The script becomes the lines that were
    /// typed, without most of those that the reference refused.
    fn play_and_extend(
        &mut self,
        input: &mut ProbeInput,
        repeated: Vec<String>,
        tries: usize,
    ) -> Result<Option<Transcript>> {
        let given = input.case.script.len() + repeated.len();
        let settings = &self.tester.grader.assignment.probe;
        let mut player = RandomPlayer {
            line_generator: &self.line_generator,
            settings,
            rng: &mut self.rng,
            input,
            repeated: repeated.into_iter(),
            tries,
            typed: None,
            accepted_lines: input.case.script.clone(),
            refused_lines: Vec::new(),
            ended: false,
        };
        let stage = Stage { fork_servers: Some(&self.fork_servers), ..self.tester.reference_stage() };
        let mut transcript = stage.play(&input.case, &mut player)?;
        transcript.turns.retain(|turn| {
            turn.input.is_none()
                || !(output_matches(&settings.open, turn)
                    || (turn.step > given
                        && output_matches(&settings.refused, turn)
                        && self.rng.u8(..KEPT_REFUSAL_ODDS) > 0))
        });
        transcript.turns.iter_mut().enumerate().for_each(|(step, turn)| turn.step = step);
        let typed = transcript
            .turns
            .iter()
            .filter_map(|turn| if let Some(Input::Line(line)) = &turn.input { Some(line.clone()) } else { None });
        input.case.script = typed.collect();
        Ok(self.tester.is_valid(&transcript).then_some(transcript))
    }
}

fn generate(tester: &Tester<'_>, file: &ProbeFile, generator: &FileGenerator<'_>, rng: &mut Rng) -> Result<File> {
    let program = match generator {
        FileGenerator::Text(template) => return Ok(File::new(template.fill(&template.pick(rng)))),
        FileGenerator::Command(program) => program,
    };
    let (sandbox, seed) = (&tester.grader.sandbox, rng.u32(..1 << 31));
    let folder = sandbox.scratch()?;
    let mut launch = program.launch(folder.path(), seed.into());
    launch.argv.push(seed.to_string().into());
    let heard = sandbox.run(&launch)?;
    match heard.ended {
        Some(Ending::Exited(0)) => Ok(File::new(heard.output)),
        ending => {
            let message = format!("the command that generates this file {}", ending.unwrap_or(Ending::Waiting));
            Err(tester
                .grader
                .assignment
                .error_at(&file.name, message)
                .help(format!("try it by hand, with the seed {seed}")))
        }
    }
}

/// Whether a turn's output matches a pattern of the settings.
pub fn output_matches(pattern: &Option<Pattern>, turn: &Turn) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(&turn.output)))
}

/// A player that types a script and then goes on with lines drawn for each prompt.
struct RandomPlayer<'a, 'g> {
    line_generator: &'a LineGenerator<'g>,
    settings: &'a ProbeSettings,
    rng: &'a mut Rng,
    input: &'a ProbeInput,
    /// These are typed before any random line. One that does not fit the prompt is skipped.
    repeated: std::vec::IntoIter<String>,
    tries: usize,
    typed: Option<String>,
    accepted_lines: Vec<String>,
    /// The lines that the reference has refused since it last accepted one.
    refused_lines: Vec<String>,
    ended: bool,
}

impl RandomPlayer<'_, '_> {
    fn next_random_line(&mut self, last: &Turn) -> Option<String> {
        if let Some(typed) = self.typed.take() {
            let is_open = output_matches(&self.settings.open, last);
            if !is_open && self.line_generator.is_last(&typed) {
                self.tries = 0;
            } else if is_open || output_matches(&self.settings.refused, last) {
                self.refused_lines.push(typed);
            } else {
                self.accepted_lines.push(typed);
                self.refused_lines.clear();
            }
        }
        let prompt = lines::prompt(&last.output);
        if let Some(line) = self.repeated.find(|line| self.line_generator.fits_prompt(&prompt, line)) {
            return Some(line);
        }
        self.tries = self.tries.checked_sub(1)?;
        let mut draw = || self.line_generator.draw(Some(&prompt), &self.accepted_lines, self.rng);
        self.typed = (0..REDRAWS).filter_map(|_| draw()).find(|line| !self.refused_lines.contains(line));
        self.typed.clone()
    }
}

impl Player for RandomPlayer<'_, '_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let Some(last) = turns.last().filter(|_| !self.ended) else { return Ok(None) };
        let line = self.input.case.script.get(last.step).cloned().or_else(|| self.next_random_line(last));
        self.ended = line.is_none();
        let input = line.map(Input::Line).or((self.input.case.settings.end_input == Some(true)).then_some(Input::End));
        Ok(input.map(|input| Choice { input, step: last.step + 1, rule: None }))
    }

    fn finish(&mut self, _: &mut Transcript) -> Result<()> {
        Ok(())
    }
}
