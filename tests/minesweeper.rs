//! The Minesweeper assignment: its reference, samples and starter. `grade` also demands full marks of the model.

mod common;

use common::{Folder, assert_samples_score_as_written, fixture};
use framegrade::internal::files;
use framegrade::internal::results::Points;
use framegrade::internal::results::Submission;

fn says(results: &[Submission], id: &str, words: &str) {
    let result = results.iter().find(|result| result.id == id).unwrap();
    assert!(result.mistakes.iter().any(|mistake| mistake.summary.contains(words)), "{result:#?}");
}

#[test]
fn the_reference_matches_its_snapshots() {
    Folder::new().command("test minesweeper").assert().success();
}

#[test]
fn the_samples_score_as_written_and_hear_what_is_wrong() {
    let results = assert_samples_score_as_written("minesweeper");
    says(&results, "checks-previous-size", "set(9, 9, 73) returned. It should throw ErrInput for too many mines");
    says(&results, "frees-by-height", "On a 9x5 board, memory is left after the destructor (blocks not freed: 4)");
    says(&results, "loss-crashes", "on a 7x7 board did not come back: the program crashed");
    says(&results, "uncovers-flags", "It should be flagged: a flagged field cannot be uncovered");
}

#[test]
fn a_wrong_cell_is_marked_beside_the_right_one() {
    let folder = Folder::new();
    let assignment = framegrade::internal::load::assignment("minesweeper".as_ref()).unwrap();
    let samples = framegrade::internal::load::samples::read(&assignment).unwrap();
    let sample = samples.iter().find(|sample| sample.name == *"counts-skip-diagonals").unwrap();
    files::write(&sample.files().unwrap(), &folder.path().join("class/a")).unwrap();
    folder.command("grade minesweeper class --out out").assert().success();
    let detail = framegrade::internal::class::read_detail(&folder.path().join("out"), "a").unwrap();
    let (turn, frame) = detail.result.mistakes[0].at.unwrap();
    let pair = &detail.cases[0].turns[turn].frames[frame];
    let (expected, actual) = (pair.expected.as_ref().unwrap(), pair.actual.as_ref().unwrap());
    // Two lines stand above the board, and a field is three characters wide.
    let (row, line) = actual.iter().enumerate().find(|(_, line)| !line.marks.is_empty()).unwrap();
    let first = format!("({}, {}) has the value", (line.marks[0].0 - 4) / 3, row - 2);
    assert!(detail.result.mistakes[0].summary.contains(&first) && line.marks == expected[row].marks, "{detail:#?}");
    assert!(
        ["index.html", "feedback/a.html"].iter().all(|page| folder.read(&format!("out/{page}")).contains("<mark>"))
    );
}

#[test]
fn the_starter_earns_nothing_even_with_exceptions_of_its_own() {
    let folder = Folder::new();
    files::write(&files::read(&fixture("minesweeper/starter")).unwrap(), &folder.path().join("class/starter")).unwrap();
    folder.write("class/starter/Error.hpp", "struct ErrInput {};\nstruct EndGame {};\n");
    folder.command("grade minesweeper class --out out").assert().success();
    let results = folder.results("out").submissions;
    assert_eq!((results[0].status.name(), results[0].score), ("graded", Some(Points::ZERO)));
    says(
        &results,
        "starter",
        "could not be checked: the first click, uncover(4, 4), returned false and made no fields",
    );
}
