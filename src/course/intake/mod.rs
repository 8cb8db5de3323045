//! Takes in what was handed in: one submission, a folder of them, or an LMS's download.
//!
//! A class is only listed. The content of an entry is read when it is opened, so memory does not grow with the class.

#[cfg(feature = "cli")]
mod added;
#[cfg_attr(not(feature = "archives"), path = "without_archives.rs")]
mod archive;
#[cfg(feature = "cli")]
mod download;
mod gather;
#[cfg(feature = "cli")]
pub(crate) mod identity;
#[cfg(feature = "cli")]
pub mod lms;
#[cfg(feature = "cli")]
pub(crate) mod matching;
mod names;
mod node;
#[cfg(feature = "cli")]
pub(crate) mod people;
#[cfg(feature = "cli")]
mod roster;
#[cfg(feature = "cli")]
pub mod table;

use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use names::is_by_product;
pub(crate) use names::{is_source, person_key};
#[cfg(feature = "cli")]
pub use roster::{Roster, roster};

use crate::model::results::{Ignored, Student};
use crate::support::error::{Error, Result};
use crate::support::files::{Files, Key};
use node::Node;

/// The most folders that may lie within each other.
const DEEPEST: usize = 32;

/// The files of one submission.
#[derive(Debug, Clone)]
pub struct Opened {
    /// The files, or why there are none: a problem of this student alone.
    pub files: std::result::Result<Files, String>,
    /// What was unpacked, renamed or left out.
    pub notes: Vec<String>,
}

impl Opened {
    /// Changes whenever the files that were handed in change.
    pub(crate) fn files_key(&self) -> String {
        match &self.files {
            Ok(files) => Key::default().files(files).finish(),
            Err(reason) => Key::default().part(reason).finish(),
        }
    }
}

/// Who handed in, and what else the download holds.
#[derive(Debug, Clone, Default)]
pub struct Class {
    /// Sorted by id.
    pub entries: Vec<Entry>,
    pub ignored: Vec<Ignored>,
    /// The files and folders of a download whose names do not have the LMS's form.
    strays: Vec<Node>,
}

/// What one student handed in, not yet read.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub id: String,
    pub student: Student,
    /// Files and folders, newest first. A folder with an empty name stands for its content.
    parts: Vec<Node>,
    /// Canvas may have added a suffix such as `-1` to the names of files that were uploaded again.
    suffixed: bool,
    notes: Vec<String>,
    /// Their earlier attempts that have files, the oldest first.
    pub earlier: Vec<Entry>,
}

impl Entry {
    /// All their attempts, the oldest first.
    pub fn attempts(&self) -> Vec<&Self> {
        self.earlier.iter().chain([self]).collect()
    }

    /// Reads the files. `expected_names` are those that the assignment asks for.
    ///
    /// An `Err` is not the student's doing: the download cannot be read, or the disk is full.
    pub fn open(&self, expected_names: &[String]) -> Result<Opened> {
        let mut notes = self.notes.clone();
        let files = match gather::files(self, expected_names, &mut notes) {
            Ok(files) => Ok(files),
            Err(IntakeError::Theirs(reason)) => Err(reason),
            Err(IntakeError::Ours(error)) => return Err(error),
        };
        Ok(Opened { files, notes })
    }
}

/// Opens one submission: a folder, a source file, an archive or an executable.
pub fn submission(path: &Path, expected_names: &[String]) -> Result<Opened> {
    Entry { parts: vec![Node::named_by_user(path)?.into_part()], ..Entry::default() }.open(expected_names)
}

/// The id of the submission at `path`: a folder's name, or a file's without its extension.
pub fn id_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = names::decode(path.file_name().or(whole.file_name()).unwrap_or_default().as_encoded_bytes());
    if path.is_dir() { name } else { names::stem(&name).to_owned() }
}

/// Lists a class: a folder or archive whose children are submissions, or an LMS's download.
#[cfg(feature = "cli")]
pub fn class(path: &Path) -> Result<Class> {
    class_without(path, &[])
}

/// Like [`class`], as if the files and folders `skip` were not there. They are given as canonical paths.
#[cfg(feature = "cli")]
pub fn class_without(path: &Path, skip: &[PathBuf]) -> Result<Class> {
    let mut class = download::list(path, skip)?;
    class.entries.sort_by(|a, b| a.id.cmp(&b.id));
    class.ignored.sort_by(|a, b| a.file.cmp(&b.file));
    if class.entries.is_empty() {
        return Err(Error::input(format!("{} holds no submission", path.display()))
            .help("name the LMS's download, or a folder with one file, folder or archive for each student"));
    }
    Ok(class)
}

impl Class {
    fn ignore(&mut self, file: &str, reason: impl Into<String>) {
        self.ignored.push(Ignored { file: file.into(), reason: reason.into() });
    }

    fn stray(&mut self, node: &Node, lms: &str) {
        self.ignore(&node.name, format!("not named as {lms} names a submission, so it belongs to no student"));
        self.strays.push(node.clone());
    }

    /// Adds one student's attempts, which come oldest first. The last one with files is the entry, so a later comment
    /// without files does not replace the work.
    fn add_attempts(&mut self, mut attempts: Vec<Entry>) {
        let last = attempts.iter().rposition(|attempt| !attempt.parts.is_empty());
        let Some(last) = last.or(attempts.len().checked_sub(1)) else { return };
        let mut entry = attempts.remove(last);
        for attempt in attempts {
            let which = if attempt.parts.is_empty() { "an attempt without files" } else { "an earlier attempt" };
            attempt.student.came_as.iter().for_each(|file| self.ignore(file, format!("{which} of {}", entry.id)));
            entry.student.name = entry.student.name.or(attempt.student.name.clone());
            entry.earlier.extend((!attempt.parts.is_empty()).then_some(attempt));
        }
        self.entries.push(entry);
    }
}

/// Why something could not be read.
#[derive(Debug, Clone)]
enum IntakeError {
    /// The fault lies in what was handed in.
    Theirs(String),
    Ours(Error),
}

impl From<Error> for IntakeError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

impl IntakeError {
    /// Converts this to an error for the instructor. Use it when the unreadable file is the download itself, and not a
    /// student's.
    fn in_download(self) -> Error {
        match self {
            Self::Theirs(reason) => Error::input(reason).help("download it again, or unpack it and name the folder"),
            Self::Ours(error) => error,
        }
    }
}
