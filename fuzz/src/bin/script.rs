//! A script in any encoding is lines that can be typed, and each is an intention of a dialogue or is refused.

#![no_main]

use std::sync::LazyLock;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::assignment::intention::{self, Line};
use framegrade::internal::load::parse_script;

static FIFTEEN: LazyLock<Assignment> = LazyLock::new(|| framegrade_fuzz::fixture("fifteen"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines = parse_script(bytes);
    assert!(lines.iter().all(|line| !line.contains(['\r', '\n'])));
    let saved_again = lines.iter().fold("\u{feff}".to_owned(), |text, line| text + line + "\r\n");
    assert_eq!(parse_script(saved_again.as_bytes()), lines);

    let dialogue = FIFTEEN.dialogue.as_ref().unwrap();
    for line in &lines {
        match intention::parse(dialogue, line, 1, dialogue.goals.len()) {
            Ok(Line::Reach(goal)) => assert!(goal < dialogue.goals.len()),
            Ok(Line::Tell(intentions)) => assert!(!intentions[0].follows),
            Err((cause, _)) => assert!(!cause.is_empty()),
        }
    }
});
