//! The fourth stage, for messages: finds what a program says for each outcome of a choice, and decides each round.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lexicon::Class;
use super::meaning::{Contrast, Sense};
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
    /// The occasions that print it.
    occasions: BTreeSet<usize>,
    /// It is printed on every occasion, so it tells nothing apart.
    is_constant: bool,
    /// The message in whose place it stands most often.
    home: Option<usize>,
    /// The message that its words agree with, and whether they leave no doubt.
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
            let is_opening = |line: &Line| line.is_menu || (first > 0 && line.step == 0 && !line.is_prompt);
            for (at, line) in round.printed_lines().filter(|(_, line)| !line.is_figure && !is_opening(line)) {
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

    fn find_homes(&mut self) {
        let due = |occasion: &Occasion<'_>| occasion.wanted.iter().map(|(message, _)| *message).collect::<Vec<_>>();
        let varies = self.occasions.iter().any(|occasion| due(occasion) != due(&self.occasions[0]));
        let has_lists = self.occasions.iter().any(|occasion| occasion.wanted.len() > 1);
        let mut uses: Vec<BTreeMap<Option<usize>, usize>> = vec![BTreeMap::new(); self.phrases.len()];
        let mut repeats = vec![false; self.phrases.len()];
        for occasion in &self.occasions {
            let replies: Vec<usize> =
                occasion.printed.iter().map(|it| it.1).filter(|it| !self.phrases[*it].line.is_prompt).collect();
            let mut seen = BTreeSet::new();
            replies.iter().for_each(|phrase| repeats[*phrase] |= has_lists && !seen.insert(*phrase));
            if occasion.wanted.len() > 1 && replies.len() == occasion.wanted.len() {
                replies
                    .iter()
                    .zip(due(occasion))
                    .for_each(|(phrase, message)| *uses[*phrase].entry(Some(message)).or_default() += 1);
            } else {
                let message = occasion.wanted.first().map(|(message, _)| *message);
                occasion.printed.iter().for_each(|(_, phrase)| *uses[*phrase].entry(message).or_default() += 1);
            }
        }
        for ((phrase, uses), repeats) in self.phrases.iter_mut().zip(uses).zip(repeats) {
            phrase.is_constant =
                varies && phrase.occasions.len() == self.occasions.len() && (!repeats || phrase.line.is_prompt);
            phrase.home =
                uses.iter().max_by_key(|(message, count)| (**count, **message)).and_then(|(message, _)| *message);
        }
    }

    /// The one message that a phrase speaks for against every other.
    fn meaning(&self, index: usize) -> Option<(usize, bool)> {
        let (phrase, messages) = (&self.phrases[index], &self.choice.messages);
        if let Some(same) = messages.iter().position(|message| message.sense == phrase.sense) {
            return Some((same, true));
        }
        let due = || phrase.occasions.iter().flat_map(|at| &self.occasions[*at].wanted).map(|(message, _)| *message);
        let turns_down = phrase.line.has(Class::Refusal) && phrase.line.is_reply() && !phrase.is_constant;
        if let Some(refusal) = due().find(|message| {
            turns_down
                && messages[*message].refuses
                && phrase.home.is_none_or(|home| messages[home].demand != Demand::Meaning)
        }) {
            return Some((refusal, true));
        }
        let is_sibling = |other: &&Phrase<'_>| {
            !other.is_constant && !other.line.is_prompt && other.home != phrase.home && other.sense != phrase.sense
        };
        // Where each outcome has a word of its own, any word that the program uses for two of them tells nothing.
        let has_own_word = |a: &super::messages::Message| {
            a.sense.claims.iter().any(|claim| messages.iter().filter(|b| b.sense.claims.contains(claim)).count() == 1)
        };
        let has_common_frame = messages.iter().all(has_own_word);
        let siblings = |pair: [usize; 2]| -> Vec<&Sense> {
            let all = self
                .phrases
                .iter()
                .filter(is_sibling)
                .filter(|other| other.home.is_none_or(|home| pair.contains(&home)) || has_common_frame);
            all.map(|other| &other.sense).collect()
        };
        let outcomes = messages.iter().filter(|message| message.demand == Demand::Meaning).count();
        let speaks_for = |wanted: usize| {
            let mut is_clear = true;
            for rival in (0..messages.len()).filter(|rival| *rival != wanted) {
                let is_only_rival = messages.len() == 2
                    || (outcomes == 2 && [wanted, rival].iter().all(|it| messages[*it].demand == Demand::Meaning));
                let (others, (a, b)) = (siblings([wanted, rival]), (&messages[wanted].sense, &messages[rival].sense));
                let is_unique = |stem: &str| messages.iter().filter(|it| it.sense.mentions(stem)).count() == 1;
                let contrast = Contrast { own: &phrase.sense, others: &others, is_only_rival, is_unique: &is_unique };
                let (pro, con) = (contrast.evidence(a, b), contrast.evidence(b, a));
                let needs_proof = messages[rival].demand == Demand::Meaning
                    || outcomes < 2
                    || messages[wanted].demand != Demand::Meaning;
                if con > pro || (needs_proof && pro == con) {
                    return None;
                }
                is_clear &= con == 0;
            }
            Some((wanted, is_clear))
        };
        // Where only one message says no, or only one reports success, so does the program's own for that outcome alone.
        let by_tone = || {
            let home = phrase.home.filter(|_| phrase.line.is_reply() && !phrase.is_constant)?;
            let is_only = |has: &dyn Fn(&super::messages::Message) -> bool| {
                (0..messages.len()).all(|it| has(&messages[it]) == (it == home))
            };
            let denies = phrase.sense.says_no && messages.len() > 2 && is_only(&|it| it.sense.says_no);
            let succeeds = phrase.line.has(Class::Success)
                && !phrase.sense.says_no
                && is_only(&|it| it.reports_success && !it.sense.says_no);
            let is_at_home = phrase
                .occasions
                .iter()
                .all(|at| self.occasions[*at].wanted.iter().any(|(message, _)| *message == home));
            ((denies || succeeds) && is_at_home).then_some((home, false))
        };
        let (wanted, is_clear) = (0..messages.len()).find_map(speaks_for).or_else(by_tone)?;
        let sense = &messages[wanted].sense;
        let is_new = |stem: &str| messages.iter().all(|message| !message.sense.mentions(stem));
        let is_usual = |stem: &str| self.phrases.iter().filter(is_sibling).any(|other| other.sense.mentions(stem));
        let new_words = phrase.sense.claims.iter().filter(|(stem, _)| is_new(stem));
        let is_plain = new_words.clone().all(|(stem, _)| is_usual(stem));
        let is_alone_and_shared = messages.len() > 1
            || (phrase.sense.shared(sense) > 0 && (is_plain || sense.shared(&phrase.sense) == sense.claims.len()));
        let says_both = phrase.sense.claims.iter().any(|(stem, denied)| {
            sense.mentions(stem)
                && phrase.sense.claims.contains(&(stem.clone(), !denied))
                && sense.claims.last().is_some_and(|it| it.0 == *stem)
        });
        let may_be_reversed = says_both
            || phrase.sense.has_opposite_of(sense)
            || (phrase.sense.contradicts(sense)
                && (messages.len() == 1
                    || phrase.sense.says_no
                        && !phrase.sense.says_yes
                        && phrase.sense.claims.iter().all(|claim| claim.1)
                        && outcomes > 2))
            || self.drops_what_is_said_of_a_party(wanted, &phrase.sense);
        let is_always_due = || {
            phrase.occasions.iter().all(|at| self.occasions[*at].wanted.iter().any(|(message, _)| *message == wanted))
        };
        let is_credible = (!phrase.line.is_prompt
            || is_clear && is_plain && messages[wanted].demand == Demand::Meaning
            || is_always_due())
            && is_alone_and_shared
            && !may_be_reversed
            && (!phrase.is_constant
                || (is_plain
                    && !phrase.line.is_prompt
                    && sense.claims.last().is_some_and(|it| phrase.sense.mentions(&it.0))));
        is_credible.then_some((wanted, is_clear && is_plain))
    }

    /// In `Red wins` and `Blue wins`, the telling words only name the inputs. Then the word that both share counts too.
    fn drops_what_is_said_of_a_party(&self, wanted: usize, own: &Sense) -> bool {
        let run = self.occasions[0].round.expected;
        let prompts: Vec<Sense> = run
            .lines
            .iter()
            .filter(|line| line.is_prompt)
            .take(10)
            .map(|line| Sense::of(&[line], &self.results.reference.slots))
            .collect();
        let sense = &self.choice.messages[wanted].sense;
        self.choice.messages.iter().map(|rival| &rival.sense).filter(|rival| *rival != sense).any(|rival| {
            let names = |a: &Sense, b: &Sense| {
                prompts.iter().any(|prompt| {
                    a.beyond(b).any(|it| prompt.mentions(&it.0)) && !b.beyond(a).any(|it| prompt.mentions(&it.0))
                })
            };
            let mut shared = sense
                .claims
                .iter()
                .filter(|claim| rival.claims.contains(claim) && !prompts.iter().any(|it| it.mentions(&claim.0)))
                .peekable();
            names(sense, rival)
                && names(rival, sense)
                && shared.peek().is_some()
                && shared.all(|(stem, _)| !own.mentions(stem))
        })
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
        self.phrases.iter().filter(is_due).any(|phrase| !is_lucky(phrase)) || self.occasions.iter().any(heeds_notice)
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
            // To say nothing where nothing is due is an outcome too.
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
        let is_unknown = |(_, phrase): &(usize, usize)| {
            let Phrase { means, is_constant, sense, .. } = &self.phrases[*phrase];
            let is_for_another_choice = elsewhere.iter().any(|other| {
                2 * sense.shared(other) > sense.claims.len() && messages.iter().all(|it| sense.shared(&it.sense) == 0)
            });
            means.is_none() && !is_constant && !is_for_another_choice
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
                (Demand::Nothing, None) => continue,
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
                (_, Some(line)) => Some((Rule::WrongMessage, vec![line.0])),
                _ if is_found => None,
                (demand, None) => {
                    let own = if missed > 1 && replies.len() == missed { &replies[nth..=nth] } else { &unknown[..] };
                    self.without_known_words(occasion, *message, demand, &[own, &doubtful].concat())
                }
            };
            nth += usize::from(!is_found);
            let refused =
                || self.results.uncalled_result(occasion.index, results).filter(|_| messages[*message].refuses);
            let outcome = outcome.or_else(|| Some((Rule::ResultAfterRefusal, vec![refused()?])));
            faults.push((*message, outcome.map(|(rule, actual)| fault(rule, expected, actual))));
        }
        let surplus = wrong.iter().skip(if occasion.wanted.len() == 1 { usize::MAX } else { missed });
        faults.extend(
            surplus.filter_map(|line| Some((means(line)?, Some(fault(Rule::WrongMessage, &[], vec![line.0]))))),
        );
        faults
    }

    /// The fault, if any, where a message is due and none of the program's lines is known to mean it.
    fn without_known_words(
        &self,
        occasion: &Occasion<'_>,
        message: usize,
        demand: Demand,
        lines: &[(usize, usize)],
    ) -> Option<(Rule, Vec<usize>)> {
        let (wanted, round) = (&self.choice.messages[message], occasion.round);
        let phrase = |line: &(usize, usize)| &self.phrases[line.1];
        let due_on =
            |index: &usize| self.occasions[*index].wanted.iter().map(|(message, _)| &self.choice.messages[*message]);
        let is_only_here = |line: &&(usize, usize)| {
            let is_alike = |index: &usize| {
                due_on(index)
                    .any(|it| it.shapes == wanted.shapes || (demand == Demand::Notice && it.demand == Demand::Notice))
            };
            let here = phrase(line).occasions.iter().filter(|index| is_alike(index)).count();
            let elsewhere = phrase(line).occasions.len() - here;
            (here > elsewhere && (elsewhere == 0 || !phrase(line).line.is_prompt))
                || (demand == Demand::Notice && phrase(line).line.is_reply() && phrase(line).line.has(Class::Refusal))
        };
        let holds_result = |line: &&(usize, usize)| {
            let items = &self.results.mapping.items[occasion.index].printed;
            let is_holder = |slot: &u64| {
                self.results
                    .mapping
                    .holders
                    .iter()
                    .any(|(result, all)| self.results.reference.results.contains(result) && all.contains(slot))
            };
            items.iter().take(400).any(|item| item.line_index == line.0 && is_holder(&item.value.slot))
        };
        let is_reply = |line: &&(usize, usize)| !phrase(line).line.is_prompt;
        let indexes = |lines: Vec<&(usize, usize)>| lines.iter().take(3).map(|line| line.0).collect::<Vec<_>>();
        if demand == Demand::Notice {
            let own: Vec<_> = lines.iter().filter(is_only_here).filter(|line| !holds_result(line)).collect();
            let turns_down = |line: &&(usize, usize)| {
                phrase(line).line.has(Class::Refusal)
                    || phrase(line).sense.says_no
                    || phrase(line).line.is_prompt
                    || phrase(line).line.has(Class::Request)
            };
            let may_claim_success = |line: &&(usize, usize)| {
                let (line, sense) = (phrase(line).line, &phrase(line).sense);
                let is_bad_news = wanted.refuses || wanted.sense.says_no;
                (is_bad_news && line.has(Class::Success))
                    || (sense.contradicts(&wanted.sense) && sense.shared(&wanted.sense) == sense.claims.len())
                    || sense.has_opposite_of(&wanted.sense)
            };
            let is_doubtful = own.iter().any(may_claim_success)
                && !(own.iter().any(turns_down) && (wanted.refuses || wanted.sense.says_no));
            if !own.is_empty() {
                return is_doubtful.then(|| (Rule::UnknownMessage, indexes(own)));
            }
            // It may have asked again without a word, or be about to complain when the script ends.
            let step = round.expected.lines[occasion.wanted[0].1[0]].step;
            let asked = |step: usize| round.actual.prompt(step).map(|prompt| prompt.shape);
            let asks_again = step > 0
                && asked(step).is_some()
                && asked(step) == asked(step - 1)
                && asked(step) != self.usual_next_prompt();
            let is_cut_short = round.actual.waits && !round.expected.waits && step == round.actual.last_step;
            // The reference may only have put a special case into words, where the usual result is as true.
            let usual = round.printed_lines().find(|(at, line)| {
                line.is_reply()
                    && holds_result(&&(*at, 0))
                    && line.values.iter().all(|it| it.number.as_ref().is_some_and(|it| it.value.is_finite()))
            });
            if let Some((at, _)) = usual.filter(|_| {
                !wanted.refuses
                    && !wanted.sense.says_no
                    && round.wanted_lines().all(|(_, line)| !self.results.reference.has_result(line))
            }) {
                return Some((Rule::UnknownMessage, vec![at]));
            }
            if wanted.refuses && (asks_again || is_cut_short) {
                return Some((Rule::UnknownMessage, Vec::new()));
            }
            return Some((Rule::MissingMessage, indexes(lines.iter().filter(is_reply).take(1).collect())));
        }
        // A line that stands beside known words elsewhere, or is the program's notice, is not its words for this.
        let is_free = |line: &&(usize, usize)| {
            let has_known_words =
                |at: &usize| self.occasions[*at].printed.iter().any(|it| self.phrases[it.1].means.is_some());
            let is_notice = (phrase(line).line.has(Class::Refusal) && self.choice.messages.iter().any(|it| it.refuses))
                || phrase(line).occasions.iter().any(|at| due_on(at).any(|it| it.refuses));
            !is_notice && !phrase(line).occasions.iter().any(has_known_words)
        };
        let is_only_here = |line: &&(usize, usize)| {
            is_only_here(line)
                && (is_free(line) || !phrase(line).line.has(Class::Refusal) && !phrase(line).line.has(Class::Request))
        };
        let preferences: [&dyn Fn(&&(usize, usize)) -> bool; 4] = [
            &|line| is_reply(line) && is_only_here(line) && !holds_result(line),
            &|line| is_only_here(line) && (is_reply(line) || (lines.len() == 1 && phrase(line).line.step > 0)),
            &|line| is_reply(line) && is_free(line) && !holds_result(line),
            &|line| is_reply(line) && is_free(line),
        ];
        let own =
            preferences.iter().map(|fits| lines.iter().filter(fits).collect::<Vec<_>>()).find(|own| !own.is_empty());
        let Some(own) = own else {
            return Some((Rule::MissingMessage, indexes(lines.iter().filter(is_reply).take(1).collect())));
        };
        // Text that is in none of the program's literals was computed, so it is no phrasing.
        let is_computed = own.iter().all(|line| {
            let line = phrase(line).line;
            line.values
                .iter()
                .any(|value| value.number.is_none() && !value.is_literal && phrase_has(line, value, &self.phrases))
        });
        let is_cut_short = round.actual.crash.is_some()
            && round.actual.last_step <= *round.steps.end()
            && !own.iter().any(is_only_here);
        Some((if is_computed || is_cut_short { Rule::WrongMessage } else { Rule::UnknownMessage }, indexes(own)))
    }

    /// What the program asks next where the reference has no message: it does not show a refusal.
    fn usual_next_prompt(&self) -> Option<u64> {
        let accepted = self
            .occasions
            .iter()
            .filter(|it| it.wanted.iter().all(|(message, _)| !self.choice.messages[*message].refuses));
        let mut next = accepted.flat_map(|it| {
            let (run, steps) = (it.round.reference_run, &it.round.steps);
            self.choice
                .steps
                .range((run, *steps.start())..=(run, *steps.end()))
                .last()
                .map(|(_, step)| it.round.actual.prompt(*step).map(|line| line.shape))
        });
        next.next().flatten().filter(|first| next.all(|other| other == Some(*first)))
    }
}

/// Whether a computed text counts in the sense of its line, which an echo of the input does not.
fn phrase_has(line: &Line, value: &super::template::Value, phrases: &[Phrase<'_>]) -> bool {
    let stem = super::lexicon::claim(&super::lexicon::fold(line.text_of(value))).0;
    phrases.iter().any(|phrase| std::ptr::eq(phrase.line, line) && phrase.sense.mentions(&stem))
}
