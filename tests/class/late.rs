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

#[test]
fn days_are_calendar_days_when_the_clocks_change() {
    let (before, after) = ("19:30", "20:30");
    // New York's clocks go back on 1 November 2026, and forward on 8 March.
    for (deadline, [eve, day, next]) in [
        ("2026-10-30", ["2026-10-31", "2026-11-01", "2026-11-02"]),
        ("2026-03-06", ["2026-03-07", "2026-03-08", "2026-03-09"]),
    ] {
        let course = Course::new(&["a.py", "b.py", "c.py", "d.py", "e.py", "f.py"].map(|name| (name, RIGHT)));
        let handed_in = [
            ("a", day, before),
            ("b", day, after),
            // These two have an extension to the eve of the change.
            ("c", day, before),
            ("d", day, after),
            // These two have two more days, so the grace period of `e` follows the change.
            ("e", day, "20:10"),
            ("f", next, before),
        ];
        let times =
            handed_in.map(|(id, date, time)| format!("[[handed_in]]\nstudent = '{id}'\nat = '{date} {time}'\n"));
        let extensions = ["c", "d"].map(|id| format!("[[extension]]\nstudent = '{id}'\nuntil = '{eve} 20:00'\n"));
        let more_days = ["e", "f"].map(|id| format!("[[accommodation]]\nstudent = '{id}'\ndays = 2\n"));
        let shared = format!(
            "format = 1\ntime_zone = 'America/New_York'\nlate_days = 2\n[late]\npenalty = 1\ngrace_minutes = 15\n\
             [[lab]]\nname = 'double'\ndeadline = '{deadline} 20:00'\n{}",
            more_days.concat()
        );
        course.write("course.toml", shared);
        course.policy(&format!("course = '../course.toml'\n{}{}", times.concat(), extensions.concat()));
        course.grade().success();
        assert_eq!(course.scores(), ["a 8", "b 7", "c 9", "d 8", "e 10", "f 9"], "{deadline}");
        assert!(course.result("b")["adjustments"][0]["comment"].to_string().contains("2 days 29 minutes after"));
        // Each row has the lab's score, the total, and the late days that were spent.
        let rows = "a,,,10,100,2\nb,,,9,90,2\nc,,,10,100,1\nd,,,10,100,2\ne,,,10,100,0\nf,,,10,100,1\n";
        let export = course.run("export out --to csv --course course.toml").success();
        let table = String::from_utf8_lossy(&export.get_output().stdout).replace('\r', "");
        assert!(table.ends_with(rows), "{table}");
    }
}
