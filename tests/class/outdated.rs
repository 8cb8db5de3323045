//! `export` says when the work, the assignment or the policy has changed since the folder was graded.

use std::fs;

use crate::course::*;

fn remarks(course: &Course, arguments: &str) -> String {
    let export = course.run(&format!("export {arguments}")).success();
    String::from_utf8(export.get_output().stderr.clone()).unwrap()
}

#[test]
fn each_kind_of_change_is_told_until_the_folder_is_graded_again() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", RIGHT)]);
    course.write("list.txt", "a\nb\n").write("double/helper.py", "");
    course.write("double/assignment.toml", format!("{ASSIGNMENT}[build]\nsupply = ['helper.py']\n"));
    course.policy("").run("grade double class --out out --roster list.txt").success();
    let check = |change: &dyn Fn(), told: &str| {
        change();
        for export in ["out --to csv", "out --to page"] {
            let said = remarks(&course, export);
            assert!(said.contains(told) && said.contains("run `framegrade regrade out`"), "{told} in {said}");
            assert_eq!(said.lines().count(), 1, "{said}");
        }
        course.run("regrade out").success();
        assert_eq!(remarks(&course, "out --to csv"), "");
    };
    let write = |name: &str, text: &str| _ = course.write(name, text);
    check(&|| write("class/a.py", RIGHT), "(a)");
    check(&|| write("list.txt", "a\nb\nc\n"), "(c)");
    check(&|| write("class/c.py", RIGHT), "(c)");
    check(&|| fs::remove_file(course.path("class/c.py")).unwrap(), "(c)");
    let reweighted = course.read("double/assignment.toml").replace("points = 4", "points = 5");
    check(&|| write("double/assignment.toml", &reweighted), "the assignment");
    check(&|| write("double/helper.py", "LIMIT = 3\n"), "the assignment");
    let record_another_input = || {
        fs::remove_file(course.path("double/snapshots/small.snap")).unwrap();
        course.write("double/cases/small.in", "5\n").run("record double").success();
    };
    check(&record_another_input, "the assignment");
    check(&|| write("out/overrides.csv", "student,total\na,3\n"), "policy.toml");
    let delete_policy = || ["policy.toml", "overrides.csv"].map(|name| fs::remove_file(course.path("out").join(name)));
    check(&|| _ = delete_policy(), "policy.toml");
}

#[test]
fn what_cannot_change_a_score_is_not_told() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", RIGHT), ("c.zip", "PK\x03\x04cut")]);
    let shared = "format = 1\n[[lab]]\nname = 'double'\ndeadline = 2026-02-03T10:00:00Z\n";
    course.write("course.toml", shared).policy("course = '../course.toml'").grade().success();
    course.run("grade double class --out shard --shard 2/2").success();
    assert!(!remarks(&course, "shard --to csv").contains("regrade"));

    course.write("class/a.py", NO_MINUS).write("class/.DS_Store", "").write("double/README.md", "Notes");
    course.write("double/assignment.toml", format!("# Week 3\n{ASSIGNMENT}"));
    course.write("course.toml", format!("{shared}weight = 2\n"));
    assert_eq!(remarks(&course, "out --to csv"), "");
    course.write("class/a.py", RIGHT);
    assert_eq!(remarks(&course, "out --to csv --id b"), "");
    course.write("course.toml", shared.replace("02-03", "02-04"));
    assert!(remarks(&course, "out --to csv --id b").contains("course.toml; run `framegrade regrade out`"));
}

#[test]
fn a_folder_whose_inputs_are_gone_is_exported_with_a_remark() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.grade().success();
    fs::remove_dir_all(course.path("class")).unwrap();
    assert!(remarks(&course, "out --to csv").starts_with("Cannot tell whether these scores need"));
}
