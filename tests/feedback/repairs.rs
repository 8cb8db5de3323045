//! Small edits that were run and score higher.

use predicates::prelude::*;
use predicates::str::contains;

use crate::*;

const SUM: &str = "n = int(input())\nprint('Sum:', n * (n + 1) // 2)\nprint(f'{(n + 1) / 2:.1f}')";
const RIGHT: &str = r#"#include <stdio.h>
int main() {
    int n, sum = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) sum += i;
    if (n == 0) sum = 0;
    printf("Sum: %d\n", sum);
    printf("%.1f\n", (n + 1) / 2.0);
}
"#;

/// For each program: its own score, the repaired one, and each edit's line and kind.
fn repairs(folder: &Folder, programs: &[(&str, &str)]) -> Vec<String> {
    let told = |result: &Submission| {
        let Some(repair) = &result.repair else { return "none".into() };
        let edits: Vec<String> = repair.edits.iter().map(|edit| format!("{} {}", edit.line, edit.what)).collect();
        format!("{} to {}: {}", result.score.unwrap(), repair.score, edits.join(", "))
    };
    grade(folder, DIAGNOSE, programs).iter().map(told).collect()
}

#[test]
fn in_c() {
    let with = |right, wrong| RIGHT.replace(right, wrong);
    let folder = lab(("ref.py", SUM), "", &["4", "7"]);
    let found = repairs(
        &folder,
        &[
            ("a.c", &with("<=", "<")),
            ("b.c", &with("&n);", "&n)")),
            ("c.c", &with("n == 0", "n = 0")),
            ("d.c", &with("2.0", "2")),
            ("e.c", &with("Sum", "Total").replace("sum = 0;\n    scanf", "sum = 1;\n    scanf")),
            ("f.c", &with("&n);", "&n)").replace("<=", "<")),
            ("g.c", &with("\n}", "")),
            ("h.c", &with("int i = 1", "i = 1")),
            ("i.c", "int main() {}"),
            ("j.c", &with("int n,", "int unused[MOST], n,")),
            ("k.c", &with("int n, sum = 0;", "int n, sum,\n    sum = 0;")),
            ("l.c", &with("sum += i", "sum = max(sum, i)")),
        ],
    );
    let expected = [
        "0 to 10: 5 operator",
        "0 to 10: 4 semicolon",
        "0 to 10: 6 operator",
        "0 to 10: 8 division",
        "0 to 10: 3 initial value, 7 piece of text",
        "0 to 10: 4 semicolon, 5 operator",
        "0 to 10: 8 brace",
        "0 to 10: 2 declaration",
        "none",
        "0 to 10: 1 constant",
        "0 to 10: 3 semicolon",
        "none",
    ];
    assert_eq!(found, expected);
    let first = folder.read("out/results.json");
    std::fs::remove_dir_all(folder.path().join("out")).unwrap();
    grade(&folder, DIAGNOSE, &[]);
    assert_eq!(folder.read("out/results.json"), first);
}

#[test]
fn in_the_other_languages() {
    let java = r#"import java.util.*;
        class Main { public static void main(String[] a) { int n = new Scanner(System.in).nextInt(), sum = 0;
        for (int i = 1; i < n; i++) sum += i;
        System.out.println("Sum: " + sum + "\n" + (n + 1) / 2.0); } }"#;
    let cpp = "#include <iostream>\nint main() { int n; std::cin >> n;\n\
        std::cout << \"Sum: \" << n * (n + 1) / 2 << '\\n' << std::fixed << std::setprecision(1) << (n + 1) / 2.0; }";
    let found = repairs(
        &lab(("ref.py", SUM), "", &["4", "7"]),
        &[
            ("a.java", java),
            ("b.cpp", cpp),
            ("c.py", &SUM.replace("n * (n + 1) // 2", "sum(range(n))")),
            ("d.py", &SUM.replace("print('Sum", "if n\n print('Sum")),
        ],
    );
    assert_eq!(found, ["0 to 10: 3 operator", "0 to 10: 1 include", "0 to 10: 2 bound", "0 to 10: 2 colon"]);
}

#[test]
fn students_get_the_line_and_not_the_fix_unless_the_assignment_says_so() {
    let wrong = SUM.replace("n + 1) //", "n - 1) //");
    for (top, shown) in [("", false), ("feedback = { show_repair = true }", true)] {
        let folder = lab(("ref.py", SUM), top, &["4", "7"]);
        let told = contains("a.py:2: Look closely").and(contains("| print('Sum:', n * (n - 1) // 2)"));
        let said = folder
            .write("a.py", &wrong)
            .command("check lab a.py")
            .envs(DIAGNOSE.to_vec())
            .assert()
            .code(1)
            .stdout(told);
        assert_eq!(String::from_utf8_lossy(&said.get_output().stdout).contains("(n + 1) // 2"), shown);
        folder.command("check lab a.py --scores-only").envs(DIAGNOSE.to_vec()).assert().stdout(contains("a.py:").not());
    }
}

#[test]
fn hidden_cases_count_for_a_repair_and_tell_students_nothing() {
    let hidden = "[[item]]\nid = 'secret'\ntitle = 'Secret'\npoints = 5\nhidden = true\ncases = ['big']";
    let folder = lab(("ref.py", DOUBLE), "", &["4"]);
    let toml = folder.read("lab/assignment.toml");
    folder.write("lab/assignment.toml", format!("{toml}\n{hidden}")).write("lab/cases/big.in", "100");
    folder.command("record lab").assert().success();
    let program = "n = int(input('N: '))\nprint(2 * n if n < 100 else 1 // 0)";
    assert_eq!(repairs(&folder, &[("a.py", program)]), ["10 to 15: 2 operator"]);
    folder.command("check lab class/a.py").envs(DIAGNOSE.to_vec()).assert().stdout(contains("a.py").not());
}

#[test]
fn of_a_function_that_is_called() {
    let right =
        "def count(all, x):\n    n = 0\n    for one in all:\n        if one <= x:\n            n += 1\n    return n\n";
    let folder = Folder::new();
    let toml = "format = 2\nname = 'lab'\nreference.source = 'ref.py'\n[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['c']";
    folder
        .write("lab/assignment.toml", toml)
        .write("lab/ref.py", right)
        .write("lab/cases/c.calls", "count([1, 2, 3], 2)\ncount([4], 4)\n");
    folder.command("record lab").assert().success();
    assert_eq!(repairs(&folder, &[("a.py", &right.replace("<=", "<"))]), ["0 to 10: 4 operator"]);
    assert_eq!(folder.results("out").submissions[0].mistakes[0].place.as_ref().unwrap().line, Some(4));
}

#[test]
fn where_the_output_is_compared_as_a_whole() {
    let folder = lab(("ref.py", SUM), "run = { batch = true, end_input = true }", &["4\n", "7\n"]);
    let wrong = SUM.replace("input()", "input('Number? ')").replace("/ 2:", "// 2:");
    assert_eq!(repairs(&folder, &[("a.py", &wrong)]), ["5 to 10: 3 operator"]);
    assert_eq!(folder.results("out").submissions[0].mistakes[0].place.as_ref().unwrap().line, Some(3));
}

#[test]
fn of_a_failed_build_that_also_waits_for_a_grade_by_hand() {
    let folder =
        lab(("ref.py", SUM), "[[item]]\nid = 'style'\ntitle = 'Style'\npoints = 5\nby_hand = true", &["4", "7"]);
    assert_eq!(repairs(&folder, &[("a.c", &RIGHT.replace("&n);", "&n)"))]), ["0 to 10: 4 semicolon"]);
}

#[test]
fn an_edit_that_mends_nothing_wholly_is_looked_for_only_where_it_counts() {
    let folder = lab(("ref.py", "n = int(input())\nprint(n * n)"), "", &["2", "5", "9"]);
    let wrong = "n = int(input())\nprint(n - n)";
    assert_eq!(repairs(&folder, &[("a.py", wrong)]), ["none"]);
    folder.write("policy.toml", "format = 1\n[[repair]]\nstudent = 'a'\npenalty = 0");
    folder.command("grade lab class --out out --policy policy.toml").envs(DIAGNOSE.to_vec()).assert().success();
    assert!(folder.results("out").submissions[0].score.is_some_and(|score| score.to_f64() > 3.0));
}
