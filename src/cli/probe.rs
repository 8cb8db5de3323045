//! `framegrade probe`.

use std::path::PathBuf;
use std::time::Duration;

use crate::commands::probe::{self, Budget, Counterexample};
use crate::grade::Grader;
use crate::load;
use crate::support::error::Result;
use indicatif::ProgressStyle;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// The student's program, or with --class the whole class
    #[arg(required_unless_present = "survivors")]
    submission: Option<PathBuf>,
    /// Search all programs of a class that have full marks, and propose the few cases that expose the most
    #[arg(long)]
    class: bool,
    /// Propose cases that catch the faults which survive an audit
    #[arg(long, conflicts_with_all = ["class", "submission"])]
    survivors: bool,
    /// How many seconds to search each program
    #[arg(long, value_name = "N", default_value_t = 10)]
    seconds: u64,
    /// Try this many inputs instead, however long they take
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    games: Option<usize>,
    /// The seed that chooses the inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Save the input that was found as the case NAME. Several become NAME-1, NAME-2 and so on
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
}

pub fn run(args: Args) -> Result<bool> {
    let grader = Grader::new(load::assignment(&args.assignment)?)?;
    if let Some(name) = &args.save {
        probe::new_script(&grader.assignment, name)?;
    }
    let budget = Budget { seed: args.seed, time: Duration::from_secs(args.seconds), games: args.games };
    let bar = super::progress::bar("Probing");
    let progress = super::progress::of(&bar);
    let proposed = |cover: probe::Proposals, what| {
        (cover.text(what), cover.proposals.into_iter().map(|one| one.counterexample).collect())
    };
    let (text, counterexamples): (String, Vec<Counterexample>) = match &args.submission {
        None => proposed(probe::for_survivors(&grader, budget, &progress)?, "fault"),
        Some(class) if args.class => proposed(probe::for_class(&grader, class, budget, &progress)?, "program"),
        Some(path) => {
            bar.set_style(ProgressStyle::default_spinner());
            bar.set_message("Searching");
            bar.enable_steady_tick(Duration::from_millis(200));
            let search = probe::submission(&grader, path, budget)?;
            (search.text(), search.counterexample.into_iter().collect())
        }
    };
    bar.finish_and_clear();
    anstream::print!("{text}");
    if let Some(name) = &args.save {
        for (number, counterexample) in counterexamples.iter().enumerate() {
            let name = if counterexamples.len() == 1 { name.clone() } else { format!("{name}-{}", number + 1) };
            anstream::print!("{}", probe::save(&grader, counterexample, &name)?);
        }
    } else if !counterexamples.is_empty() {
        anstream::print!("{}", probe::closing_note(&grader.assignment));
    }
    Ok(counterexamples.is_empty())
}
