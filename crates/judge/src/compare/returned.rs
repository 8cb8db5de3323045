//! Compares returned values by value.
//!
//! The drivers of all languages write them alike: numbers (`0.5f` has single precision), words such as `None`,
//! `"text"`, `'c'`, `[lists]`, `(tuples)`, `{sets}`, `{maps: too}`, `Name(parts)`, and `iter[…]` for what is only iterable.

use std::cmp::Ordering;

/// `DOUBLE` and `SINGLE` are the relative tolerances for a `double` and a `float`. `NEAR_ZERO` is the absolute
/// tolerance that every number has.
const DOUBLE: f64 = 1e-9;
const SINGLE: f64 = 1e-6;
const NEAR_ZERO: f64 = 1e-12;
/// The deepest nesting that is parsed. The drivers never write a value that is more than half as deep.
const DEEPEST: usize = 250;

#[derive(Debug)]
enum Value<'a> {
    /// The value, its digits if it is an integer, and its relative tolerance.
    Number(f64, Option<&'a str>, f64),
    /// A word, or a text with its quotes.
    Word(&'a str),
    /// The name and bracket that open it, and its parts. An entry of a map opens with `:`.
    Group(&'a str, Vec<Value<'a>>),
}

/// Whether two values are equal. `tolerance` is how far a number may be off, beside its rounding.
pub fn same(expected: &str, actual: &str, tolerance: Option<f64>) -> bool {
    let values = || read(&mut &*expected, 0).zip(read(&mut &*actual, 0));
    expected == actual || values().is_some_and(|(expected, actual)| equal(&expected, &actual, tolerance.unwrap_or(0.0)))
}

fn equal(expected: &Value<'_>, actual: &Value<'_>, tolerance: f64) -> bool {
    match (expected, actual) {
        (Value::Number(_, Some(a), _), Value::Number(_, Some(b), _)) if tolerance == 0.0 => a == b,
        (Value::Number(a, _, rounding), Value::Number(b, _, other)) => {
            let allowed = (a.abs() * rounding.max(*other)).max(NEAR_ZERO) + tolerance;
            a == b || a.is_nan() && b.is_nan() || a.is_finite() && (a - b).abs() <= allowed
        }
        (Value::Word(a), Value::Word(b)) => a == b,
        (Value::Group(open, a), Value::Group(other, b)) => {
            (open == other || *open == "iter[" && ["[", "("].contains(other))
                && a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| equal(a, b, tolerance))
        }
        _ => false,
    }
}

/// A total order on values. Sets and maps are sorted by it, so that equal ones can be compared element by element.
fn order(a: &Value<'_>, b: &Value<'_>) -> Ordering {
    let rank = |value: &Value<'_>| match value {
        Value::Number(..) => 0,
        Value::Word(_) => 1,
        Value::Group(..) => 2,
    };
    match (a, b) {
        (Value::Number(a, digits, _), Value::Number(b, other, _)) => a.total_cmp(b).then(digits.cmp(other)),
        (Value::Word(a), Value::Word(b)) => a.cmp(b),
        (Value::Group(open, a), Value::Group(other, b)) => {
            let first = a.iter().zip(b).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
            open.cmp(other).then(first.unwrap_or(a.len().cmp(&b.len())))
        }
        _ => rank(a).cmp(&rank(b)),
    }
}

/// Takes one value from the start of `rest`.
fn read<'a>(rest: &mut &'a str, depth: usize) -> Option<Value<'a>> {
    let length = match rest.chars().next().filter(|_| depth < DEEPEST)? {
        quote @ ('"' | '\'') => {
            let mut escaped = false;
            let mut closes = |c: char| {
                let was_escaped = std::mem::replace(&mut escaped, false);
                escaped = !was_escaped && c == '\\';
                !was_escaped && c == quote
            };
            rest[1..].char_indices().find(|(_, c)| closes(*c))?.0 + 2
        }
        _ => rest.find([',', ':', '[', ']', '(', ')', '{', '}']).unwrap_or(rest.len()),
    };
    let value = if rest[length..].starts_with(['[', '(', '{']) {
        let (open, mut parts) = (rest.split_at(length + 1).0, Vec::new());
        *rest = &rest[open.len()..];
        while !rest.starts_with([']', ')', '}']) {
            parts.push(read(rest, depth + 1)?);
            *rest = rest.strip_prefix(", ").or(Some(*rest).filter(|rest| rest.starts_with([']', ')', '}'])))?;
        }
        *rest = &rest[1..];
        if open == "{" {
            parts.sort_by(order);
        }
        Value::Group(open, parts)
    } else {
        let word;
        (word, *rest) = rest.split_at(length);
        single(word)
    };
    let Some(after) = rest.strip_prefix(": ") else { return Some(value) };
    *rest = after;
    Some(Value::Group(":", vec![value, read(rest, depth + 1)?]))
}

/// Truth values and characters are numbers, as they are in C and Python.
fn single(word: &str) -> Value<'_> {
    let is_whole = word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let character =
        word.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).and_then(|c| c.parse::<char>().ok());
    match (word, word.parse(), word.strip_suffix('f').and_then(|digits| digits.parse().ok()), character) {
        ("true" | "True", ..) => Value::Number(1.0, Some("1"), 0.0),
        ("false" | "False", ..) => Value::Number(0.0, Some("0"), 0.0),
        (_, Ok(number), ..) => Value::Number(number, is_whole.then_some(word), if is_whole { 0.0 } else { DOUBLE }),
        (_, _, Some(number), _) => Value::Number(number, None, SINGLE),
        (.., Some(c)) => Value::Number(f64::from(u32::from(c)), None, 0.0),
        _ => Value::Word(word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_compared_by_value() {
        let equal = [
            ("0.3", "0.30000000000000004"),
            ("2", "2.0"),
            ("0.3333333333333333", "0.33333334f"),
            ("nan", "NaN"),
            ("True", "1"),
            ("'a'", "97"),
            ("{1, 10, 2}", "{2.0, 1, 10}"),
            (r#"{"a": [1, (2, "x, y")], "b\"": {}}"#, r#"{"b\"": {}, "a": [1.0, (2, "x, y")]}"#),
            ("iter[1, 2]", "[1, 2]"),
        ];
        let different = [
            ("3.5", "3"),
            ("3", "\"3\""),
            ("9007199254740993", "9007199254740992"),
            ("[1, 2]", "[2, 1]"),
            ("[1, 2]", "(1, 2)"),
            ("[1, 2]", "iter[1, 2]"),
            ("{1: 2}", "{2: 1}"),
            ("\"a b\"", "\"a  b\""),
            ("None", "0"),
            ("inf", "1e308"),
            ("1e-6", "0.0"),
            ("[1]", "[1"),
        ];
        equal.iter().for_each(|(a, b)| assert!(same(a, b, None), "{a} {b}"));
        different.iter().for_each(|(a, b)| assert!(!same(a, b, None), "{a} {b}"));
        assert!(same("[3.14159]", "[3.14]", Some(0.01)) && !same("[1]", &"[".repeat(100_000), None));
    }
}
