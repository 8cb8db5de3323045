//! The tree-sitter grammars.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::model::assignment::Grammar;

/// What tree-sitter parses this language with.
pub fn tree_sitter_language(grammar: Grammar) -> &'static tree_sitter::Language {
    static ALL: LazyLock<[tree_sitter::Language; 4]> = LazyLock::new(|| {
        [tree_sitter_c::LANGUAGE, tree_sitter_cpp::LANGUAGE, tree_sitter_python::LANGUAGE, tree_sitter_java::LANGUAGE]
            .map(tree_sitter::Language::new)
    });
    &ALL[grammar as usize]
}

/// Gives up after work in proportion to the text, and not by the clock, so that a score repeats.
pub fn parse(grammar: Grammar, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(tree_sitter_language(grammar)).ok()?;
    let left = Cell::new(1000 + text.len() / 4);
    let mut progress = |_: &ParseState| match left.replace(left.get().saturating_sub(1)) {
        0 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
}
