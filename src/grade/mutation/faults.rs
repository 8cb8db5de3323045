//! The faults that `audit` makes in a right program.
//!
//! Courses store the ids of harmless faults, and a fault that is added here can fail an audit that passes today.

use std::ops::Range;

use super::{Change, expression_of_operator, opposite_boolean};
use crate::languages::syntax::Node;

fn replace(node: Node, with: impl Into<String>, what: &'static str) -> Change {
    Change { file: node.unit.name.clone(), bytes: node.bytes(), with: with.into(), what, rarity: 0 }
}

/// Whether no fault is made in `node` or below it: it is not run, or only checks the program itself.
pub fn is_left_alone(node: Node) -> bool {
    let is_assertion = node.kind() == "expression_statement"
        && node.parts().next().and_then(|call| call.field("function")).is_some_and(|name| name.text() == "assert");
    is_assertion || node.kind() == "ERROR" || node.is_docstring() || node.syntax().mutants().is_left_alone(node)
}

/// The faults that can be made at `node`.
pub fn at(node: Node) -> Vec<Change> {
    let single = [operator, negation, constant, text, removal, returned].into_iter().filter_map(|make| make(node));
    single
        .chain(conditions(node))
        .filter(|change| node.unit.text.get(change.bytes.clone()).is_some_and(|old| old != change.with))
        .collect()
}

fn operator(node: Node) -> Option<Change> {
    let parent = expression_of_operator(node)?;
    let joins_text = || {
        parent
            .parts()
            .any(|side| side.is_string() || side.kind().starts_with("binary") && side.parts().any(Node::is_string))
    };
    let with = match node.kind() {
        _ if parent.is(&["unary_expression", "unary_operator", "pointer_expression"]) => return None,
        "+" | "*" | "%" if joins_text() => return None,
        // A counter that runs backwards never ends, which any case catches.
        "++" | "--" if parent.role() == "update" => return None,
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        ">=" => ">",
        "==" => "!=",
        "===" => "!==",
        "!==" => "===",
        "!=" => "==",
        "in" => "not in",
        "not in" => "in",
        "is" => "is not",
        "is not" => "is",
        "&&" => "||",
        "||" => "&&",
        "and" => "or",
        "or" => "and",
        "+" => "-",
        "-" | "*" => "+",
        "/" | "//" | "%" | "**" => "*",
        "&" => "|",
        "|" | "^" => "&",
        "++" => "--",
        "--" => "++",
        "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "|=" | "&=" => "=",
        _ => return None,
    };
    Some(replace(node, with, "operator"))
}

/// `!a`, `not a` and `-a` become `a`.
fn negation(node: Node) -> Option<Change> {
    let sign = node.children().next().filter(|sign| sign.is(&["!", "not", "-"]))?;
    let operand = sign.next().filter(|_| node.is(&["unary_expression", "unary_operator", "not_operator"]))?;
    Some(replace(node, operand.text(), "operator"))
}

fn constant(node: Node) -> Option<Change> {
    if let Some(opposite) = opposite_boolean(node) {
        return Some(replace(node, opposite, "constant"));
    }
    let with = match (node.kind(), node.text()) {
        ("char_literal" | "character_literal", "'X'") => "'Y'".into(),
        ("char_literal" | "character_literal", letter) if letter.len() == 3 && letter != "' '" => "'X'".into(),
        (_, number) if node.is_named() && node.is(node.kinds().numbers) => {
            let digits = number.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(number.len());
            let (whole, rest) = number.split_at(digits);
            if rest.starts_with(['x', 'X', 'b', 'B', 'o', 'O']) || whole.len() > 1 && whole.starts_with('0') {
                return None;
            }
            format!("{}{rest}", whole.parse::<i64>().ok()?.checked_add(1)?)
        }
        _ => return None,
    };
    Some(replace(node, with, "constant"))
}

/// A string's longest word becomes `XX`. Spacing and placeholders stay.
fn text(node: Node) -> Option<Change> {
    let pieces = node.is_string().then(|| node.children())?;
    let mut words = Vec::new();
    for piece in pieces.filter(|piece| piece.is(node.kinds().string_parts)) {
        let mut start = piece.bytes().start;
        for word in piece.text().split_inclusive(char::is_whitespace) {
            let plain = word.trim_end().split(['%', '{', '}', '\\']).next().unwrap_or("");
            let symbols = if word.trim_end() == "%" { "%" } else { plain };
            words.push(start..start + symbols.len());
            start += word.len();
        }
    }
    let bytes = words.into_iter().rev().max_by_key(Range::len).filter(|word| !word.is_empty())?;
    Some(Change { bytes, ..replace(node, "XX", "piece of text") })
}

/// A branch is never or always taken; a loop never repeats.
fn conditions(node: Node) -> Vec<Change> {
    let style = node.syntax().style();
    let Some(parent) = node.parent().filter(|_| node.syntax().mutants().is_condition(node)) else { return Vec::new() };
    let is_wrapped = node.is(&["condition_clause", "parenthesized_expression"]);
    let test = if is_wrapped { node.parts().last() } else { Some(node) };
    let Some(test) = test.filter(|test| !test.is(&["declaration", "true", "false", "number_literal"])) else {
        return Vec::new();
    };
    let count = match parent.kind() {
        "if_statement" | "elif_clause" | "if_clause" | "conditional_expression" | "ternary_expression" => 2,
        "while_statement" if !style.refuses_dead_code => 1,
        "do_statement" => 1,
        _ => 0,
    };
    style.truth_values[..count].iter().map(|value| replace(test, *value, "condition")).collect()
}

fn removal(node: Node) -> Option<Change> {
    let is_removable = match node.kind() {
        "break_statement" | "continue_statement" | "throw_statement" | "raise_statement" | "delete_statement" => true,
        "return_statement" => node.parts().next().is_none(),
        "expression_statement" => {
            node.parts().next().is_some() && !node.parent_is(&["translation_unit", "switch_rule"])
        }
        _ => false,
    };
    let nothing = node.syntax().style().empty_statement;
    (is_removable && node.inside(&["preproc_arg"]).is_none()).then(|| replace(node, nothing, "statement"))
}

/// A function returns a fixed value in place of the one that it worked out.
fn returned(node: Node) -> Option<Change> {
    let is_literal = node.kind().ends_with("literal")
        || node.is(&["true", "false"])
        || node.is(node.kinds().numbers)
        || node.is_string();
    if !node.is_named() || node.is_comment() || is_literal || !node.parent_is(&["return_statement"]) {
        return None;
    }
    let function = node.ancestors().find(|outer| outer.is_function() || outer.is(node.kinds().lambdas))?;
    let with = node.syntax().mutants().fixed_result(function)?;
    Some(replace(node, with, "return value"))
}
