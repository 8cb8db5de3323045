//! What holds of the judge for any program. No process is started.

#![allow(clippy::disallowed_methods, reason = "the lab writes the files of an assignment")]

mod lab;

use std::sync::LazyLock;

use framegrade_model::results::{Answers, Status, Submission};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lab::{Lab, either, ints};

const SCRIPTS: [&str; 4] = ["3\n4", "10\n7", "-2\n9", "25\n25"];
const WORDS: [&str; 7] = ["Welcome to Sums", "First: ", "Second: ", "Sum:", "Product:", "The sum is", "Goodbye"];

static LAB: LazyLock<Lab> = LazyLock::new(|| Lab::new(&SCRIPTS, program(&WORDS.map(String::from), None)));

/// `change` is added to one of the two answers in one script.
fn program(words: &[String], change: Option<(usize, usize, i64)>) -> impl Fn(&str) -> String + use<> {
    let words = words.to_vec();
    move |s| {
        let [a, b] = ints(s)[..] else { unreachable!() };
        let mut answers = [a + b, a * b];
        if let Some((_, which, by)) = change.filter(|change| SCRIPTS[change.0] == s) {
            answers[which] += by;
        }
        let parity = either((a + b) % 2 == 0, "even", "odd");
        let [banner, first, second, sum, product, choice, farewell] = &words[..] else { unreachable!() };
        format!(
            "{banner}\n{first}§{second}§{sum} {}\n{product} {}\n{choice} {parity}\n{farewell}\n",
            answers[0], answers[1]
        )
    }
}

/// Constant text, each piece as it is or reworded at random.
fn wordings() -> impl Strategy<Value = Vec<String>> {
    let reworded = "([A-Z][a-z]{3,8}( [a-z]{2,7}){0,3}( v2)?[:=!?]? ?)?";
    WORDS.map(|kept| prop_oneof![Just(kept.to_owned()), reworded]).prop_map(Vec::from)
}

fn hundredths(result: &Submission) -> i64 {
    result.score.unwrap().hundredths()
}

/// Whether a mistake costs more than wording does, or is put to a person.
fn costs_or_asks(result: &Submission) -> bool {
    result.status == Status::NeedsReview || hundredths(result) < 9_000
}

/// The program with its two words for the parity replaced.
fn with_parities(even: &str, odd: &str) -> impl Fn(&str) -> String {
    let (reference, even, odd) = (program(&WORDS.map(String::from), None), even.to_owned(), odd.to_owned());
    move |s| reference(s).replace(" even", " \0").replace(" odd", &format!(" {odd}")).replace('\0', &even)
}

/// With work in the square of the length, this would take minutes.
#[test]
fn one_wrong_word_among_ten_thousand_costs_part_of_its_case() {
    // Letters and digits together, as in `w17x`, are many small values with words between them.
    let codes = |less: usize| {
        move |s: &str| {
            let code = |n: usize| format!("w{}x", n * 7 + s.len());
            format!("Seed: §{}\n", (0..10_000 - less).map(code).collect::<Vec<_>>().join(" "))
        }
    };
    let result = Lab::new(&["1", "22"], codes(0)).result(codes(1));
    assert!((7_000..9_000).contains(&hundredths(&result)), "{:?}", result.score);

    let list = |wrong: Option<usize>| {
        move |s: &str| {
            let word = |n: usize| (n * 7 + s.len() + usize::from(wrong == Some(n) && s == "1")).to_string();
            let letters = |n| word(n).bytes().map(|digit| char::from(digit + 50)).collect::<String>();
            format!("Seed: §{}\n", (0..10_000).map(letters).collect::<Vec<_>>().join(" "))
        }
    };
    let result = Lab::new(&["1", "22"], list(None)).result(list(Some(5_000)));
    assert_eq!(result.failed_cases, ["c0"]);
    assert!((5_001..9_000).contains(&hundredths(&result)), "{:?}", result.score);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rewording_costs_the_share_of_the_wording_at_most(words in wordings()) {
        let result = LAB.result(program(&words, None));
        prop_assert_eq!(result.status, Status::Graded, "{:?}", result.reason);
        prop_assert!(result.failed_cases.is_empty(), "{:?}", result.mistakes);
        prop_assert!(matches!(result.score.unwrap().hundredths(), 9_000 | 10_000), "{:?}", result.score);
    }

    #[test]
    fn a_changed_value_costs_part_of_its_case(words in wordings(), change in (0..4_usize, 0..2_usize, prop_oneof![-50..0_i64, 1..50_i64])) {
        let result = LAB.result(program(&words, Some(change)));
        prop_assert!(costs_or_asks(&result), "{:?}", result.score);
        prop_assert!(hundredths(&result) > 7_500, "{:?}", result.mistakes);
        prop_assert_eq!(result.failed_cases, [format!("c{}", change.0)]);
    }

    #[test]
    fn swapped_values_cost_or_ask(words in wordings()) {
        let reworded = program(&words, None);
        let result = LAB.result(|s| {
            let [a, b] = ints(s)[..] else { unreachable!() };
            let line = |value: i64| format!(" {value}\n");
            reworded(s).replace(&line(a + b), "\0").replace(&line(a * b), &line(a + b)).replace('\0', &line(a * b))
        });
        prop_assert!(costs_or_asks(&result), "{:?}", result.score);
    }

    #[test]
    fn a_swapped_choice_costs_or_asks(even in "odd|uneven|not even|[k-z]{5,8}", odd in "even|not odd|[k-z]{5,8}") {
        prop_assert!(costs_or_asks(&LAB.result(with_parities(&even, &odd))));
    }

    #[test]
    fn accepting_never_scores_lower_than_refusing(even in "[k-p]{5,8}", odd in "[q-z]{5,8}", first in any::<bool>()) {
        let open = LAB.result(with_parities(&even, &odd));
        let [one, other] = &open.questions[..] else { panic!("{:?}", open.questions) };
        let with = |same: bool| {
            let answers = Answers::from([(one.id.clone(), first), (other.id.clone(), same)]);
            LAB.answered(with_parities(&even, &odd), &answers)
        };
        let (accepted, refused) = (with(true), with(false));
        prop_assert_eq!([accepted.status, refused.status], [Status::Graded; 2]);
        prop_assert!(hundredths(&accepted) > hundredths(&refused), "{:?} {:?}", accepted.score, refused.score);
    }

    #[test]
    fn a_crash_in_one_case_fails_no_other(words in wordings(), case in 0..4_usize, kept in 0..60_usize) {
        let reworded = program(&words, None);
        let result = LAB.result(|s| match s == SCRIPTS[case] {
            true => reworded(s).chars().take(kept).chain(['†']).collect(),
            false => reworded(s),
        });
        prop_assert_eq!(result.failed_cases, [format!("c{case}")]);
    }
}
