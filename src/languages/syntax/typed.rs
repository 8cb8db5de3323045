//! What the grammars of languages with declared types and C's statements have in common.

use std::ops::Range;

use super::mutants::{ScopedVariable, SlotKind, Variant};
use super::{Node, Unit, Variable};

/// The kinds of node that name a built-in type, such as `int` or `boolean`.
pub const PRIMITIVE_TYPES: [&str; 5] =
    ["primitive_type", "sized_type_specifier", "integral_type", "floating_point_type", "boolean_type"];
const DECLARATIONS: [&str; 4] =
    ["declaration", "local_variable_declaration", "parameter_declaration", "formal_parameter"];
const LOCAL_DECLARATIONS: [&str; 2] = ["declaration", "local_variable_declaration"];

/// Whether `node` is the name of a variable that was declared with a primitive type.
pub fn is_number(node: Node) -> bool {
    node.kind() == "identifier"
        && node.ancestors().any(|outer| {
            outer.parts().any(|part| declared(part).any(|(name, kind)| name.text() == node.text() && !kind.is_empty()))
        })
}

/// Whether the variable with which `node` starts is declared `const` or `final`, as `limits` may be in `limits[i]`.
pub fn is_constant(node: Node) -> bool {
    let Some(name) = node.walk().find(|it| it.kind() == "identifier") else { return false };
    let is_declared = |it: Node| matches!(it.role(), "declarator" | "name") || it.parent_is(&["reference_declarator"]);
    let declares = |it: &Node| it.is(&DECLARATIONS) && it.walk().any(|it| it.text() == name.text() && is_declared(it));
    let declaration = node.unit.nodes().take_while(|it| it.bytes().start < node.bytes().start).filter(declares).last();
    declaration.is_some_and(|it| it.walk().any(|word| word.is(&["const", "final"])))
}

/// The plain variables that `node` declares, each with its type. Only primitive types count.
///
/// The type of a constant starts at its `const` or `final`, so that it is never put where a variable is assigned to.
fn declared(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, &str)> {
    let declares = node.is(&DECLARATIONS);
    let kind = node.field("type").filter(|kind| declares && kind.is(&PRIMITIVE_TYPES));
    let kind = kind.map(|kind| {
        let written = &node.unit.text[node.bytes().start..kind.bytes().end];
        written.find("const").or(written.find("final")).map_or(kind.text(), |at| &written[at..])
    });
    let names = node.parts().skip(1).filter_map(|part| match part.kind() {
        "init_declarator" | "variable_declarator" => part.parts().next(),
        _ => Some(part),
    });
    names.filter(|name| name.kind() == "identifier").filter_map(move |name| Some((name, kind?)))
}

/// The plain variables of a file, each known within the nearest of `scopes` around it.
pub fn scoped_variables<'a>(unit: &'a Unit, scopes: &[&str]) -> impl Iterator<Item = ScopedVariable<'a>> {
    unit.nodes().flat_map(declared).map(|(name, kind)| (name, kind, name.inside(scopes).unwrap_or(unit.root())))
}

/// The variables that are declared as fields of `class`.
pub fn fields<'a>(class: Node<'a>, variables: &[Variable<'a>]) -> impl Iterator<Item = Variable<'a>> {
    variables.iter().copied().filter(move |one| {
        one.declaration.kind() == "field_declaration" && one.declaration.inside(class.kinds().classes) == Some(class)
    })
}

/// The simplest value of the type that `function` returns.
pub fn zero_of_result(function: Node) -> Option<&'static str> {
    match function.field("type")?.text() {
        "bool" | "boolean" => Some("false"),
        "int" | "long" | "short" | "unsigned" | "char" | "double" | "float" | "size_t" => Some("0"),
        "String" | "string" | "std::string" => Some("\"\""),
        _ => None,
    }
}

/// What takes the place of a statement that is removed.
pub fn removal(statement: Node) -> &'static str {
    if statement.parent_is(statement.kinds().blocks) { "" } else { ";" }
}

/// Whether `declarator` is that of a local variable which has a built-in type and can change.
pub fn declares_plain_local(declarator: Node) -> bool {
    declarator.parent().filter(|it| it.is(&LOCAL_DECLARATIONS)).is_some_and(|it| {
        it.field("type").is_some_and(|kind| kind.is(&PRIMITIVE_TYPES))
            && !it.parts().any(|part| part.is(it.kinds().modifiers))
    })
}

/// The slot at `node`, if it is a declaration, a simple statement, a condition or an initial value.
pub fn slot_at(node: Node) -> Option<(Range<usize>, SlotKind)> {
    let (parent, start) = (node.parent()?, node.bytes().start);
    match node.kind() {
        _ if node.is(&LOCAL_DECLARATIONS) && parent.is(node.kinds().blocks) => {
            Some((start..start, SlotKind::BetweenStatements))
        }
        "expression_statement" | "return_statement" | "break_statement" | "continue_statement" | "throw_statement"
            if node.text().ends_with(';') && !parent.is(&["switch_rule", "init_statement"]) =>
        {
            Some((node.bytes(), SlotKind::Statement))
        }
        _ if !node.is_named() || node.is_comment() => None,
        _ if node.role() == "condition" && (parent.is_loop() || parent.kind() == "if_statement") => {
            let test = if parent.kind() == "for_statement" { node } else { node.parts().last()? };
            let binds = test.kind() == "declaration" || test.text().contains("instanceof");
            let is_needed_as_it_is = test.kind() == "true" && node.syntax().style().refuses_dead_code;
            (!binds && !is_needed_as_it_is).then(|| (test.bytes(), SlotKind::Condition))
        }
        "initializer_list" | "array_initializer" | "argument_list" => None,
        _ if node.role() == "value"
            && declares_plain_local(parent)
            && parent.parts().next()?.kind() == "identifier" =>
        {
            Some((node.bytes(), SlotKind::Value))
        }
        _ => None,
    }
}

/// The text before the body of the function that holds `node`. `None` outside functions, and in code that was misread.
pub fn function_head<'a>(node: Node<'a>) -> Option<&'a str> {
    let function = node.inside(node.kinds().functions).filter(|_| node.inside(&["preproc_arg", "ERROR"]).is_none())?;
    Some(&node.unit.text[function.bytes().start..function.field("body")?.bytes().start])
}

/// `{if(ON){VARIANT}else ORIGINAL}`
pub fn choice_of_statements(original: &str, variants: &[Variant]) -> String {
    let changed: String = variants.iter().map(|it| format!("if({}){{{}}}else ", it.is_on, it.code)).collect();
    format!("{{{changed}{original}}}")
}

/// `ON?(VARIANT):(ORIGINAL)`, with `cast` before each arm.
pub fn choice_of_values(cast: &str, original: &str, variants: &[Variant]) -> String {
    let changed: String = variants.iter().map(|it| format!("{}?{cast}({}):", it.is_on, it.code)).collect();
    format!("{changed}{cast}({original})")
}
