//! What the reference drew in each case.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::transcript::{Draw, DrawKind, Draws, Input, Transcript};

/// A longer list is a word list, and its items are not the options of a game.
pub const MOST_OPTIONS: u64 = 6;

/// The draws of an assignment that is a game of chance.
#[derive(Debug, Clone)]
pub struct Game {
    pub sources: Vec<Source>,
    /// The draws of each case that has any, in order.
    pub cases: BTreeMap<String, Vec<Wanted>>,
}

/// One thing that the reference draws, however often: the secret, a die, or the computer's move.
#[derive(Debug, Clone)]
pub struct Source {
    /// The first of its draws.
    pub sample: Draw,
    /// All of its draws have the same range.
    pub has_one_range: bool,
    pub outcomes: Outcomes,
}

/// What the outcomes of a source are.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcomes {
    /// The outcomes are numbers. The game adds `added` to each before showing it: 1 for `nextInt(100) + 1`.
    Numbers { added: i64 },
    /// The options that the game names, such as rock, paper and scissors, in the order of their indices.
    Options(Vec<String>),
    /// The items of a list that the spec may leave open, such as the words of hangman.
    Open,
}

/// A draw of the reference, which a program's own draw must stand for.
#[derive(Debug, Clone)]
pub struct Wanted {
    pub source: usize,
    pub draw: Draw,
    /// The index of the outcome, from 0, and the number of outcomes. `None` for a `rand()` whose use is not known.
    pub place: Option<(i64, i64)>,
}

impl Game {
    /// `None` unless some run of the reference depends on what it drew.
    pub fn of<'a>(runs: impl Iterator<Item = (&'a String, &'a Transcript)>) -> Option<Self> {
        let runs: Vec<(&String, &Transcript)> = runs.filter(|(_, run)| !run.draws.0.is_empty()).collect();
        let all = || runs.iter().flat_map(|(_, run)| &run.draws.0);
        if all().all(|draw| draw.is_idle) {
            return None;
        }
        // With one range in each case, as for a die whose sides are typed, all numbers are one source.
        let mixes_ranges = runs.iter().any(|(_, run)| {
            let ranges = run.draws.0.iter().filter(|draw| !is_of_list(draw)).map(range_of);
            ranges.collect::<BTreeSet<_>>().len() > 1
        });
        let key = |draw: &Draw| (mixes_ranges || is_of_list(draw)).then(|| range_of(draw));
        let mut game = Self { sources: Vec::new(), cases: BTreeMap::new() };
        for (name, run) in &runs {
            let mut outcomes = None;
            for (ordinal, draw) in run.draws.0.iter().enumerate() {
                // Use the largest number of outcomes that any case measured, since a case that cannot tell two ranges
                // apart measures the smaller. Later draws are not measured, and reuse the last count.
                let measured = runs.iter().filter_map(|(_, run)| run.draws.0.get(ordinal)?.outcomes).max();
                outcomes = measured.or(outcomes);
                let known = game.sources.iter().position(|source| key(&source.sample) == key(draw));
                let source = known.unwrap_or(game.sources.len());
                if known.is_none() {
                    game.sources.push(Source { sample: draw.clone(), has_one_range: true, outcomes: Outcomes::Open });
                }
                game.sources[source].has_one_range &= range_of(&game.sources[source].sample) == range_of(draw);
                let wanted = Wanted { source, draw: draw.clone(), place: place_of(draw, outcomes) };
                game.cases.entry((*name).clone()).or_default().push(wanted);
            }
        }
        for source in 0..game.sources.len() {
            game.sources[source].outcomes = game.outcomes_of(source, &runs);
        }
        Some(game)
    }

    /// The same game with only one case, in which the reference went as `run`. `None` if it drew from a new source.
    #[cfg(feature = "cli")]
    pub fn with_run(&self, case: &str, run: &Transcript) -> Option<Self> {
        let wanted = |draw: &Draw| {
            let fits = |it: &Source| match it.has_one_range {
                true => range_of(&it.sample) == range_of(draw),
                false => it.sample.kind == draw.kind,
            };
            let source = self.sources.iter().position(fits)?;
            Some(Wanted {
                source,
                draw: draw.clone(),
                place: place_of(draw, self.count_of(source).map(|it| it as u64)),
            })
        };
        let draws = run.draws.0.iter().map(wanted).collect::<Option<_>>()?;
        Some(Self { sources: self.sources.clone(), cases: BTreeMap::from([(case.into(), draws)]) })
    }

    /// The draws of one source in a case.
    pub fn drawn(&self, case: &str, source: usize) -> impl Iterator<Item = &Wanted> {
        self.cases.get(case).into_iter().flatten().filter(move |wanted| wanted.source == source)
    }

    /// The draws of one source in all cases.
    pub fn all_of(&self, source: usize) -> impl Iterator<Item = &Wanted> {
        self.cases.values().flatten().filter(move |wanted| wanted.source == source)
    }

    /// How many outcomes the first draw of a source has, if that is known.
    pub fn count_of(&self, source: usize) -> Option<i64> {
        self.all_of(source).next()?.place.map(|(_, count)| count)
    }

    /// Whether the game draws a number or a named option, and not only items of open lists such as a word list.
    pub fn has_secret(&self) -> bool {
        self.sources.iter().any(|source| source.outcomes != Outcomes::Open)
    }

    /// Whether some case draws more often than a hook follows, as a simulation does.
    pub fn is_simulation(&self) -> bool {
        self.cases.values().any(|draws| draws.len() >= Draws::MOST)
    }

    /// The number that the game shows for the first outcome of a draw's range.
    pub fn first_number(&self, wanted: &Wanted) -> i64 {
        let low = if wanted.draw.kind == DrawKind::Int { wanted.draw.low } else { 0 };
        match self.sources[wanted.source].outcomes {
            Outcomes::Numbers { added } => low.saturating_add(added),
            _ => low,
        }
    }

    /// A draw as the game shows it: `13`, or `paper`.
    pub fn shown(&self, wanted: &Wanted) -> String {
        match (&self.sources[wanted.source].outcomes, wanted.place) {
            (Outcomes::Numbers { .. }, Some((index, _))) => self.first_number(wanted).saturating_add(index).to_string(),
            (Outcomes::Options(names), Some((index, _))) => names.get(index as usize).cloned().unwrap_or_default(),
            _ => wanted.draw.value.clone(),
        }
    }

    fn outcomes_of(&self, source: usize, runs: &[(&String, &Transcript)]) -> Outcomes {
        let sample = &self.sources[source].sample;
        let words: Vec<(&String, Vec<String>)> = runs.iter().map(|(name, run)| (*name, words_of(run))).collect();
        if is_of_list(sample) {
            let is_whole = sample.count <= MOST_OPTIONS && sample.options.len() as u64 == sample.count;
            let is_typed = |option: &String| runs.iter().any(|(_, run)| was_typed(run, option));
            let is_offered = |(_, words): &(_, Vec<String>)| {
                sample.options.iter().all(|option| words.contains(&option.to_lowercase()))
            };
            let is_named = sample.count == 2 || sample.options.iter().all(is_typed) || words.iter().any(is_offered);
            return if is_whole && is_named { Outcomes::Options(sample.options.clone()) } else { Outcomes::Open };
        }
        if let Some(names) = self.names_of_numbers(source, &words) {
            return Outcomes::Options(names);
        }
        let times_shown = |added: &i64| {
            let is_shown = |wanted: &Wanted, words: &[String]| {
                let low = if wanted.draw.kind == DrawKind::Int { wanted.draw.low } else { 0 };
                wanted.place.is_some_and(|(index, _)| words.contains(&(low.saturating_add(index) + added).to_string()))
            };
            let in_case = |(case, words): &(&String, Vec<String>)| {
                self.drawn(case, source).filter(|wanted| is_shown(wanted, words)).count()
            };
            (words.iter().map(in_case).sum::<usize>(), -added)
        };
        let starts_at_zero = sample.kind != DrawKind::Int || sample.low == 0;
        Outcomes::Numbers { added: if starts_at_zero { (0..=1).max_by_key(times_shown).unwrap_or(0) } else { 0 } }
    }

    /// The names of a few numbers that stand for options, as when `randint(1, 3)` gives 2 and the game says "paper".
    /// For each word, take its lowest count among the cases that draw the number, and among those that do not. The
    /// number's name is the one word whose first count is higher.
    fn names_of_numbers(&self, source: usize, words: &[(&String, Vec<String>)]) -> Option<Vec<String>> {
        let count = self.count_of(source).filter(|count| *count <= MOST_OPTIONS as i64)?;
        let name = |index: i64| {
            let has_it = |case: &str| self.drawn(case, source).any(|it| it.place.is_some_and(|it| it.0 == index));
            let (with, without): (Vec<_>, Vec<_>) = words.iter().partition(|(case, _)| has_it(case));
            let least = |cases: &[&(&String, Vec<String>)], word: &String| {
                cases.iter().map(|(_, words)| words.iter().filter(|other| *other == word).count()).min()
            };
            let candidates: BTreeSet<&String> = with.first()?.1.iter().collect();
            let mut names = candidates.into_iter().filter(|word| {
                word.chars().all(char::is_alphabetic) && least(&with, word) > least(&without, word).or(Some(usize::MAX))
            });
            names.next().filter(|_| names.next().is_none()).cloned()
        };
        (0..count).map(name).collect()
    }
}

pub fn is_of_list(draw: &Draw) -> bool {
    matches!(draw.kind, DrawKind::Item | DrawKind::Order)
}

/// What tells two requests apart.
pub fn range_of(draw: &Draw) -> (DrawKind, i64, u64) {
    (draw.kind, draw.low, draw.count)
}

fn place_of(draw: &Draw, outcomes: Option<u64>) -> Option<(i64, i64)> {
    let count = if matches!(draw.kind, DrawKind::Raw | DrawKind::Real) { outcomes? } else { draw.count };
    let count = i64::from(i32::try_from(count).ok().filter(|count| *count > 0)?);
    let index = match draw.kind {
        DrawKind::Int => draw.value.parse::<i64>().ok()?.checked_sub(draw.low)?,
        DrawKind::Raw => draw.value.parse::<i64>().ok()?.saturating_abs() % count,
        DrawKind::Real => (draw.value.parse::<f64>().ok()? * count as f64) as i64,
        DrawKind::Item | DrawKind::Order => *draw.indices.first()? as i64,
    };
    Some((index, count))
}

fn was_typed(run: &Transcript, word: &str) -> bool {
    run.turns.iter().any(|turn| matches!(&turn.input, Some(Input::Line(line)) if line.eq_ignore_ascii_case(word)))
}

/// The words and numbers that were typed and printed, in lower case.
pub fn words_of(run: &Transcript) -> Vec<String> {
    let mut text = String::new();
    for turn in &run.turns {
        if let Some(Input::Line(line)) = &turn.input {
            text += &format!(" {line} ");
        }
        text += &String::from_utf8_lossy(&turn.output);
    }
    text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(Into::into).collect()
}
