//! Plays a case that means "all input, then end of input, and all output".
//!
//! A short input is typed, so that prompts can be told from answers. A long one is a file on standard input, and only
//! its first lines are typed, in a run of their own, to learn the prompts.

use super::{Choice, Player, ScriptPlayer, Stage};
use crate::frames::prompts;
use crate::model::assignment::Case;
use crate::model::transcript::{DialectNote, Ending, Input, Transcript, Turn};
use crate::support::error::Result;
use crate::support::files::File;

/// A line with more words than this is typed whole, and not word by word.
const MOST_WORDS: usize = 10;
const INPUT: &str = ".input";
/// The most lines, and the most bytes, of a long input that are typed to learn the prompts.
const SAMPLE: (usize, usize) = (4, 4000);

/// Types the script. If the program prompts, a short line is typed word by word, so that the program waits after each
/// prompt and the prompt can be recognised.
struct Typist<'a> {
    case: &'a Case,
    /// The last line has no Enter.
    is_open: bool,
    /// What is left of the line under way.
    rest: &'a str,
}

impl Player for Typist<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let (script, mut step) = (&self.case.script, turns.last().map_or(0, |turn| turn.step));
        if self.rest.is_empty() {
            step += 1;
            let Some(line) = script.get(step - 1) else {
                let ends = step == script.len() + 1 && self.case.settings.end_input == Some(true);
                return Ok(ends.then_some(Choice { input: Input::End, step, rule: None }));
            };
            self.rest = line;
        }
        let by_words = turns.first().is_some_and(|first| !first.output.is_empty())
            && script[step - 1].split(' ').count() <= MOST_WORDS;
        let word = self.rest.find(' ').filter(|_| by_words).map(|blank| blank + 1);
        let piece;
        (piece, self.rest) = self.rest.split_at(word.unwrap_or(self.rest.len()));
        Ok(Some(Choice { input: Input::Line(piece.into()), step, rule: None }))
    }

    fn presses_enter(&self, step: usize) -> bool {
        self.rest.is_empty() && !(self.is_open && step == self.case.script.len())
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        let (mut turns, mut pieces) =
            (Vec::<Turn>::new(), std::mem::take(&mut transcript.turns).into_iter().peekable());
        while let Some(mut turn) = pieces.next() {
            while let Some(next) = pieces.next_if(|next| next.step == turn.step) {
                // A prompt for the line's next word joins those before the line.
                if let Some(before) = turns.last_mut().filter(|_| prompts::is_prompt(&turn.output)) {
                    before.output.append(&mut turn.output);
                }
                turn.output.extend(next.output);
                turn.errors.extend(next.errors);
            }
            let line = turn.step.checked_sub(1).and_then(|at| self.case.script.get(at));
            turns.push(Turn { input: line.cloned().map(Input::Line).or(turn.input), ..turn });
        }
        transcript.unread = self.case.script.len().saturating_sub(turns.last().map_or(0, |turn| turn.step));
        transcript.turns = turns;
        Ok(())
    }
}

pub fn play(stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
    let Some(input) = &case.long_input else { return typed(stage, case) };
    let head = String::from_utf8_lossy(&input.bytes[..input.bytes.len().min(SAMPLE.1)]);
    let script =
        head.split_inclusive('\n').take(SAMPLE.0).filter_map(|line| Some(line.strip_suffix('\n')?.into())).collect();
    let mut sample = Case { script, open_end: false, ..case.clone() };
    sample.settings.end_input = Some(false);
    let sampled = typed(stage, &sample)?;

    let mut poured = Case { script: Vec::new(), ..case.clone() };
    poured.files.insert(INPUT.into(), File::clone(input));
    (poured.settings.pipes, poured.settings.end_input) = (Some(true), Some(false));
    let program = &stage.program.reading_from(INPUT);
    let mut run =
        Stage { program, fork_servers: None, ..*stage }.play(&poured, &mut ScriptPlayer::new(&poured, &[]))?;
    let mut asked: Vec<String> = prompts::of(&sampled).map(|prompt| prompt.trim().to_owned()).collect();
    asked.sort();
    asked.dedup();
    (run.dialect, run.inexact) = (asked.into_iter().map(DialectNote::Prompt).collect(), false);
    Ok(in_shape(run, &poured))
}

fn typed(stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
    let is_open = case.open_end && !stage.program.needs_last_enter();
    let mut typist = Typist { case, is_open, rest: "" };
    let mut run = stage.play(case, &mut typist)?;
    let waited = run.turns.len() - usize::from(run.ending != Ending::Waiting);
    for turn in &mut run.turns[..waited] {
        // At a terminal some programs ask on standard error, though they use standard output where that is redirected.
        let line = turn.errors.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        turn.output.extend(turn.errors.drain(line..));
    }
    Ok(if run.ending == Ending::Waiting { run } else { in_shape(run, case) })
}

/// Pads a run that ended early with the turns that it did not read, and moves its last output to the final turn. In a
/// `batch` case, unread input is no mistake.
pub fn in_shape(mut run: Transcript, case: &Case) -> Transcript {
    let last = run.turns.pop().unwrap_or_default();
    let rest = Transcript::of_output(&case.script, Vec::new()).turns.into_iter().skip(run.turns.len());
    run.turns.extend(rest);
    if let Some(end) = run.turns.last_mut() {
        *end = Turn { input: Some(Input::End), step: end.step, ..last };
    }
    Transcript { unread: 0, ..run }
}
