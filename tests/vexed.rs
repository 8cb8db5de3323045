//! The Vexed pack: every sample scores as written down, and the feedback says what a student needs.

mod common;

use common::{Folder, assert_samples_score_as_written, fixture, framegrade};
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn samples_score_as_written_and_each_mistake_is_told_in_words() {
    let results = assert_samples_score_as_written("vexed");
    let of = |name: &str| results.iter().find(|result| result.id == name).unwrap();
    for (sample, words) in [
        ("no-gravity", "After `f3r`, the & at F4 should have fallen to G4."),
        ("wrong-wall-symbol", "At the start, each . is shown as X."),
        ("no-bottom-ruler", "the line `0 1 2 3 4 5 6 7 8 9` is missing below the board"),
        ("over-par-accepted", "the board should be back as it was at the start"),
        ("under-par-refused", "board"),
        ("no-win-check", "board"),
        ("crash-on-set", "segmentation fault"),
    ] {
        let mistakes = &of(sample).mistakes;
        assert_eq!(mistakes.len(), 1, "{sample}");
        assert!(mistakes[0].summary.contains(words), "{sample}: {}", mistakes[0].summary);
    }
    assert!(of("wall-rises").mistakes[0].summary.contains("the . at H4 should not have moved to G4"));
    assert_eq!(of("public-data").mistakes[0].item, "classes");
}

#[test]
fn check_shows_what_was_typed_both_boards_and_how_to_repeat_it() {
    let check = || {
        let mut command = framegrade();
        command.args(["check", "vexed"]).arg(fixture("vexed/samples/no-gravity"));
        command
    };
    let side_by_side = "F | .                 . | F  │   F | .       &         . | F";
    let shows = contains("typed: `f3r`").and(contains(side_by_side)).and(contains("Repeat it: framegrade play vexed"));
    check().assert().code(1).stdout(shows.and(contains("Could not be checked")).and(contains("\x1b").not()));
    check().env("CLICOLOR_FORCE", "1").assert().stdout(contains("\x1b["));
    check().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").assert().stdout(contains("\x1b").not());
}

#[test]
fn a_ready_executable_is_graded() {
    let folder = Folder::new();
    let built =
        std::process::Command::new("g++").arg(fixture("vexed/model/vexed.cpp")).current_dir(folder.path()).status();
    assert!(built.unwrap().success());
    folder.command("check vexed a.out").assert().success().stdout(contains("55 / 55"));
}

#[test]
fn a_program_that_does_nothing_earns_nothing() {
    let folder = Folder::new();
    folder.write("ends.c", "int main(void) { return 0; }");
    folder.write("reads.c", "#include <stdio.h>\nint main(void) { while (getchar() != EOF) {} }");
    for program in ["ends.c", "reads.c"] {
        folder.command(&format!("check vexed {program}")).assert().code(1).stdout(contains(" 0 / 55"));
    }
    let told_once = contains("Repeat it").count(1).and(contains("a class named `Board`").count(1));
    folder.command("check vexed ends.c").assert().stdout(told_once);
}

#[test]
fn a_question_that_no_rule_answers_needs_review() {
    let model = std::fs::read_to_string(fixture("vexed/model/vexed.cpp")).unwrap();
    let asks = "struct Ask { Ask() { std::cout << \"Favourite fruit? \"; char line[80]; std::cin.getline(line, 80); } } ask;\n";
    let folder = Folder::new();
    folder.write("class/asks.cpp", model + asks);
    folder.command("grade vexed class --out out").assert().success();
    let result = &folder.results("out").submissions[0];
    assert_eq!(result.status.name(), "needs-review");
    assert!(result.reason.as_ref().unwrap().contains("Favourite fruit?"));
}

#[test]
fn a_missing_first_board_costs_in_display_alone_and_a_stalled_move_needs_review() {
    let model = std::fs::read_to_string(fixture("vexed/model/vexed.cpp")).unwrap();
    let skips = "int moves = 0;\n    static int shown = 0;\n    if (shown++) board.displayBoard();";
    let stalls = "cin.ignore(99, '\\n');\n        cout << \"Column: \";\n        int number;";
    let folder = Folder::new();
    folder.write("class/skips.cpp", model.replace("int moves = 0;\n    board.displayBoard();", skips));
    folder.write("class/stalls.cpp", model.replace("int number;", stalls));
    folder.command("grade vexed class --out out").assert().success();
    let [skips, stalls] = &folder.results("out").submissions[..] else { panic!("two submissions") };
    let lost = skips.items.iter().filter(|item| item.score != Some(item.max_score)).map(|item| item.id.as_str());
    assert_eq!((skips.status.name(), lost.collect::<Vec<_>>()), ("graded", vec!["display"]), "{:#?}", skips.mistakes);
    assert_eq!(stalls.status.name(), "needs-review");
    assert!(stalls.reason.as_ref().unwrap().contains("`Column:`"));
}
