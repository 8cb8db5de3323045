//! Decides which attempts may become cases. Input that a spec may leave undefined, such as a negative number, is used
//! only if the solution has code for it.

use std::collections::{BTreeMap, BTreeSet};

use super::form::{Field, Oddity, Slot};
use super::partitions::has_long_number;
use super::solution::Features;
use super::writer::{Attempt, Position, Script, Writer};
use crate::frames::tokens::{Kind, gist, tokens};
use crate::model::transcript::Ending;
use crate::support::error::Result;

/// A result with more digits than this may have overflowed, or have lost its last digits in a `float`.
const MOST_DIGITS: usize = 7;

/// The odd values that are ordinary for this assignment, since its own cases have them.
pub type Allowed = BTreeSet<(Option<Slot>, Oddity)>;

/// An oddity, with the position and the field of the value that has it. Both are `None` if it concerns the whole
/// script.
type OddityAt = (Option<Position>, Option<Slot>, Oddity);

/// An attempt that may become a case.
#[derive(Clone)]
pub struct Admitted {
    pub attempt: Attempt,
    /// What is odd in it, and where.
    pub oddity: Option<(Option<Position>, Oddity)>,
}

/// The numbers in a text.
pub fn numbers(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| token.kind == Kind::Number).map(|token| token.text)
}

pub fn may_overflow(number: &str) -> bool {
    whole_digits(number) > MOST_DIGITS
}

fn whole_digits(number: &str) -> usize {
    number.split('.').next().unwrap_or(number).chars().filter(char::is_ascii_digit).count()
}

impl Writer<'_> {
    /// All the oddities of an attempt, except for ties.
    pub fn oddities(&self, attempt: &Attempt) -> Vec<OddityAt> {
        let Attempt { script, run, .. } = attempt;
        let of_value = |(at, slot)| Some((Some(at), Some(slot), self.field(slot).oddity(script.value(at))?));
        let mut oddities: Vec<_> = self.positions(script).into_iter().filter_map(of_value).collect();
        // Several values of one field that are odd in the same way count once, unless they are zeros.
        oddities.dedup_by_key(|(at, slot, oddity)| (at.filter(|_| *oddity == Oddity::Zero), *slot, *oddity));
        oddities.extend(self.has_unequal_lengths(script).then_some((None, None, Oddity::UnequalLengths)));
        oddities.extend(self.has_reversed_pair(script).then_some((None, None, Oddity::Reversed)));
        oddities.extend(self.repeats_a_number(script).then_some((None, None, Oddity::Repeated)));
        oddities.extend(script.is_open.then_some((None, None, Oddity::NoLastLineBreak)));
        let is_long =
            |(at, slot): &(Position, Slot)| self.field(*slot).is_text() && self.is_long_number(script.value(*at));
        let long = self.positions(script).into_iter().find(is_long);
        oddities.extend(long.map(|(at, slot)| (Some(at), Some(slot), Oddity::LongNumber)));
        let is_typed = script.lines.iter().flat_map(|line| &line.values).any(|value| value.contains('-'));
        let output = run.output();
        let is_computed = |number: &str| number.starts_with('-') && !self.solution.facts.text.contains(number);
        if !is_typed && numbers(&output).any(is_computed) {
            oddities.push((None, None, Oddity::NegativeResult));
        }
        oddities
    }

    /// Whether a text has a long number, and the solution has code for that.
    pub fn is_long_number(&self, text: &str) -> bool {
        has_long_number(text) && self.solution.facts.keeps_digits_apart()
    }

    /// Whether the solution got through an attempt, with results that a right program must share.
    pub fn is_valid(&self, attempt: &Attempt) -> bool {
        let typed = attempt.script.lines.iter().flat_map(|line| &line.values).flat_map(|value| numbers(value));
        let most = typed.chain(numbers(&attempt.run.outputs[0])).map(whole_digits).fold(MOST_DIGITS, usize::max);
        let has_text = self.positions(&attempt.script).iter().any(|(_, slot)| self.field(*slot).is_text());
        let has_overflow = !has_text && numbers(&attempt.run.output()).any(|number| whole_digits(number) > most);
        let is_silent = attempt.run.output().trim().is_empty() && attempt.run.ending == Ending::Waiting;
        let is_shown = attempt.run.is_readable() && !is_silent && !has_overflow;
        attempt.is_complete && is_shown && self.keeps_promises(&attempt.script)
    }

    pub fn is_plain(&self, attempt: &Attempt) -> bool {
        self.is_valid(attempt) && self.oddities(attempt).is_empty()
    }

    /// The attempts that are plain, and those with one oddity for which the solution has code.
    pub fn admit(&mut self, attempts: Vec<Attempt>, allowed: &Allowed) -> Result<Vec<Admitted>> {
        let mut seen = BTreeSet::new();
        let attempts: Vec<Attempt> =
            attempts.into_iter().filter(|it| self.is_valid(it) && seen.insert(it.script.clone())).collect();
        let open_ties = self.open_ties(&attempts)?;
        let draws_figure = self.draws_figure(&attempts);
        let oddities_of = |(at, attempt): (usize, &Attempt)| {
            let mut oddities = self.oddities(attempt);
            oddities.extend(open_ties.contains(&at).then_some((None, None, Oddity::OpenTie)));
            let is_smallest = draws_figure && self.only_number(&attempt.script) == Some(1);
            oddities.extend(is_smallest.then_some((None, None, Oddity::SmallestFigure)));
            oddities.retain(|(_, slot, oddity)| !allowed.contains(&(*slot, *oddity)));
            oddities
        };
        let oddities: Vec<_> = attempts.iter().enumerate().map(oddities_of).collect();
        let plain = attempts.iter().zip(&oddities).filter(|(_, oddities)| oddities.is_empty());
        let plain_ways: BTreeSet<&Features> = plain.map(|(attempt, _)| &attempt.run.features).collect();
        let reached: Features = plain_ways.iter().copied().flatten().copied().collect();
        let has_own_code = |attempt: &Attempt| !attempt.run.features.is_subset(&reached);
        // A field that is checked with `x < 0` has 0 as its least valid value.
        let checked_for_sign: BTreeSet<Option<Slot>> = (attempts.iter().zip(&oddities))
            .filter_map(|(attempt, oddities)| match oddities[..] {
                [(_, slot, Oddity::Negative)] if has_own_code(attempt) => Some(slot),
                _ => None,
            })
            .collect();
        let (facts, counts) = (&self.solution.facts, self.counting_slots(&attempts));
        let admit = |(attempt, oddities): (&Attempt, &Vec<OddityAt>)| {
            let (position, slot, oddity) = match oddities[..] {
                [] => return Some(Admitted { attempt: attempt.clone(), oddity: None }),
                [only] => only,
                _ => return None,
            };
            let goes_a_plain_way = plain_ways.contains(&attempt.run.features);
            // Zero is as good as any among numbers to sort, but a deposit or a budget of 0 may be refused.
            let positions = self.positions(&attempt.script);
            let ordered = self.ordered(&attempt.script);
            let is_ordered = position.is_some_and(|position| ordered.len() > 1 && ordered.contains(&position))
                && slot.is_none_or(|slot| !counts.contains(&slot))
                && positions.iter().all(|(_, other)| {
                    Some(other.0) == slot.map(|it| it.0) || self.prompts[self.forms[other.0].prompt].text.is_empty()
                });
            // After a `scanf` that fails unnoticed, variables with no value may lead to any line.
            if oddity == Oddity::NotANumber && !facts.checks_numbers {
                return None;
            }
            // A bare `else` may be the code of an option that no prompt names.
            if oddity == Oddity::NotOffered && !position.is_some_and(|at| self.turns_down(attempt, at, &reached)) {
                return None;
            }
            let is_handled = has_own_code(attempt)
                || match oddity {
                    Oddity::Zero => {
                        checked_for_sign.contains(&slot) || goes_a_plain_way && (is_ordered || facts.splits_digits())
                    }
                    Oddity::Negative => facts.handles_signs && goes_a_plain_way,
                    Oddity::Decimals => {
                        slot.is_some_and(|slot| matches!(self.field(slot), Field::Number(it) if it.asks_for_decimals))
                    }
                    // One `else` may refuse both an unknown colour and the same colour twice.
                    Oddity::NotOffered => self.is_refused(&attempt.run),
                    Oddity::LongNumber => true,
                    _ => false,
                };
            is_handled.then(|| Admitted { attempt: attempt.clone(), oddity: Some((position, oddity)) })
        };
        let mut admitted: Vec<Admitted> = attempts.iter().zip(&oddities).filter_map(admit).collect();
        // One case shows whether decimals are read, and the instructor can drop one more easily than five.
        let mut with_decimals = 0;
        admitted.retain(|it| {
            let has_decimals = matches!(it.oddity, Some((_, Oddity::Decimals)));
            with_decimals += usize::from(has_decimals);
            !has_decimals || with_decimals == 1
        });
        Ok(admitted)
    }

    /// Whether the solution refuses the value at a position, or answers it with a message that plain input never gets
    /// and that holds no result. `reached` is what plain input reaches.
    fn turns_down(&self, Attempt { script, run, .. }: &Attempt, at: Position, reached: &Features) -> bool {
        let (facts, own) = (&self.solution.facts, run.features.difference(reached).copied().collect());
        let is_fixed = |line: &str| line.split(script.value(at)).all(|piece| facts.text.contains(piece.trim()));
        let lines = || run.outputs.iter().flat_map(|output| output.lines());
        self.is_refused(run)
            || facts.printed(&own).any(|message| lines().any(|line| line.contains(&message.text) && is_fixed(line)))
    }

    /// The fields that say how many values follow. A script has one more value for each one more in such a field.
    fn counting_slots(&self, attempts: &[Attempt]) -> BTreeSet<Slot> {
        let plain: Vec<Attempt> = attempts.iter().filter(|it| self.oddities(it).is_empty()).cloned().collect();
        let counts = |slot: &Slot| {
            let sizes = self.with_slot(&plain, *slot).filter_map(|(Attempt { script, .. }, at)| {
                let count: i64 = script.value(at).parse().ok()?;
                Some((count, (self.positions(script).len() as i64).saturating_sub(count)))
            });
            let (counts, others): (BTreeSet<i64>, BTreeSet<i64>) = sizes.unzip();
            counts.len() > 1 && others.len() == 1
        };
        self.slots(&plain).into_iter().filter(counts).collect()
    }

    /// The number of a script that has just one.
    fn only_number(&self, script: &Script) -> Option<usize> {
        let mut numbers =
            self.positions(script).into_iter().filter(|(_, slot)| matches!(self.field(*slot), Field::Number(_)));
        let (first, second) = (numbers.next()?, numbers.next());
        script.value(first.0).parse().ok().filter(|_| second.is_none())
    }

    /// Whether the solution reads a size, and prints something that is that high and that wide, such as a pyramid.
    fn draws_figure(&self, attempts: &[Attempt]) -> bool {
        let extent = |size: usize| {
            let attempt = attempts.iter().find(|it| self.only_number(&it.script) == Some(size))?;
            let printed = attempt.run.outputs.last()?;
            Some((printed.lines().count(), printed.lines().map(str::len).max()?))
        };
        extent(1).zip(extent(5)).is_some_and(|(small, large)| large.0 >= small.0 + 4 && large.1 >= small.1 + 4)
    }

    /// The attempts with a tie that a right program could break either way, such as two equal bids at an auction.
    ///
    /// Each of two equal numbers is raised by one in turn. The tie is harmless if both changes give the same output, as
    /// they do for a median, or if the solution prints a special message for the tie.
    fn open_ties(&mut self, attempts: &[Attempt]) -> Result<BTreeSet<usize>> {
        let mut ties: Vec<(usize, [Script; 2])> = Vec::new();
        for (at, Attempt { script, .. }) in attempts.iter().enumerate() {
            let mut last_with: BTreeMap<&str, Position> = BTreeMap::new();
            for position in self.ordered(script) {
                let value = script.value(position);
                let (Some(other), Ok(number)) = (last_with.insert(value, position), value.parse::<f64>()) else {
                    continue;
                };
                ties.push((at, [other, position].map(|raised| script.with(raised, (number + 1.0).to_string()))));
            }
        }
        let untested = ties.split_off(ties.len().min(self.effort(if self.is_for_cases { 400 } else { 120 }, 16)));
        let runs = self.run(&ties.iter().flat_map(|(_, scripts)| scripts.clone()).collect::<Vec<_>>())?;
        let is_open = |((at, _), broken): (&(usize, _), &[std::sync::Arc<super::solution::Run>])| {
            let words = gist(&attempts[*at].run.output());
            let has_own_words = broken.iter().all(|run| gist(&run.output()) != words);
            (broken[0].outputs != broken[1].outputs && !has_own_words).then_some(*at)
        };
        Ok(ties.iter().zip(runs.chunks(2)).filter_map(is_open).chain(untested.iter().map(|(at, _)| *at)).collect())
    }
}
