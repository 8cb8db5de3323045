//! Infers from a run which criteria failed only because of another, so that a rubric need not state those links.
//!
//! A link is inferred only for a criterion that failed as `Degree::Unseen`, and to which no link in the rubric applies.

use std::collections::BTreeMap;

use super::{Charge, Ledger};
use crate::compare::{Compared, Degree};
use crate::model::assignment::{Check, CriterionId, Meaning};

impl Ledger<'_> {
    /// The inferred links, by criterion. Each leads to a mistake that has no link itself, so they cannot form a cycle.
    pub(super) fn infer(&self) -> BTreeMap<CriterionId, Charge> {
        let blind = self.failed.iter().filter(|(id, entry)| entry.degree == Degree::Unseen && self.root(**id) == **id);
        let blind: Vec<CriterionId> = blind.map(|(id, _)| *id).collect();
        let undrawn = self.evidence.cases.values().all(|compared| compared.shows_grid != Some(true));
        let on_grid = |id: &CriterionId| undrawn && self.looks_at_grid(*id);
        let first = blind.iter().copied().find(on_grid);
        let link = |&id: &CriterionId| match first.filter(|_| on_grid(&id)) {
            Some(first) => (first != id && self.may_name(id, first)).then_some((id, Charge::Blocked(first))),
            None => Some((id, self.spoilt(id)?)),
        };
        blind.iter().filter_map(link).collect()
    }

    fn looks_at_grid(&self, id: CriterionId) -> bool {
        match &self.assignment.criterion(id).check {
            Check::Grid(_) => true,
            Check::Meaning(check) => {
                self.assignment.board().is_some() && ![Meaning::Asks, Meaning::AsWorded].contains(&check.meaning)
            }
            _ => false,
        }
    }

    /// Students are never sent to a hidden item for the cause of a visible one.
    fn may_name(&self, id: CriterionId, cause: CriterionId) -> bool {
        self.assignment.items[id.item].hidden || !self.assignment.items[cause.item].hidden
    }

    /// Links a criterion to an earlier mistake, if that mistake left it nothing to compare in each case that it fails.
    /// The criterion keeps its points if another case shows that it is met. Otherwise it could not be checked.
    fn spoilt(&self, id: CriterionId) -> Option<Charge> {
        let cases =
            self.assignment.criterion(id).cases.iter().filter_map(|case| self.evidence.cases.get(case.as_str()));
        let (failing, others): (Vec<&Compared>, Vec<_>) = cases.partition(|case| case.differences.contains_key(&id));
        let culprit = |case: &&Compared| {
            let (own, _) = case.differences.get(&id).filter(|(own, _)| own.degree == Degree::Unseen)?;
            let earlier =
                case.differences.iter().filter(|(_, (it, _))| it.degree == Degree::Wrong && it.step <= own.step);
            let seen = |root: &CriterionId| self.failed.get(root).is_some_and(|entry| entry.degree == Degree::Wrong);
            earlier.map(|(other, _)| self.root(*other)).find(|root| seen(root) && self.may_name(id, *root))
        };
        let cause = failing.iter().map(culprit).collect::<Option<Vec<_>>>()?.into_iter().min()?;
        let is_met = others.iter().any(|case| case.passed.contains(&id));
        Some(if is_met { Charge::Excused(cause) } else { Charge::Blocked(cause) })
    }
}
