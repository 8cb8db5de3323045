//! Rules for `uncover` in a game that goes on.

use super::super::grid::{At, Cover, Field, Grid};
use super::super::wire::{Call, Outcome};
use super::table::{Judged, Miss, Table, is_quiet, opened};

const SPREAD: &str = "uncovering spreads from each empty field to all eight around it, and stops at numbers";

/// A number is uncovered alone.
pub fn one_field(table: &mut Table) -> Judged {
    table.start()?;
    let at = table.find("a covered number", is_quiet_number)?;
    let (call, expected) = (Call::Uncover(at), opened(&table.grid, [at]));
    let outcome = table.click(call)?;
    table.left(call, &expected, "a click on a number uncovers that field and no other")?;
    table.going(&outcome)?;
    table.answered(call, &outcome, true, "the field was covered, so this is a move")
}

/// An empty field opens its whole region: at the first click, and at a later one if there is another region.
pub fn flood(table: &mut Table) -> Judged {
    let outcome = table.laid()?;
    let click = table.trial.click;
    let spread_seen = table.grid[click] == Field { value: 0, cover: Cover::Uncovered };
    if spread_seen {
        let fields = table.grid.fields.iter().map(|&field| Field { cover: Cover::Covered, ..field }).collect();
        let expected = opened(&Grid { fields, ..table.grid }, [click]);
        spread(table, click, &outcome, &expected)?;
    }
    table.go_on(&outcome)?;
    let at = match table.find("an empty field to uncover", is_quiet_empty) {
        Err(_) if spread_seen => return Ok(()),
        found => found?,
    };
    let expected = opened(&table.grid, [at]);
    let outcome = table.click(Call::Uncover(at))?;
    spread(table, at, &outcome, &expected)
}

/// A click on an uncovered field does nothing; with `flags`, nor does one on a flag, and a flood passes it by.
pub fn unavailable(table: &mut Table) -> Judged {
    table.start()?;
    if table.trial.flags {
        let at = table.find("a covered number", is_quiet_number)?;
        table.make(at, Cover::Flagged)?;
        refused(table, at, "a flagged field cannot be uncovered")?;
        return flood_meets_a_flag(table);
    }
    let at = table.find("a number", |grid, at| grid[at].is_number() && is_quiet(&opened(grid, [at])))?;
    table.make(at, Cover::Uncovered)?;
    refused(table, at, "the field was uncovered already, so nothing happens")
}

pub fn is_quiet_number(grid: &Grid, at: At) -> bool {
    grid[at].cover == Cover::Covered && grid[at].is_number() && is_quiet(&opened(grid, [at]))
}

fn is_quiet_empty(grid: &Grid, at: At) -> bool {
    grid[at] == Field { value: 0, cover: Cover::Covered } && is_quiet(&opened(grid, [at]))
}

/// Wrong counts or a wrong ending can cut a flood short, and that is not this rule's subject.
fn spread(table: &Table, at: At, outcome: &Outcome, expected: &Grid) -> Judged {
    let too_far = expected.positions().any(|at| expected[at].is_hidden() && !table.grid[at].is_hidden());
    if expected.shows_a_mine() || table.grid.shows_a_mine() || !too_far {
        table.going(outcome)?;
    }
    let mut expected = expected.clone();
    // A win flags the mines.
    expected.positions().filter(|&at| table.grid[at].is_mine()).for_each(|at| expected[at] = table.grid[at]);
    table.left(Call::Uncover(at), &expected, SPREAD)
}

fn flood_meets_a_flag(table: &mut Table) -> Judged {
    let empty = table.find("an empty field to uncover", is_quiet_empty)?;
    let flag = table.find("a field beside it", |grid, at| at != empty && at.is_near(empty) && grid[at].is_hidden())?;
    table.make(flag, Cover::Flagged)?;
    let call = Call::Uncover(empty);
    table.click(call).map_err(Miss::in_preparation)?;
    table.demand(
        table.grid[flag].cover == Cover::Flagged,
        format_args!("{call} took the flag off {flag}. Uncovering spreads only to covered fields"),
    )
}

fn refused(table: &mut Table, at: At, why: &str) -> Judged {
    let (call, before) = (Call::Uncover(at), table.grid.clone());
    let outcome = table.click(call)?;
    table.left(call, &before, why)?;
    table.answered(call, &outcome, false, why)
}
