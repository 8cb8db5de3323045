//! What bears on a score is carried over or named, also where it stands beside the tests and not in them.

use serde_json::json;

use crate::common::Folder;
use crate::suites::{JUNIT, tools, tools_with};
use crate::{check, expect, said};

/// Writes Classroom's tests, each as its set-up, its command and its output for the input `2`. The Nth has 2^N points.
fn write_tests(folder: &Folder, tests: &[(&str, &str, &str)]) {
    let test = |((setup, run, output), power): (&(&str, &str, &str), u32)| {
        let (name, input) = (format!("t{power}"), if output.is_empty() { "" } else { "2" });
        json!({"name": name, "setup": setup, "run": run, "input": input, "output": output, "points": 2_u32.pow(power)})
    };
    let tests: Vec<_> = tests.iter().zip(0..).map(test).collect();
    folder.write("repo/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
}

#[track_caller]
fn import(folder: &Folder, words: &[&str]) {
    let mut command = folder.command("init lab --tests repo");
    command.envs(tools().map(|path| ("PATH", path)));
    let output = said(command);
    words.iter().for_each(|words| assert!(output.contains(words), "no `{words}` in\n{output}"));
}

#[test]
fn a_macro_a_variable_or_an_earlier_build_still_reaches_the_program() {
    let folder = Folder::new();
    write_tests(
        &folder,
        &[
            ("gcc -Werror main.c -o lab", "./lab", "4"),
            ("", "./lab | tr 4 x", "x"),
            ("gcc -DSCALE=3 main.c -o lab", "./lab", "6"),
            ("gcc main.c -o lab", "export MORE=1; ./lab", "5"),
        ],
    );
    let program = "#include <stdio.h>\n#include <stdlib.h>\n#ifndef SCALE\n#define SCALE 2\n#endif\n\
        int main(void) { int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", n * SCALE + !!getenv(\"MORE\")); }\n";
    folder.write("repo/main.c", program);
    import(&folder, &["left out `gcc -Werror`: the test `t0`", "own code passes every test"]);
    check(&folder, "lab", ("main.c", &program.replace("* SCALE", "* 2")), 11.0, &[]);
}

#[test]
fn an_option_of_pytest_that_we_do_not_know_is_left_to_pytest() {
    let Some(path) = tools() else { return };
    let folder = Folder::new();
    write_tests(&folder, &[("", "pytest -c one.ini", ""), ("", "pytest -vv --tb=short", "")]);
    folder.write("repo/one.ini", "[pytest]\naddopts = -k one\n").write("repo/lab.py", "def f(n): return 2\n");
    folder.write(
        "repo/test_lab.py",
        "from lab import f\ndef test_one(): assert f(1) == 2\ndef test_two(): assert f(2) == 4\n",
    );
    import(&folder, &["for 3 points"]);
    let mut command = folder.command("check lab repo");
    command.env("PATH", path);
    expect(command, 1.0, &["test_two"]);
}

#[test]
fn filters_and_goals_of_maven_that_are_not_applied_are_named() {
    let Some(_) = tools_with(JUNIT) else { return };
    let folder = Folder::new();
    write_tests(&folder, &[("", "mvn -B checkstyle:check test -Dgroups=easy -Dtest=CalcTest", "")]);
    let plugin = "<artifactId>maven-surefire-plugin</artifactId><excludedGroups>bonus</excludedGroups></plugin>";
    folder.write("repo/pom.xml", plugin).write("repo/src/main/java/Calc.java", "class Calc { static int two = 2; }");
    let tests = "class CalcTest { @org.junit.jupiter.api.Test void two() { assert Calc.two == 2; } }";
    folder.write("repo/src/test/java/CalcTest.java", tests);
    import(&folder, &["left out `mvn checkstyle:check`, `mvn -Dgroups=easy`: ", "pom.xml: its filter of tests"]);
}

#[test]
fn a_workflows_conditions_folders_and_siblings_count() {
    let grader = |id: &str, condition: &str| {
        format!(
            "    - uses: classroom-resources/autograding-io-grader@v1\n      if: {condition}\n      with: \
             {{test-name: {id}, command: python3 lab.py <in.txt | sort, expected-output: '4', max-score: 5}}\n"
        )
    };
    let steps = "    - {run: cp two.txt ../in.txt, working-directory: data}\n".to_owned()
        + &grader("a", "always()")
        + &grader("b", "false")
        + &grader("c", "github.ref == 'bonus'");
    let (folder, workflow) = (Folder::new(), format!("jobs:\n  all:\n    steps:\n{steps}"));
    folder.write("repo/.github/workflows/classroom.yml", &workflow).write("repo/.github/workflows/two.yml", &workflow);
    folder.write("repo/data/two.txt", "2\n").write("repo/lab.py", "print(int(input()) * 2)\n");
    let left_out = ["`b` (5 points): the workflow has switched it off", "`if: github.ref", "two.yml: it has tests"];
    import(&folder, &[&left_out[..], &["for 10 points", "own code passes every test"]].concat());
}

#[test]
fn only_the_tests_that_an_autograder_discovers_count() {
    let folder = Folder::new();
    for (file, weight) in [("tests/test_a", 1), ("tests/draft_b", 2), ("old/test_c", 4)] {
        let tests = format!(
            "import unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import weight\n\
             class T(unittest.TestCase):\n    @weight({weight})\n    def test_{weight}(self): assert calc.TWO == 2\n"
        );
        folder.write(&format!("repo/{file}.py"), tests);
    }
    let starter =
        "suite = unittest.defaultTestLoader.discover('tests')\nJSONTestRunner(post_processor=cap).run(suite)\n";
    folder.write("repo/run_tests.py", starter);
    folder.write(
        "repo/run_autograder",
        "cp /autograder/submission/calc.py /autograder/source/calc.py\npython3 run_tests.py\n",
    );
    import(&folder, &["1 test, for 1 points", "run_tests.py does not run it", "`post_processor`"]);
}

#[test]
fn pairs_that_no_one_program_passes_are_not_ready() {
    for groups in [["ex1/", "ex2/"], ["q1_", "q2_"], ["sum/tests/", "sort/tests/"]] {
        let folder = Folder::new();
        for (name, number) in
            groups.iter().flat_map(|group| ["a", "b", "c"].map(|it| format!("repo/{group}{it}"))).zip(1..)
        {
            folder.write(&format!("{name}.in"), format!("{number}\n")).write(&format!("{name}.out"), "0\n");
        }
        folder.write("repo/sum/main.py", "").write("repo/sort/main.py", "");
        import(&folder, &["not ready to grade: the tests seem to be for several programs"]);
    }
    let folder = Folder::new();
    folder.write("repo/1.in", "1\n").write("repo/1.out", "1\n").write("repo/2.in", "2\n").write("repo/2.out", "2\n");
    folder.write("repo/1.args", "it's\n").write("files.py", "print(open('input.txt').read())\n");
    let output = said(folder.command("init lab --tests repo --solution files.py"));
    assert!(output.contains("not ready to grade: the solution fails most of the tests"), "{output}");
    assert!(folder.read("lab/assignment.toml").contains("it's"));
}

#[test]
fn pairs_beside_a_program_that_only_takes_arguments_are_not_ready() {
    let folder = Folder::new();
    folder.write("repo/1.in", "1\n").write("repo/1.out", "2\n");
    folder.write("repo/lab.py", "import sys\nprint(open(sys.argv[1]).read())\n");
    import(&folder, &["not ready to grade: lab.py takes arguments and reads no input"]);
}

#[test]
fn tests_that_need_a_display_or_a_dependency_are_not_ready() {
    let Some(_) = tools_with(JUNIT) else { return };
    let folder = Folder::new();
    let dependencies =
        ["junit-jupiter", "h2"].map(|id| format!("<dependency><artifactId>{id}</artifactId></dependency>"));
    folder.write("repo/pom.xml", dependencies.concat());
    let program = "class Board { static void show() { throw new java.awt.HeadlessException(); } }";
    let tests = "class BoardTest { @org.junit.jupiter.api.Test void shows() { Board.show(); } }";
    folder.write("repo/src/main/java/Board.java", program).write("repo/src/test/java/BoardTest.java", tests);
    import(&folder, &["not ready to grade: a test opens a window", "not ready to grade: pom.xml names h2, which"]);
}
