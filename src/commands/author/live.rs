//! Runs with a person at the keyboard: a replay that they take over, and a case that they record by playing it.

use std::path::Path;

use super::{Terminal, case_named, new_case, save_case, write_script};
use crate::commands::review::{self, Recorded};
use crate::course::intake;
use crate::grade::{Grader, Runner, chance};
use crate::load;
use crate::model::transcript::{Ending, Input, Transcript, Turn};
use crate::play::{Choice, Player};
use crate::support::error::{Error, Result};

/// Types what was typed in an earlier run, and then what the person types.
struct ReplayThenKeyboard<'a> {
    earlier: &'a [Turn],
    terminal: &'a mut Terminal,
    shown: usize,
}

impl Player for ReplayThenKeyboard<'_> {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let Some(last) = turns.last() else { return Ok(None) };
        self.terminal.output(last);
        self.shown = turns.len();
        if turns.len() == self.earlier.len() {
            self.terminal.interrupt("the case is over and the keyboard is yours; Ctrl-D stops", last);
        }
        let input = match self.earlier.get(turns.len()).and_then(|turn| turn.input.clone()) {
            Some(input) => Some(input).inspect(|input| self.terminal.input(input)),
            None => self.terminal.read().map(Input::Line),
        };
        Ok(input.map(|input| Choice { input, step: turns.len(), rule: None }))
    }

    fn finish(&mut self, transcript: &mut Transcript) -> Result<()> {
        transcript.turns.iter().skip(self.shown).for_each(|turn| self.terminal.output(turn));
        Ok(())
    }
}

/// Replays a case against a submission. Returns whether it could be built.
pub fn replay(runner: &Runner, submission: &Path, case: &str, terminal: &mut Terminal) -> Result<bool> {
    let case = case_named(&runner.assignment, case)?;
    // There is no grader until the snapshots are recorded. Without one, the replay cannot adapt to the program's
    // dialogue or steer its random numbers.
    let grader = Grader::new(runner.assignment.clone()).ok();
    let program = match (intake::submission(submission, &runner.assignment.build.expected_names())?.files, &grader) {
        (Ok(files), Some(grader)) => chance::build_as_graded(grader, &files, case, None)?,
        (Ok(files), None) => runner.build(&files)?.program,
        (Err(why), _) => Err(why),
    };
    let program = match program {
        Ok(program) => program,
        Err(why) => {
            terminal.say("the program could not be built");
            terminal.output(&Turn { output: format!("{}\n", why.trim_end()).into(), ..Turn::default() });
            return Ok(false);
        }
    };
    // The case is first played without being shown, since with a dialogue or a referee only its own player knows what
    // to type.
    let stage = runner.stage(&program, &[]);
    let run =
        grader.as_ref().map_or_else(|| runner.session(None), |grader| grader.session(None))?.play(&stage, case)?;
    if terminal.is_interactive && run.ending == Ending::Waiting {
        let live = stage.play(case, &mut ReplayThenKeyboard { earlier: &run.turns, terminal, shown: 0 })?;
        terminal.say(&how_it_ended(&live));
    } else {
        for turn in &run.turns {
            turn.input.iter().for_each(|input| terminal.input(input));
            terminal.output(turn);
        }
        terminal.say(&format!("the program {}", run.ending_in_words()));
    }
    run.lost.iter().for_each(|why| terminal.say(&format!("it could not be followed: {why}")));
    for verdict in run.verdicts.iter().filter(|verdict| !verdict.passed) {
        terminal.say(&format!("turn {} fails `{}`: {}", verdict.turn, verdict.check, verdict.message));
    }
    Ok(true)
}

fn how_it_ended(run: &Transcript) -> String {
    if run.ending == Ending::Waiting { "stopped".into() } else { format!("the program {}", run.ending) }
}

/// Lets a person play the reference, and saves the lines and the snapshot as the new case `name`.
pub fn record_by_playing(runner: &Runner, name: &str, terminal: &mut Terminal) -> Result<Recorded> {
    let assignment = &runner.assignment;
    review::writable(assignment)?;
    let (mut case, path) = new_case(assignment, name)?;
    let script = review::tidy(&path).display().to_string();
    if !assignment.is_scripted() {
        return Err(Error::input("with a dialogue or a referee, a script says what is meant and not what is typed")
            .help(format!("write {script} like the other cases, then run `framegrade record`")));
    }
    if path.exists() {
        return Err(Error::input(format!("the case `{}` exists already", case.name))
            .help(format!("choose another name, or delete {script} first")));
    }
    terminal.say(&format!("recording `{}`; Ctrl-D saves it, and Ctrl-C saves nothing", case.name));
    let mut shown = 0;
    let played = write_script(runner, &mut case, |turn, answer| {
        terminal.output(turn);
        shown += 1;
        match answer {
            Some(line) => Some(line.to_owned()).inspect(|line| terminal.input(&Input::Line(line.clone()))),
            None => terminal.read(),
        }
    })?;
    played.turns.iter().skip(shown).for_each(|turn| terminal.output(turn));
    terminal.say(&how_it_ended(&played));
    let mut recorded = save_case(runner, &case, path)?;
    let path = assignment.snapshot_path(&case.name, None);
    let fresh = recorded.written.contains(&path) && case.settings.end_input != Some(true);
    if fresh && !review::same(&load::snapshots::read(&path)?, &played) {
        recorded.notes.push("played again, the reference printed something else; its snapshot will not hold".into());
    }
    Ok(recorded)
}
