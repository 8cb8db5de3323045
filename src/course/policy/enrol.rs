//! Completes a class with its roster, and with work that came outside the download.

use std::path::Path;

use super::location::SourceText;
use super::sources::PolicyFiles;
use crate::course::intake::{self, Class};
use crate::model::results::Missing;
use crate::support::error::Result;

/// Completes `class` with what the roster says, and with the work that the policy at `path` adds.
///
/// The roster is `named`, or else the course's. Returns who handed in nothing, and what the instructor should know.
pub(crate) fn enrol(
    path: &Path,
    draft: Option<&str>,
    named: Option<&Path>,
    class: &mut Class,
) -> Result<(Vec<Missing>, Vec<String>)> {
    let sources =
        draft.map_or_else(|| PolicyFiles::read(path), |text| PolicyFiles::of(SourceText::of(path.into(), text)))?;
    let course_roster = sources.course_file.as_ref().and_then(|course_file| course_file.roster.as_deref());
    let roster = named.or(course_roster).map(intake::roster).transpose()?.unwrap_or_default();
    let (mut missing, warnings) = roster.match_class(class);
    class.adopt_strays(&roster, &mut missing);
    for entry in &sources.file.added {
        let (id, work) = (entry.student.get_ref().text(), sources.added_path(entry));
        if !work.exists() {
            return Err((sources.toml.at(&entry.path).error(format!("there is no file or folder {}", work.display())))
                .help("give its path from the folder that holds the policy"));
        }
        if !class.add(&id, &work, &roster, &mut missing)? {
            return Err((sources.toml.at(&entry.student).error(format!("no one student has the id `{id}`")))
                .help("name the class list with --roster, and use the id or the address that `grade` prints"));
        }
    }
    Ok((missing, warnings))
}
