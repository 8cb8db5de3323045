//! Plays a `.calls` case: each line is a turn, with what it printed and what it gave.
//!
//! The driver finds `.calls-plan` in its folder: the script's number and a letter for each line (`r` to run it), then
//! the lines. To `.calls-results` it appends `N began` and then `N done`, `N returned VALUE`, `N threw WHAT[\tPLACE]`,
//! `N missing NAME KNOWN…` or `N failed WHY`. Before a line it prints `\x1eN\x1e`, and after it `\x1e0\x1e`; those only
//! say whose the output is. When a line crashes or never ends, the case is run again without it.

use std::collections::BTreeMap;

use super::{Choice, Player, Stage};
use crate::build::{Caller, Language, not_found};
use crate::model::assignment::{Case, callee};
use crate::model::transcript::{CallResult, Ending, Input, Limit, Transcript, Turn};
use crate::support::error::Result;
use crate::support::escape::{self, quote};
use crate::support::files::File;

const PLAN: &str = ".calls-plan";
const RESULTS: &str = ".calls-results";
/// A function that has run out of time this often in one case is not called again in it.
const MOST_TIMEOUTS: usize = 2;

/// A player that sends end of input if a called function tries to read.
struct NoInput;

impl Player for NoInput {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        Ok((turns.len() == 1).then_some(Choice { input: Input::End, step: 1, rule: None }))
    }

    fn finish(&mut self, _: &mut Transcript) -> Result<()> {
        Ok(())
    }
}

pub fn play(stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
    let mut turns = vec![Turn::default()];
    let typed = |(line, step): (&String, _)| Turn { input: Some(Input::Line(line.clone())), step, ..Turn::default() };
    turns.extend(case.script.iter().zip(1..).map(typed));
    let mut transcript = Transcript::new(turns, Ending::Exited(0));
    let last_words = match stage.program.caller(case) {
        Some(caller) => run(&Stage { program: &caller.program, ..*stage }, case, caller, &mut transcript)?,
        None => format!("Functions can be called only in a {} source.", Language::any_of(|it| it.calling().is_some())),
    };
    for turn in &mut transcript.turns[1..] {
        turn.result.get_or_insert_with(|| CallResult::Failed(last_words.clone()));
    }
    Ok(transcript)
}

/// Runs the calls and fills in their turns. Returns the message for any turn that was never reached.
fn run(stage: &Stage<'_>, case: &Case, caller: &Caller, transcript: &mut Transcript) -> Result<String> {
    let mut left_out: BTreeMap<usize, CallResult> =
        caller.refused.iter().map(|(at, why)| (at + 1, CallResult::Failed(why.clone()))).collect();
    let mut timeouts = BTreeMap::new();
    loop {
        let mut run = stage.play(&planned(case, caller.number, &left_out), &mut NoInput)?;
        let written = run.files.remove(RESULTS);
        let results = read_results(&escape::bytes(written.as_deref().unwrap_or_default()), case);
        let broken = results.iter().find(|(step, result)| result.is_none() && !left_out.contains_key(step));
        if let Some((&step, _)) = broken {
            let (line, ending) = (&case.script[step - 1], run.ending);
            left_out.insert(step, broke(line, ending));
            if ending == Ending::Stopped(Limit::Wall) {
                transcript.ending = ending;
            }
            let count = timeouts.entry(callee(line)).or_insert(0);
            *count += usize::from(matches!(ending, Ending::Stopped(Limit::Cpu | Limit::Wall)));
            let is_hopeless = *count >= MOST_TIMEOUTS;
            for (other, step) in
                case.script.iter().zip(1..).skip(step).filter(|it| is_hopeless && callee(it.0) == callee(line))
            {
                let why = format!("{} was not tried, since calls like it ran out of time.", quote(other));
                left_out.entry(step).or_insert(CallResult::Failed(why));
            }
            continue;
        }
        let began = !results.is_empty();
        for (step, result) in results.into_iter().chain(left_out.into_iter().map(|(step, why)| (step, Some(why)))) {
            transcript.turns[step].result = result;
        }
        share_output(&run, case, transcript);
        transcript.files = run.files;
        return Ok(match (began, run.ending) {
            (true, _) | (_, Ending::Exited(0)) if written.is_some() => {
                "This was not reached, since an earlier line failed.".into()
            }
            (_, Ending::Exited(0)) => "The calls gave more than 4 MB of values in all.".into(),
            (_, ending) => {
                transcript.ending = ending;
                format!("Before any call could be made, your program {ending}.")
            }
        });
    }
}

/// The case as the driver is to play it.
fn planned(case: &Case, number: usize, left_out: &BTreeMap<usize, CallResult>) -> Case {
    let letters: String =
        (1..=case.script.len()).map(|step| if left_out.contains_key(&step) { 's' } else { 'r' }).collect();
    let mut planned = case.clone();
    planned.files.insert(PLAN.into(), File::new(format!("{number} {letters}\n{}", case.script_text())));
    planned.written.push(RESULTS.into());
    (planned.settings.pipes, planned.settings.errors_apart) = (Some(true), Some(true));
    planned
}

/// What each line gave, by its step; `None` for one that began and never ended.
pub fn read_results(text: &str, case: &Case) -> BTreeMap<usize, Option<CallResult>> {
    let read = |record: &str| {
        let (step, rest) = record.split_once(' ')?;
        let (word, text) = rest.split_once(' ').unwrap_or((rest, ""));
        let result = match word {
            "began" => None,
            "failed" => Some(CallResult::Failed(format!("{text}."))),
            "missing" => {
                let mut names = text.split(' ');
                let (name, is_called) =
                    (names.next()?, |name: &&str| case.script.iter().any(|line| callee(line) == *name));
                Some(CallResult::Failed(not_found(name, names.filter(|name| !is_called(name)))))
            }
            "threw" => {
                let (what, place) = text.split_once('\t').map_or((text, None), |(what, at)| (what, Some(at.into())));
                Some(CallResult::Threw { what: what.into(), place })
            }
            _ => Some(CallResult::of_parts(word, text.into())?),
        };
        Some((step.parse().ok().filter(|step| (1..=case.script.len()).contains(step))?, result))
    };
    text.split('\n').filter_map(read).collect()
}

/// The result of a line during which the program ended. Calling `exit` counts as throwing, since both refuse bad input.
fn broke(line: &str, ending: Ending) -> CallResult {
    match ending {
        Ending::Exited(code) => {
            CallResult::Threw { what: format!("exit: it ended the program with code {code}"), place: None }
        }
        ending => CallResult::Failed(format!("{} {ending}.", quote(line))),
    }
}

/// Splits the output at the driver's `\x1e` markers, and gives each turn the part that its call printed.
fn share_output(run: &Transcript, case: &Case, transcript: &mut Transcript) {
    let output: Vec<u8> = run.turns.iter().flat_map(|turn| &turn.output).copied().collect();
    let (mut pieces, mut step) = (output.split(|byte| *byte == 0x1e).skip(1).peekable(), 0);
    while let Some(piece) = pieces.next() {
        let mark =
            str::from_utf8(piece).ok().and_then(|text| text.parse().ok()).filter(|step| *step <= case.script.len());
        let printed = match mark {
            Some(mark) => {
                step = mark;
                pieces.next().unwrap_or_default().to_vec()
            }
            None => [&[0x1e], piece].concat(),
        };
        transcript.turns[step].output.extend(printed.into_iter().filter(|_| step > 0));
    }
    if let Some(last) = transcript.turns.last_mut().filter(|_| case.settings.errors_apart == Some(true)) {
        last.errors = run.turns.iter().flat_map(|turn| &turn.errors).copied().collect();
    }
}
