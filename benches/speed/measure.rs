//! Takes times and peaks of memory, and lays them out as rows.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use framegrade::internal::escape;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::Result;

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    Below(f64),
    AtMost(f64),
    AtLeast(f64),
    /// The figure only explains another.
    Unset,
}

/// A line of the table.
pub struct Row {
    pub work: String,
    /// The measurements from which the figure comes.
    pub measured: String,
    pub figure: f64,
    pub unit: &'static str,
    pub target: Target,
}

impl Row {
    pub const HEADING: &str = "| Name | Work | Measured | Figure | Target | Holds |\n|---|---|---|---|---|---|";

    /// The ratio of two times.
    pub fn ratio(work: &str, time: Duration, yardstick: Duration, target: Target) -> Self {
        let measured = format!("{} / {}", shown(time), shown(yardstick));
        Self { work: work.into(), measured, figure: time.div_duration_f64(yardstick), unit: "×", target }
    }

    pub fn line(&self, name: &str) -> String {
        let Self { work, measured, figure, unit, target } = self;
        let start = format!("| {name} | {work} | {measured} | {} {unit} |", rounded(*figure));
        let (words, bound, holds) = match *target {
            Target::Below(bound) => ("below", bound, *figure < bound),
            Target::AtMost(bound) => ("at most", bound, *figure <= bound),
            Target::AtLeast(bound) => ("at least", bound, *figure >= bound),
            Target::Unset => return start + " | |",
        };
        format!("{start} {words} {bound} | {} |", if holds { "yes" } else { "**no**" })
    }
}

fn rounded(number: f64) -> String {
    let decimals = [0.1, 10.0, 100.0].into_iter().filter(|step| number != 0.0 && number.abs() < *step).count();
    format!("{number:.decimals$}")
}

pub fn shown(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    if seconds < 1.0 { format!("{} ms", rounded(seconds * 1e3)) } else { format!("{} s", rounded(seconds)) }
}

/// How long `work` takes on the wall's clock, and what it gives.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(Duration, T)> {
    let start = Instant::now();
    let made = work()?;
    Ok((start.elapsed(), made))
}

/// The median of each of the times that `round` takes one after the other, so that all meet the same machine.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[Duration; N]>,
) -> Result<[Duration; N]> {
    let mut all = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|which| all.select_nth_unstable_by_key(rounds / 2, |times| times[which]).1[which]))
}

/// Runs a command, which must succeed, and gives its time and its output.
pub fn run(command: &mut Command) -> Result<(Duration, String)> {
    let (time, output) = timed(|| Ok(command.output().map_err(|cause| format!("{command:?}: {cause}"))?))?;
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if !output.status.success() {
        let said = errors + &printed;
        return Err(format!("{command:?} failed ({}):\n{}", output.status, escape::shorten(&said, 3000)).into());
    }
    Ok((time, printed))
}

/// Runs a command, which must exit with `code`. Gives its time and its own peak of memory in MB, without its children's.
pub fn run_watched(command: &mut Command, code: i32) -> Result<(Duration, f64)> {
    timed(|| {
        let mut child = command.stdout(Stdio::null()).spawn()?;
        let mut peak = None;
        loop {
            peak = peak_so_far(child.id()).or(peak);
            match child.try_wait()? {
                Some(status) if status.code() == Some(code) => return Ok(peak.ok_or("its memory cannot be read")?),
                Some(status) => return Err(format!("{command:?} ended with {status}").into()),
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    })
}

fn peak_so_far(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

/// Does `work`, and runs all that it starts, on one core.
pub fn on_one_core<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (all, mut one) = (sched_getaffinity(None)?, CpuSet::new());
    one.set(sched_getcpu());
    sched_setaffinity(None, &one)?;
    let made = work();
    sched_setaffinity(None, &all)?;
    made
}
