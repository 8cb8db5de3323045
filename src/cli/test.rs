//! `framegrade test`.

use std::path::PathBuf;

use super::github::GithubArgs;
use crate::commands::review::{self, TestReport, ci, show};
use crate::load;
use crate::report::github;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The folders of assignments, or the names of built-in ones: vexed, fifteen or minesweeper
    #[arg(required = true, value_name = "ASSIGNMENT")]
    assignments: Vec<PathBuf>,
    #[command(flatten)]
    github: GithubArgs,
    /// Write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page that shows every change to this file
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
    if args.github.annotations {
        anstream::print!("{}", ci::annotations(&all));
    }
    args.github.summary().map_or(Ok(()), |path| github::append_summary(&path, |room| ci::summary(&all, room)))?;
    args.junit.map_or(Ok(()), |path| ci::write_junit(&path, &all))?;
    args.html.map_or(Ok(()), |path| ci::write_page(&path, &all))?;
    Ok(all.iter().all(TestReport::passed))
}
