//! A value that the reference shows on the line of a prompt, as in `Total: 5. Next number:`. The task may demand it,
//! or it may only be a courtesy.

use std::collections::BTreeSet;

use super::read::Run;
use super::rule::Rule;
use super::verdict::{Fault, Verdict};

/// Makes a question of such a value if the program never shows it. `verdicts` has those of each pair of runs.
pub fn ask_if_never_shown(pairs: &[(&Run, &Run)], verdicts: &mut [Vec<Verdict>]) {
    let mut demanded = BTreeSet::new();
    for ((expected, _), own) in pairs.iter().zip(&*verdicts) {
        let is_left_out = |fault: &Fault| {
            fault.rule == Rule::MissingValue && fault.expected.iter().all(|line| expected.lines[*line].leads_prompt)
        };
        let is_demanded = |verdict: &&Verdict| !verdict.right.is_empty() || !verdict.faults.iter().all(is_left_out);
        demanded.extend(own.iter().filter(is_demanded).map(|verdict| verdict.topic));
    }
    for verdict in verdicts.iter_mut().flatten().filter(|verdict| !demanded.contains(&verdict.topic)) {
        for fault in &mut verdict.faults {
            (fault.rule, fault.actual) = (Rule::UnknownMessage, Vec::new());
        }
    }
}
