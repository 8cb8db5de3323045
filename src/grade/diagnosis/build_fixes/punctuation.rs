//! Fixes for a punctuation mark that is missing, extra or wrong.

use std::ops::Range;

use super::quoted;
use super::suggestions::FailedFile;
use crate::grade::mutation::Change;

/// The most bytes that are parsed to choose among the edits for one error.
const MOST_PARSED: usize = 400_000;
const MOST_SUGGESTED: usize = 3;
const MARKS: [(&str, &str); 10] = [
    (";", "semicolon"),
    (")", "bracket"),
    ("}", "brace"),
    (",", "comma"),
    (":", "colon"),
    ("(", "bracket"),
    ("{", "brace"),
    ("]", "bracket"),
    ("\"", "quote"),
    ("'", "quote"),
];

impl FailedFile<'_> {
    /// Those of [`Self::punctuation_changes`] after which more of the file can be parsed.
    pub(super) fn fixes_of_punctuation(&self) -> Vec<Change> {
        let mut all = Vec::new();
        let errors_in = |text: &str| self.syntax.parse(text).map_or(usize::MAX, |tree| syntax_errors(tree.root_node()));
        let before = errors_in(self.text);
        let (mut whole, mut better) = (Vec::new(), Vec::new());
        for change in self.punctuation_changes().into_iter().take(if before == 0 {
            0
        } else {
            MOST_PARSED / self.text.len().max(1) + 5
        }) {
            match errors_in(&[&self.text[..change.bytes.start], &change.with, &self.text[change.bytes.end..]].concat())
            {
                0 => whole.push(change),
                after if after < before => better.push(change),
                _ => {}
            }
            if whole.len() == MOST_SUGGESTED {
                break;
            }
        }
        all.extend(whole.into_iter().chain(better).take(MOST_SUGGESTED));
        // The parser is more forgiving than the compiler.
        all.extend(
            self.punctuation_changes().into_iter().take(1).filter(|change| !all.contains(change)).collect::<Vec<_>>(),
        );
        all
    }

    /// One mark more, less or other, on the line of the error or the one before; those that the message names first.
    fn punctuation_changes(&self) -> Vec<Change> {
        let first = self.error.said.lines().next().unwrap_or("");
        // A literal is blank in the code, but ends a statement as well as a word does.
        let code_end = |end: usize| {
            let code = self.code[..end].trim_end().len();
            let rest = self.text[code..end].split("//").next().and_then(|rest| rest.split("/*").next()).unwrap_or("");
            code + rest.trim_end().len()
        };
        let (own_end, last_end) = (code_end(self.line.end), code_end(self.line.start));
        let before = self.text[..last_end].rfind('\n').map_or(0, |at| at + 1);
        let tokens: Vec<Range<usize>> = self.tokens(self.line.clone()).chain(self.tokens(before..last_end)).collect();
        let is_open = |end: &usize| !self.text[..*end].ends_with([';', '{', '}']);
        let mut ends = vec![last_end, own_end];
        ends.sort_by_key(|end| !is_open(end) || !self.syntax.style().has_braces && *end != own_end);
        let expected = first.split(" before ").next().unwrap_or(first);
        let is_named = |mark: &str| {
            quoted(expected).any(|it| it == mark || matches!((it, mark), ("(", ")") | ("[", "]")))
                || expected.contains(&format!("terminating {mark}"))
        };
        let mut marks = MARKS.to_vec();
        marks.sort_by_key(|(mark, _)| !is_named(mark));
        let named = marks.iter().filter(|(mark, _)| is_named(mark)).count();
        let insert = |marks: &[(&str, &'static str)], places: &[usize]| -> Vec<Change> {
            marks.iter().flat_map(|(mark, what)| places.iter().map(|&at| self.change(at..at, *mark, what))).collect()
        };
        let within: Vec<usize> = tokens.iter().rev().map(|token| token.end).filter(|end| !ends.contains(end)).collect();
        let mut all = Vec::new();
        if ["end of input", "end of file"].iter().any(|sign| first.contains(sign)) {
            all.extend(
                self.unclosed()
                    .into_iter()
                    .chain([self.text.trim_end().len()])
                    .map(|at| self.change(at..at, " }", "brace")),
            );
        }
        all.extend(
            [insert(&marks[..named], &ends), insert(&marks[..named], &within), insert(&marks[named..], &ends)].concat(),
        );
        for token in tokens.iter().filter(|token| !self.text[(*token).clone()].starts_with(char::is_alphanumeric)) {
            all.push(self.change(token.clone(), "", "stray mark"));
            let others: &[&str] = match &self.text[token.clone()] {
                "," | ":" | "." => &[";", ","],
                ";" => &[","],
                _ => &[],
            };
            all.extend(others.iter().map(|other| self.change(token.clone(), *other, "mark")));
        }
        all.extend(insert(&marks[named..], &within));
        all
    }

    /// Where the indentation suggests that a block should have been closed.
    pub(super) fn unclosed(&self) -> Option<usize> {
        let (mut open, mut at) = (Vec::new(), 0);
        for line in self.code.split_inclusive('\n') {
            let (indent, words) = (line.replace('\t', "    ").chars().take_while(|c| *c == ' ').count(), line.trim());
            let is_left = |outer: &usize| indent < *outer || indent == *outer && !words.starts_with(['}', '{']);
            if !words.is_empty() && !words.starts_with('#') && !words.ends_with(':') && open.last().is_some_and(is_left)
            {
                return Some(self.code[..at].trim_end().len());
            }
            line.matches(['{', '}']).for_each(|brace| if brace == "{" { open.push(indent) } else { _ = open.pop() });
            at += line.len();
        }
        None
    }
}

/// How much of a tree could not be parsed.
fn syntax_errors(root: tree_sitter::Node) -> usize {
    let (mut count, mut next) = (0, vec![root]);
    while let Some(node) = next.pop() {
        count += usize::from(node.is_error() || node.is_missing());
        next.extend(node.children(&mut node.walk()).filter(|child| child.has_error()));
    }
    count
}
