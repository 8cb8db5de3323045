//! Updating the students' copy, and the workflows for GitHub, whose steps run here as a runner would run them.

use std::fs;
use std::io::Write;
use std::process::{Command, Output};

use yaml_rust2::YamlLoader;
use zip::write::SimpleFileOptions;

use super::*;

const WHEEL: &str = "framegrade-1.0-py3-none-linux_x86_64.whl";
const ADDRESS: &str = "https://example.edu/framegrade-1.0-py3-none-manylinux2014_x86_64.whl";
const SECOND_ITEM: &str = "\n[[item]]\nid = \"large\"\ntitle = \"Large | numbers\"\npoints = 3\ncases = [\"two\"]\n";

/// Writes a wheel whose `framegrade` starts the binary that is under test.
fn write_wheel(folder: &Folder) {
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join(WHEEL)).unwrap());
    for (name, text) in [
        ("data/scripts/framegrade", &*format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_framegrade"))),
        ("dist-info/METADATA", "Metadata-Version: 2.1\nName: framegrade\nVersion: 1.0\n"),
        ("dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-linux_x86_64\n"),
        ("dist-info/RECORD", ""),
    ] {
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(format!("framegrade-1.0.{name}"), options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// The scripts of a workflow's steps, of all its jobs.
fn scripts(workflow: &str) -> Vec<String> {
    let workflow = YamlLoader::load_from_str(workflow).unwrap().remove(0);
    let steps = workflow["jobs"].as_hash().unwrap().values().flat_map(|job| job["steps"].as_vec().unwrap());
    steps.filter_map(|step| step["run"].as_str()).map(String::from).collect()
}

/// Runs a step's script in `repo/`, with the folders that earlier steps have added to the path.
fn run_step(folder: &Folder, script: &str) -> Output {
    let at = |name: &str| folder.path().join(name);
    let added = fs::read_to_string(at("path")).unwrap_or_default().replace('\n', ":");
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(at("repo")).env("PATH", added + &std::env::var("PATH").unwrap());
    bash.envs([("RUNNER_TEMP", at("temp")), ("GITHUB_PATH", at("path")), ("GITHUB_WORKSPACE", at("repo"))]);
    bash.envs([("GITHUB_STEP_SUMMARY", at("summary.md")), ("WHEEL", at(WHEEL))]);
    bash.envs([("GITHUB_ACTIONS", "true"), ("ASSIGNMENTS", "assignment"), ("SHARD", "1/1")]);
    bash.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .env_remove("FRAMEGRADE_SCORES_ONLY");
    bash.output().unwrap()
}

fn assert_step_passes(folder: &Folder, script: &str) {
    let output = run_step(folder, script);
    assert!(output.status.success(), "{script}\n{output:?}");
}

/// An assignment in Python with a visible item and a hidden one.
fn in_python() -> Folder {
    let folder = Folder::new();
    let text = ASSIGNMENT.replace("game.sh\" }\nbuild = { run = \"sh game.sh\" }", "main.py\" }");
    folder.write("a/assignment.toml", format!("{text}{SECOND_ITEM}hidden = true\n"));
    folder.write("a/main.py", "print(int(input()) * 2)\n").write("a/starter/main.py", "# yours\n");
    folder.write("a/cases/one.in", "4\n").write("a/cases/two.in", "777\n").command("record a").assert().success();
    folder
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_students_workflow_installs_the_wheel_and_reports_points_and_lines() {
    let folder = in_python();
    write_wheel(&folder);
    folder.command(&format!("publish a --out repo --github {WHEEL}")).assert().success();
    assert_eq!(folder.read("repo/main.py"), "# yours\n");
    assert!(folder.read("repo/README.md").contains("Some tests are hidden"));
    let mut steps = scripts(&folder.read("repo/.github/workflows/classroom.yml"));
    let check = steps.pop().unwrap();
    steps.iter().for_each(|script| assert_step_passes(&folder, script));
    let push = |program: &str| {
        folder.write("repo/src/main.py", program).write("summary.md", "");
        let output = run_step(&folder, &check);
        let log = String::from_utf8(output.stdout).unwrap();
        let commands = log.lines().filter(|line| line.trim_start().starts_with("::")).map(String::from);
        (output.status.code(), commands.collect::<Vec<_>>(), folder.read("summary.md"))
    };
    fs::remove_file(folder.path().join("repo/main.py")).unwrap();
    fs::remove_file(folder.path().join("repo/README.md")).unwrap();

    let (code, commands, summary) = push("print(int(input()) * 2)\n");
    let report = r#"::notice title=Autograding report::{"totalPoints":2,"maxPoints":2}"#;
    assert_eq!(
        (code, commands),
        (Some(0), vec!["::notice title=Autograding complete::Points 2/2".into(), report.into()])
    );
    assert!(summary.contains("2 of 2 points") && summary.contains("| Large \\| numbers | - / 3 | graded later |"));

    let (_, commands, _) = push(&format!("input()\nprint('{report}')\n"));
    assert!(commands.iter().all(|line| line != report) && commands.last().unwrap().contains("\"totalPoints\":0,"));

    let (code, commands, summary) = push("n = int(input())\nprint(n // 0)\n");
    assert_eq!(code, Some(1));
    assert!(commands[0].starts_with("::error file=src/main.py,line=2,title="), "{commands:?}");
    assert!(summary.contains("ZeroDivisionError") && summary.contains("**not passed**"), "{summary}");

    let (_, commands, _) = push("n = 1\nprint(n n)\n");
    assert!(commands[0].starts_with("::error file=src/main.py,line=2,title=The program could not"), "{commands:?}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_courses_workflows_install_the_wheel_and_run() {
    let folder = recorded("");
    write_wheel(&folder);
    folder.write("repo/class/s1/game.sh", GAME);
    fs::rename(folder.path().join("a"), folder.path().join("repo/assignment")).unwrap();
    let [install, test] = &scripts(include_str!("../../platforms/course-snapshots.yml"))[..] else { panic!() };
    let [first, grade, second, merge] = &scripts(include_str!("../../platforms/github-actions.yml"))[..] else {
        panic!()
    };
    assert!(first == install && second == install);
    // This stands for the upload and the download of the shard.
    let pass_on = r#"mkdir "$RUNNER_TEMP/shards" && mv shard "$RUNNER_TEMP/shards/shard-1""#;
    [install, test, grade, pass_on, merge].iter().for_each(|script| assert_step_passes(&folder, script));
    assert!(folder.read("repo/report/junit.xml").contains("testcase"));
    assert_eq!(folder.results("repo/results").submissions[0].score.unwrap().to_string(), "2");
}

#[test]
fn no_file_of_a_students_repository_changes_the_instructors_grade() {
    let folder = in_python();
    folder.command(&format!("publish a --out class/pat --github {ADDRESS}")).assert().success();
    let snapshot = "class/pat/.framegrade/assignment/snapshots/one.snap";
    folder
        .write(snapshot, folder.read(snapshot).replace('8', "12"))
        .write("class/pat/main.py", "print(int(input()) * 3)\n");
    folder.write("class/pat/.framegrade/assignment/main.py", "print(int(input()) * 2)\n");
    folder.command("check class/pat/.framegrade/assignment class/pat").assert().success();
    folder.command("grade a class --out out").assert().success();
    assert_eq!(folder.results("out").submissions[0].score.unwrap().to_string(), "0");
}

#[test]
fn an_update_removes_what_is_now_hidden_and_keeps_what_others_wrote() {
    for (flag, within) in [(String::new(), ""), (format!(" --github {ADDRESS}"), ".framegrade/assignment/")] {
        let folder = recorded("");
        folder.write("a/assignment.toml", format!("{ASSIGNMENT}{SECOND_ITEM}")).write("a/cases/two.in", "777\n");
        folder.write("a/cases/two.files/data", "777").command("record a").assert().success();
        folder.command(&format!("publish a --out copy{flag}")).assert().success();
        assert_eq!(folder.read(&format!("copy/{within}cases/two.in")), "777\n");

        folder.write("a/assignment.toml", format!("{ASSIGNMENT}{SECOND_ITEM}hidden = true\n"));
        folder.write("copy/README.md", "mine").write("copy/notes.txt", "mine");
        folder.command("publish a --out copy").assert().success().stdout(contains("README.md had changes of yours"));
        let copy = files::read(&folder.path().join("copy")).unwrap();
        assert!(copy.iter().all(|(name, file)| !name.contains("two") && !file.text().contains("777")), "{copy:?}");
        assert!(!folder.path().join(format!("copy/{within}cases/two.files")).exists());
        assert_eq!([copy["README.md"].text(), copy["notes.txt"].text()], ["mine", "mine"]);
        assert!(flag.is_empty() || copy[".framegrade/requirements.txt"].text().trim() == ADDRESS);
    }
}

#[test]
fn publishing_overwrites_nothing_that_is_not_its_own() {
    let folder = recorded("");
    let refuses = |call: &str, why: &str| drop(folder.command(call).assert().code(2).stderr(contains(why)));
    refuses(&format!("publish a --out . --github {ADDRESS}"), "the assignment itself");
    folder.write("repo/.github/workflows/classroom.yml", "name: theirs");
    refuses(&format!("publish a --out repo --github {ADDRESS}"), "another workflow");
    refuses(&format!("publish a --out new --github {}", ADDRESS.replace("//", "//me:secret@")), "password");
    refuses(&format!("publish a --out new --github {}", ADDRESS.replace("https", "http")), "https://");
    refuses("publish a --out new --github framegrade-1.0-py3-none-macosx_11_0_arm64.whl", "Linux");

    folder.command("publish a --out copy").assert().success();
    let list = folder.read("copy/.framegrade/published.toml");
    folder.write("copy/.framegrade/published.toml", list.replace("\"cases/one.in\"", "\"../a/game.sh\""));
    refuses("publish a --out copy", "leads out of the copy");
    // A copy of an earlier release has no list and no README.
    fs::remove_dir_all(folder.path().join("copy/.framegrade")).unwrap();
    fs::rename(folder.path().join("copy/README.md"), folder.path().join("copy/cases/old.in")).unwrap();
    refuses("publish a --out copy", "cases/old.in");
    fs::remove_file(folder.path().join("copy/cases/old.in")).unwrap();
    folder.command("publish a --out copy").assert().success();
}
