//! `framegrade corpus`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::commands::corpus::{self, Options};
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of exercises, each with a solution, cases/, samples/ and labels.toml
    corpus: PathBuf,
    /// Keep the results and pages of each exercise in DIR/EXERCISE
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List every program whose score or status differs from the run that had this folder as --out
    #[arg(long, value_name = "DIR")]
    earlier: Option<PathBuf>,
    /// Grade only the exercises whose path contains this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Print the verdict of every program
    #[arg(long)]
    list: bool,
    /// Grade nothing; store what the programs print in each exercise's runs.json, for the judge's own tests
    #[arg(long, conflicts_with_all = ["out", "earlier", "list"])]
    store_runs: bool,
    /// How many programs to grade at once [default: three for every two cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(Args { corpus, out, earlier, only, list, store_runs, jobs }: Args) -> Result<bool> {
    let bar = super::progress::bar("Grading");
    let one_done = |exercises: usize| {
        bar.set_length(exercises as u64);
        bar.inc(1);
    };
    let report =
        corpus::run(&corpus, &Options { only, out, earlier, store_runs, jobs: jobs.map(usize::from) }, &one_done)?;
    bar.finish_and_clear();
    if store_runs {
        return Ok(true);
    }
    // A reader may close the pipe early, as `head` does. That must not change the exit code.
    let _ = anstream::stdout().write_all(report.text(list).as_bytes());
    Ok(report.passed())
}
