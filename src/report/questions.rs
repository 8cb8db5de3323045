//! The class's open questions: one for each choice, with all its phrasings and the block of a policy that answers them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::model::results::{DoubtKind, Question, Submission};
use crate::support::escape::{count, line};

/// The most questions that are printed; the others come once these are answered.
const MOST: usize = 10;

/// One question for the instructor.
pub struct OpenQuestion<'a> {
    /// The commonest first; never empty.
    pub phrasings: Vec<Phrasing<'a>>,
    /// The submissions whose scores wait for an answer to any of these phrasings.
    pub who: Vec<&'a Submission>,
}

/// One way in which programs put one of the reference's messages.
pub struct Phrasing<'a> {
    pub question: &'a Question,
    pub who: Vec<&'a Submission>,
}

/// The questions for which scores wait, with the one that concerns the most students first.
pub fn open(submissions: &[Submission]) -> Vec<OpenQuestion<'_>> {
    let mut phrasings: BTreeMap<&str, Phrasing> = BTreeMap::new();
    for submission in submissions {
        let waits = |question: &&Question| submission.has_doubt(&DoubtKind::Question { id: question.id.clone() });
        for question in submission.questions.iter().filter(waits) {
            phrasings.entry(&question.id).or_insert(Phrasing { question, who: Vec::new() }).who.push(submission);
        }
    }
    let mut by_choice: BTreeMap<(&str, &str), Vec<Phrasing>> = BTreeMap::new();
    for phrasing in phrasings.into_values() {
        let Question { choice, expected, .. } = phrasing.question;
        // A question with no `choice`, as in results of 0.1.0, is grouped by the reference's words.
        by_choice.entry((choice, if choice.is_empty() { expected } else { "" })).or_default().push(phrasing);
    }
    let mut all: Vec<OpenQuestion> = by_choice.into_values().map(OpenQuestion::of).collect();
    all.sort_by_key(|question| Reverse(question.who.len()));
    all
}

impl<'a> OpenQuestion<'a> {
    fn of(mut phrasings: Vec<Phrasing<'a>>) -> Self {
        phrasings.sort_by_key(|it| (Reverse(it.who.len()), &it.question.expected, &it.question.printed));
        let mut seen = BTreeSet::new();
        let who = phrasings.iter().flat_map(|it| &it.who).copied().filter(|result| seen.insert(&result.id)).collect();
        Self { phrasings, who }
    }

    /// "14 programs print other words than yours. Which of these say the same?"
    pub fn sentence(&self) -> String {
        let asked = if self.phrasings.len() == 1 { "Is that the same?" } else { "Which of these say the same?" };
        format!("{} other words than yours. {asked}", programs_print(self.who.len()))
    }

    /// The block of a policy that accepts every phrasing, with a line to change for each.
    pub fn block(&self) -> String {
        let mut block = String::from("[[answer]]\n");
        for Phrasing { question, who } in &self.phrasings {
            let (theirs, ours) = (question.quoted_printed(), question.quoted());
            let remark = format!("{} {theirs} where yours prints {ours}", programs_print(who.len()));
            let _ = writeln!(block, "same.{} = true  # {}", question.id, line(&remark));
        }
        block
    }
}

fn programs_print(programs: usize) -> String {
    format!("{} {}", count(programs, "program"), if programs == 1 { "prints" } else { "print" })
}

/// The questions as blocks of a policy file, which `file` names. It is empty if there are none.
pub fn text(submissions: &[Submission], file: &str) -> String {
    let open = open(submissions);
    if open.is_empty() {
        return String::new();
    }
    let mut text = format!(
        "{} for you. Add the answers to {file}, under its first line `format = 1`. \
         Write `false` where the words do not say the same, and grade again:\n",
        count(open.len(), "question")
    );
    for question in open.iter().take(MOST) {
        let _ = write!(text, "\n# {}\n{}", question.sentence(), question.block());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raising(id: &str, phrasings: &[(&str, &str, &str)]) -> Submission {
        let mut result = Submission { id: id.into(), ..Submission::default() };
        for &(choice, expected, printed) in phrasings {
            let (id, choice, expected, printed) = (printed.into(), choice.into(), expected.into(), printed.into());
            let question = Question { id, choice, expected, printed, ..Question::default() };
            result.add_doubt(question.doubt());
            result.questions.push(question);
        }
        result
    }

    #[test]
    fn a_program_that_prints_nothing_is_said_to() {
        let class = [raising("a", &[("", "No such choice.", "")])];
        assert!(open(&class)[0].block().contains("1 program prints nothing where yours prints `No such choice.`"));
        assert!(class[0].doubts[0].message.contains("whether your program may leave out `No such choice.`"));
    }

    #[test]
    fn the_phrasings_of_one_choice_are_one_question_with_the_commonest_first() {
        let class = [
            raising("a", &[("parity", "even", "blue"), ("", "Not found", "Nope")]),
            raising("b", &[("parity", "even", "tick"), ("parity", "odd", "tock"), ("", "Full", "No")]),
            raising("c", &[("parity", "even", "tick"), ("", "Not found", "Gone")]),
        ];
        let open = open(&class);
        let ids = |question: &OpenQuestion| question.phrasings.iter().map(|it| it.question.id.clone()).collect();
        let ids: Vec<Vec<String>> = open.iter().map(ids).collect();
        assert_eq!(ids, [&["tick", "blue", "tock"][..], &["Gone", "Nope"], &["No"]]);
        assert_eq!(open[0].sentence(), "3 programs print other words than yours. Which of these say the same?");
        assert!(open[0].block().contains("same.tick = true  # 2 programs print `tick` where yours prints `even`\n"));
    }
}
