//! Python: finds the file to run, and checks the syntax of all that it imports.

use std::collections::BTreeSet;

use super::hooks;
use crate::build::choose::{self, Script};
use crate::build::job::{Job, OURS};
use crate::build::program::Start;
use crate::build::{Language, Made, Tried, Work, names};
use crate::support::files::{File, Files};

const CHECK: &str = include_str!("support/check_syntax.py");

pub fn build<'a>(work: &mut Work<'a>) -> Tried<Made> {
    let sources = choose::sources(work.merged, Language::Python);
    let texts: Vec<String> = sources.iter().map(|name| as_utf8(&work.text(name))).collect();
    let read = |(index, &name): (usize, &&'a str)| Script {
        name,
        size: texts[index].len(),
        imports: imported(index, &texts[index], &sources),
        only_defines: names::stem(name) == "__init__" || !does_something(&texts[index]),
    };
    let scripts: Vec<Script> = sources.iter().enumerate().map(read).collect();
    let Some(main) = choose::script(work, &scripts) else { return Ok(Err("There is no Python file to run.".into())) };

    let files: Files = sources.iter().zip(&texts).map(|(&name, text)| (name.into(), File::new(text))).collect();
    let (check, mut laid) = (format!("{OURS}/check_syntax.py"), files.clone());
    laid.insert(check.clone(), File::new(CHECK));
    let job = Job::new(&*work.builder.toolchain.of(Language::Python)?).args(["-ISX", "utf8"]);
    let job = job
        .args(Language::Python.flags(work.settings))
        .with(|launch| hooks::use_fork_server(work.builder, launch))?
        .args([check])
        .args(&work.outcome.sources);
    let done = job.run(work.builder, &laid)?;
    work.keep_warnings(&done.output);
    Ok(if done.ok {
        Ok(Made { files, start: Start::Entry { entry: main.into(), flags: Vec::new() } })
    } else {
        Err(done.why())
    })
}

/// `text` without its `coding:` comment, which would be wrong now that the text has been converted to UTF-8.
fn as_utf8(text: &str) -> String {
    let declares =
        |line: &str| line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="));
    text.split_inclusive('\n').enumerate().map(|(n, line)| if n < 2 && declares(line) { "#\n" } else { line }).collect()
}

/// Which of `sources` the one at index `importer` imports.
fn imported(importer: usize, text: &str, sources: &[&str]) -> BTreeSet<usize> {
    let lines =
        text.lines().map(str::trim_start).filter(|line| line.starts_with("import ") || line.starts_with("from "));
    let words =
        lines.flat_map(|line| line.split('#').next().unwrap_or(line).split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words: BTreeSet<&str> = words.collect();
    let module = |name| match names::stem(name) {
        "__init__" => names::base(names::folder(name).trim_end_matches('/')),
        stem => stem,
    };
    let nearest = |word| {
        let named = (0..sources.len()).filter(|&one| one != importer && module(sources[one]) == word);
        named.min_by_key(|&one| names::distance(sources[one], sources[importer]))
    };
    words.into_iter().filter(|word| !word.is_empty()).filter_map(nearest).collect()
}

/// Whether a file does more at its top level than define and import.
fn does_something(text: &str) -> bool {
    let defines =
        |line: &str| ["def ", "class ", "import ", "from ", "async def "].iter().any(|start| line.starts_with(start));
    let mut statements = text.lines().filter(|line| line.starts_with(char::is_alphabetic) && !defines(line));
    statements.any(|line| line.contains('(') || line.trim_end().ends_with(':'))
}
