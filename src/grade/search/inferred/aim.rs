//! Generates the input on which programs tend to go wrong: boundaries, ties and orders, and odd values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::form::{BEYOND_A_BOUNDARY, Field, Number, Oddity, Slot};
use super::solution::{Feature, Features, Run};
use super::writer::{Attempt, COMMAND_LINE, Position, Script, Writer};
use crate::support::error::Result;

/// The most fields whose boundaries are looked for.
const MOST_SLOTS: usize = 16;
/// The most numbers whose orders are all tried. Four have 75, with ties.
const MOST_ORDERED: usize = 4;
/// The most draws against which every move is tried.
const MOST_DRAWS: usize = 4;
/// About how many values one round of sweeps tries between those that take different paths, if runs are cheap. Cutting
/// a gap into many parts takes fewer rounds than halving it, and each round starts a process.
const VALUES_IN_GAPS: usize = 150;
const SMALL_NUMBERS: [&str; 5] = ["2", "3", "4", "5", "6"];

/// An attempt with a value at which the solution takes a different path than for the next higher or lower value.
pub struct Boundary {
    pub attempt: Attempt,
    pub position: Position,
}

/// The attempts of one script in which only one number differs, by that number in hundredths.
struct Sweep {
    slot: Slot,
    script: Script,
    position: Position,
    attempts: BTreeMap<i64, Attempt>,
}

impl Sweep {
    /// The pairs of neighbouring values between which the solution's path changes.
    fn changes(&self) -> impl Iterator<Item = (i64, i64)> {
        let complete = || self.attempts.iter().filter(|(_, attempt)| attempt.is_complete);
        let pairs = complete().zip(complete().skip(1));
        pairs.filter(|(low, high)| low.1.run.features != high.1.run.features).map(|(low, high)| (*low.0, *high.0))
    }

    /// Whether two neighbours lie outside the field's range, and take paths that values within the range take too. The
    /// years 27 and 28 show nothing that 1927 and 1928 do not.
    fn is_needless(&self, field: &Field, neighbours: [i64; 2]) -> bool {
        let is_within = |value: i64| matches!(field, Field::Number(it) if it.is_in_range(value as f64 / 100.0));
        let goes_within = |way| self.attempts.iter().any(|(value, it)| is_within(*value) && it.run.features == way);
        neighbours.iter().all(|value| !is_within(*value) && goes_within(self.attempts[value].run.features.clone()))
    }
}

fn hundredths(number: f64) -> i64 {
    (number * 100.0).round() as i64
}

/// A typed number with a minus sign, or -1 for 0.
fn negative(value: &str) -> String {
    format!("-{}", Some(value.trim_start_matches(['-', '0'])).filter(|it| !it.is_empty()).unwrap_or("1"))
}

impl Writer<'_> {
    /// The fields that `attempts` fill, in the order of their first use.
    pub fn slots(&self, attempts: &[Attempt]) -> Vec<Slot> {
        let (all, mut seen) = (attempts.iter().flat_map(|it| self.positions(&it.script)), BTreeSet::new());
        all.map(|(_, slot)| slot).filter(|slot| seen.insert(*slot)).take(MOST_SLOTS).collect()
    }

    /// Up to `most` of the shortest attempts that fill `slot`, each of which takes a different path.
    fn bases<'t>(&self, attempts: &'t [Attempt], slot: Slot, most: usize) -> Vec<(&'t Attempt, Position)> {
        let (mut bases, mut seen): (Vec<_>, _) = (self.with_slot(attempts, slot).collect(), BTreeSet::new());
        bases.sort_by_key(|(attempt, _)| (self.is_refused(&attempt.run), attempt.script.lines.len()));
        bases.into_iter().filter(|(attempt, _)| seen.insert(&attempt.run.features)).take(most).collect()
    }

    /// Sweeps each number of some `plain` attempts across the solution's constants, and narrows in wherever the solution's
    /// path changes. That also finds the boundary of a computed value, such as a total.
    ///
    /// Also returns all the attempts of the sweeps. A constant may matter even if no neighbour was found to take a
    /// different path, as 1900 does for leap years.
    pub fn find_boundaries(&mut self, plain: &[Attempt]) -> Result<(Vec<Boundary>, Vec<Attempt>)> {
        let (mut sweeps, mut wanted) = (Vec::new(), Vec::new());
        for slot in self.slots(plain) {
            let Field::Number(number) = self.field(slot) else { continue };
            for (attempt, position) in self.bases(plain, slot, self.effort(3, 1)) {
                wanted.extend(self.ladder(number).into_iter().map(|value| (sweeps.len(), value)));
                sweeps.push(Sweep { slot, script: attempt.script.clone(), position, attempts: BTreeMap::new() });
            }
        }
        while !wanted.is_empty() {
            let wish = |&(at, value): &(usize, i64)| {
                let Sweep { slot, script, position, .. } = &sweeps[at];
                script.with(*position, self.field(*slot).write(value as f64 / 100.0))
            };
            let attempts = self.finish(wanted.iter().map(wish).collect())?;
            for ((at, value), attempt) in wanted.into_iter().zip(attempts) {
                sweeps[at].attempts.insert(value, attempt);
            }
            wanted = self.within_gaps(&sweeps);
        }
        let (mut constants, mut boundaries) = (self.solution.facts.numbers.clone(), Vec::new());
        // Neither the 400 nor the 0 of `year % 400 == 0` is a year.
        let divisors = &self.solution.facts.divisors;
        constants.retain(|constant| divisors.iter().all(|divisor| ![0.0, *divisor as f64].contains(constant)));
        for sweep in &sweeps {
            // Line coverage does not show which arm of `5 if age >= 18 else 3` runs. So keep the values near each
            // constant, and let the mutants show which of them matter.
            let is_near_constant =
                |value: i64| constants.iter().any(|it| *it > 1.0 && (hundredths(*it) - value).abs() <= 100);
            let may_hide = self.solution.facts.has_conditional_values;
            // The 30 days of a month are no year.
            let range = if let Field::Number(number) = self.field(sweep.slot) { number.range() } else { None };
            let is_likely = |value: i64| range.as_ref().is_none_or(|range| value >= 100 * range.start() / 4);
            let near = sweep.attempts.keys().filter(|it| may_hide && is_near_constant(**it) && is_likely(**it));
            let mut found: Vec<(i64, bool)> = near.map(|value| (*value, value % 100 == 0)).collect();
            for (low, high) in sweep.changes().filter(|(low, high)| high - low <= 100) {
                let is_constant = constants.iter().any(|constant| [low, high].contains(&hundredths(*constant)));
                if !sweep.is_needless(self.field(sweep.slot), [low, high]) {
                    found.extend([(low, is_constant), (high, is_constant)]);
                }
            }
            for (value, is_constant) in found {
                boundaries.push(Boundary { attempt: sweep.attempts[&value].clone(), position: sweep.position });
                if let (true, Field::Number(number)) = (is_constant, &mut self.forms[sweep.slot.0].fields[sweep.slot.1])
                {
                    number.boundaries.push(value as f64 / 100.0);
                }
            }
        }
        Ok((boundaries, sweeps.into_iter().flat_map(|sweep| sweep.attempts.into_values()).collect()))
    }

    /// Whole numbers that have not been tried, between values that take different paths. Each has its sweep's index.
    fn within_gaps(&self, sweeps: &[Sweep]) -> Vec<(usize, i64)> {
        let is_new = |at: usize, value: i64| !sweeps[at].attempts.contains_key(&value);
        let mut gaps = Vec::new();
        for (at, sweep) in sweeps.iter().enumerate() {
            let changes = sweep.changes().take(self.effort(12, 2));
            gaps.extend(changes.filter(|(low, high)| is_new(at, (low + high) / 200 * 100)).map(|gap| (at, gap)));
        }
        // An even number of parts includes the middle, so each round makes progress.
        let budget =
            if self.solution.is_quick() && !self.has_command_line() { self.effort(VALUES_IN_GAPS, 24) } else { 0 };
        let parts = 2 * (budget / gaps.len().max(1) / 2).clamp(1, 16) as i64;
        let cuts = |(at, (low, high)): (usize, (i64, i64))| {
            (1..parts).map(move |part| (at, (low * (parts - part) + high * part) / (100 * parts) * 100))
        };
        let values: BTreeSet<(usize, i64)> = gaps.into_iter().flat_map(cuts).collect();
        values.into_iter().filter(|(at, value)| is_new(*at, *value)).collect()
    }

    /// The values, in hundredths, that a sweep starts with.
    fn ladder(&self, number: &Number) -> BTreeSet<i64> {
        let constants = &self.solution.facts.numbers[..self.solution.facts.numbers.len().min(self.effort(16, 6))];
        let usable = constants.iter().filter(|constant| number.takes_decimals || constant.fract() == 0.0);
        let around = |constant: &f64| {
            let step = if constant.fract() == 0.0 { 100 } else { 10 };
            [-step, 0, step, 100 * BEYOND_A_BOUNDARY].map(|offset| hundredths(*constant) + offset)
        };
        let mut ladder: BTreeSet<i64> = usable.flat_map(around).chain([-100, 0, 100]).collect();
        let largest = constants.iter().fold(10, |largest, constant| (*constant as i64).max(largest));
        let (low, high) = number.range().map_or((1, 2 * largest), |range| (*range.start(), *range.end()));
        let steps = self.effort(8, 2) as i64;
        let evenly = (0..=steps).map(|step| low + (high - low) * step / steps);
        let small = (1..=self.effort(12, 0) as i64).filter(|value| (low..=high).contains(value));
        let first_multiples =
            |divisor: &i64| [0, 1].map(|later| ((low - 1).div_euclid(*divisor) + 1 + later) * divisor);
        let multiples = self.solution.facts.divisors.iter().flat_map(first_multiples).filter(|value| *value <= high);
        ladder.extend(
            evenly.chain(small).chain(number.stated.edges().flatten()).chain(multiples).map(|value| 100 * value),
        );
        // Beyond what the prompt asks for, a constant is worth trying only if it is near: 13 as a month, but not 60.
        ladder.retain(|value| {
            number.usual.is_none() || number.stated.most.is_some() || *value <= 100 * (high + high / 2)
        });
        ladder
    }

    /// The numbers of a script that the solution may order among themselves: those of the form that has most, or all.
    pub fn ordered(&self, script: &Script) -> Vec<Position> {
        let mut numbers = self.positions(script);
        numbers.retain(|(at, slot)| {
            matches!(self.field(*slot), Field::Number(_)) && script.value(*at).parse::<f64>().is_ok()
        });
        let count = |form: usize| numbers.iter().filter(|(_, slot)| slot.0 == form).count();
        let fullest =
            numbers.iter().map(|(_, slot)| slot.0).max_by_key(|form| count(*form)).filter(|it| count(*it) > 1);
        let of_form = numbers.iter().filter(|(_, slot)| fullest.is_none_or(|form| form == slot.0));
        // A game compares each guess with its secret, and not with the other guesses.
        let orders_them = self.solution.facts.compares_values && !self.solution.draws();
        of_form.map(|(position, _)| *position).filter(|_| orders_them).collect()
    }

    /// Scripts with every order of their numbers, ties included.
    pub fn orders(&mut self, plain: &[Attempt]) -> Vec<Script> {
        let sized = plain.iter().map(|attempt| (attempt, self.ordered(&attempt.script)));
        let fitting = sized.filter(|(_, positions)| (2..=MOST_ORDERED).contains(&positions.len()));
        let Some((attempt, positions)) = fitting.max_by_key(|(_, positions)| positions.len()) else {
            return Vec::new();
        };
        let (count, mut wishes) = (positions.len() as u32, Vec::new());
        let first = self.positions(&attempt.script).into_iter().find(|(position, _)| *position == positions[0]);
        let Some(Field::Number(number)) = first.map(|(_, slot)| self.field(slot).clone()) else {
            return Vec::new();
        };
        for code in 0..count.pow(count) {
            let ranks: Vec<u32> = (0..count).map(|at| code / count.pow(at) % count).collect();
            if ranks.iter().any(|rank| *rank > 0 && !ranks.contains(&(rank - 1))) {
                continue;
            }
            let mut values: Vec<i64> =
                number.range().unwrap_or(2..=9).take(100).map(|it| number.stated.fit(it)).collect();
            values.sort();
            values.dedup();
            self.rng.shuffle(&mut values);
            values.truncate(count as usize);
            values.sort();
            let value = |rank: u32| number.write(values[rank as usize % values.len()] as f64);
            let placed = positions.iter().zip(ranks);
            wishes.push(placed.fold(attempt.script.clone(), |script, (at, rank)| script.with(*at, value(rank))));
        }
        wishes.truncate(self.effort(usize::MAX, 13));
        wishes
    }

    /// Tries all small values for a script of two or three numbers, and keeps those that reach something new.
    /// Neither chance nor a boundary finds the `3 4 5` that satisfies `a * a + b * b == c * c`.
    pub fn try_small_numbers(&mut self, so_far: &[Attempt]) -> Result<Vec<Attempt>> {
        if self.effort(1, 0) == 0 {
            return Ok(Vec::new());
        }
        let plain: Vec<&Attempt> = so_far.iter().filter(|it| self.is_plain(it)).collect();
        let mut reached: Features = plain.iter().flat_map(|it| &it.run.features).copied().collect();
        let is_complete = self.solution.all_features().iter().all(|(feature, _)| reached.contains(feature))
            && (0..self.solution.facts.messages.len()).all(|at| reached.contains(&Feature::Message(at)));
        let Some(Attempt { script, .. }) = plain.first().filter(|_| !is_complete) else { return Ok(Vec::new()) };
        let mut numbers = self.positions(script);
        numbers.retain(|(_, slot)| matches!(self.field(*slot), Field::Number(_)));
        let mut wishes = if (2..=3).contains(&numbers.len()) { vec![script.clone()] } else { Vec::new() };
        for (at, _) in numbers {
            wishes = wishes.iter().flat_map(|it| SMALL_NUMBERS.map(|value| it.with(at, value))).collect();
        }
        let mut found = self.finish(wishes)?;
        found.retain(|it| self.is_plain(it) || self.is_only_smaller_than_usual(it));
        found.sort_by_cached_key(|it| !self.is_plain(it));
        found.retain(|it| it.run.features.iter().filter(|it| reached.insert(**it)).count() > 0);
        // The solution has code for these numbers, so they are ordinary even where the usual range lacks them.
        for Attempt { script, .. } in &found {
            for (at, (form, index)) in self.positions(script) {
                if let Field::Number(number) = &mut self.forms[form].fields[index] {
                    let unusual = script.value(at).parse().ok().filter(|value| !number.is_in_range(*value));
                    number.boundaries.extend(unusual);
                }
            }
        }
        Ok(found)
    }

    /// Whether an attempt would be plain but for numbers outside their usual range, which no prompt forbids.
    fn is_only_smaller_than_usual(&self, attempt: &Attempt) -> bool {
        let is_harmless = |(at, slot, oddity): (Option<Position>, Option<Slot>, Oddity)| {
            let value = at.and_then(|at| attempt.script.value(at).parse().ok());
            let is_allowed = |(slot, value)| matches!(self.field(slot), Field::Number(it) if it.stated.allows(value));
            oddity == Oddity::OutOfRange && slot.zip(value).is_some_and(is_allowed)
        };
        self.is_valid(attempt) && !self.is_refused(&attempt.run) && self.oddities(attempt).into_iter().all(is_harmless)
    }

    /// Scripts with each option of the first choice against the same draw, for a few different draws.
    pub fn moves(&self, plain: &[Attempt]) -> Vec<Script> {
        let (mut wishes, mut seen) = (Vec::new(), BTreeSet::new());
        let is_new = |attempt: &&Attempt| attempt.run.drawn.values.first().is_some_and(|it| seen.insert(it.clone()));
        for Attempt { script, .. } in plain.iter().filter(is_new).take(MOST_DRAWS) {
            if let Some((at, slot)) = self.positions(script).first()
                && let Field::Choice(options) = self.field(*slot)
            {
                wishes.extend(options.iter().map(|option| script.with(*at, option)));
            }
        }
        wishes
    }

    /// Scripts in which all the numbers of a field are negative, or have decimals. A list of three shows more than one
    /// number does: a search for the largest that starts from 0 fails only if all are negative.
    fn all_odd(&self, plain: &[Attempt], slot: Slot) -> Vec<Script> {
        let own = |attempt: &Attempt| -> Vec<Position> {
            self.positions(&attempt.script).into_iter().filter(|(_, other)| *other == slot).map(|(at, _)| at).collect()
        };
        let base = self.with_slot(plain, slot).map(|(it, _)| it).min_by_key(|it| own(it).len().abs_diff(3));
        let (Field::Number(number), Some(base)) = (self.field(slot), base) else { return Vec::new() };
        let changed = |change: fn(&str, usize) -> String| {
            let values = own(base).into_iter().enumerate();
            values.fold(base.script.clone(), |script, (index, at)| script.with(at, change(script.value(at), index)))
        };
        let decimals = |value: &str, index: usize| format!("{value}.{}", [5, 25, 75][index % 3]);
        let decimals = number.asks_for_decimals.then(|| changed(decimals));
        [changed(|value, _| negative(value))].into_iter().chain(decimals).collect()
    }

    /// Scripts that have one odd value each. They are used only if the solution turns out to have code for it.
    pub fn odd_values(&self, plain: &[Attempt]) -> Vec<Script> {
        let mut wishes = Vec::new();
        for slot in self.slots(plain) {
            for (attempt, position) in self.bases(plain, slot, self.effort(3, 1)) {
                let usual = attempt.script.value(position);
                let values: Vec<String> = match self.field(slot) {
                    Field::Number(number) => vec![number.write(0.0), negative(usual), "abc".into()],
                    Field::Choice(options) if options[0].parse::<u8>().is_ok() => vec!["9".into(), "99".into()],
                    Field::Choice(options) if options[0].chars().count() == 1 => vec!["z".into()],
                    Field::Choice(_) => vec!["other".into()],
                    _ => vec![String::new()],
                };
                // The usual line follows, for a solution that asks again.
                let mut script = attempt.script.clone();
                script.lines.insert(position.0, script.lines[position.0].clone());
                wishes.extend(values.into_iter().map(|value| script.with(position, value)));
            }
            wishes.extend(self.all_odd(plain, slot));
        }
        if let Some(attempt) = plain.first().filter(|_| self.has_command_line()) {
            let mut script = attempt.script.clone();
            script.lines[COMMAND_LINE].values = vec![String::new()];
            wishes.push(script);
        }
        wishes
    }

    /// Scripts with no final line break, for a solution that reads characters until the input ends. The solution may
    /// have code for the word or number that is still unfinished at that point.
    pub fn try_open_ends(&mut self, plain: &[Attempt]) -> Result<Vec<Attempt>> {
        let ends_in_characters = |script: &&Script| {
            script.ends && script.lines.last().is_some_and(|line| self.takes_characters(self.forms[line.form].prompt))
        };
        let ended = plain.iter().map(|it| &it.script).filter(ends_in_characters).filter(|_| !self.base.open_end);
        let open: Vec<Script> =
            ended.take(self.effort(usize::MAX, 0)).map(|script| Script { is_open: true, ..script.clone() }).collect();
        let attempt = |(run, script): (Arc<Run>, Script)| Attempt { is_complete: !run.has_crashed(), script, run };
        Ok(self.run(&open)?.into_iter().zip(open).map(attempt).collect())
    }
}
