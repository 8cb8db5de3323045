//! A player that asks a referee: a program of the assignment that sees each turn and gives the next input or verdicts.
//!
//! Each case has its own run of the referee, in its own sandbox. Whatever goes wrong with it is a fault of the grader.

pub mod protocol;

use std::time::Instant;

use self::protocol::Position;
use super::{Choice, Player, Stage};
use crate::build::{Builder, Program};
use crate::model::assignment::{Assignment, BuildSettings, Case, Limits, RefereeSettings};
use crate::model::transcript::{Ending, Transcript, Turn, Verdict};
use crate::sandbox::{Console, Launch, Process, ProcessOutput, Run};
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::files;

/// A referee may compute this many times as long as the program that it judges.
const CPU_FACTOR: f64 = 10.0;
/// What a referee may print in one case, in kilobytes.
const OUTPUT_KB: u64 = 16 << 10;
/// How many of the last lines of its standard error go into a fault's message.
const QUOTED_LINES: usize = 12;

/// An assignment's referee, ready to run.
pub struct Referee {
    program: Program,
}

impl Referee {
    /// Builds or finds the referee. The assignment's `[build]` is for submissions, and does not apply.
    pub fn prepare(settings: &RefereeSettings, assignment: &Assignment, builder: &Builder) -> Result<Self> {
        let Some(source) = &settings.source else {
            let words: Vec<String> = assignment.command(settings.command.as_deref().unwrap_or_default());
            return Ok(Self { program: Program::from_command(&words)? });
        };
        let build =
            builder.build(&files::read(&assignment.path(source))?, &BuildSettings::default(), &assignment.root)?;
        let program = build.program.map_err(|why| {
            assignment
                .error_at(source, format!("the referee does not build:\n{why}"))
                .help("correct the referee's source")
        })?;
        Ok(Self { program })
    }

    /// Changes whenever the referee's behaviour could.
    pub fn key(&self) -> String {
        self.program.key().into()
    }

    /// Plays one case, with the lines that the referee chooses.
    pub fn play(&self, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        let laid = case.files.clone().into_iter().chain(self.program.data_files().clone()).collect();
        let limits = Limits {
            cpu_seconds: stage.limits.cpu_seconds * CPU_FACTOR,
            wall_seconds: stage.limits.wall_seconds,
            output_kb: OUTPUT_KB,
            ..Limits::for_build()
        };
        let launch = Launch {
            limits: limits.clone(),
            console: Console::Pipes,
            stderr_apart: true,
            ..self.program.launch("".as_ref(), case.seed())
        };
        let is_unseen = stage.sandbox.needs_announcements() && !launch.announces;
        let Run { mut process, folder: _folder, .. } = stage.sandbox.start_among(&laid, launch)?;
        process.type_line(&protocol::start(case))?;
        let mut hearing = Hearing {
            process,
            is_unseen,
            case,
            limits: &limits,
            shown: Shown::default(),
            over: false,
            verdicts: Vec::new(),
            errors: Vec::new(),
        };
        stage.play(case, &mut hearing)
    }
}

/// One run of the referee.
struct Hearing<'a> {
    process: Process,
    /// The sandbox cannot tell when the referee waits, so the end of its line marks the end of its answer.
    is_unseen: bool,
    case: &'a Case,
    limits: &'a Limits,
    shown: Shown,
    /// The referee has said that the case is over.
    over: bool,
    verdicts: Vec<Verdict>,
    /// The referee's standard error.
    errors: Vec<u8>,
}

/// How much the referee has seen: the turns, and the bytes of the last one.
#[derive(Default)]
struct Shown {
    turns: usize,
    output: usize,
    errors: usize,
}

impl Hearing<'_> {
    /// Shows the referee what is new in the last of `turns`, and reads its answer.
    fn ask(&mut self, turns: &[Turn], ending: Ending) -> Result<Option<Choice>> {
        let Some(last) = turns.last() else { return Ok(None) };
        // A program that ends without reading its line adds to the turn before.
        let seen = if turns.len() == self.shown.turns { (self.shown.output, self.shown.errors) } else { (0, 0) };
        let rest = |bytes: &[u8], seen: usize| bytes.get(seen..).unwrap_or_default().to_vec();
        let new = Turn { output: rest(&last.output, seen.0), errors: rest(&last.errors, seen.1), ..Turn::default() };
        self.shown = Shown { turns: turns.len(), output: last.output.len(), errors: last.errors.len() };
        let at = Position { turn: turns.len() - 1, step: last.step, steps: self.case.script.len() };
        self.process.type_line(&protocol::turn(at.turn, &new, ending))?;
        let printed = self.hear()?;
        let mut answer = protocol::answer(&printed, at).map_err(|cause| {
            self.fault(&format!("answered `{}`, but {cause}", escape::shorten(escape::bytes(&printed).trim(), 200)))
        })?;
        self.verdicts.append(&mut answer.verdicts);
        self.over = answer.choice.is_none();
        Ok(answer.choice)
    }

    /// Reads the referee's answer: all that it prints until it has finished a line and waits, or has exited with code
    /// 0.
    fn hear(&mut self) -> Result<Vec<u8>> {
        let (mut printed, began) = (Vec::new(), Instant::now());
        loop {
            let heard = if self.is_unseen { self.process.next_line() } else { self.process.next_turn() };
            let ProcessOutput { output, errors, ended, exact } = heard?;
            printed.extend(output);
            self.errors.extend(errors);
            let said = !printed.trim_ascii().is_empty();
            match ended {
                Some(Ending::Exited(0)) if said => return Ok(printed),
                Some(Ending::Exited(0)) => return Err(self.fault("ended without an answer")),
                Some(ending) => return Err(self.fault(&ending.to_string())),
                None if said && printed.ends_with(b"\n") => return Ok(printed),
                None if exact || began.elapsed() > self.limits.wall() => {
                    return Err(
                        self.fault("waited for the next turn without an answer; it must print a line and flush it")
                    );
                }
                None => {}
            }
        }
    }

    /// An error that blames the referee. `what` is a phrase that follows "the referee".
    fn fault(&self, what: &str) -> Error {
        let errors = String::from_utf8_lossy(&self.errors);
        let lines: Vec<&str> = errors.lines().collect();
        let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].iter();
        let quoted: String = last.map(|line| format!("\n  | {}", escape::shorten(line, 600))).collect();
        let turn = self.shown.turns.saturating_sub(1);
        Error::grader(format!("in turn {turn} of the case `{}`, the referee {what}{quoted}", self.case.name))
            .help("the fault is in the assignment's referee or case, not in the submission; correct it and grade again")
    }
}

impl Player for Hearing<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        self.ask(turns, Ending::Waiting)
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        if !self.over {
            self.ask(&transcript.turns, transcript.ending)?;
        }
        transcript.verdicts = std::mem::take(&mut self.verdicts);
        Ok(())
    }
}
