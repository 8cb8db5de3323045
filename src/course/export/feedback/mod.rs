//! A zip of the feedback pages, each named so that the LMS gives it to the right student.

mod canvas;
mod moodle;
mod sakai;

use std::collections::BTreeSet;
use std::path::Path;

use super::{ExportJob, packing, remark};
use crate::course::class::read_detail;
use crate::course::intake::identity::Identity;
use crate::course::intake::lms::{self, blackboard, brightspace};
use crate::model::results::{Submission, file_name};
use crate::report::html;
use crate::support::error::{Context, Result};
use crate::support::escape;

/// The form in which a student gets their feedback.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Page,
    ZippedPage,
    Text,
}

pub(super) fn write(job: &ExportJob, out: &Path, remarks: &mut Vec<String>) -> Result<()> {
    let misdirected = moodle::could_reach_someone_else(job, remarks)?;
    let sakai = sakai::Layout::of(job, remarks);
    let (mut names, mut absent, mut unnamed) = (BTreeSet::new(), Vec::new(), Vec::new());
    packing::zip(out, |zip| {
        for submission in job.results.submissions.iter().filter(|one| job.score(one).is_some() || one.excused) {
            let plain = format!("{}.html", file_name(&submission.id));
            let page = job.dir.join("feedback").join(&plain);
            if !page.is_file() {
                absent.push(submission);
                continue;
            }
            let named = match &sakai {
                Some(layout) => Some((Form::Page, layout.path_of_page(submission))),
                None if misdirected.contains(&*submission.id) => Some((Form::Page, plain.clone())),
                None => as_it_came(submission).filter(|(_, name)| !names.contains(name)),
            };
            let numbered =
                matches!(Identity::of(&submission.id, &submission.student), Identity::Lms(..) | Identity::Anonymous);
            unnamed.extend((named.is_none() && numbered).then_some(submission));
            let (form, name) = named.unwrap_or((Form::Page, plain));
            let bytes = match form {
                Form::Page => read_page(job, submission, &page)?,
                Form::ZippedPage => packing::zip_of_one("feedback.html", &read_page(job, submission, &page)?)?,
                Form::Text => job.full(submission).plain_text().into_bytes(),
            };
            zip.add(&name, &bytes, false)?;
            names.insert(name);
        }
        Ok(())
    })?;
    remarks.extend(remark("Have no feedback page; grade them again", absent));
    remarks.extend(remark("Handed in no file, so the LMS will not take their page", unnamed));
    remarks.push(format!("Wrote {} to {}.", escape::count(names.len(), "feedback page"), out.display()));
    Ok(())
}

fn read_page(job: &ExportJob, submission: &Submission, page: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(page).reading(page)?;
    // After a power cut, the stored page may be cut short or hold zeros. It is then made again.
    if bytes.contains(&0) || !bytes.trim_ascii_end().ends_with(b"</html>") {
        return Ok(html::feedback(job.results, &read_detail(job.dir, &submission.id)?)?.into());
    }
    Ok(bytes)
}

/// The name for a student's feedback in the zip. It starts like a file of their download, since the LMS finds the
/// student by that start.
fn as_it_came(submission: &Submission) -> Option<(Form, String)> {
    let named = |name: &String| {
        let beside = |file: &str| {
            let separator = if file.is_empty() { "/" } else { "" };
            Some((Form::Page, format!("{}{separator}feedback.html", name.strip_suffix(file)?)))
        };
        if let Some(parsed) = lms::moodle::parse(name) {
            beside(parsed.file)
        } else if let Some(parsed) = blackboard::parse(name) {
            let start = name.strip_suffix(parsed.file.unwrap_or(".txt"))?.trim_end_matches('_');
            Some((Form::Page, format!("{start}_feedback.html")))
        } else if let Some(parsed) = brightspace::parse(name) {
            beside(parsed.file)
        } else {
            None
        }
    };
    let names = submission.student.came_as.iter().filter(|name| !name.contains(['/', '\\']));
    names.clone().find_map(named).or_else(|| canvas::best_answer(&submission.id, names))
}
