//! Regrades, and runs that are stopped or overlap.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;

use predicates::prelude::*;
use predicates::str::contains;

use crate::course::*;

/// A file that is written again gets another inode.
fn inodes(course: &Course) -> Vec<(String, u64)> {
    let inode = |name: &str| fs::metadata(course.path("out").join(name)).unwrap().ino();
    course.visible("out").into_keys().map(|name| (name.clone(), inode(&name))).collect()
}

#[test]
fn a_regrade_touches_only_what_changed_and_says_why() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS), ("c.py", NO_LARGE)]);
    course.grade().success();
    course.write("out/feedback/mine.html", "notes");
    let before = inodes(&course);
    course.grade().success().stdout(contains("No score differs"));
    assert_eq!(inodes(&course), before);

    fs::rename(course.path("class/c.py"), course.path("class/d.py")).unwrap();
    (course.write("class/b.py", RIGHT).grade().success())
        .stdout(contains("b  6 -> 10: the files changed; now meets negative."))
        .stdout(contains("c  was 7: no longer in the class").and(contains("d  7: new")));
    let kept: Vec<String> = inodes(&course).into_iter().filter(|file| before.contains(file)).map(|f| f.0).collect();
    assert_eq!(kept, ["details/a.json", "feedback/a.html", "feedback/mine.html", "staff/a.html"]);
    assert!(!course.visible("out").keys().any(|name| name.contains("/c.")));

    course.write("double/assignment.toml", ASSIGNMENT.replace("points = 4", "points = 6"));
    course.grade().success().stdout(contains("a  10 -> 12: the assignment changed"));
}

#[test]
fn damaged_files_are_mended() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.grade().success();
    let whole = course.visible("out");
    fs::remove_file(course.path("out/details/a.json")).unwrap();
    course.write("out/feedback/b.html", "").write("out/index.html", "<").write("out/results.json", "{\"format\": 1,");
    course.write("out/staff/.draft-abc", "half").grade().success();
    assert!(course.visible("out") == whole);
}

#[test]
fn a_write_that_fails_leaves_the_earlier_results_and_the_next_run_agrees_with_its_inputs() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.grade().success();
    let whole = course.visible("out");
    // The last of this student's files cannot be replaced.
    fs::rename(course.path("out/staff/a.html"), course.path("kept")).unwrap();
    fs::create_dir(course.path("out/staff/a.html")).unwrap();
    course.write("class/a.py", RIGHT).grade().code(3).stderr(contains("cannot write"));
    assert_eq!(course.read("out/results.json"), whole["results.json"]);

    fs::remove_dir(course.path("out/staff/a.html")).unwrap();
    fs::rename(course.path("kept"), course.path("out/staff/a.html")).unwrap();
    course.write("class/a.py", NO_MINUS).grade().success();
    assert!(course.visible("out") == whole);
}

#[test]
fn a_killed_run_resumes() {
    let course = Course::new(&[]);
    for n in 0..6 {
        course.write(&format!("class/s{n}.py"), format!("{NO_MINUS}# {n}\n"));
    }
    course.command("grade double class --out out --jobs 1").env("FRAMEGRADE_TEST_KILL_AT", "2").assert().code(137);
    assert!(course.visible("out").is_empty());
    let staged = fs::metadata(course.path("out/.framegrade/staged/feedback/s0.html")).unwrap();
    course.grade().success();
    let kept = fs::metadata(course.path("out/feedback/s0.html")).unwrap();
    assert_eq!((kept.ino(), kept.modified().unwrap()), (staged.ino(), staged.modified().unwrap()));
    course.run("grade double class --out fresh --jobs 8").success();
    assert!(course.visible("out") == course.visible("fresh"));
}

#[test]
fn a_second_run_waits_for_the_first() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.grade().success();
    let lock = fs::File::open(course.path("out/.framegrade/lock")).unwrap();
    lock.lock().unwrap();
    let mut run = course.write("class/a.py", NO_MINUS).start("grade double class --out out");
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().starts_with("Waiting for another run"));
    assert_eq!(course.scores(), ["a 10"]);
    lock.unlock().unwrap();
    assert!(run.wait().unwrap().success());
    assert_eq!(course.scores(), ["a 6"]);
}

#[test]
fn a_run_that_waited_uses_the_policy_of_the_run_before_it() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.write("rules.toml", "[[override]]\nstudent = 'a'\nscore = 4\n");
    course.run("grade double class --out out --policy rules.toml").success();
    let with_policy = course.read("out/.framegrade/origin.json");
    course.run("grade double class --out out --forget").success();

    let lock = fs::File::open(course.path("out/.framegrade/lock")).unwrap();
    lock.lock().unwrap();
    let mut run = course.start("grade double class --out out");
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().starts_with("Waiting for another run"));
    course.write("out/.framegrade/origin.json", with_policy);
    lock.unlock().unwrap();
    assert!(run.wait().unwrap().success());
    assert_eq!(course.scores(), ["a 4"]);
}
