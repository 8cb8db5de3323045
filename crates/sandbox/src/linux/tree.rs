//! Keeps the list of a program's processes and threads.
//!
//! Many kernels have no `/proc/*/children`, and listing `/proc` for each turn is slow. But ids are given out in order,
//! so only those since the last look need to be asked who their parent is.

use std::fs::File;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use super::kernel::SERVER_ID;
use super::procfs::{self, State, Status, Usage};

/// Past this many new ids, listing `/proc` is quicker.
const MOST_NEW_IDS: u32 = 2000;
/// Only so many threads keep a file open, since descriptors are few.
const MOST_OPEN: usize = 4;
/// How long to keep checking an id that has no process. The kernel may still be creating that process.
const CREATION_TIME: Duration = Duration::from_secs(2);

/// What a fork server may use that is not charged to its copy. It needs a small part of this.
const SERVER_CPU: Duration = Duration::from_millis(500);
const SERVER_MEMORY: u64 = 32 << 20;

/// A process or a thread.
pub(super) struct Task {
    pub id: u32,
    pub status: Status,
    file: Option<File>,
}

/// The descendants of a supervisor, oldest first.
pub(super) struct Tree {
    supervisor: u32,
    pub tasks: Vec<Task>,
    last_id: u32,
    pending_ids: Vec<(u32, Instant)>,
    /// Whether to list `/proc` even where new ids are known.
    always_list: bool,
    expects_fork_server: bool,
    /// The process that the program is a copy of. It is not among the tasks, but all that it starts is.
    fork_server: Option<u32>,
    /// The CPU time of earlier copies.
    spent: Duration,
}

fn read_status(id: u32) -> Option<(Status, File)> {
    let file = procfs::open(id, "status").ok()?;
    Some((procfs::status(&file)?, file))
}

impl Tree {
    pub fn new(supervisor: u32, always_list: bool) -> Self {
        let (tasks, pending_ids, spent) = (Vec::new(), Vec::new(), Duration::ZERO);
        Self {
            supervisor,
            tasks,
            last_id: supervisor,
            pending_ids,
            always_list,
            expects_fork_server: false,
            fork_server: None,
            spent,
        }
    }

    /// `id` is the server's, where it has no namespace of its own.
    pub fn expect_fork_server(&mut self, id: Option<u32>) {
        (self.expects_fork_server, self.fork_server) = (true, id);
    }

    /// Notes that the fork server has started nothing since its last copy, so that no id up to now need be asked about.
    pub fn skip_ahead(&mut self) {
        if self.fork_server.is_none() {
            self.discover();
        }
        if let Some(load) = procfs::load().filter(|_| self.fork_server.is_some()) {
            self.last_id = load.last_id;
            self.pending_ids.clear();
        }
    }

    /// Drops a copy that has ended after using so much CPU time.
    pub fn forget(&mut self, cpu: Duration) {
        self.spent += cpu;
        self.refresh();
    }

    /// Reads each known task's status again. Returns whether any has run or gone since the last time.
    pub fn refresh(&mut self) -> bool {
        let mut changed = false;
        self.tasks.retain_mut(|task| {
            let now = task.file.as_ref().map_or_else(|| Some(read_status(task.id)?.0), procfs::status);
            changed |= now.as_ref() != Some(&task.status);
            now.map(|now| task.status = now).is_some()
        });
        changed
    }

    /// Adds the tasks that have started. Returns whether there were any.
    pub fn discover(&mut self) -> bool {
        let known = self.tasks.len();
        let last_id = procfs::load().filter(|_| !self.always_list).map(|load| load.last_id);
        let now = Instant::now();
        match last_id.filter(|last_id| last_id.wrapping_sub(self.last_id) <= MOST_NEW_IDS) {
            Some(last_id) => {
                let new = (self.last_id + 1..=last_id).map(|id| (id, now));
                for (id, since) in std::mem::take(&mut self.pending_ids).into_iter().chain(new) {
                    if !self.consider(id) && now - since < CREATION_TIME {
                        self.pending_ids.push((id, since));
                    }
                }
            }
            None => {
                self.list();
                // Any of the newest ids may have been missing from the list because it was still being made.
                self.pending_ids
                    .extend(last_id.into_iter().flat_map(|last| last.saturating_sub(64)..=last).map(|id| (id, now)));
            }
        }
        self.last_id = last_id.unwrap_or(self.last_id);
        self.tasks.len() > known
    }

    /// Forgets the pending ids. Call this if every task slept throughout the last `discover`, since none of them can
    /// then have been creating a process.
    pub fn settle(&mut self) {
        self.pending_ids.clear();
    }

    fn list(&mut self) {
        let mut processes = procfs::ids("/proc");
        // Oldest first, also when the ids have wrapped around.
        processes.sort_by_key(|id| id.wrapping_sub(self.supervisor));
        for process in processes {
            self.consider(process);
            if self.has(process) || self.fork_server == Some(process) {
                for thread in procfs::ids(&format!("/proc/{process}/task")) {
                    self.consider(thread);
                }
            }
        }
    }

    fn has(&self, id: u32) -> bool {
        self.tasks.iter().any(|task| task.id == id)
    }

    /// Adds `id` if it is ours. Returns whether it exists.
    fn consider(&mut self, id: u32) -> bool {
        if self.has(id) || self.fork_server == Some(id) {
            return true;
        }
        // Most ids are of others' processes that have ended, and asking the kernel costs a tenth of opening a file.
        let is_absent = Pid::from_raw(id as i32).is_none_or(|id| test_kill_process(id) == Err(Errno::SRCH));
        let Some((status, file)) = (!is_absent).then(|| read_status(id)).flatten() else { return false };
        let is_awaited = self.expects_fork_server && self.fork_server.is_none();
        if is_awaited && status.parent == self.supervisor && status.inner_id == Some(SERVER_ID) {
            self.fork_server = Some(id);
        } else if status.parent == self.supervisor || self.has(status.parent) || self.fork_server == Some(status.parent)
        {
            self.tasks.push(Task { id, status, file: (self.tasks.len() < MOST_OPEN).then_some(file) });
        }
        true
    }

    pub fn any(&self, state: State) -> bool {
        self.tasks.iter().any(|task| task.status.state == state)
    }

    /// False while the supervisor is dealing with the program's end.
    pub fn supervisor_sleeps(&self) -> bool {
        read_status(self.supervisor).is_some_and(|(status, _)| status.state == State::Asleep)
    }

    /// The CPU time of all processes, living and dead, and the memory of the living.
    pub fn usage(&self) -> (Duration, u64) {
        // Parents are read first, so that a child that is reaped meanwhile is missed once and never counted twice.
        let mut cpu = procfs::usage(self.supervisor).unwrap_or_default().children_cpu.saturating_sub(self.spent);
        let fork_server = self.fork_server.and_then(procfs::usage).unwrap_or_default();
        cpu += fork_server.cpu.saturating_sub(SERVER_CPU) + fork_server.children_cpu;
        let mut memory = fork_server.memory.saturating_sub(SERVER_MEMORY);
        for (index, task) in self.tasks.iter().enumerate().filter(|(_, task)| task.id == task.status.process) {
            let used: Usage = procfs::usage(task.id).unwrap_or_default();
            cpu += used.cpu + used.children_cpu;
            // For an instant after a plain start, the program shows the grader's memory.
            memory += if index == 0 && used.is_fork && !self.expects_fork_server { 0 } else { used.memory };
        }
        (cpu, memory)
    }
}
