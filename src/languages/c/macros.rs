//! Reads C and C++ whose macros stand for syntax, such as `#define BEGIN {`.

use std::collections::HashMap;

use crate::languages::Language;
use crate::languages::syntax::{Node, Unit};

/// `unit`, or another reading of its text that has no syntax error where `unit` has one. Lines keep their numbers.
pub(super) fn best_reading(unit: Unit) -> Unit {
    if !unit.tree.root_node().has_error() {
        return unit;
    }
    let expanded = expand(&unit);
    let as_cpp = (unit.language == Language::C).then(|| (unit.text.clone(), Language::Cpp));
    let readings = expanded.map(|text| (text, unit.language)).into_iter().chain(as_cpp);
    readings
        .filter_map(|(text, language)| Unit::new(&unit.name, text, language).ok())
        .find(|reading| !reading.tree.root_node().has_error())
        .unwrap_or(unit)
}

/// The text with each use of a macro that stands for keywords or braces replaced. A macro's arguments are dropped.
fn expand(unit: &Unit) -> Option<String> {
    let mut macros = HashMap::new();
    for definition in unit.nodes().filter(|node| node.is(&["preproc_def", "preproc_function_def"])) {
        let code = definition.field("value").into_iter().flat_map(Node::walk);
        let tokens: Vec<Node> = code.filter(|node| node.is_leaf() && !node.is_comment()).collect();
        let is_syntax = |token: &Node| token.text().starts_with(['{', '}', ';']) || KEYWORDS.contains(&token.text());
        let body = match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) if tokens.iter().any(is_syntax) => {
                &unit.text[first.bytes().start..last.bytes().end]
            }
            (None, _) => "",
            _ => continue,
        };
        if let Some(name) = definition.field("name") {
            macros.insert(
                name.text(),
                (body.replace("\\\n", " ").replace('\n', " "), definition.field("parameters").is_some()),
            );
        }
    }
    let (mut text, mut copied) = (String::new(), 0);
    for name in unit.nodes().filter(|node| node.is_name()) {
        let Some((body, has_arguments)) = macros.get(name.text()) else { continue };
        let (start, mut end) = (name.bytes().start, name.bytes().end);
        if start < copied
            || name.parent_is(&["preproc_def", "preproc_function_def", "preproc_ifdef", "preproc_defined"])
                && name.role() == "name"
        {
            continue;
        }
        if *has_arguments {
            end += arguments_length(&unit.text[end..])?;
        }
        text.extend([&unit.text[copied..start], body, &"\n".repeat(unit.text[start..end].matches('\n').count())]);
        copied = end;
        if text.len() > 4 * unit.text.len() {
            return None;
        }
    }
    (copied > 0).then(|| text + &unit.text[copied..])
}

const KEYWORDS: [&str; 9] = ["for", "while", "do", "if", "else", "switch", "case", "const", "static"];

/// The length of the bracketed list with which `text` starts.
fn arguments_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes()
        .position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            byte == b')' && depth <= 0
        })
        .map(|at| at + 1)
}
