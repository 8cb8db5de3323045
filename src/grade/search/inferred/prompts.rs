//! Tells the places at which a solution waits apart, by their sites and their words.

use std::ops::RangeInclusive;

use super::form::{Line, Question};
use super::solution::Run;
use super::wording;
use super::writer::{COMMAND_LINE, Script, Writer};
use crate::frames::dialogue::menu::{self, Entry};
use crate::frames::screen;
use crate::frames::tokens::gist;
use crate::model::transcript::Ending;

/// A place at which the solution waits for a line.
#[derive(Debug, Default)]
pub struct Prompt {
    pub site: usize,
    /// Its words, without those that the solution only echoes.
    words: String,
    /// Its last line, as it was first seen.
    pub text: String,
    /// The menu that stands before it.
    pub menu: Vec<Entry>,
    /// The indexes of the forms that it takes, the usual one first.
    pub forms: Vec<usize>,
    /// The forms that runs must still decide between.
    pub undecided: Vec<usize>,
    /// Lines that lead to it.
    pub reached_by: Option<Script>,
    /// The lines that end a loop here, such as `-1`.
    pub sentinels: Vec<Line>,
    /// The lines that the assignment's cases type here.
    pub examples: Vec<String>,
    /// The usual ranges of the quantities that it lists but does not read. They go to the reads without words after it.
    later_quantities: Vec<RangeInclusive<i64>>,
}

impl Prompt {
    pub fn keys(&self) -> Vec<String> {
        self.menu.iter().map(|entry| entry.key.clone()).collect()
    }
}

impl Writer<'_> {
    /// Adds the prompt that stands for the command line.
    pub fn add_command_line(&mut self) {
        self.add_prompt(Prompt { site: usize::MAX, reached_by: Some(Script::default()), ..Prompt::default() });
    }

    /// The prompt of each line that a run read or waits for.
    pub fn asked(&mut self, run: &Run) -> Vec<usize> {
        if let Some((_, range)) = run.drawn.secret.as_ref().filter(|_| self.solution.facts.compares_values) {
            // A draw that starts at 0 is likely to have 1 added.
            self.secrets = Some(*range.start().max(&1)..=*range.end()).filter(|it| it.clone().nth(4).is_some());
        }
        let count = run.lines_read() + usize::from(run.ending == Ending::Waiting);
        let command_line = self.has_command_line().then_some(COMMAND_LINE);
        let prompt = |at: usize| self.prompt_at(run.read_sites.get(at).copied().unwrap_or(0), &run.outputs[at]);
        command_line.into_iter().chain((0..count).map(prompt)).collect()
    }

    fn prompt_at(&mut self, site: usize, output: &str) -> usize {
        let (facts, lines) = (&self.solution.facts, screen::last_lines(output.as_bytes()));
        // Output that ends its line may be a result, if the solution asks without words.
        let is_own = |line: &&String| facts.messages.iter().any(|message| line.contains(&message.text));
        let text = lines.last().filter(is_own).cloned().unwrap_or_default();
        let site = if site == 0 { facts.site_of_prompt(&text) } else { site };
        let own_words = text.split(|c: char| !c.is_alphabetic()).filter(|word| facts.prints_word(word));
        let words = gist(&own_words.collect::<Vec<_>>().join(" "));
        if let Some(known) = self.prompts.iter().position(|known| known.site == site && known.words == words) {
            return known;
        }
        let menu: Vec<String> = lines.iter().filter(|line| facts.text.contains(line.trim())).cloned().collect();
        self.add_prompt(Prompt { site, words, text, menu: menu::entries(&menu), ..Prompt::default() })
    }

    fn add_prompt(&mut self, mut prompt: Prompt) -> usize {
        let (facts, index) = (&self.solution.facts, self.prompts.len());
        let is_command_line = self.has_command_line() && index == COMMAND_LINE;
        let earlier = self.prompts.iter().filter(|known| known.site == prompt.site).count();
        let read = if is_command_line { None } else { facts.nth_read_at(prompt.site, earlier) };
        let (keys, secrets) = (&prompt.keys(), self.secrets.clone());
        let quantities = &match self.prompts.last().filter(|_| prompt.text.is_empty()) {
            Some(before) => before.later_quantities.clone(),
            None => wording::listed_ranges(&prompt.text),
        };
        let text = &prompt.text;
        let forms = Question { prompt: index, text, keys, read, is_command_line, secrets, quantities }.forms(facts);
        prompt.later_quantities = quantities.iter().skip(forms[0].fields.len()).cloned().collect();
        let all: Vec<usize> = (self.forms.len()..self.forms.len() + forms.len()).collect();
        // Until runs have decided the form, type a number, since that is also accepted as a name.
        prompt.forms = vec![all[forms.iter().position(|form| !form.fields[0].is_text()).unwrap_or(0)]];
        prompt.undecided = if all.len() > 1 { all } else { Vec::new() };
        self.forms.extend(forms);
        self.prompts.push(prompt);
        index
    }
}
