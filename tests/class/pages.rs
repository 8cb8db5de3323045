//! What the pages hold. `tests/browser/` tries them in a browser.

use predicates::str::contains;

use crate::course::*;

#[test]
fn a_students_page_holds_nothing_of_hidden_cases_or_of_others() {
    let course = Course::new(&[("first.py", NO_LARGE), ("second.py", NO_MINUS)]);
    course.grade().success();
    let (page, staff) = (course.read("out/feedback/first.html"), course.read("out/staff/first.html"));
    for secret in ["86421", "172842", "secret"] {
        assert!(!page.contains(secret) && staff.contains(secret), "{secret}");
    }
    assert!(page.contains("The score shown includes 1 hidden item") && !page.contains("second"));
    assert!(staff.contains("print(n * 2 if n &lt; 999"));
}

#[test]
fn a_failed_build_shows_the_message_and_claims_no_criterion() {
    let course = Course::new(&[("a.py", BROKEN)]);
    course.grade().success();
    let page = course.read("out/feedback/a.html");
    assert_eq!(page.matches("SyntaxError").count(), 1);
    assert!(page.contains("– not checked") && !page.contains("✓ met"));
}

#[test]
fn a_case_that_nearly_everyone_fails_alike_is_pointed_out_with_a_ruling_to_paste() {
    let course = Course::new(&[("a.py", NO_MINUS), ("b.py", NO_MINUS), ("c.py", NO_MINUS), ("z.py", RIGHT)]);
    course.grade().success();
    assert!(!course.read("out/index.html").contains("Check this case"));
    let warning = "4 of 5 programs fail the case minus in the same way";
    course.write("class/d.py", NO_MINUS).grade().success().stdout(contains(warning));
    let page = course.read("out/index.html");
    assert!(page.contains(warning));

    let lines = &page[page.find("[[ruling]]").unwrap()..];
    course.policy(&lines[..lines.find("</pre>").unwrap()].replace("&quot;", "\"")).grade().success();
    assert_eq!(course.scores(), ["a 10", "b 10", "c 10", "d 10", "z 10"]);
}

#[test]
fn runs_that_belong_to_no_student_get_a_player_of_their_own() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.grade().success();
    let cases = framegrade::internal::class::read_detail(&course.path("out"), "a").unwrap().cases;
    let page = framegrade::internal::report::snapshots(&[], &cases).unwrap();
    assert!(page.contains("<kbd>-7</kbd>"));
    assert!(page.contains("In the end, the new run ended."));
}

#[test]
fn a_students_copy_says_that_hidden_items_are_not_in_the_score() {
    let course = Course::new(&[("a.py", RIGHT)]);
    let copy = ASSIGNMENT.replace("[reference]\nsource = \"solution.py\"", "");
    course.write("double/assignment.toml", copy.replace("cases = [\"secret\"]", "by_hand = true"));
    course.run("check double class/a.py --out out").success();
    let page = course.read("out/feedback/a.html");
    assert!(page.contains(">7</b> of 7") && page.contains("leaves out 1 hidden item") && !page.contains("by hand"));
}

#[test]
fn every_offered_line_is_accepted_as_it_stands_and_none_cancels_a_ruling() {
    let course = Course::new(&[("a.py", NO_MINUS), ("zero.py", "input('Number: ')\n")]);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat()).grade().success();
    let page = course.read("out/staff/a.html");
    let offered = page.split("<pre class=\"paste\">").skip(1).map(|rest| rest.split_once("</pre>").unwrap().0);
    let lines: Vec<String> = offered.map(|lines| lines.replace("&quot;", "\"")).collect();
    assert!(lines.len() == 4 && page.contains("framegrade regrade <span"), "{lines:#?}");
    course.write("out/policy.toml", lines.join("\n")).write("out/overrides.csv", "student,style\nzero,5\n");
    course.run("regrade out").success().stdout(contains("zero: graded: The score is near zero"));
    assert_eq!(course.scores(), ["a 15", "zero 5"]);
    assert!(course.read("out/index.html").contains("The score is near zero"));
}
