//! Mistakes in an assignment are shown at their line, with the fix, before anything runs.

mod common;

use common::Folder;
use predicates::prelude::*;
use predicates::str::contains;

const GOOD: &str = "format = 1
name = \"double\"

[reference]
source = \"solution.py\"

[[item]]
id = \"doubling\"
title = \"Doubles a number\"
points = 10
cases = [\"small\"]
";

fn recorded() -> Folder {
    let folder = Folder::new();
    folder.write("a/assignment.toml", GOOD).write("a/solution.py", "print(int(input()) * 2)");
    folder.write("a/cases/small.in", "4\n").command("record a").assert().success();
    folder
}

#[test]
fn each_mistake_has_its_line_and_its_fix() {
    let folder = recorded();
    folder.write("a/cases/new.in", "5\n");
    let second = |keys: &str| format!("{GOOD}[[item]]\ntitle = 'T'\npoints = 1\n{keys}");
    let criterion = |keys: &str| format!("{GOOD}[[item.criterion]]\nid = 'c'\ntitle = 'T'\n{keys}");
    let mistakes = [
        (GOOD.replace("points", "pionts"), 10, "did you mean `points`?"),
        (GOOD.replace("format = 1", "format = 3"), 1, "upgrade framegrade"),
        (GOOD.replace("format = 1", ""), 1, "add `format = 2`"),
        (GOOD.replace("\"small\"", "\"smal\""), 11, "did you mean `small`?"),
        (GOOD.replace("\"small\"", "\"new\""), 11, "run `framegrade record a`"),
        (GOOD.replace("solution.py", "gone.py"), 5, "no file or folder"),
        (GOOD.replace("10", "0.125"), 10, "at most two decimals"),
        (GOOD.replace("\"double\"", "“double”"), 2, "curly quotes"),
        (second("id = 'doubling'\ncases = ['small']"), 15, "duplicate item `doubling`"),
        (second("id = 'secret'\nhidden = true\ncases = ['small']"), 17, "a case of its own"),
        (second("id = 'empty'"), 15, "checks nothing"),
        (criterion("points = 9"), 8, "add up to 9"),
        (criterion("points = 10\naspect = 'setled'"), 16, "did you mean `settled`?"),
        (criterion("points = 10\naspect = 'settled'"), 13, "add a [[frame]]"),
        (criterion("points = 10\nsteps = [2]"), 13, "every program would pass"),
        (criterion("points = 10\nneeds = ['c']"), 16, "in a circle"),
        (format!("{GOOD}[case.smell]\nhint = 'x'"), 12, "there is no case `smell`"),
        (format!("{GOOD}[[frame]]\nname = 'f'\nmatch = '('"), 14, "not a regular expression"),
    ];
    for (text, line, fix) in mistakes {
        let shown = contains(format!("assignment.toml:{line}:")).and(contains(fix));
        folder.write("a/assignment.toml", text).command("check a a/solution.py").assert().code(2).stderr(shown);
    }
}

#[test]
fn a_changed_script_or_a_damaged_snapshot_grades_nobody() {
    let folder = recorded();
    let snapshot = folder.read("a/snapshots/small.snap");
    folder.write("a/snapshots/small.snap", snapshot.replace("=== exited 0", ""));
    folder.command("check a a/solution.py").assert().code(2).stderr(contains("small.snap:").and(contains("cut short")));
    folder.write("a/snapshots/small.snap", snapshot).write("a/cases/small.in", "5\n");
    folder.command("check a a/solution.py").assert().code(2).stderr(contains("out of date"));
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    let folder = recorded();
    let windows = |name: &str| format!("\u{feff}{}", folder.read(name).replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows("a/assignment.toml").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("a/assignment.toml", utf16);
    for name in ["a/cases/small.in", "a/snapshots/small.snap"] {
        folder.write(name, windows(name));
    }
    folder.command("check a a/solution.py").assert().success();
}

#[test]
fn a_wrong_name_is_a_wrong_call() {
    let folder = recorded();
    folder
        .command("check vexd a/solution.py")
        .assert()
        .code(2)
        .stderr(contains("did you mean the built-in assignment `vexed`?"));
    folder.command("check a gone.py").assert().code(2).stderr(contains("gone.py"));
}

/// An assignment whose one item has these criteria, with the cases `small`, `big` and the twin of `small`.
fn doubling(criteria: &str) -> Folder {
    let folder = Folder::new();
    let head = "format = 1\nname = 'a'\nreference.source = 'a.c'\n[[item]]\nid = 'a'\ntitle = 'A'\npoints = 2\n";
    folder.write("a/assignment.toml", format!("{head}criterion = [{criteria}]")).write("a/a.c", doubler("2 * n"));
    folder
        .write("a/cases/small.in", "3\n")
        .write("a/cases/small.hidden.in", "4217\n")
        .write("a/cases/big.in", "7301\n");
    folder
}

fn doubler(result: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int n; if (scanf(\"%d\", &n)) printf(\"%d\\n\", {result}); }}")
}

#[test]
fn a_hidden_case_costs_its_criterion_and_shows_students_nothing_of_itself() {
    let folder = doubling("{ id = 'small', title = 'Doubles', points = 2, hidden_cases = ['big'] }");
    folder.command("record a").assert().success();
    folder
        .write("class/twin.c", doubler("n == 4217 ? 0 : 2 * n"))
        .write("class/named.c", doubler("n < 5000 ? 2 * n : 0"));
    folder.write("class/open.c", doubler("0")).command("grade a class --out out").assert().success();
    let results = folder.results("out").submissions;
    let cases: Vec<_> = results.iter().map(|result| result.mistakes[0].case.as_deref().unwrap()).collect();
    assert_eq!(cases, ["big", "small", "small.hidden"]);
    for id in ["named", "twin"] {
        let said = folder.command(&format!("check a class/{id}.c")).assert().code(1).get_output().stdout.clone();
        for shown in [String::from_utf8(said).unwrap(), folder.read(&format!("out/feedback/{id}.html"))] {
            assert!(shown.contains("in a hidden case") && shown.contains("Doubles"), "{shown}");
            assert!(["4217", "8434", "7301", "14602", "small.hidden"].iter().all(|it| !shown.contains(it)), "{shown}");
        }
    }
    folder.command("publish a --out copy").assert().success();
    let copy = framegrade::internal::files::read(&folder.path().join("copy")).unwrap();
    assert!(
        copy.iter()
            .all(|(name, file)| !name.contains("hidden") && !name.contains("big") && !file.text().contains("big"))
    );
    folder.command("check copy class/twin.c").assert().success();
}

#[test]
fn a_case_is_hidden_everywhere_or_nowhere() {
    let both =
        "{ id = 'small', title = 'A', points = 1, hidden_cases = ['big'] }, { id = 'big', title = 'B', points = 1 }";
    let only = "{ id = 'all', title = 'A', points = 2, hidden_cases = ['big'] }";
    for (criteria, message) in [(both, "`big` is visible in `big`"), (only, "has only hidden cases")] {
        doubling(criteria).command("record a").assert().code(2).stderr(predicates::str::contains(message));
    }
}
