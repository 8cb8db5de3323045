//! The text of a policy's file, and locations in it for messages.

use std::fmt::Display;
use std::path::PathBuf;

use toml::Spanned;

use crate::course::intake::table::{Row, Table};
use crate::support::error::{Error, Result};
use crate::support::saved;

/// A file of the policy, with its text.
pub(super) struct SourceText {
    pub path: PathBuf,
    pub text: String,
    /// A warning, if the file was read in a legacy encoding.
    pub encoding_warning: Option<String>,
}

/// A place in a file of the policy.
#[derive(Clone, Copy)]
pub(super) enum PolicyLocation<'a> {
    Byte(&'a SourceText, usize),
    Row(&'a Table, &'a Row),
}

impl SourceText {
    /// Reads the file, or gives an empty text if it does not exist.
    pub fn read_if_any(path: PathBuf) -> Result<Self> {
        if path.exists() { Self::read(path) } else { Ok(Self::of(path, "")) }
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        let bytes = saved::read_bytes(&path)?;
        let (text, encoding_warning) = (saved::decode(&bytes), saved::encoding_warning(&path, saved::encoding(&bytes)));
        Ok(Self { path, text, encoding_warning })
    }

    /// `text`, as if the file at `path` held it.
    pub fn of(path: PathBuf, text: &str) -> Self {
        Self { path, text: text.into(), encoding_warning: None }
    }

    pub fn at<T>(&self, value: &Spanned<T>) -> PolicyLocation<'_> {
        PolicyLocation::Byte(self, value.span().start)
    }
}

impl PolicyLocation<'_> {
    pub fn error(self, message: impl Display) -> Error {
        match self {
            Self::Byte(source, offset) => Error::at(&source.path, &source.text, offset, message),
            Self::Row(table, row) => table.error_in(row, message),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Byte(source, offset) => {
                let line = source.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
                format!("{}:{line}", source.path.display())
            }
            Self::Row(table, _) => table.path.display().to_string(),
        }
    }
}
