//! `framegrade doctor`.

use crate::commands::doctor::Checkup;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Exit code 0 means that this machine can grade.\n\
    To see what would happen on a kernel that offers less, name layers in FRAMEGRADE_WITHHOLD:\n\
    namespaces, landlock, seccomp, user, proc, terminal.")]
pub struct Args {}

pub fn run(_args: Args) -> Result<bool> {
    let checkup = Checkup::run()?;
    anstream::print!("{checkup}");
    Ok(checkup.can_grade())
}
