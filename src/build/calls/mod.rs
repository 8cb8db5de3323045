//! Builds the programs that make the calls of `.calls` cases: the submission, with a driver that is written for it.
//!
//! Visible and hidden cases get a program each, so that no visible run holds a hidden call. In a compiled language, the
//! lines that do not build are left out, each with its reason, so that one missing function costs only its own calls.

mod calling;
pub mod lines;
pub mod outline;
pub mod refusal;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::calling::{CallStyle, Calling, Concessions, Driver, DriverWriter};
pub use self::outline::functions_in;
pub use self::refusal::not_found;

pub use self::lines::{Form, Line};
pub use self::outline::Outline;
use super::given::Merged;
use super::{Build, Builder, Language, Program, Purpose, choose, names};
use crate::model::assignment::{BuildSettings, CallScript, Calls};
use crate::support::error::Result;
use crate::support::files::{File, Key};

/// How the calls of one case are made.
#[derive(Debug, Clone)]
pub struct Caller {
    pub script: CallScript,
    pub program: Arc<Program>,
    /// The index of `script` among the scripts that are compiled into `program`.
    pub number: usize,
    /// The lines that did not build, by their index, each with a sentence on why.
    pub refused: BTreeMap<usize, String>,
}

/// Builds a submission for an assignment that has `.calls` cases or a suite. If the language's functions cannot be
/// called, the submission is built as an ordinary program.
pub(super) fn build(
    builder: &Builder,
    merged: &Merged,
    settings: &BuildSettings,
    calls: &Calls,
    purpose: Purpose,
) -> Result<Build> {
    let settings = &BuildSettings { calls: None, ..settings.clone() };
    let whole = || builder.build_as(merged, settings, purpose);
    let Some(language) = choose::language(merged, settings).ok().filter(|_| merged.missing.is_none()) else {
        return whole();
    };
    let own = || merged.files.keys().filter(|name| !merged.ours.contains(*name));
    let language = language.or_else(|| own().find_map(|name| Language::of_header(name)));
    let Some(outline) = language.and_then(|language| Some(Outline::new(merged, language, language.calling()?))) else {
        return whole();
    };
    let (mut build, callers) = match outline.calling.style() {
        CallStyle::Script { name, text, prepare } => {
            by_script(whole()?, merged, &outline, calls, (name, text), prepare)
        }
        CallStyle::Compiled(writer) => {
            let compiled = Compiled { builder, merged, settings, language: outline.language, writer, purpose };
            let (functions, callers) = compiled.build(&outline, calls)?;
            (if calls.beside_console { join(whole()?, functions) } else { functions }, callers)
        }
    };
    if let Ok(program) = &mut build.program {
        program.set_callers(callers);
    }
    Ok(build)
}

/// Returns the build of the whole program. If that failed and the functions did build, returns theirs with a note.
fn join(whole: Build, mut functions: Build) -> Build {
    let (Err(why), Ok(_)) = (&whole.program, &functions.program) else { return whole };
    functions.notes.push(format!("The functions were called, but the whole program could not be built:\n{why}"));
    functions
}

/// Sets up the calls for an interpreted language. `script` is the name and the text of our script that makes them. See
/// [`CallStyle::Script`].
fn by_script(
    mut build: Build,
    merged: &Merged,
    outline: &Outline<'_>,
    calls: &Calls,
    script: (&str, &str),
    prepare: Option<fn(&str) -> String>,
) -> (Build, Vec<Caller>) {
    let Ok(program) = &build.program else { return (build, Vec::new()) };
    let words: Vec<&str> =
        calls.scripts.iter().flat_map(|script| &script.lines).flat_map(|it| lines::words(it)).collect();
    let defines = |name: &&str| {
        outline.files.iter().any(|file| file.name == *name && words.iter().any(|word| file.defined.contains(*word)))
    };
    let is_given = |name: &str| merged.ours.contains(name) && !merged.driver.contains(name);
    // A suite may use any file but the student's own tests.
    let is_for_suite = |name: &str| calls.scripts.is_empty() && choose::doubt(merged, name) == 0;
    let mut files = choose::sources(merged, outline.language);
    files.retain(|name| build.sources.contains_key(*name) || defines(name) || is_given(name) || is_for_suite(name));
    files.sort_by_cached_key(|name| {
        (is_given(name), !defines(name), choose::doubt(merged, name), !build.sources.contains_key(*name))
    });
    let mut program = program.through_script(script.0, script.1, files.iter().map(|name| names::argument(name)));
    if let Some(prepare) = prepare {
        for name in &files {
            program.data.entry((*name).into()).and_modify(|file| *file = File::new(prepare(&file.text())));
        }
    }
    let program = Arc::new(program);
    let own = files.iter().filter(|name| !merged.ours.contains(**name));
    build.sources.extend(own.map(|name| ((*name).into(), File::new(merged.files[*name].text()))));
    let caller = |script: &CallScript| Caller {
        script: script.clone(),
        program: Arc::clone(&program),
        number: 0,
        refused: script
            .lines
            .iter()
            .enumerate()
            .filter_map(|(at, line)| Some((at, outline.lacks(line, &calls.own)?)))
            .collect(),
    };
    let callers = calls.scripts.iter().map(caller).collect();
    (build, callers)
}

/// A submission in a compiled language.
struct Compiled<'a> {
    builder: &'a Builder,
    merged: &'a Merged,
    settings: &'a BuildSettings,
    language: Language,
    writer: &'static dyn DriverWriter,
    purpose: Purpose,
}

impl Compiled<'_> {
    fn build(&self, outline: &Outline<'_>, calls: &Calls) -> Result<(Build, Vec<Caller>)> {
        let (hidden, visible): (Vec<_>, Vec<_>) = calls.scripts.iter().partition(|script| script.hidden);
        let (first, second) = if visible.is_empty() { (hidden, visible) } else { (visible, hidden) };
        let (mut build, mut callers) = self.build_for(outline, &first, &calls.own)?;
        if !second.is_empty() && build.program.is_ok() {
            let (other, more) = self.build_for(outline, &second, &calls.own)?;
            callers.extend(more);
            build.program = other.program.and(build.program);
            build.sources.extend(other.sources);
        }
        Ok((build, callers))
    }

    /// Builds the driver again and again, each time without the lines that did not compile. It stops when the rest
    /// builds, or when the error is in the submission itself.
    fn build_for(
        &self,
        outline: &Outline<'_>,
        scripts: &[&CallScript],
        own: &[String],
    ) -> Result<(Build, Vec<Caller>)> {
        let read = |script: &&CallScript| {
            script
                .lines
                .iter()
                .map(|line| Line { refused: outline.lacks(line, own), ..Line::read(line, self.writer) })
                .collect()
        };
        let mut lines: Vec<Vec<Line>> = scripts.iter().map(read).collect();
        let (mut conceded, mut main_failure) = (Concessions::default(), None);
        let mut build = loop {
            let mut build = self.with_driver(self.writer.driver(outline, &lines, conceded))?;
            let Err(why) = &mut build.program else { break build };
            *why = self.writer.in_own_names(why);
            let unlinked = refusal::unlinked(why, outline, &mut lines);
            if unlinked && !std::mem::replace(&mut conceded.loose_linking, true)
                || refusal::leave_out(why, self.writer, outline, &mut lines)
            {
                continue;
            }
            *why = refusal::without_ours(why);
            if !outline.fails_in_main(why) || std::mem::replace(&mut conceded.empty_main, true) {
                break build;
            }
            main_failure = Some(why.clone());
        };
        for (name, file) in &mut build.sources {
            *file = self.merged.files.get(name).map_or_else(|| file.clone(), |whole| File::new(whole.text()));
        }
        match (main_failure, &mut build.program) {
            (Some(why), Ok(_)) => build.notes.push(format!("`main` was left out, since it does not compile:\n{why}")),
            (Some(why), Err(later)) => *later = why,
            (None, _) => {}
        }
        let Ok(program) = build.program.clone().map(Arc::new) else { return Ok((build, Vec::new())) };
        let caller = |(number, (script, lines)): (usize, (&&CallScript, Vec<Line>))| {
            let refused = lines.into_iter().enumerate().filter_map(|(at, line)| Some((at, line.refused?))).collect();
            Caller { script: (*script).clone(), program: Arc::clone(&program), number, refused }
        };
        Ok((build, scripts.iter().zip(lines).enumerate().map(caller).collect()))
    }

    fn with_driver(&self, Driver { own, edited, flags }: Driver) -> Result<Build> {
        let mut merged = self.merged.clone();
        merged.driver = own.keys().cloned().collect();
        merged.is_for_calls = true;
        merged.ours.extend(own.keys().cloned());
        merged.files.extend(edited.into_iter().chain(own));
        let flags = [self.language.flags(self.settings), &flags].concat();
        let settings = BuildSettings { language: Some(self.language.name()), flags, ..BuildSettings::default() };
        self.builder.build_as(&merged, &settings, self.purpose)
    }
}

/// A hash of everything in `callers` that can change a run.
pub(super) fn key(callers: &[Caller]) -> String {
    let add = |key: Key, caller: &Caller| key.part(caller.program.key()).value(&caller.refused);
    callers.iter().fold(Key::default(), add).finish()
}
