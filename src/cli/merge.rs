//! `framegrade merge`.

use std::path::PathBuf;

use crate::course::class;
use crate::support::error::Result;

use super::grade::{conclude, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The output folder of every shard
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// The folder for the joined results and the pages
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<bool> {
    let outcome = class::merge(&args.shards, &args.out, &progress(&args.out, false))?;
    conclude(&outcome)
}
