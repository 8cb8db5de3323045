//! Takes a Gradescope autograder whole, and learns its tests and their points from the results of a run.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::build::outside::{GRADESCOPE_ENTRY, Outcome, SuiteReport};
use crate::build::{Language, names};
use crate::commands::import::suites::{Plan, add_weighted};
use crate::commands::import::{Course, Source, libraries};
use crate::model::assignment::{Suite, TestRunner};
use crate::support::error::Result;
use crate::support::escape::shorten;
use crate::support::files::{self, File, Files};

const NAME: &str = "autograder";
/// A folder with one of these in its name holds a program to try the autograder on. The likelier come first.
const OF_PROGRAMS: [&str; 6] = ["solution", "reference", "submission", "answer", "starter", "skeleton"];
/// The most runs on programs that the folder holds.
const MOST_TRIED: usize = 3;

static HANDED_IN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)submission\w*[}\x22']*/([\w./-]+\.\w+)").expect("it is valid"));

/// The course, or why its autograder cannot be taken whole. `entry` is the path of `run_autograder`.
pub fn read(source: &Source, entry: &str) -> Result<Result<Course, String>> {
    let (folder, home) = (&source.folder, names::folder(entry));
    let within =
        folder.files(folder.names.iter().filter(|name| name.starts_with(home) && !name.starts_with(".github/")))?;
    let mut files: Files = within.into_iter().map(|(name, file)| (name[home.len()..].to_owned(), file)).collect();
    let named = named_files(&files[GRADESCOPE_ENTRY]);
    // Take out any program that lies where the script copies the student's files. It would otherwise be graded for a
    // student who lacks that file.
    let overwritten = super::script(folder)?.handed_in;
    let overwritten = overwritten.iter().filter_map(|path| path.strip_prefix(home));
    let in_place: Files =
        overwritten.filter_map(|path| Some((names::base(path).into(), files.remove(path)?))).collect();

    let suite = Suite { runner: Some(TestRunner::Gradescope), expects: named.clone(), ..Suite::default() };
    let plan = Plan { suite, files, given: Files::new() };
    let programs = match &source.solution {
        Some(solution) => vec![solution.clone()],
        None => own_programs(source, in_place, &named)?,
    };
    let mut best: Option<SuiteReport> = None;
    for program in programs {
        let report = plan.run(source, &program, None)?;
        let is_perfect = earned(&report) > 0.0 && report.tests.iter().all(|test| test.has_passed());
        best = best
            .filter(|best| (earned(best), best.tests.len()) >= (earned(&report), report.tests.len()))
            .or(Some(report));
        if is_perfect {
            break;
        }
    }
    let report = best.unwrap_or_default();
    if let Some(why) = obstacle(source, &report) {
        return Ok(Err(why));
    }
    let without_work = plan.run_with(source, &Files::new(), &Files::new(), None)?;
    if earned(&without_work) >= earned(&report) {
        return Ok(Err("it gives as many points without any file of the student's".into()));
    }

    let kind = "a Gradescope autograder, which is run as it is".into();
    let mut course = Course { kind, ..Course::default() };
    plan.add_to(&mut course, NAME, NAME);
    let tests: Vec<_> = report.tests.iter().map(|test| (test.name.clone(), test)).collect();
    add_weighted(&mut course, NAME, &tests, true);
    course.leave_out(&["partial credit, penalties and bonuses"], "each test earns its whole `max_score` or nothing");
    course
        .leave_out(&Vec::from_iter(folder.called("setup.sh")), "what it installs; this machine must have that already");
    if source.solution.is_none() {
        let most: f64 = report.tests.iter().filter_map(|test| test.weight).sum();
        let earned = earned(&report);
        course.notes.push(format!("a program in the folder earns {earned} of {most}"));
        // An autograder may stop at the first failure, and report no test after it.
        if earned < most {
            course.faults.push("only a run that passes shows all the tests; give `--solution`".into());
        }
    }
    Ok(Ok(course))
}

fn earned(report: &SuiteReport) -> f64 {
    report.tests.iter().filter(|test| test.has_passed()).filter_map(|test| test.weight).sum()
}

/// The source files that a script takes from the submission, as in `cp /autograder/submission/lab.py .`.
fn named_files(script: &File) -> Vec<String> {
    let text = script.text();
    let paths = HANDED_IN.captures_iter(&text).filter_map(|found| files::normal(&found[1]));
    paths.filter(|path| names::is_source(path)).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The programs in the folder that could be handed in. If there are none, this is one empty program made of the `named`
/// files.
fn own_programs(source: &Source, in_place: Files, named: &[String]) -> Result<Vec<Files>> {
    let sources = source.folder.sources()?;
    let mut homes = BTreeSet::new();
    for name in sources.keys() {
        let mut folders = name.match_indices('/').map(|(at, _)| &name[..=at]);
        let rank = |folder: &str| OF_PROGRAMS.iter().position(|word| folder.to_lowercase().contains(word));
        homes.extend(folders.find_map(|folder| Some((rank(folder)?, folder))));
    }
    let below = |(_, home): (usize, &str)| -> Files {
        sources.iter().filter_map(|(name, file)| Some((name.strip_prefix(home)?.into(), file.clone()))).collect()
    };
    let empty = |name: &String| File::new(Language::of(name).map(|it| it.empty_program(name)).unwrap_or_default());
    let mut programs: Vec<Files> = [in_place].into_iter().chain(homes.into_iter().map(below)).collect();
    programs.retain(|files| !files.is_empty());
    programs.truncate(MOST_TRIED);
    if programs.is_empty() {
        programs.push(named.iter().map(|name| (name.clone(), empty(name))).collect());
    }
    Ok(programs)
}

/// Why no rubric can be made of a run's results.
fn obstacle(source: &Source, report: &SuiteReport) -> Option<String> {
    let mut absent = report.missing.iter().map(|module| format!("No module named {module}"));
    let library =
        absent.find_map(|why| Some(format!("`{}` is not installed", libraries::lacking(&source.folder, &why)?)));
    if let Some(lacks) = report.lacks.clone().or(library) {
        return Some(format!("{lacks}. {}", libraries::how_to_install(&source.folder)));
    }
    if report.other_total.is_some_and(|total| total > 0.0) {
        return Some("its total is not the sum of its tests' points, so a rubric would give other grades".into());
    }
    if earned(report) > 0.0 {
        return None;
    }
    let failure = report.tests.iter().find_map(|test| match &test.outcome {
        Outcome::Failed(why) => Some(why.clone()),
        _ => None,
    });
    let said = failure.or_else(|| report.why_incomplete()).unwrap_or_default();
    let said = said.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(" ({})", shorten(line, 200)));
    let said = said.unwrap_or_default();
    Some(match source.solution {
        Some(_) => format!("it gives the solution no points{said}"),
        None => format!("it gives no points to any program in the folder{said}; give `--solution`"),
    })
}
