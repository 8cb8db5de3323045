//! How the time of `grade` grows with the number of cases.

use std::fs;
use std::path::PathBuf;

use crate::Result;
use crate::course::{Course, framegrade};
use crate::measure::Target::AtMost;
use crate::measure::{Row, medians, run};

const RIGHT: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

/// A recorded assignment of so many cases, beside a class of one right and one wrong program.
fn lab(course: &Course, cases: usize) -> Result<PathBuf> {
    let folder = course.fresh()?;
    let names: Vec<String> = (1..=cases).map(|number| format!("c{number}")).collect();
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = {names:?}");
    ["lab/cases", "class"].iter().try_for_each(|part| fs::create_dir_all(folder.join(part)))?;
    names.iter().try_for_each(|name| fs::write(folder.join(format!("lab/cases/{name}.in")), &name[1..]))?;
    fs::write(
        folder.join("lab/assignment.toml"),
        format!("format = 1\nname = 'lab'\nreference.source = 'ref.c'\n{item}"),
    )?;
    fs::write(folder.join("lab/ref.c"), RIGHT)?;
    fs::write(folder.join("class/right.c"), RIGHT.replace("2 * n", "n + n"))?;
    fs::write(folder.join("class/wrong.c"), RIGHT.replace("2 * n", "3 * n"))?;
    run(framegrade().current_dir(&folder).args(["record", "lab"]))?;
    Ok(folder)
}

pub fn cases(course: &Course) -> Result<Vec<Row>> {
    let labs = [lab(course, 1000)?, lab(course, 250)?];
    let graded = |lab: &PathBuf| -> Result<_> {
        let (time, _) =
            run(framegrade().current_dir(lab).args(["grade", "lab", "class", "--out"]).arg(course.fresh()?))?;
        course.forget_runs().map(|()| time)
    };
    let [many, few] = medians(3, || Ok([graded(&labs[0])?, graded(&labs[1])?]))?;
    Ok(vec![Row::ratio("1,000 / 250 cases", many, few, AtMost(5.0))])
}
