//! Joins a submission with the files that the assignment gives, and finds those that it requires.

use std::collections::BTreeSet;
use std::path::Path;

use super::{elf, names, own};
use crate::languages::Language;
use crate::model::assignment::BuildSettings;
use crate::support::error::Result;
use crate::support::files::{self, File, Files, Key};

/// The most bytes of a submission's data files that are laid in each case's folder; the smallest files go first.
const MOST_DATA: usize = 8 << 20;

/// The files that are built.
#[derive(Clone, Default)]
pub struct Merged {
    pub files: Files,
    /// The names of the files that came from the assignment, and not from the student.
    pub ours: BTreeSet<String>,
    pub driver: BTreeSet<String>,
    /// The driver is one that we wrote for `.calls` cases, so it needs only some of the sources.
    pub is_for_calls: bool,
    /// The student's sources that equal a file in the assignment's `starter` folder.
    pub untouched: BTreeSet<String>,
    pub notes: Vec<String>,
    /// Says which required files are absent.
    pub missing: Option<String>,
}

impl Merged {
    /// A submission with nothing added.
    pub fn alone(submission: &Files) -> Self {
        let files = submission.iter().filter(|(name, _)| !names::is_litter(name));
        Self { files: files.map(|(name, file)| (name.clone(), file.clone())).collect(), ..Self::default() }
    }

    pub fn new(submission: &Files, settings: &BuildSettings, root: &Path) -> Result<Self> {
        let mut merged = Self::alone(submission);
        merged.find_required(settings);
        merged.find_untouched(root)?;
        for (name, file) in read(&settings.replace, root)? {
            merged.replace(name, file);
        }
        for (name, file) in read(&settings.supply, root)? {
            if merged.find(&name).or_else(|| merged.header_like(&name)).is_none() {
                merged.add(name, file);
            }
        }
        for (name, file) in read(&settings.driver, root)? {
            merged.driver.insert(name.clone());
            merged.add(name, file);
        }
        Ok(merged)
    }

    /// Adds all that a build depends on to `key`.
    pub fn add_to(&self, key: Key) -> Key {
        key.files(&self.files).value(&(&self.ours, &self.driver, &self.untouched))
    }

    /// The likeliest file of that name, in any folder and letter case.
    pub fn find(&self, wanted: &str) -> Option<&str> {
        let named = self.files.keys().map(String::as_str).filter(|name| names::same_base(name, wanted));
        named.min_by_key(|name| {
            (self.untouched.contains(*name), names::doubt(name), !names::ends_with(name, wanted), names::depth(name))
        })
    }

    /// The student's header that differs from `wanted` only in its extension, as `Board.h` does from `Board.hpp`.
    pub fn header_like(&self, wanted: &str) -> Option<&str> {
        // A file of templates, such as `Board.tpp`, stands in for no header.
        let is_header = |name: &str| names::has_extension(name, &["h", "hpp", "hh", "hxx"]);
        let own = self.files.keys().map(String::as_str).filter(|name| !self.ours.contains(*name));
        let alike = own.filter(|name| is_header(wanted) && is_header(name) && names::same_stem(name, wanted));
        alike.min_by_key(|name| (names::doubt(name), names::depth(name)))
    }

    /// The names of the sources in `language`.
    pub fn sources(&self, language: Language) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(move |name| Language::of(name) == Some(language))
    }

    /// The names of the sources in `language` that the student handed in.
    pub fn own_sources(&self, language: Language) -> impl Iterator<Item = &str> {
        self.sources(language).filter(|name| !self.ours.contains(*name))
    }

    /// The data files that a program may want to open. Those in the same folder as `main` are also copied to the top
    /// folder, since the program runs there.
    pub fn data(&self, main: &str) -> Files {
        const NOT_DATA: [&str; 12] =
            ["pdf", "doc", "docx", "odt", "pptx", "zip", "gz", "mp4", "mov", "exe", "dll", "a"];
        let mut found: Vec<_> = self.files.iter().collect();
        found.retain(|(name, file)| {
            let code = *name == main || names::is_source(name) || names::is_makefile(name);
            !code && !names::has_extension(name, &NOT_DATA) && !elf::is_machine_code(&file.bytes)
        });
        found.sort_by_key(|(name, file)| (!self.ours.contains(*name), file.bytes.len()));
        let mut total = 0;
        found.retain(|(name, file)| {
            total += file.bytes.len();
            total <= MOST_DATA || self.ours.contains(*name)
        });
        let mut data: Files = found.iter().map(|&(name, file)| (name.clone(), file.clone())).collect();
        for (name, file) in found {
            if let Some(short) = name.strip_prefix(names::folder(main)).filter(|short| is_free(&data, short)) {
                data.insert(short.into(), file.clone());
            }
        }
        data
    }

    fn add(&mut self, name: String, file: File) {
        self.files.retain(|other, _| !files::collide(other, &name));
        self.ours.insert(name.clone());
        self.files.insert(name, file);
    }

    fn replace(&mut self, name: String, file: File) {
        let theirs = self.files.keys().filter(|other| names::same_base(other, &name) && !self.ours.contains(*other));
        let theirs: Vec<String> = theirs.cloned().collect();
        for other in &theirs {
            if self.files[other].text() != file.text() {
                self.notes.push(format!("{other} was replaced by the assignment's own."));
            }
            self.add(other.clone(), file.clone());
        }
        // If the student has this source somewhere else, adding ours would compile it twice.
        let found_anywhere = names::is_source(&name) && !is_imported_by_path(&name);
        if theirs.is_empty() || !found_anywhere {
            self.add(name, file);
        }
    }

    fn find_required(&mut self, settings: &BuildSettings) {
        let mut absent = Vec::new();
        for wanted in &settings.require {
            let Some(found) = self.find(wanted).map(String::from) else {
                absent.push(wanted);
                continue;
            };
            // A custom command, or a driver's `import` or `mod`, needs the file at exactly the required path.
            let driven = !settings.driver.is_empty() && is_imported_by_path(wanted);
            if (own::applies(settings) || driven) && is_free(&self.files, wanted) {
                self.files.insert(wanted.clone(), self.files[&found].clone());
            } else if names::base(&found) == names::base(wanted) {
                continue;
            }
            self.notes.push(format!("{found} was taken for {wanted}."));
        }
        self.missing = (!absent.is_empty()).then(|| {
            let (absent, held) = (names::list(absent), names::list(self.files.keys()));
            format!("The submission lacks {absent}, which the assignment requires. It holds {held}.")
        });
    }

    fn find_untouched(&mut self, root: &Path) -> Result<()> {
        let sources: Vec<_> = self.files.iter().filter(|(name, _)| Language::of(name).is_some()).collect();
        if sources.len() > 1 && root.join("starter").is_dir() {
            let starter = files::read(&root.join("starter"))?;
            let starter: Vec<String> =
                starter.iter().filter(|(name, _)| names::is_source(name)).map(|(_, file)| file.text()).collect();
            let same = sources.into_iter().filter(|(_, file)| starter.contains(&file.text()));
            self.untouched = same.map(|(name, _)| name.clone()).collect();
        }
        Ok(())
    }
}

pub(super) fn read(paths: &[String], root: &Path) -> Result<Files> {
    let mut all = Files::new();
    for path in paths {
        all.extend(files::read(&root.join(path))?);
    }
    Ok(all)
}

fn is_imported_by_path(name: &str) -> bool {
    Language::of(name).is_some_and(|language| language.about().imports_by_path)
}

fn is_free(files: &Files, name: &str) -> bool {
    !files.keys().any(|other| files::collide(other, name))
}
