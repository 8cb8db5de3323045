//! Runs the steps of the `gcc` driver directly (compile, assemble, link), each in a process forked from a fork server
//! of that tool.
//!
//! Most of a small program's build is the same for all programs: the compiler starts and reads the standard headers,
//! and the linker reads the libraries. A fork server has already done that, and stops just before it opens the
//! student's file. Any failure gives `None`, and the caller then runs `gcc` in the normal way.

use std::collections::HashSet;
use std::path::Path;

use super::compile::Compiler;
use super::leading;
use super::precompiled::HEADER;
use super::repair::Sources;
use crate::build::job::{Job, search_path};
use crate::build::toolchain::{Tool, is_executable};
use crate::build::{Language, scan};
use crate::sandbox::Shortcut;
use crate::support::error::{Context, Result};
use crate::support::files::{self, File, Files};

/// The compiler's main file. It includes the standard headers with which a unit begins, and then [`UNIT`].
const START: &str = ".framegrade-start";
/// Includes the student's file.
const UNIT: &str = ".framegrade-unit";
const ASSEMBLY: &str = ".framegrade-assembly";
const MADE: &str = ".framegrade-made";

/// What the driver may ask the linker for, and the shared library that is read ahead in its place.
/// A program that needs anything else of these is linked by the driver.
const LIBRARIES: [(&str, Option<&str>); 6] = [
    ("-lstdc++", Some("libstdc++.so")),
    ("-lm", Some("libm.so.6")),
    ("-lpthread", None),
    ("-lgcc", None),
    ("-lgcc_s", Some("libgcc_s.so.1")),
    ("-lc", Some("libc.so.6")),
];

/// What was made, with all that the tools printed.
type Step = Result<Option<(File, String)>>;

/// The commands that the driver would run.
pub struct Steps<'a> {
    compiler: &'a Compiler<'a>,
    compile: Vec<String>,
    assemble: Vec<String>,
    link: Vec<String>,
}

impl<'a> Steps<'a> {
    /// Asks `gcc -###` for its steps, and caches the answer. Returns `None` if there are no fork servers, or if the
    /// driver would do anything unusual.
    pub fn of(compiler: &'a Compiler<'a>) -> Result<Option<Self>> {
        let builder = compiler.builder;
        if !(builder.sandbox.takes(Shortcut::CompilerForkServer) && compiler.is_gcc() && compiler.has_plain_flags()) {
            return Ok(None);
        }
        let key = compiler.key().value(&compiler.flags_and_libraries().collect::<Vec<_>>()).finish();
        let folder = builder.once(&key, |to| {
            let job = compiler.job().args(["-###", "-fno-use-linker-plugin"]).args(compiler.input(START, false));
            let job = job.args(["-o", MADE]).args(&compiler.libraries);
            let done = job.run(builder, &Files::from([(START.into(), File::new(""))]))?;
            files::write(&Files::from([("steps".into(), File::new(if done.ok { &done.output } else { "" }))]), to)
        })?;
        let said = std::fs::read_to_string(folder.join("steps")).doing("read the compiler's steps from the cache")?;
        let commands = said.lines().filter(|line| line.starts_with(' ')).map(|line| line.trim_end_matches('|'));
        let commands: Option<Vec<_>> = commands.map(shlex::split).collect();
        let Some(Ok([compile, assemble, link])) = commands.map(<[Vec<String>; 3]>::try_from) else { return Ok(None) };
        let is_usual = |word: &String| !word.starts_with("-l") || LIBRARIES.iter().any(|(known, _)| known == word);
        Ok(link.iter().all(is_usual).then_some(Self { compiler, compile, assemble, link }))
    }

    /// The object of a unit. `precompiled` is the folder of a header that fits it.
    pub fn object(&self, sources: &Sources, unit: &str, precompiled: Option<&Path>, files: &Files) -> Step {
        let Compiler { builder, flags, language, .. } = self.compiler;
        let header = precompiled.map(|folder| folder.join(HEADER).to_string_lossy().into_owned());
        let is_odd = |name: &str| name.contains(['"', '\\', '\n', '?']);
        if is_odd(unit) || header.as_deref().is_some_and(is_odd) || may_tell_main_file(sources, unit, self.compiler) {
            return Ok(None);
        }
        let include = |name: &str| format!("#include \"{name}\"\n");
        // The compiler of C++ parses only after it has read all files, so it would gain little by reading ahead.
        let ahead: String = match language {
            Language::C => {
                leading::includes(sources, unit, flags).iter().map(|name| format!("#include <{name}>\n")).collect()
            }
            _ => header.as_deref().map(include).unwrap_or_default(),
        };
        let laid = Files::from([(START.into(), File::new(ahead + &include(UNIT)))]);
        let mut files = files.clone();
        files.retain(|name, _| sources.all.contains_key(name));
        files.insert(UNIT.into(), File::new(include(unit)));
        let Some(job) = self.job(&self.compile) else { return Ok(None) };
        let job = job.reading(precompiled.map(Into::into));
        let compiled = job.run_copy(builder, (laid, UNIT), &files, None)?;
        // gcc gives this warning only for included files, so a plain build would not. Leave such a unit to the driver.
        let Some((assembly, said)) = compiled.filter(|(_, said)| !said.contains("subobject-linkage")) else {
            return Ok(None);
        };
        let command = [self.with_object(&self.assemble, &[MADE.into()]), vec![ASSEMBLY.into()]].concat();
        let files = Files::from([(ASSEMBLY.into(), assembly)]);
        let Some(job) = self.job(&command) else { return Ok(None) };
        let made = job.run_copy(builder, (Files::new(), MADE), &files, Some(MADE))?;
        Ok(made.map(|(object, more)| (object, said + &more)))
    }

    /// Links `objects` into a program. This uses the gold linker, since only gold accepts libraries before the objects
    /// that need them.
    pub fn program(&self, objects: &Files) -> Step {
        let (asked, rest): (Vec<_>, Vec<_>) = self.link.iter().cloned().partition(|word| word.starts_with("-l"));
        let Some(first) = objects.keys().next() else { return Ok(None) };
        // For C, the compiler's helper functions come from a static archive, so `libgcc_s` is not read ahead.
        let is_used = |name: &str| {
            asked.iter().any(|word| word == name) && (name != "-lgcc_s" || self.compiler.language != Language::C)
        };
        let ahead = LIBRARIES.iter().filter(|(name, _)| is_used(name)).filter_map(|(_, shared)| *shared);
        // The linker opens files that it must search for after all others. Give it whole paths, so that it reads them
        // first.
        let folders = || rest.iter().filter_map(|word| word.strip_prefix("-L"));
        let find = |name| folders().map(|folder| format!("{folder}/{name}")).find(|path| Path::new(path).exists());
        let inputs = ahead.map(find).chain(objects.keys().cloned().map(Some)).chain([find("libc_nonshared.a")]);
        let Some(inputs) = inputs.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut command = self.with_object(&rest, &inputs);
        command[0] = self.compiler.tool.path.with_file_name("ld.gold").to_string_lossy().into();
        command.extend(["--no-mmap-output-file", "--no-posix-fallocate"].map(String::from));
        let Some(job) = self.job(&command) else { return Ok(None) };
        job.run_copy(self.compiler.builder, (Files::new(), first), objects, Some(MADE))
    }

    /// `command` with `words` in place of the driver's temporary object.
    fn with_object(&self, command: &[String], words: &[String]) -> Vec<String> {
        let is_object = |word| Some(word) == self.assemble.last();
        command
            .iter()
            .flat_map(|word| if is_object(word) { words } else { std::slice::from_ref(word) })
            .cloned()
            .collect()
    }

    /// `None` if its tool is not installed.
    fn job(&self, command: &[String]) -> Option<Job> {
        let (driver, (name, args)) = (&*self.compiler.tool, command.split_first()?);
        let folders = search_path(&[driver]);
        let path = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| is_executable(path))?;
        Some(Job::new(&Tool { path, ..driver.clone() }).args(args))
    }
}

/// Whether the unit might compile differently as an included file than as the compiler's main file. Some macros and
/// directives can tell the difference. So can the warnings about unused macros and, in C, about unused `static const`
/// variables.
fn may_tell_main_file(sources: &Sources, unit: &str, compiler: &Compiler) -> bool {
    const TELLING: [&str; 5] = ["_Pragma", "include_next", "import", "__BASE_FILE__", "__INCLUDE_LEVEL__"];
    let codes: Vec<String> = sources.reach(&[unit]).iter().map(|name| scan::code(&sources.all[*name].text)).collect();
    let words: HashSet<&str> = codes.iter().flat_map(|code| scan::tokens(code)).map(|(_, word)| word).collect();
    TELLING.iter().any(|word| words.contains(word))
        || words.contains("pragma") && sources.all[unit].text.contains("pragma")
        || compiler.language == Language::C && words.contains("static") && words.contains("const")
        || compiler.flags.iter().any(|flag| flag.contains("unused-macros") || flag.contains("unused-const"))
}
