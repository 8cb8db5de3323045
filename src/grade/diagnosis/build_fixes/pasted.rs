//! Mends the characters that come with code that was copied from a web page, a chat or a word processor.

use std::ops::Range;

use crate::grade::mutation::Change;
use crate::languages::Language;
use crate::languages::syntax::Unit;

/// A file with more such lines than this is not source code at all.
const MOST_LINES: usize = 200;

/// What a pasted character stands for. Backticks fence code in a chat, but make a string in JavaScript.
fn plain(c: char, language: Language) -> Option<&'static str> {
    Some(match c {
        '“' | '”' | '„' | '″' | '«' | '»' => "\"",
        '‘' | '’' | '′' | '´' => "'",
        '–' | '—' | '−' | '‐' => "-",
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => " ",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => "",
        '`' if language != Language::JavaScript => "",
        '；' | '\u{37e}' => ";",
        '，' => ",",
        '：' => ":",
        '（' => "(",
        '）' => ")",
        '×' => "*",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        _ => return None,
    })
}

/// One change for each line of a source that has pasted characters outside its strings and comments.
pub fn changes(name: &str, text: &str) -> Vec<Change> {
    let Some(unit) = Language::to_parse(name).and_then(|language| Unit::new(name, text.into(), language).ok()) else {
        return Vec::new();
    };
    let is_closed = |text: &str| text.len() > 1 && text.ends_with(['"', '\'', '`']);
    let kept = unit.nodes().filter(|node| node.is_comment() || node.is_string() && is_closed(node.text()));
    let kept: Vec<Range<usize>> = kept.map(|node| node.bytes()).collect();
    let (mut changes, mut start) = (Vec::new(), 0);
    for line in text.split('\n') {
        // A Markdown code fence, such as "```cpp", is removed entirely.
        let is_fence =
            line.trim().strip_prefix("```").is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || c == '+'));
        let is_kept = |at: usize| kept.iter().any(|bytes| bytes.contains(&(start + at)));
        let mended = if is_fence { String::new() } else { mend(line, unit.language, is_kept) };
        if mended != line {
            let bytes = start..start + line.len();
            changes.push(Change { file: name.into(), bytes, with: mended, what: "pasted character", rarity: 0 });
        }
        start += line.len() + 1;
    }
    if changes.len() > MOST_LINES { Vec::new() } else { changes }
}

/// A line with plain characters. What stands between curly quotes is meant as text, and stays: `“it’s”` becomes `"it’s"`.
fn mend(line: &str, language: Language, is_kept: impl Fn(usize) -> bool) -> String {
    let (mut mended, mut is_in_text) = (String::new(), false);
    for (at, c) in line.char_indices() {
        let plain = plain(c, language).filter(|plain| !is_kept(at) && (!is_in_text || *plain == "\""));
        is_in_text ^= !is_kept(at) && (c == '"' || plain == Some("\""));
        mended += plain.unwrap_or(c.encode_utf8(&mut [0; 4]));
    }
    mended
}

/// What is wrong with the `old` line that `change` mends, in a student's words.
pub fn in_words(old: &str, change: &Change) -> String {
    let agreed = old.chars().zip(change.with.chars()).take_while(|(a, b)| a == b).count();
    let what = match old.chars().skip(agreed).find(|c| *c != ' ').unwrap_or('`') {
        '`' => return "This line has backticks, which are left from copying the code. Remove them.".into(),
        c if c.is_whitespace() || c.escape_debug().len() > 1 => format!("an invisible character (U+{:04X})", c as u32),
        c => format!("the character `{c}`, which only looks like one on the keyboard"),
    };
    format!("This line has {what}. That comes of copying code from a web page or a document. Type the line again.")
}
