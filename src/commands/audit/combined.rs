//! Many faults in one program, so that one compile serves them all.
//!
//! Each fault's statement is written twice, as `if (this fault is chosen) { with it } else without it`.
//! An environment variable chooses the fault.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use super::Fault;
use crate::model::assignment::Grammar;
use crate::support::files::{File, Files};

/// The environment variable that holds the number of the chosen fault.
pub(super) const CHOICE: &str = "FRAMEGRADE_FAULT";

/// Declares `getenv` under a name of its own, so that it needs no header and clashes with none.
const C_CHOICE: &str = r#"#ifndef FRAMEGRADE_FAULTS
#define FRAMEGRADE_FAULTS
char *framegrade_getenv(const char *) __asm__("getenv");
static int framegrade_fault(void) {
    static int chosen = -1;
    if (chosen < 0) {
        const char *digit = framegrade_getenv("FRAMEGRADE_FAULT");
        for (chosen = 0; digit && *digit; digit++) chosen = chosen * 10 + *digit - '0';
    }
    return chosen;
}
#endif
"#;

/// The model solution with a set of faults, numbered from 1.
pub(super) struct Combined<'a> {
    pub files: Files,
    /// The lines that each fault's statement takes.
    places: Vec<(&'a Fault, RangeInclusive<usize>)>,
}

impl<'a> Combined<'a> {
    /// Every one of `faults` must have a host.
    pub fn new(model: &Files, faults: &[&'a Fault]) -> Self {
        let mut by_file: BTreeMap<&str, Vec<(usize, &Fault)>> = BTreeMap::new();
        for (number, fault) in (1..).zip(faults) {
            by_file.entry(&fault.file).or_default().push((number, fault));
        }
        let mut combined = Self { files: model.clone(), places: Vec::new() };
        for (name, faults) in by_file {
            let text = combined.write(&faults, Grammar::of(name) == Some(Grammar::Java));
            combined.files.insert(name.into(), File::new(text));
        }
        combined
    }

    fn write(&mut self, faults: &[(usize, &'a Fault)], is_java: bool) -> String {
        let original = &faults[0].1.text;
        // At one byte, braces close before others open, and an outer statement opens before an inner one.
        let mut insertions = Vec::new();
        for &(number, fault) in faults {
            let Some(host) = fault.host.clone() else { continue };
            insertions.push((host.end, None));
            insertions.push((host.start, Some((number, fault, host))));
        }
        insertions.sort_by_key(|(at, opens)| (*at, opens.as_ref().map(|(_, _, host)| std::cmp::Reverse(host.end))));
        let mut text = String::from(if is_java { "" } else { C_CHOICE });
        let (mut copied, mut counted, mut line) = (0, 0, 1);
        let mut line_at_end = |text: &str| {
            line += text[std::mem::replace(&mut counted, text.len())..].matches('\n').count();
            line
        };
        for (at, opens) in insertions {
            text += &original[std::mem::replace(&mut copied, at)..at];
            let Some((number, fault, host)) = opens else {
                text.push('}');
                continue;
            };
            let is_chosen = if is_java {
                format!("\"{number}\".equals(java.lang.System.getenv(\"{CHOICE}\"))")
            } else {
                format!("framegrade_fault() == {number}")
            };
            let first = line_at_end(&text) + 1;
            text += &format!("{{\nif ({is_chosen}) {{ {} }} else", fault.within(host));
            self.places.push((fault, first..=line_at_end(&text)));
            text.push('\n');
        }
        text + &original[copied..]
    }

    /// The ids of the faults at whose lines a compiler's message reports an error.
    pub fn blamed(&self, message: &str) -> HashSet<&'a str> {
        let mut blamed = HashSet::new();
        for error in message.lines().filter(|line| line.contains("error")) {
            let mut parts = error.trim().split(':');
            let (Some(file), Some(Ok(line))) = (parts.next(), parts.next().map(str::parse::<usize>)) else { continue };
            let is_there = |fault: &Fault| fault.file.rsplit('/').next() == file.rsplit('/').next();
            let there = self.places.iter().filter(|(fault, lines)| is_there(fault) && lines.contains(&line));
            blamed.extend(there.map(|(fault, _)| fault.id.as_str()));
        }
        blamed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::audit::faults::faults;

    #[test]
    fn nested_statements_stand_twice_and_an_error_names_its_fault() {
        let model = Files::from([("src/a.c".to_owned(), File::new("void f() { while (a) g();h(); }"))]);
        let faults = faults(&model, &Files::new()).unwrap();
        let combined = Combined::new(&model, &faults.iter().collect::<Vec<_>>());
        let expected = "void f() { {\n\
            if (framegrade_fault() == 1) { while (0) g(); } else\n\
            while (a) {\n\
            if (framegrade_fault() == 2) { ; } else\n\
            g();}}{\n\
            if (framegrade_fault() == 3) { ; } else\n\
            h();} }";
        assert_eq!(combined.files["src/a.c"].text(), [C_CHOICE, expected].concat());
        let second = C_CHOICE.lines().count() + 4;
        let message = format!("a.c:{second}:9: error: no\na.c:{}:1: warning: no\nb.c:{0}:1: error: no", second + 2);
        assert_eq!(combined.blamed(&message), HashSet::from([faults[1].id.as_str()]));
    }
}
