//! Works out what each admitted attempt tests, how hard it is to read, and what to call it.

use std::collections::{BTreeMap, BTreeSet};

use super::admit::{Admitted, numbers};
use super::choose::{Candidate, Goal, Purpose};
use super::facts::is_among;
use super::form::{Field, Oddity, Slot};
use super::partitions::{self, number_varieties, text_varieties};
use super::solution::{Feature, Run};
use super::wording::{is_refusal, key_words};
use super::writer::{Attempt, Position, Script, Writer};

/// What each part of a case adds to its cost. A typed character adds 1.
const COST_OF_A_LINE: usize = 3;
const COST_OF_A_SPECIAL_VALUE: usize = 8;
const COST_OF_AN_ODDITY: usize = 30;
const OUTPUT_PER_COST: usize = 40;
/// Each line after this many costs more than the one before.
const SHORT_SCRIPT: usize = 6;
/// A solution with at most this many different answers has each of them tried with each broad kind of input.
const FEW_ANSWERS: usize = 3;

/// Describes the attempts of one solution.
pub struct Describer<'a, 'w> {
    writer: &'a Writer<'w>,
    boundaries: &'a BTreeMap<Script, Position>,
    /// How many attempts reach each feature, and how many there are.
    frequencies: BTreeMap<Feature, usize>,
    attempts: usize,
    has_few_answers: bool,
    /// Some results have fractions.
    has_fractions: bool,
    /// The input decides how often some prompt is answered.
    has_rounds: bool,
}

impl<'a, 'w> Describer<'a, 'w> {
    pub fn new(writer: &'a Writer<'w>, boundaries: &'a BTreeMap<Script, Position>, all: &[Admitted]) -> Self {
        let (mut frequencies, ordinary) =
            (BTreeMap::new(), || all.iter().filter(|it| !writer.is_refused(&it.attempt.run) && it.oddity.is_none()));
        for feature in ordinary().flat_map(|it| &it.attempt.run.features) {
            *frequencies.entry(*feature).or_default() += 1;
        }
        let answers: BTreeSet<_> = ordinary().map(|it| partitions::answer(&it.attempt.run)).collect();
        let (attempts, has_few_answers) = (ordinary().count(), (2..=FEW_ANSWERS).contains(&answers.len()));
        let has_fractions = ordinary().any(|it| partitions::has_fraction(&it.attempt.run));
        let describer =
            Self { writer, boundaries, frequencies, attempts, has_few_answers, has_fractions, has_rounds: false };
        let rounds: BTreeSet<usize> = ordinary().map(|it| describer.rounds(&it.attempt.script)).collect();
        Self { has_rounds: rounds.len() > 1, ..describer }
    }

    pub fn candidate(&self, Admitted { attempt, oddity }: &Admitted) -> Candidate {
        let (writer, Attempt { script, run, .. }) = (self.writer, attempt);
        let values: Vec<&str> = self.numbers(script).into_iter().map(|(at, _)| script.value(at)).collect();
        let repeated = values.len() - values.iter().collect::<BTreeSet<_>>().len();
        // With 0, 1, equal numbers or a result that happens to be whole, many wrong formulas give the right result.
        let special = repeated + values.iter().filter(|value| ["0", "1"].contains(value)).count();
        let special = special + usize::from(self.has_fractions && !partitions::has_fraction(run));
        let boundary = self.boundaries.get(script);
        let typed: usize = script.lines.iter().flat_map(|line| &line.values).map(String::len).sum();
        let has_tie = self.ranks(script).is_some_and(|ranks| ranks.iter().collect::<BTreeSet<_>>().len() < ranks.len());
        let purpose = match oddity {
            Some((_, Oddity::Zero | Oddity::OpenTie)) if !writer.is_refused(run) => Purpose::Boundary,
            Some((_, Oddity::NegativeResult)) => Purpose::Ordinary,
            Some(_) => Purpose::Unusual,
            None if writer.is_refused(run) => Purpose::Unusual,
            None if boundary.is_some() || has_tie => Purpose::Boundary,
            None => Purpose::Ordinary,
        };
        let mut case = writer.case(script);
        case.settings.end_input = writer.base.settings.end_input;
        (case.name, case.draws) = (self.name(attempt, *oddity, has_tie), run.drawn.values.clone());
        case.script = writer.laid_out(script);
        case.settings.seed = if run.shuffles { case.settings.seed } else { writer.base.settings.seed };
        Candidate {
            case,
            played: writer.case(script),
            run: run.clone(),
            goals: self.goals(attempt),
            cost: typed
                + COST_OF_A_LINE * script.lines.len()
                + script.lines.len().saturating_sub(SHORT_SCRIPT).pow(2)
                + COST_OF_A_SPECIAL_VALUE * (special + usize::from(boundary.is_some()))
                + COST_OF_AN_ODDITY * usize::from(purpose == Purpose::Unusual)
                + run.output().len() / OUTPUT_PER_COST,
            purpose,
        }
    }

    fn numbers(&self, script: &Script) -> Vec<(Position, Slot)> {
        let mut positions = self.writer.positions(script);
        positions.retain(|(_, slot)| matches!(self.writer.field(*slot), Field::Number(_)));
        positions
    }

    /// For each of the numbers that the solution orders, how many of them are smaller. `7 2 7` gives 1, 0, 1.
    fn ranks(&self, script: &Script) -> Option<Vec<usize>> {
        let ordered = self.writer.ordered(script);
        let values: Vec<f64> = ordered.iter().filter_map(|at| script.value(*at).parse().ok()).collect();
        (values.len() > 1 && !self.repeats_a_menu(script)).then(|| ranks(&values))
    }

    /// Whether a script chooses again and again among more than yes and no, so that its numbers mean different things.
    fn repeats_a_menu(&self, script: &Script) -> bool {
        let is_menu = |slot: Slot| matches!(self.writer.field(slot), Field::Choice(options) if options.len() > 2);
        self.rounds(script) > 1 && self.writer.positions(script).into_iter().any(|(_, slot)| is_menu(slot))
    }

    /// If the solution prints just one of the numbers that it orders, the places at which that was typed.
    /// For the smallest of `2 5 2 7`, they are 0 and 2.
    fn places_of_result(&self, script: &Script, run: &Run) -> Option<Vec<usize>> {
        let last = run.outputs.last()?;
        let [result] = numbers(last).collect::<Vec<_>>()[..] else { return None };
        let is_result = |at: &Position| script.value(*at).parse::<f64>().ok() == result.parse().ok();
        let places = self.writer.ordered(script).into_iter().enumerate().filter(|(_, at)| is_result(at));
        Some(places.map(|(place, _)| place).collect::<Vec<_>>()).filter(|places| !places.is_empty())
    }

    /// The most often that one prompt is answered.
    fn rounds(&self, script: &Script) -> usize {
        let lines = || script.lines.iter().filter(|line| !self.writer.is_sentinel(line));
        let count = |form: usize| lines().filter(|line| line.form == form).map(|line| self.length(line)).sum();
        lines().map(|line| count(line.form)).max().unwrap_or(0)
    }

    fn length(&self, line: &super::form::Line) -> usize {
        if self.writer.forms[line.form].is_list { line.values.len() } else { 1 }
    }

    /// Whether the numbers of a script keep clear of the solution's boundaries. At 41 hours, a program that pays for one
    /// hour of overtime at most is still right. A number far beyond the last boundary may be more than the spec allows.
    fn is_inside(&self, script: &Script) -> bool {
        let is_clear = |(at, slot): (Position, Slot)| match (self.writer.field(slot), script.value(at).parse()) {
            (Field::Number(number), Ok(value)) => number.is_clear_of_boundaries(value),
            _ => false,
        };
        !self.boundaries.contains_key(script) && self.numbers(script).into_iter().all(is_clear)
    }

    pub fn goals(&self, attempt: &Attempt) -> BTreeSet<Goal> {
        let (writer, facts, Attempt { script, run, .. }) = (self.writer, &self.writer.solution.facts, attempt);
        let mut goals: BTreeSet<Goal> = run.features.iter().copied().map(Goal::Reach).collect();
        let mut varieties = vec![format!("rounds {}", [0, 1, 2, 3, 3, 5][self.rounds(script).min(5)])];
        let mut choices = Vec::new();
        for (position, slot) in writer.positions(script) {
            let (field, value) = (writer.field(slot), script.value(position));
            match field {
                Field::Choice(_) if field.oddity(value).is_none() => {
                    goals.insert(Goal::Choose(slot, value.into()));
                    choices.push(value);
                }
                Field::Number(number) => {
                    varieties.extend(number_varieties(value, facts));
                    let edge = number.stated.edges().find(|[edge, _]| value.parse() == Ok(*edge));
                    varieties.extend(edge.map(|[edge, _]| format!("stated bound {edge}")));
                    let oddity = field.oddity(value).filter(|it| [Oddity::Decimals, Oddity::Negative].contains(it));
                    goals.extend(oddity.map(Goal::Type));
                    if value.parse().is_ok_and(|value: f64| number.boundaries.contains(&value)) {
                        goals.insert(Goal::Detail(format!("boundary {slot:?} {value}")));
                    }
                }
                Field::Choice(_) => goals.extend(writer.is_refused(run).then_some(Goal::Type(Oddity::NotOffered))),
                _ => {
                    varieties.extend(text_varieties(value));
                    goals.extend(writer.is_long_number(value).then_some(Goal::Type(Oddity::LongNumber)));
                    varieties.extend((value.len() == facts.longest_text).then(|| "longest".into()));
                }
            }
        }
        if !writer.is_refused(run) {
            varieties.extend(writer.joint_varieties(attempt));
            if !self.boundaries.is_empty() && self.is_inside(script) {
                varieties.extend(run.features.iter().map(|feature| format!("inside {feature:?}")));
            }
            let kinds = if self.has_few_answers { writer.broad_varieties(script) } else { Vec::new() };
            varieties.extend(kinds.iter().map(|kind| format!("{kind} gives {:?}", partitions::answer(run))));
        }
        if choices.len() == 1 && writer.has_precise_result(attempt) {
            varieties.push(format!("precise result for {choices:?}"));
        }
        if (2..=3).contains(&choices.len()) && !writer.is_refused(run) {
            let kind = if self.repeats_a_menu(script) { Goal::Detail } else { Goal::Variety };
            goals.insert(kind(format!("choices {choices:?}")));
        }
        // Each move is played against each of the solution's few, as in rock-paper-scissors.
        let reply = match (&run.drawn.secret, &run.drawn.values[..]) {
            (Some((number, range)), _) => (range.end() - range.start() < 4).then(|| number.to_string()),
            (None, [item]) => Some(item.clone()),
            _ => None,
        };
        varieties.extend(choices.first().zip(reply).map(|(choice, reply)| format!("{choice} against {reply}")));
        if let Some(all) = self.ranks(script).filter(|all| all.len() <= 5) {
            // Covering the orders of each three consecutive numbers catches nearly as much as covering every order of
            // all the numbers, with far fewer cases.
            let triples = (0..all.len() - 1).map(|start| (start, &all[start..all.len().min(start + 3)]));
            let is_first_or_fixed = |start: usize| start == 0 || self.rounds(script) == 1;
            let triples =
                triples.filter(|(start, part)| is_first_or_fixed(*start) && (part.len() == 3 || all.len() == 2));
            goals.extend(triples.map(|(start, part)| Goal::Order(format!("{start} {:?}", ranks(part)))));
            let is_telling =
                |places: &Vec<usize>| self.rounds(script) == 1 && (places.len() <= 2 || places.len() == all.len());
            let places = self.places_of_result(script, run).filter(is_telling);
            varieties.extend(places.map(|places| format!("result at {places:?}")));
            goals.insert(Goal::Detail(format!("order {all:?}")));
        }
        goals.insert(Goal::Detail(format!("way {:?} {}", run.features, self.boundaries.contains_key(script))));
        goals.extend(varieties.into_iter().map(Goal::Variety));
        goals
    }

    /// The first word that the menu has for a choice, or else the choice itself.
    fn choice_in_words(&self, script: &Script, at: Position) -> String {
        let (menu, key) = (&self.writer.prompt_of(&script.lines[at.0]).menu, script.value(at));
        let entry = menu.iter().find(|entry| entry.listed && entry.key == key);
        entry.and_then(|entry| key_words(&entry.label, 1).pop()).unwrap_or_else(|| spoken(key))
    }

    /// A name such as `pocket-is-red-at-10`. It is made from the rarest message that the solution prints for this
    /// input, and from what is special about the input.
    fn name(&self, attempt: &Attempt, oddity: Option<(Option<Position>, Oddity)>, has_tie: bool) -> String {
        let (writer, Attempt { script, run, .. }) = (self.writer, attempt);
        let label = |at: Position| key_words(&writer.prompt_of(&script.lines[at.0]).text, 1);
        let frequency = |feature: &Feature| self.frequencies.get(feature).copied().unwrap_or(0);
        let is_prompt = |text: &str| writer.prompts.iter().any(|prompt| prompt.text.contains(text));
        let message = |feature: &Feature| match feature {
            Feature::Message(at) if frequency(feature) < self.attempts => {
                Some((frequency(feature), &writer.solution.facts.messages[*at].text)).filter(|it| !is_prompt(it.1))
            }
            _ => None,
        };
        let said = run.features.iter().filter_map(message).min().map(|(_, text)| text);
        let repeats = self.rounds(script) > 1;
        let names_choices = self.repeats_a_menu(script);
        let mut words = match said {
            _ if run.has_asked_again() => vec!["refused".to_owned()],
            Some(text) if is_refusal(text) => vec!["refused".to_owned()],
            Some(text) if !names_choices => key_words(text, 4),
            _ => {
                let choices =
                    writer.positions(script).into_iter().filter(|it| matches!(writer.field(it.1), Field::Choice(_)));
                let mut choices: Vec<String> = choices.map(|(at, _)| self.choice_in_words(script, at)).collect();
                // The answers to "again?" only count the rounds, and the last choice of a menu only leaves it.
                choices.retain(|choice| !repeats || !is_among("y n s yes no", choice));
                choices.truncate(choices.len().saturating_sub(usize::from(names_choices)).clamp(1, 3));
                choices
            }
        };
        let rounds = self.rounds(script);
        match (oddity, self.boundaries.get(script)) {
            (Some((at, oddity)), _) => words.extend(at.into_iter().flat_map(label).chain([oddity.name().into()])),
            (None, Some(&at)) if !has_tie => {
                let label = label(at).into_iter().filter(|word| !words.contains(word)).collect::<Vec<_>>();
                words.extend(label.into_iter().chain(["at".into(), spoken(script.value(at))]));
            }
            _ if rounds == 0 && !script.lines.is_empty() => words.push("none-given".into()),
            _ => match self.ranks(script).filter(|ranks| ranks.len() <= 4) {
                Some(ranks) if words.is_empty() || has_tie => words.push(order_in_words(&ranks)),
                _ if repeats && self.has_rounds && !names_choices => {
                    let has_list = script.lines.iter().any(|line| self.length(line) == rounds);
                    words.push(format!("{rounds}-{}", if has_list { "values" } else { "rounds" }));
                }
                _ => {}
            },
        }
        words.retain(|word| !word.is_empty());
        if words.is_empty() {
            let typed = script.lines.iter().flat_map(|line| &line.values).flat_map(|value| value.split(' '));
            words =
                ["with".to_owned()].into_iter().chain(typed.take(3).map(spoken).filter(|it| !it.is_empty())).collect();
        }
        if words == ["with"] { "start".into() } else { words.join("-") }
    }
}

pub fn ranks<T: PartialOrd>(values: &[T]) -> Vec<usize> {
    values.iter().map(|value| values.iter().filter(|other| *other < value).count()).collect()
}

/// `high-low-high` for `7 2 7`.
fn order_in_words(ranks: &[usize]) -> String {
    let highest = ranks.iter().copied().max().unwrap_or(0);
    let word = |rank: &usize| match *rank {
        0 => "low",
        rank if rank == highest => "high",
        _ => "mid",
    };
    if highest == 0 { "all-equal".into() } else { ranks.iter().map(word).collect::<Vec<_>>().join("-") }
}

/// A typed value as it may stand in the name of a file.
pub fn spoken(value: &str) -> String {
    const SIGNS: [(&str, &str); 6] =
        [("+", "plus"), ("-", "minus"), ("*", "times"), ("/", "divide"), ("%", "modulo"), ("^", "power")];
    if let Some((_, word)) = SIGNS.iter().find(|(sign, _)| *sign == value) {
        return (*word).into();
    }
    let value = value.strip_prefix('-').map_or(value.to_owned(), |rest| format!("minus {rest}")).to_lowercase();
    value.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-")
}
