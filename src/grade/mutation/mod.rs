//! Small changes to a program's source, and a way to try hundreds of them with one compile.
//!
//! `audit` makes [`faults`] in a right program, and the diagnosis tries [`repairs`] on a wrong one. Both then build one
//! [`switched`] copy, in which each change is turned on or off at run time. Mutation testing calls that a mutant schema.

pub mod faults;
pub mod job;
pub mod repairs;
pub mod sites;
pub mod slots;
pub mod switched;

use std::ops::Range;

use crate::languages::syntax::Node;

/// A range of a file and what replaces it.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub file: String,
    pub bytes: Range<usize>,
    pub with: String,
    /// What kind of thing it changes. Feedback puts this after "one", as in "one semicolon".
    pub what: &'static str,
    /// How seldom a beginner's program needs this as a repair, from 0 (often) to [`repairs::FAR_FETCHED`].
    /// It is 0 for a fault.
    pub rarity: u8,
}

impl Change {
    /// The part `range` of the file's `text`, with this change made. The range must contain the change.
    pub fn apply_within(&self, text: &str, range: Range<usize>) -> String {
        [&text[range.start..self.bytes.start], &self.with, &text[self.bytes.end..range.end]].concat()
    }
}

/// The expression of which `node` is the operator, such as `a < b` for `<`.
fn expression_of_operator(node: Node<'_>) -> Option<Node<'_>> {
    node.parent().filter(|_| matches!(node.role(), "operator" | "operators") || node.is(&["++", "--"]))
}

/// `false` for the literal `true` and so on, spelt as the language does.
fn opposite_boolean(node: Node) -> Option<&'static str> {
    match (node.kind(), node.text()) {
        ("true", "True") => Some("False"),
        ("false", "False") => Some("True"),
        ("true", "true") => Some("false"),
        ("false", "false") => Some("true"),
        _ => None,
    }
}
