//! The command line. Each command returns a `bool`: `true` gives exit code 0, and `false` gives exit code 1.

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
mod help;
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

use clap::{CommandFactory, FromArgMatches, Parser};

pub use self::help::COMMANDS_BY_JOB;

/// Grades students' console programs by comparing them with your solution.
#[derive(Parser)]
#[command(name = "framegrade", version)]
enum Command {
    /// Make an assignment from your solution or from the tests that you have
    Init(init::Args),
    /// Grade one program, and print its feedback
    ///
    /// Exits with 0 if the program has full marks. To check your own solution against its snapshots, use `test`.
    Check(check::Args),
    /// Grade a whole class, and write scores and feedback pages
    ///
    /// Exits with 0 if every submission got a result, whatever the scores are.
    Grade(grade::Args),
    /// Run your solution, and save its output as the snapshots
    ///
    /// A missing snapshot is written. A changed one is only proposed, as NAME.snap.new, for `review`.
    Record(record::Args),
    /// Print a sample run for a handout, or make a case from one
    Handout(handout::Args),
    /// Make the students' copy, without your solution or the hidden cases
    Publish(publish::Args),
    /// Make an autograder zip for Gradescope
    Bundle(bundle::Args),
    /// Settle open questions and grade by hand, in the browser
    Desk(desk::Args),
    /// Replay one case on a student's program, and then type at it yourself
    Play(play::Args),
    /// Grade a class again, after a change to the policy, assignment or work
    Regrade(regrade::Args),
    /// Write grades for a gradebook, or feedback for an LMS
    Export(export::Args),
    /// Save your answers to a class's questions with the assignment
    KeepAnswers(keep_answers::Args),
    /// Join the results of a class that was graded in shards
    Merge(merge::Args),
    /// Check that your solution still prints what its snapshots hold
    ///
    /// It changes no file, and exits with 1 if a snapshot differs. Run it in CI. To grade a student's program, use
    /// `check`.
    Test(test::Args),
    /// Accept or reject the changed snapshots that `record` proposed
    Review(review::Args),
    /// Put small faults into your solution, and list those that cost no points
    ///
    /// Use it after you have changed items, criteria or leniency by hand. If you only want more cases,
    /// `record --generate` is enough.
    Audit(audit::Args),
    /// Search at length for input on which a student's program is wrong
    ///
    /// `grade` already tries a few further inputs on every program that has full marks. Use this command for a mistake
    /// that shows only deep in a game or after many rounds.
    Probe(probe::Args),
    /// Say which compilers and protections work on this machine
    Doctor(doctor::Args),
    /// Show or clear the cache
    Cache(cache::Args),
    /// Print a completion script for your shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Grade labelled programs, to see whose score a change to framegrade moves
    Corpus(corpus::Args),
}

/// The command line, with the commands grouped by job in its help.
pub fn command_line() -> clap::Command {
    help::group_by_job(Command::command())
}

fn parse() -> Command {
    Command::from_arg_matches(&command_line().get_matches()).unwrap_or_else(|error| error.exit())
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    match std::panic::catch_unwind(|| run(parse())) {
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
