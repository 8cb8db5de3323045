//! Checks on what a program says, such as refusing a move or announcing a win. The wording is free, so a message is
//! recognised by comparing it with what the same program prints at other times.

use std::collections::BTreeSet;

use super::Judge;
use crate::compare::{Degree, Difference, Quoted, QuotedLine};
use crate::frames::dialogue::acts::Act;
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::tokens::gist;
use crate::model::assignment::Pattern;
use crate::model::transcript::Ending;
use crate::support::escape::quote;

fn gists<'a>(acts: impl Iterator<Item = &'a Act>) -> BTreeSet<String> {
    acts.flat_map(|act| &act.screen.sentences).map(|sentence| gist(sentence)).collect()
}

/// The sentences of an act that are not among the `usual` ones. The last sentence also counts as usual if it is the end
/// of one, since a prompt may share its line with earlier text.
fn unusual<'a>(act: &'a Act, usual: &BTreeSet<String>) -> Vec<&'a String> {
    let sentences = &act.screen.sentences;
    let is_new = |(at, sentence): &(usize, &String)| {
        let gist = gist(sentence);
        let ends_usual = || at + 1 == sentences.len() && usual.iter().any(|usual| usual.ends_with(&gist));
        !gist.is_empty() && !usual.contains(&gist) && !ends_usual()
    };
    sentences.iter().enumerate().filter(is_new).map(|(_, sentence)| sentence).collect()
}

fn matches(pattern: Option<&Pattern>, sentence: &str) -> bool {
    pattern.is_some_and(|pattern| pattern.is_match(sentence))
}

impl Judge<'_> {
    pub(super) fn objects(&self, step: usize) -> Option<Difference> {
        if let Some(moved) = self.stays(step) {
            return Some(Difference { degree: Degree::Unseen, ..moved });
        }
        let usual = gists(self.acts().iter().filter(|act| act.step == 0 || self.changes(self.look.actual, act.step)));
        let what =
            "your program should say that this is not possible, but it said nothing that it does not say otherwise";
        unusual(self.last_act(step)?, &usual).is_empty().then(|| self.found(Degree::Wrong, step, what))
    }

    /// A difference if the program accepts a bad value without changing its grid. That shows when it prints what it
    /// otherwise prints only after a real move.
    pub(super) fn acts_on(&self, step: usize) -> Option<Difference> {
        let act = self.last_act(step)?;
        let others = || self.acts().iter().filter(|other| other.step != step);
        let is_move = |other: &&Act| other.input == act.input && self.changes(self.look.actual, other.step);
        let is_refused = |other: &Act| other.input == act.input && !self.changes(self.look.actual, other.step);
        let first = self.acts().iter().find(|other| other.screen.grid.is_some());
        let usual = gists(others().filter(|other| is_refused(other)).chain(first));
        let of_moves = gists(others().filter(is_move));
        let said = unusual(act, &usual);
        let as_move = others().any(is_refused) && said.iter().all(|sentence| of_moves.contains(&gist(sentence)));
        let said = said.first()?;
        let what = format!("your program should ask again, but it said {} as if all were well", quote(said));
        let quoted = Quoted::new(None, Some(QuotedLine::new(said)));
        (as_move && act.screen.grid.is_some()).then(|| self.found(Degree::Wrong, step, &what).quoting(quoted))
    }

    /// The sentences of a step that `words` matches, and that were not said before.
    pub(super) fn worded_news(&self, acts: &[Act], step: usize) -> Option<String> {
        let (act, earlier) = acts[..acts.partition_point(|act| act.step <= step)].split_last()?;
        let news = unusual(act, &gists(earlier.iter())).into_iter().map(String::as_str);
        Some(news.filter(|news| matches(self.check.words.as_ref(), news)).collect::<Vec<_>>().join(" "))
    }

    pub(super) fn announces(&self, step: usize) -> Option<Difference> {
        let (check, input) = (self.check, self.inputs(step).last()?);
        let Some(act) = self.last_act(step).filter(|act| input.name == *act.input) else {
            return Some(self.instead(Degree::Unseen, step + 1));
        };
        // If an earlier step has the same line of the script, its announcement may be repeated here.
        let rules = |step: usize| {
            let turns = self.look.expected.transcript.turns.iter().filter(move |turn| turn.step == step);
            turns.filter_map(|turn| turn.rule.as_ref()).next_back()
        };
        let is_twin = |other: &Act| {
            rules(other.step) == rules(step) && self.last_act(other.step).is_some_and(|last| std::ptr::eq(last, other))
        };
        let others = || self.acts().iter().filter(|other| !is_twin(other));
        let prompt = Prompt::read(&act.screen.sentences);
        let waits = step < self.last_step() || self.look.actual.transcript.ending == Ending::Waiting;
        let as_ever = |other: &Act| Prompt::read(&other.screen.sentences).signature == prompt.signature;
        let moved_on = !waits || !others().any(|other| other.input == act.input && as_ever(other));
        let is_news = |sentence: &&String| {
            let asks = waits && prompt.sentences.contains(sentence);
            matches(check.words.as_ref(), sentence) || (moved_on && !asks && !matches(check.unless.as_ref(), sentence))
        };
        let what = "your program should announce the outcome, but it said nothing new about it";
        (!unusual(act, &gists(others())).iter().any(is_news)).then(|| self.found(Degree::Wrong, step, what))
    }

    /// Checks that the program prints the criterion's `words` in this step. In a step that ends the run, it may also
    /// print them just before, as in "Thanks! Play again?".
    pub(super) fn says(&self, step: usize) -> Option<Difference> {
        let acts = &self.acts()[..self.acts().partition_point(|act| act.step <= step)];
        let (last, earlier) = acts.split_last()?;
        let leaves =
            step + 1 == self.look.expected.steps.len() && self.look.expected.transcript.ending != Ending::Waiting;
        let before = earlier.last().filter(|act| leaves && act.step > 0 && last.step == step);
        let said = |act: &Act| matches(self.check.words.as_ref(), &act.screen.sentences.join(" "));
        if (last.step == step || (leaves && last.step > 0)) && (said(last) || before.is_some_and(said)) {
            return None;
        }
        let like = self.reader.acts(&self.look.expected.transcript).into_iter().rfind(|act| act.step == step)?;
        let like = like.screen.sentences.iter().find(|sentence| matches(self.check.words.as_ref(), sentence));
        let wanted = like.map_or_else(|| "something else".into(), |like| format!("something like {}", quote(like)));
        // Quote only what follows the step's last typed line. The prompts for its earlier fields are no reply.
        let turns = self.look.actual.transcript.turns.iter();
        let reply = turns.rev().find(|turn| turn.step == last.step).map(|turn| self.reader.screen(&turn.output));
        let news = unusual(last, &gists(earlier.iter()));
        let is_reply = |news: &&&String| reply.as_ref().is_some_and(|reply| reply.sentences.contains(news));
        let answer = news.iter().find(is_reply).or(news.first());
        let quoted = Quoted::new(like.map(|like| QuotedLine::new(like)), answer.map(|answer| QuotedLine::new(answer)));
        self.unasked(step).or_else(|| {
            let degree = if leaves && answer.is_some() { Degree::Near } else { Degree::Wrong };
            let said = answer.map_or_else(|| "nothing new".into(), |answer| quote(answer));
            Some(self.found(degree, step, &format!("expected {wanted}, but your program said {said}")).quoting(quoted))
        })
    }
}
