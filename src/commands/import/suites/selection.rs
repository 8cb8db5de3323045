//! Applies or names what a course's build file or starter says about which unit tests count.

use regex::Regex;

use super::{Found, pytest_settings, starts_gradescope};
use crate::build::outside::Test;
use crate::build::{names, scan};
use crate::commands::import::classroom::is_run_by_maven;
use crate::commands::import::folder::mentions;
use crate::commands::import::{Course, Folder, Source, gradescope};
use crate::model::assignment::TestRunner;
use crate::support::error::Result;
use crate::support::files::{self, File};

/// Those of `tests` that the course's own launcher runs, such as Maven or Gradescope's `run_tests.py`. If that cannot
/// be told, all of them.
pub fn counted<'a>(
    source: &Source,
    found: &'a Found,
    tests: Vec<&'a Test>,
    course: &mut Course,
) -> Result<Vec<&'a Test>> {
    let (folder, sources) = (&source.folder, source.folder.sources()?);
    let is_java = found.plan.suite.runner == Some(TestRunner::Junit);
    let is_starter = |(name, file): &(&String, &File)| name.ends_with(".java") == is_java && starts_gradescope(file);
    let those = |keep: &dyn Fn(&Test) -> bool| tests.iter().copied().filter(|test| keep(test)).collect();
    let (chooser, chosen): (&str, Vec<&Test>) = match sources.iter().find(is_starter) {
        Some((name, file)) if is_java => {
            let text = scan::code(&file.text());
            (
                name,
                those(&|test| {
                    test.class
                        .rsplit(['.', '$'])
                        .any(|class| text.contains(&format!("{class}.class")) && mentions(&text, class))
                }),
            )
        }
        Some((name, file)) => (name, discovered(source, found, name, &file.text(), course)?),
        None if is_java && has_usual_pom(folder) => ("Maven", those(&is_run_by_maven)),
        None if found.plan.suite.runner == Some(TestRunner::Pytest) && pytest_settings::choose_tests(folder) => {
            ("pytest", found.selected(source, TestRunner::Pytest, &[])?.unwrap_or_default())
        }
        None => return Ok(tests),
    };
    if chosen.is_empty() {
        course.leave_out(&[chooser], "its choice of tests; all the tests in the folder count");
        return Ok(tests);
    }
    let (kept, others): (Vec<&Test>, Vec<&Test>) =
        tests.into_iter().partition(|test| chosen.iter().any(|it| std::ptr::eq(*it, *test)));
    let others: Vec<String> = others.into_iter().map(|test| found.name_of(test)).collect();
    course.leave_out(&others, &format!("{chooser} does not run it"));
    Ok(kept)
}

/// Whether the project is Maven's, and leaves it to Maven which classes hold tests.
fn has_usual_pom(folder: &Folder) -> bool {
    let is_usual = |text: String| !text.contains("<includes>") && !text.contains("failsafe");
    folder.names.contains("pom.xml") && folder.called("pom.xml").all(|name| folder.text(name).is_ok_and(is_usual))
}

/// The tests that a Gradescope autograder's `run_tests.py`, which has this `name` and `text`, discovers.
fn discovered<'a>(
    source: &Source,
    found: &'a Found,
    name: &str,
    text: &str,
    course: &mut Course,
) -> Result<Vec<&'a Test>> {
    if text.contains("post_processor") {
        course.leave_out(&[name], "what its `post_processor` does to the scores");
    }
    let call = r#"(?m)^[^#\n]*\bdiscover\(\s*(?:start_dir\s*=\s*)?["']([^"']+)["']\s*(?:,\s*(?:pattern\s*=\s*)?["']([^"']+)["']\s*)?\)"#;
    let mut chosen = Vec::new();
    for call in Regex::new(call).expect("it is valid").captures_iter(text) {
        let start = gradescope::FOLDERS.iter().fold(call[1].to_owned(), |start, folder| start.replace(folder, "."));
        let start = files::normal(&format!("{}{start}", names::folder(name))).unwrap_or_default();
        let pattern = call.get(2).map_or("test*.py", |pattern| pattern.as_str());
        let arguments = ["discover", "-s", &format!("./{start}"), "-p", pattern].map(String::from);
        chosen.extend(found.selected(source, TestRunner::Unittest, &arguments)?.unwrap_or_default());
    }
    Ok(chosen)
}

/// Names the files of Maven and Gradle that filter the tests.
pub fn name_build_filters(folder: &Folder, course: &mut Course) {
    let of_maven = Regex::new("<(?:includes|excludes|groups|excludedGroups|skipTests)>").expect("it is valid");
    let of_gradle = Regex::new(r#"(?:in|ex)clude(?:Tags|TestsMatching|\s*\(?["']\*\*)"#).expect("it is valid");
    let filters = |name: &&String| {
        let text = folder.text(name).unwrap_or_default();
        let plugins = text.split("maven-surefire-plugin").skip(1);
        plugins.filter_map(|rest| rest.split("</plugin>").next()).any(|plugin| of_maven.is_match(plugin))
            || of_gradle.is_match(&text)
    };
    let all = ["pom.xml", "build.gradle", "build.gradle.kts"].into_iter().flat_map(|base| folder.called(base));
    course.leave_out(&Vec::from_iter(all.filter(filters)), "its filter of tests; those that it leaves out count here");
}
