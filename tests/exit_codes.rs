//! The exit codes hold whatever becomes of the output.

use std::fs::File;
use std::process::{Command, Stdio};

fn completions_to(output: impl Into<Stdio>) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framegrade"));
    command.args(["completions", "bash"]).stdout(output).output().unwrap().status.code()
}

#[test]
fn a_reader_that_has_gone_is_no_fault() {
    let (_, writer) = std::io::pipe().unwrap();
    assert_eq!(completions_to(writer), Some(0));
}

#[test]
fn output_that_cannot_be_written_is_a_fault_of_the_grader() {
    assert_eq!(completions_to(File::options().write(true).open("/dev/full").unwrap()), Some(3));
}
