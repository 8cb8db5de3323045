//! Vexed's dialogue: levels, moves, par and score.

use super::board::{Board, Erase, Move, Refusal};
use super::levels::par;
use super::open;
use super::text::{self, Heading};
use crate::console::{Console, Result};

pub struct Game<'a> {
    pub boards: &'a [Board],
    pub erase: Erase,
    pub heading: Heading,
    pub column: Column,
    pub refuse_open: bool,
}

/// The spec does not say how a column is read.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Column {
    /// A whole number: g10r is out of bounds
    Number,
    /// One character: g10r has the direction 0
    Digit,
}

/// How one attempt at a level ends.
enum Attempt {
    Cleared { moves: usize },
    Reset,
    GoTo(usize),
    Exit,
}

impl Game<'_> {
    pub fn play(&self, console: &mut Console) -> Result<()> {
        console.say(text::DIRECTIONS)?;
        let (mut level, mut score, mut jumped) = (0, 0, false);
        while level < self.boards.len() {
            let par = par(level);
            match self.attempt(level, jumped, console)? {
                Attempt::Exit => return Ok(()),
                Attempt::Reset => {}
                Attempt::GoTo(chosen) => (level, jumped) = (chosen, true),
                Attempt::Cleared { moves } if moves > par => console.say(format_args!(
                    "\nSorry, you took {moves} moves and you must finish within {par} moves before moving on."
                ))?,
                Attempt::Cleared { .. } => {
                    score += par;
                    level += 1;
                    console.say(format_args!("\nCongratulations!  On to the next level.\nScore: {score}"))?;
                }
            }
        }
        console.say("\nThere are no more levels.")
    }

    /// `jumped` says whether a level has been set with `s`.
    fn attempt(&self, level: usize, jumped: bool, console: &mut Console) -> Result<Attempt> {
        let mut board = self.boards[level];
        let mut moves = 0;
        console.print(text::board(&board, level, self.heading))?;
        while moves == 0 || !board.is_clear() {
            console.print(format_args!("{}. Your move: ", moves + 1))?;
            let complaint = match console.letter()? {
                b'x' => return Ok(Attempt::Exit),
                b'r' => return Ok(Attempt::Reset),
                b's' => match console.number()?.and_then(|number| usize::try_from(number).ok()) {
                    Some(chosen) if self.refuse_open && open::level(chosen, moves) => open::MESSAGE.into(),
                    Some(chosen) if chosen < self.boards.len() => return Ok(Attempt::GoTo(chosen)),
                    _ => format!("Level number must be from 0 to {}.  Please retry.", self.boards.len() - 1),
                },
                row => match self.make_move(row, board, moves, console)? {
                    Ok(slid) if self.refuse_open && open::win(slid, self.erase, jumped) => open::MESSAGE.into(),
                    Ok(slid) => {
                        (board, moves) = (slid, moves + 1);
                        self.show_settling(&mut board, level, console)?;
                        continue;
                    }
                    Err(complaint) => complaint.into(),
                },
            };
            console.rest_of_line()?;
            console.say(complaint)?;
        }
        Ok(Attempt::Cleared { moves })
    }

    fn show_settling(&self, board: &mut Board, level: usize, console: &mut Console) -> Result<()> {
        let mut frames = text::board(board, level, self.heading);
        board.settle(self.erase, |step| frames += &text::board(step, level, self.heading));
        console.print(frames)
    }

    /// Reads the column and direction that follow `row`, and gives the board with that piece slid, or says why not.
    fn make_move(
        &self,
        row: u8,
        mut board: Board,
        moves: usize,
        console: &mut Console,
    ) -> Result<std::result::Result<Board, &'static str>> {
        let column = match self.column {
            Column::Number => console.number()?,
            Column::Digit => char::from(console.letter()?).to_digit(10).map(i64::from),
        };
        let Some(column) = column else { return Ok(Err(text::refusal(Refusal::OutOfBounds))) };
        let direction = console.letter()?;
        if self.refuse_open && open::step(&board, row, column, direction, moves) {
            return Ok(Err(open::MESSAGE));
        }
        Ok(Move::new(row, column, direction).and_then(|step| board.slide(step)).map(|()| board).map_err(text::refusal))
    }
}
