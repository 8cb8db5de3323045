//! `refgame mines --driver`: our own Board behind the dialogue of the assignment's driver.

use super::board::{Board, Click};
use super::grid::Grid;
use super::wire::{Answer, Call, Getters, Outcome};
use crate::console::{Console, Result};

const GREETING: &str = "\
Calls: new, delete, set W H M, restart, uncover X Y, action X Y, inside X Y, hint, debug, recount, quit
Fields: # covered, F flagged, . uncovered; then the value, which is 9 for a mine";

pub struct Driver {
    board: Board,
    seed: u64,
}

impl Driver {
    pub fn new(seed: u64) -> Self {
        Self { board: Board::new(seed), seed }
    }

    pub fn serve(mut self, console: &mut Console) -> Result<()> {
        console.say(GREETING)?;
        loop {
            console.print("> ")?;
            let line = console.line()?;
            match Call::parse(&line) {
                Some(call) => console.print(self.answer(call))?,
                None if line.trim() == "quit" => return Ok(()),
                None => console.say("That is not a call.")?,
            }
        }
    }

    pub fn answer(&mut self, call: Call) -> Answer {
        let printed = if call == Call::Debug { self.board.debug() } else { String::new() };
        let outcome = self.perform(call);
        if matches!(call, Call::Delete | Call::Inside(_) | Call::Hint | Call::Debug) {
            return Answer { printed, outcome, getters: None, grid: Grid::default() };
        }
        let getters = Getters {
            width: self.board.size().width.into(),
            height: self.board.size().height.into(),
            unflagged: self.board.unflagged_mines(),
            created: self.board.created(),
        };
        Answer { printed, outcome, getters: Some(getters), grid: self.board.grid().clone() }
    }

    fn perform(&mut self, call: Call) -> Outcome {
        match call {
            Call::New | Call::Delete => {
                *self = Self::new(self.seed.wrapping_add(1));
                if call == Call::New { Outcome::Returned } else { Outcome::Deleted(0) }
            }
            Call::Set(size) => {
                self.board.set(size).map_or_else(|cause| threw("ErrInput", cause), |()| Outcome::Returned)
            }
            Call::Restart => {
                self.board.restart();
                Outcome::Returned
            }
            Call::Uncover(at) => clicked(self.board.uncover(at)),
            Call::Action(at) => clicked(self.board.action(at)),
            Call::Inside(at) => Outcome::Answered(self.board.size().contains(at)),
            Call::Hint => self.board.hint().map_or(Outcome::NoHint { returned: false, cleared: true }, Outcome::Hinted),
            Call::Debug | Call::Recount => Outcome::Returned,
        }
    }
}

fn clicked(click: Click) -> Outcome {
    match click {
        Click::Done => Outcome::Answered(true),
        Click::Unavailable => Outcome::Answered(false),
        Click::Won => threw("EndGame", "Win!"),
        Click::Lost => threw("EndGame", "Boooom!"),
    }
}

fn threw(class: &str, message: impl ToString) -> Outcome {
    Outcome::Threw { class: class.into(), message: message.to_string() }
}
