//! What is particular to JavaScript in the faults of `audit`. It has no switches, so each fault is run from a copy of its own.

use crate::languages::syntax::Node;
use crate::languages::syntax::mutants::Mutants;

pub struct JavaScriptMutants;

impl Mutants for JavaScriptMutants {
    fn is_left_alone(&self, node: Node) -> bool {
        let is_main_guard = node.role() == "condition" && node.text().contains("require.main");
        let is_directive = node.kind() == "expression_statement" && node.parts().all(Node::is_string);
        let is_export = node.kind() == "expression_statement" && node.text().starts_with("module.exports");
        let is_import = node.kind() != "export_statement" && !node.syntax().imports(node).is_empty();
        is_main_guard || is_directive || is_import || is_export && !node.walk().any(Node::is_function)
    }

    fn fixed_result(&self, _: Node) -> Option<&'static str> {
        Some("undefined")
    }
}
