//! One question for each choice: its answers in the policy, at the desk, and kept with the assignment.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::course::Course;
use crate::served::Desk;

const PARITY: &str = "n = int(input('Number: '))\nprint('even' if n % 2 == 0 else 'odd')\n";

/// `a` and `b` print `tick` and `tock`, `c` prints `blue` and `green`, and `d` prints what the reference does.
fn parity() -> Course {
    let saying = |even: &str, odd: &str| PARITY.replace("even", even).replace("odd", odd);
    let programs = [saying("tick", "tock"), saying("tick", "tock") + "# b\n", saying("blue", "green"), PARITY.into()];
    let course = Course::new(&[]);
    for (id, program) in ["a", "b", "c", "d"].iter().zip(programs) {
        course.write(&format!("class/{id}.py"), program);
    }
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['14', '37', '52', '95']\n";
    course.write("parity/assignment.toml", format!("format = 2\nname = 'parity'\nreference.source = 'ref.py'\n{item}"));
    for number in ["14", "37", "52", "95"] {
        course.write(&format!("parity/cases/{number}.in"), format!("{number}\n"));
    }
    course.write("parity/ref.py", PARITY).run("record parity").success();
    course
}

fn grade(course: &Course) -> String {
    let graded = course.run("grade parity class --out out").success();
    String::from_utf8(graded.get_output().stdout.clone()).unwrap()
}

/// The id of the phrasing `printed`.
fn id(course: &Course, printed: &str) -> String {
    let results = course.results();
    let submissions = results["submissions"].as_array().unwrap().iter();
    let mut questions = submissions.filter_map(|result| result["questions"].as_array()).flatten();
    questions.find(|question| question["printed"] == printed).unwrap()["id"].as_str().unwrap().into()
}

/// Grades, and pastes the block that `grade` prints into the policy, with `blue` and `green` refused.
fn answer(course: &Course) {
    let printed = grade(course);
    assert!(printed.contains("1 question for you") && printed.contains("3 programs print other words"), "{printed}");
    let block = printed.split("\n\n").find(|part| part.contains("[[answer]]")).unwrap();
    assert!(block.find("2 programs print `tock`").unwrap() < block.find("1 program prints `blue`").unwrap(), "{block}");
    course.policy(&block.replace("true  # 1 program", "false  # 1 program"));
}

#[test]
fn one_block_of_the_policy_settles_a_choice_and_each_answer_can_be_changed_again() {
    let course = parity();
    answer(&course);
    assert!(!grade(&course).contains("[[answer]]"));
    assert_eq!(course.scores(), ["a 9", "b 9", "c 0", "d 10"]);
    let (answered, block) = (course.read("out/results.json"), course.read("out/policy.toml"));

    course.write("out/policy.toml", block.replace("false", "true"));
    grade(&course);
    assert_eq!(course.scores(), ["a 9", "b 9", "c 9", "d 10"]);
    grade(course.policy(""));
    assert!(course.scores()[..3].iter().all(|score| score.ends_with("needs-review")));
    grade(course.write("out/policy.toml", &block));
    assert_eq!(course.read("out/results.json"), answered);

    let opposite = format!("{block}\n[[answer]]\nquestion = '{}'\nsame = false\n", id(&course, "tick"));
    course.write("out/policy.toml", opposite).run("regrade out").code(2).stderr(contains("the opposite answer above"));
    course.policy("[[answer]]\nsame = true\n").run("regrade out").code(2).stderr(contains("name its question"));
}

#[test]
fn the_desk_settles_several_phrasings_in_one_action() {
    let course = parity();
    grade(&course);
    let (desk, before) = (Desk::open(&course), course.scores());
    assert_eq!(desk.body("").matches("other words than yours").count(), 1);
    let same = json!({id(&course, "tick"): true, id(&course, "tock"): true, id(&course, "blue"): false});
    let preview = desk.try_to(json!({"kind": "answer", "values": {"same": same}, "save": false}));
    assert!(preview["preview"].as_str().unwrap().contains("2 scores change"), "{preview}");
    assert_eq!(course.scores(), before);

    let saved = desk.save(json!({"kind": "answer", "values": {"same": same}}));
    assert_eq!(course.scores()[..2], ["a 9", "b 9"]);
    let queue = desk.body("");
    assert!(queue.contains("green") && !queue.contains("tick"), "{queue}");
    assert!(desk.body("decisions").contains("blue</code> is not the same as <code class=\"quote\">even"));
    let kept = desk.save(json!({"do": "keep-answers"}));
    assert_eq!(course.read("parity/answers.toml").matches("[[answer]]").count(), 3);
    desk.save(json!({"do": "undo", "action": kept["action"]}));
    assert!(!course.path("parity/answers.toml").exists());

    desk.save(json!({"do": "undo", "action": saved["action"]}));
    desk.close();
    assert_eq!(course.scores(), before);
}

#[test]
fn kept_answers_reach_a_check_the_students_copy_and_next_term_and_the_policy_wins() {
    let course = parity();
    answer(&course);
    course.write(
        "out/policy.toml",
        course.read("out/policy.toml") + "\n[[answer]]\nquestion = 'unraised'\nsame = true\n",
    );
    grade(&course);
    course.run("check parity class/a.py").stdout(contains("provisional"));
    course.run("keep-answers out").success().stdout(contains("Kept 5 answers in"));
    course.run("export out --to csv").success().stderr("");
    let kept = course.read("parity/answers.toml");
    assert!(kept.contains("expected = \"even\"\nprinted = \"tick\""), "{kept}");

    course.run("publish parity --out copy").success();
    let published = course.read("copy/answers.toml");
    assert!(!published.contains("unraised") && !published.contains("tick"), "{published}");
    for assignment in ["parity", "copy"] {
        course
            .run(&format!("check {assignment} class/a.py"))
            .stdout(contains("9 / 10").and(contains("provisional").not()));
    }
    grade(course.policy(&format!(
        "[[answer]]\nsame.{} = true\nsame.{} = true\n",
        id(&course, "blue"),
        id(&course, "green")
    )));
    assert_eq!(course.scores(), ["a 9", "b 9", "c 9", "d 10"]);

    course.write("parity/answers.toml", kept.replace("same = true", "same = false"));
    course.run("export out --to csv").stderr(contains("answers.toml; run `framegrade regrade out`"));
    course.run("regrade out").success();
    assert_eq!(course.scores(), ["a 0", "b 0", "c 9", "d 10"]);
}

#[test]
fn shards_that_were_graded_with_different_kept_answers_are_not_merged() {
    let course = parity();
    // The first shard raises no question, so it agrees with both of the others.
    course.write("class/0.py", PARITY);
    answer(&course);
    let shard = |index: usize| course.run(&format!("grade parity class --out {index} --shard {index}/5")).success();
    drop([1, 2].map(shard));
    course.run("keep-answers out").success();
    drop([3, 4, 5].map(shard));
    course.run("merge 1 2 3 4 5 --out all").code(2).stderr(contains("2 and 3 were graded with different answers"));
    shard(2);
    course.run("merge 1 2 3 4 5 --out all").success();
}
