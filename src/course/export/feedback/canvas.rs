//! Canvas shows a re-uploaded file under the name of the student's own file, whatever it was called in the zip.
//! So the feedback takes a form that opens under that name: text for `main.py`, and a zip of the page for `lab.zip`.

use super::Form;
use crate::course::export::packing::is_zip;
use crate::course::intake::is_source;
use crate::course::intake::lms::canvas::{self, Name};

/// Chooses the form and the file name of the feedback for the user `id`, whose files had these `names` in the download.
/// `None` if they handed in only a text entry, since Canvas accepts no feedback file for that.
pub(super) fn best_answer<'a>(id: &str, names: impl Iterator<Item = &'a String>) -> Option<(Form, String)> {
    let answer = |name: &'a String| {
        let parsed = canvas::readings(name).find(|parsed| parsed.user == id)?;
        let (_, file) = parsed.file?;
        let form = if is_zip(file) {
            Form::ZippedPage
        } else if file.to_lowercase().ends_with(".html") {
            Form::Page
        } else {
            Form::Text
        };
        // Text opens better as `main.py` than as `report.pdf`.
        Some(((form, !is_source(file)), name, parsed))
    };
    let ((form, _), name, parsed) = names.filter_map(answer).min_by_key(|(rank, ..)| *rank)?;
    Some((form, name_in_zip(name, &parsed, form)))
}

/// The name of the feedback file in the zip, adjusted so that Canvas reads it correctly.
///
/// Canvas takes the first two numbers between underscores as the ids of the user and the upload, so the group `team_1`
/// becomes `groupteam1`. It also skips a name whose last part starts with `link`, so such a name gets `_feedback`
/// appended.
fn name_in_zip(name: &str, parsed: &Name, form: Form) -> String {
    let (student, rest) = name.split_at(parsed.student.map_or(0, str::len));
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let student =
        if student.split('_').any(is_number) { format!("group{}", student.replace('_', "")) } else { student.into() };
    let is_link = name.rsplit('_').next().is_some_and(|last| last.starts_with("link"));
    let extension = match form {
        Form::Page => "html",
        Form::ZippedPage => "zip",
        Form::Text => "txt",
    };
    format!("{student}{rest}{}.{extension}", if is_link { "_feedback" } else { "" })
}
