//! Rulings, answers, repairs, attempts and added points together, and students who are excused.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::course::*;
use crate::served::Desk;

const PARITY: &str = "n = int(input('Number: '))\nprint(n * 2 if n > 99 else 'even' if n % 2 == 0 else 'odd')\n";

/// An assignment of format 2 with the name `double`: 19 points for doubling, and 1 for saying `even` or `odd`.
fn with_a_cheap_choice(submissions: &[(&str, &str)]) -> Course {
    let (course, mut items) = (Course::new(submissions), String::new());
    for (id, points, cases) in
        [("doubling", 19, &["141", "2053", "86421"][..]), ("parity", 1, &["14", "37", "52", "95"])]
    {
        items += &format!("[[item]]\nid = '{id}'\ntitle = '{id}'\npoints = {points}\ncases = {cases:?}\n");
        for case in cases {
            course.write(&format!("double/cases/{case}.in"), format!("{case}\n"));
        }
    }
    std::fs::remove_dir_all(course.path("double/snapshots")).unwrap();
    course.write(
        "double/assignment.toml",
        format!("format = 2\nname = 'double'\nreference.source = 'solution.py'\n{items}"),
    );
    course.write("double/solution.py", PARITY).run("record double").success();
    course
}

fn in_own_words() -> String {
    PARITY.replace("even", "tick").replace("odd", "tock")
}

/// The lines of a policy that give one answer to all the questions of `result`.
fn answers(result: &Value, same: bool) -> String {
    let ids = result["questions"].as_array().unwrap().iter().map(|question| &question["id"]);
    ids.map(|id| format!("[[answer]]\nquestion = {id}\nsame = {same}\n")).collect()
}

#[test]
fn accepted_words_never_score_lower_than_refused_ones_and_wording_can_be_forgiven() {
    let course = with_a_cheap_choice(&[("a.py", &in_own_words()), ("b.py", &PARITY.replace("Number", "Yours"))]);
    course.grade().success();
    let open = course.result("a");
    let [refused, accepted] = [false, true].map(|same| {
        course.policy(&answers(&open, same)).grade().success();
        course.result("a")["score"].as_f64().unwrap()
    });
    assert!(accepted >= refused && accepted >= open["score"].as_f64().unwrap(), "{accepted} against {refused}");
    // The class page offers this ruling. It names the item under which one student has the mistake.
    let signature = &course.result("b")["mistakes"][0]["signature"];
    let ruling = format!("[[ruling]]\ncriterion = 'parity.wording'\nmistake = {signature}\naccept = true\n");
    course.policy(&(answers(&open, true) + &ruling)).grade().success().stderr("");
    assert_eq!(course.scores(), ["a 20", "b 20"]);
    assert!(course.read("out/feedback/b.html").contains("Forgiven: 2 given back"));
}

#[test]
fn a_repair_that_counts_is_part_of_the_scores_with_its_questions_and_its_mistakes() {
    let course = with_a_cheap_choice(&[("a.py", &in_own_words().replace("\nprint", "\nif True\n    print"))]);
    // The repair is found although tests ask for scores only.
    let repair = "[[repair]]\npenalty = 3\n";
    course.policy(repair).grade().success();
    assert_eq!(course.result("a")["status"], "needs-review");
    let answered = format!("{repair}{}", answers(&course.result("a"), true));
    course.policy(&answered).grade().success();
    assert_eq!(course.scores(), ["a 15 build-failed"]);
    assert!(course.read("out/feedback/a.html").contains("The wording differs"));
    let desk = Desk::open(&course);
    desk.save(json!({"kind": "ruling", "values": {"criterion": "doubling.wording", "cap": 0}}));
    desk.close();
    assert_eq!(course.scores(), ["a 17 build-failed"]);
}

#[test]
fn a_deadline_or_an_extension_at_the_desk_reaches_every_attempt() {
    let at = |day: u8| format!("7-5 - Pat One - Feb {day}, 2026 915 AM/a.py");
    let course = Course::new(&[(&at(2), NO_LARGE), (&at(6), RIGHT)]);
    course.grade().success();
    let (desk, id) = (Desk::open(&course), course.results()["submissions"][0]["id"].clone());
    assert!(desk.body("").contains("Nothing needs a person"));
    let late = json!({"deadline": "2026-02-03 23:59", "penalty": 2, "time_zone": "UTC"});
    desk.save(json!({"kind": "late", "values": late}));
    assert!(desk.body("").contains("Attempt 2 counts, with 4."));
    desk.save(json!({"kind": "extension", "students": [id], "values": {"until": "2026-02-05 23:59"}}));
    assert!(desk.body("").contains("Nothing needs a person"));
    desk.close();
    let attempts = course.results()["submissions"][0]["attempts"].clone();
    assert_eq!([&attempts[0]["score"], &attempts[1]["score"]], [7, 8]);
    course.run("regrade out").stdout(contains("No score differs"));
}

#[test]
fn added_work_needs_a_time_which_can_be_corrected_and_its_reason_reaches_the_student() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    let late = "time_zone = 'UTC'\n[late]\ndeadline = '2026-02-03 23:59'\npenalty = 1\n";
    let added = format!("{late}[[added]]\nstudent = 'a'\npath = 'a.py'\ncomment = 'Sent by mail.'\n");
    course.write("out/a.py", RIGHT).policy(&added).grade().success();
    assert_eq!(course.scores(), ["a 10 needs-review"]);
    assert!(course.read("out/feedback/a.html").contains("Sent by mail."));
    let corrected = "at = '2026-02-09 10:00'\n[[handed_in]]\nstudent = 'a'\nat = '2026-02-04 10:00'\n";
    course.policy(&(added + corrected)).grade().success();
    assert_eq!(course.scores(), ["a 9"]);
    let early = format!("{late}[[extension]]\nstudent = 'a'\nuntil = '2026-01-05 23:59'\n");
    course.policy(&early).grade().success().stderr(contains("ends before the class's deadline"));
}

#[test]
fn an_excused_lab_is_left_out_of_the_term() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", NO_MINUS), ("c.py", RIGHT)]);
    course.write("list.txt", "a\nb\nc\n").run("grade double class --out first").success();
    std::fs::remove_file(course.path("class/c.py")).unwrap();
    course.write("double/assignment.toml", [&ASSIGNMENT.replace("\"double\"", "\"again\""), BY_HAND].concat());
    course.policy("missing = 'zero'\n[[override]]\nstudent = 'a'\nscore = 'EX'\ncomment = 'Ill.'\n");
    course.write("out/overrides.csv", "student,style,total\nb,0,\nc,, ex\n");
    course.run("grade double class --out out --roster list.txt").success();
    course.run("export first out --to csv").success().stdout(contains("a,,,6,EX,60\nb,,,6,6,48\nc,,,10,EX,100\n"));
    let lab = contains("a,,,excused,EX,15").and(contains("c,,,excused,EX,15"));
    course.run("export out --to csv").stdout(lab).stderr(contains("Held back").not());
    course.run("export out --to canvas").stdout(contains("a,a,,EX").and(contains("c,c,,EX")));
    assert!(course.read("out/feedback/a.html").contains("does not count. Ill."));
    course.write("out/overrides.csv", "student,style\nb,EX\n").grade().code(2).stderr(contains("a whole lab"));
}

/// Starts `grade`, which prints its table and then waits, before it looks for repairs, until the stream is read.
fn grade_as_far_as_the_table(course: &Course) -> (Child, UnixStream) {
    // `grade` warns of this ruling after its table. Its standard error is full, so it waits there until that is read.
    course.policy("[[ruling]]\nmistake = 'none'\naccept = true\n");
    let (mut full, warnings) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(b" ").is_ok() {}
    full.set_nonblocking(false).unwrap();
    let mut command = course.process("grade double class --out out");
    // The shared cache may hold the repair from an earlier run of the tests, which would leave nothing to look for.
    command.env("XDG_CACHE_HOME", course.path("cache"));
    let mut grade =
        command.env("FRAMEGRADE_SCORES_ONLY", "0").stdout(Stdio::piped()).stderr(OwnedFd::from(full)).spawn().unwrap();
    drop(command);
    let mut table = BufReader::new(grade.stdout.as_mut().unwrap()).lines();
    assert!(table.any(|line| line.unwrap().contains("framegrade desk out")));
    (grade, warnings)
}

#[test]
fn a_search_that_was_stopped_is_on_the_queue_until_it_is_finished() {
    let course = Course::new(&[("a.py", &RIGHT.replace("2)", "2"))]);
    let (mut grade, _warnings) = grade_as_far_as_the_table(&course);
    grade.kill().unwrap();
    grade.wait().unwrap();
    let desk = Desk::open(&course);
    assert!(desk.body("").contains("task unsearched") && desk.body("finish").contains("Unfinished search"));
    course.command("regrade out").env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    let queue = desk.body("");
    assert!(queue.contains("Count the repair") && !queue.contains("task unsearched"), "{queue}");
}

#[test]
fn the_queue_says_that_nothing_was_searched_for_after_scores_only() {
    let course = Course::new(&[("a.py", RIGHT)]);
    let grade = |call: &str| course.command(call).env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    grade("grade double class --out out --scores-only");
    let desk = Desk::open(&course);
    assert!(desk.body("").contains("does not search for repairs"));
    grade("grade double class --out out");
    assert!(!desk.body("").contains("does not search for repairs"));
}

#[test]
fn the_table_is_printed_and_the_desk_is_usable_before_repairs_are_looked_for() {
    let course = Course::new(&[("a.py", &RIGHT.replace("* 2", "* 3"))]);
    let (mut grade, mut warnings) = grade_as_far_as_the_table(&course);
    let desk = Desk::open(&course);
    assert!(desk.body("").contains("still being looked for") && course.result("a")["repair"].is_null());
    desk.save(json!({"kind": "override", "students": ["a"], "values": {"add": 1}}));
    assert!(
        desk.send("export?to=csv", "")["remarks"].to_string().contains("before you upload")
            && desk.page("download/double-csv.csv").contains("graded,1,10")
    );
    std::io::copy(&mut warnings, &mut std::io::sink()).unwrap();
    assert!(grade.wait().unwrap().success());
    desk.close();
    assert_eq!([&course.result("a")["score"], &course.result("a")["repair"]["score"]], [1, 10]);
}

#[test]
fn a_counterexample_becomes_a_case_after_a_preview_and_that_can_be_undone() {
    let lucky = "n = int(input('Number: '))\nprint(n * 2 if n in (4, -7, 86421) else n + 1000)\n";
    let course = Course::new(&[("a.py", lucky), ("b.py", RIGHT)]);
    course.write("double/assignment.toml", ASSIGNMENT.replace("format = 1", "format = 2"));
    course.command("grade double class --out out").env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    let (desk, assignment) = (Desk::open(&course), course.visible("double"));
    assert!(desk.body("").contains("1 program passes your cases") && desk.body("finish").contains("Counterexample"));
    let mut order = json!({"do": "add-case", "input": course.result("a")["counterexample"]["input"], "save": false});
    let preview = desk.try_to(order.clone());
    assert!(preview.to_string().contains("1 score changes") && course.visible("double") == assignment, "{preview}");

    order["save"] = json!(true);
    let saved = desk.save(order);
    let score = &course.result("a")["score"];
    assert!(preview.to_string().contains(&format!("<b>{score}</b>")) && course.scores()[1] == "b 10", "{score}");
    desk.save(json!({"do": "undo", "action": saved["action"]}));
    desk.close();
    assert!(course.scores() == ["a 10", "b 10"] && course.visible("double") == assignment);
}
