//! Each language is recognised, built and talked to with no configuration.

#[path = "building/bench.rs"]
mod bench;
mod common;
#[path = "languages/differential.rs"]
mod differential;
#[path = "languages/javascript.rs"]
mod javascript;

use bench::*;
use framegrade::internal::assignment::Language;
use framegrade::internal::build::{Build, Program};
use framegrade::internal::files::File;

#[track_caller]
fn assert_doubles(build: &Build, language: Option<Language>) {
    assert_eq!((talk(program(build), 1, &["21"]).as_str(), build.language), ("n? |42\n", language));
}

const C: &str = "#include <math.h>\n#include <stdio.h>\n#include <unistd.h>\n\
    int main(void) { int new; sleep(999); printf(\"n? \"); scanf(\"%d\", &new); printf(\"%g\\n\", sqrt(4.0 * new * new)); }";

#[test]
fn cpp() {
    let main =
        "#include <iostream>\nint main() { int n; std::cout << \"n? \"; std::cin >> n; std::cout << 2 * n << '\\n'; }";
    let bench = Bench::new();
    assert_doubles(&bench.build(&[("double.c", main)]), Some(Language::Cpp));
}

#[test]
fn c_and_its_executable() {
    let bench = Bench::new();
    let build = bench.build(&[("double.c", C)]);
    assert_doubles(&build, Some(Language::C));
    let bytes = std::fs::read(&program(&build).launch("".as_ref(), 0).argv[0]).unwrap();
    let ready = |bytes: &[u8]| bench.build_files("", &[("game".into(), File::new(bytes))].into());
    assert_doubles(&ready(&bytes), None);
    assert!(failure(&ready(&bytes[..900])).contains("no working executable"));
    assert!(failure(&ready(b"MZ\x90\0")).contains("built for Windows"));
}

#[test]
fn python() {
    let bench = Bench::new();
    let main = "# coding: latin-1\nimport os\nfrom rules import times\n\
                n = int(open(os.path.join(os.path.dirname(__file__), 'n.txt')).read())\n\
                print(times(int(input('n? ')), n * len('é')))\nassert n is not 3\n";
    let build = bench.build(&[
        ("lab/play.py", main),
        ("lab/n.txt", "2"),
        ("lab/rules.py", "def times(a, b):\r\n    return a * b\r\n"),
        ("lab/test_play.py", "import play\nrun(("),
    ]);
    assert_doubles(&build, Some(Language::Python));
    assert_eq!(
        (sources(&build), warned_at(&build)),
        (vec!["lab/play.py", "lab/rules.py"], vec!["lab/play.py:6".into()])
    );
    let broken = bench.build(&[("a.py", "import b\nb.f()"), ("b.py", "def f():\nprint(1)\n")]);
    assert!(failure(&broken).starts_with("b.py:2: error: IndentationError"), "{}", failure(&broken));
    assert!(output(&bench.build(&[("a.py", "1 / 0")])).contains("File \"a.py\", line 1"));
}

#[test]
fn java() {
    let bench = Bench::new();
    let main = "package edu.lab;\n// public class Wrong\npublic class Game {\n static class Inner {}\n\
        public static void main(String[] args) { java.util.List raw = null; System.out.print(\"n? \");\n\
        System.out.println(Rules.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let build = bench.build(&[
        ("src/game (1).java", main),
        ("Rules.java", "package edu.lab; class Rules { static int twice(int n) { return 2 * n; } }"),
        ("GameTest.java", "import org.junit.Test; class GameTest {}"),
    ]);
    assert_doubles(&build, Some(Language::Java));
    assert_noted(&build, "src/game (1).java was compiled as Game.java");
    assert_noted(&build, "without GameTest.java");
    assert_eq!(warned_at(&build), ["src/game (1).java:5"]);
    let broken = bench.build(&[("hw/a.java", "public class B { int n = ; }")]);
    assert!(failure(&broken).starts_with("hw/a.java:1: error"), "{}", failure(&broken));
}

#[test]
fn rust() {
    let bench = Bench::new();
    let main = "use std::{io::Write, time::Duration};\nfn main() { let unused = 1;\n\
        std::thread::sleep(Duration::from_secs(999)); print!(\"n? \"); std::io::stdout().flush().unwrap();\n\
        let n = std::io::stdin().lines().next().unwrap().unwrap(); println!(\"{}\", my_game::twice(n.parse().unwrap())); }";
    let twice = "pub fn twice(n: i32) -> i32 { 2 * n }";
    let lone = bench.build(&[("1 a.rs", &format!("{main}\nmod my_game;")), ("my_game.rs", twice)]);
    assert_doubles(&lone, Some(Language::Rust));
    let manifest = "[package]\nname = 'my-game'\nedition = '2021'\n[dependencies]\n";
    let cargo = bench.build(&[("g/Cargo.toml", manifest), ("g/src/main.rs", main), ("g/src/lib.rs", twice)]);
    assert_doubles(&cargo, Some(Language::Rust));
    assert_eq!(warned_at(&cargo), ["g/src/main.rs:2"]);
    let needy =
        bench.build(&[("Cargo.toml", &format!("{manifest}rand = '1'")), ("src/main.rs", "use rand;\nfn main() {}")]);
    assert!(failure(&needy).contains("Cargo.toml asks for rand"), "{}", failure(&needy));
}

#[test]
fn scripts() {
    let bench = Bench::new();
    assert_doubles(
        &bench.build(&[("-play", "#!/usr/bin/env sh\r\nprintf 'n? '\r\nread n\r\necho $((2 * n))\r\n")]),
        None,
    );
    assert_doubles(
        &bench.build(&[("play", "#!/opt/bin/python\nprint(2 * int(input('n? ')))")]),
        Some(Language::Python),
    );
}

#[test]
fn a_missing_compiler_is_the_graders_fault() {
    let bench = Bench::new().given(&[("main.cpp", "int main() {}")]);
    let mut check = assert_cmd::Command::new(env!("CARGO_BIN_EXE_framegrade"));
    check.args(["check", "vexed", "main.cpp"]).current_dir(bench.root());
    let said = check.env("PATH", bench.root()).env("XDG_CACHE_HOME", bench.root()).assert().code(3);
    let said = [&said.get_output().stdout[..], &said.get_output().stderr].concat();
    assert!(String::from_utf8_lossy(&said).contains("apt install g++"));
}

#[test]
fn a_command_is_found_beside_us_or_on_the_path() {
    let command = |words: &[&str]| Program::from_command(&words.iter().map(|&word| word.into()).collect::<Vec<_>>());
    let refgame = command(&["refgame", "vexed"]).unwrap();
    assert_eq!(refgame.launch("".as_ref(), 0).argv, [env!("CARGO_BIN_EXE_refgame"), "vexed"]);
    assert_ne!(refgame.key(), command(&["refgame", "mines"]).unwrap().key());
    assert_eq!(talk(&command(&["/bin/echo", "hi"]).unwrap(), 0, &[]), "hi\n");
    assert_eq!(command(&["./no-such-program"]).unwrap_err().exit_code(), 3);
}

#[test]
fn every_way_to_ask_for_the_date_gives_the_same_date() {
    let bench = Bench::new();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/languages/samples/dates");
    for (name, file) in framegrade::internal::files::read(samples.as_ref()).unwrap() {
        let build = bench.build(&[(&name, &file.text())]);
        for (seed, date) in [(1, "2023-11-14"), (100_000_000, "2027-01-15")] {
            let printed = talk(program(&build), seed, &[]);
            assert!(!printed.is_empty() && printed.lines().all(|line| line == date), "{name}:\n{printed}");
        }
    }
}

#[test]
fn python_skips_waits_that_nothing_could_end() {
    let source = "import asyncio, os, queue, select, threading, time
async def tasks():
    await asyncio.gather(asyncio.sleep(100), asyncio.sleep(50))
def get():
    try: queue.Queue().get(timeout=100)
    except queue.Empty: pass
for wait in [lambda: asyncio.run(tasks()), lambda: threading.Event().wait(100), get,
             lambda: threading.Semaphore(0).acquire(timeout=100), lambda: select.select([], [], [], 100),
             lambda: os.system('sleep 100')]:
    began = time.time()
    wait()
    print(round(time.time() - began), end=' ')";
    assert_eq!(output(&Bench::new().build(&[("a.py", source)])), "100 ".repeat(6));
}

#[test]
fn a_python_crash_is_reported_beside_modules_that_shadow_the_library() {
    let files = [("main.py", "import time, token, linecache\ntime.sleep(-1)"), ("token.py", ""), ("linecache.py", "")];
    let printed = output(&Bench::new().build(&files));
    assert!(printed.contains("File \"main.py\", line 2") && !printed.contains("sitecustomize"), "{printed}");
    assert!(printed.ends_with("ValueError: sleep length must be non-negative\n"), "{printed}");
}

/// An assignment that takes any language, whose reference prints the double of a number.
fn doubling(settings: &str) -> common::Folder {
    let folder = common::Folder::new();
    let item = "[[item]]\nid = 'all'\ntitle = 'All'\npoints = 10\ncases = ['a', 'b']";
    folder.write(
        "lab/assignment.toml",
        format!("format = 2\nname = 'lab'\nreference.source = 'a.py'\n{settings}\n{item}"),
    );
    folder.write("lab/a.py", "print(2 * int(input()))").write("lab/cases/a.in", "4\n").write("lab/cases/b.in", "21\n");
    folder
}

#[test]
fn a_language_that_we_do_not_know_is_never_a_quiet_zero() {
    let folder = doubling("");
    folder.write("class/go/main.go", "package main").write("class/other/main.zig", "pub fn main() void {}");
    folder.write("class/mixed/Main.kt", "fun main() {}").write("class/mixed/pack.py", "pass");
    folder.write("class/right/a.py", "print(2 * int(input()))").write("class/right/plot.R", "plot(1)");
    folder.write("class/text/notes.txt", "I ran out of time.");
    folder.command("record lab").assert().success();
    folder.command("grade lab class --out out").assert().success();
    let expected = [
        ("needs-review", "main.go is written in Go, which framegrade does not know"),
        ("needs-review", "Main.kt is written in Kotlin"),
        ("needs-review", "main.zig may be written in a language that framegrade does not know"),
        ("graded", "plot.R is written in R"),
        ("build-failed", "It holds notes.txt"),
    ];
    let results = folder.results("out").submissions;
    assert_eq!(results.len(), expected.len());
    for (result, (status, words)) in results.iter().zip(expected) {
        let said = format!("{:?} {:?}", result.reason, result.notes);
        assert!(result.status.name() == status && said.contains(words), "{result:#?}");
    }
    folder.command("check lab class/go").assert().code(1).stdout(predicates::str::contains("is written in Go"));
}

#[test]
fn an_assignment_cannot_name_a_language_that_we_do_not_know() {
    let said = predicates::str::is_match(r"(?s)assignment.toml:4.*knows no language `go`.*c\+\+, c, java").unwrap();
    doubling("build.language = 'go'").command("record lab").assert().code(2).stderr(said);
    doubling("build.language = 'Python'").command("record lab").assert().success();
}

/// The line and the message of the first mistake of `source`, which is graded against [`doubling`].
fn crash_line(name: &str, source: &str) -> (usize, String) {
    let folder = doubling("");
    folder.write(name, source).command("record lab").assert().success();
    folder.command("check --out out lab").arg(name).env("FRAMEGRADE_SCORES_ONLY", "0").assert().code(1);
    let result = folder.results("out").submissions.remove(0);
    let place = result.mistakes.iter().find_map(|it| it.place.clone()).unwrap_or_else(|| panic!("{result:#?}"));
    assert_eq!(place.file.as_deref(), Some(name));
    (place.line.unwrap(), place.message)
}

#[test]
fn a_panic_in_rust_is_named_by_its_line() {
    let source = "fn main() {\n  let n = std::io::stdin().lines().next().unwrap().unwrap().len();\n  println!(\"{}\", vec![0][n]);\n}";
    assert_eq!(crash_line("main.rs", source), (3, "This line uses index 1 of an array or vector of 1.".into()));
}
