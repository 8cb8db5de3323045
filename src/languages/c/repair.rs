//! Makes a copy of C and C++ sources that builds here as it did on the student's machine.
//!
//! Each include of a submitted file is rewritten to that file's exact path. So the compiler needs no search path, and
//! no submitted file can stand in for a standard header. Every line keeps its number.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::includes::{self, Include};
use super::standard::is_standard;
use crate::build::given::Merged;
use crate::build::job::OURS;
use crate::build::scan;
use crate::build::{Language, Work, choose, names};
use crate::model::assignment::BuildSettings;
use crate::support::files::{File, Files};

/// Headers of other systems, and what stands in for each.
const STAND_INS: [(&str, &str); 4] = [
    ("windows.h", include_str!("support/windows.h")),
    ("conio.h", include_str!("support/conio.h")),
    ("stdafx.h", ""),
    ("pch.h", ""),
];

/// One repaired file.
#[derive(Default)]
pub struct Source {
    pub text: String,
    /// The submitted files and stand-ins that it includes.
    pub includes: Vec<String>,
    pub has_main: bool,
    /// Its `main` is within an `#if`.
    pub main_is_conditional: bool,
    notes: Vec<String>,
}

/// The translation units of a submission, and all that they include.
pub struct Sources<'a> {
    pub units: Vec<&'a str>,
    pub all: BTreeMap<String, Source>,
    merged: &'a Merged,
    /// The student's file from which the assignment's own files look for headers.
    anchor: Option<&'a str>,
}

impl<'a> Sources<'a> {
    pub fn new(merged: &'a Merged, settings: &BuildSettings, language: Language) -> Self {
        let anchor = settings.link.iter().chain(&settings.require).find_map(|name| merged.find(name));
        let mut sources = Self { units: choose::sources(merged, language), all: BTreeMap::new(), merged, anchor };
        let headers = merged.files.keys().filter(|name| names::is_header(name)).cloned();
        let mut next: Vec<String> = sources.units.iter().map(|&name| name.into()).chain(headers).collect();
        while let Some(name) = next.pop() {
            if !sources.all.contains_key(&name) {
                let source = sources.read(&name);
                next.extend(source.includes.iter().cloned());
                sources.all.insert(name, source);
            }
        }
        sources
    }

    /// `units` and all that they include.
    pub fn reach<'b>(&'b self, units: &[&'b str]) -> BTreeSet<&'b str> {
        let (mut all, mut next) = (BTreeSet::new(), units.to_vec());
        while let Some(name) = next.pop() {
            if all.insert(name) {
                next.extend(self.all[name].includes.iter().map(String::as_str));
            }
        }
        all
    }

    pub fn has_driver(&self) -> bool {
        !self.merged.driver.is_empty()
    }

    /// The repaired files.
    pub fn files(&self) -> Files {
        self.all.iter().map(|(name, source)| (name.clone(), File::new(&source.text))).collect()
    }

    /// Records that the program is made of `units`, and notes their repairs.
    pub fn record(&self, work: &mut Work, units: &[&str]) {
        work.outcome.sources = self.reach(units).into_iter().map(String::from).collect();
        for name in self.reach(units).into_iter().filter(|name| !self.merged.ours.contains(*name)) {
            work.text(name);
            self.all[name].notes.iter().for_each(|note| work.note(note.clone()));
        }
    }

    fn read(&self, name: &str) -> Source {
        let Some(file) = self.merged.files.get(name) else {
            let stand_in = STAND_INS.iter().find(|(known, _)| names::same_base(known, name));
            return Source { text: stand_in.map_or("", |(_, text)| text).into(), ..Source::default() };
        };
        let mut text = file.text();
        if file.encoding().is_single_byte() {
            text = with_one_byte_characters(&text, file.encoding());
        }
        let code = scan::code(&text);
        let main = scan::main_at(&code);
        let main_is_conditional = main.is_some_and(|at| includes::is_conditional(&code, at));
        let mut source = Source { has_main: main.is_some(), main_is_conditional, ..Source::default() };
        let is_cpp = Language::of(name) == Some(Language::Cpp);
        // Visual Studio accepts `void main`. `int ` is as long as `void`, so no column moves.
        if let Some(at) =
            main.map(|at| code[..at].trim_end().len()).filter(|&at| is_cpp && code[..at].ends_with("void"))
        {
            text.replace_range(at - 4..at, "int ");
            source.notes.push("`void main` is not standard; it was taken to mean `int main`.".into());
        }
        let mut copied = 0;
        for include in includes::includes(&text, &code) {
            if let Some(spelling) = self.resolve(name, &include, &mut source) {
                source.text.extend([&text[copied..include.span.start], &spelling]);
                copied = include.span.end;
            }
        }
        source.text += &text[copied..];
        if asks_windows_shell(&text, &code) {
            source
                .notes
                .push("`system(\"pause\")` does not wait here, and `system(\"cls\")` clears the screen.".into());
        }
        source
    }

    /// Finds what `include` means, and returns its new spelling if it needs one.
    fn resolve(&self, from: &str, include: &Include, source: &mut Source) -> Option<String> {
        let (spelt, lower) = (&include.name, include.name.to_ascii_lowercase());
        let path = spelt.replace('\\', "/");
        let beside = names::normal(&format!("{}{path}", names::folder(from))).filter(|_| !path.starts_with('/'));
        let is_system = is_standard(&path) || (!path.contains("..") && Path::new("/usr/include").join(&path).is_file());
        let target = if let Some(found) = self
            .submitted(from, &path, beside.as_deref())
            .filter(|found| !is_system || (!include.angled && names::ends_with(found, &path)))
        {
            if path != *spelt || !names::ends_with(found, path.trim_start_matches(['.', '/'])) {
                source.notes.push(format!("{from} includes `{spelt}`, which was taken to mean {found}."));
            }
            found.to_owned()
        } else if !is_system && STAND_INS.iter().any(|(known, _)| *known == lower) {
            source.notes.push(format!("`{lower}` belongs to Windows; a stand-in was used."));
            format!("{OURS}/{lower}")
        } else if !is_system && is_standard(&lower.replace('\\', "/")) {
            let name = lower.replace('\\', "/");
            source.notes.push(format!("{from} includes `{spelt}`, which was taken to mean <{name}>."));
            return Some(format!("<{name}>"));
        } else {
            return None;
        };
        let as_it_is =
            !include.angled && path == *spelt && beside.as_deref() == Some(&target) && !path.contains("/../");
        let spelling = format!("\"{}{target}\"", "../".repeat(names::depth(from)));
        source.includes.push(target);
        (!as_it_is).then_some(spelling)
    }

    /// The submitted file that `from` most likely means by `path`; `beside` is where a compiler would look.
    fn submitted(&self, from: &str, path: &str, beside: Option<&str>) -> Option<&'a str> {
        let anchor = self.anchor.filter(|_| self.merged.ours.contains(from));
        let named =
            self.merged.files.keys().map(String::as_str).filter(|name| names::same_base(name, path) && *name != from);
        let found = named.min_by_key(|&name| {
            let exact = Some(name) == beside && (anchor.is_none() || self.merged.ours.contains(name));
            let spelt_right = names::ends_with(name, path.trim_start_matches(['.', '/']));
            (!exact, names::doubt(name), !spelt_right, names::distance(name, anchor.unwrap_or(from)))
        });
        found.or_else(|| self.merged.header_like(path).filter(|name| *name != from && !self.merged.ours.is_empty()))
    }
}

fn asks_windows_shell(text: &str, code: &str) -> bool {
    code.match_indices("system").any(|(at, word)| {
        let argument = text.get(at + word.len()..).unwrap_or("").trim_start_matches([' ', '(']);
        ["\"pause", "\"cls"]
            .iter()
            .any(|start| argument.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
    })
}

/// In Latin-1, `'é'` is one `char`; spelt as a number, it stays one in UTF-8.
fn with_one_byte_characters(text: &str, encoding: &'static encoding_rs::Encoding) -> String {
    let parts: Vec<&str> = text.split('\'').collect();
    let spelt = parts.iter().enumerate().map(|(index, &part)| {
        let inner = index > 0 && index + 1 < parts.len();
        match *encoding.encode(part).0 {
            [byte] if inner && !byte.is_ascii() => format!("\\x{byte:02x}"),
            _ => part.into(),
        }
    });
    spelt.collect::<Vec<_>>().join("'")
}
