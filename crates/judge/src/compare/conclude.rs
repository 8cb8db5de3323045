//! Decides the criteria that look at values. That takes all the runs of a program together.

use std::collections::BTreeMap;

use super::{Compared, Comparer, view};
use crate::model::assignment::{Assignment, Case, Check, CriterionId};
use crate::model::transcript::Transcript;
use crate::values::{Learnt, tell::Judged};

impl Comparer {
    fn learnt(&self, assignment: &Assignment) -> &[Learnt] {
        let of = |source: Option<&str>| {
            let runs = self.accepted.iter().filter_map(|(name, accepted)| {
                let which = assignment.recorded_from(name).position(|it| it.map(|it| it.name.as_str()) == source);
                Some((assignment.cases.get(name)?, &accepted.get(which.unwrap_or(0))?.transcript))
            });
            Learnt::of(assignment, runs)
        };
        let alternatives = assignment.alternatives.iter().map(|alternative| Some(alternative.name.as_str()));
        self.learnt.get_or_init(|| [None].into_iter().chain(alternatives).map(of).collect())
    }

    /// Until this is called, such a criterion fails wherever the text differs at all.
    pub fn conclude(&self, assignment: &Assignment, cases: &mut BTreeMap<String, Compared>) {
        let mut groups: BTreeMap<String, Vec<CriterionId>> = BTreeMap::new();
        for (id, criterion) in assignment.criteria().filter(|(_, it)| matches!(it.check, Check::Values)) {
            if criterion
                .cases
                .iter()
                .any(|case| cases.get(case.as_str()).is_some_and(|it| it.differences.contains_key(&id)))
            {
                groups.entry(format!("{:?}", (&criterion.steps, assignment.leniency_of(id)))).or_default().push(id);
            }
        }
        for group in groups.values() {
            let mut best = self.judge(assignment, cases, group[0]);
            for (name, compared) in cases.iter_mut() {
                let Some((which, judged)) = best.remove(name) else { continue };
                let is_due = |id: &CriterionId| match compared.differences.contains_key(id) {
                    false => {
                        judged.is_by_chance && assignment.criterion(*id).cases.iter().any(|case| case == name.as_str())
                    }
                    differs => differs,
                };
                let failing: Vec<CriterionId> = group.iter().copied().filter(is_due).collect();
                failing.into_iter().for_each(|id| self.settle(name, compared, id, which, &judged));
            }
        }
        cases.values_mut().for_each(|compared| compared.run = None);
    }

    /// Whether a run of a new script has no wrong value. `known` are the program's runs of graded cases.
    pub fn has_right_values(
        &self,
        assignment: &Assignment,
        id: CriterionId,
        known: &[(&Case, Transcript)],
        case: &Case,
        [expected, actual]: [&Transcript; 2],
    ) -> bool {
        let new = Case { name: char::MAX.into(), ..case.clone() };
        let graded = self.accepted.iter().filter(|(name, _)| known.iter().any(|(case, _)| case.name == **name));
        let graded =
            graded.filter_map(|(name, accepted)| Some((assignment.cases.get(name)?, &accepted.first()?.transcript)));
        let runs: Vec<_> = known.iter().map(|(case, run)| (*case, run)).chain([(&new, actual)]).collect();
        let judged = Learnt::of(assignment, graded.chain([(&new, expected)])).judge(assignment, id, &runs).pop();
        judged.is_some_and(|(_, judged)| judged.failure.is_none() || !judged.questions.is_empty())
    }

    /// The best verdict on each case, and which accepted run gave it.
    fn judge(
        &self,
        assignment: &Assignment,
        cases: &BTreeMap<String, Compared>,
        id: CriterionId,
    ) -> BTreeMap<String, (usize, Judged)> {
        let runs: Vec<_> = (cases.iter())
            .filter_map(|(name, it)| {
                Some((
                    assignment.cases.get(name)?,
                    it.run.as_ref().or(Some(&self.accepted.get(name)?.first()?.transcript))?,
                ))
            })
            .collect();
        let badness =
            |it: &Judged| (it.failure.as_ref().map(|(it, _)| it.degree), it.questions.is_empty(), it.wording.len());
        let mut best: BTreeMap<String, (usize, Judged)> = BTreeMap::new();
        for (which, learnt) in self.learnt(assignment).iter().enumerate() {
            for (name, judged) in learnt.judge(assignment, id, &runs) {
                if best.get(&name).is_none_or(|(_, old)| badness(&judged) < badness(old)) {
                    best.insert(name, (which, judged));
                }
            }
        }
        best
    }

    fn settle(&self, name: &str, compared: &mut Compared, id: CriterionId, which: usize, judged: &Judged) {
        compared.wording.insert(id, judged.wording.clone());
        compared.differences.remove(&id);
        if judged.failure.is_none() {
            compared.passed.insert(id);
        } else {
            compared.passed.remove(&id);
        }
        compared.spacing_differs &= judged.wording.is_empty();
        let expected = self.accepted.get(name).and_then(|accepted| accepted.get(which).or(accepted.first()));
        let run = compared.run.as_ref().or(expected.map(|expected| &expected.transcript));
        let (Some((difference, way)), Some(run)) = (&judged.failure, run) else { return };
        let (view, places) =
            view::side_by_side(name, expected, &self.read(run.clone()), std::slice::from_ref(difference));
        if compared.differences.is_empty() {
            compared.view = Some(view);
        }
        (compared.doubt, compared.hard_to_see) = (None, None);
        compared.differences.insert(id, (difference.clone(), places[0]));
        compared.ways.insert(id, way.clone());
        compared.questions.extend((!judged.questions.is_empty()).then(|| (id, judged.questions.clone())));
    }
}
