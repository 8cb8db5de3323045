//! A term of ten labs through `framegrade export`.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::Result;
use crate::course::{Course, framegrade, id};
use crate::measure::Target::{AtMost, Below};
use crate::measure::{Row, medians, run, shown};

const LABS: usize = 10;

/// The export of stored results as Canvas's downloads give them, with a roster, late days and a dropped lab.
fn exporting(course: &Course, students: usize, format: &str) -> Result<Command> {
    let folder = course.fresh()?;
    let roster: String = (0..students).map(|n| format!("\"{}, Student\",{},A\n", id(n), 7000 + n)).collect();
    fs::write(folder.join("roster.csv"), format!("Student,ID,Section\n{roster}"))?;
    fs::write(folder.join("course.toml"), "format = 1\nroster = \"roster.csv\"\nlate_days = 3\ndrop_lowest = 1\n")?;
    let mut command = framegrade();
    command.current_dir(&folder).args(["export", "--to", format, "--course", "course.toml"]);
    for lab in 0..LABS {
        let submission = |n: usize| {
            let (user, score) = (7000 + n, (n * 7 + lab * 3) % 19);
            let mistake = json!({"item": "all", "criterion": "c", "title": "t", "cost": 1, "summary": "x".repeat(300), "signature": "s"});
            json!({
                "id": user.to_string(), "status": "graded", "score": score, "mistakes": [mistake],
                "items": [{"id": "all", "score": score, "max_score": 20}],
                "late_days": if (n + lab).is_multiple_of(9) { vec![1, 2] } else { Vec::new() },
                "student": {"came_as": [format!("{}student_{user}_{}_main.py", id(n), 900_000 + n)]},
            })
        };
        let submissions: Vec<_> = (0..students).filter(|n| !(n + lab).is_multiple_of(31)).map(submission).collect();
        let (name, deadline) = (format!("lab{lab}"), format!("2026-02-{:02}T00:00:00Z", lab + 1));
        let results =
            json!({"format": 1, "assignment": name, "max_score": 20, "deadline": deadline, "submissions": submissions});
        fs::write(folder.join(format!("{name}.json")), serde_json::to_vec_pretty(&results)?)?;
        command.arg(format!("{name}.json"));
    }
    Ok(command)
}

pub fn export(course: &Course) -> Result<Vec<Row>> {
    let (mut small, mut large) = (exporting(course, 300, "csv")?, exporting(course, 3000, "csv")?);
    let mut page = exporting(course, 3000, "page")?;
    let rows = run(&mut large)?.1.lines().count() - 1;
    if rows != 3000 {
        return Err(format!("3000 students have {rows} rows").into());
    }
    let [small, large, page] = medians(3, || Ok([run(&mut small)?.0, run(&mut large)?.0, run(&mut page)?.0]))?;
    let (work, measured) =
        ("Ten labs of 3,000, the table and the page".into(), format!("{} + {}", shown(large), shown(page)));
    Ok(vec![
        Row::ratio("Ten labs of 3,000 / of 300, as a table", large, small, AtMost(13.0)),
        Row { work, measured, figure: (large + page).as_secs_f64(), unit: "s", target: Below(5.0) },
    ])
}
