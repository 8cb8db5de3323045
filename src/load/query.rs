//! Compiles an instructor's tree-sitter query, or says what is wrong with it.

use tree_sitter::{Query, QueryError, QueryErrorKind};

use crate::build::grammar::tree_sitter_language;
use crate::model::assignment::Grammar;
use crate::support::error::nearest;

/// The query, or what is wrong with it.
pub(crate) fn compile(grammar: Grammar, text: &str) -> Result<Query, String> {
    let query = Query::new(tree_sitter_language(grammar), text).map_err(|error| explain(grammar, text, &error))?;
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
    let (language, title, word) = (tree_sitter_language(grammar), grammar.title(), error.message.trim_matches('"'));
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
