//! Puts the verdict on one case into words for the student, and its doubts into questions for the instructor.

use super::page::{Line, Page, Role};
use super::{Fault, Reworded, Verdict, wording};
use crate::compare::{Degree, Difference};
use crate::model::assignment::{Assignment, Leniency};
use crate::model::results::Question;
use crate::support::escape::{self, count, quote};
use crate::support::files::Key;
use crate::support::lookalike;

/// What the values of one case show.
#[derive(Debug, Clone, Default)]
pub struct Judged {
    /// How the case fails, and what the program did there in none of our words.
    pub failure: Option<(Difference, String)>,
    /// The case passes if the answer to all of these is "the same".
    pub questions: Vec<Question>,
    pub wording: Vec<Reworded>,
    /// It fails even if it is the reference's to the letter: that prints no answer here, and this program never does.
    pub is_by_chance: bool,
}

pub(super) struct Telling<'a> {
    pub assignment: &'a Assignment,
    pub expected: &'a Page,
    pub actual: &'a Page,
    pub leniency: &'a Leniency<'a>,
}

fn joined(page: &Page, lines: &[usize], part: fn(&Line) -> String) -> String {
    lines.iter().map(|line| part(&page.lines[*line])).collect::<Vec<_>>().join(" / ")
}

impl Telling<'_> {
    pub fn tell(&self, verdict: Verdict, reads_alike: bool, never_answers: bool) -> Judged {
        let last = self
            .actual
            .lines
            .last()
            .map_or(0, |line| line.step)
            .max(self.actual.typed.len().saturating_sub(self.actual.unread + 1));
        let crash = self.actual.crash.as_ref().filter(|_| self.expected.crash.is_none());
        let failed = |degree, step, what: String, way: String| {
            let words = format!("{}, {what}.", self.when(step));
            let difference = Difference { degree, step, expected: None, actual: None, words };
            Judged { failure: Some((difference, format!("{step} {way}"))), ..Judged::default() }
        };
        let doubts = match verdict {
            Verdict::Wrong(fault) => {
                let (step, what, way) = self.fault(fault, last);
                let then = crash.map_or_else(String::new, |crash| format!(". Then it {crash}"));
                return failed(Degree::Wrong, step, what + &then, way);
            }
            _ if !reads_alike => {
                let waits = if self.actual.waits { "asked for more input" } else { "ended" };
                let should = match self.actual.unread > self.expected.unread || self.expected.waits {
                    true => self
                        .expected
                        .prompt(last)
                        .map_or("read on".into(), |line| format!("asked {}", quote(&line.text))),
                    false => "ended there".into(),
                };
                let did = crash.map_or(waits, String::as_str);
                return failed(
                    Degree::Wrong,
                    last,
                    format!("your program {did}. It should have {should}"),
                    waits.into(),
                );
            }
            _ if never_answers => {
                let what = "no answer is expected, but that earns nothing while your program gives none in any case";
                return Judged { is_by_chance: true, ..failed(Degree::Wrong, last, what.into(), "silent".into()) };
            }
            Verdict::Unsure(doubts) => doubts,
            Verdict::Right => Vec::new(),
        };
        let questions: Vec<Question> = doubts.iter().map(|(wanted, printed)| self.question(wanted, printed)).collect();
        let mut judged = match (crash, questions.first().zip(doubts.first())) {
            (Some(crash), _) if questions.is_empty() => {
                let shows_answer =
                    self.expected.lines.iter().any(|line| line.has_answer() || line.role == Role::Message);
                let (degree, what) = if shows_answer {
                    (Degree::Near, "your output is right, but then your program")
                } else {
                    (Degree::Wrong, "your program")
                };
                failed(degree, last, format!("{what} {crash}"), "crash".into())
            }
            (Some(crash), _) => failed(Degree::Wrong, last, format!("your program {crash}"), "crash".into()),
            (None, Some((question, (_, printed)))) => {
                let step = printed.first().map_or(last, |line| self.actual.lines[*line].step);
                let what =
                    format!("expected {}, but your program printed {}", question.quoted(), quote(&question.printed));
                Judged { questions: questions.clone(), ..failed(Degree::Wrong, step, what, question.id.clone()) }
            }
            (None, None) => Judged::default(),
        };
        judged.wording =
            wording::differences(self.expected, self.actual, self.leniency, self.assignment.prompts != Some(false));
        if self.actual.dies_at_end_of_input {
            let (expected, actual) =
                (Some("(stops at the end of its input)".into()), Some("(fails at the end of its input)".into()));
            judged.wording.push(Reworded { expected, actual, key: "end".into() });
        }
        judged
    }

    /// "At the start", or "After `3`, `4`": what was typed since the reference last showed an answer.
    fn when(&self, step: usize) -> String {
        let shown = self
            .expected
            .lines
            .iter()
            .rev()
            .find(|line| line.step < step && (line.has_answer() || line.role == Role::Message));
        let typed = self.expected.typed.iter().take(step + 1).skip(shown.map_or(0, |line| line.step) + 1);
        let script = self.assignment.cases.get(&self.expected.case).map_or(0, |case| case.script.len());
        let typed: Vec<String> = typed
            .take(script.saturating_sub(shown.map_or(0, |line| line.step)))
            .map(|line| if line.trim() == line { line.clone() } else { line.replace(' ', "␣") })
            .collect();
        match (typed.is_empty(), step) {
            (true, 0) => "At the start".into(),
            (true, _) => "At the end of the input".into(),
            _ => format!("After {}", crate::compare::quote_typed(&typed)),
        }
    }

    fn fault(&self, fault: Fault, last: usize) -> (usize, String, String) {
        let wanted = fault.expected.map(|line| &self.expected.lines[line]);
        let instead = || {
            let lines = self.actual.at(wanted?.at).iter().filter(|line| !line.is_prompt());
            let own: Vec<&Line> = lines
                .filter(|line| self.expected.at(line.at).iter().all(|it| it.text.trim() != line.text.trim()))
                .collect();
            own.iter().find(|line| !line.middle.is_empty()).or(own.first()).copied()
        };
        let printed = fault
            .actual
            .map(|line| &self.actual.lines[line])
            .filter(|it| wanted.is_none_or(|wanted| it.at <= wanted.at))
            .or_else(instead);
        let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
        let what = match (wanted, printed) {
            (Some(a), Some(b)) if a.text.trim() == b.text.trim() && indent(a) != indent(b) => {
                format!(
                    "the line {} should start after {}, but yours starts after {}",
                    quote(&a.text),
                    count(indent(a), "space"),
                    indent(b)
                )
            }
            (Some(a), Some(b)) => format!(
                "expected {}, but your program printed {}{}",
                quote(&a.text),
                quote(&b.text),
                lookalike::note(&a.text, &b.text)
            ),
            (Some(a), None) => {
                let more = self.actual.at(a.at).iter().any(|line| !line.is_prompt());
                format!(
                    "expected {}, but your program printed {}",
                    quote(&a.text),
                    if more { "no such line" } else { "nothing" }
                )
            }
            (None, Some(b)) => match self
                .expected
                .at(b.at)
                .iter()
                .find(|it| it.shape == b.shape && it.text != b.text && it.values.len() != b.values.len())
            {
                Some(a) => format!("expected {}, but your program printed {}", quote(&a.text), quote(&b.text)),
                None => format!("your program should not have printed {}", quote(&b.text)),
            },
            (None, None) => "your program printed something else".into(),
        };
        let step = wanted.or(printed).map_or(last, |line| line.step).min(last);
        (step, what, printed.map(|line| line.text.split_whitespace().collect()).unwrap_or_default())
    }

    /// The same question for all who print these words, whatever the values and marks among them.
    fn question(&self, wanted: &[usize], printed: &[usize]) -> Question {
        let words = |line: &Line| crate::frames::tokens::gist(&line.wording());
        let text = |line: &Line| escape::line(&escape::shorten(line.text.trim(), 200));
        let key = Key::default().part(joined(self.expected, wanted, words)).part(joined(self.actual, printed, words));
        Question {
            id: key.finish()[..10].to_owned(),
            expected: joined(self.expected, wanted, text),
            printed: joined(self.actual, printed, text),
            hidden: self.assignment.is_hidden(&self.expected.case),
            same: None,
        }
    }
}
