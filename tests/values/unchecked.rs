//! What was not checked did not pass, in either format; and the leniencies of lines.

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::Folder;

/// A format 1 assignment with one case. `keys` end its one item, of 10 points.
fn lab(solution: &str, keys: &str) -> Folder {
    let folder = Folder::new();
    let head = "format = 1\nname = 'lab'\nreference = { source = 'ref.py' }\n";
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['one']\n";
    folder.write("a/assignment.toml", format!("{head}{item}{keys}")).write("a/ref.py", solution);
    folder.write("a/cases/one.in", "21\n").write("a/files/kept.txt", "as it was\n");
    folder.command("record a").assert().success();
    folder
}

fn criterion(id: &str, points: u32, keys: &str) -> String {
    format!("[[item.criterion]]\nid = '{id}'\ntitle = '{id}'\npoints = {points}\n{keys}\n")
}

fn check(folder: &Folder, program: &str) -> assert_cmd::assert::Assert {
    folder.write("mine.py", program).command("check a mine.py").assert()
}

#[test]
fn a_check_with_nothing_to_look_at_is_no_pass() {
    let echo = "print(input())";
    let numberless = lab("input(); print('ok')", &criterion("n", 10, "aspect = 'number'\nframes = ['text']"));
    check(&numberless, "input(); print('ok')")
        .code(1)
        .stdout(contains("prints no number").and(contains("provisional")));
    let uncompiled = lab(echo, &(criterion("w", 10, "aspect = 'warnings'") + "[build]\nrun = 'python3 ref.py'"));
    check(&uncompiled, echo).code(1).stdout(contains("could not be checked"));
    let supplied = lab(echo, &criterion("f", 10, "file = 'kept.txt'"));
    check(&supplied, echo).success();
    check(&supplied, "").code(1);
    check(&supplied, "input()").code(1).stdout(contains("never wrote"));
}

#[test]
fn the_order_of_needs_changes_no_score() {
    for order in ["'a', 'b'", "'b', 'a'"] {
        let last = criterion("c", 7, &format!("needs = [{order}]\nexcused_by = ['z']"));
        let keys = criterion("z", 1, "") + &criterion("a", 1, "excused_by = ['z']") + &criterion("b", 1, "") + &last;
        check(&lab("print(input())", &keys), "").stdout(contains(" 1 / 10"));
    }
}

#[test]
fn only_line_ends_or_the_order_of_lines_can_be_free() {
    let ends = lab("input(); print(' *\\n**')", "leniency = ['line-ends']");
    check(&ends, "input(); print(' *  \\r\\n**', end='')").success();
    check(&ends, "input(); print('*\\n**')").code(1);
    let order = lab("input(); print('a\\nb')", "leniency = ['any-order']");
    check(&order, "input(); print('b\\na')").success();
    check(&order, "input(); print('b\\na\\na')").code(1);
}

#[test]
fn an_exception_on_standard_error_costs_and_a_lookalike_is_named() {
    let folder = lab("input(); print(\"it's\")", "[run]\nerrors_apart = true");
    check(&folder, "input(); print(\"it's\"); oops").code(1).stdout(contains("NameError"));
    check(&folder, "input(); print('it’s')").code(1).stdout(contains("yours has a curly quote"));
}

#[test]
fn a_forbidden_module_is_found_by_its_literal_name() {
    let folder = lab("input()", &criterion("r", 10, "rule = { kind = 'includes', only = ['importlib'] }"));
    check(&folder, "import importlib\nimportlib.import_module(name='os')").code(1).stdout(contains("`os`"));
    check(&folder, "__import__('os')").code(1).stdout(contains("`os`"));
}
