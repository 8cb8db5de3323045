//! One lab, written as every kind of assignment and in every language, with a visible item and a hidden one. In each
//! item the solution earns everything, an empty program nothing, and breaking any one function or branch costs points.
//!
//! A solution in `samples/` marks each place to break as `«right|wrong»`.

use framegrade::internal::results::{Points, Status};
use framegrade::internal::testing::can_run;
use regex::{Captures, Regex};

use crate::common::Folder;

struct Language {
    file: &'static str,
    solution: &'static str,
    empty: &'static str,
    /// What stands before a function's name in a call; `None` if the language has no calls.
    call_prefix: Option<&'static str>,
    suite: Option<Suite>,
}

/// A file of unit tests. In `test`, NAME stands for its name and CONDITION for what must hold.
struct Suite {
    runner: &'static str,
    file: &'static str,
    head: &'static str,
    test: &'static str,
    tail: &'static str,
}

const PYTHON: Language = Language {
    file: "lab.py",
    solution: include_str!("samples/lab.py"),
    empty: "x = 1\n",
    call_prefix: Some(""),
    suite: Some(Suite {
        runner: "unittest",
        file: "test_lab.py",
        head: "import unittest\nfrom lab import *\nclass LabTest(unittest.TestCase):\n",
        test: "    def NAME(self): self.assertTrue(CONDITION)\n",
        tail: "",
    }),
};

const C: Language = Language {
    file: "lab.c",
    solution: include_str!("samples/lab.c"),
    empty: "int main(void) { return 0; }\n",
    call_prefix: Some(""),
    suite: None,
};

const CPP: Language = Language { file: "lab.cpp", solution: include_str!("samples/lab.cpp"), ..C };

const GOOGLETEST: Suite = Suite {
    runner: "googletest",
    file: "lab_test.cpp",
    head: "#include <gtest/gtest.h>\nint distance(int, int);\nint product(int, int);\nbool is_even(int);\n",
    test: "TEST(Lab, NAME) { EXPECT_TRUE(CONDITION); }\n",
    tail: "",
};

const JAVA: Language = Language {
    file: "Lab.java",
    solution: include_str!("samples/Lab.java"),
    empty: "public class Lab { public static void main(String[] arguments) {} }\n",
    call_prefix: Some("Lab."),
    suite: None,
};

const JUNIT: Suite = Suite {
    runner: "junit",
    file: "LabTest.java",
    head: "import org.junit.jupiter.api.*;\nclass LabTest {\n",
    test: "@Test void NAME() { Assertions.assertTrue(CONDITION); }\n",
    tail: "}\n",
};

const JAVASCRIPT: Language = Language {
    file: "lab.js",
    solution: include_str!("samples/lab.js"),
    empty: "const x = 1;\n",
    call_prefix: Some(""),
    suite: None,
};

const RUST: Language = Language {
    file: "lab.rs",
    solution: include_str!("samples/lab.rs"),
    empty: "fn main() {}\n",
    call_prefix: None,
    suite: None,
};

/// Each item has a case for either branch of `distance`, and for an even and an odd first number.
const ITEMS: [(&str, [(i32, i32); 2]); 2] = [("visible", [(7, 3), (2, 9)]), ("hidden", [(16, 4), (5, 22)])];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Typed,
    TypedInFormat1,
    Batch,
    Imported,
    Dialogue,
    Referee,
    Calls,
    Suite,
}

fn case_name(item: &str, (a, b): (i32, i32)) -> String {
    format!("{item}_{a}_{b}")
}

fn results((a, b): (i32, i32)) -> (i32, i32, &'static str) {
    ((a - b).abs(), a * b, if a % 2 == 0 { "Even" } else { "Odd" })
}

impl Kind {
    /// The keys and tables of `assignment.toml` that come before the items.
    fn settings(self, language: &Language) -> String {
        match (self, &language.suite) {
            (Self::Batch, _) => "run = { batch = true }".into(),
            (Self::Referee, _) => "referee = { source = 'referee.py' }".into(),
            (Self::Dialogue, _) => "[[dialogue.input]]\nname = 'numbers'\nabout = 'two numbers'\n\
                field = [{ name = 'a', words = 'first' }, { name = 'b', words = 'second' }]"
                .into(),
            (Self::Suite, Some(suite)) => {
                format!("suite.unit = {{ runner = '{}', files = ['{}'] }}", suite.runner, suite.file)
            }
            _ => String::new(),
        }
    }

    /// The keys of an item that say what it checks.
    fn checks(self, item: &str, pairs: [(i32, i32); 2]) -> String {
        let names = pairs.map(|pair| case_name(item, pair));
        let says = |(pair, name): (&(i32, i32), &String)| {
            let (distance, product, parity) = results(*pair);
            [format!(r"distance\W+{distance}\b"), format!(r"product\W+{product}\b"), parity.to_lowercase()].map(|words| {
                let id = format!("{name}-{}", &words[..3]);
                format!("{{ id = '{id}', title = '{id}', points = 2, cases = ['{name}'], meaning = 'says', words = '{words}' }}")
            })
        };
        match self {
            Self::Suite => format!("suite = 'unit'\ntests = {:?}", names.map(|name| format!("test_{name}"))),
            Self::Referee => {
                format!(
                    "criterion = [{{ id = 'right', title = 'Right', points = 12, check = 'right', cases = {names:?} }}]"
                )
            }
            Self::Dialogue => {
                format!("criterion = [{}]", pairs.iter().zip(&names).flat_map(says).collect::<Vec<_>>().join(", "))
            }
            _ => format!("cases = {names:?}"),
        }
    }

    /// Makes the assignment `lab`, ready to grade.
    fn write(self, folder: &Folder, language: &Language, solution: &str) {
        let (file, lab) = (language.file, language.call_prefix.unwrap_or_default());
        let mut unit_tests = String::new();
        for (item, pair @ (a, b)) in ITEMS.iter().flat_map(|(item, pairs)| pairs.map(|pair| (item, pair))) {
            let (name, (distance, product, parity)) = (case_name(item, pair), results(pair));
            let calls =
                [format!("{lab}distance({a}, {b})"), format!("{lab}product({a}, {b})"), format!("{lab}is_even({a})")];
            match (self, &language.suite) {
                (Self::Imported, _) => {
                    let output = format!("Distance: {distance}\nProduct: {product}\n{parity}\n");
                    folder.write(&format!("tests/{name}.out"), output);
                    folder.write(&format!("tests/{name}.in"), format!("{a}\n{b}\n"));
                }
                (Self::Suite, Some(suite)) => {
                    let [got_distance, got_product, even] = &calls;
                    let even = format!("{even} == ({a} % 2 == 0)");
                    let condition = format!("({got_distance} == {distance}) & ({got_product} == {product}) & ({even})");
                    unit_tests += &suite.test.replace("NAME", &format!("test_{name}")).replace("CONDITION", &condition);
                }
                (Self::Calls, _) => _ = folder.write(&format!("lab/cases/{name}.calls"), calls.join("\n")),
                (Self::Dialogue, _) => _ = folder.write(&format!("lab/cases/{name}.in"), format!("numbers {a} {b}\n")),
                _ => _ = folder.write(&format!("lab/cases/{name}.in"), format!("{a}\n{b}\n")),
            }
        }
        if self == Self::Imported {
            folder
                .write(file, solution)
                .command(&format!("init lab --tests tests --solution {file}"))
                .assert()
                .success();
            return;
        }
        let format = if self == Self::TypedInFormat1 { 1 } else { 2 };
        let mut text =
            format!("format = {format}\nname = 'lab'\nreference.source = '{file}'\n{}\n", self.settings(language));
        for (item, pairs) in ITEMS {
            let (hidden, checks) = (item == "hidden", self.checks(item, pairs));
            text += &format!("[[item]]\nid = '{item}'\ntitle = '{item}'\npoints = 12\nhidden = {hidden}\n{checks}\n");
        }
        folder.write("lab/assignment.toml", text).write(&format!("lab/{file}"), solution);
        folder.write("lab/referee.py", include_str!("referee.py"));
        match (self, &language.suite) {
            (Self::Suite, Some(suite)) => {
                folder.write(&format!("lab/{}", suite.file), [suite.head, &unit_tests, suite.tail].concat());
            }
            _ => _ = folder.command("record lab").assert().success(),
        }
    }
}

/// The marked solution with its place number `broken` wrong, and all others right.
fn program(marked: &str, broken: Option<usize>) -> String {
    let mut places = 0..;
    let choose = |found: &Captures| found[if places.next() == broken { 2 } else { 1 }].to_owned();
    Regex::new(r"«(.*?)\|(.*?)»").unwrap().replace_all(marked, choose).into_owned()
}

fn assert_invariants(language: &Language, kind: Kind) {
    let (folder, solution) = (Folder::new(), program(language.solution, None));
    kind.write(&folder, language, &solution);
    let hand_in = |id: &str, text: &str| _ = folder.write(&format!("class/{id}/{}", language.file), text);
    hand_in("solution", &solution);
    hand_in("empty", language.empty);
    let places = language.solution.matches('«').count();
    (0..places).for_each(|place| hand_in(&format!("broken-{place}"), &program(language.solution, Some(place))));
    let graded = folder.command("grade lab class --out out").assert().success();
    assert!(!String::from_utf8_lossy(&graded.get_output().stderr).contains("does nothing"), "{kind:?}");

    let results = folder.results("out");
    assert_eq!(results.rubric.iter().map(|item| item.hidden).collect::<Vec<_>>(), [false, true], "{kind:?}");
    assert_eq!((places, results.submissions.len()), (4, 6));
    for result in &results.submissions {
        let context = format!("{} as {kind:?}: {result:#?}", language.file);
        for item in &result.items {
            let score = item.score.unwrap();
            let holds = match result.id.as_str() {
                "solution" => score == item.max_score && result.status == Status::Graded,
                "empty" => score == Points::ZERO,
                _ => score < item.max_score && result.status != Status::BuildFailed,
            };
            assert!(holds, "{context}");
        }
    }
}

fn assert_every_kind(language: &Language) {
    let at_the_console =
        [Kind::Typed, Kind::TypedInFormat1, Kind::Batch, Kind::Imported, Kind::Dialogue, Kind::Referee];
    let of_functions = [language.call_prefix.map(|_| Kind::Calls), language.suite.as_ref().map(|_| Kind::Suite)];
    at_the_console
        .into_iter()
        .chain(of_functions.into_iter().flatten())
        .for_each(|kind| assert_invariants(language, kind));
}

#[test]
fn in_python() {
    assert_every_kind(&PYTHON);
}

#[test]
fn in_c() {
    assert_every_kind(&C);
}

#[test]
fn in_cpp() {
    assert_every_kind(&CPP);
}

#[test]
fn in_java() {
    assert_every_kind(&JAVA);
}

#[test]
fn in_javascript() {
    assert_every_kind(&JAVASCRIPT);
}

#[test]
fn in_rust() {
    assert_every_kind(&RUST);
}

#[test]
fn with_googletest() {
    if can_run(std::fs::exists("/usr/include/gtest").unwrap(), "GoogleTest") {
        assert_invariants(&Language { suite: Some(GOOGLETEST), ..CPP }, Kind::Suite);
    }
}

#[test]
fn with_junit() {
    if can_run(std::fs::exists("/usr/share/java/junit-platform-console-standalone.jar").unwrap(), "JUnit 5") {
        assert_invariants(&Language { suite: Some(JUNIT), ..JAVA }, Kind::Suite);
    }
}
