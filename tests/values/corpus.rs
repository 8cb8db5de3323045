//! Grades `tests/corpus`, and tests the command that does so. CONTRIBUTING.md says how to add to the corpus.

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{Folder, framegrade};

/// The report on the corpus, in which every label must hold.
/// The cache starts empty, since a cached result would hide what the environment variables change.
fn report(arguments: &[&str], env: &[(&str, &str)]) -> String {
    let cache = Folder::new();
    let mut command = framegrade();
    command.env("XDG_CACHE_HOME", cache.path()).envs(env.iter().copied());
    command.args(["corpus", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus"), "--list"]).args(arguments);
    let output = command.output().unwrap();
    let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    // The report ends with the labels that do not hold.
    assert!(output.status.success(), "{}{errors}", printed.rsplit("\n\n").next().unwrap());
    printed.into_owned()
}

#[test]
fn every_sample_gets_the_result_of_its_label() {
    insta::assert_snapshot!("verdicts", report(&[], &[]));
}

#[test]
fn no_shortcut_changes_a_result() {
    let some = ["--only", "languages/", "--only", "texts/"];
    let with_shortcuts = report(&some, &[]);
    assert!(with_shortcuts.lines().filter(|line| line.contains(": graded ")).count() > 20, "{with_shortcuts}");
    assert_eq!(report(&some, &[("FRAMEGRADE_DISABLE", "all")]), with_shortcuts);
}

const DOUBLE: &str = "print('Double:', 2 * int(input('n: ')))\n";

/// A corpus with the one exercise `sums/double`, which has four cases and no samples yet.
fn corpus() -> Folder {
    let folder = Folder::new();
    folder.write("corpus/sums/double/solution.py", DOUBLE);
    for number in [2, 3, 5, 8] {
        folder.write(&format!("corpus/sums/double/cases/{number}.in"), format!("{number}\n"));
    }
    folder
}

fn sample(folder: &Folder, name: &str, source: &str) {
    folder.write(&format!("corpus/sums/double/samples/{name}.py"), source);
}

fn labels(folder: &Folder, lines: &[&str]) {
    folder.write("corpus/sums/double/labels.toml", format!("format = 1\n[samples]\n{}\n", lines.join("\n")));
}

#[test]
fn a_label_must_hold_unless_it_is_a_known_failure_and_then_it_must_not() {
    let folder = corpus();
    sample(&folder, "squares", &DOUBLE.replace("2 * int(input('n: '))", "int(input('n: ')) ** 2"));
    let with_label = |keys: &str| {
        labels(&folder, &[&format!("squares = {{ is = 'wrong', {keys} }}")]);
        folder.command("corpus corpus").assert()
    };
    with_label("score = [20, 30]").success().stdout(contains("Labels checked: 1."));
    with_label("score = 0").code(1).stdout(contains("sums/double/squares: it scores 25, not 0"));
    with_label("score = 0, known_failure = 'Luck.'").success().stdout(contains("Known failures (1)"));
    with_label("score = 25, known_failure = 'Luck.'").code(1).stdout(contains("remove its `known_failure`"));
    assert!(!folder.path().join("corpus/sums/double/snapshots").exists());
}

#[test]
fn the_figures_count_by_label_and_a_moved_score_is_listed() {
    let folder = corpus();
    sample(&folder, "own-words", &DOUBLE.replace("Double:", "It is"));
    sample(&folder, "mislabelled", &DOUBLE.replace("2 *", "3 *"));
    sample(&folder, "triples", &DOUBLE.replace("2 *", "3 *"));
    sample(&folder, "lucky", &DOUBLE.replace("2 * int", "2 * abs(int").replace(")))", "))))"));
    let mut lines = vec![
        "own-words = { is = 'right' }",
        "mislabelled = { is = 'right' }",
        "triples = { is = 'wrong', ta_score = 20 }",
        "lucky = { is = 'wrong', ta_score = 79 }",
    ];
    labels(&folder, &lines);
    insta::assert_snapshot!(
        "figures",
        String::from_utf8(folder.command("corpus corpus --out old").unwrap().stdout).unwrap()
    );
    folder.command("corpus corpus --earlier old").assert().success().stdout(contains("No score or status differs"));

    sample(&folder, "mislabelled", DOUBLE);
    sample(&folder, "added", DOUBLE);
    lines.push("added = { is = 'right' }");
    labels(&folder, &lines);
    let moved =
        "Different from the earlier run (1)\n  sums/double/mislabelled: graded 0 (fails 2 3 5 8) -> graded 100\n";
    let added = "Not in the earlier run (1)\n  sums/double/added: graded 100\n";
    folder
        .command("corpus corpus --earlier old --out old")
        .assert()
        .code(1)
        .stdout(contains(moved).and(contains(added)));
}

#[test]
fn a_mistake_in_a_corpus_is_named() {
    let folder = corpus();
    let refuses = |arguments: &str, message: &str| {
        folder.command(arguments).assert().code(2).stderr(contains(message));
    };
    refuses("corpus corpus", "holds no exercise");
    refuses("corpus nowhere", "cannot read nowhere");
    sample(&folder, "same", DOUBLE);
    refuses("corpus corpus", "labels.toml");
    for (label, message) in [
        ("", "no label for the sample `same`"),
        ("sane = { is = 'right' }", "did you mean `same`?"),
        ("same = { is = 'right', score = [90, 10] }", "labels.toml:3: this range of scores is empty"),
        ("same = { is = 'right', score = 'all' }", "a range such as [35, 89]"),
        ("same = { is = 'right', ta_score = 101 }", "from 0 to 100"),
        ("same = { is = 'right', known_failure = 'Why.' }", "must say what it should get"),
    ] {
        labels(&folder, &[label]);
        refuses("corpus corpus", message);
    }
    labels(&folder, &["same = { is = 'right' }"]);
    refuses("corpus corpus --only triple", "matches --only");
    refuses("corpus corpus --earlier corpus", "holds no results for these exercises");
    folder.write("corpus/sums/double/solution.py", "1 / 0");
    refuses("corpus corpus", "in the exercise `sums/double`: 4 snapshots not recorded");
}
