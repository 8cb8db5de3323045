//! How long to go on listening when a look leaves it open whether a program has finished its turn.

use std::time::{Duration, Instant};

use super::backend::Sight;

/// How long a last turn listens for a timer or a busy thread to print.
const LINGER: Duration = Duration::from_millis(1200);
/// A program that keeps printing while it waits gets its input after this long.
const CHATTER: Duration = Duration::from_millis(500);

/// A moment on two clocks: the wall's, and the program's CPU time.
type Moment = (Instant, Duration);

/// The doubts of one turn.
#[derive(Default)]
pub(super) struct Patience {
    lingers: bool,
    wants_a_line: bool,
    first_doubt: Option<Moment>,
    /// The first doubt since it last printed.
    quiet_since: Option<Moment>,
}

impl Patience {
    pub fn new(lingers: bool) -> Self {
        Self { lingers, ..Self::default() }
    }

    pub fn for_a_line() -> Self {
        Self { wants_a_line: true, ..Self::default() }
    }

    pub fn is_content(&self, output: &[u8]) -> bool {
        self.wants_a_line && output.ends_with(b"\n")
    }

    pub fn heard_output(&mut self) {
        self.quiet_since = None;
    }

    /// Whether the turn is over, given this sight and the CPU time used so far.
    pub fn is_over(&mut self, sight: Sight, cpu: Duration) -> bool {
        let quiet = match sight {
            Sight::Occupied => return false,
            Sight::Waiting | Sight::Listening => return true,
            Sight::Ticking | Sight::Spinning if self.lingers => LINGER,
            Sight::Hidden => Duration::from_millis(2),
            Sight::Ticking => Duration::from_millis(30),
            Sight::Spinning => Duration::from_millis(60),
            Sight::Dozing => Duration::from_millis(300),
            Sight::Polling => Duration::from_millis(250),
        };
        let now = (Instant::now(), cpu);
        let since = |then: &Moment| if sight == Sight::Spinning { cpu - then.1 } else { now.0 - then.0 };
        since(self.quiet_since.get_or_insert(now)) >= quiet
            || sight != Sight::Polling && since(self.first_doubt.get_or_insert(now)) >= CHATTER + 4 * quiet
    }
}
