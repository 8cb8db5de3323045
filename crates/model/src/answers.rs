//! Answers to a class's questions as they are written: in a policy, or in the file that keeps them with an assignment.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::results::Answers;
use crate::support::error::{Context, Error, Result};
use crate::support::saved;

/// The file beside `assignment.toml` that keeps answers.
pub const FILE_NAME: &str = "answers.toml";
const FORMAT: u32 = 1;
const HEADING: &str = "# Answers to the questions that programs have raised. A class's policy wins over them.\n\
    # `framegrade keep-answers` writes this file anew, and keeps no remarks but those under the key `comment`.\n";

/// An `[[answer]]` of a policy. It names one phrasing with `question`, or several as `same.ID = true`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnswerEntry {
    question: Option<String>,
    same: Same,
    #[serde(default, rename = "comment")]
    _comment: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write `same = true` or `same = false`, with no quotes")]
enum Same {
    One(bool),
    ById(Answers),
}

impl AnswerEntry {
    /// The answers in this entry. Returns `None` if the entry mixes the two forms.
    pub fn answers(&self) -> Option<Answers> {
        match (&self.question, &self.same) {
            (Some(id), Same::One(same)) => Some([(id.clone(), *same)].into()),
            (None, Same::ById(answers)) => Some(answers.clone()),
            _ => None,
        }
    }
}

/// One answer that is kept with an assignment. Only `question` and `same` bear on a score.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptAnswer {
    /// The id of the phrasing.
    pub question: String,
    pub same: bool,
    /// The reference's words and the program's, for whoever reads the file.
    pub expected: Option<String>,
    pub printed: Option<String>,
    /// No visible case is known to raise this question, so the students' copy leaves the answer out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub comment: Option<String>,
}

/// The answers that are kept with an assignment, by the id of their phrasing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeptAnswers(pub BTreeMap<String, KeptAnswer>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AnswersFile<A> {
    format: u32,
    #[serde(default = "Vec::new")]
    answer: Vec<A>,
}

impl KeptAnswers {
    /// Reads `answers.toml` from the assignment's folder `root`. A missing file means that there are no answers.
    pub fn read(root: &Path) -> Result<Self> {
        let (path, mut kept) = (root.join(FILE_NAME), Self::default());
        if !path.exists() {
            return Ok(kept);
        }
        let text = saved::read(&path)?;
        let file: AnswersFile<Spanned<KeptAnswer>> = saved::parse_toml(&path, &text, FORMAT)?;
        for entry in file.answer {
            let (at, answer) = (entry.span().start, entry.into_inner());
            let same = answer.same;
            if kept.0.insert(answer.question.clone(), answer).is_some_and(|earlier| earlier.same != same) {
                let message = "this question has the opposite answer above";
                return Err(Error::at(&path, &text, at, message).help("keep one of the two"));
            }
        }
        Ok(kept)
    }

    pub fn answers(&self) -> Answers {
        self.0.iter().map(|(id, answer)| (id.clone(), answer.same)).collect()
    }

    /// The answers for the students' copy of the assignment. Answers about hidden cases are dropped, and the others
    /// keep only their id and `same`, so that no student's output is published.
    pub fn for_students(&self) -> Self {
        let bare = |(id, answer): (&String, &KeptAnswer)| {
            (id.clone(), KeptAnswer { question: id.clone(), same: answer.same, ..KeptAnswer::default() })
        };
        Self(self.0.iter().filter(|(_, answer)| !answer.hidden).map(bare).collect())
    }

    /// The text of the file, with the phrasings of one message together.
    pub fn text(&self) -> Result<String> {
        let mut answer: Vec<&KeptAnswer> = self.0.values().collect();
        answer.sort_by_key(|answer| (&answer.expected, &answer.printed));
        let body = toml::to_string(&AnswersFile { format: FORMAT, answer }).doing("write the answers")?;
        Ok(format!("{HEADING}{body}"))
    }
}
