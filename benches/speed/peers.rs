//! The same executable and the same cases, through framegrade, check50 and a pexpect script.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use framegrade::internal::files;
use framegrade::internal::transcript::{Ending, Input};
use serde_json::{Value, json};

use crate::Result;
use crate::course::{Course, own};
use crate::measure::Target::{AtLeast, Below};
use crate::measure::{Row, medians, on_one_core, run};

const PEERS: [&str; 2] = ["check50==3.5.0", "pexpect==4.9.0"];

pub fn both(course: &Course) -> Result<Vec<Row>> {
    let (tools, program) = (install(course)?, course.compiled(&own("fixtures/vexed/model"))?);
    let (checks, count) = write_checks(course)?;
    let peer = |name: &str| {
        let mut command = Command::new(tools.join(name));
        command.current_dir(program.parent().unwrap_or(&program));
        command
    };
    let all_passed = |time, passed: usize, who: &str| -> Result<_> {
        if passed == count { Ok(time) } else { Err(format!("{who} passed {passed} of {count} cases").into()) }
    };
    let check50 = || {
        let (time, said) = run(peer("check50").arg("--dev").arg(&checks).args(["--output", "json"]))?;
        let said: Value = serde_json::from_str(&said)?;
        let results = said["results"].as_array().into_iter().flatten();
        all_passed(time, results.filter(|result| result["passed"] == true).count(), "check50")
    };
    let pexpect = || {
        let (time, said) = run(peer("python").arg(own("benches/peers/with_pexpect.py")).args([&checks, &program]))?;
        all_passed(time, said.trim().parse()?, "pexpect")
    };
    let ours = || course.check_built("vexed", &program);
    let [time, check50_time, pexpect_time] = medians(3, || Ok([ours()?, check50()?, pexpect()?]))?;
    let [alone, pexpect_alone] = on_one_core(|| medians(5, || Ok([ours()?, pexpect()?])))?;
    Ok(vec![
        Row::ratio(&format!("check50 / `check`, on {count} cases"), check50_time, time, AtLeast(20.0)),
        Row::ratio("`check` / a pexpect script", time, pexpect_time, Below(1.0)),
        Row::ratio("The same, both on one core", alone, pexpect_alone, Below(1.0)),
    ])
}

/// Installs the peers in a throw-away virtual environment, and returns its folder of commands.
fn install(course: &Course) -> Result<PathBuf> {
    let folder = course.fresh()?;
    run(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
    run(Command::new(folder.join("bin/pip")).args(["install", "--quiet", "--disable-pip-version-check"]).args(PEERS))?;
    Ok(folder.join("bin"))
}

/// A folder with check50's checks, each case's files, and the snapshots as `cases.json`; and the number of cases.
fn write_checks(course: &Course) -> Result<(PathBuf, usize)> {
    let folder = course.fresh()?;
    files::write(&files::read(&own("benches/peers/checks"))?, &folder)?;
    let mut cases = Vec::new();
    for case in course.vexed.assignment.graded_cases() {
        let (snapshot, own_files) = (&course.vexed.snapshots()[&case.name][0], folder.join("files").join(&case.name));
        files::write(&case.files, &own_files)?;
        let exits = snapshot.ending != Ending::Waiting;
        let turns = snapshot.turns.iter().map(|turn| {
            let typed = if let Some(Input::Line(line)) = &turn.input { Some(line) } else { None };
            // What is printed on exit is not graded.
            let printed = if exits && Some(turn) == snapshot.turns.last() { &[][..] } else { &turn.output };
            json!([typed, String::from_utf8_lossy(printed)])
        });
        cases.push(json!({"name": case.name, "files": own_files, "turns": Vec::from_iter(turns), "exits": exits}));
    }
    fs::write(folder.join("cases.json"), serde_json::to_vec(&cases)?)?;
    Ok((folder, cases.len()))
}
