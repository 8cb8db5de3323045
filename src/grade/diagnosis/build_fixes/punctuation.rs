//! Fixes for a punctuation mark that is missing, extra or wrong.

use std::cmp::Ordering;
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
    /// The `changes` without those after which less of the file can be parsed. Parsing takes far less than a build.
    pub(super) fn parsing_no_worse(&self, mut changes: Vec<Change>) -> Vec<Change> {
        let before = self.errors_in(self.text);
        changes.retain(|change| self.errors_in(&change.apply_within(self.text, 0..self.text.len())) <= before);
        changes
    }

    fn errors_in(&self, text: &str) -> usize {
        self.syntax.parse(text).map_or(usize::MAX, |tree| syntax_errors(tree.root_node()))
    }

    /// Those of [`Self::punctuation_changes`] after which more of the file can be parsed.
    pub(super) fn fixes_of_punctuation(&self) -> Vec<Change> {
        let mut all = Vec::new();
        let before = self.errors_in(self.text);
        let (mut whole, mut better) = (Vec::new(), Vec::new());
        for change in self.punctuation_changes().into_iter().take(if before == 0 {
            0
        } else {
            MOST_PARSED / self.text.len().max(1) + 5
        }) {
            match self.errors_in(&change.apply_within(self.text, 0..self.text.len())) {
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

    /// Changes that insert, remove or replace one punctuation mark, on the error's line or the line before. Marks that
    /// the error message names come first.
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

    /// Finds the first block whose `}` is indented less or more than its opening line, as `order` says. If there is
    /// none and `order` is `Less`, finds the innermost block that is never closed. Returns where the indentation
    /// suggests that the block ends, and where the `}` is.
    fn block_out_of_line(&self, order: Ordering) -> Option<(Option<usize>, usize)> {
        // For each open block: its indentation, where its first line begins, and where the indentation leaves it.
        let (mut open, mut at) = (Vec::<(usize, usize, Option<usize>)>::new(), 0);
        for line in self.code.split_inclusive('\n') {
            let (indent, words) = (line.replace('\t', "    ").chars().take_while(|c| *c == ' ').count(), line.trim());
            let is_code = !words.is_empty() && !words.starts_with('#') && !words.ends_with(':');
            let before = self.code[..at].trim_end().len();
            if let Some((outer, start, left)) = open.last_mut().filter(|_| is_code) {
                // The first line of a body may just not be indented.
                let is_left = indent < *outer || indent == *outer && !words.starts_with(['}', '{']) && before > *start;
                *left = left.or(is_left.then_some(before));
                if words.starts_with('}') && indent.cmp(outer) == order {
                    return Some((*left, at));
                }
            }
            at += line.len();
            line.matches(['{', '}'])
                .for_each(|brace| if brace == "{" { open.push((indent, at, None)) } else { _ = open.pop() });
        }
        open.last().filter(|_| order == Ordering::Less).map(|(.., left)| (*left, at))
    }

    /// Where the indentation suggests that a block should have been closed.
    pub(super) fn unclosed(&self) -> Option<usize> {
        self.block_out_of_line(Ordering::Less)?.0
    }

    /// A `}` above the error that, by its indentation, was meant for a block that has no `{`.
    pub(super) fn closed_too_early(&self) -> Option<usize> {
        self.block_out_of_line(Ordering::Greater).map(|(_, at)| at).filter(|at| *at < self.line.start)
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
