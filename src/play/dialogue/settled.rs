//! An instructor's settings for talking to one program. They take priority over all guesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::declared::guess::Form;
use super::declared::notation;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::intention::{self, Fault};
use crate::model::assignment::{Dialogue, Pattern, ReplyRule};
use crate::support::error::{Error, Result};
use crate::support::escape::{first_few, quote};

const EXAMPLE: &str = r#"write `prompt = [{ when = "words of the prompt", asks = "INPUT", keys = { OPTION = "1" } }]`, with `type = ["{FIELD}"]` in place of `keys` for values; or `reply = [{ name = "name", when = "your name", type = ["Student"] }]`"#;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settled {
    /// What to type at prompts that only this program has.
    #[serde(default, rename = "reply")]
    pub reply_rules: Vec<ReplyRule>,
    /// The former name of `reply`. Reading moves its rules there.
    #[serde(default, rename = "answer", skip_serializing)]
    replies_under_former_name: Vec<ReplyRule>,
    #[serde(default, rename = "prompt")]
    prompts: Vec<SettledPrompt>,
}

/// A prompt with which the program asks for one of the assignment's inputs.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SettledPrompt {
    when: Pattern,
    asks: String,
    /// What to type for each option.
    #[serde(default)]
    keys: BTreeMap<String, String>,
    /// The lines to type for the fields.
    #[serde(default, rename = "type")]
    lines: Vec<String>,
}

impl Settled {
    pub fn read(table: Option<&toml::Table>) -> Result<Self> {
        let read = table.map_or_else(|| Ok(Self::default()), |table| table.clone().try_into());
        let mut settled = read.map_err(|cause: toml::de::Error| Error::input(cause.message()).help(EXAMPLE))?;
        settled.reply_rules.append(&mut settled.replies_under_former_name);
        Ok(settled)
    }

    pub(super) fn check(&self, dialogue: &Dialogue) -> Result<()> {
        let checked = self.prompts.iter().try_for_each(|prompt| prompt.check(dialogue));
        checked.map_err(|(message, help)| Error::input(message).help(help))
    }

    /// Without a `[dialogue]`, an input is named by some words of one of the reference's `prompts`.
    pub(super) fn check_against<'p>(&self, prompts: impl Iterator<Item = &'p str> + Clone) -> Result<()> {
        for settled in &self.prompts {
            if !settled.lines.is_empty() {
                return Err(Error::input("`type` needs a [dialogue]").help("remove it, or give `keys` instead"));
            }
            if !prompts.clone().any(|prompt| settled.is_about(prompt)) {
                let known: Vec<String> = prompts.filter(|prompt| !prompt.is_empty()).map(quote).collect();
                let help = format!("give `asks` some words of one of its prompts: {}", first_few(&known, 8));
                return Err(Error::input(format!("the reference never asks {}", quote(&settled.asks))).help(help));
            }
        }
        Ok(())
    }

    /// Whether the program's `prompt` is said to stand for the reference's prompt `asked`.
    pub(super) fn stands_for(&self, prompt: &Prompt, asked: &str) -> bool {
        self.about(prompt).any(|settled| settled.is_about(asked))
    }

    /// What to type at a prompt in place of a line of a plain script.
    pub(super) fn key(&self, prompt: &Prompt, line: &str) -> Option<&str> {
        self.about(prompt).find_map(|settled| settled.keys.get(line)).map(String::as_str)
    }

    fn about<'a>(&'a self, prompt: &Prompt) -> impl Iterator<Item = &'a SettledPrompt> + use<'a> {
        let text = prompt.text();
        self.prompts.iter().filter(move |settled| settled.when.is_match(&text))
    }

    /// The input that a prompt asks for. If the prompt serves for several, the `wanted` one comes first.
    pub(super) fn input(&self, dialogue: &Dialogue, prompt: &Prompt, wanted: Option<usize>) -> Option<usize> {
        self.about(prompt).filter_map(|settled| dialogue.input(&settled.asks)).min_by_key(|at| Some(*at) != wanted)
    }

    /// What to type at a prompt for an option of the input `name`, or for its fields.
    pub(super) fn form(&self, prompt: &Prompt, name: &str, option: Option<&str>) -> Option<Form> {
        let lines = self.about(prompt).filter(|settled| settled.asks == name).find_map(|settled| match option {
            Some(option) => Some(vec![settled.keys.get(option)?.clone()]),
            None => Some(settled.lines.clone()).filter(|lines| !lines.is_empty()),
        });
        lines.map(Form::of)
    }
}

impl SettledPrompt {
    fn is_about(&self, prompt: &str) -> bool {
        prompt.to_lowercase().contains(&self.asks.to_lowercase())
    }

    fn check(&self, dialogue: &Dialogue) -> std::result::Result<(), Fault> {
        let at = intention::find("input", &self.asks, dialogue.inputs.iter().map(|input| &input.name))?;
        let input = &dialogue.inputs[at];
        for option in self.keys.keys() {
            intention::find("option", option, input.options.iter().map(|option| &option.name))?;
        }
        if self.lines.is_empty() {
            return Ok(());
        }
        if input.fields.is_empty() {
            return Err((format!("`{}` is a menu, and takes no `type`", self.asks), "give `keys` instead".into()));
        }
        let holes: Vec<&str> = self.lines.iter().flat_map(|line| notation::holes(line)).collect();
        let has_square = input.square().is_some_and(|square| square.row.is_some());
        let whole = has_square && holes.iter().any(|hole| notation::WHOLE.contains(hole));
        match input.fields.iter().map(|field| &field.name).find(|field| !whole && !holes.contains(&field.as_str())) {
            Some(hole) => {
                Err((format!("`type` for `{}` lacks {{{hole}}}", self.asks), "put it where its value goes".into()))
            }
            None => Ok(()),
        }
    }
}
