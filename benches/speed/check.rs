//! One submission through a whole process: `framegrade check` and `framegrade probe`.

use std::fs;
use std::path::Path;

use framegrade::internal::class::read_results;
use framegrade::internal::grade::Grader;
use framegrade::internal::results::Status;

use crate::Result;
use crate::course::{Course, framegrade, grader, own};
use crate::measure::Target::{AtLeast, AtMost, Below};
use crate::measure::{Row, medians, on_one_core, run, run_watched, shown};

/// A program that pauses 150 ms a board, beside the one from which it was patched.
pub fn pauses(course: &Course) -> Result<Vec<Row>> {
    let sample = course.sample("pauses")?;
    let base = course.sample(sample.base.as_deref().ok_or("the sample has no base")?)?;
    let (with, without) = (course.submission(sample)?, course.submission(base)?);
    let [with, without] =
        medians(11, || Ok([course.check_built("vexed", &with)?, course.check_built("vexed", &without)?]))?;
    Ok(vec![Row::ratio("A program that pauses 150 ms a frame / without pauses", with, without, AtMost(1.2))])
}

/// Each correct Fifteen sample, with its dialect yet to be found.
pub fn fifteen(course: &Course) -> Result<Vec<Row>> {
    let samples = framegrade::internal::load::samples::read(&grader("fifteen")?.assignment)?;
    let mut times = Vec::new();
    for sample in samples.iter().filter(|sample| sample.loses.as_ref().is_some_and(Vec::is_empty)) {
        let submission = course.submission(sample)?;
        let [time] = medians(3, || Ok([course.check_built("fifteen", &submission)?]))?;
        times.push((time, sample.name.as_str()));
    }
    times.sort();
    let (slowest, name) = times.last().ok_or("there is no correct sample")?;
    Ok(vec![Row {
        work: format!("Fifteen after the build: the slowest of {} correct samples", times.len()),
        measured: format!("`{name}`; the median is {}", shown(times[times.len() / 2].0)),
        figure: slowest.as_secs_f64(),
        unit: "s",
        target: Below(0.5),
    }])
}

/// A search in which nothing is found. A game is one input, played on the reference and on the program.
pub fn probe(course: &Course) -> Result<Vec<Row>> {
    const GAMES: usize = 400;
    let submission = course.submission(course.sample("recursive")?)?;
    let probe = |games: usize| {
        let games = games.to_string();
        let (time, said) = run(framegrade().args(["probe", "vexed", "--games", &games]).arg(&submission))?;
        if said.contains(&format!(" {games} game")) { Ok([time]) } else { Err(said.into()) }
    };
    probe(1)?;
    let [time] = on_one_core(|| medians(3, || probe(GAMES)))?;
    Ok(vec![Row {
        work: "`probe` on Vexed, on one core".into(),
        measured: format!("{GAMES} games in {}", shown(time)),
        figure: GAMES as f64 / time.as_secs_f64(),
        unit: "a second",
        target: AtLeast(100.0),
    }])
}

/// The grader's memory while a program floods the sample case, or every case of Vexed.
pub fn floods(course: &Course) -> Result<Vec<Row>> {
    let first_turn = String::from_utf8(course.vexed.snapshots()["start"][0].turns[0].output.clone())?;
    let board = &first_turn[first_turn.find("Board").ok_or("the snapshot shows no board")?..];
    let kinds = [
        ("one long line", "x"),
        ("empty lines", "\n"),
        ("short lines", "a\n"),
        ("messages", "Score: 1\n"),
        ("escape codes", "\x1b[499;499Hx\x1b[2J\x1b[31m"),
        ("control bytes", "\x01\r\x7f\u{9b}\n"),
        ("boards", board),
    ];
    let program = course.compiled(&own("benches/flood"))?;
    let (one, all) = (&grader(course.sample_case_alone()?)?, &course.vexed);
    let mut peaks = vec![(flood(course, all, &program, &format!("1 1000 {board}"))?, "boards in every case")];
    for (kind, text) in kinds {
        // All of a flood that stays within the limit is kept and compared; one past it is stopped.
        for (grader, stream, kilobytes) in [(one, 1, 1000), (one, 2, 1000), (one, 1, 4000)] {
            let peak = flood(course, grader, &program, &format!("{stream} {kilobytes} {text}"))?;
            peaks.push((peak, kind));
        }
    }
    let (peak, kind) = peaks.iter().max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("there is no flood")?;
    Ok(vec![Row {
        work: format!("Memory under the worst of {} floods", peaks.len()),
        measured: format!("A flood of {kind}"),
        figure: *peak,
        unit: "MB",
        target: Below(100.0),
    }])
}

fn flood(course: &Course, grader: &Grader, program: &Path, orders: &str) -> Result<f64> {
    let (submission, out, cache) = (course.fresh()?, course.fresh()?, course.fresh()?);
    fs::copy(program, submission.join("program"))?;
    fs::write(submission.join("flood.txt"), orders)?;
    let mut check = framegrade();
    check.arg("check").args([&grader.assignment.root, &submission]).arg("--out").arg(&out);
    check.env("XDG_CACHE_HOME", &cache);
    let (_, peak) = run_watched(&mut check, 1)?;
    let results = read_results(&out)?;
    let result = results.submissions.first().ok_or("there is no result")?;
    let stored: usize = framegrade::internal::files::read(&cache.join("framegrade/format-1/entries/runs"))?
        .values()
        .map(|file| file.bytes.len())
        .sum();
    // The transcripts in the cache show that the flood was heard.
    if result.status == Status::BuildFailed || stored < grader.assignment.graded_cases().len() * (30 << 10) {
        return Err(format!("the flood did not run: {:?}", result.reason).into());
    }
    fs::remove_dir_all(cache)?;
    Ok(peak)
}
