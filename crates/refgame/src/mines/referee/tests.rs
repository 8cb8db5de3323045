//! The referee against our own Board, whole and with its answers spoilt.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::driver::Driver;
use super::super::wire::{Answer, Call};
use super::*;

/// Judges the trials in `script`, with `spoil` between our Board and the referee.
fn verdicts(script: &str, seed: u64, mut spoil: impl FnMut(usize, Answer) -> String) -> Vec<Verdict> {
    let trials = script::parse(&script.lines().map(String::from).collect::<Vec<_>>()).unwrap();
    let (mut driver, mut turn) = (Driver::new(seed), 0);
    let mut link = |_, line: String| {
        turn += 1;
        Ok(Turn { turn, output: spoil(turn, driver.answer(Call::parse(&line).unwrap())), ..Turn::default() })
    };
    judge(&trials, Turn::default(), &mut link).unwrap()
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn a_right_board_passes_every_rule_on_any_mines_and_may_print_what_it_likes() {
    for seed in 0..10 {
        for (check, _) in RULES {
            let script = format!("{check} 8x8 mines=10\n{check} 9x5 mines=7 click=0,0 flags");
            let found = verdicts(&script, seed * 1000, |_, answer| format!("=> trace\nno line break{answer}> "));
            assert!(found.len() == 2 && found.iter().all(|verdict| verdict.passed), "seed {seed}: {found:?}");
        }
    }
}

#[test]
fn a_bad_script_is_refused_at_its_line() {
    let bad = [
        ("flod 9x9 mines=3", "there is no rule `flod`"),
        ("flood 9x9", "write `flood WxH mines=M`"),
        ("flood 9x9 mines=3 extras", "write `flood WxH mines=M`"),
        ("flood 3x3 mines=3", "this board has too many mines"),
        ("flood 9x9 mines=3 click=9,0", "the click (9, 0) is outside"),
    ];
    for (line, message) in bad {
        let refused = script::parse(&["# a comment".into(), line.into()]).err().unwrap();
        assert!(refused.starts_with(&format!("line 2 of the case: {message}")), "{refused}");
    }
}

proptest! {
    #![proptest_config(config(600))]

    /// Any answer to any call, well formed or not, ends in a verdict.
    #[test]
    fn nothing_that_a_board_prints_stops_the_referee(rule in 0..RULES.len(), flags: bool, seed: u64, odds in 1..8u8, junk in "\\PC{0,20}") {
        let mut rng = fastrand::Rng::with_seed(seed);
        let script = format!("{} 6x6 mines=5 extra {}", RULES[rule].0, if flags { "flags" } else { "" });
        let mut earlier = Vec::new();
        let found = verdicts(&script, seed, |_, mut answer| {
            earlier.push(answer.to_string());
            if rng.u8(..odds) > 0 {
                return answer.to_string();
            }
            match rng.u8(..8) {
                0 => return earlier[rng.usize(..earlier.len())].clone(),
                1 => {
                    let mut text = answer.to_string();
                    text.insert_str(rng.usize(..text.len()), &junk);
                    return text;
                }
                2 => answer.grid.fields.clear(),
                3 => answer.printed = format!("{junk}[{junk}]"),
                4 => answer.getters.iter_mut().for_each(|getters| getters.unflagged = [i32::MIN, i32::MAX][rng.usize(..2)]),
                5 => return format!("=> returned true, pos is ({}, {})\n", rng.i32(..), rng.i32(-1..7)),
                _ => answer.grid.fields.iter_mut().for_each(|field| {
                    use super::super::grid::Cover::*;
                    field.cover = [field.cover, field.cover, Covered, Flagged, Uncovered][rng.usize(..5)];
                    field.value = [field.value, field.value, 0, 8, 9, 255][rng.usize(..6)];
                }),
            }
            answer.to_string()
        });
        prop_assert_eq!(found.len(), 1);
    }
}
