//! Schoology: a folder `<Last>, <First> - <id>` for each student, with `Revision <n> - <On time or Late>` in it.

use std::sync::LazyLock;

use regex::Regex;

use super::{Attempts, add_all, attempt_of, inside, most};
use crate::course::intake::Class;
use crate::course::intake::node::Node;
use crate::support::error::Result;

/// A revision's number, and whether it was late.
fn revision(node: &Node) -> Option<(u32, bool)> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)^Revision ([0-9]{1,4})(?: - (.+))?$").expect("a valid pattern"));
    let found = FORM.captures(&node.name).filter(|_| node.is_folder())?;
    Some((found[1].parse().ok()?, found.get(2).is_some_and(|mark| mark.as_str().to_lowercase().contains("late"))))
}

fn is_students(node: &Node) -> bool {
    let held = inside(node);
    !held.is_empty() && held.iter().all(|child| revision(child).is_some())
}

pub(super) fn is_download(children: &[Node]) -> bool {
    // Looking into every folder of a large class would be slow.
    most(&children[..children.len().min(20)], is_students)
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut attempts = Attempts::new();
    for child in &children {
        let held = inside(child);
        if held.iter().all(|node| revision(node).is_none()) {
            class.stray(child, "Schoology");
            continue;
        }
        let (name, id) = child.name.rsplit_once(" - ").unwrap_or((child.name.trim_end_matches([' ', '-']), ""));
        let id = if id.trim().is_empty() { name } else { id.trim() };
        for node in held {
            let came_as = format!("{}/{}", child.name, node.name);
            let Some((number, late)) = revision(&node) else {
                class.ignore(&came_as, "in no revision");
                continue;
            };
            let attempt = attempt_of(&mut attempts, id, number, &came_as);
            (attempt.student.name, attempt.student.marked_late) = (Some(name.into()), late);
            attempt.parts.extend((!inside(&node).is_empty()).then(|| node.into_part()));
        }
    }
    add_all(attempts, class);
    Ok(())
}
