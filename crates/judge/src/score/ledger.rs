//! Charges each mistake once: which criteria pay, which could not be checked, and which are excused.

mod heading;
mod inferred;
mod results;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Evidence;
use super::verdict::{Verdict, Verdicts};
use crate::compare::{Death, Degree, Traceback};
use crate::model::assignment::{Assignment, CriterionId, Name};
use crate::model::points::Points;
use crate::model::results::{Finding, Mistake, Signature, Unchecked, default_title};
use crate::values::Rule;

/// The most findings that one mistake lists.
const MOST_FINDINGS: usize = 20;

/// A criterion that did not pass.
#[derive(Debug, Clone, Copy)]
struct Entry<'a> {
    degree: Degree,
    /// The case to show: the shortest of those with the worst failure, preferring a visible one. It is `None` for a
    /// criterion that looks at no run, such as a source rule.
    case: Option<&'a str>,
}

/// What becomes of a criterion that did not pass.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Charge {
    /// The criterion is charged as a mistake of its own.
    Own,
    /// The criterion could not be checked because the given criterion failed. It earns nothing.
    Blocked(CriterionId),
    /// The criterion fails only because of the given criterion's mistake. It keeps its points.
    Excused(CriterionId),
}

pub struct Ledger<'a> {
    assignment: &'a Assignment,
    evidence: &'a Evidence,
    failed: BTreeMap<CriterionId, Entry<'a>>,
    findings: BTreeMap<CriterionId, Vec<Finding>>,
    inferred: BTreeMap<CriterionId, Charge>,
    surcharges: BTreeMap<CriterionId, Points>,
    /// The first criterion that could not be checked, and why.
    doubt: Option<String>,
}

impl<'a> Ledger<'a> {
    pub fn new(assignment: &'a Assignment, evidence: &'a Evidence, verdicts: &Verdicts<'a>) -> Self {
        let (mut failed, mut findings, mut doubt) = (BTreeMap::new(), BTreeMap::new(), None);
        for (id, verdict) in verdicts.iter() {
            let criterion = assignment.criterion(id);
            let found = match verdict {
                Verdict::Passed => continue,
                // A criterion that is worth no points needs no review.
                Verdict::CannotCheck(_) if criterion.points == Points::ZERO => continue,
                &Verdict::FailedIn { case, degree } => {
                    failed.insert(id, Entry { degree, case: Some(case) });
                    continue;
                }
                Verdict::Found(found) => found.to_vec(),
                Verdict::CannotCheck(why) => {
                    let message = format!("{}, so this could not be checked.", why.trim_end_matches('.'));
                    doubt.get_or_insert_with(|| format!("{}: {message}", criterion.title));
                    vec![Finding { message, ..Finding::default() }]
                }
            };
            findings.insert(id, found);
            failed.insert(id, Entry { degree: Degree::Wrong, case: None });
        }
        let (inferred, surcharges) = Default::default();
        let written = Self { assignment, evidence, failed, findings, inferred, surcharges, doubt };
        let linked = Self { inferred: written.infer(), ..written };
        Self { surcharges: linked.surcharges(), ..linked }
    }

    /// Why a person must look: a criterion could not be checked, and has earned nothing so far.
    pub fn doubt(&self) -> Option<String> {
        self.doubt.clone()
    }

    fn charge(&self, id: CriterionId) -> Option<Charge> {
        let (entry, criterion) = (self.failed.get(&id)?, self.assignment.criterion(id));
        // Links are taken in the rubric's order, so that the order of a list changes nothing.
        let failing = |links: &[Name], least: Degree| -> BTreeSet<CriterionId> {
            let linked = links.iter().flat_map(|link| self.assignment.linked(id, link));
            linked.filter(|other| self.failed.get(other).is_some_and(|other| other.degree >= least)).collect()
        };
        if let Some(needed) = failing(&criterion.needs, Degree::Unseen).into_iter().find(|it| self.is_charged(*it)) {
            return Some(Charge::Blocked(needed));
        }
        let unseen =
            || failing(&criterion.shown_by, Degree::Near).pop_first().filter(|_| entry.degree == Degree::Unseen);
        Some(
            failing(&criterion.excused_by, Degree::Near)
                .pop_first()
                .or_else(unseen)
                .map_or_else(|| self.inferred.get(&id).copied().unwrap_or(Charge::Own), Charge::Excused),
        )
    }

    /// Whether the criterion failed and was not excused.
    pub fn is_charged(&self, id: CriterionId) -> bool {
        matches!(self.charge(id), Some(Charge::Own | Charge::Blocked(_)))
    }

    pub fn cost(&self, id: CriterionId) -> Points {
        let points = self.assignment.criterion(id).points;
        let Some(entry) = self.failed.get(&id).filter(|_| self.is_charged(id)) else { return Points::ZERO };
        let whole = if entry.degree == Degree::Near { points - points.share(1, 2) } else { points };
        self.cost_of_results(id).unwrap_or(whole) + self.surcharges.get(&id).copied().unwrap_or_default()
    }

    /// What an item earns. One that is graded by hand earns nothing yet.
    pub fn earned_in(&self, item: usize) -> Points {
        let criteria = self.assignment.criteria().filter(|(id, _)| id.item == item);
        criteria.map(|(id, criterion)| criterion.points - self.cost(id)).sum()
    }

    /// The criterion whose own mistake is behind this one's failure.
    fn root(&self, id: CriterionId) -> CriterionId {
        match self.charge(id) {
            Some(Charge::Blocked(cause) | Charge::Excused(cause)) => self.root(cause),
            _ => id,
        }
    }

    /// One entry for each distinct mistake, costliest first.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut followers: BTreeMap<CriterionId, Vec<CriterionId>> = BTreeMap::new();
        self.failed.keys().for_each(|&id| followers.entry(self.root(id)).or_default().push(id));
        let followers = |id: CriterionId| {
            followers[&id].iter().filter(|other| **other != id).map(|&other| self.follower(other)).collect()
        };
        let roots = self.failed.keys().copied().filter(|id| self.root(*id) == *id);
        let (by_results, whole): (Vec<CriterionId>, Vec<CriterionId>) =
            roots.partition(|id| self.losses(*id).is_some());
        let with_followers = |id| (id, Mistake { unchecked: followers(id), ..self.mistake(id, &self.failed[&id]) });
        let mut own: Vec<_> = whole.into_iter().map(with_followers).collect();
        own.sort_by_key(|(_, mistake)| Reverse(mistake.total_cost()));
        let (mut mistakes, mut by_cause) = (Vec::<Mistake>::new(), BTreeMap::new());
        for (id, mistake) in own {
            let first = self.cause(id).map_or(mistakes.len(), |cause| *by_cause.entry(cause).or_insert(mistakes.len()));
            match mistakes.get_mut(first) {
                Some(first) => {
                    let signed = |part| Unchecked { signature: Some(mistake.signature.clone()), ..part };
                    first.unchecked.extend([self.unchecked(id)].into_iter().chain(mistake.unchecked).map(signed));
                }
                None => mistakes.push(mistake),
            }
        }
        mistakes.iter_mut().for_each(heading::count_tests);
        mistakes.extend(self.mistakes_of_results(&by_results, &followers));
        // An answer that is right by chance shows nothing to fix, so it comes last.
        mistakes.sort_by_key(|mistake| (Rule::NoWork.found(mistake), Reverse(mistake.total_cost())));
        mistakes
    }

    /// A key for grouping: criteria with the same key are reported as one mistake. They have the same key if their
    /// feedback is the same, if the program died with the same traceback, or if it ended at once. Cases without a title
    /// of their own also share a key if they go wrong at the same point of a line. A hidden criterion never shares a
    /// key with a visible one.
    fn cause(&self, id: CriterionId) -> Option<(bool, String)> {
        let hidden = self.assignment.items[id.item].hidden;
        let Some(case) = self.failed.get(&id)?.case else {
            let [only] = &self.findings.get(&id)?[..] else { return None };
            return Some((hidden, only.message.clone()));
        };
        let hidden = self.assignment.is_hidden(case);
        let compared = self.evidence.cases.get(case)?;
        let (difference, _) = compared.differences.get(&id)?;
        let never_ran = compared.ends_at_once && difference.degree == Degree::Unseen;
        let criterion = self.assignment.criterion(id);
        let is_plain_case = criterion.title == default_title(&criterion.id);
        let cause = match (self.traceback(id), self.death(id)) {
            _ if never_ran => String::new(),
            (Some(traceback), _) => traceback.cause.clone(),
            (None, Some(death)) if is_plain_case => death.heading.into(),
            (None, None) if is_plain_case => heading::likeness(&criterion.check, difference),
            _ => difference.words.clone(),
        };
        Some((hidden, cause))
    }

    /// How the program died, if that is what this criterion's failure shows.
    fn death(&self, id: CriterionId) -> Option<&'a Death> {
        let compared = self.evidence.cases.get(self.failed.get(&id)?.case?)?;
        let (difference, _) = compared.differences.get(&id)?;
        compared.death.as_ref().filter(|death| difference.step >= death.step)
    }

    /// The traceback with which the program died in the step that shows this criterion's failure.
    fn traceback(&self, id: CriterionId) -> Option<&'a Traceback> {
        let compared = self.evidence.cases.get(self.failed.get(&id)?.case?)?;
        let (difference, _) = compared.differences.get(&id)?;
        compared.traceback.as_ref().filter(|traceback| traceback.step == difference.step)
    }

    /// The entry for a criterion that is listed under another's mistake. If the link was inferred from the run, the
    /// entry keeps its own signature, so that a ruling can still refer to it.
    fn follower(&self, id: CriterionId) -> Unchecked {
        let own = self.failed.get(&id).filter(|_| self.inferred.contains_key(&id)).map(|entry| self.mistake(id, entry));
        Unchecked { signature: own.map(|own| own.signature), ..self.unchecked(id) }
    }

    fn unchecked(&self, id: CriterionId) -> Unchecked {
        let criterion = self.assignment.criterion(id);
        let item = self.assignment.items[id.item].id.to_string();
        Unchecked {
            item,
            criterion: criterion.id.to_string(),
            title: criterion.title.clone(),
            cost: self.cost(id),
            ..Unchecked::default()
        }
    }

    fn mistake(&self, id: CriterionId, entry: &Entry<'_>) -> Mistake {
        let Unchecked { item, criterion, title, cost, .. } = self.unchecked(id);
        let shown = entry.case.and_then(|case| self.evidence.cases.get(case)?.differences.get(&id));
        let findings: Vec<Finding> =
            self.findings.get(&id).into_iter().flatten().take(MOST_FINDINGS).cloned().collect();
        let summary = shown
            .map(|(difference, _)| &difference.words)
            .or(findings.first().map(|finding| &finding.message))
            .cloned()
            .unwrap_or_default();
        let case_hint = entry.case.and_then(|case| self.assignment.cases.get(case)?.settings.hint.as_ref());
        let hint =
            case_hint.or(self.assignment.criterion(id).hint.as_ref()).or(self.assignment.items[id.item].hint.as_ref());
        // Findings are left out of the signature, since they name the student's own variables. So all students who
        // break one source rule share a signature.
        let way = entry.case.and_then(|case| self.evidence.cases.get(case)?.ways.get(&id));
        let words = shown.map(|(difference, _)| difference.words.as_str());
        let signature = Signature::new(&item, &criterion, entry.case, way.map_or("", String::as_str), words);
        let summary = match entry.case.and_then(|case| self.evidence.cases.get(case)?.hard_to_see.as_ref()) {
            Some(how) => format!("{summary} Look closely: {how}."),
            None => summary,
        };
        let (summary, at, heading) = match (self.death(id), shown) {
            (Some(death), _) => {
                // Keep a referee's message if it mentions the crash, since the referee knows what the program was asked
                // to do.
                let is_told = self.assignment.referee.is_some() && summary.contains(&death.how);
                (if is_told { summary } else { death.words.clone() }, Some(death.at), Some(death.heading.into()))
            }
            (None, Some((difference, at))) => {
                let check = &self.assignment.criterion(id).check;
                (summary, Some(*at), (title == default_title(&criterion)).then(|| heading::of(check, difference)))
            }
            (None, None) => (summary, None, None),
        };
        let case = entry.case.map(str::to_owned);
        Mistake {
            item,
            criterion,
            title,
            cost,
            summary,
            signature,
            case,
            at,
            hint: hint.cloned(),
            unchecked: Vec::new(),
            findings,
            place: None,
            rule: None,
            heading,
            is_crash: self.death(id).is_some(),
            given_back: None,
        }
    }
}
