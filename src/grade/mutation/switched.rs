//! Writes and builds a copy of a program in which each change stands behind a switch.
//!
//! With the change of `<` to `<=` as switch 7, `while (i < n)` becomes about `while (switch 7 is on ? i <= n : i < n)`.
//! Lines keep their numbers, so a compiler's error tells which changes to leave out.

use std::collections::BTreeSet;

use super::{Change, sites, slots};
use crate::build::Program;
use crate::grade::Runner;
use crate::languages::syntax::Unit;
pub use crate::languages::syntax::mutants::{SWITCH_VARIABLE, Switching};
use crate::languages::syntax::mutants::{Switches, Variant};
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// How many compiles may be spent on leaving out what does not build.
/// An ordinary build reports only its first errors, so it needs more.
fn most_builds(switching: Switching) -> usize {
    match switching {
        Switching::ByEnvironment => 8,
        Switching::ByTrials => 3,
    }
}

/// A copy that was built.
pub struct Switched {
    pub program: Program,
    /// The switches that the copy has. The switch of `changes[n]` is n + 1. It is missing if the change fits no slot or
    /// did not build.
    pub switches: BTreeSet<usize>,
}

/// How the language of `units` writes switches, if it does.
pub fn of(units: &[Unit]) -> Option<&'static dyn Switches> {
    units.first()?.syntax.mutants().switches()
}

/// Builds a copy of `files`, which `units` were parsed from, with as many of `changes` as build together.
pub fn build(
    runner: &Runner,
    files: &Files,
    units: &[Unit],
    changes: &[Change],
    switching: Switching,
) -> Result<Option<Switched>> {
    if of(units).is_none() {
        return Ok(None);
    }
    let (assignment, mut writer) = (&runner.assignment, Writer::new(units, changes, switching));
    for _ in 0..most_builds(switching) {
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
            Ok(program) => return Ok(Some(Switched { program, switches })),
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

    /// Drops what did not compile, for the next try. A line with an error first loses its changes, and if it fails
    /// again, its probes. If the errors name no such line, as a linker's do not, half of all changes are dropped.
    /// Returns false if there is nothing left to drop.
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
        let Some(language) = unit.syntax.mutants().switches() else { return unit.text.clone() };
        if let Some((at, declarations)) = language.declarations(unit, self.switching) {
            (copy, copied) = ([&unit.text[..at], &declarations].concat(), at);
        }
        for slot in slots::of(unit) {
            let [first, last] = [slot.bytes.start, slot.bytes.end].map(|byte| sites::at(self.units, unit, byte));
            let is_among = |sites: &BTreeSet<usize>| sites.range(first..=last).next().is_some();
            let original = &unit.text[slot.bytes.clone()];
            let takes_changes = can_join_lines(original) && !is_among(&self.without_changes);
            let variant = |(switch, change): (usize, &Change)| {
                let code = change.apply_within(&unit.text, slot.bytes.clone()).replace('\n', " ");
                Some(Variant { switch, is_on: language.is_on(self.switching, first, switch)?, code })
            };
            let fits = |change: &Change| takes_changes && change.file == unit.name && slot.holds(change);
            let variants: Vec<Variant> =
                (1..).zip(self.changes).filter(|(_, change)| fits(change)).filter_map(variant).collect();
            if is_among(&self.untouched) || (variants.is_empty() && self.switching == Switching::ByEnvironment) {
                continue;
            }
            switches.extend(variants.iter().map(|variant| variant.switch));
            let choice = language.choice(slot.kind, original, &variants);
            copy += &unit.text[copied..slot.bytes.start];
            copy += &match self.switching {
                Switching::ByEnvironment => choice,
                Switching::ByTrials => language.with_probe(slot.kind, first, original, choice),
            };
            copied = slot.bytes.end;
        }
        copy += &unit.text[copied..];
        language.finish(copy, self.switching)
    }
}

/// Whether `code` means the same on one line. It may not if it holds a line comment or a string of several lines.
fn can_join_lines(code: &str) -> bool {
    !code.contains('\n') || !["//", "#", "\\\n", "\"\"\"", "'''"].iter().any(|mark| code.contains(mark))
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
    fn no_repair_assigns_to_a_constant() {
        let code = "const int ROWS = 3, COLUMNS = 4;\nvoid f(int n) {\n  for (int i = 0; i < ROWS; i++) g();\n}\n";
        let units = sites::parse(&Files::from([("a.c".to_owned(), File::new(code))]));
        let mut changes = crate::grade::mutation::repairs::all(&units, |_, _| {});
        changes.retain(|change| change.what == "variable");
        let swaps: BTreeSet<_> = changes.iter().map(|it| (&code[it.bytes.clone()], it.with.as_str())).collect();
        assert_eq!(swaps, [("ROWS", "COLUMNS"), ("i", "n")].into());
    }

    #[test]
    fn no_repair_copies_into_a_constant() {
        let code =
            "const int N = 3;\nvoid f(const int from[], int to[]) { int n; to[0] = from[0]; n = N; n = to[1]; }\n";
        let units = sites::parse(&Files::from([("a.c".to_owned(), File::new(code))]));
        let changes = crate::grade::mutation::repairs::all(&units, |_, _| {});
        let copies: Vec<_> = changes.iter().filter(|it| it.what == "assignment").map(|it| &it.with).collect();
        assert_eq!(copies, ["to[1] = n"]);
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
            let copy = writer.write(unit, &mut BTreeSet::new());
            assert_eq!(copy.split_once("#endif\n").unwrap().1, expected);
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
