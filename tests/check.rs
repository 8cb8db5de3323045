//! `framegrade check` on small assignments: what passes, what fails, and what the student is told.

mod common;

use assert_cmd::assert::Assert;
use common::Folder;
use predicates::prelude::*;
use predicates::str::contains;

const DOUBLE: &str = "n = int(input('Pick 1-9: '))\nprint('Total:', n * 2)\n";

/// An assignment with one item of 10 points on the cases `small` and `negative`; `more` ends that item's table.
fn assignment(solution: &str, more: &str) -> Folder {
    let folder = Folder::new();
    let head = "format = 1\nname = 'double'\n[reference]\nsource = 'solution'\n";
    let item = "[[item]]\nid = 'doubling'\ntitle = 'Doubles a number'\npoints = 10\ncases = ['small', 'negative']\n";
    folder.write("a/assignment.toml", format!("{head}{item}{more}")).write("a/solution/main.py", solution);
    folder.write("a/cases/small.in", "4\n").write("a/cases/negative.in", "-3\n");
    folder.command("record a").assert().success();
    folder
}

fn check(folder: &Folder, program: &str) -> Assert {
    folder.write("mine.py", program).command("check a mine.py").assert()
}

fn criterion(keys: &str) -> String {
    format!("[[item.criterion]]\nid = 'only'\ntitle = 'The one rule'\npoints = 10\n{keys}\n")
}

#[test]
fn each_case_is_an_equal_share_and_the_report_shows_the_input() {
    let folder = assignment(DOUBLE, "");
    let before = folder.read("a/snapshots/negative.snap");
    check(&folder, DOUBLE).success().stdout(contains("10 / 10"));
    let told = "After `-3`, expected `Total: -6`, but your program printed `Total: 6`.";
    check(&folder, &DOUBLE.replace("n * 2", "abs(n) * 2")).code(1).stdout(contains(told).and(contains(" 5 / 10")));
    assert_eq!(folder.read("a/snapshots/negative.snap"), before);
}

#[test]
fn spacing_is_free_and_a_stray_line_or_another_letter_case_is_not() {
    let folder = assignment(DOUBLE, "");
    check(&folder, "n = int(input('Pick 1-9:\\n'))\nprint('\\n Total:%d' % (n * 2), end='')").success();
    check(&folder, &format!("{DOUBLE}print(None)"))
        .code(1)
        .stdout(contains("expected nothing more, but your program printed `None`"));
    check(&folder, &DOUBLE.replace("Total", "total")).code(1).stdout(contains("only letter case differs"));
    check(&assignment(DOUBLE, "leniency = ['spacing', 'case']"), &DOUBLE.replace("Total", "total")).success();
}

#[test]
fn free_spacing_is_mentioned_only_where_it_is_all_that_differs() {
    let (folder, noted) = (assignment(DOUBLE, ""), || contains("The spacing differs a little"));
    let spaced = DOUBLE.replace("Pick ", "Pick   ");
    check(&folder, DOUBLE).success().stdout(noted().not());
    check(&folder, &spaced).success().stdout(noted());
    check(&folder, &spaced.replace("n * 2", "abs(n) * 2")).code(1).stdout(noted().not());
}

#[test]
fn a_missing_line_is_told_apart_from_a_short_one_and_a_long_one_is_quoted_where_it_differs() {
    let long = format!("{DOUBLE}print('start', 'word ' * 40, n)\n");
    let folder = assignment(&long, "");
    check(&folder, DOUBLE)
        .code(1)
        .stdout(contains("expected `start word").and(contains("as well, but your program printed no more")));
    check(&folder, &long.replace(", n)", ", 0)")).code(1).stdout(contains("expected `…").and(contains("word  0`")));
    check(&folder, &long.replace("'start'", "'begin'")).code(1).stdout(contains("printed `begin word"));
}

#[test]
fn one_mistake_in_two_cases_is_told_once() {
    let told = contains("expected `Pick 1-9:`").count(1).and(contains("It also shows in: Test `negative`"));
    check(&assignment(DOUBLE, ""), &DOUBLE.replace("Pick", "Choose")).code(1).stdout(told);
}

#[test]
fn one_crash_in_two_cases_is_told_once_and_two_crashes_twice() {
    let folder = assignment(DOUBLE, "");
    let once = contains("Repeat it").count(1).and(contains("Your program crashes (-10)"));
    let named = contains("your program crashed with `ValueError: invalid literal");
    check(&folder, "print(int('x' + input('Pick 1-9: ')))").code(1).stdout(once.and(named));
    let twice = "n = int(input('Pick 1-9: '))\nif n < 0:\n    int('x')\nint('y')";
    check(&folder, twice).code(1).stdout(contains("Repeat it").count(2));
}

#[test]
fn swapped_arguments_are_named_as_such() {
    let folder = assignment(DOUBLE, "");
    folder.write("mine.py", DOUBLE).command("check mine.py a").assert().code(2).stderr(contains("assignment first"));
}

#[test]
fn a_program_that_asks_again_is_told_that_it_still_wanted_input() {
    check(&assignment(DOUBLE, ""), "while True: input('Pick 1-9: ')")
        .code(1)
        .stdout(contains("still waiting for input"));
}

#[test]
fn a_number_counts_by_its_value_and_a_prefix_can_be_free() {
    let frame = "[[frame]]\nname = 'total'\nmatch = 'Total'";
    let by_number = assignment(DOUBLE, &(criterion("aspect = 'number'\nframes = ['total']") + frame));
    check(&by_number, &DOUBLE.replace("n * 2", "n * 2.0")).success();
    let prefixed = DOUBLE.replace("'Total:'", "'Note - Total:'");
    let message =
        |leniency: &str| criterion(&format!("aspect = 'message'\nframes = ['total']\nleniency = {leniency}")) + frame;
    check(&assignment(DOUBLE, &message("['spacing', 'prefix']")), &prefixed).success();
    check(&assignment(DOUBLE, &message("['spacing']")), &prefixed).code(1);
}

#[test]
fn a_lone_script_is_run_under_the_name_that_the_assignment_gives() {
    check(&assignment(DOUBLE, "[build]\nrun = 'python3 main.py'"), DOUBLE)
        .success()
        .stdout(contains("mine.py was run as main.py"));
}

#[test]
fn exact_leniency_names_what_cannot_be_seen() {
    let folder = assignment(DOUBLE, "leniency = ['exact']");
    check(&folder, &format!("{DOUBLE}print('\\n')"))
        .code(1)
        .stdout(contains("expected 1 line break, but your program has 3 line breaks"));
    check(&folder, &DOUBLE.replace("n * 2", "n * 2, end='\\r\\n'")).code(1).stdout(contains("carriage return"));
}

#[test]
fn endings_are_told_in_plain_words_and_exit_codes_do_not_count() {
    let folder = assignment(DOUBLE, "");
    check(&folder, &format!("{DOUBLE}raise SystemExit(255)")).success();
    check(&folder, &format!("{DOUBLE}input()")).code(1).stdout(contains("still waiting for input"));
    check(&folder, "print('Pick 1-9: ')").code(1).stdout(contains("with 1 line of input left"));
    check(&folder, &format!("{DOUBLE}import os; os.abort()")).code(1).stdout(contains("crashed: it aborted"));
}

#[test]
fn a_flood_earns_nothing_and_the_report_stays_short() {
    let folder = assignment(DOUBLE, "");
    for flood in ["print()", "print('z' * 999)"] {
        let told = check(&folder, &format!("{DOUBLE}while True: {flood}"))
            .code(1)
            .stdout(contains("printed too much").and(contains(" 0 / 10")));
        assert!(told.get_output().stdout.len() < 20_000);
    }
}

#[test]
fn what_a_program_prints_stays_text() {
    let hostile = "import sys\ninput('Pick 1-9: ')\nsys.stdout.buffer.write(b'\\xe9 \\x1b]0;title\\x07<i>')";
    let folder = assignment(DOUBLE, "leniency = []");
    folder.write("mine.py", hostile);
    let shown = folder.command("check a mine.py").env("CLICOLOR_FORCE", "1").assert().code(1);
    shown.stdout(contains("\\xe9").and(contains("\x1b]").not()).and(contains("\x07").not()));
    check(&assignment(DOUBLE, ""), &DOUBLE.replace("'Total:'", "'\\x1b[1mTotal:\\x1b[0m'")).success();
}

#[test]
fn a_build_failure_shows_the_message_once() {
    let folder = assignment(DOUBLE, "");
    let shown = folder.write("bad.c", "int main(void) { return nope; }").command("check a bad.c").assert().code(1);
    let text = String::from_utf8_lossy(&shown.get_output().stdout).into_owned();
    assert_eq!((text.matches("error:").count(), text.matches(" 0 / 10").count()), (1, 2), "{text}");
}

#[test]
fn a_hidden_item_shows_its_score_and_nothing_else() {
    let folder = assignment(DOUBLE, "hidden = true");
    let secret = contains("-3").or(contains("Total")).or(contains("negative"));
    check(&folder, &DOUBLE.replace("n * 2", "n")).code(1).stdout(contains("hidden").and(secret.not()));
}

#[test]
fn a_near_miss_earns_half_and_a_wrong_message_or_number_nothing() {
    let solution = "n = int(input('? '))\nprint('The number', n, 'is above zero.' if n > 0 else 'is below zero.')";
    let rules = criterion("aspect = 'message'\nframes = ['verdict']") + "[[frame]]\nname = 'verdict'\nmatch = 'zero'";
    let folder = assignment(solution, &rules);
    check(&folder, &solution.replace("'? '", "'debug\\nNumber please: '")).success();
    check(&folder, &solution.replace("The number", "The nubmer")).code(1).stdout(contains(" 5 / 10"));
    check(&folder, &solution.replace("n > 0", "True")).code(1).stdout(contains(" 0 / 10"));
    check(&folder, &solution.replace("', n, '", "', n + 1, '")).code(1).stdout(contains(" 0 / 10"));
}

#[test]
fn a_rule_replies_to_a_prompt_that_the_reference_never_prints() {
    let asks = format!("input('Clear the screen? (y/n) ')\n{DOUBLE}");
    check(&assignment(DOUBLE, ""), &asks).code(1);
    // `answer` is the key's former name.
    for key in ["reply", "answer"] {
        let rule = format!("[[{key}]]\nname = 'clear'\nwhen = 'clear'\ntype = ['n']");
        check(&assignment(DOUBLE, &rule), &asks).success();
    }
}

#[test]
fn a_written_file_is_compared_and_one_that_was_handed_in_does_not_count() {
    let solution = "open('out.txt', 'w').write('%.2f' % (int(input()) / 3))";
    let folder = assignment(solution, &criterion("file = 'out.txt'\ntolerance = 0.01"));
    check(&folder, &solution.replace("%.2f", "%.4f")).success();
    check(&folder, &solution.replace("/ 3", "/ 2"))
        .code(1)
        .stdout(contains("In the file `out.txt`, expected `1.33`").and(contains("│ 2.00")));
    folder.write("stale/main.py", "input()").write("stale/out.txt", "1.33");
    folder.command("check a stale").assert().code(1).stdout(contains("left no file `out.txt`"));
}

#[test]
fn a_case_can_end_input_use_pipes_and_keep_errors_apart() {
    let solution =
        "import sys\nprint(sys.stdin.isatty(), sys.argv[1], len(sys.stdin.read()))\nprint('done', file=sys.stderr)";
    let run = "[run]\npipes = true\nend_input = true\nerrors_apart = true\nargs = ['given']";
    let folder = assignment(solution, run);
    assert!(folder.read("a/snapshots/small.snap").contains("=== end-of-input\nFalse given 2\n=== errors\ndone\n"));
    check(&folder, &solution.replace("done", "debug")).success();
    check(&assignment(solution, &(criterion("aspect = 'errors'") + run)), &solution.replace("done", "debug")).code(1);
}

#[test]
fn an_alternative_is_accepted_too() {
    let solution = "import sys\nprint('Sum' if sys.argv[1:] else 'Total', int(input()) * 2)";
    let folder = assignment(solution, "[[alternative]]\nname = 'sum'\nargs = ['sum']");
    assert!(folder.read("a/snapshots/small@sum.snap").contains("Sum 8"));
    check(&folder, "print('Sum', int(input()) * 2)").success();
    check(&folder, "print('Product', int(input()) * 2)").code(1);
}

#[test]
fn warnings_and_memory_errors_are_shown_at_their_line() {
    let leaks = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n  int unused, *n = malloc(1);\n  scanf(\"%d\", n);\n  printf(\"%d\", *n);\n}";
    for aspect in ["warnings", "memory"] {
        let folder = assignment(DOUBLE, &criterion(&format!("aspect = '{aspect}'")));
        folder
            .write("leaks.c", leaks)
            .command("check a leaks.c")
            .assert()
            .code(1)
            .stdout(contains("leaks.c:").and(contains(" 0 / 10")));
        folder.write("clean.c", "int main(void) { return 0; }").command("check a clean.c").assert().success();
    }
}

#[test]
fn a_sanitized_run_that_is_cut_short_is_no_pass() {
    let folder = assignment(DOUBLE, &criterion("aspect = 'memory'"));
    folder.write("floods.c", "#include <stdio.h>\nint main(void) { for (;;) printf(\"%999d\", 1); }");
    folder.command("check a floods.c").assert().code(1).stdout(contains("provisional"));
}

#[test]
fn a_missing_compiler_is_a_fault_of_the_grader() {
    let folder = assignment(DOUBLE, "");
    folder.write("mine.cpp", "int main() {}");
    let mut command = folder.command("check a mine.cpp");
    command.env("PATH", folder.path()).assert().code(3).stdout(contains("0 / 10").not());
}

/// Each of the thousands of bytes on that line is a value in doubt. The judge must not read the line again for each.
#[test]
fn a_flood_on_one_line_is_graded_and_told_once() {
    let folder = Folder::new();
    for (name, input, output) in
        [("a", "'one'", "one"), ("b", "'one two' 'six'", "one two\nsix"), ("c", "'one two'", "one two")]
    {
        folder.write(&format!("tests/{name}.in"), input).write(&format!("tests/{name}.out"), format!("{output}\n"));
    }
    folder.command("init lab --tests tests").assert().success();
    folder.write("lab/assignment.toml", folder.read("lab/assignment.toml") + "\n[limits]\noutput_kb = 8\n");
    let ignores_the_end =
        "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != 10;) if (c != 39) putchar(c); }";
    let done = folder.write("flood.c", ignores_the_end).command("check lab flood.c").assert().code(1);
    let said = String::from_utf8_lossy(&done.get_output().stdout).into_owned();
    assert_eq!(said.matches("Your program does not finish").count(), 1, "{said}");
}
