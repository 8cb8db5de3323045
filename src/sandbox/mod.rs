//! Starts every process, confines it, and tells when it waits for input.
//!
//! Starting: `confine` makes a plan from the `layers` that work here (`root`, `rules`, `filter`, `mirror`), and a warden
//! in `kernel` carries it out; a `standby` saves doing so again for each case. Running: `process` types into the
//! `console`, asks `sight` whether the program waits, and has the `meter` hold it to its limits.

mod calls;
mod confine;
mod console;
mod filter;
mod kernel;
mod launch;
mod layers;
mod meter;
mod mirror;
mod patience;
mod process;
mod procfs;
mod root;
mod rules;
mod scratch;
mod sight;
mod standby;
mod tree;
mod view;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use launch::{Console, Heard, Launch};
pub use layers::Layer;
pub use process::Process;
pub use scratch::Scratch;
pub use standby::{Run, Standbys};

use self::confine::Cell;
use self::console::Streams;
use self::kernel::{Failure, Warden};
use self::layers::Layers;
use self::meter::Meter;
use self::scratch::Yard;
use self::sight::Eye;
use crate::model::transcript::Ending;
use crate::support::error::{Context, Error, Result};

/// `run` gives up on a program that asks again after this many ends of input.
const MOST_ENDS: usize = 100;

/// Starts programs. An `Err` from here is never the program's doing.
pub struct Sandbox {
    layers: Layers,
    confines: bool,
    filter: Vec<filter::Instruction>,
    mirrors: mirror::Mirrors,
    yard: OnceLock<Arc<Yard>>,
}

impl Sandbox {
    /// The strongest set of protections that works here, less those that `FRAMEGRADE_WITHHOLD` names.
    pub fn detect() -> Result<Self> {
        Self::without(&Layer::withheld()?)
    }

    /// The strongest set that would work if the kernel withheld these layers.
    pub fn without(withheld: &[Layer]) -> Result<Self> {
        if !Path::new("/proc/self/status").exists() {
            return Err(Error::grader("cannot watch programs without /proc").help("mount /proc, then run again"));
        }
        let mut sandbox = Self::new(withheld, true);
        while let Some((layer, why)) = sandbox.first_broken_layer()? {
            sandbox.layers.lose(layer, why);
            sandbox.filter = filter::build(&sandbox.layers);
        }
        Ok(sandbox)
    }

    /// Limits and clean-up only: for trusted programs.
    pub fn unconfined() -> Self {
        Self::new(&[Layer::PROTECTIONS.into(), Layer::withheld().unwrap_or_default()].concat(), false)
    }

    fn new(withheld: &[Layer], confines: bool) -> Self {
        allow_more_descriptors();
        let layers = Layers::hoped(withheld);
        Self { filter: filter::build(&layers), layers, confines, mirrors: Default::default(), yard: OnceLock::new() }
    }

    /// Goes through all of a start but running a program.
    fn first_broken_layer(&self) -> Result<Option<(Layer, String)>> {
        let scratch = self.scratch()?;
        if self.layers.has(Layer::User)
            && let Err(cause) = scratch::hand_over(scratch.path(), (self.layers.spare_id(0), layers::NO_GROUP))
        {
            return Ok(Some((Layer::User, format!("cannot give a folder to another user: {cause}"))));
        }
        match self.try_start(&Launch { folder: scratch.path().into(), ..Launch::default() })? {
            Ok(mut trial) => match trial.next_turn()?.ended {
                Some(Ending::Exited(0)) => Ok(None),
                _ => Err(Error::grader("this machine kills a process that tries to confine itself")
                    .help("find the layer by naming each in FRAMEGRADE_WITHHOLD: namespaces, landlock, seccomp, user")),
            },
            // A machine that is short of something for a moment must not get weaker protection for it.
            Err(Failure { layer: Some(layer), what, cause })
                if !matches!(cause.raw_os_error(), Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE)) =>
            {
                Ok(Some((layer, format!("cannot {what}: {cause}"))))
            }
            Err(Failure { what, cause, .. }) => Err(cause).doing(what),
        }
    }

    /// The names of the protections in use.
    pub fn protections(&self) -> Vec<String> {
        let in_use = Layer::PROTECTIONS.into_iter().filter(|layer| self.layers.has(*layer));
        in_use.map(Layer::name).chain(["limits"]).map(String::from).collect()
    }

    /// Why a layer is not in use; `None` if it is.
    pub fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.layers.why_missing(layer)
    }

    /// Whether turns are seen exactly, however busy the machine is.
    pub fn sees_turns(&self) -> bool {
        self.layers.has(Layer::Proc)
    }

    /// How many programs to play at once so that no core idles: each leaves one free while it and the grader take turns.
    pub fn busy_jobs(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.sees_turns() { cores + cores.div_ceil(2) } else { cores }
    }

    /// Whether programs see nothing but their own folder and the toolchain. If not, file modes may still hide some
    /// paths: ask [`Self::exposed`].
    pub fn hides_answers(&self) -> bool {
        self.layers.hide_files()
    }

    /// Those of `paths` that a program could read, wholly or in part, without being given them.
    pub fn exposed(&self, paths: &[&Path]) -> Vec<PathBuf> {
        paths.iter().filter(|path| view::is_exposed(path, &self.layers)).map(PathBuf::from).collect()
    }

    /// A fresh folder.
    pub fn scratch(&self) -> Result<Scratch> {
        self.yard()?.scratch()
    }

    fn yard(&self) -> Result<&Arc<Yard>> {
        match self.yard.get() {
            Some(yard) => Ok(yard),
            None => Yard::shared().map(|yard| self.yard.get_or_init(|| yard)),
        }
    }

    /// Starts a program. Every program starts here.
    pub fn start(&self, launch: &Launch) -> Result<Process> {
        let name = launch.argv.first().ok_or_else(|| Error::grader("cannot start a program without a command"))?;
        match self.try_start(launch)? {
            Ok(process) => Ok(process),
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

    fn try_start(&self, launch: &Launch) -> Result<Result<Process, Failure>> {
        let streams = Streams::open(launch.console, launch.stderr_apart).doing("open a terminal for a program")?;
        let cell = Cell::new(self, launch, &streams, None)?;
        let (meter, user) = (Meter::new(&launch.limits, cell.own.clone()), cell.user);
        let started = Warden::start(&cell.plan()?);
        Ok(started.map(|warden| {
            let eye = Eye::new(warden.id(), &self.layers, user);
            Process::new(warden, streams, eye, meter)
        }))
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
        if self.layers.ignore_chmod() {
            scratch::mark_executables(&launch.folder);
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// What a script can do to a readable file, to a hidden one and in its own folder, on a kernel that `age` makes older.
    fn rights(withheld: &[Layer], age: impl Fn(&mut Layers)) -> Option<String> {
        let mut sandbox = Sandbox::without(withheld).unwrap();
        age(&mut sandbox.layers);
        sandbox.filter = filter::build(&sandbox.layers);
        let [given, hidden, own] = [(); 3].map(|()| sandbox.scratch().unwrap());
        let files = [&given, &hidden].map(|scratch| scratch.path().join("file"));
        files.iter().for_each(|file| std::fs::write(file, "x").unwrap());
        let script = r#"exec 2>/dev/null; cat "$0"; cat "$1"; echo >"$0" && echo wrote; echo own >f; cat f"#;
        let argv = ["/bin/sh", "-c", script].map(Into::into).into_iter().chain(files.map(Into::into)).collect();
        let launch =
            Launch { argv, folder: own.path().into(), readable: vec![given.path().into()], ..Launch::default() };
        sandbox.hides_answers().then(|| String::from_utf8(sandbox.run(&launch).unwrap().output).unwrap())
    }

    #[test]
    fn older_kernels_confine_as_well() {
        let mut seen = vec![rights(&[Layer::Landlock, Layer::User], |layers| layers.has_mount_setattr = false)];
        for version in 1..=kernel::landlock_version().min(5) {
            seen.push(rights(&[Layer::Namespaces, Layer::User], |layers| layers.landlock_version = version));
        }
        for rights in seen.into_iter().flatten() {
            assert_eq!(rights, "xown\n");
        }
    }
}
