//! Finds the slots of a source file: the statements and expressions that can be wrapped in a switch or a probe.

use std::ops::Range;

use super::{Change, LOOPS, PRIMITIVE_TYPES};
use crate::grade::source::comments::is_docstring;
use crate::grade::source::tree::{Node, Unit};
use crate::model::assignment::Grammar;

/// What stands in a slot, which decides how it is wrapped.
#[derive(Clone, Copy, PartialEq)]
pub enum SlotKind {
    Statement,
    /// The condition of an `if` or of a loop.
    Condition,
    Value,
    /// An expression whose value is not used, such as the `i++` of a `for` loop.
    UnusedValue,
    /// The empty place after `n` in `int n;`.
    MissingInitialValue,
    /// The empty place at the start of a block, or before a declaration.
    BetweenStatements,
    /// The empty place at the start of a function's body.
    FunctionStart,
    /// The empty place between the semicolons of `for (;;)`.
    MissingCondition,
}

pub struct Slot {
    pub bytes: Range<usize>,
    pub kind: SlotKind,
}

impl Slot {
    /// Whether `change`, which is in the same file, can stand behind a switch in this slot.
    pub fn holds(&self, change: &Change) -> bool {
        let inside = self.bytes.start <= change.bytes.start && change.bytes.end <= self.bytes.end;
        inside
            && !matches!(self.kind, SlotKind::BetweenStatements | SlotKind::FunctionStart | SlotKind::MissingCondition)
    }
}

/// The slots of a file, in order. None lies within another.
pub fn of(unit: &Unit) -> Vec<Slot> {
    let at = if unit.grammar == Grammar::Python { python_slot } else { braced_slot };
    let mut all: Vec<Slot> = unit.nodes().filter_map(at).map(|(bytes, kind)| Slot { bytes, kind }).collect();
    all.sort_by_key(|slot| (slot.bytes.start, slot.kind != SlotKind::FunctionStart, !slot.bytes.is_empty()));
    let mut end = 0;
    all.retain(|slot| {
        let is_next = slot.bytes.start >= end;
        end = end.max(slot.bytes.end);
        is_next
    });
    all
}

/// The slot among a file's `slots` that holds `change`.
pub fn holding<'a>(slots: &'a [Slot], change: &Change) -> Option<&'a Slot> {
    let started = &slots[..slots.partition_point(|slot| slot.bytes.start <= change.bytes.start)];
    started.last().filter(|slot| slot.holds(change))
}

fn python_slot(node: Node) -> Option<(Range<usize>, SlotKind)> {
    let parent = node.parent().filter(|_| node.is_named() && !node.is_comment())?;
    let assigns = ["assignment", "augmented_assignment"];
    let is_slot = match parent.kind() {
        "if_statement" | "elif_clause" | "while_statement" => node.role() == "condition",
        "for_statement" | "assignment" | "augmented_assignment" => node.role() == "right",
        "return_statement" => true,
        "expression_statement" => parent.parts().count() == 1 && !is_docstring(parent) && !is_docstring(node),
        _ => false,
    };
    (is_slot && !node.is(&assigns)).then(|| (node.bytes(), SlotKind::Value))
}

/// The slot at `node` in C, C++ or Java.
fn braced_slot(node: Node) -> Option<(Range<usize>, SlotKind)> {
    let (parent, is_java) = (node.parent()?, node.unit.grammar == Grammar::Java);
    let (Range { start, end }, is_loop) = (node.bytes(), parent.is(&LOOPS));
    let is_endless =
        || parent.field("condition").is_none_or(|test| test.text().trim_matches(['(', ')', ' ']) == "true");
    let declares = |declarator: Node| {
        let declaration = declarator.parent().filter(|it| it.is(&["declaration", "local_variable_declaration"]));
        let is_fixed = |part: Node| part.is(&["type_qualifier", "storage_class_specifier", "modifiers"]);
        declaration
            .is_some_and(|it| it.field("type").is_some_and(|it| it.is(&PRIMITIVE_TYPES)) && !it.parts().any(is_fixed))
    };
    let slot = match node.kind() {
        "compound_statement" if parent.kind() == "function_definition" => {
            (start + 1..start + 1, SlotKind::FunctionStart)
        }
        // Java would take the code after `while (true)` to be reachable.
        "block" if is_loop && is_endless() => (start + 1..start + 1, SlotKind::BetweenStatements),
        "declaration" | "local_variable_declaration" if parent.is(&["compound_statement", "block"]) => {
            (start..start, SlotKind::BetweenStatements)
        }
        "expression_statement" | "return_statement" | "break_statement" | "continue_statement" | "throw_statement"
            if parent.kind() != "switch_rule" && node.text().ends_with(';') && !parent.is(&["init_statement"]) =>
        {
            (start..end, SlotKind::Statement)
        }
        ";" if !is_java
            && parent.kind() == "for_statement"
            && node.next().is_some_and(|next| next.kind() == ")")
            && parent.field("condition").is_none() =>
        {
            (start..start, SlotKind::MissingCondition)
        }
        _ if !node.is_named() || node.is_comment() => return None,
        _ if node.role() == "condition" && (is_loop || parent.kind() == "if_statement") => {
            let test = if parent.kind() == "for_statement" { node } else { node.parts().last()? };
            let binds = test.kind() == "declaration" || test.text().contains("instanceof");
            (!(binds || is_java && test.kind() == "true")).then(|| (test.bytes(), SlotKind::Condition))?
        }
        _ if is_loop && !is_java && matches!(node.role(), "initializer" | "update") && node.kind() != "declaration" => {
            (start..end, SlotKind::UnusedValue)
        }
        "identifier" if node.role() == "declarator" && declares(node) && !is_java => {
            (end..end, SlotKind::MissingInitialValue)
        }
        "initializer_list" | "array_initializer" | "argument_list" => return None,
        _ if node.role() == "value" && declares(parent) && parent.parts().next()?.kind() == "identifier" => {
            (start..end, SlotKind::Value)
        }
        _ => return None,
    };
    let function = node.inside(&["function_definition", "method_declaration", "constructor_declaration"])?;
    let head = &node.unit.text[function.bytes().start..function.field("body")?.bytes().start];
    // A `constexpr` or `consteval` function cannot call a probe or read a switch.
    (!head.contains("conste") && node.inside(&["preproc_arg", "ERROR"]).is_none()).then_some(slot)
}
