//! Rules for `action`: flags, and uncovering around a number (a chord).

use super::super::grid::{At, Cover, Grid};
use super::super::wire::Call;
use super::table::{Judged, Table, is_quiet, none_of, opened};
use super::uncover;

/// A covered field takes a flag, whether or not it holds a mine.
pub fn flag(table: &mut Table) -> Judged {
    for at in mine_and_safe_field(table)? {
        toggle(table, at, Cover::Flagged, "action flags a covered field, and changes no other")?;
    }
    Ok(())
}

pub fn unflag(table: &mut Table) -> Judged {
    for at in mine_and_safe_field(table)? {
        table.make(at, Cover::Flagged)?;
        toggle(table, at, Cover::Covered, "action takes the flag off a flagged field, which is then covered again")?;
    }
    Ok(())
}

/// `noFlaggedMines` goes down with each flag and up when one is taken off.
pub fn flag_count(table: &mut Table) -> Judged {
    let [mine, safe] = mine_and_safe_field(table)?;
    for at in [mine, safe, mine, safe] {
        let flags = |table: &Table| i64::from(table.grid[at].cover == Cover::Flagged);
        let (count, had) = (i64::from(table.getters.unflagged), flags(table));
        if had == 0 {
            table.make(at, Cover::Flagged)?;
        } else {
            table.click(Call::Action(at))?;
            if flags(table) == 1 {
                // The flag was not taken off. The rule `unflag` charges for that.
                return Ok(());
            }
        }
        let (found, wanted) = (i64::from(table.getters.unflagged), count + had - flags(table));
        table
            .demand(
                found == wanted,
                format_args!(
                    "noFlaggedMines() was {count} before {} and is {found} after it. It should be {wanted}: \
                 the number of mines less the number of flags, right or wrong",
                    Call::Action(at)
                ),
            )
            .map_err(
                table.instead(|answer| answer.getters.iter_mut().for_each(|getters| getters.unflagged = wanted as i32)),
            )?;
    }
    Ok(())
}

/// A number that has all its flags uncovers the other fields around it.
pub fn chord(table: &mut Table) -> Judged {
    table.start()?;
    let (at, flags) = best_chord(&table.grid).ok_or_else(|| none_of("a number with covered fields around it"))?;
    ready(table, at, &flags)?;
    let (call, expected) = (Call::Action(at), opened(&table.grid, table.grid.around(at)));
    let outcome = table.click(call)?;
    if table.grid.shows_a_mine() {
        let judged = table.broken(format_args!("{call} uncovered a mine. It should leave flagged fields alone"));
        return table.unless_due_to(judged, uncover::unavailable, true);
    }
    if outcome.threw_a("EndGame") {
        table.going(&outcome)?;
    }
    let why = format!("{at} shows {0} and has {0} flags around it, so its other neighbours are uncovered", flags.len());
    let mut near = table.grid.clone();
    expected.around(at).for_each(|other| near[other] = expected[other]);
    table.left(call, &near, &why)?;
    table.answered(call, &outcome, true, &why)?;
    let judged = table.left(call, &expected, "each neighbour is uncovered as by a click, so an empty one spreads");
    table.unless_due_to(judged, uncover::flood, false)
}

/// A number with too few or too many flags does nothing.
pub fn chord_refused(table: &mut Table) -> Judged {
    table.start()?;
    let at = table.find("a number with covered fields around it", |grid, at| {
        grid[at].is_number() && covered_around(grid, at).len() > usize::from(grid[at].value) + 1
    })?;
    let (value, covered) = (usize::from(table.grid[at].value), covered_around(&table.grid, at));
    for flags in [value - 1, value + 1] {
        ready(table, at, &covered[..flags])?;
        let (call, before) = (Call::Action(at), table.grid.clone());
        let outcome = table.click(call)?;
        let why = format!("{at} shows {value} but has {flags} flags around it, so nothing happens");
        table.left(call, &before, &why)?;
        table.answered(call, &outcome, false, &why)?;
    }
    Ok(())
}

/// Uncovers the number at `at`, and flags `flags`.
pub fn ready(table: &mut Table, at: At, flags: &[At]) -> Judged {
    table.make(at, Cover::Uncovered)?;
    if flags.iter().any(|&flag| !table.grid[flag].is_hidden()) {
        return Err(none_of("a number that could be uncovered alone"));
    }
    flags.iter().try_for_each(|&flag| table.make(flag, Cover::Flagged))
}

/// The covered fields around `at`, mines first.
pub fn covered_around(grid: &Grid, at: At) -> Vec<At> {
    let mut covered: Vec<At> = grid.around(at).filter(|&other| grid[other].cover == Cover::Covered).collect();
    covered.sort_by_key(|&other| !grid[other].is_mine());
    covered
}

/// The number whose chord uncovers the most neighbours, an empty one if possible, and the flags that it needs.
fn best_chord(grid: &Grid) -> Option<(At, Vec<At>)> {
    let chords = grid.positions().filter(|&at| grid[at].is_number()).filter_map(|at| {
        let covered = covered_around(grid, at);
        let (flags, rest) = covered.split_at_checked(grid[at].value.into())?;
        let mut flagged = grid.clone();
        flags.iter().for_each(|&flag| flagged[flag].cover = Cover::Flagged);
        let worth = (rest.iter().any(|&other| grid[other].value == 0), rest.len());
        let quiet = is_quiet(&opened(&flagged, rest.iter().copied().chain([at])));
        (quiet && !rest.is_empty()).then(|| (worth, at, flags.to_vec()))
    });
    chords.max_by_key(|(worth, ..)| *worth).map(|(_, at, flags)| (at, flags))
}

fn mine_and_safe_field(table: &mut Table) -> Judged<[At; 2]> {
    table.start()?;
    let covered =
        |mine: bool| move |grid: &Grid, at: At| grid[at].cover == Cover::Covered && grid[at].is_mine() == mine;
    Ok([table.find("a covered mine", covered(true))?, table.find("a covered safe field", covered(false))?])
}

fn toggle(table: &mut Table, at: At, cover: Cover, why: &str) -> Judged {
    let (call, mut expected) = (Call::Action(at), table.grid.clone());
    expected[at].cover = cover;
    let outcome = table.click(call)?;
    table.left(call, &expected, why)?;
    table.answered(call, &outcome, true, "this is a move")
}
