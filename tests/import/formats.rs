//! `init --tests` carries over what bears on a score, or names it, and checks what it wrote.

use predicates::str::contains;

use crate::common::Folder;
use crate::{check, expect, said};

const SEVENS: &str = "print(int(input()) * 7)\n";

#[test]
fn gradescope_keeps_its_weights_and_visibility() {
    let folder = Folder::new();
    let tests = "import unittest\nfrom gradescope_utils.autograder_utils.decorators import *\n\
        from gradescope_utils.autograder_utils.files import check_submitted_files\nfrom m import easy, hard\n\
        class T(unittest.TestCase):\n\
        \x20   @weight(0)\n    def test_files(self): assert not check_submitted_files(['m.py'], '/autograder/submission')\n\
        \x20   @weight(0.5 + 1)\n    @number('1.1')\n    def test_easy(self): self.assertEqual(easy(), 1)\n\
        \x20   @weight(6)\n    @visibility('after_due_date')\n    def test_hard(self): self.assertEqual(hard(), 8641)\n\
        \x20   @partial_credit(2)\n    def test_part(self, set_score=None): set_score(2 if hard() else 1)\n";
    let runner = "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\nJSONTestRunner(visibility='visible')\n";
    folder.write("t/tests/test_m.py", tests).write("t/run_tests.py", runner).write("t/run_autograder", "#!/bin/sh\n");
    let output = said(folder.command("init lab --tests t"));
    assert!(
        output.contains("4 tests, 1 of them hidden, for 9.5 points")
            && output.contains("test_part: its partial credit"),
        "{output}"
    );
    check(&folder, "lab", ("s.py", "def easy(): return 1\ndef hard(): return 8641\n"), 9.5, &[]);
    let feedback =
        check(&folder, "lab", ("s.py", "def easy(): return 1\ndef hard(): return 0\n"), 1.5, &["earned 1 of 2"]);
    assert!(!feedback.contains("8641"), "{feedback}");
    folder.write("t/run_autograder", "#!/bin/sh\nexport MODE=1\npython3 run_tests.py\n");
    folder
        .command("init other --tests t")
        .assert()
        .code(1)
        .stdout(contains("`export MODE=1`: these lines of run_autograder"));
    folder.write("t/requirements.txt", "rare-library==1\n").write("t/m.py", "import rare_library\n");
    folder.command("init third --tests t").assert().code(2).stderr(contains("need rare_library"));
}

#[test]
fn a_suite_has_a_point_for_each_test_that_its_runner_lists() {
    let folder = Folder::new();
    let test = |body: &str| {
        format!("import unittest, m, data\nclass T(unittest.TestCase):\n    def test_basic(self): assert {body}\n")
    };
    folder.write(
        "t/test_lo.py",
        test("m.lo(data.PAIR) == 1") + "    @unittest.skip('later')\n    def test_later(self): pass\n",
    );
    folder
        .write("t/test_hi.py", test("m.hi(data.PAIR) == 2"))
        .write("t/data.py", "PAIR = [2, 1]\n")
        .write("t/savedOut.txt", "1");
    folder.write("answer.py", "lo, hi = min, max\n").write("t/.github/workflows/own.yml", "run: ./score --points 7\n");
    for (lab, solution) in [("with", " --solution answer.py"), ("without", "")] {
        let output = said(folder.command(&format!("init {lab} --tests t{solution}")));
        assert!(
            output.contains("2 tests, for 2 points") && output.contains("test_later: the suite skips it"),
            "{output}"
        );
        assert!(output.contains("own.yml: any points or weights that it gives"), "{output}");
        check(&folder, lab, ("s17.py", "lo = hi = min\n"), 1.0, &[]);
    }
}

#[test]
fn kattis_keeps_its_groups_and_arguments() {
    let write_tests = |folder: &Folder| {
        for (group, n) in
            [("sample", 0), ("secret/small", 1), ("secret/small", 2), ("secret/large", 3), ("secret/large", 500)]
        {
            folder.write(&format!("k/data/{group}/{n}.in"), format!("{n}\n"));
            folder.write(&format!("k/data/{group}/{n}.ans"), format!("{}\n", n * 7));
        }
    };
    let folder = Folder::new();
    write_tests(&folder);
    folder.write("k/problem.yaml", "type: scoring\n").write("k/data/testdata.yaml", "grader_flags: ignore_sample\n");
    folder.write("k/data/secret/testdata.yaml", "grader_flags: sum\non_reject: continue\n");
    folder.write("k/data/secret/small/testdata.yaml", "accept_score: 15\non_reject: break\n");
    folder.write("k/data/secret/large/testdata.yaml", "accept_score: 70\ngrader_flags: min\n");
    folder
        .command("init lab --tests k")
        .assert()
        .success()
        .stdout(contains("for 100 points\nleft out `on_reject: break`"));
    check(&folder, "lab", ("s.py", &SEVENS.replace('7', "7 % 256")), 30.0, &[]);

    let folder = Folder::new();
    write_tests(&folder);
    folder.write("k/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
    folder.write("k/data/test_group.yaml", "args: [7]\n").write("k/data/secret/small/2.yaml", "args: ['7', 'a b']\n");
    folder.write("k/data/secret/small/test_group.yaml", "max_score: 40\nscore_aggregation: sum\n");
    folder.write("k/data/secret/large/test_group.yaml", "max_score: 60\nrequire_pass: secret/small\n");
    folder.command("init lab --tests k").assert().success().stdout(contains("for 100 points"));
    let times = "import sys\nprint(int(input()) * int(sys.argv[1]))\n";
    check(&folder, "lab", ("s.py", times), 100.0, &[]);
    check(&folder, "lab", ("s.py", &times.replace("[1]", "[1]) * (sys.argv[-1] != 'a b'")), 20.0, &[]);
}

#[test]
fn vpl_keeps_its_comparisons_and_reductions() {
    let folder = Folder::new();
    let cases = "\u{feff}Case = Numbers\r\nInput = 1\r\n2\r\nOutput = 3 0.5\r\nGrade reduction = 10%\r\n\
        case=words\ninput=2\n2\noutput=not this\noutput=It is EVEN\ngrade reduction=2\n\
        case=exact\ninput=2\n4\noutput=*\"it is even.\"\ngradereduction=3\n\
        case=pattern\ninput=3\n4\noutput=/^SUM: 7/im\ngrade reduction=4\nfail message=Add them\n\
        case=other\nprogram to run=other\noutput=1\ngrade reduction=0\n";
    folder.write("t/vpl_evaluate.cases", cases).write("t/data.txt", "");
    folder.command("init lab --tests t").assert().success().stdout(contains("for 10 points\nleft out `other`"));
    let right = "open('data.txt')\na, b = int(input('a? ')), int(input('b? '))\nprint(f'\\nSum: {a + b}, share {a / b:.6f}; it is', 'odd.' if (a + b) % 2 else 'even.')\n";
    check(&folder, "lab", ("s.py", right), 10.0, &[]);
    check(&folder, "lab", ("s.py", &right.replace("even.", "Even!")), 7.0, &[]);
    check(&folder, "lab", ("s.py", &right.replace("{a + b}", "{a + b}.0").replace("Sum", "Total")), 5.0, &["Add them"]);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let folder = Folder::new();
    folder.write("cs50/__init__.py", "import check50\n@check50.check()\ndef test_three(): pass\n");
    folder.write("unity/test_lab.c", "#include \"unity.h\"\n");
    folder.write(
        "old/test_lab.py",
        "import unittest, cStringIO\nclass T(unittest.TestCase):\n    def test_a(self): pass\n",
    );
    folder.write("inline/.github/workflows/autograding.yml", "steps:\n- run: python -c 'import lab'\n");
    for (tests, name) in [("cs50", "check50"), ("unity", "Unity"), ("old", "Python 2"), ("inline", "a workflow with")] {
        folder.command(&format!("init lab --tests {tests}")).assert().code(2).stderr(contains(name));
    }
    folder.write("dmoj/init.yml", "test_cases:\n- {in: 1.in, out: 1.out, points: 5}\n");
    folder.write("dmoj/1.in", "1\n").write("dmoj/1.out", "7\n");
    folder.command("init lab --tests dmoj").assert().success().stdout(contains("init.yml: it is for DMOJ"));
}

#[test]
fn init_checks_what_it_wrote() {
    let folder = Folder::new();
    folder.write("t/1.in", "1\n").write("t/1.out", "7\n").write("t/2.in", "1\n").write("t/2.out", "8\n");
    folder.command("init same --tests t").assert().code(1).stdout(contains("`1` and `2` have the same input"));
    folder.write("t/2.args", "8").command("init apart --tests t").assert().success();

    let test = |check: &str| {
        format!("import unittest, m\nclass T(unittest.TestCase):\n    def test_f(self): assert {check}\n")
    };
    folder.write("u/test_m.py", test("m")).write("m.py", "def f(): return 1\n");
    folder.command("init free --tests u").assert().code(1).stdout(contains("does nothing earns all the points"));
    folder.write("u/test_m.py", test("m.f() == 1") + "    def test_g(self): m.g()\n");
    folder
        .command("init hard --tests u --solution m.py")
        .assert()
        .code(1)
        .stdout(contains("the solution earns 1 of 2"));
    expect(folder.write("m.py", "f = g = lambda: 1\n").command("check free m.py"), 1.0, &[]);
}

#[test]
fn a_suite_brings_the_data_and_names_the_program_that_it_uses() {
    let folder = Folder::new();
    let tests = "import os, subprocess, unittest\nclass T(unittest.TestCase):\n    def test_all(self):\n\
        \x20       for name in os.listdir('data/numbers'):\n\
        \x20           assert subprocess.check_output(['python3', 'sevens.py'], stdin=open(f'data/numbers/{name}')) == b'7\\n'\n";
    folder.write("t/test_sevens.py", tests).write("t/data/numbers/one", "1\n").write("answer.py", SEVENS);
    for (lab, solution) in [("with", " --solution answer.py"), ("without", "")] {
        folder.command(&format!("init {lab} --tests t{solution}")).assert().success();
        check(&folder, lab, ("s17.py", SEVENS), 1.0, &[]);
    }
}

#[test]
fn pairs_whose_use_is_not_known_are_not_taken_for_ready() {
    let folder = Folder::new();
    folder.write("t/tools/1.in", "1\n").write("t/tools/1.out", "7\n").write("t/run_autograder", "ruby grade.rb\n");
    folder.command("init lab --tests t").assert().code(1).stdout(contains("only run_autograder says how"));
    folder.write("s.py", SEVENS).command("init sure --tests t --solution s.py").assert().success();
    folder.write("t/problem.yaml", "type: scoring\n").write("t/data/sample/testdata.yaml", "");
    folder.command("init other --tests t").assert().code(2).stderr(contains("data/secret: it has no tests"));
}
