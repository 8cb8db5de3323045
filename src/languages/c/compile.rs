//! Compiles and links C and C++ units: by shortcuts where they are safe, and plainly if any of them fails.

use std::path::PathBuf;
use std::sync::Arc;

use super::assume::MICROSOFT;
use super::leading;
use super::objects;
use super::repair::Sources;
use super::steps::Steps;
use crate::build::given::Merged;
use crate::build::job::{Done, HERE, Job, OURS};
use crate::build::program::Start;
use crate::build::toolchain::{self, Tool};
use crate::build::{Builder, Language, Made, Purpose, RECIPE, Work, names, scan};
use crate::sandbox::Shortcut;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{self, File, Files, Key};

/// Beginners' programs often work only unoptimised.
/// From g++ 15 on, that alone would make the library abort at an index that has always been harmless.
const FLAGS: [&str; 3] = ["-O0", "-Wall", "-D_GLIBCXX_NO_ASSERTIONS"];
/// Zeroes uninitialised local variables. Their content would otherwise depend on file paths and on the sandbox's
/// protections.
const ZEROED: &str = "-ftrivial-auto-var-init=zero";
/// From g++ 13 on, a function that lacks its `return` would crash even unoptimised.
const NO_TRAPS: &str = "-fno-unreachable-traps";
const SANITIZERS: [&str; 3] = ["-g", "-fsanitize=address,undefined", "-fno-omit-frame-pointer"];
const OBJECT: &str = ".framegrade/unit.o";
const PROGRAM: &str = ".framegrade/program";
/// An empty file that makes the folder of `OBJECT` and `PROGRAM` exist.
const KEEP: &str = ".framegrade/keep";

/// The compiler, set up for one build.
pub struct Compiler<'a> {
    pub builder: &'a Builder,
    pub tool: Arc<Tool>,
    /// The flags that affect an object file.
    pub flags: Vec<String>,
    pub libraries: Vec<String>,
    pub language: Language,
    merged: &'a Merged,
    purpose: Purpose,
    /// Our objects that are linked in: to run trials, and to steer the draws of `<random>`.
    runner: Files,
}

/// Why units did not become a program.
pub struct Failure {
    pub why: String,
    /// All that the compiler printed.
    pub output: String,
    /// The compiler hit a limit, so trying again would be slow and would fail too.
    pub stopped: bool,
}

/// The program with all that the compiler printed.
type Linked = Result<(File, String), Failure>;
/// What a step made with all that it printed, or the job that failed.
type Stepped = Result<(File, String), Done>;

impl<'a> Compiler<'a> {
    pub fn new(work: &Work<'a>, language: Language) -> Result<Self> {
        let tool = work.builder.toolchain.of(language)?;
        let (mut libraries, extra): (Vec<String>, Vec<String>) = language
            .flags(work.settings)
            .iter()
            .cloned()
            .partition(|flag| ["-l", "-L", "-Wl,"].iter().any(|start| flag.starts_with(start)));
        libraries.extend(["-lm".into(), "-lpthread".into()]);
        // A compiler outside the system's folders brings its own libstdc++.
        libraries.extend(tool.libraries().map(|part| format!("-Wl,-rpath,{}", part.display())));
        let mut flags: Vec<String> = FLAGS.map(String::from).into_iter().chain(extra).collect();
        for flag in [NO_TRAPS, ZEROED].into_iter().filter(|flag| language == Language::Cpp || *flag != NO_TRAPS) {
            if takes_flag(work.builder, &tool, language, flag)? {
                flags.insert(0, flag.into());
            }
        }
        let mut runner = objects::for_draws(work, &tool, language)?;
        if work.purpose == Purpose::Trials {
            runner.extend(objects::for_trials(work.builder, &tool, language)?);
            flags.retain(|flag| !flag.starts_with("-Werror") && !flag.starts_with("-pedantic"));
            flags.push("-w".into());
        }
        if work.purpose == Purpose::Sanitized {
            flags.extend(SANITIZERS.map(String::from));
            flags.push(format!("-fdebug-prefix-map={HERE}=."));
        }
        Ok(Self {
            builder: work.builder,
            tool,
            flags,
            libraries,
            language,
            merged: work.merged,
            purpose: work.purpose,
            runner,
        })
    }

    /// What follows the arguments of a Makefile's own compiler call.
    pub fn flags_and_libraries(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().chain(&self.libraries)
    }

    /// Marks a sanitized build as such, also where the sanitizers were linked statically.
    pub fn started(&self, mut made: Made) -> Made {
        if let Start::Binary { sanitized, .. } = &mut made.start {
            *sanitized |= self.purpose == Purpose::Sanitized;
        }
        made
    }

    pub fn is_gcc(&self) -> bool {
        // Apple's `gcc` and `g++` are clang.
        !(self.tool.identity.contains("clang") || cfg!(target_os = "macos") && self.tool.path.starts_with("/usr/bin"))
    }

    /// The compiler with its flags.
    pub fn job(&self) -> Job {
        let most_errors = if self.is_gcc() { "-fmax-errors=20" } else { "-ferror-limit=20" };
        Job::new(&self.tool).args(&self.flags).args([most_errors, "-pipe"])
    }

    /// Builds a program from `units`.
    pub fn link(&self, sources: &Sources, units: &[&str]) -> Result<Linked> {
        let mut files = sources.files();
        files.extend(self.runner.clone());
        files.insert(KEEP.into(), File::new(""));
        files.insert(format!("{OURS}/{}", MICROSOFT.0), File::new(MICROSOFT.1));
        let inputs = |mixed| units.iter().flat_map(move |unit| self.input(unit, mixed));
        let mut libraries = self.libraries.clone();
        // If several units define `main`, let the linker take the first, which is the intended one.
        if units[1..].iter().any(|unit| sources.all[*unit].has_main) {
            libraries.push("-Wl,--allow-multiple-definition".into());
        }
        let linking = |job: Job| {
            job.args(["-o", PROGRAM]).args(self.runner.keys().flat_map(|name| ["-x", "none", name])).args(&libraries)
        };
        let headers: Vec<Option<PathBuf>> = units.iter().map(|unit| self.precompiled(sources, unit)).collect();
        let has_ours = units.iter().any(|unit| self.merged.ours.contains(*unit));

        let steps = if libraries == self.libraries { Steps::of(self)? } else { None };
        let shares = units.len() > 1 && (has_ours || headers.iter().any(Option::is_some));
        let (mut done, plain_compile) = if steps.is_some() || shares {
            match self.apart(sources, units, &headers, &files, &libraries, steps.as_ref())? {
                Ok(made) => return Ok(Ok(made)),
                Err(done) => (done, units.len() == 1 && headers[0].is_none()),
            }
        } else {
            let job = with_header(self.job().args(self.fast_linker()), &headers[0]).args(inputs(false));
            (linking(job).run(self.builder, &files)?, headers[0].is_none())
        };
        // A student is shown the errors of a plain compile. Nobody reads those of a copy for trials.
        let needs_plain_errors = !plain_compile && self.purpose != Purpose::Trials;
        if !done.ok && done.limit.is_none() && (needs_plain_errors || done.output.contains("ld returned")) {
            done = linking(self.job().args(inputs(false))).run(self.builder, &files)?;
        }
        // `g++` reads a `.c` file as C++, which is usually what was meant; but it may really be C.
        if !done.ok && done.limit.is_none() && !inputs(true).eq(inputs(false)) {
            let mixed = linking(self.job().args(inputs(true))).run(self.builder, &files)?;
            done = if mixed.ok { mixed } else { done };
        }
        let failure = || Failure { why: done.why(), output: done.output.clone(), stopped: done.limit.is_some() };
        Ok(done.file(PROGRAM)?.map(|program| (program, done.output.clone())).ok_or_else(failure))
    }

    /// The arguments that name a unit, whatever its extension.
    pub fn input(&self, unit: &str, mixed: bool) -> [String; 3] {
        let is_c = self.language == Language::C || (mixed && Language::of(unit) == Some(Language::C));
        ["-x".into(), if is_c { "c" } else { "c++" }.into(), names::argument(unit)]
    }

    fn fast_linker(&self) -> Vec<String> {
        let usable = |name: &&str| toolchain::is_executable(&self.tool.path.with_file_name(format!("ld.{name}")));
        let found = ["gold", "mold"].into_iter().find(usable).filter(|_| self.is_gcc());
        found.map(|name| vec![format!("-fuse-ld={name}"), "-fno-use-linker-plugin".into()]).unwrap_or_default()
    }

    /// Compiles each unit by itself, then links them. Gives the program with all that was printed, or the failed job.
    fn apart(
        &self,
        sources: &Sources,
        units: &[&str],
        headers: &[Option<PathBuf>],
        files: &Files,
        libraries: &[String],
        steps: Option<&Steps>,
    ) -> Result<Stepped> {
        let (mut objects, mut output) = (Files::new(), String::new());
        for (index, (unit, header)) in units.iter().zip(headers).enumerate() {
            let compile = |files: &Files| {
                let job = with_header(self.job(), header).args(self.input(unit, false)).args(["-c", "-o", OBJECT]);
                let quick = steps.map_or(Ok(None), |steps| steps.object(sources, unit, header.as_deref(), files))?;
                quick.map_or_else(|| self.made_by(job, files, OBJECT), |made| Ok(Ok(made)))
            };
            let (object, said) =
                match if units.len() > 1 { self.object(sources, unit, compile, files) } else { compile(files) }? {
                    Ok(made) => made,
                    failed => return Ok(failed),
                };
            objects.insert(format!("{OURS}-{index:05}.o"), object);
            output += &said;
        }
        objects.extend(self.runner.clone());
        let linked = match steps.map_or(Ok(None), |steps| steps.program(&objects))? {
            Some(made) => Ok(made),
            None => {
                let job =
                    self.job().args(self.fast_linker()).args(objects.keys()).args(["-o", PROGRAM]).args(libraries);
                objects.insert(KEEP.into(), File::new(""));
                self.made_by(job, &objects, PROGRAM)?
            }
        };
        Ok(linked.map(|(program, said)| (program, output + &said)))
    }

    fn made_by(&self, job: Job, files: &Files, name: &str) -> Result<Stepped> {
        let done = job.run(self.builder, files)?;
        Ok(done.file(name)?.map(|made| (made, done.output.clone())).ok_or(done))
    }

    /// The object file of a unit with all that the compiler printed, or the job that failed to make it.
    ///
    /// Many submissions share a driver or a starter file, so objects are cached. A cached unit is compiled in a folder
    /// that holds only the files in its cache key, so that no submission can affect another's build.
    fn object(
        &self,
        sources: &Sources,
        unit: &str,
        compile: impl FnOnce(&Files) -> Result<Stepped>,
        all: &Files,
    ) -> Result<Stepped> {
        let reached = sources.reach(&[unit]);
        if reached.iter().any(|name| may_reach_further(&sources.all[*name].text)) || !self.has_plain_flags() {
            return compile(all);
        }
        let mut files = all.clone();
        files.retain(|name, _| reached.contains(name.as_str()) || name == KEEP);
        let (key, mut failed) = (self.key().value(&self.input(unit, false)).files(&files).finish(), None);
        let folder = self.builder.cache.folder("objects", &key, |to| match compile(&files)? {
            Ok((object, said)) => {
                files::write(&[("object".into(), object), ("said".into(), File::new(said))].into(), to)
            }
            Err(done) => Err(Error::grader(failed.insert(done).why())),
        });
        if let Some(done) = failed {
            return Ok(Err(done));
        }
        let folder = folder?;
        let read = |name| std::fs::read(folder.join(name)).doing("read an object from the cache").map(File::new);
        Ok(Ok((read("object")?, read("said")?.text())))
    }

    /// A cache key for the compiler and its flags.
    pub fn key(&self) -> Key {
        Key::default().part(RECIPE).part(&self.tool.identity).value(&self.flags)
    }

    /// The same without `-w`, which a build for trials adds, so that it uses the precompiled headers of ordinary builds.
    pub fn key_of_headers(&self) -> Key {
        let flags: Vec<&String> = self.flags.iter().filter(|flag| *flag != "-w").collect();
        Key::default().part(RECIPE).part(&self.tool.identity).value(&flags)
    }

    /// Whether no flag makes the compiler read further files.
    pub fn has_plain_flags(&self) -> bool {
        const PLAIN: [&str; 10] = ["-std=", "-D", "-U", "-W", "-w", "-O", "-g", "-f", "-pedantic", "-pthread"];
        self.flags.iter().all(|flag| PLAIN.iter().any(|start| flag.starts_with(start)) && !flag.starts_with("-Wp,"))
    }

    fn precompiled(&self, sources: &Sources, unit: &str) -> Option<PathBuf> {
        let is_safe = self.language == Language::Cpp && self.is_gcc() && self.has_plain_flags();
        if !is_safe || !self.builder.sandbox.takes(Shortcut::PrecompiledHeaders) {
            return None;
        }
        super::precompiled::folder_for(self, leading::includes(sources, unit, &self.flags))
    }
}

/// Whether a file could make the compiler look for one that no plain `#include` line of it names.
fn may_reach_further(text: &str) -> bool {
    let code = scan::code(text);
    let looks =
        |word: &str| ["include", "include_next", "import", "embed"].contains(&word) || word.starts_with("__has_");
    scan::tokens(&code).filter(|(_, word)| looks(word)).count() != super::includes::includes(text, &code).len()
}

fn with_header(job: Job, folder: &Option<PathBuf>) -> Job {
    let Some(folder) = folder else { return job };
    job.args(["-include", &folder.join(super::precompiled::HEADER).to_string_lossy()]).reading([folder.clone()])
}

/// Whether a compiler knows a flag. It is asked once.
fn takes_flag(builder: &Builder, tool: &Tool, language: Language, flag: &str) -> Result<bool> {
    let key = Key::default().part(RECIPE).part(&tool.identity).part(flag).finish();
    let answer = builder.once(&key, |to| {
        let job = Job::new(tool).args([
            flag,
            "-Werror",
            "-x",
            if language == Language::C { "c" } else { "c++" },
            "-S",
            "empty.cpp",
            "-o",
            "yes",
        ]);
        let done = job.run(builder, &Files::from([("empty.cpp".into(), File::new(""))]))?;
        files::write(&done.files(|name| name == "yes")?, to)
    })?;
    Ok(answer.join("yes").exists())
}
