//! `framegrade desk`, through its requests. `tests/browser/` tries its pages.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::course::*;
use crate::served::Desk;

fn graded(submissions: &[(&str, &str)]) -> Course {
    let course = Course::new(submissions);
    course.grade().success();
    course
}

fn points(student: &str, values: Value) -> Value {
    json!({"kind": "override", "students": [student], "values": values})
}

/// The command line finds nothing to change in what the desk has written.
fn assert_agrees_with_the_command_line(course: &Course) {
    let written = course.visible("out");
    course
        .command("regrade out")
        .env("FRAMEGRADE_SCORES_ONLY", "0")
        .assert()
        .success()
        .stdout(contains("No score differs"));
    let again = course.visible("out");
    assert_eq!(Vec::from_iter(again.keys().filter(|name| written.get(*name) != again.get(*name))), [""; 0]);
}

#[test]
fn only_its_own_pages_are_served_and_only_to_its_own_address() {
    let course = graded(&[("a.py", NO_MINUS)]);
    course.write("out/notes.html", "private");
    let desk = Desk::open(&course);
    let Desk { host, root, .. } = &desk;
    assert!(host.starts_with("127.0.0.1:"));
    let get = |path: &str, host: &str| desk.ask(&format!("GET {path} HTTP/1.1\r\nHost: {host}"), "").0;
    assert_eq!([get(root, host), get(root, "localhost:9000")], [200; 2]);
    assert_eq!([get("/", host), get("/index.html", host), get(&root[..20], host), get(root, "example.test")], [403; 4]);
    for path in ["notes.html", "results.json", "staff/../notes.html", "staff/%2e%2e%2fnotes.html", "download/../x"] {
        assert_eq!(get(&format!("{root}{path}"), host), 404, "{path}");
    }
    let order = json!({"do": "put", "save": true, "kind": "override", "students": ["a"], "values": {"add": 1}});
    for origin in ["", "\r\nOrigin: http://example.test", "\r\nOrigin: null", "\r\nOrigin: http://127.0.0.1:1"] {
        assert_eq!(desk.ask(&format!("POST {root}act HTTP/1.1\r\nHost: {host}{origin}"), &order.to_string()).0, 403);
    }
    for (order, said) in [
        (points("a", json!({"score": 11})), "The total goes from 0 to 10"),
        (points("nobody", json!({"add": 1})), "No submission has the id"),
        (json!({"kind": "patch", "students": ["a"]}), "The desk writes no `patch`"),
        (json!({"do": "shred"}), "The desk cannot read this request"),
    ] {
        let error = desk.try_to(order)["error"].to_string();
        assert!(error.contains(said), "{error}");
    }
    assert!(!course.path("out/policy.toml").exists());
    course.run(&format!("desk out --port {}", &host[10..])).code(2).stderr(contains("give --port another number"));
    course.run("desk class").code(2).stderr(contains("holds no results.json"));
    desk.close();
}

#[test]
fn decisions_add_up_keep_the_files_layout_and_can_be_undone() {
    let course = graded(&[("a.py", NO_MINUS), ("b.py", NO_MINUS), ("c.py", NO_LARGE)]);
    let written = "# Lab 3\r\nformat = 1\r\n\r\n# Agreed by mail\r\n[[override]]\r\nstudent  = 'c'\r\nscore = 8  # of 10\r\n\r\n# The end\r\n";
    course.write("out/policy.toml", written);
    let desk = Desk::open(&course);
    let mistake = &course.result("a")["mistakes"][0]["signature"];
    let mut ruling = json!({"kind": "ruling", "values": {"mistake": mistake, "cap": 1, "comment": "Unclear."}});
    ruling["save"] = json!(false);
    assert!(desk.try_to(ruling.clone())["preview"].as_str().unwrap().contains("2 scores change"));
    assert_eq!(course.read("out/policy.toml"), written);

    ruling["save"] = json!(true);
    let mut done = vec![desk.save(points("a", json!({"add": 0.5}))), desk.save(ruling)];
    let mut higher = points("c", json!({"score": 9}));
    let warned = desk.try_to(higher.clone());
    assert!(warned["saved"] == false && warned["preview"].as_str().unwrap().contains("This replaces"));
    higher["seen"] = warned["seen"].clone();
    done.push(desk.save(higher));
    let policy = course.read("out/policy.toml");
    assert!(policy.contains("# Agreed by mail\r\n# Ada at the desk, 20"), "{policy}");
    assert!(policy.contains("student  = 'c'\r\nscore = 9  # of 10\r\n"), "{policy}");
    desk.close();
    assert_eq!(course.scores(), ["a 9.5", "b 9", "c 9"]);
    assert_agrees_with_the_command_line(&course);

    let desk = Desk::open(&course);
    let undo = |at: usize| json!({"do": "undo", "action": done[at]["action"]});
    [0, 2, 1].into_iter().for_each(|at| drop(desk.save(undo(at))));
    assert!(desk.try_to(undo(0))["error"].to_string().contains("undone already"));
    assert_eq!(course.read("out/policy.toml"), written);
    desk.save(json!({"do": "remove", "line": warned["seen"][0]}));
    assert_eq!(
        course.read("out/policy.toml"),
        "# Lab 3\r\nformat = 1\r\n\r\n# Agreed by mail\r\n# of 10\r\n\r\n# The end\r\n"
    );
}

#[test]
fn two_desks_a_hand_edit_and_a_kill_lose_nothing() {
    let course = graded(&[("a.py", NO_MINUS), ("b.py", NO_MINUS)]);
    let desks = [Desk::open(&course), Desk::open(&course)];
    std::thread::scope(|scope| {
        for (desk, student) in [(&desks[0], "a"), (&desks[0], "b"), (&desks[1], "a"), (&desks[1], "b")] {
            scope.spawn(move || (0..5).for_each(|_| drop(desk.insist(points(student, json!({"add": 0.1}))))));
        }
    });
    let before = course.read("out/policy.toml");
    course.write("out/policy.toml", format!("{before}[[override]\n"));
    assert!(desks[0].body("").contains("The policy cannot be read"));
    assert!(desks[0].try_to(points("a", json!({"add": 1})))["error"].is_string());

    course.write("out/policy.toml", &before);
    desks[1].insist(points("a", json!({"add": 2, "comment": "Appeal"})));
    // An editor that was open all along saves its text.
    course.write("out/policy.toml", format!("{before}\n[[override]]\nstudent = 'b'\nadd = 1\n"));
    assert!(desks[0].body("").contains("1 decision made here is no longer in the policy"));
    desks[0].save(json!({"do": "put-back"}));
    drop(desks);
    Desk::open(&course).close();
    assert_eq!(course.scores(), ["a 9", "b 8"]);
    assert_agrees_with_the_command_line(&course);
}

#[test]
fn comments_reach_the_student_and_follow_their_code_through_a_resubmission() {
    let course = Course::new(&[("grace.py", &format!("# By Grace\n{RIGHT}")), ("b.py", RIGHT)]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    let desk = Desk::open(&course);
    let blind = desk.body("hand?blind=1&at=grace");
    assert!(!blind.to_lowercase().contains("grace") && blind.contains("# By ▒▒▒▒▒"), "{blind}");
    let comment = |line, text| {
        let values =
            json!({"text": text, "item": "style", "points": -1, "file": "▒▒▒▒▒.py", "line": line, "keep": true});
        desk.save(json!({"kind": "comment", "students": ["grace"], "values": values}))
    };
    comment(2, "Name <it>.");
    comment(3, "Say what it is.");
    desk.save(points("grace", json!({"item": "style", "score": 5})));
    assert!(desk.page("feedback/grace.html").contains("Line 2: Name &lt;it&gt;. (−1)"));

    course.write("class/grace.py", RIGHT.replace("n * 2", "2 * n")).grade().success();
    let page = desk.page("feedback/grace.html");
    assert!(page.contains("Line 1: Name &lt;it&gt;.") && page.contains("on code that has changed"));
    assert!(desk.body("").contains("1 student handed in again after a decision"));
    let mut stale = json!({"kind": "reviewed", "students": ["grace"], "files": "of an earlier page"});
    assert!(desk.try_to(stale.clone())["error"].to_string().contains("handed in since"));
    stale["files"] = Value::Null;
    desk.save(stale);
    assert!(desk.send("export?to=csv", "")["remarks"][0].to_string().contains("Held back"));
    assert!(desk.page("download/double-csv.csv").contains("grace,,,graded,13,15"));
}

#[test]
fn a_program_can_be_played_and_told_how_to_be_talked_to() {
    let chatty = format!("input('Your name? (any) ')\n{RIGHT}");
    let course = graded(&[("a.py", &chatty), ("b.py", &format!("{RIGHT}open('no-such-file')\n"))]);
    let desk = Desk::open(&course);
    let start = |student, replay| {
        desk.post("play", json!({"do": "start", "student": student, "replay": replay, "blind": false}))
    };
    let run = start("a", false);
    assert_eq!(run["news"]["turns"], json!([[null, "Your name? (any) "]]));
    let typed = |line| desk.post("play", json!({"do": "type", "run": run["run"], "line": line}));
    assert_eq!(typed("Ada")["news"]["turns"], json!([["Ada", "Number: "]]));
    assert_eq!(typed("21")["news"], json!({"turns": [["21", "42\n"]], "note": null, "ended": "ended"}));
    assert!(typed("more")["error"].to_string().contains("over"));
    assert!(start("b", true)["news"]["turns"][1][1].to_string().contains("Error"));

    let mut order =
        json!({"kind": "dialect", "students": ["a"], "values": {"when": "name? (any)", "type": "Ada"}, "save": false});
    assert!(desk.try_to(order.clone())["preview"].as_str().unwrap().contains("+10"));
    order["save"] = json!(true);
    desk.save(order);
    assert_eq!(course.scores()[0], "a 10");
    desk.close();
}

#[test]
fn a_folder_of_the_first_release_is_served_with_its_decisions() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", BROKEN)]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat());
    course.policy("[[override]]\nstudent = 'a'\nitem = 'style'\nscore = 4\n").grade().success();
    let results = course.read("out/results.json");
    std::fs::remove_file(course.path("out/.framegrade/origin.json")).unwrap();
    for name in ["out/details/a.json", "out/details/b.json"] {
        let mut detail: Value = serde_json::from_str(&course.read(name)).unwrap();
        detail.as_object_mut().unwrap().remove("automatic").unwrap();
        course.write(name, detail.to_string());
    }
    Desk::open(&course).close();
    assert_eq!(course.read("out/results.json"), results);
    let desk = Desk::open(&course);
    desk.save(points("b", json!({"item": "style", "score": 2})));
    desk.close();
    assert_eq!(course.scores(), ["a 10", "b 2 build-failed"]);
    std::fs::remove_file(course.path("out/policy.toml")).unwrap();
    course.run("desk out").code(2).stderr(contains("a policy that cannot be found"));
}

#[test]
fn the_weeks_exceptions_are_actions_too() {
    let course = Course::new(&[("a/lab4.py", RIGHT), ("b/double.py", RIGHT)]);
    course.write("double/assignment.toml", format!("{ASSIGNMENT}\n[build]\nrequire = ['double.py']\n"));
    course.write("list.txt", "a\nb\nc\nd\n").run("grade double class --out out --roster list.txt").success();
    let desk = Desk::open(&course);
    assert!(
        desk.body("").contains("1 submission with a misnamed file")
            && desk.body("index.html").contains("Add their work")
    );
    desk.save(json!({"kind": "ruling", "values": {"mistake": "misnamed-file", "cap": 1}}));
    for (student, work) in [("b", NO_MINUS), ("c", NO_LARGE)] {
        let path = &desk.send("upload?name=double.py", work)["path"];
        desk.save(json!({"kind": "added", "students": [student], "values": {"path": path}}));
    }
    assert_eq!(course.scores(), ["a 9", "b 6", "c 7"]);
    let elsewhere = json!({"kind": "added", "students": ["d"], "values": {"path": "../list.txt"}});
    assert!(desk.try_to(elsewhere)["error"].is_string());
    assert!(desk.body("").contains("Count attempt 1") && desk.body("staff/b.html").contains("Count this one"));
    desk.save(json!({"kind": "counts", "students": ["b"], "values": {"attempt": 1}}));
    desk.save(json!({"kind": "attempt", "values": {"value": "best"}}));
    assert!(
        desk.save(json!({"kind": "missing", "values": {"value": "zero"}}))["said"]
            .to_string()
            .contains("no score to 0")
    );
    assert!(desk.body("").contains("Nothing needs a person") && desk.body("decisions").contains("Attempt 1 counts"));
    assert!(desk.body("finish").contains("<b>3</b> of 3 have a score"));
    desk.close();
    assert_eq!(course.scores(), ["a 9", "b 10", "c 7"]);
    assert_agrees_with_the_command_line(&course);
}

#[test]
fn a_repaired_score_counts_for_one_or_for_all_that_do_not_build() {
    let no_colon = "n = int(input('Number: '))\nif True\n    print(n * 2)\n";
    let course =
        Course::new(&[("a.py", no_colon), ("b.py", &format!("{no_colon}\n")), ("c.py", &RIGHT.replace('*', "+"))]);
    course.command("grade double class --out out").env("FRAMEGRADE_SCORES_ONLY", "0").assert().success();
    assert!(
        course.read("out/staff/a.html").contains("gives 10 of 10")
            && course.read("out/index.html").contains("[[repair]]")
    );
    let page = course.read("out/feedback/a.html");
    assert!(
        page.contains("Line 2: A <code class=\"quote\">:</code> is missing")
            && !page.contains("True:")
            && !page.contains("from 10")
    );
    let desk = Desk::open(&course);
    assert!(desk.body("").contains("<ins>if True:</ins>"));
    desk.save(json!({"kind": "repair", "values": {"penalty": "20%"}}));
    desk.save(json!({"kind": "repair", "students": ["b"], "values": {"penalty": 0.5}}));
    assert!(!desk.body("").contains("not build"));
    // Neither a cost above the gain nor a ruling beside the repair takes or gives anything twice.
    assert!(
        desk.save(json!({"kind": "repair", "students": ["c"], "values": {"penalty": 11}}))["said"]
            .to_string()
            .contains("No score")
    );
    let mut cheaper = json!({"kind": "repair", "students": ["c"], "values": {"penalty": 1}});
    cheaper["seen"] = desk.try_to(cheaper.clone())["seen"].clone();
    desk.save(cheaper);
    desk.save(json!({"kind": "ruling", "values": {"criterion": "negative.minus", "cap": 0}}));
    desk.close();
    assert_eq!(course.scores(), ["a 8 build-failed", "b 9.5 build-failed", "c 9"]);
    assert_agrees_with_the_command_line(&course);
}
