//! Decides whether a program gets end of input (Ctrl-D) when the assignment does not set `end_input`.
//!
//! Many programs read until their input ends, and print only then. Others would crash or loop forever at end of input,
//! since their spec never mentions it. So a program gets end of input only in cases where the reference has finished by
//! then.

use crate::model::assignment::{Assignment, Case, Check};
use crate::model::snapshot::Snapshots;
use crate::model::transcript::{Ending, Input, Transcript};

/// Whether the reference's run decides if this case gets end of input. That is so if the case compares values and does
/// not set `end_input`.
pub fn is_open(assignment: &Assignment, case: &Case) -> bool {
    let mut looking = assignment.looking_at(&case.name).peekable();
    let has_values = if looking.peek().is_none() {
        assignment.compares_values_by_default()
    } else {
        looking.any(|(_, it)| matches!(it.check, Check::Values))
    };
    case.settings.end_input.is_none() && has_values
}

pub fn was_sent(run: &Transcript) -> bool {
    run.turns.last().is_some_and(|turn| turn.input == Some(Input::End))
}

/// Removes the final turn that sent end of input, if there is one, so that the run ends waiting.
pub fn take_back(run: &mut Transcript) {
    if was_sent(run) {
        run.turns.pop();
        run.ending = Ending::Waiting;
    }
}

/// Decides for every open case whether a program that still waits gets end of input.
///
/// If the reference needed end of input in all of them, it reads until its input ends. If it needed that only in some,
/// it was just asking again there, and its end of input is taken out of the snapshots.
pub fn settle(assignment: Assignment, snapshots: &mut Snapshots) -> Assignment {
    let open: Vec<String> =
        assignment.cases.values().filter(|case| is_open(&assignment, case)).map(|case| case.name.clone()).collect();
    let reads_to_end = open.iter().filter_map(|case| snapshots.get(case)?.first()).all(was_sent);
    assignment.with(|contents| {
        for name in open {
            let (Some(case), Some(runs)) = (contents.cases.get_mut(&name), snapshots.get_mut(&name)) else { continue };
            if !reads_to_end {
                runs.iter_mut().for_each(take_back);
            }
            case.offers_end = runs.first().is_some_and(|run| run.ending != Ending::Waiting);
        }
    })
}
