//! Finds local variables of C and C++ that are read before anything is put in them. The compiler sees few of these.

use crate::languages::syntax::typed::PRIMITIVE_TYPES;
use crate::languages::syntax::{Node, Unit};
use crate::model::results::Finding;

const MOST_FINDINGS: usize = 3;

/// A remark at the first use of each, unless `warnings` has one about that variable.
pub fn find(units: &[Unit], warnings: &[Finding]) -> Vec<Finding> {
    let nodes = units.iter().flat_map(Unit::nodes);
    let is_known = |name: &str| {
        warnings.iter().any(|it| it.message.contains("uninit") && it.message.contains(&format!("‘{name}’")))
    };
    let remark = |used: Node| {
        used.finding(format!(
            "`{}` is uninitialised: it is read before it is given a value. Here it starts as 0; elsewhere it may hold anything.",
            used.text()
        ))
    };
    nodes
        .filter_map(first_use)
        .filter(|used| is_read(*used) && !is_known(used.text()))
        .take(MOST_FINDINGS)
        .map(remark)
        .collect()
}

/// The first use of `name`, if it declares a local number, or an array of numbers, without an initial value.
fn first_use(name: Node) -> Option<Node> {
    (name.kind() == "identifier" && name.role() == "declarator").then_some(())?;
    let declaration =
        name.ancestors().find(|outer| outer.kind() != "array_declarator").filter(|it| it.kind() == "declaration")?;
    let block = declaration.parent().filter(|block| block.kind() == "compound_statement")?;
    let is_plain = declaration.field("type")?.is(&PRIMITIVE_TYPES)
        && !declaration.parts().any(|it| it.kind() == "storage_class_specifier");
    let is_use = |other: &Node| {
        other.kind() == "identifier" && other.bytes().start > name.bytes().start && other.text() == name.text()
    };
    let used = is_plain.then(|| block.walk().find(is_use))??;
    // A loop may give it a value further down, and read it only from its second round on.
    let assigns = |other: Node| {
        is_use(&other) && other.next().is_some_and(|sign| sign.kind() == "=") && other.line() > used.line()
    };
    let is_guarded = used.ancestors().any(|outer| matches!(outer.role(), "update" | "consequence" | "alternative"));
    (!(is_guarded && used.inside(used.kinds().loops).is_some_and(|it| it.walk().any(assigns)))).then_some(used)
}

fn is_read(name: Node) -> bool {
    let is_element = |node: &Node| node.role() == "argument" && node.parent_is(&["subscript_expression"]);
    let Some(value) = std::iter::once(name).chain(name.ancestors()).find(|node| !is_element(node)) else {
        return false;
    };
    let sign = value.parent().and_then(|parent| parent.field("operator")).map_or("", Node::kind);
    match value.parent().map_or("", Node::kind) {
        "assignment_expression" => value.role() == "left" && sign != "=",
        "update_expression" => true,
        // An array's name in a sum is its address.
        "binary_expression" => {
            sign != ">>" && (value != name || !name.unit.text.contains(&format!("{}[", name.text())))
        }
        _ => false,
    }
}
