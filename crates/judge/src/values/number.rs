//! How a number in a line is read, and when two numbers agree.

use std::sync::LazyLock;

use regex::Regex;

use crate::frames::numeral::{self, Numeral};
use crate::model::assignment::Leniency;

/// A number with a decimal comma, as in `3,5` or `1.234,50`.
static WITH_COMMA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^-?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]+),[0-9]+").expect("it is valid"));

/// A number as it was printed.
#[derive(Debug, Clone)]
pub struct Number {
    /// Equal for equal values, however long.
    pub exact: String,
    pub value: f64,
    /// How many decimals it shows. `1.5e3` shows -2.
    pub decimals: i32,
    significant_digits: usize,
}

impl Number {
    /// Reads a number that has a decimal point, if any.
    pub fn new(text: &str) -> Self {
        let numeral = Numeral::new(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let shown = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        Self {
            value: numeral.to_f64(),
            exact: numeral.value,
            decimals: shown - exponent.parse().unwrap_or(0),
            significant_digits: mantissa.chars().filter(char::is_ascii_digit).skip_while(|digit| *digit == '0').count(),
        }
    }

    /// The number that starts at byte `at`, and its length. `1,250` can be one number or two, and `3,50` can be a
    /// decimal or a pair. The longest reading that `is_wanted` accepts is chosen, or else the most usual one.
    pub fn at(text: &str, at: usize, is_wanted: &dyn Fn(&Self) -> bool) -> Option<(Self, usize)> {
        let of_length = |length: usize| (Self::new(&text[at..at + length]), length);
        let grouped = Some(numeral::length(text, at, true)).filter(|length| *length > 0).map(of_length)?;
        let rest = &text[at..];
        let stands_alone = |length: usize| {
            let in_list = |side: Option<&str>, digit: fn(&str) -> bool| side.is_some_and(digit);
            !in_list(rest[length..].strip_prefix(','), |after| after.starts_with(|c: char| c.is_ascii_digit()))
                && !in_list(text[..at].strip_suffix(','), |before| before.ends_with(|c: char| c.is_ascii_digit()))
        };
        let has_comma = rest.bytes().take(grouped.1 + 12).any(|byte| byte == b',');
        let Some(found) = has_comma.then(|| WITH_COMMA.find(rest)).flatten().filter(|it| stands_alone(it.len())) else {
            return Some(grouped);
        };
        let decimal = (Self::new(&found.as_str().replace('.', "").replace(',', ".")), found.len());
        let is_money = text[..at].trim_end().ends_with(['$', '€']) || rest[found.len()..].trim_start().starts_with('€');
        let first_part = of_length(numeral::length(text, at, false));
        let mut readings = vec![grouped, first_part];
        readings.insert(if is_money && decimal.0.decimals != 3 { 0 } else { 1 }, decimal);
        let longest_wanted = readings.iter().filter(|(number, _)| is_wanted(number)).max_by_key(|(_, length)| *length);
        longest_wanted.or(readings.first()).cloned()
    }

    /// Whether `printed` is this number. It may show more decimals, or fewer if it is rightly rounded and keeps two
    /// significant digits: `7.2` is `7.21`, but `0.0` is not `0.04`.
    pub fn accepts(&self, printed: &Self, leniency: &Leniency<'_>) -> bool {
        if self.exact == printed.exact || leniency.numbers {
            return true;
        }
        if let Some(tolerance) = leniency.tolerance {
            return Numeral::new(&self.exact).is_within(Some(tolerance), &Numeral::new(&printed.exact));
        }
        let is_rounded = self.decimals != 0
            && (printed.decimals > self.decimals
                || (printed.decimals < self.decimals && printed.significant_digits >= 2));
        let rounding = if is_rounded { 0.5 * 0.1_f64.powi(self.decimals.min(printed.decimals)) } else { 0.0 };
        // Results computed with `float` and with `double` differ after about seven significant digits.
        let is_long = self.decimals > 0 && self.significant_digits >= 7;
        let noise = self.value.abs() * if is_long { 3e-7 } else { 4.0 * f64::EPSILON };
        (is_rounded || is_long) && (self.value - printed.value).abs() <= rounding + noise
    }

    /// Whether `printed` is this number rightly rounded, though to a single digit.
    pub fn rounds_to(&self, printed: &Self) -> bool {
        printed.value != 0.0
            && printed.decimals < self.decimals
            && (self.value - printed.value).abs() <= 0.5 * 0.1_f64.powi(printed.decimals)
    }

    /// Whether `printed` is so close that another constant or another way to round could explain it: `78.50` for `78.54`.
    pub fn is_near(&self, printed: &Self) -> bool {
        let distance = (self.value - printed.value).abs();
        let rounds_to_it =
            self.decimals == 0 && printed.decimals > 0 && distance <= 0.5 && self.significant_digits >= 2;
        let last_place = if self.decimals >= 2 { 1.0001 * 0.1_f64.powi(self.decimals) } else { 0.0 };
        // A share may be given in per cent, and dollars in cents.
        let is_hundredth = |a: &Self, b: &Self| {
            let shown = 0.5 * 0.1_f64.powi(b.decimals).max(100.0 * 0.1_f64.powi(a.decimals.max(2)));
            a.value != 0.0 && (100.0 * a.value - b.value).abs() <= shown
        };
        let is_other_scale = is_hundredth(self, printed) || is_hundredth(printed, self);
        rounds_to_it
            || is_other_scale
            || (self.decimals > 0 && printed.decimals > 0 && distance <= (0.001 * self.value.abs()).max(last_place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_decimals_must_be_rightly_rounded_and_keep_two_digits() {
        let accepts = |wanted, printed| Number::new(wanted).accepts(&Number::new(printed), &Leniency::default());
        for (wanted, printed) in [("5.0", "5"), ("7.21", "7.2"), ("3.33", "3.333333"), ("1234567.89", "1.23457e+06")] {
            assert!(accepts(wanted, printed), "{wanted} {printed}");
        }
        for (wanted, printed) in [("0.04", "0.0"), ("3.33", "3"), ("98.6", "98"), ("7.21", "7.22"), ("3", "3.4")] {
            assert!(!accepts(wanted, printed), "{wanted} {printed}");
        }
    }

    #[test]
    fn a_comma_is_read_as_the_expected_number_needs() {
        let read = |text, wanted: f64| Number::at(text, 0, &|number| number.value == wanted).unwrap().0.value;
        assert_eq!([read("3,5", 3.5), read("3,5", 3.0), read("1.234,50", 1234.5)], [3.5, 3.0, 1234.5]);
        assert_eq!([read("1,250", 1250.0), read("1,250", 1.0), read("1,250", 9.0)], [1250.0, 1.0, 1250.0]);
    }
}
