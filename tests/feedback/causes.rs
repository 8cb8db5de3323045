//! The line that is named is the cause, and a classic mistake is told by name.

use predicates::prelude::*;
use predicates::str::contains;

use crate::*;

/// Grades `programs` by their values. Gives `LINE: MESSAGE` for the first mistake of each, or `none`.
pub fn causes(reference: &str, top: &str, cases: &[&str], programs: &[(&str, &str)]) -> Vec<String> {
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
pub fn assert_start_with(found: &[String], expected: &[&str]) {
    let all_fit =
        found.len() == expected.len() && found.iter().zip(expected).all(|(found, start)| found.starts_with(start));
    assert!(all_fit, "{found:#?}");
}

pub const NO_REPAIRS: &str = "feedback.tries = 0";
const MEAN: &str =
    "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += int(input())\nprint('Mean:', total / n)";
const SERIES: [&str; 3] = ["2\n3\n4", "3\n1\n5\n9", "2\n10\n15"];

#[test]
fn a_field_that_is_named_like_a_method_is_no_mistake() {
    let book = "class Book:\n    def __init__(self, title):\n        self.title = title\n\
        book = Book(input())\nprint('Pages:', len(book.title) * 2)";
    let found = causes(book, "", &["Emma", "Ulysses", "Kim"], &[("a.py", &book.replace("* 2", "* 3"))]);
    assert_start_with(&found, &["5: "]);
    assert!(!found[0].contains("brackets"), "{found:?}");
}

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
        ("f.py", &with("print('Mean:', total / n)", "mean = total / n\nprint('Mean: {mean}')")),
    ];
    let expected = [
        "4: This line sets `total` back to its start",
        "1: `input()` always gives text",
        "5: `//` drops the fraction",
        "6: `mean` prints its answer but does not return it",
        "2: This line compares text with a number",
        "6: This text prints `{mean}` as it stands",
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
fn misplaced_lines_in_c() {
    let c = |middle: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint show(int n) {{ return printf(\"%d\\n\", n); }}\nint main() {{\n    \
             int n, twice;\n{middle}\n}}"
        )
    };
    let read = "    scanf(\"%d\", &n);\n";
    let programs = [
        ("a.c", c(&format!("    twice = 2 * n;\n{read}    show(twice);"))),
        ("b.c", c(&format!("{read}    if (n < 0)\n        show(0);\n        n = 0;\n    show(2 * n);"))),
        ("c.c", c(&format!("{read}    int show(int n);"))),
        ("d.c", c(&format!("{read}    show(4 * abs(n * 0.5));"))),
        ("e.c", c(&format!("{read}    twice = 2 * n;\n    printf(\"twice\");"))),
    ];
    let programs: Vec<(&str, &str)> = programs.iter().map(|(name, text)| (*name, &**text)).collect();
    let expected = [
        "6: This line uses `n` before line 7 reads it in",
        "9: Without braces, only one statement belongs to the `if`",
        "7: With a type before it, this line only declares `show`",
        "7: `abs` is for whole numbers",
        "8: Between quotes, `twice` is only text",
    ];
    assert_start_with(&causes("print(2 * int(input()))", NO_REPAIRS, &["3", "14", "25"], &programs), &expected);
}

#[test]
fn a_wrong_function_is_told_once_by_what_it_does() {
    let right = "def odd(all):\n    kept = []\n    for n in all:\n        if n % 2:\n            kept.append(n)\n    return kept\n";
    let folder = Folder::new();
    let toml = "format = 2\nname = 'lab'\nreference.source = 'ref.py'\n[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['a', 'b']";
    folder.write("lab/assignment.toml", toml).write("lab/ref.py", right);
    folder.write("lab/cases/a.calls", "odd([1, 2, 4, 3])").write("lab/cases/b.calls", "odd([6, 8, 5, 7])");
    folder.command("record lab").assert().success();
    let programs = [
        ("a.py", &*right.replace("    return", "        return")),
        ("b.py", &right.replace("kept.append(n)", "kept = kept.append(n)")),
        ("c.py", "def odd(all):\n    for n in all:\n        if n % 2 == 0:\n            all.remove(n)\n    return all"),
        ("d.py", &right.replace("    return kept\n", "")),
    ];
    let told = |result: &Submission| {
        let [mistake] = &result.mistakes[..] else { panic!("{result:#?}") };
        let place = mistake.place.as_ref().expect(&result.id);
        format!("{}. {}: {}", mistake.heading(), place.line.unwrap_or(0), place.message)
    };
    let expected = [
        "`odd` returns the wrong value, in 2 tests. 6: This `return` is inside the loop of line 3",
        "`odd` crashes, in 2 tests. 5: `.append(…)` changes the list itself",
        "`odd` returns the wrong value, in 2 tests. 4: This line takes an item out of `all`",
        "`odd` returns nothing, in 2 tests. 0: For this input, `odd` reaches its end",
    ];
    assert_start_with(&grade(&folder, DIAGNOSE, &programs).iter().map(told).collect::<Vec<_>>(), &expected);
}

#[test]
fn forgotten_ties_and_a_missing_else_are_named() {
    let read = "a, b, c = map(int, input().split())\n";
    let chain =
        "if a < b and a < c:\n    print(a)\nelif b < a and b < c:\n    print(b)\nelif c < a and c < b:\n    print(c)";
    let apart = "if a <= b and a <= c:\n    print(a)\nif b < a and b <= c:\n    print(b)\nelse:\n    print(c)";
    let cases = ["5 5 5", "11 12 13", "27 24 29", "38 36 31"];
    let whole = |body: &str| format!("{read}{}", body.replace("print(", "print('Smallest:', "));
    let found = |cases: &[&str], body| causes(&whole("print(min(a, b, c))"), "", cases, &[("a.py", &whole(body))]);
    assert_start_with(&found(&cases, chain), &["6: Between equal values"]);
    assert_start_with(&found(&cases[1..], apart), &["4: For that input, a branch of this `if` runs as well"]);
    // With equal values, both branches run in a case that passes, since they print the same.
    assert_start_with(&found(&cases, apart), &["4: For that input, a branch of this `if` runs as well"]);
}

#[test]
fn a_value_too_many_is_not_blamed_on_the_line_that_works_it_out() {
    let right =
        "n = int(input())\nfor i in range(n):\n    square = i * i\n    if square % 3 == 1:\n        print(square)";
    let lets_zero_through = right.replace("% 3 == 1", "% 3 == 1 or square < 1");
    assert_start_with(&causes(right, NO_REPAIRS, &["3", "6", "9"], &[("a.py", &lets_zero_through)]), &["none"]);
}

#[test]
fn no_line_is_named_where_edits_of_two_lines_mend_the_one_failed_case() {
    let right = "n = int(input())\nlimit = 10\nif n > limit:\n    n = n - 10\nprint(n * 3)";
    let folder = lab(("ref.py", &right.replace('>', ">=")), "", &["4", "10", "27"]);
    let result = grade(&folder, DIAGNOSE, &[("a.py", right)]).remove(0);
    assert!(result.repair.is_some_and(|repair| repair.may_be_luck));
    assert!(result.mistakes[0].place.as_ref().is_none_or(|place| !place.message.starts_with("Look closely")));
}

#[test]
fn a_loop_that_prints_for_ever_is_told_as_that_and_not_as_wrong_output() {
    let reference = "for i in range(int(input())):\n    print(i + 1)";
    let endless = "n = int(input())\ni = 1\nwhile 1 <= n:\n    print(i)\n    i += 1";
    let top = "feedback.tries = 0\nlimits.output_kb = 4";
    assert_start_with(&causes(reference, top, &["2", "3", "5"], &[("a.py", endless)]), &["3: This loop never ends"]);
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
