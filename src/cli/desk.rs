//! `framegrade desk`.

use std::path::PathBuf;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::commands::desk::Desk;
use crate::support::error::{Context, Result};
use crate::support::escape;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that `grade` was given as --out
    dir: PathBuf,
    /// The port to listen on [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(Args { dir, port }: Args) -> Result<bool> {
    let (desk, address) = Desk::open(&dir, port)?;
    let mut stop = Signals::new([SIGINT, SIGTERM, SIGHUP]).doing("wait for Ctrl-C")?;
    anstream::println!("{address}");
    let policy = escape::line(&desk.policy_path().display().to_string());
    anstream::eprintln!(
        "Open that address in a browser. Each decision is saved to {policy} at once. Ctrl-C stops the desk."
    );
    stop.forever().next();
    // Closing may have to wait for another run that has locked the folder. A second Ctrl-C exits at once.
    std::thread::spawn(move || stop.forever().next().map(signal_hook::low_level::emulate_default_handler));
    desk.close().map(|()| true)
}
