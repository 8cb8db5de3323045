//! What a line of a `.calls` case gives.

use std::fmt;

/// What came of one call or statement. It travels apart from what the program prints.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CallResult {
    /// A statement, or a call of a `void` function, ran to its end.
    Done,
    /// A value, in the notation that the judge's `compare::returned` reads.
    Returned(String),
    /// `Kind < Base: message`, and the `FILE:LINE` at which it was thrown.
    Threw { what: String, place: Option<String> },
    /// The line could not be run to its end; the sentence says why.
    Failed(String),
}

impl CallResult {
    /// What was thrown, without the kinds that it derives from: `KeyError: 3` for `KeyError < LookupError: 3`.
    pub fn exception(what: &str) -> String {
        let (kinds, message) = what.split_once(": ").unwrap_or((what, ""));
        let kind = kinds.split(" < ").next().unwrap_or(kinds);
        if message.is_empty() { kind.into() } else { format!("{kind}: {message}") }
    }

    /// The keyword that marks this result in a snapshot, and the text that follows the keyword.
    pub fn parts(&self) -> (&'static str, &str) {
        match self {
            Self::Done => ("done", ""),
            Self::Returned(value) => ("returned", value),
            Self::Threw { what, .. } => ("threw", what),
            Self::Failed(why) => ("broke", why),
        }
    }

    /// The reverse of [`Self::parts`].
    pub fn of_parts(word: &str, text: String) -> Option<Self> {
        Some(match word {
            "done" => Self::Done,
            "returned" => Self::Returned(text),
            "threw" => Self::Threw { what: text, place: None },
            "broke" => Self::Failed(text),
            _ => return None,
        })
    }

    /// The line that a report shows beside the expected result. It leaves out why a call failed, since the mistake's
    /// summary says that.
    pub fn in_frame(&self) -> String {
        if matches!(self, Self::Failed(_)) {
            "gave no result".into()
        } else {
            crate::support::escape::line(&self.to_string())
        }
    }

    /// Where it was thrown. A snapshot leaves that out, since it moves with every edit of the reference.
    pub fn place_mut(&mut self) -> Option<&mut Option<String>> {
        if let Self::Threw { place, .. } = self { Some(place) } else { None }
    }

    /// Whether it holds an object of which nothing but the type is known, so that it cannot be compared.
    pub fn is_opaque(&self) -> bool {
        let Self::Returned(value) = self else { return false };
        let (mut quote, mut escaped) = (None, false);
        value.chars().any(|c| {
            match (quote, c) {
                _ if std::mem::take(&mut escaped) => {}
                (Some(_), '\\') => escaped = true,
                (Some(open), _) if open == c => quote = None,
                (None, '"' | '\'') => quote = Some(c),
                _ => {}
            }
            quote.is_none() && c == '<'
        })
    }
}

impl fmt::Display for CallResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Done => f.write_str("returned nothing"),
            Self::Returned(value) => write!(f, "returned {value}"),
            Self::Threw { what, .. } => write!(f, "threw {}", Self::exception(what)),
            Self::Failed(why) => f.write_str(why),
        }
    }
}
