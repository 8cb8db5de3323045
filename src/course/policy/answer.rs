//! Answers to the class's questions. Each settles all who print those words, from their stored results alone.

use std::collections::BTreeMap;

use crate::model::results::{Adjustment, AdjustmentKind, Awaiting, DoubtKind, Question, Submission};
use crate::support::escape::quote;

/// By the question's id: the answer, and where it is written.
pub(super) type Answers = BTreeMap<String, (bool, String)>;

/// Settles what the answers decide, and returns the points that come back.
pub(super) fn settle(answers: &Answers, result: &mut Submission) -> Vec<Adjustment> {
    let Some(mut withheld) = result.withheld.take() else { return Vec::new() };
    let answer = |id: &String| answers.get(id).map(|(same, _)| *same);
    result.questions.iter_mut().for_each(|question| question.same = answer(&question.id));
    let mut refunds: Vec<Adjustment> = Vec::new();
    for awaiting in std::mem::take(&mut withheld.criteria) {
        let Awaiting { questions, points, mistake } = &awaiting;
        if questions.iter().any(|id| answer(id) == Some(false)) {
            result.mistakes.push(awaiting.mistake);
        } else if questions.iter().any(|id| answer(id).is_none()) {
            withheld.criteria.push(awaiting);
        } else {
            result.failed_cases.retain(|case| Some(case) != mistake.case.as_ref());
            let shown = result.questions.iter().find(|it| questions.contains(&it.id) && !it.hidden);
            let words = shown.map_or("your words".into(), |question| quote(&question.printed));
            let comment = format!("Course staff accept {words}, as a difference of wording.");
            match refunds.iter_mut().find(|refund| refund.item.as_ref() == Some(&mistake.item)) {
                Some(refund) => refund.change += *points,
                None => refunds.push(Adjustment {
                    kind: AdjustmentKind::Answer,
                    item: Some(mistake.item.clone()),
                    change: *points,
                    comment,
                }),
            }
        }
    }
    for cost in std::mem::take(&mut withheld.wording).into_iter().filter(|_| !refunds.is_empty()).collect::<Vec<_>>() {
        let (change, comment) = (-cost.score.unwrap_or_default(), "The wording differs.".into());
        match refunds.iter_mut().find(|refund| refund.item.as_ref() == Some(&cost.id)) {
            Some(refund) => refund.change += change,
            None => refunds.push(Adjustment { kind: AdjustmentKind::Answer, item: Some(cost.id), change, comment }),
        }
    }
    let is_open = |question: &Question| {
        question.same.is_none() && withheld.criteria.iter().any(|it| it.questions.contains(&question.id))
    };
    let open: Vec<String> = result.questions.iter().filter(|it| is_open(it)).map(|it| it.id.clone()).collect();
    result.retain_doubts(|doubt| match &doubt.kind {
        DoubtKind::Question { id } => open.contains(id),
        _ => true,
    });
    result.questions.retain(|question| question.same.is_some() || is_open(question));
    result.withheld = (!withheld.criteria.is_empty()).then_some(withheld);
    refunds
}
