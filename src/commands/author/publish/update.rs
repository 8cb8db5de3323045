//! Writes the students' copy over an earlier one. A list in the copy says which files `publish` wrote. Those that the
//! new copy lacks are removed, since they may belong to a case that is hidden now. All other files stay.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::HEADING;
use super::layout::{self, ASSIGNMENT, HOME, WORKFLOW};
use crate::model::assignment::FILE_NAME;
use crate::support::error::{Context, Error, Result};
use crate::support::escape::first_few;
use crate::support::files::{self, File, Files, Key};
use crate::support::saved;

const FORMAT: u32 = 1;
const MOST_NAMED: usize = 8;

/// The files of a copy.
pub struct Contents {
    /// These are always written.
    pub ours: Files,
    /// These are left alone once someone has changed them: the README, the workflow and the starter code.
    pub editable: Files,
}

/// What `publish` wrote.
#[derive(Default, Serialize, Deserialize)]
struct Listing {
    format: u32,
    is_repository: bool,
    ours: Vec<String>,
    /// Each with a hash of what was written.
    editable: BTreeMap<String, String>,
}

/// The folder that takes the copy, and what an earlier `publish` left there.
pub struct Destination {
    folder: PathBuf,
    earlier: Listing,
}

fn hash(bytes: &[u8]) -> String {
    Key::default().part(saved::decode(bytes)).finish()
}

impl Destination {
    /// Opens the folder and reads the list of an earlier copy. `wants_repository` is true if the user asked for a
    /// workflow. A folder that was published as a repository stays one even if it is false.
    pub fn open(folder: &Path, wants_repository: bool) -> Result<Self> {
        let path = listing_path(folder);
        let earlier: Listing = if path.exists() {
            saved::parse_toml(&path, &saved::read(&path)?, FORMAT)?
        } else {
            Listing { is_repository: wants_repository, ..Listing::default() }
        };
        if wants_repository && folder.join(FILE_NAME).exists() && !(path.exists() && earlier.is_repository) {
            return Err(Error::input(format!(
                "{} holds an assignment, and is no students' repository",
                folder.display()
            ))
            .help("name the repository that students start from, or a new folder"));
        }
        Ok(Self { folder: folder.into(), earlier })
    }

    pub fn is_repository(&self) -> bool {
        self.earlier.is_repository
    }

    /// The files that name the wheel, as they are now.
    pub fn wheel(&self) -> Result<Files> {
        let read = |name: &String| Ok((name.clone(), File::new(saved::read_bytes(&self.path(name)?)?)));
        self.earlier.ours.iter().filter(|name| layout::is_of_wheel(name)).map(read).collect()
    }

    /// Writes the copy, and returns what the user should know.
    pub fn write(&self, Contents { ours, editable }: Contents) -> Result<Vec<String>> {
        self.refuse_foreign_files(&ours)?;
        let mut listing = Listing {
            format: FORMAT,
            is_repository: self.is_repository(),
            ours: ours.keys().cloned().collect(),
            editable: BTreeMap::new(),
        };
        let (mut written, mut kept) = (ours, Vec::new());
        for (name, file) in editable {
            let is_current = fs::read(self.path(&name)?).is_ok_and(|bytes| hash(&bytes) == hash(&file.bytes));
            if is_current || !self.is_changed(&name)? {
                listing.editable.insert(name.clone(), hash(&file.bytes));
                written.insert(name, file);
            } else {
                listing.editable.extend(self.earlier.editable.get(&name).map(|hash| (name.clone(), hash.clone())));
                kept.push(name);
            }
        }
        let mut stale: Vec<&String> = self.earlier.ours.iter().collect();
        for name in self.earlier.editable.keys() {
            stale.extend((!self.is_changed(name)?).then_some(name));
        }
        stale.retain(|name| !written.contains_key(*name));

        // No file is touched until all the paths are known to be safe.
        let paths: Vec<PathBuf> =
            written.keys().chain(stale.clone()).map(|name| self.path(name)).collect::<Result<_>>()?;
        for path in paths.iter().filter(|path| path.is_file()) {
            fs::remove_file(path).writing(path)?;
            // Remove empty folders too, since a folder's name could reveal a hidden case.
            path.ancestors().skip(1).take_while(|up| *up != self.folder && fs::remove_dir(up).is_ok()).for_each(drop);
        }
        // The list comes first, so that it covers whatever an interrupted run has written.
        saved::write(&listing_path(&self.folder), toml::to_string(&listing).doing("list the copy's files")?)?;
        files::write(&written, &self.folder)?;

        let removed =
            format!("removed {}; Git's history, if there is one, still has them", first_few(&stale, MOST_NAMED));
        let left = format!("{} had changes of yours, and stayed as it was", first_few(&kept, MOST_NAMED));
        Ok([(!stale.is_empty()).then_some(removed), (!kept.is_empty()).then_some(left)].into_iter().flatten().collect())
    }

    /// Whether an editable file is there, and is not as `publish` wrote it.
    fn is_changed(&self, name: &str) -> Result<bool> {
        let path = self.path(name)?;
        Ok(path.exists() && self.earlier.editable.get(name) != Some(&hash(&saved::read_bytes(&path)?)))
    }

    /// The path of a file of the copy. It is an error if that leads out of the folder, as through a link.
    fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if !files::is_name(name) || path.ancestors().take_while(|up| *up != self.folder).any(Path::is_symlink) {
            return Err(Error::input(format!("{} is a link, or leads out of the copy", path.display()))
                .help("remove it, or publish to a new folder"));
        }
        Ok(path)
    }

    /// Fails if the folder holds something that is not ours to replace, or that an earlier copy may have left unlisted.
    fn refuse_foreign_files(&self, ours: &Files) -> Result<()> {
        let folder = &self.folder;
        if self.is_repository() {
            let workflow = self.path(WORKFLOW)?;
            if workflow.exists() && !saved::read(&workflow)?.contains(ASSIGNMENT) {
                return Err(Error::input(format!(
                    "{} is another workflow, and ours needs its name",
                    workflow.display()
                ))
                .help("delete or rename it, then publish again"));
            }
            return Ok(());
        }
        if listing_path(folder).exists() || !folder.exists() {
            return Ok(());
        }
        let is_hidden = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
        let mut held = Vec::new();
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            let entry = entry.reading(folder)?;
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            held.extend((!entry.file_type().is_dir()).then(|| name.to_string_lossy().into_owned()));
        }
        // A copy without its list can be replaced only if none of its files would be left over.
        let is_copy = saved::read(&folder.join(FILE_NAME)).is_ok_and(|text| text.starts_with(HEADING));
        held.retain(|name| !(is_copy && ours.contains_key(name)));
        if held.is_empty() {
            return Ok(());
        }
        let held = first_few(&held, MOST_NAMED);
        Err(Error::input(format!("{} is not an empty folder, and `publish` does not know {held}", folder.display()))
            .help("name a new folder, or delete this one first"))
    }
}

fn listing_path(folder: &Path) -> PathBuf {
    folder.join(HOME).join("published.toml")
}
