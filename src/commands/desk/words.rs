//! Rewords the messages of the policy and the exports for the desk.
//!
//! Those messages are written for someone at a terminal or in an editor. They mention flags and TOML, which someone at
//! a web form cannot use.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::support::error::Error;

/// What a message may name, as a pattern, and what stands for it at the desk.
const AT_THE_DESK: [(&str, &str); 12] = [
    (r"with --column TITLE", "under “Column for the grade”"),
    (r"with --comment-column TITLE", "under “Column for the comment”"),
    (r"with --id-column TITLE", "under “Column of ids”"),
    (r"add --sheet with", "choose as the sheet"),
    (r"add --sheet FILE", "choose the LMS's sheet"),
    (r"drop --sheet, or export to an LMS, such as canvas", "choose your LMS as the format"),
    (r"`--to csv`", "the CSV"),
    (r"(?:run )?`framegrade regrade [^`]*`", "use “Grade again” on Finish"),
    (r"write an \[\[override\]\] with `add`", "add points instead"),
    (r"\[\[handed_in\]\] gives a time", "“Say when it came”, on a student's page, gives a time"),
    (r"without a \[late\] table", "until there is a deadline"),
    (r"\[late\] has no `deadline`", "late work needs a deadline"),
];

/// An error for someone at a form: its message and its help, without the line of a file that it quotes.
pub(super) fn error(error: &Error) -> String {
    let first = error.message().lines().next().unwrap_or("");
    let message = sentence(&translate(after_place(first).unwrap_or(error.message()), true));
    // Advice on how to write a line of the file is of no use at a form.
    let help = translate(error.next_step().filter(|help| !help.starts_with("correct this line")).unwrap_or(""), false);
    if help.is_empty() { message } else { format!("{message} {}", sentence(&help)) }
}

/// A warning about the policy or a remark of an export, without a file and a line.
pub(super) fn remark(remark: &str) -> String {
    sentence(&translate(after_place(remark).unwrap_or(remark), true))
}

/// Replaces flags and TOML in `text` with the names of the desk's controls. A clause that still mentions one is
/// dropped, unless it gives a whole command to type. If `is_message`, the first clause always stays, since it says what
/// is wrong.
fn translate(text: &str, is_message: bool) -> String {
    static KNOWN: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        AT_THE_DESK.iter().map(|(pattern, words)| (Regex::new(pattern).expect("a valid pattern"), *words)).collect()
    });
    static FLAG_OR_TOML: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[ `])--[a-z]|\[\[\w+\]\]|\[late\]|`[\w.]+ = ").expect("a valid pattern"));
    static TABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\[(\w+)\]\]").expect("a valid pattern"));
    let text = KNOWN.iter().fold(text.to_owned(), |text, (known, words)| known.replace_all(&text, *words).into_owned());
    let is_kept = |(at, clause): &(usize, &str)| {
        let is_whole_command = clause.contains("`framegrade ");
        is_message && *at == 0 || is_whole_command || !FLAG_OR_TOML.is_match(clause)
    };
    let kept: Vec<&str> = text.split("; ").enumerate().filter(is_kept).map(|(_, clause)| clause).collect();
    TABLE.replace_all(&kept.join("; "), |table: &Captures| noun(&table[1]).to_owned()).into_owned()
}

/// What the desk calls an entry of the policy.
fn noun(table: &str) -> &str {
    match table {
        "bank" => "comment of the bank",
        "handed_in" => "time of handing in",
        "counts" => "choice of attempt",
        "override" => "score",
        "dialect" => "way to talk to the program",
        "above_maximum" => "decision on points above the maximum",
        table => table,
    }
}

/// What follows `FILE.toml:LINE: ` in `text`.
fn after_place(text: &str) -> Option<&str> {
    let (line, rest) = text.split_once(".toml:")?.1.split_once(": ")?;
    line.parse::<usize>().is_ok().then_some(rest)
}

/// `text` with a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut rest = text.chars();
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(stop.chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_tables_become_controls_or_are_left_out() {
        let said = |message: &str, help: &str| error(&Error::input(message).help(help));
        assert_eq!(
            said("policy.toml:4: no [[bank]] has the id `x`\n4 | bank = 'x'", "write `text = \"…\"`"),
            "No comment of the bank has the id `x`."
        );
        assert_eq!(
            said("cannot tell which column", "name one with --column TITLE: \"A\", \"B\""),
            "Cannot tell which column. Name one under “Column for the grade”: \"A\", \"B\"."
        );
        assert_eq!(said("points have two decimals", "correct this line; use quotes"), "Points have two decimals.");
        assert_eq!(remark("no late days are spent; add --course FILE"), "No late days are spent.");
    }
}
