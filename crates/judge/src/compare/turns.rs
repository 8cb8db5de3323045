//! The checks that look at a whole run: all its text, its standard error, its ending, or a file that it wrote.

use super::text::Origin;
use super::{Degree, Difference, Look, Outcome, Reading, crash, text};
use crate::frames::{QUESTION, Step, screen};
use crate::model::assignment::{Lenience, Leniency};
use crate::model::transcript::Ending;
use crate::support::escape;

/// A step's text as a person sees it, without the questions that rules answer.
fn seen(step: &Step) -> String {
    let lines = step.frames.iter().filter(|frame| frame.name != QUESTION).flat_map(|frame| &frame.lines);
    lines.fold(String::new(), |text, line| text + line + "\n")
}

/// Some bytes as the criterion reads them: resolved on a screen, unless their spacing counts.
fn as_read(bytes: &[u8], leniency: &Leniency<'_>) -> String {
    if leniency.spacing { screen::lines(bytes).join("\n") } else { escape::bytes(bytes) }
}

/// All the text of each step, and then the ending.
pub fn all(look: &Look<'_>) -> Option<Difference> {
    let last = look.expected.steps.len().saturating_sub(1);
    look.each_step(|number, expected, actual| output(look, number, expected, actual))
        .or_else(|| look.criterion.looks_at(last, last).then(|| compare_endings(look, ExitCode::Free)).flatten())
}

fn output(look: &Look<'_>, number: usize, expected: &Step, actual: &Step) -> Option<Difference> {
    if expected.output == actual.output {
        return None;
    }
    let as_text = |step: &Step| {
        if look.leniency.spacing || actual.has_question { seen(step) } else { escape::bytes(&step.output) }
    };
    let leniency = Leniency { spacing: look.leniency.spacing || actual.has_question, ..look.leniency };
    let (wanted, printed) = (as_text(expected), as_text(actual));
    // Also compare the raw bytes. Output that passes `exact` must pass any leniency, however a screen would show it.
    let passes = text::same(&wanted, &printed, &leniency)
        || text::same(
            &escape::bytes(&expected.output),
            &escape::bytes(&actual.output),
            &Leniency { spacing: false, ..leniency },
        );
    (!passes)
        .then(|| look.described(Degree::Wrong, number, text::describe(&wanted, &printed, &leniency, Origin::Printed)))
}

pub fn errors(look: &Look<'_>, number: usize, expected: &Step, actual: &Step) -> Option<Difference> {
    let (wanted, printed) = (as_read(&expected.errors, &look.leniency), as_read(&actual.errors, &look.leniency));
    let clause =
        || format!("on standard error {}", text::describe(&wanted, &printed, &look.leniency, Origin::Printed).clause);
    (!text::same(&wanted, &printed, &look.leniency)).then(|| look.wrong(number, &clause()))
}

/// How much of the exit code counts.
#[derive(Clone, Copy)]
enum ExitCode {
    Free,
    /// 0 is success and all else is failure, so `exit(2)` may stand for `exit(1)`.
    SuccessOrFailure,
    Exact,
}

impl ExitCode {
    fn accepts(self, wanted: i32, code: i32) -> bool {
        match self {
            Self::Free => true,
            Self::SuccessOrFailure => (wanted == 0) == (code == 0),
            Self::Exact => wanted == code,
        }
    }

    /// How a program should have ended, where the reference gave the code `wanted`.
    fn demand(self, wanted: i32) -> String {
        match self {
            Self::Free => "ended there".into(),
            Self::SuccessOrFailure if wanted != 0 => {
                "ended with an exit code other than 0, which says that it failed".into()
            }
            Self::SuccessOrFailure | Self::Exact => format!("ended with exit code {wanted}"),
        }
    }
}

pub fn exit(look: &Look<'_>) -> Option<Difference> {
    let exit_code = match look.leniency {
        Leniency { exit_code: true, .. } => ExitCode::Free,
        Leniency { exact: true, .. } => ExitCode::Exact,
        _ => ExitCode::SuccessOrFailure,
    };
    compare_endings(look, exit_code)
}

fn compare_endings(look: &Look<'_>, exit_code: ExitCode) -> Option<Difference> {
    let (expected, actual) = (&look.expected.transcript, &look.actual.transcript);
    let same = match (expected.ending, actual.ending) {
        (Ending::Exited(wanted), Ending::Exited(code)) => {
            wanted == code || (exit_code.accepts(wanted, code) && crash::traceback(actual).is_none())
        }
        (wanted, ending) => wanted == ending,
    };
    if same && expected.unread == actual.unread && (actual.lost.is_none() || look.assignment.is_scripted()) {
        return None;
    }
    let wanted = match expected.ending {
        Ending::Exited(code) if expected.unread == actual.unread => exit_code.demand(code),
        Ending::Exited(_) => format!("ended after line {} of the script", look.expected.steps.len().saturating_sub(1)),
        Ending::Waiting => "gone on and asked for more input".into(),
        _ => format!("done as the reference did, which {}", expected.ending),
    };
    let when = look.when(look.actual.steps.len().saturating_sub(1));
    let degree = if actual.unread > expected.unread { Degree::Unseen } else { Degree::Wrong };
    Some(look.at_end(degree, format!("{when}, your program {}. It should have {wanted}.", actual.ending_in_words())))
}

pub fn file(look: &Look<'_>, name: &str) -> Outcome {
    let Some(expected) = look.expected.transcript.files.get(name) else {
        return Outcome::CannotCheck("the reference leaves no such file");
    };
    let Some(written) = look.actual.transcript.files.get(name) else {
        let sentence =
            format!("Your program {} and left no file `{name}` (of 4 MB at most).", look.actual.transcript.ending);
        return Outcome::Fail(look.at_end(Degree::Unseen, sentence));
    };
    let (wanted, left) = (as_read(expected, &look.leniency), as_read(written, &look.leniency));
    if !text::same(&wanted, &left, &look.leniency) {
        let sentence = format!(
            "In the file `{name}`, {}.",
            text::describe(&wanted, &left, &look.leniency, Origin::Written).clause
        );
        return Outcome::Fail(look.at_end(Degree::Wrong, sentence));
    }
    if look.case.and_then(|case| case.files.get(name)).is_none_or(|supplied| supplied.bytes[..] != written[..]) {
        return Outcome::Pass;
    }
    // The expected file equals the one that the case supplied, so doing nothing would pass. Demand that the program
    // also ran as the reference did.
    let printed = |run: &Reading| run.steps.iter().any(|step| !step.frames.is_empty());
    let silent = (printed(look.expected) && !printed(look.actual))
        .then(|| look.at_end(Degree::Unseen, format!("Your program printed nothing, and never wrote `{name}`.")));
    Outcome::from(compare_endings(look, ExitCode::Free).or(silent))
        .only_if(printed(look.expected) || look.expected.steps.len() > 1, "the case supplies the file as it should be")
}

/// Whether the start of a run differs from the reference's, and only in its spacing.
pub fn only_spacing_differs(expected: &Reading, actual: &Reading) -> bool {
    expected.steps.first().zip(actual.steps.first()).is_some_and(|(expected, actual)| {
        expected.output != actual.output
            && text::same(&seen(expected), &seen(actual), &Leniency::of(&[Lenience::Spacing]))
    })
}
