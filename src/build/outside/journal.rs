//! Reads the journal that our test runners write as they go, so that what ran before a crash is not lost.
//!
//! A line has four fields, parted by tabs: the event, the test's class, its name, and a detail such as why it failed.

use std::collections::HashMap;

use super::order::Reported;
use super::{Outcome, SuiteReport, Test, junit_xml};

pub fn read(reported: Reported) -> SuiteReport {
    let journal = reported.written.get("journal").map_or("", String::as_str);
    let (mut report, mut tests) = (SuiteReport::default(), Vec::<Vec<Test>>::new());
    let mut places: HashMap<(&str, &str), usize> = HashMap::new();
    for line in journal.lines() {
        let [event, class, name, detail] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else { continue };
        match event {
            "listed" => drop(places.entry((class, name)).or_insert_with(|| {
                tests.push(vec![Test::named(class, name)]);
                tests.len() - 1
            })),
            "missing" if !report.missing.iter().any(|known| known == name) => report.missing.push(name.into()),
            "broken" => report.broken.push((class.into(), detail.into())),
            _ => {}
        }
        let Some(entry) = places.get(&(class, name)).map(|at| &mut tests[*at]) else { continue };
        let Some(test) = entry.first_mut() else { continue };
        match event {
            "passed" => test.record(Outcome::Passed),
            "failed" => test.record(Outcome::Failed(junit_xml::in_words(detail, ""))),
            "stopped" => test.record(Outcome::Unfinished(detail.into())),
            "skipped" => test.record(Outcome::Skipped),
            "disabled" => test.record(Outcome::Disabled),
            "expected-failure" => test.record(Outcome::ExpectedFailure),
            "weight" => test.weight = detail.parse().ok().filter(|weight: &f64| weight.is_finite()),
            "visibility" => test.is_visible = Some(detail == "visible"),
            "partial" => test.has_partial_credit = true,
            // A parameterised test is replaced by its invocations, which are listed after it.
            "replaced" => entry.clear(),
            "exited" => *entry = of_process(test, detail, &reported),
            _ => {}
        }
    }
    SuiteReport { tests: tests.concat(), ..report }.of_run(reported)
}

/// The results of a test that had a process of its own. `detail` holds its exit code and the name of its report, which
/// may have an entry for each section of the test.
fn of_process(listed: &Test, detail: &str, reported: &Reported) -> Vec<Test> {
    let (code, file) = detail.split_once(' ').unwrap_or((detail, ""));
    let code: i32 = code.parse().unwrap_or(0);
    let mut parts = reported.written.get(file).and_then(|xml| junit_xml::read(xml));
    for part in parts.iter_mut().flatten() {
        (part.class, part.listed) = (listed.class.clone(), listed.listed.clone());
    }
    let why = match parts {
        // Catch2 reports nothing of a test that asserts nothing, and nothing either if no test had this name.
        Some(parts) if parts.is_empty() && code == 0 => {
            return vec![Test { outcome: Outcome::Skipped, ..listed.clone() }];
        }
        Some(parts) if code < 128 && !parts.is_empty() => return parts,
        _ if code == 128 + libc::SIGXCPU => "it kept computing, as in a loop that never ends".into(),
        _ if code > 128 => "it crashed".into(),
        _ => format!("it made the program exit, with the code {code}"),
    };
    vec![Test { outcome: Outcome::Unfinished(why), ..listed.clone() }]
}
