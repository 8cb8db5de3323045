//! `refgame mines` as a game. Its Board is also put before the referee, in `tests/minesweeper.rs`.

use predicates::str::contains;

use crate::{printed, run};

/// What each line of `input` caused.
fn turns(seed: &str, input: &str) -> Vec<String> {
    printed(&["mines", "--seed", seed], &[], input).split("Your move: ").skip(1).map(String::from).collect()
}

/// The `X Y` of every field whose dump, after a first click in the middle, passes `wanted`.
fn fields(wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let dump = &turns("1", "u 4 4\nd\n")[1];
    let all = dump.split('[').skip(1).enumerate();
    all.filter(|(_, field)| wanted(&field[..3])).map(|(index, _)| format!("{} {}", index % 9, index / 9)).collect()
}

#[test]
fn a_seed_repeats_its_game() {
    assert_eq!(turns("7", "u 4 4\nd\n"), turns("7", "u 4 4\nd\n"));
    assert_ne!(turns("7", "u 4 4\nd\n"), turns("8", "u 4 4\nd\n"));
}

#[test]
fn uncovering_every_safe_field_wins() {
    let clicks: String = fields(|field| !field.ends_with('9')).iter().map(|at| format!("u {at}\n")).collect();
    let turns = turns("1", &format!("u 4 4\n{clicks}"));
    let won = turns.iter().find(|turn| turn.contains("You win!")).unwrap();
    assert_eq!((won.matches('F').count(), won.matches('#').count()), (10, 0));
    assert!(won.contains("Mines without a flag: 0"));
}

#[test]
fn a_flag_guards_a_mine_and_a_mine_ends_the_game() {
    let mine = &fields(|field| field == "_c9")[0];
    let turns = turns("1", &format!("u 4 4\nf {mine}\nd\nu {mine}\nf {mine}\nu {mine}\nu 0 0\nr\n"));
    assert!(turns[1].contains("Mines without a flag: 9") && turns[2].contains("[fu9]"));
    assert!(turns[3].starts_with("Only a covered field") && turns[4].contains("Mines without a flag: 10"));
    assert!(turns[5].contains("You lose") && turns[5].matches('*').count() == 10);
    assert!(turns[6].starts_with("This game is over") && turns[7].matches('#').count() == 81);
}

#[test]
fn a_hint_names_a_safe_field() {
    let hint = turns("1", "u 4 4\nh\n")[1].replace(['(', ',', ')'], "");
    let safe = fields(|field| field.starts_with("_c") && field != "_c9");
    assert!(safe.iter().any(|at| hint == format!("{at} is safe.\n")), "{hint}");
}

#[test]
fn a_bad_size_or_move_is_refused_in_words() {
    let refused = [
        ("s 9 9 0", "too few mines"),
        ("s 9 9 73", "too many mines"),
        ("s 2 4 1", "too small"),
        ("s 300 9 1", "not a move"),
        ("u 9 0", "outside the board"),
        ("u -2147483648 0", "outside the board"),
        ("u one two", "not a move"),
        ("f 0 0", "Uncover a field first"),
        ("h", "Uncover a field first"),
    ];
    for (line, message) in refused {
        assert!(turns("1", &format!("{line}\n"))[0].contains(message), "{line}");
    }
    run(&["mines", "--mines", "73"], &[], "").code(2).stderr(contains("too many mines"));
}

#[test]
fn the_fullest_and_the_largest_boards_can_be_won() {
    assert!(turns("1", "s 9 9 72\nu 4 4\n")[1].contains("You win!"));
    assert!(turns("1", "s 255 255 1\nu 0 0\n")[1].contains("You win!"));
}
