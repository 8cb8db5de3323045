//! Several graders at one desk, names that are hidden, and what the desk leaves behind.

use serde_json::{Value, json};

use crate::course::*;
use crate::served::Desk;

fn by_hand(submissions: &[(&str, &str)]) -> Course {
    let course = Course::new(submissions);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    course
}

fn heading(page: &str) -> &str {
    page.split_once("<h1>").unwrap().1.split_once("</h1>").unwrap().0
}

#[test]
fn graders_at_two_desks_get_different_students() {
    let course = by_hand(&[("a.py", RIGHT), ("b.py", RIGHT)]);
    let desks = [Desk::open(&course), Desk::open(&course)];
    assert!(heading(&desks[0].body("hand")).contains(">a<") && heading(&desks[1].body("hand")).contains(">b<"));
    assert!(heading(&desks[0].body("hand")).contains("Other graders have the rest"));
}

#[test]
fn a_stale_form_keeps_the_fields_that_it_did_not_touch_and_asks_first() {
    let course = by_hand(&[("a.py", RIGHT)]);
    course.policy("[[bank]]\nid = 'x'\ntext = 'Old'\npoints = -1\n");
    let desk = Desk::open(&course);
    let edit = |text: &str, points: i64| json!({"kind": "bank", "values": {"id": "x", "text": text, "points": points}, "saw": {"text": "Old", "points": -1}});
    desk.save(edit("Old", -3));
    let mut stale = edit("New", -1);
    let asked = desk.try_to(stale.clone());
    assert!(
        asked["conflict"] == true && asked["preview"].as_str().unwrap().contains("<td>-1</td><td><b>-3</b>"),
        "{asked}"
    );
    assert!(course.read("out/policy.toml").contains("Old"));
    stale["seen"] = asked["seen"].clone();
    let saved = desk.save(stale);
    assert!(course.read("out/policy.toml").contains("text = \"New\"\npoints = -3"));
    desk.save(json!({"do": "undo", "action": saved["action"]}));
    assert!(desk.try_to(edit(" ", -3))["error"].to_string().contains("The comment is empty"));
}

#[test]
fn a_comment_stays_with_the_second_of_two_lines_and_is_charged_once() {
    let twice = format!("for _ in '':\n    if 1:\n        continue\n    if 2:\n        continue\n{RIGHT}");
    let course = by_hand(&[("a/one.py", &twice)]);
    course.policy("[[bank]]\nid = 'x'\ntext = 'Why?'\npoints = -1\n");
    let desk = Desk::open(&course);
    let give = |file: &str, line: usize| json!({"kind": "comment", "students": ["a"], "values": {"bank": "x", "file": file, "line": line}, "again": true});
    let grade = |saw: Value| {
        desk.save(json!({"kind": "override", "students": ["a"], "values": {"item": "style", "score": 4}, "saw": {"score": saw}}))
    };
    desk.save(give("one.py", 5));
    grade(Value::Null);

    std::fs::remove_file(course.path("class/a/one.py")).unwrap();
    course.write("class/a/two.py", format!("# One\n# Two\n{twice}")).grade().success();
    let page = desk.body("hand");
    assert!(
        page.contains("Line 7: Why?") && page.contains("Comment on two.py:7") && page.contains("0 of 1 graded"),
        "{page}"
    );
    assert_eq!(desk.try_to(give("two.py", 7))["conflict"], true);
    // The comment is on the total, and a grade for the new files settles it too.
    grade(json!(4));
    assert!(desk.body("").contains("Nothing needs a person"));

    course.write("class/a/two.py", twice.replace("    if 2:\n        continue\n", "")).grade().success();
    let page = desk.page("feedback/a.html");
    assert!(page.contains("on code that has changed") && !page.contains("Line 3: Why?"));
}

#[test]
fn a_browser_that_hides_names_is_sent_none_on_any_page() {
    let source =
        format!("# Renée Ng, rng7\nprint(end='', file=open('/dev/null', 'w'))  # Renee\n{RIGHT}print('by RENEE')\n");
    let course = by_hand(&[("ngrenee_40417_902_ReneeNgLab.py", &source), ("leebo_40418_903_a.py", BROKEN)]);
    let ask = |desk: &Desk, method: &str, path: &str, body: Value| {
        let Desk { host, root, .. } = desk;
        let cookies = format!("other={}; framegrade-hides-names=1", "a".repeat(20_000));
        let head =
            format!("{method} {root}{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nCookie: {cookies}");
        let answer = desk.ask(&head, &body.to_string()).1;
        for name in ["renée", "renee", "40417", "40418", "leebo"] {
            assert!(!answer.to_lowercase().contains(name), "{path} has {name}: {answer}");
        }
        answer
    };
    assert!(ask(&Desk::open(&course), "GET", "hand?at=40417", Value::Null).contains("only as one word"));

    course.write("list.csv", "ID,Name,Email\n40417,Renée Ng,rng7@example.edu\n40418,Bo Lee,\n");
    course.run("grade double class --out out --roster list.csv").success();
    let desk = Desk::open(&course);
    let page = ask(&desk, "GET", "hand?at=40417&blind=0", Value::Null);
    assert!(page.contains("# ▒▒▒▒▒ ▒▒, ▒▒▒▒") && !page.contains("only as one word"), "{page}");
    for path in ["", "index.html", "decisions", "finish", "staff/40417.html", "feedback/40417.html"] {
        assert!(ask(&desk, "GET", path, Value::Null).contains("Names are hidden"));
    }
    for student in ["40417", "40418"] {
        assert!(
            ask(&desk, "POST", "play", json!({"do": "start", "student": student, "replay": true})).contains("turns")
        );
        for (score, said) in [(3, "Saved."), (4, "This replaces"), (99, "error")] {
            let values = json!({"item": "style", "score": score});
            let order = json!({"do": "put", "save": true, "kind": "override", "students": [student], "values": values});
            assert!(ask(&desk, "POST", "act", order).contains(said));
        }
    }
    assert!(ask(&desk, "GET", "hand?after=40417", Value::Null).contains("Everyone has a grade"));
}

#[test]
fn added_work_counts_whatever_was_chosen_before_and_leaves_no_file_unless_it_is_saved() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.policy("[[counts]]\nstudent = 'a'\nattempt = 1\n").grade().success();
    course.write("out/.policy-aB3dE9", "of a desk that was killed").write("out/.policy-notes", "mine");
    let desk = Desk::open(&course);
    assert!(!course.path("out/.policy-aB3dE9").exists() && course.path("out/.policy-notes").exists());
    let path = desk.send("upload?name=a.py", RIGHT)["path"].clone();
    let mut order = json!({"kind": "added", "students": ["a"], "values": {"path": path}});
    let asked = desk.try_to(order.clone());
    assert!(asked["preview"].as_str().unwrap().contains("Attempt 1 counts") && !course.path("out/added").exists());
    order["seen"] = asked["seen"].clone();
    desk.save(order);
    assert_eq!(course.scores(), ["a 10"]);

    let late = json!({"kind": "late", "values": {"deadline": "2026-02-03 23:59", "penalty": 1, "time_zone": "UTC"}});
    desk.save(late);
    assert!(desk.body("").contains("1 submission may be late") && desk.body("finish").contains("Late work"));
    desk.save(json!({"kind": "handed_in", "students": ["a"], "each": {"a": {"at": "2026-02-05 10:00"}}}));
    assert!(desk.body("decisions").contains("Times are in UTC"));
    desk.close();
    assert_eq!(course.scores(), ["a 8"]);
}

#[test]
fn warnings_and_errors_name_the_desks_own_controls() {
    let course = by_hand(&[("a.py", RIGHT)]);
    let desk = Desk::open(&course);
    let late = json!({"kind": "late", "values": {"deadline": "2026-02-03 23:59", "time_zone": "UTC"}, "save": false});
    let points =
        |student: &str, score: u8| json!({"kind": "override", "students": [student], "values": {"score": score}});
    for (answer, said) in [
        (desk.try_to(late), "no time and no late mark counted as on time; “Say when it came”"),
        (desk.try_to(points("a", 99)), "add points instead"),
        (desk.try_to(points("nobody", 1)), "No submission has the id"),
        (
            desk.try_to(json!({"kind": "comment", "students": ["a"], "values": {"bank": "gone"}})),
            "No comment of the bank",
        ),
        (desk.send("export?to=canvas", "Student,ID,One (1),Two (2)\na,a,,\n"), "“Column for the grade”"),
        (desk.send("export?to=csv", "Student,ID\n"), "Choose your LMS"),
        (desk.send("export?to=sakai", ""), "sheet"),
    ] {
        let answer = answer.to_string();
        assert!(answer.contains(said) && !answer.contains("--") && !answer.contains("[["), "{answer}");
    }
}

#[test]
fn late_marks_and_points_above_the_maximum_are_on_the_queue_on_finish_and_in_the_export() {
    let course = Course::new(&[("onepat_LATE_41_901_a.py", NO_MINUS)]);
    course.policy("[[override]]\nstudent = '41'\nadd = 4\n").grade().success();
    let desk = Desk::open(&course);
    assert!(desk.body("").contains("marked 1 submission late") && desk.body("finish").contains("\"canvas\" selected"));
    desk.save(json!({"kind": "extension", "students": ["41"]}));
    let mut ruling = json!({"kind": "ruling", "values": {"criterion": "negative.minus", "cap": 0}, "save": false});
    assert!(desk.try_to(ruling.clone())["preview"].as_str().unwrap().contains("also has added points"));
    ruling["save"] = json!(true);
    desk.save(ruling);
    assert!(
        desk.body("").contains("1 student is above the maximum") && desk.body("finish").contains("Above the maximum")
    );
    assert!(desk.send("export?to=csv", "")["remarks"].to_string().contains("above the maximum"));
    desk.save(json!({"kind": "above_maximum", "students": ["41"], "each": {"41": {"extra_credit": 4}}}));
    assert!(desk.body("").contains("Nothing needs a person"));
    desk.insist(json!({"kind": "override", "students": ["41"], "values": {"add": 1}}));
    assert!(desk.body("").contains("<b>+5</b> above the maximum"));
}

#[test]
fn points_that_another_grader_added_are_shown_before_more_are() {
    let course = by_hand(&[("a.py", NO_MINUS), ("b.py", NO_MINUS)]);
    let desk = Desk::open(&course);
    let add = |student| json!({"kind": "override", "students": [student], "values": {"add": 2, "comment": "Appeal"}});
    desk.save(add("a"));
    desk.save(add("b"));
    let asked = desk.try_to(add("a"));
    assert!(asked["conflict"] == true && asked["preview"].to_string().contains("comes on top of"), "{asked}");
    assert_eq!(course.read("out/policy.toml").matches("add = 2").count(), 2);
}

#[test]
fn settling_one_card_never_hides_another_unsaid() {
    let course = Course::new(&[("leeann_LATE_4107_88213_a.py", BROKEN), ("wubo_LATE_4108_88214_a.py", BROKEN)]);
    course.grade().success();
    let desk = Desk::open(&course);
    let has_cards = || ["task undated", "task unbuilt"].map(|card| desk.body("").contains(card));
    let both = json!(["4107", "4108"]);
    let reviewed = desk.save(json!({"kind": "reviewed", "students": both}));
    assert_eq!(has_cards(), [true, false]);
    desk.save(json!({"do": "undo", "action": reviewed["action"]}));
    desk.save(json!({"kind": "extension", "students": both}));
    assert_eq!(has_cards(), [false, true]);
    assert!(!desk.body("decisions").contains("no effect"));
    desk.close();

    course.policy(
        "[[override]]\nstudent = '4107'\nadd = 0\nfiles = '0123456789ab'\n[[override]]\nstudent = '4108'\nadd = 0\n",
    );
    let lucky = "n = int(input('Number: '))\nprint(n * 2 if n in (4, -7, 86421) else n + 1000)\n";
    course.write("class/leeann_LATE_4107_88213_a.py", lucky);
    course.write("double/assignment.toml", ASSIGNMENT.replace("format = 1", "format = 2"));
    course.command("grade double class --out out").env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    let queue = Desk::open(&course).body("");
    assert!(queue.contains("This also settles the card “Counterexample” for 4107."), "{queue}");
}

#[test]
fn the_logins_and_numbers_of_a_gradebook_are_hidden_too() {
    let source = format!("# al42, S9000, with Bo Wu\n{RIGHT}");
    let course = Course::new(&[("leeann_4107_88213_a.py", &source)]);
    let roster =
        "Student,ID,SIS User ID,SIS Login ID,Section\n\"Lee, Ann\",4107,S9000,al42,A\n\"Wu, Bo\",4108,S9001,bw,A\n";
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).write("roster.csv", roster);
    course.run("grade double class --out out --roster roster.csv").success();
    assert!(Desk::open(&course).body("hand?blind=1").contains("# ▒▒▒▒, ▒▒▒▒▒, with ▒▒ ▒▒"));
}
