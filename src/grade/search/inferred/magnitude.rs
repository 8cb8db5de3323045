//! Prefers input whose results keep several significant digits. A right program may print `0.00` for `0.0001`, and a
//! wrong factor may not show in `3.3`.

use std::collections::{BTreeMap, BTreeSet};

use super::admit::{Admitted, numbers};
use super::form::{Field, Slot};
use super::solution::Features;
use super::wording;
use super::writer::{Attempt, Position, Script, Writer};
use crate::support::error::Result;

/// The factors by which a number is enlarged, in the order in which they are preferred.
const FACTORS: [f64; 5] = [3.0, 10.0, 100.0, 1000.0, 10_000.0];
/// A result with this many significant digits shows an error of one percent.
const ENOUGH_DIGITS: usize = 3;
/// The most attempts that are enlarged for one path and its choices.
const MOST_OF_A_PATH: usize = 6;

impl Writer<'_> {
    /// The numbers with a decimal point that the solution prints last, except those that it was given or spells out.
    fn decimal_results<'t>(&self, Attempt { script, run, .. }: &'t Attempt) -> Vec<(&'t str, f64)> {
        let typed: Vec<f64> = script.lines.iter().flat_map(|it| &it.values).filter_map(|it| it.parse().ok()).collect();
        let printed = run.outputs.last().into_iter().flat_map(|last| numbers(last)).filter(|it| it.contains('.'));
        let is_spelt_out = |text: &str| self.solution.facts.messages.iter().any(|it| it.text.contains(text));
        let values = printed.filter_map(|text| Some((text, text.parse::<f64>().ok()?)));
        values.filter(|(text, value)| !typed.contains(value) && !is_spelt_out(text)).collect()
    }

    /// Whether a result lies between -1 and 1. An exact 0 does not count, since it may be all that a rule gives.
    fn has_small_result(&self, attempt: &Attempt) -> bool {
        self.decimal_results(attempt).iter().any(|(_, value)| *value != 0.0 && value.abs() < 1.0)
    }

    /// Whether no result is small, and one has decimals and enough significant digits.
    pub fn has_precise_result(&self, attempt: &Attempt) -> bool {
        let is_precise = |(text, value): &(&str, f64)| {
            value.abs() >= 1.0 && text.matches(|c: char| c.is_ascii_digit()).count() >= ENOUGH_DIGITS
        };
        self.decimal_results(attempt).iter().any(is_precise) && !self.has_small_result(attempt)
    }

    /// The path that an attempt takes, and the options that it chooses.
    fn path<'t>(&self, Attempt { script, run, .. }: &'t Attempt) -> (&'t Features, Vec<&'t str>) {
        let choices = self.positions(script).into_iter().filter(|it| matches!(self.field(it.1), Field::Choice(_)));
        (&run.features, choices.map(|(at, _)| script.value(at)).collect())
    }

    /// The scripts that have one larger number than `script`. Numbers with a range and counts stay as they are.
    fn enlarged(&self, script: &Script) -> Vec<Script> {
        let is_free = |(at, slot): &(Position, Slot)| {
            let may_count = wording::may_ask_for_count(&self.prompt_of(&script.lines[at.0]).text);
            matches!(self.field(*slot), Field::Number(it) if it.range().is_none() && (it.takes_decimals || !may_count))
        };
        let free = self.positions(script).into_iter().filter(is_free).take(3);
        let values = free.filter_map(|(at, _)| Some((at, script.value(at).parse::<f64>().ok()?)));
        values.flat_map(|(at, value)| FACTORS.map(|it| script.with(at, (value * it).round().to_string()))).collect()
    }

    /// Attempts with precise results, made from `plain` ones on each path where fewer than half have such results.
    pub fn try_larger_numbers(&mut self, plain: &[Attempt]) -> Result<Vec<Attempt>> {
        let mut paths: BTreeMap<_, Vec<&Attempt>> = BTreeMap::new();
        for attempt in plain.iter().filter(|it| !self.decimal_results(it).is_empty()) {
            paths.entry(self.path(attempt)).or_default().push(attempt);
        }
        let mut bases = Vec::new();
        for all in paths.into_values() {
            let coarse: Vec<&Attempt> = all.iter().copied().filter(|it| !self.has_precise_result(it)).collect();
            if 2 * coarse.len() > all.len() {
                bases.extend(coarse.into_iter().take(MOST_OF_A_PATH).enumerate());
            }
        }
        // The paths take turns, so that the budget is not spent on the first of them.
        bases.sort_by_key(|(turn, _)| *turn);
        bases.truncate(if self.is_for_cases { self.effort(24, 3) } else { self.effort(4, 0) });
        let wishes: Vec<Vec<Script>> = bases.iter().map(|(_, base)| self.enlarged(&base.script)).collect();
        let (mut runs, mut found) = (self.run(&wishes.concat())?.into_iter(), Vec::new());
        for ((_, base), scripts) in bases.into_iter().zip(wishes) {
            let attempt = |(script, run)| Attempt { script, run, is_complete: true };
            let tried: Vec<Attempt> = scripts.into_iter().zip(&mut runs).map(attempt).collect();
            let course = |it: &Attempt| (it.run.ending, it.run.lines_read(), it.run.features.clone());
            let is_better =
                |it: &Attempt| course(it) == course(base) && self.is_plain(it) && self.has_precise_result(it);
            found.extend(tried.into_iter().find(is_better));
        }
        Ok(found)
    }

    /// Drops each attempt with a small result, if a plain one on the same path has a precise result. Boundaries stay.
    pub fn drop_small_results(&self, admitted: &[Admitted], boundaries: &BTreeMap<Script, Position>) -> Vec<Admitted> {
        let precise = admitted.iter().filter(|it| it.oddity.is_none() && self.has_precise_result(&it.attempt));
        let paths: BTreeSet<_> = precise.map(|it| self.path(&it.attempt)).collect();
        let is_needless = |Admitted { attempt, oddity }: &Admitted| {
            oddity.is_none()
                && !boundaries.contains_key(&attempt.script)
                && self.has_small_result(attempt)
                && paths.contains(&self.path(attempt))
        };
        admitted.iter().filter(|it| !is_needless(it)).cloned().collect()
    }
}
