//! Classes of small programs, beside the shell loop that a course would otherwise write.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use framegrade::internal::assignment::{Language, Limits};
use framegrade::internal::class::read_results;
use framegrade::internal::sandbox::{Console, Launch, Sandbox};

use crate::Result;
use crate::course::{Course, cores, framegrade, id, own};
use crate::measure::Target::AtMost;
use crate::measure::{Row, medians, run, timed};

/// Names folders, as in `PATH`, to measure in place of the samples. Each has an assignment `lab`, with its
/// `solution.*` and `cases/*.in`, and a `class` of single files.
pub const CLASSES: &str = "FRAMEGRADE_BENCH_CLASSES";

const CLASS: usize = 30;
const CASES: [&str; 6] = ["25 25", "10 10 10 10 10", "25 10 25", "30 25 5 10 10", "5 25 10 5 5", "25 10 10 25"];
/// What one student each gets wrong: a bound, a sum, a word, an exception, a syntax error, and an endless loop.
/// All the others are right.
const MISTAKES: [(&str, &str); 9] = [
    ("due > 0", "due >= 0"),
    ("change >= 5", "change > 5"),
    ("due = 50", "due = 55"),
    ("due -= coin", "due -= 5"),
    ("coins += 1", "coins += 5"),
    ("Amount due", "Still to pay"),
    ("change = -due", "change = -due / (due - due)"),
    ("due = 50", "due = = 50"),
    ("change -= 5", "coins -= 1"),
];

pub fn classes(course: &Course) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    if let Some(folders) = env::var_os(CLASSES) {
        for folder in env::split_paths(&folders) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            rows.extend(beside_loop(course, &name, &folder.canonicalize()?, None)?);
        }
        return Ok(rows);
    }
    for (language, extension) in [("Python", "py"), ("Java", "java")] {
        let name = format!("{CLASS} {language} samples");
        rows.extend(beside_loop(course, &name, &samples(course, extension)?, Some(CLASS - MISTAKES.len()))?);
    }
    Ok(rows)
}

pub fn samples(course: &Course, extension: &str) -> Result<PathBuf> {
    let (folder, right) =
        (course.fresh()?, fs::read_to_string(own(&format!("benches/loop/samples/change.{extension}")))?);
    let write = |name: String, text: String| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder)).and_then(|()| fs::write(path, text))
    };
    let names: Vec<String> = (0..CASES.len()).map(id).collect();
    for (name, coins) in names.iter().zip(CASES) {
        write(format!("lab/cases/{name}.in"), coins.replace(' ', "\n") + "\n")?;
    }
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = {names:?}");
    write(
        "lab/assignment.toml".into(),
        format!("format = 1\nname = 'change'\n[reference]\nsource = 'solution.{extension}'\n{item}"),
    )?;
    write(format!("lab/solution.{extension}"), right.clone())?;
    for number in 0..CLASS {
        let text = MISTAKES.get(number).map_or(right.clone(), |(from, to)| right.replace(from, to));
        // No two are the same, so that no build or run is shared.
        write(format!("class/{}.{extension}", id(number)), text.replace("coins", &format!("coins{number}")))?;
    }
    Ok(folder)
}

/// The wall's time of `work`, and the CPU time of all that it starts and waits for.
pub fn clocks(work: impl FnOnce() -> Result<()>) -> Result<[Duration; 2]> {
    let children = || -> Result<Duration> {
        let stat = fs::read_to_string("/proc/self/stat")?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(13).take(2);
        Ok(Duration::from_millis(10 * fields.flat_map(str::parse::<u64>).sum::<u64>()))
    };
    let before = children()?;
    Ok([timed(work)?.0, children()? - before])
}

/// A copy of the assignment `lab` in `folder`, with its snapshots.
pub fn recorded(course: &Course, folder: &Path) -> Result<PathBuf> {
    let lab = course.fresh()?.join("lab");
    run(std::process::Command::new("cp").arg("-r").args([&folder.join("lab"), &lab]))?;
    run(framegrade().arg("record").arg(&lab))?;
    Ok(lab)
}

fn beside_loop(course: &Course, name: &str, folder: &Path, right: Option<usize>) -> Result<[Row; 2]> {
    let (lab, class) = (recorded(course, folder)?, folder.join("class"));
    let [wall, cpu, loop_wall, loop_cpu] = medians(if right.is_some() { 3 } else { 1 }, || {
        let (cache, out) = (course.fresh()?, course.fresh()?);
        let mut grade = framegrade();
        grade.arg("grade").args([&lab, &class]).arg("--out").arg(&out).env("XDG_CACHE_HOME", cache);
        let [wall, cpu] = clocks(|| run(&mut grade).map(drop))?;
        let results = read_results(&out)?;
        let full = results.submissions.iter().filter(|result| result.score == Some(results.max_score)).count();
        if right.is_some_and(|right| right != full) {
            return Err(format!("{full} of {name} have full marks").into());
        }
        let [loop_wall, loop_cpu] = shell_loop(course, &lab, &class, right.is_some())?;
        Ok([wall, cpu, loop_wall, loop_cpu])
    })?;
    Ok([
        Row::ratio(&format!("{name} / a shell loop"), wall, loop_wall, AtMost(0.5)),
        Row::ratio("The same, in CPU time", cpu, loop_cpu, AtMost(0.5)),
    ])
}

/// The programs may be anyone's, so the whole loop runs in one sandbox. It calls the real `python3`, not a shim.
fn shell_loop(course: &Course, lab: &Path, class: &Path, some_pass: bool) -> Result<[Duration; 2]> {
    let (script, python) = (own("benches/loop/loop.sh"), course.vexed.builder.compiler(Language::Python)?);
    let bin = python.parent().ok_or("Python lies in no folder")?;
    let scratch = course.vexed.sandbox.scratch()?;
    let start = |command: &str| -> Result<()> {
        // A sandbox waits for its processes when it is dropped, and only then does their time count.
        let heard = Sandbox::detect()?.run(&Launch {
            argv: vec!["/bin/sh".into(), "-c".into(), command.into(), script.clone().into(), lab.into(), class.into()],
            env: vec![("PATH".into(), format!("{}:/usr/bin:/bin", bin.display()))],
            folder: scratch.path().into(),
            readable: vec![script.clone(), lab.into(), class.into(), bin.into(), bin.with_file_name("lib")],
            limits: Limits { cpu_seconds: 3600.0, wall_seconds: 600.0, memory_mb: 8192, ..Limits::for_build() },
            console: Console::Pipes,
            reserves_address_space: true,
            ..Launch::default()
        })?;
        if heard.output.ends_with(b"done\n") { Ok(()) } else { Err(format!("the loop failed: {heard:?}").into()) }
    };
    start(
        r#"for r in 1 ''; do RECORD=$r sh "$0" "$1/cases" "$1"/solution.*; done >right && test -s right && echo done"#,
    )?;
    let each = format!(r#"find "$2" -type f -print0 | xargs -0 -n 1 -P {} sh "$0" "$1/cases" >right"#, cores());
    // In a real class, all may differ from the solution by a last line break.
    let check = if some_pass { "test -s right" } else { "true" };
    clocks(|| start(&format!("{each} && {check} && echo done")))
}
