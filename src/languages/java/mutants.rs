//! The Java parts of mutation: the faults of `audit`, the repairs, and the copy of a source that has each change behind
//! a switch.

use std::ops::Range;

use super::TRIALS_CLASS;
use crate::languages::syntax::mutants::{
    Mutants, SWITCH_VARIABLE, ScopedVariable, SlotKind, Switches, Switching, Variant,
};
use crate::languages::syntax::{Node, Unit, typed};

pub struct JavaMutants;

impl Mutants for JavaMutants {
    fn is_left_alone(&self, node: Node) -> bool {
        node.is(&["assert_statement", "annotation"])
    }

    fn fixed_result(&self, function: Node) -> Option<&'static str> {
        typed::zero_of_result(function)
    }

    /// Assignments are never removed, since a variable might then be uninitialised, and the copy would not compile.
    fn removal(&self, statement: Node, is_call: bool) -> Option<&'static str> {
        (is_call || statement.kind() != "expression_statement").then(|| typed::removal(statement))
    }

    /// `==` and `!=` are only swapped with each other, since the operands may be objects, for which `<` would not
    /// compile.
    fn other_operators(&self, operator: Node) -> Option<&'static [&'static str]> {
        match operator.kind() {
            "==" => Some(&["!="]),
            "!=" => Some(&["=="]),
            _ => None,
        }
    }

    fn scoped_variables<'a>(&self, unit: &'a Unit) -> Vec<ScopedVariable<'a>> {
        typed::scoped_variables(unit, &["block", "for_statement", "method_declaration"]).collect()
    }

    fn switches(&self) -> Option<&'static dyn Switches> {
        Some(&JavaMutants)
    }
}

impl Switches for JavaMutants {
    fn slot_at(&self, node: Node) -> Option<(Range<usize>, SlotKind)> {
        let (parent, start) = (node.parent()?, node.bytes().start);
        let is_endless =
            || parent.field("condition").is_none_or(|test| test.text().trim_matches(['(', ')', ' ']) == "true");
        // Put the probe of an endless loop in its body. With a probe in the condition, javac would treat the code after
        // `while (true)` as reachable.
        let slot = if node.kind() == "block" && parent.is_loop() && is_endless() {
            (start + 1..start + 1, SlotKind::BetweenStatements)
        } else {
            typed::slot_at(node)?
        };
        typed::function_head(node).map(|_| slot)
    }

    fn is_on(&self, switching: Switching, site: usize, switch: usize) -> Option<String> {
        Some(match switching {
            Switching::ByTrials => format!("{TRIALS_CLASS}.on({site},{switch})"),
            Switching::ByEnvironment => format!("\"{switch}\".equals(java.lang.System.getenv(\"{SWITCH_VARIABLE}\"))"),
        })
    }

    fn choice(&self, kind: SlotKind, original: &str, variants: &[Variant]) -> String {
        match kind {
            SlotKind::Statement => typed::choice_of_statements(original, variants),
            SlotKind::BetweenStatements => String::new(),
            _ => typed::choice_of_values("", original, variants),
        }
    }

    fn with_probe(&self, kind: SlotKind, site: usize, original: &str, choice: String) -> String {
        let probe = format!("{TRIALS_CLASS}.on({site},0)");
        match kind {
            SlotKind::Statement => format!("{{{probe};{choice}}}"),
            SlotKind::BetweenStatements => format!("{probe};"),
            // Java has no comma operator. The probe is never true, but its arm must assign whatever the condition assigns.
            SlotKind::Condition if !original.contains("//") => {
                format!("{probe}?({}):{choice}", original.replace('\n', " "))
            }
            _ => choice,
        }
    }

    /// Redirects `System.exit` in a copy for trials, since all trials share one JVM, which must outlive each of them.
    fn finish(&self, copy: String, switching: Switching) -> String {
        match switching {
            Switching::ByTrials => copy.replace("System.exit(", &format!("{TRIALS_CLASS}.exit(")),
            Switching::ByEnvironment => copy,
        }
    }

    /// A file is compiled under the name of its class.
    fn is_known_as(&self, unit: &Unit, file: &str) -> bool {
        file == "CompactMain.java"
            || file.strip_suffix(".java").is_some_and(|name| unit.text.contains(&format!("class {name}")))
    }
}
