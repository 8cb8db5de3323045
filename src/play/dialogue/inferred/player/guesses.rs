//! Orders what a prompt may ask for: values of the script, or something of the program's own.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::super::asking::Asking;
use super::super::questions::is_number;
use super::super::words;
use super::{Decision, Matcher};
use crate::model::assignment::Following;
use crate::model::transcript::{Ending, Lost};
use crate::play::dialogue::asides::{self, Aside};
use crate::play::dialogue::search::Guess;

/// A value is typed at most this many places before its turn.
const WINDOW: usize = 12;
/// Orders that no word speaks for are tried among at most this many fields.
const MOST_PERMUTED: usize = 4;
/// The most lines that are joined into one, unless they are all for one field.
const MOST_JOINED: usize = 6;
/// The score that a field gets if the prompt shows a key for its answer. For comparison, a word that no other field has
/// scores 1.
const SHOWS_KEY: f64 = 0.8;
/// The score that a field gets if the prompt is the reference's prompt for it, word for word.
const SAME_WORDS: f64 = 10.0;

/// A value that may be typed now, with a score for how well the prompt matches it.
#[derive(Clone, Copy)]
struct Candidate {
    value: usize,
    field: usize,
    support: f64,
    is_named: bool,
}

impl Matcher<'_> {
    /// The pending values that may be typed now: those of the reference's present round.
    pub(super) fn window(&self) -> Vec<usize> {
        let mut window: Vec<usize> = Vec::new();
        let field = |value: usize| self.script.values[value].field;
        for &value in self.pending.iter().take(WINDOW) {
            if let (Some(&first), Some(&last)) = (window.first(), window.last()) {
                let comes_again = field(value) == field(first) && field(last) != field(first);
                let is_new_line = self.script.values[value].line != self.script.values[last].line;
                let is_next_round = is_new_line && self.line(last).ends_round && !self.line(last).is_optional;
                if comes_again || is_next_round || self.field(value).asks_again() {
                    break;
                }
            }
            window.push(value);
        }
        window
    }

    /// The first value of each field in the window.
    fn candidates(&self, asking: &Asking) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for value in self.window() {
            let (at, field) = (self.script.values[value].field, self.field(value));
            if candidates.iter().any(|known| known.field == at) {
                continue;
            }
            let is_same = !asking.signature.is_empty() && asking.signature == field.signature;
            let shows_key = asking.shows_keys && (self.offers_key_for(asking, value) || field.is_offered(&asking.keys));
            // A program that never asks "again?" goes on with a prompt that is known.
            let may_pass = self.pending.front().is_some_and(|first| self.line(*first).is_optional);
            let is_known = may_pass && self.met.get(&asking.last_words()) == Some(&at);
            let is_same = is_same || is_known;
            let support = field.support(&asking.words)
                + if is_same { SAME_WORDS } else { 0.0 }
                + if shows_key { SHOWS_KEY } else { 0.0 };
            let is_named = is_same || shows_key || field.is_named(&asking.words);
            candidates.push(Candidate { value, field: at, support, is_named });
        }
        candidates
    }

    /// Decides what to do at a prompt.
    pub(super) fn role(&mut self, asking: &Asking) -> Guess<Decision> {
        let next = Guess::worded(Decision::Next, 0);
        if asking.refuses && self.script.refuses {
            self.since_refusal = Some(BTreeSet::new());
        }
        let is_as_due = self.pending.front().is_some_and(|first| asking.signature == self.line(*first).signature);
        let again = self.after_refusal(asking).map(Decision::Again);
        if let Some(again) = again.filter(|it| !is_as_due && self.is_possible(it)) {
            self.signs.has_own_words = true;
            return Guess::worded(again, 0);
        }
        if let Some(reply) =
            self.end_of_list(asking).or_else(|| self.other_side(asking)).or_else(|| self.setup_reply(asking))
        {
            self.signs.has_own_words = true;
            return reply;
        }
        if !is_as_due && self.following == Following::Full && self.settled_field(asking).is_none() {
            self.pass_over_length(asking);
        }
        let Some(&first) = self.pending.front() else { return self.role_at_end(asking) };
        if let Some(field) = self.settled_field(asking) {
            let decision = Decision::Values(vec![field], String::new());
            return if self.is_possible(&decision) { Guess::worded(decision, 0) } else { next };
        }
        if asking.signature.is_empty()
            && let Some(field) = self.announced.pop_front()
        {
            return Guess::worded(Decision::Values(vec![field], String::new()), 0);
        }
        let is_begun = self.begun.contains(&self.script.values[first].line);
        if asking.signature == self.line(first).signature && !is_begun {
            return next;
        }
        self.signs.has_own_words = true;
        let candidates = self.candidates(asking);
        let mut guesses: Vec<_> = self.usual_aside(asking, &candidates).into_iter().collect();
        if let Some(Guess { value: Decision::Close(aside), cost, .. }) = guesses.first() {
            guesses.push(Guess::worded(Decision::Aside(*aside, true), cost + 1));
        }
        if self.following == Following::Full {
            let cost = guesses.iter().filter(|guess| guess.cost == 0).count() as u32;
            let asked = self.for_values(asking, &candidates).into_iter();
            guesses.extend(asked.map(|guess| Guess { cost: guess.cost + cost, ..guess }));
            guesses.extend(self.unusual_asides(asking, &candidates));
        }
        let closes = self.line(first).is_closing;
        self.decide(format!("role {} {closes} {}", self.script.values[first].field, asking.signature), guesses)
    }

    /// The reply that the dialect has for a question before a game. A new game after the script's end is not begun.
    fn setup_reply(&mut self, asking: &Asking) -> Option<Guess<Decision>> {
        let reply = Decision::Reply(self.dialect.replies.get(&asking.last_words())?.clone());
        let is_repeated = self.last_typed.is_empty() && self.opening_asides.contains(&asking.last_words());
        // Where the reference plays a round before it asks anything, the same prompt may then stand for its "again?".
        let plays_first = self.questions.plays_before_asking(self.script);
        self.signs.refuses_reply |= is_repeated && !plays_first;
        let is_due = !is_repeated && (self.last_typed.is_empty() || !(self.pending.is_empty() || plays_first));
        (is_due && self.is_possible(&reply)).then(|| Guess::worded(reply, 0))
    }

    /// After the script's last line, a question is answered if the program's results may still depend on it.
    fn role_at_end(&mut self, asking: &Asking) -> Guess<Decision> {
        let waits = self.script.ending == Ending::Waiting;
        let next = Guess::worded(Decision::Next, 1);
        if waits && asking.signature == self.script.last_signature {
            return next;
        }
        (self.signs.has_own_words, self.signs.asks_more) = (true, asking.aside.is_none());
        let is_the_references = self.questions.fields.iter().any(|field| field.signature == asking.signature);
        // A reply that is made up for a value of the script would hide that the program has missed its cue to stop.
        let asks_for_value = asking.aside.is_none() && self.met.contains_key(&asking.last_words());
        let mut guesses = vec![next];
        match asking.aside {
            _ if is_the_references || asks_for_value => {}
            Some(Aside::Name) | None if self.latitude.reshapes => {
                let replies = self
                    .own_menu(asking)
                    .into_iter()
                    .chain(["1", asides::NAME].map(|reply| Decision::Reply(reply.into())));
                guesses.extend((2..).zip(replies).map(|(cost, reply)| Guess::blind(reply, cost)));
            }
            Some(Aside::Name) | None => {}
            Some(aside) => {
                // `Do you want to play?` asks "again?" when it comes a second time.
                let is_repeated = aside == Aside::Confirmation && self.opening_asides.contains(&asking.last_words());
                let aside = if is_repeated { Aside::Again } else { aside };
                // The search cannot find out that a game still has to roll, since its results depend on the draws.
                let is_to_start = self.script.lines.is_empty() && self.asides == 0;
                let holds_up_game = self.questions.draws
                    && aside == Aside::Pause
                    && (is_to_start || asides::asks_for_throw(&asking.text));
                let is_due =
                    self.following == Following::Asides || !asking.replies || aside == Aside::Again || holds_up_game;
                guesses.push(Guess::worded(Decision::Aside(aside, waits), if is_due { 0 } else { 2 }));
            }
        }
        self.decide(format!("end {waits} {} {} {}", self.asides, asking.replies, asking.last_words()), guesses)
    }

    /// The guess that a prompt is a pause, a name or a question of yes or no, which the reference does not ask.
    fn usual_aside(&self, asking: &Asking, candidates: &[Candidate]) -> Option<Guess<Decision>> {
        let first = candidates.first()?;
        let aside = self.aside_between_rounds(asking, first).or(asking.aside)?;
        let (field, line) = (self.field(first.value), self.line(first.value));
        let is_yes_or_no = |aside: Option<Aside>| aside.is_some_and(|it| ![Aside::Pause, Aside::Name].contains(&it));
        let is_asked_too = |candidate: &Candidate| {
            let field = self.field(candidate.value);
            let shows_key = asking.shows_keys && self.offers_key_for(asking, candidate.value);
            let is_due = candidate.value == first.value || candidate.is_named;
            match aside {
                Aside::Pause if field.asks_again() && is_due => words::sentinel(&asking.text).is_some(),
                Aside::Pause => field.aside == Some(aside) || self.line(candidate.value).text.is_empty(),
                Aside::Name => field.aside == Some(aside) || candidate.is_named,
                _ => is_due && (shows_key || is_yes_or_no(field.aside)),
            }
        };
        let has_its_words = !field.signature.is_empty() && asking.signature.contains(&field.signature);
        let is_doubtful = match self.following {
            Following::Full => candidates.iter().any(is_asked_too) || (aside == Aside::Name && !self.wants_no_name()),
            _ if has_its_words || is_asked_too(first) => return None,
            _ => false,
        };
        let closes = line.is_closing && matches!(aside, Aside::Again | Aside::Stop) && !self.has_key_for(first.value);
        let decision = if closes { Decision::Close(aside) } else { Decision::Aside(aside, true) };
        Some(Guess::worded(decision, 2 * u32::from(is_doubtful))).filter(|_| !is_doubtful || self.latitude.reshapes)
    }

    /// A question that follows a round's result asks "again?", even if its words do not say so: `A new sum? (y/n)`.
    /// So does `Continue, or type done:` where a choice is due that the program asks for with another prompt.
    fn aside_between_rounds(&self, asking: &Asking, first: &Candidate) -> Option<Aside> {
        let line = self.script.values[first.value].line;
        let follows_round = asking.replies && line > self.first_line && self.script.lines[line - 1].ends_round;
        let has_other_prompt = || {
            let is_choice = self.field(first.value).option(&self.script.values[first.value].text).is_some();
            is_choice && !self.met.contains_key(&asking.last_words()) && self.met.values().any(|it| *it == first.field)
        };
        let asks_again = match asking.aside {
            Some(aside) => aside == Aside::Confirmation,
            None if first.is_named || self.line(first.value).is_closing => false,
            None => has_other_prompt() && asides::speaks_of_going_on(&asking.text),
        };
        (follows_round && asks_again).then_some(Aside::Again)
    }

    /// Whether the next line is a number or a choice, and so cannot be the name that a program asks for.
    fn wants_no_name(&self) -> bool {
        self.pending
            .front()
            .is_some_and(|&first| is_number(&self.script.values[first].text) || !self.field(first).options.is_empty())
    }

    /// Replies for a prompt that names none of the open fields, or for any prompt if the script is too short.
    fn unusual_asides(&self, asking: &Asking, candidates: &[Candidate]) -> Vec<Guess<Decision>> {
        let is_open = candidates.iter().any(|candidate| candidate.is_named);
        if !self.latitude.reshapes || (is_open && !self.latitude.asks_more) {
            return Vec::new();
        }
        let reply = |text: &str| Decision::Reply(text.to_owned());
        let usual = [reply("1"), Decision::Count, reply(""), reply(asides::NAME)];
        let replies = self.own_menu(asking).into_iter().chain(usual);
        (2 + u32::from(is_open)..).zip(replies).map(|(cost, decision)| Guess::blind(decision, cost)).collect()
    }

    /// The entries of a menu of the program's own. Those whose labels share most words with the reference come first.
    fn own_menu(&self, asking: &Asking) -> Vec<Decision> {
        let known = words::of(&self.questions.literals.join(" "));
        let mut keys: Vec<_> = asking.keys.iter().filter(|_| asking.shows_keys).collect();
        keys.sort_by_key(|key| {
            Reverse(key.meaning.iter().filter(|word| !word.is_generic && word.is_in(&known)).count())
        });
        keys.into_iter().map(|key| Decision::Reply(key.text.clone())).collect()
    }

    /// The ways in which a prompt may want values of the script.
    fn for_values(&mut self, asking: &Asking, candidates: &[Candidate]) -> Vec<Guess<Decision>> {
        let first = candidates[0];
        let best = candidates.iter().fold(first, |best, it| if it.support > best.support + 1e-6 { *it } else { best });
        let mut guesses = self.for_whole_list(asking);
        match self.listed(asking, candidates) {
            Some((fields, separator)) => guesses.extend(self.for_list(fields, separator)),
            None => {
                guesses.extend(self.sentinel(asking, first.value).or_else(|| self.same_again(asking, candidates)));
                guesses.push(Guess::worded(self.taking(best), 0));
            }
        }
        if candidates.len() <= MOST_PERMUTED {
            let is_rival = |it: &&Candidate| {
                let is_as_likely = !best.is_named || it.support > best.support - 1e-6;
                is_as_likely && self.field(it.value).differs_from(self.field(best.value))
            };
            let rivals: Vec<_> =
                candidates.iter().filter(is_rival).map(|it| Guess::blind(self.taking(*it), 2)).collect();
            self.signs.has_rivals |= !rivals.is_empty();
            if self.latitude.reorders {
                guesses.extend(rivals);
            }
        }
        if self.latitude.reshapes {
            guesses.extend(self.other_shapes(best));
            // A number cannot be used in place of a word, so to try the other kind hides no swap.
            let is_numeric = |it: &Candidate| {
                is_number(&self.script.values[it.value].text) && self.field(it.value).options.is_empty()
            };
            let of_other_kind = candidates.iter().find(|it| is_numeric(it) != is_numeric(&best));
            guesses.extend(of_other_kind.map(|it| Guess::worded(self.taking(*it), 1)));
        }
        guesses
    }

    /// The whole line of a value that starts one, and otherwise the value alone.
    fn taking(&self, candidate: Candidate) -> Decision {
        let is_begun = self.begun.contains(&self.script.values[candidate.value].line);
        if !is_begun && self.rest_of_line(candidate.value)[0] == candidate.value {
            Decision::Line(candidate.field)
        } else {
            Decision::Values(vec![candidate.field], String::new())
        }
    }

    /// The open fields that a prompt names in a row, as in `height and weight`, and the mark that it shows between them.
    fn listed(&self, asking: &Asking, candidates: &[Candidate]) -> Option<(Vec<usize>, Option<String>)> {
        words::lists(&asking.text).into_iter().find_map(|list| {
            let mut fields: Vec<usize> = Vec::new();
            for name in &list.names {
                let is_meant = |it: &&Candidate| !fields.contains(&it.field) && self.field(it.value).is_named(name);
                let support = |it: &Candidate| self.field(it.value).support(name);
                let meant = candidates.iter().rev().filter(is_meant).max_by(|a, b| support(a).total_cmp(&support(b)));
                fields.extend(meant.map(|candidate| candidate.field));
            }
            (fields.len() > 1)
                .then(|| (fields, list.separator.or(words::named_separator(&asking.text).map(Into::into))))
        })
    }

    /// Values that share a line of the script stay on one line. Others come one a line first, which suits most programs.
    fn for_list(&mut self, fields: Vec<usize>, shown: Option<String>) -> Vec<Guess<Decision>> {
        let together = |separator: &str| Decision::Values(fields.clone(), separator.to_owned());
        let Some((values, _)) = self.values_for(&together("")) else { return Vec::new() };
        let own = self.line(values[0]).separator;
        let share_line = self.rest_of_line(values[0]).iter().filter(|it| values.contains(it)).count() == values.len();
        let mut ways = vec![Decision::Values(vec![fields[0]], String::new())];
        ways.extend(shown.as_deref().into_iter().chain(share_line.then_some(own)).chain([" ", ","]).map(together));
        if share_line {
            ways.swap(0, 1);
        }
        ways.truncate(if self.latitude.reshapes { usize::MAX } else { 1 });
        self.announced = fields[1..].iter().copied().collect();
        (0..).zip(ways).map(|(cost, way)| Guess::worded(way, cost)).collect()
    }

    /// A program that checks its values together asks for all of them again after a refusal, and not only for the bad one.
    fn after_refusal(&self, asking: &Asking) -> Option<usize> {
        let field = *self.met.get(&asking.last_words())?;
        let is_pending = self.window().iter().any(|value| self.script.values[*value].field == field);
        let is_due = self.since_refusal.as_ref().is_some_and(|typed| !typed.contains(&field));
        (is_due && !is_pending && (asking.refuses || !asking.replies)).then_some(field)
    }

    /// A program may ask again for a value that the reference keeps, as when it wants its numbers anew before each choice
    /// at a menu. It gets the same value again.
    fn same_again(&self, asking: &Asking, candidates: &[Candidate]) -> Option<Guess<Decision>> {
        let field = *self.met.get(&asking.last_words())?;
        let is_other_choice =
            |it: &Candidate| it.field != field && !self.field(it.value).options.is_empty() && !it.is_named;
        let is_due = is_other_choice(&candidates[0]) && candidates.iter().all(|it| it.field != field);
        let is_value = self.questions.fields[field].options.is_empty() && !asking.refuses && !asking.is_menu;
        (is_due && is_value && !asking.signature.is_empty()).then(|| Guess::worded(Decision::Again(field), 0))
    }

    /// One value of a line alone, or several lines as one.
    fn other_shapes(&self, best: Candidate) -> Vec<Guess<Decision>> {
        let mut guesses = Vec::new();
        if self.rest_of_line(best.value).len() > 1 {
            guesses.push(Guess::worded(Decision::Values(vec![best.field], String::new()), 1));
        }
        let window = self.window();
        let field = |value: &usize| self.script.values[*value].field;
        let fields: Vec<usize> = window.iter().map(field).collect();
        // `Two numbers:` may come before or after the operator that the script has between them.
        let is_amount =
            |value: &&usize| is_number(&self.script.values[**value].text) && self.field(**value).options.is_empty();
        let amounts: Vec<usize> = window.iter().filter(is_amount).map(field).collect();
        for (separator, cost) in [(" ", 1), (",", 3), ("-", 4), ("/", 4)] {
            if self.is_at_list() {
                guesses.push(Guess::worded(Decision::List(separator.into()), cost));
            }
            if (2..fields.len().min(MOST_JOINED)).contains(&amounts.len()) {
                guesses.push(Guess::worded(Decision::Values(amounts.clone(), separator.into()), cost + 1));
            }
            let counts = (2..=fields.len().min(MOST_JOINED)).rev();
            let joined = counts.map(|count| Decision::Values(fields[..count].to_vec(), separator.into()));
            guesses.extend(joined.map(|decision| Guess::worded(decision, cost + 1)));
        }
        guesses
    }

    /// The field that the instructor has said this prompt asks for.
    fn settled_field(&self, asking: &Asking) -> Option<usize> {
        let is_meant = |value: &usize| self.settled.stands_for(&asking.prompt, &self.field(*value).prompt);
        self.window().into_iter().find(is_meant).map(|value| self.script.values[value].field)
    }

    /// Notes whether the prompt names the values that are typed at it, or something else.
    pub(super) fn check_fit(&mut self, asking: &Asking, values: &[usize]) {
        let candidates = self.candidates(asking);
        let typed: Vec<usize> = values.iter().map(|value| self.script.values[*value].field).collect();
        let is_told = asking.signature == self.line(values[0]).signature || self.settled_field(asking).is_some();
        let is_named = is_told || candidates.iter().any(|it| it.is_named && typed.contains(&it.field));
        let was_announced = asking.signature.is_empty() && self.signs.unnamed.is_empty() && !self.met.is_empty();
        if !is_named && !was_announced && !self.field(values[0]).asks_again() {
            self.signs.unnamed.insert(format!("{} {}", typed[0], asking.signature));
        }
        let names_another = self.questions.fields.iter().any(|field| field.support(&asking.words) >= 1.0);
        let line = self.script.values[values[0]].line;
        let was_answered = line > 0 && self.script.lines[line - 1].is_answered;
        let asks_again = asking.refuses && !was_answered && self.met.contains_key(&asking.last_words());
        let is_own_menu = asking.is_menu && self.field(values[0]).options.is_empty();
        let shows = |affirms: bool| asides::key_for(&asking.prompt, affirms).is_some();
        let is_amount = self.field(values[0]).options.is_empty() && is_number(&self.script.values[values[0]].text);
        let wants_yes_or_no = !is_told && is_amount && shows(true) && shows(false);
        if asks_again || wants_yes_or_no || (!is_named && (names_another || is_own_menu)) {
            let (prompt, due) = (asking.quoted(), crate::support::escape::quote(&self.field(values[0]).prompt));
            let reason = format!("it asks {prompt} where the reference asks {due}");
            self.signs.misfit.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason));
        }
        self.met.insert(asking.last_words(), typed[0]);
        self.since_refusal.iter_mut().for_each(|fields| fields.extend(&typed));
    }
}
