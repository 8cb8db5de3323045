//! `refgame fifteen`.

use crate::{printed, utf16_crlf};

const PICK: &str = "of the tile to slide: ";
const MENU: &str = "Your choice: ";
/// The blank is at row 2, column 4, so the tile that follows it in the file is not its neighbour.
const MIXED: &str = "6\n13\n7\n10\n8\n9\n11\n0\n15\n2\n12\n5\n14\n3\n1\n4";

fn with_file(content: &[u8], moves: &str) -> String {
    printed(&["fifteen"], &[("puzzle.txt", content)], &format!("1\npuzzle.txt\n{moves}"))
}

/// The tiles of the last board in `output`.
fn tiles(output: &str) -> String {
    let cells: Vec<&str> = output.lines().flat_map(|line| line.split_terminator('|').skip(1)).map(str::trim).collect();
    cells[cells.len() - 16..].join(" ")
}

#[test]
fn a_whole_game() {
    let output = printed(&["fifteen"], &[], "2\n4 4\nn\n");
    let (start, end) = output.split_once(PICK).unwrap();
    assert!(start.contains("\n     1    2    3    4\n1 |  1 |  2 |  3 |  4 |\n"), "{start}");
    assert_eq!(tiles(start), "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15");
    assert_eq!(tiles(end), "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0");
    assert!(end.ends_with("you won!\nDo you want to play again? (y/n): Thank you for playing Fifteen!\n"), "{end}");
}

#[test]
fn tiles_slide_in_all_four_directions() {
    let output = with_file(MIXED.as_bytes(), "2 3\n1 3\n1 4\n2 4\n");
    let said: Vec<&str> =
        output.split(PICK).skip(1).filter_map(|turn| turn.lines().next()?.strip_prefix("The tile slides ")).collect();
    assert_eq!(said, ["right.", "down.", "left.", "up."]);
    assert_eq!(tiles(&output), "6 13 10 11 8 9 7 0 15 2 12 5 14 3 1 4");
}

#[test]
fn an_illegal_pick_is_named_and_changes_nothing() {
    let output = with_file(MIXED.as_bytes(), "3 1\n1 3\n2 4\n2 2\n4 4\n");
    assert_eq!(output.matches("not possible").count(), 5);
    assert_eq!(tiles(&output), MIXED.replace('\n', " "));
}

#[test]
fn a_bad_value_repeats_its_question() {
    let output = printed(&["fifteen"], &[], "3\n0\nx\n2\n5 3\n4 0\n-1 a\n4\n4\nq\nY\n2 4 4 N");
    assert_eq!(output.matches(MENU).count(), 5);
    assert!(output.contains(&format!("{PICK}Enter the row")) && output.matches(PICK).count() == 5);
    assert_eq!((output.matches("(y/n)").count(), output.matches("you won").count()), (3, 2));
}

#[test]
fn a_nearly_solved_board_is_no_win() {
    let output = with_file(b"1 2 3 4 5 6 7 8 9 10 11 12 13 15 0 14", "4 4");
    assert!(output.contains("No winner yet") && !output.contains("won"));
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    for bytes in [utf16_crlf(MIXED), format!("\n{MIXED}\n\n").into(), MIXED.replace('\n', ", ").into()] {
        assert_eq!(tiles(&with_file(&bytes, "")), MIXED.replace('\n', " "));
    }
}

#[test]
fn a_malformed_file_is_refused_at_its_line_and_the_menu_returns() {
    let malformed = [
        (MIXED.replace("13", "16"), "line 2: \"16\" is not a tile"),
        (MIXED.replace("13", "\x1b"), "line 2: \"\\u{1b}\" is not a tile"),
        (MIXED.replace("10", "13"), "line 4: 13 is already on line 2"),
        (MIXED.replace("\n4", ""), "line 16: the file ends after 15 of its 16 numbers"),
        (format!("{MIXED}\n7"), "line 17: the puzzle is already complete"),
        (String::new(), "line 1: the file ends after 0"),
    ];
    for (text, message) in malformed {
        let output = with_file(text.as_bytes(), "");
        assert!(output.contains(&format!("puzzle.txt, {message}")) && output.matches(MENU).count() == 2, "{output}");
    }
    let output = printed(&["fifteen"], &[], "1 absent.txt 2");
    assert!(output.contains("cannot be loaded") && output.contains("absent.txt") && output.contains(PICK));
}
