//! The class's open questions, each once, with the lines that answer it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use crate::model::results::{Question, Status, Submission};
use crate::support::escape::{count, quote};

/// The most questions that are printed; the others come once these are answered.
const MOST: usize = 10;

/// Each open question with those who raise it, the commonest first.
pub fn open(submissions: &[Submission]) -> Vec<(&Question, Vec<&Submission>)> {
    let mut all: BTreeMap<&str, (&Question, Vec<&Submission>)> = BTreeMap::new();
    for submission in submissions.iter().filter(|submission| submission.status == Status::NeedsReview) {
        for question in submission.questions.iter().filter(|question| question.same.is_none()) {
            all.entry(&question.id).or_insert((question, Vec::new())).1.push(submission);
        }
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.sort_by_key(|(_, who)| Reverse(who.len()));
    all
}

/// "14 programs print `Nope` where yours prints `Not found.` Is that the same?"
pub fn sentence(question: &Question, programs: usize) -> String {
    let verb = if programs == 1 { "prints" } else { "print" };
    format!(
        "{} {verb} {} where yours prints {}. Is that the same?",
        count(programs, "program"),
        quote(&question.printed),
        question.quoted()
    )
}

/// The questions as lines of a policy file, which `file` names. It is empty if there are none.
pub fn text(submissions: &[Submission], file: &str) -> String {
    let open = open(submissions);
    if open.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "\n{} for you. Add the answers to {file}, under its first line `format = 1`, and grade again:\n",
        count(open.len(), "question")
    );
    for (question, who) in open.iter().take(MOST) {
        let _ = write!(
            text,
            "\n# {}\n[[answer]]\nquestion = \"{}\"\nsame = true  # or false\n",
            sentence(question, who.len()),
            question.id
        );
    }
    text
}
