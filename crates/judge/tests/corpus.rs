//! Holds every sample of the corpus to its label, by the runs that are stored with it. No process is started.
//!
//! `CORPUS=FOLDER` takes another corpus, and `LIST=1` prints every result.

#![allow(clippy::disallowed_methods, reason = "the test reads files and variables, so that the judge need not")]

#[path = "corpus/feedback.rs"]
mod feedback;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use framegrade_judge::compare::Comparer;
use framegrade_judge::end_of_input;
use framegrade_judge::score::{Evidence, score};
use framegrade_judge::values::{Rule, Subject};
use framegrade_model::load::corpus::labels::{self, Labels};
use framegrade_model::load::corpus::{RUNS_FILE, StoredRuns, Verdict};
use framegrade_model::load::{self, Location, strings};
use framegrade_model::results::{CaseView, Detail, Submission};
use framegrade_model::snapshot::{Snapshots, decode};
use framegrade_support::files;
use walkdir::WalkDir;

fn exercises() -> Vec<PathBuf> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/corpus");
    let all = WalkDir::new(std::env::var("CORPUS").unwrap_or(own.into())).follow_links(true).sort_by_file_name();
    let labelled = all.into_iter().map(Result::unwrap).filter(|entry| entry.file_name() == labels::FILE_NAME);
    labelled.map(|entry| entry.path().parent().unwrap().to_owned()).collect()
}

struct Graded {
    name: String,
    verdict: Verdict,
    result: Submission,
    views: Vec<CaseView>,
    /// The rules by which it loses a result or raises a question.
    rules: Vec<Rule>,
}

/// Grades each sample that builds.
fn grade(exercise: &Path) -> Vec<Graded> {
    grade_with(exercise, |assignment| assignment)
}

/// Grades them under the exercise's assignment file, as `change` leaves its text.
fn grade_with(exercise: &Path, change: impl Fn(String) -> String) -> Vec<Graded> {
    let stored = std::fs::read(exercise.join(RUNS_FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let stored: StoredRuns = stored
        .filter(|stored: &StoredRuns| stored.key == StoredRuns::key_of(exercise).unwrap())
        .unwrap_or_else(|| panic!("run `cargo run -- corpus {} --store-runs`", exercise.display()));
    let assignment = load::with_text(Location::folder(exercise), change(stored.assignment)).unwrap();
    let mut snapshots: Snapshots =
        stored.reference.iter().map(|(case, run)| (case.clone(), vec![decode(run).unwrap()])).collect();
    let assignment = end_of_input::settle(assignment, &mut snapshots);
    let comparer = Comparer::new(&assignment, &snapshots);
    let sources = files::read(&exercise.join("samples")).unwrap();
    let grade_one = |(name, runs): (String, BTreeMap<String, String>)| {
        let mut own = sources.clone();
        own.retain(|path, _| path.strip_prefix(&name).is_some_and(|rest| rest.starts_with(['.', '/'])));
        let compare =
            |(case, run): (&String, &String)| (case.clone(), comparer.compare(&assignment, case, decode(run).unwrap()));
        let mut cases: BTreeMap<_, _> = runs.iter().map(compare).collect();
        comparer.conclude(&assignment, &mut cases, Subject { strings: strings::of(&own).as_deref(), answers: None });
        let losses = cases.values().flat_map(|case| case.losses.values().flatten());
        let rules = losses.map(|(loss, _)| loss.rule).collect();
        let Detail { result, cases: views, .. } =
            score(&assignment, &Evidence { cases, ..Evidence::default() }).unwrap();
        Graded { name, verdict: Verdict::of(&result, assignment.max_score()), result, views, rules }
    };
    stored.samples.into_iter().map(grade_one).collect()
}

#[test]
fn every_sample_gets_the_result_of_its_label() {
    let (mut surprises, mut rules) = (Vec::new(), BTreeSet::new());
    for exercise in exercises() {
        let labels = Labels::read(&exercise).unwrap();
        for Graded { name, verdict, result, rules: used, .. } in grade(&exercise) {
            let (label, path) = (labels.of(&name).unwrap(), exercise.join(&name));
            if std::env::var_os("LIST").is_some() {
                println!("{}", serde_json::json!({ "sample": path, "percent": verdict.score, "result": result }));
            }
            rules.extend(used);
            match (label.mismatch(&verdict), &label.known_failure) {
                (Some(mismatch), None) => surprises.push(format!("{}: {mismatch}", path.display())),
                (None, Some(_)) => surprises.push(format!("{}: it is no failure any more", path.display())),
                _ => {}
            }
        }
    }
    assert!(surprises.is_empty(), "\n{}", surprises.join("\n"));
    let unused: Vec<_> = Rule::ALL.iter().filter(|rule| !rules.contains(rule)).collect();
    assert!(unused.is_empty() || std::env::var_os("CORPUS").is_some(), "no sample is decided by {unused:?}");
}
