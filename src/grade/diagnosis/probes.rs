//! Writes the copy of a source in which each statement reports that it runs, and each edit stands behind a switch.
//!
//! Lines keep their numbers. A *site* is a line's number, counted through all files.

use std::collections::BTreeSet;
use std::ops::Range;

use super::edited::Change;
use crate::build::JAVA_TRIALS;
use crate::grade::source::comments::is_docstring;
use crate::grade::source::tree::{Node, Unit};
use crate::model::assignment::Grammar;
use crate::support::files::Files;

/// The most lines that a program may have in all.
const MOST_SITES: usize = 60_000;
/// What the probes of C and C++ call, by names that are the same in both.
const DECLARATIONS: &str = r#"extern char fg_on[]; void fg_at(int) __asm__("fg_at"); int fg_enter(void) __asm__("fg_enter"); void fg_leave(int *) __asm__("fg_leave"); "#;
pub const LOOPS: [&str; 5] =
    ["while_statement", "do_statement", "for_statement", "for_range_loop", "enhanced_for_statement"];
pub const NUMBERS: [&str; 5] =
    ["primitive_type", "sized_type_specifier", "integral_type", "floating_point_type", "boolean_type"];

/// The sources that can be read, or none if they are too long.
pub fn parse(sources: &Files) -> Vec<Unit> {
    let is_c = sources.keys().all(|name| Grammar::of(name) == Some(Grammar::C) || name.ends_with(".h"));
    let unit = |name: &String, text| Unit::new(name, text, if is_c { Grammar::C } else { Grammar::of(name)? }).ok();
    let units: Vec<Unit> = sources.iter().filter_map(|(name, file)| unit(name, file.text())).collect();
    if units.iter().map(length).sum::<usize>() > MOST_SITES { Vec::new() } else { units }
}

fn length(unit: &Unit) -> usize {
    unit.line_at(unit.text.len())
}

pub fn site(units: &[Unit], file: &str, line: usize) -> usize {
    units.iter().take_while(|unit| unit.name != file).map(length).sum::<usize>() + line
}

/// The file and the line of a site.
pub fn line_of(units: &[Unit], mut site: usize) -> Option<(&Unit, usize)> {
    for unit in units {
        if site <= length(unit) {
            return (site > 0).then_some((unit, site));
        }
        site -= length(unit);
    }
    None
}

/// How a probe is written.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Statement,
    Test,
    Value,
    /// An expression whose value is not used.
    Discarded,
    /// The place of an initial value that a variable lacks.
    Unset,
    /// The place just within a block or before a declaration.
    Gap,
    /// The place just within a function.
    Entry,
    /// The place of a `for` loop's missing test.
    NoTest,
}

/// A stretch of source that gets a probe, and within which edits can be tried.
pub struct Slot {
    pub bytes: Range<usize>,
    kind: Kind,
}

impl Slot {
    pub fn holds(&self, change: &Change) -> bool {
        let inside = self.bytes.start <= change.bytes.start && change.bytes.end <= self.bytes.end;
        inside && !matches!(self.kind, Kind::Gap | Kind::Entry | Kind::NoTest)
    }
}

/// The slots of a file, in order. None lies within another.
pub fn slots(unit: &Unit) -> Vec<Slot> {
    let at = if unit.grammar == Grammar::Python { python_slot } else { braced_slot };
    let mut all: Vec<Slot> = unit.nodes().filter_map(at).map(|(bytes, kind)| Slot { bytes, kind }).collect();
    all.sort_by_key(|slot| (slot.bytes.start, slot.kind != Kind::Entry, !slot.bytes.is_empty()));
    let mut end = 0;
    all.retain(|slot| {
        let is_next = slot.bytes.start >= end;
        end = end.max(slot.bytes.end);
        is_next
    });
    all
}

fn python_slot(node: Node) -> Option<(Range<usize>, Kind)> {
    let parent = node.parent().filter(|_| node.is_named() && !node.is_comment())?;
    let assigns = ["assignment", "augmented_assignment"];
    let is_slot = match parent.kind() {
        "if_statement" | "elif_clause" | "while_statement" => node.role() == "condition",
        "for_statement" | "assignment" | "augmented_assignment" => node.role() == "right",
        "return_statement" => true,
        "expression_statement" => parent.parts().count() == 1 && !is_docstring(parent) && !is_docstring(node),
        _ => false,
    };
    (is_slot && !node.is(&assigns)).then(|| (node.bytes(), Kind::Value))
}

fn braced_slot(node: Node) -> Option<(Range<usize>, Kind)> {
    let (parent, is_java) = (node.parent()?, node.unit.grammar == Grammar::Java);
    let (Range { start, end }, is_loop) = (node.bytes(), parent.is(&LOOPS));
    let is_endless =
        || parent.field("condition").is_none_or(|test| test.text().trim_matches(['(', ')', ' ']) == "true");
    let declares = |declarator: Node| {
        let declaration = declarator.parent().filter(|it| it.is(&["declaration", "local_variable_declaration"]));
        let is_fixed = |part: Node| part.is(&["type_qualifier", "storage_class_specifier", "modifiers"]);
        declaration.is_some_and(|it| it.field("type").is_some_and(|it| it.is(&NUMBERS)) && !it.parts().any(is_fixed))
    };
    let slot = match node.kind() {
        "compound_statement" if parent.kind() == "function_definition" => (start + 1..start + 1, Kind::Entry),
        // Java would take the code after `while (true)` to be reachable.
        "block" if is_loop && is_endless() => (start + 1..start + 1, Kind::Gap),
        "declaration" | "local_variable_declaration" if parent.is(&["compound_statement", "block"]) => {
            (start..start, Kind::Gap)
        }
        "expression_statement" | "return_statement" | "break_statement" | "continue_statement" | "throw_statement"
            if parent.kind() != "switch_rule" && node.text().ends_with(';') && !parent.is(&["init_statement"]) =>
        {
            (start..end, Kind::Statement)
        }
        ";" if !is_java
            && parent.kind() == "for_statement"
            && node.next().is_some_and(|next| next.kind() == ")")
            && parent.field("condition").is_none() =>
        {
            (start..start, Kind::NoTest)
        }
        _ if !node.is_named() || node.is_comment() => return None,
        _ if node.role() == "condition" && (is_loop || parent.kind() == "if_statement") => {
            let test = if parent.kind() == "for_statement" { node } else { node.parts().last()? };
            let binds = test.kind() == "declaration" || test.text().contains("instanceof");
            (!(binds || is_java && test.kind() == "true")).then(|| (test.bytes(), Kind::Test))?
        }
        _ if is_loop && !is_java && matches!(node.role(), "initializer" | "update") && node.kind() != "declaration" => {
            (start..end, Kind::Discarded)
        }
        "identifier" if node.role() == "declarator" && declares(node) && !is_java => (end..end, Kind::Unset),
        "initializer_list" | "array_initializer" | "argument_list" => return None,
        _ if node.role() == "value" && declares(parent) && parent.parts().next()?.kind() == "identifier" => {
            (start..end, Kind::Value)
        }
        _ => return None,
    };
    let function = node.inside(&["function_definition", "method_declaration", "constructor_declaration"])?;
    let head = &node.unit.text[function.bytes().start..function.field("body")?.bytes().start];
    (!head.contains("conste") && node.inside(&["preproc_arg", "ERROR"]).is_none()).then_some(slot)
}

/// The copy of `unit`. The switch of `changes[n]` is n + 1. Lines in `plain` get no edits, and those in `bare` no probes.
pub fn write(
    units: &[Unit],
    unit: &Unit,
    changes: &[Change],
    plain: &BTreeSet<usize>,
    bare: &BTreeSet<usize>,
) -> String {
    let (mut copy, mut copied) = (String::new(), 0);
    // After the leading includes, which may then still be precompiled.
    let function = unit.nodes().find(|node| node.kind() == "function_definition" && unit.grammar != Grammar::Python);
    if let Some(first) = function {
        let is_open = |outer: &Node| {
            outer.kind().starts_with("preproc_if") && outer.field("name").is_some_and(|name| name.text().contains('_'))
        };
        let outermost =
            first.ancestors().filter(|outer| outer.parent().is_some() && !is_open(outer)).last().unwrap_or(first);
        let is_directive = outermost.kind().starts_with("preproc");
        copied = outermost.bytes().start;
        copy = [&unit.text[..copied], DECLARATIONS, if is_directive { "\n" } else { "" }].concat();
    }
    for slot in slots(unit) {
        let [first, last] = [slot.bytes.start, slot.bytes.end].map(|at| site(units, &unit.name, unit.line_at(at)));
        if bare.range(first..=last).next().is_some() {
            continue;
        }
        let own = &unit.text[slot.bytes.clone()];
        let joins = !own.contains('\n') || !["//", "#", "\\\n", "\"\"\"", "'''"].iter().any(|mark| own.contains(mark));
        let takes_edits = joins && plain.range(first..=last).next().is_none();
        let here =
            (1..).zip(changes).filter(|(_, change)| takes_edits && change.file == unit.name && slot.holds(change));
        let edits: Vec<(usize, String)> = here
            .map(|(switch, change)| {
                let (head, tail) =
                    (&unit.text[slot.bytes.start..change.bytes.start], &unit.text[change.bytes.end..slot.bytes.end]);
                (switch, [head, &change.with, tail].concat().replace('\n', " "))
            })
            .collect();
        copy += &unit.text[copied..slot.bytes.start];
        copy += &probe(unit.grammar, slot.kind, first, own, &edits);
        copied = slot.bytes.end;
    }
    copy += &unit.text[copied..];
    if unit.grammar == Grammar::Java { copy.replace("System.exit(", &format!("{JAVA_TRIALS}.exit(")) } else { copy }
}

fn probe(grammar: Grammar, kind: Kind, site: usize, own: &str, edits: &[(usize, String)]) -> String {
    let each = |write: &dyn Fn(String, &str) -> String| -> String {
        let on = |switch| match grammar {
            Grammar::Python => format!("{switch} in fg_on"),
            Grammar::Java => format!("{JAVA_TRIALS}.on({site},{switch})"),
            _ => format!("fg_on[{switch}]"),
        };
        edits.iter().map(|(switch, text)| write(on(switch), text)).collect()
    };
    let at = if grammar == Grammar::Java { format!("{JAVA_TRIALS}.on({site},0)") } else { format!("fg_at({site})") };
    let choice = |cast: &str| each(&|on, text| format!("{on}?{cast}({text}):")) + &format!("{cast}({own})");
    let or = |text: &str, nothing: &'static str| if text.is_empty() { nothing.into() } else { text.to_owned() };
    match (grammar, kind) {
        (Grammar::Python, _) => {
            format!("({at} or ({}({own})))", each(&|on, text| format!("({}) if {on} else ", or(text, "None"))))
        }
        (_, Kind::Statement) => format!("{{{at};{}{own}}}", each(&|on, text| format!("if({on}){{{text}}}else "))),
        (_, Kind::Gap) => format!("{at};"),
        // The probe is never true. Both arms must assign what the test assigns.
        (Grammar::Java, Kind::Test) if !own.contains("//") => {
            format!("{at}?({}):{}", own.replace('\n', " "), choice(""))
        }
        (Grammar::Java, _) => choice(""),
        (_, Kind::Entry) => "int fg_caller __attribute__((cleanup(fg_leave)))=fg_enter();".into(),
        (_, Kind::NoTest) => format!("({at},1)"),
        (_, Kind::Unset) => {
            format!("={}0", each(&|on, text| format!("{on}?({}):", text.trim_start_matches([' ', '=']))))
        }
        (_, Kind::Test) => format!("({at},{})", choice("!!")),
        (_, Kind::Discarded) => format!("({at},{})", choice("(void)")),
        (_, Kind::Value) => format!("({at},{})", choice("")),
    }
}
