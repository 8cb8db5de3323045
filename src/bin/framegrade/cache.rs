//! `framegrade cache`.

use framegrade::error::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<bool> {
    unimplemented!()
}
