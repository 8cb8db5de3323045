//! Chooses a submission's language, and the file in which its program starts.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::given::Merged;
use super::{Work, elf, names, own};
use crate::languages::Language;
use crate::model::assignment::BuildSettings;
use crate::support::files::File;

/// The language to build in: `None` where there is no source that we know. The error is for the student.
pub fn language(merged: &Merged, settings: &BuildSettings) -> Result<Option<Language>, String> {
    let own = |language| merged.own_sources(language);
    let mut present: Vec<Language> = Language::all().filter(|&one| own(one).next().is_some()).collect();
    if present.is_empty() {
        present.extend(unnamed_sources(merged).map(|(_, language)| language).min());
    }
    for named in present.clone() {
        if let Some(real) = named.really_written_in(merged) {
            present.retain(|&language| language != named);
            present.insert(0, real);
        }
    }
    let driven = merged.driver.iter().filter_map(|name| Language::of(name)).min();
    let demanded = Language::demanded_by(settings);
    let Some(wanted) = demanded.or(driven) else {
        if present.len() > 1 {
            present.sort_by_cached_key(|&language| {
                let starts = own(language).filter(|name| language.has_entry(&merged.files[*name].text()));
                let doubt = starts.map(|name| doubt(merged, name)).min().unwrap_or(u8::MAX);
                let size: usize = own(language).map(|name| merged.files[name].bytes.len()).sum();
                // Prefer a compiled language, since a script beside such a program is usually a tool. Among interpreted
                // languages, prefer the one that comes first in the list.
                (doubt, language.about().is_interpreted.then_some(language), Reverse(size))
            });
        }
        return Ok(present.first().map(|&first| first.built_as(merged).unwrap_or(first)));
    };
    let has_header = merged.files.keys().any(|name| wanted.has_header(name) && !merged.ours.contains(name));
    if present.contains(&wanted) || has_header || (own::applies(settings) && demanded.is_none()) {
        return Ok(Some(wanted));
    }
    let held = names::list(merged.files.keys().filter(|name| !merged.ours.contains(*name)));
    Err(format!(
        "This assignment must be written in {wanted}, and the submission has no {wanted} source. It holds {held}."
    ))
}

/// Sources that lack their language's extension, such as `main.cpp.txt` or `game`. They count only if the submission
/// has no other source.
pub fn unnamed_sources(merged: &Merged) -> impl Iterator<Item = (&str, Language)> {
    let unknown = merged.files.iter().filter(|(name, _)| !merged.ours.contains(*name) && Language::of(name).is_none());
    unknown.filter_map(|(name, file)| Some((name.as_str(), sniff(name, file)?)))
}

fn sniff(name: &str, file: &File) -> Option<Language> {
    if file.bytes.len() > 1 << 20 || elf::is_machine_code(&file.bytes) || names::has_extension(name, &["md", "rtf"]) {
        return None;
    }
    let text = file.text();
    let inner = name.strip_suffix(".txt").and_then(Language::of).filter(|_| !text.starts_with("#!"));
    inner.or_else(|| Language::all().find(|language| language.recognises(&text)))
}

/// The sources to build in `language`: by their names, or failing that by their content.
pub fn sources(merged: &Merged, language: Language) -> Vec<&str> {
    let mut found: Vec<&str> = merged.sources(language).collect();
    found.extend(language.also_builds().into_iter().flat_map(|other| merged.sources(other)));
    if found.iter().all(|name| merged.ours.contains(*name)) {
        found.extend(unnamed_sources(merged).filter(|(_, found)| *found == language).map(|(name, _)| name));
    }
    found
}

/// Ranks how unlikely a file is to be the student's real program: 0 for an ordinary file, 1 for a test, 2 for a backup,
/// and 3 for an unchanged starter file.
pub fn doubt(merged: &Merged, name: &str) -> u8 {
    if merged.untouched.contains(name) { 3 } else { names::doubt(name) }
}

/// A file in which the program could start.
pub struct Candidate<'a> {
    pub name: &'a str,
    /// The size in bytes of this file and of all the code that it uses.
    pub size: usize,
    /// Its content suggests that it is only a part of the program.
    pub minor: bool,
}

/// Chooses among files with an entry point, and notes the choice.
pub fn main<'a>(work: &mut Work, mut candidates: Vec<Candidate<'a>>) -> Option<&'a str> {
    let merged = work.merged;
    let standing = |one: &Candidate| {
        let required = work.settings.require.iter().any(|name| names::same_base(name, one.name));
        (
            !merged.driver.contains(one.name),
            merged.untouched.contains(one.name),
            one.minor,
            !required,
            doubt(merged, one.name),
        )
    };
    let best = candidates.iter().map(standing).min()?;
    let largest = candidates.iter().filter(|one| standing(one) == best).map(|one| one.size).max()?;
    candidates.sort_by_key(|one| {
        // An editor's "Hello, world" template is called `main` too. So the name decides only among files of a similar
        // size.
        let named_main = names::stem(one.name).trim_matches('_').eq_ignore_ascii_case("main");
        (standing(one), one.size * 2 < largest, !named_main, names::depth(one.name), Reverse(one.size), one.name)
    });
    let (chosen, others) = candidates.split_first()?;
    let others: Vec<&str> = others.iter().filter(|one| !one.minor).map(|one| one.name).collect();
    if !others.is_empty() && merged.driver.is_empty() {
        work.note(format!(
            "Several files could start the program: {} was chosen over {}.",
            chosen.name,
            names::list(others)
        ));
    }
    work.outcome.main = chosen.name.into();
    Some(chosen.name)
}

/// A source in a language in which any file can be run.
pub struct Script<'a> {
    pub name: &'a str,
    pub size: usize,
    /// The other scripts that it imports, by their indices.
    pub imports: BTreeSet<usize>,
    /// The script only defines things, so running it would have no visible effect.
    pub only_defines: bool,
}

/// Chooses the script that no other imports, and records all that it reaches as the program's sources.
pub fn script<'a>(work: &mut Work, scripts: &[Script<'a>]) -> Option<&'a str> {
    let reach = |from: usize| {
        let (mut all, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(one) = next.pop() {
            if all.insert(one) {
                next.extend(&scripts[one].imports);
            }
        }
        all
    };
    let candidates = scripts.iter().enumerate().map(|(index, script)| {
        let is_module = scripts.iter().any(|by| by.imports.contains(&index) && doubt(work.merged, by.name) == 0);
        let size = reach(index).iter().map(|&other| scripts[other].size).sum();
        Candidate { name: script.name, size, minor: is_module || script.only_defines }
    });
    let candidates = candidates.collect();
    let chosen = main(work, candidates)?;
    let used = reach(scripts.iter().position(|script| script.name == chosen)?);
    work.outcome.sources = used.into_iter().map(|index| scripts[index].name.into()).collect();
    Some(chosen)
}

/// Notes ready-made programs, and sources in other languages, beside the sources that are built.
pub fn note_passed_over(work: &mut Work, language: Language) {
    let own = || work.merged.files.iter().filter(|(name, _)| !work.merged.ours.contains(*name));
    let stale: Vec<_> = own().filter(|(_, file)| elf::is_machine_code(&file.bytes)).map(|(name, _)| name).collect();
    let is_foreign = |name: &&String| Language::of(name).is_some_and(|other| !other.mixes_with(language));
    let foreign: Vec<_> = own().map(|(name, _)| name).filter(is_foreign).collect();
    if !stale.is_empty() {
        work.note(format!("The program was built from its source; {} was not used.", names::list(stale)));
    }
    if !foreign.is_empty() {
        work.note(format!("The program was taken to be in {language}; {} was not used.", names::list(foreign)));
    }
}
