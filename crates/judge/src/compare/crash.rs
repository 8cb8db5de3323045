//! Programs that die of an uncaught exception, and then exit as if by choice.

use crate::model::transcript::{Ending, Limit, Transcript};
use crate::support::escape;

const PYTHON: &str = "Traceback (most recent call last):";
/// JavaScript's own crash report has no fixed first line, so framegrade's hook prints this one. The error follows on
/// one line, and then the place where it was thrown.
const OURS: &str = "The program stopped with an uncaught error:\n";
/// The text with which each kind of crash report begins, and the exit code that follows. A code of 0 means that the
/// program aborts with a signal, as C and C++ do.
const REPORTS: [(&str, i32); 6] = [
    (OURS, 1),
    (PYTHON, 1),
    ("Exception in thread \"main\"", 1),
    ("thread 'main'", 101),
    ("terminate called", 0),
    ("*** stack smashing detected", 0),
];

/// How a student is told that their program crashed or had to be stopped.
#[derive(Debug, Clone)]
pub struct Death {
    pub step: usize,
    pub heading: &'static str,
    /// As [`in_words`] gives it.
    pub how: String,
    /// Such as "After `3`, your program crashed with `KeyError: 3`."
    pub words: String,
    /// The turn and the frame of the case's view that show it.
    pub at: (usize, usize),
}

/// How a program died.
#[derive(Debug, Clone)]
pub struct Traceback {
    pub step: usize,
    /// The place and the type of the exception. The message is left out, since it usually quotes what was typed.
    pub cause: String,
    /// The line that names the exception.
    pub exception: String,
}

pub fn traceback(run: &Transcript) -> Option<Traceback> {
    let last = run.turns.last()?;
    let printed = escape::bytes(if last.errors.is_empty() { &last.output } else { &last.errors });
    let mut signs = REPORTS.iter().filter(|(_, code)| *code != 0 && run.ending == Ending::Exited(*code));
    let (sign, report) = signs.find_map(|(sign, _)| Some((*sign, printed.trim_end().rsplit_once(sign)?.1)))?;
    let (place, exception) = match sign {
        PYTHON => report.rsplit_once('\n')?,
        _ => report.split_once('\n').map(|(exception, place)| (place, exception))?,
    };
    let cause = format!("{place}\n{}", exception.split(':').next()?);
    Some(Traceback { step: last.step, cause, exception: exception.trim().into() })
}

/// How a run died, as a phrase that follows "your program"; `None` if it did not.
pub fn in_words(run: &Transcript) -> Option<String> {
    match run.ending {
        Ending::Crashed(_) | Ending::Stopped(_) => Some(run.ending.to_string()),
        _ => traceback(run).map(|traceback| format!("crashed with {}", escape::quote(&traceback.exception))),
    }
}

/// A heading for the mistake of a run that died.
pub fn heading(run: &Transcript) -> Option<&'static str> {
    Some(match run.ending {
        Ending::Stopped(Limit::Cpu | Limit::Wall | Limit::Output) => "Your program does not finish",
        Ending::Stopped(Limit::Memory) => "Your program runs out of memory",
        Ending::Stopped(_) => "Your program had to be stopped",
        _ if !matches!(run.ending, Ending::Crashed(_)) && traceback(run).is_none() => return None,
        _ if run.turns.len() == 1 => "Your program crashes as it starts",
        _ => "Your program crashes",
    })
}

/// What was printed before the report of a crash.
pub fn before_report(output: &[u8]) -> &[u8] {
    let tail = output.len().saturating_sub(64 << 10);
    let start = |(sign, _): &(&str, i32)| output[tail..].windows(sign.len()).position(|it| it == sign.as_bytes());
    &output[..REPORTS.iter().filter_map(start).min().map_or(output.len(), |start| tail + start)]
}
