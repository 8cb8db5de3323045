//! Reads the tests of GitHub Classroom.
//!
//! Each becomes an item. A command that runs unit tests names them in a suite. Where all the other commands that
//! expect an output start one program, they become cases. The rest are run as they are written: see [`shell`].

mod command;
mod kind;
mod matrix;
pub mod own_workflow;
mod shell;
pub mod steps;
mod unapplied;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;
use toml::Table;

pub use self::command::is_run_by_maven;
use self::command::{Input, Selection, Start};
use self::kind::{Kind, kind_of};
use self::steps::Step;
use super::folder::mentions;
use super::suites::{self, Found};
use super::{Course, Criterion, Folder, Item, Source, Test, slug};
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::build::{Language, names};
use crate::model::assignment::{Pattern, ShellTest, TestRunner};
use crate::support::error::Result;
use crate::support::escape::quote;
use crate::support::files::{self, Files};

/// Turns Classroom's tests into a course. `kind` says where the steps were found, for the message to the user.
pub(super) fn read(source: &Source, kind: &str, steps: Vec<Step>) -> Result<Course> {
    let mut course = Course { kind: kind.into(), is_repository: true, ..Course::default() };
    let kinds = kinds_of(&source.folder, &steps)?;
    let has_one_program = settle_program(source, &kinds, &mut course)?;
    let projects = find_suites(source, &kinds)?;
    let has_points = steps.iter().any(|step| step.points.is_some_and(|points| points > 0.0));
    let (mut commands, mut has_several) = (Vec::new(), false);
    for ((step, kind), number) in steps.iter().zip(&kinds).zip(1_usize..) {
        let title = if step.name.trim().is_empty() { format!("Test {number}") } else { step.name.clone() };
        let mut id = slug(&title).to_lowercase();
        while course.items.iter().any(|item| item.id == id) {
            id += &format!("-{number}");
        }
        let points = if has_points { step.points.filter(|it| it.is_finite()).unwrap_or(0.0).max(0.0) } else { 1.0 };
        let mut item = Item { id: id.clone(), title: title.clone(), points: Some(points), ..Item::default() };
        let mut case = None;
        let of_suite = match kind {
            Kind::UnitTests(project, selections) if step.obstacle.is_none() => {
                let (suite, found) = &projects[project.as_str()];
                selected(source, found.as_ref(), selections)?.transpose().map(|tests| (suite, tests))
            }
            _ => None,
        };
        let taken = match (&step.obstacle, of_suite, kind) {
            (Some(why), ..) => Err(why.clone()),
            (_, Some((suite, tests)), _) => tests.map(|tests| {
                if step.shares_points || tests.len() == 1 {
                    item.settings = suites::keys(suite, tests);
                } else {
                    has_several = true;
                    item.settings.insert("suite".into(), suite.as_str().into());
                    item.criteria.push(Criterion::new("all", "All its tests pass", points, "tests", tests));
                }
            }),
            (.., Kind::Program(start, _)) if has_one_program => {
                case_of(&source.folder, step, start, &mut item)?.map(|test| case = Some(test))
            }
            _ => shell_test(source, step, &id)?.map(|mut test| {
                if has_one_program && test.setup.is_empty() {
                    test.setup = earlier_build(&steps[..number - 1], &kinds, &test.run);
                }
                item.settings = suites::keys(shell::NAME, vec![id.clone()]);
                commands.push(test);
                let lost = "the share of its points for each test; it has a set-up of its own, so all must pass";
                course.left_out.extend(step.shares_points.then(|| format!("{}: {lost}", quote(&title))));
            }),
        };
        if taken.is_ok() {
            let is_run_as_written = commands.last().is_some_and(|test| test.name == id);
            let mut lost = if is_run_as_written { Vec::new() } else { unapplied::words(&source.folder, step) };
            lost.extend(step.unapplied.iter().cloned());
            lost.extend(step.condition.iter().map(|condition| format!("if: {condition}")));
            let lost: Vec<String> = lost.iter().map(|words| quote(words)).collect();
            course.leave_out(&lost, &format!("the test {} is graded without this", quote(&title)));
        }
        match taken {
            Ok(()) => course.items.push(item),
            Err(why) => course.left_out.push(format!("{} ({points} points): {why}", quote(&title))),
        }
        if let Some(case) = case {
            course.add(Test { name: id, ..case }, course.items.len() - 1);
        }
    }
    for (suite, found) in projects.values() {
        let is_used = course.items.iter().any(|item| item.settings.get("suite") == Some(&suite.as_str().into()));
        if let Some(found) = found.as_ref().filter(|_| is_used) {
            found.add_to(source, &mut course, suite);
        }
    }
    if !commands.is_empty() {
        for (id, why) in shell::add(source, &commands, &mut course)? {
            for Item { title, points, .. } in course.items.extract_if(.., |item| item.id == id).collect::<Vec<_>>() {
                course.left_out.push(format!("{} ({} points): {why}", quote(&title), points.unwrap_or(0.0)));
            }
        }
    }
    if steps.iter().any(|step| step.is_plain_step) && !commands.is_empty() {
        // A step that passes without the student's work only prepares or reports, so it gets no item. It stays in the
        // suite, since a later step may need it.
        let idle = shell::passed_without_work(source, &commands)?;
        course.items.retain(|item| !idle.contains(&item.id));
        course.leave_out(&idle, "this step passes without any file of the student's, so it is no test");
    }
    if !course.tests.is_empty() {
        let programs = source.solution.clone().map_or_else(|| source.folder.sources(), Ok)?;
        course.give(&suites::data_of(source, programs.values(), &Files::new())?);
        course.leave_out(
            &unapplied::makefiles_with_macros(&source.folder),
            "its `-D` options, for a student who does not hand it in; [build] `flags` would apply them to all",
        );
    }
    let downloads = steps
        .iter()
        .any(|step| ["wget", "curl", "git clone"].iter().any(|it| step.setup.contains(it) || step.run.contains(it)));
    let notes = [
        (!has_points, "no test has points, so each has one"),
        (
            has_several,
            "as in Classroom, a command earns its points only if all its tests pass; an item's own `tests` would share them",
        ),
        (
            !course.tests.is_empty(),
            "a submission is built and started in the usual way, and its prompts and exit code are free",
        ),
        (downloads, "a command downloads files; only those in the folder were taken"),
        (true, "commands that install something are not run, and [limits] takes the place of each test's `timeout`"),
    ];
    course.notes.extend(notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.into()));
    Ok(course)
}

/// The commands with which one of the `earlier` steps built a program that `script` starts. That step became a case, so
/// it leaves no executable behind.
fn earlier_build(earlier: &[Step], kinds: &[Kind], script: &str) -> String {
    let builds_it = |(step, kind): &(&Step, &Kind)| {
        !step.setup.trim().is_empty() && matches!(kind, Kind::Program(start, _) if mentions(script, &start.program))
    };
    let found = earlier.iter().zip(kinds).find(builds_it);
    found.map_or(String::new(), |(step, _)| command::without_installing(&step.setup))
}

/// What each step does. Unit tests that read a file which an earlier command wrote must run in that command's folder,
/// so they stay commands too.
fn kinds_of(folder: &Folder, steps: &[Step]) -> Result<Vec<Kind>> {
    let sources = folder.sources()?;
    let of_tests: String = suites::files_of_tests(folder)?.iter().map(|name| sources[name].text()).collect();
    let (mut kinds, mut needs_earlier_files) = (Vec::new(), false);
    for step in steps {
        let kind = kind_of(folder, step);
        if matches!(kind, Kind::Other) && !of_tests.is_empty() && !needs_earlier_files {
            let written = shell::files_written(folder, &format!("{}\n{}", step.setup, step.run))?;
            needs_earlier_files = written.iter().any(|name| mentions(&of_tests, name));
        }
        kinds.push(if needs_earlier_files && matches!(kind, Kind::UnitTests(..)) { Kind::Other } else { kind });
    }
    Ok(kinds)
}

/// Whether all the tests that start a program start the same one, and a submission's build will find it.
fn settle_program(source: &Source, kinds: &[Kind], course: &mut Course) -> Result<bool> {
    let starts = kinds
        .iter()
        .filter_map(|kind| if let Kind::Program(start, built) = kind { Some((start, built)) } else { None });
    let programs: BTreeSet<_> = starts.clone().map(|(start, _)| (&start.folder, &start.program)).collect();
    let builds: BTreeSet<&Vec<String>> = starts.map(|(_, built)| built).filter(|built| !built.is_empty()).collect();
    let Some((_, program)) = programs.first().filter(|_| programs.len() == 1 && builds.len() <= 1) else {
        return Ok(false);
    };
    let mut others = source.folder.sources()?;
    others.retain(|name, _| !is_named_as_test(name) && !is_in_test_folder(name));
    if program.ends_with(".py") {
        if others.keys().any(|name| name.ends_with(".py") && !names::same_base(name, program)) {
            course.set("build", "require", vec![names::base(program)]);
        }
        return Ok(true);
    }
    let has_main = |(name, file): &(&String, &files::File)| {
        Language::of(name).is_some_and(|it| it != Language::Python && it.has_entry(&file.text()))
    };
    Ok(others.iter().filter(has_main).count() <= 1)
}

/// For the folder of each project, the name of its suite, and the suite if it has one.
fn find_suites<'a>(source: &Source, kinds: &'a [Kind]) -> Result<BTreeMap<&'a str, (String, Option<Found>)>> {
    let mut runners: BTreeMap<&str, Vec<Option<TestRunner>>> = BTreeMap::new();
    for kind in kinds {
        let Kind::UnitTests(project, selections) = kind else { continue };
        runners.entry(project).or_default().extend(selections.iter().map(|selection| match selection {
            Selection::Arguments(runner, _) => Some(*runner),
            Selection::Names(_) => Some(TestRunner::Junit),
            Selection::Regex(_) => None,
        }));
    }
    let mut projects = BTreeMap::new();
    for ((project, runners), number) in runners.into_iter().zip(1..) {
        // pytest runs unittest's tests too.
        let wanted = if runners.contains(&Some(TestRunner::Pytest)) { Some(TestRunner::Pytest) } else { runners[0] };
        let name = if number == 1 { suites::NAME.into() } else { format!("{}-{number}", suites::NAME) };
        projects.insert(project, (name, suites::find(source, project, wanted)?));
    }
    Ok(projects)
}

/// The names of the tests that a command runs, or why the command cannot be imported. `None` if it runs a test that the
/// suite's own run lacks. The command must then be run as it is written.
fn selected(
    source: &Source,
    found: Option<&Found>,
    selections: &[Selection],
) -> Result<Result<Option<Vec<String>>, String>> {
    let Some(found) = found else {
        return Ok(Err("it runs unit tests, and the folder has none that framegrade reads".into()));
    };
    let (mut names, runner) = (Vec::new(), found.plan.suite.runner);
    let is_python = |runner| matches!(runner, Some(TestRunner::Pytest | TestRunner::Unittest));
    for selection in selections {
        let mut tests = found.tests(source);
        match selection {
            Selection::Arguments(wanted, arguments)
                if runner == Some(*wanted) || is_python(runner) && is_python(Some(*wanted)) =>
            {
                let Some(listed) = found.selected(source, *wanted, arguments)? else { return Ok(Ok(None)) };
                tests = listed;
            }
            Selection::Names(patterns) if runner == Some(TestRunner::Junit) => {
                tests.retain(|test| command::names_test(patterns, test))
            }
            Selection::Regex(pattern) if matches!(runner, Some(TestRunner::Googletest | TestRunner::Catch2)) => {
                let pattern = Regex::new(pattern).ok();
                tests.retain(|test| {
                    pattern.as_ref().is_some_and(|it| {
                        it.is_match(format!("{}.{}", test.class, test.listed).trim_start_matches('.'))
                    })
                });
            }
            _ => return Ok(Err("its tests are for another runner than those before it".into())),
        }
        if tests.is_empty() {
            let why = found.report.why_incomplete().filter(|_| found.report.tests.is_empty());
            return Ok(Err(format!(
                "its command selects no test{}",
                why.map_or(String::new(), |why| format!(": {why}"))
            )));
        }
        for name in tests.into_iter().map(|test| found.name_of(test)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
    }
    Ok(Ok(Some(names)))
}

/// How a step compares its output.
enum Comparison {
    Exact,
    Includes,
    Matches(Pattern),
}

fn comparison(step: &Step) -> Result<Comparison, String> {
    match step.comparison.as_str() {
        "exact" => Ok(Comparison::Exact),
        "included" | "contains" | "" => Ok(Comparison::Includes),
        "regex" => Pattern::new(&format!("(?-i){}", step.output))
            .map(Comparison::Matches)
            .map_err(|_| format!("{} is not a regular expression that framegrade reads", quote(&step.output))),
        other => Err(format!("the comparison {} is not known", quote(other))),
    }
}

/// A test of input and output, or why it cannot be taken.
fn case_of(folder: &Folder, step: &Step, start: &Start, item: &mut Item) -> Result<Result<Test, String>> {
    let path = |word: &str| files::normal(&format!("{}{word}", start.folder)).filter(|path| !path.is_empty());
    let own = |word: &String| path(word).filter(|name| folder.names.contains(name));
    let input = match &start.input {
        None => step.input.clone(),
        Some(Input::Text(text)) => text.clone(),
        Some(Input::File(name)) => match own(name) {
            Some(name) => folder.text(&name)?,
            None => return Ok(Err(format!("it reads {name}, which is not in the folder"))),
        },
    };
    let mut test = Test { input, expected: Some(step.output.clone()), ..Test::default() };
    test.settings.extend((!start.arguments.is_empty()).then(|| ("args".into(), start.arguments.clone().into())));
    // An argument may name a file or a folder, also as the value of an option such as `--from=data.txt`.
    for named in start.arguments.iter().flat_map(|word| word.split('=')).filter_map(path) {
        for name in folder.names.iter().filter(|name| Path::new(name).starts_with(&named)) {
            let Some(within) = name.strip_prefix(&start.folder) else {
                return Ok(Err(format!("it reads {name}, which is outside the folder in which it starts")));
            };
            test.files.insert(within.into(), folder.file(name)?);
        }
    }
    let output = step.output.trim();
    Ok(comparison(step).map(|comparison| {
        match comparison {
            Comparison::Exact => {
                let trimmed = Table::from_iter([("trimmed".into(), output.into())]);
                test.settings.extend([("strict".into(), true.into()), ("accepts".into(), vec![trimmed].into())]);
                item.settings.insert("leniency".into(), vec!["line-ends"].into())
            }
            Comparison::Includes => test.settings.insert("includes".into(), output.into()),
            Comparison::Matches(pattern) => test.settings.insert("matches".into(), pattern.as_str().into()),
        };
        test
    }))
}

/// A test that is run as it is written, or why it cannot be.
fn shell_test(source: &Source, step: &Step, name: &str) -> Result<Result<ShellTest, String>> {
    let setup = command::without_installing(&step.setup);
    let does_nothing = command::simple_commands(&setup).is_some_and(|all| all.iter().all(|words| words == &["true"]));
    let mut test = ShellTest {
        name: name.into(),
        setup: if does_nothing { String::new() } else { setup },
        run: format!("{}{}", if step.is_plain_step { "set -e\n" } else { "" }, command::without_installing(&step.run)),
        input: step.input.clone(),
        ..ShellTest::default()
    };
    if test.run.trim().is_empty() {
        return Ok(Err("it has no command".into()));
    }
    if !step.output.is_empty() || !step.input.is_empty() {
        match comparison(step) {
            Ok(Comparison::Exact) => test.equals = Some(step.output.clone()),
            Ok(Comparison::Includes) => test.includes = Some(step.output.clone()),
            Ok(Comparison::Matches(pattern)) => test.matches = Some(pattern),
            Err(why) => return Ok(Err(why)),
        }
    }
    Ok(shell::obstacle(source, &test)?.map_or(Ok(test), Err))
}
