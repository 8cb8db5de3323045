//! The text that a program holds in its string literals. What it prints beside that was computed.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::{fold, stem};
use super::read::Run;
use crate::frames::tokens::{Kind, tokens};

/// Where a literal is cut: at an escape, a colour code, a `printf` format, or a brace of a placeholder.
static BREAK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?:033|x1[bB]|u001[bB]|e)\[[0-9;]*m?|\\[ntrb]|%[-+0,#]*[0-9]*(?:\.[0-9]+)?l*[dfsgiucnx]|[{}]")
        .expect("it is valid")
});

/// The words, pairs of neighbouring words or numbers, and marks of a program's literals.
#[derive(Debug, Clone, Default)]
pub struct Literals {
    stems: HashSet<String>,
    pairs: HashSet<(String, String)>,
    marks: HashSet<char>,
    /// The [`strokes`] of each line that is drawn and not written.
    pictures: HashSet<String>,
    /// They come from the source, and were not guessed from the output.
    pub is_from_source: bool,
}

impl Literals {
    /// Of a program's string literals; or, if there is no source, as far as its runs show them.
    pub fn of(strings: Option<&[String]>, runs: &[Run]) -> Self {
        strings.map_or_else(|| Self::guessed(runs), Self::in_source)
    }

    fn in_source(strings: &[String]) -> Self {
        let mut literals = Self { is_from_source: true, ..Self::default() };
        let lines = strings.iter().flat_map(|string| string.lines()).flat_map(|line| line.split("\\n"));
        literals.pictures = lines.filter(|line| is_drawn(line)).map(strokes).collect();
        for piece in strings.iter().flat_map(|string| BREAK.split(string)) {
            let mut before: Option<String> = None;
            let piece = piece.replace('’', "'").replace("\\'", "'");
            for token in tokens(&piece).filter(|token| token.kind != Kind::Blank) {
                if token.kind == Kind::Mark {
                    literals.marks.extend(token.text.chars());
                    continue;
                }
                let word = fold(token.text);
                literals.stems.insert(stem(&word).to_owned());
                literals.pairs.extend(before.replace(word.clone()).map(|before| (before, word)));
            }
        }
        literals
    }

    /// A word is taken for literal if every run prints it, or if any run does whose input cannot have made it. So
    /// `olleh` after `hello` is computed, and `palindrome` is not.
    fn guessed(runs: &[Run]) -> Self {
        let mut literals = Self::default();
        let mut in_every_run: Option<HashSet<String>> = None;
        for run in runs {
            let printed = || run.lines.iter().flat_map(|line| tokens(&line.text));
            let words: HashSet<String> =
                printed().filter(|token| token.kind == Kind::Word).map(|token| fold(token.text)).collect();
            let typed: Vec<String> = run.typed.iter().take(MOST_SOURCES).map(|line| fold(line)).collect();
            let is_made =
                |word: &str| run.was_given(word, usize::MAX) || typed.iter().any(|line| has_letters(line, word));
            let may_be_literal = |word: &&String| words.len() <= MOST_WORDS && !is_made(word);
            literals.stems.extend(words.iter().filter(may_be_literal).map(|word| stem(word).to_owned()));
            let marks = printed().filter(|token| token.kind == Kind::Mark);
            literals
                .marks
                .extend(marks.filter(|mark| !run.was_given(mark.text, usize::MAX)).flat_map(|it| it.text.chars()));
            in_every_run = Some(in_every_run.map_or_else(|| words.clone(), |so_far| &so_far & &words));
        }
        if runs.len() > 1 {
            literals.stems.extend(in_every_run.iter().flatten().map(|word| stem(word).to_owned()));
        }
        literals
    }

    /// Whether a literal has this folded word, in the singular or the plural.
    pub fn has_word(&self, word: &str) -> bool {
        self.stems.contains(stem(word))
    }

    /// Whether a literal has these two folded words or numbers side by side.
    pub fn has_pair(&self, first: &str, second: &str) -> bool {
        self.pairs.contains(&(first.to_owned(), second.to_owned()))
    }

    /// Whether a literal has this whole line as a part of a picture, as it has the `O   |` of a gallows.
    pub fn has_picture(&self, line: &str) -> bool {
        is_drawn(line) && self.pictures.contains(&strokes(line))
    }

    pub fn has_mark(&self, mark: &str) -> bool {
        mark.chars().all(|mark| self.marks.contains(&mark))
    }
}

/// Whether a line has no word, and at least as many marks as letters and digits.
fn is_drawn(line: &str) -> bool {
    let marks = line.chars().filter(|c| c.is_ascii_punctuation() && !".,!?".contains(*c)).count();
    let has_word = line.split(|c: char| !c.is_alphanumeric()).any(|word| word.chars().count() > 1);
    !has_word && marks > 0 && marks >= line.chars().filter(|c| c.is_alphanumeric()).count()
}

/// A line without its blanks, and without the backslashes that a source may have doubled.
fn strokes(line: &str) -> String {
    line.chars().filter(|c| !c.is_whitespace() && *c != '\\').collect()
}

/// A run with more different words than this prints data, so only the words of every run are taken for literal.
const MOST_WORDS: usize = 300;

/// The most typed lines that are searched for the letters of a printed word.
const MOST_SOURCES: usize = 50;

/// Whether `line` has every letter of `word`, as often as the word does.
fn has_letters(line: &str, word: &str) -> bool {
    line.len() <= 1000 && word.chars().all(|letter| word.matches(letter).count() <= line.matches(letter).count())
}
