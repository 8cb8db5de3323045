//! Finds the loops that refuse a value by asking again, such as `do … while (n <= 0)`.
//!
//! Such a loop has no line that only a refused value reaches, so coverage alone would not show that the solution has
//! code for that value.

use std::ops::RangeInclusive;

use super::facts::INEQUALITIES;
use super::solution::{Feature, Run, Solution};
use crate::frames::screen;
use crate::grade::mutation::sites;
use crate::languages::syntax::{Node, Unit};
use crate::model::transcript::Ending;

/// The sites of each loop that does nothing but print, read once, and test a value against a bound.
pub fn loops(units: &[Unit]) -> Vec<RangeInclusive<usize>> {
    let reads = |node: &Node| node.syntax().read_at(*node).is_some();
    let only_asks = |node: &Node| {
        let mut statements = node.walk().filter(|part| part.kind() == "expression_statement");
        node.walk().filter(reads).count() == 1
            && node.walk().any(|part| part.is(&INEQUALITIES))
            && statements.all(|statement| statement.walk().any(|part| reads(&part) || part.is_string()))
    };
    let all = units.iter().flat_map(Unit::nodes).filter(|node| node.is(&["while_statement", "do_statement"]));
    let site = |node: Node, line| sites::of_line(units, node.unit, line);
    all.filter(only_asks).map(|node| site(node, node.line())..=site(node, node.last_line())).collect()
}

impl Solution<'_> {
    /// A feature for each of those loops that answered a line with nothing but the same prompt.
    pub fn repeated_questions(&self, run: &Run) -> Vec<Feature> {
        if self.facts.validating_loops.is_empty() {
            return Vec::new();
        }
        let loop_at = |at: usize| {
            let of_prompt = || Some(self.facts.site_of_prompt(&screen::last_lines(run.outputs[at].as_bytes()).pop()?));
            let site = run.read_sites.get(at).copied().or_else(of_prompt)?;
            self.facts.validating_loops.iter().position(|sites| sites.contains(&site))
        };
        let repeats = |at: usize| {
            let is_same_prompt = run.outputs[at - 1].ends_with(&run.outputs[at]);
            loop_at(at).filter(|index| is_same_prompt && loop_at(at - 1) == Some(*index))
        };
        let asked = run.lines_read() + usize::from(run.ending == Ending::Waiting);
        (1..asked).filter_map(repeats).map(Feature::AskedAgain).collect()
    }
}
