//! Lets a program say that it waits for input, where the kernel cannot be asked.
//!
//! A hook in the program shares one byte of a file with us. It writes `w` when it is about to read and finds no input,
//! and `r` before it takes any. So once all typed input has been read, a `w` is a new wait.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// The variable that tells the hook where the file is.
pub(super) const VARIABLE: &str = "FRAMEGRADE_TURNS";

pub(super) struct Announcements {
    file: File,
    pub path: PathBuf,
}

impl Announcements {
    /// Creates the shared file in `folder`. Anyone may write to it, since the program may run as another user. Other
    /// programs cannot find it, because they cannot list `folder` or guess the name.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let (file, path) = tempfile::Builder::new().prefix("turns-").rand_bytes(16).tempfile_in(folder)?.keep()?;
        file.set_permissions(Permissions::from_mode(0o666))?;
        Ok(Self { file, path })
    }

    pub fn waits(&self) -> bool {
        let mut state = [0];
        self.file.read_exact_at(&mut state, 0).is_ok() && state == *b"w"
    }

    /// Call before typing: Java cannot wait for input without taking it, and so writes its `r` too late.
    pub fn withdraw(&self) -> io::Result<()> {
        self.file.write_all_at(b"r", 0)
    }
}

impl Drop for Announcements {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
