//! The three reference games, played through the real binary.

mod refgame {
    mod fifteen;
    mod mines;
    mod vexed;
}

use assert_cmd::Command;
use assert_cmd::assert::Assert;

/// Runs `refgame` in a fresh folder that holds `files`.
fn run(args: &[&str], files: &[(&str, &[u8])], input: &str) -> Assert {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    Command::new(env!("CARGO_BIN_EXE_refgame")).args(args).current_dir(&folder).write_stdin(input).assert()
}

/// What a successful run printed.
fn printed(args: &[&str], files: &[(&str, &[u8])], input: &str) -> String {
    String::from_utf8(run(args, files, input).success().stderr("").get_output().stdout.clone()).unwrap()
}

/// `text` as Windows Notepad saves it under "Unicode".
fn utf16_crlf(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}
