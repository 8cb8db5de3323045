//! Sakai: a folder `<Last>, <First>(<user>)` for everyone enrolled, with the time and a folder of attachments in it.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{inside, most, text};
use crate::course::intake::node::Node;
use crate::course::intake::{Class, Entry};
use crate::model::results::Student;
use crate::support::error::Result;

const TIME: &str = "timestamp.txt";
const ATTACHMENTS: &str = "Submission attachment(s)";
/// The folder of what the staff sent back.
pub const FEEDBACK: &str = "Feedback Attachment(s)";
/// What its name holds in English, Spanish, French and Portuguese.
const FEEDBACK_WORDS: [&str; 6] = ["feedback", "coment", "comment", "correc", "retro", "rétro"];

/// The student's or group's name, and their id.
pub fn parse(name: &str) -> Option<(&str, &str)> {
    let (student, id) = name.strip_suffix(')')?.rsplit_once('(')?;
    (!id.is_empty()).then_some((student.trim_end_matches([' ', ',']), id))
}

pub(super) fn is_download(children: &[Node]) -> bool {
    let is_named = |child: &Node| child.is_folder() && parse(&child.name).is_some();
    let is_sakais = |node: &Node| [TIME, ATTACHMENTS, FEEDBACK].contains(&node.name.as_str());
    most(children, is_named) && children.iter().any(|child| is_named(child) && inside(child).iter().any(is_sakais))
}

/// Releases before 12 write digits alone, in UTC.
fn time(text: &str) -> Option<Timestamp> {
    let digits = || {
        TimeZone::UTC.to_ambiguous_timestamp(DateTime::strptime("%Y%m%d%H%M%S", text.get(..14)?).ok()?).earlier().ok()
    };
    text.parse().ok().or_else(digits)
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    for child in &children {
        let Some((name, id)) = parse(&child.name).filter(|_| child.is_folder()) else {
            class.stray(child, "Sakai");
            continue;
        };
        let held = inside(child);
        let read = |name: &str| held.iter().find(|node| node.name == name && node.is_file()).map(text).transpose();
        let is_feedback = |node: &Node| FEEDBACK_WORDS.iter().any(|word| node.name.to_lowercase().contains(word));
        let is_work = |node: &&Node| node.is_folder() && !is_feedback(node) && !inside(node).is_empty();
        let parts: Vec<Node> = held.iter().filter(is_work).cloned().map(Node::into_part).collect();
        let stamp = read(TIME)?;
        if parts.is_empty() && stamp.is_none() {
            class.ignore(&child.name, "Sakai's folder for someone who handed in nothing");
            continue;
        }
        let member = |text: &str| {
            let (name, id) = parse(text.trim())?;
            Some(Student { id: Some(id.into()), name: Some(name.into()), ..Student::default() })
        };
        let members: Vec<Student> = read("members.txt")?.unwrap_or_default().split(';').filter_map(member).collect();
        let student = Student {
            name: Some(name.into()),
            submitted: stamp.and_then(|stamp| time(stamp.trim())),
            group: (!members.is_empty()).then(|| name.into()),
            came_as: vec![child.name.clone()],
            members,
            ..Student::default()
        };
        // A download that was unpacked over an older one may hold a student under two names.
        match class.entries.iter().any(|entry| entry.id == id) {
            true => class.ignore(&child.name, format!("a second folder of {id}")),
            false => class.entries.push(Entry { id: id.into(), student, parts, ..Entry::default() }),
        }
    }
    Ok(())
}
