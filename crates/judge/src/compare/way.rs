//! Describes how a run goes wrong, as data for the signature of a mistake. An instructor's ruling refers to a mistake
//! by its signature, so this must not depend on the text of the feedback.

use super::view::{content, ink};
use super::{Difference, Reading};
use crate::frames::screen::lines;
use crate::model::assignment::Check;

/// The first lines of a difference's step that are not the same, in the reference and in the run.
pub fn first_lines(
    check: &Check,
    difference: &Difference,
    expected: &Reading,
    actual: &Reading,
) -> [Option<String>; 2] {
    let printed = |run: &Reading| {
        let step = run.steps.get(difference.step);
        let bytes = match check {
            Check::File(name) => run.transcript.files.get(name.as_str()),
            Check::Errors => step.map(|step| &step.errors),
            _ => step.map(|step| &step.output),
        };
        bytes.map(|bytes| lines(bytes)).unwrap_or_default()
    };
    let (wanted, printed) = (printed(expected), printed(actual));
    let agreed = wanted.iter().zip(&printed).take_while(|(a, b)| ink(a).eq(ink(b))).count();
    [wanted.get(agreed).cloned(), printed.get(agreed).cloned()]
}

pub fn of(check: &Check, difference: &Difference, expected: &Reading, actual: &Reading) -> String {
    let frame = difference.actual.and_then(|at| actual.steps.get(difference.step)?.frames.get(at));
    let shown = match (check, frame) {
        (Check::Verdict(name), _) => {
            let failed = actual.transcript.verdicts.iter().find(|verdict| verdict.check == *name && !verdict.passed);
            return failed.map(|verdict| verdict.message.clone()).unwrap_or_default();
        }
        (_, Some(frame)) => Some(content(frame)),
        // In a free dialogue each student has their own words, so the words must not split the class into groups.
        (Check::Meaning(_) | Check::Exit, None) => None,
        (_, None) => {
            let [_, printed] = first_lines(check, difference, expected, actual);
            printed.map(|line| ink(&line).collect::<Vec<_>>().join(" "))
        }
    };
    let ending = (difference.step + 1 >= actual.steps.len()).then(|| actual.transcript.ending.code());
    serde_json::json!([difference.step, difference.degree as u8, shown, ending]).to_string()
}
