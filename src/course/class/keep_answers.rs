//! Keeps the answers of a class's policy with its assignment, for students' checks, bundles and later terms.

use std::path::{Path, PathBuf};

use super::{Origin, policy_of, read_results};
use crate::course::policy;
use crate::load;
use crate::model::answers::{self, KeptAnswer, KeptAnswers};
use crate::model::results::Question;
use crate::support::error::{Error, Result};
use crate::support::escape::count;
use crate::support::saved;

/// Adds the answers in the policy of the output folder `dir` to its assignment. Returns a sentence on what it did.
pub fn keep_answers(dir: &Path) -> Result<String> {
    let kept = answers_to_keep(dir)?;
    if kept.count == 0 {
        return Ok(format!(
            "{} has no answers, so there is nothing to keep.",
            policy_of(super::folder_of(dir))?.display()
        ));
    }
    let path = kept.root.join(answers::FILE_NAME);
    saved::write(&path, kept.text)?;
    Ok(format!("Kept {} in {}.", count(kept.count, "answer"), path.display()))
}

/// An assignment's file of answers, with those of a policy added.
pub(crate) struct AnswersToKeep {
    /// The assignment's folder.
    pub root: PathBuf,
    pub text: String,
    /// How many answers the policy has.
    pub count: usize,
}

/// What [`keep_answers`] would write.
pub(crate) fn answers_to_keep(dir: &Path) -> Result<AnswersToKeep> {
    let dir = super::folder_of(dir);
    let assignment = load::assignment(&Origin::require(dir)?.assignment)?;
    if assignment.builtin {
        let name = &assignment.called;
        return Err(Error::input(format!("`{name}` is built in, so it has no folder to keep answers in"))
            .help(format!("copy it out with `framegrade init DIR --from {name}`, and grade with that copy")));
    }
    let (results, policy_path) = (read_results(dir)?, policy_of(dir)?);
    let answers = policy::answers_of(&policy_path)?;
    let mut kept = KeptAnswers::read(&assignment.root)?;
    for (id, &same) in &answers {
        let raised = results.submissions.iter().flat_map(|result| &result.questions).filter(|it| it.id == *id);
        let unknown = || KeptAnswer { question: id.clone(), hidden: true, ..KeptAnswer::default() };
        let answer = kept.0.entry(id.clone()).or_insert_with(unknown);
        answer.same = same;
        if let Some(Question { expected, printed, hidden, .. }) = raised.min_by_key(|question| question.hidden) {
            (answer.expected, answer.printed, answer.hidden) = (Some(expected.clone()), Some(printed.clone()), *hidden);
        }
    }
    Ok(AnswersToKeep { root: assignment.root.clone(), text: kept.text()?, count: answers.len() })
}
