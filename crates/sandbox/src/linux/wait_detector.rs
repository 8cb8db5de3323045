//! Decides from one look at a program whether it is waiting for input.

use std::io;
use std::time::{Duration, Instant};

use rustix::thread::{CapabilitySet, capabilities};

use super::calls::{self, Wait};
use super::kernel;
use super::layers::Layers;
use super::procfs::State;
use super::tree::{Task, Tree};
use crate::Layer;
use crate::backend::WaitState;
use crate::console::Streams;

/// The starts of the names of the JVM's own threads, which wake on timers and never print.
const JVM_THREADS: &[&str] = &[
    "VM Thread",
    "VM Periodic",
    "C1 Compiler",
    "C2 Compiler",
    "G1 ",
    "GC Thread",
    "Common-Cleaner",
    "Monitor Deflati",
    "Service Thread",
    "Sweeper thread",
];

/// After a turn that ended in a plain read of the terminal, so many looks ask only the terminal, which is far cheaper.
const QUICK_CHECKS: u32 = 10;

/// A program that falls asleep thrice in this time may be polling.
const POLLING_WINDOW: Duration = Duration::from_millis(300);

/// Looks at one program.
pub(super) struct WaitDetector {
    pub tree: Tree,
    sees_calls: bool,
    asks_terminal: bool,
    /// Root without `CAP_SYS_PTRACE`, as in Docker, may look only as the program's own user.
    looks_as: Option<(u32, u32)>,
    /// The id of the program's only thread, if it had just one when it last waited.
    alone: Option<u32>,
    /// How many more looks may trust the terminal when it says that it has no reader, and skip `/proc`.
    quick_checks: u32,
    /// When the program's sleeps were last counted, their number then, and whether that count suggested polling.
    counted: (Instant, u64, bool),
}

impl WaitDetector {
    pub fn new(supervisor: u32, layers: &Layers, user: Option<(u32, u32)>) -> Self {
        let may_trace = || capabilities(None).is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_PTRACE));
        let (sees_calls, asks_terminal) = (layers.has(Layer::Proc), layers.has(Layer::Terminal));
        let tree = Tree::new(supervisor, !sees_calls && !asks_terminal);
        let (looks_as, counted) = (user.filter(|_| !may_trace()), (Instant::now(), 0, false));
        Self { tree, sees_calls, asks_terminal, looks_as, alone: None, quick_checks: 0, counted }
    }

    /// Prepares for a fork server's next copy. `cpu` is the time used by the copy that has ended.
    pub fn forget(&mut self, cpu: Duration) {
        self.tree.forget(cpu);
        self.alone = None;
    }

    /// Finds out whether the program waits for input. The order of the checks matters. A thread is first seen asleep,
    /// which shows that it has left the read that took the last input. Any read that it is found in afterwards is a new
    /// one. Threads can wake each other, so all of them are checked again to see that none ran in between.
    pub fn look(&mut self, streams: &Streams) -> WaitState {
        if self.quick_checks > 0 && !streams.has_reader() {
            self.quick_checks -= 1;
            return WaitState::Busy;
        }
        if self.tree.tasks.is_empty() {
            self.tree.discover();
        } else {
            self.tree.refresh();
        }
        if self.tree.any(State::Running) || self.tree.any(State::Stalled) {
            return WaitState::Busy;
        }
        let wait_state = self.judge(streams);
        if self.tree.discover() || wait_state == WaitState::Busy {
            return WaitState::Busy;
        }
        if wait_state == WaitState::Polling {
            return if self.wakes_often() { wait_state } else { WaitState::Busy };
        }
        let alone = self.sole_task();
        let as_before = wait_state == WaitState::Waiting && alone.is_some() && alone == self.alone;
        if !as_before && (!self.tree.supervisor_sleeps() || self.tree.refresh()) {
            return WaitState::Busy;
        }
        self.alone = alone;
        self.quick_checks = if wait_state == WaitState::Waiting && self.asks_terminal && streams.has_reader() {
            QUICK_CHECKS
        } else {
            0
        };
        self.tree.settle();
        wait_state
    }

    /// Whether a thread waits for input while another of its process computes. Slower than `look`.
    pub fn spins(&self, streams: &Streams) -> bool {
        let in_state =
            |state| self.tree.tasks.iter().filter(move |task| task.status.state == state && !is_jvm_thread(task));
        let has_busy_sibling =
            |task: &&Task| in_state(State::Running).any(|busy| busy.status.process == task.status.process);
        in_state(State::Asleep).filter(has_busy_sibling).any(|task| match self.wait_of(task, streams) {
            Ok(wait) => wait.is_some_and(|wait| wait.input),
            Err(_) => self.asks_terminal && streams.has_reader(),
        })
    }

    fn wakes_often(&mut self) -> bool {
        let (then, before, _) = self.counted;
        if then.elapsed() >= POLLING_WINDOW {
            let sleeps =
                self.tree.tasks.iter().filter(|task| !is_jvm_thread(task)).map(|task| task.status.sleeps).sum();
            self.counted =
                (Instant::now(), sleeps, before > 0 && then.elapsed() < 2 * POLLING_WINDOW && sleeps >= before + 3);
        }
        self.counted.2
    }

    fn sole_task(&self) -> Option<u32> {
        if let [task] = &self.tree.tasks[..] { Some(task.id) } else { None }
    }

    fn judge(&self, streams: &Streams) -> WaitState {
        if !self.tree.any(State::Asleep) {
            return WaitState::Busy;
        }
        let has_reader = self.asks_terminal && streams.has_reader();
        if has_reader && self.sole_task().is_some() {
            return WaitState::Waiting;
        }
        let mut all = Wait::default();
        for task in self.tree.tasks.iter().filter(|task| task.status.state == State::Asleep && !is_jvm_thread(task)) {
            match self.wait_of(task, streams) {
                Ok(Some(Wait { input, timer, events })) => {
                    all = Wait { input: all.input | input, timer: all.timer | timer, events: all.events | events };
                }
                Ok(None) => return WaitState::Busy,
                Err(_) if has_reader => return WaitState::InputOrEvent,
                // Line editors and event loops do not sit in a read, but they do take keys one by one.
                Err(_) if self.asks_terminal && streams.takes_keys() == Some(false) => return WaitState::Sleeping,
                Err(_) => return WaitState::Unknown,
            }
        }
        match all {
            Wait { input: true, timer: true, .. } => WaitState::InputOrTimer,
            Wait { input: true, events: true, .. } => WaitState::InputOrEvent,
            Wait { input: true, .. } => WaitState::Waiting,
            Wait { timer: true, .. } if streams.takes_keys() == Some(true) => WaitState::Sleeping,
            Wait { timer: true, .. } => WaitState::Polling,
            _ => WaitState::Busy,
        }
    }

    fn wait_of(&self, task: &Task, streams: &Streams) -> io::Result<Option<Wait>> {
        let look = || calls::wait_of(task.id, streams);
        match self.looks_as {
            _ if !self.sees_calls => Err(io::ErrorKind::PermissionDenied.into()),
            Some(user) => kernel::as_user(user, look),
            None => look(),
        }
    }
}

fn is_jvm_thread(task: &Task) -> bool {
    task.id != task.status.process && JVM_THREADS.iter().any(|start| task.status.name.starts_with(start))
}
