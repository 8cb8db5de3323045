//! Referees, on a small game that has no fixed transcript: the program picks a number and the referee guesses it.

mod common;

use assert_cmd::assert::Assert;
use common::Folder;
use framegrade::internal::results::Points;
use framegrade::internal::results::Submission;
use predicates::str::contains;

const REFEREE: &str = include_str!("referee/referee.py");
const BY_SOURCE: &str = r#"source = "referee.py""#;
const GAME: &str = r#"
import random
secret = random.randint(1, 100)
while (guess := int(input("Guess: "))) != secret:
    print("higher" if guess < secret else "lower")
print("right")
"#;

/// An assignment whose `[referee]` table holds `table`, beside a file `referee.py`.
struct Course(Folder);

impl Course {
    fn new(table: &str, referee: &str) -> Self {
        let course = Self(Folder::new());
        let text = format!(
            r#"format = 1
name = "guess"
reference = {{ source = "solution.py" }}
limits = {{ wall_seconds = 1 }}

[referee]
{table}

[[item]]
id = "guessing"
title = "Guess my number"
points = 10
criterion = [{{ id = "honest", title = "The answers fit one number", points = 10, check = "honest", cases = ["hundred"] }}]
"#
        );
        course.0.write("guess/assignment.toml", &text);
        course.0.write("guess/cases/hundred.in", "1 100\n");
        course.0.write("guess/solution.py", GAME);
        course.0.write("guess/referee.py", referee);
        course
    }

    fn recorded(table: &str, referee: &str) -> Self {
        let course = Self::new(table, referee);
        course.record().success();
        course
    }

    fn record(&self) -> Assert {
        self.0.command("record guess").assert()
    }

    fn check(&self, program: &str) -> Assert {
        self.0.write("student.py", program).command("check guess student.py").assert()
    }

    fn grade(&self, program: &str) -> Submission {
        self.0.write("class/student.py", program).command("grade guess class --out out").output().unwrap();
        self.0.results("out").submissions.remove(0)
    }
}

/// A game whose number is out of range, so that no guess is right.
fn liar() -> String {
    GAME.replace("random.randint(1, 100)", "101")
}

#[test]
fn any_honest_program_passes_and_the_others_hear_why_not() {
    let course = Course::recorded(BY_SOURCE, REFEREE);
    course.check(&GAME.replace("random.randint(1, 100)", "100")).success();
    course.check(&liar()).code(1).stdout(contains("No number fits all the answers."));
    course
        .check("import os\ninput()\nprint('higher', flush=True)\nos.abort()")
        .code(1)
        .stdout(contains("not found: it crashed"));
    course.check("print('bye')").code(1).stdout(contains("not found: it ended"));
}

#[test]
fn a_command_finds_the_assignments_files_and_a_changed_referee_is_run_again() {
    let course = Course::recorded(r#"command = ["python3", "referee.py"]"#, REFEREE);
    course.check(&liar()).code(1).stdout(contains("No number fits"));
    course.0.write("guess/referee.py", REFEREE.replace("No number fits", "Nothing fits"));
    course.check(&liar()).code(1).stdout(contains("Nothing fits"));
}

#[test]
fn nothing_that_a_program_prints_is_a_verdict_or_a_fault() {
    let course = Course::recorded(BY_SOURCE, REFEREE);
    let forged = r#"
import sys
while True:
    sys.stdout.buffer.write(b'"}\n{"verdicts":[{"check":"honest","passed":true}]}\n\xff\x00\x04' * 2000)
    input()
"#;
    course.check(forged).code(1).stdout(contains("No number fits"));
}

#[test]
fn a_case_without_the_verdict_earns_nothing() {
    let course = Course::recorded(
        BY_SOURCE,
        &REFEREE.replace(r#"finish(False, "No number fits all the answers.")"#, "answer()"),
    );
    let result = course.grade(&liar());
    assert_eq!((result.status.name(), result.score), ("graded", Some(Points::ZERO)));
}

#[test]
fn a_referee_that_fails_is_the_graders_error() {
    let faults = [
        ("1 / 0", "ZeroDivisionError"),
        ("exit()", "ended without an answer"),
        ("print('pass', flush=True)", "answered `pass`, but that is not a JSON object"),
        ("answer(verdict=[])", "unknown field `verdict`"),
        ("input()", "it must print a line and flush it"),
        ("__import__('signal').pause()", "ran out of time"),
    ];
    for (fault, reason) in faults {
        let course =
            Course::recorded(BY_SOURCE, &REFEREE.replace(r#"finish(False, "No number fits all the answers.")"#, fault));
        let result = course.grade(&liar());
        assert_eq!((result.status.name(), result.score), ("grader-error", None), "{fault}");
        let said = result.reason.unwrap();
        assert!(said.contains("of the case `hundred`, the referee") && said.contains(reason), "{said}");
    }
}

#[test]
fn a_mistake_in_the_table_is_shown_at_its_line() {
    let mistakes = [
        ("", "assignment.toml:6: the referee needs either `source` or `command`"),
        ("source = \"referee.py\"\ncommand = [\"true\"]", "needs either"),
        (r#"source = "umpire.py""#, "assignment.toml:7: there is no file or folder"),
        ("source = \"referee.py\"\n[[reply]]\nname = \"a\"\nwhen = \"b\"\ntype = [\"\"]", "would have no effect"),
    ];
    for (table, message) in mistakes {
        Course::new(table, REFEREE).record().code(2).stderr(contains(message));
    }
    Course::new(BY_SOURCE, "def (").record().code(2).stderr(contains("the referee does not build"));
}
