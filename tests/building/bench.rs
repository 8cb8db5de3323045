//! Builds submissions through the library and talks to the programs.
#![allow(dead_code)]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use framegrade::internal::assignment::BuildSettings;
use framegrade::internal::build::{Build, Builder, Program};
use framegrade::internal::cache::Cache;
use framegrade::internal::files::{self, File, Files};
use framegrade::internal::sandbox::{Layer, Sandbox, Shortcut};
use framegrade::internal::testing::can_run;
use tempfile::TempDir;

pub static SANDBOX: LazyLock<Arc<Sandbox>> = LazyLock::new(|| Arc::new(Sandbox::detect().unwrap()));

/// A builder with an empty cache, and an assignment's folder.
pub struct Bench {
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder,
    pub cache: Cache,
    pub home: TempDir,
}

/// Whether this machine can have fork servers. If not, the test is reported as skipped.
pub fn has_fork_servers() -> bool {
    let has_setting = std::fs::exists("/proc/sys/kernel/ns_last_pid").unwrap();
    can_run(has_setting && SANDBOX.takes(Shortcut::ProgramForkServer), "fork servers, and so namespaces and seccomp")
}

/// What is withheld to imitate this machine, root in Docker, and an ordinary user on Ubuntu 24.04.
pub const MACHINES: [&[Layer]; 3] = [&[], &[Layer::Namespaces], &[Layer::Namespaces, Layer::User]];

pub fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(name, text)| (name.into(), File::new(text))).collect()
}

pub fn settings(toml: &str) -> BuildSettings {
    toml::from_str(toml).unwrap()
}

impl Bench {
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let cache = Cache::at(&home.path().join("a cache"), 1 << 30).unwrap();
        Self { sandbox: SANDBOX.clone(), builder: Builder::new(SANDBOX.clone(), cache.clone()), cache, home }
    }

    /// One with these shortcuts turned off.
    pub fn without(shortcuts: &[Shortcut]) -> Self {
        Self::on(Sandbox::detect().unwrap().disabling(shortcuts))
    }

    pub fn on(sandbox: Sandbox) -> Self {
        let (bench, sandbox) = (Self::new(), Arc::new(sandbox));
        Self { builder: Builder::new(sandbox.clone(), bench.cache.clone()), sandbox, ..bench }
    }

    pub fn root(&self) -> &Path {
        self.home.path()
    }

    /// Adds files to the assignment's folder.
    pub fn given(self, texts: &[(&str, &str)]) -> Self {
        files::write(&files(texts), self.root()).unwrap();
        self
    }

    pub fn build_files(&self, toml: &str, files: &Files) -> Build {
        framegrade::internal::load::check_build(&settings(toml), self.root()).unwrap();
        self.builder.build(files, &settings(toml), self.root()).unwrap()
    }

    pub fn build_with(&self, toml: &str, texts: &[(&str, &str)]) -> Build {
        self.build_files(toml, &files(texts))
    }

    pub fn build(&self, texts: &[(&str, &str)]) -> Build {
        self.build_with("", texts)
    }

    /// How many entries of a kind the cache holds.
    pub fn cached(&self, kind: &str) -> usize {
        self.cache.usage().kinds.get(kind).map_or(0, |(count, _)| *count)
    }
}

/// All that `program` prints, with `|` wherever it waits for one of `lines`.
pub fn talk(program: &Program, seed: u64, lines: &[&str]) -> String {
    let scratch = SANDBOX.scratch().unwrap();
    files::write(program.data_files(), scratch.path()).unwrap();
    let mut process = SANDBOX.start(&program.launch(scratch.path(), seed)).unwrap();
    let mut heard = process.next_turn().unwrap();
    let mut said = String::from_utf8_lossy(&heard.output).into_owned();
    for line in lines {
        assert_eq!(heard.ended, None, "{said}");
        process.type_line(line).unwrap();
        heard = process.next_turn().unwrap();
        said = format!("{said}|{}", String::from_utf8_lossy(&heard.output));
    }
    assert!(
        matches!(heard.ended, Some(framegrade::internal::transcript::Ending::Exited(_))),
        "{:?}: {said}",
        heard.ended
    );
    said
}

pub fn program(build: &Build) -> &Program {
    build.program.as_ref().unwrap_or_else(|why| panic!("{why}"))
}

/// What a program that reads nothing prints.
pub fn output(build: &Build) -> String {
    talk(program(build), 1, &[])
}

pub fn failure(build: &Build) -> &str {
    build.program.as_ref().map(drop).unwrap_err()
}

pub fn sources(build: &Build) -> Vec<&str> {
    build.sources.keys().map(String::as_str).collect()
}

#[track_caller]
pub fn assert_noted(build: &Build, words: &str) {
    assert!(build.notes.iter().any(|note| note.contains(words)), "no `{words}` in {:#?}", build.notes);
}

/// Each warning's `file:line`.
pub fn warned_at(build: &Build) -> Vec<String> {
    build.warnings.iter().map(|one| format!("{}:{}", one.file.as_ref().unwrap(), one.line.unwrap())).collect()
}

/// A C or C++ program that prints `text`.
pub fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main() {{ printf(\"{text}\"); }}\n")
}
