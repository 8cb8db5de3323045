//! The Python parts of mutation: the faults of `audit`, the repairs, and the copy of a source that has each change
//! behind a switch.

use std::ops::Range;

use crate::languages::syntax::mutants::{
    AddRepair, Mutants, ScopedVariable, SlotKind, Switches, Switching, TEXT, Variant,
};
use crate::languages::syntax::{Node, Unit};

/// Functions that beginners take for each other.
const RELATIVES: [(&str, &str); 8] = [
    ("int", "float"),
    ("float", "int"),
    ("lower", "upper"),
    ("upper", "lower"),
    ("min", "max"),
    ("max", "min"),
    ("isalpha", "isalnum"),
    ("append", "extend"),
];

pub struct PythonMutants;

impl Mutants for PythonMutants {
    fn is_left_alone(&self, node: Node) -> bool {
        let is_type = matches!(node.role(), "type" | "return_type");
        let is_main_guard = node.role() == "condition" && node.text().contains("__name__");
        is_type || is_main_guard || node.is(&["assert_statement", "decorator"])
    }

    /// The grammar names no field in `a if test else b`, or in a comprehension.
    fn is_condition(&self, node: Node) -> bool {
        node.role() == "condition" || node.previous().is_some_and(|word| word.kind() == "if")
    }

    fn fixed_result(&self, _: Node) -> Option<&'static str> {
        Some("None")
    }

    fn removal(&self, _: Node, _: bool) -> Option<&'static str> {
        Some("None")
    }

    fn other_operators(&self, operator: Node) -> Option<&'static [&'static str]> {
        match operator.kind() {
            "/" => Some(&["//", "%"]),
            "^" => Some(&["**"]),
            _ => None,
        }
    }

    /// `min` for `max`, `input()` without `.strip()`, and the like.
    fn repair_call(&self, call: Node, add: AddRepair) -> Option<()> {
        let (name, end) = (call.field("function")?, call.bytes().end);
        let last = name.field("attribute").unwrap_or(name);
        if let Some((_, with)) = RELATIVES.iter().find(|(word, _)| *word == last.text()) {
            add(last.bytes(), with, "call", 1);
        }
        if name.text() == "input" {
            for with in [".strip()", ".lower()", ".strip().lower()", ".upper()"] {
                add(end..end, with, "call", 1);
            }
            for convert in ["int", "float"].iter().filter(|_| call.parent_is(&["assignment"])) {
                add(call.bytes(), &format!("{convert}({})", call.text()), "conversion", 1);
            }
        } else if name.text() == "print" {
            add(end - 1..end - 1, ", end=\"\"", TEXT, 3);
        }
        Some(())
    }

    fn lesson(&self, what: &str, old: &str, new: &str) -> Option<&'static str> {
        match (what, old, new) {
            ("conversion", ..) => Some(super::classics::MISSING_CONVERSION),
            (_, "//", "/") => Some("`//` drops the fraction: `7 // 2` is 3. To get 3.5, write `7 / 2`."),
            (_, "/", "//") => {
                Some("`/` keeps the fraction: `7 / 2` is 3.5. To get the whole number 3, write `7 // 2`.")
            }
            (_, "int", "float") => Some("`int(…)` is for whole numbers. For a number such as 2.5, use `float(…)`."),
            _ => None,
        }
    }

    fn scoped_variables<'a>(&self, unit: &'a Unit) -> Vec<ScopedVariable<'a>> {
        let is_bound = |name: &Node| {
            let is_assigned = name.role() == "left" && name.parent_is(&["assignment", "for_statement"]);
            name.kind() == "identifier" && (is_assigned || name.parent_is(&["parameters", "pattern_list"]))
        };
        let scoped = |name: Node<'a>| (name, "", name.inside(&["function_definition"]).unwrap_or(unit.root()));
        unit.nodes().filter(is_bound).map(scoped).collect()
    }

    fn switches(&self) -> Option<&'static dyn Switches> {
        Some(&PythonMutants)
    }
}

impl Switches for PythonMutants {
    fn slot_at(&self, node: Node) -> Option<(Range<usize>, SlotKind)> {
        let parent = node.parent().filter(|_| node.is_named() && !node.is_comment())?;
        let assigns = ["assignment", "augmented_assignment"];
        let is_slot = match parent.kind() {
            "if_statement" | "elif_clause" | "while_statement" => node.role() == "condition",
            "for_statement" | "assignment" | "augmented_assignment" => node.role() == "right",
            "return_statement" => true,
            "expression_statement" => parent.parts().count() == 1 && !parent.is_docstring() && !node.is_docstring(),
            _ => false,
        };
        (is_slot && !node.is(&assigns)).then(|| (node.bytes(), SlotKind::Value))
    }

    /// Only trials use switches. In `audit` they would save no compile time, and reading an environment variable would
    /// slow loops down.
    fn is_on(&self, switching: Switching, _: usize, switch: usize) -> Option<String> {
        (switching == Switching::ByTrials).then(|| format!("{switch} in fg_on"))
    }

    fn choice(&self, _: SlotKind, original: &str, variants: &[Variant]) -> String {
        let arm =
            |it: &Variant| format!("({}) if {} else ", if it.code.is_empty() { "None" } else { &it.code }, it.is_on);
        format!("({}({original}))", variants.iter().map(arm).collect::<String>())
    }

    fn with_probe(&self, _: SlotKind, site: usize, _: &str, choice: String) -> String {
        format!("(fg_at({site}) or {choice})")
    }

    fn steps_of_a_trace(&self) -> usize {
        20_000
    }

    fn tries_calls(&self) -> bool {
        true
    }
}
