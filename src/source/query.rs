//! An instructor's own rule, written as a tree-sitter query.

use std::collections::BTreeSet;

use tree_sitter::{Query, QueryCursor, QueryError, QueryErrorKind, StreamingIterator};

use super::tree::Unit;
use super::{Outline, whole};
use crate::assignment::Grammar;
use crate::error::nearest;
use crate::results::Finding;

/// The query, or what is wrong with it.
pub(crate) fn compile(grammar: Grammar, text: &str) -> Result<Query, String> {
    let query = Query::new(grammar.language(), text).map_err(|error| explain(grammar, text, &error))?;
    let mut patterns = 0..query.pattern_count();
    if let Some(unknown) = patterns.clone().find_map(|pattern| query.general_predicates(pattern).first()) {
        return Err(format!(
            "the query has the unknown predicate `#{}`; use `#eq?`, `#match?`, `#any-of?` or their `#not-` forms",
            unknown.operator
        ));
    }
    let captures_nothing =
        |pattern| query.capture_quantifiers(pattern).iter().all(|times| *times == tree_sitter::CaptureQuantifier::Zero);
    if patterns.is_empty() || patterns.any(captures_nothing) {
        return Err(
            "each pattern of the query needs a capture that marks the place, as in `(for_statement) @loop`".into()
        );
    }
    Ok(query)
}

fn explain(grammar: Grammar, text: &str, error: &QueryError) -> String {
    let (language, title, word) = (grammar.language(), grammar.title(), error.message.trim_matches('"'));
    let hint =
        |known: Vec<&str>| nearest(word, known).map_or(String::new(), |name| format!("; did you mean `{name}`?"));
    let problem = match error.kind {
        QueryErrorKind::NodeType => {
            let kinds = (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_named(id));
            format!(
                "{title} has no node `{word}`{}",
                hint(kinds.filter_map(|id| language.node_kind_for_id(id)).collect())
            )
        }
        QueryErrorKind::Field => {
            let fields = (1..=language.field_count() as u16).filter_map(|id| language.field_name_for_id(id));
            format!("{title} has no field `{word}`{}", hint(fields.collect()))
        }
        QueryErrorKind::Capture => format!("nothing is captured as `@{word}`"),
        QueryErrorKind::Structure => format!("{title} never nests these nodes in this way"),
        QueryErrorKind::Syntax => "this is not a query; check its brackets and quotes".into(),
        QueryErrorKind::Predicate | QueryErrorKind::Language => error.message.clone(),
    };
    let line = text.lines().nth(error.row).or(text.lines().last()).unwrap_or("").trim();
    format!("line {} of the query, `{line}`: {problem}", error.row + 1)
}

/// Checks that a query matches `at_least` times or, with `None`, never.
pub(super) fn check(
    outline: &Outline,
    grammar: Grammar,
    query: &Query,
    at_least: Option<usize>,
    message: &str,
) -> Vec<Finding> {
    let units = outline
        .units
        .iter()
        .filter(|unit| unit.grammar == grammar || unit.grammar.is_c_family() && grammar.is_c_family());
    let at = |unit: &Unit, byte| Finding {
        file: Some(unit.name.clone()),
        line: Some(unit.line_at(byte)),
        message: message.into(),
    };
    let found: Vec<Finding> = units
        .flat_map(|unit| matches(unit, grammar, query).into_iter().map(move |(start, _)| at(unit, start)))
        .collect();
    match at_least {
        None => found,
        Some(needed) if found.len() >= needed => Vec::new(),
        Some(1) => vec![whole(outline, message)],
        Some(needed) => vec![whole(outline, format!("{message} (Found {} of the {needed} needed.)", found.len()))],
    }
}

/// The bytes of each match's first capture, but for those under `#if 0`.
fn matches(unit: &Unit, grammar: Grammar, query: &Query) -> BTreeSet<(usize, usize)> {
    let tree = if unit.grammar == grammar { Some(unit.tree.clone()) } else { grammar.parse(&unit.text) };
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
