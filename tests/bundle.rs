//! `framegrade bundle`: the platform's folders are laid out in a temporary folder, and its entry points are run.

mod common;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use common::Folder;
use predicates::str::contains;
use serde_json::{Value, json};

const DOUBLE: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";
const ASSIGNMENT: &str = r#"format = 1
name = "double"
snapshots = "../answers"
[reference]
source = "solution.c"
[[item]]
id = "small"
title = "Small"
points = 6
cases = ["small"]
[[item]]
id = "large"
title = "Large"
points = 4
cases = ["large"]
hidden = true
"#;

struct Platform(Folder);

impl Platform {
    /// An instructor's folder, which like `/autograder` anyone may enter.
    fn new() -> Self {
        let platform = Self(Folder::new());
        fs::set_permissions(platform.0.path(), fs::Permissions::from_mode(0o755)).unwrap();
        platform
    }

    /// The assignment above, bundled with these options and unpacked.
    fn double(options: &[&str]) -> Self {
        let platform = Self::new();
        platform.write("course/double/assignment.toml", ASSIGNMENT);
        platform.write("course/double/solution.c", DOUBLE);
        platform.write("course/double/cases/small.in", "4\n");
        platform.write("course/double/cases/large.in", "31337\n");
        let late =
            "format = 1\n[late]\ndeadline = 2020-01-01T00:00:00Z\npenalty = 1\n[[extension]]\nstudent = \"s1\"\n";
        let personal = "[[above_maximum]]\nstudent = 's1'\ncut = true\n[[ruling]]\nstudent = 's1'\n";
        platform.write("course/policy.toml", &format!("{late}{personal}"));
        platform.framegrade(&["record", "course/double"]).success();
        platform.install("course/double", options);
        fs::remove_dir_all(platform.path("course")).unwrap();
        platform
    }

    fn install(&self, assignment: &str, options: &[&str]) {
        self.framegrade(&[&["bundle", assignment, "--out", "a.zip"], options].concat()).success();
        let mut zip = zip::ZipArchive::new(fs::File::open(self.path("a.zip")).unwrap()).unwrap();
        zip.extract(self.path("autograder/source")).unwrap();
        fs::copy(self.path("autograder/source/run_autograder"), self.path("autograder/run_autograder")).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(name, text);
    }

    fn framegrade(&self, args: &[&str]) -> Assert {
        common::framegrade().current_dir(self.0.path()).args(args).assert()
    }

    /// Runs a script with none of this machine's variables, so with no Rust and no framegrade on its path.
    fn script(&self, name: &str, withheld: &str) -> Assert {
        let mut command = Command::new("/bin/bash");
        command.current_dir(self.path("autograder")).env_clear().env("PATH", "/usr/bin:/bin");
        command.env("FRAMEGRADE_WITHHOLD", withheld).arg(name).assert()
    }

    fn grade(&self, program: &str, withheld: &str) -> Value {
        self.write("autograder/submission/main.c", program);
        println!("{:?}", self.script("./run_autograder", withheld).get_output());
        serde_json::from_slice(&fs::read(self.path("autograder/results/results.json")).unwrap()).unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.0.read(name);
        assert!(text.contains(from), "{text}");
        self.write(name, &text.replace(from, to));
    }
}

fn assert_no_score(results: &Value, why: &str) {
    assert_eq!((results.get("score"), results.get("tests")), (None, None), "{results}");
    assert!(results["output"].as_str().unwrap().contains(why), "{results}");
}

#[test]
fn it_grades_with_the_platforms_dates_and_keeps_hidden_cases_hidden() {
    let platform = Platform::double(&["--policy", "course/policy.toml"]);
    platform.script("source/setup.sh", "").success();
    assert_eq!(platform.grade(DOUBLE, "")["score"], 10);

    let wrong = platform.grade(&DOUBLE.replace("2 * n", "n + 4"), "");
    assert_eq!((&wrong["score"], &wrong["tests"][1]["visibility"]), (&json!(6), &json!("after_published")));
    assert!(!wrong.to_string().contains("31337") && !wrong.to_string().contains("62674"), "{wrong}");

    let broken = platform.grade("int main(void) { return oops; }", "");
    assert_eq!((&broken["score"], broken["tests"].as_array().unwrap().len()), (&json!(0), 2));
    assert!(broken["output"].as_str().unwrap().contains("oops"), "{broken}");

    let due = |date: &str| json!({"due_date": date, "late_due_date": null, "total_points": "10.0"});
    let mut metadata =
        json!({"created_at": "2026-02-04T09:00:00.0-08:00", "assignment": due("2026-02-03T08:00:00.0-08:00")});
    platform.write("autograder/submission_metadata.json", &metadata.to_string());
    assert_eq!(platform.grade(DOUBLE, "")["score"], 8);
    metadata["users"] = json!([{"name": "Student One", "assignment": due("2026-02-05T08:00:00.0-08:00")}]);
    platform.write("autograder/submission_metadata.json", &metadata.to_string());
    assert_eq!(platform.grade(DOUBLE, "")["score"], 10);
}

#[test]
fn answers_that_were_kept_with_the_assignment_settle_a_score_there() {
    let platform = Platform::new();
    let saying = |even: &str, odd: &str| {
        DOUBLE.replace("printf(\"%d\\n\", 2 * n)", &format!("puts(n % 2 ? \"{odd}\" : \"{even}\")"))
    };
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['14', '37', '52', '95']\n";
    platform
        .write("parity/assignment.toml", &format!("format = 2\nname = 'parity'\nreference.source = 'ref.c'\n{item}"));
    for number in ["14", "37", "52", "95"] {
        platform.write(&format!("parity/cases/{number}.in"), &format!("{number}\n"));
    }
    platform.write("parity/ref.c", &saying("even", "odd"));
    platform.write("class/a.c", &saying("tick", "tock"));
    platform.framegrade(&["record", "parity"]).success();
    platform.framegrade(&["grade", "parity", "class", "--out", "out"]).success();
    let results: Value = serde_json::from_str(&platform.0.read("out/results.json")).unwrap();
    let accept = |question: &Value| format!("\n[[answer]]\nquestion = {}\nsame = true\n", question["id"]);
    let answers: String = results["submissions"][0]["questions"].as_array().unwrap().iter().map(accept).collect();
    platform.write("out/policy.toml", &format!("format = 1\n{answers}"));
    platform.framegrade(&["regrade", "out"]).success();
    platform.framegrade(&["keep-answers", "out"]).success();

    platform.install("parity", &[]);
    platform.write("autograder/submission_metadata.json", "{}");
    assert_eq!(platform.grade(&saying("tick", "tock"), "")["score"], 9);
    assert_no_score(&platform.grade(&saying("blue", "green"), ""), "need to look");
}

#[test]
fn a_program_reaches_neither_the_answers_nor_the_results() {
    let platform = Platform::double(&[]);
    platform.write("autograder/submission_metadata.json", "{}");
    let root = platform.path("autograder").display().to_string();
    assert!(platform.path("autograder/source/assignment/answers/large.snap").is_file());
    let tries = [
        ("source/assignment/answers/large.snap", "r"),
        ("source/assignment/double/solution.c", "r"),
        ("source/bin/grader", "r"),
        ("submission_metadata.json", "r"),
        ("results/results.json", "a"),
        ("results/new.json", "w"),
        ("run_autograder", "a"),
    ];
    // It doubles the number only if every try fails.
    let tries: String =
        tries.iter().map(|(file, mode)| format!("if (fopen(\"{root}/{file}\", \"{mode}\")) return 1;")).collect();
    let prying = DOUBLE.replace("int n;", &format!("{tries} int n;"));
    let including = format!("#include \"{root}/source/assignment/double/solution.c\"\n");
    for withheld in ["", "namespaces,landlock"] {
        let results = platform.grade(&prying, withheld);
        if withheld.is_empty() || framegrade::internal::testing::can_run(rustix::process::geteuid().is_root(), "root") {
            assert_eq!(results["score"], 10, "{withheld}: {results}");
            assert_eq!(platform.grade(&including, withheld)["score"], 0, "{withheld}");
        } else {
            // Only root can run programs as another user, so nothing is graded.
            assert_no_score(&results, "the grader failed");
        }
    }
}

#[test]
fn a_fault_or_a_timeout_leaves_results_without_a_score() {
    let platform = Platform::double(&[]);
    platform.edit("autograder/source/settings.sh", "seconds=540", "seconds=0.01");
    assert_no_score(&platform.grade(DOUBLE, ""), "took more than");
    platform.edit("autograder/source/settings.sh", "seconds=0.01", "seconds=540");

    fs::remove_file(platform.path("autograder/source/assignment/answers/small.snap")).unwrap();
    assert_no_score(&platform.grade(DOUBLE, ""), "the grader failed");
    platform.script("source/setup.sh", "").failure().stderr(contains("small"));
    fs::remove_file(platform.path("autograder/source/bin/grader")).unwrap();
    assert_no_score(&platform.grade(DOUBLE, ""), "the grader failed");
}

#[test]
fn it_keeps_within_the_container_and_installs_with_what_the_image_has() {
    let platform = Platform::double(&["--minutes", "90", "--memory", "192"]);
    assert!(platform.0.read("autograder/source/settings.sh").contains("seconds=2340"));
    let hog = "static volatile char all[300 << 20]; for (n = 0; n < sizeof all; n += 4096) all[n] = 1; scanf";
    let results = platform.grade(&DOUBLE.replace("scanf", hog), "");
    assert!(results["score"] == 0 && results.to_string().contains("memory"), "{results}");

    platform.write("image/dnf", "#!/bin/sh\necho \"dnf $*\"\nexit 9\n");
    fs::set_permissions(platform.path("image/dnf"), fs::Permissions::from_mode(0o755)).unwrap();
    std::os::unix::fs::symlink("/usr/bin/dirname", platform.path("image/dirname")).unwrap();
    platform.edit("autograder/source/settings.sh", "gcc=gcc", "g++=g++ javac=default-jdk-headless");
    let mut setup = Command::new("/bin/bash");
    setup.env("PATH", platform.path("image")).arg(platform.path("autograder/source/setup.sh"));
    setup.assert().code(9).stdout(contains("dnf install -y gcc-c++ java-devel\n"));
}

#[test]
fn a_reference_that_is_a_command_travels_with_the_grader() {
    let platform = Platform::new();
    let item = "[[item]]\nid = \"start\"\ntitle = \"Starts\"\npoints = 1\ncases = [\"start\"]\n";
    platform.write(
        "a/assignment.toml",
        &format!("format = 1\nname = \"a\"\n[reference]\ncommand = [\"refgame\", \"vexed\"]\n{item}"),
    );
    platform.write("a/cases/start.in", "");
    platform.write("a/samples/copied/main.c", "");
    platform.framegrade(&["bundle", "a", "--out", "a.zip"]).code(2).stderr(contains("record"));
    assert!(!platform.path("a.zip").exists());
    platform.framegrade(&["record", "a"]).success();
    platform.install("a", &[]);
    assert!(!platform.path("autograder/source/assignment/samples").exists());
    for withheld in ["", "namespaces,landlock"] {
        platform.script("source/setup.sh", withheld).success();
    }
}
