//! The library's interface, as the tests of a Rust course or game use it.

mod common;

use common::Folder;
use framegrade::Assignment;

#[test]
fn a_game_is_held_to_an_assignments_snapshots() {
    Assignment::open("vexed").unwrap().assert_snapshots(&[env!("CARGO_BIN_EXE_refgame"), "vexed"]);
}

#[test]
#[should_panic(expected = "but the new run has `Hello`")]
fn another_program_fails_with_the_differences() {
    Assignment::open("examples/bank").unwrap().assert_snapshots(&["echo", "Hello"]);
}

#[test]
fn a_grade_has_its_scores_and_its_feedback() {
    let (bank, folder) = (Assignment::open("examples/bank").unwrap(), Folder::new());
    folder.write("no-signs.py", include_str!("../examples/bank/bank.py").replace("+.2f", ".2f")).write("cut.py", "def");
    let grade = bank.grade(folder.path().join("no-signs.py")).unwrap();
    assert_eq!(
        (grade.score(), grade.max_score(), grade.item("statement"), grade.item("none")),
        (15.0, 20.0, Some(0.0), None)
    );
    assert!(!grade.has_full_marks() && grade.to_string().contains("Give each change its sign"));
    let broken = bank.grade(folder.path().join("cut.py")).unwrap();
    assert_eq!((broken.status(), broken.score()), ("build-failed", 0.0));
    assert_eq!(bank.grade("nowhere").unwrap_err().exit_code(), 2);
}
