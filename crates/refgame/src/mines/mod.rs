//! `refgame mines`: its flags.

mod board;
mod driver;
mod grid;
mod play;
mod referee;
mod wire;

use crate::console::{Console, Result, Stop};
use board::{Board, Size};

#[derive(clap::Args)]
pub struct Args {
    /// Columns of the board, 255 at most
    #[arg(long, default_value_t = 9)]
    width: u8,
    /// Rows of the board, 255 at most
    #[arg(long, default_value_t = 9)]
    height: u8,
    /// Mines on the board
    #[arg(long, default_value_t = 10)]
    mines: u16,
    /// With the same seed and the same moves, the mines lie in the same places
    #[arg(long)]
    seed: Option<u64>,
    /// Answer calls on the Board as the driver of the minesweeper assignment does
    #[arg(long, conflicts_with_all = ["width", "height", "mines"])]
    driver: bool,
    /// Be the referee of the minesweeper assignment; framegrade starts this
    #[arg(long, exclusive = true)]
    referee: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Result<()> {
    if args.referee {
        return referee::run(console);
    }
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
    if args.driver {
        return driver::Driver::new(seed).serve(console);
    }
    let mut board = Board::new(seed);
    let size = Size { width: args.width, height: args.height, mines: args.mines };
    board.set(size).map_err(|cause| Stop::BadInput(format!("{cause}; change --width, --height or --mines")))?;
    console.until_goodbye("Thanks for playing!", |console| play::play(board, console))
}
