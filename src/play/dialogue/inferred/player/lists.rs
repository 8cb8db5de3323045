//! Types a list of values in the way that the program takes it. A program may ask for the length first, read until a
//! sentinel, ask "again?" after each value, or take all the values on one line. The reference may do any of these too.

use super::super::asking::Asking;
use super::super::words;
use super::{Decision, Matcher};
use crate::frames::tokens::{Kind, tokens};
use crate::model::transcript::Lost;
use crate::play::dialogue::search::Guess;

impl Matcher<'_> {
    /// The values that come next for one field, without the lines that only continue or end the reference's loop.
    pub(super) fn list(&self) -> Vec<usize> {
        let is_value = |value: &usize| !self.line(*value).is_optional && !self.line(*value).is_closing;
        let mut values = self.pending.iter().copied().filter(is_value).peekable();
        let field = values.peek().map(|first| self.script.values[*first].field);
        values.take_while(|value| Some(self.script.values[*value].field) == field).collect()
    }

    /// Whether the next values are a list. A single value is one if the script ends the list right after it.
    pub(super) fn is_at_list(&self) -> bool {
        let is_closed = self.pending.len() == 2 && self.line(self.pending[1]).is_closing;
        self.list().len() > 1 || is_closed || (self.uncounted.is_some() && !self.is_list_over())
    }

    /// Whether all values have been typed of a list whose length the program did not ask for.
    pub(super) fn is_list_over(&self) -> bool {
        let due = self.pending.front().map(|first| self.script.values[*first].field);
        self.uncounted.is_some() && self.uncounted != due
    }

    /// Leaves out the line that gives the length of a list, if the program does not ask for the length.
    pub(super) fn pass_over_length(&mut self, asking: &Asking) {
        let Some(&first) = self.pending.front() else { return };
        if !self.line(first).is_length || asking.aside.is_some() || words::asks_for_length(&asking.text) {
            return;
        }
        let is_told = self.listener.sentinel.is_some() || words::separator(&asking.text).is_some();
        let guesses =
            vec![Guess::worded(Decision::Next, 1), Guess::worded(Decision::Uncounted, 2 * u32::from(!is_told))];
        if self.decide(format!("length {}", asking.last_words()), guesses).value == Decision::Uncounted {
            self.begun.insert(self.script.values[first].line);
            self.pending.pop_front();
            self.uncounted = self.pending.front().map(|next| self.script.values[*next].field);
            self.note("length".into(), "It does not ask how many values follow, so that line was left out.".into());
        }
    }

    /// The sentinel that ends a list whose length was left out, if the program asks for one more of its values.
    pub(super) fn end_of_list(&mut self, asking: &Asking) -> Option<Guess<Decision>> {
        // After a list of one value, the prompt for any further value may be new.
        let may_be_next = asking.aside.is_none()
            && (self.pending.is_empty() || asking.signature.is_empty() || words::sentinel(&asking.text).is_some());
        let is_its_prompt = self.met.get(&asking.last_words()).map_or(may_be_next, |it| Some(*it) == self.uncounted);
        let asks_for_more = self.is_list_over() && is_its_prompt;
        let sentinel = self.listener.sentinel.clone().filter(|_| asks_for_more)?;
        self.uncounted = None;
        Some(Guess::worded(Decision::Reply(sentinel), 0))
    }

    /// The guesses that a prompt wants the length of the next list, or all its values on one line.
    pub(super) fn for_whole_list(&self, asking: &Asking) -> Vec<Guess<Decision>> {
        let Some(&first) = self.list().first().filter(|_| self.is_at_list()) else { return Vec::new() };
        let mut guesses =
            Vec::from_iter(words::separator(&asking.text).map(|it| Guess::worded(Decision::List(it.into()), 0)));
        let is_first = !self.last_typed.contains_key(&self.script.values[first].field);
        if is_first && !self.drops_closing_line && self.uncounted.is_none() {
            // Without a line that ends them, the values may be second tries or the moves of a game, and no list.
            let is_closed = self.pending.back().is_some_and(|last| self.line(*last).is_closing);
            let is_told = words::asks_for_length(&asking.text)
                && !words::asks_for_length(&self.field(first).prompt)
                && words::sentinel(&asking.text).is_none();
            if is_told && is_closed {
                guesses.push(Guess::worded(Decision::Count, 0));
            } else if self.latitude.reshapes && (is_closed || !self.questions.draws) {
                guesses.push(Guess::blind(Decision::Count, 1));
            }
        }
        guesses
    }

    /// A program that asks for the length of a list must heed it. Any other reply there may hide that it does not.
    pub(super) fn check_length(&mut self, asking: &Asking, reply: &str) {
        let is_closed = self.pending.back().is_some_and(|last| self.line(*last).is_closing);
        let is_asked =
            is_closed && self.is_at_list() && !self.drops_closing_line && words::asks_for_length(&asking.text);
        if is_asked && !self.questions.draws && reply.parse() != Ok(self.list().len()) {
            let reason = format!("it does better if {} does not get the number of values that follow", asking.quoted());
            self.signs.guess.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason));
        }
    }

    /// A program that names the mark between its values must take that mark. Any other may hide that it does not.
    pub(super) fn check_separator(&mut self, asking: &Asking, separator: &str) {
        let Some(named) = words::named_separator(&asking.text) else { return };
        if named.trim() == separator.trim() {
            self.signs.relabelled = true;
        } else {
            let reason = format!("it does better with another mark between its values than {} names", asking.quoted());
            self.signs.guess.get_or_insert_with(|| Lost::at(&asking.prompt.text(), reason));
        }
    }

    /// The sentinel that a program offers for ending its loop, such as `999` in `Number (999 to stop):`. It is typed in
    /// place of the line that ends the reference's loop.
    pub(super) fn sentinel(&self, asking: &Asking, value: usize) -> Option<Guess<Decision>> {
        let own = self.line(value).text.as_str();
        let is_shown = tokens(&asking.text).any(|token| token.text == own);
        let has_its_key = asking.aside.is_some() || asking.is_menu || self.offers_key_for(asking, value);
        if !self.line(value).is_closing || is_shown || has_its_key {
            return None;
        }
        let in_prompt = || {
            let number = tokens(&asking.text).filter(|it| it.kind == Kind::Number).last().map(|it| it.text);
            let shown = number.or(asking.prompt.entries.last().map(|entry| entry.key.as_str()));
            shown.filter(|_| words::of(words::QUIT)[0].is_in(&asking.words)).map(str::to_owned)
        };
        // A sentinel that was named earlier may belong to another of the program's prompts.
        let is_its_prompt =
            self.met.get(&asking.last_words()).is_none_or(|field| *field == self.script.values[value].field);
        let named_earlier =
            || self.listener.sentinel.clone().filter(|_| is_its_prompt || self.field(value).asks_again());
        let shown = words::sentinel(&asking.text).or_else(in_prompt).or_else(named_earlier)?;
        (shown != own).then(|| Guess::worded(Decision::Sentinel(shown), 0))
    }
}
