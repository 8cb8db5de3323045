//! Deadlines, on downloads with and without times.

use predicates::str::contains;

use crate::course::*;

const LATE: &str = "[late]\ndeadline = 2026-02-03 23:59:00\ngrace_minutes = 15\npenalty = '10%'\nat_most = '50%'\n";
const ZONE: &str = "time_zone = 'America/Chicago'\n";

#[test]
fn each_day_begun_costs_up_to_the_limit() {
    let course = Course::new(&[]);
    let times = [
        ("a", "02-04-00-14-00", RIGHT),
        ("b", "02-04-00-14-01", RIGHT),
        ("c", "02-05-00-00-00", NO_MINUS),
        ("d", "03-01-00-00-00", RIGHT),
        ("e", "02-07-12-00-00", RIGHT),
        ("f", "03-01-00-00-00", BROKEN),
    ];
    for (id, time, program) in times {
        course.write(&format!("class/Lab_{id}_attempt_2026-{time}_main.py"), program);
    }
    course.policy(&LATE.replace(":00\n", ":00Z\n")).grade().code(2).stderr(contains("times have no zone"));
    let extension = "[[extension]]\nstudent = 'e'\nuntil = 2026-02-06\ncomment = 'Away match.'\n";
    course.policy(&format!("{ZONE}{LATE}{extension}")).grade().success();
    assert_eq!(course.scores(), ["a 10", "b 9", "c 4", "d 5", "e 9", "f 0 build-failed"]);
    let said = "Handed in 2026-02-05 00:00 CST, 1 day 1 minute after the deadline of 2026-02-03 23:59 CST.";
    assert_eq!(course.result("c")["adjustments"][0]["comment"], said);
    assert!(course.read("out/feedback/e.html").contains("extended to 2026-02-06 23:59 CST. Away match."));

    course.policy(&format!("{ZONE}{LATE}percent_of = 'score'\n")).grade().success();
    assert_eq!(course.scores()[2], "c 4.8");
    course.policy(&format!("{ZONE}[late]\ndeadline = 2026-02-04 00:14\npenalty = 1\n")).grade().success();
    assert_eq!(course.scores()[..3], ["a 10", "b 10", "c 5"]);
}

#[test]
fn a_late_mark_without_a_time_is_not_guessed_at() {
    let course = Course::new(&[("onestudent_11_501_main.py", RIGHT), ("twostudent_LATE_12_502_main.py", RIGHT)]);
    course.policy(&format!("{ZONE}{LATE}")).grade().success().stderr(contains("1 submission with no time"));
    assert_eq!(course.scores(), ["11 10", "12 10 needs-review"]);
    for (settled, score) in
        [("[[handed_in]]\nstudent = 12\nat = '2026-02-05 08:00'\n", "12 8"), ("[[extension]]\nstudent = 12\n", "12 10")]
    {
        course.policy(&format!("{ZONE}{LATE}{settled}")).grade().success();
        assert_eq!(course.scores()[1], score);
    }
    course.policy("[late]\ndeadline = 2026-02-03T23:59:00Z\npenalty = 2.5\nper = 'submission'\n").grade().success();
    assert_eq!(course.scores(), ["11 10", "12 7.5"]);
}

#[test]
fn hidden_items_are_released_only_after_the_last_deadline() {
    let course = Course::new(&[("a.py", NO_LARGE)]);
    let policy = format!("release = ['large']\n{ZONE}{LATE}");
    course.policy(&format!("{policy}[[extension]]\nstudent = 'a'\nuntil = 2999-01-01\n"));
    course.grade().success().stderr(contains("stay hidden until the last deadline, 2999-01-01"));
    assert!(!course.read("out/feedback/a.html").contains("86421"));
    course.policy(&policy.replace("2026", "2020")).grade().success();
    assert!(course.read("out/feedback/a.html").contains("86421"));
    assert_eq!(course.results()["rubric"][2]["hidden"], false);
}
