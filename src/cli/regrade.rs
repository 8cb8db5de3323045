//! `framegrade regrade`.

use std::path::PathBuf;

use super::grade::{conclude, progress};
use crate::course::class::{self, Origin, Request};
use crate::support::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` was given as --out
    dir: PathBuf,
    /// Show whose score would change, and write nothing
    #[arg(long)]
    preview: bool,
}

pub fn run(Args { dir, preview }: Args) -> Result<bool> {
    let origin = Origin::require(&dir)?;
    let mut grader = origin.grader()?;
    let outcome = class::grade(&mut grader, &Request { preview, ..origin.request(&dir) }, &progress(&dir, preview))?;
    conclude(&outcome)
}
