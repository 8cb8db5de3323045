//! `framegrade audit`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::commands::audit::{self, Options};
use crate::grade::Grader;
use crate::load;
use crate::support::error::Result;
use indicatif::ProgressBar;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// Try only this many faults, chosen by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The seed that chooses the faults and their order
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Stop trying faults after this many seconds. The next audit goes on from there
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// How many programs run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(args: Args) -> Result<bool> {
    let grader = Grader::new(load::assignment(&args.assignment)?)?;
    let options = Options {
        sample: args.sample,
        seed: args.seed,
        time: args.seconds.map(Duration::from_secs),
        jobs: args.jobs.map_or(0, NonZeroUsize::get),
    };
    let bar = super::progress::bar("Checking");
    let report = audit::run(&grader, &options, &|what, done, all| show(&bar, what, done, all));
    bar.finish_and_clear();
    let report = report?;
    anstream::print!("{}", crate::grade::values::show::learnt(&grader.assignment, grader.snapshots()));
    anstream::print!("{}", report.text(&grader.assignment));
    Ok(report.passed())
}

/// Moves the bar or, in a log, writes a line now and then.
fn show(bar: &ProgressBar, what: &'static str, done: usize, all: usize) {
    if done == 0 {
        bar.reset();
        bar.set_length(all as u64);
        bar.set_message(format!("Checking {what}"));
    }
    bar.set_position(done as u64);
    if bar.is_hidden() && done < all && done.is_multiple_of(100) {
        anstream::eprintln!("Checking {what}: {done} of {all}");
    }
}
