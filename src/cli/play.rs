//! `framegrade play`.

use std::path::PathBuf;

use crate::commands::author::{self, Terminal};
use crate::grade::Runner;
use crate::load;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// The program: a source file, a folder, an archive or an executable
    submission: PathBuf,
    /// The case to replay
    case: String,
    /// The pause before each typed line, at a terminal
    #[arg(long, value_name = "SECONDS", default_value_t = 0.8, value_parser = seconds)]
    pace: f64,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|pace| (0.0..=60.0).contains(pace)).ok_or("give a number from 0 to 60, such as 0.5")
}

pub fn run(args: Args) -> Result<bool> {
    let runner = Runner::new(load::assignment(&args.assignment)?)?;
    author::replay(&runner, &args.submission, &args.case, &mut Terminal::open(args.pace))
}
