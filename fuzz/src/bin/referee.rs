//! A referee's answer is refused, or types one line and judges only turns that were played.

#![no_main]

use framegrade::internal::play::protocol::{Position, answer};
use framegrade::internal::transcript::Input;

const AT: Position = Position { turn: 3, step: 2, steps: 5 };

libfuzzer_sys::fuzz_target!(|printed: &[u8]| {
    let Ok(answer) = answer(printed, AT) else { return };
    if let Some(choice) = answer.choice {
        assert!((AT.step..=AT.steps).contains(&choice.step));
        assert!(!matches!(choice.input, Input::Line(line) if line.contains(['\r', '\n'])));
    }
    for verdict in answer.verdicts {
        assert!(verdict.turn <= AT.turn && !verdict.check.trim().is_empty());
        assert!(verdict.message.chars().count() <= 1001);
    }
});
