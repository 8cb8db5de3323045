//! A zip of the feedback pages, each named so that the LMS gives it to the right student.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Exporting, packing, remark};
use crate::course::class::read_detail;
use crate::course::intake::lms::{blackboard, canvas, moodle};
use crate::model::results::Submission;
use crate::model::results::file_name;
use crate::report::html;
use crate::support::error::{Context, Result};
use crate::support::escape;

pub(super) fn write(exporting: &Exporting, out: &Path, remarks: &mut Vec<String>) -> Result<()> {
    let (mut names, mut absent) = (BTreeSet::new(), Vec::new());
    packing::zip(out, |zip| {
        for submission in exporting.results.submissions.iter().filter(|one| exporting.score(one).is_some()) {
            let plain = format!("{}.html", file_name(&submission.id));
            let page = exporting.dir.join("feedback").join(&plain);
            if page.is_file() {
                let name = as_it_came(submission).filter(|name| !names.contains(name)).unwrap_or(plain);
                let mut bytes = std::fs::read(&page).reading(&page)?;
                // A power cut leaves a file short, or with zeros in it.
                if bytes.contains(&0) || !bytes.trim_ascii_end().ends_with(b"</html>") {
                    bytes = html::feedback(exporting.results, &read_detail(exporting.dir, &submission.id)?)?.into();
                }
                zip.add(&name, &bytes, false)?;
                names.insert(name);
            } else {
                absent.push(submission);
            }
        }
        Ok(())
    })?;
    remarks.extend(remark("Have no feedback page; grade them again", absent));
    remarks.push(format!("Wrote {} to {}.", escape::count(names.len(), "feedback page"), out.display()));
    Ok(())
}

/// A page's name that starts as a file of the download did. The LMS finds the student by that part.
fn as_it_came(submission: &Submission) -> Option<String> {
    submission.student.came_as.iter().filter(|name| !name.contains(['/', '\\'])).find_map(|name| {
        if let Some(parsed) = moodle::parse(name) {
            let start = name.strip_suffix(parsed.file)?;
            Some(format!("{start}{}feedback.html", if parsed.file.is_empty() { "/" } else { "" }))
        } else if let Some(parsed) = blackboard::parse(name) {
            let start = name.strip_suffix(parsed.file.unwrap_or(".txt"))?.trim_end_matches('_');
            Some(format!("{start}_feedback.html"))
        } else {
            canvas::parse(name).map(|parsed| if parsed.file.is_some() { format!("{name}.html") } else { name.clone() })
        }
    })
}
