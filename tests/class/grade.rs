//! A first run: what it prints and writes, and what it refuses.

use std::process::Command;

use predicates::prelude::*;
use predicates::str::{contains, is_match};

use crate::course::*;

#[test]
fn everyone_gets_a_result_whatever_the_others_handed_in() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS), ("c.py", BROKEN), ("d.zip", "PK\x03\x04cut")]);
    course.write("class/.DS_Store", "").write("roster.csv", "id,name\na,Student One\nz,Student Two\n");
    (course.run("grade double class --out out --roster roster.csv").success())
        .stdout(is_match(r"student +positive +negative +large +score\nout of +3 +4 +3 +10\n").unwrap())
        .stdout(is_match(r"\nb +3 +0 +3 +6\n").unwrap())
        .stdout(contains("Needs a look\n  c: build-failed").and(contains("d: build-failed")))
        .stdout(contains(".DS_Store").and(contains("z  Student Two")).and(contains("\x1b").not()))
        .stderr("");
    assert_eq!(course.scores(), ["a 10", "b 6", "c 0 build-failed", "d 0 build-failed"]);
    assert!(course.result("d")["reason"].as_str().unwrap().contains("d.zip"));
    assert_eq!(course.visible("out").len(), 2 + 4 * 3);

    let schema = serde_json::from_str(include_str!("../../schemas/results.schema.json")).unwrap();
    let mut results = course.results();
    jsonschema::validate(&schema, &results).unwrap();
    results["submissions"][0]["status"] = "passed".into();
    assert!(!jsonschema::is_valid(&schema, &results));
}

#[test]
fn the_committed_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/results.schema.json");
    let current =
        serde_json::to_string_pretty(&schemars::schema_for!(framegrade::internal::results::Results)).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run this test with UPDATE_SCHEMAS=1");
}

#[test]
fn output_and_policy_inside_the_class_are_no_submissions() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.write("class/rules.toml", "format = 1\n[[override]]\nstudent = 'a'\nscore = 7\n");
    for out in ["class/graded/one", "class/graded/one", "class/graded/two", "out"] {
        course.run(&format!("grade double class --out {out} --policy class/rules.toml")).success();
        assert_eq!(course.read(&format!("{out}/results.json")), course.read("class/graded/one/results.json"));
    }
    assert_eq!(course.scores(), ["a 7"]);
    course.run("grade double class --out class").code(2).stderr(contains("a folder of its own"));
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.grade().success();
    let before = course.visible("out");
    course.run("check double class/a.py --out out").code(2).stderr(contains("holds the results of a class"));
    course.write("site/index.html", "mine").run("grade double class --out site").code(2);
    course.write("newer/results.json", r#"{"format": 2}"#);
    course.run("grade double class --out newer").code(2).stderr(contains("upgrade framegrade"));
    course.write("double/assignment.toml", ASSIGNMENT.replace("\"double\"", "\"triple\""));
    course.grade().code(2).stderr(contains("holds the results of `double`"));
    assert_eq!((course.visible("out"), course.read("site/index.html")), (before, "mine".into()));
}

#[test]
fn where_answers_cannot_be_hidden_grade_goes_on_only_when_told_to() {
    let course = Course::new(&[("a.py", RIGHT)]);
    let run = |arguments| course.command(arguments).env("FRAMEGRADE_WITHHOLD", "namespaces,landlock,user").assert();
    run("grade double class --out out").code(3).stderr(contains("could read").and(contains("--unsafe-unconfined")));
    assert!(!course.path("out").exists());
    run("grade double class --out out --unsafe-unconfined").success();
    assert!(!course.results()["protections"].to_string().contains("landlock"));
    run("check double class/a.py").success().stderr(contains("can read files outside"));
}

#[test]
fn check_writes_the_same_layout_for_one() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.run("check double class/a.py --out out").success();
    course.run("check double class/b.py --out out").code(1);
    let names: Vec<String> = course.visible("out").into_keys().collect();
    assert_eq!(names, ["details/b.json", "feedback/b.html", "index.html", "results.json", "staff/b.html"]);
}

#[test]
fn no_class_is_graded_unless_the_model_earns_full_marks() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.write("double/solution.py", NO_MINUS).grade().failure().stderr(contains("model solution"));
    assert!(course.visible("out").is_empty());
}

#[test]
fn a_missing_compiler_is_no_zero_and_is_tried_again() {
    let course = Course::new(&[("a.py", RIGHT), ("b.cpp", "int main() {}\n")]);
    let grade = || course.command("grade double class --out out").env("PATH", course.path("bin")).assert();
    grade().code(3).stderr(contains("python3"));
    assert!(course.visible("out").is_empty());

    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output().unwrap();
    std::fs::create_dir(course.path("bin")).unwrap();
    std::os::unix::fs::symlink(String::from_utf8(python.stdout).unwrap(), course.path("bin/python3")).unwrap();
    grade().code(3).stderr(contains("the grader failed on 1 submission"));
    assert_eq!(course.scores(), ["a 10", "b null grader-error"]);
    course.command("check double class/b.cpp").env("PATH", course.path("bin")).assert().code(3);
    course.grade().success().stdout(contains("b  - (grader-error) -> 0"));
}
