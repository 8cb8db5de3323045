//! The back end for Linux.
//!
//! A `plan` is made from the `layers` that work here (`private_root`, `landlock`, `seccomp`, `mirror`), and a
//! supervisor in `kernel` carries it out. The `wait_detector` then follows the program's `tree` of processes through
//! `procfs`.

mod calls;
mod endless;
mod kernel;
mod landlock;
mod layers;
mod mirror;
mod plan;
mod private_root;
mod procfs;
mod running;
mod seccomp;
mod tree;
mod visible;
mod wait_detector;

use std::fs::{File, Permissions};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use walkdir::WalkDir;

use self::kernel::Supervisor;
use self::layers::Layers;
use self::plan::Confinement;
use self::running::Supervised;
use self::wait_detector::WaitDetector;
use super::backend::{Backend, Failure, RunningProgram, Started};
use super::console::Streams;
use super::scratch::ScratchRoot;
use super::{Console, Launch, Layer};
use crate::support::error::{Context, Result};

/// How long a copy of a fork server may take to start. An interpreter gets longer, since it runs no student's code
/// before it forks.
const INTERPRETER_START: Duration = Duration::from_secs(10);
const COPY_START: Duration = Duration::from_millis(500);

pub(super) struct Linux {
    layers: Layers,
    confines: bool,
    filter: Vec<seccomp::Instruction>,
    mirrors: mirror::Mirrors,
}

impl Linux {
    /// With every layer that is not withheld and passes a trial; or why this back end cannot work here.
    pub fn detect(withheld: &[Layer], confines: bool, root: &Arc<ScratchRoot>) -> Result<Result<Self, String>> {
        if !Path::new("/proc/self/status").exists() {
            return Ok(Err("there is no /proc".into()));
        }
        let layers = Layers::hoped(withheld);
        let mut linux = Self { filter: seccomp::build(&layers), layers, confines, mirrors: Default::default() };
        while let Some((layer, why)) = linux.first_failure(root)? {
            let Some(layer) = layer else { return Ok(Err(why)) };
            linux.layers.lose(layer, why);
            linux.filter = seccomp::build(&linux.layers);
        }
        Ok(Ok(linux))
    }

    /// Tries every step of starting a program except `execve`. Returns what failed, with its layer if it has one.
    fn first_failure(&self, root: &Arc<ScratchRoot>) -> Result<Option<(Option<Layer>, String)>> {
        let (scratch, streams) = (root.scratch()?, Streams::open(Console::Terminal, false).doing("open a terminal")?);
        if self.layers.has(Layer::User)
            && let Err(cause) = give_to_user(scratch.path(), &streams, (self.layers.spare_id(0), layers::NO_GROUP))
        {
            return Ok(Some((Some(Layer::User), format!("cannot give a folder to another user: {cause}"))));
        }
        match self.start(root, &Launch { folder: scratch.path().into(), ..Launch::default() }, &streams)? {
            Ok(mut trial) => {
                let ended = || poll(&mut [PollFd::from_borrowed_fd(trial.end_signal(), PollFlags::IN)], None);
                rustix::io::retry_on_intr(ended).doing("wait for a process")?;
                let killed = || (None, "this machine kills a process that tries to confine itself".into());
                Ok((!trial.finish().doing("follow a process")?.status.success()).then(killed))
            }
            // A brief shortage of processes, memory or descriptors is an error. It must not turn a protection off.
            Err(Failure { layer, what, cause })
                if !matches!(cause.raw_os_error(), Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE)) =>
            {
                Ok(Some((layer, format!("cannot {what}: {cause}"))))
            }
            Err(Failure { what, cause, .. }) => Err(cause).doing(what),
        }
    }

    fn supervise(
        &self,
        root: &Arc<ScratchRoot>,
        launch: &Launch,
        streams: &Streams,
        requests: Option<BorrowedFd>,
    ) -> Result<Result<Supervised, Failure>> {
        let confinement = Confinement::new(self, root, launch, streams, requests)?;
        Ok(Supervisor::start(&confinement.plan()?).map(|supervisor| {
            let detector = WaitDetector::new(supervisor.id(), &self.layers, confinement.user);
            Supervised {
                supervisor,
                detector,
                user: confinement.user,
                requests: None,
                for_copies: confinement.for_copies(),
                has_copied: false,
                is_ours: !launch.has_fork_server,
            }
        }))
    }
}

impl Backend for Linux {
    fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.layers.why_missing(layer)
    }

    fn hides_files(&self) -> bool {
        self.layers.hide_files()
    }

    fn exposes(&self, path: &Path) -> bool {
        visible::is_exposed(path, &self.layers)
    }

    fn start(&self, root: &Arc<ScratchRoot>, launch: &Launch, streams: &Streams) -> Result<Started> {
        Ok(self.supervise(root, launch, streams, None)?.map(|program| Box::new(program) as _))
    }

    fn allows_fork_servers(&self, holds_students_code: bool) -> bool {
        self.layers.allow_fork_servers(holds_students_code)
    }

    fn start_fork_server(&self, root: &Arc<ScratchRoot>, launch: &Launch) -> Option<Box<dyn RunningProgram>> {
        if !self.allows_fork_servers(launch.has_fork_server) {
            return None;
        }
        // An interpreter has chosen how to buffer its streams by the time that it first forks.
        let (console, start) = if launch.interpreter_server.is_some() {
            (launch.console, INTERPRETER_START)
        } else {
            (Console::Pipes, COPY_START)
        };
        let (streams, (line, far_end)) = (Streams::open(console, launch.stderr_apart).ok()?, UnixStream::pair().ok()?);
        line.set_read_timeout(Some(start)).ok()?;
        let mut program = self.supervise(root, launch, &streams, Some(far_end.as_fd())).ok()?.ok()?;
        program.detector.tree.expect_fork_server(program.for_copies.as_ref().map(|_| program.supervisor.program));
        Some(Box::new(Supervised { requests: Some((line, streams)), ..program }))
    }

    fn tidy(&self, folder: &Path) {
        if self.layers.ignore_chmod() {
            mark_executables(folder);
        }
    }
}

impl Drop for Linux {
    fn drop(&mut self) {
        kernel::reap_all();
    }
}

/// Gives a scratch folder and streams to the user that a program will run as.
fn give_to_user(folder: &Path, streams: &Streams, (user, group): (u32, u32)) -> io::Result<()> {
    // The program must own its streams to open `/dev/stdin` and the like. Not every kernel allows this change.
    for stream in streams.for_program() {
        let _ = fchown(stream, Some(user), None);
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        // A file with several hard links may be shared with the cache, so it must stay ours.
        if entry.file_type().is_dir() || entry.path().symlink_metadata()?.nlink() == 1 {
            lchown(entry.path(), Some(user), Some(group))?;
        }
    }
    Ok(())
}

/// Does for a linker what its `chmod` would have done, where the filter makes that call do nothing.
fn mark_executables(folder: &Path) {
    for entry in WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let mut head = [0; 17];
        let _ = File::open(entry.path()).and_then(|mut file| {
            file.read_exact(&mut head)?;
            // The last byte is the ELF type, which is 1 for an object file.
            let runs = head.starts_with(b"\x7fELF") && head[16] != 1;
            if runs { file.set_permissions(Permissions::from_mode(0o755)) } else { Ok(()) }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sandbox;

    /// What a script can do to a readable file, to a hidden one and in its own folder, on a kernel that `age` makes
    /// older.
    fn rights(withheld: &[Layer], age: impl Fn(&mut Layers)) -> Option<String> {
        let mut linux = Linux::detect(withheld, true, &ScratchRoot::shared().unwrap()).unwrap().unwrap();
        age(&mut linux.layers);
        linux.filter = seccomp::build(&linux.layers);
        let sandbox = Sandbox::on(linux);
        let [given, hidden, own] = [(); 3].map(|()| sandbox.scratch().unwrap());
        let files = [&given, &hidden].map(|scratch| scratch.path().join("file"));
        files.iter().for_each(|file| std::fs::write(file, "x").unwrap());
        // 512 opens a file for reading and empties it.
        let script = r#"exec 2>/dev/null; perl -e 'sysopen F, shift, 512' "$0"; cat "$0"; cat "$1"; echo >"$0" && echo wrote; echo own >f; cat f"#;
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
        let has_both = seen.len() > 1 && seen.iter().all(Option::is_some);
        crate::support::testing::can_run(has_both, "namespaces and Landlock");
        for rights in seen.into_iter().flatten() {
            assert_eq!(rights, "xown\n");
        }
    }
}
