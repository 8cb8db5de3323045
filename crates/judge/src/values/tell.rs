//! The last stage: puts the verdicts on one case into words for the student, and into questions for the instructor.

use std::collections::HashSet;

use super::read::{Line, Run};
use super::reference::Reference;
use super::rule::Rule;
use super::template::hash;
use super::verdict::{Fault, Verdict};
use super::{Reworded, game, wording};
use crate::compare::{Degree, Difference, Quoted, QuotedLine, quote_typed};
use crate::frames::tokens::gist;
use crate::model::assignment::{Assignment, Leniency};
use crate::model::results::{Answers, Question};
use crate::support::escape::{self, count, quote};
use crate::support::files::Key;
use crate::support::lookalike;

/// The longest label, in words, by which a result is named.
const LONGEST_NAME: usize = 6;
/// How far back a prompt is sought that a program returns to.
const MOST_STEPS_BACK: usize = 10;

/// What the results of one case show.
#[derive(Debug, Clone, Default)]
pub struct Judged {
    pub losses: Vec<Loss>,
    /// Every question that the case raises, with its answer if it has one.
    pub questions: Vec<Question>,
    pub wording: Vec<Reworded>,
}

/// One result that does not earn its share of a case.
#[derive(Debug, Clone)]
pub struct Loss {
    /// What it costs, as a share of the case.
    pub share: f64,
    pub rule: Rule,
    /// The same for this result in every case.
    pub topic: u64,
    /// The reference's label for it, such as `Volume`.
    pub name: Option<String>,
    pub difference: Difference,
    /// Its line in the reference's run, by which the first of several losses in one step is found.
    pub line: usize,
    /// What the program did there, for the mistake's signature. It holds no feedback text.
    pub way: String,
    /// The points are only withheld until the instructor answers a question.
    pub is_open: bool,
    /// The program crashed or was stopped in the step that shows it, and the reference did not.
    pub ends_in_crash: bool,
}

impl Judged {
    /// The share of the case that is lost or withheld.
    pub fn lost(&self) -> f64 {
        self.losses.iter().map(|loss| loss.share).sum()
    }
}

pub(super) struct Teller<'a> {
    pub assignment: &'a Assignment,
    pub reference: &'a Reference,
    pub expected: &'a Run,
    pub actual: &'a Run,
    /// The lines of `expected` that the program may leave out.
    pub excused: &'a [usize],
    pub leniency: &'a Leniency<'a>,
    pub answers: Option<&'a Answers>,
}

/// What a student is told of one fault: a clause that follows "After `3`, ", and the lines of its step that it quotes.
struct Told<'a> {
    step: usize,
    clause: String,
    expected: Option<&'a Line>,
    actual: Option<&'a Line>,
}

fn joined(run: &Run, lines: &[usize], part: impl Fn(&Line) -> String) -> String {
    lines.iter().map(|line| part(&run.lines[*line])).collect::<Vec<_>>().join(" / ")
}

impl Teller<'_> {
    pub fn tell(&self, verdicts: &[Verdict], looks_at: &dyn Fn(usize) -> bool) -> Judged {
        let mut judged = Judged::default();
        for verdict in verdicts {
            let (mut certain, mut open, mut accepted) = (None, None, 0);
            // A line may hold thousands of faulty values, which all raise one question.
            for alike in verdict.faults.chunk_by(|a, b| a == b) {
                let fault = &alike[0];
                let question = fault.rule.asks().then(|| self.question(verdict, fault));
                let answer = question.as_ref().map_or(Some(false), |question| question.same);
                accepted += if answer == Some(true) { alike.len() } else { 0 };
                certain = certain.or((answer == Some(false)).then_some(fault));
                open = open.or(answer.is_none().then_some(fault));
                judged.questions.extend(question.filter(|new| judged.questions.iter().all(|old| old.id != new.id)));
            }
            if let Some(fault) = certain.or(open) {
                let share = (1.0 - verdict.earned(accepted)) / verdicts.len() as f64;
                judged.losses.push(self.loss(verdict, fault, share, certain.is_none()));
            }
        }
        judged.losses.sort_by_key(|loss| (loss.is_open, loss.difference.step));
        // Wording is compared only before the first wrong step, since later differences may come from the mistake. A
        // fault that only raises a question does not stop the comparison.
        let faults = verdicts.iter().flat_map(|verdict| &verdict.faults);
        let first_wrong = faults.clone().filter(|fault| !fault.rule.asks()).map(|fault| fault.step).min();
        // The comparison also stops at an earlier crash, which may be why a prompt is missing.
        let crashed_at = self.actual.crash.is_some().then_some(self.actual.last_step);
        let first_wrong = first_wrong.map(|step| step.min(crashed_at.unwrap_or(step)));
        let is_sound = |step: usize| looks_at(step) && first_wrong.is_none_or(|wrong| step < wrong);
        let has_prompts = self.assignment.prompts.unwrap_or(self.assignment.dialogue.is_none());
        let Self { reference, expected, actual, excused, leniency, .. } = self;
        judged.wording = wording::differences(reference, expected, actual, excused, leniency, has_prompts, &is_sound);
        if let Some(question) = judged.questions.first().filter(|_| judged.wording.is_empty()) {
            let (expected, actual) = (Some(question.expected.clone()), Some(question.printed.clone()));
            judged.wording.push(Reworded {
                expected,
                actual: actual.filter(|it| !it.is_empty()),
                key: question.id.clone(),
            });
        }
        judged
    }

    fn loss(&self, verdict: &Verdict, fault: &Fault, share: f64, is_open: bool) -> Loss {
        let wanted = fault.expected.first().map(|line| &self.expected.lines[*line]);
        let printed = fault.actual.first().map(|line| &self.actual.lines[*line]).or_else(|| self.in_place_of(wanted?));
        let step = fault.step.min(self.actual.last_step);
        let crash = self.actual.crash.as_ref().filter(|_| self.expected.crash.is_none());
        let is_missing = matches!(fault.rule, Rule::MissingValue | Rule::MissingMessage);
        let is_cut_short = crash.is_some() && is_missing && self.actual.last_step <= fault.step;
        let rule = if is_cut_short { Rule::Crash } else { fault.rule };
        let at_end = |clause| Told { step: self.actual.last_step, clause, expected: None, actual: None };
        let (told, way) = match (fault.rule, crash) {
            (Rule::Crash, Some(crash)) => {
                (at_end(format!("your output is right, but then your program {crash}")), "crash".into())
            }
            (Rule::WrongEnding | Rule::CannotBeQuit, _) => (self.wrong_ending(), self.how_it_ended().into()),
            (Rule::NoWork, _) => {
                let what = "your output is right, but it earns nothing yet, since the other tests show that your \
                            program does not work the answer out";
                (at_end(what.into()), "silent".into())
            }
            _ => {
                let told = match crash {
                    Some(crash) if is_cut_short => at_end(format!("your program {crash}")),
                    _ => {
                        let printed =
                            printed.filter(|line| fault.rule != Rule::MissingValue || self.stands_for_result(line));
                        self.first_wrong_step(verdict, fault, wanted, printed)
                    }
                };
                (told, printed.map(|line| line.text.split_whitespace().collect::<String>()).unwrap_or_default())
            }
        };
        let then = crash.filter(|_| rule != Rule::Crash && told.step == self.actual.last_step);
        let ends_in_crash = rule == Rule::Crash || then.is_some();
        let then = then.map(|crash| format!(" Then it {crash}.")).unwrap_or_default();
        let degree = if fault.rule == Rule::Crash { Degree::Near } else { Degree::Wrong };
        let words = format!("{}, {}.{then}", self.when(told.step), told.clause);
        let quoted = Quoted::new(
            told.expected.map(|line| quoted_line(self.expected, line, told.actual)),
            told.actual.map(|line| quoted_line(self.actual, line, told.expected)),
        );
        Loss {
            share,
            rule,
            topic: if rule == Rule::Crash { hash(rule.name()) } else { verdict.topic },
            name: wanted.and_then(|line| name(line, verdict.topic)),
            difference: Difference::new(degree, told.step, words).quoting(quoted),
            line: fault.expected.first().copied().unwrap_or(usize::MAX),
            way: format!("{step} {way}"),
            is_open,
            ends_in_crash,
        }
    }

    /// Whether the program printed `line` in place of a result that is missing. A line that gives another result
    /// rightly, such as `Subtotal: 150` where the tax is missing, does not. Nor does a heading among other lines.
    fn stands_for_result(&self, line: &Line) -> bool {
        let results = self.expected.lines[self.expected.in_step(line.step)].iter().flat_map(|it| &it.values);
        let results: Vec<_> =
            results.filter(|it| self.reference.is_result(it)).filter_map(|it| it.number.as_ref()).collect();
        let mut numbers = line.values.iter().filter_map(|value| value.number.as_ref()).peekable();
        if numbers.peek().is_none() {
            return self.actual.lines[self.actual.in_step(line.step)].iter().filter(|it| it.is_reply()).count() == 1;
        }
        numbers.any(|number| results.iter().all(|result| result.exact != number.exact))
    }

    /// Tells a fault at the first step that shows it, and quotes only lines of that step.
    fn first_wrong_step<'s>(
        &'s self,
        verdict: &Verdict,
        fault: &Fault,
        wanted: Option<&'s Line>,
        printed: Option<&'s Line>,
    ) -> Told<'s> {
        let step = printed.or(wanted).map_or(fault.step, |line| line.step);
        if let Some(turn) = (1..step.min(self.actual.last_step + 1)).find_map(|step| self.wrong_turn(step)) {
            return turn;
        }
        match (wanted, printed) {
            _ if step > self.actual.last_step => self.wrong_ending(),
            (Some(a), Some(b)) if a.step != b.step => {
                let values = a.values.iter().filter(|value| value.group == verdict.topic).map(|value| a.text_of(value));
                let values = escape::line(&escape::shorten(&values.collect::<Vec<_>>().join(", "), escape::QUOTED));
                let right = match fault.rule {
                    Rule::WrongValue if !values.is_empty() => format!("but the result should be `{values}`"),
                    _ => "which is not right here".into(),
                };
                let clause = format!("your program printed {}, {right}", quote(&b.text));
                Told { step, clause, expected: None, actual: printed }
            }
            _ => self.in_one_step(step, fault, wanted, printed),
        }
    }

    /// Describes a step in which the program replies and returns to an earlier prompt, while the reference only asks a
    /// new question. For example, after `pen` the reference asks `How many:`, but the program prints `No such item.`
    /// and its menu. All later differences follow from that step.
    fn wrong_turn(&self, step: usize) -> Option<Told<'_>> {
        let (due, asked) = (self.expected.prompt(step)?, self.actual.prompt(step)?);
        let reply = self.actual.lines[self.actual.in_step(step)].iter().find(|line| line.is_reply())?;
        let only_asks = !self.expected.lines[self.expected.in_step(step)].iter().any(Line::is_reply);
        let goes_back = (step.saturating_sub(MOST_STEPS_BACK)..step).any(|earlier| {
            self.actual.prompt(earlier).is_some_and(|prompt| prompt.text == asked.text)
                && self.expected.prompt(earlier).is_some_and(|prompt| prompt.shape != due.shape)
        });
        let clause =
            format!("expected the question {}, but your program printed {}", quote(&due.text), quote(&reply.text));
        (only_asks && goes_back).then_some(Told { step, clause, expected: Some(due), actual: Some(reply) })
    }

    /// What the program printed in place of a line, if each of the two has only one line there that the other lacks.
    fn in_place_of(&self, wanted: &Line) -> Option<&Line> {
        fn lone<'r>(run: &'r Run, other: &Run, step: usize) -> Option<&'r Line> {
            let theirs: HashSet<&str> = other.lines[other.in_step(step)].iter().map(|line| &*line.text).collect();
            let mut own = run.lines[run.in_step(step)].iter().filter(|it| it.is_reply() && !theirs.contains(&*it.text));
            own.next().filter(|_| own.next().is_none())
        }
        lone(self.expected, self.actual, wanted.step).filter(|line| line.text == wanted.text)?;
        lone(self.actual, self.expected, wanted.step)
    }

    fn how_it_ended(&self) -> &'static str {
        if self.actual.waits { "asked for more input" } else { "ended" }
    }

    fn wrong_ending(&self) -> Told<'_> {
        let step = self.actual.last_step;
        let reads_on =
            self.actual.unread > self.expected.unread || self.expected.waits || step < self.expected.last_step;
        let prompt = self.expected.prompt(step).filter(|_| reads_on);
        let should = match prompt {
            Some(prompt) => format!("asked {}", quote(&prompt.text)),
            None if reads_on => "read on".into(),
            None => "ended there".into(),
        };
        let clause = format!("your program {}. It should have {should}", self.how_it_ended());
        Told { step, clause, expected: prompt, actual: None }
    }

    /// "At the start", or "After `3`, `4`": what was typed since the reference last replied.
    fn when(&self, step: usize) -> String {
        let mut before = self.expected.lines.iter().rev().filter(|line| line.step < step && !line.is_prompt);
        let since = before.find(|line| self.reference.decides(line)).map_or(0, |line| line.step);
        let script = self.assignment.cases.get(&self.expected.case).map_or(0, |case| case.script.len());
        // A blank at either end of a line could not be seen otherwise.
        let visible = |line: &String| {
            let (leading, rest) = (line.len() - line.trim_start_matches(' ').len(), line.trim_start_matches(' '));
            let inner = rest.trim_end_matches(' ');
            format!("{}{inner}{}", "␣".repeat(leading), "␣".repeat(rest.len() - inner.len()))
        };
        let typed: Vec<String> =
            self.expected.typed.iter().take(step.min(script) + 1).skip(since + 1).map(visible).collect();
        match (typed.is_empty(), step) {
            (true, 0) => "At the start".into(),
            (true, _) => "At the end of the input".into(),
            _ => format!("After {}", quote_typed(&typed)),
        }
    }

    /// Tells a fault whose lines both stand in `step`.
    fn in_one_step<'s>(
        &'s self,
        step: usize,
        fault: &Fault,
        wanted: Option<&'s Line>,
        printed: Option<&'s Line>,
    ) -> Told<'s> {
        let (mut expected, mut actual) = (wanted, printed);
        let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
        let clause = match (wanted, printed) {
            (Some(a), Some(b)) if a.is_figure && a.text.trim() == b.text.trim() && indent(a) != indent(b) => {
                let (row, wanted) = (quote(&a.text), count(indent(a), "space"));
                format!("the line {row} should start after {wanted}, but yours starts after {}", indent(b))
            }
            (Some(a), Some(b)) if fault.rule == Rule::ResultAfterRefusal => {
                format!("expected {} and no result, but your program also printed {}", quote(&a.text), quote(&b.text))
            }
            (Some(a), Some(b)) if a.text.trim() == b.text.trim() => {
                format!("your program printed {} in the wrong place", quote(&b.text))
            }
            (Some(a), Some(b))
                if fault.rule != Rule::ExtraValue || a.values.len() > 1 && b.values.len() > a.values.len() =>
            {
                let note = lookalike::note(&a.text, &b.text);
                format!("expected {}, but your program printed {}{note}", quote(&a.text), quote(&b.text))
            }
            (_, Some(b)) => {
                expected = None;
                format!("your program should not have printed {}", quote(&b.text))
            }
            (Some(a), None) => {
                let replies = self.actual.lines[self.actual.in_step(step)].iter().any(|line| !line.is_prompt);
                actual = self.actual.prompt(step).filter(|_| !replies);
                let did = match actual {
                    Some(prompt) => format!("only asked {}", quote(&prompt.text)),
                    None if replies => "printed no such line".into(),
                    None => "printed nothing".into(),
                };
                format!("expected {}, but your program {did}", quote(&a.text))
            }
            (None, None) => "your program printed something else".into(),
        };
        Told { step, clause, expected, actual }
    }

    /// One row of a question. It is the same for all who print these words, whatever the values and marks among them.
    fn question(&self, verdict: &Verdict, fault: &Fault) -> Question {
        // Bare values are asked about together with the heading that labels them.
        let has_heading = |line: &Line| line.words.is_empty() && line.values.iter().any(|it| !it.label.is_empty());
        let first = fault
            .actual
            .first()
            .filter(|line| fault.rule == Rule::UnknownLabels && has_heading(&self.actual.lines[**line]));
        let own: Vec<usize> =
            first.and_then(|line| line.checked_sub(1)).into_iter().chain(fault.actual.clone()).collect();
        let words = |line: &Line| gist(&line.wording());
        let text = |line: &Line| escape::line(&escape::shorten(line.text.trim(), 200));
        // A value too many is quoted beside the right one, or it would seem to stand in its place.
        let mut quoted = own.clone();
        if let (Rule::ExtraOutput, Some(wanted)) = (fault.rule, fault.expected.first()) {
            let wanted = &self.expected.lines[*wanted];
            let is_right = |line: &Line| {
                let has = |text: &str| line.values.iter().any(|value| line.text_of(value) == text);
                !wanted.values.is_empty() && wanted.values.iter().all(|value| has(wanted.text_of(value)))
            };
            quoted.extend(self.actual.in_step(fault.step).find(|line| is_right(&self.actual.lines[*line])));
            quoted.sort_unstable();
            quoted.dedup();
        }
        let (expected, printed) = match fault.rule {
            Rule::CannotBeQuit => ("(the program ends)".into(), "(it starts over, and offers no way to quit)".into()),
            _ => (joined(self.expected, &fault.expected, text), joined(self.actual, &quoted, text)),
        };
        let option =
            fault.expected.first().and_then(|line| game::option_in(&self.expected.lines[*line], verdict.topic));
        let row = match (fault.rule, &verdict.example) {
            // A picture is accepted for one option, and not for the others.
            _ if let Some(option) = option => Key::default().part(option).part(&printed),
            (Rule::CannotBeQuit, _) => Key::default().part(fault.rule.name()),
            // Here the number is what is asked about, and one example stands for all the cases.
            (Rule::NearValue, Some(example)) => Key::default().part(example),
            _ => Key::default().part(joined(self.expected, &fault.expected, words)).part(joined(
                self.actual,
                &own,
                words,
            )),
        };
        let id = row.finish()[..10].to_owned();
        let choice = match fault.rule {
            Rule::UnknownMessage => self.reference.first_message(verdict.topic),
            rule => rule.name().to_owned(),
        };
        Question {
            same: self.answers.and_then(|answers| answers.get(&id)).copied(),
            id,
            choice: Key::default().part(choice).finish()[..10].to_owned(),
            expected,
            printed,
            hidden: self.assignment.is_hidden(&self.expected.case),
        }
    }
}

/// A `line` of `run` as a sentence quotes it. Its values are marked as wrong unless the `other` side's line has them too.
fn quoted_line(run: &Run, line: &Line, other: Option<&Line>) -> QuotedLine {
    let earlier = run.lines[run.in_step(line.step)].iter().take_while(|it| !std::ptr::eq(*it, line));
    let mut quoted = QuotedLine::after(&line.text, earlier.map(|it| it.text.as_str()));
    let Some(other) = other.filter(|_| !line.is_figure) else { return quoted };
    let indent = line.text.len() - line.text.trim_start().len();
    let is_shared = |text: &str| other.values.iter().any(|value| other.text_of(value) == text);
    let wrong = line.values.iter().filter(|value| value.range.start >= indent && !is_shared(line.text_of(value)));
    quoted.wrong =
        wrong.map(|value| value.range.start - indent..(value.range.end - indent).min(quoted.text.len())).collect();
    quoted
}

/// The words before a result, if they are few: `Volume` of `Volume: 8`.
fn name(line: &Line, group: u64) -> Option<String> {
    let at = line.values.iter().position(|value| value.group == group)?;
    let start = at.checked_sub(1).map_or(0, |before| line.values[before].range.end);
    let lead = line.text[start..line.values[at].range.start].trim_end_matches([' ', '$', '[', '(']);
    let name = lead.strip_suffix([':', '=']).or(lead.strip_suffix(" is"))?.trim_matches(|c: char| !c.is_alphanumeric());
    (name.contains(char::is_alphabetic) && name.split_whitespace().count() <= LONGEST_NAME).then(|| name.to_owned())
}
