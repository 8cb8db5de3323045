//! `framegrade cache`.

use crate::support::cache::{Cache, LIMIT_VARIABLE};
use crate::support::error::Result;
use crate::support::escape;
use anstream::println;

#[derive(clap::Args)]
pub struct Args {
    /// Remove every entry that no running grader is using
    #[arg(long)]
    clear: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let cache = Cache::open()?;
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
    let mut usage = cache.usage();
    println!("{}", escape::line(&cache.path().to_string_lossy()));
    if args.clear {
        let before = usage.size();
        cache.clear()?;
        usage = cache.usage();
        let rest = if usage.kinds.is_empty() { "" } else { " A running grader is using the rest." };
        println!("Removed {}.{rest}", megabytes(before.saturating_sub(usage.size())));
    }
    for (kind, (count, size)) in &usage.kinds {
        println!("  {:<14}{count:>8}{:>12}", escape::line(kind), megabytes(*size));
    }
    println!("{} of at most {} MB ({LIMIT_VARIABLE} sets the limit)", megabytes(usage.size()), usage.limit >> 20);
    Ok(true)
}
