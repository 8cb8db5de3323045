//! Rules for losing and winning.

use super::super::grid::{At, Cover, Field, Grid};
use super::super::wire::{Call, Outcome};
use super::action;
use super::table::{Judged, Miss, Table, opened};

/// Uncovering a mine throws `EndGame`; with `flags`, so does a chord around a wrong flag.
pub fn loss(table: &mut Table) -> Judged {
    if table.trial.flags {
        return loss_by_chord(table);
    }
    let (call, outcome) = step_on_a_mine(table)?;
    table
        .demand(outcome.threw_a("EndGame"), format_args!("{call} hit a mine and {outcome}. It should throw EndGame"))
        .map_err(table.instead(|answer| answer.outcome = Outcome::of_class("EndGame")))?;
    table.demand(
        !says(&outcome, &["win", "won"]) || says(&outcome, LOSING),
        format_args!("{call} hit a mine and {outcome}. That announces a win, but the game is lost"),
    )
}

pub fn loss_reveals(table: &mut Table) -> Judged {
    let (call, _) = step_on_a_mine(table)?;
    match table.grid.positions().find(|&at| table.grid[at].is_hidden()) {
        Some(at) => table
            .broken(format_args!("{call} hit a mine, and {at} is still hidden. A loss uncovers every field"))
            .map_err(
                table.instead(|answer| answer.grid.fields.iter_mut().for_each(|field| field.cover = Cover::Uncovered)),
            ),
        None => Ok(()),
    }
}

/// The last safe field, and no earlier one, throws `EndGame`; with `flags`, also when some mines are flagged.
pub fn win(table: &mut Table) -> Judged {
    table.start()?;
    if table.trial.flags {
        let safe = table.find("a covered safe field", is_covered_and_safe)?;
        table.make(safe, Cover::Flagged)?;
        table.make(safe, Cover::Covered)?;
        let mines: Vec<At> = table.grid.positions().filter(|&at| table.grid[at].is_mine()).collect();
        mines.iter().skip(1).step_by(2).try_for_each(|&mine| table.make(mine, Cover::Flagged))?;
    }
    sweep_to_win(table)
}

/// A win flags every mine, and leaves none to count.
pub fn win_flags(table: &mut Table) -> Judged {
    table.start()?;
    let (call, outcome, _) = sweep(table)?;
    if !outcome.threw() && has_wrong_mine_count(table) {
        return Ok(());
    }
    let grid = &table.grid;
    if let Some(mine) = grid.positions().find(|&at| grid[at].is_mine() && grid[at].cover != Cover::Flagged) {
        let cover = grid[mine].cover;
        return table
            .broken(format_args!("After the last move, {call}, the mine at {mine} is {cover}. A win flags every mine"))
            .map_err(table.instead(|answer| {
                answer
                    .grid
                    .fields
                    .iter_mut()
                    .filter(|field| field.is_mine())
                    .for_each(|mine| mine.cover = Cover::Flagged)
            }));
    }
    let left = table.getters.unflagged;
    let judged = table
        .demand(left == 0, format_args!("{call} won the game, and noFlaggedMines() is {left}. It should be 0"))
        .map_err(table.instead(|answer| answer.getters.iter_mut().for_each(|getters| getters.unflagged = 0)));
    table.unless_due_to(judged, action::flag_count, false)
}

/// Plays a game that has begun to its end, and demands a win at the right move.
pub fn sweep_to_win(table: &mut Table) -> Judged {
    let (call, outcome, safe_left) = sweep(table)?;
    // A Board that counts covered fields cannot know when to stop if it laid too few or too many mines.
    if has_wrong_mine_count(table) {
        return Ok(());
    }
    if let Some(at) = safe_left {
        return table.broken(format_args!(
            "{call} {outcome}, but the safe field {at} was still covered. The game goes on until all safe fields are uncovered"
        )).map_err(table.instead(|answer| answer.outcome = Outcome::Answered(true)));
    }
    let last = format!("{call} uncovered the last safe field and {outcome}");
    table
        .demand(outcome.threw_a("EndGame"), format_args!("{last}. It should throw EndGame for the win"))
        .map_err(table.instead(|answer| answer.outcome = Outcome::of_class("EndGame")))?;
    table.demand(
        !says(&outcome, LOSING) || says(&outcome, &["win", "won"]),
        format_args!("{last}. That announces a loss, but the game is won"),
    )
}

const LOSING: &[&str] = &["boo", "lose", "lost", "not", "didn"];

/// Whether a word of the exception's message starts with one of `starts`. The wording is otherwise free.
fn says(outcome: &Outcome, starts: &[&str]) -> bool {
    let Outcome::Threw { message, .. } = outcome else { return false };
    let message = message.to_lowercase();
    message.split(|c: char| !c.is_alphabetic()).any(|word| starts.iter().any(|start| word.starts_with(start)))
}

fn has_wrong_mine_count(table: &Table) -> bool {
    table.grid.mines() != usize::from(table.trial.size.mines)
}

fn is_covered_and_safe(grid: &Grid, at: At) -> bool {
    grid[at].cover == Cover::Covered && !grid[at].is_mine()
}

/// Uncovers safe fields until none is left or the Board throws. Gives the last call, and a safe field that is left.
fn sweep(table: &mut Table) -> Judged<(Call, Outcome, Option<At>)> {
    let mut order: Vec<At> = table.grid.positions().collect();
    order.sort_by_key(|&at| table.grid[at].value != 0);
    for at in order {
        if !is_covered_and_safe(&table.grid, at) {
            continue;
        }
        let (call, expected) = (Call::Uncover(at), opened(&table.grid, [at]));
        let outcome = table.click(call)?;
        if outcome.threw() || table.grid.is_swept() {
            let seen = if table.grid.shows_a_mine() { &expected } else { &table.grid };
            return Ok((call, outcome, seen.positions().find(|&at| seen[at].is_hidden() && !seen[at].is_mine())));
        }
    }
    Err(Miss::Blocked("uncover left a safe field hidden, so no game could be won".into()))
}

fn step_on_a_mine(table: &mut Table) -> Judged<(Call, Outcome)> {
    table.start()?;
    let call = Call::Uncover(table.find("a mine", |grid, at| grid[at].is_mine())?);
    Ok((call, table.click(call)?))
}

fn loss_by_chord(table: &mut Table) -> Judged {
    table.start()?;
    let at = table.find("a number with room for a wrong flag", |grid, at| {
        let room = action::covered_around(grid, at).len() > grid[at].value.into();
        grid[at].is_number() && room && grid.count_around(at, Field::is_mine) > 0
    })?;
    let covered = action::covered_around(&table.grid, at);
    action::ready(table, at, &covered[1..=table.grid[at].value.into()])?;
    let call = Call::Action(at);
    let outcome = table.click(call).map_err(Miss::in_preparation)?;
    if table.grid[covered[0]].is_hidden() {
        return Err(Miss::Blocked(format!("{call} did not uncover the fields around it")));
    }
    table.demand(
        outcome.threw_a("EndGame"),
        format_args!(
            "With a flag in the wrong place, {call} uncovered the mine at {} and {outcome}. It should throw EndGame",
            covered[0]
        ),
    ).map_err(table.instead(|answer| answer.outcome = Outcome::of_class("EndGame")))
}
