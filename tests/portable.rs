//! The portable back end gives the scores that Linux's gives, and says what it lacks.

mod common;

use std::process::Command;

use common::{Folder, fixture};
use framegrade::internal::{files, load};
use predicates::prelude::*;
use predicates::str::{contains, is_match};

fn portable(folder: &Folder, arguments: &str) -> assert_cmd::assert::Assert {
    folder.command(arguments).env("FRAMEGRADE_BACKEND", "portable").assert()
}

/// An assignment around `solution`, which echoes two numbers doubled.
fn doubling(name: &str, solution: &str) -> Folder {
    let folder = Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['two']";
    folder.write("lab/assignment.toml", format!("format = 1\nname = 'lab'\n[reference]\nsource = '{name}'\n{item}"));
    folder.write("lab/cases/two.in", format!("1\n{}2\n", " ".repeat(5000))).write(&format!("lab/{name}"), solution);
    folder
}

const C: &str = r#"#include <stdio.h>
int main(void) { int n; for (int i = 0; i < 2; i++) { printf("n? "); if (scanf("%d", &n) == 1) printf("%d\n", 2 * n); } }"#;

#[test]
fn turns_are_exact_in_every_language() {
    let cpp = |first| {
        format!(
            "#include <iostream>\nint main() {{ {first} int n; for (int i = 0; i < 2; i++) {{ std::cout << \"n? \"; std::cin >> n; std::cout << 2 * n << '\\n'; }} }}"
        )
    };
    let java = r#"class Main { public static void main(String[] a) throws Exception { var in = new java.util.Scanner(System.in);
        for (int i = 0; i < 2; i++) { System.out.print("n? "); int n = in.nextInt(); Thread.sleep(200); System.out.println(2 * n); } } }"#;
    let programs = [
        ("a.c", C.into()),
        ("a.cpp", cpp("std::ios::sync_with_stdio(false);")),
        ("a.py", "for _ in 1, 2:\n    print(2 * int(input('n? ')))".into()),
        ("Main.java", java.into()),
    ];
    let mut snapshots = Vec::new();
    for (name, source) in programs {
        let folder = doubling(name, &source);
        portable(&folder, "record lab").success();
        // That the same snapshot passes on the machine's own back end shows that no byte is in another turn.
        folder.command("test lab").assert().success();
        snapshots.push(folder.read("lab/snapshots/two.snap"));
    }
    assert!(
        snapshots.iter().all(|snapshot| *snapshot == snapshots[0] && !snapshot.contains("inexact")),
        "{snapshots:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_bare_executable_is_graded_with_inexact_turns_and_told_so() {
    let folder = doubling("a.c", C);
    portable(&folder, "record lab").success();
    let built = Command::new("gcc").args(["-static", "lab/a.c", "-o", "bare"]).current_dir(folder.path()).status();
    assert!(built.unwrap().success());
    portable(&folder, "check lab bare").success().stdout(contains("turns are inexact"));
    portable(&folder, "check lab lab/a.c").success().stdout(contains("inexact").not());
}

#[test]
fn samples_of_each_assignment_score_as_written() {
    let chosen = [
        ("vexed", ["scanf-printf", "no-gravity"]),
        ("fifteen", ["press-enter", "no-thanks"]),
        ("minesweeper", ["arrays", "loss-crashes"]),
    ];
    for (name, wanted) in chosen {
        let (folder, mut samples) =
            (Folder::new(), load::samples::read(&load::assignment(&fixture(name)).unwrap()).unwrap());
        samples.retain(|sample| wanted.contains(&sample.name.as_str()));
        for sample in &samples {
            files::write(&sample.files().unwrap(), &folder.path().join("class").join(sample.name.as_str())).unwrap();
        }
        portable(&folder, &format!("grade {name} class --out out --unsafe-unconfined")).success();
        let results = folder.results("out").submissions;
        assert_eq!(results.len(), wanted.len());
        for result in results {
            let sample = samples.iter().find(|sample| sample.name == *result.id).unwrap();
            assert_eq!((sample.surprise(&result), result.status.name()), (None, "graded"), "{}", result.id);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_says_what_it_does_not_confine_and_grades_a_class_only_when_told() {
    let folder = doubling("a.c", C);
    folder.write("class/one.c", C);
    portable(&folder, "record lab").success();
    portable(&folder, "grade lab class --out out").code(3).stderr(contains("--unsafe-unconfined"));
    let says = contains("Back end: portable").and(is_match("no +files").unwrap()).and(contains("inexact").not());
    portable(&folder, "doctor").success().stdout(says);
    folder.command("doctor").env("FRAMEGRADE_BACKEND", "portabel").assert().code(2).stderr(contains("`portable`?"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_bundle_grades_unconfined_only_if_it_says_that_the_container_confines() {
    let folder = doubling("a.c", C);
    folder
        .write("root/submission/a.c", C)
        .write("root/results/results.json", "")
        .write("root/submission_metadata.json", "{}");
    folder.command("record lab").assert().success();
    portable(&folder, "bundle lab --grade-in root").code(3).stderr(contains("--container-confines"));
    portable(&folder, "bundle lab --grade-in root --container-confines").success();
    let results: serde_json::Value = serde_json::from_str(&folder.read("root/results/results.json")).unwrap();
    assert_eq!(results["score"].as_f64(), Some(10.0));
}

#[test]
#[ignore = "needs clang and libc++"]
fn clang_with_its_own_library_gives_the_same_scores() {
    let folder = Folder::new();
    for (name, real) in [("g++", "clang++ -stdlib=libc++"), ("gcc", "clang")] {
        let path = format!("clang/{name}");
        folder.write(&path, format!("#!/bin/sh\nexec {real} -Qunused-arguments \"$@\"\n"));
        assert!(Command::new("chmod").arg("+x").arg(folder.path().join(path)).status().unwrap().success());
    }
    let path = format!("{}:{}", folder.path().join("clang").display(), std::env::var("PATH").unwrap());
    for backend in ["", "portable"] {
        let check = |sample: &str| {
            let mut check = folder.command("check vexed");
            check
                .arg(fixture("vexed/samples").join(sample))
                .env("PATH", &path)
                .env("FRAMEGRADE_BACKEND", backend)
                .assert()
        };
        check("several-files").success().stdout(contains("inexact").not());
        check("no-gravity").code(1).stdout(contains("40.25"));
    }
}

#[test]
fn limits_hold_and_the_group_is_ended() {
    use framegrade::internal::assignment::Limits;
    use framegrade::internal::sandbox::{Console, Launch, Sandbox};
    use framegrade::internal::transcript::{Ending, Limit};

    let sandbox = Sandbox::portable("a test asks for it", false);
    let limits = Limits { cpu_seconds: 0.2, wall_seconds: 0.3, output_kb: 1, disk_mb: 1, ..Limits::default() };
    let run = |script: &str| {
        let scratch = sandbox.scratch().unwrap();
        let argv = ["/bin/sh", "-c", script].map(Into::into).into();
        let launch = Launch { argv, folder: scratch.path().into(), console: Console::Pipes, ..Launch::default() };
        sandbox.run(&Launch { limits: limits.clone(), ..launch }).unwrap()
    };
    let stopped = [
        ("i=0; while [ $i -lt 5000000 ]; do i=$((i+1)); done", Limit::Cpu),
        ("exec sleep 20", Limit::Wall),
        ("head -c 9000 /dev/zero", Limit::Output),
        ("exec head -c 3000000 /dev/zero >big", Limit::Disk),
    ];
    for (script, limit) in stopped {
        assert_eq!(run(script).ended, Some(Ending::Stopped(limit)), "{script}");
    }
    // A reader of the pipe sees its end only when the child that holds it is gone.
    let folder = Folder::new();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let script = format!("exec 3>'{}'; (sleep 20; echo alive >&3) & exit 7", pipe.display());
    let reader = std::thread::spawn(|| std::fs::read(pipe).unwrap());
    assert_eq!(run(&script).ended, Some(Ending::Exited(7)));
    assert_eq!(reader.join().unwrap(), b"");
}
