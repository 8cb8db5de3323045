//! The simplest player: it types the script's lines in order, and uses the reply rules at prompts that a program adds.

use super::{Choice, Player};
use crate::frames::screen;
use crate::model::assignment::{Case, ReplyRule};
use crate::model::transcript::{Input, Rule, Transcript, Turn};
use crate::support::error::Result;

/// The most replies that rules may type between two lines of the script.
const MOST_REPLIES: usize = 200;

/// Plays one case from its script.
pub struct ScriptPlayer<'a> {
    case: &'a Case,
    reply_rules: &'a [ReplyRule],
}

impl<'a> ScriptPlayer<'a> {
    pub fn new(case: &'a Case, reply_rules: &'a [ReplyRule]) -> Self {
        Self { case, reply_rules }
    }

    fn reply(&self, turns: &[Turn]) -> Option<Choice> {
        let last = turns.last().filter(|_| !self.reply_rules.is_empty())?;
        let replied = || turns.iter().rev().take_while(|turn| turn.rule.is_some());
        if replied().count() >= MOST_REPLIES {
            return None;
        }
        let prompt = last_prompt(&last.output)?;
        let rule = self.reply_rules.iter().find(|rule| rule.fits(&prompt))?;
        let tried = replied().take_while(|turn| turn.rule == Some(Rule::reply(&rule.name))).count();
        let reply = rule.replies.get(tried % rule.replies.len().max(1))?;
        Some(Choice { input: Input::Line(reply.clone()), step: last.step, rule: Some(Rule::reply(&rule.name)) })
    }
}

/// The last line on the screen, with the one before it if it is only a mark such as `>`.
fn last_prompt(output: &[u8]) -> Option<String> {
    let mut lines = screen::last_lines(output);
    let last = lines.pop()?;
    Some(match lines.pop() {
        Some(before) if !last.contains(char::is_alphanumeric) => format!("{before} {last}"),
        _ => last,
    })
}

impl Player for ScriptPlayer<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        if let Some(reply) = self.reply(turns) {
            return Ok(Some(reply));
        }
        let done = turns.last().map_or(0, |turn| turn.step);
        let ends_input = done == self.case.script.len() && self.case.settings.end_input.unwrap_or(self.case.offers_end);
        let input = self.case.script.get(done).cloned().map(Input::Line).or(ends_input.then_some(Input::End));
        Ok(input.map(|input| Choice { input, step: done + 1, rule: None }))
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        transcript.unread = self.case.script.len().saturating_sub(transcript.turns.last().map_or(0, |turn| turn.step));
        Ok(())
    }
}
