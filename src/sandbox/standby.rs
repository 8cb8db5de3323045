//! Starts a program that is played again and again as copies of one that stands by: confined and loaded, but stopped
//! before any of its own code has run. That saves most of what a short case costs.
//!
//! An interpreter stands by before it has read its script, and so serves a whole class.
//!
//! A copy is what a plain start would have given. Nothing is trusted for that which the program could get at: a standby
//! is as confined as a copy, is metered along with it, is given up after any copy that leaves a trace, and serves only
//! launches that may know of each other. Whatever goes wrong before a copy runs means a plain start.

use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Mutex};

use super::backend::Watched;
use super::console::Streams;
use super::meter::Meter;
use super::{Heard, Launch, Process, Sandbox, Scratch};
use crate::support::error::Result;
use crate::support::files::{self, File, Files};
use crate::support::sync::lock;

/// Once so many standbys of a program have been given up early, it is started plainly.
const MOST_LOSSES: usize = 3;

/// So many interpreters stand by at once, over all seeds and variables.
const MOST_INTERPRETERS: usize = 64;
/// Tells a copy of an interpreter its script and arguments. `standby.py` has this name too.
const ORDER: &str = ".framegrade-arguments";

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
    /// Where its standby belongs, if that is an interpreter.
    interpreters: Option<Arc<Standbys>>,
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
        Ok(Run { process, folder, copy_of: None, interpreters: None })
    }

    /// Starts a script as a copy of an interpreter that stands by.
    fn start_warm(&self, files: &Files, launch: &Launch) -> Option<Run> {
        let (warm, pool) = (launch.warm.as_ref()?, &self.interpreters);
        let (shared, own) = launch.argv.split_at_checked(warm.shared)?;
        files.contains_key(own.first()?.to_str()?.trim_start_matches("./")).then_some(())?;
        let mut kind = (launch.clone(), false);
        kind.0.argv = shared.iter().cloned().chain(warm.waits_by.iter().map(Into::into)).collect();
        kind.0.readable.extend(warm.waits_by.iter().cloned());
        let mut state = Some(lock(&pool.0)).filter(|state| state.losses < MOST_LOSSES)?;
        let idle = state.idle.iter().rposition(|idle| idle.kind == kind).map(|at| state.idle.remove(at));
        drop(state);
        let mut files = files.clone();
        files.insert(ORDER.into(), File::new(own.iter().map(|word| word.as_bytes()).collect::<Vec<_>>().join(&0)));
        let run = idle.or_else(|| Standby::new(self, &kind)).and_then(|standby| standby.copy(&files));
        lock(&pool.0).losses += usize::from(run.is_none());
        run.map(|run| Run { interpreters: Some(pool.clone()), ..run })
    }

    /// As [`Self::run`] in a folder that holds `files`, for a script that leaves nothing there to be read.
    pub fn run_script(&self, files: &Files, launch: &Launch) -> Result<Heard> {
        let (standbys, launch) = (Standbys::default(), Launch { folder: Default::default(), ..launch.clone() });
        let mut run = standbys.start(self, files, launch, false)?;
        let heard = run.process.run_to_end()?;
        standbys.take_back(run);
        Ok(heard)
    }
}

impl Standbys {
    /// As [`Sandbox::start_among`]. A standby never serves both `secret` and other launches.
    pub fn start(&self, sandbox: &Sandbox, files: &Files, launch: Launch, secret: bool) -> Result<Run> {
        if let Some(run) = sandbox.start_warm(files, &launch) {
            return Ok(run);
        }
        let kind = (launch, secret);
        if kind.0.can_stand_by && sandbox.allows_standbys() && self.repeats(&kind) {
            let idle = lock(&self.0).idle.pop_if(|idle| idle.kind == kind);
            match idle.or_else(|| Standby::new(sandbox, &kind)).and_then(|standby| standby.copy(files)) {
                Some(run) => return Ok(run),
                None => lock(&self.0).losses += 1,
            }
        }
        sandbox.start_among(files, kind.0)
    }

    /// Ends a run, and keeps its standby if that can serve again.
    pub fn take_back(&self, Run { process, folder, copy_of, interpreters }: Run) {
        let Some(kind) = copy_of else { return drop(process) };
        let Some(program) = process.into_standby().filter(|_| folder.empty()) else {
            lock(&self.0).losses += 1;
            return;
        };
        let mut state = lock(&interpreters.as_deref().unwrap_or(self).0);
        if interpreters.is_some() || state.last.as_ref() == Some(&kind) {
            state.idle.push(Standby { program, folder, kind });
        }
        if interpreters.is_some() && state.idle.len() > MOST_INTERPRETERS {
            state.idle.remove(0);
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
        let meter = Meter::new(launch, folder.into());
        self.program.copy(folder, &streams).ok()?;
        Some(Run {
            process: Process::new(self.program, streams, meter),
            folder: self.folder,
            copy_of: Some(self.kind),
            interpreters: None,
        })
    }
}
