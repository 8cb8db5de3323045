//! `framegrade check`.

use std::path::PathBuf;

use framegrade::assignment::Assignment;
use framegrade::error::Result;
use framegrade::escape::shell;
use framegrade::grader::Grader;
use framegrade::report;

#[derive(clap::Args)]
pub struct Args {
    /// An assignment's folder, or vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// A folder, a source file, an archive or an executable
    submission: PathBuf,
    /// Also write results.json and the feedback page here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    let grader = Grader::new(Assignment::load(&args.assignment)?)?;
    let detail = grader.grade_path(&args.submission)?;
    let [assignment, submission] = [&args.assignment, &args.submission].map(|path| shell(&path.to_string_lossy()));
    let repeat = |case: &str| format!("framegrade play {assignment} {submission} {}", shell(case));
    anstream::print!("{}", report::text::feedback(&detail, &grader.assignment.rubric(), &repeat));
    Ok(grader.has_full_marks(&detail.result))
}
