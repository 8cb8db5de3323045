//! `framegrade handout`.

use std::io::Write;
use std::path::PathBuf;

use crate::commands::author;
use crate::grade::Runner;
use crate::load;
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// The case to print, or with --import the name of the new case
    case: String,
    /// Mark typed input, as in «42»
    #[arg(long, conflicts_with = "import")]
    mark: bool,
    /// Make the case from the sample run in this file, and say where the reference disagrees with it
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    let Some(file) = args.import else {
        let text = author::sample_run(load::assignment(&args.assignment)?, &args.case, args.mark)?;
        // A reader that has seen enough, such as `head`, is no error.
        let _ = std::io::stdout().write_all(text.as_bytes());
        return Ok(true);
    };
    let imported = author::import(&Runner::new(load::draft(&args.assignment)?)?, &args.case, &file)?;
    anstream::print!("{}{}", imported.text, imported.recorded.text());
    imported.recorded.complete().map(|()| imported.agrees)
}
