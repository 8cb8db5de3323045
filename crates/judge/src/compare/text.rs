//! Whether two texts are the same under some leniency, and if not, how they differ, in words.

use std::borrow::Cow;

use super::{Quoted, QuotedLine};
use crate::frames::numeral::{self, Numeral};
use crate::frames::tokens::{Kind, Token, tokens};
use crate::model::assignment::Leniency;
use crate::support::escape::{self, QUOTED, quote};

fn counted<'t>(text: &'t str, leniency: &Leniency<'_>) -> impl Iterator<Item = Token<'t>> + use<'t> {
    let &Leniency { spacing, punctuation, numbers, .. } = leniency;
    tokens(text).filter(move |token| match token.kind {
        Kind::Blank => !spacing,
        Kind::Mark => !punctuation,
        Kind::Number => !numbers,
        Kind::Word => true,
    })
}

/// Whether two numbers are equal within the tolerance. If there is no tolerance, they are compared as text.
fn same_number(expected: &str, actual: &str, leniency: &Leniency<'_>) -> bool {
    let bare = |text: &str| text.replace(|c: char| numeral::CURRENCIES.contains(c) || c == '+', "");
    (leniency.punctuation && bare(expected) == bare(actual))
        || (leniency.tolerance.is_some() && Numeral::new(expected).is_within(leniency.tolerance, &Numeral::new(actual)))
}

fn same_token(expected: &Token<'_>, actual: &Token<'_>, leniency: &Leniency<'_>) -> bool {
    let plain = |word: &str| {
        let word = if leniency.case { word.to_lowercase() } else { word.to_owned() };
        if leniency.punctuation { word.replace('\'', "") } else { word }
    };
    expected.text == actual.text
        || match (expected.kind, actual.kind) {
            (Kind::Number, Kind::Number) => same_number(expected.text, actual.text, leniency),
            (Kind::Word, Kind::Word) => plain(expected.text) == plain(actual.text),
            _ => false,
        }
}

/// The byte offsets at which the texts first differ in a way that counts.
fn first_difference(expected: &str, actual: &str, leniency: &Leniency<'_>) -> Option<(usize, usize)> {
    let (mut wanted, mut printed) = (counted(expected, leniency), counted(actual, leniency));
    loop {
        match (wanted.next(), printed.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if same_token(&a, &b, leniency) => {}
            (a, b) => return Some((a.map_or(expected.len(), |a| a.start), b.map_or(actual.len(), |b| b.start))),
        }
    }
}

/// Normalises a text for comparison. Trailing blanks are removed if `line_ends` is set, and the lines are sorted if
/// `any_order` is set.
fn tidied<'t>(text: &'t str, leniency: &Leniency<'_>) -> Cow<'t, str> {
    if !leniency.line_ends && !leniency.any_order {
        return text.into();
    }
    let mut lines: Vec<&str> = if leniency.line_ends {
        text.trim_end().lines().map(str::trim_end).collect()
    } else {
        text.split('\n').collect()
    };
    if leniency.any_order {
        let fold = |token: Token<'_>| if leniency.case { token.text.to_lowercase() } else { token.text.to_owned() };
        lines.sort_by_cached_key(|line| counted(line, leniency).map(fold).collect::<Vec<_>>());
    }
    lines.join("\n").into()
}

/// Whether `actual` is `expected` but for what `leniency` forgives.
pub fn same(expected: &str, actual: &str, leniency: &Leniency<'_>) -> bool {
    let masked = |text: &str| {
        leniency.wildcards.iter().fold(text.to_owned(), |text, wildcard| wildcard.mask(&text).into_owned())
    };
    let agree = |a: &str, b: &str| first_difference(&tidied(a, leniency), &tidied(b, leniency), leniency).is_none();
    expected == actual
        || agree(expected, actual)
        || (!leniency.wildcards.is_empty() && agree(&masked(expected), &masked(actual)))
}

/// The line of `text` around byte `at`, centred there if it is long; `None` at the text's end.
fn quote_at(text: &str, at: usize) -> Option<String> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().filter(|line| !line.trim().is_empty())?;
    let skipped = text[start..at].chars().count().saturating_sub(QUOTED / 2);
    Some(match line.char_indices().nth(skipped) {
        Some((from, _)) if skipped > 0 && line.chars().count() > QUOTED => quote(&format!("…{}", &line[from..])),
        _ => quote(line),
    })
}

/// Where the text comes from that is compared with the expected one.
#[derive(Debug, Clone, Copy)]
pub enum Origin {
    /// A student's program printed it.
    Printed,
    /// A student's program wrote it to a file.
    Written,
    /// The reference printed it in a new run, which is compared with its snapshot.
    NewRun,
}

impl Origin {
    /// The subject and the verb of a clause about it.
    fn in_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Printed => ("your program", "printed"),
            Self::Written => ("your program", "wrote"),
            Self::NewRun => ("the new run", "has"),
        }
    }
}

/// How two texts differ.
pub struct Description {
    /// Such as "expected `a`, but your program printed `b`".
    pub clause: String,
    pub quoted: Quoted,
}

/// The line of `text` that holds byte `at`.
fn line_at(text: &str, at: usize) -> QuotedLine {
    let (earlier, rest) = text.split_at(text[..at].rfind('\n').map_or(0, |end| end + 1));
    QuotedLine::after(rest.lines().next().unwrap_or(""), earlier.lines())
}

/// Describes the first difference between two texts.
pub fn describe(expected: &str, actual: &str, leniency: &Leniency<'_>, origin: Origin) -> Description {
    let (expected, actual) = (&*tidied(expected, leniency), &*tidied(actual, leniency));
    let (wanted, printed) = first_difference(expected, actual, leniency).unwrap_or((0, 0));
    let (subject, verb) = origin.in_words();
    if same(expected, actual, &Leniency { spacing: true, ..*leniency }) {
        let clause = format!("only spacing differs: {}", invisible(expected, wanted, actual, printed, subject));
        return Description { clause, quoted: Quoted { only_spacing: true, ..Quoted::default() } };
    }
    let whole_lines = |text: &str, at: usize| {
        text[..at].trim_end_matches([' ', '\t']).ends_with('\n') || text[..at].trim().is_empty()
    };
    let wanted_line = quote_at(expected, wanted).filter(|_| wanted < expected.len() || !whole_lines(actual, printed));
    let printed_line = quote_at(actual, printed).filter(|_| printed < actual.len() || !whole_lines(expected, wanted));
    let quoted = Quoted::new(
        wanted_line.is_some().then(|| line_at(expected, wanted)),
        printed_line.is_some().then(|| line_at(actual, printed)),
    );
    let clause = match (wanted_line, printed_line) {
        (Some(wanted), Some(printed)) => format!("expected {wanted}, but {subject} {verb} {printed}"),
        (Some(wanted), None) if actual.trim().is_empty() => format!("expected {wanted}, but {subject} {verb} nothing"),
        (Some(wanted), None) => format!("expected {wanted} as well, but {subject} {verb} no more"),
        (None, Some(printed)) => format!("expected nothing more, but {subject} {verb} {printed}"),
        (None, None) => format!("{subject} {verb} something else"),
    };
    let loose = Leniency { spacing: true, ..*leniency };
    let clause = if same(expected, actual, &Leniency { case: true, ..loose }) {
        format!("{clause} (only letter case differs)")
    } else if same(expected, actual, &Leniency { punctuation: true, ..loose }) {
        format!("{clause} (only punctuation differs)")
    } else {
        format!("{clause}{}", lookalike(&actual[printed..]))
    };
    Description { clause, quoted }
}

/// Names a character that could pass for another.
fn lookalike(rest: &str) -> String {
    match tokens(rest).next().and_then(|token| token.text.chars().find(|c| !c.is_ascii())) {
        Some(c) => format!(" (it has the character U+{:04X})", c as u32),
        None => String::new(),
    }
}

/// Names the blanks that stand at the first difference on each side.
fn invisible(expected: &str, wanted: usize, actual: &str, printed: usize, subject: &str) -> String {
    let name = |rest: &str| {
        let blanks = &rest[..rest.len() - rest.trim_start().len()];
        let kinds = [(' ', "space"), ('\t', "tab"), ('\r', "carriage return"), ('\n', "line break")];
        let mut named: Vec<(usize, String)> = kinds
            .iter()
            .filter_map(|&(c, noun)| Some((blanks.find(c)?, escape::count(blanks.matches(c).count(), noun))))
            .collect();
        named.sort();
        match (named.is_empty(), blanks.chars().next()) {
            (true, None) => "none".to_owned(),
            (true, Some(c)) => format!("the blank U+{:04X}", c as u32),
            (false, _) => named.into_iter().map(|(_, words)| words).collect::<Vec<_>>().join(" and "),
        }
    };
    let line = expected[..wanted].rsplit('\n').next().unwrap_or("");
    let tail = &line[line.floor_char_boundary(line.len().saturating_sub(40))..];
    let place = if tail.is_empty() { "at the beginning".into() } else { format!("after {}", quote(tail)) };
    format!("{place}, expected {}, but {subject} has {}", name(&expected[wanted..]), name(&actual[printed..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::assignment::{Lenience::*, Wildcard};

    #[test]
    fn leniency_works_on_whole_words_and_numbers() {
        let all = Leniency::of(&[Spacing, Case, Punctuation]);
        assert!(same("Total: 5\n", "total   5", &all));
        for wrong in ["Total: 55", "Total: -5", "Total: 5 5", "To tal: 5", "Total: 5.5", "Total: 5 None"] {
            assert!(!same("Total: 5", wrong, &all), "{wrong}");
        }
        assert!(!same("1.5", "15", &all));
        assert!(!same("/\\", "//", &Leniency::of(&[Spacing])));
    }

    #[test]
    fn tolerance_and_wildcards() {
        let wildcards = [Wildcard::new("Today is [..]").unwrap()];
        let leniency = Leniency { tolerance: Some(0.01), wildcards: &wildcards, ..Leniency::of(&[Spacing]) };
        assert!(same("Today is Monday\n3.14", "Today is 25 December\n3.15", &leniency));
        assert!(!same("Today is Monday\n3.14", "Today is Monday\n3.16", &leniency));
        assert!(!same("Today is Monday\n3.14", "It is Monday\n3.14", &leniency));
    }

    #[test]
    fn invisible_differences_are_named() {
        let exact = |expected, actual| describe(expected, actual, &Leniency::default(), Origin::Printed).clause;
        assert_eq!(
            exact("ok\n", "ok"),
            "only spacing differs: after `ok`, expected 1 line break, but your program has none"
        );
        assert!(exact("ok\n", "ok\r\n").ends_with("has 1 carriage return and 1 line break"));
        assert!(exact("Total", "total").ends_with("(only letter case differs)"));
    }

    #[test]
    fn a_long_line_is_quoted_around_its_difference() {
        let long = |end: &str| format!("{} {end}", "word ".repeat(100));
        let words = describe(&long("a, b, c"), &long("a b, c"), &Leniency::of(&[Spacing]), Origin::Printed).clause;
        assert!(words.contains("a, b, c`") && words.contains("a b, c`"), "{words}");
    }
}
