//! Quick measures of how close an output is to the expected one. They choose what the judge looks at, and give no verdict.

use std::collections::HashMap;

/// How many bytes of two differing outputs go into their edit distance.
const MEASURED: usize = 100;

/// A word, or a number in tenths, so that `7` and `7.00` are the same.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Token {
    Word(Vec<u8>),
    Number(i64),
}

impl Token {
    fn number(&self) -> Option<i64> {
        if let Self::Number(tenths) = self { Some(*tenths) } else { None }
    }
}

pub struct Closeness {
    wanted: Vec<u8>,
    counts: HashMap<Token, isize>,
}

impl Closeness {
    pub fn to(wanted: Vec<u8>) -> Self {
        let mut counts = HashMap::new();
        tokens(&wanted).for_each(|token| *counts.entry(token).or_default() += 1);
        Self { wanted, counts }
    }

    /// The words and numbers that `output` lacks or has too many, and then the length of the stretch that differs.
    /// Less is closer. A program's own wording adds the same to all its outputs.
    pub fn of(&self, output: &[u8]) -> (usize, usize) {
        let mut counts = self.counts.clone();
        tokens(output).for_each(|token| *counts.entry(token).or_default() -= 1);
        let [wanted, printed] = differing(&self.wanted, output);
        (counts.values().map(|count| count.unsigned_abs()).sum(), wanted.len() + printed.len())
    }

    /// Whether `output` has each expected number, or one so near that the judge might accept it.
    pub fn has_all_numbers(&self, output: &[u8]) -> bool {
        let printed: Vec<i64> = tokens(output).filter_map(|token| token.number()).collect();
        let is_printed = |wanted: i64| printed.iter().any(|it| it.abs_diff(wanted) <= 5 + wanted.unsigned_abs() / 50);
        self.counts.keys().filter_map(Token::number).all(is_printed)
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && !b".-".contains(byte));
    words.filter(|word| !word.is_empty()).map(|word| {
        let number = str::from_utf8(word).ok().and_then(|word| word.trim_end_matches('.').parse::<f64>().ok());
        number.map_or_else(|| Token::Word(word.to_ascii_lowercase()), |it| Token::Number((it * 10.0).round() as i64))
    })
}

/// Both texts without what they begin and end with in common.
fn differing<'a>(wanted: &'a [u8], printed: &'a [u8]) -> [&'a [u8]; 2] {
    let head = wanted.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let tail = wanted[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    [wanted, printed].map(|all| &all[head..all.len() - tail])
}

/// About how many bytes must change to make the `printed` output the `wanted` one.
pub fn distance(wanted: &[u8], printed: &[u8]) -> usize {
    let [a, b] = differing(wanted, printed);
    let measured = [a, b].map(|part| part[..part.len().min(MEASURED)].to_vec());
    strsim::generic_levenshtein(&measured[0], &measured[1]) + a.len().max(b.len()).saturating_sub(MEASURED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_number_is_closest_in_any_words_and_form() {
        let closeness = Closeness::to(b"Mean: 7.00\n".to_vec());
        assert!(closeness.of(b"The average is 7.") < closeness.of(b"The average is 17.00"));
    }

    #[test]
    fn a_rounded_number_may_be_the_expected_one() {
        let closeness = Closeness::to(b"Area: 314.16".to_vec());
        assert!(closeness.has_all_numbers(b"It is 314") && !closeness.has_all_numbers(b"Area: 62.83"));
    }
}
