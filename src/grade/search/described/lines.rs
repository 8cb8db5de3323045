//! Generates random lines and files from the assignment's description of valid input, or else by varying the cases'
//! lines.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::frames::screen;
use crate::frames::tokens::{Kind, gist, tokens};
use crate::model::assignment::{Assignment, Name, ProbeSettings, Values};
use crate::model::snapshot::Snapshots;
use crate::model::transcript::{Ending, Input};
use crate::support::error::{Result, suggest};

/// A line that ended some case, such as `quit`, has the weight 1. Every other line of the cases has this weight.
const CONTINUING_WEIGHT: usize = 4;

/// A text with `{name}`s in it.
pub struct Template<'a> {
    /// One more than there are slots.
    texts: Vec<&'a str>,
    slots: Vec<&'a Values>,
}

impl<'a> Template<'a> {
    pub fn new(text: &'a Name, assignment: &'a Assignment) -> Result<Self> {
        let values = &assignment.probe.values;
        let (mut template, mut rest) = (Self { texts: Vec::new(), slots: Vec::new() }, text.as_str());
        while let Some((before, (name, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            let slot = values.get(name).filter(|values| values.count() > 0).ok_or_else(|| {
                let message = format!("[probe.values] has no values for `{name}`");
                assignment
                    .error_at(text, message)
                    .help(suggest(name, values.keys().map(String::as_str).filter(|known| *known != name)))
            })?;
            template.texts.push(before);
            template.slots.push(slot);
            rest = after;
        }
        template.texts.push(rest);
        Ok(template)
    }

    /// An index for each slot; the ends of a range come up more often than its middle.
    pub fn pick(&self, rng: &mut Rng) -> Vec<usize> {
        let pick = |slot: &&Values| match rng.u8(..20) {
            0 => 0,
            1 => slot.count() - 1,
            _ => rng.usize(..slot.count()),
        };
        self.slots.iter().map(pick).collect()
    }

    pub fn fill(&self, picks: &[usize]) -> String {
        let values = self.slots.iter().zip(picks).map(|(slot, pick)| slot.get(*pick)).chain([String::new()]);
        self.texts.iter().zip(values).fold(String::new(), |filled, (text, value)| filled + text + &value)
    }

    /// The inverse of `fill`: the picks that produce `rest`, which starts with the text before `slot`.
    fn picks_of(&self, rest: &str, slot: usize) -> Option<Vec<usize>> {
        let rest = rest.strip_prefix(self.texts[slot])?;
        let Some(values) = self.slots.get(slot) else { return rest.is_empty().then(Vec::new) };
        let index = |text: &str| match values {
            Values::Words(words) => words.iter().position(|word| word == text),
            Values::Range { from, .. } => {
                let index = text.parse::<i32>().ok().map(|number| i64::from(number) - i64::from(*from))?;
                usize::try_from(index).ok().filter(|index| *index < values.count())
            }
        };
        let mut splits = (0..=rest.len()).filter_map(|at| rest.split_at_checked(at));
        splits.find_map(|(value, rest)| Some([vec![index(value)?], self.picks_of(rest, slot + 1)?].concat()))
    }
}

pub struct LineGenerator<'a> {
    settings: &'a ProbeSettings,
    templates: Vec<Template<'a>>,
    /// The cases' lines, by the prompt at which they are typed. All of them stand under `None`.
    known: BTreeMap<Option<String>, Vec<String>>,
    /// Numbers in the cases' lines may be changed. An intention or a referee's line is left as it is.
    varies_numbers: bool,
}

impl<'a> LineGenerator<'a> {
    pub fn new(assignment: &'a Assignment, snapshots: &Snapshots) -> Result<Self> {
        let templates =
            assignment.probe.lines.iter().map(|line| Template::new(&line.text, assignment)).collect::<Result<_>>()?;
        let mut known: BTreeMap<Option<String>, BTreeSet<String>> = BTreeMap::new();
        known.entry(None).or_default().extend(assignment.cases.values().flat_map(|case| case.script.clone()));
        for turns in snapshots.values().flatten().flat_map(|transcript| transcript.turns.windows(2)) {
            if let (Some(Input::Line(line)), None) = (&turns[1].input, &turns[1].rule) {
                known.entry(Some(gist(&prompt(&turns[0].output)))).or_default().insert(line.clone());
            }
        }
        let ended = snapshots.values().flatten().filter(|run| run.ending != Ending::Waiting);
        let endings: BTreeSet<&String> = ended
            .filter_map(|run| if let Some(Input::Line(line)) = &run.turns.last()?.input { Some(line) } else { None })
            .collect();
        let weighed = |line: String| vec![line.clone(); if endings.contains(&line) { 1 } else { CONTINUING_WEIGHT }];
        let known =
            known.into_iter().map(|(prompt, lines)| (prompt, lines.into_iter().flat_map(weighed).collect())).collect();
        let varies_numbers = assignment.is_scripted();
        Ok(Self { settings: &assignment.probe, templates, known, varies_numbers })
    }

    /// A line to type at `prompt`, if one is known. Half of the time it is a recently accepted line with its values
    /// moved by one, such as `b4r` after `b3r`.
    pub fn draw(&self, prompt: Option<&str>, accepted_lines: &[String], rng: &mut Rng) -> Option<String> {
        let fits = |kind: &usize| {
            self.settings.lines[*kind].after.as_ref().zip(prompt).is_none_or(|(after, prompt)| after.is_match(prompt))
        };
        let weight = |kind: &usize| u32::from(self.settings.lines[*kind].weight.unwrap_or(1));
        let kinds = || (0..self.templates.len()).filter(fits);
        let total: u32 = kinds().map(|kind| weight(&kind)).sum();
        if total == 0 {
            return self.vary(prompt, rng);
        }
        let recent = &accepted_lines[accepted_lines.len().saturating_sub(3)..];
        let near = rng
            .choice(recent)
            .and_then(|line| self.matching_templates(line).next())
            .filter(|(kind, picks)| fits(kind) && picks.len() > 1 && rng.bool());
        let (kind, picks) = match near {
            Some((kind, picks)) => (kind, self.nudge(kind, &picks, rng)),
            None => {
                let mut left = rng.u32(..total);
                let kind = kinds().find(|kind| left.checked_sub(weight(kind)).map(|rest| left = rest).is_none())?;
                (kind, self.templates[kind].pick(rng))
            }
        };
        Some(self.templates[kind].fill(&picks))
    }

    /// A line that does not end the game. Every kind is equally likely, whatever its weight.
    pub fn any_kind(&self, rng: &mut Rng) -> Option<String> {
        let kinds: Vec<usize> = (0..self.templates.len()).filter(|kind| !self.settings.lines[*kind].last).collect();
        match rng.choice(kinds) {
            Some(kind) => Some(self.templates[kind].fill(&self.templates[kind].pick(rng))),
            None => self.vary(None, rng),
        }
    }

    /// Whether `line` may be typed at `prompt`: `[probe]` allows its kind there, or a case types the same line there,
    /// perhaps with other numbers.
    pub fn fits_prompt(&self, prompt: &str, line: &str) -> bool {
        let fits =
            |(kind, _): (usize, _)| self.settings.lines[kind].after.as_ref().is_none_or(|it| it.is_match(prompt));
        let shape = |line: &str| {
            tokens(line).map(|token| if token.kind == Kind::Number { "0" } else { token.text }).collect::<String>()
        };
        let known = self.known.get(&Some(gist(prompt))).into_iter().flatten();
        self.matching_templates(line).any(fits) || known.into_iter().any(|known| shape(known) == shape(line))
    }

    /// Each kind of line that can give `line`, with the index of each of its values.
    fn matching_templates(&self, line: &str) -> impl Iterator<Item = (usize, Vec<usize>)> {
        self.templates.iter().enumerate().filter_map(move |(kind, template)| Some((kind, template.picks_of(line, 0)?)))
    }

    /// Whether this line is of a kind that `[probe]` marks as `last`.
    pub fn is_last(&self, line: &str) -> bool {
        self.matching_templates(line).any(|(kind, _)| self.settings.lines[kind].last)
    }

    fn nudge(&self, kind: usize, picks: &[usize], rng: &mut Rng) -> Vec<usize> {
        let nudge =
            |(slot, pick): (&&Values, &usize)| (pick + [0, 0, 1, slot.count() - 1][rng.usize(..4)]) % slot.count();
        self.templates[kind].slots.iter().zip(picks).map(nudge).collect()
    }

    /// A line that some case types at this prompt, perhaps with another number in it.
    fn vary(&self, prompt: Option<&str>, rng: &mut Rng) -> Option<String> {
        let lines = self.known.get(&prompt.map(gist)).or(self.known.get(&None))?;
        let mut text = rng.choice(lines)?.clone();
        let numbers: Vec<_> =
            tokens(&text).filter(|token| token.kind == Kind::Number).map(|token| token.start..token.end()).collect();
        if let Some(range) = rng.choice(numbers).filter(|_| self.varies_numbers && rng.bool()) {
            let signed = lines
                .iter()
                .any(|line| tokens(line).any(|token| token.kind == Kind::Number && token.text.starts_with('-')));
            text.replace_range(range.clone(), &other_number(&text[range], signed, rng));
        }
        Some(text)
    }
}

/// A number like `number`, with as many decimals. It is negative only if `signed`.
fn other_number(number: &str, signed: bool, rng: &mut Rng) -> String {
    let decimals = number.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let (value, unit) = (number.parse::<f64>().unwrap_or(0.0), 0.1_f64.powi(decimals as i32));
    let other = match rng.u8(..8) {
        0 => 0.0,
        1 => value + unit,
        2 => value - unit,
        3 => value * 10.0,
        4 => f64::from(rng.i32(-10..=10)),
        5 | 6 => (rng.f64() - 0.5) * 260.0,
        _ => (rng.f64() - 0.5) * 4000.0,
    };
    let other = (if signed { other } else { other.abs() } / unit).round() * unit + 0.0;
    format!("{other:.decimals$}")
}

/// The last line of a turn.
pub fn prompt(output: &[u8]) -> String {
    screen::last_lines(output).pop().unwrap_or_default()
}
