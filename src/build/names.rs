//! What a file's path says about it.

use crate::languages::Language;
pub use crate::languages::is_header;
pub use crate::support::files::normal;

/// The name without its folders.
pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders of a path with their last `/`, or nothing.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base(path).len()]
}

/// The name without its folders and extension.
pub fn stem(path: &str) -> &str {
    base(path).rsplit_once('.').map_or(base(path), |(stem, _)| stem)
}

pub fn has_extension(path: &str, any_of: &[&str]) -> bool {
    base(path).rsplit_once('.').is_some_and(|(_, found)| any_of.iter().any(|one| one.eq_ignore_ascii_case(found)))
}

/// Whether two paths end in the same name, in any letter case.
pub fn same_base(a: &str, b: &str) -> bool {
    base(a).eq_ignore_ascii_case(base(b))
}

/// Whether two paths end in the same name but for its extension and letter case.
pub fn same_stem(a: &str, b: &str) -> bool {
    stem(a).eq_ignore_ascii_case(stem(b))
}

pub fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Whether `path` is `tail`, perhaps within further folders.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// How many folders lie between two files.
pub fn distance(a: &str, b: &str) -> usize {
    let shared = folder(a).split_terminator('/').zip(folder(b).split_terminator('/')).take_while(|(a, b)| a == b);
    depth(a) + depth(b) - 2 * shared.count()
}

/// `path` as an argument that no tool takes for an option or a file of options.
pub fn argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.into() }
}

pub fn is_makefile(path: &str) -> bool {
    ["makefile", "gnumakefile", "makefile.txt"].iter().any(|name| same_base(path, name))
}

pub fn is_source(path: &str) -> bool {
    Language::of(path).is_some() || is_header(path)
}

/// Whether a tool left it behind: it is no part of the student's work.
pub fn is_litter(path: &str) -> bool {
    const FOLDERS: [&str; 8] =
        ["CMakeFiles", "__MACOSX", "__pycache__", "site-packages", "node_modules", "venv", "target", "nbproject"];
    let of_a_tool = |part: &str| FOLDERS.contains(&part) || part.starts_with("cmake-build-") || part.starts_with('.');
    folder(path).split('/').any(of_a_tool)
        || base(path).starts_with("._")
        || has_extension(path, &["o", "obj", "gch", "pch", "class", "pyc", "pdb", "ilk"])
}

/// How much the path suggests something other than the work itself: 1 a test, 2 a backup or a starter.
pub fn doubt(path: &str) -> u8 {
    const SPARE: [&str; 17] = [
        "old", "backup", "backups", "bak", "copy", "orig", "original", "starter", "template", "skeleton", "draft",
        "tmp", "temp", "scratch", "unused", "broken", "archive",
    ];
    const TESTS: [&str; 11] =
        ["test", "tests", "tester", "testing", "unittest", "example", "examples", "sample", "demo", "bench", "setup"];
    let mut spaced = String::new();
    for c in path.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let lower = spaced.to_lowercase();
    let any = |of: &[&str]| lower.split(|c: char| !c.is_alphabetic()).any(|word| of.contains(&word));
    if any(&SPARE) { 2 } else { u8::from(any(&TESTS)) }
}

/// Names for a sentence; a long list is cut short.
pub fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    match names.as_slice() {
        [] => "nothing".into(),
        [one] => one.clone(),
        [first @ .., last] if first.len() < 8 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..6].join(", "), names.len() - 6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_goes_by_whole_words() {
        let paths = ["main - Copy.cpp", "old/main.cpp", "BoardTest.java", "test2.py", "gold.cpp", "latest.cpp"];
        assert_eq!(paths.map(doubt), [2, 2, 1, 1, 0, 0]);
    }

    #[test]
    fn paths_stay_inside() {
        assert_eq!(normal("src/../inc/./a.h").as_deref(), Some("inc/a.h"));
        assert_eq!(normal("../a.h"), None);
        assert_eq!(distance("p/src/a.c", "p/inc/a.h"), 2);
    }
}
