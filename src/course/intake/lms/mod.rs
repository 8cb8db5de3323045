//! The bulk downloads of learning management systems. Each parser of names and receipts is a pure function of text.

mod autolab;
pub mod blackboard;
pub mod brightspace;
pub mod canvas;
mod classroom;
pub mod gradescope;
pub mod moodle;
pub mod sakai;
mod schoology;
pub(super) mod unknown;

use std::collections::BTreeMap;

use super::node::Node;
use super::{Class, Entry, IntakeError, names};
use crate::support::error::Result;
use crate::support::saved;

/// Sorts the top-level nodes of a download into entries and ignored files.
type List = Box<dyn FnOnce(Vec<Node>, &mut Class) -> Result<()>>;

/// How to list the children of the folder or archive `within`, if an LMS named them.
pub(super) fn recognise(children: &[Node], within: &str) -> Option<List> {
    let most = |is_named: fn(&str) -> bool| most(children, |child| is_named(&child.name));
    Some(if children.iter().any(|child| child.name == gradescope::METADATA && child.is_file()) {
        Box::new(gradescope::list)
    } else if most(|name| moodle::parse(name).is_some()) {
        Box::new(moodle::list)
    } else if most(|name| blackboard::parse(name).is_some()) {
        Box::new(blackboard::list)
    } else if most(|name| brightspace::parse(name).is_some()) {
        Box::new(brightspace::list)
    } else if most(|name| autolab::parse(name).is_some()) {
        Box::new(autolab::list)
    } else if most(|name| canvas::parse(name).is_some()) && !canvas::is_coincidence(children) {
        Box::new(canvas::list)
    } else if sakai::is_download(children) {
        Box::new(sakai::list)
    } else if schoology::is_download(children) {
        Box::new(schoology::list)
    } else {
        let prefix = classroom::prefix(children, within)?;
        Box::new(move |children, class| classroom::list(&prefix, children, class))
    })
}

/// Whether at least half of the children that could be a program pass `test`.
fn most(children: &[Node], test: impl Fn(&Node) -> bool) -> bool {
    let (passed, others): (Vec<&Node>, Vec<&Node>) = children.iter().partition(|child| test(child));
    let could_be_a_program =
        |node: &&&Node| node.is_folder() || names::is_source(&node.name) || names::is_archive(&node.name);
    !passed.is_empty() && passed.len() >= others.iter().filter(could_be_a_program).count()
}

/// What a folder holds, without litter. A folder that cannot be read is reported when it is opened.
fn inside(node: &Node) -> Vec<Node> {
    let mut children = node.children().unwrap_or_default();
    children.retain(|child| !names::is_litter(&child.name));
    children
}

/// The text of a small file that an LMS wrote.
fn text(node: &Node) -> Result<String> {
    Ok(saved::decode(&node.bytes(4 << 20).map_err(IntakeError::in_download)?))
}

/// Attempts by the student's id, then by whatever puts them in order.
type Attempts<K> = BTreeMap<String, BTreeMap<K, Entry>>;

/// The attempt of `id` to which `came_as` belongs, which is made if this is its first file.
fn attempt_of<'a, K: Ord>(attempts: &'a mut Attempts<K>, id: &str, order: K, came_as: &str) -> &'a mut Entry {
    let new = || Entry { id: id.into(), ..Entry::default() };
    let attempt = attempts.entry(id.into()).or_default().entry(order).or_insert_with(new);
    attempt.student.came_as.push(came_as.into());
    attempt
}

fn add_all<K>(attempts: Attempts<K>, class: &mut Class) {
    attempts.into_values().for_each(|theirs| class.add_attempts(theirs.into_values().collect()));
}

/// Whether an LMS could have given this name to a student's file.
pub(super) fn names_a_student(name: &str) -> bool {
    brightspace::parse(name).is_some()
        || moodle::parse(name).is_some()
        || blackboard::parse(name).is_some()
        || canvas::parse(name).is_some()
}

/// The entry of `id`, which is made if this is their first file.
fn entry_of<'a>(entries: &'a mut BTreeMap<String, Entry>, id: &str) -> &'a mut Entry {
    entries.entry(id.into()).or_insert_with(|| Entry { id: id.into(), ..Entry::default() })
}

/// `node` under the name that the student gave it, unless no file can have that name.
fn original(node: &Node, name: &str) -> Node {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    node.renamed(if matches!(name, "" | "." | "..") { &node.name } else { name })
}

const TEXT_ENTRY: &str = "text or a link typed into the LMS; only files are graded";
