//! What was not checked did not pass, points that are given away are named, and an exit code says success or failure.

use framegrade::internal::grade::{Comparer, Evidence, at_best, score};
use framegrade::internal::load;
use predicates::prelude::*;
use predicates::str::contains;

use crate::common::Folder;

/// A recorded assignment `lab` around `solution`. `rest` follows the first keys of its file.
fn lab(format: u32, solution: &str, cases: &[(&str, &str)], rest: &str) -> Folder {
    let folder = Folder::new();
    let head = format!("format = {format}\nname = 'lab'\nreference.source = 'lab.py'\n");
    folder.write("lab/assignment.toml", head + rest).write("lab/lab.py", solution);
    cases.iter().for_each(|(name, script)| _ = folder.write(&format!("lab/cases/{name}"), script));
    folder.command("record lab").assert().success();
    folder
}

/// The scores of these Python programs, in their order.
fn scores(folder: &Folder, programs: &[&str]) -> Vec<f64> {
    programs.iter().enumerate().for_each(|(at, text)| _ = folder.write(&format!("class/s{at}.py"), text));
    folder.command("grade lab class --out out").assert().success();
    folder.results("out").submissions.iter().map(|result| result.score.unwrap().to_f64()).collect()
}

#[test]
fn every_function_of_a_case_and_every_later_case_is_graded() {
    let functions = [
        "def half(n): return n // 2\n",
        "def double(n): return 2 * n\n",
        "def sq(n): return n * n\n",
        "def neg(n): return -n\n",
    ];
    let cases = [("all.calls", "half(18)\ndouble(50)\nsq(4)\n"), ("neg.calls", "neg(3)\n")];
    let item = "[[item]]\nid = 'f'\ntitle = 'f'\npoints = 12\ncases = ['all', 'neg']\n";
    for format in [1, 2] {
        let folder = lab(format, &functions.concat(), &cases, item);
        let programs = ["x = 1", functions[0], functions[1], functions[2], functions[3], &functions.concat()];
        assert_eq!(scores(&folder, &programs), [0.0, 2.0, 2.0, 2.0, 6.0, 12.0]);
    }
}

#[test]
fn evidence_that_leaves_out_any_case_or_finding_gives_no_score() {
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncriterion = [\n\
        { id = 'runs', title = 'Runs', points = 6, cases = ['a', 'b'] },\n\
        { id = 'plain', title = 'Plain', points = 4, rule = { kind = 'avoids', constructs = ['goto'] } }]\n";
    let folder = lab(2, "print(int(input()) * 2)", &[("a.in", "4\n"), ("b.in", "9\n")], item);
    let assignment = load::assignment(&folder.path().join("lab")).unwrap();
    let snapshots = load::snapshots::read_all(&assignment).unwrap();
    let comparer = Comparer::new(&assignment, &snapshots);
    let cases =
        snapshots.iter().map(|(name, runs)| (name.clone(), comparer.compare(&assignment, name, runs[0].clone())));
    let findings = [(assignment.criteria().last().unwrap().0, Ok(Vec::new()))].into();
    let whole = Evidence { cases: cases.collect(), findings };
    assert_eq!(score(&assignment, &whole).unwrap().result.score, Some(assignment.max_score()));

    let gaps: [fn(&mut Evidence); 3] = [
        |evidence| _ = evidence.cases.remove("b"),
        |evidence| evidence.cases.get_mut("a").unwrap().passed.clear(),
        |evidence| evidence.findings.clear(),
    ];
    for leave_out in gaps {
        let mut evidence = whole.clone();
        leave_out(&mut evidence);
        assert!(score(&assignment, &evidence).unwrap_err().to_string().contains("was not checked"));
        assert_eq!(at_best(&assignment, &evidence).score, Some(assignment.max_score()));
    }
}

#[test]
fn grade_warns_if_doing_nothing_earns_more_than_a_fifth() {
    for (free, is_warned) in [(2.0, false), (2.01, true)] {
        let items = format!(
            "[[item]]\nid = 'work'\ntitle = 'Work'\npoints = {}\ncases = ['a']\n\
             [[item]]\nid = 'essay'\ntitle = 'Essay'\npoints = 90\nby_hand = true\n\
             [[item]]\nid = 'style'\ntitle = 'Style'\npoints = {free}\n\
             criterion = [{{ id = 'c', title = 'C', points = {free}, rule = {{ kind = 'avoids', constructs = ['goto'] }} }}]\n",
            if is_warned { "7.99" } else { "8" }
        );
        let folder = lab(2, "print(int(input()) * 2)", &[("a.in", "4\n")], &items);
        let warning = contains("a program that does nothing earns 2.01 of 10 points, in `style`");
        let graded = folder.write("class/s.py", "print(8)").command("grade lab class --out out").assert().success();
        if is_warned {
            graded.stderr(warning)
        } else {
            graded.stderr(contains("does nothing").not())
        };
    }
}

#[test]
fn the_aspect_exit_tells_success_from_failure() {
    let exits = |bad: u8, good: u8| format!("import sys\nsys.exit({bad} if int(input()) < 0 else {good})");
    let programs = [exits(1, 0), exits(2, 0), exits(0, 0), exits(1, 1)];
    for (format, leniency, wanted) in [
        (2, "", [10.0, 10.0, 0.0, 0.0]),
        (2, "leniency = ['case']", [10.0, 10.0, 0.0, 0.0]),
        (2, "leniency = ['exact']", [10.0, 0.0, 0.0, 0.0]),
        (2, "leniency = ['exit-code']", [10.0; 4]),
        (1, "", [10.0; 4]),
        (1, "leniency = ['case']", [10.0; 4]),
        (1, "leniency = ['exact']", [10.0, 0.0, 0.0, 0.0]),
    ] {
        let rest = format!(
            "{leniency}\n[[item]]\nid = 'ends'\ntitle = 'Ends'\npoints = 10\neach = {{ aspect = 'exit' }}\n\
             criterion = [{{ id = 'code', title = 'Code', points = 10, cases = ['bad', 'good'] }}]\n"
        );
        let folder = lab(format, &programs[0], &[("bad.in", "-1\n"), ("good.in", "4\n")], &rest);
        assert_eq!(scores(&folder, &programs.each_ref().map(String::as_str)), wanted, "format {format}, {leniency}");
    }
}

#[test]
fn format_1_is_format_2_with_its_settings_written_out() {
    let solution = "print('Twice:', input() * 2)\nprint('Then:', input())";
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['a']\n";
    let written_out = "aspect = 'turns'\nleniency = ['exit-code']\nrun.restart = false\nbuild.misnamed = false\n";
    for (format, settings) in [(1, ""), (2, written_out)] {
        let rest = format!("{settings}build.require = ['lab.py']\n{item}");
        let folder = lab(format, solution, &[("a.in", "ab\n=== restart\n")], &rest);
        folder.write("class/a-spaced/lab.py", solution.replace(":'", ":  '"));
        folder.write("class/b-reworded/lab.py", solution.replace("Twice", "Double"));
        folder.write("class/c-misnamed/lab1.py", solution);
        assert_eq!(scores(&folder, &[]), [10.0, 0.0, 0.0], "format {format}");
        assert!(folder.read("lab/snapshots/a.snap").contains("Then: === restart"));
    }
}

#[test]
fn the_defaults_of_an_item_reach_the_criteria_that_its_cases_make() {
    let exits = |bad: u8| format!("import sys\nsys.exit({bad} if int(input()) < 0 else 0)");
    let item =
        "[[item]]\nid = 'ends'\ntitle = 'Ends'\npoints = 10\ncases = ['bad', 'good']\neach = { aspect = 'exit' }\n";
    for (format, wanted) in [(2, [5.0]), (1, [10.0])] {
        let folder = lab(format, &exits(1), &[("bad.in", "-1\n"), ("good.in", "4\n")], item);
        assert_eq!(scores(&folder, &[&exits(0)]), wanted, "format {format}");
    }
}
