//! Reads the little that a build must know of a source file. It runs on every file, so it builds no syntax tree.

use std::ops::Range;

use crate::model::assignment::Language;

/// `text` with comments and literals blanked out, every byte at its old place.
pub fn code(text: &str) -> String {
    let (bytes, mut code, mut at) = (text.as_bytes(), String::with_capacity(text.len()), 0);
    while at < bytes.len() {
        match skipped(text, at) {
            0 => {
                code.push(if bytes[at].is_ascii() { bytes[at].into() } else { '_' });
                at += 1;
            }
            length => {
                code.extend(bytes[at..at + length].iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
                at += length;
            }
        }
    }
    code
}

/// The length of the comment or literal that starts at byte `at`, or 0.
fn skipped(text: &str, at: usize) -> usize {
    let rest = &text.as_bytes()[at..];
    let through =
        |from: usize, end: &str| text[at + from..].find(end).map_or(rest.len(), |found| from + found + end.len());
    match rest {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', b'"', b'"', ..] => through(3, "\"\"\""),
        [b'"', ..] if text[..at].ends_with('R') => match rest.iter().take(18).position(|&byte| byte == b'(') {
            Some(open) => through(open, &format!("){}\"", &text[at + 1..at + open])),
            None => quoted(rest),
        },
        [b'"', ..] => quoted(rest),
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => quoted(rest),
        _ => 0,
    }
}

/// The length of the quoted literal at the start of `rest`, which ends with its line at the latest.
fn quoted(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != rest[0] && rest[at] != b'\n' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(rest.len())
}

/// The words and other characters of `code`, each with its place.
pub fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = code[at..].trim_start();
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
        let (start, length) = (code.len() - rest.len(), word.max(rest.chars().next()?.len_utf8()));
        at = start + length;
        Some((start, &rest[..length]))
    })
}

/// Where `code` defines a function `main` outside all braces, as C, C++ and Rust do.
pub fn main_at(code: &str) -> Option<usize> {
    let mut tokens = tokens(code).peekable();
    let mut line_start = true;
    let mut depth = 0_usize;
    while let Some((at, token)) = tokens.next() {
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            // Conditional code can unbalance the braces, so the usual spelling counts at any depth.
            "main" if (depth == 0 || line_start) && tokens.peek().is_some_and(|(_, next)| *next == "(") => {
                match tokens.find(|(_, token)| matches!(*token, "{" | ";")) {
                    Some((_, "{")) => return Some(at),
                    _ => continue,
                }
            }
            _ => {}
        }
        line_start = token == "int" && code[..at].ends_with('\n');
    }
    None
}

/// Whether a program in `language` could start in this file.
pub fn has_entry(language: Language, text: &str) -> bool {
    match language {
        Language::Python => true,
        Language::Java => super::java::Unit::read(text).main_class.is_some(),
        _ => main_at(&code(text)).is_some(),
    }
}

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
    fn only_a_definition_is_a_main() {
        let has = |text| has_entry(Language::Cpp, text);
        assert!(has("char q='\"'; int n=1'000; int\nmain (int c, char **v)\n// go\n{}"));
        assert!(!has("// int main() {}\n/* int main() {} */ auto s = R\"x(\nint main() {})x\"; int main();"));
        assert!(!has("struct Game { void main() {} };"));
    }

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
        fn any_text_keeps_its_places(text in r#"(#include|main|class|package|[ \n"'<>(){}/*\\R;éa])*"#) {
            let code = code(&text);
            prop_assert_eq!(code.len(), text.len());
            for found in includes(&text, &code) {
                prop_assert!(text[found.span].contains(&found.name));
            }
            opening(&text, |_| true);
            for language in Language::ALL {
                prop_assert!(!has_entry(language, &text) || language == Language::Python || text.contains("main"));
            }
        }
    }
}
