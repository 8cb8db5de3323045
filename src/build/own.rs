//! Builds and starts a submission by the assignment's own commands.

use std::sync::Arc;

use super::elf::{self, Elf};
use super::job::{Job, OURS, search_path};
use super::program::Start;
use super::toolchain::{self, Tool};
use super::{Builder, Language, Made, Tried, Work, choose, names, ready};
use crate::model::assignment::BuildSettings;
use crate::support::error::Result;
use crate::support::files::Files;

/// Tools that may be installed outside the system's folders. A command sees those that it names.
fn tools() -> impl Iterator<Item = &'static str> {
    Language::all().flat_map(|language| language.about().tools).copied()
}

pub fn applies(settings: &BuildSettings) -> bool {
    settings.command.is_some() || settings.run.is_some()
}

/// Those of the [`tools`] that a command or script names.
pub fn tools_named(script: &str) -> Vec<String> {
    let named = |tool: &&str| script.split(|c: char| !c.is_alphanumeric() && c != '+').any(|word| word == *tool);
    tools().filter(named).map(String::from).collect()
}

/// Those of the named tools that are installed and work.
pub fn find_all(builder: &Builder, names: &[String]) -> Vec<Arc<Tool>> {
    names.iter().filter_map(|name| builder.toolchain.find(name).ok()?).collect()
}

/// A string that changes whenever a tool named in the build command changes.
pub fn identity(builder: &Builder, settings: &BuildSettings) -> String {
    let tools = find_all(builder, &tools_named(settings.command.as_deref().unwrap_or("")));
    tools.iter().map(|tool| tool.identity.as_str()).collect()
}

/// Fails if a command starts with a tool that is not installed.
pub fn require(builder: &Builder, settings: &BuildSettings) -> Result<()> {
    let first = |line: &Option<String>| Some(line.as_ref()?.split_whitespace().next()?.to_owned());
    let build = first(&settings.command).filter(|word| word == "make" || tools().any(|tool| tool == word));
    let run = first(&settings.run).filter(|word| settings.command.is_none() || tools().any(|tool| tool == word));
    build
        .iter()
        .chain(&run)
        .filter(|word| !word.contains('/'))
        .try_for_each(|word| builder.toolchain.named(word).map(drop))
}

pub fn build(work: &mut Work, language: Option<Language>) -> Tried<Made> {
    let (merged, settings) = (work.merged, work.settings);
    let mut files = merged.files.clone();
    let mut sources = language.map_or_else(Vec::new, |language| choose::sources(merged, language));
    sources.extend(merged.files.keys().map(String::as_str).filter(|name| names::is_header(name)));
    work.outcome.sources = sources.into_iter().map(String::from).collect();
    if let Some(command) = &settings.command {
        let before = folder_for_command(work, language);
        let tools = find_all(work.builder, &tools_named(command));
        let job = Job::new(&Tool::at("/bin/sh".into(), &[])).args(["-c", command]).reserving_address_space();
        let job = job.env("PATH", &search_path(&tools.iter().map(|tool| &**tool).collect::<Vec<_>>()));
        let done = job.reading(tools.iter().flat_map(|tool| tool.readable.clone())).run(work.builder, &before)?;
        if !done.ok {
            let absent = |word: &&str| {
                !word.contains('/')
                    && [": not found", ": command not found"]
                        .iter()
                        .any(|said| done.output.contains(&format!(" {word}{said}")))
            };
            return command
                .split_whitespace()
                .find(absent)
                .map_or(Ok(Err(done.why())), |word| Err(toolchain::not_installed(word)));
        }
        work.keep_warnings(&done.output);
        files = done.files(|name| !name.starts_with(OURS) && !names::has_extension(name, &["o", "rlib", "rmeta"]))?;
        if settings.run.is_none() {
            let new: Files = files.clone().into_iter().filter(|(name, _)| !before.contains_key(name)).collect();
            let made = ready::pick(work, &new).map(|name| ready::start(work, name, &files));
            return Ok(made.ok_or_else(|| format!("`{command}` made no executable.")));
        }
    }
    Ok(start(work, files))
}

/// The whole submission for a build command: its sources repaired, and no stale executable.
pub fn folder_for_command(work: &mut Work, language: Option<Language>) -> Files {
    let mut files = work.merged.files.clone();
    files.retain(|name, file| work.merged.ours.contains(name) || !elf::is_machine_code(&file.bytes));
    if let Some(language) = language {
        language.prepare_for_command(work, &mut files);
    }
    for (name, file) in
        files.iter_mut().filter(|(name, _)| names::is_makefile(name) || names::has_extension(name, &["sh"]))
    {
        file.bytes = work.text(name).into_bytes().into();
    }
    files
}

/// With `run = "ruby main.rb"`, lets a lone `s0042.rb` stand in for the `script` `main.rb`. In a class's folder, a
/// student's file is named after the student.
fn stand_in_for(script: &str, work: &mut Work, files: &mut Files) {
    let Some((_, extension)) = script.rsplit_once('.').filter(|_| !script.contains('/') && !files.contains_key(script))
    else {
        return;
    };
    let mut alike =
        files.iter().filter(|(name, _)| names::has_extension(name, &[extension]) && !work.merged.ours.contains(*name));
    if let (Some((name, file)), None) = (alike.next(), alike.next()) {
        work.note(format!("{name} was run as {script}."));
        files.insert(script.to_owned(), file.clone());
    }
}

/// Reads the assignment's `run`, whose first word is one of `files` or an installed tool.
fn start(work: &mut Work, mut files: Files) -> Result<Made, String> {
    let mut words = work.settings.run_words();
    if let Some(script) = words.get(1) {
        stand_in_for(script, work, &mut files);
    }
    let first = words.first().cloned().unwrap_or_default();
    let Some((name, file)) = names::normal(&first)
        .and_then(|name| files.get_key_value(&name))
        .filter(|_| first.contains('/') || toolchain::on_path(&first).is_none())
    else {
        if first.contains('/') && !first.starts_with('/') {
            return Err(format!("The program is started as `{first}`, and there is no such file after the build."));
        }
        let tools = tools_named(&words.join(" "));
        return Ok(Made { files, start: Start::Command { words, built: false, clock: false, tools } });
    };
    if let Some(elf) = Elf::read(&file.bytes).filter(|_| elf::foreign_system(&file.bytes).is_none()) {
        let (clock, mut files) = (elf.takes_clock() && !elf.is_sanitized(), files.clone());
        files.entry(name.clone()).and_modify(|file| file.executable = true);
        words[0] = name.clone();
        return Ok(Made { files, start: Start::Command { words, built: true, clock, tools: Vec::new() } });
    }
    if ready::interpreter(&file.text()).is_none() {
        return Err(format!("{name} is neither an executable for this machine nor a script with a `#!` line."));
    }
    let mut made = ready::start(work, name, &files);
    if let Start::Command { words: script, .. } = &mut made.start {
        script.extend(words.into_iter().skip(1));
    }
    Ok(made)
}
