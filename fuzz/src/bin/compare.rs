//! Whatever a program prints in a turn of a built-in case, it gets a score within bounds, and feedback that is safe.
//!
//! The first two bytes choose the case and the turn; the rest replaces that turn's output.

#![no_main]

use std::sync::LazyLock;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::grade::Comparer;
use framegrade::internal::grade::{Evidence, at_best};
use framegrade::internal::load;
use framegrade::internal::report::feedback;
use framegrade::internal::results::{Detail, Points};
use framegrade::internal::snapshot::Snapshots;

const CASES: [(usize, &str); 8] = [
    (0, "start"),
    (0, "chain"),
    (0, "error-wall"),
    (0, "over-par"),
    (0, "move-right"),
    (1, "default"),
    (1, "bad-again"),
    (1, "bad-row-far"),
];

static PACKS: LazyLock<[(Assignment, Snapshots, Comparer); 2]> = LazyLock::new(|| {
    ["vexed", "fifteen"].map(|name| {
        let assignment = framegrade_fuzz::fixture(name);
        let snapshots = load::snapshots::read_all(&assignment).unwrap();
        let comparer = Comparer::new(&assignment, &snapshots);
        (assignment, snapshots, comparer)
    })
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&PACKS), |bytes: &[u8]| {
    let [case, turn, output @ ..] = bytes else { return };
    let (pack, case) = CASES[usize::from(*case) % CASES.len()];
    let (assignment, snapshots, comparer) = &PACKS[pack];
    let mut transcript = snapshots[case][0].clone();
    // The top bit stands for a kernel that cannot tell when a program waits.
    transcript.inexact = *turn >= 128;
    let turn = usize::from(*turn) % transcript.turns.len();
    transcript.turns[turn].output = output.into();

    let compared = comparer.compare(assignment, case, transcript);
    let views = compared.view.iter().cloned().collect();
    let evidence = Evidence { cases: [(case.to_owned(), compared)].into(), ..Evidence::default() };
    let detail = Detail { result: at_best(assignment, &evidence), cases: views, ..Detail::default() };
    assert!((Points::default()..=assignment.max_score()).contains(&detail.result.score.unwrap()));
    let text = feedback(&detail, &assignment.rubric(), ["assignment", "submission"]);
    let is_colour = |after: &str| after.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c)).starts_with('m');
    assert!(text.split('\x1b').skip(1).all(is_colour) && !text.contains(['\r', '\x07', '\x08']), "{text:?}");
});
