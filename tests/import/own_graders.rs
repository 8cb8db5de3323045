//! Graders that are a course's own script: a Gradescope autograder, and a workflow's own steps.

use predicates::str::contains;

use super::*;

const RIGHT: &str = "def add(a, b): return a + b\n";
const RUN_AUTOGRADER: &str = "#!/bin/bash\r\ncd /autograder/checks && git pull\r\n\
    cp /autograder/submission/lab.py .\r\nsudo -u student python3 grade.py\r\n";
const GRADE: &str = r#"import json, lab
def test(name, most, call, wanted, **more):
    got = call()
    return dict(name=name, score=most * (got == wanted), max_score=most, output=f"wanted {wanted}, got {got}", **more)
print("only for the staff")
tests = [
    test("Adds (small)", 2, lambda: lab.add(2, 2), 4),
    test("Adds (small)", 1.5, lambda: lab.add(1, 2), 3),
    test("Large", 4, lambda: lab.add(8000, 641), 8641, visibility="after_published"),
]
json.dump({"tests": tests}, open("/autograder/results/results.json", "w"))
"#;

fn autograder() -> Folder {
    let folder = Folder::new();
    folder.write("t/run_autograder", RUN_AUTOGRADER).write("t/grade.py", GRADE).write("right.py", RIGHT);
    folder.write(
        "t/setup.sh",
        "set -e\napt-get install -y python3\ngit clone git@example.edu:lab.git /autograder/checks\n",
    );
    folder
}

#[test]
fn an_autograder_is_run_as_it_is_and_gives_its_points_and_visibility() {
    let folder = autograder();
    folder.command("init unsure --tests t").assert().code(2).stderr(contains("give `--solution`"));
    let found = contains("3 tests, 1 of them hidden, for 7.5 points");
    folder.command("init lab --tests t --solution right.py").assert().success().stdout(found);
    check(&folder, "lab", ("mine.py", RIGHT), 7.5, &[]);
    let feedback = check(&folder, "lab", ("lab.py", "def add(a, b): return a * b\n"), 2.0, &["wanted 3, got 2"]);
    assert!(!feedback.contains("8641") && !feedback.contains("only for the staff"), "{feedback}");
    check(&folder, "lab", ("lab.py", "def plus(a, b): return a + b\n"), 0.0, &["could not be run"]);
    folder.command("publish lab --out copy").assert().code(2).stderr(contains("a whole autograder"));

    folder.write("t/solution/lab.py", RIGHT).command("init own --tests t").assert().success();
}

#[test]
fn an_autograder_whose_results_no_rubric_can_give_is_refused() {
    let folder = autograder();
    let refuses = |why: &str| {
        drop(folder.command("init lab --tests t --solution right.py").assert().code(2).stderr(contains(why)))
    };
    folder.write("t/grade.py", GRADE.replace("{\"tests\"", "{\"score\": 100, \"tests\""));
    refuses("not the sum of its tests");
    folder.write("t/grade.py", GRADE).write("t/lab.py", RIGHT);
    folder.write("t/run_autograder", "#!/bin/sh\ncd /autograder/source\npython3 grade.py\n");
    refuses("without any file of the student's");
    folder.write("t/run_autograder", "#!/bin/sh\nrare-tool grade\n");
    refuses("`rare-tool` is not installed");
}

#[test]
fn a_workflows_own_steps_are_tests_for_each_entry_of_its_matrix() {
    let folder = Folder::new();
    let workflow = r#"
jobs:
  grade:
    strategy:
      matrix:
        n: [2, 3, 4]
        exclude: [{n: 4}]
        include: [{n: 2, twice: 4}, {n: 3, twice: 6}]
    steps:
      - uses: actions/checkout@v4
      - run: pip install wheel
      - name: Twice ${{ matrix.n }}
        env: {WANTED: "${{ matrix.twice }}"}
        run: |
          test "$(echo ${{ matrix.n }} | python3 lab.py)" = "$WANTED"
          echo passed=yes >>"$GITHUB_OUTPUT"
      - name: Report
        run: date >report.txt
"#;
    folder.write("t/.github/workflows/grading.yml", workflow).write("t/lab.py", "# yours\n");
    folder.command("init unsure --tests t").assert().code(1).stdout(contains("no program has passed"));
    folder.write("right.py", "print(int(input()) * 2)\n");
    let output = said(folder.command("init lab --tests t --solution right.py"));
    assert!(
        output.contains("2 tests, for 2 points") && output.contains("report: this step passes without"),
        "{output}"
    );
    check(&folder, "lab", ("lab.py", "print(int(input()) ** 2)\n"), 1.0, &[]);
}

#[test]
fn tests_that_an_empty_program_mostly_passes_are_not_ready() {
    let folder = Folder::new();
    let tests = r#"{"tests": [{"name": "runs", "run": "python3 lab.py", "points": 9},
        {"name": "says", "run": "python3 lab.py | grep -q hi", "points": 1}]}"#;
    folder.write("t/autograding.json", tests).write("t/lab.py", "print('hi')\n");
    folder.command("init lab --tests t").assert().code(1).stdout(contains("earns 9 of 10 points"));
}

#[test]
fn commands_that_no_program_has_passed_are_not_ready() {
    let folder = Folder::new();
    let tests = r#"{"tests": [{"name": "all", "run": "sh check.sh", "points": 5}]}"#;
    folder
        .write("t/autograding.json", tests)
        .write("t/check.sh", "python3 lab.py | grep -q hi\n")
        .write("t/lab.py", "");
    folder.command("init lab --tests t").assert().code(1).stdout(contains("no program has passed any of the commands"));
    folder.write("t/lab.py", "print('hi')\n").command("init passed --tests t").assert().success();
}

#[test]
fn a_courses_grader_or_driver_is_not_taken_for_the_students_program() {
    let folder = Folder::new();
    let tests = |setup: &str, run: &str| {
        format!(r#"{{"tests": [{{"name": "t", "setup": "{setup}", "run": "{run}", "output": "7", "points": 5}}]}}"#)
    };
    folder.write("p/autograding.json", tests("", "python3 autograder.py"));
    folder.write("p/autograder.py", "import lab\nprint(lab.seven())\n").write("p/lab.py", "def seven(): return 7\n");
    folder.command("init python --tests p").assert().success();
    folder.write("s/autograder.py", "print(7)\n").write("s/lab.py", "def seven(): return 0\n");
    expect(folder.command("check python s"), 0.0, &[]);

    folder.write("c/autograding.json", tests("make", "./test.out"));
    folder.write("c/Makefile", "test.out: evaluate_sum.c test_driver.c\n\tcc $^ -o $@\n");
    folder.write(
        "c/test_driver.c",
        "#include <stdio.h>\nint seven(void);\nint main(void) { printf(\"%d\", seven()); }\n",
    );
    folder
        .write("c/evaluate_sum.c", "int seven(void) { return 7; }\n")
        .command("init native --tests c")
        .assert()
        .success();
    check(&folder, "native", ("evaluate_sum.c", "int seven(void) { return 3 + 4; }\n"), 5.0, &[]);
    check(&folder, "native", ("evaluate_sum.c", "int seven(void) { return 8; }\n"), 0.0, &[]);
}

#[test]
fn pairs_that_unit_tests_read_are_their_data() {
    let folder = Folder::new();
    let test = "import unittest, lab\nclass T(unittest.TestCase):\n    def test_one(self):\n        \
        assert lab.shout(open('data/input1.txt').read()) == open('data/output1.txt').read()\n";
    folder.write("t/test_lab.py", test).write("t/data/input1.txt", "hi").write("t/data/output1.txt", "HI");
    folder.command("init lab --tests t").assert().success().stdout(contains("a suite for unittest"));
    check(&folder, "lab", ("lab.py", "shout = str.upper\n"), 1.0, &[]);
}

#[test]
fn unit_tests_find_the_files_that_an_earlier_command_wrote() {
    let folder = Folder::new();
    let tests = r#"{"tests": [{"name": "run", "run": "sh run.sh", "points": 1},
        {"name": "unit", "run": "python3 -m unittest test_lab", "points": 9}]}"#;
    let test = "import unittest\nclass T(unittest.TestCase):\n    def test_one(self): assert '7' in open('result.txt').read()\n";
    folder.write("t/autograding.json", tests).write("t/run.sh", "python3 lab.py > result.txt\n");
    folder.write("t/test_lab.py", test).write("t/lab.py", "").command("init lab --tests t").assert().success();
    check(&folder, "lab", ("lab.py", "print(7)\n"), 10.0, &[]);
}

#[test]
fn a_build_product_is_no_expected_output() {
    let folder = Folder::new();
    folder.write("t/outputFiles.bin", "7").command("init lab --tests t").assert().code(2).stderr(contains("no test"));
}
