//! Writes a course's tests as the files of an assignment.

use std::collections::BTreeSet;

use toml::{Table, Value};

use super::expected::Prompts;
use super::{Course, Criterion, Item};
use crate::load::cases::is_long;
use crate::model::assignment::{FORMAT, Limits};
use crate::model::snapshot;
use crate::support::files::{File, Files};

/// An output of more bytes is compared as a whole, since no person reads it as wording and values.
const LONG_OUTPUT: usize = 64 << 10;
/// Seconds of computing where an input is long and the course sets no limit.
const LONG_SECONDS: f64 = 10.0;

/// How many tests an item has.
pub fn size(item: &Item) -> usize {
    let of_criteria: BTreeSet<&String> = item.criteria.iter().flat_map(|criterion| &criterion.checks.1).collect();
    of_criteria.len() + item.cases.len() + item.settings.get("tests").and_then(Value::as_array).map_or(0, Vec::len)
}

/// The cases and their snapshots. It also sets what they need to run.
pub fn files(course: &mut Course) -> Files {
    let (mut files, prompts) = (std::mem::take(&mut course.files), Prompts::of(&course.tests));
    for test in &course.tests {
        let name = &test.name;
        files.insert(format!("cases/{name}.{}", if test.calls { "calls" } else { "in" }), File::new(&test.input));
        files.extend(test.files.iter().map(|(own, file)| (format!("cases/{name}.files/{own}"), file.clone())));
        files.extend(
            prompts
                .transcript(test)
                .map(|run| (format!("snapshots/{name}.snap"), File::new(snapshot::file_text(name, &run)))),
        );
    }
    if course.tests.iter().all(|test| test.calls) {
        return files;
    }
    course.settings.insert("prompts".into(), false.into());
    course.set("run", "batch", true);
    let usual = Limits::default();
    let output = course.tests.iter().filter_map(|test| test.expected.as_ref()).map(String::len).max().unwrap_or(0);
    let input =
        course.tests.iter().map(|test| test.input.as_bytes()).filter(|input| is_long(input)).map(<[u8]>::len).max();
    if output > LONG_OUTPUT {
        course.set("run", "strict", true);
    }
    // A prompt for each line of input may be longer than the line.
    let printed = (2 * output + 4 * input.unwrap_or(0)) as u64 >> 10;
    if printed > usual.output_kb {
        course.set("limits", "output_kb", printed as i64);
    }
    if let Some(input) = input.filter(|input| *input > 1 << 20) {
        course.set("limits", "disk_mb", (usual.disk_mb + (input as u64 >> 20)) as i64);
        if course.settings["limits"].get("cpu_seconds").is_none() {
            course.set("limits", "cpu_seconds", LONG_SECONDS);
        }
    }
    files
}

/// The line that names the reference's table, and what stands in its place while the solution is not to be trusted.
pub const REFERENCE: (&str, &str) =
    ("\n[reference]\nsource = ", "\n# The solution disagrees with an expected output.\n# [reference]\n# source = ");

const HEADING: &str = "#:schema assignment.schema.json\n\
    # This file is the rubric, and was made from your tests. Each item below is one line of it.\n\
    # Change the titles and the points as you like. If an item has criteria, their points must add up to its own.\n\
    # To grade one program, run `framegrade check . PROGRAM` in this folder.\n";

/// The comment above a setting that the import chose.
fn explanation(key: &str, value: &Value) -> &'static str {
    match key {
        "prompts" => "# Programs may print any prompts, or none.\n",
        "leniency" => "# These kinds of difference from the expected output cost nothing.\n",
        "run" if value.get("batch").is_some() => {
            "# With `batch`, a program gets all of cases/NAME.in and then end of input. snapshots/ has the expected outputs.\n"
        }
        "suite" => {
            "# Your tests run on each submission. An item's `tests` selects them by name, and `*` stands for any text.\n"
        }
        "limits" => "# A program is stopped when one case passes one of these limits.\n",
        _ => "",
    }
}

/// The text of `assignment.toml`.
pub fn text(course: &Course, name: &str, source: Option<&str>) -> String {
    let line = |key: &str, value: Value| Table::from_iter([(key.into(), value)]).to_string();
    let (tables, keys): (Vec<_>, Vec<_>) = course.settings.clone().into_iter().partition(|(_, value)| value.is_table());
    let mut text = format!("{HEADING}format = {FORMAT}\n{}", line("name", name.into()));
    let explained = |(key, value): (String, Value)| format!("{}{}", explanation(&key, &value), line(&key, value));
    text.extend(keys.into_iter().map(explained));
    text.extend(source.map(|source| format!("{}{}\n", REFERENCE.0, Value::from(source))));
    text.extend(tables.into_iter().map(|table| format!("\n{}", explained(table))));
    for item in &course.items {
        let hundredths = |points: f64| (points * 100.0).round();
        let of_criteria = item.criteria.iter().map(|criterion| hundredths(criterion.points)).reduce(|a, b| a + b);
        let points = of_criteria.unwrap_or(hundredths(item.points.unwrap_or(size(item) as f64))) / 100.0;
        let heading = |table: &str, id: &str, title: &str, points: f64| {
            format!("\n[[{table}]]\n{}{}points = {points}\n", line("id", id.into()), line("title", title.into()))
        };
        text += &heading("item", &item.id, &item.title, points);
        text.extend((!item.cases.is_empty()).then(|| line("cases", item.cases.clone().into())));
        text += &item.settings.to_string();
        for Criterion { id, title, points, checks: (key, names) } in &item.criteria {
            text += &heading("item.criterion", id, title, hundredths(*points) / 100.0);
            text += &line(key, names.clone().into());
        }
    }
    let cases = course.tests.iter().filter(|test| !test.settings.is_empty());
    let cases: Table = cases.map(|test| (test.name.clone(), test.settings.clone().into())).collect();
    if cases.is_empty() { text } else { format!("{text}\n{}", line("case", cases.into())) }
}
