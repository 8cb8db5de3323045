//! Measures framegrade beside its yardsticks: `cargo bench`, or `cargo bench -- NAME` for some of the benchmarks.
//!
//! A wrong score fails the run. A missed target is only reported, since it may be the machine's.

mod case;
mod check;
mod class;
mod commands;
mod course;
mod desk;
mod growth;
mod input;
mod measure;
mod peers;
mod shell_loop;
mod shortcuts;
mod term;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use course::Course;
use measure::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Benchmark = fn(&Course) -> Result<Vec<Row>>;

const BENCHMARKS: [(&str, Benchmark); 17] = [
    ("loop", shell_loop::classes),
    ("class", class::cold_and_again),
    ("commands", commands::each),
    ("shortcuts", shortcuts::each),
    ("sample", case::sample),
    ("confinement", case::confinement),
    ("peers", peers::both),
    ("pauses", check::pauses),
    ("fifteen", check::fifteen),
    ("probe", check::probe),
    ("compare", case::compare),
    ("floods", check::floods),
    ("input", input::long),
    ("cases", growth::cases),
    ("scale", class::scale),
    ("term", term::export),
    ("desk", desk::actions),
];
/// It takes minutes, so it runs only when it is named.
const STEADY: (&str, Benchmark) = ("steady", class::steady);

/// Names the folder of a run, in the process that does the measuring.
const FOLDER: &str = "FRAMEGRADE_BENCH_FOLDER";

fn main() -> ExitCode {
    // `cargo test --all-targets` starts this too, without the flag.
    if env::args().all(|arg| arg != "--bench") {
        return ExitCode::SUCCESS;
    }
    env::var_os(FOLDER).map_or_else(in_fresh_folder, |folder| run(folder.into())).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

/// Starts again with a folder and a cache of its own, since the library finds its cache by the environment.
fn in_fresh_folder() -> Result<ExitCode> {
    let folder = tempfile::Builder::new().prefix("framegrade-bench-").tempdir()?;
    let mut again = Command::new(env::current_exe()?);
    again.args(env::args().skip(1)).env(FOLDER, folder.path()).env("XDG_CACHE_HOME", folder.path().join("cache"));
    // Only `course::as_typed` looks for lines, repairs and counterexamples.
    again.env("FRAMEGRADE_SCORES_ONLY", "1");
    Ok(if again.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run(folder: PathBuf) -> Result<ExitCode> {
    let mut names: Vec<String> = env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    if names.is_empty() {
        names = BENCHMARKS.map(|(name, _)| name.into()).into();
    }
    let all = || BENCHMARKS.into_iter().chain([STEADY]);
    let find = |wanted: &String| {
        let known = || all().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        all().find(|(name, _)| name == wanted).ok_or_else(|| format!("no benchmark `{wanted}`; there are {}", known()))
    };
    let chosen = names.iter().map(find).collect::<std::result::Result<Vec<_>, _>>()?;
    let course = Course::new(folder)?;
    println!("{} cores; protections: {}\n", course::cores(), course.vexed.sandbox.protections().join(", "));
    println!("{}", Row::HEADING);
    for (name, benchmark) in chosen {
        for row in benchmark(&course).map_err(|error| format!("{name}: {error}"))? {
            println!("{}", row.line(name));
        }
    }
    Ok(ExitCode::SUCCESS)
}
