//! Precompiles the standard headers with which many programs begin.
//!
//! A precompiled header holds exactly the first few includes of each file that uses it, in their order, and is made
//! from no student's text. So the compiler is in the very state that it would have reached by itself.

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
use crate::support::error::{Context, Error, Result};
use crate::support::files::{File, Files, Key};
use crate::support::sync::lock;

pub const HEADER: &str = "standard.h";
const KIND: &str = "headers";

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
    /// The keys of the headers that a thread has set out to make.
    claimed: BTreeSet<String>,
}

impl Builder {
    /// Announces a submission that is about to be built. With a whole class announced, headers are precompiled from
    /// the start, and only where that pays.
    pub fn expect(&self, files: &Files, settings: &BuildSettings) {
        let key = built_key(files, settings);
        let is_cpp = files.keys().any(|name| Language::of(name) == Some(Language::Cpp));
        let is_made = settings.driver.is_empty() && files.keys().any(|name| names::is_makefile(name));
        if !is_cpp || is_made || self.cache.get("built", &key).is_some() {
            return;
        }
        let merged = Merged::alone(files);
        let sources = Sources::new(&merged, settings, Language::Cpp);
        let is_linked = |name| settings.link.is_empty() || settings.link.iter().any(|one| names::same_base(one, name));
        let units = merged.sources(Language::Cpp).filter(|name| is_linked(name));
        let lists: Vec<List> = units.map(|unit| leading::includes(&sources, unit, &settings.flags)).collect();
        let mut state = self.headers.state();
        state.expected.insert(key, lists);
        state.planned = None;
    }

    /// Remembers that an announced submission needs no compiling next time.
    pub(in crate::build) fn note_built(&self, files: &Files, settings: &BuildSettings, build: &Build) {
        if build.language == Some(Language::Cpp) && !self.headers.state().expected.is_empty() {
            let _ = self.cache.put("built", &built_key(files, settings), &[]);
        }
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
    /// if there is one or one is worth making.
    /// It never waits for another thread, and any trouble only means a plain compile.
    pub(super) fn folder_for(&self, compiler: &Compiler, list: &[String]) -> Option<PathBuf> {
        let key = |list: &[String]| compiler.key().value(&list).finish();
        let find = |list: &[String]| compiler.builder.cache.find(KIND, &key(list));
        let make_once = |list: &[String]| {
            let claimed = find(list).is_none() && self.state().claimed.insert(key(list));
            claimed && make(compiler, list, &key(list)).is_ok()
        };
        let planned = self.planned();
        if let Some(mine) = starts(list).find(|start| planned.contains(*start)) {
            // While another thread makes this one, make those that will be needed later.
            let mut wanted = std::iter::once(mine).chain(planned.iter().map(Vec::as_slice));
            while let Some(next) = wanted.next().filter(|_| find(mine).is_none()) {
                make_once(next);
            }
        } else {
            let best = starts(list).find(|start| find(start).is_some());
            let gain = saving(list) - best.map_or(0, saving);
            if gain > 0 && self.count(compiler, list, &key(list)) * gain >= outlay(saving(list)) {
                make_once(list);
            }
        }
        starts(list).find_map(find)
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

/// The beginnings of `list` that would save time, longest first.
fn starts(list: &[String]) -> impl Iterator<Item = &[String]> {
    (1..=list.len()).rev().map(|length| &list[..length]).filter(|start| saving(start) > 0)
}

/// The lists to precompile: again and again, the beginning that gains most beyond those already chosen.
/// Lists that differ only in light headers so come to share one.
fn plan<'a>(lists: impl Iterator<Item = &'a List>) -> BTreeSet<List> {
    let mut users: BTreeMap<&[String], usize> = BTreeMap::new();
    lists.for_each(|list| *users.entry(list).or_default() += 1);
    // For each list: how many use it, its beginnings with their savings, and the saving that it has so far.
    let mut groups: Vec<(usize, Vec<_>, usize)> = users
        .iter()
        .map(|(list, &users)| (users, starts(list).map(|start| (start, saving(start))).collect(), 0))
        .collect();
    let mut planned = BTreeSet::new();
    loop {
        let mut gains: BTreeMap<(&[String], usize), usize> = BTreeMap::new();
        for (users, starts, has) in &groups {
            starts.iter().for_each(|&start| *gains.entry(start).or_default() += users * start.1.saturating_sub(*has));
        }
        let net = gains.into_iter().filter_map(|(start, gain)| Some((gain.checked_sub(outlay(start.1))?, start)));
        let Some((_, best)) = net.max() else { return planned };
        planned.insert(best.0.to_vec());
        for (_, _, has) in groups.iter_mut().filter(|(_, starts, _)| starts.contains(&best)) {
            *has = best.1.max(*has);
        }
    }
}

fn make(compiler: &Compiler, list: &[String], key: &str) -> Result<PathBuf> {
    compiler.builder.cache.folder(KIND, key, |to| {
        let text: String = list.iter().map(|name| format!("#include <{name}>\n")).collect();
        let made = format!("{HEADER}.gch");
        let job = compiler.job().args(["-x", "c++-header", HEADER, "-o", &made]);
        let done = job.run(compiler.builder, &Files::from([(HEADER.into(), File::new(&text))]))?;
        if !done.ok || !done.output.is_empty() {
            return Err(Error::grader(done.why()));
        }
        fs::copy(done.scratch.path().join(&made), to.join(&made))
            .and_then(|_| fs::write(to.join(HEADER), text))
            .writing(to)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_recurs_is_planned() {
        let class = [
            ("iostream fstream string", 10),
            ("iostream fstream cstdlib", 10),
            ("iostream fstream vector", 3),
            ("iostream fstream regex", 15),
            ("string iostream", 3),
            ("cstdio cstdlib", 50),
        ];
        let lists: Vec<List> =
            class.iter().flat_map(|&(list, n)| vec![list.split(' ').map(String::from).collect(); n]).collect();
        let planned: Vec<String> = plan(lists.iter()).iter().map(|list| list.join(" ")).collect();
        assert_eq!(planned, ["iostream fstream", "iostream fstream regex"]);
    }
}
