//! `framegrade init --tests`.

use predicates::str::contains;

use crate::common::Folder;
use crate::{check, expect, with_examples};

const SUM: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn expected_outputs_need_no_solution_and_prompts_are_free() {
    let folder = with_examples(&["sum-tests"]);
    folder
        .write("sum-tests/3.in", "\u{feff}10 20\r\n")
        .write("sum-tests/3.ans", "30\r\n")
        .write("sum-tests/4.in", "1 11");
    folder.write("sum-tests/4.out", "12").write("sum-tests/9.out", "9").write("sum-tests/notes.md", "");
    let said = "5 tests, 1 of them hidden, for 5 points\nleft out 9.out: no input goes with it\nleft out notes.md";
    folder.command("init lab --tests sum-tests").assert().success().stdout(contains(said));
    folder.command("init lab --tests sum-tests").assert().code(2).stderr(contains("exists already"));
    let check = |program: (&str, &str), total, words: &[&str]| check(&folder, "lab", program, total, words);
    check(("s.py", SUM), 5.0, &[]);
    check(("s.py", &SUM.replace("input()", "input('Two numbers (such as 1 2): ')")), 5.0, &[]);
    check(("s.py", &format!("print('Your numbers')\nimport sys\nprint('debug', file=sys.stderr)\n{SUM}")), 5.0, &[]);
    check(
        (
            "s.c",
            "#include <stdio.h>\nint main() { int n, sum = 0; while (printf(\"Next: \"), scanf(\"%d\", &n) == 1) sum += n; printf(\"%d\", sum); return 3; }",
        ),
        5.0,
        &[],
    );
    check(
        (
            "s.c",
            "#include <stdio.h>\nint main() { int a, b; printf(\"a b? \"); scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); return 3; }",
        ),
        5.0,
        &[],
    );
    let each = "#include <stdio.h>\nint main() { int a, b; puts(\"Enter a\"); scanf(\"%d\", &a); puts(\"Enter b\"); scanf(\"%d\", &b); printf(\"%d\\n\", a + b); }";
    check(("s.c", each), 5.0, &[]);
    let feedback = check(("s.py", &SUM.replace("sum", "max")), 0.0, &["`7`"]);
    assert!(!feedback.contains("350"), "{feedback}");
    check(("s.py", &format!("{SUM}1 / 0\n")), 2.5, &["ZeroDivisionError"]);
    folder.write("class/a.py", SUM).command("grade lab class --out out").assert().success();
}

#[test]
fn the_input_ends_where_its_file_does() {
    let folder = Folder::new();
    for (name, input, output) in [("empty", "", "0\n"), ("open", "ab\nc", "4\n"), ("closed", "ab\nc\n", "5\n")] {
        folder
            .write(&format!("tests/{name}/input.txt"), input)
            .write(&format!("tests/{name}/expected_output.txt"), output);
    }
    folder.command("init lab --tests tests").assert().success();
    check(&folder, "lab", ("s.py", "import sys\nprint(len(sys.stdin.read()))\n"), 3.0, &[]);
    let counts = "#include <stdio.h>\nint main() { int n = 0; while (getchar() != EOF) n++; printf(\"%d\\n\", n); }";
    check(&folder, "lab", ("s.c", counts), 3.0, &[]);
}

#[test]
fn prompts_within_expected_outputs_are_free_too() {
    let folder = Folder::new();
    for (name, a, b) in [(1, 3, 4), (2, 10, 25), (3, 8, 1)] {
        folder.write(&format!("t/in.{name}"), format!("{a}\n{b}\n"));
        folder.write(&format!("t/out.{name}"), format!("Enter a: Enter b: Sum: {}\n", a + b));
    }
    folder.command("init lab --tests t").assert().success();
    for prompts in [("Enter a: ", "Enter b: "), ("First? ", "Second? "), ("", "")] {
        check(
            &folder,
            "lab",
            ("s.py", &format!("print('Sum:', int(input('{}')) + int(input('{}')))\n", prompts.0, prompts.1)),
            3.0,
            &[],
        );
    }
    check(&folder, "lab", ("s.py", "print('Total:', int(input('a: ')) + int(input('b: ')))\n"), 2.7, &["wording"]);
}

#[test]
fn a_solution_is_the_reference_only_if_it_agrees() {
    let folder = with_examples(&["sum-tests"]);
    folder.write("sum.py", SUM).write("sum-tests/5.in", "5 5\n");
    folder
        .command("init lab --tests sum-tests --solution sum.py")
        .assert()
        .success()
        .stdout(contains("is the reference"));
    folder.command("test lab").assert().success();
    assert!(folder.read("lab/snapshots/5.snap").contains("\n10\n"));
    folder.write("sum-tests/2.out", "3\n");
    let said =
        "disagrees with the test `2`. A student would read: In the output, expected `3`, but your program printed `-3`";
    folder.command("init other --tests sum-tests --solution sum.py").assert().success().stdout(contains(said));
    folder.write("class/a.py", SUM).command("grade other class --out out").assert().success();
    assert_eq!(folder.results("out").submissions[0].failed_cases, ["2"]);
}

#[test]
fn a_long_input_is_given_at_once() {
    let folder = Folder::new();
    folder
        .write("t/long.in", "1\n".repeat(100_000))
        .write("t/long.out", "100000\n")
        .write("t/short.in", "2\n3\n")
        .write("t/short.out", "5\n");
    folder.command("init lab --tests t").assert().success();
    assert!(folder.read("lab/snapshots/long.snap").len() < 200);
    let program = "import sys\nfirst = int(input('First number: '))\nprint(first + sum(map(int, sys.stdin)))\n";
    check(&folder, "lab", ("s.py", program), 2.0, &[]);
    check(&folder, "lab", ("s.py", &program.replace("sys.stdin)))", "sys.stdin)) % 256)")), 1.0, &["100000"]);
}

#[test]
fn a_kattis_package_keeps_its_secrets_and_tolerances() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Thirds\nvalidator_flags: float_tolerance 1e-3\nlimits:\n  memory: 512\n");
    folder.write("p/data/sample/1.in", "1\n").write("p/data/sample/1.ans", "YES 0.333333\n");
    folder.write("p/data/secret/big/1.in", "1000000\n").write("p/data/secret/big/1.ans", "YES 333333.333333\n");
    folder
        .command("init lab --tests p")
        .assert()
        .success()
        .stdout(contains("Kattis problem package: 2 tests, 1 of them hidden"));
    check(&folder, "lab", ("s.py", "print('yes\\n%.3e' % (int(input()) / 3))\n"), 2.0, &[]);
    let feedback = check(&folder, "lab", ("s.py", "print('YES', int(input()) * 0.33)\n"), 0.0, &["0.333333"]);
    assert!(!feedback.contains("1000000") && !feedback.contains("330000"), "{feedback}");
    folder.write("p/problem.yaml", "validation: custom interactive\n");
    folder.command("init other --tests p").assert().code(2).stderr(contains("interactive"));
}

#[test]
fn github_classroom_keeps_its_points_and_comparisons() {
    let folder = Folder::new();
    let tests = serde_json::json!({"tests": [
        {"name": "Exact", "run": "python3 hi.py", "input": "Ada", "output": "Hello, Ada!", "comparison": "exact", "points": 1},
        {"name": "Included", "run": "python3 hi.py", "input": "Bo", "output": "Bo", "comparison": "included", "points": 2},
        {"name": "Regex", "run": "python3 hi.py x", "input": "Cy", "output": "^H\\w+, Cy.$", "comparison": "regex", "points": 4},
        {"name": "Builds", "run": "make", "input": "", "output": "", "comparison": "included", "points": 8},
    ]});
    folder.write("repo/.github/classroom/autograding.json", tests.to_string());
    folder
        .command("init lab --tests repo")
        .assert()
        .success()
        .stdout(contains("for 7 points\nleft out `Builds` (8 points)"));
    check(&folder, "lab", ("s.py", "print(f'Hello, {input(\"Name? \")}!')\n"), 7.0, &[]);
    check(&folder, "lab", ("s.py", "print(f'Hi, {input()}.')\n"), 6.0, &["expected `Hello, Ada!`"]);
    check(
        &folder,
        "lab",
        ("s.py", "print(f'hello, {input().upper()}!')\n"),
        0.0,
        &["should hold `Bo`", "should match"],
    );
    folder.write("repo/.github/classroom/autograding.json", "{\"tests\": [\n{]}");
    folder.command("init other --tests repo").assert().code(2).stderr(contains("autograding.json:2"));
}

#[test]
fn calls_with_their_values_and_unit_tests_are_taken_too() {
    let folder = with_examples(&["functions"]);
    folder.write("t/input_1.txt", "ends([4, 5, 6])").write("t/output_1.txt", "[4,6]\n");
    folder.command("init lab --tests t").assert().success().stdout(contains("a call and its value"));
    expect(folder.command("check lab functions/lab.py"), 1.0, &[]);
    let suite = "import unittest, lab\nclass T(unittest.TestCase):\n    def test_odd(self): self.assertEqual(lab.half(7), 3.5)\n    def test_even(self): self.assertEqual(lab.half(4), 2)\n";
    folder.write("u/tests/test_lab.py", suite).write("u/lab.py", "def half(n): pass\n");
    folder
        .command("init unit --tests u --solution functions/lab.py")
        .assert()
        .success()
        .stdout(contains("unittest: 2 tests"));
    check(
        &folder,
        "unit",
        ("s17.py", "def half(n): return n // 2\n"),
        1.0,
        &["`test_odd` failed: AssertionError: 3 != 3.5"],
    );
    folder
        .write("nothing/notes.md", "")
        .command("init none --tests nothing")
        .assert()
        .code(2)
        .stderr(contains("found no test"));
    assert!(!folder.path().join("none").exists());
}
