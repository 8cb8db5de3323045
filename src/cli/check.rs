//! `framegrade check`.

use std::io::Write;
use std::path::PathBuf;

use super::github::GithubArgs;
use crate::course::class;
use crate::course::single;
use crate::grade::Grader;
use crate::load;
use crate::report::{self, github};
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// The program: a source file, a folder, an archive or an executable
    submission: PathBuf,
    /// Also write results.json and the feedback page to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Do not look for the line that causes a mistake, or for a repair [also: FRAMEGRADE_SCORES_ONLY=1]
    #[arg(long)]
    scores_only: bool,
    #[command(flatten)]
    github: GithubArgs,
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
    let rubric = grader.assignment.rubric();
    let mut printed = report::text::feedback(&detail, &rubric, call);
    if let Some(path) = args.github.summary() {
        let title = grader.assignment.title();
        github::append_summary(&path, |room| {
            github::feedback::summary(title, &detail.result, &rubric, &printed, room)
        })?;
    }
    if args.github.annotations {
        let top = std::env::var_os("GITHUB_WORKSPACE").map_or(".".into(), PathBuf::from);
        let path_of = |graded: &str| single::path_of(&args.submission, &detail.result, graded, &top);
        // The feedback quotes the program's output, which must not pass for a report of points.
        printed = github::escape_ci_commands(&printed) + &github::feedback::annotations(&detail, &rubric, path_of);
    }
    // The exit code holds even if the reader stops early.
    let _ = anstream::stdout().write_all(printed.as_bytes());
    class::all_scored(std::slice::from_ref(&detail.result))?;
    Ok(grader.has_full_marks(&detail.result))
}
