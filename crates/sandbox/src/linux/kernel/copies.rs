//! How a supervisor watches the copies of a fork server. If a copy leaves a process or a file behind, the supervisor
//! ends the server too.
//!
//! With namespaces, the supervisor is the init of a PID namespace, and chooses the process ids in it. Each copy then
//! gets the id that a normally started program has, and the last id given out shows whether the copy started anything.
//! Without namespaces, the grader sends each copy's id, and the supervisor ends that copy's process group.

use std::ffi::c_int;

use super::child::{LINE, children_cpu, end_group, send_outcome, watch};
use super::{HERE, open, plain, read, syscall};

/// The id, inside its namespace, of a fork server.
pub(in crate::linux) const SERVER_ID: u32 = 300;
/// The id of each of its copies.
pub(in crate::linux) const COPY_ID: u32 = 2;

/// The setting that holds the id which this namespace gave out last.
#[derive(Clone, Copy)]
pub(super) struct LastId(isize);

impl LastId {
    /// Makes [`SERVER_ID`] the next id. Call it while the machine's `/proc` is still in sight.
    pub fn open() -> Option<Self> {
        let last = Self(open(HERE, c"/proc/sys/kernel/ns_last_pid", libc::O_RDWR));
        last.set(b"299").then_some(last)
    }

    /// Makes [`COPY_ID`] the next id.
    pub fn rewind(self) -> bool {
        self.set(b"1")
    }

    fn set(self, id: &[u8]) -> bool {
        // SAFETY: the kernel reads `id.len()` bytes.
        unsafe { syscall(libc::SYS_pwrite64, &[self.0 as usize, id.as_ptr() as usize, id.len()]) > 0 }
    }

    fn is_copy(self) -> bool {
        let mut id = [0; 2];
        // SAFETY: the kernel writes at most `id.len()` bytes.
        unsafe { syscall(libc::SYS_pread64, &[self.0 as usize, id.as_mut_ptr() as usize, id.len()]) };
        id == *b"2\n"
    }
}

/// How many more files the private root, with its `/tmp`, has room for.
pub(super) fn room_for_files() -> Option<u64> {
    // SAFETY: zeros are a valid `statfs`, the path ends in a NUL, and the kernel fills exactly one.
    unsafe {
        let mut about: libc::statfs = std::mem::zeroed();
        (syscall(libc::SYS_statfs, &[c"/".as_ptr() as usize, &raw mut about as usize]) == 0).then_some(about.f_ffree)
    }
}

/// Reports the end of each copy that leaves nothing behind, and then waits for the grader's one byte about it.
/// Returns the status of the last copy, and the CPU time of all that was reaped and was not that copy's.
pub(super) fn watch_each(last_id: LastId, room: Option<u64>, deaths: isize) -> (c_int, u64) {
    loop {
        let spent = children_cpu();
        let status = watch(COPY_ID as isize, deaths);
        if end(COPY_ID, deaths) && last_id.is_copy() && room.is_some() && room_for_files() == room && last_id.rewind() {
            send_outcome(status, spent, 0, true);
            if read(LINE as isize, &mut [0]) == 1 {
                continue;
            }
        }
        let before = children_cpu();
        end(SERVER_ID, deaths);
        return (status, spent + (children_cpu() - before));
    }
}

/// As [`watch_each`], without namespaces. A copy's filter keeps all that it starts in its process group.
pub(super) fn watch_each_group(deaths: isize) {
    let mut id = [0; size_of::<u32>()];
    while read(LINE as isize, &mut id) == id.len() as isize {
        let (copy, spent) = (u32::from_ne_bytes(id) as isize, children_cpu());
        let status = watch(copy, deaths);
        send_outcome(status, spent, end_group(-copy), true);
        read(LINE as isize, &mut [0]);
    }
}

/// Kills a child, and returns whether it was gone within a second. A traced child cannot be reaped until its tracer
/// ends.
fn end(id: u32, deaths: isize) -> bool {
    plain(libc::SYS_kill, &[id as usize, libc::SIGKILL as usize]);
    let mut left = libc::timespec { tv_sec: 1, tv_nsec: 0 };
    while plain(libc::SYS_wait4, &[id as usize, 0, (libc::WNOHANG | libc::__WALL) as usize]) == 0 {
        let mut died = libc::pollfd { fd: deaths as c_int, events: libc::POLLIN, revents: 0 };
        // SAFETY: the kernel reads and writes one `pollfd` and one `timespec`.
        let ready = unsafe { syscall(libc::SYS_ppoll, &[&raw mut died as usize, 1, &raw mut left as usize]) };
        if ready <= 0 || (left.tv_sec, left.tv_nsec) == (0, 0) {
            return false;
        }
        read(deaths, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }
    true
}
