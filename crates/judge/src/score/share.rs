//! Deducts a cost that is spread over several items, and reports it as one mistake.

use crate::model::assignment::Assignment;
use crate::model::results::{ItemScore, Mistake, Signature, Submission, Unchecked};

/// Takes the `score` of each of `costs` from its item. The mistake is filed under the first item that students see.
pub fn take(assignment: &Assignment, costs: &[ItemScore], mistake: Mistake, result: &mut Submission) {
    let is_hidden = |cost: &&ItemScore| assignment.items.iter().any(|item| item.hidden && item.id == *cost.id);
    let Some(first) = costs.iter().min_by_key(is_hidden) else { return };
    for cost in costs {
        let item = result.items.iter_mut().filter(|item| item.id == cost.id);
        item.for_each(|item| item.score = item.score.zip(cost.score).map(|(score, cost)| score - cost));
    }
    result.score = result.items.iter().map(|item| item.score).sum();
    let elsewhere = |other: &ItemScore| Unchecked {
        item: other.id.clone(),
        criterion: mistake.criterion.clone(),
        title: mistake.title.clone(),
        cost: other.score.unwrap_or_default(),
        ..Unchecked::default()
    };
    result.mistakes.push(Mistake {
        item: first.id.clone(),
        cost: first.score.unwrap_or_default(),
        signature: Signature::of_kind(&mistake.criterion),
        unchecked: costs.iter().filter(|other| other.id != first.id).map(elsewhere).collect(),
        ..mistake
    });
}
