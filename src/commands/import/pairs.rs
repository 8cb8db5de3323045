//! Finds pairs of input and expected output, however they are named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Course, Folder, Test, expected};
use crate::languages::{Language, is_header};
use crate::support::error::Result;

const INPUTS: [&str; 6] = ["in", "input", "inputs", "inp", "stdin", "ins"];
/// Words that mark an expected output. If a test has several such files, the one whose word comes first here is used.
const OUTPUTS: [&str; 17] = [
    "expected", "expect", "exp", "ans", "answer", "answers", "correct", "ok", "out", "output", "outputs", "outs",
    "stdout", "sol", "result", "results", "res",
];
const PLAIN: [&str; 3] = ["txt", "dat", "text"];
const SECRET: [&str; 3] = ["hidden", "secret", "private"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With its place among [`OUTPUTS`].
    Output(usize),
    Unknown,
}

fn role(word: &str) -> Option<Role> {
    let place = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    place(&INPUTS).map(|_| Role::Input).or(place(&OUTPUTS).map(Role::Output))
}

/// The words and numbers of a path, each with the mark before it.
fn words(path: &str) -> Vec<(&str, &str)> {
    let (mut words, mut start, mut mark) = (Vec::new(), 0, 0);
    let mut before = ' ';
    for (at, c) in path.char_indices().chain([(path.len(), ' ')]) {
        let goes_on = c.is_alphanumeric()
            && c.is_numeric() == before.is_numeric()
            && !(c.is_uppercase() && before.is_lowercase());
        if before.is_alphanumeric() && !goes_on {
            words.push((&path[mark..start], &path[start..at]));
            mark = at;
        }
        if c.is_alphanumeric() && !(before.is_alphanumeric() && goes_on) {
            start = at;
        }
        before = c;
    }
    words
}

/// Tells from a path whether it is an input or an output. Also returns the name without the word that says so:
/// `t1/input.txt` gives `t1`. With `all`, every such word is removed. Otherwise only the last one is.
fn read_name(path: &str, all: bool) -> (Role, String) {
    let mut words = words(path);
    words.pop_if(|(mark, last)| *mark == "." && PLAIN.contains(&last.to_lowercase().as_str()));
    // Polygon's answers end in `.a`.
    let last = words.pop_if(|(mark, last)| (*mark, *last) == (".", "a")).map(|_| Role::Output(0)).or_else(|| {
        let at = words.iter().rposition(|(_, word)| role(word).is_some())?;
        let (before, found) = (at.checked_sub(1).and_then(|at| role(words[at].1)), role(words.remove(at).1)?);
        Some(
            before
                .filter(|before| matches!((before, found), (Role::Output(_), Role::Output(_))))
                .map_or(found, |it| it.min(found)),
        )
    });
    // The output of `reads1.txt` may be `reads1.txt.out`.
    words.pop_if(|(mark, last)| *mark == "." && PLAIN.contains(&last.to_lowercase().as_str()));
    words.retain(|(_, word)| !all || role(word).is_none());
    let name: String =
        words.iter().flat_map(|&(mark, word)| [if all && !mark.is_empty() { "-" } else { mark }, word]).collect();
    (last.unwrap_or(Role::Unknown), name)
}

/// The tests among `names`, as (name, input, output). Their files are taken out of `names`.
pub(super) fn find<'a>(names: &mut BTreeSet<&'a str>) -> Vec<(String, &'a str, &'a str)> {
    let mut found = Vec::new();
    // The stricter reading goes first, so that `in-range.in` and `range.in` stay apart.
    for (all, guesses) in [(false, false), (true, false), (true, true)] {
        let mut by_key: BTreeMap<String, Vec<(Role, &str, String)>> = BTreeMap::new();
        for &path in names.iter().filter(|name| Language::of(name).is_none() && !is_header(name)) {
            let (role, name) = read_name(path, all);
            let key = words(&name).iter().map(|(_, word)| word.to_lowercase()).collect::<Vec<_>>().join(" ");
            by_key.entry(key).or_default().push((role, path, name));
        }
        for mut files in by_key.into_values() {
            files.sort();
            let pair = match &files[..] {
                [input @ (Role::Input, ..), output @ (Role::Output(_), ..), ..] => (input, output),
                [input @ (Role::Input, ..), output @ (Role::Unknown, ..)] if guesses => (input, output),
                [output @ (Role::Output(_), ..), input @ (Role::Unknown, ..)] if guesses => (input, output),
                _ => continue,
            };
            names.retain(|name| *name != pair.0.1 && *name != pair.1.1);
            found.push((pair.0.2.clone(), pair.0.1, pair.1.1));
        }
    }
    found
        .sort_by_cached_key(|(name, ..)| words(name).iter().map(|(_, word)| format!("{word:>12}")).collect::<Vec<_>>());
    found
}

pub(super) fn read(folder: &Folder) -> Result<Course> {
    let mut course = Course::with_two_items(
        "pairs of input and expected output",
        [("tests", "The tests"), ("hidden", "Hidden tests")],
    );
    let mut rest: BTreeSet<&str> = folder.names.iter().map(String::as_str).collect();
    let pairs = find(&mut rest);
    let item_of =
        |path: &str| usize::from(words(path).iter().any(|(_, word)| SECRET.contains(&word.to_lowercase().as_str())));
    let above = |path: &'_ str| path.rsplit_once('/').map_or(String::new(), |(above, _)| format!("{above}/"));
    let mut within: BTreeMap<String, usize> = BTreeMap::new();
    pairs.iter().for_each(|(_, input, _)| *within.entry(above(input)).or_default() += 1);
    let mut unnamed_data = BTreeSet::new();
    for (name, input, output) in &pairs {
        let mut test = Test {
            name: name.clone(),
            input: folder.text(input)?,
            expected: Some(folder.text(output)?),
            ..Test::default()
        };
        let own = above(input);
        let has_own_folder = !own.is_empty() && own == above(output) && within[&own] == 1;
        let stem = input.rsplit_once('.').map_or(*input, |(stem, _)| stem);
        let with_args = [format!("{stem}.args"), format!("{own}args"), format!("{own}args.txt")];
        if let Some(path) =
            with_args.iter().take(if has_own_folder { 3 } else { 1 }).find(|path| rest.remove(path.as_str()))
        {
            test.settings.insert("args".into(), super::arguments(&folder.text(path)?).into());
        }
        let is_data = |path: &&str| {
            has_own_folder
                && above(path) == own
                && Language::of(path).is_none()
                && read_name(&path[own.len()..], false).0 == Role::Unknown
        };
        for path in rest.extract_if(.., is_data) {
            let name = &path[own.len()..];
            let is_named = test.input.contains(name) || test.settings.to_string().contains(name);
            unnamed_data.extend((!is_named).then_some(name));
            test.files.insert(name.into(), folder.file(path)?);
        }
        course.add(test, item_of(input));
    }
    course.leave_out(
        &Vec::from_iter(unnamed_data),
        "any points or command in it; it is only put in the program's folder, as data of its test",
    );
    course.name_unknown_encodings(folder, pairs.iter().map(|(_, input, _)| *input));
    if !pairs.is_empty()
        && course.tests.iter().all(|test| expected::is_call(&test.input, test.expected.as_deref().unwrap_or("")))
    {
        course.kind = "pairs of a call and its value".into();
        course.tests.iter_mut().for_each(|test| test.calls = true);
    }
    let (mut outputs, mut others) = (Vec::new(), Vec::new());
    for path in rest {
        let (role, name) = read_name(path, false);
        let test = |name: &str, calls| {
            folder.text(path).map(|input| Test { name: name.into(), input, calls, ..Test::default() })
        };
        match (path.strip_suffix(".calls"), role) {
            (Some(name), _) => drop(course.add(test(name, true)?, item_of(path))),
            _ if Language::of(path).is_some() || is_header(path) => others.push(path),
            (_, Role::Input) => drop(course.add(test(&name, false)?, item_of(path))),
            (_, Role::Output(_)) => outputs.push(path),
            (_, Role::Unknown) => others.push(path),
        }
    }
    // Without a matching input, a name such as `outputFiles.bin` is too weak a sign of an expected output. So it must
    // also be a text file.
    let is_of_text = |path: &str| {
        let extension = Path::new(path).extension().map(|it| it.to_string_lossy().to_lowercase());
        extension.is_none_or(|it| PLAIN.contains(&it.as_str()) || role(&it).is_some())
    };
    if let [only] = outputs[..]
        && course.tests.is_empty()
        && is_of_text(only)
    {
        course.kind = "the expected output of a program that reads nothing".into();
        course.add(Test { name: read_name(only, true).1, expected: Some(folder.text(only)?), ..Test::default() }, 0);
        outputs.clear();
    }
    if pairs.is_empty() && course.tests.iter().all(|test| test.expected.is_none()) {
        course.kind = "inputs".into();
    }
    course.leave_out(&outputs, "no input goes with it");
    course.leave_out(&others, "neither an input nor an output, by its name");
    Ok(course)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_found_however_they_are_named() {
        let layouts = [
            ("1", "1.in", "1.out"),
            ("1", "1.IN", "1.ans"),
            ("a", "input/a.txt", "output/a.txt"),
            ("a", "inputs/a.in", "expected/a.out"),
            ("1", "in.1", "out.1"),
            ("01", "input01.txt", "output01.txt"),
            ("001", "input/input_001.txt", "output/output_001.txt"),
            ("t1", "t1/input.txt", "t1/expected_output.txt"),
            ("test1", "testInput1.txt", "testOutput1.txt"),
            ("out-of-range", "out-of-range.in", "out-of-range.out"),
            ("07", "07", "07.a"),
            ("reads1", "reads1.txt", "reads1.txt.out"),
            ("größe", "größe.in.txt", "größe.expected.txt"),
        ];
        for (name, input, output) in layouts {
            let found = find(&mut BTreeSet::from([input, output, "README.md", "input.py"]));
            let found: Vec<_> =
                found.into_iter().map(|(name, input, output)| (super::super::slug(&name), input, output)).collect();
            assert_eq!(found, [(name.to_owned(), input, output)]);
        }
        let mut names = BTreeSet::from(["10.in", "10.out", "9.in", "9.out", "9.ans"]);
        assert_eq!(find(&mut names), [("9".into(), "9.in", "9.ans"), ("10".into(), "10.in", "10.out")]);
    }
}
