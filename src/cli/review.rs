//! `framegrade review`.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::path::PathBuf;

use crate::commands::review::{self, Decision, Review};
use crate::load;
use crate::support::error::Result;
use crate::support::escape::{count, line};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder
    assignment: PathBuf,
    /// Review only the snapshots of these cases
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Accept them all without asking
    #[arg(long, conflicts_with = "reject")]
    accept: bool,
    /// Reject them all without asking
    #[arg(long)]
    reject: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let assignment = load::assignment(&args.assignment)?;
    let mut review = Review::open(&assignment, &args.cases)?;
    let unasked = !(args.accept || args.reject || (stdin().is_terminal() && stdout().is_terminal()));
    if review.names(None).is_empty() {
        anstream::println!("No snapshot is pending.");
    } else if args.accept || args.reject {
        review.decide_all(if args.accept { Decision::Accept } else { Decision::Reject })?;
    } else {
        review.check()?;
        match unasked {
            true => {
                (0..review.changes()).filter_map(|at| review.show(at)).for_each(|text| anstream::println!("{text}"))
            }
            false => ask(&mut review)?,
        }
    }
    for (word, decided) in
        [("accepted", Some(Decision::Accept)), ("rejected", Some(Decision::Reject)), ("pending", None)]
    {
        let names = review.names(decided);
        if !names.is_empty() {
            anstream::println!("{} {word}: {}", count(names.len(), "snapshot"), line(&names.join(", ")));
        }
    }
    review::unused(&assignment)?.iter().for_each(|note| anstream::println!("note: {}", line(note)));
    let undone = unasked && !review.names(None).is_empty();
    if undone {
        anstream::println!("There is no terminal to ask at. Add --accept or --reject.");
    }
    Ok(!undone)
}

fn ask(review: &mut Review) -> Result<()> {
    for at in 0..review.changes() {
        let Some(text) = review.show(at) else { continue };
        anstream::print!("{text}");
        loop {
            anstream::print!("[a]ccept, [r]eject, [s]kip or [q]uit? ");
            let _ = stdout().flush();
            let Some(Ok(answer)) = stdin().lines().next() else { return Ok(()) };
            match answer.trim().to_lowercase().as_str() {
                "a" | "accept" => review.decide(at, Decision::Accept)?,
                "r" | "reject" => review.decide(at, Decision::Reject)?,
                "s" | "skip" => {}
                "q" | "quit" => return Ok(()),
                _ => continue,
            }
            break anstream::println!();
        }
    }
    Ok(())
}
