//! Rules for `hint`. A Board may find more hints than the spec's method does, as long as they are safe.

use super::super::grid::{At, Cover, Grid};
use super::super::wire::{Call, Outcome};
use super::table::{Judged, Miss, Table, is_quiet, none_of, opened};

/// The positions of one game in which a hint is asked for.
const POSITIONS: usize = 12;

/// There is a hint whenever the spec's method finds one.
pub fn found(table: &mut Table) -> Judged {
    walk(table, "a position with a hint", |table, outcome| match (provable(&table.grid), outcome) {
        (None, _) => Ok(false),
        (Some(_), Outcome::Hinted(_)) => Ok(true),
        (Some((safe, number)), _) => table
            .broken(format_args!(
                "hint(pos) {outcome}. It should find a field such as {safe}: the {} at {number} has all its mines \
             accounted for by numbers that have only mines left around them",
                table.grid[number].value
            ))
            .map_err(table.instead(|answer| answer.outcome = Outcome::Hinted(safe))),
    })
}

/// A hint is a covered field without a mine.
pub fn safe(table: &mut Table) -> Judged {
    walk(table, "a hint", |table, outcome| {
        let (&Outcome::Hinted(at), grid) = (outcome, &table.grid) else { return Ok(false) };
        let fault = if !grid.contains(at) {
            "outside the board".into()
        } else if grid[at].cover != Cover::Covered {
            grid[at].cover.to_string()
        } else if grid[at].is_mine() && grid.miscounted().is_none() {
            "a mine".into()
        } else {
            return Ok(true);
        };
        table.broken(format_args!(
            "hint(pos) gave {at}, which is {fault}. A hint is a covered field that the numbers prove safe, wherever the flags are"
        ))
    })
}

/// When there is no hint, the one before it is cleared.
pub fn none(table: &mut Table) -> Judged {
    walk(table, "a position without a hint after one with a hint", |table, outcome| {
        match outcome {
        Outcome::Hinted(_) => Ok(table.holds_hint && table.grid.hints().is_empty()),
        Outcome::NoHint { returned: false, cleared: true } => Ok(table.holds_hint),
        _ => table.broken(format_args!(
            "hint(pos) {outcome}. Without a hint, it should delete the old position, set pos to NULL and return false"
        )).map_err(table.instead(|answer| answer.outcome = Outcome::NoHint { returned: false, cleared: true })),
    }
    })
}

/// A hint by the spec's method that is really safe, with the number that proves it.
fn provable(grid: &Grid) -> Option<(At, At)> {
    grid.hints().into_iter().find(|&(safe, _)| !grid[safe].is_mine())
}

/// Asks for a hint after each move of a game. `judge` checks the hint, and returns whether this position tested the
/// rule. `wanted` describes such a position, for the message if none comes up.
fn walk(table: &mut Table, wanted: &str, judge: impl Fn(&Table, &Outcome) -> Judged<bool>) -> Judged {
    table.start()?;
    let (mut shown, mut given, mut due) = (false, 0, 0);
    for position in 0..POSITIONS {
        let outcome = table.call(Call::Hint)?;
        shown |= judge(table, &outcome)?;
        table.holds_hint = matches!(outcome, Outcome::Hinted(_));
        given += usize::from(table.holds_hint);
        due += usize::from(provable(&table.grid).is_some());
        match advance(table, position) {
            Err(Miss::Retry(_)) => break,
            other => other?,
        }
    }
    match (shown, given, due) {
        (true, ..) => Ok(()),
        (false, 0, 5..) => Err(Miss::Blocked("hint(pos) never gave a hint".into())),
        _ => Err(none_of(wanted)),
    }
}

/// Uncovers a safe field, a provable one if possible. With `flags`, first flags a mine or a safe field by turns.
fn advance(table: &mut Table, position: usize) -> Judged {
    let borders =
        |grid: &Grid, at: At| grid[at].cover == Cover::Covered && grid.count_around(at, |field| !field.is_hidden()) > 0;
    if table.trial.flags
        && let Ok(at) = table.find("", |grid, at| borders(grid, at) && grid[at].is_mine() == position.is_multiple_of(2))
    {
        table.make(at, Cover::Flagged)?;
    }
    let grid = &table.grid;
    let provable = grid.hints().into_iter().map(|(safe, _)| safe);
    let mut moves = provable.chain(grid.positions().filter(|&at| borders(grid, at))).chain(grid.positions());
    let next = moves.find(|&at| grid[at].cover == Cover::Covered && is_quiet(&opened(grid, [at])));
    table.make(next.ok_or_else(|| none_of("a safe move"))?, Cover::Uncovered)
}
