//! The line that is named is the cause, and a classic mistake is told by name.

use predicates::prelude::*;
use predicates::str::contains;

use crate::*;

/// Grades `programs` by their values. Gives `LINE: MESSAGE` for the first mistake of each, or `none`.
fn causes(reference: &str, top: &str, cases: &[&str], programs: &[(&str, &str)]) -> Vec<String> {
    let folder = lab(("ref.py", reference), top, cases);
    folder.write("lab/assignment.toml", folder.read("lab/assignment.toml").replace("format = 1", "format = 2"));
    let cause = |result: &Submission| match &result.mistakes.iter().find(|it| !it.is_wording()).expect(&result.id).place
    {
        Some(place) => format!("{}: {}", place.line.unwrap_or(0), place.message),
        None => "none".into(),
    };
    grade(&folder, DIAGNOSE, programs).iter().map(cause).collect()
}

#[track_caller]
fn assert_start_with(found: &[String], expected: &[&str]) {
    let all_fit =
        found.len() == expected.len() && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
    assert!(all_fit, "{found:#?}");
}

const NO_REPAIRS: &str = "feedback.tries = 0";
const MEAN: &str =
    "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += int(input())\nprint('Mean:', total / n)";
const SERIES: [&str; 3] = ["2\n3\n4", "3\n1\n5\n9", "2\n10\n15"];

#[test]
fn classic_mistakes_in_python() {
    let with = |right, wrong| MEAN.replace(right, wrong);
    let printing = with("print('Mean:', total / n)", "def mean():\n    print(total / n)\nprint('Mean:', mean() + 0)");
    let programs = [
        ("a.py", &*with("    total +=", "    total = 0\n    total +=")),
        ("b.py", &with("n = int(input())", "n = input()").replace("range(n)", "range(int(n))")),
        ("c.py", &with("total / n", "total // n")),
        ("d.py", &printing),
        ("e.py", &with("n = int(input())", "t = input()\nn = 2 if t == 2 else 1")),
    ];
    let expected = [
        "4: This line sets `total` back to its start",
        "1: `input()` always gives text",
        "5: `//` drops the fraction",
        "6: `mean` prints its answer but does not return it",
        "2: This line compares text with a number",
    ];
    assert_start_with(&causes(MEAN, "", &SERIES, &programs), &expected);
}

#[test]
fn classic_mistakes_in_c() {
    let right = "#include <stdio.h>\nint main() { int n, x = 0, total = 0;\nscanf(\"%d\", &n);\nfor (int i = 0; i < n; i++)\n\
        { scanf(\"%d\", &x); total += x; }\ndouble mean = total * 1.0 / n;\nprintf(\"Mean: %.1f\\n\", mean); }";
    let (whole, stray) = (right.replace(" * 1.0", ""), right.replace("i++)", "i++);"));
    let expected = ["6: This line divides two whole numbers", "4: The `;` right after this `for"];
    assert_start_with(&causes(MEAN, "", &SERIES, &[("a.c", &whole), ("b.c", &stray)]), &expected);
}

#[test]
fn classic_mistakes_in_java() {
    let reference = "n = int(input())\nprint('Result:', 2 * n if input() == 'double' else n + 1)";
    let java = |first: &str, test: &str| {
        format!(
            "class Main {{ public static void main(String[] a) {{ var in = new java.util.Scanner(System.in);\nint n = {first};\n\
             String word = in.nextLine();\nif ({test}) n *= 2; else n++;\nSystem.out.println(\"Result: \" + n); }} }}"
        )
    };
    let identity = java("Integer.parseInt(in.nextLine())", "word == \"double\"");
    let skipped = java("in.nextInt()", "word.equals(\"double\")");
    let found = causes(
        reference,
        NO_REPAIRS,
        &["4\ndouble", "7\nnext", "9\ndouble"],
        &[("a.java", &identity), ("b.java", &skipped)],
    );
    assert_start_with(&found, &["4: `==` asks whether two strings", "3: `nextInt()` in line 2 leaves"]);
}

#[test]
fn a_wrong_value_is_followed_back_and_weak_evidence_names_a_function_or_nothing() {
    let reference = "n = int(input())\nprint('Square:', n * n)";
    let programs = [
        ("a.py", "n = int(input())\nsquare = n * 7 + 40\ncopy = square\nprint(f'Square: {copy}')"),
        (
            "b.py",
            "def f(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\nprint('Square:', f(int(input())))",
        ),
        ("c.py", "t = 0\nfor i in range(int(input())):\n    t += i\nprint('Square:', t)"),
    ];
    let expected = ["2: The wrong value is worked out", "0: The wrong value comes from the function `f`", "none"];
    assert_start_with(&causes(reference, NO_REPAIRS, &["3", "5", "8"], &programs), &expected);
}

#[test]
fn a_wrong_message_is_traced_to_the_condition_that_chose_it() {
    let right = "age = int(input())\nif age < 2:\n    print('infant')\nelif age < 13:\n    print('child')\nelse:\n    print('teenager')";
    let found = causes(right, NO_REPAIRS, &["1", "5", "12", "13", "17"], &[("a.py", &right.replace("13", "9"))]);
    assert_start_with(&found, &["4: Work this condition out"]);
}

#[test]
fn javascript_gets_lines_and_repairs_however_it_reads() {
    let sum = "let total = 0;\nfor (let i = 1; i < n; i++) total += i\nconsole.log(`Sum: ${total}`);";
    let callback = format!(
        "const rl = require('readline').createInterface({{ input: process.stdin }});\nrl.question('', (n) => {{\n{sum}\nrl.close(); }});"
    );
    let module = format!(
        "import {{ createInterface }} from 'node:readline/promises';\nconst rl = createInterface(process.stdin);\n\
         const n = Number(await rl.question(''));\nrl.close();\n{sum}"
    );
    let formula = "process.stdin.once('data', (n) => {\nconst total = n * n * 3 + 17;\nconsole.log('Sum: ' + total);\nprocess.exit(); });";
    let programs = [("a.js", &*callback), ("b.mjs", &module), ("c.js", formula)];
    let found = causes("n = int(input())\nprint('Sum:', n * (n + 1) // 2)", "", &["4", "7", "9"], &programs);
    assert_start_with(&found, &["4: Look closely", "6: Look closely", "2: The wrong value is worked out"]);
}

#[test]
fn other_wording_in_a_hidden_case_alone_names_no_line() {
    let folder = lab(("ref.py", DOUBLE), "", &["3", "14", "25"]);
    let hidden = "[[item]]\nid = 'secret'\ntitle = 'Secret'\npoints = 5\nhidden = true\ncases = ['big']";
    let toml = folder.read("lab/assignment.toml").replace("format = 1", "format = 2");
    folder.write("lab/assignment.toml", format!("{toml}\n{hidden}")).write("lab/cases/big.in", "5000");
    folder.write("a.py", "n = int(input('N: '))\nif n > 1000:\n    print('That is big')\nprint(2 * n)");
    folder.command("record lab").assert().success();
    folder.command("check lab a.py").envs(DIAGNOSE.to_vec()).assert().code(1).stdout(contains("a.py:").not());
}
