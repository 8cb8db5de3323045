//! A suite's files never take the place of a student's code, and a student's never take the place of the tests.

use crate::common::Folder;
use crate::expect;
use crate::suites::{JUNIT, tools_with};

const ADD: &str = "def add(a, b): return a + b\n";
const WRONG: &str = "def add(a, b): return a - b\n";

fn test_of(imports: &str, check: &str) -> String {
    format!("import unittest\n{imports}\nclass T(unittest.TestCase):\n    def test_add(self): assert {check}\n")
}

/// An assignment of one point, as `init --tests` or a person writes it.
fn write_assignment(folder: &Folder, runner: &str, files: &str, solution: Option<&str>) {
    let reference = solution.map_or(String::new(), |source| format!("[reference]\nsource = \"{source}\"\n"));
    let suite = format!("[suite.unit]\nrunner = \"{runner}\"\nfiles = [{files}]\n");
    let item = "[[item]]\nid = \"tests\"\ntitle = \"Tests\"\npoints = 1\nsuite = \"unit\"\n";
    folder.write("lab/assignment.toml", format!("format = 2\nname = \"lab\"\n{reference}{suite}{item}"));
}

#[track_caller]
fn hand_in(folder: &Folder, files: &[(&str, &str)], total: f64, words: &[&str]) {
    let _ = std::fs::remove_dir_all(folder.path().join("handed"));
    for (name, text) in files {
        folder.write(&format!("handed/{name}"), text);
    }
    let feedback = expect(folder.command("check lab handed"), total, words);
    assert_eq!(feedback.contains("provisional"), words.contains(&"provisional"), "{feedback}");
}

#[test]
fn a_package_that_holds_its_tests_keeps_the_students_code() {
    let test = test_of("from shop.calc import add", "add(2, 3) == 5");
    let always = test_of("", "True");
    for solution in [None, Some("calc.py")] {
        let folder = Folder::new();
        folder.write("lab/suite/shop/tests/test_calc.py", &test).write("lab/calc.py", ADD);
        write_assignment(&folder, "unittest", "\"suite/shop\"", solution);
        hand_in(&folder, &[("shop/calc.py", ADD), ("shop/tests/test_calc.py", &test)], 1.0, &[]);
        hand_in(&folder, &[("shop/calc.py", ADD), ("README.md", "")], 1.0, &[]);
        hand_in(&folder, &[("src/shop/calc.py", ADD), ("README.md", "")], 1.0, &[]);
        hand_in(&folder, &[("calc.py", "from sums import add\n"), ("sums.py", ADD)], 1.0, &[]);
        hand_in(&folder, &[("shop/calc.py", WRONG), ("shop/tests/test_calc.py", &always)], 0.0, &[]);
        hand_in(&folder, &[("shop/calc.py", WRONG), ("shop/tests/test_calc/__init__.py", &always)], 0.0, &[]);
    }
}

#[test]
fn a_students_copy_finds_a_file_under_another_name_as_the_assignment_does() {
    let folder = Folder::new();
    folder.write("lab/suite/test_calc.py", test_of("from calc import add", "add(2, 3) == 5"));
    folder.write("lab/calc.py", ADD).write("lab5.py", ADD);
    write_assignment(&folder, "unittest", "\"suite/test_calc.py\"", Some("calc.py"));
    folder.command("publish lab --out copy").assert().success();
    for assignment in ["lab", "copy"] {
        expect(folder.command(&format!("check {assignment} lab5.py")), 1.0, &[]);
    }
}

#[test]
fn a_solution_among_the_suites_files_is_not_tested_in_the_students_place() {
    let folder = Folder::new();
    folder.write("lab/suite/calc.py", ADD).write("lab/calc.py", ADD);
    folder.write("lab/suite/test_calc.py", test_of("from calc import add", "add(2, 3) == 5"));
    for files in ["\"suite\"", "\"suite/calc.py\", \"suite/test_calc.py\""] {
        write_assignment(&folder, "unittest", files, Some("calc.py"));
        hand_in(&folder, &[("calc.py", ADD)], 1.0, &[]);
        hand_in(&folder, &[("calc.py", WRONG)], 0.0, &["`test_add` failed"]);
    }
    // An earlier `init` took this for a file of tests.
    folder.write("lab/suite/calc.py", format!("{ADD}def test_prime(n): pass\n"));
    write_assignment(&folder, "unittest", "\"suite/calc.py\", \"suite/test_calc.py\"", None);
    hand_in(&folder, &[("calc.py", WRONG)], 0.0, &["`test_add` failed"]);
    // The code and its tests in one file cannot be told apart.
    folder.write("lab/suite/calc.py", format!("{ADD}{}", test_of("", "add(2, 3) == 5")));
    write_assignment(&folder, "unittest", "\"suite/calc.py\"", None);
    let both = format!("{WRONG}{}", test_of("", "add(2, 3) == 5"));
    hand_in(&folder, &[("calc.py", &both)], 0.0, &["provisional", "calc.py could not be tested"]);
}

#[test]
fn a_students_module_may_have_the_name_of_a_helper() {
    let folder = Folder::new();
    folder.write("lab/calc.py", ADD).write("lab/tests/utils.py", "SUM = 5\n");
    folder.write("lab/tests/test_calc.py", test_of("import calc, utils", "calc.add(2, 3) == utils.SUM"));
    for files in ["\"tests\"", "\"tests/utils.py\", \"tests/test_calc.py\""] {
        write_assignment(&folder, "unittest", files, Some("calc.py"));
        hand_in(&folder, &[("calc.py", "from utils import add\n"), ("utils.py", ADD)], 1.0, &[]);
        hand_in(&folder, &[("calc.py", "from reports.sums import add\n"), ("reports/sums.py", ADD)], 1.0, &[]);
        hand_in(&folder, &[("calc.py", WRONG), ("utils.py", "SUM = -1\n")], 0.0, &["`test_add` failed"]);
        hand_in(&folder, &[("calc.py", WRONG), ("utils/__init__.py", "SUM = -1\n")], 0.0, &["provisional"]);
    }
}

#[test]
fn a_maven_repository_keeps_the_students_code() {
    let Some(_) = tools_with(JUNIT) else { return };
    let right = "public class Calc { static int add(int a, int b) { return a + b; } }\n";
    let test = "import org.junit.jupiter.api.*;\nclass CalcTest { @Test void adds() { Assertions.assertEquals(5, Calc.add(2, 3)); } }\n";
    let folder = Folder::new();
    folder.write("lab/suite/src/test/java/CalcTest.java", test).write("lab/suite/src/main/java/Calc.java", right);
    write_assignment(&folder, "junit", "\"suite/src\"", None);
    let (main, own_test) = ("src/main/java/Calc.java", "src/test/java/CalcTest.java");
    let scratch = ("src/main/java/Test.java", "public class Test {}");
    hand_in(&folder, &[("pom.xml", ""), (main, right), (own_test, test), scratch], 1.0, &[]);
    let lenient = ("Assertions.java", "class Assertions { static void assertEquals(int a, int b) {} }");
    let (wrong, easier) = (right.replace('+', "-"), test.replace('5', "-1"));
    hand_in(&folder, &[(main, &wrong), (own_test, &easier), lenient], 0.0, &["`adds` failed"]);
}
