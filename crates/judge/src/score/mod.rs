//! Turns what the cases and the source show into points and mistakes. It is a pure function of its arguments.

mod draws;
mod ledger;
mod share;
mod unset;
mod verdict;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

pub use draws::{DrawFault, DrawFaultKind, charge_draws};
use ledger::Ledger;
pub use unset::{Dependence, charge_unset};
use verdict::Verdicts;

use crate::compare::Compared;
use crate::model::assignment::{Assignment, CriterionId};
use crate::model::points::Points;
use crate::model::results::{self, Detail, Doubt, DoubtKind, Finding, ItemScore, Question, Status, Submission};
use crate::support::error::Result;

/// The most failed cases whose runs are stored for one submission, beside those that its mistakes name.
const MOST_VIEWS: usize = 20;

/// The findings of each criterion that looks at something other than a transcript, or why it cannot be checked.
pub type Findings = BTreeMap<CriterionId, Result<Vec<Finding>, String>>;

/// All that is known of one submission.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// By the name of the case.
    pub cases: BTreeMap<String, Compared>,
    /// For the criteria about the source, the compiler's warnings and memory errors.
    pub findings: Findings,
}

/// The result of a submission that was built and run. Evidence that leaves a criterion open is a fault of the grader.
pub fn score(assignment: &Assignment, evidence: &Evidence) -> Result<Detail> {
    Ok(from_verdicts(assignment, evidence, &Verdicts::of(assignment, evidence)?))
}

/// The most that a program can still earn, given a part of the evidence such as one case. It answers questions about
/// a rubric, such as whether that case catches a fault. It is not a grade, and has no [`Detail`] that could be stored.
pub fn at_best(assignment: &Assignment, evidence: &Evidence) -> Submission {
    from_verdicts(assignment, evidence, &Verdicts::at_best(assignment, evidence)).result
}

fn from_verdicts<'a>(assignment: &'a Assignment, evidence: &'a Evidence, verdicts: &Verdicts<'a>) -> Detail {
    let ledger = Ledger::new(assignment, evidence, verdicts);
    let mut result = with_scores(assignment, Status::Graded, |item| Some(ledger.earned_in(item)));
    result.mistakes = ledger.mistakes();
    let failed =
        evidence.cases.iter().filter(|(_, compared)| compared.differences.keys().any(|id| ledger.is_charged(*id)));
    result.failed_cases = failed.map(|(case, _)| case.clone()).collect();
    if let Some(doubt) = doubt(assignment, evidence, &result.failed_cases).or_else(|| ledger.doubt().map(Doubt::unsure))
    {
        result.add_doubt(doubt);
    }
    wording::charge(assignment, evidence, &ledger, &mut result);
    show_wording(evidence, &mut result);
    ask(evidence, &mut result);
    let visible =
        || evidence.cases.iter().filter(|(case, _)| !assignment.is_hidden(case)).map(|(_, compared)| compared);
    if result.mistakes.is_empty() && assignment.dialogue.is_none() && visible().any(|compared| compared.spacing_differs)
    {
        result.notes.push("The spacing differs a little from the reference's. That costs nothing.".into());
    }
    let named: Vec<&String> = result.mistakes.iter().filter_map(|mistake| mistake.case.as_ref()).collect();
    let others = result.failed_cases.iter().filter(|case| !named.contains(case)).take(MOST_VIEWS);
    let mut seen = BTreeSet::new();
    let shown = named.iter().copied().chain(others).filter(|case| seen.insert(*case));
    let cases = shown.filter_map(|case| evidence.cases.get(case)?.view.clone()).collect();
    let dialect =
        visible().map(|compared| &compared.dialect).max_by_key(|dialect| dialect.len()).cloned().unwrap_or_default();
    Detail { format: results::FORMAT, result, cases, dialect, ..Detail::default() }
}

/// Records the case and the turn at which the replay page shows the mistake of wording.
fn show_wording(evidence: &Evidence, result: &mut Submission) {
    let place = evidence.cases.iter().find_map(|(case, compared)| Some((case.clone(), compared.wording_at?)));
    if let Some(mistake) = result.mistakes.iter_mut().find(|mistake| mistake.is_wording()) {
        (mistake.case, mistake.at) = place.unzip();
    }
}

/// Lists each question once, from a visible case if one raises it. An open one makes the score provisional.
fn ask(evidence: &Evidence, result: &mut Submission) {
    let mut raised: Vec<&Question> = evidence.cases.values().flat_map(|it| it.questions.values().flatten()).collect();
    raised.sort_by_key(|question| (&question.id, question.hidden));
    raised.dedup_by_key(|question| &question.id);
    raised.iter().filter(|question| question.same.is_none()).for_each(|question| result.add_doubt(question.doubt()));
    result.questions = raised.into_iter().cloned().collect();
}

/// The result of a submission that never ran: zeros if it did not build, and no score after a fault of the grader.
pub fn unplayed(assignment: &Assignment, status: Status, reason: String) -> Detail {
    let mut result = with_scores(assignment, status, |_| (status != Status::GraderError).then_some(Points::ZERO));
    result.reason = Some(reason);
    Detail { format: results::FORMAT, result, ..Detail::default() }
}

fn with_scores(assignment: &Assignment, status: Status, earned_in: impl Fn(usize) -> Option<Points>) -> Submission {
    let items = assignment.items.iter().enumerate();
    let items: Vec<ItemScore> = items
        .map(|(index, item)| ItemScore { id: item.id.to_string(), score: earned_in(index), max_score: item.points })
        .collect();
    Submission { status, score: items.iter().map(|item| item.score).sum(), items, ..Submission::default() }
}

/// Why a person should look before the score is relied on. It says nothing of what a hidden case holds.
fn doubt(assignment: &Assignment, evidence: &Evidence, failed: &[String]) -> Option<Doubt> {
    let doubts = failed.iter().filter_map(|case| Some((case, evidence.cases.get(case)?.doubt.as_ref()?)));
    let doubts = doubts.chain(evidence.cases.iter().filter_map(|(case, it)| Some((case, it.guessed.as_ref()?))));
    if let Some((case, doubt)) = doubts.min_by_key(|(case, _)| assignment.is_hidden(case)) {
        return Some(match assignment.is_hidden(case) {
            true => Doubt::unsure("The program could not be followed in a hidden case."),
            false => Doubt::new(
                DoubtKind::Unsure { prompt: doubt.prompt.clone() },
                format!("The program could not be followed in the case `{case}`: {doubt}."),
            ),
        });
    }
    let shown = || evidence.cases.values().filter_map(|compared| compared.shows_grid);
    let grid = assignment.frames.iter().find(|frame| frame.grid.is_some())?;
    (!failed.is_empty() && shown().count() > 0 && shown().all(|shown| !shown))
        .then(|| Doubt::unsure(format!("No {} could be read in anything that the program printed.", grid.name)))
}
