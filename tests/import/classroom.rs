//! `init --tests` on repositories of GitHub Classroom.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::suites::{JUNIT, tools, tools_with};
use crate::{check, expect, said};

fn write_tests(folder: &Folder, tests: Value) {
    folder.write("repo/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
}

fn with_path(folder: &Folder, path: &str, arguments: &str) -> assert_cmd::Command {
    let mut command = folder.command(arguments);
    command.env("PATH", path);
    command
}

#[test]
fn exact_ignores_the_ends_of_the_output() {
    let folder = Folder::new();
    write_tests(
        &folder,
        json!([{"name": "t", "run": "echo 6 | python3 m.py", "output": "N? 42", "comparison": "exact"}]),
    );
    folder.command("init lab --tests repo").assert().success().stdout(contains("no test has points"));
    check(&folder, "lab", ("s.py", "print(); print(7 * int(input('N? '))); print()\n"), 1.0, &[]);
    check(&folder, "lab", ("s.py", "input('N? '); print(43)\n"), 0.0, &["42"]);
}

#[test]
fn each_command_runs_its_own_program() {
    let folder = Folder::new();
    write_tests(
        &folder,
        json!([
            {"name": "double", "run": "python3 double.py", "input": "4", "output": "8", "comparison": "exact", "points": 1},
            {"name": "square", "run": "python3 square.py", "input": "5", "output": "25", "comparison": "exact", "points": 2},
            {"name": "script", "setup": "sudo -H pip3 install x", "run": "./tests/check.sh", "points": 4},
            {"name": "history", "run": "git log | grep -q done", "points": 8},
            {"name": "absent", "run": "bash tests/other.sh", "points": 16},
            {"name": "target", "run": "make nothing", "points": 64},
            {"name": "folder", "run": "cat data/words.txt extern/*/*.h >build/copy", "points": 0},
            {"name": "ready", "run": "bin/LabChecker", "points": 0},
            {"name": "tool", "run": "no-such-tool square.py", "points": 32},
        ]),
    );
    folder.write("repo/tests/check.sh", "#!/bin/sh\r\necho 3 | python3 square.py | grep -qx 9\r\n");
    folder.write("repo/double.py", "print(int(input()) * 2)\n").write("repo/square.py", "print(int(input()) ** 2)\n");
    folder.write("repo/bin/LabChecker", std::fs::read("/usr/bin/true").unwrap());
    folder.write("repo/extern/json/json.h", "");
    folder.write("repo/Makefile", "all:\n").write("repo/data/words.txt", "").write("repo/build/old.o", "");
    let output = said(folder.command("init lab --tests repo"));
    assert!(output.contains("no target `nothing`") && output.contains("own code passes every test"), "{output}");
    for words in ["for 7 points", "it needs `git`", "tests/other.sh, which is not", "`no-such-tool` is not installed"] {
        assert!(output.contains(words), "{output}");
    }
    let feedback = expect(folder.command("check lab repo"), 7.0, &[]);
    assert!(!feedback.contains("failed"), "{feedback}");
    folder.write("repo/tests/check.sh", "#!/bin/sh\n").write("repo/square.py", "print(int(input()) * 2)\n");
    expect(folder.command("check lab repo"), 1.0, &["the output should be `25`, and it is `10`"]);
    folder.write("repo/square.py", "print(int(input()) ** 2)\n").write("repo/double.py", "print(\n");
    expect(folder.command("check lab repo"), 6.0, &["SyntaxError"]);
}

#[test]
fn the_runner_applies_a_commands_selection() {
    let Some(path) = tools() else { return };
    let folder = Folder::new();
    let commands = [
        "pytest part1",
        "python3 -m pytest -v --tb short part2/test_lab.py::test_basic",
        "pytest -k 'basic and not part2'",
        "python3 -m unittest tests.test_old.T.test_add",
        "pytest part2",
        "pytest -k nothing",
    ];
    let test = |(run, power): (&&str, u32)| json!({"name": run, "run": run, "points": 2_u32.pow(power)});
    write_tests(&folder, commands.iter().zip(0..).map(test).collect());
    folder.write("repo/part1/test_lab.py", "import lab\ndef test_basic(): assert lab.add(1, 2) == 3\n");
    let second =
        "import lab\ndef test_basic(): assert lab.sub(1, 2) == -1\ndef test_more(): assert lab.add(0, 0) == 0\n";
    let old = "import unittest\nfrom lab import add, sub\nclass T(unittest.TestCase):\n    def test_add(self): assert add(1, 1) == 2\n    def test_sub(self): assert sub(1, 1)\n";
    folder.write("repo/part2/test_lab.py", second).write("repo/tests/test_old.py", old);
    with_path(&folder, &path, "init lab --tests repo")
        .assert()
        .success()
        .stdout(contains("(32 points): its command selects no test"));
    folder.write("s17.py", "def add(a, b): return a + b\n");
    expect(with_path(&folder, &path, "check lab s17.py"), 13.0, &[]);
}

#[test]
fn a_workflow_keeps_its_scores() {
    let Some(path) = tools() else { return };
    let folder = Folder::new();
    let workflow = "on: [push]\njobs:\n  grade:\n    steps:\n\
        \x20   - {id: double, uses: classroom-resources/autograding-io-grader@v1, with: {test-name: double, command: python3 main.py, input: 4, expected-output: 8, comparison-method: exact, max-score: 10}}\n\
        \x20   - {id: unit, uses: classroom-resources/autograding-python-grader@v1, with: {max-score: 30}}\n\
        \x20   - {id: spare, uses: classroom-resources/autograding-command-grader@v1, with: {command: 'true', max-score: 5}}\n\
        \x20   - {uses: classroom-resources/autograding-grading-reporter@v1, with: {runners: 'double,unit'}}\n";
    folder.write("repo/.github/workflows/classroom.yml", workflow);
    let tests =
        "import pytest, main\n@pytest.mark.parametrize('n', [0, 1, 2])\ndef test_f(n): assert main.f(n) == 2 * n\n";
    folder.write("repo/main_test.py", tests);
    with_path(&folder, &path, "init lab --tests repo")
        .assert()
        .success()
        .stdout(contains("reporter does not count it"));
    folder.write("s.py", "def f(n): return 2 * n if n else 1\nif __name__ == '__main__': print(f(int(input())))\n");
    expect(with_path(&folder, &path, "check lab s.py"), 30.0, &["`test_f[0]` failed"]);
}

#[test]
fn maven_and_gradle_run_with_our_junit() {
    let Some(_) = tools_with(JUNIT) else { return };
    let folder = Folder::new();
    write_tests(
        &folder,
        json!([
            {"name": "add", "setup": "chmod +x gradlew", "run": "./gradlew test --tests lab.CalcTest.adds", "points": 1},
            {"name": "all", "run": "mvn -B test", "points": 2},
        ]),
    );
    let calc = "package lab;\npublic class Calc { static int add(int a, int b) { return a + b; } }\n";
    let tests = "package lab;\nimport org.junit.jupiter.api.*;\nclass CalcTest {\n\
        @Test void adds() throws Exception { Assertions.assertEquals(5, Calc.add(Data.two(), 3)); }\n\
        @Test void subs() { Assertions.assertEquals(1, Calc.sub(3, 2)); }\n// @Test void old() {}\n}\n";
    let data = "package lab;\nclass Data { static int two() throws Exception { return Data.class.getResourceAsStream(\"/two\").read() - '0'; } }\n";
    folder.write("repo/src/main/java/lab/Calc.java", calc).write("repo/src/test/java/lab/CalcTest.java", tests);
    folder.write("repo/src/test/java/lab/Data.java", data).write("repo/src/test/resources/two", "2");
    folder.command("init lab --tests repo").assert().success().stdout(contains("3 tests, for 3 points"));
    expect(folder.command("check lab repo"), 1.0, &["`subs` failed: it does not compile with your code"]);
}

#[test]
fn each_project_of_a_repository_has_its_own_suite() {
    let Some(_) = tools_with(JUNIT) else { return };
    let folder = Folder::new();
    write_tests(
        &folder,
        json!([
            {"name": "one", "run": "cd week1 && mvn test", "points": 1},
            {"name": "two", "run": "mvn -f week2/pom.xml test", "points": 2},
        ]),
    );
    for week in [1, 2] {
        let test =
            format!("class LabTest {{ @org.junit.jupiter.api.Test void week() {{ assert Lab.WEEK == {week}; }} }}");
        folder.write(&format!("repo/week{week}/src/test/java/LabTest.java"), test);
        folder.write(&format!("repo/week{week}/src/main/java/Lab.java"), "class Lab { static int WEEK = 1; }");
    }
    folder.command("init lab --tests repo").assert().success();
    expect(folder.command("check lab repo"), 1.0, &["`week` failed"]);
    folder.write("repo/week1/src/main/java/Lab.java", "import com.itextpdf.text.Font;\nclass Lab {}");
    folder.command("init other --tests repo").assert().code(2).stderr(contains("need com.itextpdf.text"));
}

#[test]
fn tests_within_the_students_file_are_taken_out_of_it() {
    let folder = Folder::new();
    write_tests(&folder, json!([{"name": "half", "run": "python 01_half.py", "points": 2}]));
    let starter = "import unittest\ndef half(n): pass\nclass T(unittest.TestCase):\n    def test_odd(self): self.assertEqual(half(7), 3.5)\nif __name__ == '__main__': unittest.main()\n";
    folder.write("repo/01_half.py", starter).command("init lab --tests repo").assert().success();
    check(&folder, "lab", ("s.py", &starter.replace("pass", "return n / 2")), 2.0, &[]);
    check(&folder, "lab", ("s.py", &starter.replace("3.5", "None")), 0.0, &["None != 3.5"]);
}

#[test]
fn a_library_that_is_not_installed_is_named() {
    let folder = Folder::new();
    write_tests(&folder, json!([{"name": "t", "setup": "./setup.sh", "run": "python m.py", "output": "1"}]));
    folder.write("repo/setup.sh", "#!/bin/sh\npip3 install rare-library\n").write("repo/m.py", "import rare_library\n");
    folder
        .command("init lab --tests repo")
        .assert()
        .code(1)
        .stdout(contains("imports rare_library, which is not installed"));
    folder.write("repo/m.py", "import other_library\n");
    folder.command("init other --tests repo").assert().code(1).stdout(contains("imports other_library"));
}
