//! Keeps grading within the limits of Gradescope's container. A job that exceeds its time or memory is killed with no
//! report.

use super::Options;
use crate::model::assignment::{Assignment, Limits};

/// The memory of Gradescope's default container.
pub const MEMORY_MB: u64 = 768;
/// The longest timeout that Gradescope offers.
const MOST_MINUTES: u32 = 40;

/// The most memory that a student's program may use. It must hit our limit before the container's, which could kill the
/// grader too.
fn memory_for_programs(memory_mb: u64) -> u64 {
    memory_mb - (memory_mb / 3).min(256)
}

/// The assignment as it is graded in a container with this much memory.
pub fn within_memory(assignment: Assignment, memory_mb: u64) -> Assignment {
    assignment
        .with(|contents| contents.file.limits.memory_mb = contents.limits.memory_mb.min(memory_for_programs(memory_mb)))
}

/// After how many seconds the autograder stops itself. The margin is for the platform's start-up and our own shutdown.
pub(super) fn seconds(minutes: u32) -> u32 {
    let minutes = minutes.min(MOST_MINUTES);
    minutes * 60 - (minutes * 15).min(60)
}

/// What to set in Gradescope, and what would not fit.
pub(super) fn remarks(assignment: &Assignment, options: &Options) -> Vec<String> {
    let (limits, minutes, share) =
        (&assignment.limits, options.minutes.min(MOST_MINUTES), memory_for_programs(options.memory_mb));
    let mut remarks = vec![format!(
        "In Gradescope, set a timeout of {minutes} minutes or more, and a container with {} MB or more.",
        options.memory_mb
    )];
    if options.minutes > MOST_MINUTES {
        remarks.push(format!("Gradescope allows {MOST_MINUTES} minutes at most, so the autograder keeps to that."));
    }
    if limits.memory_mb > share && limits.memory_mb != Limits::default().memory_mb {
        let asked = limits.memory_mb;
        remarks.push(format!(
            "There a program gets {share} MB, not the assignment's {asked}; --memory names a larger container."
        ));
    }
    // The default container has half a CPU.
    let looping = assignment.graded_cases().len() as f64 * limits.cpu_seconds * 2.0;
    if looping > f64::from(seconds(minutes)) {
        remarks.push(format!(
            "A program that loops in every case could take {} minutes and get no score; raise --minutes or lower cpu_seconds.",
            (looping / 60.0).ceil() + 1.0
        ));
    }
    remarks
}
