//! `framegrade publish`.

use std::path::PathBuf;

use crate::commands::author;
use crate::grade::Grader;
use crate::load;
use crate::support::error::Result;
use crate::support::escape::{count, line, shell};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's folder, or the name of a built-in one: vexed, fifteen or minesweeper
    assignment: PathBuf,
    /// A new folder for the students' copy, or an earlier copy to update
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Make DIR a repository for GitHub Classroom. Its workflow installs framegrade from this wheel, which is a file or
    /// an https address
    #[arg(long, value_name = "WHEEL")]
    github: Option<String>,
}

pub fn run(args: Args) -> Result<bool> {
    let grader = Grader::new(load::assignment(&args.assignment)?)?;
    let published = author::publish(&grader, &args.out, args.github.as_deref())?;
    let out = shell(&args.out.to_string_lossy());
    let hidden = match published.hidden_items {
        0 => String::new(),
        items => format!(" or the cases of {}", count(items, "hidden item")),
    };
    anstream::println!("wrote {out}: {}, without the reference{hidden}", count(published.cases, "case"));
    published.notes.iter().for_each(|note| anstream::println!("note: {}", line(note)));
    if published.is_repository {
        anstream::println!(
            "Next: commit all of {out}, with .framegrade and .github, and push it as the students' template"
        );
    } else {
        anstream::println!("Students run: framegrade check {out} SUBMISSION");
    }
    Ok(true)
}
