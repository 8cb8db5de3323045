//! `framegrade keep-answers`.

use std::path::PathBuf;

use crate::course::class;
use crate::support::error::Result;
use crate::support::escape;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` was given as --out
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result<bool> {
    anstream::println!("{}", escape::line(&class::keep_answers(&dir)?));
    Ok(true)
}
