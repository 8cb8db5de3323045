//! All that is stored about one submission: its result, the runs that show its mistakes, its source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Edit, Finding, Mistake, Question, Repair, RubricItem, Status, Submission};
use crate::support::escape;

/// One submission's result, with what a reader needs to see why.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub format: u32,
    pub result: Submission,
    /// The failed cases. Those that a mistake names come first. Long runs are trimmed.
    pub cases: Vec<CaseView>,
    /// Sentences on how the program takes its input, such as which keys it uses.
    pub dialect: Vec<String>,
    /// The source files that were built, by name.
    pub sources: BTreeMap<String, String>,
    /// The other files that were handed in, for staff. The text is `None` if a file is binary or too large.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unbuilt: BTreeMap<String, Option<String>>,
    /// Findings that cost nothing, such as the compiler's warnings.
    pub advice: Vec<Finding>,
    /// After a failed build, the line to look at first, and what the compiler's message means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<Finding>,
    /// The wall-clock limit ended a run, so grading again may give another result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unstable: bool,
    /// After a fault of the grader, the case that was being played, if one was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault_case: Option<String>,
    /// The questions that edited copies raised in the search for a repair. Other answers could give another repair.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repair_questions: Vec<Question>,
    /// The result before the policy, if the policy changed it. Another policy can then be applied without running the
    /// program again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub automatic: Option<Box<Automatic>>,
}

/// A result before any policy.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Automatic {
    pub result: Submission,
    pub patched: Patched,
    /// The results of the student's other attempts, if they were graded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_attempts: Vec<Automatic>,
}

/// What became of a student's stored patch.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Patched {
    #[default]
    No,
    Yes,
    /// The patch does not apply, for this reason.
    Failed(String),
}

impl Automatic {
    pub fn new(result: Submission, patched: Patched) -> Self {
        Self { result, patched, other_attempts: Vec::new() }
    }

    /// The result before the policy, given the final `result` and what [`Self::beside`] gave for it.
    pub fn of(result: Submission, beside: Option<Box<Self>>) -> Self {
        let unchanged = || Self::new(Submission { automatic_score: None, ..result }, Patched::No);
        beside.map_or_else(unchanged, |automatic| *automatic)
    }

    /// What to store beside the final `result`. This is `None` if the policy changed nothing, since [`Self::of`] can
    /// then recover the automatic result from the final one.
    pub fn beside(&self, result: &Submission) -> Option<Box<Self>> {
        let same = *result == Submission { automatic_score: self.result.score, ..self.result.clone() };
        (!same || !self.other_attempts.is_empty()).then(|| Box::new(self.clone()))
    }
}

/// A case, with the reference's run and the submission's side by side.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseView {
    pub case: String,
    pub turns: Vec<TurnView>,
    /// How each run ended, as a phrase that follows "the program". A refereed case expects none.
    pub expected_ending: Option<String>,
    pub actual_ending: String,
    /// Some of the run was left out to keep the report small.
    pub trimmed: bool,
}

impl CaseView {
    /// Each turn with the number of its step in the whole run.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &TurnView)> {
        self.turns.iter().scan(0, |next, turn| {
            let step = *next + turn.left_out;
            *next = step + 1;
            Some((step, turn))
        })
    }
}

/// One step of a case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnView {
    /// The lines typed in this step; none at the start.
    pub typed: Vec<String>,
    pub frames: Vec<FramePair>,
    /// How many steps just before this one are not in the view.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub left_out: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// An expected frame and the one that stands in its place. One side is `None` if a frame is missing or extra.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FramePair {
    /// The frame's name in the assignment, such as `board` or `prompt`.
    pub name: String,
    pub expected: Option<Vec<Line>>,
    pub actual: Option<Vec<Line>>,
    /// They differ in more than spacing.
    pub differs: bool,
}

/// A line of a frame, free of control characters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    /// The stretches that differ, as `[start, end)` in characters (not bytes), in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<(usize, usize)>,
}

impl Line {
    /// At most `most` characters of the line: the part around its first mark.
    pub fn around_first_mark(&self, most: usize) -> Self {
        if self.text.chars().count() <= most {
            return self.clone();
        }
        let from = self.marks.first().map_or(0, |mark| mark.0.saturating_sub(most / 4));
        let lead = if from > 0 { "…" } else { "" };
        let rest: String = self.text.chars().skip(from).take(most + 1).collect();
        let moved = |at: usize| (at - from).min(most) + lead.chars().count();
        let marks = self.marks.iter().take_while(|mark| mark.0 < from + most);
        Self {
            text: format!("{lead}{}", escape::shorten(&rest, most)),
            marks: marks.map(|&(start, end)| (moved(start), moved(end))).collect(),
        }
    }
}

impl Detail {
    /// The repair, if it adds to the feedback: either its edits may be shown, or it points to a line that no mistake
    /// names.
    pub fn repair_to_tell(&self) -> Option<&Repair> {
        let places =
            || self.result.mistakes.iter().filter_map(|mistake| mistake.place.as_ref()).chain(&self.build_error);
        let is_named =
            |edit: &Edit| places().any(|it| it.file.as_ref() == Some(&edit.file) && it.line == Some(edit.line));
        self.result.repair.as_ref().filter(|it| it.shown || !it.may_be_luck && !it.edits.iter().all(is_named))
    }

    /// A copy that a student may see. A hidden item shows only its score. A failure in a hidden case shows only which
    /// criterion failed.
    pub fn for_student(&self, rubric: &[RubricItem]) -> Self {
        let hidden: Vec<&RubricItem> = rubric.iter().filter(|item| item.hidden).collect();
        let hidden_item = |id: &str| hidden.iter().any(|item| item.id == id);
        let hidden_cases = || {
            let beside = rubric.iter().flat_map(|item| &item.criteria).flat_map(|criterion| &criterion.hidden_cases);
            hidden.iter().flat_map(|item| &item.criteria).flat_map(|criterion| &criterion.cases).chain(beside)
        };
        let hidden_case = |case: &String| hidden_cases().any(|hidden| hidden == case);
        let mut detail = Self { automatic: None, ..self.clone() };
        // The message for a referee's fault names the case and quotes the referee, which could reveal a hidden case.
        if detail.fault_case.take().is_some_and(|case| hidden_case(&case))
            && detail.result.status == Status::GraderError
        {
            let reason = "The fault is in a hidden case. The course staff find its cause in `results.json`.";
            detail.result.reason = Some(reason.into());
        }
        detail.result.repair.take_if(|repair| repair.hidden);
        detail.result.repair.iter_mut().for_each(Repair::withhold);
        detail.result.questions.retain(|question| !question.hidden);
        detail.repair_questions.clear();
        detail.result.counterexample = None;
        detail.cases.retain(|view| !hidden_case(&view.case));
        detail.result.failed_cases.retain(|case| !hidden_case(case));
        detail.result.mistakes.retain(|mistake: &Mistake| !hidden_item(&mistake.item));
        for mistake in &mut detail.result.mistakes {
            mistake.unchecked.retain(|criterion| !hidden_item(&criterion.item));
            if mistake.case.as_ref().is_some_and(hidden_case) {
                let Mistake { item, criterion, title, cost, hint, unchecked, .. } = std::mem::take(mistake);
                let summary =
                    "This goes wrong in a hidden case, which is like the visible ones but has other input.".into();
                *mistake = Mistake { item, criterion, title, cost, summary, hint, unchecked, ..Mistake::default() };
            }
        }
        detail
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_in_a_hidden_case_tells_the_student_nothing_of_it() {
        let criterion = crate::results::RubricCriterion { cases: vec!["secret".into()], ..Default::default() };
        let rubric = [RubricItem { hidden: true, criteria: vec![criterion], ..RubricItem::default() }];
        let shown = |case: &str| {
            let reason = Some(format!("in turn 1 of the case `{case}`, the referee crashed\n  | the number is 86421"));
            let result = Submission { status: Status::GraderError, reason, ..Submission::default() };
            Detail { result, fault_case: Some(case.into()), ..Detail::default() }
                .for_student(&rubric)
                .result
                .reason
                .unwrap()
        };
        assert!(!shown("secret").contains("86421") && !shown("secret").contains("secret"));
        assert!(shown("open").contains("86421"));
    }
}
