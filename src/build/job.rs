//! Runs one step of a build, confined, in a fresh folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::toolchain::Tool;
use super::{Builder, hooks, messages, shim};
use crate::model::assignment::Limits;
use crate::model::transcript::{Ending, Limit};
use crate::sandbox::{Console, Launch, Scratch};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File, Files};

/// The folder for our own files within a job's folder. No submission has it, since intake leaves out hidden folders.
pub const OURS: &str = ".framegrade";
/// Stands for the job's folder in arguments and variables.
pub const HERE: &str = "\0here";
/// The most bytes that are taken from a job's folder.
const MOST_MADE: u64 = 128 << 20;

/// The time limit for a build in a fork server's copy. It is short because a build that reaches it is run again in the
/// plain way, with the full limit.
const COPY_SECONDS: f64 = 5.0;

/// A command of a build.
#[derive(Clone)]
pub struct Job(Launch);

/// A job that has ended.
pub struct Done {
    pub ok: bool,
    /// The limit that stopped it.
    pub limit: Option<Limit>,
    /// All that it printed, without the path of its folder.
    pub output: String,
    pub scratch: Scratch,
}

impl Job {
    pub fn new(tool: &Tool) -> Self {
        let launch = Launch { limits: Limits::for_build(), console: Console::Pipes, ..Launch::default() };
        let job = Self(Launch { argv: vec![tool.path.clone().into()], readable: tool.readable.clone(), ..launch });
        // Messages are parsed, so they must be in English; `__DATE__` and `__TIME__` are pinned.
        job.env("LC_ALL", "C.UTF-8").env("SOURCE_DATE_EPOCH", "1700000000").env("PATH", &search_path(&[tool]))
    }

    pub fn args<S: AsRef<str>>(mut self, args: impl IntoIterator<Item = S>) -> Self {
        self.0.argv.extend(args.into_iter().map(|arg| arg.as_ref().into()));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.0.env.retain(|(other, _)| other != name);
        self.0.env.push((name.into(), value.into()));
        self
    }

    pub fn reading(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.0.readable.extend(paths);
        self
    }

    pub fn reserving_address_space(mut self) -> Self {
        self.0.reserves_address_space = true;
        self
    }

    /// Changes how it is launched.
    pub fn with(mut self, change: impl FnOnce(&mut Launch) -> Result<()>) -> Result<Self> {
        change(&mut self.0).map(|()| self)
    }

    /// Runs the job on `files`, in a copy of a compiler's fork server. That server was started with the files `laid`,
    /// and waits just before it opens the file `at`.
    ///
    /// Returns the file `made`, or the standard output if none is named, together with the compiler's messages. Returns
    /// `None` if anything went wrong, so that the caller can build in the plain way.
    pub fn run_copy(
        self,
        builder: &Builder,
        (laid, at): (Files, &str),
        files: &Files,
        made: Option<&str>,
    ) -> Result<Option<(File, String)>> {
        let Some(library) = shim::FOR_TOOLS.library(builder)? else { return Ok(None) };
        let limits = Limits { cpu_seconds: COPY_SECONDS, wall_seconds: COPY_SECONDS, ..Limits::for_build() };
        let mut launch = Launch { limits, stderr_apart: true, ..self.env("FRAMEGRADE_WAITS_AT", at).0 };
        hooks::preload(&mut launch, library);
        let take = |folder: &Scratch| made.map_or(Ok(None), |name| folder.read(name, MOST_MADE));
        let done = builder.sandbox.run_copy(launch, laid, files, take)?;
        Ok(done.filter(|(heard, _)| heard.ended == Some(Ending::Exited(0))).and_then(|(heard, file)| {
            let bytes = if made.is_some() { file? } else { heard.output };
            Some((File { bytes: bytes.into(), executable: true }, String::from_utf8_lossy(&heard.errors).into()))
        }))
    }

    /// Runs the job on `files`. A failure that another try might not repeat is returned as an error, so that it is
    /// never cached.
    pub fn run(self, builder: &Builder, files: &Files) -> Result<Done> {
        let (mut launch, scratch) = (self.0, builder.sandbox.scratch()?);
        files::write(files, scratch.path())?;
        let here = scratch.path().to_string_lossy().into_owned();
        launch.folder = scratch.path().into();
        launch.env.iter_mut().for_each(|(_, value)| *value = value.replace(HERE, &here));
        launch.argv[1..].iter_mut().for_each(|arg| *arg = arg.to_string_lossy().replace(HERE, &here).into());
        let sandbox = &builder.sandbox;
        let heard = if launch.interpreter_server.is_some() {
            sandbox.run_script(files, &launch)?
        } else {
            sandbox.run(&launch)?
        };
        let output = String::from_utf8_lossy(&heard.output).replace(&format!("{here}/"), "").replace(&here, ".");
        let tool = launch.argv[0].display();
        let (ok, limit) = match heard.ended {
            Some(Ending::Exited(code)) => (code == 0, None),
            Some(Ending::Stopped(limit)) if limit != Limit::Wall => (false, Some(limit)),
            Some(Ending::Crashed(signal)) => {
                return Err(Error::grader(format!("{tool} was ended by signal {signal} during the build"))
                    .help("run again; if it recurs, check the compiler with `framegrade doctor`"));
            }
            _ => {
                return Err(Error::grader(format!("the build sat idle until it was stopped ({tool})"))
                    .help("run again; if it recurs, look for a build step that waits for something"));
            }
        };
        if let Some(line) = messages::machine_trouble(&output).filter(|_| !ok && limit.is_none()) {
            return Err(Error::grader(format!("the machine failed the build: {line}"))
                .help("free some memory or disk space, or use fewer jobs, then run again"));
        }
        Ok(Done { ok, limit, output, scratch })
    }
}

impl From<Job> for Launch {
    fn from(job: Job) -> Self {
        job.0
    }
}

/// A `PATH` on which `tools` come first.
pub fn search_path(tools: &[&Tool]) -> String {
    let folders = tools.iter().filter_map(|tool| tool.path.parent()).map(|folder| folder.to_string_lossy());
    let own: String = folders.filter(|folder| folder != "/usr/bin").map(|folder| format!("{folder}:")).collect();
    own + "/usr/local/bin:/usr/bin:/bin"
}

impl Done {
    /// Why it failed, for the student.
    pub fn why(&self) -> String {
        if self.ok {
            let most = MOST_MADE >> 20;
            return format!("The program is larger than {most} MB. Look for a huge array with starting values.");
        }
        messages::failure(&self.output, self.limit)
    }

    /// One file that it made, if it succeeded.
    pub fn file(&self, name: &str) -> Result<Option<File>> {
        let bytes = if self.ok { self.scratch.read(name, MOST_MADE)? } else { None };
        Ok(bytes.map(|bytes| File { bytes: bytes.into(), executable: true }))
    }

    /// The regular files now in its folder that are `wanted`. Links are not followed.
    pub fn files(&self, wanted: impl Fn(&str) -> bool) -> Result<Files> {
        let (mut all, mut room) = (Files::new(), MOST_MADE);
        for found in WalkDir::new(self.scratch.path()).sort_by_file_name().into_iter().flatten() {
            let name = found.path().strip_prefix(self.scratch.path()).ok().and_then(|name| name.to_str());
            let Some(name) = name.filter(|name| found.file_type().is_file() && wanted(name)) else { continue };
            if let Some(bytes) = self.scratch.read(name, room)? {
                let mode = fs::symlink_metadata(found.path()).doing("read what was built")?.permissions().mode();
                room -= bytes.len() as u64;
                all.insert(name.into(), File { bytes: bytes.into(), executable: mode & 0o100 != 0 });
            }
        }
        Ok(all)
    }
}
