//! Lists a zip or tar archive as a tree of nodes. Nothing is ever unpacked under a name that the archive chose.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::node::{Kind, Node};
use super::{DEEPEST, IntakeError, names};
use crate::support::error::{Context, Error};

/// Whose archive it is. Damage to the instructor's download must not cost a student anything.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Instructor,
    Student,
}

impl Owner {
    /// How many bytes may be read to learn the names in an archive. This bounds the memory of a listing.
    fn listing_allowance(self) -> u64 {
        if self == Self::Student { 16 << 20 } else { 1 << 30 }
    }
}

/// A stretch of an open file with a position of its own, so that threads can share the file.
#[derive(Debug, Clone)]
struct FileSlice {
    file: Arc<File>,
    at: u64,
    end: u64,
    allowance: Arc<AtomicU64>,
}

impl Read for FileSlice {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        let room = self.end.saturating_sub(self.at).min(to.len() as u64) as usize;
        let read = self.file.read_at(&mut to[..room], self.at)?;
        let left = self.allowance.load(Ordering::Relaxed).checked_sub(read as u64);
        self.allowance.store(left.unwrap_or(0), Ordering::Relaxed);
        self.at += read as u64;
        left.map(|_| read).ok_or_else(|| io::Error::other("its list of files is missing or far too long"))
    }
}

impl Seek for FileSlice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
            SeekFrom::End(by) => self.end.checked_add_signed(by),
        };
        self.at = at.ok_or_else(|| io::Error::other("it points outside itself"))?;
        Ok(self.at)
    }
}

/// A file within an archive.
#[derive(Debug, Clone)]
pub(super) struct Member {
    origin: Arc<Archive>,
    place: MemberLocation,
    pub executable: bool,
}

#[derive(Debug, Clone)]
enum MemberLocation {
    Zip(ZipArchive<FileSlice>, usize),
    Plain(FileSlice),
}

/// The archive that a member lies in.
#[derive(Debug)]
struct Archive {
    name: String,
    owner: Owner,
}

impl Archive {
    fn error(&self, what: &str) -> IntakeError {
        let error = IntakeError::Theirs(format!("{} {what}", self.name));
        if self.owner == Owner::Student { error } else { IntakeError::Ours(error.in_download()) }
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> IntakeError {
        self.error(&format!("is damaged and cannot be unpacked ({cause})"))
    }

    /// A full or failing disk is the machine's fault; all else is damage to the archive.
    fn failed(&self, cause: io::Error) -> IntakeError {
        match cause.raw_os_error() {
            Some(code) if code != libc::EINVAL => Error::grader(format!("cannot unpack {}: {cause}", self.name))
                .help("check the free space in the temporary folder, then run again")
                .into(),
            _ => self.damaged(cause),
        }
    }
}

impl Member {
    pub fn read<T>(&self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T, IntakeError> {
        let result = match self.place.clone() {
            MemberLocation::Plain(mut window) => consume(&mut window),
            MemberLocation::Zip(mut zip, index) => match zip.by_index(index) {
                Ok(mut member) => consume(&mut member),
                Err(zip::result::ZipError::CompressionMethodNotSupported(_)) => {
                    return Err(self.origin.error("is compressed in an unusual way; make a plain zip (Deflate)"));
                }
                Err(cause) => return Err(self.origin.damaged(cause)),
            },
        };
        result.map_err(|cause| self.origin.failed(cause))
    }
}

/// The top-level nodes of the archive `node`. Any temporary copy is charged to `room`.
pub(super) fn open(node: &Node, owner: Owner, room: &mut DiskBudget) -> Result<Vec<Node>, IntakeError> {
    let origin = Arc::new(Archive { name: node.name.clone(), owner });
    let mut file = match &node.kind {
        Kind::DiskFile { path, .. } => File::open(path).reading(path)?,
        _ => room.copy(&origin, |to, most| node.read(|from| io::copy(&mut from.take(most), to)))?,
    };
    let gzipped = head(&file).starts_with(b"\x1f\x8b");
    if gzipped {
        file.rewind().doing("read an archive")?;
        let from = MultiGzDecoder::new(BufReader::new(file));
        file =
            room.copy(&origin, |to, most| io::copy(&mut from.take(most), to).map_err(|cause| origin.failed(cause)))?;
    }
    let head = head(&file);
    if let Some(format) = unsupported(&head) {
        return Err(origin.error(&format!("is packed with {format}, which cannot be opened; use zip, tar or tar.gz")));
    }
    let end = file.metadata().doing("read an archive")?.len();
    let allowance = Arc::new(AtomicU64::new(owner.listing_allowance()));
    let window = FileSlice { file: Arc::new(file), at: 0, end, allowance: allowance.clone() };
    let lower = node.name.to_lowercase();
    let named_tar = [".tar", ".tar.gz", ".tgz"].iter().any(|end| lower.ends_with(end));
    let members = if head.get(257..262) == Some(b"ustar") || (named_tar && !head.starts_with(b"PK")) {
        list_tar(window, &origin).map_err(|cause| origin.failed(cause))?
    } else if gzipped && !head.starts_with(b"PK") {
        let member = Member { origin, place: MemberLocation::Plain(window), executable: false };
        vec![(names::stem(&node.name).to_owned(), Kind::Member(member))]
    } else {
        list_zip(window, &origin)?
    };
    allowance.store(u64::MAX, Ordering::Relaxed);
    Ok(tree(members))
}

/// The temporary disk space that opening archives may take.
pub(super) struct DiskBudget {
    limit: u64,
    used: u64,
}

impl DiskBudget {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: 0 }
    }

    /// Creates an unnamed temporary file and charges its size to the budget. `fill` writes the file, and is given the
    /// most bytes that it may write.
    fn copy(
        &mut self,
        origin: &Archive,
        fill: impl FnOnce(&mut File, u64) -> Result<u64, IntakeError>,
    ) -> Result<File, IntakeError> {
        let mut file = tempfile::tempfile().doing("make a temporary file")?;
        let filled = fill(&mut file, self.limit.saturating_sub(self.used) + 1);
        self.used += file.metadata().doing("read a temporary file")?.len();
        filled?;
        if self.used > self.limit {
            return Err(origin.error(&format!("is too large: archives may take {} MB", self.limit >> 20)));
        }
        Ok(file)
    }
}

fn head(file: &File) -> Vec<u8> {
    let mut head = vec![0; 512];
    let read = file.read_at(&mut head, 0).unwrap_or(0);
    head.truncate(read);
    head
}

fn unsupported(head: &[u8]) -> Option<&'static str> {
    let marks: [(&[u8], _); 5] = [
        (b"Rar!", "RAR"),
        (b"7z\xbc\xaf", "7z"),
        (b"BZh", "bzip2"),
        (b"\xfd7zXZ", "xz"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
    ];
    marks.into_iter().find(|(mark, _)| head.starts_with(mark)).map(|(_, format)| format)
}

fn list_zip(window: FileSlice, origin: &Arc<Archive>) -> Result<Vec<(String, Kind)>, IntakeError> {
    let zip = ZipArchive::new(window).map_err(|cause| match cause {
        zip::result::ZipError::Io(cause) => origin.failed(cause),
        _ => origin.damaged("it is cut short, or it is not a zip"),
    })?;
    let mut members = Vec::with_capacity(zip.len());
    for index in 0..zip.len() {
        let about = zip.by_index_data(index).map_err(|cause| origin.damaged(cause))?;
        // Many tools write UTF-8 without saying so; the crate reads the rest in the zip format's old code page.
        let name = match (str::from_utf8(about.name_raw()), about.name()) {
            (Err(_), Ok(name)) => names::decode(name.as_bytes()),
            _ => names::decode(about.name_raw()),
        };
        if about.encrypted() {
            return Err(origin.error("needs a password; make a zip without one"));
        }
        let mode = about.unix_mode().unwrap_or(0);
        let member = Member {
            origin: origin.clone(),
            place: MemberLocation::Zip(zip.clone(), index),
            executable: mode & 0o100 != 0,
        };
        let kind = match mode & 0o170_000 {
            _ if name.ends_with(['/', '\\']) => Kind::Folder(Arc::new([])),
            0o120_000 => Kind::Link(member.read(|from| io::read_to_string(from.take(1024))).unwrap_or_default()),
            0o040_000 if about.size() == 0 => Kind::Folder(Arc::new([])),
            0o020_000 | 0o060_000 | 0o140_000 => Kind::Special,
            _ => Kind::Member(member),
        };
        members.push((name, kind));
    }
    Ok(members)
}

fn list_tar(window: FileSlice, origin: &Arc<Archive>) -> io::Result<Vec<(String, Kind)>> {
    let mut members = Vec::new();
    for entry in tar::Archive::new(window.clone()).entries_with_seek()? {
        let entry = entry?;
        let target = || names::decode(&entry.link_name_bytes().unwrap_or_default());
        let name = names::decode(&entry.path_bytes());
        let kind = match entry.header().entry_type() {
            tar::EntryType::XGlobalHeader => continue,
            tar::EntryType::Directory => Kind::Folder(Arc::new([])),
            tar::EntryType::Symlink => Kind::Link(target()),
            // A hard link names its target from the top of the archive.
            tar::EntryType::Link => {
                Kind::Link("../".repeat(steps(&name).count().saturating_sub(1).min(DEEPEST)) + &target())
            }
            tar::EntryType::Regular | tar::EntryType::Continuous => {
                let (at, end) = (entry.raw_file_position(), entry.raw_file_position().saturating_add(entry.size()));
                if end > window.end {
                    return Err(io::Error::other("it ends too soon"));
                }
                let place = MemberLocation::Plain(FileSlice { at, end, ..window.clone() });
                let executable = entry.header().mode().unwrap_or(0) & 0o100 != 0;
                Kind::Member(Member { origin: origin.clone(), place, executable })
            }
            _ => Kind::Special,
        };
        members.push((name, kind));
    }
    Ok(members)
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

#[derive(Default)]
struct Branch {
    folders: BTreeMap<String, Branch>,
    /// Of two members with one name the later counts, as it does when an archive is unpacked.
    leaves: BTreeMap<String, Kind>,
}

impl Branch {
    fn into_nodes(self) -> Vec<Node> {
        let folders = self.folders.into_iter().map(|(name, branch)| (name, Kind::Folder(branch.into_nodes().into())));
        folders.chain(self.leaves).map(|(name, kind)| Node { name, kind }).collect()
    }
}

/// Arranges the members in a tree of folders. A member with an unsafe path, such as `ann/../../x`, becomes a refused
/// node in the last safe folder (`ann`). The error then goes to the student who owns that folder.
fn tree(members: Vec<(String, Kind)>) -> Vec<Node> {
    let mut top = Branch::default();
    for (path, kind) in members {
        let all: Vec<&str> = steps(&path).collect();
        let absolute =
            path.starts_with(['/', '\\']) || path.get(1..3).is_some_and(|drive| [":/", ":\\"].contains(&drive));
        let refuse = |why: &str| {
            let shown = crate::support::escape::shorten(&path, 200);
            Some((shown.to_string(), Kind::Refused(format!("the path {shown} {why}"))))
        };
        let (folders, leaf) = match all.iter().position(|step| *step == "..") {
            _ if all.is_empty() => continue,
            _ if absolute => (0, refuse("leads outside the archive")),
            Some(at) => (at.min(DEEPEST), refuse("leads outside the archive")),
            None if all.len() > DEEPEST => (DEEPEST / 2, refuse(&format!("is more than {DEEPEST} folders deep"))),
            None if matches!(kind, Kind::Folder(_)) => (all.len(), None),
            None => (all.len() - 1, Some((all[all.len() - 1].to_owned(), kind))),
        };
        let branch =
            all[..folders].iter().fold(&mut top, |branch, step| branch.folders.entry((*step).into()).or_default());
        branch.leaves.extend(leaf);
    }
    top.into_nodes()
}
