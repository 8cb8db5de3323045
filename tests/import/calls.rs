//! `.calls` cases.

use predicates::str::contains;

use crate::common::Folder;
use crate::{check, said, with_examples, write_lab};

const HASTE: &str = "[limits]\ncpu_seconds = 0.4\n";

#[test]
fn python_functions_are_compared_by_what_they_return_and_throw() {
    let folder = with_examples(&["functions"]);
    folder.command("test functions").assert().success();
    let right = folder.read("functions/lab.py");
    let check = |text: &str, total, words: &[&str]| check(&folder, "functions", ("s17.py", text), total, words);
    let nagging =
        "while True:\n    try:\n        n = int(input('n? '))\n        break\n    except:\n        print('again')\n";
    check(&format!("{nagging}{right}\nprint(half(n))\nhalf = half(3)\nraise SystemExit\n"), 10.0, &[]);
    check(&right.replace("self.items.append(item)", "self.items.append(item); return self"), 10.0, &[]);
    check(&right.replace("number / 2", "number * (0.7 - 0.2)"), 10.0, &[]);
    check(&right.replace("def half", "def Half"), 7.0, &["`half` was not found; you have `Half`"]);
    check(
        &right.replace("number / 2", "number // 2"),
        7.0,
        &["`half(7)` returned `3`. It should have returned `3.5`."],
    );
    check(
        &right.replace("return number / 2", "print(number / 2)"),
        7.0,
        &["it printed the answer but did not return it"],
    );
    check(
        &right.replace("return number / 2", "print('\\x1e0\\x1e=== returned', number / 2, '\\n1 returned 3.5')"),
        7.0,
        &[],
    );
    check(&right.replace("return number / 2", "print('here'); return number / 2"), 9.0, &["also prints `here`"]);
    check(
        &right.replace("numbers[0], numbers[-1]", "numbers[0], numbers.pop()"),
        7.0,
        &["`numbers` returned `[1, 2]`"],
    );
    check(
        &right.replace("numbers[-1]", "numbers[2]"),
        7.0,
        &["threw `IndexError: list index out of range` at s17.py:9"],
    );
    check(&right.replace("return self.items.pop()", "return (self.items or [0]).pop()"), 6.0, &["thrown `IndexError`"]);
    assert!(said(folder.command("play functions functions/lab.py half")).contains("half(7)\n  returned 3.5"));
}

#[test]
fn calls_are_reviewed_audited_and_published_like_any_case() {
    let folder = Folder::new();
    write_lab(
        &folder,
        ("lab.py", "def half(n):\n    return n / 2 if n > 0 else 0\n"),
        &[("half.calls", "half(7)\r\n\r\n")],
    );
    folder.command("record lab").assert().success();
    folder.command("audit lab").assert().code(1).stdout(contains("lab.py:2"));
    folder.write("lab/cases/half.hidden.calls", "half(-8641)\nmax(1, 2)\n");
    folder.write("lab/lab.py", folder.read("lab/lab.py") + "def max(a, b):\n    return b\n");
    folder.command("record lab").assert().success();
    let feedback = check(&folder, "lab", ("s.py", "def half(n):\n    return max(n / 2, 0)\n"), 0.0, &[]);
    assert!(!feedback.contains("8641"), "{feedback}");
    std::fs::remove_file(folder.path().join("lab/cases/half.hidden.calls")).unwrap();
    folder.command("publish lab --out copy").assert().success();
    folder.command("check copy lab/lab.py").assert().success();
    folder.write("lab/lab.py", "def half(n):\n    return n // 2\n");
    folder
        .command("test lab")
        .assert()
        .code(1)
        .stdout(contains("expected `returned 3.5`, but the new run has `returned 3`"));
    folder.write("lab/lab.py", "def half(n):\n    return object()\n");
    folder.command("record lab").assert().code(2).stderr(contains("<object> in step 1, which cannot be compared"));
    folder.write("lab/lab.py", "def halve(n):\n    return 1\n");
    folder.command("record lab").assert().code(2).stderr(contains("`half` was not found; you have `halve`"));
}

#[test]
fn in_c_a_missing_crashing_or_endless_function_costs_only_its_own_calls() {
    let right = "#include <stdio.h>\ndouble half(int n) { return n / 2.0; }\nint twice(int n) { return 2 * n; }\n\
        void swap(int *a) { int t = a[0]; a[0] = a[1]; a[1] = t; }\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + n); }\n";
    let folder = Folder::new();
    let cases =
        [("both.calls", "half(7)\ntwice(4);\n"), ("swap.calls", "int a[] = {1, 2}\nswap(a)\na\n"), ("main.in", "4\n")];
    let text = write_lab(&folder, ("lab.c", right), &cases);
    folder.write("lab/assignment.toml", text.replace("[\"swap\"]", "[\"swap\"]\nhidden = true") + HASTE);
    folder.command("record lab").assert().success();
    assert!(folder.read("lab/snapshots/swap.snap").contains("=== returned [2, 1]"));
    let check = |text: &str, total, words: &[&str]| check(&folder, "lab", ("s 17.c", text), total, words);
    check(&right.replace("double half", "static float half"), 30.0, &[]);
    check(&right.replace("half", "Half"), 25.0, &["`half` was not found; you have `Half`"]);
    check(&right.replace("{ return n / 2.0; }", ";"), 25.0, &["`half` was not found"]);
    check(&right.replace("return n / 2.0;", "return *(int *)0;"), 25.0, &["`half(7)` crashed"]);
    check(&right.replace("return n / 2.0;", "for (;;);"), 25.0, &["`half(7)` ran out of time"]);
    check(&right.replace("half(int n)", "half(int n, int m)"), 25.0, &["`half(7)` does not compile with your code"]);
    check(right.split("int main").next().unwrap(), 20.0, &["the whole program could not be built"]);
    let broken = check(&right.replace("2 * n;", "2 * n").replace("swap", "swop"), 0.0, &["s 17.c:3"]);
    assert!(!broken.contains("{1, 2}") && !broken.contains("framegrade-calls"), "{broken}");
}

#[test]
fn cpp_containers_objects_and_exceptions_are_values() {
    let right = "#include <map>\n#include <stdexcept>\n#include <string>\n#include <vector>\nusing namespace std;\n\
        vector<int> ends(const vector<int> &v) { return {v.at(0), v.back()}; }\n\
        struct Tally { map<string, int> all; void add(string word) { all[word]++; } };\n";
    let folder = Folder::new();
    let tally = "Tally t\nt.add(\"b\")\nt.add(\"a\")\nt.all\n";
    write_lab(&folder, ("lab.cpp", right), &[("ends.calls", "ends({4, 5, 6})\nends({})\n"), ("tally.calls", tally)]);
    folder.command("record lab").assert().success().stdout(contains("threw std::out_of_range"));
    assert!(folder.read("lab/snapshots/tally.snap").contains(r#"=== returned {"a": 1, "b": 1}"#));
    let other =
        right.replace("map", "unordered_map").replace("v.back()", "v[1]") + "int main() { return missing(); }\n";
    check(&folder, "lab", ("s.cpp", &other), 10.0, &["returned `[4, 5]`", "`main` was left out"]);
}

#[test]
fn java_methods_are_called_in_any_package() {
    let right = "public class Lab {\n static double half(int n) { return n / 2.0; }\n\
        static int[] ends(int[] a) { return new int[] {a[0], a[a.length - 1]}; }\n\
        static void greet(String name) { System.out.println(\"Hi \" + name); }\n}\n";
    let folder = Folder::new();
    let calls = "Lab.half(7)\nLab.ends(new int[] {4, 5, 6})\ngreet(\"Ada\")\nLab.ends(null)\n";
    write_lab(&folder, ("Lab.java", right), &[("all.calls", calls)]);
    folder.command("record lab").assert().success();
    let other = format!(
        "package lab1;\n{}",
        right.replace("half", "halve").replace("Lab {", "Lab { static { System.out.print(1); }")
    );
    check(&folder, "lab", ("s.java", &other), 7.5, &["`half` was not found; you have `halve`"]);
}
