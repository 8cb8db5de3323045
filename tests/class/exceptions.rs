//! A week's exceptions: missing students, attempts, misnamed files, and the course file.

use std::process::Command;

use framegrade::internal::files;
use predicates::prelude::*;
use predicates::str::contains;

use crate::course::{ASSIGNMENT, BY_HAND, Course, NO_MINUS, RIGHT};

const LATE: &str = "time_zone = \"UTC\"\n[late]\ndeadline = \"2026-02-03 23:59\"\npenalty = 3\n";

fn printed(course: &Course, arguments: &str) -> String {
    String::from_utf8(course.run(arguments).success().get_output().stdout.clone()).unwrap()
}

#[test]
fn everyone_on_the_roster_has_a_row() {
    let course = Course::new(&[("onepat_41_900_a.py", RIGHT), ("s4.py", NO_MINUS)]);
    let roster = "id,name,email\ns1,Pat One,p@example.edu\ns2,Sam Two,\ns3,Ann Three,\ns4,Kim Four,\ns5,Lee Five,\n";
    course.write("class/twosam_42_901_a.py", NO_MINUS).write("roster.csv", roster).write("out/mail/a.py", RIGHT);
    course
        .run("grade double class --out out --roster roster.csv")
        .success()
        .stderr(contains("by their names alone: 41, 42"));
    let table = printed(&course, "export out --to csv");
    assert!(table.contains("\n41,Pat One,p@example.edu,graded,10,10,3,4,3,0,0,,s1\n"), "{table}");
    assert!(
        table.contains("\ns4,Kim Four,,graded,6,") && table.contains("\ns3,Ann Three,,missing,,10,,,,,,,s3\n"),
        "{table}"
    );

    let added = "[[added]]\nstudent = \"s2\"\npath = \"mail/a.py\"\nat = \"2026-02-04 10:00\"\n";
    let set = "[[override]]\nstudent = \"s5\"\nscore = 7\n[[override]]\nstudent = \"s1\"\nadd = 1\n";
    course.policy(&format!("missing = \"zero\"\n{LATE}{added}{set}")).grade().success();
    let rows = [
        "41,Pat One,p@example.edu,graded,11,10,3,4,3,0,1,,s1",
        "42,Sam Two,,graded,7,10,3,4,3,-3,0,2026-02-04T10:00:00Z,s2",
        "s4,Kim Four,,graded,6,10,3,0,3,0,0,,s4",
        "s3,Ann Three,,missing,0,10,0,0,0,0,0,,s3",
        "s5,Lee Five,,missing,7,10,0,0,0,0,7,,s5",
    ];
    assert_eq!(printed(&course, "export out --to csv").lines().skip(1).collect::<Vec<_>>(), rows);
    course.write("sheet.csv", "Student,ID,SIS Login ID,Lab (1)\nAnn Three,43,s3,9\nLee Five,45,s5,\nPat One,41,s1,\n");
    let filled = printed(&course, "export out --to canvas --sheet sheet.csv");
    assert!(filled.ends_with("s3,9\nLee Five,45,s5,7\nPat One,41,s1,11\n"), "{filled}");

    course.write("class/fivelee_45_902_a.py", RIGHT).grade().success();
    assert_eq!(course.result("45")["status"], "needs-review");
    course.policy(&added.replace("s2", "s9")).grade().code(2).stderr(contains("policy.toml:3"));
}

#[test]
fn nobody_gets_a_zero_whose_work_may_be_in_the_download() {
    let course = Course::new(&[("7-5 - Pat One - Feb 3, 2026 915 AM/a.py", RIGHT)]);
    course.write("roster.csv", "id,name\ns1,Pat One\ns2,Pat One\ns3,Sam Two\n").policy("missing = 0\n");
    course.run("grade double class --out out --roster roster.csv").success().stderr(contains("Download ID"));
    let scores: Vec<_> =
        course.results()["missing"].as_array().unwrap().iter().map(|one| one["score"].as_f64()).collect();
    assert_eq!(scores, [None, None, Some(0.0)]);
    course.write("class/8-5 - Sam Two - Feb 3, 2026 915 AM/a.py", RIGHT);
    course.write("roster.csv", "id,name\ns1,Pat One\ns2,Samuel Two\ns3,Kim Three\n").grade().success();
    let missing = course.results()["missing"].clone();
    assert_eq!([missing[0]["score"].as_f64(), missing[1]["score"].as_f64()], [None, Some(0.0)]);
}

#[test]
fn the_policy_says_which_attempt_counts() {
    let commented = format!("{RIGHT}# Done.\n");
    let course = Course::new(&[
        ("L_a_attempt_2026-02-03-10-00-00_main.py", RIGHT),
        ("L_a_attempt_2026-02-03-11-00-00_reflection.txt", "It went well."),
        ("L_b_attempt_2026-02-03-10-00-00_main.py", RIGHT),
        ("L_b_attempt_2026-02-05-10-00-00_main.py", &commented),
        ("L_c_attempt_2026-02-03-10-00-00_main.py", NO_MINUS),
        ("L_c_attempt_2026-02-04-10-00-00_main.py", RIGHT),
    ]);
    let listed = contains("a: attempt 1 (2026-02-03T10:00:00) would score 10; attempt 2 counts, with 0")
        .and(contains("b: attempt 1"));
    course.policy(LATE).grade().success().stdout(listed.and(contains("c: attempt").not()));
    assert_eq!(course.scores(), ["a 0 build-failed", "b 4", "c 7"]);
    course.policy(&format!("attempt = \"best\"\n{LATE}")).grade().success().stdout(contains("would score").not());
    assert_eq!(course.scores(), ["a 10", "b 10", "c 7"]);
    let ignored = course.results()["ignored"].to_string();
    assert!(ignored.contains("reflection.txt") && !ignored.contains("L_a_attempt_2026-02-03-10"), "{ignored}");
    course.policy(&format!("attempt = \"last-on-time\"\n{LATE}")).grade().success();
    assert_eq!(course.scores(), ["a 0 build-failed", "b 10", "c 6"]);
    let named = |number| format!("attempt = \"last-on-time\"\n{LATE}[[counts]]\nstudent = \"a\"\nattempt = {number}\n");
    course.policy(&named(1)).grade().success();
    assert_eq!(course.scores()[0], "a 10");
    course.policy(&named(3)).grade().code(2).stderr(contains("has 2 attempts"));
}

fn misnamed() -> Course {
    let course = Course::new(&[
        ("a/lab4.py", "import helper\n"),
        ("a/helper.py", RIGHT),
        ("b/contacts (1).py", RIGHT),
        ("b/scratch.py", "1"),
        ("c/contacts.py.txt", RIGHT),
        ("d/one.py", NO_MINUS),
        ("d/two.py", RIGHT),
    ]);
    course.write("double/assignment.toml", format!("{ASSIGNMENT}[build]\nrequire = [\"contacts.py\"]\n"));
    course
}

#[test]
fn a_misnamed_file_is_graded_where_only_one_can_be_meant() {
    let course = misnamed();
    course
        .grade()
        .success()
        .stdout(contains("mistake = \"misnamed-file\"").and(contains("c: contacts.py.txt for contacts.py")));
    assert!(course.scores().iter().all(|score| score.ends_with(" 0 build-failed")));
    assert!(course.read("out/staff/d.html").contains("abs(n)"));
    course.run("export out --to similarity --out same").success();
    assert_eq!(course.read("same/subs/c/contacts.py"), RIGHT);

    course.policy("[[ruling]]\nmistake = \"misnamed-file\"\ncap = 2\n").grade().success().stderr("");
    assert_eq!(course.scores(), ["a 8", "b 8", "c 8", "d 0 build-failed"]);

    let second = course.read("double/assignment.toml").replace("format = 1", "format = 2");
    course.write("double/assignment.toml", &second);
    course.run("check double class/b").success().stdout(contains("contacts (1).py was graded as contacts.py"));
    course.write("double/assignment.toml", second + "misnamed = 0.5\n");
    course.run("check double class/b").code(1).stdout(contains("9.5 / 10"));
}

#[test]
fn patches_are_taken_as_diff_and_git_write_them() {
    let course = misnamed();
    course.write("fixed/d/contacts.py", format!("{RIGHT}# Fixed.\n")).write("fixed/d/one.py", NO_MINUS);
    course.write("moved/contacts.py", RIGHT).write("moved/scratch.py", "1");
    let made = |words: &str| {
        let (program, arguments) = words.split_once(' ').unwrap();
        Command::new(program).args(arguments.split(' ')).current_dir(course.path("")).output().unwrap().stdout
    };
    let renamed = "diff --git a/lab/two.py b/lab/contacts.py\nsimilarity index 100%\nrename from lab/two.py\nrename to lab/contacts.py\n";
    let edited = renamed.replace("two.py", "one.py").replace("100%", "80%")
        + "index 1111111..2222222 100644\n--- a/lab/one.py\n+++ b/lab/contacts.py\n@@ -2 +2 @@\n-print(abs(n) * 2)\n+print(n * 2)\n";
    let patches = [
        ("d", made("diff -ruN class/d fixed/d")),
        ("b", made("diff -ruN class/b moved")),
        ("d", renamed.into()),
        ("d", edited.into()),
    ];
    for (id, patch) in patches {
        course
            .write("out/fix.diff", &patch)
            .policy(&format!("[[patch]]\nstudent = \"{id}\"\nfile = \"fix.diff\"\npenalty = 1\n"));
        course.grade().success();
        let result = course.result(id);
        assert!(result["score"] == 9 && result["status"] == "graded", "{}{result}", String::from_utf8_lossy(&patch));
    }
}

#[test]
fn the_same_work_is_listed_and_starter_files_are_not() {
    let starter = "print('To do')\n";
    let course = Course::new(&[
        ("a.py", RIGHT),
        ("b/main.py", RIGHT),
        ("b/given.py", starter),
        ("c.py", starter),
        ("d.py", starter),
    ]);
    course.write("double/starter/given.py", starter).write("class/e.py", NO_MINUS);
    course.grade().success().stdout(contains("starter files apart\n  a, b\n\n"));
    assert_eq!(course.scores()[..2], ["a 10", "b 10"]);
    course.write("2025/old.py", RIGHT).run("export out 2025 out --to similarity --out same").success();
    assert_eq!([course.read("same/old/1-old/old.py"), course.read("same/old/2-a/a.py")], [RIGHT, RIGHT]);
}

#[test]
fn the_graders_sheet_holds_no_automatic_score() {
    let course = Course::new(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.write("double/assignment.toml", format!("{ASSIGNMENT}{BY_HAND}")).grade().success();
    let sheet = printed(&course, "export out --to by-hand");
    assert!(sheet.starts_with("student,name,style,comment,files\na,,,,"), "{sheet}");
    course.write("out/overrides.csv", sheet.replace("b,,,,", "b,,4,Clear.,"));
    let mistake = course.result("b")["mistakes"][0]["signature"].clone();
    course.policy(&format!("[[ruling]]\nmistake = {mistake}\naccept = true\n"));
    course.grade().success().stderr("");
    assert_eq!(course.scores(), ["a 10 needs-review", "b 14"]);
    assert_eq!(printed(&course, "export out --to by-hand").lines().count(), 2);
}

#[test]
fn a_course_file_gives_deadlines_accommodations_and_late_days() {
    let course = Course::new(&[]);
    let file = "format = 1\ntime_zone = \"America/Chicago\"\nweek_1 = 2026-03-02\nroster = \"roster.csv\"\nlate_days = 3\n\
        [late]\npenalty = \"10%\"\n[[lab]]\nname = \"double\"\ndeadline = \"week 2 Fri\"\n\
        [[lab]]\nname = \"first\"\ndeadline = \"week 1 Friday 23:59\"\n[[accommodation]]\nstudent = \"b\"\ndays = 2\n";
    course.write("course.toml", file).write("roster.csv", "id,name\na,Pat\nb,Sam\nc,Kim\n");
    // The clocks go forward on 8 March.
    for (lab, day) in [("double", "15"), ("first", "08")] {
        files::write(&files::read(&course.path("double")).unwrap(), &course.path(lab)).unwrap();
        course.write(&format!("{lab}/assignment.toml"), ASSIGNMENT.replace("\"double\"", &format!("\"{lab}\"")));
        for id in ["a", "b"] {
            course.write(&format!("in-{lab}/L_{id}_attempt_2026-03-{day}-23-30-00_main.py"), RIGHT);
        }
        course.write(&format!("out-{lab}/policy.toml"), "format = 1\ncourse = \"../course.toml\"\n");
        course.run(&format!("grade {lab} in-{lab} --out out-{lab}")).success().stderr("");
    }
    course
        .run("export out-first --to csv")
        .stdout(contains("a,Pat,,graded,8,").and(contains("b,Sam,,graded,10,")))
        .stderr(contains("late days"));
    let table =
        "id,name,email,first,double,total_percent,late_days_used\na,Pat,,10,9,95,3\nb,Sam,,10,10,100,0\nc,Kim,,,,0,0\n";
    course.run("export out-double out-first --to csv").success().stdout(table).stderr("");
    course.write("sheet.csv", "Username,first [Total Pts: 10 Score] |1,double [Total Pts: 10 Score] |2\na,,\n");
    course
        .run("export out-double out-first --to blackboard --sheet sheet.csv")
        .success()
        .stdout(contains("\na,10,9\n"));

    course.write("course.toml", file.replace("2026-03-02", "2027-03-01"));
    course
        .run("export out-double out-first --to csv")
        .stderr(contains("`framegrade regrade` on each: out-first, out-double"));
    course.run("regrade out-first").success();
    assert!(course.read("out-first/results.json").contains("\"deadline\": \"2027-03-06T05:59:59Z\""));
    course.write("course.toml", file.replace("\"b\"", "\"bb\""));
    course.run("regrade out-first").code(2).stderr(contains("did you mean `b`"));
}
