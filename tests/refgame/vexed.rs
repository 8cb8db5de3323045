//! `refgame vexed`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;

use predicates::str::contains;
use rustix::pty::{self, OpenptFlags};

use crate::{printed, run, utf16_crlf};

const SAMPLE_RUN: &str = include_str!("vexed-sample-run.txt");
const SOLUTIONS: &str = include_str!("vexed-solutions.txt");
const BOARDS: &str = include_str!("../../fixtures/vexed/files/boards.txt");
const PROMPT: &str = "Your move: ";

/// What each line of `input` caused, up to the next prompt.
fn turns(input: &str) -> Vec<String> {
    printed(&["vexed"], &[], input).split(PROMPT).map(String::from).collect()
}

/// A `boards.txt` of one level, whose last rows are `rows`.
fn level(rows: &[&str]) -> String {
    let rows = std::iter::repeat_n(&"9999999999", 8 - rows.len()).chain(rows);
    rows.map(|row| row.chars().flat_map(|digit| [digit, ' ']).collect::<String>() + "\n").collect()
}

#[test]
fn at_a_terminal_the_sample_run_is_exact_to_the_byte() {
    let mut terminal = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap());
    pty::unlockpt(&terminal).unwrap();
    let side =
        pty::ioctl_tiocgptpeer(&terminal, OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_refgame"))
        .arg("vexed")
        .current_dir(&folder)
        .stdin(side.try_clone().unwrap())
        .stdout(side)
        .spawn()
        .unwrap();
    let mut screen = Vec::new();
    for line in ["c4r", "c3r", "c4r", "f5l", "d5l", "d4l", "e5r", "x"] {
        let before = screen.len();
        while !screen[before..].ends_with(PROMPT.as_bytes()) {
            let mut chunk = [0; 4096];
            let count = terminal.read(&mut chunk).unwrap();
            screen.extend(&chunk[..count]);
        }
        writeln!(terminal, "{line}").unwrap();
    }
    assert!(game.wait().unwrap().success());
    assert_eq!(String::from_utf8(screen).unwrap(), SAMPLE_RUN.replace('\n', "\r\n"));
}

#[test]
fn the_stored_solutions_clear_every_level_within_par() {
    let output = printed(&["vexed"], &[], SOLUTIONS);
    assert_eq!(output.matches("Congratulations!  On to the next level.").count(), 118);
    assert!(!output.contains("retry") && !output.contains("Sorry"));
    assert!(output.ends_with("Score: 1626\n\nThere are no more levels.\nThanks for playing.  Goodbye!\n"));
}

#[test]
fn boards_txt_can_be_read_blindly() {
    let lines: Vec<&str> = BOARDS.lines().collect();
    assert_eq!(lines.len(), 5 + 118 * 9);
    assert!(lines[..5].iter().all(|line| line.starts_with("// ")));
    for (number, level) in lines[5..].chunks(9).enumerate() {
        assert_eq!(level[0], format!("// Level {number:03}"));
        assert!(level[1..].iter().all(|row| row.len() == 19 && row.split(' ').count() == 10));
    }
}

#[test]
fn a_refused_move_gets_its_message_and_the_same_prompt() {
    let bounds = "Move value is out of bounds.";
    let direction = "Invalid move direction.";
    let piece = "Attempting to move an invalid character.";
    let target = "Attempting to move into a non-empty space.";
    let level = "Level number must be from 0 to 117.";
    #[rustfmt::skip]
    let refused = [
        ("z4r", bounds), ("i4l", bounds), ("c10r", bounds), ("c-1r", bounds), ("c99999999999999999999r", bounds),
        ("hello", bounds), ("é4r", bounds), ("z4q", bounds), ("c4q", direction), ("a0q", direction), ("a0l", piece),
        ("c5r", piece), ("c4l", target), ("c3l", target), ("s 118", level), ("s -1", level), ("s two", level),
    ];
    for (line, message) in refused {
        let turns = turns(&format!("{line}\nc4r\n"));
        assert_eq!(turns[1], format!("{message}  Please retry.\n1. "), "{line}");
        assert!(turns[2].ends_with("\n2. "), "{line}");
    }
}

#[test]
fn letter_case_and_spacing_do_not_matter() {
    assert_eq!(turns("C4R\n c 3 r\r\nR\nS 1\nD5L\nX\n"), turns("c4r\nc3r\nr\ns1\nd5l\nx\n"));
}

#[test]
fn reset_and_set_show_a_fresh_board_and_restart_the_count() {
    let turns = turns("c4r\nr\nc4r\ns12\ns 60\nx\nc4r\n");
    assert!(turns[2].starts_with("\n    Board 0 par 4\n") && turns[0].ends_with(&turns[2]));
    assert!(turns[4].starts_with("\n    Board 12 par 17\n") && turns[4].ends_with("\n1. "));
    assert!(turns[5].starts_with("\n    Board 60 par 15\n"));
    assert_eq!(turns[6..], ["Thanks for playing.  Goodbye!\n"]);
}

#[test]
fn the_end_of_input_is_a_goodbye() {
    for input in ["", "c4", "s"] {
        assert_eq!(turns(input)[1], "\nThanks for playing.  Goodbye!\n");
    }
}

#[test]
fn over_par_the_level_starts_again_without_points() {
    let flat = level(&["9100000019", "9999999999"]);
    let output = printed(&["vexed"], &[("boards.txt", flat.as_bytes())], "g1r g2r g3r g4r g5r g6r");
    let sorry = "\nSorry, you took 6 moves and you must finish within 4 moves before moving on.\n\n    Board 0 par 4\n";
    let (_, after) = output.split_once(sorry).unwrap();
    assert!(
        after.contains("G | . &             & . | G")
            && after.contains("\n1. Your move: ")
            && !output.contains("Score")
    );
}

#[test]
fn the_alternatives_differ_only_where_the_spec_allows() {
    let input = "c4r c3r c4r f5l";
    let usual = printed(&["vexed"], &[], input);
    let long = printed(&["vexed", "--heading", "long"], &[], input);
    assert_eq!(long, usual.replace("0 par 4", "0 with par 4 is:").replace("1 par 3", "1 with par 3 is:"));
    let mut frames: Vec<&str> = usual.split("Board").collect();
    frames.retain(|frame| !frame.contains("F | . . .     @ @ . . . | F"));
    assert_ne!(frames.join("Board"), usual);
    assert_eq!(printed(&["vexed", "--erase", "all"], &[], input), frames.join("Board"));
}

#[test]
fn a_column_can_be_read_as_one_digit() {
    let output = printed(&["vexed", "--column", "digit"], &[], "g10r\nc4r\n");
    assert!(output.contains("Invalid move direction.  Please retry.\n1. Your move: \n    Board 0"));
}

#[test]
fn the_early_steps_show_five_boards() {
    let starts = [
        ("numeric", "9 9 9 9 9 9 9 9 9 9\n9 9 9 9 9 9 9 9 9 9\n9 9 9 2 1 0 0 9 9 9\n"),
        ("bordered", "-----------------------\n| 9 9 9 9 9 9 9 9 9 9 |\n"),
        ("labelled", "    0 1 2 3 4 5 6 7 8 9  \n  -----------------------\nA | . . . . . . . . . . | A\n"),
    ];
    for (step, start) in starts {
        let output = printed(&["vexed", "--dump", step], &[], "");
        assert!(output.starts_with(&format!("Board 0 with par 4 is:\n{start}")), "{output}");
        assert_eq!(output.matches("Board").count(), 5);
    }
}

#[test]
fn solve_prints_a_shortest_solution_or_says_why_not() {
    let solution = printed(&["vexed", "--solve", "1"], &[], "");
    assert_eq!(solution.lines().count(), 3);
    assert!(turns(&format!("s 1\n{solution}")).concat().contains("Congratulations"));
    run(&["vexed", "--solve", "118"], &[], "").code(2).stderr(contains("from 0 to 117"));
    let walled = level(&["9100900019", "9999999999"]);
    run(&["vexed", "--solve", "0"], &[("boards.txt", walled.as_bytes())], "")
        .code(1)
        .stderr(contains("cannot be cleared"));
}

#[test]
fn boards_txt_is_read_however_it_was_saved() {
    let expected = printed(&["vexed"], &[], "s 117");
    let saved =
        [utf16_crlf(BOARDS), BOARDS.replace(' ', "\t").into(), format!("Vexed levels\n\n{}", BOARDS.trim_end()).into()];
    for bytes in saved {
        assert_eq!(printed(&["vexed"], &[("boards.txt", &bytes)], "s 117"), expected);
    }
}

#[test]
fn a_malformed_boards_txt_is_refused_at_its_line() {
    let row = "9 9 9 2 1 0 0 9 9 9\n";
    let malformed = [
        (BOARDS.replacen(row, "9 9 9 2 1 0 0 9 9\n", 1), "line 9: this row has 9 cells"),
        (BOARDS.replacen(row, "9 9 9 21 0 0 9 9 9\n", 1), "line 9: \"21\" is not a cell"),
        (BOARDS.replacen(row, "q 9 9 2 1 0 0 9 9 9\n", 1), "line 9: \"q\" is not a cell"),
        (BOARDS.replacen(row, "", 1), "line 13: level 0 ends after 7 of its 8 rows"),
        (row.into(), "line 1: level 0 ends after 1 of its 8 rows"),
        (String::new(), "line 1: there is no level"),
    ];
    for (text, message) in malformed {
        run(&["vexed"], &[("boards.txt", text.as_bytes())], "")
            .code(2)
            .stdout("")
            .stderr(contains(format!("boards.txt, {message}")));
    }
}
