//! `framegrade probe` finds what no case covers, and raises no false alarm.

mod common;
mod generated;

use common::{Folder, fixture};
use framegrade::internal::files;
use framegrade::internal::load;
use framegrade::internal::load::samples::Sample;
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
fn a_mistake_that_needs_a_rare_line_many_times_is_found() {
    let folder = assignment(
        "[probe]\nline = [{ text = '{n}', weight = 999 }, { text = '0' }]\nvalues.n = { from = 1, to = 9 }\n",
    );
    folder.write("mine.c", faulty("n == 0 && ++zeros == 6").replace("sum = 0", "sum = 0, zeros = 0"));
    folder.command("probe a mine.c --games 150").assert().code(1).stdout(contains("`0` `0` `0` `0` `0` `0`"));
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
fn a_tolerance_in_one_criterion_holds_for_the_whole_search() {
    let criterion = |id: &str, keys: &str| {
        format!(
            "[[item.criterion]]\nid = '{id}'\ntitle = '{id}'\npoints = 0.5\naspect = 'number'\nframes = ['sum']\n{keys}\n"
        )
    };
    let criteria = criterion("exact", "") + &criterion("near", "tolerance = 0.5");
    let folder = assignment(&format!("{criteria}[[frame]]\nname = 'sum'\nmatch = 'Sum'\n{DIGITS}"));
    let rounds = SUM.replace("%d\\n\", sum += n", "%.1f\\n\", (sum += n) + (n == 7) * 0.4");
    folder.write("mine.c", &rounds).command("probe a mine.c --games 40").assert().success();
    folder.write("mine.c", rounds.replace("0.4", "0.6")).command("probe a mine.c --games 40").assert().code(1);
}

#[test]
fn a_mistake_that_shows_only_on_a_terminal_is_found() {
    let folder = assignment(DIGITS);
    folder.write("mine.c", format!("#include <unistd.h>\n{}", faulty("n == 7 && isatty(0)")));
    folder.command("probe a mine.c --games 200").assert().code(1);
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
    let folder = Folder::new();
    laid_out(&folder, "vexed");
    for name in ["vector-2d", "set-keeps-count", "board-after-error", "are-you-sure"] {
        folder.command(&format!("probe vexed class/{name} --games 110")).assert().success();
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

#[test]
fn nothing_is_typed_after_a_last_line_even_in_a_case() {
    let folder = assignment(
        "[probe]\nline = [{ text = '1' }, { text = '{n}', last = true }]\nvalues.n = { from = 2, to = 3 }\n",
    );
    folder.write("mine.c", faulty("sum > 0 && (seen || (seen = n > 1, 0))").replace("int n,", "int seen = 0, n,"));
    folder.command("probe a mine.c --games 60").assert().success();
    folder.write("a/assignment.toml", folder.read("a/assignment.toml").replace(", last = true", ""));
    folder.command("probe a mine.c --games 60").assert().code(1);
}

/// The samples of a pack, each laid out as a folder of its name.
fn laid_out(folder: &Folder, pack: &str) -> Vec<Sample> {
    let samples = load::samples::read(&load::assignment(&fixture(pack)).unwrap()).unwrap();
    for sample in &samples {
        files::write(&sample.files().unwrap(), &folder.path().join("class").join(sample.name.as_str())).unwrap();
    }
    samples
}

/// The Vexed pack with one case, the spec's sample run, at each step of which every criterion looks.
fn sample_run_alone(folder: &Folder) {
    let mut pack: toml::Table = std::fs::read_to_string(fixture("vexed/assignment.toml")).unwrap().parse().unwrap();
    fn tables(list: &mut toml::Value) -> impl Iterator<Item = &mut toml::Table> {
        list.as_array_mut().unwrap().iter_mut().map(|table| table.as_table_mut().unwrap())
    }
    pack.remove("snapshots");
    pack["reference"].as_table_mut().unwrap().remove("model");
    tables(&mut pack["alternative"]).for_each(|alternative| drop(alternative.remove("cases")));
    for criterion in tables(&mut pack["item"]).flat_map(|item| tables(&mut item["criterion"])) {
        criterion.remove("steps");
        if !criterion.contains_key("rule") {
            criterion.insert("cases".into(), vec!["sample"].into());
        }
    }
    folder.write("cut/assignment.toml", pack.to_string());
    for file in ["cases/sample.in", "files/boards.txt"] {
        folder.write(&format!("cut/{file}"), std::fs::read(fixture("vexed").join(file)).unwrap());
    }
    folder.command("record cut").assert().success();
}

/// Whether probe finds something in a sample. Prints the first line of what it says.
fn finds(folder: &Folder, pack: &str, sample: &Sample, options: &str) -> bool {
    let output = folder.command(&format!("probe {pack} class/{}{options}", sample.name)).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {output:?}", sample.name);
    println!("{}: {}", sample.name, String::from_utf8_lossy(&output.stdout).lines().next().unwrap());
    !output.status.success()
}

#[test]
#[ignore = "a measurement: run it with --release"]
fn finds_nine_in_ten_of_the_mistakes_that_the_sample_run_misses() {
    let folder = Folder::new();
    sample_run_alone(&folder);
    let mut missed = laid_out(&folder, "vexed");
    folder.command("grade cut class --out out").assert().success();
    let results = folder.results("out");
    let passes =
        |name: &str| results.submissions.iter().any(|one| one.id == name && one.score == Some(results.max_score));
    missed.retain(|sample| sample.loses.as_ref().is_some_and(|items| items.len() == 1) && passes(&sample.name));
    let found = missed.iter().filter(|sample| finds(&folder, "cut", sample, "")).count();
    println!("Found {found} of {}.", missed.len());
    assert!(found > 0 && found * 10 >= missed.len() * 9);
}

#[test]
#[ignore = "a measurement: run it with --release"]
fn raises_no_alarm_on_any_correct_sample() {
    for pack in ["vexed", "fifteen", "minesweeper"] {
        let folder = Folder::new();
        let mut correct = laid_out(&folder, pack);
        correct.retain(|sample| sample.loses.as_ref().is_some_and(Vec::is_empty));
        let alarms = correct.iter().filter(|sample| finds(&folder, pack, sample, " --seconds 2")).count();
        println!("{pack}: {alarms} alarms in {} correct samples.", correct.len());
        assert!(alarms == 0 && !correct.is_empty());
    }
}
