//! Cuts a transcript into steps, and each step's output into frames: grids, messages, the prompt.
//!
//! The reference's frames are named by the assignment's patterns. A submission's are recognised by their likeness
//! to those, so that a reworded message is still the same message.

pub mod board;
pub mod dialogue;
mod grid;
mod memory;
pub mod numbers;
pub mod numeral;
mod phrases;
pub mod prompts;
pub mod screen;
mod symbols;
pub mod tokens;

pub use grid::{Cell, Found, Grid, Spot};
pub use memory::Memory;
pub use phrases::{Phrases, likeness};

use crate::model::assignment::{Assignment, Check, FrameRule, Limits, ReplyRule};
pub use crate::model::assignment::{PROMPT, QUESTION, TEXT};
use crate::model::transcript::{CallResult, Ending, Input, Transcript};

/// The frame that shows what a call gave.
pub const RESULT: &str = "result";

/// The most bytes of a step that are cut into frames, when the frames are used only for display.
const MOST_SHOWN: usize = 64 << 10;
/// The number of lines that are cut into frames for each kilobyte of the output limit. Without this bound, a flood of
/// short lines would fill memory with frames.
const LINES_OF_KILOBYTE: usize = 50;

/// One piece of a turn, as a person would see it on the screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub name: String,
    /// Blank lines are left out.
    pub lines: Vec<String>,
    pub grid: Option<Grid>,
    /// Which of the reference's phrases it is, or is nearest to.
    pub phrase: Option<usize>,
}

impl Frame {
    fn new(name: &str, lines: Vec<String>) -> Self {
        Self { name: name.to_owned(), lines, grid: None, phrase: None }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }
}

/// All the turns that serve one line of the script.
#[derive(Debug, Clone, Default)]
pub struct Step {
    pub typed: Vec<String>,
    /// What was printed, with a line break wherever a line was typed in between.
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub result: Option<CallResult>,
    /// The program asked a question of its own here, and a rule replied.
    pub has_question: bool,
    /// The last line before each reply of a rule.
    questions: Vec<String>,
    pub frames: Vec<Frame>,
}

impl Step {
    /// Whether a rule replied to this line.
    pub fn is_question(&self, line: &str) -> bool {
        self.questions.iter().any(|question| question == line)
    }
}

/// The steps of a transcript, not yet cut. A step that took no turn is empty.
pub fn steps(transcript: &Transcript) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for turn in &transcript.turns {
        let continued = turn.step < steps.len();
        if !continued {
            steps.resize_with((turn.step + 1).min(steps.len() + 1000), Step::default);
        }
        let Some(step) = steps.last_mut() else { continue };
        if continued {
            if turn.rule.is_some() {
                step.questions.extend(screen::last_lines(&step.output).pop());
            }
            step.output.push(b'\n');
        }
        step.typed.extend(turn.input.as_ref().map(|input| match input {
            Input::Line(line) => line.clone(),
            Input::End => "(end of input)".into(),
        }));
        step.has_question |= turn.rule.is_some();
        step.output.extend(&turn.output);
        step.errors.extend(&turn.errors);
        step.result.clone_from(&turn.result);
    }
    steps
}

/// Cuts output by the rules of one assignment.
#[derive(Debug, Clone)]
pub struct Cutter {
    rules: Vec<FrameRule>,
    reply_rules: Vec<ReplyRule>,
    phrases: Phrases,
    /// Lines come from a script, so whatever a rule replies to is a question of the program's own.
    is_scripted: bool,
    /// Outputs are compared whole, so their frames serve only to be shown.
    only_shows: bool,
    /// The most lines of one run in which frames are sought.
    most_lines: usize,
}

impl Cutter {
    /// A cutter that knows the phrases of these transcripts of the reference.
    pub fn new<'a>(assignment: &Assignment, references: impl IntoIterator<Item = &'a Transcript>) -> Self {
        let mut cutter = Self {
            rules: assignment.frames.clone(),
            reply_rules: assignment.reply_rules.clone(),
            phrases: Phrases::default(),
            is_scripted: assignment.is_scripted(),
            only_shows: assignment.criteria().all(|(_, it)| matches!(it.check, Check::Output) || !it.check.is_played()),
            most_lines: LINES_OF_KILOBYTE * assignment.limits.output_kb.max(Limits::default().output_kb) as usize,
        };
        if cutter.rules.iter().any(|rule| rule.start.is_some()) {
            let mut phrases = Phrases::default();
            for step in references.into_iter().flat_map(|transcript| cutter.read(transcript)) {
                step.frames.iter().filter(|frame| frame.grid.is_none()).for_each(|frame| phrases.learn(frame));
            }
            cutter.phrases = phrases;
        }
        cutter
    }

    /// The steps of a transcript, with their frames.
    pub fn read(&self, transcript: &Transcript) -> Vec<Step> {
        self.read_with(transcript, None)
    }

    /// Like `read`, but takes the frames of an output from the cache `memory` if they are there.
    pub fn read_with(&self, transcript: &Transcript, memory: Option<&Memory>) -> Vec<Step> {
        let mut steps = steps(transcript);
        steps.iter_mut().filter(|_| self.only_shows).for_each(|step| step.output.truncate(MOST_SHOWN));
        let last = steps.len().saturating_sub(1);
        let exceeds = |count: fn(&Step) -> usize| steps.iter().map(count).sum::<usize>() > self.most_lines;
        let floods = exceeds(|step| step.output.len()) && exceeds(|step| screen::lines(&step.output).len());
        let share = if floods { self.most_lines / steps.len() } else { self.most_lines };
        for (number, step) in steps.iter_mut().enumerate() {
            let waits = step.result.is_none() && (number < last || transcript.ending == Ending::Waiting);
            let cut = || self.cut_ends(screen::lines(&step.output), waits, share);
            step.frames = match &transcript.layout {
                Some(layout) => self.cut_drawn(layout, &step.output, waits, number == 0),
                None => memory.filter(|_| !floods).map_or_else(cut, |memory| memory.frames(&step.output, waits, cut)),
            };
            let result = step.result.iter().map(|result| result.in_frame());
            step.frames.extend(result.map(|line| Frame::new(RESULT, vec![line])));
            if self.is_scripted && !step.questions.is_empty() {
                step.frames = std::mem::take(&mut step.frames)
                    .into_iter()
                    .flat_map(|frame| split_questions(frame, &step.questions))
                    .collect();
            }
        }
        if transcript.layout.is_some() {
            self.name_marks(&mut steps);
        }
        steps
    }

    /// The frames of some lines. If the program `waits` after them, the last is its prompt.
    pub fn cut(&self, lines: Vec<String>, waits: bool) -> Vec<Frame> {
        self.cut_ends(lines, waits, self.most_lines)
    }

    /// Cuts about `most` lines, the first and the last. Those in between stay one frame of plain text.
    fn cut_ends(&self, mut lines: Vec<String>, waits: bool, most: usize) -> Vec<Frame> {
        let half = most.div_ceil(2).max(1);
        if lines.len() <= 2 * half {
            return self.cut_whole(lines, waits);
        }
        let (last, first) = (lines.split_off(lines.len() - half), lines.drain(..half).collect());
        let mut frames = self.cut_whole(first, false);
        frames.push(Frame::new(TEXT, lines));
        frames.extend(self.cut_whole(last, waits));
        frames
    }

    fn cut_whole(&self, lines: Vec<String>, waits: bool) -> Vec<Frame> {
        let mut frames = Vec::new();
        let mut done = 0;
        let grids = grid::find_all(&self.rules, &lines);
        let mut rest = lines.into_iter();
        for (rule, Found { lines: range, grid }) in grids {
            let mut above = self.cut_text(rest.by_ref().take(range.start - done).collect(), false);
            self.name_heading(rule, &mut above);
            frames.append(&mut above);
            frames
                .push(Frame { grid: Some(grid), ..Frame::new(&rule.name, rest.by_ref().take(range.len()).collect()) });
            done = range.end;
        }
        frames.extend(self.cut_text(rest.collect(), waits));
        frames
    }

    /// Cuts the lines between two grids.
    fn cut_text(&self, lines: Vec<String>, ends_in_prompt: bool) -> Vec<Frame> {
        let mut frames = Vec::new();
        for frame in self.phrases.recognise(lines) {
            if frame.phrase.is_some() { frames.push(frame) } else { self.name_by_rules(frame.lines, &mut frames) }
        }
        if ends_in_prompt && frames.last().is_some_and(|frame| frame.name == TEXT) {
            split_off_last_line(&mut frames, PROMPT);
        }
        frames
    }

    fn name_by_rules(&self, lines: Vec<String>, frames: &mut Vec<Frame>) {
        let mut lines = lines.into_iter();
        while let Some(line) = lines.next() {
            let rule = self.rules.iter().find(|rule| rule.start.as_ref().is_some_and(|start| start.is_match(&line)));
            match (rule, frames.last_mut()) {
                (Some(rule), _) => {
                    let ends = |until: &crate::model::assignment::Pattern| {
                        std::iter::once(&line)
                            .chain(lines.as_slice().iter().take(100))
                            .position(|line| until.is_match(line))
                    };
                    let more = rule.until.as_ref().and_then(ends).unwrap_or(0);
                    frames
                        .push(Frame::new(&rule.name, std::iter::once(line).chain(lines.by_ref().take(more)).collect()));
                }
                _ if self.reply_rules.iter().any(|rule| rule.fits(&line)) => {
                    frames.push(Frame::new(QUESTION, vec![line]))
                }
                (None, Some(last)) if last.name == TEXT => last.lines.push(line),
                (None, _) => frames.push(Frame::new(TEXT, vec![line])),
            }
        }
    }

    /// Takes the unknown line just above a grid for its heading, if it has no other.
    fn name_heading(&self, grid: &FrameRule, above: &mut Vec<Frame>) {
        let heading = self.rules.iter().find(|rule| rule.above.as_deref() == Some(grid.name.as_str()));
        if let Some(heading) = heading
            && above.iter().all(|frame| heading.name != *frame.name)
            && above.last().is_some_and(|frame| frame.name == TEXT)
        {
            split_off_last_line(above, &heading.name);
        }
    }
}

/// Takes the questions that were answered out of a frame of plain text.
fn split_questions(frame: Frame, questions: &[String]) -> Vec<Frame> {
    if frame.name != TEXT {
        return vec![frame];
    }
    let runs = frame.lines.chunk_by(|a, b| !questions.contains(a) && !questions.contains(b));
    runs.map(|lines| Frame::new(if questions.contains(&lines[0]) { QUESTION } else { TEXT }, lines.to_vec())).collect()
}

fn split_off_last_line(frames: &mut Vec<Frame>, name: &str) {
    let line = frames.last_mut().and_then(|frame| frame.lines.pop());
    frames.pop_if(|frame| frame.lines.is_empty());
    frames.extend(line.map(|line| Frame::new(name, vec![line])));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::load::{self, Location};
    use crate::model::transcript::Turn;

    fn vexed() -> Assignment {
        load::assignment(Location::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/vexed").as_ref()))
            .unwrap()
    }

    #[test]
    fn what_is_remembered_is_what_would_be_cut() {
        let vexed = vexed();
        let (cutter, memory) = (Cutter::new(&vexed, []), Memory::default());
        for (ending, last) in [(Ending::Waiting, PROMPT), (Ending::Exited(0), TEXT)].repeat(2) {
            let run = Transcript::new(vec![Turn { output: "Score: 1\nMove: ".into(), ..Turn::default() }], ending);
            let frames = cutter.read_with(&run, Some(&memory)).remove(0).frames;
            assert_eq!((&frames, frames[1].name.as_str()), (&cutter.read(&run)[0].frames, last));
        }
    }

    #[test]
    fn only_the_ends_of_a_flood_are_cut_and_no_line_is_lost() {
        let vexed = vexed();
        let cutter = Cutter { most_lines: 4, ..Cutter::new(&vexed, []) };
        let names = |scores: usize| {
            let turn = Turn { output: ("Score: 1\n".repeat(scores) + "Move: ").into(), ..Turn::default() };
            let frames = cutter.read(&Transcript::new(vec![turn], Ending::Waiting)).remove(0).frames;
            frames.iter().map(|frame| format!("{} {}", frame.name, frame.lines.len())).collect::<Vec<_>>()
        };
        assert_eq!(names(3), ["score 1", "score 1", "score 1", "prompt 1"]);
        assert_eq!(names(99), ["score 1", "score 1", "text 96", "score 1", "prompt 1"]);
    }
}
