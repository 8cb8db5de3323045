//! Compares the whole output of a `batch` case, apart from the prompts.

use super::{Degree, Difference, Look, Quoted, crash, text};
use crate::frames::{prompts, screen};
use crate::model::assignment::{Leniency, RunSettings};
use crate::model::transcript::Transcript;
use crate::support::escape::quote;

/// Whether the output is what the case asks for. Three comparisons are tried: both outputs whole, the program's without
/// its prompts, and both without their prompts.
pub fn is_right(expected: &Transcript, actual: &Transcript, settings: &RunSettings, leniency: &Leniency<'_>) -> bool {
    let (wanted, printed) = (prompts::whole(expected), prompts::whole(actual));
    let fits = |wanted: &str, printed: &str| match (&settings.includes, &settings.matches) {
        (Some(part), _) => printed.contains(part.as_str()) || tidied(printed).contains(&tidied(part)),
        (_, Some(pattern)) => pattern.is_match(printed) || pattern.is_match(printed.trim()),
        _ => text::same(wanted, printed, leniency) || is_near(wanted, printed, settings, leniency),
    };
    let fits = |wanted: &str, printed: &str| {
        fits(wanted, printed) || settings.accepts.iter().any(|way| super::accepted::holds(way, printed))
    };
    fits(&wanted, &printed) || {
        let answers = prompts::without(actual);
        fits(&wanted, &answers) || fits(&prompts::without(expected), &answers)
    }
}

fn tidied(text: &str) -> String {
    screen::lines(text.as_bytes()).iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Word by word, with each number within the absolute or the relative tolerance.
fn is_near(wanted: &str, printed: &str, settings: &RunSettings, leniency: &Leniency<'_>) -> bool {
    let Some(share) = settings.relative_tolerance else { return false };
    let same = |(a, b): (&str, &str)| {
        let numbers = a.parse::<f64>().ok().zip(b.parse::<f64>().ok());
        numbers.is_some_and(|(a, b)| a.is_finite() && (a - b).abs() <= share * a.abs()) || text::same(a, b, leniency)
    };
    wanted.split_whitespace().count() == printed.split_whitespace().count()
        && wanted.split_whitespace().zip(printed.split_whitespace()).all(same)
}

pub fn compare(look: &Look<'_>, settings: &RunSettings) -> Option<Difference> {
    let (expected, actual) = (&look.expected.transcript, &look.actual.transcript);
    let is_waiting = actual.ending == crate::model::transcript::Ending::Waiting;
    let fault = crash::in_words(actual).or(is_waiting.then(|| "went on reading after the end of its input".into()));
    let then = fault.map(|fault| format!("Your program {fault}."));
    if is_right(expected, actual, settings, &look.leniency) {
        return then
            .map(|then| look.at_end(Degree::Wrong, format!("The output is right, but it does not end well. {then}")));
    }
    let mut quoted = Quoted::default();
    let sentence = match (&settings.includes, &settings.matches) {
        (Some(part), _) => format!("The output should hold {}, and it does not.", quote(part)),
        (_, Some(pattern)) => {
            format!("The output should match {}, and it does not.", quote(pattern.as_str().trim_start_matches("(?-i)")))
        }
        _ => {
            let [wanted, printed] = texts_to_show(expected, actual);
            let description = text::describe(&wanted, &printed, &look.leniency, text::Origin::Printed);
            quoted = description.quoted;
            format!("In the output, {}.", description.clause)
        }
    };
    let words = [Some(sentence), then].into_iter().flatten().collect::<Vec<_>>().join(" ");
    Some(look.at_end(Degree::Wrong, words).quoting(quoted))
}

/// The two outputs as a student is shown them. The program's prompts are left out, unless the expected output has them.
pub(super) fn texts_to_show(expected: &Transcript, actual: &Transcript) -> [String; 2] {
    let wanted = prompts::without(expected);
    let agreed = |printed: &str| {
        let pairs = wanted.split_whitespace().zip(printed.split_whitespace());
        pairs.take_while(|(a, b)| a == b).count()
    };
    let (whole, answers) = (prompts::whole(actual), prompts::without(actual));
    let printed = if agreed(&whole) > agreed(&answers) { whole } else { answers };
    [wanted, printed]
}
