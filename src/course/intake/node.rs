//! A file or folder that has not been read yet, on disk or inside an archive.

use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Member;
use super::{IntakeError, names};
use crate::support::error::{Context, Error, Result};

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub name: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    DiskFolder(PathBuf),
    DiskFile {
        path: PathBuf,
        executable: bool,
    },
    Folder(Arc<[Node]>),
    Member(Member),
    /// A link, with its target as it is written. The system is never asked to follow it.
    Link(String),
    /// A pipe, socket or device.
    Special,
    /// A member that no archive may hold, and why.
    Refused(String),
}

impl Node {
    /// A path that the user gave, so a link is followed.
    pub fn named_by_user(path: &Path) -> Result<Self> {
        let node = Self::on_disk(path, &fs::metadata(path).reading(path)?)?;
        if matches!(node.kind, Kind::Special) {
            return Err(Error::input(format!("{} is neither a file nor a folder", path.display()))
                .help("save its content in a file, and name that"));
        }
        Ok(node)
    }

    fn on_disk(path: &Path, about: &fs::Metadata) -> Result<Self> {
        let kind = if about.is_dir() {
            Kind::DiskFolder(path.into())
        } else if about.is_file() {
            Kind::DiskFile { path: path.into(), executable: about.permissions().mode() & 0o100 != 0 }
        } else if about.is_symlink() {
            Kind::Link(names::decode(fs::read_link(path).reading(path)?.as_os_str().as_bytes()))
        } else {
            Kind::Special
        };
        Ok(Self { name: names::decode(path.file_name().unwrap_or_default().as_bytes()), kind })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.kind, Kind::DiskFolder(_) | Kind::Folder(_))
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::DiskFile { .. } | Kind::Member(_))
    }

    pub fn is_executable(&self) -> bool {
        match &self.kind {
            Kind::DiskFile { executable, .. } => *executable,
            Kind::Member(member) => member.executable,
            _ => false,
        }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), kind: self.kind.clone() }
    }

    /// This node as a part of a submission: a file under its name, or a folder's content.
    pub fn into_part(self) -> Self {
        if self.is_folder() { self.renamed("") } else { self }
    }

    /// What a folder holds, by name.
    pub fn children(&self) -> Result<Vec<Self>> {
        self.list(false)
    }

    /// Like [`Self::children`], but follows symbolic links. It is for a class's own folder, where the instructor made
    /// the links.
    pub fn children_through_links(&self) -> Result<Vec<Self>> {
        self.list(true)
    }

    fn list(&self, follow: bool) -> Result<Vec<Self>> {
        let folder = match &self.kind {
            Kind::DiskFolder(folder) => folder,
            Kind::Folder(children) => return Ok(children.to_vec()),
            _ => return Ok(Vec::new()),
        };
        let mut paths: Vec<PathBuf> =
            fs::read_dir(folder).and_then(|list| list.map(|child| Ok(child?.path())).collect()).reading(folder)?;
        paths.sort();
        let node = |path: &PathBuf| {
            let followed = follow.then(|| fs::metadata(path).ok()).flatten();
            Self::on_disk(path, &followed.map_or_else(|| fs::symlink_metadata(path), Ok).reading(path)?)
        };
        paths.iter().map(node).collect()
    }

    /// Passes a file's content to `consume`. Damage to a student's archive is reported as the student's fault, and any
    /// other failure to read as ours.
    pub fn read<T>(&self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T, IntakeError> {
        match &self.kind {
            Kind::DiskFile { path, .. } => {
                Ok(fs::File::open(path).and_then(|mut file| consume(&mut file)).reading(path)?)
            }
            Kind::Member(member) => member.read(consume),
            _ => Err(IntakeError::Theirs(format!("{} is not a file", self.name))),
        }
    }

    /// The first `most` bytes of a file.
    pub fn bytes(&self, most: u64) -> Result<Vec<u8>, IntakeError> {
        self.read(|from| {
            let mut bytes = Vec::new();
            from.take(most).read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }
}
