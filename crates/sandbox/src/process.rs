//! A running program, whose output is collected turn by turn.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::ProcessOutput;
use super::backend::{Outcome, RunningProgram, WaitState};
use super::console::Streams;
use super::idle_timeout::IdleTimeout;
use super::meter::{Meter, TICK};
use crate::model::transcript::{Ending, Limit};
use crate::support::error::{Context, Result};

/// The shortest wait between two looks. It grows with the silence, and output cuts it short.
const SHORTEST_WAIT: Duration = Duration::from_micros(20);
/// The wait before the first look, unless output cuts it short: about what a program takes to load.
const START: Duration = Duration::from_millis(2);
/// A program that announces its reads, and has been idle this long without doing so, is looked at like any other.
const UNANNOUNCED: Duration = Duration::from_millis(1500);
/// A program that prints this many bytes in the turn in which its time runs out was printing endlessly.
const FLOOD: usize = 64 << 10;

/// `run_to_end` gives up on a program that asks again after this many ends of input.
const MOST_ENDS: usize = 100;

/// A running program. Dropping it ends all its processes.
pub struct Process {
    // This field comes first, so that the program is dropped before its streams close.
    program: Box<dyn RunningProgram>,
    streams: Streams,
    meter: Meter,
    /// How many more bytes it may print.
    room: usize,
    /// The last line, if a line editor is going to show it.
    echo: Option<Vec<u8>>,
    is_starting: bool,
    last_wait_state: WaitState,
    ended: Option<Ending>,
    outcome: Option<Outcome>,
}

impl Process {
    pub(super) fn new(program: Box<dyn RunningProgram>, streams: Streams, meter: Meter) -> Self {
        Self {
            program,
            streams,
            room: meter.limits.output_bytes(),
            meter,
            echo: None,
            is_starting: true,
            last_wait_state: WaitState::Busy,
            ended: None,
            outcome: None,
        }
    }

    /// For a copy of a fork server, which has nothing to load.
    pub(super) fn loaded(self) -> Self {
        Self { is_starting: false, ..self }
    }

    /// Lets it run until it waits for input or ends.
    pub fn next_turn(&mut self) -> Result<ProcessOutput> {
        self.listen(IdleTimeout::new(false)).doing("follow a program")
    }

    /// Like [`Process::next_turn`], but also returns as soon as what it has printed ends a line.
    pub fn next_line(&mut self) -> Result<ProcessOutput> {
        self.listen(IdleTimeout::for_a_line()).doing("follow a program")
    }

    /// Types a line and Enter. A program that has ended leaves it unread.
    pub fn type_line(&mut self, line: &str) -> Result<()> {
        self.echo = self.streams.is_raw().then(|| format!("{line}\r\n").into());
        self.send(format!("{line}\n").as_bytes())
    }

    /// Types text that no Enter follows.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.send(text.as_bytes())
    }

    /// Signals end of input. A terminal gets Ctrl-D, and can take more input afterwards. A pipe is closed.
    pub fn end_input(&mut self) -> Result<()> {
        self.send(b"")
    }

    /// Lets it run to its end, with no input.
    pub(super) fn run_to_end(&mut self) -> Result<ProcessOutput> {
        let mut all = ProcessOutput { exact: true, ..ProcessOutput::default() };
        for _ in 0..MOST_ENDS {
            self.end_input()?;
            let heard = self.next_turn()?;
            all.output.extend(heard.output);
            all.errors.extend(heard.errors);
            all.ended = heard.ended;
            if all.ended.is_some() {
                break;
            }
        }
        Ok(ProcessOutput { ended: all.ended.or(Some(Ending::Waiting)), ..all })
    }

    /// After it ended: whether it never read any of the last typed line.
    pub fn last_line_unread(&self) -> bool {
        self.streams.last_line_unread()
    }

    /// After an inexact last turn: collects late output. Type nothing afterwards.
    pub fn collect_late_output(&mut self) -> Result<ProcessOutput> {
        // Type a space. Once the program has read it, any pause is over. A program that reads whole lines does not
        // react to it.
        let unseen = matches!(self.last_wait_state, WaitState::Unknown | WaitState::Sleeping | WaitState::Polling);
        if unseen && self.ended.is_none() && self.streams.takes_keys() != Some(true) {
            self.streams.type_space();
        }
        self.listen(IdleTimeout::new(true)).doing("follow a program")
    }

    /// Ends all its processes.
    pub fn stop(&mut self) {
        if self.outcome.is_none() {
            self.outcome = self.program.finish().ok();
        }
    }

    /// Stops a copy, and returns its fork server if that can make another.
    pub(super) fn into_fork_server(mut self) -> Option<Box<dyn RunningProgram>> {
        self.stop();
        // The kernel reports one peak for all copies. Once that is over the limit, later copies would seem to be too.
        let is_modest = self.outcome?.peak_memory <= self.meter.limits.memory_bytes();
        (is_modest && self.program.can_fork_again()).then_some(self.program)
    }

    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.streams.queue(bytes);
        if self.ended.is_none() {
            self.streams.feed().doing("type to a program")?;
        }
        Ok(())
    }

    fn listen(&mut self, mut idle_timeout: IdleTimeout) -> io::Result<ProcessOutput> {
        let mut heard = ProcessOutput::default();
        let mut active = Instant::now();
        self.meter.begin_turn();
        let mut printed = false;
        while self.ended.is_none() {
            let usual = if std::mem::take(&mut self.is_starting) { START } else { SHORTEST_WAIT };
            // Once the input is closed, there is no wait to detect, so waking at each tick is enough.
            let least = if self.streams.is_open() || printed { usual } else { TICK };
            // Waking for each line of a board would cost more than printing it does.
            if self.pause((active.elapsed() / 4).clamp(least, TICK), !printed)? {
                self.finish(None, &mut heard)?;
                break;
            }
            let untyped = self.streams.untyped();
            let ready = self.streams.feed()? && self.streams.is_open();
            let mut wait_state = if ready { self.look() } else { WaitState::Busy };
            // Drain after the look, so that this turn gets everything that the program printed before it waited.
            printed = self.drain(&mut heard)?;
            if printed {
                self.meter.silence = Duration::ZERO;
                idle_timeout.heard_output();
            }
            if printed || self.streams.untyped() < untyped {
                active = Instant::now();
            }
            let mut limit = (self.program.tasks() > self.meter.limits.processes).then_some(Limit::Processes);
            if self.meter.is_due() {
                limit = self.meter.tick(&mut *self.program);
                if ready && wait_state == WaitState::Busy && self.program.spins(&self.streams) {
                    wait_state = WaitState::InputWhileComputing;
                }
            }
            if limit.is_some() || self.ended.is_some() {
                self.finish(limit, &mut heard)?;
            } else if idle_timeout.has_wanted_line(&heard.output) || idle_timeout.is_over(wait_state, self.meter.cpu) {
                self.last_wait_state = wait_state;
                break;
            }
        }
        if let Some(echo) = self.echo.take().filter(|echo| heard.output.starts_with(echo)) {
            heard.output.drain(..echo.len());
        }
        heard.output.shrink_to_fit();
        heard.errors.shrink_to_fit();
        Ok(ProcessOutput {
            ended: self.ended,
            exact: self.ended.is_some() || self.last_wait_state == WaitState::Waiting,
            ..heard
        })
    }

    fn look(&mut self) -> WaitState {
        match &self.streams.announcements {
            Some(announcements) if announcements.waits() => WaitState::Waiting,
            // A hook misses some ways to wait, such as a line editor's or a child's.
            Some(_) if self.meter.silence < UNANNOUNCED && self.streams.takes_keys() != Some(true) => WaitState::Busy,
            _ => self.program.look(&self.streams),
        }
    }

    /// Waits for at most `time`. Returns whether the program has ended.
    fn pause(&self, time: Duration, until_output: bool) -> io::Result<bool> {
        let watched = [self.program.end_signal()].into_iter().chain(self.streams.outputs().filter(|_| until_output));
        let mut fds: Vec<_> = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        match poll(&mut fds, Some(&Timespec { tv_sec: 0, tv_nsec: time.subsec_nanos().into() })) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(!fds[0].revents().is_empty()),
            Err(cause) => Err(cause.into()),
        }
    }

    /// Collects output up to the limit. Returns whether there was any.
    fn drain(&mut self, heard: &mut ProcessOutput) -> io::Result<bool> {
        let count = self.streams.drain([&mut heard.output, &mut heard.errors], self.room)?;
        if count > self.room {
            let longer = if heard.errors.len() > heard.output.len() { &mut heard.errors } else { &mut heard.output };
            longer.truncate(longer.len().saturating_sub(count - self.room));
            self.ended = Some(Ending::Stopped(Limit::Output));
        }
        self.room = self.room.saturating_sub(count);
        Ok(count > 0)
    }

    /// Ends what is left of the program, and keeps what it printed.
    fn finish(&mut self, limit: Option<Limit>, heard: &mut ProcessOutput) -> io::Result<()> {
        let outcome = *self.outcome.insert(self.program.finish()?);
        if self.ended.is_none() {
            self.ended = Some(match limit.map_or_else(|| self.meter.ending(&outcome), Ending::Stopped) {
                // A flood of single bytes meets both limits at about the same time, and must get one verdict.
                Ending::Stopped(Limit::Cpu) if heard.output.len() + heard.errors.len() > FLOOD => {
                    Ending::Stopped(Limit::Output)
                }
                ending => ending,
            });
            self.drain(heard)?;
        }
        Ok(())
    }
}
