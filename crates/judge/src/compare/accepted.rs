//! Checks the output of a `batch` case against the looser forms that its `accepts` setting allows.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::assignment::Accepted;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?").expect("it is valid"));
/// The relative tolerance for an expected number that is not an integer. If that number is zero, the tolerance is
/// absolute.
const TOLERANCE: f64 = 1e-4;

pub fn holds(way: &Accepted, printed: &str) -> bool {
    let printed = &printed.replace("\r\n", "\n");
    match way {
        Accepted::Trimmed(text) => printed.trim() == text.trim(),
        Accepted::Ending(text) => printed.trim_end().ends_with(text.trim_end()),
        Accepted::LastWords(text) => words(printed).ends_with(&words(text)),
        Accepted::Numbers(text) => numbers(printed).len() == numbers(text).len() && ends_in_numbers(printed, text),
        Accepted::LastNumbers(text) => ends_in_numbers(printed, text),
        Accepted::Matches(pattern) => pattern.is_match(printed),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn numbers(text: &str) -> Vec<&str> {
    NUMBER.find_iter(text).map(|number| number.as_str().trim_end_matches('.')).collect()
}

fn ends_in_numbers(printed: &str, wanted: &str) -> bool {
    let (printed, wanted) = (numbers(printed), numbers(wanted));
    let is_same = |(printed, wanted): (&&str, &&str)| match (printed.parse::<f64>(), wanted.parse::<f64>()) {
        _ if wanted.parse::<i128>().is_ok() => printed.parse::<i128>() == wanted.parse(),
        (Ok(printed), Ok(0.0)) => printed.abs() < TOLERANCE,
        (Ok(printed), Ok(wanted)) => ((printed - wanted) / wanted).abs() < TOLERANCE,
        _ => false,
    };
    printed.len() >= wanted.len() && printed.iter().rev().zip(wanted.iter().rev()).all(is_same)
}
