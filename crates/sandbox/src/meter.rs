//! Measures what a program uses, and says which limit it has reached.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::backend::{Measurement, Outcome, RunningProgram};
use super::{Launch, scratch};
use crate::model::assignment::Limits;
use crate::model::transcript::{Ending, Limit};

/// The time between two measurements.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// In total, one turn may be idle for this many times the wall limit, however often the program prints.
const PAUSES: u32 = 12;
/// The folder is measured at every so many ticks.
const DISK_TICKS: u32 = 3;

/// After this much CPU time, a program is checked for an endless loop. The check repeats whenever the time has doubled.
const FIRST_PROOF: Duration = Duration::from_millis(20);

pub(super) struct Meter {
    pub limits: Limits,
    folder: PathBuf,
    /// The size of the folder at which the disk limit is reached.
    full: u64,
    last: Instant,
    ticks: u32,
    pub cpu: Duration,
    /// Idle time since it last printed.
    pub silence: Duration,
    /// Idle time in this turn.
    idle: Duration,
    /// The CPU time at which to check next for an endless loop. `None` if that check is off.
    next_proof: Option<Duration>,
}

impl Meter {
    /// Call before the program starts: what the folder holds by then is not counted.
    pub fn new(launch: &Launch, traces_loops: bool, folder: PathBuf) -> Self {
        let limits = &launch.limits;
        let full = scratch::size(&folder, u64::MAX).saturating_add(limits.disk_bytes());
        let none = Duration::ZERO;
        Self {
            limits: limits.clone(),
            folder,
            full,
            last: Instant::now(),
            ticks: 0,
            cpu: none,
            silence: none,
            idle: none,
            next_proof: (traces_loops && launch.has_pinned_clock).then_some(FIRST_PROOF),
        }
    }

    pub fn begin_turn(&mut self) {
        (self.silence, self.idle) = (Duration::ZERO, Duration::ZERO);
    }

    pub fn is_due(&self) -> bool {
        self.last.elapsed() >= TICK
    }

    /// Takes a measurement of the running program.
    pub fn tick(&mut self, program: &mut dyn RunningProgram) -> Option<Limit> {
        let Measurement { cpu, memory, runs, stalls } = program.measure();
        // Time in which it waits for a core is not idle, nor is time in which the grader itself was held up.
        let passed = std::mem::replace(&mut self.last, Instant::now()).elapsed().min(5 * TICK);
        let idle = match (runs, stalls) {
            (true, _) => Duration::ZERO,
            (false, true) => passed / 10,
            (false, false) => passed,
        };
        self.cpu = self.cpu.max(cpu);
        self.silence += idle;
        self.idle += idle;
        self.ticks += 1;
        let wall = self.limits.wall();
        first([
            (Limit::Processes, program.tasks() > self.limits.processes),
            (Limit::Memory, memory > self.limits.memory_bytes()),
            (Limit::Disk, self.ticks.is_multiple_of(DISK_TICKS) && self.disk_is_full()),
            (Limit::Cpu, self.cpu > self.limits.cpu() || runs && self.is_endless(program)),
            (Limit::Wall, self.silence > wall || self.idle > PAUSES * wall),
        ])
    }

    fn is_endless(&mut self, program: &dyn RunningProgram) -> bool {
        let Some(next) = self.next_proof.as_mut().filter(|next| **next <= self.cpu) else { return false };
        *next = 2 * self.cpu;
        program.is_endless()
    }

    /// How the program ended. A limit that it passed between two measurements counts as if it had been seen.
    pub fn ending(&self, outcome: &Outcome) -> Ending {
        let (signal, peak) = (outcome.status.signal(), outcome.peak_memory);
        let limit = first([
            (Limit::Processes, outcome.orphans > self.limits.processes),
            (Limit::Memory, peak > self.limits.memory_bytes()),
            (Limit::Disk, signal == Some(libc::SIGXFSZ) || self.disk_is_full()),
            (Limit::Cpu, outcome.cpu > self.limits.cpu()),
        ]);
        let by_itself = signal.map_or(Ending::Exited(outcome.status.code().unwrap_or_default()), Ending::Crashed);
        limit.map_or(by_itself, Ending::Stopped)
    }

    fn disk_is_full(&self) -> bool {
        scratch::size(&self.folder, self.full) >= self.full
    }
}

fn first<const N: usize>(limits: [(Limit, bool); N]) -> Option<Limit> {
    limits.into_iter().find_map(|(limit, reached)| reached.then_some(limit))
}
