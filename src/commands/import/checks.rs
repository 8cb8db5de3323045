//! Checks an assignment that was just imported: that it can be passed, and that it can be failed.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::{Course, Folder, MOST_NAMED, Source, Test, libraries};
use crate::build::names;
use crate::build::outside::recognise::{is_in_test_folder, is_named_as_test};
use crate::course::intake;
use crate::grade::Grader;
use crate::model::assignment::TestRunner;
use crate::model::points::Points;
use crate::model::results::{Status, Submission};
use crate::support::error::Result;
use crate::support::escape::{first_few, quote, shorten};
use crate::support::files::{Files, Key};

/// A fault for each input that two cases give different outputs for.
pub fn contradictions(tests: &[Test]) -> Vec<String> {
    // Compare only tests that expect a whole output. Two different `includes` or `matches` can both hold for one
    // output.
    let is_whole = |test: &&Test| {
        let is_whole_way = |way: &toml::Value| ["trimmed", "numbers"].iter().any(|key| way.get(key).is_some());
        let ways = test.settings.get("accepts").and_then(toml::Value::as_array);
        let is_partial = ["includes", "matches"].iter().any(|key| test.settings.contains_key(*key));
        test.expected.is_some() && !is_partial && ways.is_none_or(|ways| ways.len() == 1 && is_whole_way(&ways[0]))
    };
    let mut by_input: BTreeMap<String, Vec<&Test>> = BTreeMap::new();
    for test in tests.iter().filter(is_whole) {
        let key = Key::default().part(&test.input).value(&test.settings.get("args")).files(&test.files);
        by_input.entry(key.finish()).or_default().push(test);
    }
    let differs = |same: &Vec<&Test>| {
        let words = |test: &Test| -> Vec<String> {
            test.expected.iter().flat_map(|it| it.split_whitespace()).map(String::from).collect()
        };
        let other = same.iter().find(|test| words(test) != words(same[0]))?;
        let (first, other) = (quote(&same[0].name), quote(&other.name));
        Some(format!(
            "the cases {first} and {other} have the same input and different outputs; remove one, or give each its `args` or files"
        ))
    };
    by_input.values().filter_map(differs).take(MOST_NAMED).collect()
}

/// A fault if the pairs with these `inputs` seem to be for several programs, so that no one program could pass them
/// all.
///
/// `ex1/a.in` and `ex2/a.in` are told apart by their names, and `sum/1.in` and `sort/1.in` by a program beside each.
pub fn several_exercises(folder: &Folder, inputs: &[&str]) -> Option<String> {
    let numbered = r"(?i)^.*(?:^|[/_-])(?:ex|exercise|problem|prob|question|q|task|lab|hw|assignment)[-_ ]?\d+";
    let numbered = Regex::new(numbered).expect("it is valid");
    let with_code: BTreeSet<&str> =
        folder.names.iter().filter(|name| names::is_source(name)).map(|name| names::folder(name)).collect();
    let (mut by_name, mut by_code) = (BTreeMap::<&str, usize>::new(), BTreeSet::new());
    for input in inputs {
        numbered.find(input).into_iter().for_each(|found| *by_name.entry(found.as_str()).or_default() += 1);
        by_code.extend(input.rmatch_indices('/').map(|(at, _)| &input[..=at]).find(|above| with_code.contains(above)));
    }
    // `ex1.in` alone is more likely an example than an exercise.
    by_name.retain(|_, tests| *tests > 1);
    let exercises =
        [Vec::from_iter(by_name.into_keys()), Vec::from_iter(by_code)].into_iter().find(|it| it.len() > 1)?;
    Some(format!(
        "the tests seem to be for several programs ({}); name the tests of one, or give a `--solution` that passes them all",
        first_few(&exercises, 4)
    ))
}

/// A fault if a program beside the pairs takes arguments and reads no input, and no test gives it any.
pub fn missing_arguments(folder: &Folder, tests: &[Test]) -> Result<Option<String>> {
    let takes_arguments = Regex::new(r"\b(?:argv|args)\s*\[|\bargparse\b").expect("it is valid");
    let reads_input = Regex::new(r"\b(?:stdin|cin|scanf|getchar|gets|input\s*\(|System\.in)").expect("it is valid");
    let mut programs = folder.sources()?;
    programs.retain(|name, _| !is_named_as_test(name) && !is_in_test_folder(name));
    let is_given = tests.iter().any(|test| test.calls || test.settings.contains_key("args"));
    if is_given || programs.values().any(|file| reads_input.is_match(&file.text())) {
        return Ok(None);
    }
    let program = programs.iter().find(|(_, file)| takes_arguments.is_match(&file.text()));
    Ok(program.map(|(name, _)| {
        format!("{name} takes arguments and reads no input; give each case its `args` and files, or give `--solution`")
    }))
}

fn first_mistakes(result: &Submission) -> String {
    let mistakes = result.mistakes.iter().take(3).map(|mistake| format!("\n  {}: {}", mistake.item, mistake.summary));
    mistakes.chain(result.reason.iter().map(|reason| format!("\n  {reason}"))).collect()
}

/// Grades the solution as a student's submission, and then a program that does nothing.
pub fn grade(grader: &Grader, solution: Option<&Files>, course: &mut Course) -> Result<()> {
    let most = grader.assignment.max_score();
    if most == Points::ZERO {
        course.faults.push("none of the tests that were found has any points".into());
        return Ok(());
    }
    if let Some(result) = solution.map(|files| grader.grade(files).result).filter(|it| !grader.has_full_marks(it)) {
        let score = result.score.unwrap_or_default();
        course.faults.push(format!(
            "handed in as a student's, the solution earns {score} of {most} points{}",
            first_mistakes(&result)
        ));
        return Ok(());
    }
    let result = grader.grade_empty_program()?;
    let score = result.score.unwrap_or_default();
    let earning = result.items.iter().filter(|item| item.score > Some(Points::ZERO));
    let earning: Vec<String> = earning.map(|item| quote(&item.id)).collect();
    if score >= most {
        course.faults.push(
            "a program that does nothing earns all the points, so the tests do not look at the student's work".into(),
        );
    } else if score > Points::ZERO {
        let earned = format!(
            "a program that does nothing earns {score} of {most} points, in {}",
            first_few(&earning, MOST_NAMED)
        );
        // This happens if students are meant to write the tests, or if a starter's tests check nothing yet.
        if score > most.share(1, 2) {
            course.faults.push(format!("{earned}; most of the tests do not look at the student's program"));
        } else {
            course.notes.push(earned);
        }
    } else if result.status == Status::NeedsReview && solution.is_none() && !grader.assignment.suites.is_empty() {
        course.notes.push("without `--solution`, a program that the tests cannot be built with may need review".into());
    }
    Ok(())
}

/// Grades the folder's own code as a submission, for an import without a solution. That code may be only a starter, so
/// it need not pass.
pub fn grade_own_code(grader: &Grader, source: &Source, course: &mut Course) -> Result<()> {
    let files = intake::submission(&source.folder.root, &[])?.files.ok();
    let result = files.map(|files| grader.grade(&files).result).filter(|result| result.status != Status::BuildFailed);
    if result.as_ref().is_some_and(|result| grader.has_full_marks(result)) {
        course
            .notes
            .push("the folder's own code passes every test; name it with `--solution` to make it the reference".into());
        course.faults.extend(course.fault_if_finished.take());
        return Ok(());
    }
    if course.needs_a_pass {
        course.faults.push("no program has passed the workflow's steps here; give `--solution`".into());
    }
    let needs_screen = |summary: &str| ["HeadlessException", "no display name"].iter().any(|it| summary.contains(it));
    if result.iter().flat_map(|result| &result.mistakes).any(|mistake| needs_screen(&mistake.summary)) {
        course.faults.push("a test opens a window, and programs are graded without a display; remove that test".into());
    }
    if result.iter().flat_map(|result| &result.mistakes).any(|mistake| mistake.summary.contains("it was skipped")) {
        let fault = "a test is skipped with the folder's code, and may be with every program; give `--solution`";
        course.faults.push(fault.into());
    }
    let jars = libraries::absent_for_maven(&source.folder);
    if !jars.is_empty() && grader.assignment.suites.values().any(|suite| suite.runner == Some(TestRunner::Junit)) {
        course.faults.push(format!(
            "pom.xml names {}, which is not here; put the jars among the tests, or give a `--solution` that passes without them",
            first_few(&jars, MOST_NAMED)
        ));
    }
    let expected: Vec<&String> = grader.assignment.suites.values().flat_map(|suite| &suite.expects).collect();
    let mistakes = result.iter().flat_map(|result| &result.mistakes);
    let mut absent: BTreeSet<String> =
        mistakes.filter_map(|mistake| libraries::foreign_module(&source.folder, &expected, &mistake.summary)).collect();
    absent.extend(libraries::absent(source)?);
    let earned = result.map_or(String::new(), |result| {
        let first = result.mistakes.first().map(|mistake| &mistake.summary).or(result.reason.as_ref());
        let first =
            first.and_then(|why| why.lines().next()).map_or(String::new(), |why| format!(" ({})", shorten(why, 200)));
        format!(
            ". The folder's own code earns {} of {}{first}",
            result.score.unwrap_or_default(),
            grader.assignment.max_score()
        )
    });
    course.notes.push(format!("only `--solution` can show that a program passes every test{earned}"));
    if !absent.is_empty() {
        let absent = first_few(&Vec::from_iter(absent), MOST_NAMED);
        course
            .faults
            .push(format!("the folder's code imports {absent}, which is not installed for the `python3` on PATH"));
    }
    Ok(())
}
