//! Reads the `#include` lines of a file, without a syntax tree.

use std::ops::Range;

use crate::build::scan::{code, tokens};

/// An `#include` line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Include {
    pub name: String,
    pub angled: bool,
    /// Where the name stands, with its quotes or brackets.
    pub span: Range<usize>,
}

/// The lines of `code` that hold anything, each with its place.
fn lines(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let placed = code.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    placed.filter(|(_, line)| !line.trim().is_empty())
}

fn include(text: &str, at: usize, line: &str) -> Option<Include> {
    let after = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let end = at + line.len();
    let rest = text.get(end - after.len()..end)?.trim_start();
    let angled = rest.starts_with('<');
    let name = rest.strip_prefix(['<', '"'])?.split_once(if angled { '>' } else { '"' })?.0;
    Some(Include { name: name.into(), angled, span: end - rest.len()..end - rest.len() + name.len() + 2 })
}

/// Every include of `text`, whose [`code`] is given.
pub fn includes(text: &str, code: &str) -> Vec<Include> {
    lines(code).filter_map(|(at, line)| include(text, at, line)).collect()
}

/// How a file begins.
#[derive(Default)]
pub struct Opening {
    /// The `<headers>` that it includes before all else but comments and an include guard.
    pub headers: Vec<String>,
    /// The macro of that guard.
    pub guard: Option<String>,
    /// The `"file"` that it includes right after them.
    pub own: Option<String>,
}

/// Reads how `text` begins, as far as `known` accepts its headers.
pub fn opening(text: &str, known: fn(&str) -> bool) -> Opening {
    let (code, mut opening) = (code(text), Opening::default());
    // A spliced line may make a comment of what looks like an include.
    let spliced = lines(text).find(|(_, line)| line.trim_end().ends_with('\\') || line.contains("??/"));
    let mut lines = lines(&code).take_while(|(at, _)| spliced.is_none_or(|(splice, _)| *at <= splice)).take(40);
    while let Some((at, line)) = lines.next() {
        let words = |line| tokens(line).map(|(_, word)| word).collect::<Vec<_>>();
        match (include(text, at, line), words(line).as_slice()) {
            (Some(found), _) if !code[found.span.end..at + line.len()].trim().is_empty() => break,
            (Some(found), _) if found.angled && known(&found.name) => opening.headers.push(found.name),
            (Some(found), _) if !found.angled => return Opening { own: Some(found.name), ..opening },
            (None, ["#", "pragma", "once"]) => {}
            (None, ["#", "ifndef", guard])
                if opening.guard.is_none()
                    && is_guard(guard)
                    && lines.next().is_some_and(|(_, next)| words(next) == ["#", "define", guard]) =>
            {
                opening.guard = Some((*guard).into());
            }
            _ => break,
        }
    }
    opening
}

/// Whether `name` is a guard that no system header knows: theirs start with an underscore.
fn is_guard(name: &str) -> bool {
    let bare = name.trim_end_matches('_').trim_end_matches("_INCLUDED");
    name.starts_with(char::is_alphabetic) && ["_H", "_HPP", "_h", "_hpp"].iter().any(|end| bare.ends_with(end))
}

/// Whether byte `at` of `code` lies within an `#if`.
pub fn is_conditional(code: &str, at: usize) -> bool {
    let directives = || code[..at].lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim_start);
    directives().filter(|line| line.starts_with("if")).count()
        > directives().filter(|line| line.starts_with("endif")).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn leading_includes_end_at_anything_else() {
        let leading = |text| opening(text, |name| name != "x").headers.join(" ");
        assert_eq!(leading("/* é\n#include <no> */\n#include <a> // it's\n\n # include<b>/*c*/\nint x;"), "a b");
        assert_eq!(leading("#ifndef B_H\n#define B_H\n#include <a>\n#endif\n#include <b>"), "a");
        assert_eq!(leading("#ifndef _STRING_H\n#define _STRING_H\n#include <a>\n"), "");
        assert_eq!(leading("#ifndef NDEBUG\n#define NDEBUG\n#include <a>\n"), "");
        assert_eq!(leading("#include <a>\n#define N\n#include <b>\n"), "a");
        assert_eq!(opening("#include <a>\n#include \"b\"\n#include <c>\n", |_| true).own.as_deref(), Some("b"));
        assert_eq!(leading("#include <a>\n#include <x>\n#include <c>\n"), "a");
        assert_eq!(leading("#include <a> // c:\\\n#include <b>\n"), "a");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_text_keeps_its_places(text in r#"(#include|main|[ \n"'<>(){}/*\\R;éa])*"#) {
            for found in includes(&text, &code(&text)) {
                prop_assert!(text[found.span].contains(&found.name));
            }
            opening(&text, |_| true);
        }
    }
}
