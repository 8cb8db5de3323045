//! The desk, on output folders as earlier releases left them.

use serde_json::json;

use crate::course::Course;
use crate::served::Desk;

#[test]
fn the_desk_applies_a_policy_to_the_details_of_the_first_release() {
    let course = Course::stored("format-1");
    for name in ["policy.toml", "policy.seen", "overrides.csv", "s5.patch"] {
        std::fs::rename(course.path("policy").join(name), course.path("out").join(name)).unwrap();
    }
    let scores = course.scores();
    Desk::open(&course).close();
    assert_eq!(course.scores(), scores);

    let desk = Desk::open(&course);
    let signature = &course.result("s3")["mistakes"][0]["signature"];
    desk.save(json!({"kind": "ruling", "values": {"mistake": signature, "cap": 0}}));
    desk.close();
    assert_eq!(course.scores()[2], "s3 17.5");
}

#[test]
fn the_desk_goes_on_with_the_decisions_and_the_journal_of_the_second_release() {
    let course = Course::stored("format-2");
    // The folder's key of what needs a new run depends on the name by which it was opened.
    std::fs::rename(course.path("out"), course.path("graded")).unwrap();
    std::os::unix::fs::symlink("graded", course.path("out")).unwrap();
    let scores = course.scores();
    Desk::open_on(&course, "graded").close();
    assert_eq!(course.scores(), scores);

    let desk = Desk::open_on(&course, "graded");
    let queue = desk.body("");
    assert!(queue.contains("It is left") && queue.contains("2 students wait for a grade"), "{queue}");
    assert!(queue.contains("1 program does not build") && !queue.contains("unsure"), "{queue}");
    assert!(desk.body("decisions").contains("Undone: +5 on the total for s2"));
    desk.save(json!({"do": "undo", "action": "f9e0706c4b62ad63b99224a92dd24446"}));
    for question in ["52be65d6cd", "c89b9ef6eb"] {
        desk.save(json!({"kind": "answer", "values": {"question": question, "same": true}}));
    }
    desk.save(json!({"kind": "override", "students": ["s6", "s9"], "values": {"item": "style", "score": 1}}));
    desk.close();
    assert_eq!(course.scores()[5..], ["s6 1 build-failed", "s7 18 needs-review", "s9 15.4"]);
}
