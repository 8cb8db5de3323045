//! Whole classes through `framegrade grade`.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use framegrade::internal::class::read_results;
use framegrade::internal::load::samples::Sample;
use rayon::prelude::*;

use crate::Result;
use crate::course::{Course, Piped, as_typed, check_scores, compile, cores, framegrade, id, own};
use crate::measure::Target::{AtMost, Below, Unset};
use crate::measure::{Row, medians, run, run_watched, timed};

const CLASS: usize = 40;
pub const SIZES: [usize; 2] = [300, 3000];

pub fn grade(assignment: impl AsRef<Path>, class: &Path, out: &Path) -> Command {
    let mut command = framegrade();
    command.arg("grade").args([assignment.as_ref(), class]).arg("--out").arg(out);
    command
}

/// The times of `grade` with no flags: until the scores are on the screen, and until it ends.
pub fn grade_as_typed(assignment: &Path, class: &Path, out: &Path, env: &[(&str, &OsStr)]) -> Result<[Duration; 2]> {
    let (mut command, start) = (as_typed(), Instant::now());
    command.arg("grade").args([assignment, class]).arg("--out").arg(out).envs(env.iter().copied());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut printed = BufReader::new(child.stdout.take().ok_or("there is no pipe")?);
    printed.fill_buf()?;
    let scores = start.elapsed();
    io::copy(&mut printed, &mut io::sink())?;
    if child.wait()?.success() { Ok([scores, start.elapsed()]) } else { Err(format!("{command:?} failed").into()) }
}

/// Forty samples, two thirds of them wrong, taken at even distances from the list. Compiling is no yardstick for one
/// that hangs; `loop` has those.
pub fn forty(course: &Course) -> Vec<&Sample> {
    let ending = course.samples.iter().filter(|sample| !sample.name.starts_with("hangs"));
    let (right, wrong): (Vec<&Sample>, Vec<&Sample>) =
        ending.partition(|sample| sample.loses.as_ref().is_some_and(Vec::is_empty));
    let of = |number: usize| if number.is_multiple_of(3) { &right } else { &wrong };
    (1..=CLASS).map(|number| of(number)[(number - 1) * of(number).len() / CLASS]).collect()
}

/// A class with an empty cache, and then unchanged, beside only compiling it.
pub fn cold_and_again(course: &Course) -> Result<Vec<Row>> {
    let samples = forty(course);
    let class = course.class(&samples)?;
    let model = course.compiled(&own("fixtures/vexed/model"))?;
    let cases = course.vexed.assignment.graded_cases().into_iter().map(|case| Piped::new(course, case));
    let cases = cases.collect::<Result<Vec<_>>>()?;
    let [compiling, running, scores, all, again] = medians(3, || {
        let (programs, cache, out) = (course.fresh()?, course.fresh()?, course.fresh()?);
        let ids = || (0..CLASS).into_par_iter().with_max_len(1).map(id);
        let (compiling, ()) = timed(|| ids().try_for_each(|id| compile(&class.join(&id), &programs.join(id))))?;
        let run_all = |_| cases.iter().try_for_each(|case| case.run(&model).map(drop));
        let (running, ()) = timed(|| ids().try_for_each(run_all))?;
        let graded = || -> Result<[Duration; 2]> {
            let times = grade_as_typed("vexed".as_ref(), &class, &out, &[("XDG_CACHE_HOME", cache.as_os_str())])?;
            check_scores(&out, &samples).map(|()| times)
        };
        let ([scores, all], [_, again]) = (graded()?, graded()?);
        Ok([compiling, running, scores, all, again])
    })?;
    Ok(vec![
        Row::ratio("40 Vexed programs, until the scores / only compiling them", scores, compiling, AtMost(1.0)),
        Row::ratio("Until the end / only compiling them", all, compiling, AtMost(1.5)),
        Row::ratio("As many piped runs of the model solution / only compiling", running, compiling, Unset),
        Row::ratio("The same class again / only compiling it", again, compiling, AtMost(0.05)),
    ])
}

/// Two sizes of class: once with all the cases and reused runs, once with one case that is played for everybody.
pub fn scale(course: &Course) -> Result<Vec<Row>> {
    let samples = forty(course);
    run(&mut grade("vexed", &course.class(&samples)?, &course.fresh()?))?;
    let copies = |size: usize, out: &Path| {
        let samples: Vec<&Sample> = samples.iter().copied().cycle().take(size).collect();
        let measured = run_watched(&mut grade("vexed", &course.class(&samples)?, out), 0)?;
        check_scores(out, &samples).map(|()| measured)
    };

    let (assignment, model) = (course.sample_case_alone()?, course.compiled(&own("fixtures/vexed/model"))?);
    run(&mut grade(&assignment, &executables(course, &model, 1)?, &course.fresh()?))?;
    let played = |size: usize, out: &Path| {
        let measured = run_watched(&mut grade(&assignment, &executables(course, &model, size)?, out), 0)?;
        let results = read_results(out)?;
        let right = results.submissions.iter().filter(|result| result.score == Some(results.max_score)).count();
        if right == size { Ok(measured) } else { Err(format!("{right} of {size} have full marks").into()) }
    };
    let rows = [growth(course, "copies of those 40", copies)?, growth(course, "executables, one case", played)?];
    Ok(rows.into_iter().flatten().collect())
}

/// A class of executables that differ from each other, and from all earlier ones, in some bytes after their end.
fn executables(course: &Course, program: &Path, size: usize) -> Result<PathBuf> {
    let (class, bytes) = (course.fresh()?, fs::read(program)?);
    for path in (0..size).map(|number| class.join(id(number))) {
        fs::write(&path, [&bytes, path.as_os_str().as_encoded_bytes()].concat())?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(class)
}

fn growth(course: &Course, what: &str, graded: impl Fn(usize, &Path) -> Result<(Duration, f64)>) -> Result<[Row; 2]> {
    let mut peaks = [0.0_f64; 2];
    let [small, large] = medians(3, || {
        let mut times = [Duration::ZERO; 2];
        for (which, size) in SIZES.into_iter().enumerate() {
            let (time, peak) = graded(size, &course.fresh()?)?;
            (times[which], peaks[which]) = (time, peak.max(peaks[which]));
        }
        Ok(times)
    })?;
    let (work, measured) = ("Memory for those 3,000".into(), format!("{:.0} MB for 300", peaks[0]));
    Ok([
        Row::ratio(&format!("3,000 / 300 {what}"), large, small, AtMost(11.0)),
        Row { work, measured, figure: peaks[1], unit: "MB", target: Below(300.0) },
    ])
}

/// All samples, again and again, with four times as many jobs as cores and nothing cached but builds.
pub fn steady(course: &Course) -> Result<Vec<Row>> {
    const ROUNDS: usize = 20;
    let samples: Vec<&Sample> = course.samples.iter().collect();
    let (class, jobs) = (course.class(&samples)?, (4 * cores()).to_string());
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let out = course.fresh()?;
        run(grade("vexed", &class, &out).args(["--jobs", &jobs]))?;
        check_scores(&out, &samples)?;
        course.forget_runs()?;
        rounds.push(fs::read(out.join("results.json"))?);
    }
    Ok(vec![Row {
        work: "Rounds whose results.json differs from the first's".into(),
        measured: format!("{} samples, {ROUNDS} rounds, {jobs} jobs", samples.len()),
        figure: rounds.iter().filter(|round| **round != rounds[0]).count() as f64,
        unit: "rounds",
        target: AtMost(0.0),
    }])
}
