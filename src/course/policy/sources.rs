//! The files of a policy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::course_file::CourseFile;
use super::file::{AddedEntry, FORMAT, PolicyFile, SHEET_NAME};
use super::location::SourceText;
use crate::model::results::Answers;
use crate::support::error::Result;
use crate::support::files::Key;
use crate::support::saved;

/// A policy's files, read but not checked.
pub(crate) struct PolicyFiles {
    pub(super) toml: SourceText,
    pub(super) file: PolicyFile,
    /// `overrides.csv`, and those that `sheets` names.
    pub(super) sheets: Vec<SourceText>,
    /// One for each `[[patch]]`.
    pub(super) diffs: Vec<SourceText>,
    pub course_file: Option<CourseFile>,
}

impl PolicyFiles {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(SourceText::read_if_any(path.into())?)
    }

    pub(super) fn of(toml: SourceText) -> Result<Self> {
        let path = &toml.path;
        let empty = toml.text.trim().is_empty();
        let file: PolicyFile = if empty { PolicyFile::default() } else { saved::parse_toml(path, &toml.text, FORMAT)? };
        let named = |name: &Spanned<String>| {
            let named = path.parent().unwrap_or(path).join(name.get_ref().replace('\\', "/"));
            if !named.is_file() {
                return Err((toml.at(name).error(format!("there is no file {}", named.display())))
                    .help("give its path from the folder that holds the policy"));
            }
            SourceText::read(named)
        };
        let diffs = file.patch.iter().map(|entry| named(&entry.file)).collect::<Result<_>>()?;
        let first = SourceText::read_if_any(path.with_file_name(SHEET_NAME));
        let others = file.sheets.iter().filter(|name| name.get_ref() != SHEET_NAME).map(named);
        let sheets = [first].into_iter().chain(others).collect::<Result<_>>()?;
        let course_file = file.course.as_ref().map(|name| CourseFile::read(&named(name)?.path)).transpose()?;
        Ok(Self { toml, file, sheets, diffs, course_file })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &SourceText> {
        [&self.toml]
            .into_iter()
            .chain(&self.sheets)
            .chain(&self.diffs)
            .chain(self.course_file.iter().map(|course_file| &course_file.source))
    }

    pub(super) fn added_path(&self, entry: &AddedEntry) -> PathBuf {
        self.toml.path.with_file_name(entry.path.get_ref().replace('\\', "/"))
    }

    /// A key of the `[[added]]` entries and of the roster's path, which both affect who is in the class.
    pub fn class_key(&self) -> String {
        let added: Vec<_> =
            self.file.added.iter().map(|one| (one.student.get_ref().text(), one.path.get_ref())).collect();
        Key::default().value(&(added, self.course_file.as_ref().map(|course_file| &course_file.roster))).finish()
    }

    /// Each answer by the id of its phrasing, with the file and line of its `[[answer]]`.
    pub fn answers(&self) -> Result<BTreeMap<String, (bool, String)>> {
        let mut all = BTreeMap::new();
        for entry in &self.file.answer {
            let place = self.toml.at(entry);
            let answers = entry.get_ref().answers().ok_or_else(|| {
                (place.error("this answer must name its question in one way"))
                    .help("write `question = \"ID\"` and `same = true`, or a line `same.ID = true` for each phrasing")
            })?;
            for (id, same) in answers {
                if all.insert(id.clone(), (same, place.name())).is_some_and(|(earlier, _)| earlier != same) {
                    let message = format!("the question `{id}` has the opposite answer above");
                    return Err(place.error(message).help("keep one of the two"));
                }
            }
        }
        Ok(all)
    }

    /// The answers alone.
    pub fn plain_answers(&self) -> Result<Answers> {
        Ok(self.answers()?.into_iter().map(|(id, (same, _))| (id, same)).collect())
    }

    /// The added work and the course's roster.
    pub fn class_paths(&self) -> impl Iterator<Item = PathBuf> {
        let added = self.file.added.iter().map(|entry| self.added_path(entry));
        added.chain(self.course_file.iter().filter_map(|course_file| course_file.roster.clone()))
    }

    /// Whether this is still the policy that an output folder noted as `key`.
    pub fn has_key(&self, key: &str) -> bool {
        // Version 0.1.0 noted the key that includes the course file.
        self.own_key() == key || self.key() == key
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
    let sources = PolicyFiles::read(path)?;
    let own = sources.all().map(|source| source.path.clone()).chain([super::seen::beside(path)]);
    Ok(own.chain(sources.class_paths()).collect())
}

/// The key of the policy at `path`, if there is one.
pub(crate) fn key_on_disk(path: &Path) -> Result<Option<String>> {
    let sources = PolicyFiles::read(path)?;
    Ok(sources.all().any(|source| !source.text.is_empty()).then(|| sources.key()))
}

/// The course file that the policy at `path` names, if there is a policy and it names one.
pub(crate) fn course_file_of(path: &Path) -> Result<Option<CourseFile>> {
    Ok(PolicyFiles::read(path)?.course_file)
}

/// The answers in the policy at `path`.
pub(crate) fn answers_of(path: &Path) -> Result<Answers> {
    PolicyFiles::read(path)?.plain_answers()
}
