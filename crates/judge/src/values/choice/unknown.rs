//! Decides an occasion on which none of a program's lines is known to mean the message that is due.

use super::{Choosing, Occasion, Phrase};
use crate::values::lexicon::{self, Class};
use crate::values::messages::Demand;
use crate::values::read::Line;
use crate::values::rule::Rule;
use crate::values::template::Value;

/// A test of one of the student's lines, which comes with its phrase.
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
fn phrase_has(line: &Line, value: &Value, phrases: &[Phrase<'_>]) -> bool {
    let stem = lexicon::claim(&lexicon::fold(line.text_of(value))).0;
    phrases.iter().any(|phrase| std::ptr::eq(phrase.line, line) && phrase.sense.mentions(&stem))
}
