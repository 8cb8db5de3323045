//! The player for one run of a declared dialogue. It carries out a list of intentions, using the dialect where that has
//! a reply and guessing elsewhere.

mod moves;
mod replies;

use std::collections::BTreeSet;

use super::Declared;
use super::dialect::{Dialect, Met, Place, Role};
use super::guess::{self, Deviation, Form};
use super::notation;
use super::roles::{self, Situation};
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::{Cell, board, screen};
use crate::model::assignment::intention::{Intention, Reply};
use crate::model::transcript::{Input, Lost, Rule, Transcript, Turn};
use crate::play::dialogue::search::{Forks, Guess};
use crate::play::dialogue::{MOST_ASIDES, typed};
use crate::play::{Choice, Player};
use crate::support::error::Result;
use crate::support::escape::quote;

/// This many bytes of a program's first output are searched for hints at how it wants a square to be named.
const LONGEST_PAGE: usize = 4 << 10;

/// An intention of which some lines are still to be typed.
struct Open {
    lines: Vec<String>,
    typed: usize,
    /// The text of the prompts so far.
    asked: String,
    /// The program refused the previous intention after some of its lines, and may still have been waiting for the
    /// others.
    after_refusal: bool,
}

pub struct Driver<'a> {
    follower: &'a Declared<'a>,
    intentions: &'a [Intention],
    /// The dialect so far. Each guess that is made is added to it.
    pub dialect: Dialect,
    pub forks: Forks,
    /// The input that is expected after the last intention.
    pub finally: Option<usize>,
    /// Whether replies are known to work; see [`Situation::trusted`].
    pub trusted: bool,
    /// The input at which the run stopped.
    pub stopped_at: Option<usize>,
    next: usize,
    last: Option<&'a Intention>,
    open: Option<Open>,
    /// The last intention was given up before its last line.
    cut_short: bool,
    /// The menu at which an invalid key was typed last, and how many were.
    refused: (Prompt, usize),
    asides: usize,
    doubt: Option<Lost>,
    /// The prompt that is being answered.
    asked: Prompt,
    /// The grid that was shown last, and whether it has changed since the last intention was begun.
    standing: Option<Vec<Cell>>,
    moved: bool,
    /// What the program printed first, which may explain its notation.
    page: String,
    /// The names of the rules that were used for the first player, and not yet for the second.
    answered: BTreeSet<String>,
}

impl<'a> Driver<'a> {
    pub fn new(follower: &'a Declared<'a>, intentions: &'a [Intention], dialect: Dialect) -> Self {
        Self {
            follower,
            intentions,
            dialect,
            forks: Forks::default(),
            finally: None,
            trusted: true,
            stopped_at: None,
            next: 0,
            last: None,
            open: None,
            cut_short: false,
            refused: Default::default(),
            asides: 0,
            doubt: None,
            asked: Prompt::default(),
            standing: None,
            moved: false,
            page: String::new(),
            answered: BTreeSet::new(),
        }
    }

    /// Whether every intention was served.
    pub fn is_done(&self) -> bool {
        self.next == self.intentions.len() && self.open.is_none()
    }

    fn doubt(&mut self, reason: impl FnOnce() -> String) {
        self.doubt.get_or_insert_with(|| Lost::at(&self.asked.text(), reason()));
    }

    /// Takes one of the guesses. If the prompt's wording does not support it, a failure of this run may be the grader's
    /// fault, so the text from `unknown` is recorded as a doubt.
    fn decide<T: PartialEq>(&mut self, guesses: Vec<Guess<T>>, unknown: impl FnOnce() -> String) -> Option<Guess<T>> {
        let (_, guess) = self.forks.decide(guesses)?;
        if guess.blind {
            self.doubt(unknown);
        }
        Some(guess)
    }

    fn role(&mut self, prompt: &Prompt, wanted: Option<usize>) -> Option<Role> {
        let Declared { dialogue, settled, assignment, .. } = self.follower;
        let chosen = self.last.and_then(|last| match last.reply {
            Reply::Option(option) => Some((last.input, option)),
            _ => None,
        });
        let in_play = self.game_in_play().filter(|moves| wanted.is_none_or(|wanted| wanted == *moves));
        let place = Place { wanted, chosen, playing: in_play.is_some() };
        let mut told = roles::by_rule(&settled.reply_rules, prompt);
        told.extend(settled.input(dialogue, prompt, wanted).map(Role::Asks));
        let met = self.dialect.met(&prompt.signature, place).cloned();
        let unclear = || format!("it is not clear what it asks with {}", prompt.quoted());
        let guess = if let Some(moves) = in_play.filter(|_| told.is_empty()) {
            self.decide(self.roles_in_play(prompt, moves), unclear)?
        } else if told.is_empty() {
            let customs = self.follower.game.as_ref().filter(|_| self.dialect.on_board).map(|(_, customs)| customs);
            let (reply_rules, dialect, last) = (&assignment.reply_rules[..], &self.dialect, self.last);
            let mut roles =
                Situation { dialogue, reply_rules, customs, dialect, prompt, place, last, trusted: self.trusted }
                    .roles();
            // Make no blind guess after the last intention, since nothing would follow to show that it was wrong.
            roles.retain(|guess| !(self.is_done() && guess.blind && matches!(guess.value, Role::Asks(_))));
            self.decide(roles, unclear)?
        } else {
            Guess::worded(told.swap_remove(self.asides % told.len()), 0)
        };
        let after_values = self.last.is_some_and(|last| matches!(last.reply, Reply::Values(_)));
        let shaky = met.as_ref().is_some_and(|met| met.shaky)
            || (guess.blind && after_values && matches!(guess.value, Role::Aside { .. }));
        if shaky {
            self.doubt(unclear);
        }
        if met.is_none_or(|met| met.place != place) {
            let (signature, role) = (prompt.signature.clone(), guess.value.clone());
            self.dialect.prompts.push(Met { signature, place, role, shaky });
        }
        Some(guess.value)
    }

    fn aside(&mut self, prompt: &Prompt, name: &str, reply: String) -> Option<Choice> {
        self.asides += 1;
        if self.asides > MOST_ASIDES {
            self.doubt(|| format!("it keeps asking {}", prompt.quoted()));
            return None;
        }
        let reply = self.in_turn(name, reply);
        if self.dialect.prompts.iter().filter(|met| met.signature == prompt.signature).count() < 2 {
            self.dialect.note(format!("It asks {} of its own, and gets {}.", prompt.quoted(), typed(&reply)));
        }
        Some(self.choice(reply, Rule::Aside(name.into())))
    }

    fn choice(&self, line: String, rule: Rule) -> Choice {
        Choice { input: Input::Line(line), step: self.last.map_or(0, |last| last.step), rule: Some(rule) }
    }

    /// Types the first line of an intention.
    fn begin(&mut self, prompt: &Prompt, intention: &'a Intention) -> Option<Choice> {
        let at = intention.input;
        let asked_again = self.last.is_some_and(|last| last.reply == Reply::Invalid && last.input == at);
        let menu = if asked_again { self.refused.0.clone() } else { prompt.clone() };
        let (line, deviation) = match &intention.reply {
            Reply::Option(option) => {
                self.key(&menu, at, *option).map(|form| (form.lines[0].clone(), form.deviation))?
            }
            Reply::Invalid => {
                let keys = menu.invalid_keys(&self.key(&menu, at, 0)?.lines[0]);
                self.refused = (menu, self.refused.1 + 1);
                (keys.get((self.refused.1 - 1) % keys.len().max(1))?.clone(), None)
            }
            Reply::Values(values) => self.begin_values(prompt, at, values)?,
        };
        (self.next, self.last, self.asides, self.moved) = (self.next + 1, Some(intention), 0, false);
        Some(
            self.choice(
                line,
                Rule::Begins { name: intention.line.clone(), deviation: deviation.map(|it| it.to_string()) },
            ),
        )
    }

    fn begin_values(&mut self, prompt: &Prompt, at: usize, values: &[String]) -> Option<(String, Option<Deviation>)> {
        let input = &self.follower.dialogue.inputs[at];
        let offers = |label: &str| matches!(values, [value] if label.split_whitespace().any(|word| word == value));
        if let Some(entry) =
            prompt.entries.iter().find(|entry| entry.listed && offers(&entry.label)).filter(|_| !self.dialect.on_board)
        {
            return Some((entry.key.clone(), None));
        }
        let form = self.form(prompt, at)?;
        let lines = form.filled(input, values, self.board(at));
        // A program that refused a later value may ask for that one alone.
        let opens = self.dialect.prompts.iter().find(|met| met.role == Role::Asks(at));
        let alone = !prompt.signature.is_empty() && opens.is_some_and(|met| met.signature != prompt.signature);
        let is_later =
            |line: usize| self.dialect.later.get(&(at, line)).is_some_and(|it| it.contains(&prompt.signature));
        // In a game of marks, a later line is asked for alone only after a refusal.
        let resumes = |line: &usize| {
            alone && is_later(*line) && !(self.dialect.on_board && (self.moved || self.dialect.layout.is_none()))
        };
        let first = (1..lines.len()).find(resumes).unwrap_or(0);
        let line = lines.get(first)?.clone();
        if alone && !self.trusted && guess::mentions(input, &prompt.text()).is_empty() {
            self.doubt(|| format!("it is not clear what it asks with {}", prompt.quoted()));
        }
        let asked = format!("{} {}", prompt.lead, prompt.text());
        let after_refusal = std::mem::take(&mut self.cut_short);
        self.open = (first + 1 < lines.len()).then_some(Open { lines, typed: first + 1, asked, after_refusal });
        Some((line, form.deviation))
    }

    /// Types the next line of an open intention, unless the program has refused the last or needs no more.
    fn go_on(&mut self, prompt: &Prompt, shows_grid: bool) -> Option<Choice> {
        let (mut open, intention) = (self.open.take()?, self.last?);
        let Declared { dialogue, settled, assignment, .. } = self.follower;
        let (input, place) = (&dialogue.inputs[intention.input], (intention.input, open.typed));
        let own = roles::by_rule(settled.reply_rules.iter().chain(&assignment.reply_rules), prompt).into_iter().next();
        if let Some(Role::Aside { name, reply }) = own {
            self.open = (!shows_grid).then_some(open);
            return self.aside(prompt, &name, reply);
        }
        if !self
            .dialect
            .later
            .entry(place)
            .or_insert_with(|| [prompt.signature.clone()].into())
            .contains(&prompt.signature)
        {
            let line = self.dialect.forms.get(&place.0)?.lines.get(place.1)?;
            let named = guess::mentions(input, &prompt.text()).first().map(|&field| &input.fields[field].name);
            match named.is_some_and(|name| notation::holes(line).any(|hole| *name == *hole)) {
                true if !shows_grid => {}
                false if !shows_grid && std::mem::take(&mut open.after_refusal) => open.typed = 0,
                _ => {
                    self.cut_short = !shows_grid;
                    return None;
                }
            }
        }
        let line = open.lines[open.typed].clone();
        open.typed += 1;
        if !open.asked.contains(&prompt.text()) {
            open.asked += &format!(" {}", prompt.text());
        }
        if open.typed < open.lines.len() {
            self.open = Some(open);
        } else if !self.trusted && !input.fields.iter().all(|field| field.words.is_match(&open.asked)) {
            self.doubt(|| format!("no way was found to give it {} at {}", input.about, quote(open.asked.trim())));
        }
        Some(self.choice(line, Rule::Continues(intention.line.clone())))
    }

    fn serve(&mut self, prompt: &Prompt) -> Option<Choice> {
        loop {
            let intention = self.intentions.get(self.next);
            let asked = match self.role(prompt, intention.map(|intention| intention.input).or(self.finally))? {
                Role::Aside { name, reply } => return self.aside(prompt, &name, reply),
                Role::Asks(asked) => asked,
            };
            match intention {
                Some(next) if next.input == asked && next.reply == Reply::Invalid && prompt.is_open_ended() => {}
                Some(next) if next.input == asked => return self.begin(prompt, next),
                Some(next) if self.follower.dialogue.inputs[next.input].optional => {}
                _ => {
                    self.stopped_at = Some(asked);
                    return None;
                }
            }
            self.next += 1 + self.intentions[self.next + 1..].iter().take_while(|next| next.follows).count();
        }
    }
}

impl Player for Driver<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let (reader, output) = (&self.follower.reader, turns.last().map_or(&[][..], |turn| &turn.output));
        let (sentences, grid) = match self.follower.game.as_ref().filter(|_| self.dialect.on_board) {
            Some((game, _)) => {
                let grid = self.dialect.layout.as_ref().and_then(|layout| board::last(layout, game.shape, output));
                let marks =
                    |cells: &Option<Vec<Cell>>| board::marks(game.shape, cells.as_deref().unwrap_or_default()).count();
                self.moved |= marks(&grid) > marks(&self.standing);
                (reader.words(output), grid)
            }
            None => {
                let screen = reader.screen(output);
                (screen.sentences, screen.grid)
            }
        };
        if self.page.len() < LONGEST_PAGE && !self.dialect.forms.keys().any(|at| self.board(*at).is_some()) {
            self.page += &screen::lines(&output[output.len().saturating_sub(LONGEST_PAGE)..]).join("\n");
        }
        let (prompt, shows_grid) = (Prompt::read(&sentences), grid.is_some());
        self.asked.clone_from(&prompt);
        self.standing = grid.or(self.standing.take());
        let next = match self.game_in_play() {
            Some(moves) => self.go_on_with_move(&prompt, moves),
            None => self.go_on(&prompt, shows_grid),
        };
        Ok(next.or_else(|| self.serve(&prompt)))
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        transcript.lost = self.doubt.take();
        transcript.layout.clone_from(&self.dialect.layout);
        Ok(())
    }
}

fn but(form: &Form) -> String {
    form.deviation.map_or_else(String::new, |deviation| format!(", but {deviation}"))
}
