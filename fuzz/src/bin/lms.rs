//! The names, receipts and metadata in an LMS's download name a student or are refused.

#![no_main]

use framegrade::internal::intake::lms::{blackboard, canvas, gradescope, moodle};
use framegrade::internal::results::file_name;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(canvas::parse(text).is_none_or(|name| !name.user.is_empty()));
    assert!(canvas::unsuffixed(text).iter().all(|name| name.len() < text.len()));
    assert!(moodle::parse(text).is_none_or(|name| !name.id.is_empty() && text.ends_with(name.file)));
    assert!(blackboard::parse(text).is_none_or(|name| text.starts_with(name.stem)));
    assert!(blackboard::receipt(text).files.len() <= text.lines().count());
    assert!(gradescope::records(text.lines()).unwrap_or_default().len() <= text.lines().count());

    let name = file_name(text);
    assert!(!name.contains(['/', '\0']) && !name.starts_with('.') && (1..=200).contains(&name.len()));
});
