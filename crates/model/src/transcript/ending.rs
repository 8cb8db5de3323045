//! The ways in which a run ends, in a beginner's words.

use std::fmt;

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The program ended by itself, with this exit code.
    Exited(i32),
    /// This signal ended the program.
    Crashed(i32),
    /// It still wanted input when the script ended.
    Waiting,
    /// It reached a limit.
    Stopped(Limit),
}

/// A limit that stops a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    Wall,
    Output,
    Memory,
    Processes,
    Disk,
}

impl Ending {
    /// A numeric code for this ending. It must stay the same in every release.
    pub fn code(self) -> (u8, i32) {
        match self {
            Self::Exited(code) => (0, code),
            Self::Crashed(signal) => (1, signal),
            Self::Waiting => (2, 0),
            Self::Stopped(limit) => (3, limit as i32),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(0) => f.write_str("ended"),
            Self::Exited(code) => write!(f, "ended (exit code {code})"),
            Self::Crashed(signal) => match signal_in_words(signal) {
                Some(words) => write!(f, "crashed: {words}"),
                None => write!(f, "crashed: it was ended by signal {signal}"),
            },
            Self::Waiting => f.write_str("was still waiting for input when the script ended"),
            Self::Stopped(limit) => f.write_str(match limit {
                Limit::Cpu => "ran out of time: it kept computing, as in a loop that never ends",
                Limit::Wall => "ran out of time: it sat idle, neither asking for input nor ending",
                Limit::Output => "printed too much and was stopped, as happens in a loop that never ends",
                Limit::Memory => "ran out of memory, as happens when something grows without end",
                Limit::Processes => "started too many processes or threads",
                Limit::Disk => "wrote too much to files and was stopped",
            }),
        }
    }
}

fn signal_in_words(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => {
            "it used memory that is not its own, as with a bad index or pointer or endless recursion (segmentation fault)"
        }
        libc::SIGABRT => "it aborted, as after a failed assertion, an uncaught exception or a bad delete (abort)",
        libc::SIGFPE => "it divided by zero (arithmetic error)",
        libc::SIGBUS => "it used a bad memory address (bus error)",
        libc::SIGILL | libc::SIGTRAP => {
            "it ran into code that is not valid, as when a function lacks its `return` (illegal instruction)"
        }
        libc::SIGPIPE => "it wrote to a pipe that was closed (broken pipe)",
        libc::SIGSYS => "it asked the system for something that is not allowed (bad system call)",
        libc::SIGKILL | libc::SIGTERM => "it was killed",
        _ => return None,
    })
}
