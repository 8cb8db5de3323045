//! The lines that pass between the grader and a referee: one JSON object each.

use serde::Deserialize;
use serde_json::json;

use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Input, Turn, Verdict};
use crate::play::Choice;
use crate::support::escape;

/// The version of the protocol.
const FORMAT: u32 = 1;
/// The most lines that a referee may type in one case.
const MOST_TURNS: usize = 20_000;
/// A verdict's message is cut to this many characters, since it may quote what a program printed.
const LONGEST_MESSAGE: usize = 1000;

/// The first line to a referee, which it does not answer.
pub(super) fn start(case: &Case) -> String {
    json!({ "format": FORMAT, "case": case.name, "seed": case.seed(), "script": case.script }).to_string()
}

/// The line that shows a referee the turn `number`, after which the program waits or has ended.
pub(super) fn turn(number: usize, turn: &Turn, ending: Ending) -> String {
    let state = match ending {
        Ending::Waiting => "waiting",
        Ending::Exited(_) => "exited",
        Ending::Crashed(_) => "crashed",
        Ending::Stopped(_) => "stopped",
    };
    let (output, errors) = (String::from_utf8_lossy(&turn.output), String::from_utf8_lossy(&turn.errors));
    let words = (ending != Ending::Waiting).then(|| ending.to_string());
    json!({ "turn": number, "output": output, "errors": errors, "state": state, "ending": words }).to_string()
}

/// A referee's answer to one turn.
#[derive(Debug, PartialEq)]
pub struct Answer {
    /// `None` ends the case.
    pub choice: Option<Choice>,
    pub verdicts: Vec<Verdict>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    input: Option<String>,
    #[serde(default)]
    end_input: bool,
    step: Option<usize>,
    #[serde(default)]
    verdicts: Vec<SaidVerdict>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SaidVerdict {
    check: String,
    passed: bool,
    #[serde(default)]
    message: String,
    turn: Option<usize>,
    expected: Option<String>,
}

/// Where a case stands when an answer is read.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    pub turn: usize,
    /// The step that this turn served.
    pub step: usize,
    /// The lines of the script.
    pub steps: usize,
}

/// Reads all that a referee printed in answer to a turn. The error says what is wrong with it.
pub fn answer(printed: &[u8], at: Position) -> Result<Answer, String> {
    // Serde would also take an array for a struct.
    if !printed.trim_ascii_start().starts_with(b"{") {
        return Err("that is not a JSON object".into());
    }
    let said: Said = serde_json::from_slice(printed).map_err(|cause| cause.to_string())?;
    let input = match (said.input, said.end_input) {
        (Some(_), true) => return Err("it has both `input` and `end_input`".into()),
        (Some(line), false) if line.contains(['\n', '\r']) => return Err("`input` holds a line break".into()),
        (Some(line), false) => Some(Input::Line(line)),
        (None, ends) => ends.then_some(Input::End),
    };
    if input.is_some() && at.turn >= MOST_TURNS {
        return Err(format!("a case may have at most {MOST_TURNS} turns"));
    }
    let allowed = at.step.max(1)..=at.steps.max(at.step + 1);
    if let Some(step) = said.step.filter(|step| !allowed.contains(step)) {
        return Err(format!("`step` is {step}, and can now be {} to {}", allowed.start(), allowed.end()));
    }
    let choice = input.map(|input| Choice { input, step: said.step.unwrap_or(at.step + 1), rule: None });
    let verdicts = said.verdicts.into_iter().map(|said| verdict(said, at.turn)).collect::<Result<_, _>>()?;
    Ok(Answer { choice, verdicts })
}

fn verdict(said: SaidVerdict, now: usize) -> Result<Verdict, String> {
    let turn = said.turn.unwrap_or(now);
    if said.check.trim().is_empty() {
        return Err("a verdict's `check` is empty".into());
    }
    if turn > now {
        return Err(format!("a verdict is about turn {turn}, which has not been played"));
    }
    let message = escape::shorten(&said.message, LONGEST_MESSAGE).into_owned();
    Ok(Verdict { check: said.check, passed: said.passed, message, turn, expected: said.expected })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const AT: Position = Position { turn: 3, step: 2, steps: 5 };

    #[test]
    fn an_answer_takes_the_next_step_and_the_current_turn_unless_it_says_otherwise() {
        let line = br#"{"input": "", "verdicts": [{"check": "a", "passed": true}]}"#;
        let choice = Some(Choice { input: Input::Line(String::new()), step: 3, rule: None });
        let verdicts =
            vec![Verdict { check: "a".into(), passed: true, message: String::new(), turn: 3, expected: None }];
        assert_eq!(answer(line, AT), Ok(Answer { choice, verdicts }));
        let choice = Some(Choice { input: Input::End, step: 5, rule: None });
        assert_eq!(answer(br#"{"end_input": true, "step": 5}"#, AT).unwrap().choice, choice);
        assert_eq!(answer(b"{}\r\n", AT), Ok(Answer { choice: None, verdicts: Vec::new() }));
    }

    #[test]
    fn nonsense_is_refused_with_its_cause() {
        let nonsense = [
            ("hello", "not a JSON object"),
            (r#"["a", false, 3, []]"#, "not a JSON object"),
            ("{}\n{}", "trailing characters"),
            (r#"{"inptu": "a"}"#, "unknown field `inptu`"),
            (r#"{"input": 4}"#, "expected a string"),
            (r#"{"input": "a\nb"}"#, "line break"),
            (r#"{"input": "a", "end_input": true}"#, "both"),
            (r#"{"input": "a", "step": 1}"#, "can now be 2 to 5"),
            (r#"{"input": "a", "step": 6}"#, "can now be 2 to 5"),
            (r#"{"verdicts": [{"check": "a"}]}"#, "missing field `passed`"),
            (r#"{"verdicts": [{"check": " ", "passed": true}]}"#, "`check` is empty"),
            (r#"{"verdicts": [{"check": "a", "passed": true, "turn": 4}]}"#, "has not been played"),
        ];
        for (line, cause) in nonsense {
            let refused = answer(line.as_bytes(), AT).unwrap_err();
            assert!(refused.contains(cause), "{line}: {refused}");
        }
    }

    #[test]
    fn a_referee_cannot_type_for_ever() {
        let last = Position { turn: MOST_TURNS, ..AT };
        assert!(answer(br#"{"input": "a"}"#, last).unwrap_err().contains("at most 20000 turns"));
        assert!(answer(b"{}", last).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn whatever_a_program_prints_is_one_string_on_one_line(bytes: Vec<u8>, text in r#"["\\\n\r{}:,a-z\x00\u{2028}]{0,40}"#) {
            for output in [bytes, text.into_bytes()] {
                let line = turn(7, &Turn { output: output.clone(), ..Turn::default() }, Ending::Waiting);
                prop_assert!(!line.contains(['\n', '\r', '\0']));
                let read: serde_json::Value = serde_json::from_str(&line).unwrap();
                let output = String::from_utf8_lossy(&output);
                prop_assert_eq!(read, json!({ "turn": 7, "output": output, "errors": "", "state": "waiting", "ending": null }));
            }
        }

        #[test]
        fn a_spoilt_answer_is_refused_or_keeps_the_rules(edits in prop::collection::vec((0..200usize, 0..128u8), 1..3)) {
            let mut line = br#"{"input":"a\tb","step":3,"verdicts":[{"check":"c","passed":true,"message":"m","turn":2}]}"#.to_vec();
            for (place, byte) in edits {
                let place = place % line.len();
                line[place] = byte;
            }
            if let Ok(Answer { choice, verdicts }) = answer(&line, AT) {
                prop_assert!(choice.is_some_and(|choice| (2..=5).contains(&choice.step)));
                prop_assert!(verdicts.iter().all(|verdict| verdict.turn <= AT.turn));
            }
        }
    }
}
