//! Changes many files of an output folder in one step.
//!
//! A writer puts its new files under `.framegrade/staged/`, where no reader looks. It then writes the list of them to
//! `.framegrade/commit.json`, and that one write is the commit. Last, it moves the files into place and deletes the
//! list.
//!
//! A writer that is killed before the commit has changed nothing. If it is killed after the commit, the next command
//! that opens the folder finds the list and does the remaining moves, before it reads anything.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use crate::model::results::FORMAT;
use crate::support::error::{Context, Error, Result};
use crate::support::sync::lock;
use crate::support::{files, saved};

const STAGED: &str = ".framegrade/staged";
const COMMIT: &str = ".framegrade/commit.json";
/// Readers share this lock. A writer takes it only while it commits, so a long run keeps no reader waiting.
const LOCK: &str = ".framegrade/commit-lock";
/// This file is moved last, so a script that sees new results also finds their details and pages.
pub(super) const RESULTS: &str = "results.json";

/// The changes of one commit. Each name is a path from the output folder.
#[derive(Default, Serialize, Deserialize)]
struct Changes {
    format: u32,
    replaced: BTreeSet<String>,
    removed: BTreeSet<String>,
}

/// Changes that are not committed yet. The caller must be the folder's only writer.
pub(super) struct Transaction {
    root: PathBuf,
    changes: Mutex<Changes>,
}

impl Transaction {
    /// Starts a transaction on the output folder `root`, after completing the commit of a killed writer.
    pub fn begin(root: &Path) -> Result<Self> {
        File::options().append(true).create(true).open(root.join(LOCK)).writing(root)?;
        drop(ReadLock::on(root)?);
        Ok(Self { root: root.into(), changes: Mutex::default() })
    }

    fn staged(&self, name: &str) -> PathBuf {
        self.root.join(STAGED).join(name)
    }

    /// Where to read the file `name` as it will be after the commit.
    pub fn path(&self, name: &str) -> PathBuf {
        if lock(&self.changes).replaced.contains(name) { self.staged(name) } else { self.root.join(name) }
    }

    /// Stages `content` for the file `name`, even if the file holds it already.
    pub fn replace(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.staged(name);
        let write = || fs::write(&path, &content);
        let make_folder = || fs::create_dir_all(path.parent().unwrap_or(&self.root));
        write().or_else(|_| make_folder().and_then(|()| write())).writing(&path)?;
        self.keep_staged(name);
        Ok(())
    }

    /// Stages `content` for the file `name`, unless the file holds it already.
    pub fn update(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let is_same = fs::read(self.path(name)).is_ok_and(|old| old == content.as_ref());
        if is_same { Ok(()) } else { self.replace(name, content) }
    }

    /// Makes the commit delete the file `name`, if it exists.
    pub fn remove(&self, name: &str) {
        let mut changes = lock(&self.changes);
        changes.replaced.remove(name);
        changes.removed.insert(name.into());
    }

    /// What a writer that was killed had staged for the file `name`. It may be cut short.
    pub fn left_over(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.staged(name)).ok()
    }

    /// Makes the commit use the file that is already staged for `name`, such as one that was [left
    /// over](Self::left_over).
    pub fn keep_staged(&self, name: &str) {
        let mut changes = lock(&self.changes);
        changes.removed.remove(name);
        changes.replaced.insert(name.into());
    }

    /// Commits all changes so far. The transaction can be used again afterwards.
    pub fn commit(&self) -> Result<()> {
        let changes = Changes { format: FORMAT, ..std::mem::take(&mut *lock(&self.changes)) };
        if changes.replaced.is_empty() && changes.removed.is_empty() {
            return Ok(());
        }
        let _lock = FolderLock::take(&self.root, File::lock);
        kill_point();
        saved::write(&self.root.join(COMMIT), serde_json::to_vec(&changes).doing("list the changed files")?)?;
        kill_point();
        changes.apply(&self.root)
    }
}

impl Changes {
    /// The commit that a killed writer left unfinished in `root`, if there is one.
    fn unfinished(root: &Path) -> Result<Option<Self>> {
        let path = root.join(COMMIT);
        if !path.exists() {
            return Ok(None);
        }
        let changes: Self = super::read::read_stored(&path)?;
        if !changes.replaced.iter().chain(&changes.removed).all(|name| files::is_name(name)) {
            let message = format!("{} names a file outside its folder", path.display());
            return Err(Error::input(message).help("delete it, then run `framegrade grade` again"));
        }
        Ok(Some(changes))
    }

    /// Moves the staged files into place. It does no harm to repeat this after a kill.
    fn apply(&self, root: &Path) -> Result<()> {
        let others: Vec<&String> = self.replaced.iter().filter(|name| *name != RESULTS).collect();
        let last: Vec<&String> = self.replaced.get(RESULTS).into_iter().collect();
        let by_folder = others.chunk_by(|a, b| Path::new(a).parent() == Path::new(b).parent());
        for names in by_folder.chain([&last[..]]) {
            names.iter().try_for_each(|name| move_into_place(&root.join(STAGED).join(name), &root.join(name)))?;
            kill_point();
        }
        for path in self.removed.iter().map(|name| root.join(name)) {
            unless_absent(fs::remove_file(&path)).writing(&path)?;
        }
        unless_absent(fs::remove_dir_all(root.join(STAGED))).writing(root)?;
        fs::remove_file(root.join(COMMIT)).writing(root)?;
        kill_point();
        Ok(())
    }
}

fn move_into_place(staged: &Path, path: &Path) -> Result<()> {
    if !staged.exists() {
        // The killed writer had moved this one already.
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    let rename = || fs::rename(staged, path);
    match rename().or_else(|_| fs::create_dir_all(folder).and_then(|()| rename())) {
        // A folder such as `feedback/` may be a link to another disk.
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
            saved::write(path, fs::read(staged).reading(staged)?)
        }
        moved => moved.writing(path),
    }
}

fn unless_absent(removed: std::io::Result<()>) -> std::io::Result<()> {
    removed.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// A best-effort lock on [`LOCK`]. It locks nothing if the folder lacks that file or the file system has no locks.
struct FolderLock(Option<File>);

impl FolderLock {
    fn take(root: &Path, how: fn(&File) -> std::io::Result<()>) -> Self {
        let path = root.join(LOCK);
        // NFS gives an exclusive lock only on a file that is open for writing.
        let file = File::options().read(true).write(true).open(&path).or_else(|_| File::open(&path));
        Self(file.ok().filter(|file| how(file).is_ok()))
    }
}

impl Drop for FolderLock {
    /// Unlocks explicitly. A child process that has just been forked may still hold the file open, which would keep the
    /// lock.
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(File::unlock);
    }
}

/// While this lives, an output folder holds the files of exactly one commit.
pub(crate) struct ReadLock {
    _lock: FolderLock,
}

impl ReadLock {
    /// Waits for a commit that is under way in `dir`, or completes one whose writer was killed.
    pub fn on(dir: &Path) -> Result<Self> {
        let root = super::read::folder_of(dir);
        loop {
            let shared = FolderLock::take(root, File::lock_shared);
            if !root.join(COMMIT).exists() {
                return Ok(Self { _lock: shared });
            }
            drop(shared);
            let _exclusive = FolderLock::take(root, File::lock);
            if let Some(changes) = Changes::unfinished(root)? {
                changes.apply(root)?;
            }
        }
    }
}

/// Marks the end of a phase of writing. With `FRAMEGRADE_TEST_KILL_AT=3`, the process ends at the third such point
/// that it reaches, and cleans up nothing. Tests use this to kill a command in every phase.
pub(super) fn kill_point() {
    static REACHED: AtomicUsize = AtomicUsize::new(0);
    let wanted = std::env::var("FRAMEGRADE_TEST_KILL_AT").ok().and_then(|number| number.parse().ok());
    if wanted == Some(REACHED.fetch_add(1, Ordering::SeqCst) + 1) {
        std::process::exit(137);
    }
}
