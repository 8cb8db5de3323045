//! Starts every process, confines it, and tells when it waits for input.
//!
//! A `backend` starts and watches it; a `fork_server` saves doing so again for each case. The `process` types into the
//! `console`, asks the back end whether the program waits, and has the `meter` hold it to its limits.

// Some of the shared code is used only by the Linux back end.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod announce;
mod backend;
mod console;
mod fork_server;
mod idle_timeout;
mod launch;
mod layer;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod portable;
mod process;
mod refusals;
mod scratch;
mod shortcut;

use framegrade_model as model;
use framegrade_support as support;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use fork_server::{ForkServers, Run};
pub use launch::{Console, InterpreterServer, Launch, ProcessOutput};
pub use layer::Layer;
pub use process::Process;
pub use scratch::Scratch;
pub use shortcut::Shortcut;

use self::announce::Announcements;
use self::backend::{Backend, Failure};
use self::console::Streams;
use self::meter::Meter;
use self::portable::Portable;
use self::scratch::ScratchRoot;
use crate::support::error::{Context, Error, Result, suggest};

/// Starts programs. An `Err` from here is never the fault of the program that was started.
pub struct Sandbox {
    shared: Arc<fork_server::Shared>,
    backend: Box<dyn Backend>,
    root: OnceLock<Arc<ScratchRoot>>,
    disabled: Vec<Shortcut>,
}

impl Sandbox {
    /// The strongest set of protections that works here, less those that `FRAMEGRADE_WITHHOLD` names.
    pub fn detect() -> Result<Self> {
        Self::without(&Layer::withheld()?)
    }

    /// The strongest set that would work if the kernel withheld these layers.
    pub fn without(withheld: &[Layer]) -> Result<Self> {
        Ok(Self::choose(withheld, true)?.disabling(&Shortcut::disabled()?))
    }

    /// The same sandbox, with these shortcuts turned off as well as those that `FRAMEGRADE_DISABLE` names.
    pub fn disabling(mut self, shortcuts: &[Shortcut]) -> Self {
        self.disabled.extend(shortcuts);
        self
    }

    /// Limits and clean-up only: for trusted programs.
    pub fn unconfined() -> Self {
        let withheld = [Layer::PROTECTIONS.into(), Layer::withheld().unwrap_or_default()].concat();
        // The error can be ignored here. It will happen again, and be reported, when a program is started.
        Self::choose(&withheld, false).unwrap_or_else(|error| Self::portable(&error.to_string(), false))
    }

    /// A sandbox that uses the portable back end. `why` is the reason that [`Self::why_portable`] gives.
    pub fn portable(why: &str, confines: bool) -> Self {
        Self::on(if confines { Portable::detect(why.into()) } else { Portable::unconfined(why) })
    }

    /// The back end that `FRAMEGRADE_BACKEND` names, or else Linux's where it works.
    fn choose(withheld: &[Layer], confines: bool) -> Result<Self> {
        let named = std::env::var("FRAMEGRADE_BACKEND").unwrap_or_default().trim().to_lowercase();
        match named.as_str() {
            "portable" => Ok(Self::portable("FRAMEGRADE_BACKEND asks for it", confines)),
            "" => Ok(Self::linux(withheld, confines)?.unwrap_or_else(|why| Self::portable(&why, confines))),
            "linux" => Self::linux(withheld, confines)?.map_err(|why| {
                Error::grader(format!("the Linux back end cannot work here: {why}")).help("unset FRAMEGRADE_BACKEND")
            }),
            _ => Err(Error::input(format!("FRAMEGRADE_BACKEND names `{named}`, which is not a back end"))
                .help(suggest(&named, ["linux", "portable"]))),
        }
    }

    #[cfg(target_os = "linux")]
    fn linux(withheld: &[Layer], confines: bool) -> Result<Result<Self, String>> {
        let root = ScratchRoot::shared()?;
        Ok(linux::Linux::detect(withheld, confines, &root)?.map(|linux| Self { root: root.into(), ..Self::on(linux) }))
    }

    #[cfg(not(target_os = "linux"))]
    fn linux(_: &[Layer], _: bool) -> Result<Result<Self, String>> {
        Ok(Err("this system is not Linux".into()))
    }

    fn on(backend: impl Backend + 'static) -> Self {
        allow_more_descriptors();
        Self { shared: Arc::default(), backend: Box::new(backend), root: OnceLock::new(), disabled: Vec::new() }
    }

    /// Why the portable back end is in use, if it is.
    pub fn why_portable(&self) -> Option<&str> {
        self.backend.why_portable()
    }

    /// Whether turns are exact only for a program that [announces](Launch::announces) its reads.
    pub fn needs_announcements(&self) -> bool {
        // Under namespaces or Landlock, the program could not reach the file that it announces its reads in.
        [Layer::Proc, Layer::Terminal, Layer::Namespaces, Layer::Landlock]
            .iter()
            .all(|layer| self.why_missing(*layer).is_some())
    }

    /// Whether a shortcut is turned on, and this machine has the protections that it needs.
    pub fn takes(&self, shortcut: Shortcut) -> bool {
        !self.disabled.contains(&shortcut)
            && match shortcut {
                Shortcut::ProgramForkServer => self.backend.allows_fork_servers(true),
                Shortcut::PythonForkServer | Shortcut::CompilerForkServer => self.backend.allows_fork_servers(false),
                _ => true,
            }
    }

    /// The names of the protections in use.
    pub fn protections(&self) -> Vec<String> {
        let in_use = Layer::PROTECTIONS.into_iter().filter(|layer| self.why_missing(*layer).is_none());
        let seatbelt = (self.why_portable().is_some() && self.hides_answers()).then_some("seatbelt");
        in_use.map(Layer::name).chain(seatbelt).chain(["limits"]).map(String::from).collect()
    }

    /// Why a layer is not in use; `None` if it is.
    pub fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.backend.why_missing(layer)
    }

    /// Whether turns are seen exactly, however busy the machine is.
    pub fn sees_turns(&self) -> bool {
        self.why_missing(Layer::Proc).is_none()
    }

    /// How many programs to play at once to keep every core busy. This can exceed the number of cores, because a core
    /// is idle for a moment whenever a program and the grader wait for each other.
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
        let mut streams = Streams::open(launch.console, launch.stderr_apart).doing("open a terminal for a program")?;
        let (root, mut told) = (self.root()?, Cow::Borrowed(launch));
        if launch.announces {
            let file = streams.announcements.insert(Announcements::new(&root.path).writing(&root.path)?);
            told.to_mut().env.push((announce::VARIABLE.into(), file.path.to_string_lossy().into()));
        }
        let meter = Meter::new(launch, self.takes(Shortcut::LoopTracing), root.own(&launch.folder));
        match self.backend.start(root, &told, &streams)? {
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
    pub fn run(&self, launch: &Launch) -> Result<ProcessOutput> {
        let mut process = self.start(launch)?;
        let heard = process.run_to_end()?;
        drop(process);
        self.backend.tidy(&launch.folder);
        Ok(heard)
    }
}

/// Raises the limit on open files. Each running program takes about a dozen descriptors, so the usual limit of 1,024 is
/// too low for a machine with many cores.
fn allow_more_descriptors() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    if limit.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
