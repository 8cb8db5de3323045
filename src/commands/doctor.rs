//! Says which compilers and protections work on this machine.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::build::Builder;
use crate::languages::Language;
use crate::model::assignment::BuildSettings;
use crate::sandbox::{Layer, ProcessOutput, Sandbox};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::escape;
use crate::support::files::{self, File, Files};

/// What was found. Its `Display` is the report.
pub struct Checkup {
    sandbox: Arc<Sandbox>,
    cache: PathBuf,
    languages: Vec<(Language, Result<Trial>)>,
}

/// A small program that was built, run and talked to.
struct Trial {
    compiler: PathBuf,
    exact: bool,
}

impl Checkup {
    /// Tries each protection, and builds and runs a small program in each language.
    pub fn run() -> Result<Self> {
        let (sandbox, cache) = (Arc::new(Sandbox::detect()?), Cache::open()?);
        let builder = Builder::new(sandbox.clone(), cache.clone());
        let languages = Language::ALL.par_iter().map(|&language| (language, try_out(language, &builder, &sandbox)));
        Ok(Self { languages: languages.collect(), cache: cache.path().into(), sandbox })
    }

    /// Whether some language works, and the answers can be hidden from submissions. With the portable back end a
    /// working language is enough, since that back end is for checking one's own work.
    pub fn can_grade(&self) -> bool {
        !self.working().is_empty() && (self.keeps_answers() || self.sandbox.why_portable().is_some())
    }

    fn working(&self) -> Vec<String> {
        self.languages.iter().filter(|(_, trial)| trial.is_ok()).map(|(language, _)| language.to_string()).collect()
    }

    fn has(&self, layer: Layer) -> bool {
        self.sandbox.why_missing(layer).is_none()
    }

    fn keeps_answers(&self) -> bool {
        self.sandbox.hides_answers() || self.has(Layer::User)
    }

    fn write_protections(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(why) = self.sandbox.why_portable() {
            return self.write_portable(f, why);
        }
        let layers = [
            (Layer::Namespaces, "a program sees only its own folder, its own processes and the toolchain"),
            (Layer::Landlock, "a program can open only its own folder and the toolchain"),
            (Layer::Seccomp, "a program has no network, and cannot use system calls that no assignment needs"),
            (Layer::User, "each program runs as a user of its own, who owns nothing else"),
        ];
        writeln!(f, "Back end: linux\n\nProtections")?;
        for (layer, gives) in layers {
            row(f, self.has(layer), layer.name(), self.sandbox.why_missing(layer).unwrap_or(gives))?;
        }
        row(f, true, "limits", "time, memory, processes, output and disk are limited, and nothing is left running")
    }

    fn write_portable(&self, f: &mut fmt::Formatter<'_>, why: &str) -> fmt::Result {
        writeln!(f, "Back end: portable ({})\n\nProtections", escape::terminal(why))?;
        if self.sandbox.hides_answers() {
            row(
                f,
                true,
                "seatbelt",
                "a program has no network, writes only in its folder, and cannot read your files",
            )?;
        } else {
            row(f, false, "files", "a program can read and change all that you can")?;
            row(f, false, "network", "a program can use the network, and signal your other processes")?;
        }
        row(f, false, "processes", "they are not counted, and one that leaves its process group is left running")?;
        row(f, true, "limits", "time, output and disk are limited, and so is the memory of its first process")
    }

    fn write_languages(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nLanguages (a small program was built, run and talked to in each)")?;
        for (language, trial) in &self.languages {
            let about = match trial {
                Ok(Trial { compiler, exact: true }) => format!("{}; turns are exact", compiler.display()),
                Ok(Trial { compiler, .. }) => {
                    format!("{}; turns are inexact, which costs no points", compiler.display())
                }
                Err(error) => error.to_string(),
            };
            row(f, trial.is_ok(), &language.to_string(), &about)?;
        }
        Ok(())
    }

    /// What an instructor should know before grading here, a sentence or two each.
    fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        if !self.keeps_answers() && self.sandbox.why_portable().is_some() {
            cautions.push(
                "You can `check` your own work here. To `grade` a class unconfined takes --unsafe-unconfined.".into(),
            );
        } else if !self.keeps_answers() {
            cautions.push(
                "A submission could read and change all of your files, so `grade` stops unless told to go on.\n\
                 Grade on Linux 5.13 or later, allow user namespaces, or run as root in a container."
                    .into(),
            );
        } else if !self.sandbox.hides_answers() {
            cautions.push(
                "Only file modes hide your files. Keep the assignment, the class and the results in a folder\n\
                 that other users cannot enter (`chmod 700`); `grade` checks this."
                    .into(),
            );
        }
        if self.keeps_answers() && !self.sandbox.exposed(&[&self.cache]).is_empty() {
            cautions.push(format!(
                "A submission could read the cache, {}.\nSet XDG_CACHE_HOME to a private folder.",
                self.cache.display()
            ));
        }
        if self.sandbox.why_portable().is_none() && !self.has(Layer::Namespaces) && !self.has(Layer::Seccomp) {
            cautions.push("A submission could use the network.".into());
        }
        cautions
    }
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_protections(f)?;
        self.write_languages(f)?;
        for caution in self.cautions() {
            writeln!(f, "\n{}", escape::terminal(&caution))?;
        }
        match self.working().join(", ") {
            none if none.is_empty() => writeln!(f, "\nThis machine cannot grade: no language works."),
            _ if !self.keeps_answers() => writeln!(f, "\nThis machine can run only programs that you trust."),
            languages => writeln!(f, "\nThis machine can grade {languages}."),
        }
    }
}

fn row(f: &mut fmt::Formatter<'_>, works: bool, name: &str, about: &str) -> fmt::Result {
    let about = escape::terminal(about).replace('\n', &format!("\n{:19}", ""));
    writeln!(f, "  {:5}{name:12}{about}", if works { "yes" } else { "no" })
}

fn try_out(language: Language, builder: &Builder, sandbox: &Sandbox) -> Result<Trial> {
    let compiler = builder.compiler(language)?;
    let failed = |what: String| {
        Error::grader(format!("a correct program {what}")).help(format!("check that {} works", compiler.display()))
    };
    let files = Files::from([(language.main_file(), File::new(language.about().doubler))]);
    let build = builder.build(&files, &BuildSettings::default(), Path::new(""))?;
    let program = build.program.map_err(|message| failed(format!("did not build: {message}")))?;
    let scratch = sandbox.scratch()?;
    files::write(program.data_files(), scratch.path())?;
    let mut process = sandbox.start(&program.launch(scratch.path(), 0))?;
    let ProcessOutput { mut output, exact, .. } = process.next_turn()?;
    process.type_line("21")?;
    let last = process.next_turn()?;
    output.extend(last.output);
    output.extend(process.collect_late_output()?.output);
    if output.trim_ascii() != b"42" {
        let ending = last.ended.map_or(String::new(), |ending| format!(" and {ending}"));
        return Err(failed(format!("printed `{}`{ending}", escape::shorten(&escape::bytes(&output), 400))));
    }
    Ok(Trial { compiler, exact })
}
