//! The tests that count after an import are those that the course ran, with the points and the input that it gave them.

use serde_json::json;

use crate::common::Folder;
use crate::said;
use crate::suites::tools;

const DOUBLES: &str = "def f(n): return 2 * n\n";

#[track_caller]
fn import(folder: &Folder, arguments: &str, words: &[&str]) {
    let mut command = folder.command(&format!("init lab --tests repo{arguments}"));
    command.envs(tools().map(|path| ("PATH", path)));
    let output = said(command);
    words.iter().for_each(|words| assert!(output.contains(words), "no `{words}` in\n{output}"));
}

/// Writes Classroom's tests, each as its command and its output, with one point.
fn write_tests(folder: &Folder, tests: &[(&str, &str)]) {
    let tests: Vec<_> = tests.iter().map(|(run, output)| json!({"run": run, "output": output, "points": 1})).collect();
    folder.write("repo/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
}

#[test]
fn a_workflows_variables_reach_the_program_and_its_other_steps_are_named() {
    let folder = Folder::new();
    let workflow = "env: {OTHER: 1}\njobs:\n  all:\n    steps:\n\
        \x20   - {uses: actions/checkout@v4, with: {repository: course/hidden}}\n\
        \x20   - run: echo LATE=1 >> $GITHUB_ENV\n\
        \x20   - uses: classroom-resources/autograding-io-grader@v1\n      env: {SCALE: 3}\n\
        \x20     with: {command: python3 m.py, expected-output: '3', max-score: 5}\n";
    folder.write("repo/.github/workflows/classroom.yml", workflow);
    folder.write("m.py", "import os\nprint(os.environ['SCALE'])\n").write("repo/solutions/answer.py", "print(3)\n");
    let named =
        ["course/hidden", "LATE=1", "`env: OTHER`", "answer.py: it seems to be a solution", "passes every test"];
    import(&folder, " --solution m.py", &named);
    assert!(!folder.path().join("lab/given/solutions").exists());
}

#[test]
fn a_case_has_the_files_that_its_arguments_name() {
    let folder = Folder::new();
    write_tests(&folder, &[("cd part && python3 m.py --from=a.txt data", "7 1")]);
    folder.write("repo/part/a.txt", "7").write("repo/part/data/b.txt", "");
    folder.write("m.py", "import os, sys\nprint(open(sys.argv[1][7:]).read(), len(os.listdir(sys.argv[2])))\n");
    folder.write("repo/Makefile", "CFLAGS = -DSIZE=3\n");
    import(&folder, " --solution m.py", &["passes every test", "Makefile: its `-D` options"]);
}

#[test]
fn one_name_in_two_folders_is_two_programs() {
    let folder = Folder::new();
    write_tests(&folder, &[("cd a && python3 m.py", "1"), ("cd b && python3 m.py", "2")]);
    folder.write("repo/a/m.py", "print(1)\n").write("repo/b/m.py", "print(2)\n");
    import(&folder, "", &["own code passes every test"]);
}

#[test]
fn a_command_keeps_a_test_that_the_settings_of_pytest_leave_out() {
    let Some(_) = tools() else { return };
    let folder = Folder::new();
    write_tests(&folder, &[("pytest -k test", "")]);
    folder.write("repo/pytest.ini", "[pytest]\naddopts = -k one\n").write("repo/lab.py", "def f(n): return 2\n");
    let tests = "from lab import f\ndef test_one(): assert f(1) == 2\ndef test_two(): assert f(2) == 4\n";
    folder.write("repo/test_lab.py", tests);
    import(&folder, "", &["own code earns 0 of 1"]);
}

#[test]
fn tests_of_one_name_keep_their_weights_and_stay_hidden() {
    let folder = Folder::new();
    let tests = "import unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import weight\n\
        def make():\n    class T(unittest.TestCase):\n\
        \x20       @weight(10 / 3)\n        def test(self): assert calc.f(self.n) == 2 * self.n\n    return T\n\
        A, B = make(), make()\ndef load_tests(*_):\n    tests = [A('test'), B('test'), B('test')]\n\
        \x20   for n, test in enumerate(tests): test.n = n\n    return unittest.TestSuite(tests)\n";
    let starter =
        "suite = loader.discover('tests')\nJSONTestRunner(stream=open(path), visibility='hidden').run(suite)\n";
    folder.write("repo/tests/test_calc.py", tests).write("repo/run_tests.py", starter).write("calc.py", DOUBLES);
    import(&folder, " --solution calc.py", &["3 tests, 3 of them hidden, for 10 points"]);
}

#[test]
fn tests_that_students_write_or_that_are_skipped_are_not_ready() {
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n    def test(self): assert calc.f(1) == 2\n";
    let folder = Folder::new();
    folder.write("repo/calc.py", DOUBLES).write("repo/test_calc.py", tests);
    folder.write("repo/README.md", "# Lab\nWrite unit tests for `f`.\n");
    import(&folder, "", &["not ready to grade: students seem to write the tests", "README.md:2"]);

    // The assertion in `tearDownClass` fails `test_last`.
    let folder = Folder::new();
    let rest = "    @unittest.skipIf(True, '')\n    def test_later(self): pass\n    # Your tests go here.\n\
        class U(unittest.TestCase):\n    def test_last(self): pass\n\
        \x20   @classmethod\n    def tearDownClass(cls): assert calc.f(2) == 5\n";
    folder.write("repo/calc.py", DOUBLES).write("repo/test_calc.py", format!("{tests}{rest}"));
    import(&folder, "", &["never run: test_calc.py:6", "not ready to grade: a test is skipped", "earns 1 of 3"]);
}

#[test]
fn what_is_not_read_beside_cases_is_named() {
    let folder = Folder::new();
    folder.write("repo/a/input.txt", b"caf\xe9\n").write("repo/a/output.txt", "5\n").write("repo/a/points.txt", "5");
    import(&folder, "", &["left out points.txt: any points", "a/input.txt: its bytes"]);

    let folder = Folder::new();
    folder.write("repo/vpl_evaluate.cases", "Case = a\nInput = 1\nOutput = 2\nGrade reduction = 7,5\n");
    import(&folder, "", &["left out `7,5`: this grade reduction"]);
}
