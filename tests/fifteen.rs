//! The Fifteen pack: its snapshots, its model solution, and every sample.

mod common;

use common::{assert_samples_score_as_written, fixture, framegrade};
use predicates::str::contains;

#[test]
fn the_reference_matches_its_snapshots() {
    framegrade().args(["test", "fifteen"]).assert().success();
}

#[test]
fn the_model_solution_earns_full_marks() {
    framegrade()
        .args(["check", "fifteen"])
        .arg(fixture("fifteen").join("model"))
        .assert()
        .success()
        .stdout(contains("100"));
}

#[test]
fn every_sample_scores_as_written_and_pays_once_for_its_mistake() {
    let results = assert_samples_score_as_written("fifteen");
    let mistakes = |id: &str| &results.iter().find(|result| result.id == id).unwrap().mistakes;
    // The one habit of each of these breaks two sentences of the spec.
    for result in results.iter().filter(|result| !["only-known-names", "no-menu-diff"].contains(&&*result.id)) {
        assert_eq!(result.status.name(), "graded", "{}", result.id);
        assert!(result.mistakes.len() <= 1, "{}: {:#?}", result.id, result.mistakes);
    }
    for (id, criterion, words) in [
        ("no-slide-down", "down", "the 2 at row 1, column 2 should have moved to row 2, column 2"),
        ("wraps-to-next-row", "edges", "the board should have stayed as it was"),
        ("counts-from-zero", "counting", "it counts from 0"),
        ("wins-on-blank-in-corner", "not-early", "it went on with `Play again? (y/n)`"),
        ("by-tile-number", "counting", "it takes a tile's number"),
        ("by-direction", "counting", "it takes a direction"),
        ("never-wins", "announces", "it said nothing new"),
    ] {
        let mistake = &mistakes(id)[0];
        assert!(mistake.criterion == criterion && mistake.summary.contains(words), "{id}: {mistake:#?}");
    }
}

#[test]
fn a_program_that_echoes_its_input_earns_nothing_for_playing() {
    let folder = common::Folder::new();
    folder
        .write("class/echo.cpp", "#include <iostream>\nint main() { for (char c; std::cin.get(c);) std::cout << c; }");
    folder.command("grade fifteen class --out out").assert().success();
    let result = &folder.results("out").submissions[0];
    for item in result.items.iter().filter(|item| ["slide", "illegal", "validation", "win"].contains(&&*item.id)) {
        assert_eq!(item.score.unwrap().hundredths(), 0, "{}", item.id);
    }
}
