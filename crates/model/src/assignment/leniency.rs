//! What may differ from the reference at no cost.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::Pattern;

/// One kind of difference that costs nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Lenience {
    /// No difference is free. Every byte counts.
    Exact,
    /// Blanks, line breaks and blank lines between words and numbers.
    Spacing,
    /// Only blanks at the ends of lines, and blank lines at the end. Indentation and line breaks count.
    LineEnds,
    /// The order of the lines in a step.
    AnyOrder,
    /// Letter case.
    Case,
    /// Everything except words and numbers. A number keeps its sign and its decimal point.
    Punctuation,
    /// The numbers in a text. Use this if another criterion checks them.
    Numbers,
    /// Words before a message on its line, such as "Error:".
    Prefix,
    /// Other symbols in a grid, or up to two rows or columns cut off, if the run's first grid is already drawn that
    /// way.
    Symbols,
    /// The exit code, which the aspect `exit` would otherwise check.
    ExitCode,
}

/// All the leniency of one criterion.
#[derive(Debug, Clone, Copy, Default)]
pub struct Leniency<'a> {
    /// The `leniency` list is empty, or contains `exact`.
    pub exact: bool,
    pub exit_code: bool,
    pub spacing: bool,
    pub line_ends: bool,
    pub any_order: bool,
    pub case: bool,
    pub punctuation: bool,
    pub numbers: bool,
    pub prefix: bool,
    pub symbols: bool,
    pub tolerance: Option<f64>,
    pub wildcards: &'a [Wildcard],
}

impl Leniency<'_> {
    pub fn of(chosen: &[Lenience]) -> Self {
        Self {
            exact: chosen.is_empty() || chosen.contains(&Lenience::Exact),
            exit_code: chosen.contains(&Lenience::ExitCode),
            spacing: chosen.contains(&Lenience::Spacing),
            line_ends: chosen.contains(&Lenience::LineEnds),
            any_order: chosen.contains(&Lenience::AnyOrder),
            case: chosen.contains(&Lenience::Case),
            punctuation: chosen.contains(&Lenience::Punctuation),
            numbers: chosen.contains(&Lenience::Numbers),
            prefix: chosen.contains(&Lenience::Prefix),
            symbols: chosen.contains(&Lenience::Symbols),
            ..Self::default()
        }
    }
}

/// A phrase in which `[..]` stands for any text within the line.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String", inline)]
pub struct Wildcard {
    pattern: Pattern,
    phrase: String,
}

impl Wildcard {
    pub fn new(phrase: &str) -> Result<Self, String> {
        let words = |part: &str| part.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"[ \t]*");
        let parts: Vec<String> = phrase.split("[..]").map(words).collect();
        if parts.len() < 2 || parts.iter().all(String::is_empty) {
            return Err("a wildcard is some text with `[..]` in it, such as \"Today is [..]\"".into());
        }
        let rest = if parts.last().is_some_and(String::is_empty) { "(?m:$)" } else { "" };
        let pattern = Pattern::new(&(parts.join("(.*?)") + rest)).map_err(|cause| cause.to_string())?;
        Ok(Self { pattern, phrase: phrase.to_owned() })
    }

    /// The byte ranges of `line` that each `[..]` matches. The list is empty if the phrase does not match.
    pub fn gaps(&self, line: &str) -> Vec<std::ops::Range<usize>> {
        self.pattern.captures(line).iter().flat_map(|all| all.iter().skip(1).flatten()).map(|gap| gap.range()).collect()
    }

    /// `text` with each stretch that fits the phrase replaced by the phrase itself.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.pattern.replace_all(text, regex::NoExpand(&self.phrase))
    }
}

impl<'de> Deserialize<'de> for Wildcard {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}
