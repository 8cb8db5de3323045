//! Decides how long to wait for more output when the kernel cannot tell whether a program has finished its turn.

use std::time::{Duration, Instant};

use super::backend::WaitState;

/// How long a last turn listens for a timer or a busy thread to print.
const LATE_OUTPUT: Duration = Duration::from_millis(1200);
/// A program that keeps printing while it waits gets its input after this long.
const LONGEST_PRINTING: Duration = Duration::from_millis(500);

/// A point in time, by the wall clock and by the program's CPU time.
type Moment = (Instant, Duration);

/// Times one turn in which it is unclear whether the program waits for input.
#[derive(Default)]
pub(super) struct IdleTimeout {
    wants_late_output: bool,
    wants_a_line: bool,
    first_doubt: Option<Moment>,
    /// When the program was first seen in an unclear state after its latest output.
    quiet_since: Option<Moment>,
}

impl IdleTimeout {
    pub fn new(wants_late_output: bool) -> Self {
        Self { wants_late_output, ..Self::default() }
    }

    pub fn for_a_line() -> Self {
        Self { wants_a_line: true, ..Self::default() }
    }

    pub fn has_wanted_line(&self, output: &[u8]) -> bool {
        self.wants_a_line && output.ends_with(b"\n")
    }

    pub fn heard_output(&mut self) {
        self.quiet_since = None;
    }

    /// Whether the turn is over, given this state and the CPU time used so far.
    pub fn is_over(&mut self, wait_state: WaitState, cpu: Duration) -> bool {
        let quiet = match wait_state {
            WaitState::Busy => return false,
            WaitState::Waiting | WaitState::InputOrEvent => return true,
            WaitState::InputOrTimer | WaitState::InputWhileComputing if self.wants_late_output => LATE_OUTPUT,
            WaitState::Unknown => Duration::from_millis(2),
            WaitState::InputOrTimer => Duration::from_millis(30),
            WaitState::InputWhileComputing => Duration::from_millis(60),
            WaitState::Sleeping => Duration::from_millis(300),
            WaitState::Polling => Duration::from_millis(250),
        };
        let now = (Instant::now(), cpu);
        let since =
            |then: &Moment| if wait_state == WaitState::InputWhileComputing { cpu - then.1 } else { now.0 - then.0 };
        since(self.quiet_since.get_or_insert(now)) >= quiet
            || wait_state != WaitState::Polling
                && since(self.first_doubt.get_or_insert(now)) >= LONGEST_PRINTING + 4 * quiet
    }
}
