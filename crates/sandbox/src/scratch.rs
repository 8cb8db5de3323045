//! Scratch folders, and the cleaner that removes them even if the grader is killed.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use walkdir::WalkDir;

use super::launch::PATH;
use crate::support::error::{Context, Result};
use crate::support::sync::lock;

/// Neither command follows links.
const REMOVE: &str = r#"rm -rf -- "$1" || { chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }"#;

/// The folder that holds all of this process's scratch folders.
pub(super) struct ScratchRoot {
    pub path: PathBuf,
    count: AtomicU32,
    /// The cleaner waits for every copy of this to close: ours, and that of each supervisor.
    lease: PipeWriter,
    cleaner: Child,
}

impl ScratchRoot {
    /// The process's single scratch root, which is created when it is first needed.
    pub fn shared() -> Result<Arc<Self>> {
        static ROOT: Mutex<Weak<ScratchRoot>> = Mutex::new(Weak::new());
        let mut known = lock(&ROOT);
        let root = known.upgrade().map_or_else(|| Self::new().map(Arc::new), Ok)?;
        *known = Arc::downgrade(&root);
        Ok(root)
    }

    fn new() -> Result<Self> {
        let wanted = std::env::temp_dir();
        let parent = wanted.canonicalize().writing(&wanted)?;
        // Root's programs run as other users, who must be able to reach their folders.
        let closed = rustix::process::geteuid().is_root() && !anyone_reaches(&parent.join("."));
        let name: String = std::iter::repeat_with(fastrand::alphanumeric).take(10).collect();
        let path = if closed { "/tmp".into() } else { parent }.join(format!("framegrade-{name}"));
        let (watched, lease) = io::pipe().doing("open a pipe")?;
        let mut cleaner = shell(&format!("trap '' HUP INT TERM; read -r _; {REMOVE}"), &path);
        let cleaner = cleaner.stdin(watched).process_group(0).spawn().doing("start /bin/sh")?;
        let root = Self { path, count: AtomicU32::new(0), lease, cleaner };
        make_folder(&root.path, 0o711).and_then(|()| make_folder(&root.mount_point(), 0o700)).writing(&root.path)?;
        Ok(root)
    }

    /// An empty folder, on which each namespace mounts its own root.
    pub fn mount_point(&self) -> PathBuf {
        self.path.join("root")
    }

    pub fn lease(&self) -> BorrowedFd<'_> {
        self.lease.as_fd()
    }

    pub fn scratch(self: &Arc<Self>) -> Result<Scratch> {
        // Names have one length, so that a program's stack starts at the same address in every run.
        let path = self.path.join(format!("{:08x}", self.count.fetch_add(1, Ordering::Relaxed)));
        DirBuilder::new().mode(0o700).create(&path).writing(&path)?;
        Ok(Scratch { path, _root: self.clone() })
    }

    /// The scratch folder that holds `folder`; itself if there is none.
    pub fn own(&self, folder: &Path) -> PathBuf {
        self.find(folder).map_or_else(|| folder.into(), |(own, _)| own)
    }

    /// The scratch folder that holds `folder`, and its number.
    pub fn find(&self, folder: &Path) -> Option<(PathBuf, u32)> {
        let name = folder.strip_prefix(&self.path).ok()?.iter().next()?;
        Some((self.path.join(name), u32::from_str_radix(name.to_str()?, 16).ok()?))
    }
}

impl Drop for ScratchRoot {
    fn drop(&mut self) {
        remove(&self.path);
        let _ = self.cleaner.kill();
        let _ = self.cleaner.wait();
    }
}

/// Makes a folder with exactly this mode, whatever the umask.
pub(super) fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

fn shell(script: &str, path: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "cleaner"]).arg(path).env_clear().env("PATH", PATH).current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn remove(path: &Path) {
    // A program may have locked its folders, or nested them deeper than we have descriptors.
    if fs::remove_dir_all(path).is_err() {
        let _ = shell(REMOVE, path).status();
    }
}

/// A fresh folder. It is removed on drop, and also if the grader is killed.
pub struct Scratch {
    path: PathBuf,
    _root: Arc<ScratchRoot>,
}

impl Scratch {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A regular file that a program left, or `None` if there is none of at most `most_bytes`. Follows no links.
    pub fn read(&self, name: &str, most_bytes: u64) -> Result<Option<Vec<u8>>> {
        let file = match self.open(Path::new(name), OFlags::RDONLY) {
            Ok(file) => file,
            Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::ACCESS | Errno::NXIO | Errno::NAMETOOLONG) => {
                return Ok(None);
            }
            Err(cause) => return Err(cause).doing("open a file that a program wrote"),
        };
        if !file.metadata().is_ok_and(|about| about.is_file() && about.len() <= most_bytes) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        file.take(most_bytes).read_to_end(&mut bytes).doing("read a file that a program wrote")?;
        Ok(Some(bytes))
    }

    /// Replaces the content of a regular file that lies directly in it. If a program has removed the file, or put a
    /// link or anything else in its place, nothing is written.
    pub fn overwrite(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let Ok(mut file) = self.open(Path::new(name), OFlags::WRONLY) else { return Ok(()) };
        if !file.metadata().is_ok_and(|about| about.is_file() && about.nlink() == 1) {
            return Ok(());
        }
        file.set_len(0).and_then(|()| file.write_all(bytes)).doing("write to a program's folder")
    }

    /// The relative paths of the regular files in the folder. Paths that are not UTF-8 are skipped.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let files =
            WalkDir::new(&self.path).sort_by_file_name().into_iter().flatten().filter(|it| it.file_type().is_file());
        files.filter_map(|file| Some(file.path().strip_prefix(&self.path).ok()?.to_str()?.to_owned()))
    }

    /// Reads the files that [`Self::names`] lists, up to `room` bytes in total. A file that does not fit is skipped.
    pub fn files(&self, mut room: u64) -> Result<crate::support::files::Files> {
        let mut all = crate::support::files::Files::new();
        for name in self.names() {
            let Some(bytes) = self.read(&name, room)? else { continue };
            room -= bytes.len() as u64;
            all.insert(name, crate::support::files::File::new(bytes));
        }
        Ok(all)
    }

    /// Empties the folder for reuse. Returns `false` if that fails, or if a program has changed the folder's mode.
    pub(super) fn empty(&self) -> bool {
        let remove = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }
        };
        fs::metadata(&self.path).is_ok_and(|about| about.mode() & 0o5777 == 0o700)
            && fs::read_dir(&self.path).and_then(|mut entries| entries.try_for_each(remove)).is_ok()
    }

    fn open(&self, name: &Path, access: OFlags) -> Result<File, Errno> {
        let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let mut place = rustix::fs::open(&self.path, flags | OFlags::RDONLY, Mode::empty())?;
        for part in name.components() {
            match part {
                Component::Normal(part) => place = rustix::fs::openat(&place, part, flags | access, Mode::empty())?,
                Component::CurDir => {}
                _ => return Err(Errno::NOENT),
            }
        }
        Ok(place.into())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// The bytes in a folder, where each entry takes at least a block. Returns `enough` as soon as it gets there, or if
/// folders nest too deeply.
pub(super) fn size(folder: &Path, enough: u64) -> u64 {
    const MOST_DEPTH: usize = 100;
    let mut total = 0u64;
    for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        total = total.saturating_add(entry.metadata().map_or(0, |about| about.len().max(4096)));
        if total >= enough || entry.depth() > MOST_DEPTH {
            return enough;
        }
    }
    total
}

/// Whether every user may pass through `path`, if it is a folder, and the folders above it.
pub(super) fn anyone_reaches(path: &Path) -> bool {
    path.ancestors().all(|above| !fs::metadata(above).is_ok_and(|about| about.is_dir() && about.mode() & 0o001 == 0))
}
