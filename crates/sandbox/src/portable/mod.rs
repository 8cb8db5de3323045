//! The back end for any POSIX system: a session, a process group and resource limits.
//!
//! It confines nothing by itself, and uses the system's `seatbelt` on macOS. It cannot see what a program waits for, so
//! turns are exact only where the program [announces](super::announce) its reads.

pub(super) mod kernel;
mod seatbelt;

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::backend::{Backend, Failure, Measurement, Outcome, RunningProgram, Started, WaitState};
use super::console::Streams;
use super::scratch::ScratchRoot;
use super::{Console, Launch, Layer, Sandbox};
use crate::support::error::Result;

/// A program that has used no CPU time for this long is taken to be asleep.
const REST: Duration = Duration::from_millis(50);
/// A program that has used no CPU time for less than this may only be waiting for a core.
const QUEUE: Duration = Duration::from_millis(500);

pub(super) struct Portable {
    /// Why this back end is the one in use.
    why: String,
    has_seatbelt: bool,
}

impl Portable {
    pub fn unconfined(why: impl Into<String>) -> Self {
        Self { why: why.into(), has_seatbelt: false }
    }

    /// With the system's own sandbox, if there is one and it passes a trial.
    pub fn detect(why: String) -> Self {
        let confined = || Self { why: why.clone(), has_seatbelt: true };
        if seatbelt::is_there() && seatbelt::holds(&Sandbox::on(confined())).is_ok_and(|holds| holds) {
            return confined();
        }
        Self::unconfined(why)
    }
}

impl Backend for Portable {
    fn why_portable(&self) -> Option<&str> {
        Some(&self.why)
    }

    fn why_missing(&self, _: Layer) -> Option<&str> {
        Some("the portable back end does not use it")
    }

    fn hides_files(&self) -> bool {
        self.has_seatbelt
    }

    fn exposes(&self, path: &Path) -> bool {
        !(self.has_seatbelt && seatbelt::hides(path))
    }

    fn start(&self, root: &Arc<ScratchRoot>, launch: &Launch, streams: &Streams) -> Result<Started> {
        let mut argv = launch.argv.clone();
        if self.has_seatbelt {
            argv.splice(
                ..0,
                seatbelt::prefix(
                    launch,
                    &root.own(&launch.folder),
                    streams.announcements.as_ref().map(|file| &*file.path),
                ),
            );
        }
        let mut command = Command::new(&argv[0]);
        command.args(&argv[1..]).env_clear().envs(launch.environment()).current_dir(&launch.folder);
        kernel::set_apart(&mut command, launch.console == Console::Terminal, launch.rlimits());
        let started = Group::start(command, streams).map(|group| Box::new(group) as _);
        Ok(started.map_err(|cause| Failure { what: "run it", layer: None, cause }))
    }
}

/// A program, as the leader of a process group.
struct Group {
    leader: Pid,
    /// The `waiter` thread closes the other end when the leader has ended. The thread does not reap the leader, so that
    /// the leader's id cannot be reused before we kill its group.
    ended: PipeReader,
    waiter: Option<JoinHandle<()>>,
    /// The leader's CPU time, when that last changed, and its value at the last measurement.
    cpu: Duration,
    since: Instant,
    measured: Duration,
}

impl Group {
    fn start(mut command: Command, streams: &Streams) -> io::Result<Self> {
        let [input, output, errors] = streams.for_program().map(|stream| stream.try_clone_to_owned());
        command.stdin(input?).stdout(output?).stderr(errors?);
        // A file just written stays busy while a child of another thread still holds a copy of its descriptor.
        let deadline = Instant::now() + Duration::from_secs(2);
        let (ended, alive) = io::pipe()?;
        let leader = loop {
            match command.spawn() {
                Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy && Instant::now() < deadline => {
                    thread::sleep(Duration::from_millis(1));
                }
                child => break Pid::from_child(&child?),
            }
        };
        let none = Duration::ZERO;
        let mut group = Self { leader, ended, waiter: None, cpu: none, since: Instant::now(), measured: none };
        let wait = move || {
            let _ = rustix::io::retry_on_intr(|| {
                waitid(WaitId::Pid(leader), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)
            });
            drop(alive);
        };
        group.waiter = Some(thread::Builder::new().spawn(wait).inspect_err(|_| drop(group.end()))?);
        Ok(group)
    }

    /// Returns the memory that it uses, where the system tells.
    fn refresh(&mut self) -> u64 {
        let (cpu, memory) = kernel::usage(self.leader);
        if cpu > self.cpu {
            (self.cpu, self.since) = (cpu, Instant::now());
        }
        memory
    }

    fn end(&mut self) -> io::Result<Outcome> {
        let _ = kill_process_group(self.leader, Signal::KILL);
        self.waiter.take().map(JoinHandle::join);
        kernel::reap(self.leader)
    }
}

impl RunningProgram for Group {
    fn end_signal(&self) -> BorrowedFd<'_> {
        self.ended.as_fd()
    }

    fn look(&mut self, _: &Streams) -> WaitState {
        self.refresh();
        if self.since.elapsed() >= REST { WaitState::Unknown } else { WaitState::Busy }
    }

    fn measure(&mut self) -> Measurement {
        let memory = self.refresh();
        let runs = std::mem::replace(&mut self.measured, self.cpu) < self.cpu;
        Measurement { cpu: self.cpu, memory, runs, stalls: self.since.elapsed() < QUEUE }
    }

    fn finish(&mut self) -> io::Result<Outcome> {
        self.end()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.waiter.is_some() {
            let _ = self.end();
        }
    }
}
