//! `framegrade publish`.

use std::path::PathBuf;

use framegrade::assignment::Assignment;
use framegrade::author;
use framegrade::error::Result;
use framegrade::escape::{count, line, shell};
use framegrade::grader::Grader;

#[derive(clap::Args)]
pub struct Args {
    /// An assignment's folder, or vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// A new or empty folder for the students' copy
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<bool> {
    let published = author::publish(&Grader::new(Assignment::load(&args.assignment)?)?, &args.out)?;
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
