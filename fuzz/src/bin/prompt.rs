//! Any output is read as a prompt, and the keys tried as invalid there are none that its menu offers.

#![no_main]

use std::sync::LazyLock;

use framegrade::internal::frames::Prompt;
use framegrade::internal::frames::Reader;

static READER: LazyLock<Reader> = LazyLock::new(|| Reader::new(&framegrade_fuzz::fixture("fifteen")));

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    let prompt = Prompt::read(&READER.screen(output).sentences);
    let _ = (prompt.quoted(), prompt.question(), prompt.is_menu(), prompt.is_open_ended());
    for entry in &prompt.entries {
        assert!(!entry.key.is_empty() && !entry.key.contains(['\r', '\n']));
        let invalid = prompt.invalid_keys(&entry.key);
        assert!(prompt.entries.iter().all(|offered| !invalid.contains(&offered.key)), "{invalid:?} at {prompt:?}");
    }
});
