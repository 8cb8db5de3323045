//! A zip of the feedback pages, each named so that the LMS gives it to the right student.

use std::collections::BTreeSet;
use std::path::Path;

use super::{ExportJob, packing, remark};
use crate::course::class::read_detail;
use crate::course::intake::identity::Identity;
use crate::course::intake::lms::{blackboard, brightspace, canvas, moodle, sakai};
use crate::model::results::Submission;
use crate::model::results::file_name;
use crate::report::html;
use crate::support::error::{Context, Result};
use crate::support::escape;

pub(super) fn write(job: &ExportJob, out: &Path, remarks: &mut Vec<String>) -> Result<()> {
    let (mut names, mut absent, mut unnamed) = (BTreeSet::new(), Vec::new(), Vec::new());
    packing::zip(out, |zip| {
        for submission in job.results.submissions.iter().filter(|one| job.score(one).is_some()) {
            let plain = format!("{}.html", file_name(&submission.id));
            let page = job.dir.join("feedback").join(&plain);
            if page.is_file() {
                let name = as_it_came(submission, job.results.title()).filter(|name| !names.contains(name));
                let numbered = matches!(
                    Identity::of(&submission.id, &submission.student),
                    Identity::Lms(..) | Identity::Anonymous
                );
                unnamed.extend((name.is_none() && numbered).then_some(submission));
                let name = name.unwrap_or(plain);
                let mut bytes = std::fs::read(&page).reading(&page)?;
                // A power cut leaves a file short, or with zeros in it.
                if bytes.contains(&0) || !bytes.trim_ascii_end().ends_with(b"</html>") {
                    bytes = html::feedback(job.results, &read_detail(job.dir, &submission.id)?)?.into();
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
    remarks.extend(remark("Handed in no file, so the LMS will not take their page", unnamed));
    remarks.push(format!("Wrote {} to {}.", escape::count(names.len(), "feedback page"), out.display()));
    Ok(())
}

/// A page's name that starts as a file of the download did. The LMS finds the student by that part.
fn as_it_came(submission: &Submission, title: &str) -> Option<String> {
    submission.student.came_as.iter().filter(|name| !name.contains(['/', '\\'])).find_map(|name| {
        let beside = |file: &str| {
            Some(format!("{}{}feedback.html", name.strip_suffix(file)?, if file.is_empty() { "/" } else { "" }))
        };
        if let Some(parsed) = moodle::parse(name) {
            beside(parsed.file)
        } else if let Some(parsed) = blackboard::parse(name) {
            let start = name.strip_suffix(parsed.file.unwrap_or(".txt"))?.trim_end_matches('_');
            Some(format!("{start}_feedback.html"))
        } else if let Some(parsed) = brightspace::parse(name) {
            beside(parsed.file)
        } else if sakai::parse(name).is_some_and(|(_, id)| id == submission.id) {
            Some(format!("{}/{name}/{}/feedback.html", file_name(title), sakai::FEEDBACK))
        } else {
            for_canvas(name, &canvas::readings(name).find(|parsed| parsed.user == submission.id)?)
        }
    })
}

/// Canvas takes the first two numbers between underscores for the user and the upload, and skips a name whose last
/// part starts with `link`. It takes nothing back for a text entry.
fn for_canvas(name: &str, parsed: &canvas::Name) -> Option<String> {
    parsed.file?;
    let (student, rest) = name.split_at(parsed.student.map_or(0, str::len));
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let student =
        if student.split('_').any(is_number) { format!("group{}", student.replace('_', "")) } else { student.into() };
    let is_link = name.rsplit('_').next().is_some_and(|last| last.starts_with("link"));
    Some(format!("{student}{rest}{}.html", if is_link { "_feedback" } else { "" }))
}
