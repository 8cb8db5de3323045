//! Format 2 through the binary: what `record` shows, end of input, and the class's questions.

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::Folder;

const FIND: &str = "name = input('Name: ')\nprint({'ada': 36, 'bob': 41}.get(name, 'Not found.'))\n";

fn lab(solution: &str, scripts: &[&str]) -> Folder {
    let (folder, names) = (Folder::new(), (0..scripts.len()).map(|n| format!("c{n}")).collect::<Vec<_>>());
    let item = format!("[[item]]\nid = 'all'\ntitle = 'All'\npoints = 20\ncases = {names:?}");
    folder.write("a/assignment.toml", format!("format = 2\nname = 'lab'\n[reference]\nsource = 'ref.py'\n{item}"));
    for (name, script) in names.iter().zip(scripts) {
        folder.write(&format!("a/cases/{name}.in"), script);
    }
    folder.write("a/ref.py", solution);
    folder
}

#[test]
fn one_answer_settles_all_who_raise_a_question() {
    let folder = lab(FIND, &["ada", "bob", "eve", "zoe"]);
    folder
        .command("record a")
        .assert()
        .success()
        .stdout(contains("values  | «36»").and(contains("notice  | Not found.")));
    for (id, words) in [("one", "Welcome"), ("two", "welcome!"), ("three", "Found")] {
        folder.write(&format!("class/{id}.py"), FIND.replace("Not found.", words));
    }
    let asked = contains("2 programs print `Welcome` where yours prints `Not found.`");
    let printed =
        folder.command("grade a class --out out").assert().success().stdout(asked).get_output().stdout.clone();
    let scores = || {
        folder
            .results("out")
            .submissions
            .iter()
            .map(|it| format!("{} {}", it.status.name(), it.score.unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(scores(), ["needs-review 9"; 3]);
    let printed = String::from_utf8(printed).unwrap();
    let block = printed.split("\n\n").find(|part| part.contains("[[answer]]")).unwrap();
    folder.write(
        "out/policy.toml",
        format!("format = 1\n{}\n", block.replace("true  # 1 program", "false  # 1 program")),
    );
    folder.command("grade a class --out out").assert().success().stdout(contains("[[answer]]").not());
    assert_eq!(scores(), ["graded 18", "graded 9", "graded 18"]);
    assert!(folder.read("out/feedback/three.html").contains("Found"));
}

#[test]
fn input_ends_where_the_reference_is_done_by_then() {
    let to_the_end = "import sys\nprint(sum(int(line) for line in sys.stdin))\n";
    let folder = lab(to_the_end, &["1\n2", "5", "7\n8\n9"]);
    folder.command("record a").assert().success();
    folder.command("test a").assert().success();
    folder.write("mine.py", to_the_end.replace("sum", "max")).command("check a mine.py").assert().code(1);
    let folder = lab("print(int(input()) * 2)", &["1", "5", "7"]);
    folder.command("record a").assert().success();
    folder.write("mine.py", to_the_end.replace("sum", "2 * sum")).command("check a mine.py").assert().success();
}

#[test]
fn feedback_shows_each_difference_of_wording_and_record_warns_of_too_few_cases() {
    let folder = lab(FIND, &["ada"]);
    folder.command("record a").assert().success().stdout(contains("too few to tell"));
    let told = contains("Expected `Name:`, and yours is `Who’s it?`")
        .and(contains("also prints `Bye`"))
        .and(contains("18 / 20"));
    folder
        .write("mine.py", FIND.replace("Name:", "Who’s it?") + "print('Bye')")
        .command("check a mine.py")
        .assert()
        .code(1)
        .stdout(told);
}

#[test]
fn probe_seeks_wrong_values_and_passes_over_wording() {
    let folder = lab("print('Double:', int(input('n: ')) * 2)", &["1", "5", "7"]);
    folder.command("record a").assert().success();
    let own = "n = int(input('Number? '))\nprint(n * 2, 'is twice that')";
    folder.write("mine.py", own).command("probe a mine.py --games 20").assert().success();
    folder
        .write("mine.py", own.replace("n * 2", "{1: 2, 5: 10, 7: 14}.get(n)"))
        .command("probe a mine.py")
        .assert()
        .code(1);
}

#[test]
fn record_says_when_the_enter_after_the_last_line_changes_the_answer() {
    let (counts, named) =
        ("import sys\nprint(len(sys.stdin.read()))\n", || contains("cases/c0.in ends with no line break"));
    lab(counts, &["a", "bb", "ccc"])
        .command("record a")
        .assert()
        .success()
        .stdout(named().and(contains("batch = true")));
    lab(counts, &["a\n", "bb\n", "ccc\n"]).command("record a").assert().success().stdout(named().not());
    let strips = counts.replace("read()", "read().strip()");
    lab(&strips, &["a", "bb", "ccc"]).command("record a").assert().success().stdout(named().not());
}

const BOOK: &str = "import os
book = dict(line.split() for line in open('book.txt')) if os.path.exists('book.txt') else {}
while (command := input('add, find or quit? ')) != 'quit':
    name = input('Name: ')
    if command == 'add':
        book[name] = input('Phone: ')
    else:
        print(book.get(name, 'Not found.'))
open('book.txt', 'w').writelines(f'{name} {phone}\\n' for name, phone in book.items())
";

#[test]
fn in_a_lab_that_keeps_a_file_each_slip_is_named_and_a_debug_print_is_wording() {
    let (both, kept) = ("add\nal\n11\nfind\nal\nquit", "add\nbo\n22\nquit\n=== restart\nfind\nbo\nquit");
    let folder = lab(BOOK, &[both, kept, "find\neve\nadd\ncy\n33\nfind\ncy\nfind\nal\nquit"]);
    folder.command("record a").assert().success().stdout(contains("prompt  | add, find or quit?"));
    let check = |right: &str, wrong: &str| {
        let mut check = folder.write("mine.py", BOOK.replace(right, wrong)).command("check a mine.py");
        check.env("FRAMEGRADE_SCORES_ONLY", "0").assert().code(1)
    };
    check("input('Phone: ')", "input('Phone: '); print(book)").stdout(contains("18 / 20"));
    check("'book.txt', 'w'", "'books.txt', 'w'")
        .stdout(contains("`book.txt` at mine.py:2, but `books.txt` at mine.py:9"));
    // The first case's file must not be there when the line is sought in the last.
    check("'Not found.'", "'Not found.' if len(name) > 2 else 0").stdout(contains("mine.py:8: "));
}
