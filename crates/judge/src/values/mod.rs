//! Format 2's check: values apart from wording.
//!
//! Across the cases, what changes with the input is a value, and what never does is wording. That is learnt of the
//! reference, and of each student's program in its own words, in this order: [`page`], [`situation`], [`figure`],
//! [`find`], [`slots`], [`roles`]. Then [`sequence`], [`choice`] and [`flow`] decide each case, and [`wording`] lists
//! what is left.

mod choice;
mod english;
mod fields;
mod figure;
mod find;
mod flow;
mod meaning;
mod page;
mod roles;
mod sequence;
pub mod show;
mod situation;
mod slots;
pub mod tell;
mod wording;

use std::collections::HashSet;

pub use wording::Reworded;

use self::page::Page;
use crate::model::assignment::{Assignment, Case, CriterionId, Wildcard};
use crate::model::transcript::Transcript;

/// The lines, by their index, at which a run goes wrong. A missing or an extra line has no counterpart.
#[derive(Debug, Clone, Copy)]
struct Fault {
    expected: Option<usize>,
    actual: Option<usize>,
}

#[derive(Debug)]
enum Verdict {
    Right,
    Wrong(Fault),
    /// Only a person can tell whether these lines of the reference's and the student's say the same.
    Unsure(Vec<(Vec<usize>, Vec<usize>)>),
}

/// What was learnt of the reference, or of an alternative.
pub struct Learnt {
    pages: Vec<Page>,
    commands: HashSet<String>,
    messages: roles::Messages,
}

/// The phrases that the instructor has declared to be wording in a case.
fn masks<'a>(assignment: &'a Assignment, case: &str) -> Vec<&'a Wildcard> {
    let looking = assignment.looking_at(case);
    looking.flat_map(|(id, _)| assignment.leniency_of(id).wildcards).chain(&assignment.wording_lines).collect()
}

impl Learnt {
    pub fn of<'a>(assignment: &Assignment, runs: impl Iterator<Item = (&'a Case, &'a Transcript)>) -> Self {
        let mut pages: Vec<Page> = runs
            .filter(|(case, _)| !case.calls)
            .map(|(case, run)| Page::read(case, run, None, &masks(assignment, &case.name)))
            .collect();
        let commands = situation::assign(&mut pages);
        let messages = learn(assignment, &mut pages, None, &commands, None);
        Self { pages, commands, messages }
    }

    /// Judges all the runs of one program together, as the criterion `id` would look at each.
    pub fn judge(
        &self,
        assignment: &Assignment,
        id: CriterionId,
        runs: &[(&Case, &Transcript)],
    ) -> Vec<(String, tell::Judged)> {
        let (criterion, leniency) = (assignment.criterion(id), &assignment.leniency_of(id));
        let read = |(case, run): &(&Case, &Transcript)| {
            let expected = &self.pages[self.pages.binary_search_by(|page| page.case.cmp(&case.name)).ok()?];
            let mut page = Page::read(case, run, Some(expected), &masks(assignment, &case.name));
            page.follow(expected);
            Some((expected, page))
        };
        let (mut expected, mut actual): (Vec<&Page>, Vec<Page>) = runs.iter().filter_map(read).unzip();
        learn(assignment, &mut actual, Some(&expected), &self.commands, Some(&self.messages));
        let mut narrowed: Vec<Page>;
        if criterion.steps.is_some() || leniency.any_order {
            narrowed = expected.iter().copied().cloned().collect();
            narrowed.iter_mut().chain(&mut actual).for_each(|page| page.narrow(criterion, leniency.any_order));
            expected = narrowed.iter().collect();
        }
        choice::promote(&expected, &mut actual, &self.messages);
        let serving = sequence::Serving::learn(&expected, &actual);
        let (choices, flow) =
            (choice::Choices::new(&expected, &actual, &self.messages), flow::Flow::new(&expected, &actual));
        let judged = expected.iter().zip(&actual).enumerate().map(|(index, (expected, actual))| {
            let values = sequence::Matcher { expected, actual, serving: &serving, leniency: *leniency }.compare();
            let verdict = match (figure::compare(expected, actual), values, choices.compare(index)) {
                (Some(fault), _, _) | (_, Verdict::Wrong(fault), _) | (_, _, Verdict::Wrong(fault)) => {
                    Verdict::Wrong(fault)
                }
                (_, Verdict::Unsure(some), Verdict::Unsure(more)) => Verdict::Unsure([some, more].concat()),
                (_, unsure @ Verdict::Unsure(_), _) | (_, _, unsure) => {
                    flow.stray(index).map_or(unsure, Verdict::Wrong)
                }
            };
            let last = expected.situations.len() - 1;
            let reads_alike = flow.reads_alike(index) || !criterion.looks_at(last, last);
            let telling = tell::Telling { assignment, expected, actual, leniency };
            (expected.case.clone(), telling.tell(verdict, reads_alike, flow.never_answers))
        });
        judged.collect()
    }
}

fn learn(
    assignment: &Assignment,
    pages: &mut [Page],
    expected: Option<&[&Page]>,
    commands: &HashSet<String>,
    messages: Option<&roles::Messages>,
) -> roles::Messages {
    situation::find_middles(pages);
    figure::mark(pages, expected);
    find::values(pages, expected, commands, if expected.is_none() { &assignment.value_lines } else { &[] });
    slots::weigh(pages);
    for line in pages.iter_mut().flat_map(|page| &mut page.lines).filter(|_| expected.is_none()) {
        let declared: Vec<_> = assignment.value_lines.iter().flat_map(|phrase| phrase.gaps(&line.text)).collect();
        let values = line.values.iter_mut().filter(|value| declared.iter().any(|gap| gap.contains(&value.range.start)));
        values.for_each(|value| value.need = page::Need::Answer);
    }
    roles::mark(pages, messages)
}
