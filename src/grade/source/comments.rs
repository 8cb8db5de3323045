//! The rule that files and functions have comments.

use std::collections::HashSet;

use super::Outline;
use crate::languages::syntax::{Function, Node, Unit};
use crate::model::assignment::Commented;
use crate::model::results::Finding;

pub(super) fn check(outline: &Outline, on: Commented) -> Vec<Finding> {
    match on {
        Commented::Files => {
            let message = "This file needs a comment at its top that says what it is for.";
            let bare = outline.units.iter().filter(|unit| !has_heading(unit));
            bare.map(|unit| Finding { line: Some(1), ..unit.root().finding(message) }).collect()
        }
        Commented::Functions => functions(outline),
    }
}

/// Whether a comment has any words, unlike a row of dashes.
fn has_words(comment: Node) -> bool {
    comment.text().contains(char::is_alphabetic)
}

/// Whether a comment ends a line of code, and so is about that code.
fn is_trailing(comment: Node) -> bool {
    let before = &comment.unit.text[..comment.bytes().start];
    !before.trim_end_matches([' ', '\t']).ends_with('\n') && comment.previous().is_some_and(|code| !code.is_comment())
}

/// The comments that follow each other from `first` on, in one direction.
fn run<'a>(first: Option<Node<'a>>, step: fn(Node<'a>) -> Option<Node<'a>>) -> impl Iterator<Item = Node<'a>> {
    std::iter::successors(first, move |node| step(*node)).take_while(|node| node.is_comment())
}

/// Whether a file has a heading comment. It may stand before all code. It may also follow the includes, if it is set
/// apart or long enough not to be a remark on the next line.
fn has_heading(unit: &Unit) -> bool {
    let mut seen_code = false;
    let is_guard = |node: Node| node.kind() == "preproc_def" && node.field("value").is_none();
    for node in unit.root().children().flat_map(|node| {
        if node.kind() == "preproc_ifdef" {
            node.children().filter(|child| child.is_named() && child.role() != "name").collect()
        } else {
            vec![node]
        }
    }) {
        if node.is_docstring() {
            return true;
        } else if node.is_comment() {
            if !has_words(node) || is_trailing(node) || node.text().starts_with("#!") {
                continue;
            }
            let last = run(Some(node), Node::next).last().unwrap_or(node);
            let stands_apart = last.next().is_none_or(|code| code.line() > last.last_line() + 1 || is_preamble(code));
            if !seen_code || stands_apart || last.last_line() > node.line() + 1 {
                return true;
            }
        } else if is_preamble(node) || is_guard(node) {
            seen_code |= !node.is(&["preproc_call", "preproc_def", "package_declaration"]);
        } else {
            return false;
        }
    }
    unit.root().is_leaf()
}

fn is_preamble(node: Node) -> bool {
    node.kind().contains("import_")
        || node.is(&["preproc_include", "preproc_call", "using_declaration", "package_declaration"])
}

fn functions(outline: &Outline) -> Vec<Finding> {
    // Some textbooks put each comment under its prototype. That style shows in a comment that no code follows directly.
    let ends_below = |function: &Function| {
        below(function)
            .is_some_and(|last| last.next().is_none_or(|code| code.line() > last.last_line() + 1 || code.kind() == "}"))
    };
    let writes_below = outline.functions.iter().any(ends_below);
    let commented: HashSet<_> = outline
        .functions
        .iter()
        .filter(|function| has_comment(function) || writes_below && below(function).is_some())
        .map(|function| (function.class, function.name))
        .collect();
    outline
        .definitions()
        .filter(|function| !function.is_main() && !commented.contains(&(function.class, function.name)))
        .map(|function| {
            function.node.finding(format!("The function `{}` needs a comment that says what it does.", function.name))
        })
        .collect()
}

/// The last of the comments on the lines right under a prototype.
fn below<'a>(function: &Function<'a>) -> Option<Node<'a>> {
    let mut line = function.node.last_line();
    let adjoining = run(function.node.next(), Node::next)
        .take_while(|comment| comment.line() <= std::mem::replace(&mut line, comment.last_line()) + 1);
    adjoining.last().filter(|last| function.body.is_none() && !is_trailing(*last))
}

fn has_comment(function: &Function) -> bool {
    let wrappers = ["template_declaration", "decorated_definition", "friend_declaration"];
    let node = function.node.ancestors().take_while(|outer| outer.is(&wrappers)).last().unwrap_or(function.node);
    // Where indentation makes a block, a comment above a block's first statement belongs to the node that holds the block.
    let before = node.previous().or_else(|| node.parent().filter(|outer| outer.kind() == "block")?.previous());
    let above = run(before, Node::previous).filter(|comment| !is_trailing(*comment));
    let after = run(node.next(), Node::next).filter(|comment| {
        comment.line() == node.last_line() && (function.body.is_none() || node.line() == node.last_line())
    });
    let first_statement = function.body.and_then(|body| body.parts().next());
    let head_ends = first_statement.map_or(node.bytes().end, |first| first.bytes().start);
    let within = node.walk().take_while(|inner| inner.bytes().start < head_ends).filter(|inner| inner.is_comment());
    above.chain(after).chain(within).any(has_words) || first_statement.is_some_and(Node::is_docstring)
}
