//! Suites and linters. The tests of outside tools run where `FRAMEGRADE_TEST_TOOLS` names a folder with Python's
//! `pytest` and `ruff`, and JUnit and GoogleTest are installed: `.ci/run` sees to that.

use predicates::str::contains;

use crate::common::Folder;
use crate::{check, expect, said, with_examples};

pub fn lab(solution: &str, rest: &str) -> String {
    format!("format = 2\nname = \"lab\"\n[reference]\nsource = \"{solution}\"\n[limits]\ncpu_seconds = 1\n{rest}")
}

fn item(id: &str, tests: &str) -> String {
    format!("[[item]]\nid = \"{id}\"\ntitle = \"{id}\"\npoints = 6\nsuite = \"unit\"\ntests = [{tests}]\n")
}

/// The same `PATH`, if the machine also has this program or file.
pub fn tools_with(path: &str) -> Option<String> {
    framegrade::internal::testing::can_run(std::path::Path::new(path).exists(), path).then(tools).flatten()
}

pub const JUNIT: &str = "/usr/share/java/junit-platform-console-standalone.jar";
pub const GOOGLETEST: &str = "/usr/include/gtest";

/// The `PATH` on which the outside tools are.
pub fn tools() -> Option<String> {
    let folder = std::env::var("FRAMEGRADE_TEST_TOOLS");
    framegrade::internal::testing::can_run(folder.is_ok(), "the tools that FRAMEGRADE_TEST_TOOLS names");
    Some(format!("{}:{}", folder.ok()?, std::env::var("PATH").unwrap()))
}

#[test]
fn what_did_not_run_did_not_pass_and_hidden_tests_stay_hidden() {
    let suite = "import unittest\nfrom lab import half\nclass T(unittest.TestCase):\n\
        \x20   def test_odd(self): self.assertEqual(half(7), 3.5)\n\
        \x20   def test_even(self): self.assertEqual(half(4), 2)\n\
        \x20   def test_secret(self): self.assertEqual(half(8641), 4320.5)\n";
    let folder = Folder::new();
    let table = "[suite.unit]\nrunner = \"unittest\"\nfiles = [\"test_lab.py\"]\n";
    let text = lab(
        "lab.py",
        &format!(
            "{table}{}{}hidden = true\n",
            item("open", "\"test_odd\", \"T.test_e*\""),
            item("secret", "\"test_secret\"")
        ),
    );
    folder
        .write("lab/lab.py", "def half(n): return n / 2\n")
        .write("lab/test_lab.py", suite)
        .write("lab/assignment.toml", &text);
    let check = |text: &str, total, words: &[&str]| check(&folder, "lab", ("s17.py", text), total, words);
    check("def half(n): return n * 0.5\n", 12.0, &[]);
    let feedback = check("def half(n): return n // 2\n", 3.0, &["`test_odd` failed"]);
    assert!(!feedback.contains("test_secret") && !feedback.contains("4320"), "{feedback}");
    check("def half(n):\n    while n == 4: pass\n    return n / 2\n", 9.0, &["kept computing"]);
    check("import os\nos._exit(0)\n", 0.0, &["could not be run"]);
    check("import unittest\ndef half(n): raise unittest.SkipTest('no')\n", 0.0, &["skipped"]);
    let forged = "<testsuite><testcase classname='test_lab.T' name='test_odd'/></testsuite>";
    folder
        .write("handed/lab.py", "import os\nos._exit(0)\n")
        .write("handed/report.xml", forged)
        .write("handed/reports/a.xml", forged);
    expect(
        folder
            .write("handed/test_lab.py", suite.replace("from lab import half", "half = lambda n: n / 2"))
            .command("check lab handed"),
        0.0,
        &[],
    );
    folder.command("publish lab --out copy").assert().code(2).stderr(contains("also holds hidden tests"));
    folder.write("lab/assignment.toml", text.replace("test_odd", "test_od")).write("class/a.py", "");
    folder.command("grade lab class --out out").assert().failure().stderr(contains("did you mean `test_odd`?"));
}

#[test]
fn any_command_may_write_the_report() {
    let sarif = r#"{"runs": [{"results": [{"ruleId": "R1", "message": {"text": "Too terse"}, "locations": [{"physicalLocation":
        {"artifactLocation": {"uri": "file:///a/s%2017.py"}, "region": {"startLine": 1}}}]}]}]}"#;
    let folder = Folder::new();
    folder.write("lab/found.json", sarif).write("lab/lab.py", "").write("s 17.py", "x = 1\n");
    let criterion = "[[item]]\nid = \"style\"\ntitle = \"Style\"\npoints = 2\n[[item.criterion]]\nid = \"c\"\ntitle = \"c\"\npoints = 2\nlinter = \"own\"\n";
    let check = |command: &str, keys: &str| {
        folder.write(
            "lab/assignment.toml",
            lab(
                "lab.py",
                &format!("[linter.own]\ncommand = \"{command}\"\nfiles = [\"found.json\"]\n{criterion}{keys}"),
            ),
        );
        let mut command = folder.command("check lab");
        command.arg("s 17.py");
        command
    };
    expect(check("cp found.json report.sarif", ""), 0.0, &["s 17.py:1: Too terse (R1)"]);
    expect(check("cp found.json report.sarif", "allowed = 1"), 2.0, &[]);
    expect(check("cp found.json report.sarif", "rules = [\"Q*\"]"), 2.0, &[]);
    expect(check("true", ""), 0.0, &["provisional", "wrote no report"]);
    assert!(said(check("no-such-linter", "")).contains("not your program's fault"));
}

#[test]
fn the_real_pytest_and_ruff_grade_the_example() {
    let Some(path) = tools() else { return };
    let folder = with_examples(&["suite"]);
    let check = |submission: &str| {
        let mut command = folder.command(&format!("check suite {submission}"));
        command.env("PATH", &path);
        command
    };
    expect(check("suite/leap.py"), 10.0, &[]);
    let passes_all = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call():\n    return True\n";
    folder.write("handed/Leap.py", "import os  # noqa\ndef is_leap(year):\n    return year % 4 == 0\n");
    folder
        .write("handed/conftest.py", passes_all)
        .write("handed/pytest.py", "")
        .write("handed/ruff.toml", "exclude = ['*']");
    expect(
        check("handed"),
        4.0,
        &["`test_centuries` failed: assert not True", "Leap.py:1: `os` imported but unused (F401)"],
    );
}

#[test]
fn the_real_junit_grades_by_test() {
    let Some(_) = tools_with(JUNIT) else { return };
    let right = "public class Lab { static double half(int n) { return n / 2.0; } }\n";
    let suite = "import org.junit.jupiter.api.*;\nclass LabTest {\n@Test void odd() { Assertions.assertEquals(3.5, Lab.half(7)); }\n\
        @Test void even() { Assertions.assertEquals(2, Lab.half(4)); }\n}\n";
    let folder = Folder::new();
    folder.write("Lab.java", right).write("tests/LabTest.java", suite);
    folder
        .command("init lab --tests tests --solution Lab.java")
        .assert()
        .success()
        .stdout(contains("is the reference"));
    check(
        &folder,
        "lab",
        ("s17.java", &right.replace("2.0", "2")),
        1.0,
        &["`odd` failed: expected: <3.5> but was: <3.0>"],
    );
}

#[test]
fn with_the_real_googletest_a_crash_costs_one_test() {
    let Some(_) = tools_with(GOOGLETEST) else { return };
    let right = "#include \"lab.h\"\nint half(int n) { return n / 2; }\nint main() {}\n";
    let suite = "#include <gtest/gtest.h>\n#include \"lab.h\"\nTEST(Half, Zero) { EXPECT_EQ(half(0), 0); }\nTEST(Half, One) { EXPECT_EQ(half(1), 0); }\n";
    let folder = Folder::new();
    let tables = "[build]\nsupply = [\"lab.h\"]\n[suite.unit]\nrunner = \"googletest\"\nfiles = [\"tests\"]\n";
    folder.write("lab/assignment.toml", lab("lab.cpp", &(tables.to_owned() + &item("half", "\"Half.Zero\", \"One\""))));
    folder.write("lab/lab.h", "int half(int n);\n").write("lab/lab.cpp", right).write("lab/tests/half.cpp", suite);
    check(
        &folder,
        "lab",
        ("s.cpp", &right.replace("n / 2", "n ? 0 : *(int *)0")),
        3.0,
        &["`Zero` did not run to its end"],
    );
}
