//! Finds the file that is meant where a required one is absent: `lab4.py` or `contacts (1).py` for `contacts.py`.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::{Language, is_header};
use crate::model::assignment::Assignment;
use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Misnamed, Submission};
use crate::support::files::Files;

/// The misnamed files of one submission, and what they cost together.
#[derive(Debug, Default, serde::Serialize)]
pub(crate) struct Renames {
    found: Vec<Misnamed>,
    cost: Points,
}

impl Renames {
    /// Renames misnamed `files` to the required names, if the assignment or a ruling allows that. `ruled` is the cost
    /// that a ruling sets.
    pub fn make(files: &mut Files, assignment: &Assignment, ruled: Option<Points>) -> Self {
        let cost = assignment.build.misnamed_cost().into_iter().chain(ruled).min();
        let found = find(files, assignment, cost.is_some());
        for Misnamed { file, wanted, .. } in found.iter().filter(|one| one.taken) {
            // If another file imports this one by its wrong name, keep a copy under that name too.
            let content = if is_imported(file, files) { files.get(file).cloned() } else { files.remove(file) };
            let folder = &file[..file.len() - base(file).len()];
            files.extend(content.map(|content| (format!("{folder}{}", base(wanted)), content)));
        }
        Self { found, cost: cost.unwrap_or_default().max(Points::ZERO) }
    }

    /// Adds a note on each misnamed file to an automatic result, and deducts the cost.
    pub fn charge(&self, result: &mut Submission) {
        result.misnamed.clone_from(&self.found);
        let said = |Misnamed { file, wanted, taken }: &Misnamed| match taken {
            true => format!("{file} was graded as {wanted}, the name that the assignment requires."),
            false => format!("{file} may be meant for {wanted}. Rename it, and hand it in again."),
        };
        result.notes.splice(..0, self.found.iter().map(said));
        let Some((first, score)) = self.found.first().filter(|first| first.taken).zip(result.score) else { return };
        let change = -self.cost.min(score);
        if change < Points::ZERO {
            let comment = format!("{} was handed in as {}.", first.wanted, first.file);
            result.adjustments.push(Adjustment { kind: AdjustmentKind::Misnamed, item: None, change, comment });
            result.score = Some(score + change);
        }
    }
}

fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name in lower case, without what browsers, editors and file managers add. `Copy of Lab (1).py.txt` gives
/// `lab.py`.
fn plain(path: &str) -> String {
    static COPY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^copy of |(?: ?\([0-9]+\)|[- ]+copy(?: [0-9]+)?|[- ][0-9]{1,2})+(\.|$)").expect("a valid pattern")
    });
    let name = COPY.replace_all(&base(path).to_lowercase(), "$1").into_owned();
    match name.rsplit_once('.') {
        Some((inner, last)) if Language::of(inner).is_some() && (last == "txt" || inner.ends_with(last)) => {
            inner.into()
        }
        Some((inner, "txt")) if is_header(inner) => inner.into(),
        _ => name,
    }
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Whether two names are those of sources in one language, or both of headers.
fn same_kind(a: &str, b: &str) -> bool {
    Language::of(a).is_some_and(|language| Language::of(b) == Some(language)) || is_header(a) && is_header(b)
}

fn is_imported(path: &str, files: &Files) -> bool {
    let name = base(path);
    let names_it = |line: &str| match line.split_whitespace().next() {
        Some("import" | "from" | "mod") => line.split([' ', ',', '.', ';']).any(|word| word == stem(name)),
        Some(first) => first.starts_with("#include") && line.split(['"', '/']).any(|part| part == name),
        None => false,
    };
    let mut others = files.iter().filter(|(other, _)| *other != path && super::intake::is_source(other));
    others.any(|(_, file)| file.text().lines().any(names_it))
}

fn find(files: &Files, assignment: &Assignment, taken: bool) -> Vec<Misnamed> {
    let build = &assignment.build;
    let same = |a: &str, b: &str| base(a).to_lowercase() == base(b).to_lowercase();
    let absent: Vec<&String> =
        build.require.iter().filter(|wanted| !files.keys().any(|name| same(name, wanted))).collect();
    let known = || [&build.require, &build.replace, &build.supply, &build.driver].into_iter().flatten();
    let mut spare: Vec<&String> = files.keys().filter(|name| !known().any(|known| same(name, known))).collect();
    let mut found = Vec::new();
    // Match files with similar names first. If one file and one required name are then left, they belong together.
    for by_name in [true, false] {
        for &wanted in &absent {
            let is_open = |name: &&&String| !found.iter().any(|one: &Misnamed| one.wanted == ***name);
            let rivals = absent.iter().filter(is_open).filter(|other| same_kind(other, wanted)).count();
            let meant = match by_name {
                true => only(
                    files,
                    spare.iter().filter(|name| [plain(wanted), stem(&plain(wanted)).into()].contains(&plain(name))),
                ),
                false if is_open(&&wanted) && rivals == 1 => by_elimination(files, &spare, wanted),
                false => None,
            };
            if let Some(file) = meant.cloned() {
                spare.retain(|name| **name != file);
                found.push(Misnamed { file, wanted: wanted.clone(), taken });
            }
        }
    }
    if found.len() == absent.len() { found } else { Vec::new() }
}

/// The only one of `names`, counting files with equal content as one. `None` if there are several.
fn only<'a>(files: &Files, names: impl Iterator<Item = &'a &'a String>) -> Option<&'a String> {
    let names: Vec<&String> = names.copied().collect();
    names.first().copied().filter(|first| names.iter().all(|name| files[*name].bytes == files[*first].bytes))
}

/// The only spare source in the language of `wanted`, not counting tests. If there are several, the only one that no
/// other file imports.
fn by_elimination<'a>(files: &Files, spare: &'a [&'a String], wanted: &str) -> Option<&'a String> {
    let is_test = |name: &str| name.starts_with("test") || stem(name).trim_end_matches('s').ends_with("_test");
    let sources = || spare.iter().filter(|name| same_kind(&plain(name), wanted) && !is_test(&plain(name)));
    // Checking for an import reads every other file, so skip that for a large submission.
    let few = sources().count() <= 20;
    only(files, sources()).or_else(|| only(files, sources().filter(|name| few && !is_imported(name, files))))
}
