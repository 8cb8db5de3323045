//! Picks the edits that are worth grading, from trials of all the others.

use std::collections::HashMap;

use super::trials::{self, Asked, Bench, FAILED, Trial};
use crate::grade::mutation::{Change, sites, slots};
use crate::model::transcript::Ending;
use crate::support::error::Result;
use crate::support::files::Key;

/// The most edits that go on from the first case to the others.
const MOST_KEPT: usize = 12;
/// The most that are then built and graded.
const MOST_GRADED: usize = 2;
/// How much of two differing outputs is measured for likeness.
const MEASURED: usize = 100;

/// The changes on lines that the first failed case runs; the likeliest first.
///
/// A line is suspect if failed cases run it and passed ones do not (the Ochiai measure).
pub fn likeliest(changes: Vec<Change>, bench: &Bench, traces: &[Option<Trial>]) -> Vec<Change> {
    let Some(Some(first)) = traces.first() else { return Vec::new() };
    let slots: HashMap<&str, _> =
        bench.units.iter().map(|unit| (unit.name.as_str(), (unit, slots::of(unit)))).collect();
    let weight = |change: &Change| {
        let (unit, slots) = slots.get(change.file.as_str())?;
        let site = sites::at(bench.units, unit, slots::holding(slots, change)?.bytes.start);
        let runs = bench
            .subjects
            .iter()
            .zip(traces)
            .filter(|(_, trace)| trace.as_ref().is_some_and(|it| it.sites.contains_key(&site)));
        let (failed, all) =
            runs.fold((0, 0), |(failed, all), (subject, _)| (failed + usize::from(subject.fails > 0), all + 1));
        first.sites.contains_key(&site).then(|| 1000 * failed * failed / all / (1 + usize::from(change.rarity)))
    };
    let mut weighed: Vec<(usize, Change)> =
        changes.into_iter().filter_map(|change| Some((weight(&change)?, change))).collect();
    weighed.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
    weighed.into_iter().map(|(_, change)| change).collect()
}

/// Up to two edits by their switches, and how far each subject then is from passing.
struct Candidate {
    switches: [usize; 2],
    fails: Vec<usize>,
}

impl Candidate {
    fn total(&self) -> usize {
        self.fails.iter().sum()
    }
}

struct Search<'a> {
    bench: &'a Bench<'a>,
    traces: &'a [Option<Trial>],
    /// Many edits give the same output.
    judged: HashMap<String, usize>,
}

/// Sets of up to `room` of `changes` that fail less in trials than the program does; the best first.
pub fn promising(
    bench: &Bench,
    changes: &[Change],
    traces: &[Option<Trial>],
    tries: usize,
    room: usize,
) -> Result<Vec<Vec<Change>>> {
    let mut search = Search { bench, traces, judged: HashMap::new() };
    let switch = |change| bench.changes.iter().position(|known| known == change).map(|index| index + 1);
    let switches: Vec<usize> = changes.iter().filter_map(switch).collect();
    let as_it_is = Candidate { switches: [0, 0], fails: bench.subjects.iter().map(|subject| subject.fails).collect() };
    let (mut found, nearest) = search.round(&as_it_is, &switches)?;
    if room > 1 && found.first().is_none_or(|best| best.total() > 0) {
        // The second edit goes with the one that helped most, or else with the one that came nearest.
        let near = nearest.map(|switch| Candidate { switches: [switch, 0], fails: as_it_is.fails.clone() });
        if let Some(first) = found.first().or(near.as_ref()) {
            let own = &bench.changes[first.switches[0] - 1];
            let is_apart = |other: &&usize| {
                let other = &bench.changes[**other - 1];
                other.file != own.file || other.bytes.end < own.bytes.start || own.bytes.end < other.bytes.start
            };
            let others: Vec<usize> = switches
                .iter()
                .filter(is_apart)
                .take(tries.saturating_sub(switches.len()).max(tries / 3))
                .copied()
                .collect();
            let pairs = search.round(first, &others)?.0;
            found.extend(pairs);
        }
    }
    found.sort_by_key(Candidate::total);
    let changes = |found: &Candidate| {
        found.switches.iter().filter_map(|it| Some(bench.changes[it.checked_sub(1)?].clone())).collect()
    };
    Ok(found.iter().take(MOST_GRADED).map(changes).collect())
}

impl Search<'_> {
    fn run(&self, asked: &[Asked]) -> Result<Vec<Option<Trial>>> {
        let usual = |subject: usize| {
            let ended = self.traces[subject]
                .as_ref()
                .filter(|trace| !matches!(trace.ending, Ending::Stopped(_)) && !trace.is_deep);
            ended.map_or(10_000, |trace| 5 * trace.steps + 2000).min(500_000)
        };
        self.bench.run(asked, false, &usual)
    }

    /// How far a trial is from passing. One that was lost or cut short is further than the real run.
    fn fails(&mut self, subject: usize, trial: Option<&Trial>) -> usize {
        let Some(trial) = trial.filter(has_ended) else {
            return self.bench.subjects[subject].fails + FAILED;
        };
        let results: Vec<&String> = trial.results.iter().map(|(_, result)| result).collect();
        let key =
            Key::default().part(&trial.output).value(&(subject, &trial.reads, results, trial.ending.code())).finish();
        *self
            .judged
            .entry(key)
            .or_insert_with(|| self.bench.compare(&[(subject, trial)]).iter().map(trials::fails).sum())
    }

    /// Tries each of `switches` with `base`. Gives those that fail less, the best first; and the one that came nearest.
    fn round(&mut self, base: &Candidate, switches: &[usize]) -> Result<(Vec<Candidate>, Option<usize>)> {
        let Some(subject) = base.fails.iter().position(|fails| *fails > 0) else { return Ok(Default::default()) };
        let with = |switch: usize| if base.switches[0] == 0 { [switch, 0] } else { [base.switches[0], switch] };
        // The first trial shows that the copy fails as the program does.
        let asked: Vec<Asked> = [0].iter().chain(switches).map(|&switch| (subject, with(switch))).collect();
        let trials = self.run(&asked)?;
        let least = base.fails[subject].min(self.fails(subject, trials[0].as_ref()));
        let tried = || switches.iter().copied().zip(&trials[1..]);
        let better = tried().filter(|(_, trial)| self.fails(subject, trial.as_ref()) < least);
        let kept: Vec<[usize; 2]> = better.take(MOST_KEPT).map(|(switch, _)| with(switch)).collect();

        let all = 0..self.bench.subjects.len();
        let asked: Vec<Asked> =
            kept.iter().flat_map(|&switches| all.clone().map(move |subject| (subject, switches))).collect();
        let mut found = Vec::new();
        for (switches, trials) in kept.into_iter().zip(self.run(&asked)?.chunks(all.len())) {
            let ended: Vec<(usize, &Trial)> = all
                .clone()
                .filter_map(|subject| Some((subject, trials[subject].as_ref().filter(has_ended)?)))
                .collect();
            let mut fails: Vec<usize> = self.bench.subjects.iter().map(|subject| subject.fails.max(FAILED)).collect();
            ended
                .iter()
                .zip(self.bench.compare(&ended))
                .for_each(|((subject, _), compared)| fails[*subject] = trials::fails(&compared));
            let is_whole = fails.iter().all(|fails| *fails == 0);
            // Among so many far-fetched edits, one will pass some case by luck.
            let is_far_fetched =
                switches.iter().filter_map(|it| it.checked_sub(1)).any(|it| self.bench.changes[it].rarity >= 3);
            if is_far_fetched && !is_whole {
                continue;
            }
            found.extend(Some(Candidate { switches, fails }).filter(|candidate| candidate.total() < base.total()));
            if is_whole {
                break;
            }
        }
        found.sort_by_key(Candidate::total);
        let wanted = self.bench.subjects[subject].expected.filter(|_| found.is_empty() && base.switches[0] == 0);
        let nearest = wanted.map(|run| super::subject::printed(run, ..)).and_then(|wanted| {
            let far = |trial: &Option<Trial>| trial.as_ref().map_or(usize::MAX, |trial| distance(&wanted, trial));
            let (distance, switch) =
                tried().map(|(switch, trial)| (far(trial), switch)).min_by_key(|(distance, _)| *distance)?;
            (distance < far(&trials[0])).then_some(switch)
        });
        Ok((found, nearest))
    }
}

fn has_ended(trial: &&Trial) -> bool {
    matches!(trial.ending, Ending::Exited(_) | Ending::Waiting)
}

/// About how many bytes must change to make a trial's output the `wanted` one. A crash or a loop is far off.
fn distance(wanted: &[u8], trial: &Trial) -> usize {
    let printed = &trial.output;
    let head = wanted.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let tail = wanted[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [wanted, printed].map(|all| &all[head..all.len() - tail]);
    let measured = [a, b].map(|part| part[..part.len().min(MEASURED)].to_vec());
    let is_cut_short = !has_ended(&trial);
    strsim::generic_levenshtein(&measured[0], &measured[1])
        + a.len().max(b.len()).saturating_sub(MEASURED)
        + 10_000 * usize::from(is_cut_short)
}
