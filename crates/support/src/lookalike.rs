//! Says how two texts differ, where that is hard to see.

use unicode_normalization::UnicodeNormalization;

/// Characters that look like others. Each row has the look-alikes, the plain text that they resemble, and their name in
/// feedback. `?` stands for any of the letters c, p, x, y and i.
const KNOWN: [(&str, &str, &str); 12] = [
    ("‘’‚′`´", "'", "a curly quote"),
    ("“”„″", "\"", "a curly quote"),
    ("–—―‐‑", "-", "a long dash"),
    ("−", "-", "a typeset minus sign"),
    ("…", "...", "an ellipsis in one character"),
    ("º˚", "°", "a ring that is not the degree sign"),
    ("\u{a0}\u{2007}\u{2009}\u{202f}\u{3000}", " ", "an unusual blank"),
    ("\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}\u{ad}\u{fe0f}", "", "an invisible character"),
    ("аαΑА", "a", "a letter of another alphabet"),
    ("еΕЕ", "e", "a letter of another alphabet"),
    ("оοΟО", "o", "a letter of another alphabet"),
    ("сСрРΡхХΧуіІΙ", "?", "a letter of another alphabet"),
];

/// Replaces look-alike punctuation and spaces with their plain forms: `It’s` becomes `It's`. Letters are left alone.
pub fn plain(text: &str) -> String {
    let marks = || KNOWN.iter().filter(|(_, plain, _)| !plain.contains(char::is_alphabetic) && *plain != "?");
    let of = |c: char| marks().find(|(group, _, _)| group.contains(c)).map_or(c.into(), |it| it.1.to_owned());
    if text.is_ascii() { text.to_owned() } else { text.chars().map(of).collect() }
}

/// How `yours` differs from `expected`, if their first difference is one that a reader would miss.
pub fn explain(expected: &str, yours: &str) -> Option<String> {
    let ink = |text: &str| text.chars().filter(|c| !c.is_ascii_whitespace()).collect::<Vec<_>>();
    let (a, b) = (ink(expected), ink(yours));
    if a == b {
        return (expected != yours && expected.trim() == yours.trim()).then(|| "a blank at one end differs".into());
    }
    if expected.nfc().eq(yours.nfc()) {
        return Some("an accent is a character of its own in one of them".into());
    }
    let at = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let name = |own: Option<&char>, other: Option<&char>| {
        let (c, other) = (*own?, other.map_or(' ', char::to_ascii_lowercase));
        let (_, plain, name) = KNOWN.iter().find(|(group, _, _)| group.contains(c))?;
        let passes = plain.trim().is_empty() || plain.starts_with(other) || (*plain == "?" && "cpxyi".contains(other));
        passes.then(|| format!("{name}, U+{:04X}", c as u32))
    };
    let (wanted, own) = (a.get(at), b.get(at));
    let confused = |group: &&str| wanted.zip(own).is_some_and(|(a, b)| group.contains(*a) && group.contains(*b));
    let spelt = |c: Option<&char>| c.map(|c| format!("the {} {c}", if c.is_numeric() { "digit" } else { "letter" }));
    (name(own, wanted).map(|name| format!("yours has {name}")))
        .or_else(|| name(wanted, own).map(|name| format!("the expected text has {name}")))
        .or_else(|| {
            let is_only = a.get(at + 1..) == b.get(at + 1..) && ["0O", "1lI"].iter().any(confused);
            is_only.then(|| Some(format!("yours has {} for {}", spelt(own)?, spelt(wanted)?))).flatten()
        })
}

/// Like [`explain`], but in parentheses, and it also reports a difference of letter case. Append it to a sentence that
/// quotes both texts. It is empty if the difference is easy to see.
pub fn note(expected: &str, yours: &str) -> String {
    let case = || {
        (expected != yours && expected.to_lowercase() == yours.to_lowercase())
            .then(|| "only letter case differs".into())
    };
    case()
        .or_else(|| explain(expected.trim(), yours.trim()))
        .map_or_else(String::new, |how: String| format!(" ({how})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_hard_to_see_is_named_on_either_side() {
        assert_eq!(note("It's", "It’s"), " (yours has a curly quote, U+2019)");
        assert_eq!(note("1–9", "1-9"), " (the expected text has a long dash, U+2013)");
        assert_eq!(note("ok", "ok\u{200b}"), " (yours has an invisible character, U+200B)");
        assert_eq!(note("lab1", "labl"), " (yours has the letter l for the digit 1)");
        assert_eq!(note("a b", "a’b") + &note("yes", "no"), "");
    }
}
