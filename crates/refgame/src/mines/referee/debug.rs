//! Rules for `debug`. Spacing is free.

use super::super::grid::{At, Cover, Field};
use super::super::wire::Call;
use super::table::{Judged, Miss, Table};

/// Each row of the board is a line that shows its fields in order.
pub fn fields(table: &mut Table) -> Judged {
    let printed = dump(table)?;
    let rows: Vec<Vec<&str>> = printed.lines().map(cells).filter(|row| !row.is_empty()).collect();
    let (width, height) = (table.grid.width as usize, table.grid.height() as usize);
    table.demand(
        rows.len() == height && rows.iter().all(|row| row.len() == width),
        format_args!(
            "debug() printed {} fields on {} lines. It should print {height} lines of {width} fields, each like [_c2]",
            rows.concat().len(),
            rows.len()
        ),
    )?;
    for (at @ At(x, y), shown) in table.grid.positions().zip(rows.concat()) {
        let field = table.grid[at];
        table
            .demand(
                shows(shown, field),
                format_args!(
                    "debug() printed [{shown}] in column {x} of row {y}. The field {at} should print as {}",
                    field.dump()
                ),
            )
            .map_err(table.instead(|answer| {
                let wrong =
                    table.grid.positions().zip(rows.concat()).filter(|(at, shown)| !shows(shown, table.grid[*at]));
                answer.printed =
                    wrong.fold(printed.clone(), |text, (at, _)| with_cell(&text, at, &table.grid[at].dump()));
            }))?;
    }
    Ok(())
}

/// A line of column numbers comes first, and each row starts with its number.
pub fn labels(table: &mut Table) -> Judged {
    let printed = dump(table)?;
    let lines: Vec<&str> = printed.lines().collect();
    let Some(first) = lines.iter().position(|line| !cells(line).is_empty()) else {
        return table
            .broken("debug() printed no field such as [_c2]. It should print the column numbers, then the rows");
    };
    // The column numbers may fit the board or the printed rows. If those rows are wrong, the rule `fields` charges for
    // it.
    let suits = |width: usize| lines[..first].iter().any(|line| numbers(line).eq(0..width));
    table.demand(
        suits(table.grid.width as usize) || suits(cells(lines[first]).len()),
        format_args!(
            "debug() should print the column numbers 0 to {} on a line above the first row",
            table.grid.width - 1
        ),
    )?;
    for (y, row) in lines.iter().filter(|line| !cells(line).is_empty()).enumerate() {
        let label = row.split('[').next().unwrap_or("");
        table.demand(numbers(label).eq([y]), format_args!("debug() should start row {y} with its number, {y}"))?;
    }
    Ok(())
}

fn dump(table: &mut Table) -> Judged<String> {
    if table.trial.flags {
        table.start()?;
        let mine = table.find("a mine", |grid, at| grid[at].is_mine())?;
        table.make(mine, Cover::Flagged)?;
    } else {
        table.laid()?;
    }
    table.call(Call::Debug)?;
    if table.grid.fields.is_empty() {
        return Err(Miss::Blocked("the board has no fields".into()));
    }
    Ok(std::mem::take(&mut table.printed))
}

/// The three characters between each pair of square brackets.
fn cells(line: &str) -> Vec<&str> {
    line.split('[')
        .skip(1)
        .filter_map(|rest| rest.split_once(']'))
        .map(|(cell, _)| cell)
        .filter(|cell| cell.len() == 3)
        .collect()
}

fn numbers(text: &str) -> impl Iterator<Item = usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// A student's own Field may print a flagged field as covered.
fn shows(cell: &str, field: Field) -> bool {
    let cell = if field.cover == Cover::Flagged { cell.replace("fc", "fu") } else { cell.into() };
    format!("[{cell}]") == field.dump()
}

/// `printed`, with `cell` in the place of the field `at`.
fn with_cell(printed: &str, At(x, y): At, cell: &str) -> String {
    let row = printed.lines().filter(|line| !cells(line).is_empty()).nth(y as usize);
    let shown = row
        .and_then(|row| cells(row).get(x as usize).copied())
        .and_then(|shown| printed.as_bytes().element_offset(shown.as_bytes().first()?).zip(Some(shown.len())));
    shown.map_or(printed.into(), |(at, length)| {
        [&printed[..at], cell.trim_matches(['[', ']']), &printed[at + length..]].concat()
    })
}
