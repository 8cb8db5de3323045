//! Reads the deadline, and each student's own times, from a policy and its course file.

use super::loader::{Loader, once};
use crate::course::policy::decisions::TimedWork;
use crate::course::policy::late::{Extension, Late};
use crate::course::policy::sources::PolicyFiles;
use crate::course::policy::time::{ADD_ZONE, Calendar};
use crate::support::error::{Error, Result, suggest};

impl Loader<'_> {
    pub fn times(&mut self, sources: &PolicyFiles) -> Result<()> {
        let PolicyFiles { toml, file, course_file, .. } = sources;
        let calendar = course_file.as_ref().map(|course_file| course_file.calendar.clone()).unwrap_or_default();
        let calendar = calendar.in_zone(toml, file.time_zone.as_ref())?;
        self.policy.late = self.late(sources, &calendar)?;
        // Warn of times that have no effect without a deadline. An extension that only waives the deadline needs no
        // warning.
        let moved = file.extension.iter().filter(|e| e.until.is_some());
        let dated = moved.map(|e| &e.student).chain(file.handed_in.iter().map(|e| &e.student)).next();
        if let Some(student) = dated.filter(|_| self.policy.late.is_none()) {
            self.policy
                .warnings
                .push(format!("{}: this has no effect without a [late] table", toml.at(student).name()));
        }
        for entry in &file.extension {
            let until = entry.until.as_ref().map(|time| calendar.deadline(toml, time)).transpose()?;
            let (place, extension) = (toml.at(&entry.student), Extension { until, comment: entry.comment.clone() });
            let id = entry.student.get_ref().text();
            if self.policy.late.as_ref().zip(until).is_some_and(|(late, until)| until < late.deadline) {
                let warning = format!("{}: the extension of `{id}` ends before the class's deadline", place.name());
                self.policy.warnings.push(warning);
            }
            once(&mut self.student(&id, place)?.extension, extension, place, "extension")?;
        }
        for entry in &file.handed_in {
            let (place, at) = (toml.at(&entry.student), calendar.hand_in_time(toml, &entry.at)?);
            let decisions = self.student(&entry.student.get_ref().text(), place)?;
            decisions.timed = TimedWork { instead_of: entry.instead_of.clone(), files: entry.files.clone() };
            once(&mut decisions.handed_in, at, place, "handed_in")?;
        }
        // Of several pieces of added work, the last one written is the last attempt. A `[[handed_in]]` corrects its
        // time.
        for entry in file.added.iter().rev() {
            let at = entry.at.as_ref().map(|at| calendar.hand_in_time(toml, at)).transpose()?;
            let decisions = self.student(&entry.student.get_ref().text(), toml.at(&entry.student))?;
            if decisions.added.is_none() {
                // A `[[handed_in]]` with `instead_of` corrects a time from the download. Added work has no such time,
                // so that entry is about another attempt.
                if decisions.timed.instead_of.take().is_some() {
                    decisions.handed_in = None;
                }
                (decisions.added, decisions.handed_in) = (Some(entry.comment.clone()), decisions.handed_in.or(at));
            }
        }
        Ok(())
    }

    /// The policy's own rule and deadline, or else the course's.
    fn late(
        &mut self,
        PolicyFiles { toml, file, course_file, .. }: &PolicyFiles,
        calendar: &Calendar,
    ) -> Result<Option<Late>> {
        let (name, course_file) = (self.course.assignment, course_file.as_ref());
        let own = file.late.as_ref().and_then(|late| late.deadline.as_ref());
        let deadline = own.map(|time| calendar.deadline(toml, time)).transpose()?;
        let deadline = deadline.or(course_file.and_then(|course_file| course_file.lab(name)?.deadline));
        if let Some(course_file) =
            course_file.filter(|course_file| !course_file.labs.is_empty() && course_file.lab(name).is_none())
        {
            let fix = suggest(name, course_file.labs.iter().map(|lab| lab.name.as_str()));
            self.policy.warnings.push(format!("{} has no [[lab]] named `{name}`; {fix}", course_file.path().display()));
        }
        let Some(deadline) = deadline else {
            let undated = Error::input(format!("{}: [late] has no `deadline`", toml.path.display()))
                .help("add one, such as `deadline = \"2026-02-03 23:59\"`, there or to the course file's [[lab]]");
            return if file.late.is_some() { Err(undated) } else { Ok(None) };
        };
        if self.course.local_times && calendar.zone.is_none() {
            let message = "the download's times have no zone, so they cannot be compared with this deadline";
            let error = own
                .map_or(Error::input(format!("{}: {message}", toml.path.display())), |own| toml.at(own).error(message));
            return Err(error.help(ADD_ZONE));
        }
        let rules = || file.late.iter().chain(course_file.and_then(|course_file| course_file.late.as_ref()));
        Ok(Some(Late {
            zone: calendar.zone.clone(),
            deadline,
            grace_seconds: i64::from(rules().find_map(|rule| rule.grace_minutes).unwrap_or(0)) * 60,
            penalty: rules().find_map(|rule| rule.penalty).unwrap_or_default(),
            per: rules().find_map(|rule| rule.per).unwrap_or_default(),
            at_most: rules().find_map(|rule| rule.at_most),
            percent_of: rules().find_map(|rule| rule.percent_of).unwrap_or_default(),
        }))
    }
}
