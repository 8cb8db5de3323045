//! Which of a submission's files defines what, and where each has its `main`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Calling, Line};
use crate::build::given::Merged;
use crate::build::{Language, choose, names, scan};
use crate::model::assignment::callee;

/// A submission's sources. Those most likely to be the student's real work come before tests, backups and headers.
pub struct Outline<'a> {
    pub language: Language,
    pub calling: &'static dyn Calling,
    pub files: Vec<Source<'a>>,
}

pub struct Source<'a> {
    pub name: &'a str,
    pub text: String,
    pub defined: BTreeSet<String>,
    is_ours: bool,
}

impl<'a> Outline<'a> {
    pub fn new(merged: &'a Merged, language: Language, calling: &'static dyn Calling) -> Self {
        let mut found = choose::sources(merged, language);
        found.extend(merged.files.keys().map(String::as_str).filter(|name| language.has_header(name)));
        found.retain(|name| !merged.driver.contains(*name));
        found.sort_by_key(|name| (choose::doubt(merged, name), names::is_header(name), names::depth(name)));
        let read = |name: &'a str| {
            let text = merged.files[name].text();
            let defined = calling.defined_in(&text);
            Source { name, text, defined, is_ours: merged.ours.contains(name) }
        };
        Self { language, calling, files: found.into_iter().map(read).collect() }
    }

    /// The files that define the names which the scripts use. If none is the student's, their likeliest file is added,
    /// so that its errors are still reported.
    pub fn called(&self, scripts: &[Vec<Line>]) -> Vec<&Source<'a>> {
        let mut wanted: BTreeSet<&str> =
            scripts.iter().flatten().flat_map(|line| super::lines::words(&line.text)).collect();
        let mut called = Vec::new();
        for file in &self.files {
            let before = wanted.len();
            wanted.retain(|name| !file.defined.contains(*name));
            called.extend((wanted.len() < before).then_some(file));
        }
        if called.iter().all(|file| file.is_ours) {
            called.extend(self.files.iter().find(|file| !file.is_ours));
        }
        called
    }

    /// All the names that the student defines.
    pub fn defined(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| !file.is_ours).flat_map(|file| &file.defined).map(String::as_str)
    }

    /// A sentence for the student, if `line` calls one of the reference's `own` functions and the submission surely
    /// lacks it. Without this check, a call of a missing `max` would reach the library's `max` and pass.
    pub fn lacks(&self, line: &str, own: &[String]) -> Option<String> {
        let name = own.iter().find(|name| *name == callee(line))?;
        let may_define = |file: &Source<'_>| {
            let mut uses = file.text.lines().filter(|line| super::lines::words(line).any(|word| word == name));
            file.defined.contains(name) || uses.any(|line| self.calling.may_define(line, name))
        };
        let others = self.defined().filter(|known| !own.iter().any(|name| name == known));
        (!self.files.iter().any(may_define)).then(|| super::not_found(name, others))
    }

    /// Whether the first error of a failed build is in the body of a `main`.
    pub fn fails_in_main(&self, why: &str) -> bool {
        let Some(error) = why.lines().find(|line| line.contains(": error")) else { return false };
        self.files.iter().any(|file| {
            let number = || error.split_once(&format!("{}:", file.name))?.1.split(':').next()?.parse::<usize>().ok();
            let line_at = |at: usize| file.text[..at].matches('\n').count() + 1;
            let lines = main_body(&file.text).map(|(_, body)| line_at(body.start)..=line_at(body.end));
            lines.zip(number()).is_some_and(|(lines, number)| lines.contains(&number))
        })
    }
}

/// The functions and types that the file `name` defines.
pub fn functions_in(name: &str, text: &str) -> BTreeSet<String> {
    let calling = Language::of(name).or(Language::of_header(name)).and_then(|language| language.calling());
    calling.map(|calling| calling.defined_in(text)).unwrap_or_default()
}

/// Whether `main` returns `void`, and the byte range between its braces.
pub fn main_body(text: &str) -> Option<(bool, Range<usize>)> {
    let code = scan::code(text);
    let at = scan::main_at(&code).or_else(|| Some(code.find("void main")? + "void ".len()))?;
    let (start, mut depth) = (at + code[at..].find('{')? + 1, 1);
    let length = code[start..].find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((code[..at].trim_end().ends_with("void"), start..start + length))
}

/// `text` with nothing in its `main`. Every line keeps its number.
pub fn with_main_emptied(text: &str) -> String {
    let Some((_, body)) = main_body(text) else { return text.into() };
    [&text[..body.start], &"\n".repeat(text[body.clone()].matches('\n').count()), &text[body.end..]].concat()
}
