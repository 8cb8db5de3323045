//! Compares the calls of a case: what each returned or threw, and what it printed.

use super::{Degree, Difference, Look, Reading, returned, text};
use crate::frames::tokens::{Kind, tokens};
use crate::frames::{Step, screen};
use crate::model::assignment::{Assignment, Check, CriterionId, Leniency};
use crate::model::transcript::CallResult;
use crate::support::escape::{self, quote};
use crate::values::Reworded;

pub fn compare(look: &Look<'_>) -> Option<Difference> {
    look.each_step(|number, expected, actual| {
        let (wanted, call) = (expected.result.as_ref()?, quote(expected.typed.first()?));
        let found = |degree, words| Difference::new(degree, number, words);
        let Some(given) = &actual.result else {
            let ending = look.actual.transcript.ending_in_words();
            return Some(found(Degree::Unseen, format!("{call} gave no result: your program {ending}.")));
        };
        if !agree(wanted, given, look) {
            let last = |step: &Step| step.frames.len().checked_sub(1);
            let words = sentence(&call, (wanted, expected), (given, actual));
            let heading = heading(expected.typed.first()?, wanted, given);
            return Some(Difference { heading, ..found(Degree::Wrong, words).between(last(expected), last(actual)) });
        }
        let as_text = |step: &Step| if look.leniency.spacing { printed(step) } else { escape::bytes(&step.output) };
        let (asked, shown) = (as_text(expected), as_text(actual));
        if text::same(&asked, &shown, &look.leniency) || is_wording(look.assignment, &look.leniency, expected, actual) {
            return None;
        }
        let is_answer = |value: &String| shown.is_empty() && holds(&asked, value);
        Some(match given {
            CallResult::Returned(value) if is_answer(value) => found(Degree::Wrong, returned_not_printed(&call)),
            _ => {
                let description = text::describe(&asked, &shown, &look.leniency, text::Origin::Printed);
                found(Degree::Wrong, format!("In {call}, {}.", description.clause)).quoting(description.quoted)
            }
        })
    })
}

/// Whether the text that a call prints differs only in wording. Either only letter case and punctuation differ, or the
/// reference returns its answer without printing anything, so that any printed text is a remark.
fn is_wording(assignment: &Assignment, leniency: &Leniency<'_>, expected: &Step, actual: &Step) -> bool {
    let only_talks =
        expected.output.is_empty() && expected.result.as_ref().is_some_and(|result| *result != CallResult::Done);
    let loose = Leniency { case: true, punctuation: true, ..*leniency };
    assignment.compares_values_by_default()
        && leniency.spacing
        && (only_talks || text::same(&printed(expected), &printed(actual), &loose))
}

/// The differences of wording in a criterion of calls that passes.
pub fn wording(
    assignment: &Assignment,
    id: CriterionId,
    expected: &Reading,
    actual: &Reading,
) -> Option<(CriterionId, Vec<Reworded>)> {
    let (criterion, last) = (assignment.criterion(id), expected.steps.len().saturating_sub(1));
    let steps = expected.steps.iter().zip(&actual.steps).enumerate();
    let mut texts =
        steps.filter(|(number, _)| criterion.looks_at(*number, last)).map(|(_, (a, b))| (printed(a), printed(b)));
    let differs = |(a, b): &(String, String)| !text::same(a, b, &assignment.leniency_of(id));
    let (asked, shown) = matches!(criterion.check, Check::Calls).then(|| texts.find(differs))??;
    Some((
        id,
        vec![Reworded { key: asked.clone(), expected: (!asked.is_empty()).then_some(asked), actual: Some(shown) }],
    ))
}

fn printed(step: &Step) -> String {
    screen::lines(&step.output).join("\n")
}

fn agree(wanted: &CallResult, given: &CallResult, look: &Look<'_>) -> bool {
    match (wanted, given) {
        (CallResult::Done, CallResult::Done | CallResult::Returned(_)) => true,
        (CallResult::Returned(wanted), CallResult::Returned(given)) => {
            returned::same(wanted, given, look.leniency.tolerance)
        }
        (CallResult::Returned(wanted), CallResult::Done) => wanted == "None",
        // A subclass of the expected exception is accepted, and the message is not compared.
        (CallResult::Threw { what: wanted, .. }, CallResult::Threw { what: given, .. }) => {
            kinds(wanted).next().is_some_and(|wanted| kinds(given).any(|kind| kind == wanted))
        }
        _ => false,
    }
}

fn kinds(thrown: &str) -> impl Iterator<Item = &str> {
    thrown.split(": ").next().unwrap_or(thrown).split(" < ")
}

/// Whether some printed text has the words and numbers of a value.
fn holds(printed: &str, value: &str) -> bool {
    let ink = |text: &str| -> Vec<String> {
        let counted = tokens(text).filter(|token| matches!(token.kind, Kind::Word | Kind::Number));
        counted
            .map(|token| token.text.parse().map_or(token.text.into(), |number: f32| format!("{number:.2}")))
            .collect()
    };
    let (printed, wanted) = (ink(printed), ink(value.trim_end_matches('f')));
    !wanted.is_empty() && printed.windows(wanted.len()).any(|stretch| stretch == wanted)
}

fn returned_not_printed(call: &str) -> String {
    format!("{call}: it returned the answer but did not print it.")
}

fn is_nothing(result: &CallResult) -> bool {
    matches!(result.parts(), ("done", _) | ("returned", "None" | "null"))
}

/// "`search` crashes", if `line` is a call of one function. In `len(search(3))`, either could be at fault.
fn heading(line: &str, wanted: &CallResult, given: &CallResult) -> Option<String> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let (name, arguments) = line.trim().strip_suffix(')')?.split_once('(')?;
    let has_other_calls = arguments.match_indices('(').any(|(at, _)| arguments[..at].ends_with(is_in_name));
    if name.is_empty() || !name.chars().all(|c| is_in_name(c) || c == '.') || has_other_calls {
        return None;
    }
    let does = match (wanted, given) {
        (CallResult::Threw { .. }, _) | (_, CallResult::Failed(_)) => return None,
        (_, CallResult::Threw { what, .. }) if what.starts_with("exit: ") => "ends the program",
        (_, CallResult::Threw { .. }) => "crashes",
        _ if is_nothing(given) => "returns nothing",
        _ => "returns the wrong value",
    };
    Some(format!("{} {does}", quote(name)))
}

fn sentence(call: &str, (wanted, expected): (&CallResult, &Step), (given, actual): (&CallResult, &Step)) -> String {
    let did = match (given, wanted) {
        (CallResult::Failed(why), _) => return escape::line(why),
        (_, CallResult::Returned(value))
            if is_nothing(given) && (holds(&printed(actual), value) || printed(actual) == *value) =>
        {
            return format!(
                "{call}: it printed the answer but did not return it. Use `return`, so that the caller gets it."
            );
        }
        (CallResult::Returned(value), _)
            if is_nothing(wanted) && actual.output.is_empty() && holds(&printed(expected), value) =>
        {
            return returned_not_printed(call);
        }
        (CallResult::Threw { what, .. }, _) if what.starts_with("exit: ") => "ended the program".into(),
        (CallResult::Threw { what, place }, _) => {
            let place = place.as_ref().map_or(String::new(), |place| format!(" at {}", escape::line(place)));
            format!("threw {}{place}", quote(&CallResult::exception(what)))
        }
        (CallResult::Returned(value), _) => format!("returned {}", quote(value)),
        (CallResult::Done, _) => "returned nothing".into(),
    };
    let should = match wanted {
        CallResult::Returned(value) if !is_nothing(wanted) || !matches!(given, CallResult::Threw { .. }) => {
            format!("returned {}", quote(value))
        }
        CallResult::Threw { what, .. } if what.starts_with("exit: ") => "ended the program".into(),
        CallResult::Threw { what, .. } => format!("thrown {}", quote(kinds(what).next().unwrap_or(what))),
        _ => "run to its end".into(),
    };
    format!("{call} {did}. It should have {should}.")
}
