//! Rewording never costs more than the wording's share, and a changed value always costs more.

use std::sync::LazyLock;

use framegrade::internal::results::Status;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lab::{Lab, either, ints};

const SCRIPTS: [&str; 4] = ["3\n4", "10\n7", "-2\n9", "25\n25"];
const WORDS: [&str; 7] = ["Welcome to Sums", "First: ", "Second: ", "Sum:", "Product:", "The sum is", "Goodbye"];

static LAB: LazyLock<Lab> = LazyLock::new(|| Lab::new(&SCRIPTS, program(&WORDS.map(String::from), None)));

/// `change` is added to one of the two answers in one script.
fn program(words: &[String], change: Option<(usize, usize, i64)>) -> impl Fn(&str) -> String {
    move |s| {
        let [a, b] = ints(s)[..] else { unreachable!() };
        let mut answers = [a + b, a * b];
        if let Some((_, which, by)) = change.filter(|change| SCRIPTS[change.0] == s) {
            answers[which] += by;
        }
        let parity = either((a + b) % 2 == 0, "even", "odd");
        let [banner, first, second, sum, product, choice, farewell] = words else { unreachable!() };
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rewording_costs_the_share_of_the_wording_at_most(words in wordings()) {
        let result = LAB.result(program(&words, None));
        prop_assert_eq!(result.status, Status::Graded, "{:?}", result.reason);
        prop_assert!(result.failed_cases.is_empty(), "{:?}", result.mistakes);
        prop_assert!(matches!(result.score.unwrap().hundredths(), 9_000 | 10_000), "{:?}", result.score);
    }

    #[test]
    fn a_changed_value_costs_its_case(words in wordings(), change in (0..4_usize, 0..2_usize, prop_oneof![-50..0_i64, 1..50_i64])) {
        let result = LAB.result(program(&words, Some(change)));
        prop_assert_eq!(result.failed_cases, [format!("c{}", change.0)]);
    }
}
