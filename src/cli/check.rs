//! `framegrade check`.

use std::io::Write;
use std::path::PathBuf;

use crate::course::class;
use crate::course::single;
use crate::grade::Grader;
use crate::load;
use crate::report;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// An assignment's folder, or vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// A folder, a source file, an archive or an executable
    submission: PathBuf,
    /// Also write results.json and the feedback page here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Look for no lines and no repairs [also: FRAMEGRADE_SCORES_ONLY=1]
    #[arg(long)]
    scores_only: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let grader = Grader::new(load::assignment(&args.assignment)?)?.on_all_cores().scores_only(args.scores_only);
    if !grader.sandbox.hides_answers() {
        anstream::eprintln!(
            "warning: on this machine, the program can read files outside its folder; see `framegrade doctor`"
        );
    }
    let detail = single::grade_path(&grader, &args.submission)?;
    if let Some(out) = &args.out {
        class::write_one(&grader, &detail, out)?;
    }
    let call = [&*grader.assignment.called, &args.submission.to_string_lossy()];
    let feedback = report::text::feedback(&detail, &grader.assignment.rubric(), call);
    // The exit code holds even if the reader stops early.
    let _ = anstream::stdout().write_all(feedback.as_bytes());
    class::all_scored(std::slice::from_ref(&detail.result))?;
    Ok(grader.has_full_marks(&detail.result))
}
