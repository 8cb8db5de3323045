//! An instructor's own rule, written as a tree-sitter query.

use std::collections::BTreeSet;

use tree_sitter::{Query, QueryCursor, StreamingIterator};

use super::{Outline, whole};
use crate::languages::Language;
use crate::languages::syntax::Unit;
use crate::model::results::Finding;

/// Checks that a query matches `at_least` times or, with `None`, never.
pub(super) fn check(
    outline: &Outline,
    language: Language,
    query: &Query,
    at_least: Option<usize>,
    message: &str,
) -> Vec<Finding> {
    let units = outline.units.iter().filter(|unit| unit.language.mixes_with(language));
    let at = |unit: &Unit, byte| Finding {
        file: Some(unit.name.clone()),
        line: Some(unit.line_at(byte)),
        message: message.into(),
    };
    let found: Vec<Finding> = units
        .flat_map(|unit| matches(unit, language, query).into_iter().map(move |(start, _)| at(unit, start)))
        .collect();
    match at_least {
        None => found,
        Some(needed) if found.len() >= needed => Vec::new(),
        Some(1) => vec![whole(outline, message)],
        Some(needed) => vec![whole(outline, format!("{message} (Found {} of the {needed} needed.)", found.len()))],
    }
}

/// The bytes of each match's first capture, but for those under `#if 0`.
fn matches(unit: &Unit, language: Language, query: &Query) -> BTreeSet<(usize, usize)> {
    let parse_again = || language.syntax()?.parse(&unit.text);
    let tree = if unit.language == language { Some(unit.tree.clone()) } else { parse_again() };
    let Some(tree) = tree else { return BTreeSet::new() };
    let live: BTreeSet<usize> = unit.nodes().map(|node| node.bytes().start).collect();
    let mut cursor = QueryCursor::new();
    cursor.set_match_limit(4096);
    let mut matches = cursor.matches(query, tree.root_node(), unit.text.as_bytes());
    let mut places = BTreeSet::new();
    while let Some(found) = matches.next() {
        let first = found.captures().iter().min_by_key(|capture| capture.index);
        places.extend(
            first
                .map(|capture| (capture.node.start_byte(), capture.node.end_byte()))
                .filter(|(start, _)| live.contains(start)),
        );
    }
    places
}
