//! Builds by the submission's Makefile, with our flags added to each call of a compiler.

use super::compile::Compiler;
use super::repair::Sources;
use crate::build::job::{HERE, Job, OURS, search_path};
use crate::build::{Language, Made, Work, names, own, ready};
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// A wrapper script that is put first on `PATH` under each compiler's name. See `support/compiler.sh`.
const WRAPPER: &str = include_str!("support/compiler.sh");
const OVERRULED: [&str; 7] = ["-O1", "-O2", "-O3", "-Os", "-Ofast", "-Werror", "-static"];

/// `None` if there is no Makefile to try. A failure leaves no notes.
pub fn make(work: &mut Work, language: Option<Language>) -> Result<Option<Result<Made, String>>> {
    let makefiles = work.merged.files.keys().filter(|name| names::is_makefile(name));
    let Some(makefile) = makefiles.min_by_key(|name| (names::doubt(name), names::depth(name))) else { return Ok(None) };
    let sources = language.map(|language| Sources::new(work.merged, work.settings, language));
    // The Makefile of a folder of tests or backups does not build the program.
    let least_doubt = sources.iter().flat_map(|sources| &sources.units).map(|unit| names::doubt(unit)).min();
    if least_doubt.is_some_and(|least| least < names::doubt(makefile)) {
        return Ok(None);
    }
    let before = std::mem::take(&mut work.outcome.notes);
    let made = run(work, makefile, language, sources.as_ref())?;
    let notes = std::mem::replace(&mut work.outcome.notes, before);
    if made.is_ok() {
        work.outcome.notes.extend(notes);
    }
    Ok(Some(made))
}

fn run(
    work: &mut Work,
    makefile: &str,
    language: Option<Language>,
    sources: Option<&Sources>,
) -> Result<Result<Made, String>> {
    let make = work.builder.toolchain.named("make")?;
    let mut files = own::folder_for_command(work, language);
    // Only the repairs of the files that get compiled are worth a note.
    work.outcome.notes.clear();
    let text = work.text(makefile).replace("/usr/bin/g++", "g++").replace("/usr/bin/gcc", "gcc");
    files.insert(makefile.into(), File::new(&text));
    let (folder, log) = (format!("./{}", names::folder(makefile)), format!("{OURS}/arguments"));
    let mut job = Job::new(&make).args(["-s", "-C", &folder, "-f", names::base(makefile)]);
    job = job
        .env("PATH", &format!("{HERE}/{OURS}/bin:{}", search_path(&[&make])))
        .env("FRAMEGRADE_LOG", &format!("{HERE}/{log}"));
    for (one, variable, names) in
        [(Language::Cpp, "CXX", ["g++", "c++", "clang++"]), (Language::C, "CC", ["gcc", "cc", "clang"])]
    {
        if let Ok(compiler) = Compiler::new(work, one) {
            let flags: Vec<&str> = compiler.flags_and_libraries().map(String::as_str).collect();
            job = job
                .reading(compiler.tool.readable.clone())
                .env(&format!("FRAMEGRADE_{variable}"), &compiler.tool.path.to_string_lossy());
            job = job.env(&format!("FRAMEGRADE_{variable}_FLAGS"), &flags.join("\n"));
            files.extend(
                names.map(|name| (format!("{OURS}/bin/{name}"), File { executable: true, ..File::new(WRAPPER) })),
            );
        }
    }
    let done = job.run(work.builder, &files)?;
    if !done.ok {
        return Ok(Err(done.why()));
    }
    let after = done.files(|name| !name.starts_with(OURS) && !names::has_extension(name, &["o"]))?;
    let new: Files = after.clone().into_iter().filter(|(name, _)| !files.contains_key(name)).collect();
    let Some(name) = ready::pick(work, &new) else { return Ok(Err(format!("{makefile} made no executable"))) };
    let arguments = done.file(&log)?.map(|file| file.text()).unwrap_or_default();
    if let Some(sources) = sources {
        let compiled = |unit: &&str| {
            arguments.is_empty()
                || arguments.lines().any(|argument| {
                    names::normal(argument.trim_start_matches("../")).is_some_and(|path| names::ends_with(unit, &path))
                })
        };
        sources.record(work, &sources.units.iter().copied().filter(compiled).collect::<Vec<_>>());
    }
    work.keep_warnings(&done.output);
    work.outcome.main = makefile.into();
    let overruled: Vec<&str> =
        OVERRULED.into_iter().filter(|flag| arguments.lines().any(|line| line == *flag)).collect();
    let without =
        if overruled.is_empty() { String::new() } else { format!(", without its {}", names::list(overruled)) };
    work.note(format!("{makefile} built the program {name}{without}."));
    Ok(Ok(ready::start(work, name, &after)))
}
