//! The first stage: a transcript as lines of text, each with its step, with prompts and the report of a crash set apart.

use std::collections::HashMap;

use super::lexicon::{self, Class, fold};
use super::template::{Value, Word};
use crate::compare::crash;
use crate::frames::tokens::{Kind, tokens};
use crate::frames::{screen, steps};
use crate::model::assignment::{Case, Wildcard};
use crate::model::transcript::{Draw, Ending, Input, Transcript};

/// The most bytes of a case's file in which printed words are sought.
const MOST_GIVEN: usize = 64 << 10;
/// A student's run is read up to four times as many lines as the reference's, plus 20 for each step, plus this many.
/// The rest is ignored.
const SPARE_LINES: usize = 500;

/// One run of one case.
#[derive(Debug, Clone, Default)]
pub struct Run {
    pub case: String,
    pub lines: Vec<Line>,
    /// What was typed in each step. Step 0 holds the arguments.
    pub typed: Vec<String>,
    /// Each folded word and each mark of the input and the case's files, with the first step that has it.
    given: HashMap<String, usize>,
    /// The last step that the program took.
    pub last_step: usize,
    /// How many lines of the script were never read.
    pub unread: usize,
    /// It wanted more input when the script ended.
    pub waits: bool,
    /// How it died, as a phrase that follows "your program".
    pub crash: Option<String>,
    /// It died only when its input was ended, which the case does not ask for.
    pub dies_at_end_of_input: bool,
    /// It printed a zero byte, which a screen does not show.
    pub has_nul: bool,
    /// The random values that bear on its output.
    pub draws: Vec<Draw>,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub text: String,
    pub step: usize,
    pub is_prompt: bool,
    pub is_figure: bool,
    /// It goes with a prompt and not with what was typed before, as a menu or a greeting does.
    pub is_menu: bool,
    /// It stands before a prompt on that prompt's line, as `Total: 5.` does in `Total: 5. Next number:`.
    pub leads_prompt: bool,
    /// That prompt is a question of the program's own, whose words are free.
    pub is_free: bool,
    /// The next stage fills in the rest: what is computed, what is not, and a hash of the latter.
    pub values: Vec<Value>,
    pub words: Vec<Word>,
    pub shape: u64,
}

impl Line {
    pub fn has(&self, class: Class) -> bool {
        let is_not_valid = || self.words.iter().any(|word| word.text.starts_with("valid")) && self.has(Class::Negation);
        // `Not bad` and `No error` refuse nothing.
        let is_denied = |at: usize| {
            let before = at.checked_sub(1).map(|before| &self.words[before]);
            let is_next_to_it = |it: &Word| it.start + it.text.len() + 1 == self.words[at].start;
            class == Class::Refusal && before.is_some_and(|it| ["not", "no"].contains(&&*it.text) && is_next_to_it(it))
        };
        let has_word = self.words.iter().enumerate().any(|(at, word)| lexicon::is(class, &word.text) && !is_denied(at));
        has_word || (class == Class::Refusal && is_not_valid())
    }

    /// Whether it is printed because of what was typed.
    pub fn is_reply(&self) -> bool {
        !self.is_prompt && !self.is_menu
    }

    /// The line with a blank in place of each value.
    pub fn wording(&self) -> String {
        let starts = [0].into_iter().chain(self.values.iter().map(|value| value.range.end));
        let ends = self.values.iter().map(|value| value.range.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| self.text.get(start..end).unwrap_or("")).collect::<Vec<_>>().join(" ")
    }
}

impl Run {
    /// Reads a run. `expected` is the reference's, if this is a student's. What fits `masks` is wording.
    pub fn read(case: &Case, transcript: &Transcript, expected: Option<&Run>, masks: &[&Wildcard]) -> Self {
        let steps = steps(transcript);
        let arguments = case.settings.args.clone().unwrap_or_default().join(" ");
        let mut run = Self {
            case: case.name.clone(),
            typed: [arguments].into_iter().chain(case.script.clone()).collect(),
            last_step: steps.len().saturating_sub(1),
            unread: transcript.unread,
            waits: transcript.ending == Ending::Waiting,
            crash: crash::in_words(transcript),
            has_nul: steps.iter().any(|step| step.output.contains(&0)),
            draws: transcript.draws.0.iter().filter(|draw| !draw.is_idle).cloned().collect(),
            ..Self::default()
        };
        run.typed.resize(run.typed.len().max(steps.len()), String::new());
        let files = case.files.values().chain(&case.long_input).filter(|file| file.bytes.len() <= MOST_GIVEN);
        let texts: Vec<String> = files.map(|file| file.text()).collect();
        // A program that was followed may have got other lines than the script's, such as a name, and may repeat them.
        let followed = steps.iter().enumerate().flat_map(|(at, step)| step.typed.iter().map(move |line| (at, line)));
        let followed = followed.filter(|(at, _)| !transcript.dialect.is_empty() && *at <= case.script.len());
        for (step, text) in texts.iter().map(|text| (0, text)).chain(run.typed.iter().enumerate()).chain(followed) {
            for token in tokens(text).filter(|token| matches!(token.kind, Kind::Word | Kind::Mark)) {
                run.given.entry(fold(token.text)).or_insert(step);
            }
        }
        for (number, step) in steps.iter().enumerate() {
            let is_last = number == run.last_step;
            let output = if is_last { crash::before_report(&step.output) } else { &step.output };
            let masked = |text: String| masks.iter().fold(text, |text, mask| mask.mask(&text).into_owned());
            let mut lines: Vec<String> = screen::lines(output).into_iter().map(masked).collect();
            let mut free = Vec::new();
            lines.retain_mut(|line| {
                if !step.is_question(line) {
                    return true;
                }
                line.truncate(if number > 0 { statement_before_question(line).len() } else { 0 });
                free.push(line.clone());
                !line.is_empty()
            });
            if expected.is_some() && number > 0 && run.typed[number].trim().contains(' ') {
                part_prompts_from_figure(&mut lines, steps[number - 1].output.ends_with(b" "));
            }
            let (uncut, may_ask) = (lines.len(), !is_last || run.waits);
            let ends_in_statement = lines.last().is_some_and(|last| free.contains(last));
            let prompts = if may_ask && !ends_in_statement { split_prompt(&mut lines, output) } else { 0 };
            let (first_prompt, is_cut) = (lines.len() - prompts, lines.len() > uncut);
            run.lines.extend(lines.into_iter().enumerate().map(|(index, text)| Line {
                leads_prompt: is_cut && index + 1 == first_prompt,
                is_free: free.contains(&text),
                text: text.trim_end().to_owned(),
                step: number,
                is_prompt: index >= first_prompt,
                ..Line::default()
            }));
        }
        if let Some(expected) = expected {
            run.lines.truncate(4 * expected.lines.len() + 20 * steps.len() + SPARE_LINES);
            let ended_input = transcript.turns.last().is_some_and(|turn| turn.input == Some(Input::End));
            if ended_input && case.settings.end_input.is_none() {
                run.forgive_end_of_input(expected);
            }
        }
        run
    }

    /// Whether the input up to `step`, or a file of the case, has this folded word or mark.
    pub fn was_given(&self, token: &str, step: usize) -> bool {
        self.given.get(token).is_some_and(|first| *first <= step)
    }

    /// Forgives a program's reaction to an end of input that the case did not ask for. It was sent only so that a
    /// program which reads to the end would print its results. The reaction is dropped if the program was asking an
    /// extra question, or had already answered.
    fn forgive_end_of_input(&mut self, expected: &Run) {
        let end = self.last_step;
        let reads_to_end = expected.last_step >= end;
        let is_done_before = expected.lines.iter().all(|line| line.step < end);
        let asked = !reads_to_end && self.prompt(end - 1).is_some();
        let died = self.crash.is_some() && is_done_before;
        let had_answered = self.lines.iter().any(|line| line.step > 0 && line.step < end);
        let replies =
            |run: &Run| run.lines.iter().filter(|line| (1..end).contains(&line.step) && !line.is_prompt).count();
        let only_sums_up = reads_to_end && is_done_before && replies(self) >= replies(expected);
        if asked || only_sums_up || (died && (had_answered || reads_to_end)) {
            self.lines.retain(|line| line.step < end);
            (self.waits, self.dies_at_end_of_input, self.crash) = (asked, died && !asked, None);
            self.last_step = end - 1;
        }
    }

    /// The indexes of the lines that a step prints.
    pub fn in_step(&self, step: usize) -> std::ops::Range<usize> {
        self.lines.partition_point(|line| line.step < step)..self.lines.partition_point(|line| line.step <= step)
    }

    /// The prompt with which a step ends.
    pub fn prompt(&self, step: usize) -> Option<&Line> {
        self.lines[self.in_step(step)].last().filter(|line| line.is_prompt)
    }
}

/// Splits leftover prompts from the first row of a figure. When several values are typed on one line, the prompts for
/// the later ones end up on that row, as in `Width:   *`.
fn part_prompts_from_figure(lines: &mut Vec<String>, prompts_end_in_blank: bool) {
    let [first, second, ..] = &lines[..] else { return };
    let Some(end) = first.rfind([':', '>', '?']).filter(|end| first[..*end].contains(char::is_alphabetic)) else {
        return;
    };
    let row = &first[end + 1..];
    let row = row.strip_prefix(' ').filter(|_| prompts_end_in_blank).unwrap_or(row).to_owned();
    let is_drawn = |row: &str| !row.trim().is_empty() && !row.contains(char::is_alphanumeric);
    if is_drawn(&row) && is_drawn(second) {
        lines[0].truncate(end + 1);
        lines.insert(1, row);
    }
}

/// Whether a line reads like a request for input.
pub fn asks(line: &str) -> bool {
    let first = tokens(line).find(|token| token.kind == Kind::Word);
    line.trim_end().ends_with([':', '?', '>'])
        || first.is_some_and(|word| lexicon::is(Class::Request, &fold(word.text)))
}

/// What a line says before it asks: `A tie,` in `A tie, want to try again? (y/n)`.
fn statement_before_question(line: &str) -> &str {
    let asking = line.find('?').map_or(line, |mark| &line[..mark]).trim_end();
    let cut = [". ", "! ", ", "].iter().filter_map(|stop| asking.rfind(stop)).max();
    cut.map(|cut| &line[..=cut]).filter(|statement| !asks(statement)).unwrap_or_default()
}

/// How many of the last lines before a wait ask for input. In `Too low. Guess: `, the sentence gets a line of its own.
fn split_prompt(lines: &mut Vec<String>, output: &[u8]) -> usize {
    let Some(last) = lines.pop() else { return 0 };
    let is_open = screen::last_lines(&[output, b"\x01x"].concat()).last().is_some_and(|line| line.trim() != "x");
    let has_letters = last.contains(char::is_alphabetic);
    // A program that copies its input may stop in the middle of a line, too.
    let is_prompt = asks(&last) || (is_open && (has_letters || !last.contains(char::is_numeric)));
    let cut = [". ", "! ", ", "].iter().filter_map(|stop| last.trim_end().rfind(stop)).max();
    let cut = cut.filter(|cut| !(last[*cut..].starts_with(',') && last[*cut..].contains(" or ")));
    match cut.filter(|cut| is_prompt && !asks(&last[..*cut]) && asks(&last[cut + 2..])) {
        Some(cut) => lines.extend([last[..=cut].to_owned(), last[cut + 2..].to_owned()]),
        None => lines.push(last),
    }
    let asks_above = is_prompt && !has_letters && lines.len() > 1 && asks(&lines[lines.len() - 2]);
    usize::from(is_prompt) + usize::from(asks_above)
}
