//! Writes and builds a copy of a program in which each change stands behind a switch.
//!
//! With the change of `<` to `<=` as switch 7, `while (i < n)` becomes about `while (switch 7 is on ? i <= n : i < n)`.
//! Lines keep their numbers, so a compiler's error tells which changes to leave out.

use std::collections::BTreeSet;

use super::slots::{self, SlotKind};
use super::{Change, sites};
use crate::build::{JAVA_TRIALS, Language, Program};
use crate::grade::Runner;
use crate::grade::source::tree::{Node, Unit};
use crate::model::assignment::Grammar;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// With [`Switching::ByEnvironment`], the variable that holds the number of the switch that is on, or 0 for none.
pub const SWITCH_VARIABLE: &str = "FRAMEGRADE_SWITCH";

/// What the probes of C and C++ call, by names that are the same in both.
const C_FOR_TRIALS: &str = r#"extern char fg_on[]; void fg_at(int) __asm__("fg_at"); int fg_enter(void) __asm__("fg_enter"); void fg_leave(int *) __asm__("fg_leave");"#;
/// This declares `getenv` under a name of its own, so that it needs no header and clashes with none.
const C_FOR_ENVIRONMENT: &str = r#"#ifndef FRAMEGRADE_SWITCHES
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

/// What turns the switches of a copy.
#[derive(Clone, Copy, PartialEq)]
pub enum Switching {
    /// [`SWITCH_VARIABLE`] does. The copy is built and played like any submission.
    ByEnvironment,
    /// The trial runner that is linked into the copy does. Each slot also gets a probe, which tells the runner its site.
    ByTrials,
}

impl Switching {
    /// How many compiles may be spent on leaving out what does not build.
    /// An ordinary build reports only its first errors, so it needs more.
    fn most_builds(self) -> usize {
        match self {
            Self::ByEnvironment => 8,
            Self::ByTrials => 3,
        }
    }

    /// An expression that is true while `switch` is on, or `None` if the language gets no such switches.
    fn is_on(self, grammar: Grammar, site: usize, switch: usize) -> Option<String> {
        Some(match (self, grammar) {
            (Self::ByTrials, Grammar::Python) => format!("{switch} in fg_on"),
            (Self::ByTrials, Grammar::Java) => format!("{JAVA_TRIALS}.on({site},{switch})"),
            (Self::ByTrials, Grammar::C | Grammar::Cpp) => format!("fg_on[{switch}]"),
            // Python has no compile to save, and reading a variable would slow its loops down.
            (Self::ByEnvironment, Grammar::Python) => return None,
            (Self::ByEnvironment, Grammar::Java) => {
                format!("\"{switch}\".equals(java.lang.System.getenv(\"{SWITCH_VARIABLE}\"))")
            }
            (Self::ByEnvironment, Grammar::C | Grammar::Cpp) => format!("fg_switch()=={switch}"),
        })
    }
}

/// A copy that was built.
pub struct Switched {
    pub program: Program,
    pub language: Option<Language>,
    /// The switches that it has. That of `changes[n]` is n + 1, and is missing if the change fits no slot or did not build.
    pub switches: BTreeSet<usize>,
}

/// Builds a copy of `files`, which `units` were parsed from, with as many of `changes` as build together.
pub fn build(
    runner: &Runner,
    files: &Files,
    units: &[Unit],
    changes: &[Change],
    switching: Switching,
) -> Result<Option<Switched>> {
    if units.is_empty() {
        return Ok(None);
    }
    let (assignment, mut writer) = (&runner.assignment, Writer::new(units, changes, switching));
    for _ in 0..switching.most_builds() {
        let (mut copy, mut switches) = (files.clone(), BTreeSet::new());
        for unit in units {
            copy.insert(unit.name.clone(), File::new(writer.write(unit, &mut switches)));
        }
        let build = match switching {
            Switching::ByEnvironment if switches.is_empty() => None,
            Switching::ByEnvironment => Some(runner.build(&copy)?),
            Switching::ByTrials => runner.builder.build_for_trials(&copy, &assignment.build, &assignment.root)?,
        };
        let Some(build) = build else { break };
        match build.program {
            Ok(program) => return Ok(Some(Switched { program, language: build.language, switches })),
            Err(message) if writer.leave_out_errors(&message) => {}
            Err(_) => break,
        }
    }
    Ok(None)
}

struct Writer<'a> {
    units: &'a [Unit],
    changes: &'a [Change],
    switching: Switching,
    /// The sites that get no changes, since the compiler refused them.
    without_changes: BTreeSet<usize>,
    /// The sites that get no probes either, and so stay as they are.
    untouched: BTreeSet<usize>,
}

impl<'a> Writer<'a> {
    fn new(units: &'a [Unit], changes: &'a [Change], switching: Switching) -> Self {
        Self { units, changes, switching, without_changes: BTreeSet::new(), untouched: BTreeSet::new() }
    }

    /// A line that the compiler refuses loses its changes, and the next time its probes. If the errors point at no
    /// such line, as a linker's do, half of the changes go. Returns whether anything was left to leave out.
    fn leave_out_errors(&mut self, message: &str) -> bool {
        let site_of_error = |line: &str| {
            let mut place = line.trim().split_once(" error")?.0.split(':');
            sites::read(self.units, &format!("{}:{}", place.next()?, place.next()?))
        };
        let refused: BTreeSet<usize> = message.lines().filter_map(site_of_error).collect();
        if refused.is_subset(&self.untouched) {
            self.changes = &self.changes[..self.changes.len() / 2];
            return !self.changes.is_empty();
        }
        let has_one_step = self.changes.is_empty() || self.switching == Switching::ByEnvironment;
        self.untouched.extend(refused.iter().filter(|site| has_one_step || self.without_changes.contains(*site)));
        self.without_changes.extend(refused);
        true
    }

    /// The copy of one file. The switches that it has are added to `switches`.
    fn write(&self, unit: &Unit, switches: &mut BTreeSet<usize>) -> String {
        let (mut copy, mut copied) = (String::new(), 0);
        if let Some(at) = place_for_declarations(unit) {
            let declarations = if self.switching == Switching::ByTrials { C_FOR_TRIALS } else { C_FOR_ENVIRONMENT };
            (copy, copied) = (format!("{}\n{declarations}\n#line {}\n", &unit.text[..at], unit.line_at(at)), at);
        }
        for slot in slots::of(unit) {
            let [first, last] = [slot.bytes.start, slot.bytes.end].map(|byte| sites::at(self.units, unit, byte));
            let is_among = |sites: &BTreeSet<usize>| sites.range(first..=last).next().is_some();
            let original = &unit.text[slot.bytes.clone()];
            let takes_changes = can_join_lines(original) && !is_among(&self.without_changes);
            let variant = |(switch, change): (usize, &Change)| {
                let code = change.apply_within(&unit.text, slot.bytes.clone()).replace('\n', " ");
                Some(Variant { switch, is_on: self.switching.is_on(unit.grammar, first, switch)?, code })
            };
            let fits = |change: &Change| takes_changes && change.file == unit.name && slot.holds(change);
            let variants: Vec<Variant> =
                (1..).zip(self.changes).filter(|(_, change)| fits(change)).filter_map(variant).collect();
            if is_among(&self.untouched) || (variants.is_empty() && self.switching == Switching::ByEnvironment) {
                continue;
            }
            switches.extend(variants.iter().map(|variant| variant.switch));
            let choice = choice(unit.grammar, slot.kind, original, &variants);
            copy += &unit.text[copied..slot.bytes.start];
            copy += &match self.switching {
                Switching::ByEnvironment => choice,
                Switching::ByTrials => with_probe(unit.grammar, slot.kind, first, original, choice),
            };
            copied = slot.bytes.end;
        }
        copy += &unit.text[copied..];
        if unit.grammar == Grammar::Java && self.switching == Switching::ByTrials {
            // All trials share one virtual machine, which must outlive each of them.
            return copy.replace("System.exit(", &format!("{JAVA_TRIALS}.exit("));
        }
        copy
    }
}

/// Where C or C++ gets our declarations: before whatever holds the first function, but within an include guard.
/// That is after the leading includes, which may then still be precompiled.
fn place_for_declarations(unit: &Unit) -> Option<usize> {
    let first = unit.nodes().find(|node| node.kind() == "function_definition" && unit.grammar.is_c_family())?;
    let is_include_guard = |outer: &Node| {
        outer.kind().starts_with("preproc_if") && outer.field("name").is_some_and(|name| name.text().contains('_'))
    };
    let outermost = first.ancestors().filter(|outer| outer.parent().is_some() && !is_include_guard(outer)).last();
    Some(outermost.unwrap_or(first).bytes().start)
}

/// Whether `code` means the same on one line. It may not if it holds a line comment or a string of several lines.
fn can_join_lines(code: &str) -> bool {
    !code.contains('\n') || !["//", "#", "\\\n", "\"\"\"", "'''"].iter().any(|mark| code.contains(mark))
}

/// A slot's code with one change, and the test for that change's switch.
struct Variant {
    switch: usize,
    is_on: String,
    code: String,
}

/// Code that runs the variant whose switch is on, or else the `original`.
fn choice(grammar: Grammar, kind: SlotKind, original: &str, variants: &[Variant]) -> String {
    let each = |write: &dyn Fn(&str, &str) -> String| -> String {
        variants.iter().map(|variant| write(&variant.is_on, &variant.code)).collect()
    };
    let conditional = |cast: &str| each(&|on, code| format!("{on}?{cast}({code}):")) + &format!("{cast}({original})");
    match (grammar, kind) {
        (Grammar::Python, _) => {
            let changed = each(&|on, code| format!("({}) if {on} else ", if code.is_empty() { "None" } else { code }));
            format!("({changed}({original}))")
        }
        (_, SlotKind::Statement) => format!("{{{}{original}}}", each(&|on, code| format!("if({on}){{{code}}}else "))),
        (_, SlotKind::BetweenStatements | SlotKind::FunctionStart | SlotKind::MissingCondition) => String::new(),
        (_, SlotKind::MissingInitialValue) => {
            format!("={}0", each(&|on, code| format!("{on}?({}):", code.trim_start_matches([' ', '=']))))
        }
        (Grammar::Java, _) | (_, SlotKind::Value) => conditional(""),
        (_, SlotKind::Condition) => conditional("!!"),
        (_, SlotKind::UnusedValue) => conditional("(void)"),
    }
}

/// `choice`, after a call that reports `site` to the trial runner.
fn with_probe(grammar: Grammar, kind: SlotKind, site: usize, original: &str, choice: String) -> String {
    let probe = if grammar == Grammar::Java { format!("{JAVA_TRIALS}.on({site},0)") } else { format!("fg_at({site})") };
    match (grammar, kind) {
        (Grammar::Python, _) => format!("({probe} or {choice})"),
        (_, SlotKind::Statement) => format!("{{{probe};{choice}}}"),
        (_, SlotKind::BetweenStatements) => format!("{probe};"),
        // Java has no comma operator. The probe is never true, but its arm must assign whatever the condition assigns.
        (Grammar::Java, SlotKind::Condition) if !original.contains("//") => {
            format!("{probe}?({}):{choice}", original.replace('\n', " "))
        }
        (Grammar::Java, _) | (_, SlotKind::MissingInitialValue) => choice,
        (_, SlotKind::FunctionStart) => "int fg_caller __attribute__((cleanup(fg_leave)))=fg_enter();".into(),
        (_, SlotKind::MissingCondition) => format!("({probe},1)"),
        (_, SlotKind::Condition | SlotKind::UnusedValue | SlotKind::Value) => format!("({probe},{choice})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::mutation::faults;

    const CODE: &str = "void f() {\n  while (a)\n    g();\n  h();\n}\n";

    fn with_faults(check: impl FnOnce(&Unit, Writer)) {
        let units = sites::parse(&Files::from([("src/a.c".to_owned(), File::new(CODE))]));
        let changes: Vec<Change> = units[0].nodes().flat_map(faults::at).collect();
        check(&units[0], Writer::new(&units, &changes, Switching::ByEnvironment));
    }

    fn switches(unit: &Unit, writer: &Writer) -> Vec<usize> {
        let mut switches = BTreeSet::new();
        writer.write(unit, &mut switches);
        switches.into_iter().collect()
    }

    #[test]
    fn each_change_stands_behind_its_switch_on_its_own_line() {
        let expected = "#line 1\n\
            void f() {\n  \
              while (fg_switch()==1?!!(0):!!(a))\n    \
                {if(fg_switch()==2){;}else g();}\n  \
              {if(fg_switch()==3){;}else h();}\n\
            }\n";
        with_faults(|unit, writer| {
            assert_eq!(writer.write(unit, &mut BTreeSet::new()), format!("\n{C_FOR_ENVIRONMENT}\n{expected}"));
        });
    }

    #[test]
    fn an_error_takes_out_the_changes_of_its_line_or_else_half_of_all() {
        with_faults(|unit, mut writer| {
            assert!(writer.leave_out_errors("a.c:3:9: error: no\na.c:4:1: warning: no\nb.c:2:1: error: no"));
            assert_eq!(switches(unit, &writer), [1, 3]);
            assert!(writer.leave_out_errors("undefined reference to `g'"));
            assert_eq!(switches(unit, &writer), [1]);
            assert!(!writer.leave_out_errors("undefined reference to `g'"));
        });
    }
}
