//! Sakai takes feedback from `ASSIGNMENT/NAME(USER)/FEEDBACK FOLDER/`, and refuses a whole zip that has a file above
//! that.

use crate::course::export::ExportJob;
use crate::course::intake::lms::sakai;
use crate::model::results::{Submission, file_name};

/// The folders that all the pages of a class share.
pub(super) struct Layout<'a> {
    assignment: String,
    /// The name of the feedback folder. Sakai recognises it only in the teacher's language.
    feedback: &'a str,
}

impl<'a> Layout<'a> {
    /// `None` unless the class came from Sakai.
    pub fn of(job: &'a ExportJob, remarks: &mut Vec<String>) -> Option<Self> {
        job.everyone.iter().find_map(|one| sakai::folder_of(&one.id, &one.student))?;
        let feedback = job.everyone.iter().find_map(|one| sakai::feedback_folder_of(&one.id, &one.student));
        if feedback.is_none() {
            remarks.push(
                "The download has no folders for feedback, so they have their English name here. If your Sakai is in \
                 another language, download again with the feedback attachments, and grade again."
                    .into(),
            );
        }
        Some(Self { assignment: file_name(job.results.title()), feedback: feedback.unwrap_or(sakai::FEEDBACK) })
    }

    /// The path of a student's page in the zip. Work that staff added has no folder in the download, so it gets
    /// `Added(ID)`. That works because Sakai reads only the user name in the brackets.
    pub fn path_of_page(&self, submission: &Submission) -> String {
        let id = &submission.id;
        let added = || format!("Added({})", id.replace(['/', '\\'], "_"));
        let student = sakai::folder_of(id, &submission.student).map_or_else(added, String::from);
        format!("{}/{student}/{}/feedback.html", self.assignment, self.feedback)
    }
}
