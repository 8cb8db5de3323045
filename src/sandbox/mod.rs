//! Starts every process, confines it, and tells when it waits for input.
//!
//! A `backend` starts and watches it; a `standby` saves doing so again for each case. The `process` types into the
//! `console`, asks the back end whether the program waits, and has the `meter` hold it to its limits.

mod backend;
mod console;
mod launch;
mod layer;
mod linux;
mod meter;
mod patience;
mod process;
mod scratch;
mod standby;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use launch::{Console, Heard, Launch};
pub use layer::Layer;
pub use process::Process;
pub use scratch::Scratch;
pub use standby::{Run, Standbys};

use self::backend::{Backend, Failure};
use self::console::Streams;
use self::linux::Linux;
use self::meter::Meter;
use self::scratch::ScratchRoot;
use crate::model::transcript::Ending;
use crate::support::error::{Context, Error, Result};

/// `run` gives up on a program that asks again after this many ends of input.
const MOST_ENDS: usize = 100;

/// Starts programs. An `Err` from here is never the program's doing.
pub struct Sandbox {
    backend: Box<dyn Backend>,
    root: OnceLock<Arc<ScratchRoot>>,
}

impl Sandbox {
    /// The strongest set of protections that works here, less those that `FRAMEGRADE_WITHHOLD` names.
    pub fn detect() -> Result<Self> {
        Self::without(&Layer::withheld()?)
    }

    /// The strongest set that would work if the kernel withheld these layers.
    pub fn without(withheld: &[Layer]) -> Result<Self> {
        let root = ScratchRoot::shared()?;
        Ok(Self { root: root.clone().into(), ..Self::on(Linux::detect(withheld, &root)?) })
    }

    /// Limits and clean-up only: for trusted programs.
    pub fn unconfined() -> Self {
        Self::on(Linux::new(&[Layer::PROTECTIONS.into(), Layer::withheld().unwrap_or_default()].concat(), false))
    }

    fn on(backend: impl Backend + 'static) -> Self {
        allow_more_descriptors();
        Self { backend: Box::new(backend), root: OnceLock::new() }
    }

    /// The names of the protections in use.
    pub fn protections(&self) -> Vec<String> {
        let in_use = Layer::PROTECTIONS.into_iter().filter(|layer| self.why_missing(*layer).is_none());
        in_use.map(Layer::name).chain(["limits"]).map(String::from).collect()
    }

    /// Why a layer is not in use; `None` if it is.
    pub fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.backend.why_missing(layer)
    }

    /// Whether turns are seen exactly, however busy the machine is.
    pub fn sees_turns(&self) -> bool {
        self.why_missing(Layer::Proc).is_none()
    }

    /// How many programs to play at once so that no core idles: each leaves one free while it and the grader take turns.
    pub fn busy_jobs(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.sees_turns() { cores + cores.div_ceil(2) } else { cores }
    }

    /// Whether programs see nothing but their own folder and the toolchain. If not, file modes may still hide some
    /// paths: ask [`Self::exposed`].
    pub fn hides_answers(&self) -> bool {
        self.backend.hides_files()
    }

    /// Those of `paths` that a program could read, wholly or in part, without being given them.
    pub fn exposed(&self, paths: &[&Path]) -> Vec<PathBuf> {
        paths.iter().filter(|path| self.backend.exposes(path)).map(PathBuf::from).collect()
    }

    /// A fresh folder.
    pub fn scratch(&self) -> Result<Scratch> {
        self.root()?.scratch()
    }

    fn root(&self) -> Result<&Arc<ScratchRoot>> {
        match self.root.get() {
            Some(root) => Ok(root),
            None => ScratchRoot::shared().map(|root| self.root.get_or_init(|| root)),
        }
    }

    /// Starts a program. Every program starts here.
    pub fn start(&self, launch: &Launch) -> Result<Process> {
        let name = launch.argv.first().ok_or_else(|| Error::grader("cannot start a program without a command"))?;
        let streams = Streams::open(launch.console, launch.stderr_apart).doing("open a terminal for a program")?;
        let own = self.root()?.find(&launch.folder).map_or_else(|| launch.folder.clone(), |(own, _)| own);
        let meter = Meter::new(&launch.limits, own);
        match self.backend.start(self.root()?, launch, &streams)? {
            Ok(program) => Ok(Process::new(program, streams, meter)),
            // A file built for another system is the program's fault, and ends as it would in a shell.
            Err(failure) if failure.cause.raw_os_error() == Some(libc::ENOEXEC) && name != "/bin/sh" => {
                let refusal = "echo 'This file is not a program for this kind of machine.' >&2; exit 126";
                self.start(&Launch { argv: ["/bin/sh", "-c", refusal].map(Into::into).into(), ..launch.clone() })
            }
            Err(Failure { what, cause, .. }) => {
                Err(Error::grader(format!("cannot start {}: cannot {what}: {cause}", name.display()))
                    .help("`framegrade doctor` says what works on this machine"))
            }
        }
    }

    /// Runs a program to its end, with no input.
    pub fn run(&self, launch: &Launch) -> Result<Heard> {
        let mut process = self.start(launch)?;
        let mut all = Heard { exact: true, ..Heard::default() };
        for _ in 0..MOST_ENDS {
            process.end_input()?;
            let heard = process.next_turn()?;
            all.output.extend(heard.output);
            all.errors.extend(heard.errors);
            all.ended = heard.ended;
            if all.ended.is_some() {
                break;
            }
        }
        drop(process);
        self.backend.tidy(&launch.folder);
        Ok(Heard { ended: all.ended.or(Some(Ending::Waiting)), ..all })
    }
}

/// Each running program takes about a dozen, and the usual limit of 1,024 is too few for a machine with many cores.
fn allow_more_descriptors() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(16_384);
    if limit.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
