//! The criteria that are scored result by result: what each costs, and one mistake for each result that is wrong.

use std::collections::{BTreeMap, BTreeSet};

use super::{Charge, Ledger};
use crate::compare::LossAt;
use crate::model::assignment::{Check, CriterionId};
use crate::model::points::Points;
use crate::model::results::{Mistake, Signature, Unchecked};
use crate::support::escape::{count, quote};
use crate::values::{Loss, Rule};

/// The most results that one heading names.
const MOST_NAMED: usize = 3;

/// One result that is lost in one criterion.
struct Part<'a> {
    id: CriterionId,
    case: &'a str,
    loss: &'a Loss,
    at: (usize, usize),
    cost: Points,
}

impl<'a> Ledger<'a> {
    /// What a criterion loses in its worst case, if it is scored by results.
    pub(super) fn losses(&self, id: CriterionId) -> Option<&'a [LossAt]> {
        self.evidence.cases.get(self.failed.get(&id)?.case?)?.losses.get(&id).map(Vec::as_slice)
    }

    /// The share of its points that a criterion loses, if each of its results earns its part.
    fn share_lost(&self, id: CriterionId) -> Option<f64> {
        self.losses(id)
            .filter(|_| self.assignment.is_partial(id.item) && self.charge(id) == Some(Charge::Own))
            .map(total_share)
    }

    /// What the results that a criterion gets wrong cost of its points.
    pub(super) fn cost_of_results(&self, id: CriterionId) -> Option<Points> {
        Some(part_of(self.assignment.criterion(id).points, self.share_lost(id)?))
    }

    /// A criterion's cost in hundredths, before any rounding.
    fn exact_cost(&self, id: CriterionId) -> f64 {
        match self.share_lost(id) {
            Some(share) => share * self.assignment.criterion(id).points.hundredths() as f64,
            None => self.cost(id).hundredths() as f64,
        }
    }

    /// Adjusts costs so that a wrong value always costs more of its item than different wording does. If the wrong
    /// results of an item cost less than that, as one in twenty may, the first failed criterion is charged the
    /// shortfall. That criterion also absorbs the rounding error of the others.
    pub(super) fn surcharges(&self) -> BTreeMap<CriterionId, Points> {
        let mut surcharges = BTreeMap::new();
        for item in (0..self.assignment.items.len()).filter(|item| self.assignment.is_partial(*item)) {
            let own = self.assignment.items[item].criteria.iter().zip(0..);
            let own: Vec<_> = own.filter(|(it, _)| matches!(it.check, Check::Values | Check::Calls)).collect();
            let ids = own.iter().map(|(_, index)| CriterionId { item, index: *index });
            let points: Points = own.iter().map(|(criterion, _)| criterion.points).sum();
            let least = (self.assignment.wording_cost(points) + part_of(points, 0.01)).min(points);
            let cost: Points = ids.clone().map(|id| self.cost(id)).sum();
            let first = ids.clone().find(|id| self.charge(*id) == Some(Charge::Own) && self.cost(*id) > Points::ZERO);
            let exact: f64 = ids.map(|id| self.exact_cost(id)).sum();
            let due = Points::from_hundredths(exact.round() as i64).max(least);
            surcharges.extend(first.map(|id| (id, (due - cost).max(-self.cost(id)))));
        }
        surcharges
    }

    /// The criterion's cost, spread over its losses. Those that wait for an answer are left out.
    fn parts(&self, id: CriterionId) -> Vec<Part<'a>> {
        let (Some(losses), Some(case)) = (self.losses(id), self.failed[&id].case) else { return Vec::new() };
        let (cost, all) = (self.cost(id), total_share(losses));
        let (mut so_far, mut taken) = (0.0, Points::ZERO);
        let part = |(loss, at): &'a LossAt| {
            so_far += loss.share;
            let before = std::mem::replace(&mut taken, part_of(cost, so_far / all));
            Part { id, case, loss, at: *at, cost: taken - before }
        };
        losses.iter().map(part).filter(|part| !part.loss.is_open).collect()
    }

    /// One mistake for each result of these criteria. Results that are wrong in the very same cases are told together.
    pub(super) fn mistakes_of_results(
        &self,
        ids: &[CriterionId],
        followers: &dyn Fn(CriterionId) -> Vec<Unchecked>,
    ) -> Vec<Mistake> {
        let mut by_topic: BTreeMap<(bool, u64, &str), Vec<Part<'a>>> = BTreeMap::new();
        for part in ids.iter().flat_map(|id| self.parts(*id)) {
            let compared = &self.evidence.cases[part.case];
            let crash =
                compared.traceback.as_ref().map(|it| &*it.cause).or(compared.death.as_ref().map(|it| it.heading));
            let cause = crash.filter(|_| part.loss.ends_in_crash).unwrap_or_default();
            // One crash is one mistake, whichever results it cuts short.
            let topic = if cause.is_empty() { part.loss.topic } else { 0 };
            by_topic.entry((self.assignment.is_hidden(part.case), topic, cause)).or_default().push(part);
        }
        let mut by_cases: BTreeMap<(&str, BTreeSet<&str>), Vec<Part<'a>>> = BTreeMap::new();
        for ((_, _, cause), parts) in by_topic {
            by_cases.entry((cause, parts.iter().map(|part| part.case).collect())).or_default().extend(parts);
        }
        let mut told = BTreeSet::new();
        let mistake = |((_, cases), mut parts): ((&str, BTreeSet<&str>), Vec<Part<'a>>)| {
            let length = |part: &Part<'_>| self.evidence.cases[part.case].length;
            parts.sort_by_key(|part| (part.loss.rule == Rule::NoWork, length(part), part.id, part.at));
            let mut mistake = self.mistake_of_parts(&parts, cases.len());
            mistake
                .unchecked
                .extend(parts.iter().filter(|part| told.insert(part.id)).flat_map(|part| followers(part.id)));
            mistake
        };
        by_cases.into_iter().map(mistake).collect()
    }

    /// The first of `parts` is the one that is shown.
    fn mistake_of_parts(&self, parts: &[Part<'_>], cases: usize) -> Mistake {
        let signature = |part: &Part<'_>| {
            let Unchecked { item, criterion, .. } = self.unchecked(part.id);
            Signature::new(&item, &criterion, Some(part.case), &part.loss.way, Some(&part.loss.difference.words))
        };
        let mut each =
            parts.chunk_by(|a, b| a.id == b.id).map(|same| (&same[0], same.iter().map(|it| it.cost).sum::<Points>()));
        let Some((first, cost)) = each.next() else { return Mistake::default() };
        let elsewhere = |(part, cost): (&Part<'_>, Points)| Unchecked {
            cost,
            signature: Some(signature(part)),
            ..self.unchecked(part.id)
        };
        let whole = self.mistake(first.id, &self.failed[&first.id]);
        // Later results are often wrong only because they are worked out from the first that is.
        let in_step = parts.iter().filter(|part| part.id == first.id && part.at.0 == first.at.0);
        let shown = in_step.min_by_key(|part| part.loss.line).unwrap_or(first);
        let death = self.evidence.cases[first.case].death.as_ref().filter(|_| first.loss.ends_in_crash);
        // Report the crash instead of the wrong output just before it. Both usually come from one mistake, such as an
        // endless loop.
        let crash_words = death.filter(|_| shown.loss.rule != Rule::Crash).map(|death| &death.words);
        Mistake {
            cost,
            summary: crash_words.unwrap_or(&shown.loss.difference.words).clone(),
            signature: signature(first),
            at: Some(death.map_or(shown.at, |death| death.at)),
            rule: Some(first.loss.rule.name().into()),
            unchecked: each.map(elsewhere).collect(),
            heading: death.map(|it| it.heading.into()).or_else(|| whole.is_untitled().then(|| heading(parts, cases))),
            is_crash: death.is_some(),
            ..whole
        }
    }
}

fn total_share(losses: &[LossAt]) -> f64 {
    losses.iter().map(|(loss, _)| loss.share).sum()
}

/// The given share of `points`. A share above zero gives at least one hundredth of a point.
fn part_of(points: Points, share: f64) -> Points {
    let part = points.share((share.min(1.0) * 1e9).round() as i64, 1_000_000_000);
    if share > 0.0 { part.max(points.min(Points::from_hundredths(1))) } else { part }
}

/// "`Volume` is wrong, in 3 tests".
fn heading(parts: &[Part<'_>], cases: usize) -> String {
    let mut names: Vec<&String> = Vec::new();
    let mut losses: Vec<&Loss> = parts.iter().map(|part| part.loss).collect();
    losses.sort_by_key(|loss| loss.line);
    for name in losses.iter().filter_map(|loss| loss.name.as_ref()) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let several = parts.iter().any(|part| part.loss.topic != parts[0].loss.topic);
    let is_named = (1..=MOST_NAMED).contains(&names.len()) && parts.iter().all(|part| part.loss.name.is_some());
    let subject = match (is_named, several) {
        (true, _) => {
            let names: Vec<String> = names.iter().map(|name| quote(name)).collect();
            let (first, last) = names.split_at(names.len() - 1);
            if first.is_empty() { last.concat() } else { format!("{} and {}", first.join(", "), last.concat()) }
        }
        (false, true) => "Several results".into(),
        (false, false) => "A result".into(),
    };
    let is = if (is_named && names.len() > 1) || (!is_named && several) { "are" } else { "is" };
    // The program may have printed something else in its place.
    let missing = if parts[0].loss.difference.quoted.actual.is_some() { "wrong or missing" } else { "missing" };
    let what = match parts[0].loss.rule {
        Rule::MissingValue => format!("{subject} {is} {missing}"),
        Rule::ExtraValue if !several => "Your program prints more than it should".into(),
        Rule::WrongOrder => "The results are in the wrong order".into(),
        Rule::SwappedLabels | Rule::UnknownLabels => "A result has the wrong label".into(),
        Rule::WrongMessage | Rule::UnknownMessage if !several => "Your program gives the wrong message".into(),
        Rule::MissingMessage if !several => format!("A message is {missing}"),
        Rule::ResultAfterRefusal => "Your program gives a result for input that it should refuse".into(),
        Rule::WrongEnding | Rule::CannotBeQuit => "Your program does not stop at the right time".into(),
        Rule::NoWork => "An answer is right only by chance".into(),
        _ => format!("{subject} {is} wrong"),
    };
    format!("{what}, in {}", count(cases, "test"))
}
