//! Reads a policy and checks it against the class and the rubric. A mistake is shown at its line.

mod deadline;
mod entries;
mod identity;
mod loader;
mod sheet;
mod unread_sheets;

use std::path::Path;

pub(crate) use loader::Course;

use super::checked::Policy;
use super::location::Source;
use super::seen;
use super::sources::Sources;
use crate::support::error::Result;
use loader::Loader;

impl Policy {
    /// Reads `path` and the `overrides.csv` beside it. Either may be absent. A `draft` stands for the text of `path`.
    pub(crate) fn load(path: &Path, draft: Option<&str>, course: &Course) -> Result<Self> {
        let sources = match draft {
            Some(text) => Sources::of(Source { path: path.into(), text: text.into() })?,
            None => Sources::read(path)?,
        };
        let seen_path = seen::beside(path);
        let seen = seen::read(&seen_path)?;
        let (file, shared) = (&sources.file, sources.shared.as_ref());
        let policy = Self {
            key: sources.key(),
            own_key: sources.own_key(),
            seen_path,
            attempt: file.attempt.or(shared.and_then(|shared| shared.attempt)).unwrap_or_default(),
            missing: file.missing.or(shared.and_then(|shared| shared.missing)).unwrap_or_default(),
            accommodations: shared.map(|shared| shared.accommodations.clone()).unwrap_or_default(),
            course_key: shared.map(|shared| shared.key_for(course.assignment)),
            class_key: sources.class_key(),
            ..Self::default()
        };
        let mut loader = Loader { course, policy, seen };
        if let Some(shared) = shared {
            let students = course.students.iter().map(|(&id, &student)| (id, student));
            loader.policy.warnings.extend(shared.unmatched_accommodations(students));
        }
        loader.times(&sources)?;
        file.counts.iter().try_for_each(|entry| loader.counts(&sources.toml, entry))?;
        loader.decisions(&sources)?;
        sources.sheets.iter().try_for_each(|sheet| sheet::load(sheet, &mut loader))?;
        loader.policy.files = sources.all().map(|source| source.path.clone()).collect();
        Ok(loader.policy)
    }
}
