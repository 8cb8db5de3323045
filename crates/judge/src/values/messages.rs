//! Learns the reference's messages: the lines that it prints only for some input, and what each demands of a program.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::lexicon::{Class, fold};
use super::literals::Literals;
use super::meaning::Sense;
use super::play;
use super::read::{Line, Run};
use super::reference::Reference;
use crate::frames::tokens::{Kind, tokens};

/// A run's index, and a step of it.
pub type StepId = (usize, usize);

/// What a program must do where the reference prints a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// Print a message with the same meaning. This applies to `Too low` and `Too high`.
    Meaning,
    /// Print any message that the program does not print otherwise. This applies to `Invalid count`.
    Notice,
    /// Nothing is required. The line is a label or a farewell, or it follows from another message.
    Nothing,
}

/// One or more lines that are always printed together.
#[derive(Debug, Clone)]
pub struct Message {
    pub shapes: Vec<u64>,
    /// How often each step prints it.
    steps: BTreeMap<StepId, usize>,
    pub sense: Sense,
    pub demand: Demand,
    /// How many results it holds.
    pub results: usize,
    pub refuses: bool,
    pub reports_success: bool,
    /// As the hint of a game, it says that the guess was too low, or else too high.
    pub says_too_low: Option<bool>,
    is_farewell: bool,
}

/// Messages of which the reference prints one at a time, in reply to the same prompts.
#[derive(Debug, Clone)]
pub struct Choice {
    pub messages: Vec<Message>,
    /// Every step that replies to these prompts, whether or not it prints one of the messages.
    pub steps: BTreeSet<StepId>,
}

impl Choice {
    pub fn topic(&self) -> u64 {
        super::template::hash(&self.messages[0].shapes)
    }

    pub fn is_demanded(&self) -> bool {
        self.messages.iter().any(|message| message.demand != Demand::Nothing)
    }
}

impl Message {
    pub fn is_good_news(&self) -> bool {
        self.reports_success && !self.sense.says_no
    }

    fn repeats(&self) -> bool {
        self.steps.values().any(|count| *count > 1)
    }

    fn excludes(&self, other: &Self) -> bool {
        // Two messages that repeat within a step are alternatives for the items of one list. The exception is two lists
        // of results that are always printed together, such as row sums and column sums.
        let are_two_lists = self.results > 0 && other.results > 0 && self.steps.keys().eq(other.steps.keys());
        (self.repeats() && other.repeats() && !are_two_lists)
            || self.steps.keys().all(|step| !other.steps.contains_key(step))
    }
}

/// The shape of the prompt that each step replies to.
pub fn prompts_answered(run: &Run) -> Vec<u64> {
    let mut answered = vec![0];
    for step in 0..run.last_step {
        let before = if run.in_step(step).is_empty() && step > 0 { answered[step] } else { 1 };
        answered.push(run.prompt(step).map_or(before, |prompt| prompt.shape));
    }
    answered
}

fn replies(run: &Run) -> impl Iterator<Item = &Line> {
    run.lines.iter().filter(|line| line.is_reply() && !line.words.is_empty() && (line.step > 0 || run.last_step == 0))
}

fn message(reference: &Reference, lines: &[&Line], steps: BTreeMap<StepId, usize>) -> Message {
    // A heading holds the results on the bare line below it.
    let run = steps.keys().next().map(|&(run, step)| &reference.runs[run].lines[reference.runs[run].in_step(step)]);
    let is_headed = |pair: &&[Line]| {
        pair[0].text.ends_with(':') && pair[1].words.is_empty() && lines.iter().any(|it| it.shape == pair[0].shape)
    };
    let below = run.unwrap_or_default().windows(2).filter(is_headed).map(|pair| &pair[1]).take(1);
    let groups =
        lines.iter().copied().chain(below).flat_map(|line| &line.values).filter(|value| reference.is_result(value));
    let results = groups.map(|value| value.slot).collect::<HashSet<_>>().len();
    Message {
        shapes: lines.iter().map(|line| line.shape).collect(),
        steps,
        sense: Sense::of(lines, &reference.slots),
        demand: Demand::Meaning,
        results,
        refuses: lines.iter().any(|line| line.has(Class::Refusal)),
        reports_success: lines.iter().any(|line| line.has(Class::Success)),
        says_too_low: lines.iter().find_map(|line| play::says_too_low(&line.text)).filter(|_| reference.is_game()),
        is_farewell: lines.iter().all(|line| line.has(Class::Farewell)),
    }
}

pub fn learn(reference: &Reference, literals: &Literals) -> Vec<Choice> {
    let runs = &reference.runs;
    let answered: Vec<Vec<u64>> = runs.iter().map(prompts_answered).collect();
    let mut steps_at: HashMap<u64, BTreeSet<StepId>> = HashMap::new();
    for (run, prompts) in answered.iter().enumerate() {
        prompts
            .iter()
            .enumerate()
            .for_each(|(step, prompt)| _ = steps_at.entry(*prompt).or_default().insert((run, step)));
    }
    let opening = runs.iter().filter(|run| run.last_step > 0).flat_map(|run| &run.lines[run.in_step(0)]);
    let opening: HashSet<u64> = opening.map(|line| line.shape).collect();
    let mut shapes: Vec<(&Line, BTreeMap<StepId, usize>)> = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        for line in replies(run).filter(|line| !opening.contains(&line.shape)) {
            let known = shapes.iter().position(|(first, _)| first.shape == line.shape).unwrap_or(shapes.len());
            shapes.resize(shapes.len().max(known + 1), (line, BTreeMap::new()));
            *shapes[known].1.entry((index, line.step)).or_default() += 1;
        }
    }
    let mut choices: Vec<Choice> = Vec::new();
    while let Some((_, steps)) = shapes.first().cloned() {
        let lines: Vec<&Line> = shapes.extract_if(.., |(_, other)| *other == steps).map(|(line, _)| line).collect();
        let prompts: BTreeSet<u64> = steps.keys().map(|&(run, step)| answered[run][step]).collect();
        let chances: BTreeSet<StepId> = prompts.iter().flat_map(|prompt| &steps_at[prompt]).copied().collect();
        let message = message(reference, &lines, steps);
        if message.steps.len() == chances.len() && (!message.repeats() || message.results > 0) {
            continue;
        }
        let fits = |choice: &&mut Choice| {
            !choice.steps.is_disjoint(&chances) && choice.messages.iter().all(|other| other.excludes(&message))
        };
        let shared_words =
            |choice: &&mut Choice| choice.messages.iter().map(|it| it.sense.shared(&message.sense)).max();
        match choices.iter_mut().rev().filter(fits).max_by_key(shared_words) {
            Some(choice) => {
                choice.messages.push(message);
                choice.steps.extend(chances);
            }
            None => choices.push(Choice { messages: vec![message], steps: chances }),
        }
    }
    let keys: Vec<Vec<Option<String>>> = runs.iter().map(|run| keys(run, literals)).collect();
    let context = Context { runs, keys: &keys, choices: &choices.clone() };
    for choice in &mut choices {
        let unoffered: Vec<bool> =
            choice.messages.iter().map(|message| context.answers_other_key(choice, message)).collect();
        choice.messages.iter_mut().zip(unoffered).for_each(|(message, is_unoffered)| message.refuses |= is_unoffered);
        let demands: Vec<Demand> = choice.messages.iter().map(|message| context.demand(choice, message)).collect();
        choice.messages.iter_mut().zip(demands).for_each(|(message, demand)| message.demand = demand);
    }
    choices
}

/// For a reference that prints the same in every case: all that it replies is one message.
pub fn all_replies(reference: &Reference) -> Vec<Choice> {
    let Some((index, run)) = reference.runs.iter().enumerate().find(|(_, run)| replies(run).next().is_some()) else {
        return Vec::new();
    };
    let lines: Vec<&Line> = replies(run).take(20).collect();
    let printing = reference.runs.iter().enumerate().skip(index).flat_map(|(index, run)| {
        replies(run).filter(|line| line.shape == lines[0].shape).map(move |line| ((index, line.step), 1))
    });
    let message = message(reference, &lines, printing.collect());
    vec![Choice { steps: message.steps.keys().copied().collect(), messages: vec![message] }]
}

/// For each step, the key of a menu or the command that was typed last, if it came since the reference's last reply.
fn keys(run: &Run, literals: &Literals) -> Vec<Option<String>> {
    let (mut offered, mut key, mut keys) = (HashSet::new(), None, Vec::new());
    for step in 0..=run.last_step {
        let first = run.typed[step].split_whitespace().next().map(fold);
        let is_command = |word: &String| {
            word.len() > 1
                && literals.is_from_source
                && word.chars().all(char::is_alphabetic)
                && literals.has_word(word)
        };
        key = key.or(first.filter(|word| offered.contains(word) || is_command(word)));
        keys.push(key.clone());
        let lines = &run.lines[run.in_step(step)];
        if lines.iter().any(Line::is_reply) || run.prompt(step).map(|it| it.shape) == run.prompt(0).map(|it| it.shape) {
            key = None;
        }
        for line in lines.iter().filter(|line| !line.is_reply() || step == 0).take(40) {
            let spoken: Vec<_> = tokens(&line.text).filter(|it| matches!(it.kind, Kind::Word | Kind::Number)).collect();
            // A number is offered if a word follows it, as in `1) Add`.
            let is_key = |at: &usize| {
                spoken[*at].kind == Kind::Word || spoken.get(at + 1).is_some_and(|it| it.kind == Kind::Word)
            };
            offered.extend((0..spoken.len()).filter(is_key).map(|at| fold(spoken[at].text)));
        }
    }
    keys
}

struct Context<'a> {
    runs: &'a [Run],
    keys: &'a [Vec<Option<String>>],
    choices: &'a [Choice],
}

impl Context<'_> {
    /// The key that asks for a message, as `1` asks for `Sum:`, if it is always the same.
    fn key(&self, message: &Message) -> Option<&String> {
        let mut keys = message.steps.keys().map(|&(run, step)| self.keys[run][step].as_ref());
        keys.next().flatten().filter(|first| keys.all(|other| other == Some(first)))
    }

    /// Whether a message is a menu's reply to what it did not offer, which is a refusal in any words.
    fn answers_other_key(&self, choice: &Choice, message: &Message) -> bool {
        let has_key = |&(run, step): &StepId| self.keys[run][step].is_some();
        let others = choice.steps.iter().filter(|step| !message.steps.contains_key(step));
        message.results == 0
            && !message.steps.keys().any(has_key)
            && others.clone().count() > 1
            && others.into_iter().all(has_key)
    }

    fn ends_the_run(&self, message: &Message) -> bool {
        message.steps.keys().all(|&(run, step)| step == self.runs[run].last_step && !self.runs[run].waits)
    }

    /// Whether other messages already imply this one. If `Equilateral`, `Isosceles` and `Scalene` are printed exactly
    /// when `It is a triangle` is, that line adds nothing.
    fn is_implied(&self, choice: &Choice, message: &Message) -> bool {
        let is_denied_by = |it: &Message| it.refuses || it.sense.contradicts(&message.sense);
        let is_about_validity =
            message.reports_success || self.choices.iter().flat_map(|it| &it.messages).any(is_denied_by);
        is_about_validity
            && self.choices.iter().filter(|other| other.topic() != choice.topic()).any(|other| {
                let within = |it: &&Message| {
                    it.shapes != message.shapes && it.steps.keys().all(|step| message.steps.contains_key(step))
                };
                let covered: BTreeSet<&StepId> =
                    other.messages.iter().filter(within).flat_map(|it| it.steps.keys()).collect();
                // `You passed` does say more if one of the grades comes without it.
                let has_exception = other.messages.iter().any(|it| !within(&it) && !is_denied_by(it));
                covered.len() == message.steps.len() && !message.repeats() && !has_exception
            })
    }

    fn demand(&self, choice: &Choice, message: &Message) -> Demand {
        if message.refuses && message.results == 0 {
            return Demand::Notice;
        }
        let others = || choice.messages.iter().filter(|other| other.shapes != message.shapes);
        let others_go_on = choice.steps.iter().any(|&(run, step)| step < self.runs[run].last_step);
        let quits = |it: &Message| others_go_on && self.ends_the_run(it) && (self.key(it).is_some() || it.is_farewell);
        // In a menu, the replies to two different keys are not alternatives, so a program need not tell them apart by
        // wording.
        let key = self.key(message).filter(|_| choice.messages.iter().any(|it| it.results > 0 || quits(it)));
        let same_key = || others().filter(|other| key.is_none() || self.key(other).is_none_or(|own| Some(own) == key));
        let has_rivals =
            same_key().any(|it| it.results == message.results && !it.refuses && !it.is_farewell && !quits(it));
        if message.results > 0 {
            return if has_rivals { Demand::Meaning } else { Demand::Nothing };
        }
        let with_its_key =
            choice.steps.iter().filter(|&&(run, step)| key.is_some() && self.keys[run][step].as_ref() == key);
        let only_confirms = with_its_key.count() == message.steps.len();
        if quits(message) || only_confirms || self.is_implied(choice, message) || (message.is_farewell && !has_rivals) {
            return Demand::Nothing;
        }
        let is_yes_or_no =
            choice.messages.len() == 2 && choice.messages.iter().all(|it| it.results == 0 && self.ends_the_run(it));
        let is_news = |it: &Message| it.results == 0 && !it.refuses && !it.is_farewell && !quits(it);
        let beside = self
            .choices
            .iter()
            .filter(|other| other.topic() != choice.topic() && !other.steps.is_disjoint(&choice.steps));
        let has_company =
            key.is_none() && beside.flat_map(|other| &other.messages).any(|it| is_news(it) && !it.excludes(message));
        let runs_with_it = message.steps.keys().map(|(run, _)| run).collect::<BTreeSet<_>>().len();
        if has_rivals || is_yes_or_no || (has_company && runs_with_it < self.runs.len()) {
            return Demand::Meaning;
        }
        let is_routine = runs_with_it == self.runs.len()
            && (self.ends_the_run(message) || message.repeats() || others().any(|it| it.refuses));
        if is_routine { Demand::Nothing } else { Demand::Notice }
    }
}
