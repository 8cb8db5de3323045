//! Makes transcripts of expected outputs, for which there may be no program.

use std::sync::LazyLock;

use regex::Regex;

use super::Test;
use crate::frames::prompts::is_request;
use crate::load::cases::is_long;
use crate::model::transcript::{CallResult, Transcript};

/// The start of a line, up to a mark at which a prompt may end.
static ASKING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[^\n]{1,200}?(?:[:?>](?: +|\n|$)|\n)").expect("it is valid"));
static CALL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[A-Za-z_][\w.]{2,}\(.*\)$").expect("it is valid"));
/// A piece of a Python literal: a text, a mark, or a number or word.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|,\s*[)\]}]|[\[\](){},:]|[^\s\[\](){},:]+"#).expect("it is valid")
});

/// Whether a test is a call, such as `half(7)`, and a literal that it returns.
pub fn is_call(input: &str, expected: &str) -> bool {
    let is_literal =
        |piece: &str| !piece.starts_with(char::is_alphabetic) || ["True", "False", "None", "set"].contains(&piece);
    CALL.is_match(input.trim())
        && expected.trim().lines().count() == 1
        && PIECE.find_iter(expected).all(|piece| is_literal(piece.as_str()))
}

/// A literal as a driver would write it.
fn value(literal: &str) -> String {
    let piece = |piece: &str| match piece.as_bytes() {
        [b'\'', _, ..] => format!("\"{}\"", piece[1..piece.len() - 1].replace("\\'", "'").replace('"', "\\\"")),
        [b',' | b':'] => format!("{piece} "),
        [b',', ..] => piece[1..].trim().into(),
        _ => piece.into(),
    };
    PIECE.find_iter(literal).map(|found| piece(found.as_str())).collect()
}

/// Finds the prompts in expected outputs, which often include those of the course's solution. Text counts as a prompt
/// only if it occurs in every output.
pub struct Prompts<'a>(Vec<&'a str>);

impl<'a> Prompts<'a> {
    pub fn of(tests: &'a [Test]) -> Self {
        let has_output = |test: &&Test| {
            !test.calls && !test.settings.contains_key("includes") && !test.settings.contains_key("matches")
        };
        Self(tests.iter().filter(has_output).filter_map(|test| test.expected.as_deref()).collect())
    }

    /// The prompt at the start of `rest`, if there is one. The first prompt of an output may be a plain label such as
    /// `Name: `. That is not so for `min: 1` followed by `max: 2`, where the labels tell the values apart.
    fn at_start<'t>(&self, rest: &'t str, is_first: bool) -> Option<&'t str> {
        let prompt = ASKING.find(rest)?.as_str();
        let after = &rest[prompt.len()..];
        let labels = is_first
            && self.0.len() > 1
            && prompt.ends_with(": ")
            && (after.trim_end().lines().nth(1).is_none() || after.starts_with(char::is_alphabetic));
        let is_everywhere =
            || self.0.iter().all(|output| if labels { output.starts_with(prompt) } else { output.contains(prompt) });
        ((labels || is_request(prompt)) && !after.trim().is_empty() && is_everywhere()).then_some(prompt)
    }

    /// The run of a program that prints what the test expects, and waits at each prompt.
    pub fn transcript(&self, test: &Test) -> Option<Transcript> {
        let expected = test.expected.as_deref()?;
        let is_long = is_long(test.input.as_bytes());
        let script: Vec<String> = test
            .input
            .lines()
            .filter(|_| !is_long)
            .map(|line| if test.calls { line.trim() } else { line }.into())
            .collect();
        if test.calls {
            let mut run = Transcript::of_output(&[test.input.trim().into()], Vec::new());
            run.turns.pop();
            run.turns[1].result = Some(CallResult::Returned(value(expected)));
            return Some(run);
        }
        let (mut turns, mut start, mut at) = (Vec::new(), 0, 0);
        while at < expected.len() && turns.len() < script.len() + usize::from(!is_long) {
            match self.at_start(&expected[at..], at == 0) {
                Some(prompt) => {
                    at += prompt.len();
                    turns.push(&expected[std::mem::replace(&mut start, at)..at]);
                }
                None => at = expected[at..].find('\n').map_or(expected.len(), |end| at + end + 1),
            }
        }
        let mut run = Transcript::of_output(&script, expected[start..].into());
        run.turns.iter_mut().zip(turns).for_each(|(turn, output)| turn.output = output.into());
        Some(run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_asks_in_every_output_is_a_prompt() {
        let turns = |outputs: [&str; 2]| {
            let tests =
                outputs.map(|output| Test { input: "1\n2\n".into(), expected: Some(output.into()), ..Test::default() });
            let run = Prompts::of(&tests).transcript(&tests[0]).unwrap();
            run.turns.into_iter().map(|turn| String::from_utf8(turn.output).unwrap()).collect::<Vec<_>>().join("|")
        };
        assert_eq!(
            turns(["Enter a: Enter b: Sum: 3\n", "Enter a: Enter b: Sum: 4\n"]),
            "Enter a: |Enter b: ||Sum: 3\n"
        );
        assert_eq!(turns(["Hi\nHow many? 3\n", "Hi\nHow many? 4\n"]), "Hi\nHow many? |||3\n");
        assert_eq!(turns(["min: 1\nmax: 2\n", "min: 0\nmax: 5\n"]), "|||min: 1\nmax: 2\n");
        assert_eq!(turns(["Why? Because\n", "No\n"]), "|||Why? Because\n");
    }

    #[test]
    fn a_literal_is_written_as_a_driver_would() {
        assert_eq!(value("[(1,), {'a, \"b':2}]\n"), r#"[(1), {"a, \"b": 2}]"#);
        assert!(is_call("half(7)\n", "3.5\n") && !is_call("max(1, 2)", "balanced"));
    }
}
