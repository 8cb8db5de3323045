//! The fourth stage, for messages: finds what a program says for each outcome of a choice, and decides each round.

mod notices;
mod phrases;
mod unknown;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lexicon::Class;
use super::meaning::Sense;
use super::messages::{Choice, Demand};
use super::read::Line;
use super::results::Results;
use super::rounds::{Round, align};
use super::rule::Rule;
use super::slots::Slots;
use super::verdict::{Fault, Verdict};

/// The most different lines of a program that are tried as its words for one choice.
const MOST_PHRASES: usize = 120;

/// One of the student's lines, wherever it is printed.
struct Phrase<'a> {
    line: &'a Line,
    sense: Sense,
    /// What each of its sentences says.
    sentences: Vec<Sense>,
    /// The occasions that print it.
    occasions: BTreeSet<usize>,
    /// The phrase is printed on every occasion, so it cannot indicate an outcome.
    is_constant: bool,
    /// The reference's message that is most often expected when this phrase is printed.
    home: Option<usize>,
    /// The reference's message that the phrase's words match, and whether that match is certain.
    means: Option<(usize, bool)>,
}

/// A round in which the reference makes the choice.
struct Occasion<'a> {
    index: usize,
    round: &'a Round<'a>,
    /// The messages that are due, each with the reference's lines.
    wanted: Vec<(usize, Vec<usize>)>,
    /// The student's lines, each with its phrase.
    printed: Vec<(usize, usize)>,
}

impl Occasion<'_> {
    fn ends_the_run(&self) -> bool {
        let Round { steps, expected, .. } = self.round;
        steps.contains(&expected.last_step) && !expected.waits
    }
}

/// One choice, as one program makes it.
pub struct Choosing<'a> {
    choice: &'a Choice,
    results: &'a Results<'a>,
    occasions: Vec<Occasion<'a>>,
    phrases: Vec<Phrase<'a>>,
}

impl<'a> Choosing<'a> {
    pub fn new(choice: &'a Choice, results: &'a Results<'a>, slots: &Slots) -> Self {
        let mut choosing = Self { choice, results, occasions: Vec::new(), phrases: Vec::new() };
        let mut known: HashMap<Sense, usize> = HashMap::new();
        for (index, round) in results.rounds.iter().enumerate() {
            let (run, steps) = (round.reference_run, &round.steps);
            let Some(&(_, first)) = choice.steps.range((run, *steps.start())..=(run, *steps.end())).next() else {
                continue;
            };
            let mut occasion = Occasion { index, round, wanted: Vec::new(), printed: Vec::new() };
            for (at, line) in
                round.wanted_lines().filter(|(_, line)| choice.steps.contains(&(run, line.step)) && !line.is_prompt)
            {
                let Some(message) = choice.messages.iter().position(|it| it.shapes.contains(&line.shape)) else {
                    continue;
                };
                match occasion
                    .wanted
                    .last_mut()
                    .filter(|(last, _)| *last == message && line.shape != choice.messages[message].shapes[0])
                {
                    Some((_, lines)) => lines.push(at),
                    None => occasion.wanted.push((message, vec![at])),
                }
            }
            let is_due = |line: &Line| {
                occasion.wanted.iter().take(MOST_PHRASES).any(|(_, due)| round.expected.lines[due[0]].text == line.text)
            };
            let is_opening =
                |line: &Line| (line.is_menu && !is_due(line)) || (first > 0 && line.step == 0 && !line.is_prompt);
            let printed: Vec<_> =
                round.printed_lines().filter(|(_, line)| !line.is_figure && !is_opening(line)).collect();
            for (at, line) in printed {
                let sense = Sense::of(&[line], slots);
                if sense.is_empty() || (known.len() >= MOST_PHRASES && !known.contains_key(&sense)) {
                    continue;
                }
                let phrase = *known.entry(sense.clone()).or_insert(choosing.phrases.len());
                if phrase == choosing.phrases.len() {
                    let occasions = BTreeSet::new();
                    choosing.phrases.push(Phrase {
                        line,
                        sense,
                        sentences: Sense::of_sentences(line, slots),
                        occasions,
                        is_constant: false,
                        home: None,
                        means: None,
                    });
                }
                choosing.phrases[phrase].occasions.insert(choosing.occasions.len());
                occasion.printed.push((at, phrase));
            }
            choosing.occasions.push(occasion);
        }
        choosing.find_homes();
        let meanings: Vec<_> = (0..choosing.phrases.len()).map(|phrase| choosing.meaning(phrase)).collect();
        choosing.phrases.iter_mut().zip(meanings).for_each(|(phrase, means)| phrase.means = means);
        choosing
    }

    /// Whether the program's words change with the outcome at all.
    pub fn does_work(&self) -> bool {
        let is_due =
            |phrase: &&Phrase<'_>| phrase.home.is_some_and(|home| self.choice.messages[home].demand != Demand::Nothing);
        let is_lucky = |phrase: &Phrase<'_>| {
            phrase.is_constant || (phrase.line.is_prompt && phrase.means.is_none() && !phrase.line.has(Class::Refusal))
        };
        let heeds_notice = |occasion: &Occasion<'_>| {
            let is_notice = |message: usize| self.choice.messages[message].demand == Demand::Notice;
            self.faults(occasion, &BTreeSet::new())
                .iter()
                .any(|(message, fault)| is_notice(*message) && fault.as_ref().is_none_or(|it| it.rule.asks()))
        };
        // `5 is greater than 3` keeps its words, and tells the outcome by the order of its values.
        let turns_round = |Occasion { round, wanted, printed, .. }: &Occasion<'_>| {
            let mut own = printed.iter().map(|(at, _)| &round.actual.lines[*at]);
            wanted.first().is_some_and(|(_, due)| own.any(|line| is_turned_round(&round.expected.lines[due[0]], line)))
        };
        self.occasions.iter().any(turns_round)
            || self.phrases.iter().filter(is_due).any(|phrase| !is_lucky(phrase))
            || self.occasions.iter().any(heeds_notice)
    }

    /// The verdicts, each with the index of its pair of runs.
    pub fn decide(&self) -> Vec<(usize, Verdict)> {
        let topic = self.choice.topic();
        let mut verdicts: BTreeMap<(usize, usize), Verdict> = BTreeMap::new();
        let results = self.results_beside();
        let is_told_by_silence =
            self.choice.messages.iter().all(|it| it.results == 0 && it.demand == Demand::Meaning) && self.does_work();
        for occasion in &self.occasions {
            let mut faults = self.faults(occasion, &results);
            // Printing nothing where no message is expected counts as a right result.
            if occasion.wanted.is_empty()
                && faults.is_empty()
                && is_told_by_silence
                && occasion.round.actual.crash.is_none()
            {
                faults.push((usize::MAX, None));
            }
            for (message, fault) in faults {
                let verdict = verdicts.entry((occasion.round.pair, message)).or_default();
                (verdict.topic, verdict.is_all_or_nothing) = (topic, true);
                let due = occasion.wanted.iter().find(|(due, _)| *due == message);
                let step =
                    due.map_or(*occasion.round.steps.end(), |(_, lines)| occasion.round.expected.lines[lines[0]].step);
                verdict.add(step, fault);
            }
        }
        verdicts.into_iter().map(|((pair, _), verdict)| (pair, verdict)).collect()
    }

    /// Whether a phrase turns input down in other words than the reference's, and is used where the reference does so.
    fn is_own_complaint(&self, phrase: usize) -> bool {
        let Phrase { line, sense, means, .. } = &self.phrases[phrase];
        let refusal = means.map(|(message, _)| &self.choice.messages[message]).filter(|it| it.refuses);
        line.has(Class::Refusal) && refusal.is_some_and(|refusal| refusal.sense != *sense)
    }

    /// The results that the reference gives on any occasion.
    fn results_beside(&self) -> BTreeSet<u64> {
        let slots = self.occasions.iter().flat_map(|it| self.results.mapping.items[it.index].wanted_by_slot.keys());
        slots.filter(|slot| self.results.reference.results.contains(slot)).copied().collect()
    }

    /// For each message that is due or wrongly printed, its fault if it has one.
    fn faults(&self, occasion: &Occasion<'_>, results: &BTreeSet<u64>) -> Vec<(usize, Option<Fault>)> {
        let (messages, round) = (&self.choice.messages, occasion.round);
        let means = |(_, phrase): &(usize, usize)| self.phrases[*phrase].means.map(|(message, _)| message);
        let mut known: Vec<(usize, usize)> =
            occasion.printed.iter().copied().filter(|line| means(line).is_some()).collect();
        if occasion.wanted.len() == 1 {
            known.dedup_by(|a, b| a.1 != b.1 && means(a) == means(b));
        }
        let elsewhere = self.results.reference.choices.iter().filter(|other| other.topic() != self.choice.topic());
        let elsewhere: Vec<&Sense> = elsewhere
            .flat_map(|other| &other.messages)
            .filter(|it| it.demand == Demand::Meaning)
            .map(|it| &it.sense)
            .collect();
        let is_for_another_choice = |Phrase { sense, .. }: &Phrase<'_>| {
            elsewhere.iter().any(|other| 2 * sense.shared(other) > sense.claims.len())
                && messages.iter().all(|it| sense.shared(&it.sense) == 0)
        };
        let is_unknown = |(_, phrase): &(usize, usize)| {
            let phrase = &self.phrases[*phrase];
            phrase.means.is_none() && !phrase.is_constant && !is_for_another_choice(phrase)
        };
        let unknown: Vec<(usize, usize)> = occasion.printed.iter().copied().filter(is_unknown).collect();
        let pairs = align(occasion.wanted.len(), known.len(), |a, b| means(&known[b]) == Some(occasion.wanted[a].0));
        let (found, used): (BTreeSet<usize>, BTreeSet<usize>) = pairs.into_iter().unzip();
        // A message for another outcome is wrong if its words leave no doubt, or the program uses it for that outcome.
        let is_certain = |(_, phrase): &(usize, usize)| {
            let phrase = &self.phrases[*phrase];
            phrase.means.is_some_and(|(message, is_clear)| {
                messages[message].demand != Demand::Nothing && (is_clear || phrase.home == Some(message))
            })
        };
        let unused = known.iter().enumerate().filter(|(at, _)| !used.contains(at)).map(|(_, line)| *line);
        let is_repeat = |line: &(usize, usize)| occasion.wanted.len() == 1 && means(line) == Some(occasion.wanted[0].0);
        let (wrong, doubtful): (Vec<_>, Vec<_>) = unused.filter(|line| !is_repeat(line)).partition(is_certain);
        let fault = |rule: Rule, expected: &[usize], actual: Vec<usize>| {
            let step = expected
                .first()
                .map(|at| round.expected.lines[*at].step)
                .or(actual.first().map(|at| round.actual.lines[*at].step));
            Fault { rule, expected: expected.to_vec(), actual, step: step.unwrap_or(*round.steps.start()) }
        };
        let missed = occasion.wanted.len() - found.len();
        let replies: Vec<(usize, usize)> =
            unknown.iter().copied().filter(|it| !self.phrases[it.1].line.is_prompt).collect();
        let (mut faults, mut nth) = (Vec::new(), 0);
        for (at, (message, expected)) in occasion.wanted.iter().enumerate() {
            let is_found = found.contains(&at);
            let outcome = match (
                messages[*message].demand,
                wrong
                    .get(if is_found { usize::MAX } else { nth })
                    .or(wrong.first().filter(|_| occasion.wanted.len() == 1)),
            ) {
                (Demand::Nothing, None) => {
                    // Any words will do, but for those that say the opposite: `Incorrect!` for `Correct!`.
                    let sense = &messages[*message].sense;
                    let has_its_subject = |own: &Sense| own.shared(sense) > 0 || own.claims.len() == 1;
                    let denies =
                        |own: &Sense| own.contradicts(sense) || (own.has_opposite_of(sense) && has_its_subject(own));
                    let mut own = occasion.printed.iter().filter(|it| self.phrases[it.1].line.is_reply());
                    let is_news = |phrase: &Phrase<'_>| {
                        phrase.means.is_none_or(|it| it.0 == *message) && !is_for_another_choice(phrase)
                    };
                    let Some(line) = own.find(|it| is_news(&self.phrases[it.1]) && denies(&self.phrases[it.1].sense))
                    else {
                        continue;
                    };
                    Some((Rule::UnknownMessage, vec![line.0]))
                }
                (Demand::Notice, Some(line))
                    if is_found && means(line).is_some_and(|it| messages[it].demand == Demand::Notice) =>
                {
                    None
                }
                (Demand::Notice, Some(line))
                    if means(line).is_some_and(|it| messages[it].refuses && messages[*message].refuses) =>
                {
                    None
                }
                (_, Some(line)) if is_turned_round(&round.expected.lines[expected[0]], &round.actual.lines[line.0]) => {
                    Some((Rule::UnknownMessage, vec![line.0]))
                }
                // `Invalid age` may stand both for `It must be positive` and for `That is not a number`.
                (_, Some(line)) if messages[*message].sense.says_no && self.is_own_complaint(line.1) => {
                    Some((Rule::UnknownMessage, vec![line.0]))
                }
                (_, Some(line)) => Some((Rule::WrongMessage, vec![line.0])),
                _ if is_found => None,
                (demand, None) => {
                    let own = if missed > 1 && replies.len() == missed { &replies[nth..=nth] } else { &unknown[..] };
                    self.without_known_words(occasion, *message, demand, &[own, &doubtful].concat())
                }
            };
            nth += usize::from(!is_found);
            // A result of 0 after a refusal may be harmless.
            let after_refusal = || match self.results.uncalled_result(occasion.index, results) {
                Some(line) => Some((Rule::ResultAfterRefusal, vec![line])),
                None => {
                    let zero = self.results.uncalled(occasion.index, results).find(|it| it.line.is_reply())?;
                    Some((Rule::ExtraOutput, vec![zero.line_index]))
                }
            };
            let outcome = outcome.or_else(|| messages[*message].refuses.then(after_refusal).flatten());
            faults.push((*message, outcome.map(|(rule, actual)| fault(rule, expected, actual))));
        }
        let surplus = wrong.iter().skip(if occasion.wanted.len() == 1 { usize::MAX } else { missed });
        // An extra line is a wrong message only on strong evidence: the program uses it for that message elsewhere, it
        // has the reference's own words, or the message is one whose meaning is graded.
        let of_surplus = |line: &(usize, usize)| {
            let (phrase, message) = (&self.phrases[line.1], means(line)?);
            let is_known = phrase.home == Some(message)
                || phrase.sense == messages[message].sense
                || messages[message].demand == Demand::Meaning;
            let refuses_elsewhere =
                messages[message].refuses && round.wanted_lines().any(|(_, it)| self.results.reference.is_notice(it));
            (is_known && !refuses_elsewhere).then(|| (message, Some(fault(Rule::WrongMessage, &[], vec![line.0]))))
        };
        faults.extend(surplus.filter_map(of_surplus));
        faults
    }
}

/// Whether a line names the same two values the other way round, as `5 is greater than 3` does for `3 is less than 5`.
fn is_turned_round(wanted: &Line, printed: &Line) -> bool {
    let ([a, b], [c, d]) = (&wanted.values[..], &printed.values[..]) else { return false };
    let ([a, b], [c, d]) = ([a, b].map(|it| wanted.key_of(it)), [c, d].map(|it| printed.key_of(it)));
    a != b && a == d && b == c
}
