//! Each kind of evidence names its line, and evidence that may be luck names none.

use crate::causes::{NO_REPAIRS, assert_start_with, causes};

#[test]
fn a_grave_warning_of_the_compiler_is_told_if_its_line_ran() {
    let c = |middle: &str| {
        format!(
            "#include <stdio.h>\nint first(char *text) {{ return text[0]; }}\nvoid twice(int n) {{ n *= 2; }}\n\
             int main() {{ int n = 0; char text[] = \"a\";\n{middle}\n}}"
        )
    };
    let read = "scanf(\"%d\", &n);";
    let programs = [
        ("a.c", &*c("scanf(\"%f\", &n);\nprintf(\"%d\", 2 * n);")),
        ("b.c", &c(&format!("{read}\nprintf(\"%f\", 2 * n);"))),
        ("c.c", &c(&format!("{read}\nprintf(\"%d\", first(*text));"))),
        ("d.c", &c(&format!("{read}\nif (n < 0)\nprintf(\"%f\", n);\nputs(\"0\");"))),
        ("e.c", &c(&format!("{read}\ntwice(n);\nprintf(\"%d\", n);"))),
    ];
    let expected = [
        "5: `%f` reads a value of the type `float`, but this line gives it a variable of the type `int`",
        "6: `%f` prints a decimal number",
        "6: `first` needs an array, a string or an address as argument 1",
        "none",
        "3: `n` is only a copy of what the caller passes",
    ];
    assert_start_with(&causes("print(2 * int(input()))", NO_REPAIRS, &["3", "14"], &programs), &expected);
}

#[test]
fn a_sum_that_never_starts_afresh_is_named_and_a_grand_total_is_not() {
    let wrong = "total = 0\nfor row in range(int(input())):\n    for n in range(row + 2):\n        total += n\n    print(total)";
    let right = wrong.replace("    for n", "    total = 0\n    for n");
    let programs = [("a.py", wrong), ("b.py", &wrong.replace("    print", "print"))];
    let expected =
        ["3: Each time the loop of line 2 goes round, this loop goes on from the old value of `total`", "none"];
    assert_start_with(&causes(&right, NO_REPAIRS, &["2", "4"], &programs), &expected);
}

#[test]
fn an_if_that_takes_no_branch_is_named_at_the_branch_that_was_due() {
    let right = "n = int(input())\nif n < 10:\n    print('small')\nelif n < 50:\n    print('medium')\nelif n >= 50:\n    print('large')";
    let found = causes(right, NO_REPAIRS, &["3", "20", "40", "70"], &[("a.py", &right.replace("n < 50", "n < 30"))]);
    assert_start_with(&found, &["4: For that input, this condition is false and no other branch runs"]);
}

#[test]
fn a_condition_or_a_copy_that_is_the_wrong_way_round_is_mended() {
    let right = "a, b, c = map(int, input().split())\nsums = [0]\ntotal = a\n\
        if a < b and a < c:\n    total = b + c\nprint('Result:', total)";
    let copy = "#include <stdio.h>\nint main() { int a, b, c, sums[1] = {0}; scanf(\"%d%d%d\", &a, &b, &c);\n\
        int total = a < b && a < c ? b + c : a;\ntotal = sums[0];\nprintf(\"Result: %d\", sums[0]); }";
    let cases = ["1 5 9", "2 30 14", "8 3 4", "6 9 2", "7 1 12"];
    let found = causes(right, "", &cases, &[("a.py", &right.replace('<', ">")), ("b.c", copy)]);
    assert_start_with(&found, &["4: Look closely", "4: Look closely"]);
}

#[test]
fn a_shifted_number_that_fits_the_one_failed_case_names_no_line() {
    let right =
        "n = int(input())\nwhile n < 2 or any(n % d == 0 for d in range(2, n)):\n    n += 1\nprint('Prime:', n)";
    let wrong = "n = int(input())\nfor m in range(n, 99):\n    if all(m % d for d in range(2, m)):\n        break\nprint('Prime:', max(m, 1))";
    assert_start_with(&causes(right, "", &["1", "8", "14", "24"], &[("a.py", wrong)]), &["none"]);
}

#[test]
fn input_that_ends_without_a_line_break_does_so_in_trials_too() {
    let reference = "import sys\nprint('Length:', len(sys.stdin.read()))";
    let c = |test: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int c, n = 0;\nwhile ({test})\nn++;\nprintf(\"Length: %d\\n\", n); }}"
        )
    };
    let programs = [
        ("a.c", &*c(r"(c = getchar()) != '\n' && n < 80")),
        ("b.c", &c("(c = getchar()) != EOF").replace("n = 0", "n = 1")),
        ("c.c", &c("getchar() != EOF && (c = 0)")),
    ];
    let found = causes(reference, "run = { batch = true, end_input = true }", &["abc", "seven up"], &programs);
    assert_start_with(
        &found,
        &[r"3: This loop reads until `'\n'`", "2: Look closely", "3: This condition has one `=`"],
    );
}
