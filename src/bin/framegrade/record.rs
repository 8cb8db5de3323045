//! `framegrade record`.

use std::path::PathBuf;

use framegrade::assignment::Assignment;
use framegrade::error::Result;
use framegrade::grader::Runner;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder
    assignment: PathBuf,
}

pub fn run(args: Args) -> Result<bool> {
    for path in framegrade::review::record(&Runner::new(Assignment::load(&args.assignment)?)?)? {
        anstream::println!("wrote {}", path.display());
    }
    Ok(true)
}
