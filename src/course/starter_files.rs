//! Stores handed-in files that were not built, so that staff can read them, and tells a student's own work from starter
//! code.

use std::collections::HashSet;

use super::intake::is_source;
use crate::model::assignment::Assignment;
use crate::model::results::Detail;
use crate::support::files::{self, File, Files, Key};

/// The most bytes of text that are stored beside the sources.
const STORED: usize = 1 << 20;

/// The files that students were given, each as its [`content`] key.
pub(crate) struct StarterFiles(HashSet<String>);

/// A key of a file's text. It ignores line ends, which an editor may change in a file that the student did not edit.
fn content(file: &File) -> String {
    Key::default().part(file.text().trim_end()).finish()
}

impl StarterFiles {
    pub fn of(assignment: &Assignment) -> Self {
        let build = &assignment.build;
        let named = [&build.supply, &build.replace, &build.driver].into_iter().flatten().map(String::as_str);
        let read = named.chain(["starter"]).filter_map(|path| files::read(&assignment.root.join(path)).ok());
        Self(read.flat_map(Files::into_values).map(|file| content(&file)).collect())
    }

    /// A key that changes when any starter file does.
    pub fn key(&self) -> String {
        Key::default().value(&self.0.iter().collect::<std::collections::BTreeSet<_>>()).finish()
    }

    /// Stores in `detail` the files that were handed in but not built as they are, and a key of the student's own
    /// sources.
    pub fn keep(&self, files: &Files, detail: &mut Detail) {
        let mut room = STORED;
        for (name, file) in files {
            let is_text = file.bytes.len() <= STORED && !file.text().contains('\0') && !file.bytes.starts_with(b"%PDF");
            let text = is_text.then(|| file.text());
            let renamed = detail.result.misnamed.iter().any(|one| one.taken && one.file == *name);
            let shown = match detail.sources.get(name) {
                built if renamed || built.is_some() && built == text.as_ref() => continue,
                Some(_) => format!("{name}, as handed in"),
                None => name.clone(),
            };
            let text = text.filter(|text| room.checked_sub(text.len()).map(|left| room = left).is_some());
            detail.unbuilt.insert(shown, text);
        }
        let is_own = |(name, file): &(&String, &File)| {
            is_source(name.trim_end_matches(".txt"))
                && !file.bytes.trim_ascii().is_empty()
                && !self.0.contains(&content(file))
        };
        let mut own: Vec<&[u8]> = files.iter().filter(is_own).map(|(_, file)| &*file.bytes).collect();
        own.sort_unstable();
        detail.result.work_key = (!own.is_empty()).then(|| own.into_iter().fold(Key::default(), Key::part).finish());
    }
}
