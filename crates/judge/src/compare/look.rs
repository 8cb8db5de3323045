//! Checks one criterion on one run, by comparing that run with one accepted run.

use super::text::Description;
use super::{Quoted, Reading, grids, meaning, messages, turns};
use crate::frames::Step;
use crate::model::assignment::{Assignment, Case, Check, Criterion, Leniency};
use crate::model::transcript::Ending;
use crate::support::escape;

/// How far off a run is, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    /// A near miss in wording.
    Near,
    /// The program never produced what the criterion compares. For example, it ended early or showed no grid.
    Unseen,
    Wrong,
}

/// How a run fails a criterion.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub degree: Degree,
    pub step: usize,
    /// The frames of that step that show it, by their index.
    pub expected: Option<usize>,
    pub actual: Option<usize>,
    /// A sentence for the student.
    pub words: String,
    /// The lines of that step that the sentence quotes.
    pub quoted: Quoted,
    /// The heading of the mistake, such as "`search` returns nothing". Cases without a title of their own are reported
    /// as one mistake if they have the same heading.
    pub heading: Option<String>,
}

impl Difference {
    pub fn new(degree: Degree, step: usize, words: String) -> Self {
        Self { degree, step, expected: None, actual: None, words, quoted: Quoted::default(), heading: None }
    }

    pub fn quoting(self, quoted: Quoted) -> Self {
        Self { quoted, ..self }
    }

    /// Points at the frames that show it.
    pub fn between(self, expected: Option<usize>, actual: Option<usize>) -> Self {
        Self { expected, actual, ..self }
    }

    /// A copy of the difference for display. The index of the expected frame is kept only if the difference was found
    /// against the same accepted run that is displayed.
    pub(super) fn seen_from(&self, same_accepted_run: bool) -> Self {
        self.clone().between(self.expected.filter(|_| same_accepted_run), self.actual)
    }
}

/// The result of a check. A check that could not be made does not count as a pass.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Pass,
    Fail(Difference),
    /// The case cannot tell a right program from a wrong one; the clause says why.
    CannotCheck(&'static str),
}

impl Outcome {
    /// Turns a pass into `CannotCheck(why)` if there was nothing to compare, which is when `had_something` is false.
    pub fn only_if(self, had_something: bool, why: &'static str) -> Self {
        if self == Self::Pass && !had_something { Self::CannotCheck(why) } else { self }
    }
}

impl From<Option<Difference>> for Outcome {
    fn from(difference: Option<Difference>) -> Self {
        difference.map_or(Self::Pass, Self::Fail)
    }
}

/// Everything that is needed to check one criterion on one run.
pub struct Look<'a> {
    pub assignment: &'a Assignment,
    pub case: Option<&'a Case>,
    pub criterion: &'a Criterion,
    pub leniency: Leniency<'a>,
    pub expected: &'a Reading,
    pub actual: &'a Reading,
}

impl Look<'_> {
    pub fn compare(&self) -> Outcome {
        let outcome = match &self.criterion.check {
            // For `Values`, an exact match passes here. Any other run is judged again by `Comparer::conclude`, once all
            // the runs are known.
            Check::Turns | Check::Values | Check::Output => match self.case.filter(|case| case.is_batch()) {
                Some(case) => super::output::compare(self, &case.settings).into(),
                None => turns::all(self).into(),
            },
            Check::Calls => super::calls::compare(self).into(),
            Check::Errors => {
                self.each_step(|number, expected, actual| turns::errors(self, number, expected, actual)).into()
            }
            Check::Extra => {
                self.each_step(|number, expected, actual| messages::extra(self, number, expected, actual)).into()
            }
            Check::Frames(check) => messages::compare(self, check),
            Check::Grid(check) => grids::compare(self, check),
            Check::Meaning(check) => meaning::compare(self, check),
            Check::Exit => return turns::exit(self).into(),
            Check::File(name) => return turns::file(self, name),
            Check::Verdict(name) => return self.verdict(name).into(),
            Check::Source(_) | Check::Warnings | Check::Memory | Check::Suite(_) | Check::Lint(_) => {
                return Outcome::CannotCheck("no run shows it");
            }
        };
        outcome.only_if(self.steps().next().is_some(), "the reference never gets to its steps")
    }

    /// The reference's steps that the criterion looks at.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &Step)> {
        let last = self.expected.steps.len().saturating_sub(1);
        self.expected.steps.iter().enumerate().filter(move |(number, _)| self.criterion.looks_at(*number, last))
    }

    /// Asks `compare` about each step that the criterion looks at, and keeps the first of the worst differences.
    pub fn each_step(&self, compare: impl Fn(usize, &Step, &Step) -> Option<Difference>) -> Option<Difference> {
        let mut worst: Option<Difference> = None;
        for (number, expected) in self.steps() {
            let actual = self.actual.steps.get(number);
            let difference = match actual {
                Some(actual) => compare(number, expected, actual),
                None => Some(self.never_reached(expected)),
            };
            if difference.as_ref().map(|new| new.degree) > worst.as_ref().map(|old| old.degree) {
                worst = difference;
            }
            if actual.is_none() || worst.as_ref().is_some_and(|worst| worst.degree == Degree::Wrong) {
                break;
            }
        }
        worst
    }

    /// A difference in a step. `what` is a clause that follows "After `c4r`, ".
    pub fn found(&self, degree: Degree, step: usize, what: &str) -> Difference {
        let mut words = format!("{}, {what}.", self.when(step));
        let (wanted, ending) = (self.expected.transcript.ending, self.actual.transcript.ending);
        let should_end = step + 1 == self.expected.steps.len() && wanted != Ending::Waiting;
        let as_it_should = if should_end { matches!(ending, Ending::Exited(_)) } else { ending == Ending::Waiting };
        if step + 1 == self.actual.steps.len() && !as_it_should {
            let then = if ending == Ending::Waiting { "" } else { "then " };
            words += &format!(" Your program {then}{}.", self.actual.transcript.ending_in_words());
        }
        Difference::new(degree, step, words)
    }

    /// A difference between two texts of a step.
    pub fn described(&self, degree: Degree, step: usize, description: Description) -> Difference {
        self.found(degree, step, &description.clause).quoting(description.quoted)
    }

    pub fn wrong(&self, step: usize, what: &str) -> Difference {
        self.found(Degree::Wrong, step, what)
    }

    /// A difference in how the run ended, told in a whole sentence.
    pub fn at_end(&self, degree: Degree, sentence: String) -> Difference {
        Difference::new(degree, self.actual.steps.len().saturating_sub(1), sentence)
    }

    /// "At the start", or "After `c4r`".
    pub fn when(&self, step: usize) -> String {
        when(self.assignment, self.actual, step)
    }

    fn never_reached(&self, expected: &Step) -> Difference {
        let (when, transcript) = (self.when(self.actual.steps.len().saturating_sub(1)), &self.actual.transcript);
        let sentence = match (&transcript.lost, self.assignment.dialogue.is_some()) {
            (Some(reason), _) => format!("{when}, your program could not be followed: {reason}."),
            (None, true) => format!("{when}, your program {}, before the case was over.", transcript.ending),
            (None, false) => format!(
                "{when}, your program {}. It should have gone on to read {}.",
                transcript.ending_in_words(),
                quote_typed(&expected.typed)
            ),
        };
        self.at_end(Degree::Unseen, sentence)
    }

    fn verdict(&self, name: &str) -> Option<Difference> {
        let transcript = &self.actual.transcript;
        let mut verdicts = transcript.verdicts.iter().filter(|verdict| verdict.check == name).peekable();
        if verdicts.peek().is_none() {
            let when = self.when(self.actual.steps.len().saturating_sub(1));
            let sentence = match transcript.ending {
                Ending::Waiting => format!("{when}, the case could go no further, so this was not shown."),
                ending => format!("{when}, your program {ending}."),
            };
            return Some(self.at_end(Degree::Unseen, sentence));
        }
        let failed = verdicts.find(|verdict| !verdict.passed)?;
        let step = transcript.turns.get(failed.turn).or(transcript.turns.last()).map_or(0, |turn| turn.step);
        let words = escape::terminal(&escape::shorten(&failed.message, 1000)).into_owned();
        Some(Difference::new(Degree::Wrong, step, words))
    }
}

/// "At the start", or "After `c4r`".
pub(super) fn when(assignment: &Assignment, run: &Reading, step: usize) -> String {
    let typed = run.steps.get(step).map_or(&[][..], |step| &step.typed);
    let typed = if assignment.dialogue.is_none() { &typed[..typed.len().min(1)] } else { typed };
    if step == 0 || typed.is_empty() { "At the start".into() } else { format!("After {}", quote_typed(typed)) }
}

/// Typed lines in a sentence.
pub fn quote_typed(typed: &[String]) -> String {
    let quote = |line: &String| if line.is_empty() { "Enter".into() } else { escape::quote(line) };
    let (earlier, last) = typed.split_at(typed.len().saturating_sub(6));
    let dots = earlier.first().map(|_| "…".to_owned());
    dots.into_iter().chain(last.iter().map(quote)).collect::<Vec<_>>().join(", ")
}
