//! A snapshot's body is read or refused at a real place, and whatever is written reads back the same.

#![no_main]

use framegrade::internal::frames::steps;
use framegrade::internal::snapshot::{decode, encode};
use framegrade::internal::transcript::{Ending, Input, Transcript, Turn};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match decode(&text) {
        Ok(transcript) => {
            assert_eq!(steps(&transcript).is_empty(), transcript.turns.is_empty());
            reads_back(transcript);
        }
        Err((offset, _)) => assert!(text.is_char_boundary(offset)),
    }
    let turn = Turn { input: Some(Input::Line(text.into())), output: bytes.into(), ..Turn::default() };
    reads_back(Transcript::new(vec![turn], Ending::Waiting));
});

fn reads_back(transcript: Transcript) {
    let body = encode(&transcript);
    assert!(body.split('\n').all(|line| line == line.trim_end()), "an editor could trim {body:?}");
    assert_eq!(decode(&body), Ok(transcript));
}
