//! `framegrade publish`.

use std::path::PathBuf;

use crate::commands::author;
use crate::grade::Grader;
use crate::load;
use crate::support::error::Result;
use crate::support::escape::{count, line, shell};

#[derive(clap::Args)]
pub struct Args {
    /// An assignment's folder, or vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// A new or empty folder for the students' copy
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<bool> {
    let published = author::publish(&Grader::new(load::assignment(&args.assignment)?)?, &args.out)?;
    let out = shell(&args.out.to_string_lossy());
    let hidden = match published.hidden_items {
        0 => String::new(),
        items => format!(" or the cases of {}", count(items, "hidden item")),
    };
    anstream::println!("wrote {out}: {}, without the reference{hidden}", count(published.cases, "case"));
    published.notes.iter().for_each(|note| anstream::println!("note: {}", line(note)));
    anstream::println!("Students run: framegrade check {out} SUBMISSION");
    Ok(true)
}
