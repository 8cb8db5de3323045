//! Each command as it is typed, with an empty cache, on a small input and on one ten times as large.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Result;
use crate::course::{Course, as_typed, id, own};
use crate::measure::Target::{AtMost, Below, Unset};
use crate::measure::{Row, Target, medians, run, shown};

const SIZES: [usize; 2] = [1, 10];

/// A folder in which to type a command, for an input of this size.
type Preparation = fn(&Course, usize) -> Result<PathBuf>;

pub fn each(course: &Course) -> Result<Vec<Row>> {
    let all: [(&str, &str, Preparation, Target); 8] = [
        ("check lab right.py", "4 cases", recorded_lab, Below(1.0)),
        ("check lab wrong.py", "4 cases", recorded_lab, Below(1.0)),
        ("record lab", "4 cases", lab, Unset),
        ("test lab", "4 cases", recorded_lab, Unset),
        ("audit lab", "4 cases", recorded_lab, Unset),
        ("init new --solution right.py", "4 branches", lab, Below(30.0)),
        ("grade guessing class --out out", "10 games of chance", games, Unset),
        ("grade suite class --out out", "10 programs under pytest and ruff", suite, Unset),
    ];
    let mut rows = Vec::new();
    for (command, input, prepare, target) in all {
        let time = |size: usize| -> Result<Duration> {
            let folder = prepare(course, size)?;
            let mut typed = as_typed();
            typed.args(command.split(' ')).current_dir(folder).env("XDG_CACHE_HOME", course.fresh()?);
            run_to_a_finding(&mut typed)
        };
        let [small, large] = medians(3, || Ok([time(SIZES[0])?, time(SIZES[1])?]))?;
        let work = format!("`{command}`, {input}");
        rows.push(Row { work, measured: shown(small), figure: small.as_secs_f64(), unit: "s", target });
        rows.push(Row::ratio("Ten times as many / that", large, small, AtMost(11.0)));
    }
    Ok(rows)
}

/// The time of a command that may also exit with 1, as `check` does for a wrong program.
fn run_to_a_finding(command: &mut Command) -> Result<Duration> {
    let (time, output) = crate::measure::timed(|| Ok(command.output()?))?;
    match output.status.code() {
        Some(0 | 1) => Ok(time),
        _ => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

/// A table of postage with four branches and four cases for each unit of `size`.
fn lab(course: &Course, size: usize) -> Result<PathBuf> {
    let (folder, names) = (course.fresh()?, (0..4 * size).map(id).collect::<Vec<_>>());
    let mut source = String::from("grams = int(input('Weight in grams: '))\n");
    fs::create_dir_all(folder.join("lab/cases"))?;
    for (number, name) in (1..).zip(&names) {
        let keyword = if number == 1 { "if" } else { "elif" };
        let _ = writeln!(source, "{keyword} grams <= {}:\n    cents = {} + grams // 10", 50 * number, 35 * number);
        fs::write(folder.join(format!("lab/cases/{name}.in")), format!("{}\n", 50 * number))?;
    }
    source += "else:\n    cents = 9900\nprint('Postage in cents:', cents)\n";
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = {names:?}");
    fs::write(
        folder.join("lab/assignment.toml"),
        format!("format = 2\nname = 'lab'\nreference.source = 'ref.py'\n{item}"),
    )?;
    fs::write(folder.join("lab/ref.py"), &source)?;
    fs::write(folder.join("right.py"), source.replace("cents", "price").replace("in price", "in cents"))?;
    fs::write(folder.join("wrong.py"), source.replace("<= 100:", "< 100:"))?;
    Ok(folder)
}

fn recorded_lab(course: &Course, size: usize) -> Result<PathBuf> {
    let folder = lab(course, size)?;
    run(as_typed().args(["record", "lab"]).current_dir(&folder)).map(|_| folder)
}

fn games(course: &Course, size: usize) -> Result<PathBuf> {
    let ways =
        ["randrange(1, 101)", "randint(0, 99) + 1", "choice(range(1, 101))", "randint(0, 100)", "randint(1, 100)"];
    class_of(course, "guessing", "solution.py", size, |text, number| {
        text.replace("randint(1, 100)", ways[number % ways.len()])
    })
}

fn suite(course: &Course, size: usize) -> Result<PathBuf> {
    class_of(course, "suite", "leap.py", size, |text, number| text.replace("400", ["400", "200"][number % 2]))
}

/// A copy of an example, beside ten changed copies of its solution for each unit of `size`.
fn class_of(
    course: &Course,
    example: &str,
    solution: &str,
    size: usize,
    change: impl Fn(&str, usize) -> String,
) -> Result<PathBuf> {
    let (folder, example) = (course.fresh()?, own("examples").join(example));
    run(Command::new("cp").arg("-r").args([&example, &folder]))?;
    let text = fs::read_to_string(example.join(solution))?;
    for number in 0..10 * size {
        let student = folder.join(Path::new("class").join(id(number)));
        fs::create_dir_all(&student)?;
        // No two are the same, so that no run is shared.
        fs::write(student.join(solution), format!("{}\nSTUDENT = {number}\n", change(&text, number)))?;
    }
    Ok(folder)
}
