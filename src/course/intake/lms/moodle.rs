//! Moodle: `<Full Name>_<id>_assignsubmission_file`, as a folder or in front of each file's name.

use std::collections::BTreeMap;

use super::{TEXT_ENTRY, entry_of, original};
use crate::course::intake::Class;
use crate::course::intake::node::Node;
use crate::support::error::Result;

/// What Moodle put in a file's or folder's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    /// The student's or the team's name.
    pub student: &'a str,
    /// The participant's or team's number. The default team has none, and goes by its name.
    pub id: &'a str,
    /// `file`, or the kind of entry that was typed in, such as `onlinetext`.
    pub plugin: &'a str,
    /// Empty for a folder that holds the files.
    pub file: &'a str,
}

/// Reads a name of the download.
pub fn parse(name: &str) -> Option<Name<'_>> {
    let (who, what) = name.split_once("_assignsubmission_")?;
    let (plugin, file) = what.split_once('_').unwrap_or((what, ""));
    let student = who.split('_').next()?;
    let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let id = who[student.len()..].rsplit('_').find(is_number).unwrap_or(who.trim_end_matches('_'));
    (!id.is_empty() && !plugin.is_empty()).then_some(Name { student, id, plugin, file })
}

/// A team's name without what Moodle changes or leaves out when it names a folder after it.
pub(in crate::course::intake) fn team_key(name: &str) -> String {
    let name = ["amp;", "lt;", "gt;", "quot;"].iter().fold(name.replace('_', " "), |name, rest| name.replace(rest, ""));
    let kept: String = name.chars().filter(|&c| !c.is_control() && !r#"&<>"`|':\/*?"#.contains(c)).collect();
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut entries = BTreeMap::new();
    for child in &children {
        let Some(name) = parse(&child.name) else {
            class.stray(child, "Moodle");
            continue;
        };
        let entry = entry_of(&mut entries, name.id);
        entry.student.name = Some(name.student.into());
        entry.student.came_as.push(child.name.clone());
        match name.file {
            _ if name.plugin != "file" => class.ignore(&child.name, TEXT_ENTRY),
            "" => entry.parts.push(child.clone().into_part()),
            file => entry.parts.push(original(child, file)),
        }
    }
    class.entries.extend(entries.into_values());
    Ok(())
}
