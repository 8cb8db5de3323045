//! The player that matches the lines of a script to one program's prompts.

mod choices;
mod dialect;
mod guesses;
mod lists;
mod sides;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

pub use dialect::{Decision, Dialect, Latitude, Signs};

use super::asking::{self, Asking, Listener};
use super::questions::{Field, Questions, Script};
use super::setup::FirstPrompt;
use super::words::Word;
use crate::frames::screen;
use crate::model::assignment::Following;
use crate::model::transcript::{DialectNote, Input, Lost, Rule, Transcript, Turn};
use crate::play::dialogue::asides::Aside;
use crate::play::dialogue::search::Forks;
use crate::play::dialogue::search::Guess;
use crate::play::dialogue::settled::Settled;
use crate::play::dialogue::{MOST_ASIDES, typed};
use crate::play::{Choice, Player, ScriptPlayer};
use crate::support::error::Result;
use crate::support::escape::quote;

/// The most remarks on one run.
const MOST_NOTES: usize = 8;

pub struct Matcher<'a> {
    pub questions: &'a Questions,
    pub script: &'a Script,
    pub following: Following,
    pub settled: &'a Settled,
    /// The string literals of the program's source.
    pub literals: &'a [String],
    pub latitude: Latitude,
    pub forks: Forks,
    /// Grows by each decision that is not the likeliest.
    pub dialect: Dialect,
    pub signs: Signs,
    /// The plain script player, which applies the assignment's reply rules and sends end of input.
    plain: ScriptPlayer<'a>,
    listener: Listener<'a>,
    /// The decisions of this run.
    decided: BTreeMap<String, Guess<Decision>>,
    /// The values that are still to be typed.
    pending: VecDeque<usize>,
    /// The lines of which a value has been typed, or that were passed over.
    begun: BTreeSet<usize>,
    first_line: usize,
    /// The further fields that the last prompt named, for a program that reads them without another word.
    announced: VecDeque<usize>,
    /// The field for which each of the program's prompts was last taken, by its last words.
    met: BTreeMap<String, usize>,
    /// For each field, what was last typed for it, and the keys that the program then offered.
    last_typed: BTreeMap<usize, String>,
    menus: BTreeMap<usize, Vec<super::keys::Key>>,
    /// The program's last extra question, with the decision on it and the number of replies already refused. `asides`
    /// counts the extra questions since the last value.
    last_aside: Option<(Asking, Decision, usize)>,
    asides: usize,
    /// The last words of each extra question that the program asked before it read any value.
    opening_asides: BTreeSet<String>,
    /// The fields that were typed since the program refused a value. It is set only in a case that tests a refusal.
    since_refusal: Option<BTreeSet<usize>>,
    /// The field of a list whose length was left out, until the program has been told that the list is over.
    uncounted: Option<usize>,
    /// The program knows where its list ends, so it does not get the line that ends the reference's loop.
    drops_closing_line: bool,
    /// Of the two things that the last option names, the one that was typed and the one that may still be asked for.
    sides: Option<[Word; 2]>,
    notes: Vec<String>,
    noted: BTreeSet<String>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        questions: &'a Questions,
        script: &'a Script,
        plain: ScriptPlayer<'a>,
        settled: &'a Settled,
        literals: &'a [String],
        following: Following,
    ) -> Self {
        Self {
            questions,
            script,
            following,
            settled,
            literals,
            latitude: Latitude::default(),
            forks: Forks::default(),
            dialect: Dialect::default(),
            signs: Signs::default(),
            plain,
            listener: Listener::new(&questions.reader, literals),
            decided: BTreeMap::new(),
            pending: (0..script.values.len()).collect(),
            begun: BTreeSet::new(),
            first_line: 0,
            announced: VecDeque::new(),
            met: BTreeMap::new(),
            last_typed: BTreeMap::new(),
            menus: BTreeMap::new(),
            last_aside: None,
            asides: 0,
            opening_asides: BTreeSet::new(),
            since_refusal: None,
            uncounted: None,
            drops_closing_line: false,
            sides: None,
            notes: Vec::new(),
            noted: BTreeSet::new(),
        }
    }

    /// Restricts the player to these lines of the script, which go to one start of a program that is restarted. Steps
    /// are counted from the first of them.
    pub fn keep_to(&mut self, lines: Range<usize>) {
        self.pending.retain(|value| lines.contains(&self.script.values[*value].line));
        (self.begun, self.first_line) = ((0..lines.start).collect(), lines.start);
    }

    fn field(&self, value: usize) -> &'a Field {
        &self.questions.fields[self.script.values[value].field]
    }

    fn line(&self, value: usize) -> &'a super::questions::Line {
        &self.script.lines[self.script.values[value].line]
    }

    /// The pending values on the same line as `value`.
    fn rest_of_line(&self, value: usize) -> Vec<usize> {
        let line = self.script.values[value].line;
        let near = self.pending.iter().copied().take_while(|other| self.script.values[*other].line <= line);
        near.filter(|other| self.script.values[*other].line == line).collect()
    }

    /// Takes one of the guesses at the fork with this name, and the same one whenever it comes again.
    fn decide(&mut self, fork: String, mut guesses: Vec<Guess<Decision>>) -> Guess<Decision> {
        let known = self.dialect.decisions.get(&fork).or(self.decided.get(&fork));
        if let Some(known) = known.filter(|known| self.is_possible(&known.value)) {
            return known.clone();
        }
        guesses.retain(|guess| self.is_possible(&guess.value));
        let (rank, guess) = self.forks.decide(guesses).unwrap_or((0, Guess::worded(Decision::Next, 0)));
        if rank > 0 {
            self.dialect.decisions.insert(fork.clone(), guess.clone());
        }
        self.decided.insert(fork, guess.clone());
        guess
    }

    fn is_possible(&self, decision: &Decision) -> bool {
        match decision {
            Decision::Line(_) | Decision::Values(..) | Decision::List(_) => self.values_for(decision).is_some(),
            Decision::Aside(..) | Decision::Reply(_) => self.asides < MOST_ASIDES,
            Decision::Count => self.asides < MOST_ASIDES && !self.list().is_empty(),
            Decision::Again(field) => self.asides < MOST_ASIDES && self.last_typed.contains_key(field),
            _ => true,
        }
    }

    /// The values that a decision types, and what goes between them.
    fn values_for(&self, decision: &Decision) -> Option<(Vec<usize>, String)> {
        let first = *self.pending.front()?;
        let of_field = |value: &usize, field: usize| self.script.values[*value].field == field;
        let whole = |value: usize| (self.rest_of_line(value), self.line(value).separator.to_owned());
        match decision {
            Decision::Next => Some(whole(first)),
            Decision::Line(field) => self.window().into_iter().find(|value| of_field(value, *field)).map(whole),
            Decision::Values(fields, separator) => {
                let mut open = self.window();
                let take = |field: &usize| Some(open.remove(open.iter().position(|value| of_field(value, *field))?));
                Some((fields.iter().map(take).collect::<Option<_>>()?, separator.clone()))
            }
            Decision::List(separator) => Some((self.list(), separator.clone())).filter(|(list, _)| !list.is_empty()),
            _ => None,
        }
    }

    /// Adds a remark for the student, once for each `topic`.
    fn note(&mut self, topic: String, sentence: String) {
        self.signs.departs = true;
        if self.notes.len() < MOST_NOTES && self.noted.insert(topic) {
            self.notes.push(sentence);
        }
    }

    /// Marks values as typed, and returns the step that their turn belongs to. Normally that is the number of lines
    /// begun. A line to which the reference replies keeps its own step, so that the two programs' replies are compared
    /// with each other.
    fn serve(&mut self, values: &[usize], step: usize) -> usize {
        let latest = values.iter().copied().max().unwrap_or(0);
        let is_passed = |value: &usize| {
            let line = self.line(*value);
            values.contains(value)
                || if *value < latest { line.is_optional } else { line.is_closing && self.drops_closing_line }
        };
        let served: BTreeSet<usize> =
            self.pending.iter().copied().take_while(is_passed).chain(values.iter().copied()).collect();
        while self.pending.front().is_some_and(|first| served.contains(first)) {
            self.pending.pop_front();
        }
        if served.last() > self.pending.front() {
            self.pending.retain(|value| !served.contains(value));
        }
        self.begun.extend(served.iter().map(|value| self.script.values[*value].line));
        let open = self.pending.iter().map(|it| self.script.values[*it].line).filter(|it| !self.begun.contains(it));
        let mut open = open.take_while(|line| *line < self.begun.len()).peekable();
        let last = values.iter().map(|value| self.script.values[*value].line).max().unwrap_or(0);
        let own_step = open.peek().copied().filter(|first| *first > last && self.script.lines[last].is_answered);
        let answered = own_step.or_else(|| open.find(|line| self.script.lines[*line].is_answered));
        (answered.unwrap_or(self.begun.len()) - self.first_line).max(step)
    }

    /// Types some values of the script.
    fn type_values(&mut self, asking: Option<&Asking>, values: &[usize], separator: &str, step: usize) -> Choice {
        let texts: Vec<String> = match asking {
            Some(asking) => values.iter().map(|value| self.in_its_terms(asking, *value)).collect(),
            None => values.iter().map(|value| self.script.values[*value].text.clone()).collect(),
        };
        let line = texts.join(separator);
        if let Some(asking) = asking {
            self.account_for(asking, values, &line);
            if values.len() > 1 && asking.signature != self.line(values[0]).signature {
                self.check_separator(asking, separator);
            }
        }
        self.last_typed.insert(self.script.values[values[0]].field, line.clone());
        let next = self.serve(values, step);
        (self.asides, self.last_aside) = (0, None);
        self.listener.note_typed(&line);
        let rule = (next == step).then(|| Rule::Continues(self.line(values[0]).text.clone()));
        Choice { input: Input::Line(line), step: next, rule }
    }

    /// Records how typing these values here differs from the script, and any sign that they do not fit the prompt.
    fn account_for(&mut self, asking: &Asking, values: &[usize], line: &str) {
        let (prompt, first) = (asking.quoted(), values[0]);
        let due = self.pending.iter().copied().find(|value| *value == first || !self.line(*value).is_optional);
        let is_early = due != Some(first);
        let lines: BTreeSet<usize> = values.iter().map(|value| self.script.values[*value].line).collect();
        let topic = format!("shape {}", asking.signature);
        if lines.len() > 1 {
            self.note(topic, format!("At {prompt}, it takes several values on one line, so it got {}.", typed(line)));
        } else if !values.is_sorted() {
            self.note(topic, format!("At {prompt}, it takes the values in another order, so it got {}.", typed(line)));
        } else if values.len() < self.rest_of_line(first).len() {
            let whole = quote(&self.line(first).text);
            self.note(topic, format!("At {prompt}, it takes one part of {whole}, so it got {}.", typed(line)));
        } else if is_early {
            let asked = quote(&self.field(first).prompt);
            let sentence = match asking.signature == self.field(first).signature {
                true => format!("It asks {prompt} earlier than expected, so that line was typed earlier too."),
                false => format!("It asks in another order, so {prompt} got the line that is meant for {asked}."),
            };
            self.note(topic, sentence);
        }
        self.signs.departs |= self.pending.front() != Some(&first);
        self.signs.reordered |= is_early || !values.is_sorted();
        self.check_fit(asking, values);
        self.signs.last_prompt = asking.prompt.text();
    }

    /// Answers a question of the program's own. If it asks the same again, the next reply is tried.
    fn type_aside(&mut self, asking: Asking, guess: Guess<Decision>, tries: usize, step: usize) -> Option<Choice> {
        let (name, replies) = match &guess.value {
            Decision::Aside(aside, goes_on) => {
                let ends_list = matches!(aside, Aside::Again | Aside::Stop) && self.is_list_over();
                self.uncounted.take_if(|_| ends_list);
                (aside.name(), aside.replies(&asking.prompt, *goes_on && !ends_list, self.literals))
            }
            Decision::Close(aside) => (aside.name(), aside.replies(&asking.prompt, false, self.literals)),
            Decision::Reply(reply) | Decision::Sentinel(reply) => ("question", vec![reply.clone()]),
            Decision::Again(field) => ("value", vec![self.last_typed.get(field)?.clone()]),
            _ => ("count", vec![self.list().len().to_string()]),
        };
        self.drops_closing_line |= guess.value == Decision::Count;
        let (reply, prompt) = (replies[tries % replies.len()].clone(), asking.quoted());
        if guess.blind {
            self.check_length(&asking, &reply);
            let reason = format!("it is not clear what it asks with {prompt}");
            self.signs.made_up.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason));
        }
        if let Decision::Again(field) = guess.value {
            self.note_asking_again(&asking, field);
        }
        let sentence = match guess.value {
            Decision::Sentinel(_) => format!("At {prompt}, it got {} to end its input.", typed(&reply)),
            Decision::Again(_) => format!("It asks {prompt} again, and gets {} again.", typed(&reply)),
            _ => format!("It asks {prompt} of its own, and gets {}.", typed(&reply)),
        };
        self.note(format!("aside {} {reply}", asking.signature), sentence);
        self.listener.note_typed(&reply);
        if self.last_typed.is_empty() {
            self.opening_asides.insert(asking.last_words());
        }
        if let Decision::Close(_) | Decision::Sentinel(_) = guess.value {
            let rest: Vec<usize> = self.pending.iter().copied().collect();
            return Some(Choice { input: Input::Line(reply), step: self.serve(&rest, step), rule: None });
        }
        (self.asides, self.last_aside) = (self.asides + 1, Some((asking, guess.value, tries)));
        Some(Choice { input: Input::Line(reply), step, rule: Some(Rule::Aside(name.into())) })
    }

    /// A program may ask for a value again after a refusal, or before the choice to quit if it takes its values first.
    /// Anywhere else, the spec may demand that it keeps the value.
    fn note_asking_again(&mut self, asking: &Asking, field: usize) {
        let doubt = |why: &str| Lost::at(&asking.prompt.text(), format!("it asks {} again {why}", asking.quoted()));
        let only_quits = self.signs.reordered && self.pending.iter().all(|value| self.line(*value).is_closing);
        if let Some(fields) = &mut self.since_refusal {
            fields.insert(field);
            self.signs.retried.get_or_insert_with(|| doubt("after it has refused another value"));
        } else if !only_quits {
            let why = "where the reference keeps the value; it got the same one, so decide what asking again costs";
            self.signs.guess.get_or_insert_with(|| doubt(why));
        }
    }

    /// The last extra question, if the program did not accept the reply. It shows that by asking again, or by waiting
    /// without printing anything.
    fn repeated_aside(&mut self, asking: &Asking) -> Option<(Asking, Decision, usize)> {
        let expects_prompt = self.pending.front().is_none_or(|first| !self.line(*first).signature.is_empty());
        let (last, decision, tries) = self.last_aside.take().filter(|_| self.asides < MOST_ASIDES)?;
        let is_silent = asking.signature.is_empty() && !asking.replies && expects_prompt;
        let is_unheard = is_silent && matches!(decision, Decision::Aside(Aside::Pause, _)) && tries == 0;
        let is_refused = matches!(decision, Decision::Aside(..)) && asking.signature == last.signature;
        (is_unheard || is_refused).then_some((last, decision, tries + 1))
    }

    /// Records the first prompt that is not taken for a question of the program's own. `reaction` is the next turn.
    fn note_first_prompt(&mut self, asking: Option<&Asking>, reaction: usize) {
        if self.last_typed.is_empty() && self.signs.first_prompt.is_none() {
            let offers_key = |asking: &Asking| self.pending.front().is_some_and(|it| self.offers_key_for(asking, *it));
            let asking =
                asking.filter(|asking| self.questions.plays_before_asking(self.script) || !offers_key(asking)).cloned();
            self.signs.first_prompt = Some(FirstPrompt { asking, reaction, is_suspect: false });
        }
    }

    /// Whether the program asks with the very line that the reference does, and nothing in it is left to choose.
    fn asks_alike(&self, output: &[u8]) -> bool {
        let Some(&first) = self.pending.front() else { return asking::last_line(output) == self.script.last_line };
        let is_choice = !self.field(first).options.is_empty() && self.following == Following::Full;
        !is_choice && !self.signs.has_own_words && asking::last_line(output) == self.line(first).asked_with
    }
}

impl Player for Matcher<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let plain = self.plain.choose(turns)?;
        let Some(Turn { output, step, input, .. }) = turns.last() else { return Ok(plain) };
        if plain.as_ref().is_some_and(|choice| choice.rule.is_some()) || *input == Some(Input::End) {
            return Ok(plain);
        }
        if turns.len() == 1 {
            self.listener.remember(&screen::lines(output));
        }
        let (mut decision, mut asking) = (Decision::Next, None);
        if !self.dialect.is_plain && !self.asks_alike(output) {
            let asked = self.listener.read(output);
            if let Some(first) = self.signs.first_prompt.as_mut().filter(|first| first.reaction + 1 == turns.len()) {
                first.note_next(&asked);
            }
            if let Some((last, decision, tries)) = self.repeated_aside(&asked) {
                return Ok(self.type_aside(last, Guess::worded(decision, 0), tries, *step));
            }
            let guess = self.role(&asked);
            if let Decision::Aside(..)
            | Decision::Close(_)
            | Decision::Sentinel(_)
            | Decision::Reply(_)
            | Decision::Count
            | Decision::Again(_) = guess.value
            {
                return Ok(self.type_aside(asked, guess, 0, *step));
            }
            (decision, asking) = (guess.value, Some(asked).filter(|_| self.following == Following::Full));
        }
        self.note_first_prompt(asking.as_ref(), turns.len());
        self.drops_closing_line |= matches!(decision, Decision::List(_));
        Ok(match self.values_for(&decision) {
            Some((values, separator)) => Some(self.type_values(asking.as_ref(), &values, &separator, *step)),
            None => plain,
        })
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        transcript.dialect.extend(self.notes.drain(..).map(DialectNote::Remark));
        self.plain.finish(transcript)
    }
}
