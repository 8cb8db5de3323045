//! Two kinds of value in `assignment.toml`: a name that knows its line, and a regular expression.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use regex::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::Spanned;

/// Text that remembers where it stands in its file, so that a mistake can be shown there.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Name(#[schemars(with = "String")] Spanned<String>);

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Name {
    pub fn as_str(&self) -> &str {
        self.0.get_ref()
    }

    /// A name for `what`, located at its first occurrence in `text`. Use this to report a mistake in a value that was
    /// parsed without its position.
    pub fn found_in(text: &str, what: &str) -> Self {
        let offset = text.find(what).unwrap_or(0);
        Self(Spanned::new(offset..offset, what.to_owned()))
    }

    /// A name with the given text, and the same position in the file as this one.
    pub fn renamed(&self, text: &str) -> Self {
        Self(Spanned::new(self.0.span(), text.to_owned()))
    }

    /// Its byte offset in the file.
    pub fn offset(&self) -> usize {
        self.0.span().start
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(Spanned::new(0..0, text.to_owned()))
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl Deref for Name {
    type Target = str;
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self)
    }
}

/// A regular expression that ignores letter case.
#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, regex::Error> {
        RegexBuilder::new(pattern).case_insensitive(true).build().map(Self)
    }
}

impl Deref for Pattern {
    type Target = Regex;
    fn deref(&self) -> &Regex {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(from)?).map_err(|cause| {
            let cause = cause.to_string();
            let cause = cause.lines().last().unwrap_or("").trim_start_matches("error: ");
            de::Error::custom(format!("this is not a regular expression ({cause}); write `\\(` for a plain `(`"))
        })
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl JsonSchema for Pattern {
    fn schema_name() -> Cow<'static, str> {
        "Pattern".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "description": "A regular expression; letter case is ignored."})
    }
}
