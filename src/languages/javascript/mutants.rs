//! The JavaScript parts of mutation: the faults of `audit`, the repairs, and the copy of a source that has each change
//! behind a switch.

use std::ops::Range;

use crate::languages::syntax::mutants::{AddRepair, Mutants, ScopedVariable, SlotKind, Switches, Switching, Variant};
use crate::languages::syntax::{Node, Unit, called, flow, typed};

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

    fn removal(&self, statement: Node, _: bool) -> Option<&'static str> {
        Some(typed::removal(statement))
    }

    fn other_operators(&self, operator: Node) -> Option<&'static [&'static str]> {
        match operator.kind() {
            "===" => Some(&["!==", "==", "<=", ">="]),
            "!==" => Some(&["===", "!=", "<", ">"]),
            "^" => Some(&["**"]),
            _ => None,
        }
    }

    /// `parseInt` for `parseFloat`, and typed text that is never turned into a number.
    fn repair_call(&self, call: Node, add: AddRepair) -> Option<()> {
        let name = called(call)?;
        match name.text() {
            "parseInt" => add(name.bytes(), "parseFloat", "call", 1),
            "floor" | "ceil" | "round" => {
                ["floor", "ceil", "round"].iter().for_each(|it| add(name.bytes(), it, "call", 1))
            }
            _ if flow::is_read(call) && call.parent_is(&["await_expression"]) => {
                let read = call.parent()?;
                add(read.bytes(), &format!("Number({})", read.text()), "conversion", 1);
            }
            _ => {}
        }
        Some(())
    }

    fn lesson(&self, what: &str, old: &str, new: &str) -> Option<&'static str> {
        match (what, old, new) {
            ("conversion", ..) | (_, "===", "==") => Some(
                "What is typed is always text: `\"2\" + 3` is `\"23\"`, and `\"2\" === 2` is false. Turn it into a number with `Number(…)`.",
            ),
            _ => None,
        }
    }

    fn scoped_variables<'a>(&self, unit: &'a Unit) -> Vec<ScopedVariable<'a>> {
        let is_bound = |name: &Node| {
            name.kind() == "identifier"
                && (name.role() == "name" && name.parent_is(&["variable_declarator"])
                    || name.parent_is(&["formal_parameters"]))
        };
        let scoped = |name: Node<'a>| (name, "", name.inside(name.kinds().functions).unwrap_or(unit.root()));
        unit.nodes().filter(is_bound).map(scoped).collect()
    }

    fn switches(&self) -> Option<&'static dyn Switches> {
        Some(&JavaScriptMutants)
    }
}

impl Switches for JavaScriptMutants {
    /// Code that contains a block, such as a call with a callback, is not a slot. That leaves the statements inside the
    /// block free to be slots.
    fn slot_at(&self, node: Node) -> Option<(Range<usize>, SlotKind)> {
        let parent = node.parent().filter(|_| node.is_named() && !node.is_comment())?;
        let (node, kind) = match (parent.kind(), node.role()) {
            ("for_statement", "condition") if node.kind() == "expression_statement" => {
                (node.parts().next()?, SlotKind::Value)
            }
            ("for_statement", "condition" | "increment") if node.kind() != "empty_statement" => (node, SlotKind::Value),
            ("if_statement" | "while_statement" | "do_statement", "condition") => {
                (node.parts().last()?, SlotKind::Value)
            }
            ("variable_declarator", "value") | ("for_in_statement", "right") | ("return_statement", _) => {
                (node, SlotKind::Value)
            }
            ("for_statement", "initializer") => return None,
            _ if node.is(&["expression_statement", "break_statement", "continue_statement"]) => {
                (node, SlotKind::Statement)
            }
            _ => return None,
        };
        let has_statements = node.walk().any(|inner| inner.kind() == "statement_block");
        (!has_statements && !self.is_left_alone(node)).then(|| (node.bytes(), kind))
    }

    /// Only trials use switches. In `audit` they would save compile time, and JavaScript has none to save.
    fn is_on(&self, switching: Switching, _: usize, switch: usize) -> Option<String> {
        (switching == Switching::ByTrials).then(|| format!("fg_on({switch})"))
    }

    fn choice(&self, kind: SlotKind, original: &str, variants: &[Variant]) -> String {
        match kind {
            SlotKind::Statement => typed::choice_of_statements(original, variants),
            _ => typed::choice_of_values("", original, variants),
        }
    }

    fn with_probe(&self, kind: SlotKind, site: usize, _: &str, choice: String) -> String {
        match kind {
            SlotKind::Statement => format!("{{fg_at({site});{choice}}}"),
            _ => format!("(fg_at({site}),{choice})"),
        }
    }
}
