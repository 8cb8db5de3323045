//! Turns a submission's files into a program.
//!
//! [`given`] adds the assignment's files, [`choose`] finds the language, and the language's folder in `languages`
//! builds in confined [`job`]s. The [`Outcome`] is cached with what was built, and a [`Program`] is made from that
//! entry alone.

pub(crate) mod calls;
pub(crate) mod choose;
pub mod draws;
pub(crate) mod elf;
pub(crate) mod given;
pub(crate) mod hooks;
pub(crate) mod installed;
pub(crate) mod job;
pub(crate) mod messages;
pub(crate) mod names;
pub mod outside;
pub(crate) mod own;
pub(crate) mod program;
pub(crate) mod ready;
pub(crate) mod scan;
pub(crate) mod shim;
pub(crate) mod toolchain;
mod trials;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

pub use self::calls::{Caller, functions_in, not_found};
use self::given::Merged;
pub use self::messages::failure as failure_in_words;
pub use self::messages::memory_findings;
pub use self::program::Program;
use self::program::Start;
use self::toolchain::Toolchain;
pub(crate) use self::toolchain::on_path;
use crate::features;
pub use crate::languages::Language;
use crate::model::assignment::BuildSettings;
use crate::model::results::Finding;
use crate::sandbox::Sandbox;
use crate::support::cache::Cache;
use crate::support::error::{Context, Result};
use crate::support::files::{self, File, Files, Key};
use crate::support::sync::lock;

/// Part of every key. It changes with this module's code.
pub(crate) const RECIPE: &str = env!("FRAMEGRADE_BUILD_KEY");

/// Builds submissions, each once.
pub struct Builder {
    pub(crate) sandbox: Arc<Sandbox>,
    pub(crate) cache: Cache,
    pub(crate) toolchain: Toolchain,
    /// The cache folders that [`Builder::once`] has already verified, by their keys.
    parts: Mutex<HashMap<String, PathBuf>>,
    /// See [`Builder::shared`].
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// The result of building a submission.
#[derive(Debug, Clone)]
pub struct Build {
    /// The program, or why the submission does not build: usually the compiler's message.
    pub program: Result<Program, String>,
    /// `None` for an executable, or for a language that only the submission's own commands know.
    pub language: Option<Language>,
    /// The student's own sources that make up the program, as UTF-8.
    pub sources: Files,
    /// Notes for the student on what the build fixed or chose, such as which of two files has the real `main`.
    pub notes: Vec<String>,
    /// The compiler's warnings about the student's files.
    pub warnings: Vec<Finding>,
}

/// The stored part of a [`Build`].
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The file with the entry point.
    pub main: String,
    pub sources: Vec<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<Finding>,
}

/// What a build is for.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Purpose {
    Grading,
    /// A build with sanitizers, which reports memory errors.
    Sanitized,
    /// A build of an instrumented copy of the source. See [`trials`].
    Trials,
}

/// One build under way.
pub struct Work<'a> {
    pub builder: &'a Builder,
    pub settings: &'a BuildSettings,
    pub merged: &'a Merged,
    pub purpose: Purpose,
    pub outcome: Outcome,
}

/// What a build made, and how it is started.
pub struct Made {
    pub files: Files,
    pub start: Start,
}

/// The outer error is the grader's fault, the inner one the submission's.
pub type Tried<T> = Result<Result<T, String>>;

impl Builder {
    /// A builder whose compilers run in `sandbox`.
    pub fn new(sandbox: Arc<Sandbox>, cache: Cache) -> Self {
        Self {
            toolchain: Toolchain::new(cache.clone()),
            sandbox,
            cache,
            parts: Default::default(),
            shared: Default::default(),
        }
    }

    /// Builds `files`, or finds them built. `root` is the assignment's folder.
    pub fn build(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<Build> {
        self.build_as(&Merged::new(files, settings, root)?, settings, Purpose::Grading)
    }

    /// What a language keeps from one build to the next, such as a running compiler. There is one of each type.
    pub(crate) fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let shared = lock(&self.shared).entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        shared.downcast().expect("it is stored under its own type")
    }

    /// A separate build that reports memory errors and leaks; see [`memory_findings`]. `None` if its language has none.
    pub fn build_sanitized(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<Option<Build>> {
        let merged = Merged::new(files, settings, root)?;
        let possible = matches!(choose::language(&merged, settings), Ok(Some(language)) if language.has_sanitizers());
        (possible && !own::applies(settings)).then(|| self.build_as(&merged, settings, Purpose::Sanitized)).transpose()
    }

    /// Fails, with the next step, if a tool that `settings` call for is missing or broken.
    pub fn require(&self, settings: &BuildSettings) -> Result<()> {
        if own::applies(settings) {
            return own::require(self, settings);
        }
        let driver = settings.driver.iter().find_map(|name| Language::of(name));
        Language::demanded_by(settings)
            .or(driver)
            .map_or(Ok(()), |language| self.try_out(language, settings, Purpose::Grading))
    }

    /// The compiler or interpreter of `language`, once it has built a small program in the sandbox.
    pub fn compiler(&self, language: Language) -> Result<PathBuf> {
        self.try_out(language, &BuildSettings::default(), Purpose::Grading)?;
        Ok(self.toolchain.of(language)?.path.clone())
    }

    /// Changes whenever [`Builder::build`] could give another result, toolchain included. It builds nothing.
    pub fn key(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<String> {
        let merged = Merged::new(files, settings, root)?;
        let language = choose::language(&merged, settings).ok().flatten();
        Ok(merged.add_to(self.recipe(language, settings, Purpose::Grading)?).finish())
    }

    /// A key for everything that affects a build except its files: the settings, the toolchain and this module's code.
    fn recipe(&self, language: Option<Language>, settings: &BuildSettings, purpose: Purpose) -> Result<Key> {
        let tool = match language.map(|language| self.toolchain.of(language)) {
            Some(Err(_)) if own::applies(settings) => None,
            tool => tool.transpose()?,
        };
        let key = Key::default().part(RECIPE).value(&(settings, settings.any_language, purpose));
        let key = key.part(self.toolchain.installed(tool.as_deref()));
        Ok(key.value(&tool.as_ref().map(|tool| &tool.identity)).part(own::identity(self, settings)))
    }

    fn build_as(&self, merged: &Merged, settings: &BuildSettings, purpose: Purpose) -> Result<Build> {
        if let Some(calls) = &settings.calls {
            features::require_languages("build a program whose functions are called")?;
            return calls::build(self, merged, settings, calls, purpose);
        }
        let language = match merged.missing.clone().map_or_else(|| choose::language(merged, settings), Err) {
            Ok(language) => language,
            Err(why) => {
                let (sources, notes) = (Files::new(), Vec::new());
                return Ok(Build { program: Err(why), language: None, sources, notes, warnings: Vec::new() });
            }
        };
        if let Some(language) = language.filter(|language| language.syntax().is_some()) {
            features::require_languages(&format!("build a program in {language}"))?;
        }
        let key = merged.add_to(self.recipe(language, settings, purpose)?).finish();
        let entry = self.cache.folder("builds", &key, |entry| {
            let mut work = Work { builder: self, settings, merged, purpose, outcome: Outcome::default() };
            let made = work.make(language)?;
            std::fs::create_dir(entry.join("built")).writing(entry)?;
            match (&made, language) {
                (Ok(made), _) => files::write(&made.files, &entry.join("built"))?,
                // Before blaming the student, check that the compiler can build a program that is known to be right.
                (Err(_), Some(language)) if !own::applies(settings) && purpose != Purpose::Trials => {
                    self.try_out(language, settings, purpose)?
                }
                _ => {}
            }
            let stored = serde_json::to_vec(&(made.map(|made| made.start), work.outcome)).doing("store a build")?;
            std::fs::write(entry.join("outcome.json"), stored).writing(entry)
        })?;
        let stored = std::fs::read(entry.join("outcome.json")).doing("read a build from the cache")?;
        let (start, outcome): (Result<Start, String>, Outcome) = serde_json::from_slice(&stored)
            .doing("read a build from the cache")
            .map_err(|error| error.help("run `framegrade cache --clear`"))?;
        let program = match start {
            Ok(start) => {
                let mut program =
                    Program::built(self, language, start, &entry.join("built"), &key, merged.data(&outcome.main))?;
                if let Some(Ok(compiler)) = language.map(|language| self.toolchain.of(language)) {
                    program.use_libraries_of(&compiler);
                }
                if let Some(language) = language.filter(|_| purpose == Purpose::Trials) {
                    language.start_trials(&mut program);
                }
                program.know_habits(outcome.sources.iter().filter_map(|name| merged.files.get(name)), language);
                Ok(program)
            }
            Err(why) => Err(why),
        };
        let own = outcome.sources.into_iter().filter(|name| !merged.ours.contains(name));
        let sources = own.filter_map(|name| Some((name.clone(), File::new(merged.files.get(&name)?.text())))).collect();
        let inexact = program.as_ref().ok().and_then(|program| hooks::inexact(self, &program.launch(Path::new(""), 0)));
        let notes = merged.notes.iter().cloned().chain(outcome.notes).chain(inexact).collect();
        Ok(Build { program, language, sources, notes, warnings: outcome.warnings })
    }

    /// A cached folder that many builds share. `fill` makes it if the cache lacks it. The cache is asked only once in a
    /// run.
    pub(crate) fn once(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(known) = lock(&self.parts).get(key) {
            return Ok(known.clone());
        }
        let folder = self.cache.folder("toolchain", key, fill)?;
        lock(&self.parts).insert(key.into(), folder.clone());
        Ok(folder)
    }

    /// A cached folder that holds these files of ours.
    pub(crate) fn holding(&self, ours: &[(&str, impl AsRef<[u8]>)]) -> Result<PathBuf> {
        let ours: Files = ours.iter().map(|(name, bytes)| ((*name).into(), File::new(bytes))).collect();
        self.once(&Key::default().files(&ours).finish(), |to| files::write(&ours, to))
    }

    /// Builds a program that is known to be right, with the assignment's flags.
    fn try_out(&self, language: Language, settings: &BuildSettings, purpose: Purpose) -> Result<()> {
        let flags = language.flags(settings).to_vec();
        let settings = BuildSettings { language: Some(language.name()), flags, ..BuildSettings::default() };
        let key = self.recipe(Some(language), &settings, purpose)?.value(&self.sandbox.protections()).finish();
        let tried = self.once(&key, |_| {
            let (name, text) = (language.main_file(), language.smallest_program());
            let merged = Merged::new(&Files::from([(name, File::new(text))]), &settings, Path::new(""))?;
            let mut work =
                Work { builder: self, settings: &settings, merged: &merged, purpose, outcome: Outcome::default() };
            let made = work.make(Some(language))?;
            made.map(drop)
                .map_err(|why| toolchain::broken(language, &settings.flags, purpose == Purpose::Sanitized, &why))
        });
        tried.map(drop)
    }
}

impl Work<'_> {
    fn make(&mut self, language: Option<Language>) -> Tried<Made> {
        if own::applies(self.settings) {
            return own::build(self, language);
        }
        let Some(language) = language else { return ready::build(self) };
        choose::note_passed_over(self, language);
        language.build(self)
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.outcome.notes.contains(&note) {
            self.outcome.notes.push(note);
        }
    }

    /// A source file as UTF-8 with plain line ends; another encoding is noted.
    pub(crate) fn text(&mut self, name: &str) -> String {
        let Some(file) = self.merged.files.get(name) else { return String::new() };
        let encoding = file.encoding();
        if encoding != encoding_rs::UTF_8 && !self.merged.ours.contains(name) {
            self.note(format!("{name} was saved as {}; it was read as such.", encoding.name()));
        }
        file.text()
    }

    /// Keeps the warnings in a compiler's `output` that are about the student's sources.
    pub(crate) fn keep_warnings(&mut self, output: &str) {
        let sources = self.outcome.sources.iter().map(String::as_str);
        let own: Vec<&str> = sources.filter(|name| !self.merged.ours.contains(*name)).collect();
        self.outcome.warnings = messages::warnings(output, &own);
    }
}
