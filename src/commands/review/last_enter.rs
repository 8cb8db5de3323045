//! Warns if a script has no final line break, and the Enter that framegrade adds changes what the reference prints.

use crate::grade::{Runner, end_of_input};
use crate::model::assignment::{Case, RunSettings};
use crate::model::snapshot::Snapshots;
use crate::support::error::Result;
use crate::support::saved;

/// The most cases that are played again with and without that Enter.
const MOST_TRIED: usize = 10;

/// The warning, if one is due. Only cases in which the reference reads to the end of its input are tried, since only
/// there can the last Enter count as data.
pub(super) fn warning(runner: &Runner, snapshots: &Snapshots) -> Result<Option<String>> {
    let assignment = &runner.assignment;
    let lacks_last_enter = |case: &&Case| {
        let reads_to_end = snapshots.get(&case.name).and_then(|runs| runs.first()).is_some_and(end_of_input::was_sent);
        let saved = || std::fs::read(assignment.root.join(case.path())).unwrap_or_default();
        reads_to_end && !case.is_batch() && saved::decode(&saved()).ends_with(|last| last != '\n')
    };
    let suspects = assignment.cases.values().filter(|_| assignment.is_scripted()).filter(lacks_last_enter);
    let suspects: Vec<&Case> = suspects.take(MOST_TRIED).collect();
    if suspects.is_empty() {
        return Ok(None);
    }
    let (program, session) = (runner.reference(None)?, runner.session(None)?);
    for case in suspects {
        let settings = RunSettings { batch: Some(true), ..RunSettings::default() }.over(&case.settings);
        let printed = |open_end: bool| -> Result<Vec<u8>> {
            let case = Case { open_end, settings: settings.clone(), ..case.clone() };
            let run = session.play(&runner.stage(&program, &[]), &case)?;
            Ok(run.turns.into_iter().flat_map(|turn| turn.output).filter(|byte| !byte.is_ascii_whitespace()).collect())
        };
        if printed(true)? != printed(false)? {
            return Ok(Some(format!(
                "{} ends with no line break, and the Enter that is pressed after it changes the reference's answer; \
                 if that is not meant, add `batch = true` under [run], which gives each input just as it is saved",
                case.path()
            )));
        }
    }
    Ok(None)
}
