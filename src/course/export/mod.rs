//! Stored results in outside formats.
//!
//! Three rules hold for all of them: a submission without a settled score gets no number, nothing of a hidden item
//! but its score is shown, and users' text stays text.

mod by_hand;
mod feedback;
mod grade_column;
mod junit;
mod new_sheet;
pub(crate) mod packing;
mod platform;
mod sheet;
mod similarity;
mod spreadsheet;
mod student_view;
mod term;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

pub(crate) use platform::gradescope;
pub(crate) use student_view::StudentView;

use crate::course::class;
use crate::course::intake::table::Table;
use crate::model::points::Points;
use crate::model::results::{Detail, Missing, Results, Status, Submission, file_name};
use crate::support::error::{Context, Error, Result, suggest};
use crate::support::escape;
use crate::support::saved;

/// An outside format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A table with a row for each student, and a column for each item or, with several folders, each lab
    Csv,
    /// A sheet for graders to fill in, with the items that wait for a grade by hand
    ByHand,
    /// One page with each student's labs, and who has stopped handing in or is falling
    Page,
    /// Canvas's gradebook, filled in
    Canvas,
    /// Moodle's offline grading worksheet, filled in
    Moodle,
    /// Blackboard's Grade Center sheet, filled in
    Blackboard,
    /// Brightspace's exported grades, filled in
    Brightspace,
    /// Schoology's exported gradebook, filled in
    Schoology,
    /// The grades.csv of Sakai's download, filled in; with --out FILE.zip, the zip that Sakai takes
    Sakai,
    /// Gradescope's results.json, for one submission
    Gradescope,
    /// Autolab's feedback and score line, for one submission
    Autolab,
    /// PrairieLearn's results.json, for one submission
    Prairielearn,
    /// JUnit XML, with a suite for each submission
    Junit,
    /// A zip of the feedback, named for the LMS (needs --out, and for Moodle's teams --sheet)
    Feedback,
    /// The sources, laid out for JPlag, Dolos and Moss (needs --out)
    Similarity,
}

impl Format {
    fn is_sheet(self) -> bool {
        matches!(
            self,
            Self::Canvas | Self::Moodle | Self::Blackboard | Self::Brightspace | Self::Schoology | Self::Sakai
        )
    }
}

/// What to export, beside the format.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The sheet that the instructor downloaded from the LMS.
    pub sheet: Option<PathBuf>,
    /// The titles of the sheet's columns, for when they cannot be detected.
    pub column: Option<String>,
    pub comment_column: Option<String>,
    pub id_column: Option<String>,
    /// Only this submission.
    pub id: Option<String>,
    /// Export `needs-review` scores too.
    pub include_provisional: bool,
    /// The starter code, which similarity checkers discount.
    pub starter: Option<PathBuf>,
    /// The course file of a term; by default, the one that the labs' policies name.
    pub course: Option<PathBuf>,
    /// Where to write, in place of returning the content.
    pub out: Option<PathBuf>,
    /// The export was requested at the desk, so advice names the page's controls instead of command-line flags.
    pub from_desk: bool,
}

impl Options {
    /// How to give the export an LMS's sheet.
    fn how_to_give_sheet(&self) -> &'static str {
        if self.from_desk { "choose it above" } else { "add --sheet FILE" }
    }
}

/// A finished export.
#[derive(Debug, Clone, Default)]
pub struct Exported {
    /// Empty if it was written to [`Options::out`].
    pub content: Vec<u8>,
    /// What the instructor should know: who was held back, who could not be matched.
    pub remarks: Vec<String>,
    /// False if there is no score yet and the format has no way to say so, as with Autolab. The command then exits with
    /// 1.
    pub done: bool,
}

impl Exported {
    /// Writes the content as it is: a sheet need not be UTF-8. A reader that stops early is no fault.
    pub fn print(&self, to: &mut impl Write) -> Result<()> {
        match to.write_all(&self.content).and_then(|()| to.flush()) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.doing("print the export"),
        }
    }
}

/// Exports the results in the output folders `dirs`, which hold one lab or the labs of a term. For the similarity
/// format, the first folder is this year's class and the others are earlier years.
pub fn export(dirs: &[PathBuf], format: Format, options: &Options) -> Result<Exported> {
    check_options(format, options)?;
    dirs.iter().try_for_each(|dir| keep_stored(dir, options))?;
    let _reading: Vec<class::ReadLock> = dirs.iter().map(|dir| class::ReadLock::on(dir)).collect::<Result<_>>()?;
    match dirs {
        [dir, earlier @ ..] if format == Format::Similarity => lab(dir, earlier, format, options),
        [dir] if format != Format::Page && options.course.is_none() => lab(dir, &[], format, options),
        _ => {
            let mut remarks = Vec::new();
            let content = term::write(dirs, format, options, &mut remarks)?;
            Ok(Exported { content: deliver(Some(content), options)?, remarks, done: true })
        }
    }
}

/// Writes `content` to `--out` if that was given. Otherwise returns it, to be printed.
fn deliver(content: Option<Vec<u8>>, options: &Options) -> Result<Vec<u8>> {
    match (content, &options.out) {
        (Some(content), Some(out)) => saved::write(out, content).map(|()| Vec::new()),
        (content, _) => Ok(content.unwrap_or_default()),
    }
}

fn lab(dir: &Path, earlier: &[PathBuf], format: Format, options: &Options) -> Result<Exported> {
    let mut results = class::read_results(dir)?;
    if matches!(format, Format::Gradescope | Format::Autolab | Format::Prairielearn) {
        by_hand::leave_to_platform(&mut results);
    }
    let has_row =
        |student: &&Missing| format == Format::Csv || format.is_sheet() && (student.score.is_some() || student.excused);
    results.submissions.extend(results.missing.iter().filter(has_row).map(Missing::row));
    let everyone = results.submissions.clone();
    let results = chosen(results, options.id.as_deref())?;
    let dir = class::folder_of(dir);
    let job = ExportJob { dir, results: &results, everyone: &everyone, options };
    let mut remarks = if matches!(format, Format::Similarity | Format::ByHand) { Vec::new() } else { job.held_back() };
    let inputs = class::Inputs::read(dir);
    if format == Format::Csv || format.is_sheet() {
        remarks.extend(job.late_days(&inputs).into_iter().chain(above_maximum(&results)));
    }
    remarks.extend(inputs.changes(&results, options.id.as_deref()));
    remarks.extend(inputs.course_change(&results));
    if let Some(shard) = &results.shard {
        remarks.push(format!("This is only shard {} of {}; `framegrade merge` joins them.", shard.index, shard.count));
    }
    let mut done = true;
    let content = match (format, &options.out) {
        (Format::Feedback, Some(out)) => feedback::write(&job, out, &mut remarks).map(|()| None)?,
        (Format::Similarity, Some(out)) => similarity::write(&job, earlier, out, &mut remarks).map(|()| None)?,
        (Format::Feedback | Format::Similarity, None) => {
            return Err(Error::input("this format cannot be printed")
                .help("add `--out feedback.zip` for the feedback, or `--out FOLDER` for the sources"));
        }
        (Format::Sakai, _) => Some(for_sakai(&job, &mut remarks)?),
        (Format::Csv | Format::Page, _) => Some(spreadsheet::csv(&job)?),
        (Format::ByHand, _) => Some(by_hand::sheet(&job, &mut remarks)?),
        (Format::Canvas | Format::Moodle | Format::Blackboard | Format::Brightspace | Format::Schoology, _) => {
            Some(gradebook(&job, format, &mut remarks)?)
        }
        (Format::Junit, _) => Some(junit::report(&job)?),
        (Format::Gradescope, _) => Some(gradescope(&job.only()?).into_bytes()),
        (Format::Prairielearn, _) => Some(platform::prairielearn(&job.only()?).into_bytes()),
        (Format::Autolab, _) => {
            let view = job.only()?;
            done = view.score.is_some();
            Some(platform::autolab(&view, &mut remarks)?.into_bytes())
        }
    };
    Ok(Exported { content: deliver(content, options)?, remarks, done })
}

/// The LMS's sheet, filled in, or else a new one.
fn gradebook(job: &ExportJob, format: Format, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let Some(path) = &job.options.sheet else { return new_sheet::write(job, format, remarks) };
    let table = Table::read(path)?;
    remarks.extend(table.encoding_warning());
    sheet::fill(job, format, &table, remarks)
}

/// Sakai takes its sheet only as `grades.csv` inside a zip.
fn for_sakai(job: &ExportJob, remarks: &mut Vec<String>) -> Result<Vec<u8>> {
    let sheet = gradebook(job, Format::Sakai, remarks)?;
    if job.options.out.as_ref().is_some_and(packing::is_zip) {
        remarks.push("In Sakai, choose Upload All, and tick the grade file in CSV format.".into());
        return packing::zip_of_one(&format!("{}/grades.csv", file_name(job.results.title())), &sheet);
    }
    remarks.push("Sakai takes this sheet only inside a zip. To get that zip, add `--out upload.zip`.".into());
    Ok(sheet)
}

/// Fails if an option was given that would have no effect with this format.
fn check_options(format: Format, options: &Options) -> Result<()> {
    let names_a_column = options.column.is_some() || options.comment_column.is_some() || options.id_column.is_some();
    if options.sheet.is_some() && !format.is_sheet() && format != Format::Feedback {
        Err(Error::input("this format fills in no sheet").help("drop --sheet, or export to an LMS, such as canvas"))
    } else if names_a_column && options.sheet.is_none() {
        Err(Error::input("a column is named, but no sheet").help("add --sheet FILE"))
    } else if options.starter.is_some() && format != Format::Similarity {
        Err(Error::input("this format has no use for starter code").help("drop --starter, or export to similarity"))
    } else {
        Ok(())
    }
}

/// Fails if `--out` names our own `results.json`. Gradescope and PrairieLearn use that name too, so this is an easy
/// slip.
fn keep_stored(dir: &Path, options: &Options) -> Result<()> {
    let stored = if dir.is_file() { dir.to_owned() } else { dir.join("results.json") };
    match options.out.as_ref().and_then(|out| out.canonicalize().ok()) {
        Some(out) if stored.canonicalize().is_ok_and(|stored| stored == out) => {
            Err(Error::input(format!("the export would replace the stored results, {}", stored.display()))
                .help("give --out a file in another folder"))
        }
        _ => Ok(()),
    }
}

fn chosen(mut results: Results, id: Option<&str>) -> Result<Results> {
    if let Some(id) = id {
        if !results.submissions.iter().any(|submission| submission.id == id) {
            let ids = results.submissions.iter().map(|submission| submission.id.as_str());
            return Err(Error::input(format!("no submission has the id `{id}`")).help(suggest(id, ids)));
        }
        results.submissions.retain(|submission| submission.id == id);
    }
    Ok(results)
}

/// The score to export, or `None` if it is not settled or the student is excused.
pub(crate) fn settled(submission: &Submission, include_provisional: bool) -> Option<Points> {
    match submission.status {
        _ if submission.excused => None,
        Status::GraderError => None,
        Status::NeedsReview if !include_provisional => None,
        _ => submission.score,
    }
}

/// How gradebooks write that a student is excused.
const EXCUSED: &str = "EX";

/// A remark that names the students with points above the maximum which nobody has confirmed as extra credit.
pub(crate) fn above_maximum(results: &Results) -> Option<String> {
    let above = results.submissions.iter().filter(|submission| !submission.above_maximum.is_empty());
    remark("Have points above the maximum, which nobody has confirmed as extra credit", above)
}

/// One export under way.
struct ExportJob<'a> {
    dir: &'a Path,
    results: &'a Results,
    /// The whole class, even with `--id`. It is needed to tell whether an id or a name belongs to only one student.
    everyone: &'a [Submission],
    options: &'a Options,
}

impl ExportJob<'_> {
    fn score(&self, submission: &Submission) -> Option<Points> {
        settled(submission, self.options.include_provisional)
    }

    fn is_chosen(&self, submission: &Submission) -> bool {
        self.options.id.as_ref().is_none_or(|id| *id == submission.id)
    }

    /// A submission as its student may see it, without the runs that show its mistakes.
    fn brief(&self, submission: &Submission) -> StudentView<'_> {
        self.view(Detail { result: submission.clone(), ..Detail::default() })
    }

    /// A submission as its student may see it, with its runs if the details are stored. Missing details are not an
    /// error, so `results.json` alone can be exported.
    fn full(&self, submission: &Submission) -> StudentView<'_> {
        let stored = class::read_detail(self.dir, &submission.id).unwrap_or_default();
        self.view(Detail { result: submission.clone(), ..stored })
    }

    fn view(&self, detail: Detail) -> StudentView<'_> {
        StudentView::new(self.results, &detail, self.options.include_provisional)
    }

    fn only(&self) -> Result<StudentView<'_>> {
        match &self.results.submissions[..] {
            [only] => Ok(self.full(only)),
            all => Err(Error::input(format!("this format holds one submission, and there are {}", all.len()))
                .help("choose one with --id ID")),
        }
    }

    /// A remark if the course has late days, since only an export of the whole term spends them.
    fn late_days(&self, inputs: &class::Inputs) -> Option<String> {
        let could_spend =
            self.results.course_key.is_some() && self.results.submissions.iter().any(|one| !one.late_days.is_empty());
        let course = inputs.course_file().filter(|_| could_spend)?;
        (course.late_days > 0)
            .then(|| "No late days are spent here: name all the labs so far, or add --course FILE.".into())
    }

    fn held_back(&self) -> Vec<String> {
        let all = || self.results.submissions.iter().filter(|one| one.status != Status::Missing && !one.excused);
        let unsettled = |submission: &&Submission| self.score(submission).is_none();
        let provisional =
            |submission: &&Submission| submission.status == Status::NeedsReview && submission.score.is_some();
        let (held, failed): (Vec<_>, Vec<_>) = all().filter(unsettled).partition(provisional);
        let included = all().filter(provisional).filter(|submission| !unsettled(submission));
        let include = if self.options.from_desk { "include provisional scores" } else { "add --include-provisional" };
        [
            remark(&format!("Held back as needs-review; settle them, or {include}"), held),
            remark("No score because of a grader-error; grade them again", failed),
            remark("Exported with a provisional score", included),
            remark("Excused, so they get no score", self.results.submissions.iter().filter(|one| one.excused)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// `what`, followed by everyone whom it is about, if there is anyone.
fn remark<'a>(what: &str, about: impl IntoIterator<Item = &'a Submission>) -> Option<String> {
    let who = |submission: &Submission| match &submission.student.name {
        Some(name) => escape::line(&format!("{} ({name})", submission.id)),
        None => escape::line(&submission.id),
    };
    let all: Vec<String> = about.into_iter().map(who).collect();
    (!all.is_empty()).then(|| format!("{what}: {}", all.join(", ")))
}
