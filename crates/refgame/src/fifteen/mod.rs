//! `refgame fifteen`: the dialogue.

mod puzzle;

use std::path::Path;

use framegrade_support::saved;

use crate::console::{Console, Result};
use puzzle::{Direction, Puzzle, SIDE};

pub fn run(console: &mut Console) -> Result<()> {
    console.until_goodbye("Thank you for playing Fifteen!", |console| {
        console.say("Welcome to Fifteen! Slide the tiles until they are in order.")?;
        loop {
            let puzzle = choose_puzzle(console)?;
            play(puzzle, console)?;
            if !wants_another(console)? {
                return Ok(());
            }
        }
    })
}

fn choose_puzzle(console: &mut Console) -> Result<Puzzle> {
    loop {
        console.print("Do you want to load a puzzle from a file?\n1. Yes, from a file\n2. No, use the default puzzle\nYour choice: ")?;
        match console.word()?.parse() {
            Ok(1) => {
                console.print("Name of the file: ")?;
                match load(&console.word()?) {
                    Ok(puzzle) => return Ok(puzzle),
                    Err(cause) => console.say(format_args!("That puzzle cannot be loaded: {cause}"))?,
                }
            }
            Ok(2) => return Ok(Puzzle::DEFAULT),
            _ => {}
        }
    }
}

fn load(name: &str) -> std::result::Result<Puzzle, String> {
    let text = saved::read(Path::new(name)).map_err(|cause| cause.to_string())?;
    Puzzle::parse(&text).map_err(|cause| format!("{name}, {cause}"))
}

/// Plays until the puzzle is solved. As in the spec, that is checked after a slide and not before the first.
fn play(mut puzzle: Puzzle, console: &mut Console) -> Result<()> {
    show(&puzzle, console)?;
    loop {
        let (row, column) = choose_tile(console)?;
        let slid = puzzle.slide(row, column);
        console.say(match slid {
            Some(Direction::Up) => "The tile slides up.",
            Some(Direction::Down) => "The tile slides down.",
            Some(Direction::Left) => "The tile slides left.",
            Some(Direction::Right) => "The tile slides right.",
            None => "That move is not possible: only a tile next to the blank can slide.",
        })?;
        show(&puzzle, console)?;
        if slid.is_some() && puzzle.is_solved() {
            return console.say("Congratulations, you won!");
        }
        console.say("No winner yet.")?;
    }
}

/// A row and a column, counted from 0.
fn choose_tile(console: &mut Console) -> Result<(usize, usize)> {
    let index = |word: String| word.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < SIDE);
    loop {
        console
            .print(format_args!("Enter the row (1-{SIDE}) and then the column (1-{SIDE}) of the tile to slide: "))?;
        if let (Some(row), Some(column)) = (index(console.word()?), index(console.word()?)) {
            return Ok((row, column));
        }
    }
}

fn wants_another(console: &mut Console) -> Result<bool> {
    loop {
        console.print("Do you want to play again? (y/n): ")?;
        match console.word()?.to_lowercase().as_str() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}

fn show(puzzle: &Puzzle, console: &mut Console) -> Result<()> {
    let heading: Vec<String> = (1..=SIDE).map(|column| format!("{column:>3}")).collect();
    console.say(format_args!("\n   {}", heading.join("  ")))?;
    for (label, row) in (1..).zip(puzzle.rows()) {
        let cells: String = row.iter().map(|tile| format!("{tile:>3} |")).collect();
        console.say(format_args!("{label} |{cells}"))?;
    }
    console.say("")
}
