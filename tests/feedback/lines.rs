//! The line behind a mistake, in each language.

use predicates::prelude::*;
use predicates::str::contains;

use crate::*;

/// `FILE:LINE: MESSAGE` of each program's first mistake.
fn places(programs: &[(&str, &str)]) -> Vec<String> {
    let results = grade(&lab(("ref.py", DOUBLE), "feedback = { tries = 0 }", &["4"]), DIAGNOSE, programs);
    assert!(results.iter().all(|result| result.repair.is_none()));
    let place = |result: &Submission| {
        let place = result.mistakes[0].place.clone().unwrap_or_else(|| panic!("{result:#?}"));
        let line = place.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", place.file.unwrap(), place.message)
    };
    results.iter().map(place).collect()
}

const LOOP: &str = "This loop never ends: look at its condition, and at what should make it false.";

#[test]
fn in_c_and_cpp() {
    let c = |middle: &str| {
        format!(
            "#include <stdio.h>\nint twice(int n) {{ for (int i = 0; i < 1; i++) n *= 2; return n; }}\nint main() {{\n\
             int n, *p = 0, a[4]; printf(\"N: \"); scanf(\"%d\", &n);\n{middle}\nprintf(\"%d\\n\", twice(n));\n}}"
        )
    };
    let found = places(&[
        ("a.c", &c("printf(\"debug %d\\n\", twice(n));")),
        ("b.c", &c("for (int i = 0; i < 2; i++)\nwhile (n)\nprintf(\"%d\", twice(1));")),
        ("c.c", &c("a[n] = 1;\n*p = 1;")),
        ("d.c", &c("\nn /= n - 4;")),
        (
            "e.c",
            &c("int deeper(int);\ndeeper(1);")
                .replace("int main", "int deeper(int n) { return deeper(n) + 1; } int main"),
        ),
        (
            "f.cpp",
            "#include <iostream>\n#include <vector>\nint main() { int n; std::vector<int> v(4);\n\
            std::cout << \"N: \"; std::cin >> n;\nstd::cout << v.at(n);\n}",
        ),
    ]);
    let expected = [
        "a.c:5: This line prints `debug 8`, which is not asked for.",
        &format!("b.c:6: {LOOP}"),
        "c.c:5: This line uses index 4 of an array of 4.",
        "d.c:6: This line divides by zero.",
        "e.c: The function `deeper` calls itself for ever. Each call must come nearer to a case in which it stops.",
        "f.cpp:5: This line uses index 4 of a vector of 4.",
    ];
    assert_eq!(found, expected);
}

#[test]
fn in_python() {
    let found = places(&[
        ("a.py", "def twice(n):\n    return 2 * n\nn = int(input('N: '))\nprint('debug', twice(n))\nprint(twice(n))"),
        ("b.py", "n = int(input('N: '))\nwhile True:\n    try:\n        print(n)\n    except:\n        pass"),
        ("c.py", "import json\ndef read(text):\n    return json.loads(text)\nread(input('N: ') + ',')"),
        ("d.py", "n = int(input('N: '))\nall = [0] * 4\nprint(all[n])"),
        ("e.py", "n = int(input('N: '))\nraise SystemError"),
    ]);
    assert_eq!(found[..2], ["a.py:4: This line prints `debug 8`, which is not asked for.", &format!("b.py:2: {LOOP}")]);
    assert!(found[2].starts_with("c.py:3: This line stops with `JSONDecodeError"), "{found:?}");
    assert!(found[3].starts_with("d.py:3: This line uses") && found[3].contains("index"), "{found:?}");
    assert_eq!(found[4], "e.py:2: This line stops with `SystemError`.");
}

#[test]
fn in_java() {
    let java = |middle: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{\nSystem.out.print(\"N: \");\n\
             int n = new java.util.Scanner(System.in).nextInt();\n{middle}\nSystem.out.println(2 * n); }} }}"
        )
    };
    let found = places(&[
        ("a.java", &java("n = (new int[4])[n];")),
        (
            "b.java",
            &java("while (n > 0) {\nSystem.out.println(\"\".repeat(1) + \"again and again and again and again\"); }"),
        ),
    ]);
    assert_eq!(found, ["a.java:4: This line uses index 4 of an array of 4.", &format!("b.java:4: {LOOP}")]);
}

#[test]
fn a_crash_heads_its_mistake_and_an_unset_variable_is_named() {
    let folder = lab(("ref.py", DOUBLE), "", &["4", "5"]);
    folder.write("crash.py", "\nprint(total)");
    folder.write(
        "unset.c",
        "#include <stdio.h>\nint main() { int n, sum; printf(\"N: \"); scanf(\"%d\", &n);\n\
        for (int i = 0; i < 2; i++) sum += n;\nprintf(\"%d\\n\", sum); }",
    );
    let told =
        contains("1. Your program crashes as it starts (-10)").and(contains("crash.py:2: This line uses `total`"));
    let jargon = predicate::str::is_match(r"(?i)criteri|\bframe\b|\bturn\b|\bcase\b").unwrap();
    folder.command("check lab crash.py").envs(DIAGNOSE.to_vec()).assert().stdout(told.and(jargon.not()));
    folder.command("check lab unset.c").assert().success().stdout(contains("unset.c:3: ").and(contains("uninitiali")));
}

#[test]
fn a_wrong_board_is_not_blamed_on_the_lines_that_draw_it() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/vexed/samples/no-gravity");
    let folder = Folder::new();
    folder.command("check vexed --out out").arg(sample).envs(DIAGNOSE.iter().copied()).assert().code(1);
    let mistakes = folder.results("out").submissions.remove(0).mistakes;
    assert!(!mistakes.is_empty() && mistakes.iter().all(|mistake| mistake.place.is_none()), "{mistakes:#?}");
}
