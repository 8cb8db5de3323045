//! Seeded properties of the parsers of names, receipts and metadata.

use framegrade::internal::intake::lms::{blackboard, canvas, gradescope, moodle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FILE: &str = "[a-zA-Z0-9é _.-]{1,20}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn canvas_names_read_back(student in "[a-zé学_]{1,12}[0-9]?", late: bool, user: u32, attachment: u64, file in FILE) {
        prop_assume!(!student.contains('_') || !student.ends_with(|c: char| c.is_ascii_digit()));
        let name = format!("{student}{}_{user}_{attachment}_{file}", if late { "_LATE" } else { "" });
        let wanted = canvas::Name { student: Some(&student), late, user: &user.to_string(), file: Some((attachment.into(), &file)) };
        prop_assert_eq!(canvas::parse(&name), Some(wanted));
    }

    #[test]
    fn a_canvas_suffix_can_be_undone_at_any_dot(parts in prop::collection::vec("[a-z0-9-]{1,5}", 1..4), at: usize, n in 1..8) {
        let mut suffixed = parts.clone();
        suffixed[at % parts.len()] += &format!("-{n}");
        prop_assert!(canvas::unsuffixed(&suffixed.join(".")).contains(&parts.join(".")));
    }

    #[test]
    fn moodle_names_read_back(student in "[A-Za-zé0-9 '-]{1,20}", id: u32, file in FILE) {
        let name = format!("{student}_{id}_assignsubmission_file_{file}");
        prop_assert_eq!(moodle::parse(&name), Some(moodle::Name { student: &student, id: &id.to_string(), plugin: "file", file: &file }));
    }

    #[test]
    fn blackboard_names_read_back(stem in "[A-Za-z0-9 _]{1,12}_[a-z0-9._]{1,8}", day in 1..29_i8, file in FILE) {
        let name = format!("{stem}_attempt_2026-02-{day:02}-10-15-00_{file}");
        let time = jiff::civil::date(2026, 2, day).at(10, 15, 0, 0);
        prop_assert_eq!(blackboard::parse(&name), Some(blackboard::Name { stem: &stem, time, file: Some(&file) }));
    }

    #[test]
    fn no_text_crashes_a_parser(text in r"(_|\n|\t| |  |-|é|1|:|\(|\)|\[|'|\.|a|LATE|_assignsubmission_|:submitters:|:created_at:|_attempt_2026-02-03-10-15-00){0,30}") {
        prop_assert!(canvas::parse(&text).is_none_or(|name| !name.user.is_empty()));
        prop_assert!(canvas::unsuffixed(&text).iter().all(|name| name.len() < text.len()));
        prop_assert!(moodle::parse(&text).is_none_or(|name| !name.id.is_empty()));
        prop_assert!(blackboard::parse(&text).is_none_or(|name| text.starts_with(name.stem)));
        prop_assert!(blackboard::receipt(&text).files.len() <= text.lines().count());
        let records = gradescope::records(["submission_1:"].into_iter().chain(text.lines()));
        prop_assert!(records.map_or(true, |records| records[0].key == "submission_1"));
    }

    #[test]
    fn file_names_are_safe_and_distinct(a in r"[a/.%2FE\x00é]{0,4}", b in r"[a/.%2FE\x00é]{0,4}", repeats in 1..200_usize) {
        let name = |id: &str| framegrade::internal::results::file_name(&id.repeat(repeats));
        prop_assert!(!name(&a).contains(['/', '\0']) && !name(&a).starts_with('.') && (1..=200).contains(&name(&a).len()));
        prop_assert_eq!(name(&a) == name(&b), a == b);
    }
}
