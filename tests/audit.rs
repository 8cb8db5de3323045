//! `framegrade audit` on small assignments in Python, C and Java.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use predicates::prelude::*;
use predicates::str::contains;
use tempfile::TempDir;

const PYTHON: &str = "mark = int(input())\nif mark >= 50:\n    print('pass')\nelse:\n    print('fail')\n";

/// A throw-away assignment with one item, and a cache of its own.
struct Course(TempDir);

impl Course {
    /// Each of `inputs` is the name of a case and its one line.
    fn new(file: &str, solution: &str, inputs: &[&str]) -> Self {
        let course = Self(TempDir::new().unwrap());
        course.write(&format!("solution/{file}"), solution);
        course.set("source = 'solution'", inputs);
        course
    }

    /// Writes the assignment's file, with `reference` after its `[reference]` line, and records it.
    fn set(&self, reference: &str, inputs: &[&str]) {
        let item = format!("[[item]]\nid = 'marks'\ntitle = 'Marks'\npoints = 12\ncases = {inputs:?}\n");
        self.write("assignment.toml", &format!("format = 1\nname = 'marks'\n{item}[reference]\n{reference}\n"));
        inputs.iter().for_each(|input| self.write(&format!("cases/{input}.in"), &format!("{input}\n")));
        self.run("record", &[]).success();
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("marks").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn run(&self, command: &str, args: &[&str]) -> Assert {
        let mut framegrade = cargo_bin_cmd!("framegrade");
        framegrade.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.0.path().join("cache"));
        framegrade.args([command, "marks"]).args(args).assert()
    }

    fn audit(&self, args: &[&str]) -> Assert {
        self.run("audit", args)
    }

    fn builds(&self) -> usize {
        let entries = walkdir::WalkDir::new(self.0.path().join("cache")).into_iter().flatten();
        entries.filter(|entry| entry.file_name() == "outcome.json").count()
    }
}

fn printed(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}

#[test]
fn a_hole_is_shown_then_marked_or_closed() {
    let course = Course::new("marks.py", PYTHON, &["10", "51"]);
    let diff = "    2 - if mark >= 50:\n    2 + if mark > 50:\n      It changes the output of no case.";
    let first = course.audit(&[]).code(1).stdout(contains(diff).and(contains("7 caught (77.7%), 2 survived")));
    let first = printed(&first);
    let marks = &first[first.find("format = 1").unwrap()..first.find("\n]\n").unwrap() + 3];

    course.write("audit.toml", marks);
    course.audit(&[]).code(2).stderr(contains("audit.toml:4: the reason is empty"));
    course.write(
        "audit.toml",
        &marks
            .replace("reason = \"\"", "reason = 'The spec leaves 50 open.'")
            .replace("faults = [", "faults = ['gone',"),
    );
    let marked = contains("9 of 9 tried (9 by an earlier audit)").and(contains("2 marked as harmless"));
    course.audit(&[]).success().stdout(marked.and(contains("gone: the model solution has no such fault")));

    course.write("audit.toml", &marks.replace("harmless", "missed").replace("reason = \"\"", "reason = 'Not yet.'"));
    let known = contains("7 caught (77.7%), 2 survived").and(contains("Not yet.").count(2));
    course.audit(&[]).success().stdout(known.and(contains("The audit passed, with 2 known holes.")));

    course.write("solution/marks.py", &format!("# Decides on a mark.\n\n{PYTHON}"));
    course.set("source = 'solution'", &["10", "50", "51"]);
    let closed = contains("9 caught (100.0%), 0 survived").and(contains("the case `50` catches it").count(2));
    course.audit(&[]).success().stdout(closed.and(contains("The audit passed.")));
}

#[test]
fn a_sample_is_seeded_and_an_audit_that_ran_out_of_time_goes_on() {
    let course = Course::new("marks.py", PYTHON, &["10", "50"]);
    course
        .audit(&["--seconds", "0"])
        .success()
        .stdout(contains("time ran out with 8 left").and(contains("as far as it went")));
    course.audit(&["--sample", "3", "--jobs", "1"]).success().stdout(contains("3 of 9 tried (1 by an earlier audit)"));
    course.audit(&["--sample", "3", "--seed", "2"]).success().stdout(contains("(3 by an earlier audit)").not());
}

#[test]
fn faults_of_c_share_a_build_and_some_are_set_aside() {
    let solution = r#"#include <stdio.h>
int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    (void) n;
    while (n > 0) {
        switch (n % 2) {
        case 0: sum += n; break;
        case 1: sum--;
        }
        n--;
    }
    if (sum) printf("sum %d\n", sum); else puts("none");
}
"#;
    let course = Course::new("sum.c", solution, &["0", "4"]);
    let audit = course.audit(&[]).code(1);
    let text = printed(&audit);
    assert_eq!(text.matches("keeps full marks").count(), 1, "{text}");
    audit.stdout(contains("+     while (n >= 0) {").and(contains("1 not building, 1 building the same program")));
    assert!(course.builds() < 12, "{} builds", course.builds());
}

#[test]
fn faults_of_java_share_a_build_too() {
    let solution = r#"public class Main {
  public static void main(String[] args) {
    int mark = new java.util.Scanner(System.in).nextInt();
    if (mark < 50) System.out.println("fail");
  }
}
"#;
    let course = Course::new("Main.java", solution, &["49", "51"]);
    course.audit(&[]).code(1).stdout(contains("+     if (mark <= 50)").and(contains("4 caught (66.6%), 2 survived")));
    assert!(course.builds() <= 5, "{} builds", course.builds());
}

#[test]
fn an_unstable_reference_fails() {
    let course = Course::new("marks.py", "print(open('/dev/urandom', 'rb').read(8).hex())", &["1"]);
    course.audit(&[]).code(1).stdout(contains("`1`, the reference's output differs between two runs"));

    let course = Course::new("marks.py", "import random\nprint(random.random())", &["1"]);
    course.audit(&[]).code(1).stdout(contains("with other random numbers"));
    course.set("source = 'solution'\n[run]\nseed = 1", &["1"]);
    course.audit(&[]).success().stdout(contains("Reference: stable"));
    course.write("solution/marks.py", "print('changed')");
    course.audit(&[]).code(1).stdout(contains("differs from its snapshot"));
}

#[test]
fn a_sample_must_score_as_written() {
    let course = Course::new("marks.py", PYTHON, &["10", "50"]);
    course.write("samples/strict/marks.py", &PYTHON.replace(">=", ">"));
    for (written, code, said) in [
        ("loses = ['marks']\nscore = 6", 0, "1 of 1 score as written"),
        ("score = 5", 1, "strict: it scores 6, not 5"),
        ("loses = []", 1, "strict: it loses points in [marks]"),
    ] {
        course.write("samples.toml", &format!("format = 1\n[[sample]]\nname = 'strict'\n{written}\n"));
        course.audit(&["--sample", "0"]).code(code).stdout(contains(said));
    }
}

#[test]
fn advice_fails_nothing_and_needs_no_source() {
    let course = Course(TempDir::new().unwrap());
    course.write("cases/spare.in", "");
    course.write("cases/secret.in", "13\n");
    course.write("cases/again.in", "7\n");
    let hidden = "[[item]]\nid = 'secret'\ntitle = 'Secret'\npoints = 2\nhidden = true\ncases = ['again', 'secret']";
    course.set(
        &format!("command = ['sh', '-c', 'read n; case $n in 0) ;; *) echo odd $n; esac']\n{hidden}"),
        &["0", "7"],
    );
    let advice = [
        "replays the visible cases earns 12 of 12 in `marks`, 1 of 2 in `secret`.",
        "`again` adds nothing: it is the same as `7`",
        "`spare` adds nothing: no criterion uses it",
        "Faults:    none were made",
    ];
    let text = printed(&course.audit(&[]).success());
    assert!(advice.iter().all(|said| text.contains(said)), "{text}");
}

#[test]
fn cheap_points_and_idle_cases_are_named() {
    let course =
        Course::new("marks.py", "while True:\n    n = input()\n    print(n if n < '5' else 'big')", &["4", "5", "6"]);
    course.audit(&["--jobs", "1"]).stdout(
        contains("echoes its input earns 4 of 12 in `marks`")
            .and(contains("without `6`."))
            .and(contains("prints nothing").not()),
    );
    let course = Course::new("marks.py", "print(end='')", &["1"]);
    course.audit(&[]).stdout(contains("prints nothing earns 12 of 12 in `marks`"));
}
