//! Splits text into whole words, whole numbers, marks and blanks: the units that leniency works on.

use super::numeral;

/// What a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// With its sign, decimals and exponent.
    Number,
    /// One character of punctuation.
    Mark,
    Blank,
}

/// A piece of a text.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its byte offset in the text.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of `text`, which together are all of it.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let first = rest.chars().next()?;
        let (kind, length) = match numeral::length(text, start, false) {
            0 if first.is_whitespace() => (Kind::Blank, rest.len() - rest.trim_start().len()),
            0 if first.is_alphabetic() => (Kind::Word, word_length(rest)),
            0 => (Kind::Mark, first.len_utf8()),
            length => (Kind::Number, length),
        };
        let token = Token { kind, text: &rest[..length], start };
        start += length;
        Some(token)
    })
}

fn word_length(text: &str) -> usize {
    let inner_apostrophe = |at: usize, c: char| c == '\'' && text[at + 1..].starts_with(char::is_alphabetic);
    text.char_indices().find(|&(at, c)| !c.is_alphabetic() && !inner_apostrophe(at, c)).map_or(text.len(), |(at, _)| at)
}

/// The words of a sentence in lower case. Numbers and marks are left out, as they vary from turn to turn.
pub fn gist(sentence: &str) -> String {
    let words: Vec<&str> = sentence.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_whole() {
        let texts: Vec<&str> = tokens("don't  go!").map(|token| token.text).collect();
        assert_eq!(texts, ["don't", "  ", "go", "!"]);
    }
}
