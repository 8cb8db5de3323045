//! What goes into a run, and what comes out of a turn.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use rustix::process::Resource;

use crate::model::assignment::Limits;
use crate::model::transcript::Ending;

/// Where a program looks for commands, unless it is told otherwise.
pub(super) const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The stack size of a thread. The main thread's stack may grow to half the memory limit.
const STACK_BYTES: u64 = 8 << 20;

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
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Launch {
    /// The program's absolute path, followed by its arguments.
    pub argv: Vec<OsString>,
    /// Added to a small fixed environment (`PATH`, `HOME`, `TMPDIR`, `LANG`, `TERM`, `TZ`).
    pub env: Vec<(String, String)>,
    /// The path of a [`Scratch`](super::Scratch): the working folder, and the only place to write.
    pub folder: PathBuf,
    /// Files and folders to read and run, beside the system's own.
    pub readable: Vec<PathBuf>,
    pub limits: Limits,
    pub console: Console,
    pub stderr_apart: bool,
    /// The program maps far more memory than it uses, as the JVM, Node and sanitizers do.
    pub reserves_address_space: bool,
    /// `env` preloads `fork_server.c`, so that [`ForkServers`](super::ForkServers) can start the program.
    pub has_fork_server: bool,
    /// Present if the program is a script, and one fork server of its interpreter can serve all scripts.
    pub interpreter_server: Option<InterpreterServer>,
    /// A hook in the program reports when it waits for input. See
    /// [`Sandbox::needs_announcements`](super::Sandbox::needs_announcements).
    pub announces: bool,
    /// The program's clock is faked, so the program cannot see time pass without a system call.
    pub has_pinned_clock: bool,
}

/// How an interpreter becomes a fork server.
#[derive(Debug, Clone, PartialEq)]
pub struct InterpreterServer {
    /// How many of the arguments are the interpreter and its flags. The script and its own follow.
    pub shared: usize,
    /// The files that a fork server gets as arguments, in place of the script and the script's arguments.
    pub server_files: Vec<PathBuf>,
}

impl Launch {
    /// All the program's variables.
    pub(super) fn environment(&self) -> BTreeMap<&str, OsString> {
        let fixed = [("PATH", PATH), ("LANG", "C.UTF-8"), ("TERM", "dumb"), ("TZ", "UTC0")];
        let mut all: BTreeMap<&str, OsString> = fixed.map(|(name, value)| (name, value.into())).into();
        all.extend(["HOME", "TMPDIR"].map(|name| (name, self.folder.clone().into())));
        all.extend(self.env.iter().map(|(name, value)| (name.as_str(), value.into())));
        all
    }

    /// The kernel's resource limits. The meter normally stops a program first, and can say why. These looser limits are
    /// a backstop between two measurements.
    pub(super) fn rlimits(&self) -> Vec<(Resource, u64)> {
        let limits = &self.limits;
        let mut all = vec![
            (Resource::Cpu, limits.cpu().as_secs() + 2),
            (Resource::Fsize, limits.disk_bytes()),
            (Resource::Stack, (limits.memory_bytes() / 2).max(STACK_BYTES)),
            (Resource::Nofile, 1024),
            // A limit of 1 byte also stops a core dump that is piped to the machine's crash reporter. A limit of 0 does
            // not.
            (Resource::Core, 1),
        ];
        if !self.reserves_address_space {
            // Leave room for a vector that doubles. While it copies, it has three times as much memory as it has
            // filled.
            all.push((Resource::Data, 4 * limits.memory_bytes() + limits.processes.saturating_mul(STACK_BYTES)));
        }
        all
    }
}

/// What a program did until it waited or ended.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct ProcessOutput {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// `None` while it waits for input.
    pub ended: Option<Ending>,
    /// False if the kernel could not tell that it had finished printing.
    pub exact: bool,
}
