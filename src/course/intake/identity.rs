//! What sort of id a submission goes by. A number that one LMS gave means nothing in any other list.

use super::lms::{blackboard, brightspace, canvas, moodle};
use crate::model::results::Student;

/// Who issued an id. That decides which columns of a table may be searched for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum IdKind {
    /// A user name, a student number or an email address that the course itself uses.
    Course,
    /// A course id that is known to be a user name.
    User,
    /// Canvas's own number for a user.
    Canvas,
    /// Moodle's number for a participant in one assignment, or for a team. Its download does not say which.
    Moodle,
    /// Brightspace's own number for a user, which its gradebook does not show.
    Brightspace,
    /// An id from a column that the instructor has declared to hold the download's ids, such as `Download ID`.
    Download,
}

impl IdKind {
    pub fn is_courses(self) -> bool {
        matches!(self, Self::Course | Self::User)
    }
}

/// What a submission's id stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Identity<'a> {
    /// The name of a file or folder, which the instructor may have taken from any list.
    Plain,
    /// An id of the course that an LMS passed on.
    Course,
    /// A user name that Blackboard passed on.
    User,
    /// An LMS's own number, with the name that came beside it.
    Lms(IdKind, &'a str),
    /// An id from an anonymous Canvas download.
    Anonymous,
}

impl<'a> Identity<'a> {
    /// Works the identity out from the names under which the files came, since the results of every release store
    /// those.
    pub fn of(id: &str, student: &'a Student) -> Self {
        let told_by = |came_as: &'a String| {
            if moodle::parse(came_as).is_some_and(|name| name.id == id) {
                let who = came_as.split("_assignsubmission_").next()?;
                return Some(Self::Lms(IdKind::Moodle, who.strip_suffix(&format!("_{id}")).unwrap_or(who)));
            }
            if let Some(name) = brightspace::parse(came_as).filter(|name| name.user == id) {
                return Some(Self::Lms(IdKind::Brightspace, name.student));
            }
            if blackboard::parse(came_as).is_some() {
                return Some(Self::User);
            }
            let name = canvas::readings(came_as).find(|name| name.user == id)?;
            Some(name.student.map_or(Self::Anonymous, |student| Self::Lms(IdKind::Canvas, student)))
        };
        let otherwise = if student.came_as.is_empty() { Self::Plain } else { Self::Course };
        student.came_as.iter().find_map(told_by).unwrap_or(otherwise)
    }

    /// Whether the name shows that this is a Moodle team, as `Team 3` does. A team may also have a name like a
    /// person's, and then only Moodle's worksheet can tell.
    pub fn is_moodle_team(self, id: &str) -> bool {
        let Self::Lms(IdKind::Moodle, name) = self else { return false };
        let is_word = |word: &str| GROUPS.iter().any(|group| group.to_lowercase() == word.to_lowercase());
        name == id || !name.contains(char::is_alphabetic) || name.split(|c: char| !c.is_alphabetic()).any(is_word)
    }
}

/// What a group of students is called.
pub(super) const GROUPS: [&str; 22] = [
    "Group",
    "Team",
    "Group name",
    "Gruppe",
    "Groupe",
    "Grupo",
    "Gruppo",
    "Groep",
    "Grupa",
    "Grupp",
    "Grup",
    "Équipe",
    "Equipo",
    "Skupina",
    "Ryhmä",
    "Csoport",
    "Группа",
    "Група",
    "Ομάδα",
    "グループ",
    "小组",
    "그룹",
];
