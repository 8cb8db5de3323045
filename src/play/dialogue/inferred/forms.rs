//! Other forms in which a program may want a number of the script.

use std::sync::LazyLock;

use framegrade_judge::values::lexicon::fold;

use crate::model::assignment::Pattern;
use crate::play::dialogue::pattern;

const MONTHS: [&str; 3] = [
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
];

static PERCENT: LazyLock<Pattern> = LazyLock::new(|| pattern(r"%|per ?cent|por ?c[ie]+nt|yüzde"));
static FRACTION: LazyLock<Pattern> = LazyLock::new(|| pattern(r"decimal|fraction|(^|[^\d])0?\.\d"));

/// The name of the month with this number, as the string `literals` of a program's source spell it.
pub fn month_name(number: &str, literals: &[String]) -> Option<String> {
    let spelt = |name: &str| literals.iter().find(|text| text.len() <= 2 * name.len() && fold(text) == name);
    let names = MONTHS.iter().max_by_key(|names| names.split(' ').filter(|name| spelt(name).is_some()).count())?;
    let name = names.split(' ').nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
    let knows_months = names.split(' ').any(|name| spelt(name).is_some());
    knows_months.then(|| spelt(name).map_or(name, String::as_str).to_owned())
}

/// A percentage as a fraction, or the other way round, if the program's prompt shows the form that the reference's does
/// not. `30` at `Rate in percent:` is `0.3` at `Rate (50% = 0.5):`.
pub fn percentage(number: &str, reference: &str, program: &str) -> Option<String> {
    let number: f64 = number.parse().ok()?;
    let other = match (FRACTION.is_match(reference), FRACTION.is_match(program)) {
        (false, true) if PERCENT.is_match(reference) => number / 100.0,
        (true, false) if PERCENT.is_match(program) => number * 100.0,
        _ => return None,
    };
    Some(format!("{other:.10}").trim_end_matches('0').trim_end_matches('.').to_owned())
}
