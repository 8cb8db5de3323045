//! Checks that a program can draw the numbers or options that the reference can, and no others.
//!
//! A request such as `randint(0, 100)` tells its range. For `rand()` and for fractions the range is found by experiment:
//! a case is played again with another answer that must make no difference if the range is the supposed one.

use std::ops::Range;

use super::DrawFindings;
use super::candidates::MOST_PERMUTED;
use super::game::{Game, Outcomes, Wanted, range_of, words_of};
use super::mapping::{Coding, Link};
use super::tester::{Attempt, Tester, go_alike, has_died};
use crate::grade::score::DrawFaultKind;
use crate::model::assignment::Case;
use crate::model::transcript::{Draw, DrawKind, Transcript};
use crate::support::error::Result;
use crate::support::escape::quote;

/// To test a supposed modulus, this multiple of it is added to an answer. If the real modulus differs by one, the
/// outcome shifts by this much.
pub const PERIODS: i64 = 37;
/// A part of the range of fractions is tested this far inside each of its ends, as a share of the part's width.
pub const MARGIN: f64 = 0.001;
/// The most numbers from the source that are tried as a modulus.
const MOST_MODULI: usize = 8;

const NO_RANGE: &str =
    "This program plays the games of the cases, but the range of its random numbers could not be found.";

/// `numbers` are those that the program's source names.
pub fn check(
    tester: &mut Tester<'_>,
    game: &Game,
    attempt: &Attempt,
    link: &Link,
    numbers: &[i64],
) -> Result<DrawFindings> {
    let Some(mut experiment) = Experiment::choose(tester, game, attempt, link) else {
        return Ok(DrawFindings::default());
    };
    let mut found = compare_ranges(&mut experiment, numbers)?;
    if (!found.faults.is_empty() || found.doubt.is_some()) && experiment.is_only_wording()? {
        return Ok(DrawFindings::default());
    }
    found.skipped.retain(|case| attempt.wrong.contains(case));
    Ok(found)
}

fn compare_ranges(experiment: &mut Experiment<'_, '_>, numbers: &[i64]) -> Result<DrawFindings> {
    let (game, link) = (experiment.game, experiment.link);
    let (wanted, count) = (experiment.wanted, experiment.count);
    let outcomes = &game.sources[link.source].outcomes;
    if *outcomes == Outcomes::Open {
        let summary = "Your program draws from a list of one item, so it always plays the same game.";
        let is_single = experiment.request.count == 1 && count > 1;
        return Ok(if is_single {
            DrawFindings::of_fault(DrawFaultKind::HardCoded, summary.into())
        } else {
            DrawFindings::default()
        });
    }
    if let (Coding::Named(own), Outcomes::Options(names)) = (&link.coding, outcomes) {
        return Ok(by_names(game, link, names, own));
    }
    let Some(reached) = experiment.reached(numbers)? else { return Ok(experiment.without_range()) };
    let is_reached = |index: i64| reached.contains(&link.position(index));
    let mut ends = vec![reached.start, reached.end - 1];
    ends.retain(|position| !(0..count).contains(position));
    let mut has_extra = false;
    for position in ends {
        has_extra = has_extra || experiment.is_new_outcome(position)?;
    }
    if !has_extra && reached.start <= 0 && reached.end >= count {
        return Ok(DrawFindings::default());
    }
    let fault = match outcomes {
        Outcomes::Options(names) => {
            let missing = names.iter().zip(0..).filter(|(_, index)| !is_reached(*index)).map(|(name, _)| name);
            of_options(names, &missing.collect::<Vec<_>>(), has_extra.then_some("something else".into()))
        }
        _ => {
            let first = i128::from(game.first_number(wanted));
            let [low, high, last] = [reached.start, reached.end - 1, count - 1].map(|it| first + i128::from(it));
            let summary =
                format!("Your program draws numbers from {low} to {high}. It must draw from {first} to {last}.");
            DrawFindings::of_fault(DrawFaultKind::Range, summary)
        }
    };
    let is_known = game.sources[link.source].has_one_range;
    Ok(DrawFindings { skipped: cases_beyond(game, link, &|index| !is_known || is_reached(index)), ..fault })
}

/// Checks a program that draws an index of its own list, whose items are the outcomes of `game`.
/// It need not reach all of them, but `words[randint(0, len(words))]` can crash.
pub fn past_own_list(tester: &mut Tester<'_>, game: &Game, attempt: &Attempt) -> Result<DrawFindings> {
    let link = attempt.mapping.links.first();
    let Some(mut experiment) = link.and_then(|link| Experiment::choose(tester, game, attempt, link)) else {
        return Ok(DrawFindings::default());
    };
    let count = experiment.count;
    let is_past = experiment.reached(&[])?.is_some_and(|reached| reached.end > count)
        && has_died(&experiment.run_with(vec![experiment.answer_at(count)])?);
    let summary = format!("Your program can draw a place past the end of its list of {count}, and then it crashes.");
    Ok(if is_past { DrawFindings::of_fault(DrawFaultKind::Range, summary) } else { DrawFindings::default() })
}

fn cases_beyond(game: &Game, link: &Link, is_reached: &dyn Fn(i64) -> bool) -> Vec<String> {
    let is_beyond = |wanted: &Wanted| wanted.place.is_some_and(|(index, _)| !is_reached(index));
    game.cases.keys().filter(|case| game.drawn(case, link.source).any(is_beyond)).cloned().collect()
}

/// Compares the program's list with the game's options. `own` has its text for each of those.
fn by_names(game: &Game, link: &Link, names: &[String], own: &[String]) -> DrawFindings {
    let list = &link.request.options;
    // Of a long list, only the start is known.
    let is_reached = |index: i64| list.len() as u64 != link.request.count || list.contains(&own[index as usize]);
    let missing: Vec<&String> = names.iter().zip(0..).filter(|(_, at)| !is_reached(*at)).map(|it| it.0).collect();
    let extra = list.iter().find(|item| !own.contains(item)).map(|item| quote(item));
    if missing.is_empty() && extra.is_none() {
        return DrawFindings::default();
    }
    DrawFindings { skipped: cases_beyond(game, link, &is_reached), ..of_options(names, &missing, extra) }
}

fn of_options(names: &[String], missing: &[&String], extra: Option<String>) -> DrawFindings {
    let missing: Vec<String> = missing.iter().map(|name| quote(name)).collect();
    let never = (!missing.is_empty()).then(|| format!("never picks {}", missing.join(" or ")));
    let faults: Vec<String> = never.into_iter().chain(extra.map(|extra| format!("can also pick {extra}"))).collect();
    let summary = format!("Your program {}. It must pick from {}.", faults.join(", and "), names.join(", "));
    DrawFindings::of_fault(DrawFaultKind::Options, summary)
}

/// One draw of one case, which is played again with other answers.
struct Experiment<'a, 't> {
    tester: &'a mut Tester<'t>,
    game: &'a Game,
    attempt: &'a Attempt,
    link: &'a Link,
    case: &'a Case,
    wanted: &'a Wanted,
    /// The program's request for that draw.
    request: &'a Draw,
    position: i64,
    count: i64,
}

impl<'a, 't> Experiment<'a, 't> {
    /// Prefers a case that is right and shows its draw, and then the highest outcome, at which a wrong factor shows most.
    fn choose(tester: &'a mut Tester<'t>, game: &'a Game, attempt: &'a Attempt, link: &'a Link) -> Option<Self> {
        let usable = tester.cases().filter_map(|case| {
            let (run, wanted) = (attempt.runs.get(&case.name)?, game.drawn(&case.name, link.source).next()?);
            // If a request for this source has another range than the link's own request, test that one.
            let mut requests = run.draws.0.iter().filter(|request| link.answers(request));
            let is_odd =
                |it: &&Draw| game.sources[link.source].has_one_range && range_of(it) != range_of(&link.request);
            let request = requests.clone().find(is_odd).or(requests.next())?;
            let (index, count) = wanted.place?;
            // For `rand()` and fractions, the reference's number of outcomes is an estimate. Use only a case in which
            // that same number was measured.
            let is_estimate = matches!(wanted.draw.kind, DrawKind::Raw | DrawKind::Real);
            if wanted.draw.is_idle || is_estimate && wanted.draw.outcomes != Some(count as u64) {
                return None;
            }
            let is_shown = words_of(run).contains(&game.shown(wanted).to_lowercase());
            let is_single = game.drawn(&case.name, link.source).count() == 1;
            // The student is told the range, which may come from a hidden case's input.
            let may_tell = !case.hidden || game.sources[link.source].has_one_range;
            let merit = (!attempt.wrong.contains(&case.name), may_tell, is_shown, is_single, link.position(index));
            Some((merit, case, wanted, request, count))
        });
        let ((.., position), case, wanted, request, count) = usable.max_by_key(|it| it.0)?;
        Some(Self { tester, game, attempt, link, case, wanted, request, position, count })
    }

    /// The run in which the draw gets these answers, one after the other.
    fn run_with(&mut self, values: Vec<String>) -> Result<Transcript> {
        let changed = |link: &Link, wanted: &Wanted| match std::ptr::eq(wanted, self.wanted) {
            true => values.clone(),
            false => vec![link.answer(self.game, wanted)],
        };
        self.tester.play(self.case, &self.attempt.mapping.answers_with(self.game, self.case, &changed))
    }

    fn goes_alike_with(&mut self, values: Vec<String>) -> Result<bool> {
        Ok(go_alike(&self.run_with(values)?, &self.attempt.runs[&self.case.name]))
    }

    fn answer_at(&self, position: i64) -> String {
        self.link.answer_at(self.game, self.wanted, position)
    }

    /// The positions that the program can draw, if that can be told. The reference's are those from 0 to `count`.
    fn reached(&mut self, numbers: &[i64]) -> Result<Option<Range<i64>>> {
        let at_zero = self.answer_at(0).trim_start_matches('#').parse::<i64>().ok();
        let from = |least: i64, count: i64| {
            let start = least.checked_sub(at_zero?)?;
            Some(start..start.checked_add(count)?)
        };
        Ok(match (&self.link.coding, self.request.kind) {
            (&Coding::Scaled { shift, more }, _) => self.parts(shift, self.count + more)?,
            (Coding::Text | Coding::Named(_), _) | (_, DrawKind::Real) => None,
            (_, DrawKind::Raw) => self.modulus(numbers)?.and_then(|modulus| from(0, modulus)),
            _ => i64::try_from(self.request.count).ok().and_then(|count| from(self.request.low, count)),
        })
    }

    /// Whether another outcome changes only wording, as where the draw picks a word of praise.
    fn is_only_wording(&mut self) -> Result<bool> {
        let Some(other) = self.link.other_answer(self.game, self.wanted) else { return Ok(false) };
        let run = self.run_with(vec![other])?;
        Ok(self.tester.verdict_with(self.attempt, &self.case.name, run).differences.is_empty())
    }

    /// What can be said of a program whose range was not found.
    fn without_range(&self) -> DrawFindings {
        if matches!(self.link.coding, Coding::Scaled { .. }) {
            DrawFindings::of_doubt(NO_RANGE)
        } else if self.request.kind == DrawKind::Raw {
            // The reference's modulus makes a difference here, so the program does not reduce `rand()` by it.
            let summary =
                format!("Your program does not bring its random number into the range of {} values.", self.count);
            DrawFindings::of_fault(DrawFaultKind::Range, summary)
        } else {
            DrawFindings::default()
        }
    }

    /// The `n` of the program's `rand() % n`.
    fn modulus(&mut self, numbers: &[i64]) -> Result<Option<i64>> {
        let answer = self.answer_at(self.position).parse::<i64>().unwrap_or_default();
        let named = numbers.iter().copied().filter(|number| *number > 1).take(MOST_MODULI);
        let mut moduli: Vec<i64> = [self.count, self.count + 1, self.count - 1].into_iter().chain(named).collect();
        // A multiple of the modulus passes too, but then some case is wrong.
        if !self.attempt.wrong.is_empty() {
            moduli[1..].sort_unstable();
        }
        moduli.retain(|modulus| *modulus > answer || *modulus == self.count);
        for modulus in moduli {
            let periods = PERIODS.min((i64::from(i32::MAX) - answer) / modulus);
            if self.goes_alike_with(vec![(answer + modulus * periods).to_string()])? {
                return Ok(Some(modulus));
            }
        }
        Ok(None)
    }

    /// The positions that a program can draw if it scales its draw. The middles of `parts` equal parts gave the right
    /// games, but they would also do so for a factor that is off by one. So both ends of the draw's part must give the
    /// same game as its middle.
    fn parts(&mut self, shift: i64, parts: i64) -> Result<Option<Range<i64>>> {
        // The odds of a few options need not be even.
        if self.count <= MOST_PERMUTED {
            return Ok(Some(-shift..parts - shift));
        }
        let count = self.count;
        let suppositions = [(shift, parts), (0, count), (1, count + 1), (0, count + 1), (0, count - 1), (1, count)];
        for (shift, parts) in suppositions {
            // To round to the nearest number halves the first and the last part.
            for (start, whole) in [(0.0, parts as f64), (-0.5, parts as f64 - 1.0)] {
                let end = |within: f64| ((self.position + shift) as f64 + start + within) / whole;
                let [low, high] = [end(MARGIN).max(0.0), end(1.0 - MARGIN)].map(|it| vec![self.link.fraction(it)]);
                if self.goes_alike_with(low)? && self.goes_alike_with(high)? {
                    return Ok(Some(-shift..parts - shift));
                }
            }
        }
        Ok(None)
    }

    /// Whether a position outside the reference's range gives a game that no position inside it gives. It does not if
    /// the program draws again, reduces the number, or has a final `else` that treats it as a valid option.
    fn is_new_outcome(&mut self, position: i64) -> Result<bool> {
        let usual = self.answer_at(self.position);
        if self.goes_alike_with(vec![self.answer_at(position), usual])? {
            return Ok(false);
        }
        let run = self.run_with(vec![self.answer_at(position)])?;
        if self.count <= MOST_PERMUTED {
            for inside in 0..self.count {
                if go_alike(&self.run_with(vec![self.answer_at(inside)])?, &run) {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let is_reduced =
            position >= 2 * self.count - 1 && self.goes_alike_with(vec![self.answer_at(self.position + self.count)])?;
        Ok(!is_reduced)
    }
}
