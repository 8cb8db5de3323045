//! The command line. Each command returns its finding: true is exit 0, false is exit 1.

mod audit;
mod bundle;
mod cache;
mod check;
mod corpus;
mod desk;
mod doctor;
mod export;
mod github;
mod grade;
mod handout;
mod init;
mod keep_answers;
mod merge;
mod play;
mod probe;
mod progress;
mod publish;
mod record;
mod regrade;
mod review;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Grades interactive console programs against snapshots of a reference.
#[derive(Parser)]
#[command(
    name = "framegrade",
    version,
    after_help = "Exit codes: 0 yes, 1 no, 2 a wrong call or a bad assignment, 3 a fault of the grader."
)]
enum Command {
    /// Grade one submission and print its feedback
    Check(check::Args),
    /// Grade a class
    Grade(grade::Args),
    /// Grade a folder again, from what it was last graded from
    Regrade(regrade::Args),
    /// Settle a graded class in the browser
    Desk(desk::Args),
    /// Keep the answers to a class's questions with its assignment
    KeepAnswers(keep_answers::Args),
    /// Print grades in an outside format
    Export(export::Args),
    /// Join the results of shards
    Merge(merge::Args),
    /// Run the reference against its snapshots
    Test(test::Args),
    /// Write missing snapshots, and propose changed ones
    Record(record::Args),
    /// Accept or reject pending snapshots
    Review(review::Args),
    /// Test the rubric itself
    ///
    /// Use it after you have changed items, criteria or leniency by hand: it grades faulty copies of your solution, and
    /// lists those that keep full marks. To get missing cases, `record --generate` is enough.
    Audit(audit::Args),
    /// Search for input on which a submission differs from the reference
    ///
    /// `grade` already tries every program that has full marks on some further inputs. Use this for a longer search,
    /// such as for a mistake that shows only deep in a game.
    Probe(probe::Args),
    /// Start an assignment from your solution or your tests, or copy out a built-in one
    Init(init::Args),
    /// Replay a case against a submission, then take over the keyboard
    Play(play::Args),
    /// Print a sample run for a handout, or import one
    Handout(handout::Args),
    /// Make the students' copy of an assignment
    Publish(publish::Args),
    /// Write a Gradescope autograder zip
    Bundle(bundle::Args),
    /// Grade labelled classes, to see how fair framegrade is and whose score a change moves
    Corpus(corpus::Args),
    /// Say which compilers and protections work here
    Doctor(doctor::Args),
    /// Show or clear the cache
    Cache(cache::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    match std::panic::catch_unwind(|| run(Command::parse())) {
        Ok(Ok(finding)) => ExitCode::from(u8::from(!finding)),
        Ok(Err(error)) => {
            anstream::eprintln!("error: {error}");
            ExitCode::from(error.exit_code())
        }
        // A panic has printed its message, and is a fault of the grader like any other.
        Err(_) => ExitCode::from(3),
    }
}

fn run(command: Command) -> crate::support::error::Result<bool> {
    match command {
        Command::Check(args) => check::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Regrade(args) => regrade::run(args),
        Command::Desk(args) => desk::run(args),
        Command::KeepAnswers(args) => keep_answers::run(args),
        Command::Export(args) => export::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Test(args) => test::run(args),
        Command::Record(args) => record::run(args),
        Command::Review(args) => review::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Init(args) => init::run(args),
        Command::Play(args) => play::run(args),
        Command::Handout(args) => handout::run(args),
        Command::Publish(args) => publish::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "framegrade", &mut script);
            anstream::print!("{}", String::from_utf8_lossy(&script));
            Ok(true)
        }
    }
}
