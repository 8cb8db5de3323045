//! Makes users' text safe to show: it stays text, and what is invisible becomes visible.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character is a control character, or one that can reorder or break the text around it, such as a
/// bidirectional override.
pub fn is_steering(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with every control character but the line break and the tab spelt out, as in `\x1b`.
pub fn terminal(text: &str) -> Cow<'_, str> {
    let spelt = |c: char| is_steering(c) && c != '\n' && c != '\t';
    if !text.contains(spelt) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if spelt(c) { spell(c, &mut safe) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// Like [`terminal`], for text that must stay on one line.
pub fn line(text: &str) -> String {
    terminal(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Any bytes as text: those that are not UTF-8 are spelt out, as in `\xe9`.
pub fn bytes(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        spell_bytes(chunk.invalid(), &mut text);
    }
    text
}

/// Appends the escape sequence of each byte.
pub fn spell_bytes(bytes: &[u8], to: &mut String) {
    let digit = |digit: u8| char::from(b"0123456789abcdef"[usize::from(digit)]);
    for byte in bytes {
        to.push_str("\\x");
        to.push(digit(byte >> 4));
        to.push(digit(byte & 15));
    }
}

/// Appends the escape sequence of one character.
pub fn spell(c: char, to: &mut String) {
    let _ = match c {
        '\r' => write!(to, "\\r"),
        '\t' => write!(to, "\\t"),
        c if c.is_ascii() => write!(to, "\\x{:02x}", c as u32),
        c => write!(to, "\\u{{{:x}}}", c as u32),
    };
}

/// `text` as one word of a shell command.
pub fn shell(text: &str) -> String {
    shlex::try_quote(&line(text)).map(Cow::into_owned).unwrap_or_default()
}

/// The first `most` characters of `text`, with an ellipsis if there were more.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// The most characters of a line that a sentence quotes.
pub const QUOTED: usize = 90;

/// `text` in backquotes, on one line and not too long.
pub fn quote(text: &str) -> String {
    format!("`{}`", line(&shorten(text.trim(), QUOTED)))
}

/// A count with its noun: "1 case", "2 cases".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The first `most` of `names`, and how many are left: "a, b and 3 more".
pub fn first_few(names: &[impl AsRef<str>], most: usize) -> String {
    let first = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{first} and {} more", names.len() - most) } else { first }
}

/// Our own text without its colour codes.
pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_steers_a_terminal() {
        assert_eq!(terminal("a\x1b[2J\r\u{9b}\u{202e}\n"), "a\\x1b[2J\\r\\u{9b}\\u{202e}\n");
        assert_eq!(line("a\nb"), "a\\nb");
        assert_eq!(bytes(b"caf\xe9"), "caf\\xe9");
        assert_eq!(shell("a b;$x"), "'a b;$x'");
    }
}
