//! The folder that is imported.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::build::names;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{File, Files};
use crate::support::saved;

/// The most files in a folder of tests.
const MOST_FILES: usize = 20_000;

/// A folder of tests, and the paths of its files.
pub struct Folder {
    pub root: PathBuf,
    pub names: BTreeSet<String>,
    /// What [`Self::sources`] and [`Self::yaml`] have read.
    sources: OnceCell<Files>,
    documents: RefCell<BTreeMap<String, Yaml>>,
}

impl Folder {
    pub fn read(root: &Path) -> Result<Self> {
        let is_litter = |name: &str| {
            let of_tools = ["__MACOSX", "__pycache__", "Thumbs.db", "node_modules", "site-packages"];
            name.starts_with('.') && name != ".github" || of_tools.contains(&name)
        };
        let mut names = BTreeSet::new();
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())) {
            let leads_nowhere =
                |cause: &walkdir::Error| cause.depth() > 0 && cause.path().is_some_and(Path::is_symlink);
            if entry.as_ref().is_err_and(leads_nowhere) {
                continue;
            }
            let entry = entry.reading(root)?;
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
            names.extend(entry.file_type().is_file().then(|| name.to_str()).flatten().map(String::from));
            if names.len() > MOST_FILES {
                return Err(Error::input(format!("{} holds more than {MOST_FILES} files", root.display()))
                    .help("name the folder of one exercise's tests"));
            }
        }
        Ok(Self { root: root.into(), names, sources: OnceCell::new(), documents: RefCell::default() })
    }

    pub fn text(&self, name: &str) -> Result<String> {
        saved::read(&self.root.join(name))
    }

    pub fn file(&self, name: &str) -> Result<File> {
        saved::read_bytes(&self.root.join(name)).map(File::new)
    }

    pub fn files<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<Files> {
        names.into_iter().map(|name| Ok((name.clone(), self.file(name)?))).collect()
    }

    /// The files of this name, in any folder.
    pub fn called<'a>(&'a self, base: &'a str) -> impl Iterator<Item = &'a String> {
        self.names.iter().filter(move |name| names::base(name) == base)
    }

    /// A YAML file's content; null if there is no such file.
    pub fn yaml(&self, name: &str) -> Result<Yaml> {
        if !self.names.contains(name) {
            return Ok(Yaml::Null);
        }
        if let Some(known) = self.documents.borrow().get(name) {
            return Ok(known.clone());
        }
        let documents = YamlLoader::load_from_str(&self.text(name)?).map_err(|cause| {
            Error::input(format!("{} is not YAML: {cause}", self.root.join(name).display())).help("correct that line")
        })?;
        let first = documents.into_iter().next().unwrap_or(Yaml::Null);
        Ok(self.documents.borrow_mut().entry(name.into()).or_insert(first).clone())
    }

    /// Whether a path leads into the copy of a library.
    pub fn is_of_library(name: &str) -> bool {
        const LIBRARIES: [&str; 8] =
            ["googletest", "googlemock", "gtest", "catch2", "_deps", "third_party", "vendor", "extern"];
        let mut folders = names::folder(name).split('/').map(str::to_lowercase);
        folders.any(|folder| LIBRARIES.iter().any(|library| folder.starts_with(library)))
    }

    /// Whether a file is neither UTF-8 nor marked with its encoding, so that [`Self::text`] must guess.
    pub fn has_unknown_encoding(&self, name: &str) -> bool {
        let is_marked = |bytes: &[u8]| bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        self.file(name).is_ok_and(|file| str::from_utf8(&file.bytes).is_err() && !is_marked(&file.bytes))
    }

    /// Its source files, but for what a build made and the libraries that it keeps a copy of.
    pub fn sources(&self) -> Result<Files> {
        if let Some(known) = self.sources.get() {
            return Ok(known.clone());
        }
        let is_made = |name: &str| names::is_litter(name.trim_start_matches(".github/"));
        let is_own = |name: &&String| names::is_source(name) && !is_made(name) && !Self::is_of_library(name);
        let sources = self.files(self.names.iter().filter(is_own))?;
        Ok(self.sources.get_or_init(|| sources).clone())
    }
}

/// Whether `text` has `word`, and not as a part of a longer name.
pub fn mentions(text: &str, word: &str) -> bool {
    let is_of_name = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = |(at, _)| !text[..at].ends_with(is_of_name) && !text[at + word.len()..].starts_with(is_of_name);
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}
