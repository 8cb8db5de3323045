//! The files of a policy, and places in them.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::file::{FORMAT, PolicyFile};
use crate::course::intake::table::{Row, Table};
use crate::support::error::{Error, Result};
use crate::support::files::Key;
use crate::support::saved;

/// A file of the policy, with its text.
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A place in a file of the policy.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Byte(&'a Source, usize),
    Row(&'a Table, &'a Row),
}

impl Source {
    /// A file that is not there is empty.
    fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { text: if path.exists() { saved::read(&path)? } else { String::new() }, path })
    }

    pub fn at<T>(&self, value: &Spanned<T>) -> Place<'_> {
        Place::Byte(self, value.span().start)
    }
}

impl Place<'_> {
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

/// A policy's files, read but not checked.
pub(super) struct Sources {
    pub toml: Source,
    pub file: PolicyFile,
    /// `overrides.csv`, and those that `sheets` names.
    pub sheets: Vec<Source>,
    /// One for each `[[patch]]`.
    pub diffs: Vec<Source>,
    pub shared: Option<super::Shared>,
}

impl Sources {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(Source::read(path.into())?)
    }

    pub fn of(toml: Source) -> Result<Self> {
        let path = &toml.path;
        let empty = toml.text.trim().is_empty();
        let file: PolicyFile = if empty { PolicyFile::default() } else { saved::parse_toml(path, &toml.text, FORMAT)? };
        let named = |name: &Spanned<String>| {
            let named = path.parent().unwrap_or(path).join(name.get_ref().replace('\\', "/"));
            if !named.is_file() {
                return Err((toml.at(name).error(format!("there is no file {}", named.display())))
                    .help("give its path from the folder that holds the policy"));
            }
            Source::read(named)
        };
        let diffs = file.patch.iter().map(|entry| named(&entry.file)).collect::<Result<_>>()?;
        let first = Source::read(path.with_file_name(super::SHEET_NAME));
        let others = file.sheets.iter().filter(|name| name.get_ref() != super::SHEET_NAME).map(named);
        let sheets = [first].into_iter().chain(others).collect::<Result<_>>()?;
        let shared = file.course.as_ref().map(|name| super::Shared::read(&named(name)?.path)).transpose()?;
        Ok(Self { toml, file, sheets, diffs, shared })
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> {
        [&self.toml]
            .into_iter()
            .chain(&self.sheets)
            .chain(&self.diffs)
            .chain(self.shared.iter().map(|shared| &shared.source))
    }

    pub fn key(&self) -> String {
        self.all().fold(Key::default(), |key, source| key.part(&source.text)).finish()
    }

    /// Like [`Self::key`], without the course file. Much of that file bears only on the term's totals.
    pub fn own_key(&self) -> String {
        let own = [&self.toml].into_iter().chain(&self.sheets).chain(&self.diffs);
        own.fold(Key::default(), |key, source| key.part(&source.text)).finish()
    }
}

/// The files that belong to the policy at `path`, whether or not they exist.
pub(crate) fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let sources = Sources::read(path)?;
    let added = sources.file.added.iter().map(|entry| sources.added_path(entry));
    let others = added.chain(sources.shared.iter().filter_map(|shared| shared.roster.clone()));
    Ok(sources.all().map(|source| source.path.clone()).chain([super::seen::beside(path)]).chain(others).collect())
}

/// Whether the policy at `path` is still the one that an output folder noted as `key`.
pub(crate) fn has_key(path: &Path, key: &str) -> Result<bool> {
    let sources = Sources::read(path)?;
    // Version 0.1.0 noted the key that includes the course file.
    Ok(sources.own_key() == key || sources.key() == key)
}

/// The key of the policy at `path`, if there is one.
pub(crate) fn key_on_disk(path: &Path) -> Result<Option<String>> {
    let sources = Sources::read(path)?;
    Ok(sources.all().any(|source| !source.text.is_empty()).then(|| sources.key()))
}
