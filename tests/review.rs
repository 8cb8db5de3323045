//! `framegrade test`, `record` and `review`.

mod common;
#[path = "review/page.rs"]
mod page;
#[path = "authoring/terminal.rs"]
mod terminal;

use common::Folder;
use framegrade::internal::load;
use framegrade::internal::review::{Decision, Review};
use predicates::prelude::*;
use predicates::str::contains;
use terminal::at_terminal;

const ASSIGNMENT: &str = r#"format = 1
name = "double"
reference = { command = ["sh", "game.sh"] }
limits = { output_kb = 8 }
item = [{ id = "all", title = "All", points = 2, cases = ["one", "two"] }]
"#;
const GAME: &str = r#"while printf 'n? '; read n; [ "$n" != q ]; do echo "twice is $((n * 2))"; done; echo bye"#;

/// A recorded assignment `a`, whose reference then has each text replaced.
fn changed(replacements: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("a/assignment.toml", ASSIGNMENT).write("a/game.sh", GAME);
    folder.write("a/cases/one.in", "1\n").write("a/cases/two.in", "2\n3\nq\n").command("record a").assert().success();
    folder.write("a/game.sh", replacements.iter().fold(GAME.to_owned(), |game, (old, new)| game.replace(old, new)));
    folder
}

fn snapshots(folder: &Folder) -> Vec<String> {
    framegrade::internal::files::read(&folder.path().join("a/snapshots")).unwrap().into_keys().collect()
}

fn failed_test(folder: &Folder, arguments: &str) -> String {
    String::from_utf8(folder.command(arguments).assert().code(1).get_output().stdout.clone()).unwrap()
}

#[test]
fn one_change_in_many_frames_is_shown_once_and_nothing_is_written() {
    changed(&[]).command("test a").assert().success().stdout("ok double: 2 snapshots match\n");
    let folder = changed(&[("twice", "double")]);
    let before = folder.read("a/snapshots/one.snap");
    let log = failed_test(&folder, "test a");
    assert!(log.starts_with("Change 1 of 1, text: 3 places in 2 snapshots\n  Case one, in step 1, after `1`"), "{log}");
    assert!(log.contains("twice is 2  │ double is 2") && log.contains("Also in: two"), "{log}");
    assert_eq!(snapshots(&folder), ["one.snap", "two.snap"]);
    assert_eq!(folder.read("a/snapshots/one.snap"), before);
}

#[test]
fn different_results_are_different_changes() {
    assert!(failed_test(&changed(&[("* 2", "* 5")]), "test a").contains("Change 3 of 3"));
}

#[test]
fn every_byte_counts_and_what_cannot_be_seen_is_named() {
    for (old, new, words) in [
        ("n? ", "n?", "after `n?`, expected 1 space, but the new run has none"),
        ("echo bye", "printf bye", "expected 1 line break, but the new run has none"),
        ("echo bye", "echo bye; echo; echo", "has 3 line breaks"),
        ("echo bye", r"printf 'bye\r\n'", "1 carriage return"),
        ("echo bye", r"printf '\033[1mbye\n'", r"\x1b[1mbye"),
        ("echo bye", "echo bye; exit 4", "ended (exit code 4)"),
    ] {
        let log = failed_test(&changed(&[(old, new)]), "test a");
        assert!(log.contains(words) && !log.contains('\x1b'), "{log}");
    }
}

#[test]
fn a_missing_damaged_or_pending_snapshot_fails_and_an_unused_one_is_named() {
    let folder = changed(&[]);
    let text = folder.read("a/snapshots/one.snap");
    folder
        .write("a/snapshots/gone.snap", &text)
        .command("test a")
        .assert()
        .success()
        .stdout(contains("gone.snap is unused"));
    folder.write("a/snapshots/one.snap.new", &text);
    assert!(failed_test(&folder, "test a").contains("pending: a/snapshots/one.snap.new"));
    folder.command("record a").assert().success().stdout(contains("withdrew a/snapshots/one.snap.new"));
    folder.write("a/snapshots/one.snap", &text[..text.len() - 12]);
    assert!(failed_test(&folder, "test a").contains("cut short"));
    std::fs::remove_file(folder.path().join("a/snapshots/one.snap")).unwrap();
    assert!(failed_test(&folder, "test a").contains("missing: a/snapshots/one.snap"));
    folder.command("review a").assert().success().stdout(contains("gone.snap is unused"));
}

#[test]
fn output_stays_text_in_all_that_ci_gets() {
    let hostile = r#"echo '::error::mine 50% of a line that is too wide to stand beside another'; echo 'x ##[group]'; echo '``` <img src=x>'"#;
    let folder = changed(&[("echo bye", hostile)]);
    folder.write("summary.md", "earlier\n");
    let mut test = folder.command("test a --junit out/junit.xml --html out/page.html");
    let output = test.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md").assert().code(1);
    let log = String::from_utf8_lossy(&output.get_output().stdout).into_owned();
    let commands: Vec<&str> = log.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1, "{log}");
    assert!(commands[0].starts_with("::error file=a/snapshots/two.snap,line=15,title=double%3A changed"), "{log}");
    assert!(commands[0].contains("50%25") && !log.contains("##[") && !log.contains("%0A"), "{log}");
    let summary = folder.read("summary.md");
    assert!(summary.starts_with("earlier\n") && summary.contains("\n````text\n"), "{summary}");
    let (junit, page) = (folder.read("out/junit.xml"), folder.read("out/page.html"));
    assert!(
        junit.contains(r#"tests="2""#) && junit.contains(r#"failures="1""#) && junit.contains("&lt;img"),
        "{junit}"
    );
    assert!(page.contains("Test double/two") && page.contains("&lt;img") && !page.contains("<img"));
}

#[test]
fn a_run_that_went_wrong_is_not_recorded() {
    for (fault, words) in [
        ("kill -SEGV $$", "segmentation fault"),
        ("seq 100000", "raise `output_kb` under [limits]"),
        ("echo 'Traceback (most recent call last):'; echo 'KeyError: 3'; exit 1", "crashed in step 3"),
    ] {
        let folder = changed(&[("echo bye", fault)]);
        folder.command("record a").assert().code(2).stderr(contains("in the case `two`").and(contains(words)));
        assert_eq!(snapshots(&folder), ["one.snap", "two.snap"]);
    }
}

#[test]
fn record_mentions_idle_cases_and_unread_lines() {
    let folder = changed(&[]);
    let notes =
        contains("no item uses the case `spare`").and(contains("never read the last 2 lines of cases/spare.in"));
    folder.write("a/cases/spare.in", "q\n1\n2\n").command("record a").assert().success().stdout(notes);
}

#[test]
fn a_built_in_assignment_is_read_only() {
    for command in ["record vexed", "record vexed --play new", "review vexed --accept"] {
        Folder::new().command(command).assert().code(2).stderr(contains("init my-vexed --from vexed"));
    }
}

#[test]
fn without_a_terminal_only_flags_decide() {
    let folder = changed(&[("twice", "double")]);
    folder.command("record a").assert().success().stdout(contains("Next: framegrade review a"));
    folder
        .command("review a")
        .write_stdin("a\n")
        .assert()
        .code(1)
        .stdout(contains("double is 2").and(contains("--accept")));
    folder.command("review a tow --accept").assert().code(2).stderr(contains("did you mean `two`?"));
    folder.command("review a one --accept").assert().success().stdout("1 snapshot accepted: one\n");
    folder.command("review a --reject").assert().success().stdout("1 snapshot rejected: two\n");
    assert_eq!(snapshots(&folder), ["one.snap", "two.snap"]);
    assert!(
        folder.read("a/snapshots/one.snap").contains("double") && folder.read("a/snapshots/two.snap").contains("twice")
    );
}

#[test]
fn a_snapshot_is_accepted_only_when_all_its_changes_are() {
    let folder = changed(&[("twice", "double"), ("bye", "ciao")]);
    folder.command("record a").assert().success();
    let seen = at_terminal(&folder, "review a", "what\na\ns\n");
    assert!(seen.contains("1 snapshot accepted: one\n1 snapshot pending: two"), "{seen}");
    assert!(at_terminal(&folder, "review a", "\x04").contains("1 snapshot pending: two"));
    let seen = at_terminal(&folder, "review a", "r\n");
    assert!(seen.contains("1 snapshot rejected: two") && !seen.contains("Change 2"), "{seen}");
}

#[test]
fn what_was_shown_is_accepted_and_a_newer_proposal_is_kept() {
    let folder = changed(&[("twice", "double")]);
    folder.command("record a").assert().success();
    let mut review = Review::open(&load::assignment(&folder.path().join("a")).unwrap(), &[]).unwrap();
    folder.write("a/game.sh", GAME.replace("twice", "newer")).command("record a").assert().success();
    review.decide_all(Decision::Accept).unwrap();
    assert!(folder.read("a/snapshots/one.snap").contains("double is 2"));
    assert!(folder.read("a/snapshots/one.snap.new").contains("newer is 2"));
}

#[test]
fn a_damaged_proposal_can_only_be_rejected() {
    let folder = changed(&[]);
    folder.write("a/snapshots/one.snap.new", "cut").command("review a --accept").assert().code(2);
    folder.command("review a --reject").assert().success();
    folder.command("test a").assert().success();
}
