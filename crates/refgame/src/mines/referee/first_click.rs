//! Rules for the first click: where the mines may lie, and the counts around them.

use super::super::grid::{Cover, Field};
use super::super::wire::Call;
use super::table::{Judged, Table, none_of};
use super::uncover;

/// The first click also uncovers its field.
pub fn opens(table: &mut Table) -> Judged {
    table.fresh()?;
    let at = table.trial.click;
    let (call, outcome) = (Call::Uncover(at), table.first_click()?);
    table
        .demand(
            !table.grid[at].is_hidden(),
            format_args!(
                "After the first click, {call}, that field is still hidden. Lay the mines, and then uncover it"
            ),
        )
        .map_err(table.instead(|answer| answer.grid[at].cover = Cover::Uncovered))?;
    if outcome.threw() {
        return Ok(());
    }
    let judged = table.answered(call, &outcome, true, "the first click is always a move");
    table.unless_due_to(judged, uncover::one_field, false)
}

pub fn mine_count(table: &mut Table) -> Judged {
    table.laid()?;
    let (found, size) = (table.grid.mines(), table.trial.size);
    table.demand(
        found == usize::from(size.mines),
        format_args!(
            "After {} and the first click, the board holds {found} mines. It should hold {}, each on a field of its own",
            Call::Set(size),
            size.mines
        ),
    )
}

pub fn safe_start(table: &mut Table) -> Judged {
    with_mines(table)?;
    let click = table.trial.click;
    match table.grid.positions().find(|&at| at.is_near(click) && table.grid[at].is_mine()) {
        Some(mine) => table.broken(format_args!(
            "The first click was {}, and there is a mine at {mine}. No mine may lie on that field or on those around it",
            Call::Uncover(click)
        )).map_err(table.instead(|answer| answer.grid[mine].value = table.grid.count_around(mine, Field::is_mine))),
        None => Ok(()),
    }
}

pub fn counts(table: &mut Table) -> Judged {
    with_mines(table)?;
    match table.grid.miscounted() {
        Some(at) => table.broken(format_args!(
            "After the first click, {at} has the value {}. It should be {}, the number of mines among the up to eight fields around it",
            table.grid[at].value,
            table.grid.count_around(at, Field::is_mine)
        )).map_err(table.instead(|answer| {
            for at in table.grid.positions().filter(|&at| !table.grid[at].is_mine()) {
                answer.grid[at].value = table.grid.count_around(at, Field::is_mine);
            }
        })),
        None => Ok(()),
    }
}

/// The first click returns, and does not loop for ever, even if there is little room for the mines.
pub fn crowded(table: &mut Table) -> Judged {
    table.fresh()?;
    let clicked = table.first_click().map(drop);
    // On a full board the first click wins, and how a game ends is not this rule's subject.
    if table.exited() { Ok(()) } else { clicked }
}

fn with_mines(table: &mut Table) -> Judged {
    table.laid()?;
    if table.grid.mines() == 0 { Err(none_of("a mine")) } else { Ok(()) }
}
