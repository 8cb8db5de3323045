//! An id that matches nobody, or that stands beside someone else's name, is reported.

use predicates::prelude::*;
use predicates::str::contains;

use crate::course::*;

const ROSTER: &str = "ID,Name,Email\nann,Ann Lee,ann@example.edu\nbob,Robert Zoë,bob@example.edu\ncy,Cy Day,\n";
const GRADE: &str = "grade double class --out out --roster roster.csv";

fn enrolled() -> Course {
    let course = Course::new(&[("ann.py", RIGHT), ("bob.py", RIGHT)]);
    course.write("roster.csv", ROSTER).write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat());
    course
}

#[test]
fn a_row_that_describes_two_students_is_refused() {
    let course = enrolled();
    for (sheet, said) in [
        (
            "student,name,style\nbob,Ann Lee,5\n",
            "overrides.csv:2: this row has the id `bob`, but `Ann Lee` belongs to `ann`",
        ),
        ("ID;Student;style\nann;ZOE, Robert;5\n", "belongs to `bob`"),
        ("id,Last name,First name,style\nann,Day,Cy,5\n", "belongs to `cy`"),
        ("student,E-mail,style\nann,Bob@example.edu,5\n", "belongs to `bob`"),
        ("student,Username,item,score\nann,bob,style,5\n", "belongs to `bob`"),
        ("student,name,style\nbob@example.edu,Ann Lee,5\n", "belongs to `ann`"),
    ] {
        course.write("out/overrides.csv", sheet).run(GRADE).code(2).stderr(contains(said));
    }
}

#[test]
fn other_forms_of_a_students_own_name_are_accepted_and_strangers_are_pointed_out() {
    let course = enrolled();
    let own =
        "student,name,email,style\nANN,\"Lee, Ann\",ANN@example.edu,5\nbob,Bob Zoe,private@example.org,4\ncy,,,\n";
    course.write("out/overrides.csv", own).run(GRADE).success().stderr("");
    assert_eq!(course.scores(), ["ann 15", "bob 14"]);

    course.write("out/overrides.csv", "student,name,style,comment\nann,Kim Wu,5,\nbbo,,,Late.\n");
    let stranger = contains("the row of `ann` has the name `Kim Wu`, but that student is `Ann Lee`");
    course.run(GRADE).success().stderr(stranger.and(contains("no submission has the id `bbo`")));
}

#[test]
fn an_accommodation_for_nobody_is_reported_with_or_without_a_roster() {
    let course = enrolled();
    let shared = |id: &str| format!("format = 1\n[[accommodation]]\nstudent = '{id}'\ndays = 2\n");
    let said = || contains("course.toml:3: the accommodation for `Ann` matches nobody").and(contains("mean `ann`"));
    course.write("course.toml", shared("Ann")).policy("course = '../course.toml'");
    course.grade().success().stderr(said());
    course.run(GRADE).success().stderr(said());
    course.run("export out --to page").success().stderr(said());
    // The last of these is on the roster and has not handed in.
    for id in ["ann", "BOB@example.edu", "cy"] {
        course.write("course.toml", shared(id)).run(GRADE).success().stderr("");
    }
}

#[test]
fn every_table_of_a_policy_refuses_an_id_that_is_nobodys() {
    let course = enrolled();
    course.write("out/a.patch", "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n");
    for (table, keys) in [
        ("extension", ""),
        ("handed_in", "at = 2026-02-03T10:00:00Z"),
        ("counts", "attempt = 1"),
        ("added", "path = 'a.patch'"),
        ("repair", ""),
        ("override", "add = 1"),
        ("comment", "text = 'Good.'"),
        ("reviewed", ""),
        ("patch", "file = 'a.patch'"),
        ("dialect", "answer = [{ name = 'name', when = 'name?', type = ['Ann'] }]"),
    ] {
        course.policy(&format!("[[{table}]]\nstudent = 'anne'\n{keys}\n"));
        course.run(GRADE).code(2).stderr(contains("has the id `anne`"));
    }
}

#[test]
fn a_download_id_on_the_roster_that_matches_nothing_is_reported() {
    let course = Course::new(&[("x1.py", RIGHT), ("x2.py", RIGHT)]);
    course.write("roster.csv", "ID,Download ID\nann,x1\nbob,x22\n");
    course.run(GRADE).success().stderr(contains("`Download ID`: x22"));
}

#[test]
fn a_roster_or_a_sheet_in_a_legacy_encoding_is_read_and_the_encoding_is_named() {
    let course = enrolled();
    for (encoding, ann, bob) in
        [(encoding_rs::WINDOWS_1251, "Анна Петрова", "Олег Смирнов"), (encoding_rs::GBK, "王芳", "张伟")]
    {
        course.write("roster.csv", encoding.encode(&format!("ID,Name\nann,{ann}\nbob,{bob}\n")).0);
        course
            .write("out/overrides.csv", encoding.encode(&format!("student,name,style\nann,{ann},5\nbob,{bob},4\n")).0);
        let read_as = |file: &str| contains(format!("{file} is not UTF-8, so it was read as {}", encoding.name()));
        course.run(GRADE).success().stderr(read_as("roster.csv").and(read_as("overrides.csv")));
        assert_eq!(course.result("ann")["student"]["name"], ann);
    }
    course.write("roster.csv", ROSTER.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    course.run(GRADE).code(2).stderr(contains("UTF-16 without a BOM"));
}
