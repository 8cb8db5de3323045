//! An imported test with 10 MB of input, beside the same program between pipes.

use std::fs;
use std::process::Command;

use crate::Result;
use crate::course::{Course, framegrade};
use crate::measure::Target::AtMost;
use crate::measure::{Row, medians, run};

const START: &str = "#include <iostream>\nint main() { long n, sum = 0; while (std::cin >> n) ";

pub fn long(course: &Course) -> Result<Vec<Row>> {
    let numbers = || (0..1_000_000_u64).map(|n| 100_000_000 + n * 811);
    let input: String = numbers().map(|n| format!("{n}\n")).collect();
    let sum = format!("{}\n", numbers().sum::<u64>());
    let kinds = [
        ("10 MB in, a line out", "sum += n; std::cout << sum << '\\n'; }", &sum),
        ("10 MB in and out", "std::cout << n + sum << '\\n'; }", &input),
    ];
    let mut rows = Vec::new();
    for (work, rest, output) in kinds {
        let (tests, source, lab) = (course.fresh()?, course.fresh()?, course.fresh()?);
        fs::write(tests.join("1.in"), &input)?;
        fs::write(tests.join("1.out"), output)?;
        fs::write(source.join("main.cpp"), [START, rest].concat())?;
        run(framegrade().arg("init").arg(&lab).arg("--tests").arg(&tests))?;
        let mut piped = Command::new("sh");
        piped.args(["-c", "cat 1.in | \"$0\" | cmp - 1.out"]).arg(course.compiled(&source)?).current_dir(&tests);
        let [graded, piped] =
            medians(3, || Ok([course.check_built(&lab.to_string_lossy(), &source)?, run(&mut piped)?.0]))?;
        rows.push(Row::ratio(&format!("{work}: `check` after the build / a piped run"), graded, piped, AtMost(2.0)));
    }
    Ok(rows)
}
