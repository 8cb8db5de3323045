//! `framegrade probe` finds what no case covers, and raises no false alarm.

mod common;

use common::{Folder, fixture};
use framegrade::assignment::Assignment;
use predicates::prelude::*;
use predicates::str::contains;

const SUM: &str = "#include <stdio.h>
int main(void) {
    int n, sum = 0;
    while (printf(\"Add: \"), scanf(\"%d\", &n) == 1) printf(\"Sum %d\\n\", sum += n);
}";

fn assignment(probe: &str) -> Folder {
    let folder = Folder::new();
    let toml = "format = 1\nname = 'sum'\n[reference]\nsource = 'sum.c'\n[[item]]\nid = 'sum'\ntitle = 'Sums'\npoints = 1\ncases = ['small']\n";
    folder
        .write("a/assignment.toml", format!("{toml}{probe}"))
        .write("a/sum.c", SUM)
        .write("a/cases/small.in", "1\n2\n");
    folder.command("record a").assert().success();
    folder
}

/// Wrong only for the numbers that `condition` picks.
fn faulty(condition: &str) -> String {
    SUM.replace("sum += n", &format!("sum += ({condition}) ? n + 1 : n"))
}

const DIGITS: &str = "[probe]\nline = [{ text = '{n}' }]\nvalues.n = { from = 0, to = 9 }\n";

#[test]
fn a_find_is_shrunk_and_saved_as_a_case_that_catches_it() {
    let folder = assignment(DIGITS);
    folder.write("mine.c", faulty("n == 7")).command("check a mine.c").assert().success();
    let shown = contains("The script: `7`\n").and(contains("expected `Sum 7`, but your program printed `Sum 8`"));
    folder.command("probe a mine.c --games 200 --save seven").assert().code(1).stdout(shown);
    assert_eq!(folder.read("a/cases/seven.in"), "7\n");
    folder.command("check a mine.c").assert().success();
    folder.write("a/assignment.toml", folder.read("a/assignment.toml").replace("['small']", "['small', 'seven']"));
    folder.command("check a mine.c").assert().code(1);
    folder.command("probe a mine.c --games 200 --save seven").assert().code(2).stderr(contains("new name"));
}

#[test]
fn without_a_description_the_numbers_of_the_cases_are_varied() {
    let folder = assignment("");
    folder.write("mine.c", faulty("n > 100")).command("probe a mine.c --games 200").assert().code(1);
    folder.write("mine.c", faulty("n < 0")).command("probe a mine.c --games 60").assert().success();
}

#[test]
fn leniency_and_what_the_spec_leaves_open_raise_no_alarm() {
    let folder = assignment(&format!("{DIGITS}open = 'Sum [0-9][0-9]'"));
    let spaced = faulty("sum + n > 9").replace("Sum %d", " Sum   %d");
    folder
        .write("mine.c", spaced)
        .command("probe a mine.c --games 60")
        .assert()
        .success()
        .stdout(contains("No difference"));
}

#[test]
fn a_class_gets_the_few_cases_that_expose_the_most() {
    let folder = assignment(DIGITS);
    for (name, condition) in
        [("a", "n == 7"), ("b", "n == 7 || n == 8"), ("c", "n == 0"), ("sound", "0"), ("caught", "1")]
    {
        folder.write(&format!("class/{name}.c"), faulty(condition));
    }
    let shown =
        contains("Case 1 exposes 2 programs: a, b").and(contains("2 new cases would expose 3 of the 4 programs"));
    folder.command("probe a class --class --games 40").assert().code(1).stdout(shown);
}

#[test]
fn the_survivors_of_an_audit_get_cases() {
    let folder = assignment(DIGITS);
    folder.write("a/sum.c", SUM.replace("sum += n", "sum += n > 5 ? 5 : n"));
    folder
        .command("probe a --survivors --games 20")
        .assert()
        .code(1)
        .stdout(contains("Case 1 exposes").and(contains("sum.c:4")));
}

#[test]
fn a_mistake_in_the_description_is_shown_at_its_line() {
    let folder = assignment(&DIGITS.replace("{n}", "{m}"));
    folder
        .command("probe a a/sum.c")
        .assert()
        .code(2)
        .stderr(contains("assignment.toml:11:").and(contains("no values for `m`")));
}

#[test]
fn vexed_is_probed_on_generated_boards_with_no_alarm_on_correct_samples() {
    let (folder, samples) = (Folder::new(), Assignment::load(&fixture("vexed")).unwrap().samples().unwrap());
    for name in ["vector-2d", "set-keeps-count", "board-after-error", "are-you-sure"] {
        let sample = samples.iter().find(|sample| sample.name == *name).unwrap();
        framegrade::files::write(&sample.files().unwrap(), &folder.path().join(name)).unwrap();
        folder.command(&format!("probe vexed {name} --games 110")).assert().success();
    }
    // No case moves a piece left from column 3 above the floor, so the rubric cannot see this.
    let model = std::fs::read_to_string(fixture("vexed/model/vexed.cpp")).unwrap();
    folder.write(
        "rare.cpp",
        model.replace("direction == 'L' ? from - 1", "direction == 'L' && !(column == 3 && row < 6) ? from - 1"),
    );
    folder.command("check vexed rare.cpp").assert().success();
    folder.command("probe vexed rare.cpp --games 400").assert().code(1).stdout(contains("3l`").or(contains("3L`")));
}
