//! `--shard` and `merge`.

use predicates::str::contains;

use crate::course::*;

#[test]
fn merged_shards_are_one_run_to_the_byte() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS), ("c.py", BROKEN), ("d.py", NO_LARGE)]);
    course.write("rules.toml", "format = 1\n[[override]]\nstudent = 'c'\nscore = 2\n").write("roster.txt", "a\nz\n");
    let grade = "grade double class --policy rules.toml --roster roster.txt";
    course.run(&format!("{grade} --out whole")).success();
    for count in [2, 5] {
        let shards: Vec<String> = (1..=count).rev().map(|index| format!("shards/{index}/{count}")).collect();
        for dir in &shards {
            course.run(&format!("{grade} --out {dir} --shard {}", &dir["shards/".len()..])).success();
        }
        course.run(&format!("merge {} --out out", shards.join(" "))).success();
        assert!(course.visible("out") == course.visible("whole"));
    }
}

#[test]
fn a_merge_warns_of_all_that_one_run_would() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.run("grade double class --out whole").success();
    let results: serde_json::Value = serde_json::from_str(&course.read("whole/results.json")).unwrap();
    let rule = |mistake: &dyn std::fmt::Display| format!("[[ruling]]\nmistake = {mistake}\naccept = true\n");
    let rulings = rule(&results["submissions"][1]["mistakes"][0]["signature"]) + &rule(&"'none'");
    course.write("rules.toml", format!("format = 1\n[late]\ndeadline = 2026-02-03T10:00:00Z\npenalty = 1\n{rulings}"));
    let warnings = |command: &str| {
        let said = String::from_utf8(course.run(command).success().get_output().stderr.clone()).unwrap();
        said.lines().map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    let whole = warnings("grade double class --policy rules.toml --out whole");
    assert_eq!(whole.len(), 2, "{whole:?}");
    for shard in [1, 2] {
        warnings(&format!("grade double class --policy rules.toml --out {shard} --shard {shard}/2"));
    }
    assert_eq!(warnings("merge 1 2 --out out"), whole);
}

#[test]
fn shards_that_do_not_fit_together_are_refused() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    let shard = |arguments: &str| course.run(&format!("grade double class --out {arguments}")).success();
    shard("one --shard 1/2");
    shard("two --shard 2/2");
    shard("third --shard 2/3");
    shard("whole");
    course.write("ruled/policy.toml", "format = 1\n[[override]]\nstudent = 'b'\nscore = 2\n");
    shard("ruled --shard 2/2");
    shard("stopped --shard 2/2");
    course.write("stopped/details/b.json", course.read("ruled/details/b.json")).write("class/c.py", RIGHT);
    shard("larger --shard 2/2");
    course.write("double/assignment.toml", ASSIGNMENT.replace("points = 4", "points = 6"));
    shard("reweighted --shard 2/2");
    for (shards, said) in [
        ("one", "missing shards: 2/2"),
        ("one two two", "shard 2/2 is repeated"),
        ("one third", "different numbers of shards"),
        ("one whole", "not a shard"),
        ("one ruled", "different policies"),
        ("one stopped", "did not finish"),
        ("one larger", "different classes"),
        ("one reweighted", "different versions of the assignment"),
        ("one class", "holds no results.json"),
    ] {
        course.run(&format!("merge {shards} --out out")).code(2).stderr(contains(said));
    }
    assert!(!course.path("out").exists());
    course.policy("release = ['large']").run("merge one two --out out").code(2).stderr(contains("--policy out/policy"));
    course.run("grade double class --out whole --shard 1/2").code(2).stderr(contains("holds a whole class"));
    course.run("grade double class --out ruled --policy out/policy.toml").code(2).stderr(contains("would not be used"));
    course.run("grade double class --out out --shard 0/2").code(2).stderr(contains("from 1 to N"));
}
