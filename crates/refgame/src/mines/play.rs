//! Minesweeper's dialogue.

use super::board::{Board, Click, Size};
use super::grid::{At, Cover, Field, MINE};
use crate::console::{Console, Result};

const HELP: &str = "\
X is a column and Y a row, both from 0.
  u X Y      uncover a field; the first one is always safe
  f X Y      flag or unflag a field, or uncover around a number that has all its flags
  h          name a safe field
  r          restart
  s W H M    start on a board W wide and H high (255 at most) with M mines
  d          show what every field holds
  ?          show this help
  q          quit";
const NOT_STARTED: &str = "Uncover a field first.";

pub fn play(mut board: Board, console: &mut Console) -> Result<()> {
    console.say(format_args!("Welcome to Minesweeper! Uncover every field that holds no mine.\n{HELP}"))?;
    console.print(picture(&board))?;
    loop {
        console.print("Your move: ")?;
        let command = console.word()?.to_lowercase();
        let rest = console.rest_of_line()?;
        let numbers: Option<Vec<i32>> = rest.split_whitespace().map(|word| word.parse().ok()).collect();
        if matches!(command.as_str(), "q" | "quit") {
            return Ok(());
        }
        match numbers.and_then(|numbers| obey(&mut board, &command, &numbers)) {
            Some(answer) => console.say(answer.trim_end())?,
            None => console.say("That is not a move. Type ? for help.")?,
        }
    }
}

/// Carries out a command and gives the answer to it, or `None` if there is no such command.
fn obey(board: &mut Board, command: &str, numbers: &[i32]) -> Option<String> {
    Some(match (command, numbers) {
        ("?" | "help", []) => HELP.into(),
        ("r" | "restart", []) => {
            board.restart();
            picture(board)
        }
        ("s" | "set", &[width, height, mines]) => {
            let size = Size::new(width, height, mines)?;
            board.set(size).map_or_else(|cause| format!("That board has {cause}."), |()| picture(board))
        }
        ("d" | "debug" | "h" | "hint", []) | ("f" | "flag", [_, _]) if !board.created() => NOT_STARTED.into(),
        ("d" | "debug", []) => board.debug(),
        ("h" | "hint", []) | ("u" | "uncover" | "f" | "flag", [_, _]) if board.created() && board.grid().is_swept() => {
            "This game is over. Type r for another, or q to quit.".into()
        }
        ("h" | "hint", []) => {
            board.hint().map_or("No hint: you may have to guess.".into(), |at| format!("{at} is safe."))
        }
        ("u" | "uncover" | "f" | "flag", &[x, y]) if !board.size().contains(At(x, y)) => {
            format!("{} is outside the board.", At(x, y))
        }
        ("u" | "uncover", &[x, y]) => {
            outcome(board.uncover(At(x, y)), board, "Only a covered field without a flag can be uncovered.")
        }
        ("f" | "flag", &[x, y]) => {
            outcome(board.action(At(x, y)), board, "The flags around that field do not match its number.")
        }
        _ => return None,
    })
}

fn outcome(click: Click, board: &Board, refusal: &str) -> String {
    match click {
        Click::Done => picture(board),
        Click::Unavailable => refusal.into(),
        Click::Won => picture(board) + "You win! Type r for another game, or q to quit.",
        Click::Lost => picture(board) + "Boom! You lose. Type r for another game, or q to quit.",
    }
}

/// The board as a player may see it.
fn picture(board: &Board) -> String {
    let Size { width, height, .. } = board.size();
    let cell = (width.max(height) - 1).to_string().len() + 1;
    let line = |label: String, cells: Vec<String>| {
        std::iter::once(label).chain(cells).map(|text| format!("{text:>cell$}")).collect::<String>() + "\n"
    };
    let mut text = String::from("\n") + &line(String::new(), (0..width).map(|x| x.to_string()).collect());
    for y in 0..height {
        let shown = |x: u8| if board.created() { symbol(board.grid()[At(x.into(), y.into())]) } else { '#' };
        text += &line(y.to_string(), (0..width).map(|x| shown(x).into()).collect());
    }
    text + &format!("Mines without a flag: {}\n", board.unflagged_mines())
}

fn symbol(field: Field) -> char {
    match (field.cover, field.value) {
        (Cover::Covered, _) => '#',
        (Cover::Flagged, _) => 'F',
        (Cover::Uncovered, 0) => '.',
        (Cover::Uncovered, MINE) => '*',
        (Cover::Uncovered, count) => char::from(b'0' + count),
    }
}
