//! Labs that keep files.

use crate::common::Folder;
use crate::{check, write_lab};

const BOOK: &str = r#"import os
names = open("contacts.txt").read().split() if os.path.exists("contacts.txt") else []
while (line := input("Command: ")) != "quit":
    if line == "count":
        print("Contacts:", len(names))
    else:
        names.append(line)
open("contacts.txt", "w").write("\n".join(names))
"#;

#[test]
fn a_case_can_remove_a_shared_file_and_start_the_program_again() {
    let folder = Folder::new();
    let cases = [
        ("again.in", "count\nann\nquit\n=== restart\ncount\nquit\n"),
        ("first.in", "count\nquit\n"),
        ("none.in", "bo\ncount\nquit\n"),
    ];
    let text = write_lab(&folder, ("book.py", BOOK), &cases);
    folder.write("lab/assignment.toml", text + "[case.first]\nwithout = [\"contacts.txt\"]\n[case.none]\nfiles = []\n");
    folder.write("lab/files/contacts.txt", "cy\ndi\n").command("record lab").assert().success();
    for (case, count) in [("again", "Contacts: 3"), ("first", "Contacts: 0"), ("none", "Contacts: 1")] {
        assert!(folder.read(&format!("lab/snapshots/{case}.snap")).contains(count), "{case}");
    }
    folder
        .write("handed/contacts.txt", "left over\n")
        .write("handed/book.py", BOOK.replace("\"\\n\".join", "\" \".join"));
    folder.command("check lab handed").assert().success();
    check(&folder, "lab", ("forgets.py", BOOK.rsplit_once("open(").unwrap().0), 24.0, &["Contacts: 3"]);
    check(
        &folder,
        "lab",
        ("needs.py", &BOOK.replace("os.path.exists(\"contacts.txt\")", "True")),
        10.0,
        &["FileNotFoundError"],
    );
}

#[test]
fn a_misnamed_file_is_named_once() {
    let folder = Folder::new();
    let mut text = write_lab(
        &folder,
        ("book.py", BOOK),
        &[("one.in", "ann\ncount\nquit\n"), ("two.in", "ann\nbo\ncount\nquit\n")],
    );
    text += "[[item]]\nid = \"saves\"\ntitle = \"Saves\"\npoints = 10\n";
    for case in ["one", "two"] {
        text += &format!(
            "[[item.criterion]]\nid = \"{case}\"\ntitle = \"Saves {case}\"\npoints = 5\ncases = [\"{case}\"]\nfile = \"contacts.txt\"\n"
        );
    }
    folder
        .write("lab/assignment.toml", text)
        .write("lab/files/contacts.txt", "cy\n")
        .command("record lab")
        .assert()
        .success();
    let programs = [
        (
            BOOK.replace("\"contacts.txt\", \"w\"", "\"contact.txt\", \"w\""),
            20.0,
            "uses the file `contact.txt` at s.py:8, but it must be `contacts.txt`",
        ),
        (
            BOOK.replace("\"contacts.txt\", \"w\"", "\"contact\" + \".txt\", \"w\""),
            20.0,
            "uses the file `contact.txt`, but",
        ),
        (BOOK.replace("contacts.txt", "Contacts.txt"), 0.0, "Letter case counts"),
    ];
    for (program, total, words) in programs {
        let feedback = check(&folder, "lab", ("s.py", &program), total, &[words]);
        assert!(feedback.matches("uses the file").count() == 1 && !feedback.contains("wrote"), "{feedback}");
    }
    let feedback =
        check(&folder, "lab", ("s.py", BOOK.rsplit_once("open(").unwrap().0), 20.0, &["still as the case supplied it"]);
    assert!(!feedback.contains("wrote"), "{feedback}");
}
