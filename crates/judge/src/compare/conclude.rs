//! Decides the criteria that look at values. That takes all the runs of a program together.

use std::collections::BTreeMap;

use super::shown::{self, Shown};
use super::{Compared, Comparer, Degree, Difference, Quoted, QuotedLine, Reading, in_reference_marks};
use crate::model::assignment::{Assignment, Case, Check, CriterionId};
use crate::model::transcript::Transcript;
use crate::values::{Judged, Learnt, Reworded, Rule, Subject};

impl Comparer {
    /// What was learnt of the reference, and then of each alternative.
    pub fn learnt(&self, assignment: &Assignment) -> &[Learnt] {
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

    /// Decides the criteria that look at values. Until this is called, such a criterion fails wherever the text differs
    /// at all.
    pub fn conclude(&self, assignment: &Assignment, cases: &mut BTreeMap<String, Compared>, subject: Subject<'_>) {
        let differs = |compared: &Compared, id: &CriterionId| compared.differences.contains_key(id);
        let mut groups: BTreeMap<String, Vec<CriterionId>> = BTreeMap::new();
        for (id, criterion) in assignment.criteria().filter(|(_, it)| matches!(it.check, Check::Values)) {
            groups.entry(format!("{:?}", (&criterion.steps, assignment.leniency_of(id)))).or_default().push(id);
        }
        groups.retain(|_, group| {
            cases.values().any(|compared| compared.differences.keys().any(|id| group.binary_search(id).is_ok()))
        });
        // The cases that were judged, each with the accepted run that it is nearest to.
        let mut nearest: BTreeMap<String, usize> = BTreeMap::new();
        for group in groups.values() {
            let mut best = self.judge(assignment, cases, group[0], subject);
            for (name, compared) in cases.iter_mut() {
                let Some((which, judged)) = best.remove(name) else { continue };
                // A run that equals the reference's fails in only one way: the program does no work, and is right here
                // by chance.
                let is_by_chance = judged.losses.iter().any(|loss| loss.rule == Rule::NoWork);
                let own = assignment.looking_at(name).map(|(id, _)| id).filter(|id| group.binary_search(id).is_ok());
                let due: Vec<CriterionId> = own.filter(|id| is_by_chance || differs(compared, id)).collect();
                nearest.entry(name.clone()).or_insert(which);
                due.into_iter().for_each(|id| settle(compared, id, &judged));
            }
        }
        let is_reworded = |compared: &Compared| compared.wording.values().any(|wording| !wording.is_empty());
        let reworded = cases.iter().find(|(name, it)| !assignment.is_hidden(name) && is_reworded(it));
        let reworded = reworded.map(|(name, _)| name.clone());
        for (name, compared) in cases.iter_mut() {
            let shows_wording = reworded.as_ref() == Some(name);
            if let Some(which) = nearest.get(name).filter(|_| shows_wording || !compared.losses.is_empty()) {
                self.show_anew(assignment, name, *which, compared, shows_wording);
            }
        }
        cases.values_mut().for_each(|compared| compared.run = None);
    }

    /// Whether a run of a new script has no wrong value. `known` are the program's runs of graded cases.
    pub fn has_right_values(
        &self,
        assignment: &Assignment,
        id: CriterionId,
        subject: Subject<'_>,
        known: &[(&Case, Transcript)],
        case: &Case,
        [expected, actual]: [&Transcript; 2],
    ) -> bool {
        let new = Case { name: char::MAX.into(), ..case.clone() };
        let graded = self.accepted.iter().filter(|(name, _)| known.iter().any(|(case, _)| case.name == **name));
        let graded =
            graded.filter_map(|(name, accepted)| Some((assignment.cases.get(name)?, &accepted.first()?.transcript)));
        let runs: Vec<_> = known.iter().map(|(case, run)| (*case, run)).chain([(&new, actual)]).collect();
        let judged =
            Learnt::of(assignment, graded.chain([(&new, expected)])).judge(assignment, id, subject, &runs).pop();
        judged.is_some_and(|(_, judged)| judged.losses.iter().all(|loss| loss.is_open))
    }

    /// The best verdict on each case, and which accepted run gave it.
    fn judge(
        &self,
        assignment: &Assignment,
        cases: &BTreeMap<String, Compared>,
        id: CriterionId,
        subject: Subject<'_>,
    ) -> BTreeMap<String, (usize, Judged)> {
        let runs: Vec<_> = (cases.iter())
            .filter_map(|(name, it)| {
                Some((
                    assignment.cases.get(name)?,
                    it.run.as_ref().or(Some(&self.accepted.get(name)?.first()?.transcript))?,
                ))
            })
            .collect();
        let badness = |it: &Judged| (it.lost(), it.losses.iter().any(|loss| !loss.is_open), it.wording.len());
        let mut best: BTreeMap<String, (usize, Judged)> = BTreeMap::new();
        for (which, learnt) in self.learnt(assignment).iter().enumerate() {
            for (name, judged) in learnt.judge(assignment, id, subject, &runs) {
                if best.get(&name).is_none_or(|(_, old)| badness(&judged) < badness(old)) {
                    best.insert(name, (which, judged));
                }
            }
        }
        best
    }

    /// Makes the view of a case anew, now that its losses are known, and gives every difference its place in it.
    fn show_anew(
        &self,
        assignment: &Assignment,
        name: &str,
        which: usize,
        compared: &mut Compared,
        shows_wording: bool,
    ) {
        let Some(expected) = self.accepted.get(name).and_then(|all| all.get(which).or(all.first())) else { return };
        let run = compared.run.take().unwrap_or_else(|| expected.transcript.clone());
        let actual = in_reference_marks(assignment, self.read(run), expected);
        let wording = compared.wording.iter().filter(|_| shows_wording).find_map(|(id, all)| Some((*id, all.first()?)));
        let wording = wording.and_then(|(id, first)| Some((id, as_difference(first, expected, &actual)?)));
        let wording = wording.map(|wording| (wording, compared.wording_at.insert((0, 0))));
        let losses = compared.losses.iter_mut().flat_map(|(id, losses)| losses.iter_mut().map(move |it| (id, it)));
        let (found, targets): (Vec<_>, Vec<_>) = (compared.differences.iter_mut())
            .map(|(id, (difference, at))| ((*id, difference.clone()), at))
            .chain(losses.map(|(id, (loss, at))| ((*id, loss.difference.clone()), at)))
            .chain(wording)
            .unzip();
        let Shown { view, places, death } = shown::show(assignment, name, [expected, &actual], &found);
        targets.into_iter().zip(places).for_each(|(target, place)| *target = place);
        (compared.view, compared.death) = (Some(view), death);
    }
}

/// Turns a difference of wording into a `Difference` at the first step that prints the lines concerned.
fn as_difference(reworded: &Reworded, expected: &Reading, actual: &Reading) -> Option<Difference> {
    let [wanted, printed] = [&reworded.expected, &reworded.actual].map(|text| text.as_deref().map(QuotedLine::new));
    let has = |run: &Reading, step: usize, line: &Option<QuotedLine>| {
        line.as_ref().is_none_or(|line| run.steps.get(step).is_some_and(|step| line.find(&step.frames).is_some()))
    };
    let step = (0..expected.steps.len()).find(|step| has(expected, *step, &wanted) && has(actual, *step, &printed))?;
    Some(Difference::new(Degree::Near, step, String::new()).quoting(Quoted::new(wanted, printed)))
}

/// Records the verdict on one criterion in one case. The places of its losses are filled in later.
fn settle(compared: &mut Compared, id: CriterionId, judged: &Judged) {
    compared.wording.insert(id, judged.wording.clone());
    compared.questions.insert(id, judged.questions.clone());
    compared.spacing_differs &= judged.wording.is_empty();
    compared.differences.remove(&id);
    let Some(first) = judged.losses.first() else {
        compared.passed.insert(id);
        return;
    };
    compared.passed.remove(&id);
    (compared.doubt, compared.hard_to_see) = (compared.run.as_ref().and_then(|run| run.lost.clone()), None);
    compared.differences.insert(id, (first.difference.clone(), (0, 0)));
    compared.ways.insert(id, first.way.clone());
    compared.losses.insert(id, judged.losses.iter().map(|loss| (loss.clone(), (0, 0))).collect());
}
