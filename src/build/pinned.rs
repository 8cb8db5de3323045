//! Leads a Java program's calls for the time and for random numbers to `support/FramegradePinned.java`.
//!
//! The JVM cannot take the library that pins compiled programs, so a copy of the source is changed. Lines keep their numbers.

use std::sync::LazyLock;

use regex::Regex;

use super::scan;
use crate::support::files::{File, Files};

const CLASS: &str = "framegrade.FramegradePinned";
const PATH: &str = "framegrade/FramegradePinned.java";

/// A pattern in which a space stands for any blanks, and what replaces it, with `@` for our class.
const CALLS: [(&str, &str); 10] = [
    (r"(?:System \. (currentTimeMillis|nanoTime)|Math \. (random)|UUID \. (randomUUID)) \(", "@.$1$2$3("),
    (r"(?:Thread \. (sleep)|Collections \. (shuffle)) \(", "@.$1$2("),
    (r"new\s+(?:java\.util\.)?Random \(", "new @.Dice("),
    (r"new\s+(?:java\.security\.)?SecureRandom \( \)", "new @.SecureDice()"),
    (r"(?:ThreadLocalRandom \. current|RandomGenerator \. getDefault) \( \) \.", "new @.Dice()."),
    (
        r"((?:Local|Zoned|Offset)(?:Date|Time|DateTime)|Instant|Year|YearMonth|MonthDay) \. now \( \)",
        "java.time.$1.now(@.clock())",
    ),
    (r"Clock \. system(?:UTC|DefaultZone) \( \)", "@.clock()"),
    (r"new\s+(?:java\.util\.)?Date \( \)", "new java.util.Date(@.currentTimeMillis())"),
    (r"Calendar \. getInstance \( \)", "@.calendar()"),
    (r"new\s+(?:java\.util\.)?GregorianCalendar \( \)", "@.calendar()"),
];

/// `files` with those calls replaced, and our class; `None` if there is none.
pub fn java(files: &Files) -> Option<Files> {
    static PATTERNS: LazyLock<[Regex; CALLS.len()]> = LazyLock::new(|| {
        let whole = |pattern: &str| {
            format!(r"(?-u)\b(?:java\.[a-z.]+\.)?{}", pattern.replace(' ', "[ \t]*").replace(r"\s", "[ \t]"))
        };
        CALLS.map(|(pattern, _)| Regex::new(&whole(pattern)).expect("a valid pattern"))
    });
    let mut texts: Vec<String> = files.values().map(File::text).collect();
    // The program may have a class of its own called `Random` or `Date`.
    let codes: Vec<String> = texts.iter().map(|text| scan::code(text)).collect();
    let own: Vec<&str> = codes.iter().flat_map(|code| declared(code)).collect();
    let is_own = |call: &str| scan::tokens(call).any(|(_, name)| own.contains(&name));
    let mut changed = false;
    for (pattern, (_, with)) in PATTERNS.iter().zip(CALLS) {
        for text in &mut texts {
            let code = scan::code(text);
            let calls: Vec<_> = pattern.captures_iter(&code).collect();
            for call in calls.iter().rev().filter(|call| !is_own(&call[0])) {
                let mut new = String::new();
                call.expand(&with.replace('@', CLASS), &mut new);
                text.replace_range(call.get_match().range(), &new);
                changed = true;
            }
        }
    }
    let ours = format!("package framegrade; {}", include_str!("support/FramegradePinned.java"));
    let all = files.keys().cloned().zip(texts).chain([(PATH.into(), ours)]);
    changed.then(|| all.map(|(name, text)| (name, File::new(text))).collect())
}

/// The names of the types that `code` declares.
fn declared(code: &str) -> impl Iterator<Item = &str> {
    let words = || scan::tokens(code).map(|(_, word)| word);
    let is_type = |(kind, name): &(&str, &str)| {
        ["class", "record", "interface", "enum"].contains(kind) && name.starts_with(char::is_alphabetic)
    };
    words().zip(words().skip(1)).filter(is_type).map(|(_, name)| name)
}
