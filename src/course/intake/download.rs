//! Finds out what kind of class a path holds, and lists a plain one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive::{self, DiskBudget, Owner};
use super::node::{Kind, Node};
use super::{Class, Entry, IntakeError, lms, names};
use crate::support::error::{Error, Result};

/// The temporary disk space for a class that comes as a tar.gz. A zip needs none.
const DOWNLOAD_ROOM: u64 = 16 << 30;

pub(super) fn list(path: &Path, skip: &[PathBuf]) -> Result<Class> {
    let root = Node::named_by_user(path)?;
    let packed = !root.is_folder();
    if packed && !names::is_archive(&root.name) && root.bytes(2).map_err(IntakeError::in_download)? != b"PK" {
        return Err(Error::input(format!("{} is one file, not a class", path.display()))
            .help("name a folder or the LMS's download; `framegrade check` grades one submission"));
    }
    let mut class = Class::default();
    let children = if packed { unpack(&root)? } else { without(root.children_through_links()?, skip)? };
    let plain = children.iter().any(|child| child.name == lms::unknown::PLAIN_MARK);
    let (mut children, mut within) = (sift(children, &mut class), super::id_of(path));
    if !plain && let Some((inner, litter)) = unwrap(&children, packed.then(|| names::stem(&root.name))) {
        within = children[0].name.clone();
        children = inner;
        class.ignored.extend(litter.ignored);
    }
    match lms::recognise(&children, &within).filter(|_| !plain) {
        Some(list) => list(children, &mut class)?,
        None if plain => list_plain(children, &mut class),
        None => lms::unknown::refuse(&children, path).map(|()| list_plain(children, &mut class))?,
    }
    Ok(class)
}

fn unpack(node: &Node) -> Result<Vec<Node>> {
    archive::open(node, Owner::Instructor, &mut DiskBudget::new(DOWNLOAD_ROOM)).map_err(IntakeError::in_download)
}

/// `nodes` without the paths `skip`, and without folders that held nothing else.
fn without(nodes: Vec<Node>, skip: &[PathBuf]) -> Result<Vec<Node>> {
    let mut kept = Vec::new();
    for node in nodes {
        let real = match &node.kind {
            Kind::DiskFolder(path) | Kind::DiskFile { path, .. } if !skip.is_empty() => path.canonicalize().ok(),
            _ => None,
        };
        match real.and_then(|real| skip.iter().filter(|path| path.starts_with(&real)).map(|path| *path == real).max()) {
            None => kept.push(node),
            Some(true) => {}
            Some(false) => {
                let rest = without(node.children()?, skip)?;
                kept.extend((!rest.is_empty()).then(|| Node { name: node.name, kind: Kind::Folder(rest.into()) }));
            }
        }
    }
    Ok(kept)
}

/// The children that may be someone's; the others are listed as ignored.
fn sift(mut children: Vec<Node>, class: &mut Class) -> Vec<Node> {
    children.retain(|child| {
        let reason = match &child.kind {
            Kind::Refused(reason) => reason,
            Kind::Special => "not an ordinary file or folder",
            // Keep a file that looks like litter if its name has an LMS's form, since a student did hand it in.
            _ if names::is_litter(&child.name)
                && (child.name.starts_with('.') || !lms::names_a_student(&child.name)) =>
            {
                "left by a system, a tool or an editor"
            }
            _ => return true,
        };
        class.ignore(&child.name, reason);
        false
    });
    children
}

/// Steps into a class that is wrapped in one folder or zip. Returns `None` if the only child is one student's work.
///
/// The child is a wrapper if it holds an LMS's download, or if it is the folder that was packed into the archive
/// `packed_as`.
fn unwrap(children: &[Node], packed_as: Option<&str>) -> Option<(Vec<Node>, Class)> {
    let [only] = children else { return None };
    if lms::names_a_student(&only.name) || lms::recognise(children, "").is_some() {
        return None;
    }
    let inner = match only.is_folder() {
        true => only.children().ok()?,
        false if only.name.to_lowercase().ends_with(".zip") => {
            // The zip may be a student's, so look into it under a student's limits first.
            let glance = archive::open(only, Owner::Student, &mut DiskBudget::new(0)).ok()?;
            let inside = if let [folder] = &glance[..] { folder.children().ok()? } else { Vec::new() };
            lms::recognise(&glance, "").or(lms::recognise(&inside, "")).map(drop)?;
            unpack(only).ok()?
        }
        false => return None,
    };
    let mut litter = Class::default();
    let inner = sift(inner, &mut litter);
    if lms::recognise(&inner, &only.name).is_none()
        && let Some((deeper, more)) = unwrap_folder_once(&inner)
    {
        litter.ignored.extend(more.ignored);
        return Some((deeper, litter));
    }
    let packed_folder = only.is_folder() && packed_as.is_some_and(|stem| stem == only.name || inner.len() > 1);
    (packed_folder || lms::recognise(&inner, &only.name).is_some()).then_some((inner, litter))
}

/// An LMS's download one folder further down, as when Gradescope's export is unpacked into a folder of its own.
fn unwrap_folder_once(children: &[Node]) -> Option<(Vec<Node>, Class)> {
    let [only] = children else { return None };
    let mut litter = Class::default();
    let inner = sift(only.children().ok()?, &mut litter);
    lms::recognise(&inner, &only.name).map(|_| (inner, litter))
}

/// Each child is a submission. Children that give one id, such as `a.cpp` and `a.h`, are one submission.
fn list_plain(children: Vec<Node>, class: &mut Class) {
    let mut by_id: BTreeMap<String, Vec<Node>> = BTreeMap::new();
    for child in children {
        if is_the_instructors(&child) {
            class.ignore(&child.name, "taken to be the instructor's own, not a submission");
        } else {
            let id = if child.is_folder() { &child.name } else { names::stem(&child.name) };
            by_id.entry(id.to_owned()).or_default().push(child);
        }
    }
    for (id, nodes) in by_id {
        let mut entry = Entry { id, ..Entry::default() };
        if nodes.len() > 1 {
            let all: Vec<&str> = nodes.iter().map(|node| node.name.as_str()).collect();
            entry.notes.push(format!("These have one id and were graded as one submission: {}.", all.join(", ")));
        }
        entry.parts = nodes.into_iter().map(Node::into_part).collect();
        class.entries.push(entry);
    }
}

/// A read-me, a roster, a policy, a list of the class, or the output folder of an earlier run.
fn is_the_instructors(node: &Node) -> bool {
    if !node.is_folder() {
        let stem = names::stem(&node.name).to_lowercase();
        let own = ["readme", "roster", "policy", "course", "overrides", "gradebook"].contains(&&*stem);
        return own && !names::is_source(&node.name) || lms::unknown::is_listing(&node.name);
    }
    let Kind::DiskFolder(folder) = &node.kind else { return false };
    let is_output = |child: &Node| {
        names::is_litter(&child.name)
            || ["results.json", "index.html", "details", "feedback", "policy.toml"].contains(&&*child.name)
    };
    folder.join("results.json").is_file() && node.children().is_ok_and(|children| children.iter().all(is_output))
}
