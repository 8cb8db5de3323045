//! The formats that we recognise and do not read.

use super::{Course, Folder, Source};
use crate::build::names;
use crate::support::error::{Error, Result};

struct Format {
    name: &'static str,
    /// A file reveals this format if its path ends with `file` and its text contains `sign`.
    file: &'static str,
    sign: &'static str,
    /// Its tests are pairs of input and output, which mean the same without it. Only its settings are lost.
    has_pairs: bool,
}

const fn format(name: &'static str, file: &'static str, sign: &'static str) -> Format {
    Format { name, file, sign, has_pairs: false }
}

const fn of_pairs(name: &'static str, file: &'static str, sign: &'static str) -> Format {
    Format { name, file, sign, has_pairs: true }
}

/// Their files look like tests that we read, and would be misread.
const LOOKALIKES: [Format; 7] = [
    format("check50", ".py", "import check50"),
    format("Otter-Grader", ".py", "OK_FORMAT"),
    format("OK", ".ok", "\"tests\""),
    format("PrairieLearn", ".py", "pl_unit_test"),
    format("TestMyCode", ".py", "from tmc"),
    format("TestMyCode", ".java", "fi.helsinki.cs.tmc"),
    format("Artemis", ".java", "de.tum.in.test"),
];
/// Formats in which a script of the course runs the tests, so the import cannot tell how they are run.
const SCRIPTS: [Format; 2] = [
    of_pairs("Autolab", "/autograde-Makefile", ""),
    of_pairs("a VPL activity with a script of its own", "/vpl_evaluate.sh", ""),
];
const OTHERS: [Format; 22] = [
    of_pairs("DMOJ", "/init.yml", "test_cases"),
    of_pairs("Polygon", "/problem.xml", "<testset"),
    of_pairs("CMS", "/task.yaml", "time_limit"),
    of_pairs("Submitty", "/config.json", "\"testcases\""),
    format("check50", "/.cs50.yaml", "checks"),
    format("nbgrader", ".ipynb", "\"nbgrader\""),
    format("CodeRunner", ".xml", "type=\"coderunner\""),
    format("TESTed", "/suite.yaml", "testcases"),
    format("TestNG", ".java", "org.testng"),
    format("doctest", ".cpp", "doctest.h"),
    format("Boost.Test", ".cpp", "boost/test/"),
    format("CppUTest", ".cpp", "CppUTest/"),
    format("CppUnit", ".cpp", "cppunit/"),
    format("CxxTest", ".h", "cxxtest/"),
    format("Unity", ".c", "unity.h"),
    format("Criterion", ".c", "criterion/criterion.h"),
    format("Check", ".c", "<check.h>"),
    format("CUnit", ".c", "CUnit/"),
    format("cmocka", ".c", "cmocka.h"),
    format("Rust's own tests", ".rs", "#[test]"),
    format("Python's doctest", ".py", "doctest.testmod"),
    format("JavaScript tests", "/package.json", "\"test\""),
];

fn find<'a>(folder: &'a Folder, formats: &'static [Format]) -> Option<(&'static Format, &'a String)> {
    formats.iter().find_map(|format| {
        let is_sign = |name: &&String| {
            format!("/{name}").ends_with(format.file)
                && !names::is_litter(name.trim_start_matches(".github/"))
                && folder.text(name).is_ok_and(|text| text.contains(format.sign))
        };
        Some((format, folder.names.iter().find(is_sign)?))
    })
}

fn refusal(folder: &Folder, (format, file): (&Format, &String)) -> Error {
    Error::input(format!("{} is written for {}, which framegrade does not import", folder.root.join(file).display(), format.name))
        .help("give its inputs and expected outputs as pairs such as 1.in and 1.out, or start with `framegrade init DIR --solution FILE`")
}

/// Fails if the folder's tests would be misread.
pub fn refuse_lookalike(folder: &Folder) -> Result<()> {
    find(folder, &LOOKALIKES).map_or(Ok(()), |found| Err(refusal(folder, found)))
}

/// Adds a fault if there is no solution. The course ran its pairs with `script`, so only a solution can show that they
/// can be passed without it.
pub fn doubt_pairs(source: &Source, course: &mut Course, script: &str) {
    let fault =
        format!("only {script} says how the pairs are run; give `--solution` to see whether they can be passed");
    course.faults.extend(source.solution.is_none().then_some(fault));
}

/// Handles a folder in a format that we do not read. If `course` has pairs, this lists what was left out. Otherwise it
/// fails.
pub fn refuse_or_name(source: &Source, course: &mut Course) -> Result<()> {
    let folder = &source.folder;
    let script = find(folder, &SCRIPTS);
    if let Some((_, script)) = &script {
        doubt_pairs(source, course, script);
    }
    let has_pairs = course.tests.iter().any(|test| test.expected.is_some() && !test.input.is_empty());
    match script.or_else(|| find(folder, &OTHERS)) {
        None => {}
        Some((format, file)) if has_pairs && format.has_pairs => course.left_out.push(format!(
            "{file}: it is for {}, which framegrade does not read. Its points, groups, limits and comparison are lost",
            format.name
        )),
        Some((format, file)) if has_pairs => {
            course.left_out.push(format!("{file}: framegrade does not import {}", format.name))
        }
        Some(found) => return Err(refusal(folder, found)),
    }
    Ok(())
}
