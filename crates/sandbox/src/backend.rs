//! What differs between systems: how a program is started, confined and watched.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use super::console::Streams;
use super::scratch::ScratchRoot;
use super::{Launch, Layer};
use crate::support::error::Result;

/// A running program, or why there is none.
pub(super) type Started = Result<Box<dyn RunningProgram>, Failure>;

/// One system's way to start programs.
pub(super) trait Backend: Send + Sync {
    /// Why the portable back end is in use, if this is it.
    fn why_portable(&self) -> Option<&str> {
        None
    }

    /// Why a layer is not in use; `None` if it is.
    fn why_missing(&self, layer: Layer) -> Option<&str>;

    /// Whether a program can open only the files that it is given.
    fn hides_files(&self) -> bool;

    /// Whether a program could read `path`, or something in it, without being given it.
    fn exposes(&self, path: &Path) -> bool;

    fn start(&self, root: &Arc<ScratchRoot>, launch: &Launch, streams: &Streams) -> Result<Started>;

    fn allows_fork_servers(&self, _holds_students_code: bool) -> bool {
        false
    }

    /// Starts a program that runs none of its own code, and waits for [`RunningProgram::copy`].
    fn start_fork_server(&self, _root: &Arc<ScratchRoot>, _launch: &Launch) -> Option<Box<dyn RunningProgram>> {
        None
    }

    /// Finishes what confinement kept a tool from doing in its folder, such as a linker's `chmod +x`.
    fn tidy(&self, _folder: &Path) {}
}

/// All the processes of one program. Dropping it ends them.
pub(super) trait RunningProgram: Send {
    /// Becomes readable when the program has ended.
    fn end_signal(&self) -> BorrowedFd<'_>;

    /// Whether it waits for input. Call this only when all typed input has been read.
    fn look(&mut self, streams: &Streams) -> WaitState;

    /// Whether a thread waits for input while another computes. Call this after [`Self::measure`].
    fn spins(&self, _streams: &Streams) -> bool {
        false
    }

    /// How many processes and threads it had when last seen.
    fn tasks(&self) -> u64 {
        1
    }

    fn measure(&mut self) -> Measurement;

    /// Whether it has been proved to compute for ever. Its clock must be pinned. Call this after [`Self::measure`].
    fn is_endless(&self) -> bool {
        false
    }

    /// Ends the program if it still runs, and returns when none of its processes is left.
    fn finish(&mut self) -> io::Result<Outcome>;

    /// Whether it is a fork server that can make another copy: the last one left no trace.
    fn can_fork_again(&self) -> bool {
        false
    }

    /// Has a fork server start a copy on these streams, in its own folder.
    fn copy(&mut self, _folder: &Path, _streams: &Streams) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// What one call of [`RunningProgram::look`] found the program doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WaitState {
    /// It is working, or sleeps on something other than input.
    Busy,
    /// Only input can wake it.
    Waiting,
    /// It waits for input, and perhaps for events that cannot be seen.
    InputOrEvent,
    /// It waits for input and for a timer.
    InputOrTimer,
    /// One thread waits for input while another computes.
    InputWhileComputing,
    /// It sleeps, and may be checking for input in between.
    Sleeping,
    /// It wakes again and again from short sleeps, as when it looks for input in between.
    Polling,
    /// It sleeps, and the kernel does not say on what.
    Unknown,
}

/// A running program at one moment.
pub(super) struct Measurement {
    /// The CPU time of all the program's processes, including those that have ended.
    pub cpu: Duration,
    pub memory: u64,
    /// A thread runs, or is ready to.
    pub runs: bool,
    /// A thread is in a short wait inside the kernel, as for a disk.
    pub stalls: bool,
}

/// Why a program could not be started.
#[derive(Debug)]
pub(super) struct Failure {
    pub what: &'static str,
    pub layer: Option<Layer>,
    pub cause: io::Error,
}

/// How a program ended, and what its processes used.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub status: ExitStatus,
    pub cpu: Duration,
    /// In bytes; 0 if it is not known.
    pub peak_memory: u64,
    /// How many processes outlived the program and had to be killed.
    pub orphans: u64,
}
