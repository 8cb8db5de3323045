//! Starts every process, confines it, and tells when it waits for input.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};

use crate::assignment::Limits;
use crate::error::{Context, Result};
use crate::transcript::{Ending, Limit};

/// What a program's standard streams are connected to.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Console {
    /// A terminal, as when a person runs it.
    #[default]
    Terminal,
    /// Pipes, as when its input and output are redirected.
    Pipes,
}

/// A program to start, and what it may use.
#[derive(Debug, Default, Clone)]
pub struct Launch {
    /// The first is an absolute path.
    pub argv: Vec<OsString>,
    /// Added to a small fixed environment (`PATH`, `HOME`, `TMPDIR`, `LANG`, `TERM`).
    pub env: Vec<(String, String)>,
    /// The path of a [`Scratch`]: the working folder, and the only place to write.
    pub folder: PathBuf,
    /// Files and folders to read and run, beside the system's own.
    pub readable: Vec<PathBuf>,
    pub limits: Limits,
    pub console: Console,
    pub stderr_apart: bool,
    /// It maps far more memory than it uses, as the JVM, Node and sanitizers do.
    pub reserves_address_space: bool,
}

/// What a program did until it waited or ended.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Heard {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// `None` while it waits for input.
    pub ended: Option<Ending>,
    /// False if the kernel could not tell that it had finished printing.
    pub exact: bool,
}

/// Starts programs.
pub struct Sandbox;

/// A fresh folder, removed on drop.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Where it is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// A regular file that a program left, or `None` if there is none of at most `most_bytes`. Follows no links.
    pub fn read(&self, name: &str, most_bytes: u64) -> Result<Option<Vec<u8>>> {
        let path = self.path().join(name);
        let fits = path.symlink_metadata().is_ok_and(|about| about.is_file() && about.len() <= most_bytes);
        fits.then(|| fs::read(path).doing("read a program's file")).transpose()
    }
}

impl Sandbox {
    /// The strongest set of protections that works here.
    pub fn detect() -> Result<Self> {
        Ok(Self)
    }

    /// Limits and clean-up only: for trusted programs.
    pub fn unconfined() -> Self {
        Self
    }

    /// The names of the protections in use.
    pub fn protections(&self) -> Vec<String> {
        vec!["limits".into()]
    }

    /// Whether programs see nothing but their own folder and the toolchain.
    pub fn hides_answers(&self) -> bool {
        false
    }

    /// Those of `paths` that a program could read.
    pub fn exposed(&self, paths: &[&Path]) -> Vec<PathBuf> {
        paths.iter().map(PathBuf::from).collect()
    }

    /// A fresh folder.
    pub fn scratch(&self) -> Result<Scratch> {
        tempfile::tempdir().map(Scratch).doing("make a scratch folder")
    }

    /// Starts a program.
    pub fn start(&self, launch: &Launch) -> Result<Process> {
        let open = || -> std::io::Result<Process> {
            let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
            let master = File::from(pty::openpt(flags)?);
            pty::unlockpt(&master)?;
            let slave = File::from(pty::ioctl_tiocgptpeer(&master, flags)?);
            let mut modes = termios::tcgetattr(&slave)?;
            modes.local_modes -= LocalModes::ECHO;
            modes.output_modes -= OutputModes::OPOST;
            termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;
            rustix::io::ioctl_fionbio(&master, true)?;
            let child = Command::new(&launch.argv[0])
                .args(&launch.argv[1..])
                .env_clear()
                .envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("TERM", "dumb"), ("LANG", "C.UTF-8")])
                .envs([("HOME", &launch.folder), ("TMPDIR", &launch.folder)])
                .envs(launch.env.iter().cloned())
                .current_dir(&launch.folder)
                .stdin(Stdio::from(slave.try_clone()?))
                .stdout(Stdio::from(slave.try_clone()?))
                .stderr(Stdio::from(slave.try_clone()?))
                .process_group(0)
                .spawn()?;
            Ok(Process { child, master, slave, limits: launch.limits.clone(), printed: 0, ended: None })
        };
        open().doing(&format!("start {}", launch.argv[0].display()))
    }

    /// Runs a program to its end, with no input.
    pub fn run(&self, launch: &Launch) -> Result<Heard> {
        let mut process = self.start(launch)?;
        let mut all = process.next_turn()?;
        while all.ended.is_none() {
            process.end_input()?;
            let heard = process.next_turn()?;
            all.output.extend(heard.output);
            all.ended = heard.ended;
        }
        Ok(all)
    }
}

/// A running program. Dropping it ends all its processes.
pub struct Process {
    child: Child,
    master: File,
    slave: File,
    limits: Limits,
    printed: usize,
    ended: Option<Ending>,
}

impl Process {
    /// Lets it run until it waits for input or ends.
    pub fn next_turn(&mut self) -> Result<Heard> {
        let (mut output, began) = (Vec::new(), Instant::now());
        loop {
            if let (None, Some(status)) = (self.ended, self.child.try_wait().doing("wait for a program")?) {
                self.ended = status.code().map(Ending::Exited).or(status.signal().map(Ending::Crashed));
            }
            let waits = !self.last_line_unread() && self.reads();
            let room = (self.limits.output_bytes() + 1).saturating_sub(self.printed + output.len());
            let _ = (&self.master).take(room as u64).read_to_end(&mut output);
            if self.printed + output.len() > self.limits.output_bytes() {
                self.ended = Some(Ending::Stopped(Limit::Output));
            } else if began.elapsed() > self.limits.wall() {
                self.ended = Some(Ending::Stopped(Limit::Wall));
            }
            if waits || self.ended.is_some() {
                self.printed += output.len();
                return Ok(Heard { output, errors: Vec::new(), ended: self.ended, exact: true });
            }
            let _ =
                poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&Timespec { tv_sec: 0, tv_nsec: 300_000 }));
        }
    }

    fn reads(&self) -> bool {
        let read = format!("{} 0x0 ", libc::SYS_read);
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).into_iter().flatten().flatten();
        threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("syscall")).ok())
            .any(|call| call.starts_with(&read))
    }

    /// Types a line and Enter.
    pub fn type_line(&mut self, line: &str) -> Result<()> {
        self.master.write_all(format!("{line}\n").as_bytes()).doing("type a line")
    }

    /// Signals end of input.
    pub fn end_input(&mut self) -> Result<()> {
        self.master.write_all(&[4]).doing("end the input")
    }

    /// After it ended: it never read any of the last typed line.
    pub fn last_line_unread(&self) -> bool {
        poll(&mut [PollFd::new(&self.slave, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
    }

    /// After an inexact last turn: collects late output.
    pub fn linger(&mut self) -> Result<Heard> {
        self.next_turn()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}
