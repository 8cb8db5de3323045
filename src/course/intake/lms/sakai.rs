//! Sakai: a folder `<Last>, <First>(<user>)` for everyone enrolled, with the time and a folder of attachments in it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::{Captures, Regex};

use super::{inside, most, text};
use crate::course::intake::node::Node;
use crate::course::intake::{Class, Entry};
use crate::model::results::Student;
use crate::support::error::Result;

const TIME: &str = "timestamp.txt";
const ATTACHMENTS: &str = "Submission attachment(s)";
/// The folder of what the staff sent back.
pub const FEEDBACK: &str = "Feedback Attachment(s)";
/// Words that occur in the feedback folder's name in English, Spanish, French and Portuguese.
const FEEDBACK_WORDS: [&str; 6] = ["feedback", "coment", "comment", "correc", "retro", "rétro"];

/// Whether a folder is named for anonymous grading: a submission's UUID, then "anonymous" in the teacher's language.
pub fn is_anonymous(name: &str) -> bool {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} \D+$").expect("a valid pattern"));
    FORM.is_match(name)
}

/// The student's or group's name, and their id. An anonymous folder's whole name is its id, as in `grades.csv`.
pub fn parse(name: &str) -> Option<(Option<&str>, &str)> {
    if is_anonymous(name) {
        return Some((None, name));
    }
    let (student, id) = name.strip_suffix(')')?.rsplit_once('(')?;
    (!id.is_empty()).then_some((Some(student.trim_end_matches([' ', ','])), id))
}

/// The folder in which Sakai sent the work of the student `id`, if it did.
pub fn folder_of<'a>(id: &str, student: &'a Student) -> Option<&'a str> {
    student.came_as.first().map(String::as_str).filter(|name| parse(name).is_some_and(|(_, own)| own == id))
}

/// What the download called the folder for feedback, if the student `id` had one.
pub fn feedback_folder_of<'a>(id: &str, student: &'a Student) -> Option<&'a str> {
    let own = folder_of(id, student)?;
    student.came_as.iter().find_map(|name| name.strip_prefix(own)?.strip_prefix('/'))
}

/// The names of the feedback folders, which are in the teacher's language. If no name contains a known word for
/// feedback, these are the folders that are empty for every student, provided that some other folder holds work.
fn feedback_folders(children: &[Node]) -> Vec<String> {
    let mut is_ever_filled = BTreeMap::<String, bool>::new();
    for folder in children.iter().filter(|child| parse(&child.name).is_some()).flat_map(inside).filter(Node::is_folder)
    {
        *is_ever_filled.entry(folder.name.clone()).or_default() |= !inside(&folder).is_empty();
    }
    let has_word = |name: &&String| FEEDBACK_WORDS.iter().any(|word| name.to_lowercase().contains(word));
    let by_word: Vec<String> = is_ever_filled.keys().filter(has_word).cloned().collect();
    if by_word.is_empty() && is_ever_filled.values().any(|filled| *filled) {
        return is_ever_filled.into_iter().filter(|(_, filled)| !filled).map(|(name, _)| name).collect();
    }
    by_word
}

/// The people in `members.txt`. It writes each UTF-16 unit beyond ASCII as a number: `M&#252;ller, Sam(stwo); …`.
fn members(text: &str) -> Vec<Student> {
    static NUMBERS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:&#[0-9]{1,5};)+").expect("a valid pattern"));
    let letters = |found: &Captures| {
        let units: Vec<u16> = found[0].split(['&', '#', ';']).filter_map(|number| number.parse().ok()).collect();
        String::from_utf16_lossy(&units)
    };
    let member = |text: &str| {
        let (name, id) = parse(text.trim())?;
        Some(Student { id: Some(id.into()), name: name.map(Into::into), ..Student::default() })
    };
    NUMBERS.replace_all(text, letters).split(';').filter_map(member).collect()
}

pub(super) fn is_download(children: &[Node]) -> bool {
    let is_named = |child: &Node| child.is_folder() && parse(&child.name).is_some();
    let is_sakais = |node: &Node| [TIME, ATTACHMENTS, FEEDBACK].contains(&node.name.as_str());
    most(children, is_named) && children.iter().any(|child| is_named(child) && inside(child).iter().any(is_sakais))
}

/// Parses `timestamp.txt`. Sakai releases before 12 write only digits, such as `20260203101500`, in UTC.
fn time(text: &str) -> Option<Timestamp> {
    let digits = || {
        TimeZone::UTC.to_ambiguous_timestamp(DateTime::strptime("%Y%m%d%H%M%S", text.get(..14)?).ok()?).earlier().ok()
    };
    text.parse().ok().or_else(digits)
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let feedback_folders = feedback_folders(&children);
    let is_feedback = |node: &Node| node.is_folder() && feedback_folders.contains(&node.name);
    for child in &children {
        let Some((name, id)) = parse(&child.name).filter(|_| child.is_folder()) else {
            class.stray(child, "Sakai");
            continue;
        };
        let held = inside(child);
        let read = |name: &str| held.iter().find(|node| node.name == name && node.is_file()).map(text).transpose();
        let is_work = |node: &&Node| node.is_folder() && !is_feedback(node) && !inside(node).is_empty();
        let parts: Vec<Node> = held.iter().filter(is_work).cloned().map(Node::into_part).collect();
        let stamp = read(TIME)?;
        if parts.is_empty() && stamp.is_none() {
            class.ignore(&child.name, "Sakai's folder for someone who handed in nothing");
            continue;
        }
        let members = members(&read("members.txt")?.unwrap_or_default());
        let feedback = held.iter().find(|node| is_feedback(node)).map(|node| format!("{}/{}", child.name, node.name));
        let student = Student {
            name: name.map(Into::into),
            submitted: stamp.and_then(|stamp| time(stamp.trim())),
            group: name.filter(|_| !members.is_empty()).map(Into::into),
            came_as: [child.name.clone()].into_iter().chain(feedback).collect(),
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
