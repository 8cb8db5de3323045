//! Holds every sample of the corpus to its label, by the runs that are stored with it. No process is started.
//!
//! `CORPUS=FOLDER` takes another corpus, and `LIST=1` prints every result.

#![allow(clippy::disallowed_methods, reason = "the test reads files and variables, so that the judge need not")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use framegrade_judge::compare::Comparer;
use framegrade_judge::end_of_input;
use framegrade_judge::score::{Evidence, score};
use framegrade_judge::values::Subject;
use framegrade_model::load::corpus::labels::{self, Labels};
use framegrade_model::load::corpus::{RUNS_FILE, StoredRuns, Verdict};
use framegrade_model::load::{self, Location, strings};
use framegrade_model::results::Submission;
use framegrade_model::snapshot::{Snapshots, decode};
use framegrade_support::files;
use walkdir::WalkDir;

fn exercises() -> Vec<PathBuf> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/corpus");
    let all = WalkDir::new(std::env::var("CORPUS").unwrap_or(own.into())).follow_links(true).sort_by_file_name();
    let labelled = all.into_iter().map(Result::unwrap).filter(|entry| entry.file_name() == labels::FILE_NAME);
    labelled.map(|entry| entry.path().parent().unwrap().to_owned()).collect()
}

/// The name and the result of each sample that builds.
fn grade(exercise: &Path) -> Vec<(String, Verdict, Submission)> {
    let stored = std::fs::read(exercise.join(RUNS_FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let stored: StoredRuns = stored
        .filter(|stored: &StoredRuns| stored.key == StoredRuns::key_of(exercise).unwrap())
        .unwrap_or_else(|| panic!("run `cargo run -- corpus {} --store-runs`", exercise.display()));
    let assignment = load::with_text(Location::folder(exercise), stored.assignment).unwrap();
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
        let mut cases = runs.iter().map(compare).collect();
        comparer.conclude(&assignment, &mut cases, Subject { strings: strings::of(&own).as_deref(), answers: None });
        let result = score(&assignment, &Evidence { cases, ..Evidence::default() }).unwrap().result;
        (name, Verdict::of(&result, assignment.max_score()), result)
    };
    stored.samples.into_iter().map(grade_one).collect()
}

#[test]
fn every_sample_gets_the_result_of_its_label() {
    let (mut surprises, mut checked) = (Vec::new(), 0);
    for exercise in exercises() {
        let labels = Labels::read(&exercise).unwrap();
        for (name, verdict, result) in grade(&exercise) {
            let (label, path) = (labels.of(&name).unwrap(), exercise.join(&name));
            if std::env::var_os("LIST").is_some() {
                println!("{}", serde_json::json!({ "sample": path, "percent": verdict.score, "result": result }));
            }
            checked += 1;
            match (label.mismatch(&verdict), &label.known_failure) {
                (Some(mismatch), None) => surprises.push(format!("{}: {mismatch}", path.display())),
                (None, Some(_)) => surprises.push(format!("{}: it is no failure any more", path.display())),
                _ => {}
            }
        }
    }
    assert!(checked > 0 && surprises.is_empty(), "\n{}", surprises.join("\n"));
}
