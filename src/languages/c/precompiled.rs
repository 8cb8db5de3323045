//! Precompiles the standard headers with which many programs begin.
//!
//! A precompiled header holds no student's text. It holds only standard headers, and is used only for a file that
//! includes all of them before anything else. Standard headers may be included in any order, so the file compiles as it
//! would have without it.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;

use super::compile::Compiler;
use super::standard::{precompiling_time, saving};
use crate::support::error::Context;
use crate::support::files::{File, Files};

pub const HEADER: &str = "standard.h";
const KIND: &str = "headers";
/// The most headers of a unit that are considered for precompiling. The slowest to parse are chosen.
const MOST_HEADERS: usize = 6;

type List = Vec<String>;

/// The folder of a precompiled [`HEADER`] that fits a unit with the leading includes `list`.
///
/// A header is precompiled once the time lost by compiling without it equals the time that precompiling takes. For
/// `<iostream>`, that is at the fourth compile. Until then, the best existing header that holds a subset of `list` is
/// used. On any error this returns `None`, and the unit is compiled normally.
pub(super) fn folder_for(compiler: &Compiler, list: List) -> Option<PathBuf> {
    let key = |list: &[String]| compiler.key_of_headers().value(&list).finish();
    let list = costly(list);
    let find =
        |part: &List| compiler.builder.cache.find(KIND, &key(part)).filter(|folder| folder.join(HEADER).exists());
    let best = subsets(&list).iter().find_map(|part| Some((saving(part), find(part)?)));
    let gain = saving(&list) - best.as_ref().map_or(0, |(saving, _)| *saving);
    let pays = gain > 0 && count_use(compiler, &key(&list)) * gain >= precompiling_time(saving(&list));
    if pays { make(compiler, &list, &key(&list)) } else { best.map(|(_, folder)| folder) }
}

/// How often the list with this key has been compiled, this time included.
fn count_use(compiler: &Compiler, key: &str) -> usize {
    let cache = &compiler.builder.cache;
    let before = cache.get("includes", key).and_then(|count| String::from_utf8(count).ok()?.parse().ok());
    let count: usize = before.unwrap_or(0) + 1;
    let _ = cache.put("includes", key, count.to_string().as_bytes());
    count
}

/// Those of the headers that are costly, by name.
fn costly(mut list: List) -> List {
    let alone = |name: &String| saving(std::slice::from_ref(name));
    list.sort_by_cached_key(|name| (Reverse(alone(name)), name.clone()));
    list.dedup();
    list.retain(|name| alone(name) > 0);
    list.truncate(MOST_HEADERS);
    list.sort();
    list
}

/// Every choice among the headers of `list`, those that save most first.
fn subsets(list: &[String]) -> Vec<List> {
    let chosen = |bits: usize| (0..list.len()).filter(|at| bits >> at & 1 == 1).map(|at| list[at].clone()).collect();
    let mut parts: Vec<List> = (1..1 << list.len()).map(chosen).collect();
    parts.sort_by_cached_key(|part| Reverse((saving(part), part.len())));
    parts
}

/// Precompiles the headers of `list`. A failure leaves an empty cache entry, so that it is not tried again.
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
