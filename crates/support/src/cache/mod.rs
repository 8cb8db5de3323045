//! A content-addressed cache of builds and transcripts.
//!
//! An entry is `entries/KIND/KEY`: a file that starts with its checksum, or a folder with its `content` and that
//! content's `sum`. It is drafted in the folder of the run that makes it and then renamed into place, so it is whole
//! or absent. Its modification time is its last use.

mod trim;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::error::{Context, Error, Result};
use crate::files::Key;
use crate::sync::lock;

/// The variable that sets the size limit, in MB.
pub const LIMIT_VARIABLE: &str = "FRAMEGRADE_CACHE_MB";
const DEFAULT_LIMIT_MB: u64 = 2048;
/// The subfolder for this version of the layout. Releases with different layouts can thus share a cache folder.
const LAYOUT: &str = "format-1";
/// What a file takes on disk at least.
const BLOCK: u64 = 4096;
const LARGE: u64 = 1 << 20;

/// An open cache. No entry that it has returned is evicted while a clone is alive. Dropping the last clone trims the
/// cache.
#[derive(Debug, Clone)]
pub struct Cache(Arc<Store>);

#[derive(Debug)]
struct Store {
    root: PathBuf,
    limit: u64,
    /// This run's folder, for drafts.
    run: PathBuf,
    /// Locked while this run lives; its modification time is the run's start.
    _alive: File,
    drafts: AtomicU64,
    /// Bytes added and not yet entered in the ledger.
    added: AtomicU64,
    /// The checksums of large files, by inode and time of change, so that a run reads each once.
    sums: Mutex<HashMap<(u64, i64, i64), blake3::Hash>>,
}

impl Cache {
    /// Opens `$XDG_CACHE_HOME/framegrade`, by default `~/.cache/framegrade`. A job that runs under another
    /// user's `HOME`, as Autolab's do, gets a folder of its own among the temporary ones.
    pub fn open() -> Result<Self> {
        let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let megabytes = match std::env::var(LIMIT_VARIABLE) {
            Ok(text) if !text.is_empty() => text.trim().parse::<u64>().map_err(|_| {
                Error::input(format!("{LIMIT_VARIABLE} is `{text}`, which is not a whole number"))
                    .help(format!("give the cache's size limit in MB, as in {LIMIT_VARIABLE}={DEFAULT_LIMIT_MB}"))
            })?,
            _ => DEFAULT_LIMIT_MB,
        };
        let at = |folder: PathBuf| Self::at(&folder, megabytes.saturating_mul(1 << 20));
        if let Some(given) = given {
            return at(given.join("framegrade"));
        }
        let at_home = std::env::home_dir().and_then(|home| at(home.join(".cache/framegrade")).ok());
        let temporary = std::env::temp_dir().join(format!("framegrade-cache-{}", rustix::process::geteuid().as_raw()));
        match at_home {
            Some(cache) => Ok(cache),
            None if temporary.is_symlink() => {
                Err(Error::grader(format!("{} is a link", temporary.display())).help(ELSEWHERE))
            }
            None => at(temporary),
        }
    }

    /// Opens the cache in `folder`, with a size limit in bytes.
    pub fn at(folder: &Path, limit: u64) -> Result<Self> {
        let store = Store::open(folder, limit).map_err(|cause| {
            Error::grader(format!("cannot use {} as the cache: {cause}", folder.display())).help(ELSEWHERE)
        })?;
        Ok(Self(Arc::new(store)))
    }

    /// Where the cache is.
    pub fn path(&self) -> &Path {
        self.0.root.parent().unwrap_or(&self.0.root)
    }

    /// The bytes stored under a key. A damaged entry is a miss.
    pub fn get(&self, kind: &str, key: &str) -> Option<Vec<u8>> {
        let mut file = File::open(self.0.entry(kind, key)).ok()?;
        let (mut sum, mut bytes) = ([0; blake3::OUT_LEN], Vec::new());
        file.read_exact(&mut sum).ok()?;
        file.read_to_end(&mut bytes).ok()?;
        let _ = file.set_modified(SystemTime::now());
        (blake3::hash(&bytes) == sum).then_some(bytes)
    }

    /// Stores bytes under a key, in one step.
    pub fn put(&self, kind: &str, key: &str, bytes: &[u8]) -> Result<()> {
        let (draft, entry) = (self.0.draft(), self.0.entry(kind, key));
        let written = File::create(&draft).and_then(|mut file| {
            file.write_all(&[blake3::hash(bytes).as_bytes(), bytes].concat())?;
            publish(&draft, &entry)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        self.0.added.fetch_add(on_disk((bytes.len() + blake3::OUT_LEN) as u64), Ordering::Relaxed);
        written.writing(&entry)
    }

    /// The folder stored under a key, if it is there and whole.
    pub fn find(&self, kind: &str, key: &str) -> Option<PathBuf> {
        let entry = self.0.entry(kind, key);
        let _gate = self.0.gate(File::lock_shared);
        let sum = fs::read_to_string(entry.join("sum")).ok()?;
        let _ = File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now()));
        let content = entry.join("content");
        (content.is_dir() && self.0.sum(&content).ok()? == sum).then_some(content)
    }

    /// The folder stored under a key, not to be changed. If it is missing, `fill` makes its content, while other
    /// threads and runs that want it wait. Nothing is stored if `fill` fails.
    pub fn folder(&self, kind: &str, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(found) = self.find(kind, key) {
            return Ok(found);
        }
        let claim = self.0.root.join("claims").join(format!("{}-{}", plain(kind), plain(key)));
        let _claimed = locked(&claim, File::lock);
        let found = self.find(kind, key).map_or_else(|| self.fill(kind, key, fill), Ok);
        let _ = fs::remove_file(claim);
        found
    }

    fn fill(&self, kind: &str, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let (draft, entry) = (self.0.draft(), self.0.entry(kind, key));
        let content = draft.join("content");
        let filled = fs::create_dir_all(&content).writing(&entry).and_then(|()| fill(&content)).and_then(|()| {
            seal(&draft).and_then(|()| fs::write(draft.join("sum"), self.0.sum(&content)?)).writing(&entry)?;
            self.0.added.fetch_add(disk_size(&draft), Ordering::Relaxed);
            if publish(&draft, &entry).is_err() && self.find(kind, key).is_none() {
                // An entry is already there, but it is damaged. Replace it.
                remove(&entry);
                publish(&draft, &entry).writing(&entry)?;
            }
            self.find(kind, key).ok_or("it vanished").writing(&entry)
        });
        remove(&draft);
        filled
    }
}

const ELSEWHERE: &str = "set XDG_CACHE_HOME to a folder of your own that has free space";

impl Store {
    fn open(folder: &Path, limit: u64) -> std::io::Result<Self> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let found = fs::metadata(folder)?;
        if found.uid() != rustix::process::geteuid().as_raw() {
            return Err(std::io::Error::other("it belongs to another user"));
        }
        if found.mode() & 0o077 != 0 {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        }
        let root = fs::canonicalize(folder)?.join(LAYOUT);
        for part in ["claims", "runs"] {
            fs::create_dir_all(root.join(part))?;
        }
        let _gate = locked(&root.join("gate"), File::lock_shared);
        let run = tempfile::Builder::new().prefix("run-").tempdir_in(root.join("runs"))?.keep();
        let alive = File::create(run.join("alive"))?;
        let _ = alive.lock();
        Ok(Self {
            root,
            limit,
            run,
            _alive: alive,
            drafts: AtomicU64::new(0),
            added: AtomicU64::new(0),
            sums: Mutex::default(),
        })
    }

    fn entry(&self, kind: &str, key: &str) -> PathBuf {
        self.root.join("entries").join(plain(kind)).join(plain(key))
    }

    /// The checksum of the names and content of the files in `folder`.
    fn sum(&self, folder: &Path) -> std::io::Result<String> {
        let mut key = Key::default();
        for found in WalkDir::new(folder).sort_by_file_name() {
            let found = found?;
            if found.file_type().is_file() {
                let about = found.metadata()?;
                let stamp = (about.ino(), about.ctime(), about.ctime_nsec());
                let known = lock(&self.sums).get(&stamp).copied();
                let read = || Ok(blake3::Hasher::new().update_reader(File::open(found.path())?)?.finalize());
                let sum = known.map_or_else(read, std::io::Result::Ok)?;
                lock(&self.sums).extend((about.len() > LARGE).then_some((stamp, sum)));
                let name = found.path().strip_prefix(folder).unwrap_or(folder);
                key = key.part(name.as_os_str().as_encoded_bytes()).part(sum.as_bytes());
            }
        }
        Ok(key.finish())
    }

    /// A fresh name in this run's folder.
    fn draft(&self) -> PathBuf {
        self.run.join(self.drafts.fetch_add(1, Ordering::Relaxed).to_string())
    }

    /// Shared while an entry is marked as used, exclusive while entries are chosen for removal.
    fn gate(&self, lock: fn(&File) -> std::io::Result<()>) -> Option<Lock> {
        locked(&self.root.join("gate"), lock)
    }
}

/// A held lock. It is unlocked explicitly, since a child process that has just been forked may still hold the file
/// open.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Locks `path`. On a file system without locks, work may be done twice but entries are still whole.
fn locked(path: &Path, lock: fn(&File) -> std::io::Result<()>) -> Option<Lock> {
    let file = File::options().read(true).append(true).create(true).open(path).ok()?;
    lock(&file).ok().map(|()| Lock(file))
}

/// `name` if it is a safe file name, and otherwise its hash.
fn plain(name: &str) -> String {
    let fits = (1..=80).contains(&name.len()) && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
    if fits { name.into() } else { Key::default().part(name).finish() }
}

fn publish(draft: &Path, entry: &Path) -> std::io::Result<()> {
    fs::rename(draft, entry).or_else(|_| {
        fs::create_dir_all(entry.parent().unwrap_or(entry))?;
        fs::rename(draft, entry)
    })
}

/// Lets a confined program that runs as another user read a draft whatever the umask.
fn seal(draft: &Path) -> std::io::Result<()> {
    for found in WalkDir::new(draft) {
        let found = found?;
        if !found.path_is_symlink() {
            let mode = if fs::metadata(found.path())?.mode() & 0o100 == 0 { 0o644 } else { 0o755 };
            fs::set_permissions(found.path(), fs::Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}

/// The length of each file at or below `path`.
fn lengths(path: &Path) -> impl Iterator<Item = u64> {
    let files = WalkDir::new(path).into_iter().flatten().filter(|found| found.file_type().is_file());
    files.filter_map(|found| found.metadata().ok()).map(|about| about.len())
}

fn on_disk(length: u64) -> u64 {
    length.max(1).next_multiple_of(BLOCK)
}

fn disk_size(path: &Path) -> u64 {
    lengths(path).map(on_disk).sum()
}

fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

#[cfg(test)]
mod tests;
