//! `framegrade init`.

use std::path::{Path, PathBuf};

use crate::commands::author;
use crate::commands::{generate, import, review};
use crate::grade::Runner;
use crate::load;
use crate::support::error::Result;
use crate::support::escape::{count, line, shell, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the new assignment. It may already hold your solution
    dir: PathBuf,
    /// Copy this built-in assignment: vexed, fifteen or minesweeper
    #[arg(long, value_name = "NAME", conflicts_with = "solution")]
    from: Option<PathBuf>,
    /// Your solution, a file or a folder. The cases and the rubric are generated from it
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// Import the tests that you have: pairs of input and output, unit tests, or those of GitHub Classroom, Gradescope,
    /// Kattis or VPL
    #[arg(long, value_name = "FOLDER", conflicts_with = "from")]
    tests: Option<PathBuf>,
    /// Generate no cases, since you will write your own
    #[arg(long, requires = "solution", conflicts_with = "tests")]
    no_cases: bool,
}

pub fn run(args: Args) -> Result<bool> {
    let dir = shell(&args.dir.to_string_lossy());
    if let Some(from) = args.from {
        let files = author::copy(&load::assignment(&from)?, &args.dir)?;
        anstream::println!("wrote {} to {dir}\nNext: framegrade test {dir}", count(files, "file"));
        return Ok(true);
    }
    if let Some(tests) = args.tests {
        let imported = import::import(&args.dir, &tests, args.solution.as_deref())?;
        for said in &imported.said {
            anstream::println!("{}", terminal(said));
        }
        match imported.is_ready {
            true => anstream::println!("Next: framegrade grade {dir} CLASS --out results"),
            false => anstream::println!("Next: fix that in {dir}, or in the tests and import them again"),
        }
        return Ok(imported.is_ready);
    }
    let mut written = author::start(&args.dir, args.solution.as_deref())?;
    let first_case = args.dir.join(format!("cases/{}.in", generate::FIRST_CASE));
    let generates = args.solution.is_some() && !args.no_cases && written.contains(&first_case);
    written.retain(|path| !generates || *path != first_case);
    for path in written {
        anstream::println!("wrote {}", line(&review::tidy(&path).to_string_lossy()));
    }
    if generates {
        return generate_cases(&args.dir);
    }
    let runner = Runner::new(load::assignment(&args.dir)?)?;
    let mut recorded = review::record(&runner)
        .inspect_err(|_| anstream::println!("Next: fix what follows, then run `framegrade record {dir}`"))?;
    // One case is too few to tell values from wording, so that report is left out. The next step is to add cases.
    if runner.assignment.cases.len() < 2 {
        recorded.learnt.clear();
    }
    anstream::print!("{}", recorded.text());
    recorded.complete()?;
    anstream::println!("Next: add a case with `framegrade record {dir} --play NAME`, and name it in assignment.toml");
    Ok(true)
}

fn generate_cases(folder: &Path) -> Result<bool> {
    let dir = shell(&folder.to_string_lossy());
    let generated = generate::first_cases(folder)
        .inspect_err(|_| anstream::println!("Next: fix what follows, then run `framegrade record {dir} --generate`"))?;
    super::record::print_generated(&generated, folder)?;
    match generated.findings.cases.is_empty() {
        true => anstream::println!(
            "Next: add a case with `framegrade record {dir} --play NAME`, and name it in assignment.toml"
        ),
        false => {
            anstream::println!("Next: read assignment.toml, then run `framegrade grade {dir} CLASS --out results`")
        }
    }
    Ok(true)
}
