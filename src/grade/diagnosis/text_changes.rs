//! Changes to string literals: to their words, as the differences in the output suggest, and to their format
//! specifiers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::trial_case::TrialCase;
use crate::grade::mutation::repairs::{Changes, FAR_FETCHED};
use crate::languages::Language;
use crate::languages::syntax::Node;
use crate::languages::syntax::mutants::TEXT;
use crate::model::results::Finding;

/// How much of a differing turn is looked at, in words.
const MOST_WORDS: usize = 200;
const MOST_DIFFERENCES: usize = 12;

/// Text that the program printed and what was expected in its place, with the token before and after. A difference that
/// expects a number is not used, so that a repair never copies an answer into the source.
#[derive(PartialEq)]
struct TextDifference {
    before: String,
    printed: String,
    wanted: String,
    after: String,
}

#[derive(Default)]
pub struct TextChanges {
    differences: Vec<TextDifference>,
    /// How many decimals the expected numbers have.
    decimals: BTreeSet<usize>,
    /// An expected number is padded with zeros.
    has_padding: bool,
    /// The lines about which the compiler warned.
    warned: BTreeSet<usize>,
}

fn words(text: &str) -> Vec<&str> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9]+(\.[0-9]+)?|[A-Za-z\u{c0}-\u{24f}]+|(?s:.)").expect("a valid pattern"));
    WORD.find_iter(text).take(MOST_WORDS).map(|word| word.as_str()).collect()
}

fn is_number(word: &&str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The words, escaped as they would be in a string literal.
fn escaped(words: &[&str]) -> String {
    words
        .concat()
        .replace('\\', "\\\\")
        .replace('\n', "\\n")
        .replace('\t', "\\t")
        .replace('"', "\\\"")
        .replace('\'', "\\'")
}

impl TextChanges {
    /// Hidden cases are not used, since students may be shown a repair.
    pub fn new(trial_cases: &[TrialCase], warnings: &[Finding]) -> Self {
        let mut found = Self { warned: warnings.iter().filter_map(|it| it.line).collect(), ..Self::default() };
        for trial_case in trial_cases.iter().filter(|trial_case| trial_case.penalty > 0 && !trial_case.case.hidden) {
            let Some((wanted, printed)) = trial_case.differing_text() else { continue };
            let (wanted, printed) = (words(&wanted), words(&printed));
            found.decimals.extend(
                wanted.iter().copied().filter(is_number).map(|number| number.split('.').nth(1).map_or(0, str::len)),
            );
            found.has_padding |= wanted.iter().any(|word| word.strip_prefix('0').is_some_and(|rest| is_number(&rest)));
            let [wanted, printed] = [wanted, printed]
                .map(|all| all.into_iter().map(|word| if is_number(&word) { "0" } else { word }).collect::<Vec<_>>());
            for op in capture_diff_slices(Algorithm::Myers, &printed, &wanted)
                .iter()
                .filter(|op| !matches!(op, DiffOp::Equal { .. }))
            {
                let (old, new) = (op.old_range(), op.new_range());
                let word = |at: Option<usize>| escaped(&Vec::from_iter(at.and_then(|at| printed.get(at).copied())));
                let (before, after) = (word(old.start.checked_sub(1)), word(Some(old.end)));
                found.add(TextDifference {
                    before,
                    printed: escaped(&printed[old]),
                    wanted: escaped(&wanted[new]),
                    after,
                });
            }
            // Several words of one line may differ.
            let lines = |all: &[&'_ str]| -> Vec<String> {
                all.split(|word| ["\n", "0"].contains(word)).map(escaped).collect()
            };
            for (printed, wanted) in
                lines(&printed).into_iter().zip(lines(&wanted)).filter(|(a, b)| a != b && !a.is_empty())
            {
                found.add(TextDifference { before: String::new(), printed, wanted, after: String::new() });
            }
        }
        found
    }

    fn add(&mut self, difference: TextDifference) {
        if self.differences.len() < MOST_DIFFERENCES
            && !difference.wanted.contains('0')
            && !self.differences.contains(&difference)
        {
            self.differences.push(difference);
        }
    }

    /// Whether the format `new` could be right in the place of `old`. A C compiler warns of one that has the wrong type.
    fn may_need(&self, string: Node, old: &str, new: &str) -> bool {
        let is_checked = matches!(string.unit.language, Language::C | Language::Cpp);
        let call = string.inside(string.kinds().calls).unwrap_or(string);
        match new {
            _ if new.contains("02") => self.has_padding,
            _ if !is_checked || self.warned.range(call.line()..=call.last_line()).next().is_some() => true,
            " %c" | "%d" => old == "%c" || new == "%d" && old.ends_with('d'),
            "%c" => old == "%d" && self.decimals.is_empty(),
            _ => new.contains('.') && old.ends_with('f'),
        }
    }

    /// Adds the changes of `node`, if it is a string literal.
    pub fn edits(&self, node: Node, changes: &mut Changes) -> Option<()> {
        static FORMAT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"%[0-9.]*l?[difgcs]|\{[^{}]*\}").expect("a valid pattern"));
        let whole = node.is_string().then(|| node.text())?;
        let open = whole.find(['"', '\''])? + 1;
        let (text, start) = (whole.get(open..whole.len() - 1)?, node.bytes().start + open);
        if text.starts_with(['"', '\'']) || text.contains('\n') {
            return None;
        }
        let mut change = |new: String, what, rarity| changes.add(start..start + text.len(), new, what, rarity);
        let formats: Vec<_> = FORMAT.find_iter(text).collect();
        let is_free =
            |at: usize| !text[..at].ends_with('\\') && formats.iter().all(|it| at <= it.start() || at >= it.end());
        let reads = node.parent().and_then(Node::previous).is_some_and(|name| name.text().ends_with("scanf"));
        for TextDifference { before, printed, wanted, after } in self.differences.iter().filter(|_| !reads) {
            let borders = |at: usize| {
                let (head, tail) = (&text[..at], &text[at + printed.len()..]);
                let follows = if before == "0" {
                    formats.iter().any(|it| it.end() == at)
                } else {
                    !before.is_empty() && head.ends_with(before)
                };
                let precedes = if after == "0" {
                    formats.iter().any(|it| it.start() == at + printed.len())
                } else {
                    !after.is_empty() && tail.starts_with(after)
                };
                let is_alone = !head.ends_with(char::is_alphabetic) && !tail.starts_with(char::is_alphabetic)
                    || head.ends_with("\\n");
                if printed.is_empty() {
                    follows && (precedes || tail.is_empty()) || precedes && head.is_empty()
                } else {
                    is_alone || follows || precedes
                }
            };
            for (at, _) in text
                .match_indices(printed.as_str())
                .filter(|(at, _)| is_free(*at) && is_free(at + printed.len()) && borders(*at))
                .take(3)
            {
                change([&text[..at], wanted, &text[at + printed.len()..]].concat(), TEXT, 0);
            }
        }
        let style = node.syntax().style();
        for old in formats.iter().map(|format| format.as_str()).collect::<BTreeSet<_>>() {
            let rounded = self.decimals.iter().take(3);
            let others: Vec<String> = match old {
                _ if old.starts_with('{') && style.formats_in_braces => {
                    let value = old[1..old.len() - 1].split(':').next().unwrap_or("");
                    rounded
                        .map(|decimals| format!("{{{value}:.{decimals}f}}"))
                        .chain([format!("{{{value}:02}}")])
                        .collect()
                }
                _ if old.starts_with('{') => Vec::new(),
                _ if reads => ["%d", "%f", "%lf", "%ld", " %c"].map(String::from).into(),
                _ if old.ends_with('s') => Vec::new(),
                _ => rounded
                    .map(|decimals| format!("%.{decimals}f"))
                    .chain(["%d", "%02d", "%ld", "%c"].map(String::from))
                    .collect(),
            };
            for new in others {
                let rarity = if self.may_need(node, old, &new) { 1 } else { FAR_FETCHED };
                change(text.replace(old, &new), "format", rarity);
            }
        }
        if reads {
            change(formats.iter().map(|format| format.as_str()).collect(), "format", 0);
            if text == "%s" {
                change(r" %[^\n]".into(), "format", 0);
            }
        } else if !style.print_ends_line && !text.ends_with("\\n") {
            change(format!("{text}\\n"), TEXT, 2);
        }
        Some(())
    }
}
