//! Tells course staff which programs have full marks and are wrong on other input.

use std::collections::BTreeMap;

use crate::model::results::{Counterexample, GeneratedInput, Submission};
use crate::support::escape::{self, count};

/// The most inputs, and the most students for each, that the text names.
const MOST_NAMED: usize = 5;

/// The submissions that fail on one input.
pub struct Group<'a> {
    /// The counterexample of the first submission in `who`.
    pub counterexample: &'a Counterexample,
    pub who: Vec<&'a Submission>,
}

impl Group<'_> {
    /// "35 programs pass your cases, but fail on `9 9 0`."
    pub fn sentence(&self) -> String {
        let (pass, fail) = if self.who.len() == 1 { ("passes", "fails") } else { ("pass", "fail") };
        let (programs, input) = (count(self.who.len(), "program"), self.counterexample.input.in_words());
        format!("{programs} {pass} your cases, but {fail} on {input}.")
    }
}

/// The submissions that have a counterexample, by its input, the largest group first.
pub fn groups(submissions: &[Submission]) -> Vec<Group<'_>> {
    let mut groups: BTreeMap<&GeneratedInput, Group> = BTreeMap::new();
    for submission in submissions {
        let Some(counterexample) = &submission.counterexample else { continue };
        groups.entry(&counterexample.input).or_insert(Group { counterexample, who: Vec::new() }).who.push(submission);
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.who.len()));
    groups
}

/// What `grade` prints about them; nothing if there are none.
pub fn text(submissions: &[Submission]) -> String {
    let groups = groups(submissions);
    let mut text = String::new();
    for group in groups.iter().take(MOST_NAMED) {
        let ids: Vec<String> = group.who.iter().map(|submission| escape::line(&submission.id)).collect();
        let summary = escape::line(&escape::shorten(&group.counterexample.summary, 200));
        text += &format!("{}\n  {}\n  {}: {summary}\n", group.sentence(), escape::first_few(&ids, MOST_NAMED), ids[0]);
    }
    let others: usize = groups.iter().skip(MOST_NAMED).map(|group| group.who.len()).sum();
    if others > 0 {
        text += &format!("results.json has the counterexamples of {} more.\n", count(others, "program"));
    }
    if !groups.is_empty() {
        text += "No score has changed. If your spec allows that input, add it as a case on the desk.\n";
    }
    text
}
