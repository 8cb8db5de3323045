//! `framegrade record`.

use std::path::PathBuf;

use crate::commands::author::{self, Terminal};
use crate::commands::review;
use crate::grade::Runner;
use crate::load;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder
    assignment: PathBuf,
    /// Play the reference yourself, and save what you type as this new case
    #[arg(long, value_name = "CASE")]
    play: Option<String>,
}

pub fn run(args: Args) -> Result<bool> {
    let recorded = match args.play {
        Some(case) => {
            let runner = Runner::new(load::draft(&args.assignment)?)?;
            author::record_by_playing(&runner, &case, &mut Terminal::open(0.0))?
        }
        None => review::record(&Runner::new(load::assignment(&args.assignment)?)?)?,
    };
    anstream::print!("{}", recorded.text());
    recorded.complete().map(|()| true)
}
