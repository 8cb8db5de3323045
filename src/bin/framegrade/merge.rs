//! `framegrade merge`.

use std::path::PathBuf;

use framegrade::class;
use framegrade::error::Result;

use crate::grade::{progress, report};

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
    let outcome = class::merge(&args.shards, &args.out, &progress(&args.out))?;
    report(&outcome, Some(&args.out))
}
