//! Applies or names what a course's build file or starter says about which unit tests count.

use regex::Regex;

use super::{Found, starts_gradescope};
use crate::build::names;
use crate::build::outside::Test;
use crate::commands::import::{Course, Folder, Source, gradescope};
use crate::model::assignment::TestRunner;
use crate::support::error::Result;
use crate::support::files;

/// Those of `tests` that a Gradescope autograder's `run_tests.py` discovers. Where that cannot be told, all of them.
pub fn discovered<'a>(
    source: &Source,
    found: &'a Found,
    tests: Vec<&'a Test>,
    course: &mut Course,
) -> Result<Vec<&'a Test>> {
    let sources = source.folder.sources()?;
    let Some((name, file)) = sources.iter().find(|(name, file)| name.ends_with(".py") && starts_gradescope(file))
    else {
        return Ok(tests);
    };
    let text = file.text();
    if text.contains("post_processor") {
        course.leave_out(&[name], "what its `post_processor` does to the scores");
    }
    let call = r#"(?m)^[^#\n]*\bdiscover\(\s*(?:start_dir\s*=\s*)?["']([^"']+)["']\s*(?:,\s*(?:pattern\s*=\s*)?["']([^"']+)["']\s*)?\)"#;
    let mut chosen = Vec::new();
    for call in Regex::new(call).expect("it is valid").captures_iter(&text) {
        let start = gradescope::FOLDERS.iter().fold(call[1].to_owned(), |start, folder| start.replace(folder, "."));
        let start = files::normal(&format!("{}{start}", names::folder(name))).unwrap_or_default();
        let pattern = call.get(2).map_or("test*.py", |pattern| pattern.as_str());
        let arguments = ["discover", "-s", &format!("./{start}"), "-p", pattern].map(String::from);
        chosen.extend(found.selected(source, TestRunner::Unittest, &arguments)?);
    }
    if chosen.is_empty() {
        course.leave_out(&[name], "its choice of tests; all the tests in the folder count");
        return Ok(tests);
    }
    let (kept, others): (Vec<&Test>, Vec<&Test>) =
        tests.into_iter().partition(|test| chosen.iter().any(|it| std::ptr::eq(*it, *test)));
    let others: Vec<String> = others.into_iter().map(|test| found.name_of(test)).collect();
    course.leave_out(&others, &format!("{name} does not run it"));
    Ok(kept)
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
