//! Decides an occasion on which none of a program's lines is known to mean the message that is due.

use super::{Choosing, Occasion, Phrase};
use crate::values::lexicon::{self, Class};
use crate::values::messages::{Demand, Message};
use crate::values::read::Line;
use crate::values::rule::Rule;
use crate::values::template::Value;

/// A predicate on one of the student's lines, given as the index of the line and the index of its phrase.
type Test<'a> = &'a dyn Fn(&&(usize, usize)) -> bool;

impl Choosing<'_> {
    /// The fault, if any, where a message is due and none of the program's lines is known to mean it.
    pub(super) fn without_known_words(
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
                || (demand == Demand::Notice
                    && !phrase(line).line.is_menu
                    && phrase(line).line.has(Class::Refusal)
                    && (phrase(line).line.is_reply()
                        || phrase(line).line.step > 0 && here + elsewhere < self.occasions.len()))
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
            if !own.is_empty() {
                let phrases: Vec<&Phrase<'_>> = own.iter().map(|line| phrase(line)).collect();
                return self.may_be_no_notice(occasion, wanted, &phrases).then(|| (Rule::UnknownMessage, indexes(own)));
            }
            let is_number = |value: &Value| value.number.as_ref().is_some_and(|it| it.value.is_finite());
            let usual = round
                .printed_lines()
                .find(|(at, line)| line.is_reply() && holds_result(&&(*at, 0)) && line.values.iter().all(is_number));
            return Some(match self.may_need_no_notice(occasion, wanted, usual.map(|(_, line)| line)) {
                true => (Rule::UnknownMessage, Vec::from_iter(usual.filter(|_| !wanted.refuses).map(|(at, _)| at))),
                false => (Rule::MissingMessage, indexes(lines.iter().filter(is_reply).take(1).collect())),
            });
        }
        // A line cannot be the program's wording for this message if it appears elsewhere beside a recognised message,
        // or if it is the program's error message.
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
        let preferences: [Test<'_>; 4] = [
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
        if self.is_the_outcome_left(occasion, message, &own.iter().map(|line| phrase(line)).collect::<Vec<_>>()) {
            return None;
        }
        // Text that is in none of the program's string literals was computed, so it is a wrong answer and not another
        // wording.
        let is_computed = own.iter().all(|line| {
            let Phrase { line, sense, .. } = phrase(line);
            let has_telling_word = sense.claims.iter().any(|(stem, _)| {
                self.choice.messages.iter().all(|it| it.sense.mentions(stem) == (it.shapes == wanted.shapes))
            });
            !has_telling_word
                && line
                    .values
                    .iter()
                    .any(|value| value.number.is_none() && !value.is_literal && phrase_has(line, value, &self.phrases))
        });
        let is_cut_short = round.actual.crash.is_some()
            && round.actual.last_step <= *round.steps.end()
            && !own.iter().any(is_only_here);
        // A program that has known words for a win does not also announce one with a complaint about the input.
        let refuses_a_win = self.results.reference.is_game()
            && wanted.is_good_news()
            && self.phrases.iter().any(|it| it.home == Some(message) && it.means.is_some_and(|it| it.0 == message))
            && own.iter().all(|line| phrase(line).line.has(Class::Refusal) && phrase(line).sense.says_no);
        Some((
            if is_computed || is_cut_short || refuses_a_win { Rule::WrongMessage } else { Rule::UnknownMessage },
            indexes(own),
        ))
    }

    /// Whether `phrases` can only be the program's words for a message of a game. Beside `Too low` and `Too high`, that
    /// is so of `Yes, it was 37`: it is printed only there, and every other outcome has known words. The message must end
    /// the game, or both must say no, since `Go up` could be either hint.
    fn is_the_outcome_left(&self, occasion: &Occasion<'_>, message: usize, phrases: &[&Phrase<'_>]) -> bool {
        let wanted = &self.choice.messages[message];
        let is_due = |at: &usize| self.occasions[*at].wanted.iter().any(|(due, _)| *due == message);
        let ends_game = (0..self.occasions.len()).filter(is_due).all(|at| self.occasions[at].ends_the_run());
        let both_say_no = wanted.sense.says_no && phrases.iter().any(|phrase| phrase.sense.says_no);
        let has_known_words = |(at, other): (usize, &Message)| {
            let means_it = |phrase: &Phrase<'_>| phrase.home == Some(at) && phrase.means.is_some_and(|it| it.0 == at);
            at == message || other.demand != Demand::Meaning || self.phrases.iter().any(means_it)
        };
        let fits = |phrase: &&Phrase<'_>| {
            let is_bad_news = phrase.sense.says_no || phrase.line.has(Class::Defeat);
            let is_good_news = phrase.line.has(Class::Success) && !is_bad_news;
            let has_other_tone = if wanted.is_good_news() { is_bad_news } else { is_good_news };
            phrase.line.is_reply()
                && phrase.occasions.iter().all(is_due)
                && !has_other_tone
                && !phrase.sense.has_opposite_of(&wanted.sense)
        };
        self.results.reference.is_game()
            && occasion.round.actual.crash.is_none()
            && (ends_game || both_say_no)
            && self.choice.messages.iter().enumerate().all(has_known_words)
            && phrases.iter().all(fits)
    }
}

/// Whether a computed text counts in the sense of its line, which an echo of the input does not.
fn phrase_has(line: &Line, value: &Value, phrases: &[Phrase<'_>]) -> bool {
    let stem = lexicon::claim(&lexicon::fold(line.text_of(value))).0;
    phrases.iter().any(|phrase| std::ptr::eq(phrase.line, line) && phrase.sense.mentions(&stem))
}
