//! `framegrade test`.

use std::path::PathBuf;

use crate::commands::review::{self, TestReport, ci, show};
use crate::load;
use crate::support::error::Result;
use clap::builder::FalseyValueParser;

#[derive(clap::Args)]
pub struct Args {
    /// Assignments' folders, or vexed, fifteen or minesweeper
    #[arg(required = true, value_name = "ASSIGNMENT")]
    assignments: Vec<PathBuf>,
    /// Append a Markdown summary to this file [default: $GITHUB_STEP_SUMMARY]
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Print annotations for GitHub Actions
    #[arg(long, env = "GITHUB_ACTIONS", hide_env_values = true, value_parser = FalseyValueParser::new())]
    annotations: bool,
    /// Write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page that steps through the changed cases
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    let assignments = args.assignments.iter().map(|path| load::assignment(path)).collect::<Result<Vec<_>>>()?;
    let mut all = Vec::new();
    for assignment in assignments {
        let tested = review::test(assignment)?;
        anstream::print!("{}", show::log(&tested));
        all.push(tested);
    }
    if args.annotations {
        anstream::print!("{}", ci::annotations(&all));
    }
    let of_step = || std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()).map(PathBuf::from);
    args.summary.or_else(of_step).map_or(Ok(()), |path| ci::append_summary(&path, &all))?;
    args.junit.map_or(Ok(()), |path| ci::write_junit(&path, &all))?;
    args.html.map_or(Ok(()), |path| ci::write_page(&path, &all))?;
    Ok(all.iter().all(TestReport::passed))
}
