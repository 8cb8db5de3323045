//! Separates a run's prompts from its results, for cases that give only the whole expected output.

use crate::model::transcript::{DialectNote, Ending, Transcript};

const REQUESTS: [&str; 8] = ["enter", "please", "type", "input", "give", "insert", "choose", "provide"];

/// Whether a text is a request or a question by its words, and not only by a colon at its end.
pub fn is_request(text: &str) -> bool {
    let first = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or("");
    text.trim_end().ends_with(['?', '>']) || REQUESTS.iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// Whether what was printed before a wait is one line that asks for input.
pub fn is_prompt(output: &[u8]) -> bool {
    let text = String::from_utf8_lossy(output);
    let is_open = text.ends_with(' ') && text.contains(char::is_alphabetic);
    !text.trim().contains('\n') && (is_open || text.trim_end().ends_with(':') || is_request(&text))
}

/// What was printed before a wait, and the prompts at its end.
fn split(output: &[u8], is_first: bool) -> (&[u8], &[u8]) {
    let mut end = output.len();
    while !output[..end].trim_ascii_end().is_empty() {
        let start = output[..end].trim_ascii_end().iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        // The last line before the first input is a prompt whatever it says, since there is no result to print yet.
        if !(is_first && end == output.len() || is_prompt(&output[start..end])) {
            break;
        }
        end = start;
    }
    output.split_at(end)
}

fn turns(run: &Transcript) -> impl Iterator<Item = (&[u8], &[u8])> {
    let waited = run.turns.len().saturating_sub(usize::from(run.ending != Ending::Waiting));
    let turns = run.turns.iter().enumerate();
    turns.map(
        move |(number, turn)| {
            if number < waited { split(&turn.output, number == 0) } else { (&turn.output[..], &[][..]) }
        },
    )
}

/// The prompts of a run.
pub fn of(run: &Transcript) -> impl Iterator<Item = String> {
    turns(run)
        .map(|(_, prompt)| String::from_utf8_lossy(prompt).into_owned())
        .filter(|prompt| !prompt.trim().is_empty())
}

/// All that a run printed.
pub fn whole(run: &Transcript) -> String {
    run.turns.iter().map(|turn| String::from_utf8_lossy(&turn.output)).collect()
}

/// All that a run printed, without its prompts and the line breaks that end them.
pub fn without(run: &Transcript) -> String {
    let (mut text, mut asked, mut last) = (String::new(), false, "");
    for (mut said, prompt) in turns(run) {
        // After end of input, a program may repeat its prompt without waiting. Take that repeat out too.
        said = said.strip_prefix(last.as_bytes()).unwrap_or(said);
        text += &String::from_utf8_lossy(said.strip_prefix(b"\n").filter(|_| asked).unwrap_or(said));
        asked = !prompt.is_empty() || asked && said.is_empty();
        if let Some(prompt) = str::from_utf8(prompt).ok().filter(|prompt| is_prompt(prompt.as_bytes())) {
            last = prompt.split_inclusive(": ").last().unwrap_or(prompt);
        }
    }
    for note in &run.dialect {
        let DialectNote::Prompt(prompt) = note else { continue };
        let parts = text.split(prompt.as_str()).enumerate();
        text = parts
            .map(|(index, part)| if index > 0 { part.strip_prefix([' ', '\n']).unwrap_or(part) } else { part })
            .collect();
    }
    text
}
