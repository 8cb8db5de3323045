//! `framegrade init`, `record --play`, `play`, `handout` and `publish`, and the schema.

mod common;
#[path = "authoring/repository.rs"]
mod repository;
#[path = "authoring/terminal.rs"]
mod terminal;

use std::path::Path;

use common::{Folder, fixture};
use framegrade::internal::load;
use framegrade::internal::load::builtin_names;
use framegrade::internal::{author, files};
use predicates::prelude::*;
use predicates::str::contains;
use terminal::at_terminal;

const GAME: &str =
    "#!/bin/sh\necho Doubles\nwhile printf 'n? '; read n; [ \"$n\" != q ]; do echo \"twice is $((n * 2))\"; done\n";
const ASSIGNMENT: &str = r#"format = 1
name = "double"
reference = { source = "game.sh" }
build = { run = "sh game.sh" }

[[item]]
id = "small"
title = "Small numbers"
points = 2
cases = ["one"]
"#;

fn recorded(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a/assignment.toml", format!("{ASSIGNMENT}{more}")).write("a/game.sh", GAME);
    folder.write("a/cases/one.in", "1\n2\n").command("record a").assert().success();
    folder
}

#[test]
fn init_gives_an_assignment_that_works_at_once_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.command("init new").assert().success().stdout(contains("warning").not());
    folder.command("test new").assert().success();
    folder.command("check new new/solution").assert().success();
    folder.write("wrong.py", "input('Number? ')").command("check new wrong.py").assert().code(1);
    folder.write("new/assignment.toml", "mine");
    for again in ["init new", "init new --from vexed"] {
        folder.command(again).assert().code(2).stderr(contains("exists already"));
    }
    assert_eq!(folder.read("new/assignment.toml"), "mine");
}

#[test]
fn init_finds_the_solution() {
    let (folder, main) = (Folder::new(), "input('Mine? ')");
    folder.write("one/my game.py", main).write("one/starter/game.py", "").write("elsewhere.py", main);
    folder.write("two/main.py", "import words\ninput(words.ASK)").write("two/words.py", "ASK = 'Mine? '");
    for (name, call) in [("one", "init one"), ("two", "init two"), ("three", "init three --solution elsewhere.py")] {
        folder.command(call).assert().success();
        let first = std::fs::read_dir(folder.path().join(name).join("snapshots")).unwrap().next().unwrap().unwrap();
        assert!(std::fs::read_to_string(first.path()).unwrap().contains("Mine? "));
    }
    assert!(folder.read("one/assignment.toml").contains(r#"source = "my game.py""#));
    folder.write("four/x/a.py", main).write("four/y/a.py", main);
    folder.command("init four").assert().code(2).stderr(contains("--solution four/x"));
}

#[test]
fn a_copy_of_a_built_in_assignment_stands_alone() {
    let folder = Folder::new();
    for name in builtin_names() {
        folder.command(&format!("init {name} --from {name}")).assert().success();
        let copy = load::assignment(&folder.path().join(name)).unwrap();
        assert_eq!(copy.snapshots_folder(), folder.path().join(name).join("snapshots"));
        let original = load::assignment(&fixture(name)).unwrap();
        assert!(
            framegrade::internal::load::snapshots::read_all(&copy).unwrap()
                == framegrade::internal::load::snapshots::read_all(&original).unwrap()
        );
    }
}

#[test]
fn a_case_is_recorded_by_playing_it_even_if_the_rubric_names_it_already() {
    let folder = recorded("");
    folder.write("a/assignment.toml", ASSIGNMENT.replace(r#"["one"]"#, r#"["one", "two", "three"]"#));
    assert!(at_terminal(&folder, "record a --play two", "7\n\n\x04").contains("twice is 14"));
    assert_eq!(folder.read("a/cases/two.in"), "7\n\n");
    folder.command("record a --play three").write_stdin("5\r\nq\r\nunread\r\n").assert().success();
    assert_eq!(folder.read("a/cases/three.in"), "5\nq\n");
    folder.command("test a").assert().success().stdout(contains("3 snapshots match"));
    folder.command("record a --play two").assert().code(2).stderr(contains("exists already"));
    folder.command("record a --play ../out").assert().code(2).stderr(contains("cannot be the name"));
}

#[test]
fn play_replays_and_then_hands_over_the_keyboard_only_at_a_terminal() {
    let folder = recorded("");
    folder.write("s/game.sh", GAME.replace("echo Doubles", r"printf '\033]0;title\007\033[?1049hMine\n'"));
    let replay = "Mine\nn? 1\ntwice is 2\nn? 2\ntwice is 4\nn? \n";
    let ending = "[the program was still waiting for input when the script ended]\n";
    folder.command("play a s one").write_stdin("21\n").assert().success().stdout(format!("{replay}{ending}"));
    let seen = at_terminal(&folder, "play a s one --pace 0", "21\nq\n");
    assert!(seen.contains(replay) && seen.contains("twice is 42") && seen.ends_with("[the program ended]\n"), "{seen}");
    assert!(!seen.contains(['\x1b', '\x07']));
    folder.command("play a s onr").assert().code(2).stderr(contains("did you mean `one`?"));
}

#[test]
fn a_printed_sample_run_imports_as_the_same_case() {
    let folder = recorded("");
    let run = "Doubles\nn? 1\ntwice is 2\nn? 2\ntwice is 4\nn? ";
    folder.command("handout a one").assert().success().stdout(run);
    let marked = folder.command("handout a one --mark").output().unwrap().stdout;
    let utf16 =
        format!("\u{feff}{}", run.replace('\n', " \r\n\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, pasted) in [
        ("plain", run.into()),
        ("marked", marked),
        ("windows", utf16),
        ("coloured", run.replace("twice", "\x1b[1mtwice\x1b[0m").into()),
    ] {
        let import = format!("handout a {name} --import run.txt");
        folder.write("run.txt", pasted).command(&import).assert().success().stdout(contains("agree"));
        assert_eq!(folder.read(&format!("a/cases/{name}.in")), "1\n2\n");
    }
    folder.command("test a").assert().success().stdout(contains("5 snapshots match"));
}

#[test]
fn an_import_says_where_handout_and_reference_disagree() {
    let folder = recorded("");
    folder.write("run.txt", "Doubles\nn? 3\ntwice is 7\nn? 4\ntwice is 8\nn? q\n");
    let place =
        "run.txt:3: the handout and the reference disagree\n    handout | twice is 7\n  reference | twice is 6\n";
    folder
        .command("handout a new --import run.txt")
        .assert()
        .code(1)
        .stdout(contains(place).and(contains("in 1 place")));
    assert_eq!(folder.read("a/cases/new.in"), "3\n4\nq\n");
    folder.command("handout a one --import run.txt").assert().code(1).stdout(contains("has other lines, and is kept"));
    assert_eq!(folder.read("a/cases/one.in"), "1\n2\n");
    folder.write("run.pdf", "%PDF-1.7\n").command("handout a pdf --import run.pdf").assert().code(2);
}

const HIDDEN: &str = r#"
# The secret is 777.
[[item]]
id = "large"
title = "Large numbers"
points = 3
hidden = true
cases = ["secret"]
hint = "Try 777."

[case.secret]
files = ["files/secret.txt"]
env = { SECRET = "777" }

[case.one]
files = ["../common.txt"]

[[frame]]
name = "answer"
match = "is 1554"

[[alternative]]
name = "other"
source = "other"
"#;

#[test]
fn the_students_copy_holds_no_secret_and_passes_on_its_visible_items() {
    let folder = recorded("");
    for name in
        ["cases/secret.files/x", "files/secret.txt", "samples/x/game.sh", "samples.toml", "audit.toml", "notes.md"]
    {
        folder.write(&format!("a/{name}"), "777");
    }
    folder.write("a/cases/secret.in", "777\n").write("a/cases/spare.in", "777\n").write("a/other/game.sh", GAME);
    folder.write("common.txt", "").write("a/files/shared.txt", "").write("a/starter/game.sh", "# yours");
    folder.write("a/assignment.toml", format!("{ASSIGNMENT}{HIDDEN}")).command("record a").assert().success();
    folder.command("publish a --out deep/copy").assert().success();

    let copy = files::read(&folder.path().join("deep/copy")).unwrap();
    let names = ".framegrade/published.toml README.md assignment.toml cases/one.in files/shared.txt outside/common.txt snapshots/one.snap \
        snapshots/one@other.snap starter/game.sh";
    assert_eq!(copy.keys().cloned().collect::<Vec<_>>().join(" "), names);
    for (name, file) in &copy {
        assert!(["777", "1554", "secret", "n * 2"].iter().all(|secret| !file.text().contains(secret)), "{name}");
    }
    folder.write("s/game.sh", GAME.replace("n * 2", "n % 100 * 2"));
    let said = contains("2 / 2\nHidden items are not in the score shown. They are worth 3 more");
    folder.command("check deep/copy s").assert().success().stdout(said);
    folder.command("check a s").assert().code(1);
    folder.write("class/s1/game.sh", GAME);
    folder.command("grade deep/copy class --out out").assert().success().stderr(contains("is the students' copy"));
    folder.write("s/game.sh", GAME.replace("n * 2", "n * 3")).command("check deep/copy s").assert().code(1);
    folder.command("publish a --out class").assert().code(2).stderr(contains("not an empty folder"));
}

#[test]
fn a_copy_has_the_files_of_a_dialogue_and_a_driver() {
    let folder = Folder::new();
    for (name, needed) in [("fifteen", "puzzles"), ("minesweeper", "driver")] {
        folder.command(&format!("publish {name} --out copy-{name}")).assert().success();
        let copy = folder.path().join(format!("copy-{name}"));
        assert!(copy.join(needed).is_dir() && !copy.join("model").exists() && !copy.join("samples").exists());
    }
}

#[test]
fn publishing_names_a_snapshot_that_the_reference_no_longer_matches() {
    let folder = recorded("");
    folder.command("publish a --out fresh").assert().success().stdout(contains("out of date").not());
    folder.write("a/game.sh", GAME.replace("twice is", "twice  is"));
    folder.command("publish a --out stale").assert().success().stdout(contains("one.snap is out of date"));
}

#[test]
fn publishing_refuses_to_give_away_the_reference() {
    let folder = recorded("\n[run]\nfiles = [\"game.sh\"]\n");
    folder.command("publish a --out copy").assert().code(2).stderr(contains("would give away"));
    assert!(!folder.path().join("copy").exists());
}

#[test]
fn the_schema_is_current_and_fits_every_assignment() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = root.join("schemas/assignment.schema.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(&path, author::schema()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored == author::schema(), "run `UPDATE_SCHEMAS=1 cargo test --test authoring schema`");
    let schema = jsonschema::validator_for(&serde_json::from_str(&stored).unwrap()).unwrap();
    let faults = |text: &str| -> Vec<String> {
        schema.iter_errors(&toml::from_str(text).unwrap()).map(|fault| fault.to_string()).collect()
    };
    for folder in builtin_names().into_iter().map(fixture).chain([root.join("examples/bank")]) {
        assert_eq!(faults(&std::fs::read_to_string(folder.join("assignment.toml")).unwrap()), [""; 0]);
    }
    assert_eq!(faults(&format!("{ASSIGNMENT}hiden = true")).len(), 1);
}
