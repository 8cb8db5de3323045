//! Every command that writes an output folder is killed in each of its phases. The folder must then be wholly as it
//! was before or wholly as it would be after, whichever command opens it next.

use std::collections::BTreeMap;
use std::fs;

use framegrade::internal::files::{self, Files};

use crate::course::*;
use crate::served::Desk;

const KILL_AT: &str = "FRAMEGRADE_TEST_KILL_AT";
const KILLED: Option<i32> = Some(137);
const RULES: &str = "[[override]]\nstudent = 'a'\nscore = 4\n";

/// What users see of a folder, and the two files that say what it was graded from.
fn state(course: &Course) -> BTreeMap<String, String> {
    let mut state = course.visible("out");
    // This belongs to the policy, and only ever grows.
    state.remove("policy.seen");
    for name in [".framegrade/origin.json", ".framegrade/applied"] {
        state.extend(fs::read_to_string(course.path("out").join(name)).map(|text| (name.into(), text)));
    }
    state
}

fn save(course: &Course) -> Files {
    files::read(&course.path("out")).unwrap()
}

fn restore(course: &Course, saved: &Files) {
    fs::remove_dir_all(course.path("out")).unwrap();
    files::write(saved, &course.path("out")).unwrap();
}

/// Calls `run` with each phase in turn, always on the folder as it is now, until the run is no longer killed.
/// `run` returns the exit code. The result is what each kill left behind, and the folder is then that of a whole run.
fn kill_in_each_phase(course: &Course, run: impl Fn(&str) -> Option<i32>) -> Vec<Files> {
    let (start, mut left) = (save(course), Vec::new());
    for phase in 1..100 {
        restore(course, &start);
        match run(&phase.to_string()) {
            KILLED => left.push(save(course)),
            Some(0 | 1) => return left,
            other => panic!("the command ended with {other:?}"),
        }
    }
    panic!("the command has too many phases");
}

fn command(course: &Course, arguments: &str, phase: &str) -> Option<i32> {
    course.command(arguments).env(KILL_AT, phase).output().unwrap().status.code()
}

/// The state that `export` finds after each kill. Neighbours that are the same are given once.
fn states_after_export(course: &Course, left: &[Files]) -> Vec<BTreeMap<String, String>> {
    let export = |files: &Files| {
        restore(course, files);
        let table = course.run("export out --to csv").success().get_output().stdout.clone();
        // The export itself is of the state that it leaves.
        for result in course.results()["submissions"].as_array().unwrap() {
            let row = format!("{},,,graded,{},", result["id"].as_str().unwrap(), result["score"]);
            assert!(String::from_utf8_lossy(&table).contains(&row), "the export lacks {row}");
        }
        state(course)
    };
    let mut states: Vec<_> = left.iter().map(export).collect();
    states.dedup();
    states
}

/// The scores after `next` has run on what each kill left. Neighbours that are the same are given once.
fn scores_after(course: &Course, left: &[Files], next: impl Fn()) -> Vec<String> {
    let scores = |files: &Files| {
        restore(course, files);
        next();
        for result in course.results()["submissions"].as_array().unwrap() {
            let detail = course.read(&format!("out/details/{}.json", result["id"].as_str().unwrap()));
            assert_eq!(serde_json::from_str::<serde_json::Value>(&detail).unwrap()["result"], *result);
        }
        course.scores().join(", ")
    };
    let mut all: Vec<String> = left.iter().map(scores).collect();
    all.dedup();
    all
}

fn after_desk(course: &Course, left: &[Files]) -> Vec<String> {
    scores_after(course, left, || Desk::open(course).close())
}

fn after_regrade(course: &Course, left: &[Files]) -> Vec<String> {
    scores_after(course, left, || drop(course.run("regrade out").success()))
}

#[test]
fn a_killed_grade_changes_results_and_policy_together_also_while_it_looks_for_repairs() {
    let course = Course::new(&[("a.py", RIGHT), ("gone.py", RIGHT)]);
    course.grade().success();
    let before = state(&course);
    fs::remove_file(course.path("class/gone.py")).unwrap();
    course.write("class/b.py", RIGHT.replace("* 2", "* 3")).write("rules.toml", RULES);
    // Each run starts without the repair, which it would otherwise find in the cache.
    let cache = course.path("cache");
    let left = kill_in_each_phase(&course, |phase| {
        let _ = fs::remove_dir_all(cache.join("framegrade/format-1/entries/diagnosis"));
        let mut grade = course.command("grade double class --out out --policy rules.toml --jobs 1");
        grade.env_remove("FRAMEGRADE_SCORES_ONLY").env("XDG_CACHE_HOME", &cache).env(KILL_AT, phase);
        grade.output().unwrap().status.code()
    });
    let after = state(&course);
    assert_eq!(course.result("b")["repair"]["score"], 10);

    let [first, scored, last] = &states_after_export(&course, &left)[..] else { panic!("not three states") };
    assert!(*first == before && *last == after);
    assert!(!scored["results.json"].contains("\"repair\"") && !scored["details/b.json"].contains("\"repair\""));
    assert!(scored.keys().eq(after.keys()));
    assert_eq!(scored[".framegrade/origin.json"], after[".framegrade/origin.json"]);
    assert_eq!(after_desk(&course, &left), ["a 10, gone 10", "a 4, b 0"]);
    assert_eq!(after_regrade(&course, &left), ["a 10, b 0", "a 4, b 0"]);
}

#[test]
fn a_killed_regrade_changes_all_or_nothing() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", RIGHT)]);
    course.write("rules.toml", RULES).run("grade double class --out out --policy rules.toml").success();
    let before = state(&course);
    course.write("class/b.py", NO_MINUS);
    let left = kill_in_each_phase(&course, |phase| command(&course, "regrade out", phase));
    let after = state(&course);
    assert!(states_after_export(&course, &left) == [before, after]);
    assert_eq!(after_desk(&course, &left), ["a 4, b 10", "a 4, b 6"]);
    assert_eq!(after_regrade(&course, &left), ["a 4, b 6"]);
}

#[test]
fn a_killed_merge_changes_all_or_nothing() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.write("rules.toml", RULES).grade().success();
    let before = state(&course);
    for shard in [1, 2] {
        course.run(&format!("grade double class --policy rules.toml --out {shard} --shard {shard}/2")).success();
    }
    let left = kill_in_each_phase(&course, |phase| command(&course, "merge 1 2 --out out", phase));
    let after = state(&course);
    assert!(states_after_export(&course, &left) == [before, after]);
    assert_eq!(after_desk(&course, &left), ["a 10, b 6", "a 4, b 6"]);
    assert_eq!(after_regrade(&course, &left), ["a 10, b 6", "a 4, b 6"]);
}

#[test]
fn a_killed_check_changes_all_or_nothing() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.run("check double class/a.py --out out").success();
    let before = state(&course);
    let left = kill_in_each_phase(&course, |phase| command(&course, "check double class/b.py --out out", phase));
    let after = state(&course);
    assert!(states_after_export(&course, &left) == [before, after]);
    assert_eq!(after_desk(&course, &left), ["a 10", "b 6"]);
}

#[test]
fn a_killed_desk_changes_all_or_nothing_and_export_says_which() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.grade().success();
    let before = state(course.policy(RULES));
    let left = kill_in_each_phase(&course, |phase| {
        // The desk stores its results at the latest when it is stopped.
        Desk::stop_when_up(&course, course.command("desk out").env(KILL_AT, phase))
    });
    let after = state(&course);
    assert!(states_after_export(&course, &left) == [before, after]);
    for files in &left {
        restore(&course, files);
        let remarks = course.run("export out --to csv").get_output().stderr.clone();
        assert_eq!(String::from_utf8_lossy(&remarks).contains("framegrade regrade"), course.scores()[0] == "a 10");
    }
    assert_eq!(after_desk(&course, &left), ["a 4, b 6"]);
    assert_eq!(after_regrade(&course, &left), ["a 4, b 6"]);
}

#[test]
fn a_first_run_that_is_killed_leaves_no_results_or_all_of_them() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.write("rules.toml", RULES).write("out/notes.txt", "mine");
    let grade = "grade double class --out out --policy rules.toml";
    let left = kill_in_each_phase(&course, |phase| command(&course, grade, phase));
    let after = state(&course);
    let mut codes = Vec::new();
    for files in &left {
        restore(&course, files);
        let code = course.run("export out --to csv").get_output().status.code().unwrap();
        assert!(if code == 0 { state(&course) == after } else { state(&course).into_keys().eq(["notes.txt"]) });
        codes.push(code);
    }
    codes.dedup();
    assert_eq!(codes, [2, 0]);
}
