//! Writes scripts by playing the solution, so that each line fits the prompt before it.
//!
//! A script is run whole, with guesses for the prompts to come. It is cut at the first wrong guess and extended from
//! there. So hundreds of scripts are finished in a few rounds of runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;

use super::form::{Field, Form, Line, Slot};
use super::layout::Layout;
use super::prompts::Prompt;
use super::solution::{Drawn, Run, Solution};
use super::values::Values;
use super::wording;
use crate::model::assignment::Case;
use crate::model::transcript::Ending;
use crate::support::error::Result;

/// The most lines of a script.
pub const MOST_LINES: usize = 40;
/// How many lines are added at once for the prompts that followed before, if each run is played like a case.
const GUESSED_LINES: usize = 6;
/// For further inputs, the last scripts are left unfinished once they are at most one in this many.
const FEW_SCRIPTS: usize = 10;
/// The index of the prompt that stands for the command line, where the solution reads one.
pub const COMMAND_LINE: usize = 0;

/// The input of one run.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Script {
    /// The first is the command line, if the solution reads one.
    pub lines: Vec<Line>,
    pub seed: Option<u64>,
    pub draws: Vec<String>,
    /// End of input follows the lines.
    pub ends: bool,
    /// No line break follows the last line, though one does in other scripts.
    pub is_open: bool,
}

/// A value of a script, by the index of its line and its index within that.
pub type Position = (usize, usize);

impl Script {
    pub fn value(&self, (line, index): Position) -> &str {
        &self.lines[line].values[index]
    }

    /// The same script with one other value.
    pub fn with(&self, (line, index): Position, value: impl Into<String>) -> Self {
        let mut script = self.clone();
        script.lines[line].values[index] = value.into();
        script
    }
}

/// A script, and what the solution did with it.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub script: Script,
    pub run: Arc<Run>,
    /// The solution ended, or it has no end and was left between two rounds.
    pub is_complete: bool,
}

/// A script that is being written.
struct Draft {
    script: Script,
    /// Lines that were cut from the script because they did not fit their prompt. Each is typed again when its prompt
    /// appears.
    spare: Vec<Line>,
    /// If the solution has no end, the script stops at the first round that starts after this many lines.
    length: usize,
    run: Option<Arc<Run>>,
}

pub struct Writer<'a> {
    pub solution: Solution<'a>,
    /// The search is for cases, and not for the further inputs that `grade` waits for.
    pub is_for_cases: bool,
    /// The case whose files and settings all scripts have.
    pub base: Case,
    pub prompts: Vec<Prompt>,
    pub forms: Vec<Form>,
    /// No input line makes the solution end.
    pub is_endless: bool,
    /// How often each prompt has followed a prompt, or a choice or a sentinel at it.
    successors: BTreeMap<(usize, Option<String>), BTreeMap<usize, usize>>,
    pub layout: Layout,
    /// The pairs of fields of which the first must not have the larger number.
    pub reversed_pairs: BTreeSet<(Slot, Slot)>,
    /// The numbers that are sure to be within the range of the solution's secret, in a game of guessing.
    pub secrets: Option<RangeInclusive<i64>>,
    pub rng: Rng,
}

impl<'a> Writer<'a> {
    pub fn new(solution: Solution<'a>, base: Case, is_for_cases: bool) -> Self {
        let (prompts, forms, successors, layout, secrets) = Default::default();
        let mut writer = Self {
            solution,
            is_for_cases,
            base,
            prompts,
            forms,
            is_endless: false,
            successors,
            layout,
            reversed_pairs: BTreeSet::new(),
            secrets,
            rng: Rng::with_seed(1),
        };
        if writer.has_command_line() {
            writer.add_command_line();
        }
        writer
    }

    pub fn has_command_line(&self) -> bool {
        self.solution.facts.reads_arguments
    }

    /// Chooses a budget: `quick` if runs are cheap trials, and `slow` if each run is played like a case. A solution
    /// that reads arguments needs a process for each command line, which is nearly as slow. One that reads all its input at
    /// once needs six trials for each run, which only `init` has the time for.
    pub fn effort(&self, quick: usize, slow: usize) -> usize {
        let is_costly = self.has_command_line() || self.solution.facts.reads_everything() && !self.is_for_cases;
        match (self.solution.is_quick(), is_costly) {
            (true, false) => quick,
            (true, true) => quick.min(slow * 3 / 2),
            (false, _) => slow,
        }
    }

    pub fn field(&self, (form, index): Slot) -> &Field {
        &self.forms[form].fields[index]
    }

    pub fn takes_characters(&self, prompt: usize) -> bool {
        *self.field((self.prompts[prompt].forms[0], 0)) == Field::Characters
    }

    pub fn prompt_of(&self, line: &Line) -> &Prompt {
        &self.prompts[self.forms[line.form].prompt]
    }

    /// Each value of a script, with its field. A sentinel has none.
    pub fn positions(&self, script: &Script) -> Vec<(Position, Slot)> {
        let lines = script.lines.iter().enumerate().filter(|(_, line)| !self.is_sentinel(line));
        let of_line = |(at, line): (usize, &Line)| {
            let (form, last) = (line.form, self.forms[line.form].fields.len() - 1);
            (0..line.values.len()).map(move |index| ((at, index), (form, index.min(last))))
        };
        lines.flat_map(of_line).collect()
    }

    /// The case that types a script.
    pub fn case(&self, script: &Script) -> Case {
        let mut case = Case { draws: script.draws.clone(), ..self.base.clone() };
        let mut lines = script.lines.iter();
        if self.has_command_line() {
            let words = |line: &Line| match self.forms[line.form].separator.as_str() {
                " " => line.values.iter().filter(|value| !value.is_empty()).cloned().collect(),
                separator => vec![line.values.join(separator)],
            };
            case.settings.args = lines.next().map(words);
        }
        case.script = lines.map(|line| line.values.join(&self.forms[line.form].separator)).collect();
        case.settings.seed = script.seed.or(case.settings.seed);
        case.settings.end_input = Some(script.ends);
        if script.is_open {
            (case.open_end, case.settings.batch) = (true, Some(true));
        }
        case
    }

    /// Runs scripts as they stand.
    pub fn run(&mut self, scripts: &[Script]) -> Result<Vec<Arc<Run>>> {
        let cases: Vec<Case> = scripts.iter().map(|script| self.case(script)).collect();
        self.solution.run(&cases)
    }

    /// An empty script, with random numbers of its own if the solution draws any.
    pub fn fresh(&mut self) -> Script {
        if !self.solution.draws() {
            return Script::default();
        }
        // Supply small values for `rand()`. Its own have ten digits, which would make a case hard to read.
        let count = if self.solution.draws_raw_numbers() { 2 * MOST_LINES } else { 0 };
        let outcomes = self.solution.facts.outcomes_of_a_draw.map_or(100, |outcomes| outcomes.max(10));
        let draws = (0..count).map(|_| self.rng.i64(0..outcomes).to_string()).collect();
        Script { seed: Some(self.rng.u64(1..1000)), draws, ..Script::default() }
    }

    /// Finishes `count` new scripts.
    pub fn random(&mut self, count: usize) -> Result<Vec<Attempt>> {
        let scripts = self.fresh_scripts(count);
        self.finish(scripts)
    }

    pub fn fresh_scripts(&mut self, count: usize) -> Vec<Script> {
        (0..count).map(|_| self.fresh()).collect()
    }

    /// Completes each of the partial scripts `wishes`, keeping as many of their lines as still fit the solution's
    /// prompts.
    pub fn finish(&mut self, wishes: Vec<Script>) -> Result<Vec<Attempt>> {
        let mut drafts: Vec<Draft> = wishes.into_iter().map(|script| self.draft(script)).collect();
        let mut open: Vec<usize> = (0..drafts.len()).collect();
        // Each round settles at least one more line of a draft, unless the solution is not deterministic.
        for round in 0..=2 * MOST_LINES {
            // Each round starts a process, however few scripts are left.
            if !self.is_for_cases && round > 0 && open.len() * FEW_SCRIPTS <= drafts.len() {
                break;
            }
            let runs = self.run(&open.iter().map(|&at| drafts[at].script.clone()).collect::<Vec<_>>())?;
            let mut runs = runs.into_iter();
            open.retain(|&at| runs.next().is_some_and(|run| self.advance(&mut drafts[at], run)));
        }
        let attempt = |(at, Draft { script, run, .. })| {
            let run: Arc<Run> = run?;
            let is_over = run.ending != Ending::Waiting || self.is_endless && Script::has_room(&script);
            Some(Attempt { is_complete: is_over && !run.has_crashed() && !open.contains(&at), script, run })
        };
        let mut attempts: Vec<Attempt> = drafts.into_iter().enumerate().filter_map(attempt).collect();
        if self.is_endless {
            self.offer_end_of_input(&mut attempts)?;
        }
        Ok(attempts)
    }

    fn draft(&mut self, mut script: Script) -> Draft {
        let length = if script.lines.is_empty() { self.rng.usize(1..=4) } else { script.lines.len() };
        script.ends = false;
        if self.has_command_line() && script.lines.is_empty() {
            let line = self.draw_line(COMMAND_LINE, &script, &Drawn::default());
            script.lines.push(line);
        }
        let mut draft = Draft { script, spare: Vec::new(), length, run: None };
        // Guessing before the first run saves a round. A solution with no end would read the guesses that it does not need.
        let can_guess = self.solution.is_quick() && !self.solution.facts.reads_everything() && !self.is_endless;
        if let Some(prompt) = self.likely_prompt_after(&draft.script).filter(|_| can_guess) {
            self.go_on(&mut draft, prompt, &Drawn::default());
        }
        draft
    }

    /// A solution that reads until its input ends prints its results only then.
    fn offer_end_of_input(&mut self, attempts: &mut [Attempt]) -> Result<()> {
        let waiting: Vec<&mut Attempt> = attempts.iter_mut().filter(|it| it.run.ending == Ending::Waiting).collect();
        let ended: Vec<Script> = waiting.iter().map(|it| Script { ends: true, ..it.script.clone() }).collect();
        for (attempt, run) in waiting.into_iter().zip(self.run(&ended)?) {
            if run.ending == Ending::Exited(0) {
                (attempt.script.ends, attempt.run) = (true, run);
            }
        }
        Ok(())
    }

    /// Takes the run of a draft, and returns whether the draft must be run again.
    fn advance(&mut self, draft: &mut Draft, run: Arc<Run>) -> bool {
        let asked = self.asked(&run);
        let lines = &mut draft.script.lines;
        let fitting = lines.iter().zip(&asked).take_while(|(line, at)| self.forms[line.form].prompt == **at).count();
        for (line, next) in lines[..fitting].iter().zip(asked.iter().skip(1)) {
            *self.successors.entry(self.turning(line)).or_default().entry(*next).or_default() += 1;
        }
        let has_guessed_wrong = fitting < lines.len();
        draft.spare.splice(0..0, lines.split_off(fitting));
        for (at, &prompt) in asked.iter().enumerate().take(fitting + 1) {
            let before = || Script { lines: draft.script.lines[..at].to_vec(), ..draft.script.clone() };
            self.prompts[prompt].reached_by.get_or_insert_with(before);
        }
        draft.run = Some(Arc::clone(&run));
        let Some(&prompt) = asked.get(fitting) else { return false };
        // A solution that reads characters up to the end of input may have been meant for one line only.
        let reads_on = fitting > 0 && self.takes_characters(prompt);
        let is_round_over = reads_on || fitting >= draft.length && starts_round(&asked[..=fitting]);
        if !draft.script.has_room() || self.is_endless && is_round_over {
            return has_guessed_wrong;
        }
        self.go_on(draft, prompt, &run.drawn);
        true
    }

    /// Adds a line for `prompt` to a draft, and lines for the prompts that are likely to follow.
    fn go_on(&mut self, draft: &mut Draft, prompt: usize, drawn: &Drawn) {
        let count = if self.solution.facts.reads_everything() || self.is_endless && self.takes_characters(prompt) {
            1
        } else if self.is_endless {
            draft.length.saturating_sub(draft.script.lines.len()).max(1)
        } else {
            self.effort(MOST_LINES, GUESSED_LINES)
        };
        let mut next = Some(prompt);
        for _ in 0..count {
            let Some(prompt) = next.filter(|_| draft.script.has_room()) else { break };
            match draft.spare.iter().position(|line| self.forms[line.form].prompt == prompt) {
                Some(at) => draft.script.lines.push(draft.spare.remove(at)),
                None => {
                    let line = self.draw_line(prompt, &draft.script, drawn);
                    self.append(&mut draft.script, line);
                }
            }
            next = self.likely_prompt_after(&draft.script);
        }
    }

    /// The prompt that has most often followed the last line of a script.
    fn likely_prompt_after(&self, script: &Script) -> Option<usize> {
        let Some(last) = script.lines.last() else { return (!self.prompts.is_empty()).then_some(0) };
        self.successors.get(&self.turning(last))?.iter().max_by_key(|(_, count)| **count).map(|(prompt, _)| *prompt)
    }

    /// The part of a line that is likely to decide the next prompt: its own prompt, and its value if that is a choice
    /// or a sentinel.
    fn turning(&self, line: &Line) -> (usize, Option<String>) {
        let form = &self.forms[line.form];
        let decides = matches!(form.fields[0], Field::Choice(_)) || self.is_sentinel(line);
        (form.prompt, line.values.first().filter(|_| decides).cloned())
    }

    /// Notes what a case of the assignment types at each prompt. Returns those prompts and lines.
    pub fn take_examples(&mut self, case: &Case, run: &Run) -> (Vec<usize>, Vec<String>) {
        let arguments = self.has_command_line().then(|| case.settings.args.clone().unwrap_or_default().join(" "));
        let (asked, lines) = (self.asked(run), Vec::from_iter(arguments.into_iter().chain(case.script.clone())));
        for pair in asked.windows(2) {
            *self.successors.entry((pair[0], None)).or_default().entry(pair[1]).or_default() += 1;
        }
        if !self.is_refused(run) {
            asked.iter().zip(&lines).for_each(|(prompt, line)| self.prompts[*prompt].examples.push(line.clone()));
        }
        (asked, lines)
    }

    /// A line for `prompt`, to follow `script`, in whose run the solution has drawn `drawn`.
    fn draw_line(&mut self, prompt: usize, script: &Script, drawn: &Drawn) -> Line {
        let Prompt { forms, undecided, sentinels, .. } = &self.prompts[prompt];
        let earlier: Vec<&Line> = script.lines.iter().filter(|line| self.forms[line.form].prompt == prompt).collect();
        // A loop ends soon, and seldom before its first round.
        let odds = if earlier.is_empty() { 8 } else { 3 };
        if let Some(sentinel) = self.rng.choice(sentinels).filter(|_| self.rng.u8(..odds) == 0) {
            return sentinel.clone();
        }
        let on_trial = earlier.first().filter(|_| !undecided.is_empty()).map(|line| line.form);
        let form = on_trial.unwrap_or_else(|| forms[if self.rng.bool() { 0 } else { self.rng.usize(..forms.len()) }]);
        self.draw_form(form, script, drawn)
    }

    /// A copy of a form. If the solution compares its values, the copy's numbers may take the usual range of another
    /// field. For example, grade limits from 2 to 9 would always be below a `Score:` from 35 to 99, so most branches
    /// would never run. A count keeps its own range.
    fn on_common_scale(&mut self, form: usize) -> Form {
        let usual = |field: &Field| if let Field::Number(number) = field { number.usual.clone() } else { None };
        let mut form = self.forms[form].clone();
        let is_count = wording::asks_for_count(&self.prompts[form.prompt].text);
        let others = if self.solution.facts.compares_values && !is_count { &self.forms[..] } else { &[] };
        let Some(of_other) = others.iter().flat_map(|form| &form.fields).find_map(usual) else { return form };
        for field in &mut form.fields {
            if let Field::Number(number) = field
                && number.range().is_none()
                && self.rng.bool()
            {
                number.usual = Some(of_other.clone());
            }
        }
        form
    }

    pub fn draw_form(&mut self, form: usize, script: &Script, drawn: &Drawn) -> Line {
        let scaled = self.on_common_scale(form);
        let Form { prompt, fields, is_list, .. } = &scaled;
        let paired = script.lines.iter().find(|line| self.solution.facts.pairs_items && self.forms[line.form].is_list);
        let count = match paired {
            _ if !is_list => fields.len(),
            Some(list) => list.values.len(),
            None => self.rng.usize(1..=5),
        };
        let mut typed: Vec<String> = script.lines.iter().flat_map(|line| line.values.clone()).collect();
        let start = typed.len();
        let mut values = Values { facts: &self.solution.facts, rng: &mut self.rng };
        for index in (0..count).map(|index| index.min(fields.len() - 1)) {
            let value = values.draw(&scaled, index, &self.prompts[*prompt], &typed, drawn);
            typed.push(value);
        }
        Line { form, values: typed.split_off(start) }
    }
}

/// Whether the last of the prompts that were `asked` starts a round: it was asked before, and no prompt that came before
/// its first time has come again since.
fn starts_round(asked: &[usize]) -> bool {
    let Some((last, before)) = asked.split_last() else { return false };
    let first = before.iter().position(|prompt| prompt == last);
    let previous = before.iter().rposition(|prompt| prompt == last);
    first
        .zip(previous)
        .is_some_and(|(first, previous)| before[previous..].iter().all(|it| !before[..first].contains(it)))
}

impl Script {
    fn has_room(&self) -> bool {
        self.lines.len() < MOST_LINES
    }
}
