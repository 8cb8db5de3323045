//! Holds the cache to its size limit, sparing all that a running grader has used.
//!
//! The file `ledger` holds the cache's total size. The entries are listed only if that size is over the limit, or if a
//! run was killed before it could update the ledger.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use super::{Cache, Store, disk_size, remove};
use crate::error::{Context, Result};

/// What the cache holds.
#[derive(Debug, Default)]
pub struct Usage {
    /// The number of entries and their bytes, by kind.
    pub kinds: BTreeMap<String, (usize, u64)>,
    /// In bytes.
    pub limit: u64,
}

impl Usage {
    /// The bytes of all entries.
    pub fn size(&self) -> u64 {
        self.kinds.values().map(|(_, size)| size).sum()
    }
}

impl Cache {
    /// Removes the least recently used entries if the cache is over its limit.
    pub fn trim(&self) -> Result<()> {
        self.0.trim(self.0.limit, false)
    }

    /// Removes every entry that no running grader has used.
    pub fn clear(&self) -> Result<()> {
        self.0.trim(0, true)
    }

    /// Measures the cache.
    pub fn usage(&self) -> Usage {
        let mut usage = Usage { limit: self.0.limit, ..Usage::default() };
        for kind in children(&self.0.root.join("entries")) {
            let name = kind.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match children(&kind).count() {
                0 => None,
                count => usage.kinds.insert(name, (count, disk_size(&kind))),
            };
        }
        usage
    }
}

impl Store {
    fn trim(&self, limit: u64, recount: bool) -> Result<()> {
        let ledger = self.root.join("ledger");
        let gate = self.gate(File::lock);
        let (oldest_start, mut doomed) = self.runs();
        let added = self.added.swap(0, Ordering::Relaxed);
        let known = fs::read_to_string(&ledger).ok().and_then(|text| text.parse::<u64>().ok());
        let size = match known.map(|known| known.saturating_add(added)) {
            Some(size) if size <= limit && doomed.is_empty() && !recount => size,
            _ => self.evict(limit, oldest_start, &mut doomed),
        };
        let entered = if known == Some(size) { Ok(()) } else { fs::write(&ledger, size.to_string()) };
        drop(gate);
        doomed.iter().for_each(|path| remove(path));
        entered.writing(&ledger)
    }

    /// When the oldest living run started, and the folders of the dead ones.
    fn runs(&self) -> (SystemTime, Vec<PathBuf>) {
        let (mut oldest, mut dead) = (SystemTime::now(), Vec::new());
        for run in children(&self.root.join("runs")) {
            let alive = run.join("alive");
            match File::open(&alive) {
                Ok(file) if run == self.run || file.try_lock_shared().is_err() => oldest = oldest.min(modified(&alive)),
                _ => dead.push(run),
            }
        }
        (oldest, dead)
    }

    /// Moves entries last used before `spared` to `doomed`, oldest first, and returns the size of the rest.
    fn evict(&self, limit: u64, spared: SystemTime, doomed: &mut Vec<PathBuf>) -> u64 {
        let entries = children(&self.root.join("entries")).flat_map(|kind| children(&kind));
        let mut entries: Vec<_> = entries.map(|path| (modified(&path), disk_size(&path), path)).collect();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        // Trim to 80% of the limit. Otherwise every later run would be over the limit again, and list the entries.
        let aim = if total > limit { limit - limit / 5 } else { limit };
        entries.sort();
        for (used, size, path) in entries {
            if total <= aim || used >= spared {
                break;
            }
            let aside = self.draft();
            if fs::rename(&path, &aside).is_ok() {
                doomed.push(aside);
                total -= size;
            }
        }
        total
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if *self.added.get_mut() > 0 {
            let _ = self.trim(self.limit, false);
        }
        let _gate = self.gate(File::lock_shared);
        remove(&self.run);
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|found| found.path())
}

fn modified(path: &Path) -> SystemTime {
    fs::metadata(path).and_then(|about| about.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}
