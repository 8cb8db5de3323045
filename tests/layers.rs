//! A module of the main crate uses only those below it.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// From the top down, as docs/architecture.md lists them.
const LAYERS: [&str; 11] =
    ["internal", "api", "cli", "commands", "course", "report", "grade", "load", "play", "build", "features"];

/// The other crates, by the names that `lib.rs` gives them. Any module may use them, and Cargo keeps their own order.
const CRATES: [&str; 4] = ["frames", "model", "sandbox", "support"];

/// What the file at `path` (from `src/`) names at the crate's root, and may not. Its unit tests may use anything.
fn upward(path: &Path, text: &str) -> Vec<String> {
    let top = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
    // `build` asks each language through its trait, and the languages run their compilers through `build`.
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == if name == "languages" { "build" } else { name });
    let own = rank(top).unwrap_or_else(|| panic!("{} is in no layer", path.display()));
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let from_root = Regex::new(&format!(r"(?:\bcrate::|(?:\bsuper::){{{depth}}})(\w+|\{{|\*)")).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let named = from_root.captures_iter(code).map(|found| found[1].to_owned());
    named.filter(|name| !CRATES.contains(&name.as_str()) && rank(name).is_none_or(|other| other < own)).collect()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut wrong = Vec::new();
    for entry in WalkDir::new(&src).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&src).unwrap();
        let is_outside = path.starts_with("bin") || path == "lib.rs" || path.ends_with("tests.rs");
        if path.extension().is_some_and(|extension| extension == "rs") && !is_outside {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            wrong.extend(upward(path, &text).into_iter().map(|name| format!("{} uses {name}", path.display())));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_lists_are_those_of_the_library() {
    let declared = |pattern: &str| -> BTreeSet<&str> {
        let pattern = Regex::new(pattern).unwrap();
        pattern.captures_iter(include_str!("../src/lib.rs")).map(|found| found.get(1).unwrap().as_str()).collect()
    };
    assert_eq!(declared(r"(?m)^(?:pub )?mod (\w+);"), LAYERS.into_iter().chain(["languages"]).collect());
    assert_eq!(declared(r"(?m)^use framegrade_\w+(?:::| as )(\w+);"), BTreeSet::from(CRATES));
}

/// The files of the policy once used each other in a circle, so that none could be read alone.
#[test]
fn the_files_of_the_policy_form_no_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/course/policy");
    let import = Regex::new(r"\b(?:super|crate::course::policy)::(\w+|\{[^}]*\})").unwrap();
    let mut uses: Vec<(String, Vec<String>)> = Vec::new();
    let is_source =
        |entry: &walkdir::DirEntry| entry.file_type().is_file() && !entry.path().ends_with("model_tests.rs");
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap).filter(is_source) {
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let lists = import.captures_iter(&text).map(|found| found[1].to_owned()).collect::<Vec<_>>().join(",");
        let names = lists.split([',', '{', '}', ' ', '\n']).filter(|name| !name.is_empty());
        let names: Vec<String> = names.map(String::from).collect();
        // An import through `mod.rs` would hide which file is used.
        assert!(names.iter().all(|name| name.starts_with(char::is_lowercase)), "{:?} uses {names:?}", entry.path());
        uses.push((entry.path().file_stem().unwrap().to_str().unwrap().into(), names));
    }
    assert!(uses.len() > 10);
    while let Some(at) = uses.iter().position(|(_, names)| uses.iter().all(|(file, _)| !names.contains(file))) {
        uses.remove(at);
    }
    assert!(uses.is_empty(), "these are in a circle, or use one: {uses:#?}");
}

#[test]
fn every_way_up_is_seen() {
    let found = |path: &str, text| upward(Path::new(path), text);
    assert_eq!(found("play/a.rs", "use crate::model::X; use super::b; crate::load::assignment()"), ["load"]);
    assert_eq!(found("play/a.rs", "use super::super::grade;"), ["grade"]);
    assert_eq!(
        found("play/mod.rs", "use super::cli; use crate::{grade}; crate::Assignment"),
        ["cli", "{", "Assignment"]
    );
}

#[test]
fn the_library_has_one_door() {
    let public: Vec<&str> = include_str!("../src/lib.rs").lines().filter(|line| line.starts_with("pub ")).collect();
    assert_eq!(public, ["pub mod internal;", "pub use api::{Assignment, Grade};", "pub use support::error::Error;"]);
}
