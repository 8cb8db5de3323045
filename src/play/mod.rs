//! Plays a case: asks a player for each line, types it when the program waits, and keeps the transcript.

pub mod batch;
pub mod calls;
pub mod dialogue;
mod draws;
pub mod place;
pub mod referee;
mod restart;
mod script;
mod session;

pub use script::ScriptPlayer;
pub use session::{Players, Session};

use std::path::Path;

use self::draws::Steerer;
use crate::build::Program;
use crate::model::assignment::{Case, Limits};
use crate::model::transcript::{Ending, Input, Limit, Rule, Transcript, Turn};
use crate::sandbox::{Console, ForkServers, Launch, Process, ProcessOutput, Run, Sandbox, Scratch};
use crate::support::error::Result;
use crate::support::files;

/// The largest file that a criterion can look at.
const LARGEST_FILE: u64 = 4 << 20;

/// How much is kept of the turn in which a program was stopped for printing too much.
const FLOOD: usize = 32 << 10;

/// How often a program that reads on after the end of input is told again that it has ended.
const MOST_ENDS: usize = 20;

/// What a player wants typed next.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub input: Input,
    /// The step of the script that it serves.
    pub step: usize,
    /// The rule that chose this input, if it is not simply the step's line of the script.
    pub rule: Option<Rule>,
}

/// Whatever chooses the next line to type. A player never sees points or leniency.
pub trait Player {
    /// The next input for a program that waits after `turns`, or `None` to stop.
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>>;

    /// Whether Enter follows the line of this step.
    fn presses_enter(&self, _step: usize) -> bool {
        true
    }

    /// Adds what the player knows to the transcript of a run that is over.
    fn finish(&mut self, transcript: &mut Transcript) -> Result<()>;
}

/// A program, and where it is played.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub sandbox: &'a Sandbox,
    pub program: &'a Program,
    pub limits: &'a Limits,
    /// Arguments that go before the case's own.
    pub args: &'a [String],
    /// Makes repeated starts cheaper.
    pub fork_servers: Option<&'a ForkServers>,
}

impl Stage<'_> {
    /// Starts the program in a fresh folder with the case's files.
    fn start(&self, case: &Case, steerer: &Steerer<'_>) -> Result<Run> {
        let mut laid = self.program.data_files().clone();
        // A file that came with the submission must not pass for one that the program wrote.
        laid.retain(|name, _| !case.written.contains(name) && !case.files.keys().any(|own| files::collide(name, own)));
        laid.retain(|name, _| !case.settings.without.iter().any(|absent| files::collide(name, absent)));
        laid.extend(case.files.clone());
        steerer.lay(&mut laid);
        match self.fork_servers {
            Some(fork_servers) => fork_servers.start(self.sandbox, &laid, self.launch(case), case.hidden),
            None => self.sandbox.start_among(&laid, self.launch(case)),
        }
    }

    fn launch(&self, case: &Case) -> Launch {
        let settings = &case.settings;
        let mut launch = self.program.launch(Path::new(""), case.seed());
        launch.argv.extend(self.args.iter().chain(settings.args.iter().flatten()).map(Into::into));
        launch.env.extend(settings.env.clone());
        launch.has_fork_server &= !settings.env.contains_key("LD_PRELOAD");
        launch.limits = self.limits.clone();
        launch.console = if settings.pipes == Some(true) { Console::Pipes } else { Console::Terminal };
        launch.stderr_apart = settings.errors_apart == Some(true);
        launch
    }

    /// Runs one case to its end.
    pub fn play(&self, case: &Case, player: &mut dyn Player) -> Result<Transcript> {
        self.play_and_look(case, player, &mut |_| Ok(()))
    }

    /// The same, with a `look` at the folder as the program left it.
    pub fn play_and_look(
        &self,
        case: &Case,
        player: &mut dyn Player,
        look: &mut dyn FnMut(&Scratch) -> Result<()>,
    ) -> Result<Transcript> {
        let mut steerer = Steerer::new(self.program, case);
        let mut run = self.start(case, &steerer)?;
        let process = &mut run.process;
        let mut transcript = Transcript::new(Vec::new(), Ending::Waiting);
        let mut turn = Turn::default();
        loop {
            let mut heard = process.next_turn()?;
            transcript.inexact |= !heard.exact;
            add(&mut turn, &mut heard);
            if heard.ended.is_some() && turn.input.is_some() && process.last_line_unread() {
                add_to_last(&mut transcript, turn);
            } else {
                transcript.turns.push(turn);
            }
            let choice = if heard.ended.is_none() { player.choose(&transcript.turns)? } else { None };
            let Some(Choice { input, step, rule }) = choice else {
                transcript.ending = finish(process, heard, &mut transcript)?;
                break;
            };
            steerer.begin_step(step, &run.folder)?;
            match &input {
                Input::Line(line) if !player.presses_enter(step) => process.type_text(line)?,
                Input::Line(line) => process.type_line(line)?,
                Input::End => process.end_input()?,
            }
            turn = Turn { input: Some(input), step, rule, ..Turn::default() };
        }
        process.stop();
        transcript.draws = steerer.finish(&run.folder)?;
        place::check_room(run.folder.path(), self.limits, transcript.ending)?;
        transcript.inexact |= self.program.holds_back;
        if let (Ending::Stopped(Limit::Output), Some(last)) = (transcript.ending, transcript.turns.last_mut()) {
            last.output.truncate(FLOOD);
            last.errors.truncate(FLOOD);
        }
        for name in &case.written {
            transcript.files.extend(run.folder.read(name, LARGEST_FILE)?.map(|bytes| (name.clone(), bytes)));
        }
        place::hide(run.folder.path(), &mut transcript);
        // Record a file that the program made under nearly the right name, since that explains why the right one is
        // missing.
        let is_meant = |name: &String| {
            let is_new = !case.files.contains_key(name) && !self.program.data_files().contains_key(name);
            is_new && !case.written.contains(name) && case.written.iter().any(|wanted| files::is_nearly(name, wanted))
        };
        let meant = (!case.written.is_empty()).then(|| run.folder.names().find(is_meant)).flatten();
        transcript.files.extend(meant.map(|name| (name, Vec::new())));
        look(&run.folder)?;
        if let Some(fork_servers) = self.fork_servers {
            fork_servers.take_back(run);
        }
        player.finish(&mut transcript)?;
        Ok(transcript)
    }
}

fn add(turn: &mut Turn, heard: &mut ProcessOutput) {
    turn.output.append(&mut heard.output);
    turn.errors.append(&mut heard.errors);
}

/// Output that no typed line caused belongs to the turn before.
fn add_to_last(transcript: &mut Transcript, mut unread: Turn) {
    if let Some(last) = transcript.turns.last_mut() {
        last.output.append(&mut unread.output);
        last.errors.append(&mut unread.errors);
    }
}

/// How the run ended. Where turns are inexact, the last one may still be printing.
fn finish(process: &mut Process, mut heard: ProcessOutput, transcript: &mut Transcript) -> Result<Ending> {
    // A terminal waits again after each Ctrl-D, while a file stays at its end. So send Ctrl-D repeatedly, to let a
    // program that reads on behave as it would with a file.
    if let Some(last) =
        transcript.turns.last_mut().filter(|last| last.input == Some(Input::End) && heard.ended.is_none())
    {
        let mut longer = last.clone();
        for _ in 0..MOST_ENDS {
            process.end_input()?;
            heard = process.next_turn()?;
            add(&mut longer, &mut heard);
            if let Some(ending) = heard.ended {
                *last = longer;
                return Ok(ending);
            }
        }
    }
    if heard.ended.is_none() && transcript.inexact {
        heard = process.collect_late_output()?;
        if let Some(last) = transcript.turns.last_mut() {
            add(last, &mut heard);
        }
    }
    Ok(heard.ended.unwrap_or(Ending::Waiting))
}
