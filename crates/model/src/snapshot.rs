//! The body of a snapshot: a transcript as text that reads well in a diff and loses no byte.
//!
//! Lines that start with `===` are markers and `>>>` marks what was typed; all others are output. In them `\\`,
//! `\t`, `\r`, `\xNN` and `\u{N}` stand for bytes. A line that the program did not end closes with `\`, and one that
//! ends in a blank closes with `\n`, so no editor or tool can trim anything unseen.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::support::escape;
use crate::transcript::{CallResult, DialectNote, Ending, Input, Limit, Lost, Rule, Transcript, Turn, Verdict};

const FIRST_LINE: &str = "=== transcript, format 1";
/// These texts mark the kinds of rule and of note. They are part of the format, though they read as English.
const CONTINUES: &str = "then ";
const ASIDE: &str = "aside ";
const DEVIATION: &str = ", but ";
const PROMPT: &str = "It asks for input with: ";
const LIMITS: [(Limit, &str); 6] = [
    (Limit::Cpu, "cpu"),
    (Limit::Wall, "wall"),
    (Limit::Output, "output"),
    (Limit::Memory, "memory"),
    (Limit::Processes, "processes"),
    (Limit::Disk, "disk"),
];

/// The accepted transcripts of each case, by its name: the reference's first, then its alternatives'.
pub type Snapshots = BTreeMap<String, Vec<Transcript>>;

/// The text of a `.snap` file: insta's header, then the body.
pub fn file_text(case: &str, transcript: &Transcript) -> String {
    let extension = if transcript.turns.iter().any(|turn| turn.result.is_some()) { "calls" } else { "in" };
    let input_file = serde_json::Value::from(format!("cases/{case}.{extension}"));
    format!("---\ninput_file: {input_file}\n---\n{}\n", encode(transcript))
}

/// The body for `transcript`, with no line break at its end.
pub fn encode(transcript: &Transcript) -> String {
    let mut body = format!("{FIRST_LINE}\n");
    for note in &transcript.dialect {
        let text = match note {
            DialectNote::Prompt(prompt) => format!("{PROMPT}{prompt}"),
            DialectNote::Remark(sentence) => sentence.clone(),
        };
        labelled("=== dialect", &text, &mut body);
    }
    if let Some(layout) = &transcript.layout {
        labelled("=== layout", &serde_json::json!(layout).to_string(), &mut body);
    }
    for draw in &transcript.draws.0 {
        labelled("=== drew", &serde_json::to_string(draw).unwrap_or_default(), &mut body);
    }
    for (number, turn) in transcript.turns.iter().enumerate() {
        encode_turn(number, turn, &mut body);
    }
    for (name, bytes) in &transcript.files {
        labelled("=== file", name, &mut body);
        block(bytes, &mut body);
    }
    for Verdict { check, passed, message, turn, expected } in &transcript.verdicts {
        labelled(&format!("=== {} {turn}", if *passed { "passed" } else { "failed" }), check, &mut body);
        block(message.as_bytes(), &mut body);
        if let Some(expected) = expected {
            body.push_str("=== expected\n");
            block(expected.as_bytes(), &mut body);
        }
    }
    if let Some(Lost { reason, prompt }) = &transcript.lost {
        labelled("=== lost", reason, &mut body);
        prompt.iter().for_each(|prompt| labelled("=== lost-at", prompt, &mut body));
    }
    if transcript.inexact {
        body.push_str("=== inexact\n");
    }
    if transcript.unread > 0 {
        let _ = writeln!(body, "=== unread {}", transcript.unread);
    }
    let _ = match transcript.ending {
        Ending::Exited(code) => write!(body, "=== exited {code}"),
        Ending::Crashed(signal) => write!(body, "=== crashed {signal}"),
        Ending::Waiting => write!(body, "=== waiting"),
        Ending::Stopped(limit) => {
            write!(body, "=== stopped {}", LIMITS.iter().find(|known| known.0 == limit).map_or("", |known| known.1))
        }
    };
    body
}

fn encode_turn(number: usize, turn: &Turn, body: &mut String) {
    let _ = match turn.step == number {
        true => writeln!(body, "=== turn {number}"),
        false => writeln!(body, "=== turn {number}, step {}", turn.step),
    };
    if let Some(rule) = &turn.rule {
        encode_rule(rule, body);
    }
    match &turn.input {
        Some(Input::Line(line)) => labelled(">>>", line, body),
        Some(Input::End) => body.push_str("=== end-of-input\n"),
        None => {}
    }
    block(&turn.output, body);
    if !turn.errors.is_empty() {
        body.push_str("=== errors\n");
        block(&turn.errors, body);
    }
    if let Some((word, text)) = turn.result.as_ref().map(CallResult::parts) {
        labelled(&format!("=== {word}"), text, body);
    }
    if let Some(CallResult::Threw { place: Some(place), .. }) = &turn.result {
        labelled("=== at", place, body);
    }
}

fn encode_rule(rule: &Rule, body: &mut String) {
    match rule {
        Rule::Continues(line) => labelled("=== rule", &format!("{CONTINUES}{line}"), body),
        Rule::Aside(name) => labelled("=== rule", &format!("{ASIDE}{name}"), body),
        Rule::Begins { name, deviation } => {
            let mut spelt = String::new();
            spell(name.as_bytes(), &mut spelt);
            // A name such as `then what` must not read as a marker, so its blanks are escaped.
            let followed = format!("{name} ");
            let starts_as_marker = name.starts_with(CONTINUES) || name.starts_with(ASIDE);
            if starts_as_marker || followed.contains(DEVIATION) {
                spelt = spelt.replace(' ', "\\x20");
            }
            if let Some(deviation) = deviation {
                spelt += DEVIATION;
                spell(deviation.as_bytes(), &mut spelt);
            }
            let end = if spelt.ends_with(char::is_whitespace) { "\\" } else { "" };
            let _ = writeln!(body, "=== rule{}{spelt}{end}", if spelt.is_empty() { "" } else { " " });
        }
    }
}

fn decode_rule(text: &str) -> Option<Rule> {
    Some(if let Some(line) = text.strip_prefix(CONTINUES) {
        Rule::Continues(label_text(line)?)
    } else if let Some(name) = text.strip_prefix(ASIDE) {
        Rule::Aside(label_text(name)?)
    } else if let Some((name, deviation)) = text.split_once(DEVIATION) {
        Rule::Begins { name: label_text(name)?, deviation: Some(label_text(deviation)?) }
    } else {
        Rule::Begins { name: label_text(text)?, deviation: None }
    })
}

/// One line: a label, then any text.
fn labelled(label: &str, text: &str, body: &mut String) {
    body.push_str(label);
    if !text.is_empty() {
        body.push(' ');
        spell(text.as_bytes(), body);
        if text.ends_with(char::is_whitespace) {
            body.push('\\');
        }
    }
    body.push('\n');
}

/// Appends arbitrary bytes as escaped text, with one line of text for each of their lines.
fn block(bytes: &[u8], body: &mut String) {
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let mut text = line.strip_suffix(b"\n").unwrap_or(line);
        if text.starts_with(b"===") || text.starts_with(b">>>") {
            escape::spell(char::from(text[0]), body);
            text = &text[1..];
        }
        spell(text, body);
        if !line.ends_with(b"\n") {
            body.push('\\');
        } else if !text.is_empty() && body.ends_with(char::is_whitespace) {
            body.push_str("\\n");
        }
        body.push('\n');
    }
}

fn spell(bytes: &[u8], body: &mut String) {
    if let Ok(plain) = str::from_utf8(bytes)
        && bytes.iter().all(|byte| matches!(byte, b' '..=b'[' | b']'..=b'~'))
    {
        return body.push_str(plain);
    }
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\\' => body.push_str("\\\\"),
                c if escape::is_steering(c) || c == '\u{feff}' => escape::spell(c, body),
                c => body.push(c),
            }
        }
        escape::spell_bytes(chunk.invalid(), body);
    }
}

/// Appends the bytes that an escaped line stands for. Returns `true` if the line closes with `\`, which means that no
/// line break follows it. Returns `None` for a bad escape.
fn unspell(mut line: &str, bytes: &mut Vec<u8>) -> Option<bool> {
    while let Some((plain, rest)) = line.split_once('\\') {
        bytes.extend(plain.as_bytes());
        let Some(code) = rest.bytes().next() else { return Some(true) };
        line = rest.get(1..)?;
        match code {
            b'\\' => bytes.push(b'\\'),
            b't' => bytes.push(b'\t'),
            b'r' => bytes.push(b'\r'),
            b'n' if line.is_empty() => return Some(false),
            b'x' => {
                bytes.push(u8::from_str_radix(line.get(..2)?, 16).ok()?);
                line = &line[2..];
            }
            b'u' => {
                let (digits, rest) = line.strip_prefix('{')?.split_once('}')?;
                bytes
                    .extend(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?.encode_utf8(&mut [0; 4]).as_bytes());
                line = rest;
            }
            _ => return None,
        }
    }
    bytes.extend(line.as_bytes());
    Some(false)
}

fn label_text(text: &str) -> Option<String> {
    let mut bytes = Vec::new();
    unspell(text, &mut bytes)?;
    String::from_utf8(bytes).ok()
}

/// Parses a number of turns, steps or lines. It must fit in a `u32`, so that later sums cannot overflow.
fn count(text: &str) -> Option<usize> {
    text.parse::<u32>().ok()?.try_into().ok()
}

/// Where the lines of output that follow a marker belong.
enum Target {
    Nowhere,
    Output,
    Errors,
    File(String),
    Verdict,
    Expected,
}

struct Decoder {
    transcript: Transcript,
    target: Target,
    block: Vec<u8>,
    ended: bool,
}

/// The transcript that a body holds, or the byte offset and the cause of the first fault in it.
pub fn decode(body: &str) -> Result<Transcript, (usize, String)> {
    let mut lines = body.trim_end().split('\n');
    match lines.next() {
        Some(FIRST_LINE) => {}
        Some(other) if other.starts_with("=== transcript, format") => {
            return Err((0, "a newer framegrade wrote this snapshot; upgrade to read it".into()));
        }
        _ => return Err((0, format!("a snapshot's body starts with `{FIRST_LINE}`"))),
    }
    let mut decoder = Decoder {
        transcript: Transcript::new(Vec::new(), Ending::Waiting),
        target: Target::Nowhere,
        block: Vec::new(),
        ended: false,
    };
    let mut offset = FIRST_LINE.len() + 1;
    for line in lines {
        decoder.line(line).ok_or_else(|| (offset, "this line is damaged or out of place".to_owned()))?;
        offset += line.len() + 1;
    }
    if !decoder.ended {
        return Err((body.trim_end().len(), "the snapshot is cut short: it does not say how the run ended".into()));
    }
    Ok(decoder.transcript)
}

impl Decoder {
    fn line(&mut self, line: &str) -> Option<()> {
        if self.ended {
            return None;
        }
        if let Some(marker) = line.strip_prefix("=== ") {
            self.close_block()?;
            let (word, rest) = marker.split_once(' ').unwrap_or((marker, ""));
            return self.marker(word, rest);
        }
        if let Some(typed) = line.strip_prefix(">>>") {
            let typed = if typed.is_empty() { typed } else { typed.strip_prefix(' ')? };
            self.transcript.turns.last_mut()?.input = Some(Input::Line(label_text(typed)?));
        } else if line.starts_with("===") || matches!(self.target, Target::Nowhere) {
            return None;
        } else if !unspell(line, &mut self.block)? {
            self.block.push(b'\n');
        }
        Some(())
    }

    fn close_block(&mut self) -> Option<()> {
        let block = std::mem::take(&mut self.block);
        match std::mem::replace(&mut self.target, Target::Nowhere) {
            Target::Nowhere => {}
            Target::Output => self.transcript.turns.last_mut()?.output.extend(block),
            Target::Errors => self.transcript.turns.last_mut()?.errors.extend(block),
            Target::File(name) => drop(self.transcript.files.insert(name, block)),
            Target::Verdict => self.transcript.verdicts.last_mut()?.message = String::from_utf8(block).ok()?,
            Target::Expected => self.transcript.verdicts.last_mut()?.expected = Some(String::from_utf8(block).ok()?),
        }
        Some(())
    }

    fn marker(&mut self, word: &str, rest: &str) -> Option<()> {
        let transcript = &mut self.transcript;
        match word {
            "turn" => {
                let step = count(rest.rsplit(' ').next()?)?;
                transcript.turns.push(Turn { step, ..Turn::default() });
            }
            "rule" => transcript.turns.last_mut()?.rule = Some(decode_rule(rest)?),
            "end-of-input" => transcript.turns.last_mut()?.input = Some(Input::End),
            "done" | "returned" | "threw" | "broke" => {
                transcript.turns.last_mut()?.result = CallResult::of_parts(word, label_text(rest)?);
            }
            "at" => *transcript.turns.last_mut()?.result.as_mut()?.place_mut()? = Some(label_text(rest)?),
            "errors" => self.target = Target::Errors,
            "file" => self.target = Target::File(label_text(rest)?),
            "passed" | "failed" => {
                let (turn, check) = rest.split_once(' ').unwrap_or((rest, ""));
                let (check, turn) = (label_text(check)?, count(turn)?);
                transcript.verdicts.push(Verdict {
                    check,
                    passed: word == "passed",
                    message: String::new(),
                    turn,
                    expected: None,
                });
                self.target = Target::Verdict;
            }
            "expected" => self.target = Target::Expected,
            "dialect" => transcript.dialect.push(match rest.strip_prefix(PROMPT) {
                Some(prompt) => DialectNote::Prompt(label_text(prompt)?),
                None => DialectNote::Remark(label_text(rest)?),
            }),
            "layout" => transcript.layout = Some(serde_json::from_str(&label_text(rest)?).ok()?),
            "drew" => transcript.draws.0.push(serde_json::from_str(&label_text(rest)?).ok()?),
            "lost" => transcript.lost = Some(Lost { reason: label_text(rest)?, prompt: None }),
            "lost-at" => transcript.lost.as_mut()?.prompt = Some(label_text(rest)?),
            "inexact" => transcript.inexact = true,
            "unread" => transcript.unread = count(rest)?,
            _ => {
                transcript.ending = ending(word, rest)?;
                self.ended = true;
            }
        }
        if matches!(word, "turn" | "rule" | "end-of-input") {
            self.target = Target::Output;
        }
        Some(())
    }
}

fn ending(word: &str, rest: &str) -> Option<Ending> {
    Some(match word {
        "exited" => Ending::Exited(rest.parse().ok()?),
        "crashed" => Ending::Crashed(rest.parse().ok()?),
        "waiting" => Ending::Waiting,
        "stopped" => Ending::Stopped(LIMITS.iter().find(|known| known.1 == rest)?.0),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_and_notes_keep_their_stored_forms() {
        let deviating = |name: &str| Rule::Begins { name: name.into(), deviation: Some("it counts from 0".into()) };
        for (text, rule) in [
            ("your name", Rule::reply("your name")),
            ("then slide 3 4", Rule::Continues("slide 3 4".into())),
            ("aside name", Rule::Aside("name".into())),
            ("slide 3 4, but it counts from 0", deviating("slide 3 4")),
            (r"then\x20what", Rule::reply("then what")),
            (r"say\x20yes,\x20but\x20no, but it counts from 0", deviating("say yes, but no")),
        ] {
            let body = format!(
                "{FIRST_LINE}\n=== dialect It asks for input with: n?\n=== dialect At `n?`, it takes `{{n}}`.\n\
                 === turn 0\n=== rule {text}\n=== lost it keeps asking\n=== waiting"
            );
            let transcript = decode(&body).unwrap();
            assert_eq!(transcript.turns[0].rule, Some(rule));
            let notes = [DialectNote::Prompt("n?".into()), DialectNote::Remark("At `n?`, it takes `{n}`.".into())];
            assert_eq!(transcript.dialect, notes);
            assert_eq!(encode(&transcript), body);
        }
    }
}
