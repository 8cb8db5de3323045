//! The heading of a mistake in a plain case, whose criterion has no title that says what is wrong.

use crate::compare::{Difference, Quoted};
use crate::model::assignment::Check;
use crate::model::results::Mistake;
use crate::support::escape::count;

pub fn of(check: &Check, difference: &Difference) -> String {
    difference.heading.clone().unwrap_or_else(|| by_kind(check, difference).into())
}

fn by_kind(check: &Check, difference: &Difference) -> &'static str {
    match (&difference.quoted, check) {
        (Quoted { only_spacing: true, .. }, _) => "The spacing is wrong",
        (Quoted { expected: Some(_), actual: Some(_), .. }, _) => "A line of output is wrong",
        (Quoted { expected: Some(_), .. }, _) => "Some output is missing",
        (Quoted { actual: Some(_), .. }, _) => "Your program prints too much",
        (_, Check::Calls) => "A call gives the wrong result",
        (_, Check::File(_)) => "A file is wrong or missing",
        (_, Check::Turns | Check::Exit) => "Your program does not stop at the right time",
        _ => "The output is wrong",
    }
}

/// A key that is equal for differences that are reported as one mistake. `Sum: 7` for `Sum: 8` has the same key as
/// `Sum: 30` for `Sum: 35`, since both lines go wrong after the same words.
pub fn likeness(check: &Check, difference: &Difference) -> String {
    let right_part: String = match (&difference.quoted.expected, &difference.quoted.actual) {
        (Some(a), Some(b)) => a.text.chars().zip(b.text.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect(),
        (Some(only), None) | (None, Some(only)) => only.text.clone(),
        (None, None) => return difference.heading.as_ref().unwrap_or(&difference.words).clone(),
    };
    format!("{}: {}", of(check, difference), right_part.replace(|c: char| !c.is_alphabetic(), ""))
}

/// Adds ", in 3 tests" to the heading of a mistake that several plain cases show.
pub fn count_tests(mistake: &mut Mistake) {
    let tests = 1 + mistake.unchecked.iter().filter(|other| other.is_untitled()).count();
    if mistake.is_untitled()
        && tests > 1
        && !mistake.is_crash
        && let Some(heading) = &mut mistake.heading
    {
        *heading += &format!(", in {}", count(tests, "test"));
    }
}
