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
}

/// A place in a file of the policy.
#[derive(Clone, Copy)]
pub(super) enum PolicyLocation<'a> {
    Byte(&'a SourceText, usize),
    Row(&'a Table, &'a Row),
}

impl SourceText {
    /// A file that is not there is empty.
    pub fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { text: if path.exists() { saved::read(&path)? } else { String::new() }, path })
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
