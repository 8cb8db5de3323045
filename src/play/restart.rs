//! Plays a case in which the program is started again, among the files that it left.

use framegrade_judge::compare::crash;

use super::Stage;
use crate::model::assignment::Case;
use crate::model::transcript::{Ending, Input, Transcript};
use crate::sandbox::Scratch;
use crate::support::error::Result;

/// The line that restarts is a step like any other: its turn holds what the new start prints.
///
/// `play_part` plays one start of the program, with [`Stage::play_and_look`]. It gets the number of lines before it.
pub fn play(
    stage: &Stage<'_>,
    case: &Case,
    restart: &str,
    mut play_part: impl FnMut(&Case, usize, &mut dyn FnMut(&Scratch) -> Result<()>) -> Result<Transcript>,
) -> Result<Transcript> {
    let (mut whole, mut part, mut done) = (Transcript::new(Vec::new(), Ending::Waiting), case.clone(), 0);
    for lines in case.script.split(|line| line == restart) {
        part.script = lines.to_vec();
        let mut left = Default::default();
        let mut run =
            play_part(&part, done, &mut |folder| folder.files(stage.limits.disk_bytes()).map(|files| left = files))?;
        let is_last = done + lines.len() == case.script.len();
        for turn in &mut run.turns {
            // End of input is a step of its own only after the script's last line.
            turn.step = done + if is_last { turn.step } else { turn.step.min(lines.len()) };
        }
        if let Some(first) = run.turns.first_mut().filter(|_| done > 0) {
            first.input = Some(Input::Line(restart.into()));
        }
        let died = run.ending == Ending::Exited(1) && crash::traceback(&run).is_some();
        let goes_on = run.unread == 0 && !died && matches!(run.ending, Ending::Exited(_) | Ending::Waiting);
        whole.turns.append(&mut run.turns);
        run.draws.0.iter_mut().for_each(|draw| draw.step += done);
        run.draws.0.splice(0..0, whole.draws.0);
        run.dialect.splice(0..0, whole.dialect);
        let unread = case.script.len() - done - lines.len() + run.unread;
        whole = Transcript { turns: whole.turns, unread, inexact: whole.inexact || run.inexact, ..run };
        if !goes_on {
            break;
        }
        done += lines.len() + 1;
        part.settings.without = stage.program.data_files().keys().map(|name| name.as_str().into()).collect();
        part.files = left;
    }
    Ok(whole)
}
