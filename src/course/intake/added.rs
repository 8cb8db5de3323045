//! Work that came outside the LMS, as by email, under a student's id on the roster.

use std::path::Path;

use super::node::Node;
use super::roster::Roster;
use super::{Class, Entry, names};
use crate::model::results::{Missing, Student};
use crate::support::error::Result;

impl Class {
    /// Adds the work at `path` as the last attempt of the student `id`. Returns false if no such student is found.
    pub(crate) fn add(&mut self, id: &str, path: &Path, roster: &Roster, missing: &mut Vec<Missing>) -> Result<bool> {
        Ok(self.adopt(id, Node::named_by_user(path)?, roster, missing))
    }

    /// Adds stray files of a download as submissions, if they are named by the id of a student on the roster who handed
    /// in nothing.
    pub(crate) fn adopt_strays(&mut self, roster: &Roster, missing: &mut Vec<Missing>) {
        let absent: Vec<String> = missing.iter().map(|student| student.called().into()).collect();
        for node in std::mem::take(&mut self.strays) {
            let id = if node.is_folder() { &node.name } else { names::stem(&node.name) };
            let Some(id) = absent.iter().find(|absent| absent.eq_ignore_ascii_case(id)) else { continue };
            self.ignored.retain(|ignored| ignored.file != node.name);
            // `s7.cpp` and `s7.h` are one submission.
            match self.entries.iter_mut().find(|entry| entry.id == *id) {
                Some(entry) => entry.parts.push(node.into_part()),
                None => drop(self.adopt(id, node, roster, missing)),
            }
        }
    }

    fn adopt(&mut self, id: &str, node: Node, roster: &Roster, missing: &mut Vec<Missing>) -> bool {
        let notes = vec!["This work was added by course staff.".into()];
        let added = Entry { parts: vec![node.into_part()], notes, ..Entry::default() };
        let is_theirs = |student: &Student| student.id.as_deref() == Some(id) || student.email.as_deref() == Some(id);
        if let Some(at) = missing.iter().position(|student| student.called() == id || is_theirs(student)) {
            let absent = missing.remove(at);
            let at = self.entries.partition_point(|entry| *entry.id < *absent.called());
            self.entries.insert(at, Entry { id: absent.called().into(), student: absent.student, ..added });
            return true;
        }
        // A roster id may equal another student's number in the download. So the download's ids are tried only if `id`
        // is not on the roster.
        let listed = roster.people.iter().any(|person| person.id() == Some(id));
        let theirs = self.entries.iter_mut().find(|entry| is_theirs(&entry.student) || !listed && entry.id == id);
        let Some(entry) = theirs else { return false };
        let student = Student { submitted: None, submitted_local: None, marked_late: false, ..entry.student.clone() };
        let mut before = std::mem::replace(entry, Entry { id: entry.id.clone(), student, ..added });
        entry.earlier = std::mem::take(&mut before.earlier);
        entry.earlier.extend((!before.parts.is_empty()).then_some(before));
        true
    }
}
