//! Reads a policy and checks it against the class and the rubric. A mistake is shown at its line.

mod deadline;
mod entries;
mod identity;
mod loader;
mod sheet;
mod unread_sheets;

use std::path::Path;

pub(crate) use loader::ClassContext;

use super::checked::Policy;
use super::location::SourceText;
use super::seen;
use super::sources::PolicyFiles;
use crate::support::error::Result;
use loader::Loader;

impl Policy {
    /// Reads `path` and the `overrides.csv` beside it. Either may be absent. A `draft` stands for the text of `path`.
    pub(crate) fn load(path: &Path, draft: Option<&str>, course: &ClassContext) -> Result<Self> {
        let sources = match draft {
            Some(text) => PolicyFiles::of(SourceText::of(path.into(), text))?,
            None => PolicyFiles::read(path)?,
        };
        let seen_path = seen::beside(path);
        let seen = seen::read(&seen_path)?;
        let (file, course_file) = (&sources.file, sources.course_file.as_ref());
        let policy = Self {
            key: sources.key(),
            own_key: sources.own_key(),
            seen_path,
            attempt: file.attempt.or(course_file.and_then(|course_file| course_file.attempt)).unwrap_or_default(),
            missing: file.missing.or(course_file.and_then(|course_file| course_file.missing)).unwrap_or_default(),
            accommodations: course_file.map(|course_file| course_file.accommodations.clone()).unwrap_or_default(),
            course_key: course_file.map(|course_file| course_file.key_for(course.assignment)),
            answers: sources.answers()?,
            class_key: sources.class_key(),
            warnings: sources.all().filter_map(|source| source.encoding_warning.clone()).collect(),
            ..Self::default()
        };
        let mut loader = Loader { course, policy, seen };
        if let Some(course_file) = course_file {
            let students = course.students.iter().map(|(&id, &student)| (id, student));
            loader.policy.warnings.extend(course_file.unmatched_accommodations(students));
        }
        loader.times(&sources)?;
        file.counts.iter().try_for_each(|entry| loader.counts(&sources.toml, entry))?;
        loader.decisions(&sources)?;
        sources.sheets.iter().try_for_each(|sheet| sheet::load(sheet, &mut loader))?;
        loader.policy.files = sources.all().map(|source| source.path.clone()).collect();
        Ok(loader.policy)
    }
}
