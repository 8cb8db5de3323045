//! Finds the real compilers and interpreters, and the least that a confined process must see to use them.

use std::collections::HashMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{env, fs};

use super::RECIPE;
use crate::languages::{Language, Locate};
use crate::model::assignment::Limits;
use crate::sandbox::{Console, Launch, Sandbox};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::Key;
use crate::support::sync::lock;

/// A program of the toolchain.
#[derive(Debug, Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Changes when the tool does.
    pub identity: String,
}

/// The tools found so far.
pub struct Toolchain {
    cache: Cache,
    found: Mutex<HashMap<String, Option<Arc<Tool>>>>,
    installed: Mutex<HashMap<Option<PathBuf>, String>>,
}

impl Toolchain {
    pub fn new(cache: Cache) -> Self {
        Self { cache, found: Mutex::default(), installed: Mutex::default() }
    }

    /// A key that changes when anything is installed that `tool` or a program could use. It is computed once for each
    /// tool.
    pub fn installed(&self, tool: Option<&Tool>) -> String {
        let path = tool.map(|tool| tool.path.clone());
        lock(&self.installed).entry(path).or_insert_with(|| super::installed::key(tool)).clone()
    }

    /// The compiler of `language`.
    pub fn of(&self, language: Language) -> Result<Arc<Tool>> {
        let names = language.about().compilers;
        let found = names.iter().find_map(|name| self.find(name).transpose());
        found.unwrap_or_else(|| {
            let what = if language.about().is_interpreted { "interpreter" } else { "compiler" };
            Err(Error::grader(format!("there is no {language} {what}: `{}` is not on PATH", names[0]))
                .help(install(language)))
        })
    }

    /// The tool called `name`, which must be there.
    pub fn named(&self, name: &str) -> Result<Arc<Tool>> {
        self.find(name)?.ok_or_else(|| not_installed(name))
    }

    /// The tool called `name`, seen through any version manager's shim.
    pub fn find(&self, name: &str) -> Result<Option<Arc<Tool>>> {
        let mut found = lock(&self.found);
        if !found.contains_key(name) {
            let tool = on_path(name).map(|path| self.resolve(name, &path)).transpose()?;
            found.insert(name.into(), tool.map(Arc::new));
        }
        Ok(found[name].clone())
    }

    fn resolve(&self, name: &str, path: &Path) -> Result<Tool> {
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let (question, answer) = match Language::all().find_map(|language| language.locate(name, &real)) {
            Some(Locate::Ask(question, answer)) => (question, answer),
            Some(Locate::Beside(other)) => {
                let beside = self.resolve(other, &path.with_file_name(other))?;
                return Ok(Tool::at(beside.path.with_file_name(name), &[]));
            }
            // One binary may serve under several names, as clang and busybox do.
            _ if ["clang", "busybox"].iter().any(|many| real.to_string_lossy().contains(many)) => {
                return Ok(Tool::at(path.into(), &[]));
            }
            _ => return Ok(Tool::at(real, &[])),
        };
        let tool = |said: &str| {
            let paths: Vec<&Path> = answer(said).into_iter().map(Path::new).filter(|path| path.is_absolute()).collect();
            let first = *paths.first()?;
            let program = if first.is_dir() { first.join("bin").join(name) } else { first.into() };
            program.is_file().then(|| Tool::at(program, &paths[1..]))
        };
        let key = shim_key(path);
        if let Some(tool) = self.cache.get("toolchain", &key).and_then(|said| tool(&String::from_utf8_lossy(&said))) {
            return Ok(tool);
        }
        let said = ask(path, question)?;
        let tool = tool(&said).ok_or_else(|| {
            Error::grader(format!(
                "{} does not work: {}",
                path.display(),
                crate::support::escape::shorten(said.trim(), 400)
            ))
            .help(format!("fix it until `{name} --version` works, or put another one first on PATH"))
        })?;
        self.cache.put("toolchain", &key, said.as_bytes())?;
        Ok(tool)
    }
}

impl Tool {
    /// The folders of libraries that it brings.
    pub fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        self.readable.iter().filter(|part| part.ends_with("lib") || part.ends_with("lib64"))
    }

    /// The tool at `path`, with its installation and those at `prefixes`.
    pub fn at(path: PathBuf, prefixes: &[&Path]) -> Self {
        let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let installed =
            [&path, &real].into_iter().filter_map(|path| path.parent().filter(|bin| bin.ends_with("bin"))?.parent());
        let prefixes = installed.chain(prefixes.iter().copied());
        let mut readable: Vec<PathBuf> = prefixes.flat_map(parts_of).collect();
        for own in [&path, &real] {
            if !own.starts_with("/usr/bin") && !readable.iter().any(|part| own.starts_with(part)) {
                readable.push(own.clone());
            }
        }
        readable.sort();
        readable.dedup();
        Self { identity: format!("{} {}", path.display(), stamp(&real)), path, readable }
    }
}

/// The parts of an installation that a tool needs. The whole `prefix` is not given, since it may be a home folder.
fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    let triple = |vendor| format!("{}-{vendor}linux-gnu", env::consts::ARCH);
    let parts = ["bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg"].map(String::from);
    let parts = parts.into_iter().chain(["", "pc-", "conda-"].map(triple)).map(|part| prefix.join(part));
    let is_system = prefix == "/" || prefix == "/usr";
    // Keep framegrade's own folder hidden, since the reference `refgame` is installed beside it.
    let is_ours = |part: &Path| part == "/usr/local/bin" || part.join("framegrade").is_file();
    let mut parts: Vec<PathBuf> = parts.filter(|part| !is_system && part.exists() && !is_ours(part)).collect();
    // Distributions move a JDK's configuration to /etc.
    if let Ok(security) = fs::canonicalize(prefix.join("conf/security/java.security")) {
        let in_etc = security.ancestors().find(|folder| folder.parent() == Some(Path::new("/etc")));
        parts.extend(in_etc.map(PathBuf::from));
    }
    parts
}

/// Changes when the file at `path` does.
pub fn stamp(path: &Path) -> String {
    let about = fs::metadata(path).map(|about| (about.len(), about.mtime(), about.mtime_nsec()));
    format!("{} {:?}", path.display(), about.ok())
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| about.is_file() && about.mode() & 0o111 != 0)
}

pub fn is_script(path: &Path) -> bool {
    let mut head = [0; 2];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == *b"#!"
}

/// The first `name` on `PATH`, passing over compiler caches, which need a home folder.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    let is_cache =
        |path: &Path| fs::canonicalize(path).is_ok_and(|real| real.ends_with("ccache") || real.ends_with("sccache"));
    let mut paths = env::split_paths(&folders).filter(|folder| folder.is_absolute()).map(|folder| folder.join(name));
    paths.find(|path| is_executable(path) && !is_cache(path))
}

/// The environment variables by which version managers, such as pyenv and rustup, choose a toolchain.
fn shim_variables() -> Vec<(String, String)> {
    const STARTS: [&str; 9] =
        ["PYENV_", "RUSTUP_", "CARGO_HOME", "ASDF_", "MISE_", "JENV_", "JAVA_HOME", "CONDA_", "LD_LIBRARY_PATH"];
    let all = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let wanted = |name: &str| name == "PATH" || name == "HOME" || STARTS.iter().any(|start| name.starts_with(start));
    let mut variables: Vec<_> = all.filter(|(name, _)| wanted(name)).collect();
    variables.sort();
    variables
}

/// Changes when the shim at `path` might lead elsewhere.
fn shim_key(path: &Path) -> String {
    let home = env::home_dir().unwrap_or_default();
    let rustup = env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
    let manager = path.ancestors().nth(2).unwrap_or(path);
    let choices = [
        rustup.join("settings.toml"),
        manager.join("version"),
        home.join(".tool-versions"),
        home.join(".config/mise/config.toml"),
    ];
    Key::default()
        .part(RECIPE)
        .part(stamp(path))
        .value(&choices.map(|file| stamp(&file)))
        .value(&shim_variables())
        .finish()
}

/// Asks one of the instructor's own tools where it lives.
fn ask(path: &Path, question: &[&str]) -> Result<String> {
    let sandbox = Sandbox::unconfined();
    let scratch = sandbox.scratch()?;
    let heard = sandbox.run(&Launch {
        argv: std::iter::once(path.into()).chain(question.iter().map(Into::into)).collect(),
        env: shim_variables(),
        folder: scratch.path().into(),
        limits: Limits::for_build(),
        console: Console::Pipes,
        reserves_address_space: true,
        ..Launch::default()
    })?;
    Ok(String::from_utf8_lossy(&heard.output).into_owned())
}

fn install(language: Language) -> String {
    format!(
        "install it (on Debian or Ubuntu: sudo apt install {}), then run again",
        language.about().packages.join(" ")
    )
}

pub fn not_installed(name: &str) -> Error {
    Error::grader(format!("`{name}` is needed and is not on PATH")).help("install it, then run again")
}

/// The error for a compiler that could not build its language's smallest program.
pub fn broken(language: Language, flags: &[String], sanitized: bool, why: &str) -> Error {
    let help = match (flags, sanitized) {
        (_, true) => "install the compiler's sanitizer libraries (libasan and libubsan), then run again".into(),
        ([], _) => format!("re{}", install(language)),
        _ => format!("check `flags` in the assignment's [build] section: {}", flags.join(" ")),
    };
    Error::grader(format!("the {language} toolchain cannot build even an empty program:\n{why}")).help(help)
}
