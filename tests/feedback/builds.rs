//! A program that does not build is shown the right line, in plain words.

use predicates::str::contains;

use crate::*;

const C: &str = "#include <stdio.h>\nint main() {\n    int n;\n    printf(\"N: \");\n    scanf(\"%d\", &n);\n    \
    if (n) {\n        n *= 2;\n    }\n    printf(\"%d\\n\", n);\n}\n";

#[test]
fn the_line_is_the_one_to_change_and_not_the_one_where_the_compiler_stumbled() {
    let folder = lab(("ref.py", DOUBLE), "feedback.tries = 0", &["4"]);
    let programs = [
        ("a.c", C.replace("int n;", "int n = 0"), "a.c:3: A declaration in this line does not end"),
        ("b.c", C.replace("    }\n", ""), "b.c:7: A `{` is never closed"),
        ("c.c", C.replace("n *=", "number *="), "c.c:7: `number` is used here, but it is not declared"),
        ("d.c", C.replace("scanf", "scan"), "d.c:5: `scan` is called here, but it is defined nowhere"),
        ("h.c", C.replace("    }\n", "    } else (n < 0) {\n    }\n"), "h.c:8: An `else` has no condition"),
        ("i.c", C.replace("if (n)", "for (n = 0, n < 1, n++)"), "i.c:6: A `for` has three parts"),
        (
            "j.c",
            C.replace("(n) {", "(n)").replace("    printf(\"%d\\n\", n);", "    return n;"),
            "j.c:8: By the indentation",
        ),
        ("k.c", "int twice(int n) { return 2 * n; }".into(), "has no function `main`"),
        ("l.py", "def main():\n\n".into(), "l.py:1: This line ends in `:`"),
        ("e.py", "n = 1\nif n > 0\n    print(n)".into(), "e.py:2: A `:` is missing"),
        ("f.js", "let n = 1;\nlet n = 2;".into(), "f.js:2: `n` is declared a second time"),
        (
            "g.java",
            "class Main { public static void main(String[] a) {\nstring s; } }".into(),
            "g.java:2: The class `string`",
        ),
    ];
    for (name, source, told) in programs {
        folder
            .write(name, source)
            .command("check lab")
            .arg(name)
            .envs(DIAGNOSE.to_vec())
            .assert()
            .code(1)
            .stdout(contains(told));
    }
}

#[test]
fn the_words_fit_the_mistake_where_the_compilers_own_mislead() {
    let programs = [
        (C.replace("&n", "%n"), "5: In `scanf`, a variable needs `&`"),
        (C.replace("(n) {", "(n and n) {"), "6: C does not know the word `and`"),
        (C.replace("n *= 2;", "n *= 2;4"), "7: The `4` in this line belongs to no statement"),
        (C.replace("int n;", "int n,\n    n = 0;"), "3: This declaration ends in `,`"),
        (C.replace("int n;", "int n, 2n;"), "3: `2n` cannot be a name"),
        (C.replace("n *= 2;", "if (n)"), "7: The code here is not finished"),
        (format!("#include MAX 9\n{C}"), "1: `#include` brings in a header"),
        ("int main()\n\n".into(), "1: The file ends before this function has a body"),
    ];
    let python = [
        ("if 1:\n    pass\nelse 2 > 1:\n    pass".into(), "3: An `else` has no condition"),
        ("if 1:\n    pass\nelse if 2:\n    pass".into(), "3: Python writes `else if` as one word"),
    ];
    let folder = lab(("ref.py", DOUBLE), "feedback.tries = 0", &["4"]);
    for (name, (source, told)) in programs.map(|it| ("a.c", it)).into_iter().chain(python.map(|it| ("a.py", it))) {
        let mut check = folder.write(name, source).command("check lab");
        check.arg(name).envs(DIAGNOSE.to_vec()).assert().stdout(contains(format!("{name}:{told}")));
    }
}

#[test]
fn pasted_characters_are_all_mended_at_once() {
    let curly = C.replace("\"N: \"", "“N: ”").replace("    ", "\u{a0} ").replace("n);\n}", "n); // it’s done\n}");
    let programs = [
        ("a.c", &*format!("`{C}`")),
        ("b.cpp", &format!("```cpp\n{C}```\n")),
        ("c.c", &curly),
        ("d.py", "n = int(input(‘N: ’))\nprint(n + n – 0)\u{200b}"),
    ];
    let folder = lab(("ref.py", DOUBLE), "", &["4"]);
    for result in grade(&folder, DIAGNOSE, &programs) {
        let repair = result.repair.unwrap_or_else(|| panic!("{} has no repair", result.id));
        assert!(
            repair.score.to_f64() == 10.0 && repair.edits.iter().all(|edit| edit.what == "pasted character"),
            "{repair:?}"
        );
        assert!(repair.edits.iter().all(|edit| edit.before.contains("it’s") == edit.after.contains("it’s")));
    }
    assert!(folder.read("out/feedback/a.html").contains("Line 1: This line has backticks"));
    assert!(folder.read("out/feedback/c.html").contains("Line 3: This line has an invisible character (U+00A0)"));
}
