//! `framegrade record`.

use std::path::{Path, PathBuf};

use crate::commands::author::{self, Terminal};
use crate::commands::generate::{self, Generated};
use crate::commands::review;
use crate::grade::Runner;
use crate::load;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder
    assignment: PathBuf,
    /// Type at your solution, and save what you type as this new case
    #[arg(long, value_name = "CASE")]
    play: Option<String>,
    /// Add the cases that the assignment lacks, such as for a line or a boundary that no case reaches
    #[arg(long, conflicts_with = "play")]
    generate: bool,
}

pub fn run(args: Args) -> Result<bool> {
    if args.generate {
        let bar = super::progress::bar("Searching");
        let generated = generate::lacking_cases(&args.assignment, &super::progress::of(&bar));
        bar.finish_and_clear();
        return print_generated(&generated?, &args.assignment).map(|()| true);
    }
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

/// Prints the new cases, and what recording them had to say.
pub fn print_generated(generated: &Generated, dir: &Path) -> Result<()> {
    let mut recorded = generated.recorded.clone();
    recorded.unchanged = 0;
    // The list of new cases shows their draws.
    recorded.draws.clear();
    if generated.findings.cases.len() < 2 {
        recorded.learnt.clear();
    }
    anstream::print!("{}{}", generated.text(dir), recorded.text());
    recorded.complete()
}
