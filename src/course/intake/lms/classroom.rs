//! GitHub Classroom and Classroom 50: a clone `<assignment>-<user>` for each student or group.

use std::collections::BTreeMap;
use std::path::Path;

use super::{entry_of, most};
use crate::course::intake::Class;
use crate::course::intake::node::Node;
use crate::course::intake::table::Table;
use crate::support::error::Result;

/// Classroom 50's list of everyone in the class.
const SCORES: &str = "scores.csv";

/// The prefix of the clones' names, such as `lab3-`. `None` if the children of the folder `within` are not clones.
///
/// The prefix comes from `scores.csv` or from the folder's name if possible. The common prefix of the clones' names is
/// the last resort, since user names may contain dashes too.
pub(super) fn prefix(children: &[Node], within: &str) -> Option<String> {
    let folders: Vec<&Node> = children.iter().filter(|child| child.is_folder()).collect();
    let starts_most = |prefix: &String| most(children, |child| child.is_folder() && user(child, prefix).is_some());
    let cloned_into = within.strip_suffix("submissions").filter(|slug| slug.ends_with('-')).map(str::to_owned);
    let is_clone = |folder: &&&Node| {
        folder.children().is_ok_and(|held| held.iter().any(|node| [".git", ".github"].contains(&node.name.as_str())))
    };
    let in_common = || {
        let first = &folders.first().filter(is_clone)?.name;
        let mut starts = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
        let clones: Vec<&&Node> = folders.iter().filter(is_clone).collect();
        let prefix = starts.find(|start| clones.iter().all(|clone| user(clone, start).is_some()))?;
        // Keep the prefix of `student-1` and `student-2`, since only numbers would be left.
        let named = |clone: &&&Node| clone.name[prefix.len()..].contains(char::is_alphabetic);
        (clones.len() > 1 && clones.iter().any(named)).then(|| prefix.to_owned())
    };
    let numbered = |prefix: &String| {
        folders.iter().filter_map(|folder| user(folder, prefix)).all(|user| !user.contains(char::is_alphabetic))
    };
    let stated = listed(children, &folders).or(cloned_into.filter(|prefix| !numbered(prefix)));
    stated.filter(starts_most).or_else(|| in_common().filter(starts_most))
}

fn user<'a>(folder: &'a Node, prefix: &str) -> Option<&'a str> {
    folder.name.strip_prefix(prefix).filter(|user| !user.is_empty())
}

/// The prefix that most often stands before a user name from `scores.csv`.
fn listed(children: &[Node], folders: &[&Node]) -> Option<String> {
    let bytes = children.iter().find(|child| child.name == SCORES)?.bytes(64 << 20).ok()?;
    let table = Table::parse(Path::new(SCORES), &bytes).ok()?;
    let column = table.rows.first()?.find(&["username"])?;
    let users: std::collections::HashSet<String> =
        table.rows.iter().map(|row| row.get(column).to_lowercase()).collect();
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in folders.iter().map(|folder| &folder.name) {
        for (at, _) in name.match_indices('-').filter(|(at, _)| users.contains(&name[at + 1..].to_lowercase())) {
            *counts.entry(&name[..=at]).or_default() += 1;
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(prefix, _)| prefix.to_owned())
}

pub(super) fn list(prefix: &str, children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut entries = BTreeMap::new();
    for child in &children {
        let Some(user) = user(child, prefix).filter(|_| child.is_folder()) else {
            class.stray(child, "Classroom");
            continue;
        };
        let entry = entry_of(&mut entries, user);
        entry.student.came_as.push(child.name.clone());
        entry.parts.push(child.clone().into_part());
    }
    class.entries.extend(entries.into_values());
    Ok(())
}
