//! A decision holds for what its author saw, and not for work or findings that come later.

use serde_json::{Value, json};

use crate::course::*;
use crate::served::Desk;

const LATE: &str = "time_zone = 'UTC'\n[late]\ndeadline = '2026-02-03 23:59'\npenalty = 1\n";

fn decision(kind: &str, student: &str, values: Value) -> Value {
    json!({"kind": kind, "students": [student], "values": values})
}

fn attempt(student: &str, day: u8) -> String {
    format!("Lab_{student}_attempt_2026-02-{day:02}-10-00-00_main.py")
}

#[test]
fn a_corrected_time_and_a_chosen_attempt_do_not_reach_a_new_attempt() {
    let course = Course::new(&[(&attempt("a", 4), RIGHT), (&attempt("b", 1), NO_LARGE), (&attempt("b", 2), NO_MINUS)]);
    course.policy(LATE).grade().success();
    let desk = Desk::open(&course);
    desk.save(decision("handed_in", "a", json!({"at": "2026-02-03 12:00"})));
    desk.save(decision("counts", "b", json!({"attempt": 1})));
    assert!(desk.body("").contains("Nothing needs a person"));

    course.write(&format!("class/{}", attempt("a", 9)), RIGHT).write(&format!("class/{}", attempt("b", 3)), RIGHT);
    course.grade().success();
    assert_eq!(course.scores(), ["a 4", "b 7"]);
    assert_eq!(course.result("a")["attempts"][0]["score"], 10);
    assert!(desk.body("").contains("Count attempt 3"));
}

#[test]
fn a_time_for_work_that_has_none_is_asked_for_again_when_the_files_change() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.policy(LATE).grade().success();
    let desk = Desk::open(&course);
    desk.save(decision("handed_in", "a", json!({"at": "2026-02-04 12:00"})));
    course.write("class/a.py", RIGHT).grade().success();
    assert_eq!(course.scores(), ["a 10 needs-review"]);
    assert!(desk.body("").contains("1 submission may be late"));
    desk.insist(decision("handed_in", "a", json!({"at": "2026-02-06 12:00"})));
    desk.close();
    assert_eq!(course.scores(), ["a 7"]);
}

#[test]
fn a_review_lapses_when_the_score_falls_or_a_repair_is_found() {
    let course = Course::new(&[("a.py", &RIGHT.replace("n * 2", "8")), ("b.py", &RIGHT.replace("2)", "2"))]);
    course.grade().success();
    let desk = Desk::open(&course);
    let stands = json!({"kind": "reviewed", "students": ["a", "b"]});
    let has_cards = || ["task low", "task unbuilt"].map(|card| desk.body("").contains(card));
    desk.save(stands.clone());
    assert_eq!(has_cards(), [false, false]);

    course.write("double/assignment.toml", ASSIGNMENT.replacen("points = 3", "points = 1", 1));
    course.command("grade double class --out out").env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    assert_eq!(has_cards(), [true, true]);
    assert!(desk.body("decisions").contains("no longer holds"));
    desk.save(stands);
    assert_eq!(has_cards(), [false, false]);
}

#[test]
fn a_deduction_is_no_grade_and_a_grade_waits_for_points_that_its_author_did_not_see() {
    let course = Course::new(&[("a.py", RIGHT)]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    let desk = Desk::open(&course);
    let mut bonus = decision("override", "a", json!({"item": "style", "add": 1}));
    bonus["save"] = json!(false);
    assert!(desk.try_to(bonus)["preview"].to_string().contains("become its whole grade"));
    desk.save(decision("override", "a", json!({"item": "style", "add": -1})));
    assert!(desk.body("").contains("1 student waits for a grade"));

    desk.save(decision("comment", "a", json!({"item": "style", "points": -2, "text": "Name it."})));
    let mut grade = decision("override", "a", json!({"item": "style", "score": 5}));
    grade["on_top"] = json!(-1);
    assert!(desk.try_to(grade.clone())["preview"].to_string().contains("Comments and added points"));
    grade["on_top"] = json!(-3);
    desk.save(grade);
    desk.close();
    assert_eq!(course.scores(), ["a 12"]);
}
