//! Learns how an assignment's cases spread values over lines, so that new input is typed in the same way.
//!
//! `scanf` takes `3 7 8 9` as well as four lines, but a student's program that reads whole lines takes only one of them.
//! The search itself types one line for each read.

use std::collections::{BTreeMap, BTreeSet};

use super::solution::Run;
use super::writer::{MOST_LINES, Script, Writer};
use crate::languages::syntax::reads::Read;
use crate::model::assignment::Case;
use crate::support::error::Result;

#[derive(Debug, Default)]
pub struct Layout {
    /// For a prompt and the next one: whether the cases always answer both on one line.
    shares_line: BTreeMap<(usize, usize), bool>,
    /// The prompts that take several values, each of which the cases type on a line of its own.
    spread: BTreeSet<usize>,
}

impl Writer<'_> {
    /// Retypes the cases with one line for each read. A case stays as it is if retyping changes the solution's output.
    pub fn learn_layout(&mut self, cases: &[Case]) -> Result<Vec<Case>> {
        let (mut retyped, originals) = (cases.to_vec(), self.solution.run(cases)?);
        let mut runs = originals.clone();
        for _ in 0..MOST_LINES {
            let regrouped = retyped.iter_mut().zip(&runs).map(|(case, run)| self.regroup(&mut case.script, run));
            if regrouped.filter(|has_changed| *has_changed).count() == 0 {
                break;
            }
            runs = self.solution.run(&retyped)?;
        }
        for (at, (case, run)) in cases.iter().zip(&runs).enumerate() {
            if (run.ending, run.output()) == (originals[at].ending, originals[at].output()) {
                self.note_layout(&case.script, &retyped[at].script, run);
            } else {
                retyped[at] = case.clone();
            }
        }
        Ok(retyped)
    }

    /// Splits or extends the first line that has more or fewer values than its read takes. Returns whether there was one.
    fn regroup(&self, lines: &mut Vec<String>, run: &Run) -> bool {
        for (at, site) in run.read_sites.iter().enumerate().take(lines.len()) {
            let Some(Read::Values { values, separator }) = self.solution.facts.read_at(*site) else { continue };
            let words: Vec<&str> = lines[at].split_whitespace().collect();
            let lacks_values = (1..values.len()).contains(&words.len()) && at + 1 < lines.len();
            if separator == " " && words.len() > values.len() {
                let parts: Vec<String> = words.chunks(values.len()).map(|part| part.join(" ")).collect();
                lines.splice(at..=at, parts);
                return true;
            } else if separator == " " && lacks_values {
                let next = lines.remove(at + 1);
                lines[at] += &format!(" {next}");
                return true;
            }
        }
        false
    }

    fn note_layout(&mut self, typed: &[String], retyped: &[String], run: &Run) {
        // Each end of a line is told by the number of words before it.
        let ends = |lines: &[String]| -> Vec<usize> {
            let after = |words: &mut usize, line: &String| {
                *words += line.split_whitespace().count();
                Some(*words)
            };
            lines.iter().scan(0, after).collect()
        };
        let (typed_ends, asked) = (ends(typed), self.asked(run).split_off(usize::from(self.has_command_line())));
        let mut start = 0;
        for (at, (end, &prompt)) in ends(retyped).into_iter().zip(&asked).enumerate() {
            if typed_ends.iter().any(|typed| (start + 1..end).contains(typed)) {
                self.layout.spread.insert(prompt);
            }
            if let Some(&next) = asked.get(at + 1).filter(|_| at + 1 < retyped.len()) {
                *self.layout.shares_line.entry((prompt, next)).or_insert(true) &= !typed_ends.contains(&end);
            }
            start = end;
        }
    }

    /// The lines of a script, as the assignment's cases would type them.
    pub fn laid_out(&self, script: &Script) -> Vec<String> {
        let (mut typed, mut before) = (Vec::<String>::new(), None);
        for line in &script.lines[usize::from(self.has_command_line())..] {
            let form = &self.forms[line.form];
            let text = line.values.join(&form.separator);
            let shares_line =
                before.replace(form.prompt).and_then(|it| self.layout.shares_line.get(&(it, form.prompt)));
            match typed.last_mut() {
                Some(last) if shares_line == Some(&true) => *last += &format!(" {text}"),
                _ if self.layout.spread.contains(&form.prompt) => typed.extend(line.values.iter().cloned()),
                _ => typed.push(text),
            }
        }
        typed
    }
}
