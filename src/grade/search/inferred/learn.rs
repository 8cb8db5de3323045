//! Finds out what each prompt takes: the form of its line, the options of a choice, and the line that ends a loop.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::form::{Field, Form, Line, Slot};
use super::solution::{Drawn, Features, Run};
use super::wording;
use super::writer::{Attempt, Position, Script, Writer};
use crate::model::assignment::Case;
use crate::model::transcript::Ending;
use crate::support::error::Result;

/// How often new prompts are looked for behind those that are understood.
const MOST_PASSES: usize = 12;
/// The most prompts whose forms are tried out.
const MOST_PROMPTS: usize = 30;
/// How often scripts that all crash are corrected and run again.
const MOST_CORRECTIONS: usize = 6;

impl Writer<'_> {
    /// Learns the solution's prompts. Understanding one prompt lets scripts get past it to the next.
    ///
    /// Returns random attempts that fit what was learnt.
    pub fn learn(&mut self) -> Result<Vec<Attempt>> {
        let (mut scouts, mut is_settled) = (Vec::new(), false);
        for _ in 0..MOST_PASSES {
            scouts = self.scout()?;
            let mut has_learnt = self.find_sentinels(&scouts)?;
            for prompt in 0..self.prompts.len().min(MOST_PROMPTS) {
                has_learnt |= self.decide_form(prompt)?;
            }
            // Choices are told apart by scripts that get to their end, so all forms must be known by then.
            is_settled = !has_learnt && !self.find_choices(&scouts)?;
            if is_settled {
                break;
            }
        }
        self.forms.iter_mut().for_each(|form| form.tries_literals = false);
        self.is_endless = scouts.iter().all(|attempt| !attempt.is_complete);
        if self.takes_last_enter_for_data()? {
            (self.base.open_end, self.base.settings.batch) = (true, Some(true));
        }
        // The last scouts will do unless they ran on for lack of an end.
        if is_settled && !self.is_for_cases && !self.is_endless { Ok(scouts) } else { self.random(self.effort(80, 16)) }
    }

    /// Whether the solution was written for input with no final line break. For example, one that adds up `c - '0'`
    /// until the input ends would take the line break for a digit. If the assignment has cases, they decide this.
    fn takes_last_enter_for_data(&mut self) -> Result<bool> {
        let has_cases = self.prompts.iter().any(|prompt| !prompt.examples.is_empty());
        let reads_characters = (0..self.prompts.len()).any(|prompt| self.takes_characters(prompt));
        if !self.is_endless || !reads_characters || has_cases || self.solution.facts.text.contains("'\\n'") {
            return Ok(false);
        }
        let attempts = self.random(self.effort(24, 0))?;
        let open: Vec<Case> = attempts.iter().map(|it| Case { open_end: true, ..self.case(&it.script) }).collect();
        let runs = self.solution.run(&open)?;
        let differs = |(attempt, open): (&Attempt, &Arc<Run>)| attempt.run.output().trim() != open.output().trim();
        Ok(attempts.iter().zip(&runs).any(differs))
    }

    /// Random scripts. Some go on from a prompt that is hard to reach.
    fn scout(&mut self) -> Result<Vec<Attempt>> {
        let count = if self.is_for_cases { self.effort(24, 5) } else { self.effort(64, 12) };
        let mut starts = self.fresh_scripts(count);
        let later = self.prompts.iter().skip(1).take(MOST_PROMPTS).filter_map(|prompt| prompt.reached_by.as_ref());
        starts.extend(later.flat_map(|script| vec![script.clone(); self.effort(4, 1)]));
        let mut scouts = self.finish(starts)?;
        // Where several answers must all be right at once, chance seldom gets through. An exception such as
        // `KeyError: 'cat'` says which answer to change.
        for _ in 0..self.effort(MOST_CORRECTIONS, 0) {
            if !scouts.iter().all(|attempt| attempt.run.has_crashed()) {
                break;
            }
            let corrected = scouts.iter().map(|attempt| self.with_another_word(attempt)).collect();
            scouts = self.finish(corrected)?;
        }
        Ok(scouts)
    }

    /// The script of an attempt, with one of the solution's own words in place of the text that its exception quotes.
    fn with_another_word(&mut self, Attempt { script, run, .. }: &Attempt) -> Script {
        let is_blamed =
            |(at, slot): &(Position, Slot)| self.field(*slot).is_free_text() && run.blames(script.value(*at));
        let blamed = self.positions(script).into_iter().rfind(is_blamed);
        let word = blamed.and_then(|_| self.rng.choice(&self.solution.facts.words));
        blamed.zip(word).map_or_else(|| script.clone(), |((at, _), word)| script.with(at, &word.text))
    }

    /// Keeps the form that takes the solution furthest, and any other that reaches more of it. Returns whether there
    /// was anything to decide.
    fn decide_form(&mut self, prompt: usize) -> Result<bool> {
        let candidates = self.prompts[prompt].undecided.clone();
        let Some(start) = self.prompts[prompt].reached_by.clone().filter(|_| !candidates.is_empty()) else {
            return Ok(false);
        };
        let (samples, mut wishes) = (self.effort(8, 2), Vec::new());
        for &form in candidates.iter().flat_map(|form| std::iter::repeat_n(form, samples)) {
            let mut wish = start.clone();
            let line = self.draw_form(form, &start, &Drawn::default());
            self.append(&mut wish, line);
            wishes.push(wish);
        }
        let attempts = self.finish(wishes)?;
        let outcomes: Vec<Outcome> = attempts.chunks(samples).map(|tries| self.outcome(tries)).collect();
        let rank = |&at: &usize| (!outcomes[at].accepted.is_empty(), outcomes[at].reached.len(), outcomes[at].sound);
        // Of equal forms `max_by_key` takes the last, and the earliest is wanted.
        let best = (0..outcomes.len()).rev().max_by_key(rank).unwrap_or(0);
        let (mut kept, mut reached) = (vec![candidates[best]], outcomes[best].reached.clone());
        for (outcome, form) in outcomes.iter().zip(&candidates) {
            if !outcome.accepted.is_subset(&reached) {
                kept.push(*form);
                reached.extend(&outcome.reached);
            }
        }
        // A line that takes two, three and four numbers alike, and shows that it read them, takes a list.
        for form in &mut kept {
            let Form { fields, separator, .. } = &self.forms[*form];
            let longer = candidates.iter().zip(&outcomes).filter(|(other, outcome)| {
                let other = &self.forms[**other];
                let is_kin = other.has_only_numbers() && (other.separator == *separator || fields.len() == 1);
                is_kin && other.fields.len() > 1 && outcome.sound == samples
            });
            let longer: Vec<usize> = longer.map(|(other, _)| *other).collect();
            if self.forms[*form].has_only_numbers()
                && longer.len() >= 3
                && self.reads_last_value(&attempts, longer[2])?
            {
                *form = longer[0];
                self.forms[*form].fields.truncate(1);
                self.forms[*form].is_list = true;
            }
        }
        kept.dedup();
        (self.prompts[prompt].forms, self.prompts[prompt].undecided) = (kept, Vec::new());
        Ok(true)
    }

    fn outcome(&self, tries: &[Attempt]) -> Outcome {
        let is_sound = |attempt: &&Attempt| {
            !attempt.run.has_crashed() && !self.is_refused(&attempt.run) && attempt.run.is_readable()
        };
        let sound = || tries.iter().filter(is_sound);
        Outcome {
            reached: tries
                .iter()
                .filter(|it| !self.is_refused(&it.run))
                .flat_map(|it| &it.run.features)
                .copied()
                .collect(),
            accepted: sound().flat_map(|attempt| &attempt.run.features).copied().collect(),
            sound: sound().count(),
        }
    }

    /// Whether the solution said that some input is wrong, or asked for it again.
    pub fn is_refused(&self, run: &Run) -> bool {
        if run.has_asked_again() {
            return true;
        }
        let said = self.solution.facts.printed(&run.features);
        let before_input = if self.has_command_line() { "" } else { &run.outputs[0] };
        said.filter(|message| !before_input.contains(&message.text)).any(|message| wording::is_refusal(&message.text))
    }

    /// Whether the last value of a line of this form can change what the solution prints.
    fn reads_last_value(&mut self, attempts: &[Attempt], form: usize) -> Result<bool> {
        let last = (form, self.forms[form].fields.len() - 1);
        let Some((attempt, position)) = self.with_slot(attempts, last).next() else { return Ok(false) };
        let changed = ["1", "998"].map(|value| attempt.script.with(position, value));
        Ok(self.run(&changed)?.iter().any(|run| run.outputs != attempt.run.outputs))
    }

    /// The attempts that have a value in `slot`, each with the first such.
    pub fn with_slot<'t>(&self, attempts: &'t [Attempt], slot: Slot) -> std::vec::IntoIter<(&'t Attempt, Position)> {
        let first = |attempt: &'t Attempt| {
            Some((attempt, self.positions(&attempt.script).into_iter().find(|(_, other)| *other == slot)?.0))
        };
        attempts.iter().filter_map(first).collect::<Vec<_>>().into_iter()
    }

    /// Where scripts seldom end, looks for the lines that leave a loop. Returns whether it found any.
    fn find_sentinels(&mut self, scouts: &[Attempt]) -> Result<bool> {
        let endless: Vec<&Attempt> = scouts.iter().filter(|attempt| attempt.run.ending == Ending::Waiting).collect();
        if 2 * endless.len() < scouts.len() || self.solution.draws() {
            return Ok(false);
        }
        let (facts, mut tries) = (&self.solution.facts, Vec::new());
        let numbers = [0.0, -1.0].iter().chain(&facts.numbers).take(self.effort(12, 4)).map(f64::to_string);
        let words = facts.words.iter().take(self.effort(6, 2)).map(|word| word.text.clone());
        let values: Vec<String> = numbers.chain([String::new()]).chain(words).collect();
        let is_open = |at: &usize| self.prompts[*at].sentinels.is_empty() && !self.takes_characters(*at);
        for prompt in (0..self.prompts.len().min(MOST_PROMPTS)).filter(is_open) {
            let third_round = |attempt: &&Attempt| {
                let lines = attempt.script.lines.iter().enumerate();
                let rounds: Vec<usize> =
                    lines.filter(|it| self.forms[it.1.form].prompt == prompt).map(|it| it.0).collect();
                (rounds.len() > 5).then(|| (attempt.script.clone(), rounds[2]))
            };
            // Try each value in the third round of a loop that ran more than five rounds. A counted loop that was
            // merely too long for the script will not be ended by any of them.
            let Some((script, at)) = endless.iter().find_map(third_round) else { continue };
            for value in &values {
                let mut wish = script.clone();
                wish.lines.truncate(at + 1);
                wish.lines[at].values.fill(value.clone());
                wish.lines[at].values.dedup_by(|a, _| a.parse::<f64>().is_err());
                tries.push((prompt, at, wish));
            }
        }
        let attempts = self.finish(tries.iter().map(|(_, _, wish)| wish.clone()).collect())?;
        let mut has_found = false;
        for ((prompt, at, wish), attempt) in tries.into_iter().zip(attempts) {
            let mut later = attempt.script.lines.iter().skip(at + 1);
            let has_left = attempt.is_complete && later.all(|line| self.forms[line.form].prompt != prompt);
            // Where 0 and -1 both end it, as with `while n > 0`, the prompt may name either, and 0 is the plainer.
            if has_left && self.prompts[prompt].sentinels.is_empty() && attempt.run.is_readable() {
                self.prompts[prompt].sentinels.push(wish.lines[at].clone());
                has_found = true;
            }
        }
        Ok(has_found)
    }

    /// Turns a field of text into a choice if one of the solution's literals, typed there, changes the solution's path.
    ///
    /// `yes` is an option if it behaves differently from `qqq`. If `qyesq` does too, the solution is searching the
    /// text, and the field is not a choice. Returns whether any field had not been examined before.
    fn find_choices(&mut self, scouts: &[Attempt]) -> Result<bool> {
        let typed = scouts.iter().flat_map(|attempt| &attempt.script.lines).map(|line| line.form);
        let used: BTreeSet<usize> = typed.filter(|form| self.forms[*form].tries_literals).collect();
        used.iter().for_each(|form| self.forms[*form].tries_literals = false);
        let slots = used.iter().flat_map(|&form| (0..self.forms[form].fields.len()).map(move |index| (form, index)));
        let slots: Vec<Slot> = slots.filter(|slot| self.field(*slot).is_free_text()).collect();
        let mut tries: Vec<(Slot, String, &Attempt, Position)> = Vec::new();
        for &slot in &slots {
            let prompt = &self.prompts[self.forms[slot.0].prompt];
            for word in self.solution.facts.words_near(prompt.site, &prompt.text).take(self.effort(24, 6)) {
                let mut bases: Vec<_> = self.with_slot(scouts, slot).collect();
                bases.sort_by_key(|(it, position)| {
                    (it.run.has_crashed(), it.script.value(*position) != word, usize::MAX - it.run.features.len())
                });
                let mut seen = BTreeSet::new();
                bases.retain(|(attempt, _)| seen.insert(&attempt.run.features));
                let bases = bases.into_iter().take(self.effort(4, 1));
                tries.extend(bases.map(|(attempt, position)| (slot, word.to_owned(), attempt, position)));
            }
        }
        let mut found: BTreeMap<Slot, (Vec<String>, BTreeSet<String>)> = BTreeMap::new();
        for padding in ["", "q"] {
            let pair = |(_, word, attempt, position): &(Slot, String, &Attempt, Position)| {
                [word, &control(word)].map(|text| attempt.script.with(*position, format!("{padding}{text}{padding}")))
            };
            let runs = self.run(&tries.iter().flat_map(pair).collect::<Vec<_>>())?;
            let mut runs = runs.chunks(2);
            tries.retain(|(_, word, ..)| runs.next().is_some_and(|pair| differ(word, &pair[0], &pair[1])));
            for (slot, word, ..) in &tries {
                let (tested, searched) = found.entry(*slot).or_default();
                if !padding.is_empty() {
                    searched.insert(word.clone());
                } else if !tested.contains(word) {
                    tested.push(word.clone());
                }
            }
        }
        for ((form, index), (mut tested, searched)) in found {
            let all = tested.clone();
            // Of `answer in "Yy"`, the letters are the options.
            tested.retain(|word| word.len() == 1 || !word.chars().all(|c| all.contains(&c.to_string())));
            let prompt = &self.prompts[self.forms[form].prompt];
            let options = wording::options(&prompt.text, &prompt.keys(), &tested);
            let is_searched =
                2 * searched.len() >= all.len() || self.solution.draws() && all.len() < 2 && options.len() < 2;
            if is_searched {
                continue;
            }
            let at = self.forms[form].prompt;
            if self.ends_free_words(scouts, form, &options) {
                self.prompts[at].sentinels.push(Line { form, values: options });
            } else {
                self.forms[form].fields[index] = Field::Choice(options);
                self.drop_numbers_that_are_words(scouts, at)?;
            }
        }
        Ok(!slots.is_empty())
    }

    /// Whether the only one of `options` ends a list of any other words, as `done` does.
    fn ends_free_words(&self, scouts: &[Attempt], form: usize, options: &[String]) -> bool {
        let goes_on = |attempt: &Attempt| {
            let mut lines = attempt.script.lines.iter().filter(|line| self.is_same_list(form, line.form));
            let has_other_word = lines.any(|line| line.form == form && line.values != options);
            has_other_word && lines.next().is_some() && !self.is_refused(&attempt.run)
        };
        let Form { fields, prompt, .. } = &self.forms[form];
        options.len() == 1 && fields.len() == 1 && self.prompts[*prompt].forms == [form] && scouts.iter().any(goes_on)
    }

    /// Stops typing numbers at a prompt with options, if the solution treats a number there like any unknown word.
    fn drop_numbers_that_are_words(&mut self, scouts: &[Attempt], prompt: usize) -> Result<()> {
        let forms = self.prompts[prompt].forms.clone();
        for form in forms {
            let tried = self.with_slot(scouts, (form, 0)).find(|(attempt, _)| !attempt.run.has_crashed());
            let Some((attempt, at)) = tried.filter(|_| self.forms[form].has_only_numbers()) else { continue };
            let number = attempt.script.value(at);
            let with_word = self.run(&[attempt.script.with(at, control(number))])?;
            if !differ(number, &attempt.run, &with_word[0]) {
                self.prompts[prompt].forms.retain(|other| *other != form);
            }
        }
        Ok(())
    }

    /// The lines of a case, each in the form of its prompt, if all have one.
    pub fn parse(&self, asked: &[usize], lines: &[String]) -> Option<Vec<Line>> {
        let line = |(prompt, text): (&usize, &String)| {
            self.prompts[*prompt]
                .forms
                .iter()
                .find_map(|&form| Some(Line { form, values: self.forms[form].split(text)? }))
        };
        asked.iter().zip(lines).map(line).collect()
    }
}

/// A meaningless word as long as `word`, to serve as the control in an experiment.
fn control(word: &str) -> String {
    (if word.starts_with('q') { "z" } else { "q" }).repeat(word.chars().count())
}

/// Whether the solution treats `word` otherwise than its control, apart from echoing it.
fn differ(word: &str, with_word: &Run, with_control: &Run) -> bool {
    let (word, control) = (word.to_lowercase(), control(word));
    let way = |run: &Run| (run.ending, run.lines_read(), run.output().to_lowercase().replace(&control, &word));
    !with_word.has_crashed() && (with_word.features != with_control.features || way(with_word) != way(with_control))
}

/// What came of some tries of one form.
struct Outcome {
    /// The features reached by the tries that the solution did not refuse.
    reached: Features,
    /// The features reached by the tries that were not refused and did not crash. `sound` is the number of those tries.
    accepted: Features,
    sound: usize,
}
