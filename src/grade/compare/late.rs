//! Puts output back in its turn, where it may have come late: the kernel could not tell when the program waited,
//! or the program held its output back because it wrote to a pipe.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::model::transcript::Transcript;

/// The longest differing stretch that is aligned. Within a longer one, turns are cut at the same distance from its start.
const ALIGNED: usize = 4000;

/// Cuts `actual`'s output into turns where `expected`'s is cut.
pub fn recut(actual: &mut Transcript, expected: &Transcript) {
    let same_input = actual.turns.iter().zip(&expected.turns).all(|(a, b)| a.input == b.input);
    if !same_input || actual.turns.len() > expected.turns.len() {
        return;
    }
    let whole =
        |transcript: &Transcript| transcript.turns.iter().flat_map(|turn| &turn.output).copied().collect::<Vec<u8>>();
    let (wanted, printed) = (whole(expected), whole(actual));
    let ink = |bytes: &[u8]| -> (Vec<usize>, Vec<u8>) {
        bytes.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()).unzip()
    };
    let ((wanted_at, wanted_ink), (printed_at, printed_ink)) = (ink(&wanted), ink(&printed));
    let ops = align(&wanted_ink, &printed_ink);
    let (mut wanted_end, mut start) = (0, 0);
    let last = actual.turns.len().saturating_sub(1);
    for (number, (turn, expected)) in actual.turns.iter_mut().zip(&expected.turns).enumerate() {
        wanted_end += expected.output.len();
        let inked = wanted_at.partition_point(|&at| at < wanted_end);
        let blanks = wanted_end - inked.checked_sub(1).map_or(0, |last| wanted_at[last] + 1);
        let mapped = map(&ops, inked).min(printed_ink.len());
        let after_ink = mapped.checked_sub(1).map_or(0, |last| printed_at[last] + 1);
        let next_ink = printed_at.get(mapped).copied().unwrap_or(printed.len());
        let end = if number == last { printed.len() } else { (after_ink + blanks).min(next_ink).max(start) };
        turn.output = printed[start..end].to_vec();
        start = end;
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

/// Where a place in the wanted text is in the printed one.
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
    use crate::model::transcript::{Ending, Turn};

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
}
