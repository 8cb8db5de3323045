//! A run as lines of text, each with its step, apart from the prompts and from the report of a crash.

use std::collections::HashSet;
use std::ops::Range;

use super::english;
use crate::compare::crash;
use crate::frames::{numeral, screen, steps};
use crate::model::assignment::{Case, Criterion, Wildcard};
use crate::model::transcript::{Ending, Input, Transcript};

/// The most bytes of a case's files in which the words of an output are sought.
const MOST_GIVEN: usize = 64 << 10;

/// One run of one case.
#[derive(Debug, Clone, Default)]
pub struct Page {
    pub case: String,
    pub lines: Vec<Line>,
    /// What was typed in each step. Step 0 holds the arguments.
    pub typed: Vec<String>,
    /// The text of the case's files.
    pub given: String,
    /// The steps that may be compared with each other share a number. A student's page has the reference's.
    pub situations: Vec<u64>,
    /// How many lines of the script were never read.
    pub unread: usize,
    /// It wanted more input when the script ended.
    pub waits: bool,
    /// How it died, as a phrase that follows "your program".
    pub crash: Option<String>,
    /// It died only when its input was ended, which the case does not ask for.
    pub dies_at_end_of_input: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub text: String,
    /// The step that printed it.
    pub step: usize,
    /// The reference's step that it answers to. A program may print sooner or later than the reference.
    pub at: usize,
    pub role: Role,
    /// The part that is not the same in every step of its situation.
    pub middle: Range<usize>,
    pub values: Vec<Value>,
    /// The line without its values, blanks and letter case.
    pub shape: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// Its words are always there.
    #[default]
    Wording,
    Prompt,
    /// Its words are a choice among messages.
    Message,
    Figure,
}

/// A number, or text that was made of the input.
#[derive(Debug, Clone)]
pub struct Value {
    pub range: Range<usize>,
    pub kind: Kind,
    /// Equal for equal values.
    pub key: String,
    /// The same for the values that one statement prints at one place.
    pub slot: u64,
    pub need: Need,
    /// Every case has its slot, so its need is no matter of chance.
    pub is_everywhere: bool,
    /// The words that say what it is.
    pub label: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// Its letter case counts.
    Text,
    /// One of many names, such as a month's.
    Name,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Answer,
    /// It repeats what was typed.
    Echo,
    /// It is the same whatever is typed.
    Constant,
}

impl Line {
    pub fn is_prompt(&self) -> bool {
        self.role == Role::Prompt
    }

    pub fn answers(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(|value| value.need == Need::Answer)
    }

    pub fn has_answer(&self) -> bool {
        self.role == Role::Figure || self.answers().next().is_some()
    }

    pub fn has_words(&self) -> bool {
        self.shape.contains(char::is_alphabetic)
    }

    /// The line with a blank in place of each value.
    pub fn wording(&self) -> String {
        let mut text = self.text.clone();
        self.values.iter().rev().for_each(|value| text.replace_range(value.range.clone(), " "));
        text
    }
}

impl Page {
    /// Reads a run. `expected` is the reference's page, if this is a student's. What fits `masks` is wording.
    pub fn read(case: &Case, run: &Transcript, expected: Option<&Page>, masks: &[&Wildcard]) -> Self {
        let steps = steps(run);
        let ended_input = run.turns.last().is_some_and(|turn| turn.input == Some(Input::End));
        let mut page = Self {
            case: case.name.clone(),
            typed: [case.settings.args.clone().unwrap_or_default().join(" ")]
                .into_iter()
                .chain(case.script.clone())
                .collect(),
            given: case.files.values().filter(|file| file.bytes.len() <= MOST_GIVEN).map(|file| file.text()).collect(),
            unread: run.unread,
            waits: run.ending == Ending::Waiting,
            crash: crash::in_words(run),
            ..Self::default()
        };
        page.typed.resize(page.typed.len().max(steps.len()), String::new());
        let pens = expected.map(super::figure::pens).unwrap_or_default();
        for (number, step) in steps.iter().enumerate() {
            let is_last = number + 1 == steps.len();
            let output = if is_last { crash::before_report(&step.output) } else { &step.output };
            let masked = |text: String| masks.iter().fold(text, |text, mask| mask.mask(&text).into_owned());
            let mut lines: Vec<String> = screen::lines(output).into_iter().map(masked).collect();
            lines.retain(|line| !step.is_question(line));
            if !pens.is_empty() && page.typed[number].trim().contains(' ') && number > 0 {
                free_first_row(&mut lines, &pens, steps[number - 1].output.ends_with(b" "));
            }
            let prompts = if !is_last || page.waits { split_prompt(&mut lines, output) } else { 0 };
            let first_prompt = lines.len() - prompts;
            page.lines.extend(lines.into_iter().enumerate().map(|(index, text)| Line {
                text: text.trim_end().to_owned(),
                step: number,
                at: number,
                role: if index >= first_prompt { Role::Prompt } else { Role::Wording },
                ..Line::default()
            }));
        }
        match expected {
            Some(expected) if ended_input && case.settings.end_input.is_none() => {
                page.forgive_end(expected, steps.len() - 1)
            }
            _ => {}
        }
        page.situations = expected.map_or_else(|| vec![0; steps.len().max(1)], |expected| expected.situations.clone());
        page
    }

    /// The input was ended in step `end` only so that a program which reads to the end gets to print.
    fn forgive_end(&mut self, expected: &Page, end: usize) {
        let reads_to_end = expected.situations.len() > end;
        let asked = !reads_to_end && self.prompt(end - 1).is_some();
        let died = self.crash.is_some() && expected.lines.iter().all(|line| line.step < end);
        let had_answered = self.lines.iter().any(|line| line.step > 0 && line.step < end);
        // A program that has answered as it read may sum up as it likes.
        let replies = |page: &Page| {
            let lines = page.lines.iter().filter(|line| (1..end).contains(&line.step) && !line.is_prompt());
            (lines.clone().count(), lines.map(|line| numeral::all(&line.text).len()).sum::<usize>())
        };
        let has_replied = || replies(self).0 >= replies(expected).0 && replies(self).1 >= replies(expected).1;
        let is_done = reads_to_end && expected.lines.iter().all(|line| line.step < end) && has_replied();
        if asked || is_done || (died && (had_answered || reads_to_end)) {
            self.lines.retain(|line| line.step < end);
            (self.waits, self.dies_at_end_of_input, self.crash) = (asked, died && !asked, None);
        }
    }

    /// Keeps the steps that a criterion looks at, and sorts their lines if it takes them in any order.
    pub fn narrow(&mut self, criterion: &Criterion, any_order: bool) {
        let last = self.situations.len() - 1;
        self.lines.retain(|line| criterion.looks_at(line.at, last));
        self.crash.take_if(|_| !criterion.looks_at(last, last));
        if any_order {
            let values = |line: &Line| line.answers().map(|value| value.key.clone()).collect::<Vec<_>>();
            self.lines.sort_by_cached_key(|line| (line.step, line.is_prompt(), values(line), line.shape.clone()));
        }
    }

    /// The prompt with which a step ends.
    pub fn prompt(&self, step: usize) -> Option<&Line> {
        let end = self.lines.partition_point(|line| line.step <= step);
        self.lines[..end].last().filter(|line| line.step == step && line.is_prompt())
    }

    /// The lines that answer to one of the reference's steps.
    pub fn at(&self, at: usize) -> &[Line] {
        &self.lines[self.lines.partition_point(|line| line.at < at)..self.lines.partition_point(|line| line.at <= at)]
    }

    /// Gives each line the step of `expected` that it answers to: its own, or the nearest in which that prints.
    pub fn follow(&mut self, expected: &Page) {
        let last = expected.situations.len() - 1;
        let printing: Vec<usize> = expected.lines.iter().map(|line| line.step).collect();
        for line in &mut self.lines {
            let next = printing.get(printing.partition_point(|step| *step < line.step));
            line.at = if line.step == 0 && last > 0 {
                0
            } else {
                *next.or(printing.last().filter(|it| **it > 0)).unwrap_or(&last)
            };
        }
    }
}

/// With several values typed on one line, the prompts for the later ones stand before the first row of a figure.
fn free_first_row(lines: &mut Vec<String>, pens: &HashSet<char>, prompts_end_in_blank: bool) {
    let Some(first) = lines.first_mut() else { return };
    let Some(end) = first.rfind([':', '>', '?']).filter(|end| first[..*end].contains(char::is_alphabetic)) else {
        return;
    };
    let row = &first[end + 1..];
    let row = row.strip_prefix(' ').filter(|_| prompts_end_in_blank).unwrap_or(row).to_owned();
    if !row.trim().is_empty() && row.chars().all(|c| c.is_whitespace() || !c.is_alphanumeric() && pens.contains(&c)) {
        first.truncate(end + 1);
        lines.insert(1, row);
    }
}

/// How many of the last lines before a wait ask for input. A sentence before the prompt gets a line of its own.
fn split_prompt(lines: &mut Vec<String>, output: &[u8]) -> usize {
    let Some(last) = lines.pop() else { return 0 };
    let is_open = screen::last_lines(&[output, b"\x01x"].concat()).last().is_some_and(|line| line.trim() != "x");
    let has_letters = last.contains(char::is_alphabetic);
    // A program that copies its input may stop in the middle of a line, too.
    let is_prompt = english::asks(&last) || (is_open && (has_letters || !last.contains(char::is_numeric)));
    let cut = [". ", "! ", ", "].iter().filter_map(|stop| last.trim_end().rfind(stop)).max();
    let cut = cut.filter(|cut| !(last[*cut..].starts_with(',') && last[*cut..].contains(" or ")));
    match cut.filter(|cut| is_prompt && !english::asks(&last[..*cut]) && english::asks(&last[cut + 2..])) {
        Some(cut) => lines.extend([last[..=cut].to_owned(), last[cut + 2..].to_owned()]),
        None => lines.push(last),
    }
    let above = lines.len().checked_sub(2).filter(|above| is_prompt && !has_letters && english::asks(&lines[*above]));
    usize::from(is_prompt) + usize::from(above.is_some())
}
