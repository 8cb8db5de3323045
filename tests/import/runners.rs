//! Each runner says what its tests are, and a mistake costs only the tests that meet it.

use crate::common::Folder;
use crate::suites::{GOOGLETEST, JUNIT, lab, tools, tools_with};
use crate::{expect, said};

/// An assignment with a point for each of `tests`, whose suite is the folder `tests`.
fn write_suite(folder: &Folder, runner: &str, solution: (&str, &str), tests: &[&str]) {
    let item =
        format!("id = \"all\"\ntitle = \"All\"\npoints = {}\nsuite = \"unit\"\ntests = {tests:?}\n", tests.len());
    let tables = format!("[suite.unit]\nrunner = \"{runner}\"\nfiles = [\"tests\"]\n[[item]]\n{item}");
    let text = lab(solution.0, &tables).replace("cpu_seconds = 1", "cpu_seconds = 1\nwall_seconds = 3");
    folder.write(&format!("lab/{}", solution.0), solution.1).write("lab/assignment.toml", text);
}

#[track_caller]
fn check(folder: &Folder, path: &str, (name, text): (&str, &str), total: f64, words: &[&str]) {
    let mut command = folder.write(name, text).command(&format!("check lab {name}"));
    command.env("PATH", path);
    let feedback = expect(command, total, words);
    assert!(!feedback.contains("provisional"), "{feedback}");
}

const PYTHON: &str = "import os, sys\ndef add(a, b): return a + b\ndef sub(a, b): return a - b\n";

fn python_mistakes_cost_only_their_tests(runner: &str, path: &str) {
    let folder = Folder::new();
    let tests = "import unittest\nfrom lab import add, sub\nfrom .helpers import PAIR\nclass T(unittest.TestCase):\n\
        \x20   def test_a_sub(self): self.assertEqual(sub(*PAIR), -1)\n\
        \x20   def test_exists(self): self.assertIsNotNone(sub)\n\
        \x20   def test_refuses(self): self.assertRaises(Exception, sub, 'a', 1)\n\
        \x20   def test_z_add(self): self.assertEqual(add(*PAIR), 3)\n\
        \x20   @unittest.skip('later')\n    def test_z_later(self): self.fail()\n";
    folder.write("lab/tests/__init__.py", "").write("lab/tests/helpers.py", "PAIR = (1, 2)\n");
    folder.write("lab/tests/test_lab.py", tests);
    write_suite(&folder, runner, ("lab.py", PYTHON), &["test_a_sub", "test_exists", "test_refuses", "test_z_*"]);
    let check = |text: &str, total, words: &[&str]| check(&folder, path, ("s.py", text), total, words);
    check(PYTHON, 4.0, &[]);
    check(&PYTHON.replace("def sub", "def minus"), 1.0, &["`lab` has no `sub`"]);
    check(&PYTHON.replace("return a - b", "a - b; os._exit(3)"), 3.0, &["made the program exit, with the code 3"]);
    check(&PYTHON.replace("return a - b", "a - b; sys.exit()"), 3.0, &["it called exit()"]);
    check(&format!("{PYTHON}1 / 0\n"), 0.0, &["`lab` could not be loaded: ZeroDivisionError"]);
    check(&format!("{PYTHON}sys.exit(0)\n"), 0.0, &["it called exit(0)"]);
}

#[test]
fn with_unittest_a_missing_function_or_an_exit_costs_only_its_tests() {
    python_mistakes_cost_only_their_tests("unittest", &std::env::var("PATH").unwrap());
}

#[test]
fn with_pytest_a_missing_function_or_an_exit_costs_only_its_tests() {
    let Some(path) = tools() else { return };
    python_mistakes_cost_only_their_tests("pytest", &path);
}

#[test]
fn only_a_tests_own_mark_excuses_it() {
    let Some(path) = tools() else { return };
    let folder = Folder::new();
    let tests = "import pytest, lab\n\
        @pytest.mark.parametrize('a', [1, pytest.param('1', marks=pytest.mark.xfail(raises=TypeError))])\n\
        def test_add(a): assert lab.add(a, 2) == 3\n\
        @pytest.mark.skipif(not hasattr(lab, 'sub'), reason='not yet')\ndef test_sub(): assert lab.sub(3, 2) == 1\n";
    folder.write("lab/tests/a/test_lab.py", tests).write("lab/tests/b/test_lab.py", "def test_other(): pass\n");
    write_suite(&folder, "pytest", ("lab.py", PYTHON), &["test_add", "test_sub", "b/test_lab.py::test_other"]);
    check(&folder, &path, ("s.py", PYTHON), 3.0, &[]);
    check(&folder, &path, ("s.py", "import pytest\ndef add(a, b): pytest.xfail()\n"), 1.0, &["it was skipped"]);
    folder.write("lab/tests/b/test_lab.py", "import tensorflow\ndef test_other(): pass\n");
    let mut command = folder.command("check lab s.py");
    command.env("PATH", &path);
    assert!(said(command).contains("the tests import `tensorflow`, which is not installed"));
}

#[test]
fn with_junit_a_missing_method_or_an_exit_costs_only_its_tests() {
    let Some(path) = tools_with(JUNIT) else { return };
    let right = "public class Lab {\n static int add(int a, int b) { return a + b; }\n \
        static int sub(int a, int b) { return a - b; }\n static class Odd extends RuntimeException {}\n}\n";
    let tests = "import org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\n\
        import org.junit.jupiter.params.provider.*;\nimport static org.junit.jupiter.api.Assertions.*;\n\
        class LabTest {\n\t\t@Test void adds() { assertEquals(3, Lab.add(1, 2)); }\n\
        @Test @Disabled void addsLater() { fail(); }\n\
        @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void subs(int n) { assertEquals(0, Lab.sub(n, n)); }\n\
        @Nested class Negative { @Test void both() { assert Lab.add(-1, -1) == -2; } }\n}\n\
        class Late { @Test void last() {} @AfterAll static void end() { assert Lab.add(-1, 0) == -1; } }\n";
    // It has a byte order mark, and its tests are named after a value that differs for each program.
    let older = "\u{feff}import org.junit.*;\nimport org.junit.runners.Parameterized;\n\
        @org.junit.runner.RunWith(Parameterized.class) public class OldTest {\n\
        @Parameterized.Parameters(name = \"{0}\") public static Object[] all() { return new Object[] {Lab.add(-1, 0)}; }\n\
        @Parameterized.Parameter public int value;\n\
        \t\t@Test public void adds() throws Lab.Odd { Assert.assertEquals(0, Lab.add(0, 0)); }\n}\n";
    let folder = Folder::new();
    folder.write("lab/tests/LabTest.java", tests).write("lab/tests/OldTest.java", older);
    let names =
        ["LabTest.adds*", "subs(int)[1]", "subs(int)[2]", "subs(int)[3]", "LabTest.*.both", "OldTest.*", "last"];
    write_suite(&folder, "junit", ("Lab.java", right), &names);
    let check = |text: &str, total, words: &[&str]| check(&folder, &path, ("s.java", text), total, words);
    let exits =
        right.replace("return a - b", "if (a == 2) System.exit(0); return 0").replace("a + b", "Math.abs(a + b)");
    check(
        &exits,
        4.0,
        &["`subs(int)[2]` did not run to its end: it called System.exit", "`both` failed", "`last` failed"],
    );
    check(&right.replace("sub", "minus").replace("Odd", "Other"), 3.0, &["cannot find symbol: method sub(int,int)"]);
}

#[test]
fn with_googletest_a_missing_function_costs_only_its_tests() {
    let Some(path) = tools_with(GOOGLETEST) else { return };
    let right = "inline int add(int a, int b) { return a + b; }\ninline int sub(int a, int b) { return a - b; }\n";
    let tests = "#include <gtest/gtest.h>\n#include \"lab.h\"\nstruct Add : testing::TestWithParam<int> {};\n\
        TEST_P(Add, Zero) { EXPECT_EQ(add(GetParam(), 0), GetParam()); }\n\
        INSTANTIATE_TEST_SUITE_P(Small, Add, testing::Values(1, 2));\n\
        TEST(Sub, One) {\n  EXPECT_EQ(sub(1, 1), 0);\n}\nTEST(Sub, DISABLED_Later) { FAIL(); }\n";
    let folder = Folder::new();
    folder.write("lab/tests/lab_test.cpp", tests);
    write_suite(&folder, "googletest", ("lab.h", right), &["Add.Zero", "Sub.*"]);
    check(&folder, &path, ("s.h", &right.replace("sub", "minus")), 1.0, &["'sub' was not declared"]);
}

#[test]
fn catch2_tests_may_have_any_name_and_sections() {
    let Some(path) = tools_with("/usr/include/catch2") else { return };
    let right = "int add(int a, int b) { return a + b; }\nint sub(int a, int b) { return a - b; }\n";
    let tests = "#include \"catch.hpp\"\nint add(int, int), sub(int, int);\n\
        TEST_CASE(\"adds, simply\", \"[a]\") { REQUIRE(add(1, 1) == 2); }\n\
        TEST_CASE(\"add() of zero\") { SECTION(\"left\") { REQUIRE(add(0, 1) == 1); } SECTION(\"right\") { REQUIRE(add(1, 0) == 1); } }\n\
        TEST_CASE(\"~Lab::operator[]\") { REQUIRE(add(0, 1) == 1); }\nTEST_CASE(\"-1\") { REQUIRE(sub(0, 1) == -1); }\n";
    let folder = Folder::new();
    folder.write("lab/tests/lab_test.cpp", tests);
    write_suite(&folder, "catch2", ("lab.cpp", right), &["adds, simply", "add() of zero", "~Lab::operator[]", "-1"]);
    let wrong = "int add(int a, int b) { return b ? a + b : 0; }\n";
    check(&folder, &path, ("s.cpp", wrong), 2.0, &["`add() of zero/right` failed", "does not define `sub(int, int)`"]);
}
