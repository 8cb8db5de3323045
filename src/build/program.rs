//! A program that is ready to run, and how it is launched.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::draws::Steering;
use super::elf::{self, Elf};
use super::job::search_path;
use super::shim::{self, Shim};
use super::toolchain::{self, Tool, Toolchain};
use super::{Builder, Caller, Language, RECIPE, hooks};
use crate::model::assignment::Case;
use crate::sandbox::Launch;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, File, Files, Key};

/// The name of a compiled program among what was built.
pub(super) const BINARY: &str = "program";
/// Leaks are reported at exit; undefined behaviour is reported where it happens, and the program goes on.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=1:color=never:print_legend=0:handle_abort=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
];

/// Matches source that probably uses random numbers, such as `rand` or `srand`, but not `grand_total` or `operand`.
static DRAWS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(^|[^a-z])[dlmsu]?rand|Random|shuffle|secrets|mt19937").expect("it is valid"));

/// How to start the result of a build.
#[derive(Serialize, Deserialize)]
pub enum Start {
    /// The executable [`BINARY`].
    Binary { clock: bool, sanitized: bool },
    /// A file or a class that the language's own [`start`](crate::languages::Support::start) knows how to run.
    Entry { entry: String, flags: Vec<String> },
    /// A command, with what was built laid in the case's folder. If `built`, its first word is one of those files.
    Command { words: Vec<String>, built: bool, clock: bool, tools: Vec<String> },
}

/// A program that is ready to run.
#[derive(Debug, Clone, Default)]
pub struct Program {
    key: String,
    pub(crate) launch: Launch,
    /// The variables that carry the seed.
    pub(crate) seeded: Vec<&'static str>,
    pub(crate) data: Files,
    /// Its source suggests that it buffers its output. A prompt may then appear only after the line that answers it.
    pub holds_back: bool,
    /// Its source suggests that it draws random numbers.
    pub draws: bool,
    /// The values that the program's random calls get, if those calls are intercepted. They are not part of `key`.
    pub steering: Option<std::sync::Arc<Steering>>,
    /// The string literals of its source, if it has any source.
    pub strings: Option<std::sync::Arc<[String]>>,
    /// One for each `.calls` case.
    callers: std::sync::Arc<Vec<Caller>>,
    /// Holding the cache open keeps this program's files from being evicted.
    _cache: Option<Cache>,
}

impl Program {
    /// A trusted command, such as a reference. Its program is looked for beside the running one, then on `PATH`.
    /// An argument that is the absolute path of a file can be read, and is part of the key.
    pub fn from_command(argv: &[String]) -> Result<Self> {
        let (name, args) = argv.split_first().ok_or_else(|| {
            Error::input("the command is empty")
                .help("give a program and its arguments, as in [\"refgame\", \"vexed\"]")
        })?;
        let mut program = Self::default();
        let path = if name.contains('/') { std::path::absolute(name).ok() } else { beside_us(name) };
        let mut toolchain = None;
        let mut find = |name: &str| -> Result<_> {
            let known = toolchain.take().map_or_else(|| Cache::open().map(Toolchain::new), Ok)?;
            toolchain.insert(known).find(name)
        };
        let tool = match path.filter(|path| toolchain::is_executable(path)) {
            Some(path) => Some(Tool::at(path, &[]).into()),
            None if name.contains('/') => None,
            None => find(name)?,
        };
        let tool = tool.ok_or_else(|| {
            Error::grader(format!("cannot find the program `{name}`"))
                .help("install it beside framegrade or on PATH, and check that it is executable")
        })?;
        program.start_with(&tool);
        if toolchain::is_script(&tool.path)
            && let Some(words) = super::ready::interpreter(&crate::support::saved::read(&tool.path)?)
        {
            program.launch.argv.clear();
            program.start_with(&*find(&words[0])?.ok_or_else(|| toolchain::not_installed(&words[0]))?);
            program.launch.argv.extend(words[1..].iter().map(Into::into).chain([tool.path.clone().into()]));
        }
        program.launch.argv.extend(args.iter().map(Into::into));
        program.launch.reserves_address_space = true;
        let mut key = Key::default().part(RECIPE).part(&program.key).value(&args);
        for path in args.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file()) {
            key = key.part(crate::support::saved::read_bytes(path)?);
            program.launch.readable.push(path.into());
        }
        Ok(Self { key: key.finish(), ..program })
    }

    /// Changes whenever the program's behaviour could: with its content, its data files or its toolchain.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// How to start it in `folder`, with its clock and random numbers pinned by `seed`.
    /// The caller sets the limits and the console, and adds arguments.
    pub fn launch(&self, folder: &Path, seed: u64) -> Launch {
        let mut launch = Launch { folder: folder.into(), ..self.launch.clone() };
        launch.env.extend(["USER", "LOGNAME"].map(|name| (name.into(), "student".into())));
        // Some languages take no more than 32 bits.
        let seed = (seed ^ seed >> 32) as u32;
        launch.env.extend(self.seeded.iter().map(|&name| (name.into(), seed.to_string())));
        launch
    }

    /// The submission's data files and scripts. They go into each case's folder, where the case's own files override
    /// them.
    pub fn data_files(&self) -> &Files {
        &self.data
    }

    /// How the calls of `case` are made.
    pub fn caller(&self, case: &Case) -> Option<&Caller> {
        self.callers.iter().find(|caller| caller.script.lines == case.script && caller.script.hidden == case.hidden)
    }

    pub(super) fn set_callers(&mut self, callers: Vec<Caller>) {
        self.key = Key::default().part(&self.key).part(super::calls::key(&callers)).finish();
        self.callers = callers.into();
    }

    /// The same program, with a file of its folder as its standard input.
    pub fn reading_from(&self, file: &str) -> Self {
        let mut program = self.clone();
        let shell = ["/bin/sh", "-c", &format!("exec \"$@\" <{file}"), "sh"].map(Into::into);
        program.launch.argv.splice(0..0, shell);
        (program.launch.has_fork_server, program.launch.interpreter_server) = (false, None);
        program
    }

    /// The same program, with its draws watched. In a case that `steering` names, they get those answers.
    pub fn steered(&self, steering: Steering) -> Self {
        Self { steering: Some(steering.into()), ..self.clone() }
    }

    /// The same program, with one more variable in its environment.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut program = Self { key: Key::default().part(&self.key).part(name).part(value).finish(), ..self.clone() };
        program.set(&[(name, value)]);
        let with_it =
            |caller: &Caller| Caller { program: caller.program.with_variable(name, value).into(), ..caller.clone() };
        program.callers = self.callers.iter().map(with_it).collect::<Vec<_>>().into();
        program
    }

    /// This interpreted program, started by a script of ours that gets `args`.
    pub(super) fn through_script(&self, name: &str, text: &str, args: impl Iterator<Item = String>) -> Self {
        let mut program = self.clone();
        program.launch.argv.pop();
        program.launch.argv.extend([name.to_owned()].into_iter().chain(args).map(Into::into));
        program.data.insert(name.into(), File::new(text));
        program
    }

    /// The program that a build left in the cache's folder `built`.
    pub(super) fn built(
        builder: &Builder,
        language: Option<Language>,
        start: Start,
        built: &Path,
        key: &str,
        data: Files,
    ) -> Result<Self> {
        let mut program = Self { key: key.into(), data, _cache: Some(builder.cache.clone()), ..Self::default() };
        let takes_libraries = !matches!(start, Start::Binary { clock: false, .. });
        match start {
            Start::Binary { clock, sanitized } => {
                program.start_built(builder, built.join(BINARY), clock)?;
                program.launch.reserves_address_space = sanitized || !clock;
                if sanitized {
                    program.set(&SANITIZER_OPTIONS);
                    program.launch.has_fork_server = false;
                }
            }
            Start::Entry { entry, flags } => {
                let language = language.ok_or_else(|| Error::grader("a build in no language named an entry"))?;
                language.start(builder, &mut program, built, &entry, &flags)?;
            }
            Start::Command { words, built: is_built, clock, tools } => {
                program.data = files::read(built)?;
                let first = words.first().map_or("", String::as_str);
                if is_built {
                    program.data.remove(first);
                    program.start_built(builder, built.join(first), clock)?;
                } else {
                    program.start_with(&*builder.toolchain.named(first)?);
                }
                program.launch.argv.extend(words.iter().skip(1).map(Into::into));
                program.launch.reserves_address_space = !clock;
                program.offer(builder, &tools)?;
            }
        }
        if takes_libraries {
            hooks::redirect_tmp(builder, &mut program.launch)?;
        }
        program.key = Key::default().part(&program.key).finish();
        Ok(program)
    }

    /// Lets it load the libraries that a compiler outside the system's folders brings, such as its libstdc++.
    pub(super) fn use_libraries_of(&mut self, compiler: &Tool) {
        let unseen: Vec<PathBuf> =
            compiler.libraries().filter(|part| !self.launch.readable.contains(part)).cloned().collect();
        self.launch.readable.extend(unseen);
    }

    /// Looks in the sources for what changes how the program is played, such as random numbers or buffered output.
    pub(super) fn know_habits<'a>(&mut self, sources: impl Iterator<Item = &'a File>, language: Option<Language>) {
        let texts: Vec<String> = sources.map(File::text).collect();
        let shows = |signs: &[&str]| texts.iter().any(|text| signs.iter().any(|sign| text.contains(sign)));
        self.draws = texts.iter().any(|text| DRAWS.is_match(text));
        if let Some(language) = language {
            self.holds_back = shows(language.about().holds_back_with) && !shows(&["flush", "out, true"]);
            language.adapt(self, &texts);
        }
    }

    /// Whether it would misread a last line of input that has no Enter.
    pub fn needs_last_enter(&self) -> bool {
        self.data.iter().any(|(name, file)| Language::of(name).is_some_and(|it| it.needs_last_enter(&file.text())))
    }

    /// Starts the program through `runner`, a script or a class of ours. The program's own entry point becomes the
    /// runner's first argument.
    pub(crate) fn start_through(&mut self, runner: &str) {
        self.launch.argv.insert(self.launch.argv.len() - 1, runner.into());
    }

    /// Adds variables to its environment.
    pub(crate) fn set(&mut self, variables: &[(&str, &str)]) {
        self.launch.env.extend(variables.iter().map(|&(name, value)| (name.into(), value.into())));
    }

    pub(crate) fn start_with(&mut self, tool: &Tool) {
        self.launch.argv.push(tool.path.clone().into());
        self.launch.readable.extend(tool.readable.iter().cloned());
        self.key += &tool.identity;
    }

    fn start_built(&mut self, builder: &Builder, path: PathBuf, clock: bool) -> Result<()> {
        self.launch.argv.push(path.clone().into());
        self.launch.readable.push(path);
        if clock && self.preload(builder, shim::WITH_CLOCK)? {
            self.seeded.push("FRAMEGRADE_SEED");
            self.launch.has_pinned_clock = true;
        }
        if clock || cfg!(target_os = "macos") {
            hooks::announce_native(builder, &mut self.launch)?;
        }
        Ok(())
    }

    /// Gives a fork server to a command that will be started very often, if it is a plain executable. Its clock stays
    /// real.
    pub fn use_fork_server(&mut self, builder: &Builder) -> Result<()> {
        if !self.launch.has_fork_server && self.is_plain() {
            self.preload(builder, shim::WITHOUT_CLOCK)?;
        }
        Ok(())
    }

    /// Lets a command announce its reads where that is needed, if it is a plain executable.
    pub fn announcing(mut self, builder: &Builder) -> Result<Self> {
        if builder.sandbox.needs_announcements() && self.is_plain() {
            hooks::announce_native(builder, &mut self.launch)?;
        }
        Ok(self)
    }

    fn is_plain(&self) -> bool {
        let is_plain = |bytes: Vec<u8>| {
            elf::is_native_mach_o(&bytes)
                || Elf::read(&bytes).is_some_and(|elf| elf.takes_clock() && !elf.is_sanitized())
        };
        self.launch.argv.first().is_some_and(|path| std::fs::read(path).is_ok_and(is_plain))
    }

    /// Returns whether this system has the shim.
    fn preload(&mut self, builder: &Builder, shim: Shim) -> Result<bool> {
        let Some(library) = shim.library(builder)? else { return Ok(false) };
        hooks::preload(&mut self.launch, library);
        self.launch.has_fork_server = true;
        Ok(true)
    }

    /// Puts the tools with these `names` on the command's `PATH`, and lets the sandbox read them.
    fn offer(&mut self, builder: &Builder, names: &[String]) -> Result<()> {
        let tools = super::own::find_all(builder, names);
        self.set(&[("PATH", &search_path(&tools.iter().map(|tool| &**tool).collect::<Vec<_>>()))]);
        for tool in tools {
            self.launch.readable.extend(tool.readable.iter().cloned());
            self.key += &tool.identity;
        }
        Language::all().try_for_each(|language| language.hook_command(builder, self, names))
    }
}

/// The program called `name` beside the running one, which may be a test in Cargo's `deps` folder.
fn beside_us(name: &str) -> Option<PathBuf> {
    let us = std::env::current_exe().ok()?;
    let folder = us.parent()?;
    let above = folder.parent().filter(|_| folder.ends_with("deps") || folder.ends_with("examples"));
    [Some(folder), above]
        .into_iter()
        .flatten()
        .map(|folder| folder.join(name))
        .find(|path| toolchain::is_executable(path))
}
