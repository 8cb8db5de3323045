//! Classes of small programs, beside the shell loop that a course would otherwise write.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use framegrade::internal::assignment::{Language, Limits};
use framegrade::internal::class::read_results;
use framegrade::internal::results::Submission;
use framegrade::internal::sandbox::{Console, Launch, Sandbox};

use crate::Result;
use crate::class::grade_as_typed;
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

/// The times of one class, or of several together.
#[derive(Default, Clone, Copy)]
struct Times {
    shell_loop: Duration,
    scores_only: Duration,
    until_scores: Duration,
    until_end: Duration,
    without_namespaces: Duration,
}

impl Times {
    fn plus(self, other: Self) -> Self {
        Self {
            shell_loop: self.shell_loop + other.shell_loop,
            scores_only: self.scores_only + other.scores_only,
            until_scores: self.until_scores + other.until_scores,
            until_end: self.until_end + other.until_end,
            without_namespaces: self.without_namespaces + other.without_namespaces,
        }
    }

    /// `most` is the aim for the scores, which one class may miss by more than all together.
    fn rows(self, name: &str, most: f64) -> [Row; 4] {
        let Self { shell_loop, scores_only, until_scores, until_end, without_namespaces } = self;
        [
            Row::ratio(&format!("{name}, with `--scores-only` / a shell loop"), scores_only, shell_loop, AtMost(most)),
            Row::ratio("With no flags, until the scores / that loop", until_scores, shell_loop, AtMost(most)),
            Row::ratio("With no flags, until the end / that loop", until_end, shell_loop, AtMost(2.0 * most)),
            Row::ratio("With no flags, without namespaces / with them", without_namespaces, until_end, AtMost(1.2)),
        ]
    }
}

pub fn classes(course: &Course) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    if let Some(folders) = env::var_os(CLASSES) {
        let mut all = Times::default();
        for folder in env::split_paths(&folders) {
            let times = beside_loop(course, &folder.canonicalize()?, None)?;
            rows.extend(times.rows(&folder.file_name().unwrap_or_default().to_string_lossy(), 1.0));
            all = all.plus(times);
        }
        rows.extend(all.rows("All together", 0.5));
        return Ok(rows);
    }
    for (language, extension) in [("C", "c"), ("Python", "py"), ("Java", "java"), ("JavaScript", "js")] {
        let times = beside_loop(course, &samples(course, extension)?, Some(CLASS - MISTAKES.len()))?;
        rows.extend(times.rows(&format!("{CLASS} {language} samples"), 0.5));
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
        format!("format = 2\nname = 'change'\n[reference]\nsource = 'solution.{extension}'\n{item}"),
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

/// `right` is how many must get full marks, where that is known. Each way of grading must give the same scores.
fn beside_loop(course: &Course, folder: &Path, right: Option<usize>) -> Result<Times> {
    let (lab, class) = (recorded(course, folder)?, folder.join("class"));
    let [shell_loop, scores_only, until_scores, until_end, without_namespaces] = medians(3, || {
        let graded = |setting: &[(&str, &OsStr)]| -> Result<_> {
            let (cache, out) = (course.fresh()?, course.fresh()?);
            let env = [setting, &[("XDG_CACHE_HOME", cache.as_os_str())]].concat();
            let times = grade_as_typed(&lab, &class, &out, &env)?;
            let results = read_results(&out)?;
            let lost = |result: &Submission| result.score.map(|score| results.max_score - score);
            Ok((times, results.submissions.iter().map(lost).collect::<Vec<_>>()))
        };
        let ([_, scores_only], lost) = graded(&[("FRAMEGRADE_SCORES_ONLY", "1".as_ref())])?;
        let ([until_scores, until_end], lost_as_typed) = graded(&[])?;
        let ([_, without_namespaces], lost_without) = graded(&[("FRAMEGRADE_WITHHOLD", "namespaces".as_ref())])?;
        let full = lost.iter().filter(|lost| **lost == Some(Default::default())).count();
        if right.is_some_and(|right| right != full) || lost != lost_as_typed || lost != lost_without {
            let folder = folder.display();
            return Err(format!("{folder} loses {lost:?}, {lost_as_typed:?} and {lost_without:?}").into());
        }
        let [shell_loop, _] = shell_loop(course, &lab, &class, right.is_some())?;
        Ok([shell_loop, scores_only, until_scores, until_end, without_namespaces])
    })?;
    Ok(Times { shell_loop, scores_only, until_scores, until_end, without_namespaces })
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
