//! `refgame vexed`: its flags, and where its levels come from.

mod board;
mod generate;
mod levels;
mod open;
mod play;
mod solve;
mod text;

use std::path::Path;

use framegrade_support::saved;

use crate::console::{Console, Result, Stop};
use board::{Board, Erase};
use solve::Search;
use text::{Dump, Heading};

const FILE: &str = "boards.txt";
const BUILT_IN: &str = include_str!("../../../../fixtures/vexed/files/boards.txt");
/// The spec's early steps show this many boards.
const DUMPED: usize = 5;
/// The most positions that `--solve` looks at.
const SOLVE_LIMIT: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// How many groups of matching pieces vanish in one step
    #[arg(long, value_enum, default_value = "groups")]
    erase: Erase,
    /// The line above each board
    #[arg(long, value_enum, default_value = "short")]
    heading: Heading,
    /// How the column of a move is read
    #[arg(long, value_enum, default_value = "number")]
    column: play::Column,
    /// Refuse, and say so, any input on which the spec is silent
    #[arg(long)]
    refuse_open: bool,
    /// Print three small random levels, as they stand in boards.txt from its line 7 on
    #[arg(long, value_name = "SEED", group = "task")]
    random_levels: Option<u64>,
    /// Print the first five boards as in one of the spec's early steps, and stop
    #[arg(long, value_enum, value_name = "STEP", group = "task")]
    dump: Option<Dump>,
    /// Print a shortest solution of a level, a move a line; gives up after 1,000,000 positions
    #[arg(long, value_name = "LEVEL", group = "task")]
    solve: Option<usize>,
    /// Print the built-in boards.txt, with all but the spec's levels made afresh
    #[arg(long, hide = true, group = "task")]
    generate: bool,
}

pub fn run(args: &Args, console: &mut Console) -> Result<()> {
    if args.generate {
        return print_generated(console);
    }
    if let Some(seed) = args.random_levels {
        let levels = generate::random(seed).map(|board| text::numeric(&board));
        return console.print(levels.join("// The next level\n"));
    }
    let boards = load()?;
    if let Some(step) = args.dump {
        let mut first = boards.iter().take(DUMPED).enumerate();
        return first.try_for_each(|(level, board)| console.print(text::dump(board, level, step)));
    }
    if let Some(level) = args.solve {
        return print_solution(&boards, level, console);
    }
    let Args { erase, heading, column, refuse_open, .. } = *args;
    let game = play::Game { boards: &boards, erase, heading, column, refuse_open };
    console.until_goodbye(text::GOODBYE, |console| game.play(console))
}

fn load() -> Result<Vec<Board>> {
    let path = Path::new(FILE);
    let parsed = if path.exists() {
        levels::parse(&saved::read(path).map_err(|cause| Stop::BadInput(cause.to_string()))?)
    } else {
        levels::parse(BUILT_IN)
    };
    parsed.map_err(|cause| Stop::BadInput(format!("{FILE}, {cause}")))
}

fn print_solution(boards: &[Board], level: usize, console: &mut Console) -> Result<()> {
    let missing = || Stop::BadInput(format!("there is no level {level}; choose one from 0 to {}", boards.len() - 1));
    match solve::shortest(boards.get(level).ok_or_else(missing)?, SOLVE_LIMIT) {
        Search::Solved(moves) => moves.iter().try_for_each(|step| console.say(step)),
        Search::Impossible => Err(Stop::NotFound(format!("level {level} cannot be cleared"))),
        Search::GaveUp => Err(Stop::NotFound(format!("gave up on level {level} after {SOLVE_LIMIT} positions"))),
    }
}

fn print_generated(console: &mut Console) -> Result<()> {
    let mut given = BUILT_IN.lines().take_while(|line| !line.starts_with(&format!("// Level {:03}", generate::GIVEN)));
    given.try_for_each(|line| console.say(line))?;
    (generate::GIVEN..generate::LEVELS).try_for_each(|slot| {
        console.print(format_args!("// Level {slot:03}\n{}", text::numeric(&generate::level(slot))))?;
        console.flush()
    })
}
