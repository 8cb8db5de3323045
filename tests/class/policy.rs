//! Overrides, grades by hand, patches and rulings.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::course::*;

#[test]
fn an_override_survives_regrades_and_is_flagged_once_the_files_change() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", NO_MINUS)]);
    course.grade().success();
    let policy = "[[override]]\nstudent = 'a'\nitem = 'negative'\nscore = 2.5\ncomment = 'Half right.'\n\
                  [[override]]\nstudent = 'a'\nadd = 1\n[[override]]\nstudent = 'b'\nscore = 9\n";
    // The instructor saw the earlier files of b, not these.
    course.policy(policy).write("class/b.py", NO_LARGE);
    course.grade().success().stdout(contains("a  6 -> 9.5: override +2.5 in negative; override +1"));
    assert_eq!(course.scores(), ["a 9.5", "b 9 needs-review"]);
    let a = course.result("a");
    assert_eq!((&a["automatic_score"], &a["items"][1]["score"]), (&json!(6), &json!(2.5)));
    assert!(course.read("out/feedback/a.html").contains("Half right."));

    course.write("class/a.py", RIGHT).grade().success();
    course.grade().success().stdout(contains("a, b: needs-review: The submission has changed since"));
    assert_eq!(course.read("out/policy.toml"), format!("format = 1\n{policy}"));
    course.policy(&format!("[[override]]\nstudent = 'b'\nscore = 9\nfiles = {}\n", course.result("b")["files_key"]));
    course.grade().success();
    assert_eq!(course.scores(), ["a 10", "b 9"]);
}

#[test]
fn an_item_graded_by_hand_is_provisional_until_a_sheet_gives_it() {
    let course = Course::new(&[("007.py", RIGHT), ("b.py", NO_MINUS), ("c.py", BROKEN)]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    assert_eq!(course.scores(), ["007 10 needs-review", "b 6 needs-review", "c 0 needs-review"]);
    for sheet in [
        "student,style,comment\n007,4.5,Tidy.\nb,,\nc,0,\n",
        "\u{feff}Week 3\r\n\r\nName;ID;Style;Comment\r\nOne;7;4,5;Tidy.\r\nTwo;B;;\r\n;;;\r\nThree;c;0\r\n",
        "student\titem\tscore\tcomment\n007\tstyle\t4.50\tTidy.\nc\tstyle\t0\t\n",
    ] {
        course.write("out/overrides.csv", sheet).grade().success().stderr("");
        assert_eq!(course.scores(), ["007 14.5", "b 6 needs-review", "c 0 build-failed"]);
        let adjustment = json!([{"kind": "hand-graded", "item": "style", "change": 4.5, "comment": "Tidy."}]);
        assert_eq!(course.result("007")["adjustments"], adjustment);
    }
    for (sheet, said) in [
        ("student,style\nb,4,5\n", "overrides.csv:2: this row has more cells"),
        ("student,style\nb,good\n", "`good` is not a score"),
        ("student,style\nb,45\n", "goes from 0 to 5"),
        ("student,style\nb,1\nb,2\n", "overrides.csv:3: `style` of `b` is set a second time"),
        ("student,stile\nb,1\n", "no column holds scores"),
    ] {
        course.write("out/overrides.csv", sheet).grade().code(2).stderr(contains(said));
    }
}

#[test]
fn an_id_may_be_typed_with_separate_accents_and_an_idle_entry_is_pointed_out() {
    let course = Course::new(&[("zo\u{eb}.py", RIGHT)]);
    course.policy("[[override]]\nstudent = 'zoe\u{308}'\nadd = -1\n[[extension]]\nstudent = 'zo\u{eb}'\nuntil = '2026-03-02 12:00Z'\n");
    course.grade().success().stderr(contains("policy.toml:6: this has no effect without a [late] table"));
    assert_eq!(course.scores(), ["zo\u{eb} 9"]);
}

#[test]
fn a_patch_repairs_a_copy_at_a_price() {
    let saved = BROKEN.replace('\n', "\r\n");
    let course = Course::new(&[("a/main.py", &saved)]);
    let diff = "--- a/main.py\n+++ b/main.py\n@@ -2 +2 @@\n-print(n * 2))\r\n+print(n * 2)\r\n";
    course.write("out/a.patch", diff).policy("[[patch]]\nstudent = 'a'\nfile = 'a.patch'\npenalty = '15%'\n");
    course.grade().success();
    assert_eq!((course.scores(), course.read("class/a/main.py")), (vec!["a 8.5".into()], saved));

    course.write("class/a/main.py", RIGHT).grade().success().stdout(contains("The stored patch was not used"));
    assert_eq!(course.scores(), ["a 10 needs-review"]);
}

#[test]
fn a_ruling_reaches_everyone_who_made_the_mistake_and_can_be_previewed() {
    let otherwise = RIGHT.replace("n * 2", "n * 2 if n > 0 else 'no'");
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", &format!("{NO_MINUS}\n")), ("c.py", &otherwise)]);
    course.grade().success();
    let mistake = &course.result("a")["mistakes"][0];
    course.policy(&format!("[[ruling]]\nmistake = {}\naccept = true\n", mistake["signature"]));
    let before = course.visible("out");
    (course.run("grade double class --out out --preview").success())
        .stdout(contains("2 changes").and(contains("b  6 -> 10: ruling +4 in negative")));
    assert!(course.visible("out") == before);
    course.grade().success();
    assert_eq!(course.scores(), ["a 10", "b 10", "c 6"]);

    let criterion = mistake["criterion"].as_str().unwrap();
    let rulings =
        format!("[[ruling]]\ncriterion = 'negative.{criterion}'\ncap = 1\n[[ruling]]\nmistake = 'x'\ncap = 0\n");
    course.policy(&rulings).grade().success().stderr(contains("policy.toml:5: nobody made the mistake"));
    assert_eq!(course.scores(), ["a 9", "b 9", "c 9"]);
}

#[test]
fn a_dialect_settles_how_to_talk_to_one_program() {
    let chatty = format!("input('Your name? ')\n{RIGHT}");
    let course = Course::new(&[("a.py", &chatty), ("b.py", &chatty)]);
    course.policy("[[dialect]]\nstudent = 'a'\nreply = [{ name = 'name', when = 'Your name', type = ['Student'] }]\n");
    course.grade().success();
    assert_eq!((&course.result("a")["score"], &course.result("b")["score"]), (&json!(10), &json!(0)));
}

#[test]
fn a_mistake_in_the_policy_is_shown_at_its_line_before_anything_runs() {
    let course = Course::new(&[("s0042.py", RIGHT)]);
    for (policy, line, fix) in [
        ("[[override]]\nstudent = 's0024'\nscore = 1", 3, "did you mean `s0042`?"),
        ("[[override]]\nstudent = 's0042'\nitem = 'negativ'\nscore = 1", 4, "did you mean `negative`?"),
        ("[[override]]\nstudent = 's0042'\nscore = 85", 4, "extra credit"),
        ("[[override]]\nstudent = 's0042'\nscor = 1", 4, "did you mean `score`?"),
        ("[[override]]\nstudent = 's0042'", 3, "`score = 8`"),
        ("[late]\ndeadline = 2026-02-03 23:59:00", 3, "time_zone ="),
        ("[late]\ndeadline = '2/3/2026'", 3, "year first"),
        ("[late]\ndeadline = 2026-02-03T10:00:00Z\npenalty = -2", 4, "no minus sign"),
        ("time_zone = 'Chicago'", 2, "America/Chicago"),
        ("release = ['larg']", 2, "did you mean `large`?"),
        ("[[ruling]]\ncriterion = 'negativ'\naccept = true", 3, "ITEM.CRITERION"),
        ("[[ruling]]\nmistake = 'abc'", 2, "accept = true"),
        ("[[patch]]\nstudent = 's0042'\nfile = 'none.patch'", 4, "folder that holds the policy"),
        ("[[patch]]\nstudent = 's0042'\nfile = 'policy.toml'", 4, "diff -u"),
        ("[[dialect]]\nstudent = 's0042'\nnonsense = 1", 2, "[[dialect]]"),
    ] {
        course.policy(policy).grade().code(2).stderr(contains(format!("policy.toml:{line}: ")).and(contains(fix)));
    }
    assert!(!course.path("out/results.json").exists());
}

#[test]
fn a_column_named_after_an_item_holds_its_scores() {
    let course = Course::new(&[("a.py", RIGHT)]);
    let items = ["comments", "files"].map(|id| BY_HAND.replace("\"style\"", &format!("{id:?}")));
    course.write("double/assignment.toml", ASSIGNMENT.to_owned() + &items.concat());
    course.write("out/overrides.csv", "student,Comments,files,negative\na,4,2,1\n").grade().success();
    assert_eq!(course.scores(), ["a 13"]);
}
