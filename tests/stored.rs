//! The formats and the command line that are promised for ever. See `tests/stored/README.md`.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use common::{Folder, framegrade};
use framegrade::internal::results::Submission;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

const GRADE: &str = "grade lights samples --policy policy/policy.toml --roster roster.csv --out graded";
const SCORES: &str = "\
id,name,email,status,score,max_score,display,moves,ending,game,style
s1,,,graded,16,20,4,9,3,2,2
s2,,,graded,19.75,20,4,9,3,2,1.5
s3,,,graded,13.5,20,4,5,2.5,1,1
s4,,,graded,19.5,20,4,9,2.5,2,2
s5,,,graded,17,20,4,9,3,2,2
s6,,,build-failed,0,20,0,0,0,0,0
";

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn stored() -> Folder {
    Folder::stored("format-1")
}

/// The fields of an output folder that course scripts rely on, read without the library's types.
fn grades(folder: &Folder, out: &str) -> Value {
    let pick = |from: &Value, names: &[&str]| -> Vec<Value> {
        names.iter().map(|name| from.get(name).unwrap_or_else(|| panic!("{out} lacks `{name}`")).clone()).collect()
    };
    let results: Value = serde_json::from_str(&folder.read(&format!("{out}/results.json"))).unwrap();
    let submissions = results["submissions"].as_array().unwrap().iter().map(|submission| {
        let items = submission["items"].as_array().unwrap().iter();
        let items: Vec<_> = items.map(|item| pick(item, &["id", "score", "max_score"])).collect();
        json!([pick(submission, &["id", "status", "score"]), items])
    });
    json!([pick(&results, &["format", "assignment", "max_score"]), submissions.collect::<Vec<_>>()])
}

#[test]
fn the_snapshots_hold_and_the_referee_is_understood() {
    let folder = stored();
    folder.command("test lights guess").assert().success();
    folder.command("check guess guess/guess.py").assert().success();
    folder.write("liar.py", folder.read("guess/guess.py").replace('<', ">"));
    folder.command("check guess liar.py").assert().code(1).stdout(contains("No number fits all the answers."));
}

#[test]
fn the_free_dialogue_is_followed() {
    let folder = stored();
    folder.command("test calculator").assert().success();
    let reworded = folder.read("calculator/solution/main.c").replace("Add", "Sum").replace("That makes", "Result:");
    folder.write("mine.c", &reworded).command("check calculator mine.c").assert().success();
    folder.write("mine.c", reworded.replace("a - b", "b - a"));
    folder.command("check calculator mine.c").assert().code(1).stdout(contains("Subtracts"));
}

#[test]
fn the_samples_are_read_and_the_marks_still_name_their_faults() {
    let said = contains("4 of 4 score as written").and(contains("Stale").not());
    stored().command("audit lights --sample 1").assert().stdout(said);
}

#[test]
fn a_regrade_gives_the_same_grades_and_knows_which_files_a_decision_was_for() {
    let folder = stored();
    let (before, seen) = (grades(&folder, "graded"), folder.read("policy/policy.seen"));
    folder.command(GRADE).assert().success();
    assert_eq!(grades(&folder, "graded"), before);
    assert_eq!(folder.read("policy/policy.seen"), seen);

    let folder = stored();
    folder.write("samples/s3.py", folder.read("samples/s3.py") + "# Changed.\n").command(GRADE).assert().success();
    assert_eq!(grades(&folder, "graded")[1][2][0], json!(["s3", "needs-review", 13.5]));
}

#[test]
fn the_shards_merge() {
    let folder = stored();
    folder.command("merge shard-1 shard-2 --out merged").assert().success();
    assert_eq!(grades(&folder, "merged"), grades(&folder, "graded"));
    assert!(folder.read("merged/feedback/s3.html").contains("Diagonals are no neighbours."));
}

#[test]
fn the_results_export() {
    let folder = stored();
    let export = |arguments: &str| {
        let done = folder.command(&format!("export graded --to {arguments}")).assert().success();
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    };
    // Columns and the rows of those who handed in nothing may follow.
    let table = export("csv");
    assert!(SCORES.lines().all(|old| table.lines().any(|row| row.starts_with(&format!("{old},")))), "{table}");
    assert!(export("junit").contains(r#"<testsuite name="s3""#));
    assert!(export("autolab --id s3").contains(r#""ending":2.5"#));
    let score =
        |format: &str| serde_json::from_str::<Value>(&export(&format!("{format} --id s3"))).unwrap()["score"].as_f64();
    assert_eq!((score("gradescope"), score("prairielearn")), (Some(13.5), Some(0.675)));
}

#[test]
fn a_ruling_that_names_a_signature_of_the_first_release_still_counts() {
    let folder = stored();
    let results: Value = serde_json::from_str(&folder.read("graded/results.json")).unwrap();
    let signature = &results["submissions"][2]["mistakes"][0]["signature"];
    let ruling = format!("[[ruling]]\nmistake = {signature}\naccept = true\n");
    folder.write("policy/policy.toml", folder.read("policy/policy.toml") + &ruling);
    folder.command(GRADE).assert().success().stderr(contains("nobody made").not());
    assert_eq!(grades(&folder, "graded")[1][2][0], json!(["s3", "graded", 17.5]));
}

#[test]
fn the_assignments_of_the_second_release_hold() {
    let folder = Folder::stored("format-2");
    folder.command("test parity halves").assert().success();
    folder.command("check halves halves/halves.py").assert().success();
    folder.write("mine.py", folder.read("halves/halves.py").replace("//", "%"));
    folder.command("check halves mine.py").assert().code(1);
}

#[test]
fn a_folder_of_the_second_release_exports_and_needs_no_regrade() {
    let folder = Folder::stored("format-2");
    let export = |arguments: &str| {
        let command = format!("export graded --to {arguments}");
        folder.command(&command).assert().success().stderr(contains("regrade").not())
    };
    export("csv").stdout(contains("s1,Student One,,graded,17.5,20,12,6,1.5,-2,"));
    export("csv --course course.toml").stdout(contains("s1,Student One,,19.5,97.5,1\ns2,Student Two,,4,20,0\n"));
    export("by-hand").stdout(contains("s6,").and(contains("s9,")).and(contains("s1,").not()));
    // This one waits only for a grade by hand, and the next also for an answer.
    export("gradescope --id s6").stdout(contains("could not be built").and(contains("SyntaxError")));
    export("gradescope --id s9").stdout(contains("There is no score yet"));

    folder.write("samples/s2.py", "").command("export graded --to csv").assert().stderr(contains("(s2)"));
}

#[test]
fn a_regrade_of_the_second_release_keeps_its_rulings_answers_and_course_file() {
    let folder = Folder::stored("format-2");
    let (before, seen) = (folder.results("graded").submissions, folder.read("graded/policy.seen"));
    let idle = contains("nobody made the mistake").or(contains("no program raises"));
    folder.command("regrade graded").assert().success().stderr(idle.not());
    let after = folder.results("graded").submissions;
    assert_eq!(after.len(), before.len());
    for (old, new) in before.iter().zip(&after) {
        assert_eq!((&new.id, new.status), (&old.id, old.status));
        // A program that is partly right earns more today. No other score may move.
        let is_partly_right = ["s2", "s4", "s5", "s9"].contains(&old.id.as_str());
        assert!(if is_partly_right { new.score >= old.score } else { new.score == old.score }, "{new:#?}");
        let answers = |result: &Submission| -> BTreeSet<_> {
            result.questions.iter().map(|question| (question.id.clone(), question.same)).collect()
        };
        assert_eq!(answers(new), answers(old));
        // Answers were adjustments then, and are part of the automatic score now.
        let decisions = |result: &Submission| -> BTreeSet<_> {
            let made = result.adjustments.iter().filter(|made| made.kind.name() != "answer");
            made.map(|made| (made.kind.name(), made.comment.clone())).collect()
        };
        assert_eq!(decisions(new), decisions(old));
    }
    assert_eq!(folder.read("graded/policy.seen"), seen);
}

#[test]
fn every_promised_call_is_accepted() {
    // Arguments are checked in order, so `--help` is reached only if all before it are known.
    let call = |line: &str| framegrade().args(line.split(' ')).arg("--help").assert();
    call("check --no-such-flag").code(2);
    call("check one two three").code(2);
    call("export --to no-such-format").code(2);
    for line in read("tests/stored/calls.txt").lines() {
        call(line).append_context("call", line.to_owned()).success();
    }
}

/// Adds a line for each type and each fixed value that `schema` allows at `path` or below it.
fn flatten<'a>(root: &'a Value, schema: &'a Value, path: &str, within: &[&'a str], lines: &mut BTreeSet<String>) {
    let each = |key: &str| match schema.get(key) {
        Some(Value::Array(values)) => values.iter().collect(),
        one => Vec::from_iter(one),
    };
    if let Some(name) = schema["$ref"].as_str().filter(|name| !within.contains(name)) {
        flatten(root, root.pointer(&name[1..]).unwrap(), path, &[within, &[name]].concat(), lines);
    }
    let kinds = each("type").into_iter().filter_map(Value::as_str).filter(|kind| *kind != "null");
    lines.extend(kinds.map(|kind| format!("{path}: {kind}")));
    lines.extend(["const", "enum"].into_iter().flat_map(each).map(|value| format!("{path} = {value}")));
    for (key, step) in [("oneOf", ""), ("anyOf", ""), ("allOf", ""), ("items", "[]"), ("additionalProperties", ".*")] {
        for inner in each(key) {
            flatten(root, inner, &format!("{path}{step}"), within, lines);
        }
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        flatten(root, inner, &format!("{path}.{key}"), within, lines);
    }
}

/// Other tests keep the schemas true to the code.
#[test]
fn no_promised_key_or_field_is_gone() {
    for (schema, list) in [("assignment", "assignment-keys"), ("results", "results-fields")] {
        let root: Value = serde_json::from_str(&read(&format!("schemas/{schema}.schema.json"))).unwrap();
        let mut today = BTreeSet::new();
        flatten(&root, &root, schema, &[], &mut today);
        let promised: BTreeSet<String> = read(&format!("tests/stored/{list}.txt")).lines().map(str::to_owned).collect();
        let gone: Vec<_> = promised.difference(&today).collect();
        // With `--nocapture`, these are the lines to add.
        today.difference(&promised).for_each(|line| println!("{line}"));
        assert!(gone.is_empty() && !promised.is_empty(), "gone from the {schema} schema: {gone:#?}");
    }
}
