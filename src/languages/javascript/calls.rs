//! Calls the functions of a JavaScript program. A student's file need not export them, so the file is changed to hand
//! its own scope to `support/calls.cjs`.

use std::collections::BTreeSet;

use super::syntax::{bound_names, is_function_value};
use crate::build::calls::{CallStyle, Calling};
use crate::languages::Language;
use crate::languages::syntax::{Node, Unit};

pub struct Calls;

impl Calling for Calls {
    fn defined_in(&self, text: &str) -> BTreeSet<String> {
        let Some(unit) = parse(text) else { return BTreeSet::new() };
        let exported = unit.root().walk().filter_map(exported_name).map(|name| name.text().into());
        top_level_names(&unit).into_iter().chain(exported).collect()
    }

    fn style(&self) -> CallStyle {
        CallStyle::Script {
            name: ".framegrade/calls.cjs",
            text: include_str!("support/calls.cjs"),
            prepare: Some(prepare),
        }
    }
}

fn parse(text: &str) -> Option<Unit> {
    Unit::new("", text.into(), Language::JavaScript).ok()
}

/// The top-level statements of a file, each without an `export` before it.
fn statements(unit: &Unit) -> impl Iterator<Item = Node<'_>> {
    let code = unit.root().parts().filter(|node| node.kind() != "hash_bang_line");
    code.map(|node| node.field("declaration").filter(|_| node.kind() == "export_statement").unwrap_or(node))
}

fn top_level_names(unit: &Unit) -> BTreeSet<String> {
    let declared = statements(unit).flat_map(|statement| match statement.kind() {
        "lexical_declaration" | "variable_declaration" => statement.parts().filter_map(|it| it.field("name")).collect(),
        _ => Vec::from_iter(statement.field("name")),
    });
    declared.flat_map(bound_names).map(|name| name.text().into()).collect()
}

/// The name that `node` exports, as in `exports.half = …`, `module.exports = { half }` or `export { f as half }`.
fn exported_name(node: Node<'_>) -> Option<Node<'_>> {
    let is_exports = |node: Node| ["exports", "module.exports"].contains(&node.text());
    let outer = node.parent()?;
    match (outer.kind(), node.kind()) {
        (_, "export_specifier") => node.field("alias"),
        ("assignment_expression", "member_expression") if is_exports(node.field("object")?) => node.field("property"),
        ("object", _) => {
            let taker = outer.parent()?;
            let is_exported = taker.kind() == "export_statement" || taker.field("left").is_some_and(is_exports);
            is_exported.then(|| node.field("key").or(node.field("name")).unwrap_or(node))
        }
        _ => None,
    }
}

/// `text`, changed so that it hands over its scope, and so that each top-level statement may fail alone. Those that
/// wait are left out, since no input comes. Every line keeps its number.
fn prepare(text: &str) -> String {
    let Some(unit) = parse(text) else { return text.into() };
    let is_directive = |node: &Node| node.kind() == "expression_statement" && node.parts().all(Node::is_string);
    let mut code = statements(&unit).skip_while(is_directive).peekable();
    let Some(first) =
        code.peek().map(|first| first.parent().filter(|it| it.kind() == "export_statement").unwrap_or(*first))
    else {
        return text.into();
    };
    let mut copied = first.bytes().start;
    let names = serde_json::json!(top_level_names(&unit));
    // By this name, `places` in `start.cjs` knows that the function is not the student's.
    let scope = "function framegradeScope(framegradeCode) { return eval(framegradeCode); }";
    let mut copy = format!("{};framegradeLoaded({scope}, {names});", &text[..copied]);
    let mut replace = |node: Node, with: String| {
        let lost_lines = node.text().matches('\n').count() - with.matches('\n').count();
        copy.extend([&text[copied..node.bytes().start], &with, &"\n".repeat(lost_lines)]);
        copied = node.bytes().end;
    };
    for statement in code {
        if statement.is(&["lexical_declaration", "variable_declaration"]) {
            let values = statement.parts().filter_map(|declarator| declarator.field("value"));
            for value in values.filter(|value| !is_function_value(*value) && !value.is_class()) {
                // Destructuring `undefined` would throw, so a pattern falls back to `[]`.
                let is_plain = value.parent().and_then(|it| it.field("name")).is_some_and(Node::is_name);
                let otherwise = if is_plain { "undefined" } else { "[]" };
                let guarded = format!("framegradeTry(() => ({}), {otherwise})", value.text());
                replace(value, if waits(value) { otherwise.into() } else { guarded });
            }
        } else if statement.kind().ends_with("_statement") && !statement.is(&["import_statement", "export_statement"]) {
            replace(
                statement,
                if waits(statement) { ";".into() } else { format!(";try{{{}}}catch{{}}", statement.text()) },
            );
        }
    }
    copy + &text[copied..]
}

/// Whether `node` has an `await` outside all functions.
fn waits(node: Node) -> bool {
    node.walk().any(|word| word.kind() == "await" && !word.ancestors().any(Node::is_function))
}
