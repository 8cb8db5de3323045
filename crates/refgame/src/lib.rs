//! The reference programs of the built-in assignments.

mod console;
mod fifteen;
mod mines;
mod vexed;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use console::{Console, Stop};

/// Plays the games of framegrade's built-in assignments.
#[derive(Parser)]
#[command(name = "refgame", version)]
enum Game {
    /// Slide pieces together until the board is clear. Reads boards.txt if it is there, else its own levels
    Vexed(vexed::Args),
    /// Slide fifteen tiles into order
    Fifteen,
    /// Minesweeper: uncover every field that holds no mine
    Mines(mines::Args),
}

/// Plays the game that the command line names.
pub fn main() -> ExitCode {
    let game = Game::parse();
    let mut console = Console::new();
    let played = match game {
        Game::Vexed(args) => vexed::run(&args, &mut console),
        Game::Fifteen => fifteen::run(&mut console),
        Game::Mines(args) => mines::run(&args, &mut console),
    };
    let (message, code) = match played.and(console.flush()) {
        Ok(()) | Err(Stop::EndOfInput) => return ExitCode::SUCCESS,
        Err(Stop::Io(cause)) if cause.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Stop::NotFound(message)) => (message, 1),
        Err(Stop::BadInput(message)) => (message, 2),
        Err(Stop::Io(cause)) => (format!("the console failed: {cause}"), 3),
    };
    eprintln!("refgame: {message}");
    ExitCode::from(code)
}
