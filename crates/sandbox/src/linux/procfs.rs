//! Reads what `/proc` says about processes and threads.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::time::Duration;

/// Reads a small file of `/proc` afresh, in one call.
fn with_text<T>(file: &File, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 4096];
    let length = file.read_at(&mut buffer, 0).ok()?;
    parse(&String::from_utf8_lossy(&buffer[..length]))
}

/// The machine's processes and threads.
pub(super) struct Load {
    pub tasks: u64,
    /// The id that was given out last.
    pub last_id: u32,
}

/// `None` where the kernel only pretends to know, as gVisor does.
pub(super) fn load() -> Option<Load> {
    static FILE: LazyLock<Option<File>> = LazyLock::new(|| File::open("/proc/loadavg").ok());
    // A container's stand-in for this file is not on the kernel's own file system, and may be stale.
    static REAL: LazyLock<bool> = LazyLock::new(|| {
        rustix::fs::statfs("/proc/loadavg").is_ok_and(|about| about.f_type == rustix::fs::PROC_SUPER_MAGIC)
    });
    let load = with_text(FILE.as_ref().filter(|_| *REAL)?, |text| {
        let (tasks, last_id) = text.trim_end().rsplit_once('/')?.1.split_once(' ')?;
        Some(Load { tasks: tasks.parse().ok()?, last_id: last_id.parse().ok()? })
    });
    load.filter(|load| load.last_id != 0)
}

/// The ids in a folder such as `/proc`.
pub(super) fn ids(folder: &str) -> Vec<u32> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect()
}

/// Opens a file about one thread.
pub(super) fn open(id: u32, name: &str) -> io::Result<File> {
    File::open(format!("/proc/{id}/task/{id}/{name}"))
}

/// What the scheduler is doing with a thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Running, or ready to.
    Running,
    /// In a short wait inside the kernel, as for a disk.
    Stalled,
    Asleep,
    /// Stopped by a signal, or dead and not yet reaped.
    Still,
}

/// One thread at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Status {
    pub name: String,
    pub state: State,
    pub process: u32,
    pub parent: u32,
    /// Its id inside its own namespace.
    pub inner_id: Option<u32>,
    /// How often it has gone to sleep.
    pub sleeps: u64,
}

/// `None` if the thread is gone.
pub(super) fn status(file: &File) -> Option<Status> {
    with_text(file, |text| {
        let mut lines = text.lines();
        let mut next = |key: &str| lines.find_map(|line| line.strip_prefix(key)).map(str::trim);
        let name = next("Name:")?.to_owned();
        let state = match next("State:")?.bytes().next()? {
            b'R' => State::Running,
            b'D' => State::Stalled,
            b'S' => State::Asleep,
            _ => State::Still,
        };
        let (process, parent) = (next("Tgid:")?.parse().ok()?, next("PPid:")?.parse().ok()?);
        let inner_id =
            lines.clone().take(12).find_map(|line| line.strip_prefix("NSpid:")?.rsplit('\t').next()?.parse().ok());
        let sleeps =
            lines.rev().take(8).find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse().ok());
        Some(Status { name, state, process, parent, inner_id, sleeps: sleeps.unwrap_or(0) })
    })
}

/// What a process has used.
#[derive(Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    /// The CPU time of the children that the process has reaped.
    pub children_cpu: Duration,
    pub memory: u64,
    /// The process has been forked, and has not called `execve`.
    pub is_fork: bool,
}

pub(super) fn usage(process: u32) -> Option<Usage> {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    with_text(&File::open(format!("/proc/{process}/stat")).ok()?, |text| {
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Usage {
            cpu: time(field(14)? + field(15)?),
            children_cpu: time(field(16)? + field(17)?),
            memory: field(24)? * rustix::param::page_size() as u64,
            is_fork: field(9)? & FORKED_WITHOUT_EXEC != 0,
        })
    })
}

/// The system call that a thread is asleep in, with its arguments; `None` if it runs. Fails where we may not look.
pub(super) fn call(id: u32) -> io::Result<Option<(i64, [u64; 6])>> {
    let mut buffer = [0; 256];
    let length = open(id, "syscall")?.read_at(&mut buffer, 0)?;
    let text = String::from_utf8_lossy(&buffer[..length]);
    let mut fields = text.split_whitespace();
    let Some(number) = fields.next().and_then(|number| number.parse().ok()) else { return Ok(None) };
    let mut argument = || u64::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok();
    Ok(Some((number, std::array::from_fn(|_| argument().unwrap_or(0)))))
}
