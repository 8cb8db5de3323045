//! Compiles an instructor's tree-sitter query, or says what is wrong with it.

use tree_sitter::{Query, QueryError, QueryErrorKind};

use crate::languages::Language;
use crate::model::assignment::LanguageName;
use crate::support::error::nearest;
use crate::support::escape::quote;

/// The language that a rule names, or why no rule can be about it.
pub(crate) fn readable(name: &LanguageName) -> Result<Language, String> {
    Language::named(name)
        .filter(|language| language.syntax().is_some())
        .ok_or_else(|| format!("rules can read {}, and not {}", Language::any_with_syntax(), quote(&name.0)))
}

/// The query with its language, or what is wrong with it.
pub(crate) fn compile(name: &LanguageName, text: &str) -> Result<(Language, Query), String> {
    let language = readable(name)?;
    let grammar = language.syntax().and_then(|syntax| syntax.grammar()).ok_or("its grammar is not built in")?;
    let query = Query::new(grammar, text).map_err(|error| explain(language, grammar, text, &error))?;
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
    Ok((language, query))
}

fn explain(language: Language, grammar: &tree_sitter::Language, text: &str, error: &QueryError) -> String {
    let word = error.message.trim_matches('"');
    let hint =
        |known: Vec<&str>| nearest(word, known).map_or(String::new(), |name| format!("; did you mean `{name}`?"));
    let problem = match error.kind {
        QueryErrorKind::NodeType => {
            let kinds = (0..grammar.node_kind_count() as u16).filter(|&id| grammar.node_kind_is_named(id));
            format!(
                "{language} has no node `{word}`{}",
                hint(kinds.filter_map(|id| grammar.node_kind_for_id(id)).collect())
            )
        }
        QueryErrorKind::Field => {
            let fields = (1..=grammar.field_count() as u16).filter_map(|id| grammar.field_name_for_id(id));
            format!("{language} has no field `{word}`{}", hint(fields.collect()))
        }
        QueryErrorKind::Capture => format!("nothing is captured as `@{word}`"),
        QueryErrorKind::Structure => format!("{language} never nests these nodes in this way"),
        QueryErrorKind::Syntax => "this is not a query; check its brackets and quotes".into(),
        QueryErrorKind::Predicate | QueryErrorKind::Language => error.message.clone(),
    };
    let line = text.lines().nth(error.row).or(text.lines().last()).unwrap_or("").trim();
    format!("line {} of the query, `{line}`: {problem}", error.row + 1)
}
