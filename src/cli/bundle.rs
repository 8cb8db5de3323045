//! `framegrade bundle`.

use std::path::PathBuf;

use crate::commands::bundle::{self, Options};
use crate::load;
use crate::support::error::Result;
use crate::support::escape;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// A policy whose late penalty, rulings and answers apply. The deadline is Gradescope's
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The timeout that you have set in Gradescope, which allows up to 40. The autograder stops shortly before it
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=600))]
    minutes: u32,
    /// The container's memory that you have set in Gradescope. A program is stopped before it fills that
    #[arg(long, value_name = "MB", default_value_t = bundle::MEMORY_MB, value_parser = clap::value_parser!(u64).range(128..=1_000_000))]
    memory: u64,
    /// Report needs-review scores, marked as provisional, instead of no score
    #[arg(long)]
    include_provisional: bool,
    /// Grade even if only the portable back end works. A program could then read the expected output in its container
    #[arg(long)]
    container_confines: bool,
    /// For the zip's own setup.sh
    #[arg(long, hide = true)]
    check_model: bool,
    /// For the zip's own run_autograder
    #[arg(long, hide = true)]
    grade_in: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    let Args {
        assignment,
        out,
        policy,
        minutes,
        memory,
        include_provisional,
        container_confines,
        check_model,
        grade_in,
    } = args;
    let assignment = load::assignment(&assignment)?;
    let there = || bundle::within_memory(assignment.clone(), memory);
    let remarks = match grade_in {
        Some(root) => bundle::grade_in(&there(), &root, include_provisional, container_confines)?,
        None if check_model => bundle::check_model(&there()).map(|()| vec!["Ready to grade.".into()])?,
        None => bundle::write(
            &assignment,
            &bundle::this_program()?,
            &out,
            &Options { policy, minutes, memory_mb: memory, include_provisional, container_confines },
        )?,
    };
    for remark in remarks {
        anstream::eprintln!("{}", escape::terminal(&remark));
    }
    Ok(true)
}
