//! Starts a program that is played again and again as copies of one that stands by: confined and loaded, but stopped
//! before any of its own code has run. That saves most of what a short case costs.
//!
//! An interpreter or a compiler stands by before it has read a student's file, and so serves a whole class.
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

/// A standby makes no more copies than this, so that its own CPU time stays far from any limit. That is no loss.
const MOST_COPIES: usize = 200;

/// So many stand by for a whole class at once, over all tools, seeds and variables.
const MOST_SHARED: usize = 64;
/// Tells a copy of an interpreter its script and arguments. `standby.py` has this name too.
const ORDER: &str = ".framegrade-arguments";

/// The standbys of one program: one for each case that is played at once.
#[derive(Default)]
pub struct Standbys(Mutex<State>);

#[derive(Default)]
struct State {
    /// What was started last. A change gets no standby, and ends the idle ones.
    last: Option<Kind>,
    idle: Vec<Standby>,
    losses: usize,
}

/// The standbys that have seen nothing of any student's.
#[derive(Default)]
pub(super) struct Shared {
    idle: Mutex<Vec<Standby>>,
    /// Those that made no copy.
    lost: Mutex<Vec<Kind>>,
}

/// All that shapes a standby.
#[derive(Clone, PartialEq)]
struct Kind {
    /// Without its folder.
    launch: Launch,
    /// What lies in that while it starts.
    laid: Files,
    secret: bool,
}

struct Standby {
    program: Box<dyn Watched>,
    folder: Scratch,
    kind: Kind,
    copies: usize,
}

/// A running program in a fresh folder. Dropping it ends the one and removes the other.
pub struct Run {
    pub process: Process,
    pub folder: Scratch,
    /// The kind of its standby, and how many copies that has made.
    copy_of: Option<(Kind, usize)>,
    /// Where its standby belongs, if that serves a whole class.
    shared: Option<Arc<Shared>>,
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
        Ok(Run { process, folder, copy_of: None, shared: None })
    }

    /// Starts a script as a copy of an interpreter that stands by.
    fn start_warm(&self, files: &Files, launch: &Launch) -> Option<Run> {
        let warm = launch.warm.as_ref()?;
        let (shared, own) = launch.argv.split_at_checked(warm.shared)?;
        files.contains_key(own.first()?.to_str()?.trim_start_matches("./")).then_some(())?;
        let (mut launch, mut files) = (launch.clone(), files.clone());
        launch.argv = shared.iter().cloned().chain(warm.waits_by.iter().map(Into::into)).collect();
        launch.readable.extend(warm.waits_by.iter().cloned());
        files.insert(ORDER.into(), File::new(own.iter().map(|word| word.as_bytes()).collect::<Vec<_>>().join(&0)));
        self.start_shared(launch, Files::new(), &files)
    }

    fn start_shared(&self, launch: Launch, laid: Files, files: &Files) -> Option<Run> {
        let (kind, pool) = (Kind { launch, laid, secret: false }, &self.shared);
        let is_alike = |other: &&Kind| other.launch.argv == kind.launch.argv && other.laid == kind.laid;
        (lock(&pool.lost).iter().filter(is_alike).count() < MOST_LOSSES).then_some(())?;
        let mut all = lock(&pool.idle);
        let idle = all.iter().rposition(|idle| idle.kind == kind).map(|at| all.remove(at));
        drop(all);
        let run = idle.or_else(|| Standby::new(self, &kind)).and_then(|standby| standby.copy(files));
        lock(&pool.lost).extend(run.is_none().then_some(kind));
        run.map(|run| Run { shared: Some(pool.clone()), ..run })
    }

    /// Runs a tool that starts among the files `laid`, and by itself stands by before it needs `files`.
    /// Gives what the copy printed and what `take` finds in its folder; `None` if there can be no copy.
    pub fn run_copy<T>(
        &self,
        launch: Launch,
        laid: Files,
        files: &Files,
        take: impl FnOnce(&Scratch) -> Result<T>,
    ) -> Result<Option<(Heard, T)>> {
        let Some(mut run) = self.start_shared(launch, laid, files) else { return Ok(None) };
        let done = (run.process.run_to_end()?, take(&run.folder)?);
        Standbys::default().take_back(run);
        Ok(Some(done))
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
        let kind = Kind { launch, laid: Files::new(), secret };
        if kind.launch.can_stand_by && sandbox.allows_standbys() && self.repeats(&kind) {
            let idle = lock(&self.0).idle.pop_if(|idle| idle.kind == kind);
            match idle.or_else(|| Standby::new(sandbox, &kind)).and_then(|standby| standby.copy(files)) {
                Some(run) => return Ok(run),
                None => lock(&self.0).losses += 1,
            }
        }
        sandbox.start_among(files, kind.launch)
    }

    /// Ends a run, and keeps its standby if that can serve again.
    pub fn take_back(&self, Run { process, folder, copy_of, shared }: Run) {
        let Some((kind, copies)) = copy_of.filter(|(_, copies)| *copies < MOST_COPIES) else { return drop(process) };
        let Some(program) = process.into_standby().filter(|_| folder.empty()) else {
            lock(&self.0).losses += 1;
            return;
        };
        let standby = Standby { program, folder, kind, copies };
        if let Some(shared) = shared {
            let mut idle = lock(&shared.idle);
            idle.push(standby);
            if idle.len() > MOST_SHARED {
                idle.remove(0);
            }
        } else {
            let mut state = lock(&self.0);
            if state.last.as_ref() == Some(&standby.kind) {
                state.idle.push(standby);
            }
        }
    }

    /// Whether `kind` is likely to be started again. The first is taken to be.
    fn repeats(&self, kind: &Kind) -> bool {
        let mut state = lock(&self.0);
        if state.last.get_or_insert_with(|| kind.clone()) == kind {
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
        files::write(&kind.laid, folder.path()).ok()?;
        let launch = Launch { folder: folder.path().into(), ..kind.launch.clone() };
        let program = sandbox.backend.stand_by(sandbox.root().ok()?, &launch)?;
        Some(Self { program, folder, kind: kind.clone(), copies: 0 })
    }

    fn copy(mut self, files: &Files) -> Option<Run> {
        let (launch, folder) = (&self.kind.launch, self.folder.path());
        let streams = Streams::open(launch.console, launch.stderr_apart).ok()?;
        files::write(files, folder).ok()?;
        let meter = Meter::new(launch, folder.into());
        self.program.copy(folder, &streams).ok()?;
        Some(Run {
            process: Process::new(self.program, streams, meter).loaded(),
            folder: self.folder,
            copy_of: Some((self.kind, self.copies + 1)),
            shared: None,
        })
    }
}
