//! Reads the parts of one submission into memory, within the limits, leaving out what is not the student's work.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::{self, DiskBudget, Owner};
use super::node::{Kind, Node};
use super::{DEEPEST, Entry, IntakeError, names};
use crate::support::escape;
use crate::support::files::{File, Files};

/// The most bytes in one submission, not counting litter such as editor backups.
const LARGEST: u64 = 64 << 20;
/// The most files and folders in one submission, not counting litter.
const MOST_FILES: usize = 5000;
/// The most archives that may lie within each other.
const MOST_NESTED: usize = 4;
/// The most archives in one submission.
const MOST_ARCHIVES: usize = 100;
/// The most links that may lead to each other.
const LONGEST_CHAIN: usize = 8;
/// The temporary disk space for the archives of one submission.
const ARCHIVE_ROOM: u64 = 256 << 20;

/// The files of `entry`. What was done to get them is added to `notes`.
pub(super) fn files(entry: &Entry, expected: &[String], notes: &mut Vec<String>) -> Result<Files, IntakeError> {
    let mut gather = Gather {
        expected,
        notes,
        left_out: BTreeSet::new(),
        bytes: 0,
        count: 0,
        archives: 0,
        room: DiskBudget::new(ARCHIVE_ROOM),
    };
    let mut layer = gather.layer(&entry.parts)?;
    #[cfg(feature = "cli")]
    if entry.suffixed {
        let newest_first: Vec<&str> = entry.parts.iter().map(|part| part.name.as_str()).collect();
        super::lms::canvas::restore_names(&mut layer.files, &newest_first, expected, gather.notes);
    }
    let files = gather.finish(layer, 0)?;
    if !gather.left_out.is_empty() {
        let shown: Vec<&str> = gather.left_out.iter().take(8).map(String::as_str).collect();
        let more = if gather.left_out.len() > shown.len() { " and more" } else { "" };
        gather.notes.push(format!("Left out as no part of the program: {}{more}.", shown.join(", ")));
    }
    if notes.len() > 20 {
        let more = notes.split_off(20).len();
        notes.push(format!("There are {more} more notes on the files."));
    }
    match files.is_empty() {
        true if entry.parts.is_empty() => {
            Err(IntakeError::Theirs("only text or a link was handed in, and no file".into()))
        }
        true => Err(IntakeError::Theirs("the submission holds no files".into())),
        false => Ok(files),
    }
}

struct Gather<'a> {
    expected: &'a [String],
    notes: &'a mut Vec<String>,
    left_out: BTreeSet<String>,
    bytes: u64,
    count: usize,
    archives: usize,
    room: DiskBudget,
}

/// What one folder or archive holds, before its links are followed and its archives opened.
#[derive(Default)]
struct Layer {
    files: Files,
    /// Each link's path and target.
    links: BTreeMap<String, String>,
    /// Each archive, as the path of its folder and its node.
    archives: Vec<(String, Node)>,
}

impl Gather<'_> {
    fn layer(&mut self, nodes: &[Node]) -> Result<Layer, IntakeError> {
        let mut layer = Layer::default();
        for node in nodes {
            // A file that was handed in by itself is never left out as litter, whatever its name.
            self.take(node, "", &mut layer)?;
        }
        Ok(layer)
    }

    fn is_expected(&self, name: &str) -> bool {
        self.expected.iter().any(|path| path.split('/').any(|step| step == name))
    }

    /// Adds `node`, which lies in `folder` (empty, or ending in `/`).
    fn take(&mut self, node: &Node, folder: &str, layer: &mut Layer) -> Result<(), IntakeError> {
        let path = format!("{folder}{}", node.name);
        self.charge(0)?;
        match &node.kind {
            Kind::Refused(reason) => return Err(IntakeError::Theirs(reason.clone())),
            _ if node.name.len() > 255 || path.len() > 2000 || node.name.contains('\0') => {
                self.notes.push(format!("{} was left out: no file can have that name.", escape::shorten(&path, 60)));
            }
            Kind::Special => self.notes.push(format!("{path} was left out: it is not an ordinary file.")),
            Kind::Link(target) => drop(layer.links.insert(path, target.clone())),
            Kind::DiskFolder(_) | Kind::Folder(_) => self.take_folder(node, path, layer)?,
            _ if names::is_archive(&node.name) && !self.is_data(&node.name) => {
                layer.archives.push((folder.into(), node.clone()));
            }
            _ => {
                let bytes = node.bytes(LARGEST.saturating_sub(self.bytes) + 1)?;
                self.charge_bytes(bytes.len())?;
                self.put(&mut layer.files, path, File { bytes: bytes.into(), executable: node.is_executable() });
            }
        }
        Ok(())
    }

    /// Whether `name` is a compressed data file that the assignment requires, such as `words.txt.gz`. It is not
    /// unpacked. A required zip or tar file is the submission itself, and is unpacked.
    fn is_data(&self, name: &str) -> bool {
        self.is_expected(name) && name.ends_with(".gz") && !name.ends_with(".tar.gz")
    }

    fn take_folder(&mut self, node: &Node, path: String, layer: &mut Layer) -> Result<(), IntakeError> {
        if path.matches('/').count() >= DEEPEST {
            return Err(IntakeError::Theirs(format!("the submission is more than {DEEPEST} folders deep")));
        }
        let children = node.children()?;
        let holds = |name: &str| children.iter().any(|child| child.name == name);
        // A virtual environment or a cache is left out whole, unless sources lie directly in it. That happens after
        // `python -m venv .`, and then only the environment's own subfolders are left out.
        let environment = holds("pyvenv.cfg") || holds("conda-meta");
        let made_by_tool = environment || holds("CACHEDIR.TAG");
        if made_by_tool && !path.is_empty() && !children.iter().any(|child| names::is_source(&child.name)) {
            self.left_out.insert(node.name.clone());
            return Ok(());
        }
        let folder = if path.is_empty() { path } else { path + "/" };
        for child in &children {
            let installed = environment
                && ["bin", "lib", "lib64", "include", "scripts", "share"].contains(&&*child.name.to_lowercase());
            let by_product = installed || names::is_by_product(&child.name, child.is_folder());
            if by_product && !self.is_expected(&child.name) && !matches!(child.kind, Kind::Refused(_)) {
                self.left_out.insert(child.name.clone());
            } else {
                self.take(child, &folder, layer)?;
            }
        }
        Ok(())
    }

    /// Counts one more file or folder, of `bytes` bytes.
    fn charge(&mut self, bytes: usize) -> Result<(), IntakeError> {
        self.count += 1;
        if self.count > MOST_FILES {
            return Err(IntakeError::Theirs(format!("the submission holds more than {MOST_FILES} files and folders")));
        }
        self.charge_bytes(bytes)
    }

    fn charge_bytes(&mut self, bytes: usize) -> Result<(), IntakeError> {
        self.bytes += bytes as u64;
        if self.bytes > LARGEST {
            return Err(IntakeError::Theirs(format!(
                "the submission is larger than {} MB when unpacked",
                LARGEST >> 20
            )));
        }
        Ok(())
    }

    /// Adds a file unless its path is taken, by a file or as a folder.
    fn put(&mut self, files: &mut Files, path: String, file: File) {
        let below = format!("{path}/");
        let is_folder = files.range(below.clone()..).next().is_some_and(|(other, _)| other.starts_with(&below));
        let in_a_file = path.match_indices('/').any(|(at, _)| files.contains_key(&path[..at]));
        match files.get(&path) {
            Some(first) if first.bytes == file.bytes => {}
            None if !is_folder && !in_a_file => drop(files.insert(path, file)),
            _ => self.notes.push(format!(
                "{path} was handed in more than once. The copy outside any archive, or else the newest, was graded."
            )),
        }
    }

    /// Follows the links, opens the archives, and steps into a folder that holds everything.
    fn finish(&mut self, layer: Layer, nested: usize) -> Result<Files, IntakeError> {
        let Layer { mut files, links, archives } = layer;
        for path in links.keys().cloned() {
            let chain = std::iter::successors(Some(path.clone()), |at| link_target(at, links.get(at)?));
            match chain.take(LONGEST_CHAIN).skip(1).find_map(|at| files.get(&at)).cloned() {
                Some(file) => {
                    self.charge(file.bytes.len())?;
                    self.put(&mut files, path, file);
                }
                None => self.notes.push(format!("{path} was left out: it is a link to no file of the submission.")),
            }
        }
        let mut failures = Vec::new();
        for (folder, node) in archives {
            match self.unpack(&node, nested) {
                Ok(inner) => {
                    inner.into_iter().for_each(|(path, file)| self.put(&mut files, folder.clone() + &path, file))
                }
                Err(IntakeError::Theirs(reason)) => failures.push((node.name, reason)),
                Err(ours) => return Err(ours),
            }
        }
        // A bad archive beside the program is only worth a note.
        let has_program = files.keys().any(|path| names::is_source(path));
        for (name, reason) in failures {
            if !has_program {
                return Err(IntakeError::Theirs(reason));
            }
            self.notes.push(format!("{name} was left out: {reason}."));
        }
        Ok(self.step_in(files))
    }

    fn unpack(&mut self, node: &Node, nested: usize) -> Result<Files, IntakeError> {
        self.archives += 1;
        if nested >= MOST_NESTED {
            return Err(IntakeError::Theirs(format!("more than {MOST_NESTED} archives lie within each other")));
        } else if self.archives > MOST_ARCHIVES {
            return Err(IntakeError::Theirs(format!("the submission holds more than {MOST_ARCHIVES} archives")));
        }
        let top = archive::open(node, Owner::Student, &mut self.room)?;
        let layer = self.layer(&[Node { name: String::new(), kind: Kind::Folder(top.into()) }])?;
        self.finish(layer, nested + 1)
    }

    fn step_in(&mut self, files: Files) -> Files {
        let Some(first) = files.keys().next() else { return files };
        let wraps_all = |folder: &&str| files.keys().all(|path| path.starts_with(folder));
        let folders: Vec<&str> = first.match_indices('/').map(|(at, _)| &first[..=at]).take_while(wraps_all).collect();
        let finds_expected =
            |folder: &&str| self.expected.iter().any(|name| files.contains_key(&format!("{folder}{name}")));
        let wrapper = [""].into_iter().chain(folders.iter().copied()).find(finds_expected).or(folders.last().copied());
        let Some(wrapper) = wrapper.filter(|folder| !folder.is_empty()).map(str::to_owned) else { return files };
        self.notes.push(format!("All files were inside the folder {wrapper}, and were taken from there."));
        files.into_iter().map(|(path, file)| (path[wrapper.len()..].to_owned(), file)).collect()
    }
}

/// Where the link at `path` leads, if that is inside the submission.
fn link_target(path: &str, target: &str) -> Option<String> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    crate::support::files::normal(&format!("{folder}/{target}")).filter(|_| !target.starts_with('/'))
}
