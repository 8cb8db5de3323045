//! Shows the instructor what was learnt of the reference, and warns where the cases are too few to tell.

use std::collections::{HashMap, HashSet};

use super::Learnt;
use super::messages::Demand;
use super::read::Line;
use super::reference::Reference;
use crate::end_of_input;
use crate::model::assignment::Assignment;
use crate::model::snapshot::Snapshots;
use crate::support::escape::{self, count, quote};

const MOST_WARNINGS: usize = 5;
const MOST_LINES: usize = 30;
/// What each role of a line demands. A sentence is shown only if some line has its role.
const LEGEND: [(&str, &str); 4] = [
    ("values", "A student's program must print each «value».\n"),
    ("figure", "A student's program must draw each figure in the same way.\n"),
    ("choice", "A choice is one of several messages. A student's message must mean the same.\n"),
    ("notice", "A notice shows only in some cases. A student's may have any words, if it shows in just those cases.\n"),
];

/// What an instructor reads after `record` and `audit`. It is empty if no criterion looks at values.
pub fn learnt(assignment: &Assignment, snapshots: &Snapshots) -> String {
    if !assignment.compares_values() {
        return String::new();
    }
    let mut snapshots = snapshots.clone();
    let assignment = end_of_input::settle(assignment.clone(), &mut snapshots);
    let runs = snapshots.iter().filter_map(|(name, runs)| assignment.cases.get(name).zip(runs.first()));
    let Learnt(reference) = Learnt::of(&assignment, runs);
    warnings(&reference).iter().fold(listing(&reference), |text, warning| format!("{text}warning: {warning}\n"))
}

fn marked(reference: &Reference, line: &Line) -> String {
    let mut text = line.text.clone();
    for value in line.values.iter().rev().filter(|value| reference.is_result(value) && !line.is_figure) {
        text.insert(value.range.end, '»');
        text.insert(value.range.start, '«');
    }
    let role = match reference.demand(line) {
        _ if line.is_prompt => "prompt",
        _ if line.is_figure => "figure",
        Demand::Meaning => "choice",
        Demand::Notice => "notice",
        Demand::Nothing if reference.has_result(line) => "values",
        Demand::Nothing => "wording",
    };
    format!("  {role:<7} | {}\n", escape::line(&escape::shorten(&text, 120)))
}

/// The reference's output with its results marked. Of lines that are alike, the first few stand for all.
fn listing(reference: &Reference) -> String {
    let mut shown: HashMap<u64, HashSet<&str>> = HashMap::new();
    let mut lines: Vec<String> = Vec::new();
    for line in reference.runs.iter().flat_map(|run| &run.lines) {
        let alike = shown.entry(line.shape).or_default();
        let most = if line.is_figure { 5 } else { 1 + usize::from(reference.has_result(line)) };
        if alike.len() < most && alike.insert(&line.text) {
            lines.push(marked(reference, line));
        }
    }
    let more = lines.split_off(lines.len().min(MOST_LINES)).len();
    lines.extend((more > 0).then(|| format!("  and {}\n", count(more, "more line"))));
    let has_role = |role: &str| lines.iter().any(|line| line.trim_start().starts_with(role));
    let legend: String = LEGEND.iter().filter(|(role, _)| has_role(role)).map(|(_, sentence)| *sentence).collect();
    format!(
        "This is what your solution prints, and how each line is graded:\n{}{legend}\
         All other text is wording. If a line is graded wrongly, add a key to assignment.toml, such as\n\
         `wording_lines = [\"Took [..] ms\"]` or `value_lines = [\"Unit: [..]\"]`.\n",
        lines.concat()
    )
}

/// Where more cases would make the grading surer.
fn warnings(reference: &Reference) -> Vec<String> {
    let runs = &reference.runs;
    if !reference.varies() {
        let warning =
            "the cases are too few to tell values from wording, as all print the same; add some with other answers";
        return vec![warning.into()];
    }
    let mut warnings = Vec::new();
    if runs.len() < 3 {
        warnings.push("two cases are too few to tell every value from wording; add a third".into());
    }
    let mut seen = HashSet::new();
    for line in runs.iter().flat_map(|run| &run.lines).filter(|line| !line.is_prompt && seen.insert(line.shape)) {
        let others = line.values.iter().filter(|value| !reference.is_result(value) && !value.is_working);
        let mut slots =
            others.map(|value| &reference.slots[&value.slot]).filter(|slot| !slot.is_literal && !slot.is_at_start);
        let text = quote(&line.text);
        if slots.clone().any(|slot| !slot.varies() && slot.inputs.len() > 1 && !slot.is_counter()) {
            warnings.push(format!(
                "a value in {text} is the same in every case, so it counts as wording; if it is a result, add a case that changes it"
            ));
        } else if !reference.decides(line) && slots.any(|slot| slot.is_echo() && slot.inputs.len() == runs.len()) {
            warnings.push(format!(
                "{text} only repeats the input in every case, so it counts as wording; if it is a result, add a case in which it differs"
            ));
        }
    }
    for run in runs.iter().filter(|run| run.waits && run.lines.iter().all(|line| line.step == 0)) {
        warnings.push(format!(
            "in the case `{}` the reference prints nothing and still waits; if it reads to the end of its input, add `end_input = true` under [run]",
            run.case
        ));
    }
    warnings.truncate(MOST_WARNINGS);
    warnings
}
