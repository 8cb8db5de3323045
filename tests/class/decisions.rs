//! No decision is lost: a folder's memory, TAs' sheets, resubmissions, and comments with points.

use predicates::prelude::*;
use predicates::str::contains;

use crate::course::*;

fn by_hand(submissions: &[(&str, &str)]) -> Course {
    let course = Course::new(submissions);
    course.write("double/assignment.toml", [ASSIGNMENT, BY_HAND].concat());
    course
}

#[test]
fn a_folder_remembers_its_policy_and_roster_wherever_the_course_moves() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.write("term/rules.toml", "[[override]]\nstudent = 'a'\nadd = 1\n").write("term/list.txt", "a\nb\n");
    course.run("grade double class --out out --policy term/rules.toml --roster term/list.txt").success();
    let first = course.read("out/results.json");
    course.grade().success().stdout(contains("rules.toml, as in the last run").and(contains("list.txt, as in")));
    assert_eq!(course.read("out/results.json"), first);

    std::fs::create_dir(course.path("moved")).unwrap();
    let shift = |from: &str, to: &str| std::fs::rename(course.path(from), course.path(to)).unwrap();
    ["double", "class", "term", "out"].iter().for_each(|name| shift(name, &format!("moved/{name}")));
    course.run("regrade moved/out").success().stdout(contains("No score differs"));

    shift("moved/term/rules.toml", "rules.toml");
    let again = "grade moved/double moved/class --out moved/out";
    course.run(again).code(2).stderr(contains("rules.toml, which is gone").and(contains("--forget")));
    course.run(&format!("{again} --forget")).success().stdout(contains("7 -> 6"));
    course.run(again).success().stdout(contains("as in the last run").not());
}

#[test]
fn a_folder_that_remembers_nothing_warns_of_what_it_drops() {
    let course = Course::new(&[("a.py", NO_MINUS)]);
    course.write("rules.toml", "[[override]]\nstudent = 'a'\nadd = 1\n");
    course.run("grade double class --out out --policy rules.toml").success();
    std::fs::remove_file(course.path("out/.framegrade/origin.json")).unwrap();
    course.run("regrade out").code(2).stderr(contains("does not say what it was graded from"));
    course.grade().success().stderr(contains("the last run had a policy and this one has none"));
}

#[test]
fn a_second_sheet_is_reported_until_it_is_read_and_a_frozen_score_is_pointed_out() {
    let course = by_hand(&[("a.py", RIGHT), ("b.py", NO_MINUS)]);
    course.write("out/overrides.csv", "student,style\na,4\n").write("out/Tuesday.csv", "ID;Style\na;4\nb;3\n");
    course.grade().success().stderr(contains("Tuesday.csv looks like a sheet").and(contains("[\"Tuesday.csv\"]")));
    course
        .policy("sheets = ['Tuesday.csv']")
        .run("export out --to csv")
        .stderr(contains("run `framegrade regrade out`"));
    course.grade().success().stderr("");
    assert_eq!(course.scores(), ["a 14", "b 9"]);
    course.run("export out --to csv --out out/grades.csv").success().stderr("");
    course.grade().success().stderr("");

    course.write("out/Tuesday.csv", "id,style\na,2\n").grade().code(2).stderr(contains("is set a second time"));
    course.write("out/Tuesday.csv", "id,negative,style\nb,0,3\n").grade().success();
    course.grade().stderr(contains("Tuesday.csv overrides automatic scores (`negative`) of 1 student"));
}

#[test]
fn after_a_resubmission_a_review_or_a_new_score_settles_a_grade_by_hand() {
    let course = by_hand(&[("a.py", NO_MINUS)]);
    course.write("out/overrides.csv", "student,style\na,4\n").grade().success();
    course.write("class/a.py", RIGHT).grade().success();
    assert_eq!(course.scores(), ["a 14 needs-review"]);
    let files = &course.result("a")["files_key"];
    course.policy(&format!("[[reviewed]]\nstudent = 'a'\nfiles = {files}\n")).grade().success();
    assert_eq!(course.scores(), ["a 14"]);
    course.policy(&format!("[[override]]\nstudent = 'a'\nitem = 'style'\nscore = 5\nfiles = {files}\n"));
    course.grade().success();
    assert_eq!(course.scores(), ["a 15"]);
}

#[test]
fn a_comment_of_the_bank_changes_for_all_who_got_it() {
    let course = by_hand(&[("a.py", RIGHT), ("b.py", RIGHT), ("c.py", RIGHT)]);
    let given: String = ["a", "b", "c"].map(|id| format!("[[comment]]\nstudent = '{id}'\nbank = 'names'\n")).concat();
    let policy = |points: i32| {
        format!(
            "[[bank]]\nid = 'names'\nitem = 'style'\ntext = 'Name it.'\npoints = {points}\n{given}\
             [[comment]]\nstudent = 'b'\ntext = 'Neat.'\nitem = 'style'\npoints = 3\n"
        )
    };
    course.write("out/overrides.csv", "student,style\na,5\nb,5\n").policy(&policy(-1)).grade().success();
    assert_eq!(course.scores(), ["a 14", "b 15", "c 10 needs-review"]);
    course.policy(&policy(-6)).grade().success();
    assert_eq!(course.scores(), ["a 10", "b 12", "c 10 needs-review"]);
    course.policy(&given).grade().code(2).stderr(contains("policy.toml:4: no [[bank]] has the id `names`"));
}
