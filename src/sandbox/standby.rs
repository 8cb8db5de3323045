//! Starts a program that is played again and again as copies of one that stands by: confined and loaded, but stopped
//! before any of its own code has run. That saves most of what a short case costs.
//!
//! A copy is what a plain start would have given. Nothing is trusted for that which the program could get at: a standby
//! is as confined as a copy, is metered along with it, is given up after any copy that leaves a trace, and serves only
//! launches that may know of each other. Whatever goes wrong before a copy runs means a plain start.

use std::sync::Mutex;

use super::backend::Watched;
use super::console::Streams;
use super::meter::Meter;
use super::{Launch, Process, Sandbox, Scratch};
use crate::support::error::Result;
use crate::support::files::{self, Files};
use crate::support::sync::lock;

/// Once so many standbys of a program have been given up early, it is started plainly.
const MOST_LOSSES: usize = 3;

/// The standbys of one program: one for each case that is played at once.
#[derive(Default)]
pub struct Standbys(Mutex<State>);

#[derive(Default)]
struct State {
    /// What was started last. Only a repeat gets a standby, and a change ends the idle ones.
    last: Option<Kind>,
    idle: Vec<Standby>,
    losses: usize,
}

/// A launch without its folder, and whether its input is a secret.
type Kind = (Launch, bool);

struct Standby {
    program: Box<dyn Watched>,
    folder: Scratch,
    kind: Kind,
}

/// A running program in a fresh folder. Dropping it ends the one and removes the other.
pub struct Run {
    pub process: Process,
    pub folder: Scratch,
    copy_of: Option<Kind>,
}

impl Run {
    /// Whether the program is a copy of a standby.
    pub fn is_copy(&self) -> bool {
        self.copy_of.is_some()
    }
}

impl Sandbox {
    /// Starts a program plainly, in a fresh folder that holds `files`.
    pub fn start_among(&self, files: &Files, launch: Launch) -> Result<Run> {
        let folder = self.scratch()?;
        files::write(files, folder.path())?;
        let process = self.start(&Launch { folder: folder.path().into(), ..launch })?;
        Ok(Run { process, folder, copy_of: None })
    }
}

impl Standbys {
    /// As [`Sandbox::start_among`]. A standby never serves both `secret` and other launches.
    pub fn start(&self, sandbox: &Sandbox, files: &Files, launch: Launch, secret: bool) -> Result<Run> {
        let kind = (launch, secret);
        if kind.0.can_stand_by && self.repeats(&kind) {
            let idle = lock(&self.0).idle.pop_if(|idle| idle.kind == kind);
            match idle.or_else(|| Standby::new(sandbox, &kind)).and_then(|standby| standby.copy(files)) {
                Some(run) => return Ok(run),
                None => lock(&self.0).losses += 1,
            }
        }
        sandbox.start_among(files, kind.0)
    }

    /// Ends a run, and keeps its standby if that can serve again.
    pub fn take_back(&self, Run { process, folder, copy_of }: Run) {
        let Some(kind) = copy_of else { return drop(process) };
        let Some(program) = process.into_standby().filter(|_| folder.empty()) else {
            lock(&self.0).losses += 1;
            return;
        };
        let mut state = lock(&self.0);
        if state.last.as_ref() == Some(&kind) {
            state.idle.push(Standby { program, folder, kind });
        }
    }

    fn repeats(&self, kind: &Kind) -> bool {
        let mut state = lock(&self.0);
        if state.last.as_ref() == Some(kind) {
            return state.losses < MOST_LOSSES;
        }
        state.last = Some(kind.clone());
        state.idle.clear();
        false
    }
}

impl Standby {
    fn new(sandbox: &Sandbox, kind: &Kind) -> Option<Self> {
        let folder = sandbox.scratch().ok()?;
        let launch = Launch { folder: folder.path().into(), ..kind.0.clone() };
        let program = sandbox.backend.stand_by(sandbox.root().ok()?, &launch)?;
        Some(Self { program, folder, kind: kind.clone() })
    }

    fn copy(mut self, files: &Files) -> Option<Run> {
        let (launch, folder) = (&self.kind.0, self.folder.path());
        let streams = Streams::open(launch.console, launch.stderr_apart).ok()?;
        files::write(files, folder).ok()?;
        let meter = Meter::new(&launch.limits, folder.into());
        self.program.copy(folder, &streams).ok()?;
        Some(Run { process: Process::new(self.program, streams, meter), folder: self.folder, copy_of: Some(self.kind) })
    }
}
