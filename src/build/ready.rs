//! Takes a submission that has no source in a language that we know: a Makefile, an executable or a script.

use super::choose::{self, Candidate};
use super::elf::{self, Elf};
use super::program::{BINARY, Start};
use super::{Language, Made, Tried, Work, names, own};
use crate::support::files::{File, Files};

pub fn build(work: &mut Work) -> Tried<Made> {
    let files = &work.merged.files;
    let made = Language::all().find_map(|language| language.build_without_sources(work).transpose()).transpose()?;
    if let Some(Ok(made)) = made {
        return Ok(Ok(made));
    }
    if let Some(name) = pick(work, files) {
        return Ok(Ok(start(work, name, files)));
    }
    let foreign = files.iter().find_map(|(name, file)| Some((name, elf::foreign_system(&file.bytes)?)));
    Ok(made.unwrap_or_else(|| {
        Err(match foreign {
            Some((name, system)) => {
                format!("{name} was built for {system} and cannot run here. Hand in the source code.")
            }
            None => format!(
                "The submission has no {} source, and no working executable. It holds {}.",
                Language::any_of(|_| true),
                names::list(files.keys())
            ),
        })
    }))
}

/// The likeliest program among `files`. A script beside an executable is taken to be a tool.
pub fn pick<'a>(work: &mut Work, files: &'a Files) -> Option<&'a str> {
    let candidates = files.iter().filter_map(|(name, file)| {
        let binary = elf::is_native_mach_o(&file.bytes)
            || elf::foreign_system(&file.bytes).is_none() && Elf::read(&file.bytes).is_some_and(|elf| elf.is_program);
        let script = || !elf::is_machine_code(&file.bytes) && interpreter(&file.text()).is_some();
        (binary || script()).then_some(Candidate { name, size: file.bytes.len(), minor: !binary })
    });
    choose::main(work, candidates.collect())
}

/// Makes a program of the executable or script `name` among `files`.
pub fn start(work: &mut Work, name: &str, files: &Files) -> Made {
    if elf::is_machine_code(&files[name].bytes) {
        return binary(files[name].clone());
    }
    let text = files[name].text();
    if text.as_bytes() != &*files[name].bytes {
        work.note(format!("{name} was run as UTF-8 with plain line ends."));
    }
    let mut words = interpreter(&text).unwrap_or_default();
    let tools = own::tools_named(&format!("{} {text}", words.join(" ")));
    words.push(names::argument(name));
    let mut files = files.clone();
    files.insert(name.into(), File { executable: true, ..File::new(text) });
    Made { files, start: Start::Command { words, built: false, clock: false, tools } }
}

/// Makes a program of an executable.
pub fn binary(file: File) -> Made {
    let (clock, sanitized) =
        Elf::read(&file.bytes).map_or((false, false), |elf| (elf.takes_clock(), elf.is_sanitized()));
    let files = Files::from([(BINARY.into(), File { executable: true, ..file })]);
    Made { files, start: Start::Binary { clock, sanitized } }
}

/// The name of the interpreter on a script's `#!` line, and its arguments. Its folder differs between machines.
pub fn interpreter(script: &str) -> Option<Vec<String>> {
    let words = script.lines().next()?.strip_prefix("#!")?.split_whitespace();
    let mut words = words.skip_while(|word| names::base(word) == "env" || *word == "-S");
    let name = names::base(words.next()?);
    let name = if name == "python" { "python3" } else { name };
    Some(std::iter::once(name).chain(words).map(String::from).collect())
}
