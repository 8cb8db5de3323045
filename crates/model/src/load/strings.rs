//! Finds the string literals of a program, by which the judge tells its own text from what it computes.

use std::sync::LazyLock;

use regex::Regex;

use crate::assignment::Contents;
use crate::support::error::Result;
use crate::support::files::{self, Files};
use crate::support::saved;

/// A students' copy has no reference. This file in its snapshots folder lists the reference's literals, one per line.
pub const FILE_NAME: &str = "literals.txt";

/// The most bytes of a file that is searched.
const LARGEST: usize = 1 << 20;

/// Matches a string literal of most languages. It also matches comments, so that quotes inside them are skipped.
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    let long = r#"(?s:"""(.*?)"""|'''(.*?)'''|`([^`]*)`)"#;
    let short = r#""((?:[^"\\\n]|\\(?s:.))*)"|'((?:[^'\\\n]|\\(?s:.))*)'"#;
    Regex::new(&format!(r"(?m)^[ \t]*(?:# |//).*$|(?s:/\*.*?\*/)|{long}|{short}")).expect("it is valid")
});

/// The string literals of a program's source files; `None` if it has no source.
pub fn of(sources: &Files) -> Option<Vec<String>> {
    let is_text = |bytes: &[u8]| bytes.len() <= LARGEST && !bytes.starts_with(b"\x7fELF");
    let texts: Vec<String> = sources.values().filter(|file| is_text(&file.bytes)).map(|file| file.text()).collect();
    let found = texts.iter().flat_map(|text| STRING.captures_iter(text));
    let strings = found.filter_map(|found| found.iter().skip(1).flatten().next().map(|it| it.as_str().to_owned()));
    (!texts.is_empty()).then(|| strings.collect())
}

pub(super) fn of_reference(assignment: &Contents) -> Result<Option<Vec<String>>> {
    let Some(source) = assignment.reference.as_ref().and_then(|reference| reference.source.as_ref()) else {
        let kept = assignment.snapshots_folder().join(FILE_NAME);
        return kept.is_file().then(|| Ok(saved::read(&kept)?.lines().map(str::to_owned).collect())).transpose();
    };
    let others = assignment.alternatives.iter().filter_map(|alternative| alternative.source.as_ref());
    let mut strings = None;
    for path in others.chain([source]).map(|name| assignment.path(name)).filter(|path| path.exists()) {
        if let Some(more) = of(&files::read(&path)?) {
            strings.get_or_insert_with(Vec::new).extend(more);
        }
    }
    Ok(strings)
}
