//! Precompiles the standard headers with which many programs begin.
//!
//! A precompiled header holds only standard headers that each file which uses it includes before all else, and is made
//! from no student's text. The language lets those be included in any order, so the compiler knows what it would have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use super::compile::Compiler;
use super::leading;
use super::repair::Sources;
use super::standard::{outlay, saving};
use crate::build::given::Merged;
use crate::build::{Build, Builder, Language, RECIPE, names};
use crate::model::assignment::BuildSettings;
use crate::support::error::Context;
use crate::support::files::{File, Files, Key};
use crate::support::sync::lock;

pub const HEADER: &str = "standard.h";
const KIND: &str = "headers";
/// So many of a unit's headers, the costliest, are thought of for precompiling.
const MOST_HEAVY: usize = 6;

type List = Vec<String>;

/// Which lists of includes recur.
#[derive(Default)]
pub struct Headers(Mutex<State>);

#[derive(Default)]
struct State {
    /// The leading includes of the units of each announced submission, by its content.
    expected: BTreeMap<String, Vec<List>>,
    /// The lists that are worth precompiling for those files, once worked out.
    planned: Option<BTreeSet<List>>,
}

/// Announces a submission that is about to be built. With a whole class announced, headers are precompiled from
/// the start, and only where that pays.
pub fn expect(builder: &Builder, files: &Files, settings: &BuildSettings) {
    let key = built_key(files, settings);
    let is_cpp = files.keys().any(|name| Language::of(name) == Some(Language::Cpp));
    let is_made = settings.driver.is_empty() && files.keys().any(|name| names::is_makefile(name));
    if !is_cpp || is_made || builder.cache.get("built", &key).is_some() {
        return;
    }
    let merged = Merged::alone(files);
    let sources = Sources::new(&merged, settings, Language::Cpp);
    let is_linked = |name| settings.link.is_empty() || settings.link.iter().any(|one| names::same_base(one, name));
    let units = merged.sources(Language::Cpp).filter(|name| is_linked(name));
    let lists: Vec<List> = units.map(|unit| heavy(leading::includes(&sources, unit, &settings.flags))).collect();
    let headers = builder.shared::<Headers>();
    let mut state = headers.state();
    state.expected.insert(key, lists);
    state.planned = None;
}

/// Remembers that an announced submission needs no compiling next time.
pub fn note_built(builder: &Builder, files: &Files, settings: &BuildSettings, build: &Build) {
    if build.language == Some(Language::Cpp) && !builder.shared::<Headers>().state().expected.is_empty() {
        let _ = builder.cache.put("built", &built_key(files, settings), &[]);
    }
}

fn built_key(files: &Files, settings: &BuildSettings) -> String {
    Key::default().part(RECIPE).value(settings).files(files).finish()
}

impl Headers {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    /// The folder of a precompiled [`HEADER`] that fits a unit with the leading includes `list`,
    /// if there is one or one is worth making. Any trouble only means a plain compile.
    pub(super) fn folder_for(&self, compiler: &Compiler, list: List) -> Option<PathBuf> {
        let key = |list: &[String]| compiler.key().value(&list).finish();
        let (list, planned) = (&heavy(list), self.planned());
        let parts = parts(list);
        if let Some(mine) = parts.iter().find(|part| planned.contains(*part)) {
            return make(compiler, mine, &key(mine));
        }
        let find = |part| compiler.builder.cache.find(KIND, &key(part)).filter(|folder| folder.join(HEADER).exists());
        let best = parts.iter().find_map(|part| Some((saving(part), find(part)?)));
        let gain = saving(list) - best.as_ref().map_or(0, |(saving, _)| *saving);
        let pays = gain > 0 && self.count(compiler, list, &key(list)) * gain >= outlay(saving(list));
        if pays { make(compiler, list, &key(list)) } else { best.map(|(_, folder)| folder) }
    }

    /// How often a list that was not announced has been compiled, this time included.
    fn count(&self, compiler: &Compiler, list: &[String], key: &str) -> usize {
        if self.state().expected.values().flatten().any(|expected| expected == list) {
            return 0;
        }
        let cache = &compiler.builder.cache;
        let before = cache.get("includes", key).and_then(|count| String::from_utf8(count).ok()?.parse().ok());
        let count: usize = before.unwrap_or(0) + 1;
        let _ = cache.put("includes", key, count.to_string().as_bytes());
        count
    }

    fn planned(&self) -> BTreeSet<List> {
        let state = &mut *self.state();
        state.planned.get_or_insert_with(|| plan(state.expected.values().flatten())).clone()
    }
}

/// Those of the headers that are costly, by name.
fn heavy(mut list: List) -> List {
    let alone = |name: &String| saving(std::slice::from_ref(name));
    list.sort_by_cached_key(|name| (Reverse(alone(name)), name.clone()));
    list.dedup();
    list.retain(|name| alone(name) > 0);
    list.truncate(MOST_HEAVY);
    list.sort();
    list
}

/// Every choice among the headers of `list`, those that save most first.
fn parts(list: &[String]) -> Vec<List> {
    let chosen = |bits: usize| (0..list.len()).filter(|at| bits >> at & 1 == 1).map(|at| list[at].clone()).collect();
    let mut parts: Vec<List> = (1..1 << list.len()).map(chosen).collect();
    parts.sort_by_cached_key(|part| Reverse((saving(part), part.len())));
    parts
}

/// The lists to precompile: again and again, the one that gains most beyond those already chosen.
fn plan<'a>(lists: impl Iterator<Item = &'a List>) -> BTreeSet<List> {
    let mut users: BTreeMap<&[String], usize> = BTreeMap::new();
    lists.for_each(|list| *users.entry(list).or_default() += 1);
    // For each list: how many use it, its parts with their savings, and the saving that it has so far.
    let mut groups: Vec<(usize, Vec<_>, usize)> = users
        .iter()
        .map(|(list, &users)| (users, parts(list).into_iter().map(|part| (saving(&part), part)).collect(), 0))
        .collect();
    let mut planned = BTreeSet::new();
    loop {
        let mut gains: BTreeMap<&(usize, List), usize> = BTreeMap::new();
        for (users, parts, has) in &groups {
            parts.iter().for_each(|part| *gains.entry(part).or_default() += users * part.0.saturating_sub(*has));
        }
        let net =
            gains.into_iter().filter_map(|(part, gain)| Some((gain.checked_sub(outlay(part.0))?, part.1.len(), part)));
        let Some(best) = net.max().map(|(.., best)| best.clone()) else { return planned };
        for (_, _, has) in groups.iter_mut().filter(|(_, parts, _)| parts.contains(&best)) {
            *has = best.0.max(*has);
        }
        planned.insert(best.1);
    }
}

/// One that cannot be made leaves an empty entry, so that it is not tried again.
fn make(compiler: &Compiler, list: &[String], key: &str) -> Option<PathBuf> {
    let folder = compiler.builder.cache.folder(KIND, key, |to| {
        let text: String = list.iter().map(|name| format!("#include <{name}>\n")).collect();
        let made = format!("{HEADER}.gch");
        let job = compiler.job().args(["-x", "c++-header", HEADER, "-o", &made]);
        let done = job.run(compiler.builder, &Files::from([(HEADER.into(), File::new(&text))]))?;
        if !done.ok || !done.output.is_empty() {
            return Ok(());
        }
        fs::copy(done.scratch.path().join(&made), to.join(&made))
            .and_then(|_| fs::write(to.join(HEADER), text))
            .writing(to)
    });
    folder.ok().filter(|folder| folder.join(HEADER).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_recurs_is_planned() {
        let class = [
            ("iostream fstream string", 10),
            ("cstdlib fstream iostream", 10),
            ("iostream fstream vector", 3),
            ("iostream fstream regex", 15),
            ("string iostream", 3),
            ("cstdio cstdlib", 50),
        ];
        let lists: Vec<List> =
            class.iter().flat_map(|&(list, n)| vec![heavy(list.split(' ').map(String::from).collect()); n]).collect();
        let planned: Vec<String> = plan(lists.iter()).iter().map(|list| list.join(" ")).collect();
        assert_eq!(planned, ["fstream iostream", "fstream iostream regex"]);
    }
}
