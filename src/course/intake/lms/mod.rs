//! The bulk downloads of learning management systems. Each parser of names and receipts is a pure function of text.

pub mod blackboard;
pub mod canvas;
pub mod gradescope;
pub mod moodle;

use std::collections::BTreeMap;

use super::node::Node;
use super::{Class, Entry, names};
use crate::support::error::Result;

/// Sorts the top-level nodes of a download into entries and ignored files.
type List = fn(Vec<Node>, &mut Class) -> Result<()>;

/// How to list these nodes, if an LMS named at least half of those that could be a program.
pub(super) fn recognise(children: &[Node]) -> Option<List> {
    let most = |is_named: fn(&str) -> bool| {
        let (named, others): (Vec<&Node>, Vec<&Node>) = children.iter().partition(|child| is_named(&child.name));
        let could_be_a_program =
            |node: &&&Node| node.is_folder() || names::is_source(&node.name) || names::is_archive(&node.name);
        !named.is_empty() && named.len() >= others.iter().filter(could_be_a_program).count()
    };
    if children.iter().any(|child| child.name == gradescope::METADATA && child.is_file()) {
        Some(gradescope::list)
    } else if most(|name| moodle::parse(name).is_some()) {
        Some(moodle::list)
    } else if most(|name| blackboard::parse(name).is_some()) {
        Some(blackboard::list)
    } else if most(|name| canvas::parse(name).is_some()) && !canvas::is_coincidence(children) {
        Some(canvas::list)
    } else {
        None
    }
}

/// Whether an LMS could have given this name to a student's file.
pub(super) fn names_a_student(name: &str) -> bool {
    moodle::parse(name).is_some() || blackboard::parse(name).is_some() || canvas::parse(name).is_some()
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

fn unnamed(lms: &str) -> String {
    format!("not named as {lms} names a submission, so it belongs to no student")
}

const TEXT_ENTRY: &str = "text or a link typed into the LMS; only files are graded";
