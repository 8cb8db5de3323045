//! Puts output back in its turn, where it may have come late: the kernel could not tell when the program waited,
//! or the program held its output back because it wrote to a pipe.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::model::transcript::{Input, Transcript, Turn};

/// The longest differing stretch, in bytes, that is aligned with a diff. In a longer one, each turn is cut at the same
/// offset from the start of the stretch as in the expected output.
const ALIGNED: usize = 4000;

/// Cuts `actual`'s output into turns at the places where `expected`'s is cut. A prompt that a reply rule answered stays
/// in its own turn.
pub fn recut(actual: &mut Transcript, expected: &Transcript) {
    let scripted = |run: &Transcript| -> Vec<Option<Input>> {
        run.turns.iter().filter(|turn| turn.rule.is_none()).map(|turn| turn.input.clone()).collect()
    };
    if !scripted(expected).starts_with(&scripted(actual)) {
        return;
    }
    let (wanted, printed) = (Whole::of(expected), Whole::of(actual));
    let ops = align(&wanted.ink, &printed.ink);
    let mut wanted_ends = wanted.ends.iter().filter(|(_, asks)| !asks).map(|(end, _)| *end);
    let (mut start, last) = (0, actual.turns.len().saturating_sub(1));
    for (number, turn) in actual.turns.iter_mut().enumerate() {
        let (own_end, asks) = printed.ends[number];
        let end = if asks || number == last {
            own_end
        } else {
            let wanted_end = wanted_ends.next().unwrap_or(wanted.bytes.len());
            let inked = wanted.at.partition_point(|&at| at < wanted_end);
            let blanks = wanted_end - inked.checked_sub(1).map_or(0, |last| wanted.at[last] + 1);
            let mapped = map(&ops, inked).min(printed.ink.len());
            let after_ink = mapped.checked_sub(1).map_or(0, |last| printed.at[last] + 1);
            let next_ink = printed.at.get(mapped).copied().unwrap_or(printed.bytes.len());
            let next_question = printed.questions.iter().copied().find(|&at| at >= start).unwrap_or(usize::MAX);
            (after_ink + blanks).min(next_ink).min(next_question)
        };
        turn.output = printed.bytes[start..end.max(start)].to_vec();
        start = end.max(start);
    }
}

/// All that a run printed.
#[derive(Default)]
struct Whole {
    bytes: Vec<u8>,
    /// Where each turn ends, and whether it ends in a question that a rule answered.
    ends: Vec<(usize, bool)>,
    /// Where each such question starts.
    questions: Vec<usize>,
    /// The output without its blanks and without those prompts. The next field has each byte's place in the whole
    /// output.
    ink: Vec<u8>,
    at: Vec<usize>,
}

impl Whole {
    fn of(run: &Transcript) -> Self {
        let mut whole = Self::default();
        for (number, Turn { output, .. }) in run.turns.iter().enumerate() {
            let asks = run.turns.get(number + 1).is_some_and(|next| next.rule.is_some());
            let last_line = || output.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let (before, length) = (whole.bytes.len(), if asks { last_line() } else { output.len() });
            for (at, &byte) in output[..length].iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
                whole.ink.push(byte);
                whole.at.push(before + at);
            }
            whole.questions.extend(asks.then_some(before + length));
            whole.bytes.extend(output);
            whole.ends.push((whole.bytes.len(), asks));
        }
        whole
    }
}

fn align(wanted: &[u8], printed: &[u8]) -> Vec<DiffOp> {
    let head = wanted.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let tail = wanted[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_len, new_len) = (wanted.len() - head - tail, printed.len() - head - tail);
    if old_len + new_len <= ALIGNED {
        return capture_diff_slices(Algorithm::Myers, wanted, printed);
    }
    vec![
        DiffOp::Equal { old_index: 0, new_index: 0, len: head },
        DiffOp::Replace { old_index: head, old_len, new_index: head, new_len },
        DiffOp::Equal { old_index: head + old_len, new_index: head + new_len, len: tail },
    ]
}

/// Maps an offset in the expected text to the matching offset in the printed text.
fn map(ops: &[DiffOp], place: usize) -> usize {
    let Some(op) = ops.get(ops.partition_point(|op| op.old_range().end < place)) else { return usize::MAX };
    let (old, new) = (op.old_range(), op.new_range());
    if place == old.end && !old.is_empty() {
        new.end
    } else {
        (new.start + place.saturating_sub(old.start)).min(new.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::transcript::Ending;

    fn run(outputs: &[&str]) -> Transcript {
        let turn = |output: &&str| Turn { output: output.as_bytes().to_vec(), ..Turn::default() };
        Transcript::new(outputs.iter().map(turn).collect(), Ending::Waiting)
    }

    #[test]
    fn late_output_goes_back_and_a_mistake_stays_in_its_turn() {
        let expected = run(&["n? ", "8\nn? ", "10\nn? "]);
        let mut late = run(&["", "n? ", "8\nn? 10\nn? "]);
        recut(&mut late, &expected);
        assert_eq!(late, expected);
        let mut wrong = run(&["", "", "n?  999\nn? 10\nn? "]);
        recut(&mut wrong, &expected);
        assert_eq!(wrong, run(&["n? ", " 999\nn? ", "10\nn? "]));
    }

    #[test]
    fn an_answered_question_stays_in_its_turn() {
        let answered = |outputs| {
            let mut run = run(outputs);
            run.turns[1].rule = Some(crate::model::transcript::Rule::reply("name"));
            run
        };
        let mut late = answered(&["your name? ", "n? ", "", "8\nn? 10\nn? "]);
        recut(&mut late, &run(&["n? ", "8\nn? ", "10\nn? "]));
        assert_eq!(late, answered(&["your name? ", "n? ", "8\nn? ", "10\nn? "]));
    }
}
