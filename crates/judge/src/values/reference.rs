//! What the reference's runs demand: which values are results, and which messages are a choice.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::lexicon::{self, Class, fold};
use super::literals::Literals;
use super::messages::{self, Choice, Demand};
use super::read::{Line, Run};
use super::slots::{self, Slots};
use super::template::{self, Guide, Value};
use super::{figure, game};
use crate::frames::tokens::{Kind, tokens};
use crate::model::assignment::Wildcard;

/// If the reference prints more different lines than this, their words are treated as data and not as messages.
const MOST_MESSAGES: usize = 150;

/// The reference's runs, and what was learnt of them. It is built once and never changed.
pub struct Reference {
    /// In the order of their cases' names.
    pub runs: Vec<Run>,
    pub slots: Slots,
    /// The slots that a program must print. All others count only where it prints the very same line.
    pub results: HashSet<u64>,
    pub choices: Vec<Choice>,
    pub drawing_chars: HashSet<char>,
    /// The stems of the words that name what a game draws.
    pub options: HashSet<String>,
}

impl Reference {
    pub fn learn(mut runs: Vec<Run>, strings: Option<&[String]>, declared: &[Wildcard]) -> Self {
        let literals = Literals::of(strings, &runs);
        let drawing_chars = figure::mark_reference(&mut runs);
        let mark = |runs: &mut [Run], texts: &HashSet<String>, options: &HashSet<String>| {
            let guide = |_| Guide {
                texts: texts.clone(),
                options: options.clone(),
                declared,
                is_reference: true,
                ..Guide::default()
            };
            template::mark(runs, &literals, &(0..runs.len()).map(guide).collect::<Vec<_>>());
        };
        mark(&mut runs, &HashSet::new(), &HashSet::new());
        let options = game::options(&runs);
        let listed = &listed_words(&runs) | &names(&runs);
        if !listed.is_empty() || !options.is_empty() {
            mark(&mut runs, &listed, &options);
        }
        let slots = slots::learn(&runs);
        for line in runs.iter_mut().flat_map(|run| &mut run.lines) {
            let names = line.values.iter().filter(|value| slots[&value.slot].is_name() && line.is_reply());
            line.shape = names.fold(line.shape, |shape, name| template::hash((shape, line.text_of(name))));
        }
        let mut reference = Self { runs, slots, results: HashSet::new(), choices: Vec::new(), drawing_chars, options };
        reference.results = reference.computed(declared);
        reference.drop_repeated_results();
        reference.promote_recalled_input();
        reference.choices = messages::learn(&reference, &literals);
        if reference.choices.iter().all(|choice| !choice.is_demanded()) {
            reference.promote_if_nothing_else();
        }
        reference
    }

    /// Whether what it prints depends on what it draws at random.
    pub fn is_game(&self) -> bool {
        self.runs.iter().any(|run| !run.draws.is_empty())
    }

    pub fn is_result(&self, value: &Value) -> bool {
        self.results.contains(&value.slot)
    }

    pub fn has_result(&self, line: &Line) -> bool {
        line.values.iter().any(|value| self.is_result(value))
    }

    /// The results of one run, each with its line.
    pub fn results_of(&self, run: usize) -> impl Iterator<Item = (&Line, &Value)> {
        let values = self.runs[run].lines.iter().flat_map(|line| line.values.iter().map(move |value| (line, value)));
        values.filter(|(_, value)| self.is_result(value))
    }

    /// What a line demands as a message.
    pub fn demand(&self, line: &Line) -> Demand {
        let mut messages = self.choices.iter().flat_map(|choice| &choice.messages);
        messages.find(|message| message.shapes.contains(&line.shape)).map_or(Demand::Nothing, |message| message.demand)
    }

    /// Whether a line is more than wording.
    pub fn decides(&self, line: &Line) -> bool {
        self.has_result(line) || self.demand(line) != Demand::Nothing
    }

    pub fn is_notice(&self, line: &Line) -> bool {
        self.demand(line) == Demand::Notice
    }

    /// Whether a run prints a notice, after which a program may ask again or end as it likes.
    pub fn refuses_in(&self, run: usize) -> bool {
        self.runs[run].lines.iter().any(|line| !line.is_prompt && self.is_notice(line))
    }

    /// The stems of the first message of the choice `topic`. A stored question is identified by them, so they must not
    /// change between releases.
    pub fn first_message(&self, topic: u64) -> String {
        let choice = self.choices.iter().find(|choice| choice.topic() == topic);
        let stems = choice.iter().flat_map(|choice| &choice.messages[0].sense.claims).map(|(stem, _)| stem.as_str());
        stems.collect::<Vec<_>>().join(" ")
    }

    /// Whether the cases differ in any result or message.
    pub fn varies(&self) -> bool {
        let decisive = |run: &'_ Run| {
            let lines = run.lines.iter().filter(|line| !line.is_prompt && self.decides(line));
            lines.map(|line| line.text.clone()).collect::<Vec<_>>()
        };
        self.runs.split_first().is_some_and(|(first, others)| others.iter().any(|run| decisive(run) != decisive(first)))
    }

    fn values(&self) -> impl Iterator<Item = (&Run, &Line, &Value)> {
        let lines = self.runs.iter().flat_map(|run| run.lines.iter().map(move |line| (run, line)));
        lines.flat_map(|(run, line)| line.values.iter().map(move |value| (run, line, value)))
    }

    /// The slots whose values are worked out from the input.
    fn computed(&self, declared: &[Wildcard]) -> HashSet<u64> {
        let is_computed = |(_, line, value): &(&Run, &Line, &Value)| {
            let slot = &self.slots[&value.slot];
            // Seen after one input only, a number is a result unless something shows that it is fixed.
            let is_fixed = slot.is_literal || slot.is_at_start || slot.inputs.len() > 1 || line.has(Class::Refusal);
            let has_other_values = line.values.first().zip(line.values.last()).is_some_and(|(a, b)| a.slot != b.slot);
            let numbers_lines = slot.is_counter() && (has_other_values || !slot.is_list);
            let is_declared =
                declared.iter().flat_map(|it| it.gaps(&line.text)).any(|gap| gap.contains(&value.range.start));
            let is_aside = slot.is_in_prompt || slot.is_name() || slot.is_echo() || numbers_lines || value.is_working;
            is_declared || (!is_aside && (slot.varies() || !is_fixed))
        };
        let mut computed: HashSet<u64> = self.values().filter(is_computed).map(|(_, _, value)| value.slot).collect();
        // A list that always starts with 0 and 1 is a result as a whole, and so is a row of a figure.
        for (_, line, value) in self.values().filter(|(_, line, _)| !line.is_prompt) {
            let slot = &self.slots[&value.slot];
            let is_beside_result = || {
                line.values.iter().take(20).any(|other| other.group == value.group && computed.contains(&other.slot))
            };
            if line.is_figure || (!slot.varies() && !slot.is_literal && value.number.is_some() && is_beside_result()) {
                computed.insert(value.slot);
            }
        }
        computed
    }

    /// A result that the reference prints twice is demanded once.
    fn drop_repeated_results(&mut self) {
        let mut contents: HashMap<u64, Vec<(usize, usize, &str)>> = HashMap::new();
        let mut order = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            for line in &run.lines {
                for value in line.values.iter().filter(|value| self.is_result(value) && !line.words.is_empty()) {
                    order.extend((!contents.contains_key(&value.slot)).then_some(value.slot));
                    contents.entry(value.slot).or_default().push((index, line.step, line.key_of(value)));
                }
            }
        }
        let mut seen = HashSet::new();
        order.retain(|slot| self.slots[slot].inputs.len() > 2 && !seen.insert(&contents[slot]));
        order.iter().for_each(|slot| _ = self.results.remove(slot));
    }

    /// Input that comes back later, in a reply that shows nothing else, is a result: the number that a phone book finds.
    fn promote_recalled_input(&mut self) {
        let mut recalled = Vec::new();
        for run in &self.runs {
            let mut last_reply = 0;
            for lines in run.lines.chunk_by(|a, b| a.step == b.step) {
                let (step, replies) = (lines[0].step, || lines.iter().filter(|line| !line.is_prompt));
                let just_typed = run.typed[last_reply + usize::from(step > 0)..=step].join("\n");
                let is_recalled = |(line, value): &(&Line, &Value)| {
                    let is_fresh = match &value.number {
                        Some(number) => {
                            crate::frames::numeral::all(&just_typed).iter().any(|it| it.value == number.exact)
                        }
                        None => just_typed.contains(line.text_of(value)),
                    };
                    self.slots[&value.slot].is_echo() && !value.is_literal && !is_fresh
                };
                if step > 0 && !replies().any(|line| self.has_result(line)) {
                    let lasts = replies().filter_map(|line| Some((line, line.values.last()?)));
                    recalled.extend(lasts.filter(is_recalled).map(|(_, value)| value.slot));
                }
                if replies().next().is_some() {
                    last_reply = step;
                }
            }
        }
        self.results.extend(recalled);
    }

    /// If the reference computes nothing, treats what it does print as the result: an echoed value, such as the name in
    /// a greeting, or else the words of its replies.
    fn promote_if_nothing_else(&mut self) {
        if !self.results.is_empty() {
            return;
        }
        let replies = self.values().filter(|(_, _, value)| {
            let slot = &self.slots[&value.slot];
            !slot.is_in_prompt && !slot.is_at_start && !slot.is_literal
        });
        self.results = replies.map(|(_, _, value)| value.slot).collect();
        let lone_echo = self.runs.len() == 1 && self.results.iter().all(|slot| self.slots[slot].is_echo());
        if self.results.is_empty() || lone_echo {
            self.choices = messages::all_replies(self);
        }
    }
}

/// Words of the program's own that stand in a list as its items, as `Fizz` does among numbers.
fn listed_words(runs: &[Run]) -> HashSet<String> {
    let mut listed = HashSet::new();
    let replies = || runs.iter().flat_map(|run| &run.lines).filter(|line| !line.is_prompt);
    let words = |line: &Line| line.words.iter().map(|word| word.text.clone()).collect::<Vec<_>>();
    for lines in runs.iter().flat_map(|run| run.lines.chunk_by(|a, b| a.step == b.step)) {
        let is_number =
            |line: &Line| line.words.is_empty() && line.values.len() == 1 && line.values[0].number.is_some();
        let is_word = |line: &&Line| {
            line.words.len() == 1 && line.values.is_empty() && !line.is_prompt && !line.text.ends_with(':')
        };
        let first_number = lines.iter().position(is_number).unwrap_or(lines.len());
        let last_number = lines.iter().rposition(is_number).unwrap_or(0);
        if lines.get(first_number..last_number).is_some_and(|among| among.iter().any(|line| is_word(&line))) {
            listed.extend(lines[first_number..].iter().filter(is_word).flat_map(words));
        }
    }
    for line in replies().filter(|line| line.words.len() >= 3) {
        let list = line.text.rsplit(':').next().unwrap_or_default();
        let items: Vec<_> = tokens(list).filter(|it| matches!(it.kind, Kind::Word | Kind::Number)).collect();
        let spoken: Vec<String> = items.iter().filter(|it| it.kind == Kind::Word).map(|it| fold(it.text)).collect();
        let different: BTreeSet<&String> = spoken.iter().filter(|word| !lexicon::is(Class::Filler, word)).collect();
        let has_run_of_numbers = items.windows(2).any(|pair| pair.iter().all(|item| item.kind == Kind::Number));
        let repeats = different.iter().take(10).any(|word| spoken.iter().filter(|other| other == word).count() >= 3);
        if repeats && different.len() <= 6 && (has_run_of_numbers || spoken.len() == items.len()) {
            listed.extend(different.into_iter().cloned());
        }
    }
    if replies().map(|line| line.shape).collect::<HashSet<_>>().len() > MOST_MESSAGES {
        listed.extend(replies().filter(|line| line.step > 0 || runs[0].last_step == 0).flat_map(words));
    }
    listed
}

/// Finds words that are really values, such as the months in `Wettest month: April` and `Driest month: July`. They vary
/// in one position of a line, and one reply has several such positions. The same applies to a list, such as the grades
/// in `95 earns A` and `84 earns B`.
fn names(runs: &[Run]) -> HashSet<String> {
    let mut fillers: HashMap<u64, BTreeSet<&str>> = HashMap::new();
    let places = |line: &'_ Line| -> Vec<(u64, usize)> {
        let words: Vec<&str> = line.words.iter().map(|word| &*word.text).collect();
        let fits = line.is_reply() && words.len() <= 12 && words.len() + line.values.len() >= 2;
        (0..words.len()).filter(|_| fits).map(|at| (template::hash((&words[..at], &words[at + 1..])), at)).collect()
    };
    for line in runs.iter().flat_map(|run| &run.lines) {
        places(line)
            .into_iter()
            .for_each(|(place, at)| _ = fillers.entry(place).or_default().insert(&line.words[at].text));
    }
    fillers.retain(|_, words| words.len() >= 2);
    // Labels such as `Sum` and `Product` also take turns in one place, but no reply has the same one twice.
    let mut repeated = HashSet::new();
    for lines in runs.iter().flat_map(|run| run.lines.chunk_by(|a, b| a.step == b.step)) {
        let mut seen = HashSet::new();
        for line in lines.iter().filter(|line| line.values.iter().all(|value| value.number.is_some())) {
            let ends_in_word =
                line.words.last().map(|word| word.start) > line.values.last().map(|value| value.range.start);
            let last = places(line).pop().filter(|_| ends_in_word);
            repeated.extend(
                last.filter(|(place, at)| !seen.insert((*place, &line.words[*at].text))).map(|(place, _)| place),
            );
        }
    }
    let mut names = HashSet::new();
    for lines in runs.iter().flat_map(|run| run.lines.chunk_by(|a, b| a.step == b.step)) {
        let mut here: BTreeMap<u64, BTreeSet<&str>> = BTreeMap::new();
        for line in lines.iter().filter(|line| !line.words.is_empty()) {
            let own = places(line).into_iter().filter(|(place, _)| fillers.contains_key(place));
            own.for_each(|(place, at)| _ = here.entry(place).or_default().insert(&line.words[at].text));
        }
        let shares_words = |a: &u64| {
            here.keys()
                .take(20)
                .any(|b| b != a && fillers[a].len() > 2 && fillers[a].intersection(&fillers[b]).count() > 1)
        };
        let is_listed = |place: &u64| here[place].len() > 1 && repeated.contains(place);
        let places = here.keys().filter(|place| shares_words(place) || is_listed(place));
        names.extend(places.flat_map(|place| &fillers[place]).map(|word| (*word).to_owned()));
    }
    names
}
