//! The C and C++ parts of mutation: the faults of `audit`, the repairs, and the copy of a source that has each change
//! behind a switch.

use std::ops::Range;

use crate::languages::syntax::mutants::{AddRepair, Mutants, ScopedVariable, SlotKind, Switches, Switching, Variant};
use crate::languages::syntax::{Function, Node, Unit, typed};

/// Declares the functions that probes call. The `__asm__` labels give them the same symbol names in C and C++.
const FOR_TRIALS: &str = r#"extern char fg_on[]; void fg_at(int) __asm__("fg_at"); int fg_enter(void) __asm__("fg_enter"); void fg_leave(int *) __asm__("fg_leave");"#;
/// This declares `getenv` under a name of its own, so that it needs no header and clashes with none.
const FOR_ENVIRONMENT: &str = r#"#ifndef FRAMEGRADE_SWITCHES
#define FRAMEGRADE_SWITCHES
char *fg_getenv(const char *) __asm__("getenv");
__attribute__((unused)) static int fg_switch(void) {
    static int chosen = -1;
    if (chosen < 0) {
        const char *digit = fg_getenv("FRAMEGRADE_SWITCH");
        for (chosen = 0; digit && *digit; digit++) chosen = chosen * 10 + *digit - '0';
    }
    return chosen;
}
#endif"#;

pub struct CMutants;

impl Mutants for CMutants {
    fn is_left_alone(&self, node: Node) -> bool {
        let is_directive = node.role() == "condition" && node.parent_is(&["preproc_if", "preproc_elif"]);
        let is_array_size = node.role() == "size" && node.parent_is(&["array_declarator"]);
        is_directive
            || is_array_size
            || is_exit_code(node)
            || node.is(&["preproc_include", "preproc_call", "static_assert_declaration"])
    }

    fn fixed_result(&self, function: Node) -> Option<&'static str> {
        let returns_plainly = function.field("declarator").is_none_or(|it| it.kind() == "function_declarator");
        typed::zero_of_result(function).filter(|_| returns_plainly)
    }

    fn removal(&self, statement: Node, _: bool) -> Option<&'static str> {
        Some(typed::removal(statement))
    }

    /// `scanf` without `&`, and `printf` with one.
    fn repair_call(&self, call: Node, add: AddRepair) -> Option<()> {
        let (name, arguments) = (call.field("function")?.text(), call.field("arguments")?.parts());
        for (index, argument) in arguments.enumerate() {
            let start = argument.bytes().start;
            if name == "scanf" && index > 0 && (typed::is_number(argument) || argument.is_subscript()) {
                add(start..start, "&", "operator", 0);
            } else if name == "printf" && argument.text().starts_with('&') {
                add(start..start + 1, "", "operator", 0);
            }
        }
        Some(())
    }

    fn lesson(&self, _: &str, _: &str, new: &str) -> Option<&'static str> {
        let lesson = "`%s` reads one word, and stops at the first space. To read a whole line, use `fgets`.";
        new.contains(r"%[^\n]").then_some(lesson)
    }

    fn scoped_variables<'a>(&self, unit: &'a Unit) -> Vec<ScopedVariable<'a>> {
        const SCOPES: [&str; 4] =
            ["compound_statement", "for_statement", "function_definition", "field_declaration_list"];
        let is_in_prototype = |name: &Node| {
            name.inside(&["function_declarator"]).is_some_and(|it| !it.parent_is(&["function_definition"]))
        };
        typed::scoped_variables(unit, &SCOPES).filter(|(name, ..)| !is_in_prototype(name)).collect()
    }

    fn switches(&self) -> Option<&'static dyn Switches> {
        Some(&CMutants)
    }
}

/// Whether `node` is the `return 0;` that ends `main`.
fn is_exit_code(node: Node) -> bool {
    node.kind() == "return_statement"
        && node.parts().next().is_some_and(|code| code.is_leaf())
        && node.next().is_some_and(|next| next.kind() == "}")
        && node.parent().and_then(Node::parent).and_then(Function::at).is_some_and(|function| function.is_main())
}

impl Switches for CMutants {
    fn slot_at(&self, node: Node) -> Option<(Range<usize>, SlotKind)> {
        let (parent, Range { start, end }) = (node.parent()?, node.bytes());
        let is_clause_of_loop = parent.is_loop() && matches!(node.role(), "initializer" | "update");
        let slot = match node.kind() {
            "compound_statement" if parent.is_function() => (start + 1..start + 1, SlotKind::FunctionStart),
            ";" if parent.kind() == "for_statement"
                && node.next().is_some_and(|next| next.kind() == ")")
                && parent.field("condition").is_none() =>
            {
                (start..start, SlotKind::MissingCondition)
            }
            _ if is_clause_of_loop && node.is_named() && !node.is_comment() && node.kind() != "declaration" => {
                (start..end, SlotKind::UnusedValue)
            }
            "identifier" if node.role() == "declarator" && typed::declares_plain_local(node) => {
                (end..end, SlotKind::MissingInitialValue)
            }
            _ => typed::slot_at(node)?,
        };
        // A `constexpr` or `consteval` function cannot call a probe or read a switch.
        (!typed::function_head(node)?.contains("conste")).then_some(slot)
    }

    fn is_on(&self, switching: Switching, _: usize, switch: usize) -> Option<String> {
        Some(match switching {
            Switching::ByTrials => format!("fg_on[{switch}]"),
            Switching::ByEnvironment => format!("fg_switch()=={switch}"),
        })
    }

    fn choice(&self, kind: SlotKind, original: &str, variants: &[Variant]) -> String {
        match kind {
            SlotKind::Statement => typed::choice_of_statements(original, variants),
            SlotKind::BetweenStatements | SlotKind::FunctionStart | SlotKind::MissingCondition => String::new(),
            SlotKind::MissingInitialValue => {
                let arm = |it: &Variant| format!("{}?({}):", it.is_on, it.code.trim_start_matches([' ', '=']));
                format!("={}0", variants.iter().map(arm).collect::<String>())
            }
            SlotKind::Value => typed::choice_of_values("", original, variants),
            SlotKind::Condition => typed::choice_of_values("!!", original, variants),
            SlotKind::UnusedValue => typed::choice_of_values("(void)", original, variants),
        }
    }

    fn with_probe(&self, kind: SlotKind, site: usize, _: &str, choice: String) -> String {
        match kind {
            SlotKind::Statement => format!("{{fg_at({site});{choice}}}"),
            SlotKind::BetweenStatements => format!("fg_at({site});"),
            SlotKind::MissingInitialValue => choice,
            SlotKind::FunctionStart => "int fg_caller __attribute__((cleanup(fg_leave)))=fg_enter();".into(),
            SlotKind::MissingCondition => format!("(fg_at({site}),1)"),
            SlotKind::Condition | SlotKind::UnusedValue | SlotKind::Value => format!("(fg_at({site}),{choice})"),
        }
    }

    fn declarations(&self, unit: &Unit, switching: Switching) -> Option<(usize, String)> {
        let at = place_for_declarations(unit)?;
        let declarations = if switching == Switching::ByTrials { FOR_TRIALS } else { FOR_ENVIRONMENT };
        Some((at, format!("\n{declarations}\n#line {}\n", unit.line_at(at))))
    }
}

/// Where our declarations go: before whatever holds the first function, but within an include guard.
/// That is after the leading includes, which may then still be precompiled.
fn place_for_declarations(unit: &Unit) -> Option<usize> {
    let first = unit.nodes().find(|node| node.is_function())?;
    let is_include_guard = |outer: &Node| {
        outer.kind().starts_with("preproc_if") && outer.field("name").is_some_and(|name| name.text().contains('_'))
    };
    let outermost = first.ancestors().filter(|outer| outer.parent().is_some() && !is_include_guard(outer)).last();
    Some(outermost.unwrap_or(first).bytes().start)
}
