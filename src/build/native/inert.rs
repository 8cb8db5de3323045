//! Lets a precompiled header stand in for standard includes that come after a header of the submission's own.
//!
//! `Board.cpp` usually begins with `#include "Board.h"`. The standard headers may be read first only if neither side can
//! notice: the own header holds nothing but classes and whole-number constants, compiles by itself, uses no name that
//! is a macro of theirs, and can declare no global name that so much as occurs in their preprocessed text.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::compile::Compiler;
use super::precompiled::HEADER;
use crate::build::{names, scan};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{File, Files};

/// The keywords that may stand anywhere.
const PLAIN: &str = "bool break case char class const constexpr continue default do double else enum false float for if \
                     int long nullptr private protected public return short static struct switch this true union \
                     unsigned void while";
/// With these, a member could reach outside its class, be bound late, or be set up before `main`.
const REACHING: &str = "asm auto extern friend inline std template using";

/// A header that holds nothing but classes and constants.
pub struct Inert {
    name: String,
    text: String,
    pub guard: Option<String>,
    /// The words that stand directly in a class.
    members: BTreeSet<String>,
    /// All others, any of which might be declared globally.
    globals: BTreeSet<String>,
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

impl Inert {
    pub fn read(name: &str, text: &str) -> Option<Self> {
        let code = scan::code(text);
        let is_spliced = text.lines().any(|line| line.trim_end().ends_with('\\'));
        if is_spliced || ["??", "<%", "%>", "%:"].iter().any(|odd| text.contains(odd)) {
            return None;
        }
        let words = |line| scan::tokens(line).map(|(_, word)| word).collect::<Vec<_>>();
        let mut lines: Vec<Vec<&str>> = code.lines().map(words).collect();
        lines.retain(|line| !line.is_empty() && line != &["#", "pragma", "once"]);
        let (guard, body) = match &lines[..] {
            [first, second, body @ .., last] if first.starts_with(&["#", "ifndef"]) => {
                let guard = *first.last().filter(|guard| scan::is_guard(guard))?;
                (first.len() == 3 && second == &["#", "define", guard] && last == &["#", "endif"]).then_some(())?;
                (Some(guard.to_owned()), body.concat())
            }
            all => (None, all.concat()),
        };
        let (members, globals) = (BTreeSet::new(), guard.iter().cloned().collect());
        let mut inert = Self { name: name.into(), text: text.into(), guard, members, globals };
        inert.add_words(&body)?;
        Some(inert)
    }

    fn add_words(&mut self, body: &[&str]) -> Option<()> {
        let (mut depth, mut start) = (0_usize, 0);
        for (at, &word) in body.iter().enumerate() {
            if word == "#" || word == "\\" || word.starts_with('_') || among(REACHING, word) {
                return None;
            }
            let names_type = at > 0 && among("class struct union enum", body[at - 1]);
            match word {
                "{" => depth += 1,
                "}" => depth = depth.checked_sub(1).filter(|depth| *depth > 0 || body.get(at + 1) == Some(&";"))?,
                ";" if depth == 0 => {
                    is_class_or_constant(&body[start..at]).then_some(())?;
                    start = at + 1;
                }
                _ if !word.starts_with(char::is_alphabetic) || among(PLAIN, word) => {}
                _ if depth == 1 && !names_type => drop(self.members.insert(word.into())),
                _ => drop(self.globals.insert(word.into())),
            }
        }
        (start == body.len()).then_some(())
    }
}

fn is_class_or_constant(statement: &[&str]) -> bool {
    match statement {
        ["class" | "struct", _] | ["class" | "struct", _, "{" | ":", .., "}"] => true,
        ["const", "int", _, "=", value @ ..] => !value.iter().any(|word| among("( {", word)),
        _ => false,
    }
}

/// Whether the precompiled header in `folder` may be read before these headers. Any trouble means no.
pub fn commute(compiler: &Compiler, headers: &[Inert], folder: &Path) -> bool {
    let apart = standard_words(compiler, folder).is_ok_and(|[macros, all]| {
        let meets = |own: &BTreeSet<String>, theirs: &str| theirs.lines().any(|word| own.contains(word));
        !headers.iter().any(|header| meets(&header.members, &macros) || meets(&header.globals, &all))
    });
    let files: Files = headers.iter().map(|header| (header.name.clone(), File::new(&header.text))).collect();
    let includes = headers.iter().flat_map(|header| ["-include".into(), names::argument(&header.name)]);
    let alone = compiler.job().args(includes).args(["-fsyntax-only", "-x", "c++", "/dev/null"]);
    apart && alone.run(compiler.builder, &files).is_ok_and(|done| done.ok)
}

/// The macros of a precompiled header, and all its words, one a line.
fn standard_words(compiler: &Compiler, folder: &Path) -> Result<[String; 2]> {
    const LISTS: [&str; 2] = ["macros", "words"];
    const EXPANDED: &str = "standard.ii";
    let header = fs::read(folder.join(HEADER)).reading(folder)?;
    let stored = compiler.builder.cache.folder("header-words", &compiler.key().part(&header).finish(), |to| {
        let job = compiler.job().args(["-E", "-dD", "-P", "-x", "c++", HEADER, "-o", EXPANDED]);
        let done = job.run(compiler.builder, &Files::from([(HEADER.into(), File::new(&header))]))?;
        let text = done.file(EXPANDED)?.ok_or_else(|| Error::grader(done.why()))?.text();
        let defined = text.lines().filter_map(|line| scan::tokens(line.strip_prefix("#define ")?).next());
        let lists: [BTreeSet<&str>; 2] =
            [defined.map(|(_, word)| word).collect(), scan::tokens(&text).map(|(_, word)| word).collect()];
        let write = |(name, list): (&str, BTreeSet<&str>)| fs::write(to.join(name), Vec::from_iter(list).join("\n"));
        LISTS.into_iter().zip(lists).try_for_each(write).writing(to)
    })?;
    let [macros, words] = LISTS.map(|name| fs::read_to_string(stored.join(name)).reading(&stored));
    Ok([macros?, words?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_sorted_by_how_far_they_could_reach() {
        let text =
            "#ifndef B_H\n#define B_H\nconst int N = 8;\nclass B { struct tm *t; int size() { return m_n; } };\n#endif";
        let inert = Inert::read("b.h", text).unwrap();
        assert_eq!(Vec::from_iter(inert.members), ["size", "t"]);
        assert_eq!(Vec::from_iter(inert.globals), ["B", "B_H", "N", "m_n", "tm"]);
    }

    #[test]
    fn anything_but_classes_and_constants_is_refused() {
        let refused = [
            "#define NDEBUG\nclass B {};",
            "#ifndef B_H\n#define B_H\n#endif\n#define N\n#endif",
            "#ifndef _GLIBCXX_DEBUG\n#define _GLIBCXX_DEBUG\n#endif",
            "#include <string>\nclass B {};",
            "class B {} b;",
            "class B {}; B b;",
            "class B { inline static B *b = new B; };",
            "class B { friend int abs(int); };",
            "class B { template <class T> void f(T t) { g(t); } };",
            "class B { _Pragma(\"pack(1)\") };",
            "using namespace std;",
            "int abs(int);",
            "const int N = f();",
            "class B {",
            "class B {}; // \\\nclass C {};",
        ];
        for text in refused {
            assert!(Inert::read("b.h", text).is_none(), "{text}");
        }
    }
}
