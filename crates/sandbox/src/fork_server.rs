//! Starts a program that is played again and again as copies of a fork server: the program itself, confined and
//! loaded, but stopped before any of its own code has run. docs/sandbox-design.md has the design.
//!
//! The server of an interpreter or a compiler stops before it has read a student's file, and so serves a whole class.
//!
//! A copy must behave exactly like a program that was started normally. A student's code could tamper with its fork
//! server, so the server is not trusted. It is confined and metered like a copy. It is discarded after any copy that
//! leaves a process or a file behind. It never serves both hidden and visible cases. If anything fails before a copy
//! runs, the program is started normally.

use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Mutex};

use super::backend::RunningProgram;
use super::console::Streams;
use super::meter::Meter;
use super::{Launch, Process, ProcessOutput, Sandbox, Scratch, Shortcut};
use crate::support::error::Result;
use crate::support::files::{self, File, Files};
use crate::support::sync::lock;

/// Once so many fork servers of a program have been given up early, it is started plainly.
const MOST_FAILURES: usize = 3;

/// A fork server is replaced after this many copies, so that its own CPU time stays far from any limit. That does not
/// count as a failure.
const MOST_COPIES: usize = 200;

/// The most idle servers in the shared pool, counting all tools, seeds and environments together.
const MOST_SHARED: usize = 64;
/// The file from which a copy of an interpreter reads its script and arguments. `fork_server.py` has this name too.
const ORDER: &str = ".framegrade-arguments";

/// The fork servers of one program: one for each case that is played at once.
#[derive(Default)]
pub struct ForkServers(Mutex<State>);

#[derive(Default)]
struct State {
    /// The key of the last launch. A launch with another key is started normally, and ends the idle servers.
    last: Option<ServerKey>,
    idle: Vec<ForkServer>,
    failures: usize,
}

/// The pool of fork servers that have loaded no student's code, and so can serve a whole class.
#[derive(Default)]
pub(super) struct Shared {
    idle: Mutex<Vec<ForkServer>>,
    /// The key of each server that failed to make a copy.
    failed: Mutex<Vec<ServerKey>>,
}

/// Everything that a fork server is started with. A server can be reused only for an equal key.
#[derive(Clone, PartialEq)]
struct ServerKey {
    /// The launch, with its `folder` left empty.
    launch: Launch,
    /// The files in the server's folder when it starts.
    first_files: Files,
    secret: bool,
}

struct ForkServer {
    program: Box<dyn RunningProgram>,
    folder: Scratch,
    key: ServerKey,
    copies: usize,
}

/// A running program in a fresh folder. Dropping this ends the program and removes the folder.
pub struct Run {
    pub process: Process,
    pub folder: Scratch,
    /// The key of its fork server, and how many copies that has made.
    copy_of: Option<(ServerKey, usize)>,
    /// The pool to return the fork server to, if that server is shared by a whole class.
    shared: Option<Arc<Shared>>,
}

impl Run {
    /// Whether the program is a copy of a fork server.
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

    /// Starts a script as a copy of its interpreter's fork server.
    fn fork_interpreter(&self, files: &Files, launch: &Launch) -> Option<Run> {
        let server = launch.interpreter_server.as_ref()?;
        let (shared, own) = launch.argv.split_at_checked(server.shared)?;
        let script = own.first()?.to_str()?.trim_start_matches("./");
        if !files.contains_key(script) {
            return None;
        }
        let (mut launch, mut files) = (launch.clone(), files.clone());
        launch.argv = shared.iter().cloned().chain(server.server_files.iter().map(Into::into)).collect();
        launch.readable.extend(server.server_files.iter().cloned());
        files.insert(ORDER.into(), File::new(own.iter().map(|word| word.as_bytes()).collect::<Vec<_>>().join(&0)));
        self.start_shared(launch, Files::new(), &files)
    }

    fn start_shared(&self, launch: Launch, first_files: Files, files: &Files) -> Option<Run> {
        let (key, pool) = (ServerKey { launch, first_files, secret: false }, &self.shared);
        let is_alike =
            |other: &&ServerKey| other.launch.argv == key.launch.argv && other.first_files == key.first_files;
        if lock(&pool.failed).iter().filter(is_alike).count() >= MOST_FAILURES {
            return None;
        }
        let mut all = lock(&pool.idle);
        let idle = all.iter().rposition(|idle| idle.key == key).map(|at| all.remove(at));
        drop(all);
        let run = idle.or_else(|| ForkServer::new(self, &key)).and_then(|fork_server| fork_server.copy(self, files));
        lock(&pool.failed).extend(run.is_none().then_some(key));
        run.map(|run| Run { shared: Some(pool.clone()), ..run })
    }

    /// Runs a tool that starts among the files `first_files`, and becomes a fork server before it needs `files`.
    /// Gives what the copy printed and what `take` finds in its folder; `None` if there can be no copy.
    pub fn run_copy<T>(
        &self,
        launch: Launch,
        first_files: Files,
        files: &Files,
        take: impl FnOnce(&Scratch) -> Result<T>,
    ) -> Result<Option<(ProcessOutput, T)>> {
        let Some(mut run) = self.start_shared(launch, first_files, files) else { return Ok(None) };
        let done = (run.process.run_to_end()?, take(&run.folder)?);
        ForkServers::default().take_back(run);
        Ok(Some(done))
    }

    /// As [`Self::run`] in a folder that holds `files`, for a script that leaves nothing there to be read.
    pub fn run_script(&self, files: &Files, launch: &Launch) -> Result<ProcessOutput> {
        let (fork_servers, launch) = (ForkServers::default(), Launch { folder: Default::default(), ..launch.clone() });
        let mut run = fork_servers.start(self, files, launch, false)?;
        let heard = run.process.run_to_end()?;
        fork_servers.take_back(run);
        Ok(heard)
    }
}

impl ForkServers {
    /// As [`Sandbox::start_among`]. A fork server never serves both `secret` and other launches.
    pub fn start(&self, sandbox: &Sandbox, files: &Files, launch: Launch, secret: bool) -> Result<Run> {
        if let Some(run) = sandbox.fork_interpreter(files, &launch) {
            return Ok(run);
        }
        let key = ServerKey { launch, first_files: Files::new(), secret };
        if key.launch.has_fork_server && sandbox.takes(Shortcut::ProgramForkServer) && self.repeats(&key) {
            let idle = lock(&self.0).idle.pop_if(|idle| idle.key == key);
            match idle
                .or_else(|| ForkServer::new(sandbox, &key))
                .and_then(|fork_server| fork_server.copy(sandbox, files))
            {
                Some(run) => return Ok(run),
                None => lock(&self.0).failures += 1,
            }
        }
        sandbox.start_among(files, key.launch)
    }

    /// Ends a run, and keeps its fork server if that can serve again.
    pub fn take_back(&self, Run { process, folder, copy_of, shared }: Run) {
        let Some((key, copies)) = copy_of.filter(|(_, copies)| *copies < MOST_COPIES) else { return drop(process) };
        let Some(program) = process.into_fork_server().filter(|_| folder.empty()) else {
            lock(&self.0).failures += 1;
            return;
        };
        let fork_server = ForkServer { program, folder, key, copies };
        if let Some(shared) = shared {
            let mut idle = lock(&shared.idle);
            idle.push(fork_server);
            if idle.len() > MOST_SHARED {
                idle.remove(0);
            }
        } else {
            let mut state = lock(&self.0);
            if state.last.as_ref() == Some(&fork_server.key) {
                state.idle.push(fork_server);
            }
        }
    }

    /// Whether a fork server is worth starting for `key`. It is for the first launch, and for one that repeats the
    /// last.
    fn repeats(&self, key: &ServerKey) -> bool {
        let mut state = lock(&self.0);
        if state.last.get_or_insert_with(|| key.clone()) == key {
            return state.failures < MOST_FAILURES;
        }
        state.last = Some(key.clone());
        state.idle.clear();
        false
    }
}

impl ForkServer {
    fn new(sandbox: &Sandbox, key: &ServerKey) -> Option<Self> {
        let folder = sandbox.scratch().ok()?;
        files::write(&key.first_files, folder.path()).ok()?;
        let launch = Launch { folder: folder.path().into(), ..key.launch.clone() };
        let program = sandbox.backend.start_fork_server(sandbox.root().ok()?, &launch)?;
        Some(Self { program, folder, key: key.clone(), copies: 0 })
    }

    fn copy(mut self, sandbox: &Sandbox, files: &Files) -> Option<Run> {
        let (launch, folder) = (&self.key.launch, self.folder.path());
        let streams = Streams::open(launch.console, launch.stderr_apart).ok()?;
        files::write(files, folder).ok()?;
        let meter = Meter::new(launch, sandbox.takes(Shortcut::LoopTracing), folder.into());
        self.program.copy(folder, &streams).ok()?;
        Some(Run {
            process: Process::new(self.program, streams, meter).loaded(),
            folder: self.folder,
            copy_of: Some((self.key, self.copies + 1)),
            shared: None,
        })
    }
}
