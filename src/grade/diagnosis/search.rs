//! Picks the edits that are worth grading, from trials of all the others.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Effort;
use super::closeness::{self, Closeness};
use super::trial_case::printed;
use super::trials::{self, CRITERION_PENALTY, Trial, TrialRequest, TrialRunner};
use crate::grade::mutation::repairs::{self, TIES};
use crate::grade::mutation::{Change, sites, slots};
use crate::languages::syntax::mutants::TEXT;
use crate::model::transcript::Ending;
use crate::support::error::Result;
use crate::support::files::Key;

/// The most edits that go on from the first case to the others.
const MOST_KEPT: usize = 12;
/// The most that are then built and graded.
const MOST_GRADED: usize = 2;
/// For feedback, only so many different outputs of the first case are judged: those closest to the expected one.
const MOST_JUDGED: usize = 12;
/// Of those, only so many may be no closer than the program's own. They can still be right, in other words or order.
const MOST_NO_CLOSER: usize = 5;

/// The changes on lines that the first failed case runs; the likeliest first.
///
/// A line is suspect if failed cases run it and passed ones do not (the Ochiai measure).
pub fn likeliest(changes: Vec<Change>, runner: &TrialRunner, traces: &[Option<Trial>]) -> Vec<Change> {
    let Some(Some(first)) = traces.first() else { return Vec::new() };
    let slots: HashMap<&str, _> =
        runner.units.iter().map(|unit| (unit.name.as_str(), (unit, slots::of(unit)))).collect();
    let weight = |change: &Change| {
        let (unit, slots) = slots.get(change.file.as_str())?;
        let site = sites::at(runner.units, unit, slots::holding(slots, change)?.bytes.start);
        let runs = runner
            .trial_cases
            .iter()
            .zip(traces)
            .filter(|(_, trace)| trace.as_ref().is_some_and(|it| it.sites.contains_key(&site)));
        let (failed, all) =
            runs.fold((0, 0), |(failed, all), (trial_case, _)| (failed + usize::from(trial_case.penalty > 0), all + 1));
        first.sites.contains_key(&site).then(|| 1000 * failed * failed / all / (1 + usize::from(change.rarity)))
    };
    let mut weighed: Vec<(usize, Change)> =
        changes.into_iter().filter_map(|change| Some((weight(&change)?, change))).collect();
    weighed.sort_by_key(|(weight, _)| Reverse(*weight));
    weighed.into_iter().map(|(_, change)| change).collect()
}

/// Whether a change can mend wording: it alters a text or a format, or removes a statement that may print.
pub fn may_reword(change: &Change) -> bool {
    [TEXT, "format"].contains(&change.what) || change.what == "extra statement" && change.rarity <= 1
}

/// Up to two changes, by their switches, and the penalty of each case with them.
struct Candidate {
    switches: [usize; 2],
    penalty: Vec<usize>,
}

impl Candidate {
    fn total(&self) -> usize {
        self.penalty.iter().sum()
    }

    /// Whether no case fails for more than its wording.
    fn is_only_reworded(&self) -> bool {
        self.penalty.iter().all(|penalty| *penalty < CRITERION_PENALTY)
    }

    /// Whether every case passes. Differences of wording are ignored, unless they were all that was wrong with `base`.
    fn passes_all(&self, base: &Self) -> bool {
        let is_only_reworded = base.is_only_reworded();
        self.penalty.iter().all(|penalty| *penalty < if is_only_reworded { 1 } else { CRITERION_PENALTY })
    }

    fn breaks_nothing(&self, base: &Self) -> bool {
        self.penalty.iter().zip(&base.penalty).all(|(now, before)| now <= before)
    }

    fn changes<'r>(&self, runner: &'r TrialRunner) -> impl Iterator<Item = &'r Change> + use<'r> {
        self.switches.into_iter().filter_map(|switch| Some(&runner.changes[switch.checked_sub(1)?]))
    }

    /// The site of its first change.
    fn site(&self, runner: &TrialRunner) -> Option<usize> {
        let change = self.changes(runner).next()?;
        let unit = runner.units.iter().find(|unit| unit.name == change.file)?;
        Some(sites::at(runner.units, unit, change.bytes.start))
    }

    /// There are so many unlikely changes that one will pass some case by luck, so it must pass all of them.
    fn is_unlikely(&self, runner: &TrialRunner) -> bool {
        self.changes(runner).any(|change| change.rarity >= 3)
    }

    /// Whether it only makes a wrong result look like other wording, as a `-` or a line break in a text can.
    fn is_disguise(&self, base: &Self, runner: &TrialRunner) -> bool {
        !base.is_only_reworded() && self.total() > 0 && self.changes(runner).all(|change| change.what == TEXT)
    }

    fn is_usual(&self, runner: &TrialRunner) -> bool {
        self.switches[1] == 0 && runner.changes[self.switches[0] - 1].rarity == 0
    }

    /// Whether another edit could raise its score. Wording costs the same until all of it is mended, so that is only
    /// worth trying for one last line.
    fn can_improve(&self) -> bool {
        self.penalty.iter().max().is_some_and(|worst| *worst == 1 || *worst >= CRITERION_PENALTY)
    }
}

struct Search<'a> {
    runner: &'a TrialRunner<'a>,
    traces: &'a [Option<Trial>],
    /// The penalty of each output seen so far, since many changes give the same output.
    judged: HashMap<String, usize>,
    /// The penalties for each combination of outputs of all cases seen so far.
    judged_together: HashMap<Vec<String>, Vec<usize>>,
    effort: Effort,
}

/// Changes that lower the penalty in trials.
pub struct Promising {
    pub changes: Vec<Change>,
    /// Every case that is tried passes with them.
    pub passes_all: bool,
    /// Only one case fails, and they may just happen to fit it: they shift a number, or another line's edit fits too.
    pub may_be_luck: bool,
}

/// The sets of up to `room` changes that lower the penalty in trials, the best first.
pub fn promising(
    runner: &TrialRunner,
    changes: &[Change],
    traces: &[Option<Trial>],
    tries: usize,
    room: usize,
    effort: Effort,
) -> Result<Vec<Promising>> {
    let mut search = Search { runner, traces, judged: HashMap::new(), judged_together: HashMap::new(), effort };
    let switch = |change| runner.changes.iter().position(|known| known == change).map(|index| index + 1);
    let switches: Vec<usize> = changes.iter().filter_map(switch).collect();
    let as_it_is = Candidate {
        switches: [0, 0],
        penalty: runner.trial_cases.iter().map(|trial_case| trial_case.penalty).collect(),
    };
    let (mut found, nearest) = search.round(&as_it_is, &switches)?;
    if room > 1 && found.first().is_none_or(Candidate::can_improve) {
        // The first of a pair is the change that helped most. If none helped, it is the one whose output came nearest
        // to the expected one.
        let near = nearest.map(|switch| Candidate { switches: [switch, 0], penalty: as_it_is.penalty.clone() });
        if let Some(first) = found.first().or(near.as_ref()) {
            let mut others = search.partners(first, &switches);
            others.truncate(tries.saturating_sub(switches.len()).max(tries / 3));
            let pairs = search.round(first, &others)?.0;
            found.extend(pairs);
        }
    }
    let mends_ties = |it: &Candidate| it.changes(runner).any(|change| change.what == TIES);
    found.sort_by_key(|it| (it.total(), !mends_ties(it)));
    if effort == Effort::ForFeedback {
        found.retain(|it| !it.is_disguise(&as_it_is, runner));
        found.retain(|it| it.passes_all(&as_it_is) || it.is_usual(runner) && it.breaks_nothing(&as_it_is));
    }
    let passed = as_it_is.penalty.iter().filter(|penalty| **penalty < CRITERION_PENALTY).count();
    let is_edge_case = passed > 0 && passed + 1 == as_it_is.penalty.len();
    let is_rival = |own: &Candidate, other: &Candidate| {
        other.total() == own.total() && other.site(runner) != own.site(runner) && !other.is_unlikely(runner)
    };
    let may_only_fit = |it: &Candidate| {
        it.changes(runner).any(repairs::shifts_a_number) || found.iter().any(|other| is_rival(it, other))
    };
    let promising = |it: &Candidate| Promising {
        changes: it.changes(runner).cloned().collect(),
        passes_all: it.passes_all(&as_it_is),
        // Conditions that each forget equal values hold one mistake, so each of them is its cause.
        may_be_luck: is_edge_case && !mends_ties(it) && may_only_fit(it),
    };
    Ok(found.iter().take(MOST_GRADED).map(promising).collect())
}

impl Search<'_> {
    fn run(&self, requests: &[TrialRequest]) -> Result<Vec<Option<Trial>>> {
        let usual = |trial_case: usize| {
            let ended = self.traces[trial_case]
                .as_ref()
                .filter(|trace| !matches!(trace.ending, Ending::Stopped(_)) && !trace.is_too_deep);
            ended.map_or(10_000, |trace| 5 * trace.steps + 2000).min(500_000)
        };
        self.runner.run(requests, false, &usual)
    }

    /// Those of `switches` that are worth trying together with `first`.
    ///
    /// A student is told only of a pair of usual changes. Among the many other pairs, one that passes is mostly luck.
    fn partners(&self, first: &Candidate, switches: &[usize]) -> Vec<usize> {
        let own = &self.runner.changes[first.switches[0] - 1];
        let is_only_reworded = first.is_only_reworded();
        let is_partner = |switch: &usize| {
            let other = &self.runner.changes[*switch - 1];
            let is_apart =
                other.file != own.file || other.bytes.end < own.bytes.start || own.bytes.end < other.bytes.start;
            let could_be_told = if is_only_reworded { may_reword(other) } else { own.rarity <= 2 && other.rarity <= 1 };
            is_apart && (could_be_told || self.effort == Effort::ForScore)
        };
        switches.iter().copied().filter(is_partner).collect()
    }

    /// The penalty of a trial. One that was not reported or did not end counts as worse than the real run.
    fn penalty(&mut self, trial_case: usize, trial: Option<&Trial>) -> usize {
        let Some(trial) = trial.filter(has_ended) else {
            return self.runner.trial_cases[trial_case].penalty + CRITERION_PENALTY;
        };
        *self
            .judged
            .entry(behaviour(trial_case, trial))
            .or_insert_with(|| self.runner.compare(&[(trial_case, trial)]).iter().map(trials::penalty).sum())
    }

    /// The penalty of each case, from one trial of each.
    fn penalties(&mut self, trials: &[Option<Trial>]) -> Vec<usize> {
        let ended =
            trials.iter().enumerate().filter_map(|(case, trial)| Some((case, trial.as_ref().filter(has_ended)?)));
        let ended: Vec<(usize, &Trial)> = ended.collect();
        let judge = || {
            let mut all: Vec<usize> =
                self.runner.trial_cases.iter().map(|it| it.penalty.max(CRITERION_PENALTY)).collect();
            for ((case, _), compared) in ended.iter().zip(self.runner.compare(&ended)) {
                all[*case] = trials::penalty(&compared);
            }
            all
        };
        let key = ended.iter().map(|(case, trial)| behaviour(*case, trial)).collect();
        self.judged_together.entry(key).or_insert_with(judge).clone()
    }

    /// Those of the `trials` of one case that are worth the judge's time, each with its switch.
    fn worth_judging<'t>(&self, trial_case: usize, mut trials: Vec<(usize, &'t Trial)>) -> Vec<(usize, &'t Trial)> {
        let own = &self.runner.trial_cases[trial_case];
        if let Some(expected) = own.expected.filter(|_| self.effort == Effort::ForFeedback && !own.case.calls) {
            let closeness = Closeness::to(printed(expected, ..));
            let outputs: HashSet<&[u8]> = trials.iter().map(|(_, trial)| &trial.output[..]).collect();
            let mut outputs = Vec::from_iter(outputs);
            outputs.sort_by_cached_key(|output| (closeness.of(output), *output));
            outputs.truncate(MOST_JUDGED);
            let real = closeness.of(&printed(&own.real, ..));
            let closer = outputs.partition_point(|output| closeness.of(output).0 < real.0);
            let others = outputs.split_off(closer).into_iter().filter(|output| closeness.has_all_numbers(output));
            outputs.extend(others.take(MOST_NO_CLOSER));
            trials.retain(|(_, trial)| outputs.contains(&&trial.output[..]));
        }
        trials
    }

    /// At most [`MOST_KEPT`] of the `candidates` that help in the case `first`. If the answer is yes or no, dozens help
    /// by luck. Those are then kept that also do best in one passed case and in one other failed case.
    fn narrowed(&mut self, mut candidates: Vec<[usize; 2]>, base: &Candidate, first: usize) -> Result<Vec<[usize; 2]>> {
        let others = || (0..base.penalty.len()).filter(|case| *case != first);
        let is_passed = |case: &usize| base.penalty[*case] < CRITERION_PENALTY;
        for case in others().rfind(is_passed).into_iter().chain(others().rfind(|case| !is_passed(case))) {
            if candidates.len() <= MOST_KEPT {
                break;
            }
            let trials = self.run(&candidates.iter().map(|switches| (case, *switches)).collect::<Vec<_>>())?;
            let penalties: Vec<usize> = trials.iter().map(|trial| self.penalty(case, trial.as_ref())).collect();
            let least = penalties.iter().min();
            candidates =
                candidates.into_iter().zip(&penalties).filter(|(_, it)| Some(*it) == least).map(|it| it.0).collect();
        }
        candidates.truncate(MOST_KEPT);
        Ok(candidates)
    }

    /// Tries each of `switches` together with `base`. Returns the candidates that lower the penalty, the best first. If
    /// there are none, it also returns the switch whose output came nearest to the expected one.
    fn round(&mut self, base: &Candidate, switches: &[usize]) -> Result<(Vec<Candidate>, Option<usize>)> {
        let Some(trial_case) = base.penalty.iter().position(|penalty| *penalty > 0).filter(|_| !switches.is_empty())
        else {
            return Ok(Default::default());
        };
        let with = |switch: usize| if base.switches[0] == 0 { [switch, 0] } else { [base.switches[0], switch] };
        // The first trial adds no change. It checks that the copy fails as the real program does.
        let requests: Vec<TrialRequest> =
            [0].iter().chain(switches).map(|&switch| (trial_case, with(switch))).collect();
        let trials = self.run(&requests)?;
        let least = base.penalty[trial_case].min(self.penalty(trial_case, trials[0].as_ref()));
        let ended = switches
            .iter()
            .zip(&trials[1..])
            .filter_map(|(switch, it)| Some((*switch, it.as_ref().filter(has_ended)?)));
        let tried = self.worth_judging(trial_case, ended.collect());
        let better = tried.iter().filter(|(_, trial)| self.penalty(trial_case, Some(trial)) < least);
        let better: Vec<[usize; 2]> = better.map(|(switch, _)| with(*switch)).collect();
        let kept = self.narrowed(better, base, trial_case)?;

        let all = 0..self.runner.trial_cases.len();
        let requests: Vec<TrialRequest> =
            kept.iter().flat_map(|&switches| all.clone().map(move |trial_case| (trial_case, switches))).collect();
        let mut found = Vec::new();
        for (switches, trials) in kept.into_iter().zip(self.run(&requests)?.chunks(all.len())) {
            let candidate = Candidate { switches, penalty: self.penalties(trials) };
            if candidate.total() < base.total() && (!candidate.is_unlikely(self.runner) || candidate.passes_all(base)) {
                found.push(candidate);
            }
        }
        found.sort_by_key(Candidate::total);
        let wanted = self.runner.trial_cases[trial_case].expected.filter(|_| found.is_empty() && base.switches[0] == 0);
        let nearest = wanted.map(|run| printed(run, ..)).and_then(|wanted| {
            let far = |trial: &Trial| closeness::distance(&wanted, &trial.output);
            let is_usual =
                |switch: usize| self.effort == Effort::ForScore || self.runner.changes[switch - 1].rarity <= 2;
            let (distance, switch) = tried
                .iter()
                .filter(|(switch, _)| is_usual(*switch))
                .map(|(switch, trial)| (far(trial), *switch))
                .min_by_key(|it| it.0)?;
            (distance < trials[0].as_ref().filter(has_ended).map_or(usize::MAX, far)).then_some(switch)
        });
        Ok((found, nearest))
    }
}

fn has_ended(trial: &&Trial) -> bool {
    matches!(trial.ending, Ending::Exited(_) | Ending::Waiting)
}

/// A key that is equal for trials that the judge cannot tell apart.
fn behaviour(trial_case: usize, trial: &Trial) -> String {
    let results: Vec<&String> = trial.results.iter().map(|(_, result)| result).collect();
    Key::default().part(&trial.output).value(&(trial_case, &trial.reads, results, trial.ending.code())).finish()
}
