//! Searches for the mapping under which a program does best. It changes one part of the mapping at a time.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{self, MOST_PERMUTED};
use super::game::{Game, Wanted, range_of};
use super::mapping::{Coding, Link, Mapping, Timing};
use super::tester::{Attempt, Tester, go_alike, has_died};
use crate::build::draws::Steering;
use crate::model::assignment::Case;
use crate::model::points::Points;
use crate::model::transcript::{Draw, DrawKind, Draws, Ending, Transcript};
use crate::support::error::Result;

/// The most mappings that are played for one program.
const MOST_ATTEMPTS: usize = 30;
/// A mapping is first tried on so many cases.
const SAMPLE: usize = 2;
/// The most distinct requests of a program that are considered.
const MOST_REQUESTS: usize = 16;
/// The most cases that are played without answers, to see which requests a program makes.
const MOST_PROBES: usize = 2;
/// The search ends after this many runs were stopped by a limit, since each such run takes seconds.
const MOST_STOPPED: usize = 8;

const TIMINGS: [Timing; 4] = [Timing::Ahead(1), Timing::Behind(0), Timing::Ahead(0), Timing::Behind(1)];

/// The best that a search found.
pub struct Found {
    pub attempt: Attempt,
    /// There is evidence that the mapping is the program's way to draw, so what fails under it is the program's fault.
    pub is_established: bool,
    /// The program makes requests, and their answers may bear on its game.
    pub uses_draws: bool,
    /// Under some draws, it gets through a case without a crash.
    pub plays_at_all: bool,
}

pub struct Search<'a, 't> {
    tester: &'a mut Tester<'t>,
    game: &'a Game,
    /// The numbers that the program's source names.
    numbers: &'a [i64],
    requests: Vec<Draw>,
    tried: Vec<Steering>,
    /// The fewest cases that ended as the reference's do, in any attempt.
    least_ending_alike: usize,
    /// The lowest score of any attempt.
    least_score: Option<Points>,
    stopped: usize,
    plays_at_all: bool,
}

impl<'a, 't> Search<'a, 't> {
    pub fn new(tester: &'a mut Tester<'t>, game: &'a Game, numbers: &'a [i64]) -> Self {
        let (requests, tried) = Default::default();
        Self {
            tester,
            game,
            numbers,
            requests,
            tried,
            least_ending_alike: usize::MAX,
            least_score: None,
            stopped: 0,
            plays_at_all: false,
        }
    }

    pub fn run(mut self) -> Result<Found> {
        self.probe()?;
        let mut first = Mapping::default();
        for source in 0..self.game.sources.len() {
            // Two sources share a request only if the program has no other for them, as where it uses `rand()` for all.
            let links = self.links(source);
            let is_free = |link: &&Link| first.links.iter().all(|other| !other.answers(&link.request));
            let is_own = |link: &&Link| is_free(link) && link.request.kind == links[0].request.kind;
            first.links.extend(links.iter().find(is_own).or(links.first()).cloned());
        }
        let steering = self.tester.steering(self.game, &first);
        let mut best = self.attempt(first, steering)?;
        // Another timing may let a coding succeed that failed before.
        for _ in 0..2 {
            for source in 0..self.game.sources.len() {
                self.try_links(source, &mut best)?;
            }
            if !self.try_timings(&mut best)? {
                break;
            }
        }
        // A program that draws in the reference's way needs no answers, even where no hook sees its draws.
        if !self.is_established(&best) {
            self.keep_if_better(Mapping::default(), &mut best)?;
        }
        self.tester.steer(&best.steering)?;
        let uses_draws = self.uses_draws(&best)?;
        let is_established = self.is_all_right(&best) || uses_draws && self.is_established(&best);
        Ok(Found { is_established, attempt: best, uses_draws, plays_at_all: self.plays_at_all })
    }

    /// Plays the cases that draw from the most sources, until the program has made a request.
    fn probe(&mut self) -> Result<()> {
        let sources = |name: &String| self.game.cases[name].iter().map(|it| it.source).collect::<BTreeSet<_>>().len();
        let mut cases: Vec<_> = self.tester.cases().filter(|case| self.game.cases.contains_key(&case.name)).collect();
        cases.sort_by_key(|case| (std::cmp::Reverse(sources(&case.name)), case.script.len()));
        if let Some(case) = cases.first() {
            let run = self.tester.play_plainly(case)?;
            self.note_requests(&run.draws.0);
        }
        // A program that asks in its own way may not get as far as its draw unless it is followed.
        let steering = self.tester.steering(self.game, &Mapping::default());
        for case in cases.into_iter().take(MOST_PROBES) {
            if self.requests.is_empty() {
                self.tester.steer(&steering)?;
                let run = self.tester.play(case, &steering[&case.name])?;
                self.note_requests(&run.draws.0);
            }
        }
        Ok(())
    }

    /// Whether the answers make any difference. They do not where `secret = 42` was left in after the draw.
    fn uses_draws(&mut self, best: &Attempt) -> Result<bool> {
        if best.mapping.links.is_empty() || best.wrong.is_empty() || passes_enough(self.game, best) {
            return Ok(!self.requests.is_empty());
        }
        let other = |link: &Link, wanted: &Wanted| Vec::from_iter(link.other_answer(self.game, wanted));
        for case in self.tester.cases().filter(|case| self.game.cases.contains_key(&case.name)) {
            let run = self.tester.play(case, &best.mapping.answers_with(self.game, case, &other))?;
            if !go_alike(&run, &best.runs[&case.name]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn note_requests(&mut self, draws: &[Draw]) {
        for draw in draws {
            if self.requests.len() < MOST_REQUESTS && self.requests.iter().all(|it| range_of(it) != range_of(draw)) {
                self.requests.push(draw.clone());
            }
        }
    }

    fn links(&self, source: usize) -> Vec<Link> {
        candidates::links(self.game, source, &self.requests, self.numbers)
    }

    fn try_links(&mut self, source: usize, best: &mut Attempt) -> Result<()> {
        let has_few = self.game.count_of(source).is_some_and(|count| count <= MOST_PERMUTED);
        for link in self.links(source) {
            let current = best.mapping.links.iter().find(|link| link.source == source);
            let is_evident = current.is_some_and(|link| link.is_evident);
            // A factor that is one off gives the right number in about half of the cases.
            let may_be_near = current.is_some_and(|link| matches!(link.coding, Coding::Scaled { .. }));
            // Under a wrong order of a few options, some cases pass by luck, and wrong winners may only raise questions.
            let is_settled = match has_few || self.game.sources.len() > 1 {
                true => is_right_for_each_outcome(self.game, source, best),
                false => best.wrong.is_empty() || !may_be_near && self.is_established(best),
            };
            if is_settled || is_evident && self.is_established(best) {
                break;
            }
            let mut mapping = best.mapping.clone();
            mapping.links.retain(|other| other.source != source);
            mapping.links.push(link);
            self.keep_if_better(mapping, best)?;
        }
        Ok(())
    }

    /// Returns whether another timing or order of the draws did better.
    fn try_timings(&mut self, best: &mut Attempt) -> Result<bool> {
        let before = best.rank();
        let (mut has_other_steps, mut surplus) = (false, usize::MAX);
        for (case, wanted) in self.game.cases.iter().filter(|(case, it)| it.len() > 1 && best.wrong.contains(*case)) {
            let is_linked = |draw: &&Draw| best.mapping.links.iter().any(|link| link.answers(draw));
            let steps: Vec<usize> = best.runs[case].draws.0.iter().filter(is_linked).map(|draw| draw.step).collect();
            has_other_steps |= steps.iter().ne(wanted.iter().map(|wanted| &wanted.draw.step));
            surplus = surplus.min(steps.len().saturating_sub(wanted.len()));
        }
        if has_other_steps {
            if surplus > 0 {
                self.keep_if_better(Mapping { unused: surplus, ..best.mapping.clone() }, best)?;
            }
            for timing in TIMINGS {
                self.keep_if_better(Mapping { timing, unused: 0, ..best.mapping.clone() }, best)?;
            }
        }
        for size in [2, Draws::MOST] {
            self.keep_if_better(Mapping { reversed: Some(size), ..best.mapping.clone() }, best)?;
        }
        Ok(best.rank() < before)
    }

    fn keep_if_better(&mut self, mapping: Mapping, best: &mut Attempt) -> Result<()> {
        if best.differing.is_empty() || self.tried.len() >= MOST_ATTEMPTS || self.stopped >= MOST_STOPPED {
            return Ok(());
        }
        let steering = self.tester.steering(self.game, &mapping);
        if self.tried.contains(&steering) {
            return Ok(());
        }
        // The first alternative mapping is played on all cases, which shows whether the draws affect where the games
        // end. Later ones must first do well on a sample.
        if self.tried.len() > 1 && !self.shows_promise(&steering, best)? {
            self.tried.push(steering);
            return Ok(());
        }
        let attempt = self.attempt(mapping, steering)?;
        if attempt.rank() < best.rank() {
            *best = attempt;
        }
        Ok(())
    }

    /// Whether a few of the cases that fail under `best` go better with this steering. Most mappings fail that test.
    fn shows_promise(&mut self, steering: &Steering, best: &Attempt) -> Result<bool> {
        let failing = if best.wrong.is_empty() { &best.differing } else { &best.wrong };
        let is_changed =
            |case: &&Case| failing.contains(&case.name) && steering[&case.name] != best.steering[&case.name];
        let changed: Vec<&Case> = self.tester.cases().filter(is_changed).collect();
        self.tester.steer(steering)?;
        let mut runs = best.runs.clone();
        for case in changed.iter().step_by(changed.len().div_ceil(SAMPLE).max(1)) {
            let run = self.tester.play(case, &steering[&case.name])?;
            self.note_run(&run);
            runs.insert(case.name.clone(), run);
        }
        Ok(self.tester.judged(Mapping::default(), Steering::default(), runs).rank() < best.rank())
    }

    fn note_run(&mut self, run: &Transcript) {
        self.note_requests(&run.draws.0);
        self.stopped += usize::from(matches!(run.ending, Ending::Stopped(_)));
        self.plays_at_all |= !has_died(run) && (run.turns.len() > 1 || run.unread == 0);
    }

    fn attempt(&mut self, mapping: Mapping, steering: Steering) -> Result<Attempt> {
        self.tried.push(steering.clone());
        let attempt = self.tester.attempt(mapping, steering)?;
        attempt.runs.values().for_each(|run| self.note_run(run));
        self.least_ending_alike = self.least_ending_alike.min(attempt.ending_alike);
        self.least_score = Some(self.least_score.map_or(attempt.score, |least| least.min(attempt.score)));
        Ok(attempt)
    }

    fn is_all_right(&self, attempt: &Attempt) -> bool {
        self.game.cases.keys().all(|case| !attempt.wrong.contains(case))
    }

    fn is_established(&self, attempt: &Attempt) -> bool {
        let links = &attempt.mapping.links;
        if self.is_all_right(attempt) {
            return true;
        }
        if links.len() < self.game.sources.len() {
            return false;
        }
        // A word that is not the program's own may break it, as where it looks up a hint for the word.
        let has_foreign_word = links.iter().any(|link| link.coding == Coding::Text);
        if has_foreign_word && attempt.runs.values().any(has_died) {
            return false;
        }
        // The games end where they should, and they do not under other draws.
        let ends_by_draws =
            attempt.ending_alike > self.least_ending_alike && 3 * attempt.ending_alike >= 2 * attempt.runs.len();
        // Every order of a few options has been tried, and at least a quarter of the cases pass. Even a program that
        // always names the wrong winner gets the ties right.
        let is_exhausted = |link: &Link| {
            let count = self.game.count_of(link.source).filter(|count| *count <= MOST_PERMUTED);
            link.request.kind != DrawKind::Order
                && count == Some(link.request.count as i64)
                && 4 * attempt.wrong.len() <= 3 * attempt.runs.len()
        };
        // A program with one mistake may fail every case. Its other results still show the mapping, if they earn half of
        // the points and other draws earn a tenth less. With only a few options, that could be luck.
        let (score, most) = (attempt.score.to_f64(), self.tester.grader.assignment.max_score().to_f64());
        let scores_by_draws = self.least_score.is_some_and(|least| 10.0 * (score - least.to_f64()) >= most)
            && 2.0 * score >= most
            && links.iter().all(|link| self.game.count_of(link.source).is_some_and(|count| count > MOST_PERMUTED));
        links.iter().all(|link| link.is_evident || is_exhausted(link))
            || scores_by_draws
            || ends_by_draws
            || passes_enough(self.game, attempt)
    }
}

/// Whether each outcome of a source is drawn in more cases that are right than in cases that differ.
fn is_right_for_each_outcome(game: &Game, source: usize, attempt: &Attempt) -> bool {
    let mut margins: BTreeMap<&str, i32> = BTreeMap::new();
    for case in game.cases.keys() {
        for wanted in game.drawn(case, source) {
            *margins.entry(&wanted.draw.value).or_default() += if attempt.differing.contains(case) { -1 } else { 1 };
        }
    }
    margins.values().all(|margin| *margin > 0)
}

/// Whether at least half of the cases that draw are right, and not all of those with the same draws.
pub fn passes_enough(game: &Game, attempt: &Attempt) -> bool {
    let right: Vec<_> = game.cases.iter().filter(|(case, _)| !attempt.wrong.contains(*case)).collect();
    let draws = right.iter().map(|(_, draws)| draws.iter().map(|it| &it.draw.value).collect::<Vec<_>>());
    2 * right.len() >= game.cases.len() && draws.collect::<BTreeSet<_>>().len() > 1
}
