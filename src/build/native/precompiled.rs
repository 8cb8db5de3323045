//! Precompiles the standard headers with which many programs begin.
//!
//! A precompiled header holds exactly the first few includes of each file that uses it, in their order, and is made
//! from no student's text. So the compiler is in the very state that it would have reached by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::compile::Compiler;
use super::standard::{is_heavy, is_standard};
use crate::assignment::BuildSettings;
use crate::build::{Build, Builder, Language, RECIPE, names, scan};
use crate::error::{Context, Error, Result};
use crate::files::{File, Files, Key};

pub const HEADER: &str = "standard.h";
const KIND: &str = "headers";
/// How many compiles repay the making of a precompiled header.
const REPAID_AFTER: usize = 4;

type List = Vec<String>;

/// Which lists of includes recur.
#[derive(Default)]
pub struct Headers(Mutex<State>);

#[derive(Default)]
struct State {
    /// The leading includes of each announced file, by its content.
    expected: BTreeMap<String, List>,
    /// The lists that are worth precompiling for those files, once worked out.
    planned: Option<BTreeSet<List>>,
    /// The keys of the headers that a thread has set out to make.
    claimed: BTreeSet<String>,
}

impl Builder {
    /// Announces a submission that is about to be built. With a whole class announced, headers are precompiled from
    /// the start, and only where that pays.
    pub fn expect(&self, files: &Files, settings: &BuildSettings) {
        if self.cache.get("built", &built_key(files, settings)).is_some() {
            return;
        }
        let is_linked =
            |name: &str| settings.link.is_empty() || settings.link.iter().any(|one| names::same_base(one, name));
        for (_, file) in files.iter().filter(|(name, _)| Language::of(name) == Some(Language::Cpp) && is_linked(name)) {
            let list = scan::leading_includes(&file.text(), is_standard);
            let mut state = self.headers.state();
            state.expected.insert(Key::default().part(&file.bytes).finish(), list);
            state.planned = None;
        }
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
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The folder of a precompiled [`HEADER`] that fits `text`, if there is one or one is worth making.
    /// It never waits for another thread, and any trouble only means a plain compile.
    pub(super) fn folder_for(&self, compiler: &Compiler, text: &str) -> Option<PathBuf> {
        let list = scan::leading_includes(text, is_standard);
        let key = |list: &[String]| compiler.key().value(&list).finish();
        let find = |list: &[String]| compiler.builder.cache.find(KIND, &key(list));
        let make_once = |list: &[String]| {
            let claimed = find(list).is_none() && self.state().claimed.insert(key(list));
            claimed && make(compiler, list, &key(list)).is_ok()
        };
        let planned = self.planned();
        if let Some(mine) = starts(&list).find(|start| planned.contains(*start)) {
            // While another thread makes this one, make those that will be needed later.
            let mut wanted = std::iter::once(mine).chain(planned.iter().map(Vec::as_slice));
            while let Some(next) = wanted.next().filter(|_| find(mine).is_none()) {
                make_once(next);
            }
        } else if starts(&list).next().is_some() && find(&list).is_none() && self.recurs(compiler, &list, &key(&list)) {
            make_once(&list);
        }
        starts(&list).find_map(find)
    }

    /// Counts one more compile of a list that was not announced.
    fn recurs(&self, compiler: &Compiler, list: &List, key: &str) -> bool {
        if self.state().expected.values().any(|expected| expected == list) {
            return false;
        }
        let cache = &compiler.builder.cache;
        let seen = cache.get("includes", key).map_or(0, |marks| marks.len()) + 1;
        let _ = cache.put("includes", key, &vec![b'|'; seen.min(REPAID_AFTER)]);
        seen >= REPAID_AFTER
    }

    fn planned(&self) -> BTreeSet<List> {
        let state = &mut *self.state();
        state.planned.get_or_insert_with(|| plan(state.expected.values())).clone()
    }
}

/// The beginnings of `list` that would save time, longest first.
fn starts(list: &[String]) -> impl Iterator<Item = &[String]> {
    (1..=list.len()).rev().map(|length| &list[..length]).filter(|start| start.iter().any(|name| is_heavy(name)))
}

/// The lists to precompile. A file whose own list is rare falls back on a beginning that it shares with others.
fn plan<'a>(lists: impl Iterator<Item = &'a List>) -> BTreeSet<List> {
    let mut waiting: BTreeMap<(usize, &[String]), usize> = BTreeMap::new();
    lists.for_each(|list| *waiting.entry((list.len(), list)).or_default() += 1);
    let mut planned = BTreeSet::new();
    while let Some(((length, list), users)) = waiting.pop_last() {
        match starts(list).next() {
            Some(_) if users >= REPAID_AFTER => drop(planned.insert(list.to_vec())),
            Some(_) => *waiting.entry((length - 1, &list[..length - 1])).or_default() += users,
            None => {}
        }
    }
    planned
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
            ("iostream vector", 5),
            ("iostream map", 2),
            ("iostream set ctime", 2),
            ("string iostream", 3),
            ("cstdio cstdlib", 9),
        ];
        let lists: Vec<List> =
            class.iter().flat_map(|&(list, n)| vec![list.split(' ').map(String::from).collect(); n]).collect();
        let planned: Vec<String> = plan(lists.iter()).iter().map(|list| list.join(" ")).collect();
        assert_eq!(planned, ["iostream", "iostream vector"]);
    }
}
