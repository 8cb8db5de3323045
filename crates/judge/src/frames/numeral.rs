//! Parses numbers by value, in any form that C, C++, Java, Python or Rust prints. The whole judge uses this parser.

use std::sync::LazyLock;

use regex::Regex;

/// What may stand between a sign and its digits.
pub const CURRENCIES: &str = "$€£¥₹";

/// A sign, digits that may be grouped, decimals and an exponent; or a word for what is not finite.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"(?:[1-9][0-9]{0,2}(?:[,_'][0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+";
    let words = r"(?:inf|INF|Infinity|nan|NaN|NAN)(?-u:\b)";
    Regex::new(&format!(r"^(?:[-−][{CURRENCIES}]?)?(?:(?:{digits})(?:[eE][-+]?[0-9]{{1,4}})?|{words})"))
        .expect("it is valid")
});

/// A number as it was printed, and its exact value.
#[derive(Debug, Clone)]
pub struct Numeral<'a> {
    pub text: &'a str,
    /// The value in a canonical form, such as `-125e-2` for `-1.250`. Equal values have equal texts.
    pub value: String,
}

impl<'a> Numeral<'a> {
    /// Reads a text of which [`length`] found that it is a number.
    pub fn new(text: &'a str) -> Self {
        let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
        let plain: String =
            text.to_lowercase().chars().filter(|c| c.is_ascii_alphanumeric() || ".-".contains(*c)).collect();
        let plain = plain.trim_start_matches('-');
        let (mantissa, exponent) = plain.split_once('e').unwrap_or((plain, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{decimals}");
        let digits = all.trim_end_matches('0');
        let exponent = exponent.parse().unwrap_or(0) + (all.len() - digits.len()) as i64 - decimals.len() as i64;
        let value = match digits.trim_start_matches('0') {
            "" => "0e0".into(),
            "nan" => "nan".into(),
            "inf" | "infinity" => format!("{sign}inf"),
            digits => format!("{sign}{digits}e{exponent}"),
        };
        Self { text, value }
    }

    pub fn to_f64(&self) -> f64 {
        self.value.parse().unwrap_or(f64::NAN)
    }

    /// The value, if it is whole. A float would lose the last digits of a long one.
    fn to_i128(&self) -> Option<i128> {
        let (digits, exponent) = self.value.split_once('e')?;
        digits.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(exponent.parse().ok()?)?)
    }

    /// Whether `other` has this value, or is within `tolerance` of it.
    pub fn is_within(&self, tolerance: Option<f64>, other: &Numeral<'_>) -> bool {
        let within = |by: f64| match self.to_i128().zip(other.to_i128()) {
            Some((a, b)) => a.abs_diff(b) as f64 <= by,
            None => {
                let slack = 4.0 * f64::EPSILON * self.to_f64().abs();
                slack.is_finite() && (self.to_f64() - other.to_f64()).abs() <= by + slack
            }
        };
        self.value == other.value || tolerance.is_some_and(|by| by > 0.0 && within(by))
    }

    /// Splits the number at its commas, since `1,234` may also be a list of the two numbers 1 and 234.
    pub fn parts(&self) -> impl Iterator<Item = Numeral<'a>> + use<'a> {
        self.text.split(',').map(Numeral::new)
    }
}

/// The length of the number that starts at byte `at`; 0 if none does. Only with `grouped` may it hold separators.
pub fn length(text: &str, at: usize, grouped: bool) -> usize {
    let (before, rest) = text.split_at(at);
    let in_word = before.ends_with(char::is_alphanumeric);
    let may_start = match rest.chars().next() {
        Some('-' | '−') => !in_word && !before.ends_with('-'),
        Some('.') => !in_word && !before.ends_with(['.', ')', ']']),
        Some('i' | 'I' | 'n' | 'N') => !in_word && grouped,
        first => first.is_some_and(|first| first.is_ascii_digit()),
    };
    let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if !may_start || (digits > 0 && !rest[digits..].starts_with(['.', ',', '_', '\'', 'e', 'E'])) {
        return if may_start { digits } else { 0 };
    }
    let Some(found) = NUMBER.find(rest).map(|found| found.as_str()) else { return 0 };
    let after = &rest[found.len()..];
    let goes_on = |text: &str| text.trim_start_matches(',').starts_with(|c: char| c.is_ascii_digit());
    let in_list =
        goes_on(after) || before.strip_suffix(',').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
    // In a name such as `e2e4`, the `e` is a letter.
    let in_name = (in_word || after.starts_with(char::is_alphabetic)) && !found.contains(['+', '-']);
    let stops = |c: char| (",_'".contains(c) && (!grouped || in_list)) || ("eE".contains(c) && in_name);
    found.find(stops).unwrap_or(found.len())
}

/// The numbers in a text.
pub fn all(text: &str) -> Vec<Numeral<'_>> {
    let (mut found, mut end) = (Vec::new(), 0);
    for (at, _) in text.char_indices() {
        if let Some(length @ 1..) = (at >= end).then(|| length(text, at, true)) {
            end = at + length;
            found.push(Numeral::new(&text[at..end]));
        }
    }
    found
}

/// The numbers in two texts that are compared. `1,234` is read as two numbers if the other text has 1 followed by 234.
pub fn of_both<'a>(a: &'a str, b: &'a str) -> (Vec<Numeral<'a>>, Vec<Numeral<'a>>) {
    let beside = |own: &[Numeral<'a>], other: &[Numeral<'a>]| {
        let read = |whole: &Numeral<'a>| {
            let parts: Vec<_> = whole.parts().collect();
            let same = |run: &[Numeral<'_>]| run.iter().zip(&parts).all(|(a, b)| a.value == b.value);
            if parts.len() > 1 && other.windows(parts.len()).any(same) { parts } else { vec![whole.clone()] }
        };
        own.iter().flat_map(read).collect()
    };
    let (a, b) = (all(a), all(b));
    (beside(&a, &b), beside(&b, &a))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<f64> {
        all(text).iter().map(Numeral::to_f64).collect()
    }

    #[test]
    fn every_usual_spelling_is_read_by_value() {
        assert_eq!(values("1. Pick 1-9: -3.50, 2e-3 or 12."), [1.0, 1.0, 9.0, -3.5, 0.002, 12.0]);
        assert_eq!(values("-$5.00 $-5 −5 $.5 +7 1e7 1.0E10 007"), [-5.0, -5.0, -5.0, 0.5, 7.0, 1e7, 1e10, 7.0]);
        assert_eq!(values("1,234.50 1_000 1,2345 5,1,234 e2e4"), [1234.5, 1e3, 1.0, 2345.0, 5.0, 1.0, 234.0, 2.0, 4.0]);
        assert_eq!(values("wait...7 no.7 -inf Infinity info"), [7.0, 7.0, f64::NEG_INFINITY, f64::INFINITY]);
    }

    #[test]
    fn long_integers_are_exact() {
        let within = |a, by, b| Numeral::new(a).is_within(by, &Numeral::new(b));
        assert!(within("5", None, "5.00") && within("-0.0", None, "0") && within("-nan", None, "NaN"));
        assert!(within("3.14", Some(0.01), "3.15") && !within("3.14", Some(0.01), "3.16"));
        assert!(!within("9223372036854775807", Some(0.5), "9223372036854775806"));
        assert!(!within("inf", Some(1.0), "5") && !within("0.1", Some(0.0), "0.10000000000000002"));
    }

    #[test]
    fn a_grouped_number_is_a_list_only_beside_that_list() {
        let texts = |a, b| of_both(a, b).1.iter().map(|number| number.text).collect::<Vec<_>>();
        assert_eq!(texts("1 234", "1,234"), ["1", "234"]);
        assert_eq!(texts("234", "1,234"), ["1,234"]);
    }
}
