//! What a search found, as text.

use std::fmt::Write;

use super::{Counterexample, Proposals, Search};
use crate::model::assignment::Assignment;
use crate::report::text;
use crate::support::escape::{self, count};

/// What is printed after the counterexamples, if they are not saved.
pub fn closing_note(assignment: &Assignment) -> String {
    let guessed = if assignment.probe.lines.is_empty() && assignment.is_scripted() {
        "No [probe] in assignment.toml describes valid input, so check that the spec allows this input.\n"
    } else {
        ""
    };
    let keep = if assignment.builtin { "" } else { " To keep what was found as a case, add --save NAME." };
    format!("{guessed}No grade has changed.{keep}\n")
}

impl Counterexample {
    /// The first difference, as ordinary feedback shows it.
    pub fn text(&self) -> String {
        let first = self
            .compared
            .differences
            .values()
            .min_by_key(|(difference, _)| (difference.step, std::cmp::Reverse(difference.degree)));
        let Some(((difference, at), view)) = first.zip(self.compared.view.as_ref()) else { return String::new() };
        let mut shown = format!("   {}\n", escape::terminal(&difference.words));
        let case = &self.input.case;
        let script: Vec<String> = case.script.iter().map(|line| format!("`{}`", escape::line(line))).collect();
        let _ =
            writeln!(shown, "   The script: {}", if script.is_empty() { "(empty)".into() } else { script.join(" ") });
        if !case.files.is_empty() {
            let generated: Vec<&str> = self.input.generated.keys().map(String::as_str).collect();
            let own = if generated.is_empty() {
                String::new()
            } else {
                format!(", with a generated {}", generated.join(" and "))
            };
            let _ =
                writeln!(shown, "   The files: those of the case {}{}", escape::line(&case.name), escape::line(&own));
        }
        if let Some(args) = case.settings.args.as_ref().filter(|args| !args.is_empty()) {
            let _ = writeln!(shown, "   The arguments: {}", escape::line(&args.join(" ")));
        }
        if let Some(seed) = case.settings.seed {
            let _ = writeln!(shown, "   The seed: {seed}");
        }
        shown + &text::differing_frame(view, *at)
    }
}

impl Search {
    pub fn text(&self) -> String {
        let effort = format!("{} ({:.1} s)", count(self.games, "game"), self.time.as_secs_f64());
        match &self.counterexample {
            Some(counterexample) => {
                format!("Found a difference from the reference after {effort}:\n{}", counterexample.text())
            }
            None => format!("No difference from the reference in {effort}.\n"),
        }
    }
}

impl Proposals {
    /// The proposals as text. `what` is the noun for one searched program, such as "fault".
    pub fn text(&self, what: &str) -> String {
        let mut shown = String::new();
        for (number, proposal) in self.proposals.iter().enumerate() {
            let names = escape::line(&escape::shorten(&proposal.exposes.join(", "), 600));
            let _ = writeln!(
                shown,
                "Case {} exposes {}: {names}\n{}",
                number + 1,
                count(proposal.exposes.len(), what),
                proposal.counterexample.text()
            );
        }
        let exposed: usize = self.proposals.iter().map(|proposal| proposal.exposes.len()).sum();
        let _ = match self.proposals.len() {
            0 => writeln!(
                shown,
                "No difference from the reference in {} with full marks, after {}.",
                count(self.without_difference.len(), what),
                count(self.games, "game")
            ),
            cases => writeln!(
                shown,
                "{} would expose {exposed} of the {} with full marks.",
                count(cases, "new case"),
                count(exposed + self.without_difference.len(), what)
            ),
        };
        shown
    }
}
