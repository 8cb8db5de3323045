//! Reads the conditions that a prompt puts on its answer. A solution need not check them, so no run would show them.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::wording::{mentions, regex};

/// Answers in a notation that a prompt may ask for, by the words that name it.
const NOTATIONS: [(&str, &str); 4] = [
    ("binary", "1011 110 1 100101 11111010"),
    ("octal", "17 240 5 1603 77"),
    ("hex hexadecimal", "1A FF 7 2C0 BE9D"),
    ("roman", "XIV VIII MCMXC I XLIX DCLXVI"),
];
const DIGIT_COUNTS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/// What a prompt demands of a number.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stated {
    pub least: Option<i64>,
    pub most: Option<i64>,
    /// Its remainder by 2.
    pub parity: Option<i64>,
}

impl Stated {
    /// Reads `Pocket (0-36)`, `a three-digit number`, `Terms (at least 3)`, `a positive integer` and `an odd size`.
    pub fn of(prompt: &str) -> Self {
        static PARITY: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:\ban?(?: \w+)? |^|\(|must be )(odd|even)\b"));
        let demand = demand(prompt);
        let names_both = mentions(&demand, "odd") && mentions(&demand, "even");
        let parity = PARITY.captures(&demand).filter(|_| !names_both).map(|found| i64::from(&found[1] == "odd"));
        let (least, most) = match range(prompt).or_else(|| range_of_digits(&demand)) {
            Some(range) => (Some(*range.start()), Some(*range.end())),
            None => bounds(&demand),
        };
        Self { least, most: most.filter(|most| least.is_none_or(|least| least < *most)), parity }
    }

    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        Some(self.least?..=self.most?)
    }

    pub fn allows(&self, value: f64) -> bool {
        self.least.is_none_or(|least| value >= least as f64)
            && self.most.is_none_or(|most| value <= most as f64)
            && self.parity.is_none_or(|parity| value.rem_euclid(2.0) == parity as f64)
    }

    /// Moves a number to one that is allowed. Different numbers mostly stay different.
    pub fn fit(&self, mut number: i64) -> i64 {
        if let Some(least) = self.least.filter(|least| number < *least) {
            number = least + (number - 1).max(0);
        }
        if let Some(most) = self.most.filter(|most| number > *most) {
            number = most - (number - most) % (most - self.least.unwrap_or(1) + 1).max(1);
        }
        if self.parity.is_some_and(|parity| number.rem_euclid(2) != parity) {
            number += if self.most == Some(number) { -1 } else { 1 };
        }
        number
    }

    /// The bounds that it has, each with its neighbour outside.
    pub fn edges(&self) -> impl Iterator<Item = [i64; 2]> {
        self.least.map(|least| [least, least - 1]).into_iter().chain(self.most.map(|most| [most, most + 1]))
    }
}

/// The part of a prompt that describes the answer, in lower case. `Enter a number to see if it is odd` demands nothing.
fn demand(prompt: &str) -> String {
    static PURPOSE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(if|whether|and (i|we)|to (see|check|test|find|convert|count|be))\b[^(]*"));
    PURPOSE.replace_all(&prompt.to_lowercase(), "").into_owned()
}

/// The range in `Pocket (0-36):` or `a number from 1 to 10`.
fn range(prompt: &str) -> Option<RangeInclusive<i64>> {
    static RANGE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|[\s(\[])(-?\d{1,7})\s*(?:-|–|\.\.|to|and|through|a|e|y|até)\s*(\d{1,7})\b"));
    let found = RANGE.captures(prompt)?;
    let (low, high) = (found[1].parse().ok()?, found[2].parse().ok()?);
    (low < high).then_some(low..=high)
}

/// 100 to 999 for `a three-digit number`.
fn range_of_digits(demand: &str) -> Option<RangeInclusive<i64>> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(\w+)[- ]digits?\b"));
    let count = &DIGITS.captures(demand)?[1];
    let zeros = (0..9).find(|&at| count == DIGIT_COUNTS[at as usize] || count.parse() == Ok(at + 1))?;
    Some(10_i64.pow(zeros)..=10_i64.pow(zeros + 1) - 1)
}

/// The least and the most that a prompt allows. A bound ends its phrase, since `up to 10 marks` limits no mark.
fn bounds(demand: &str) -> (Option<i64>, Option<i64>) {
    static BOUND: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?:(?<least>>=|\bat least|\bno less than|\b(?:greater|more) than or equal to|\bmin(?:imum)?\.?)",
            r"|(?<most><=|\bat most|\bno more than|\bless than or equal to|\bup to|\bmax(?:imum)?\.?)",
            r"|(?<above>>|\b(?:greater|more|larger|bigger) than|\babove)|<|\b(?:less|smaller) than|\bbelow)",
            r"\s*(?<number>-?\d{1,7})(?:\s*(?:$|[)\]:?>;]|[.,](?:\s|$))|\s+and\b)",
        ))
    });
    static NOT_NEGATIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"\bnon[- ]?negative\b"));
    let is_positive = mentions(demand, "positive positivo") && !demand.contains("positive or negative");
    let (mut least, mut most) = (NOT_NEGATIVE.is_match(demand).then_some(0).or(is_positive.then_some(1)), None);
    for found in BOUND.captures_iter(demand) {
        let Ok(number) = found["number"].parse::<i64>() else { continue };
        match ["least", "most", "above"].into_iter().find(|name| found.name(name).is_some()) {
            Some("least") => least = Some(number),
            Some("above") => least = Some(number + 1),
            Some(_) => most = Some(number),
            None => most = Some(number - 1),
        }
    }
    (least, most)
}

/// The answers to use, if a prompt lists them, as `10, 12, or 15?` does, or names their notation.
pub fn answers(prompt: &str) -> Option<Vec<String>> {
    static LISTED: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[\s(\[])(\d+(?:, ?\d+)*,? or \d+)\s*(?:$|[)\]:?])"));
    static NOTATION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|\b(?:an?|the|in|enter) )(\w+)(?: (?:number|numeral|string|value)\b|\s*(?:$|:))"));
    let demand = demand(prompt);
    if let Some(found) = LISTED.captures(&demand).filter(|_| range(prompt).is_none()) {
        return Some(found[1].split([' ', ',']).filter(|it| it.parse::<u32>().is_ok()).map(Into::into).collect());
    }
    // `Number to show in binary` names the notation of the result.
    let asked = demand.split(" to ").next()?;
    let named = |found: regex::Captures| NOTATIONS.iter().find(|(words, _)| mentions(&found[1], words));
    Some(NOTATION.captures_iter(asked).find_map(named)?.1.split(' ').map(Into::into).collect())
}

/// The order in which a prompt asks for its values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Order {
    pub descends: bool,
    /// No value may equal the one before it.
    pub is_strict: bool,
}

impl Order {
    /// Reads `Sorted numbers` and `Limits, in decreasing order`.
    pub fn of(prompt: &str) -> Option<Self> {
        let demand = demand(prompt);
        let is_negated = mentions(&demand, "non");
        let falls = mentions(&demand, "descending decreasing decrescente descendente");
        let is_strict = mentions(&demand, "increasing decreasing strictly") && !is_negated;
        (falls || mentions(&demand, "sorted ascending increasing ordenados crescente ascendente"))
            .then_some(Self { descends: falls != is_negated, is_strict })
    }

    pub fn allows(self, earlier: f64, later: f64) -> bool {
        if earlier == later { !self.is_strict } else { (earlier > later) == self.descends }
    }
}

/// Whether a prompt asks for values of which no two are equal.
pub fn must_differ(prompt: &str) -> bool {
    mentions(&demand(prompt), "different distinct unique distintos diferentes") && !prompt.contains("a different")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_read_only_where_they_limit_the_answer() {
        for (prompt, least, most) in [
            ("Pocket (0-36): ", Some(0), Some(36)),
            ("Enter a three-digit number: ", Some(100), Some(999)),
            ("How many terms (at least 3)? ", Some(3), None),
            ("An integer greater than 1 and less than 50:", Some(2), Some(49)),
            ("Number to test (>= 2):", Some(2), None),
            ("A positive size (max 20):", Some(1), Some(20)),
            ("Enter a non-negative integer > ", Some(0), None),
            ("Score 1: ", None, None),
            ("Enter up to 10 marks: ", None, None),
            ("An amount less than 1,000: ", None, None),
            ("Mark (less than 0 to stop): ", None, None),
            ("Enter a number to see if it is positive: ", None, None),
        ] {
            assert_eq!(Stated::of(prompt), Stated { least, most, parity: None }, "{prompt}");
        }
    }

    #[test]
    fn parity_is_demanded_only_of_the_answer() {
        assert_eq!(Stated::of("Enter an odd number: ").parity, Some(1));
        assert_eq!(Stated::of("Size (even): ").parity, Some(0));
        for prompt in ["Odd or even? Enter a number:", "A number, and I will say whether it is an even one:"] {
            assert_eq!(Stated::of(prompt).parity, None, "{prompt}");
        }
    }

    #[test]
    fn an_order_is_demanded_only_of_the_answer() {
        let order = |prompt: &str| Order::of(prompt).map(|it| (it.descends, it.is_strict));
        assert_eq!(order("Sorted numbers:"), Some((false, false)));
        assert_eq!(order("Marks, sorted in descending order:"), Some((true, false)));
        assert_eq!(order("Limits, in decreasing order >"), Some((true, true)));
        assert_eq!(order("A non-decreasing list:"), Some((false, false)));
        assert_eq!(order("Numbers to be sorted:"), None);
    }

    #[test]
    fn any_number_can_be_fitted() {
        for prompt in ["An odd size (3-9):", "An even number above 100:", "Depth (at most -5):", "Size (below 4):"] {
            let stated = Stated::of(prompt);
            assert!((1..200).all(|number| stated.allows(stated.fit(number) as f64)), "{prompt}");
        }
    }

    #[test]
    fn listed_answers_and_notations_are_found() {
        let first_two = |prompt: &str| answers(prompt).map(|all| all[..2].join(" "));
        assert_eq!(first_two("Tip? 10, 12, or 15? ").as_deref(), Some("10 12"));
        assert_eq!(first_two("Enter a binary number: ").as_deref(), Some("1011 110"));
        assert_eq!(first_two("Roman numeral: ").as_deref(), Some("XIV VIII"));
        for prompt in ["Guess 1-10 or 0:", "A number to show in binary:", "Binary search. Key:", "Day, or 0 to stop:"] {
            assert_eq!(first_two(prompt), None, "{prompt}");
        }
    }
}
