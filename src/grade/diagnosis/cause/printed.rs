//! Finds the statement that printed a wrong line, and whether the mistake is in that statement.

use std::ops::Range;

use super::condition::tests_only_input;
use super::{Failure, NOTHING, has_run};
use crate::frames::numeral;
use crate::grade::compare::QuotedLine;
use crate::grade::diagnosis::trial_case::printed;
use crate::grade::mutation::sites;
use crate::languages::syntax::flow::{binary, unbracketed};
use crate::languages::syntax::{Node, called};
use crate::model::results::Finding;
use crate::support::escape::quote;

/// Calls whose arguments are printed, or put into a text.
const PRINTERS: [&str; 8] = ["print", "println", "printf", "format", "log", "write", "puts", "putchar"];
/// What stands in a C++ output statement and prints no value.
const MANIPULATORS: [&str; 10] =
    ["cout", "endl", "fixed", "showpoint", "left", "right", "flush", "setw", "setprecision", "setfill"];

/// The statement that printed the first wrong byte of a mistake.
pub struct Printing<'a> {
    statement: Node<'a>,
    /// What it printed of that line of output, and where in that the wrong byte is.
    text: String,
    wrong: usize,
    /// All that it printed in one go, before and from that byte.
    whole: [String; 2],
}

impl<'a> Printing<'a> {
    /// The printed expression whose value is wrong. If the statement prints several, this is known only when it printed
    /// exactly one number for each.
    pub fn wrong_expression(&self) -> Option<Node<'a>> {
        let mut expressions = Vec::new();
        printed_expressions(self.statement.parts().next()?, &mut expressions);
        if expressions.len() <= 1 {
            return expressions.pop();
        }
        let among_numbers = |before: &str, rest: &str| {
            let is_within_number = before.ends_with(|c: char| c.is_ascii_digit() || c == '.');
            let index = numeral::all(before).len().checked_sub(usize::from(is_within_number))?;
            expressions
                .get(index)
                .copied()
                .filter(|_| numeral::all(&format!("{before}{rest}")).len() == expressions.len())
        };
        let (before, rest) = self.text.split_at(self.wrong);
        among_numbers(before, rest).or_else(|| among_numbers(&self.whole[0], &self.whole[1]))
    }

    /// Whether the statement's own strings hold `text`.
    fn spells(&self, text: &str) -> bool {
        self.statement.walk().any(|node| node.is(node.kinds().string_parts) && node.text().contains(text))
    }
}

/// Collects the expressions whose values `node` prints, in order: `a` and `b / 2` for `cout << a << " " << b / 2`.
fn printed_expressions<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
    let node = unbracketed(node);
    let has_text = |it: Node| it.walk().any(Node::is_string);
    let name = called(node).unwrap_or(node).text().trim_start_matches("std::");
    if node.is_string() || node.is(&["concatenated_string", "tuple"]) {
        let inner = node.parts().filter_map(|part| match part.is(&["interpolation", "template_substitution"]) {
            true => part.parts().next(),
            false => (!node.is_string()).then_some(part),
        });
        inner.for_each(|part| printed_expressions(part, found));
    } else if let Some((left, _, right)) =
        binary(node).filter(|(a, sign, b)| *sign == "<<" || ["+", "%"].contains(sign) && (has_text(*a) || has_text(*b)))
    {
        printed_expressions(left, found);
        printed_expressions(right, found);
    } else if let Some(arguments) = node.field("arguments").filter(|_| PRINTERS.contains(&name)) {
        arguments.parts().for_each(|argument| printed_expressions(argument, found));
    } else if !MANIPULATORS.contains(&name) && !node.is(&["keyword_argument", "char_literal", "character_literal"]) {
        found.push(node);
    }
}

fn without_blanks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

impl<'a> Failure<'a> {
    /// The statement that printed the line which the mistake quotes.
    pub(super) fn printing(&self) -> Option<Printing<'a>> {
        let quoted = &self.difference?.quoted;
        let line = quoted.actual.as_ref()?;
        let agreed = |other: &QuotedLine| line.text.bytes().zip(other.text.bytes()).take_while(|(a, b)| a == b).count();
        let wrong = line.wrong.first().map(|bytes| bytes.start).or(quoted.expected.as_ref().map(agreed)).unwrap_or(0);
        self.printing_of(self.find(line, self.difference?.step)? + wrong.min(line.text.len().checked_sub(1)?))
    }

    /// Whether `printing` printed all of the wrong value. Two right numbers with no blank between them look like a wrong one.
    pub(super) fn prints_whole_value(&self, printing: &Printing) -> bool {
        let line = self.difference.and_then(|it| it.quoted.actual.as_ref());
        let wrong = line.and_then(|line| line.text.get(line.wrong.first()?.clone()));
        wrong.and_then(|it| it.split_whitespace().next()).is_none_or(|value| printing.text.contains(value))
    }

    /// Where the trace printed a line of some step. `None` if it did not, since then it is not like the real run.
    fn find(&self, line: &QuotedLine, step: usize) -> Option<usize> {
        let is_whole = self.trial_case().case.is_batch() || self.trial_case().case.calls;
        let start = if is_whole { 0 } else { printed(&self.trial_case().transcript(self.trace), ..step).len() };
        let windows = self.trace.output.get(start..)?.windows(line.text.len().max(1));
        let found: Vec<usize> =
            (start..).zip(windows).filter(|(_, it)| *it == line.text.as_bytes()).map(|(at, _)| at).collect();
        let ends_line = |at: &usize| {
            let rest = self.trace.output[at + line.text.len()..].iter().find(|byte| **byte != b' ');
            rest.is_none_or(|byte| *byte == b'\n')
        };
        found.iter().copied().filter(ends_line).nth(line.repeats).or(found.first().copied())
    }

    /// The statement that printed the byte `at` of the trace.
    fn printing_of(&self, at: usize) -> Option<Printing<'a>> {
        let (site, bytes) = self.printed_by(at)?;
        let head = String::from_utf8_lossy(self.trace.output[bytes.start..at].rsplit(|byte| *byte == b'\n').next()?);
        let tail = String::from_utf8_lossy(self.trace.output.get(at..bytes.end)?.split(|byte| *byte == b'\n').next()?);
        let whole =
            [bytes.start..at, at..bytes.end].map(|part| String::from_utf8_lossy(&self.trace.output[part]).into_owned());
        let (unit, line) = sites::line_of(self.units(), site)?;
        let holds_line =
            |node: &Node| node.kind() == "expression_statement" && node.line() <= line && line <= node.last_line();
        // Skip a statement that contains others, such as a call with a callback. If several statements on the line
        // print, choose by the text in their strings.
        let is_innermost = |node: &Node| !node.walk().skip(1).any(|inner| holds_line(&inner));
        let prints = |node: &Node| node.walk().any(|it| it.is(it.kinds().calls) || it.kind() == "<<");
        let statements = unit.nodes().filter(holds_line).filter(is_innermost).filter(prints);
        let mut all: Vec<Printing> = statements
            .map(|statement| Printing {
                statement,
                text: format!("{head}{tail}"),
                wrong: head.len(),
                whole: whole.clone(),
            })
            .collect();
        let spelt = all.iter().position(|it| it.spells(it.text.trim()));
        Some(all.swap_remove(spelt.or(all.len().checked_sub(1))?))
    }

    /// The site that printed a byte, and the range of output that it printed in one go.
    fn printed_by(&self, at: usize) -> Option<(usize, Range<usize>)> {
        let prints = &self.trace.prints;
        let index = prints.iter().rposition(|(offset, _)| *offset <= at)?;
        let site = prints[index].1;
        let start = prints[..=index].iter().rev().take_while(|(_, other)| *other == site).last()?.0;
        let end =
            prints[index..].iter().find(|(_, other)| *other != site).map_or(self.trace.output.len(), |next| next.0);
        Some((site, start.min(at)..end))
    }

    /// The statement whose own text is the first difference of wording.
    pub(super) fn wrong_wording(&self) -> Option<Finding> {
        let reworded = self.trial_case().judged.wording.values().flatten().next()?;
        let text = reworded.actual.as_deref()?.trim();
        let is_new = |word: &&str| reworded.expected.as_ref().is_none_or(|expected| !expected.contains(word));
        let word = text.split(|c: char| !c.is_alphabetic()).find(is_new).filter(|word| !word.is_empty())?;
        let printing = self.printing_of(self.find(&QuotedLine::new(text), 0)? + text.find(word)?)?;
        printing.spells(word).then(|| printing.statement.finding(format!("This line prints {}.", quote(text))))
    }

    /// The statement that prints, if the mistake is in its spacing or its fixed text, or if it should not print at all.
    pub(super) fn wrong_printing(&self) -> Option<Finding> {
        let (trial_case, output) = (self.trial_case(), &self.trace.output);
        if trial_case.case.calls {
            return self.printing_for_returning();
        }
        let wanted = printed(trial_case.expected?, ..);
        let agreed = wanted.iter().zip(output).take_while(|(a, b)| a == b).count();
        if without_blanks(&wanted) == without_blanks(output) {
            let only_at_ends = wanted.trim_ascii() == output.trim_ascii();
            // On a board, a piece in the wrong place differs only in blanks too.
            let quoted = &self.difference?.quoted;
            let is_about_text = quoted.expected.is_some() || quoted.actual.is_some();
            (quoted.only_spacing || !only_at_ends && is_about_text).then_some(())?;
            // A blank that is missing was due from the statement before.
            let at = agreed.checked_sub(usize::from(!output.get(agreed).is_some_and(u8::is_ascii_whitespace)))?;
            let message = "This line prints the right things, but the spaces or line breaks around them are wrong.";
            return Some(self.printing_of(at)?.statement.finding(message));
        }
        let Some(printing) = self.printing() else { return self.surplus_printing(&wanted, agreed) };
        // A mistake in fixed words is in the statement, unless the reference prints those words in some other case.
        let quoted = &self.difference?.quoted;
        let (expected, actual) = (&quoted.expected.as_ref()?.text, &quoted.actual.as_ref()?.text);
        let is_typing_error = strsim::levenshtein(&expected.to_lowercase(), &actual.to_lowercase()) <= actual.len() / 8
            && !self.is_ever_expected(actual);
        let word = printing.text[printing.wrong..]
            .split(' ')
            .next()
            .filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        if is_typing_error && word.is_some_and(|word| !word.is_empty() && printing.spells(word)) {
            return Some(printing.statement.finding("The text in this line is not quite the one that is expected."));
        }
        self.surplus_printing(&wanted, agreed).or_else(|| self.stray_text(&printing, expected))
    }

    /// Whether the reference prints `text` in any visible case that is tried.
    fn is_ever_expected(&self, text: &str) -> bool {
        let visible = self.evidence.runner.trial_cases.iter().filter(|it| !it.case.hidden);
        visible.filter_map(|it| it.expected).any(|run| String::from_utf8_lossy(&printed(run, ..)).contains(text))
    }

    /// A statement that spells out a mark that no test expects, or a variable's name, where a figure or a number is due.
    fn stray_text(&self, printing: &Printing, expected: &str) -> Option<Finding> {
        let is_in_name = |c: char| c.is_alphanumeric();
        let rest = &printing.text[printing.wrong..];
        let first = rest.chars().next().filter(|c| c.is_ascii_graphic() && !c.is_ascii_digit())?;
        let text = if is_in_name(first) { rest.split(|c| !is_in_name(c)).next()? } else { &rest[..1] };
        let is_whole_string = printing.statement.walk().any(|it| it.is(it.kinds().string_parts) && it.text() == text);
        if expected.contains(char::is_alphabetic) || !is_whole_string || self.is_ever_expected(text) {
            return None;
        }
        let is_variable = printing.statement.unit.nodes().any(|it| it.kind() == "identifier" && it.text() == text);
        let message = match (is_in_name(first), is_variable) {
            (false, _) => format!("This line prints {}, which is in no expected output.", quote(text)),
            (true, true) => format!(
                "Between quotes, {} is only text. This line prints that, and not the variable's value.",
                quote(text)
            ),
            (true, false) => return None,
        };
        Some(printing.statement.finding(message))
    }

    /// A statement that prints a wrong answer as fixed text, such as `You earn 2 points`. The input alone chooses it,
    /// and no passing case runs it. Call this only if no condition explains the mistake.
    pub(super) fn wrong_fixed_answer(&self) -> Option<Finding> {
        let printing = self.printing().filter(|_| self.difference.is_some_and(|it| it.quoted.expected.is_some()))?;
        let word = printing.text[printing.wrong..]
            .split(' ')
            .next()
            .filter(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
        let tests: Vec<Node> = printing.statement.ancestors().filter_map(|outer| outer.field("condition")).collect();
        let is_chosen_by_input = !tests.is_empty() && tests.into_iter().all(tests_only_input);
        let is_never_right = self.passing_traces().all(|trace| !has_run(self.units(), trace, printing.statement));
        let message = format!("This line always prints {}, which is not the right answer for that input.", quote(word));
        (printing.spells(word) && is_chosen_by_input && is_never_right).then(|| printing.statement.finding(message))
    }

    /// The statement that printed the byte `at`, if the output is right without all that this statement prints.
    fn surplus_printing(&self, wanted: &[u8], at: usize) -> Option<Finding> {
        let (site, _) = self.printed_by(at)?;
        let (prints, output) = (&self.trace.prints, &self.trace.output);
        let ends = prints.iter().skip(1).map(|(start, _)| *start).chain([output.len()]);
        let others = prints.iter().zip(ends).filter(|((_, other), _)| *other != site);
        let rest: Vec<u8> = others.filter_map(|((start, _), end)| output.get(*start..end)).flatten().copied().collect();
        // If a passing case also runs this statement, the statement is right and only ran at the wrong time.
        let is_needed = self.passing_traces().any(|trace| trace.prints.iter().any(|(_, other)| *other == site));
        let printing =
            self.printing_of(at).filter(|_| !is_needed && without_blanks(&rest) == without_blanks(wanted))?;
        Some(printing.statement.finding(format!("This line prints {}, which is not asked for.", quote(&printing.text))))
    }

    /// In a call that prints its answer and returns nothing, the statement that prints.
    fn printing_for_returning(&self) -> Option<Finding> {
        let (site, result) = self.wrong_call()?;
        let returns_nothing = NOTHING.contains(&result.as_str());
        let step = self.difference?.step;
        let is_silent = self.trial_case().expected.is_some_and(|run| printed(run, step..=step).is_empty());
        let printed_last = self.trace.prints.iter().any(|(_, other)| other == site);
        let message = "This line prints the answer. To give it to the caller, use `return` in place of `print`.";
        sites::finding(self.units(), *site, message.into()).filter(|_| returns_nothing && is_silent && printed_last)
    }
}
