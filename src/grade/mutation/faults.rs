//! The faults that `audit` makes in a right program.
//!
//! Courses store the ids of harmless faults, and a fault that is added here can fail an audit that passes today.

use std::ops::Range;

use super::{Change, expression_of_operator, opposite_boolean};
use crate::grade::source::comments::is_docstring;
use crate::grade::source::functions::{DEFINITIONS, Function};
use crate::grade::source::tree::Node;
use crate::model::assignment::Grammar;

fn replace(node: Node, with: impl Into<String>, what: &'static str) -> Change {
    Change { file: node.unit.name.clone(), bytes: node.bytes(), with: with.into(), what, rarity: 0 }
}

/// Whether no fault is made in `node` or below it: it is not run, or only checks the program itself.
pub fn is_left_alone(node: Node) -> bool {
    let is_type = matches!(node.role(), "type" | "return_type") && node.unit.grammar == Grammar::Python;
    let is_directive = node.role() == "condition" && node.parent_is(&["preproc_if", "preproc_elif"]);
    let is_array_size = node.role() == "size" && node.parent_is(&["array_declarator"]);
    let is_main_guard = node.role() == "condition" && node.text().contains("__name__");
    let is_assertion = node.kind() == "expression_statement"
        && node.parts().next().and_then(|call| call.field("function")).is_some_and(|name| name.text() == "assert");
    let is_exit_code = node.kind() == "return_statement"
        && node.parts().next().is_some_and(|code| code.is_leaf())
        && node.next().is_some_and(|next| next.kind() == "}")
        && node.parent().and_then(Node::parent).and_then(Function::at).is_some_and(|function| function.is_main());
    is_type
        || is_directive
        || is_array_size
        || is_main_guard
        || is_assertion
        || is_exit_code
        || is_docstring(node)
        || node.is(&[
            "preproc_include",
            "preproc_call",
            "static_assert_declaration",
            "assert_statement",
            "annotation",
            "decorator",
            "ERROR",
        ])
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
        (
            "number_literal" | "integer" | "float" | "decimal_integer_literal" | "decimal_floating_point_literal",
            number,
        ) => {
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
    for piece in pieces.filter(|piece| {
        piece.is(&["string_content", "raw_string_content", "string_fragment", "multiline_string_fragment"])
    }) {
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
    let is_python = node.unit.grammar == Grammar::Python;
    let is_test = node.role() == "condition" || is_python && node.previous().is_some_and(|word| word.kind() == "if");
    let Some(parent) = node.parent().filter(|_| is_test) else { return Vec::new() };
    let is_wrapped = node.is(&["condition_clause", "parenthesized_expression"]);
    let test = if is_wrapped { node.parts().last() } else { Some(node) };
    let Some(test) = test.filter(|test| !test.is(&["declaration", "true", "false", "number_literal"])) else {
        return Vec::new();
    };
    let values = match node.unit.grammar {
        Grammar::C => ["0", "1"],
        Grammar::Cpp | Grammar::Java => ["false", "true"],
        Grammar::Python => ["False", "True"],
    };
    let count = match parent.kind() {
        "if_statement" | "elif_clause" | "if_clause" | "conditional_expression" | "ternary_expression" => 2,
        // Java refuses a loop whose body cannot be reached.
        "while_statement" if node.unit.grammar != Grammar::Java => 1,
        "do_statement" => 1,
        _ => 0,
    };
    values[..count].iter().map(|value| replace(test, *value, "condition")).collect()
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
    let nothing = if node.unit.grammar == Grammar::Python { "pass" } else { ";" };
    (is_removable && node.inside(&["preproc_arg"]).is_none()).then(|| replace(node, nothing, "statement"))
}

/// A function returns a fixed value in place of the one that it worked out.
fn returned(node: Node) -> Option<Change> {
    let is_literal = node.kind().ends_with("literal") || node.is(&["true", "false", "integer", "float", "string"]);
    if !node.is_named() || node.is_comment() || is_literal || !node.parent_is(&["return_statement"]) {
        return None;
    }
    let function = node.ancestors().find(|outer| outer.is(&DEFINITIONS) || outer.kind() == "lambda_expression")?;
    let with = match function.field("type").map(Node::text) {
        _ if node.unit.grammar == Grammar::Python => "None",
        _ if function.field("declarator").is_some_and(|declarator| declarator.kind() != "function_declarator") => {
            return None;
        }
        Some("bool" | "boolean") => "false",
        Some("int" | "long" | "short" | "unsigned" | "char" | "double" | "float" | "size_t") => "0",
        Some("String" | "string" | "std::string") => "\"\"",
        _ => return None,
    };
    Some(replace(node, with, "return value"))
}
