//! Rules for `set`, `created`, `inside`, `restart` and freeing. No other rule sets a Board twice or frees one.

use super::super::board::Size;
use super::super::grid::{At, Cover};
use super::super::wire::{Call, Getters, Outcome};
use super::ending;
use super::table::{Judged, Miss, Table};

/// The getters give what `set` was given.
pub fn size(table: &mut Table) -> Judged {
    table.fresh()?;
    getters_match(table, Call::Set(table.trial.size))
}

/// `set` takes a legal size and throws `ErrInput` for any other.
pub fn limits(table: &mut Table) -> Judged {
    table.prepare(Call::New)?;
    let call = Call::Set(table.trial.size);
    let outcome = table.call(call)?;
    match table.trial.size.check() {
        Ok(()) => table
            .demand(
                !outcome.threw(),
                format_args!("{call} {outcome}. It should accept this board: from 1 to w * h - 9 mines fit"),
            )
            .map_err(table.instead(|answer| answer.outcome = Outcome::Returned)),
        Err(cause) => table
            .demand(outcome.threw_a("ErrInput"), format_args!("{call} {outcome}. It should throw ErrInput for {cause}"))
            .map_err(table.instead(|answer| answer.outcome = Outcome::of_class("ErrInput"))),
    }
}

/// A second `set` is judged by its own arguments.
pub fn again(table: &mut Table) -> Judged {
    let first = Call::Set(Size { width: 5, height: 5, mines: 2 });
    table.prepare(Call::New)?;
    table.prepare(first)?;
    let before = table.getters;
    let call = Call::Set(table.trial.size);
    let outcome = table.call(call)?;
    let why = "It should check the size that it is given, not the one that the Board had before";
    table
        .demand(!outcome.threw(), format_args!("After {first}, {call} {outcome}. {why}"))
        .map_err(table.instead(|answer| answer.outcome = Outcome::Returned))?;
    table.demand(
        table.getters != before,
        format_args!("After {first}, {call} changed nothing. It should store the new size"),
    )
}

pub fn created(table: &mut Table) -> Judged {
    table.fresh()?;
    let why = "The first click makes the fields";
    table
        .demand(!table.getters.created, format_args!("created() is true after set, before any click. {why}"))
        .map_err(table.instead(|answer| answer.getters.iter_mut().for_each(|getters| getters.created = false)))?;
    table.first_click().map_err(Miss::in_preparation)?;
    table
        .demand(table.getters.created, format_args!("created() is false after the first click. {why}"))
        .map_err(table.instead(|answer| answer.getters.iter_mut().for_each(|getters| getters.created = true)))
}

pub fn inside(table: &mut Table) -> Judged {
    table.fresh()?;
    probe_edges(table)
}

/// Asks `inside` about two corners and just past each edge.
pub fn probe_edges(table: &mut Table) -> Judged {
    let size = table.trial.size;
    let (right, bottom) = (i32::from(size.width) - 1, i32::from(size.height) - 1);
    for at in [At(0, 0), At(right, bottom), At(right + 1, 0), At(0, bottom + 1), At(-1, 0), At(0, -1)] {
        let outcome = table.call(Call::Inside(at))?;
        let why = format!("on this board x runs from 0 to {right}, and y from 0 to {bottom}");
        table.answered(Call::Inside(at), &outcome, size.contains(at), &why)?;
    }
    Ok(())
}

/// A board that is not square can be made and read.
pub fn shape(table: &mut Table) -> Judged {
    table.fresh()?;
    table.first_click().map(drop)
}

/// After `restart`, a whole new game can be played.
pub fn restart(table: &mut Table) -> Judged {
    table.start()?;
    if table.trial.flags {
        let mine = table.find("a covered mine", |grid, at| grid[at].is_mine() && grid[at].cover == Cover::Covered)?;
        table.make(mine, Cover::Flagged)?;
    }
    table.call(Call::Restart)?;
    table
        .demand(!table.getters.created, "created() is true after restart(). It should free the fields")
        .map_err(table.instead(|answer| answer.getters.iter_mut().for_each(|getters| getters.created = false)))?;
    let judged = getters_match(table, Call::Restart);
    if judged.is_err() {
        return table.unless_due_to(judged, size, false);
    }
    let outcome = table.first_click()?;
    table.go_on(&outcome)?;
    table.demand(
        table.grid.fields.iter().all(|field| field.cover != Cover::Flagged),
        "A flag is left from the game before restart(). The next click should make new fields",
    )?;
    let won = ending::sweep_to_win(table).map_err(|miss| match miss {
        Miss::Broken { message, turn, expected } => Miss::Broken {
            message: format!(
                "{message} This game came after restart(), which should reset the count of covered fields."
            ),
            turn,
            expected,
        },
        other => other,
    });
    if table.exited() { Ok(()) } else { table.unless_due_to(won, ending::win, false) }
}

/// The destructor and `restart` free all that the Board made, and no more.
pub fn free(table: &mut Table) -> Judged {
    // What a first game leaves behind may be a cache that is made once, so only later games count.
    table.laid()?;
    table.call(Call::Delete)?;
    table.laid()?;
    delete(table, "the destructor")?;
    table.laid()?;
    table.prepare(Call::Restart)?;
    table.first_click().map_err(Miss::in_preparation)?;
    delete(table, "restart, a second game and the destructor")?;
    table.fresh()?;
    delete(table, "the destructor of a Board that was never clicked")
}

fn delete(table: &mut Table, after: &str) -> Judged {
    let Size { width, height, .. } = table.trial.size;
    match table.call(Call::Delete)? {
        Outcome::Deleted(blocks @ 1..) => table.broken(format_args!(
            "On a {width}x{height} board, memory is left after {after} (blocks not freed: {blocks}). \
             free() should delete each array that alloc() made"
        )),
        _ => Ok(()),
    }
}

fn getters_match(table: &Table, call: Call) -> Judged {
    let (Getters { width, height, unflagged, .. }, size) = (table.getters, table.trial.size);
    let getters = [
        ("w", width, size.width.into()),
        ("h", height, size.height.into()),
        ("noFlaggedMines", unflagged, size.mines.into()),
    ];
    let right = Getters { width: getters[0].2, height: getters[1].2, unflagged: getters[2].2, created: false };
    getters.into_iter().try_for_each(|(name, found, wanted): (_, i32, i32)| {
        table.demand(found == wanted, format_args!("After {call}, {name}() is {found}. It should be {wanted}")).map_err(
            table
                .instead(|answer| answer.getters = answer.getters.map(|own| Getters { created: own.created, ..right })),
        )
    })
}
