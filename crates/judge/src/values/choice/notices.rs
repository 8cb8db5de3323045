//! Decides when to ask the instructor about a notice. A notice is a message such as `Invalid count`, for which any
//! wording is normally accepted.

use super::{Choosing, Occasion, Phrase};
use crate::values::lexicon::Class;
use crate::values::messages::{Demand, Message};
use crate::values::read::Line;

impl Choosing<'_> {
    /// Whether the program's own words for the notice `wanted` could as well claim success, or name another outcome.
    pub(super) fn may_be_no_notice(&self, occasion: &Occasion<'_>, wanted: &Message, own: &[&Phrase<'_>]) -> bool {
        let is_bad_news = wanted.refuses || wanted.sense.says_no;
        let turns_down = own.iter().any(|Phrase { line, sense, .. }| {
            line.has(Class::Refusal) || sense.says_no || line.is_prompt || line.has(Class::Request)
        });
        let claims_success = own.iter().any(|Phrase { line, sense, .. }| {
            (is_bad_news && line.has(Class::Success))
                || (sense.contradicts(&wanted.sense) && sense.shared(&wanted.sense) == sense.claims.len())
                || (sense.contradicts(&wanted.sense) && wanted.sense.says_no)
                || sense.has_opposite_of(&wanted.sense)
                || (sense.replaced_word(&wanted.sense).is_some() && !turns_down)
        });
        // If the other outcomes are `Triangle` and `Square`, then `It is a line` may be another answer and not an error
        // message.
        let has_worded_rivals =
            self.choice.messages.iter().any(|it| it.demand == Demand::Meaning) && self.results_beside().is_empty();
        let is_known = turns_down || own.iter().any(|phrase| phrase.sense.shared(&wanted.sense) > 0);
        // If the reference's notice is not bad news, as with `It is prime`, it may be an answer whose words matter.
        let may_be_answer = !is_bad_news;
        (claims_success && !(turns_down && is_bad_news))
            || ((has_worded_rivals || may_be_answer) && !is_known && !self.asks_again(occasion))
    }

    /// Whether a program that prints no notice may be right. `usual` is its usual result, if it prints that there.
    pub(super) fn may_need_no_notice(&self, occasion: &Occasion<'_>, wanted: &Message, usual: Option<&Line>) -> bool {
        let round = occasion.round;
        let is_last = Self::step_of(occasion) == round.actual.last_step;
        if wanted.refuses {
            // The program has repeated its prompt without a message, or the script ended before it could print one.
            return self.asks_again(occasion) || (is_last && round.actual.waits && !round.expected.waits);
        }
        // The reference may only have put a special case into words, such as `No fine`. Then the usual result may be as
        // true, and so may ending with none.
        let is_alone = matches!(&self.choice.messages[..], [a, b] if a.results + b.results > 0);
        let is_ever_said = self.phrases.iter().any(|it| !it.is_constant && it.home == Some(occasion.wanted[0].0));
        let ends = is_last && round.actual.crash.is_none() && is_alone && !is_ever_said && self.results.does_work();
        let has_result = round.wanted_lines().any(|(_, line)| self.results.reference.has_result(line));
        let is_zero = |line: &Line| line.values.iter().all(|it| it.number.as_ref().is_some_and(|it| it.value == 0.0));
        !has_result && usual.map_or(ends, |line| !wanted.sense.says_no || is_zero(line))
    }

    fn step_of(occasion: &Occasion<'_>) -> usize {
        occasion.round.expected.lines[occasion.wanted[0].1[0]].step
    }

    /// Whether the program repeats the question that was just answered, where it would otherwise go on.
    fn asks_again(&self, occasion: &Occasion<'_>) -> bool {
        let step = Self::step_of(occasion);
        let asked = |step: usize| occasion.round.actual.prompt(step).map(|prompt| prompt.shape);
        step > 0 && asked(step).is_some() && asked(step) == asked(step - 1) && asked(step) != self.usual_next_prompt()
    }

    /// The prompt that the program always prints next when the reference accepts the input. Seeing this prompt is no
    /// sign that the program refused the input.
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
