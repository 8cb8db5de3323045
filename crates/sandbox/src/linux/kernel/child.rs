//! The code that runs in a supervisor, and in its program's process before `execve`. Both share the grader's memory.

use std::ffi::{c_char, c_int, c_void};
use std::os::fd::RawFd;

use super::copies::{self, LastId};
use super::script::RULES;
use super::supervisor::Plan;
use super::{close, each_numbered, number, open, plain, read, syscall, usage};

/// What the children read. It outlives their use of it, since `start` waits for the first report.
pub(super) struct Shared<'a> {
    pub plan: &'a Plan<'a>,
    pub fds: [RawFd; REQUESTS + 1],
    pub argv: Vec<*const c_char>,
    pub env: Vec<*const c_char>,
    pub program_stack: *mut c_void,
}

pub(super) type Report = [u64; 5];
pub(super) const STARTED: u64 = 0;
pub(super) const SUPERVISOR_FAILED: u64 = 1;
const PROGRAM_FAILED: u64 = 2;
const NO_STEP: usize = usize::MAX;

pub(super) const LINE: usize = 3;
/// `fork_server.c` has this number too.
const REQUESTS: usize = RULES + 1;

/// Sets this thread's blocked signals, and returns those that were blocked.
pub(super) fn block_signals(mask: u64) -> u64 {
    let mut old = 0u64;
    let args = [libc::SIG_SETMASK as usize, &raw const mask as usize, &raw mut old as usize, 8];
    // SAFETY: both sets are 8 bytes.
    unsafe { syscall(libc::SYS_rt_sigprocmask, &args) };
    old
}

fn send(line: usize, report: Report) {
    let args = [line, report.as_ptr() as usize, size_of_val(&report), libc::MSG_NOSIGNAL as usize];
    // SAFETY: the kernel reads the report's bytes.
    unsafe { syscall(libc::SYS_sendto, &args) };
}

fn fail(line: usize, kind: u64, (index, code): (usize, isize)) -> c_int {
    send(line, [kind, index as u64, code as u64, 0, 0]);
    127
}

pub(super) extern "C" fn supervisor(argument: *mut c_void) -> c_int {
    // SAFETY: `clone_supervisor` passed a `Shared`, which is not used after the first report.
    let shared = unsafe { &*argument.cast::<Shared>() };
    let is_init = shared.plan.namespaces & libc::CLONE_NEWPID != 0;
    let is_fork_server = shared.plan.requests.is_some();
    if let Err(code) = arrange(&shared.fds, is_fork_server) {
        return fail(shared.fds[LINE] as usize, SUPERVISOR_FAILED, (NO_STEP, code));
    }
    let deaths = settle_in();
    if deaths < 0 {
        return fail(LINE, SUPERVISOR_FAILED, (NO_STEP, -deaths));
    }
    let last_id = if is_fork_server && is_init { LastId::open() } else { None };
    if is_fork_server && is_init && last_id.is_none() {
        return fail(LINE, SUPERVISOR_FAILED, (NO_STEP, libc::ENOSYS as isize));
    }
    if let Err(failure) = shared.plan.for_supervisor.carry_out() {
        return fail(LINE, SUPERVISOR_FAILED, failure);
    }
    let fork_server = last_id.map(|last_id| (last_id, copies::room_for_files()));
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has its own stack. Should this set `errno`, the thread that owns it is still waiting in
    // `start`.
    let id = unsafe { libc::clone(program, shared.program_stack, flags, argument) } as isize;
    if id < 0 {
        return fail(LINE, SUPERVISOR_FAILED, (NO_STEP, libc::EAGAIN as isize));
    }
    close(REQUESTS as isize);
    last_id.map(LastId::rewind);
    send(LINE, [STARTED, id as u64, 0, 0, 0]);
    let (status, spent) = match fork_server {
        Some((last_id, room)) => copies::watch_each(last_id, room, deaths),
        None if is_fork_server => {
            copies::watch_each_group(deaths);
            (libc::SIGKILL, children_cpu())
        }
        None => (watch(id, deaths), 0),
    };
    send_outcome(status, spent, end_all(id, is_init), false);
    0
}

/// The microseconds that all reaped processes have used.
pub(super) fn children_cpu() -> u64 {
    let used = usage(libc::RUSAGE_CHILDREN);
    [used.ru_utime, used.ru_stime].iter().map(|time| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64).sum()
}

/// Reports a program's end. `spent` is the part of [`children_cpu`] that other processes used, such as earlier copies.
pub(super) fn send_outcome(status: c_int, spent: u64, orphans: u64, can_fork_again: bool) {
    let peak_memory = usage(libc::RUSAGE_CHILDREN).ru_maxrss as u64 * 1024;
    send(LINE, [status as u64, children_cpu().saturating_sub(spent), peak_memory, orphans, can_fork_again.into()]);
}

/// Moves `fds` to 0, 1, 2 and so on, and closes all others.
fn arrange(fds: &[RawFd; REQUESTS + 1], is_fork_server: bool) -> Result<(), isize> {
    let copies = fds.map(|fd| plain(libc::SYS_fcntl, &[fd as usize, libc::F_DUPFD as usize, fds.len()]));
    if let Some(code) = copies.iter().find(|copy| **copy < 0) {
        return Err(-code);
    }
    for (place, copy) in copies.iter().enumerate() {
        let is_passed_on = place < LINE || place == REQUESTS && is_fork_server;
        plain(libc::SYS_dup3, &[*copy as usize, place, if is_passed_on { 0 } else { libc::O_CLOEXEC as usize }]);
    }
    if plain(libc::SYS_close_range, &[fds.len(), u32::MAX as usize]) < 0 {
        each_numbered(c"/proc/self/fd", |folder, _, fd| {
            if fd >= fds.len() && fd != folder as usize {
                close(fd as isize);
            }
        });
    }
    Ok(())
}

/// Leaves the grader's session and signal handlers. Returns a descriptor that is readable when a child has ended.
fn settle_in() -> isize {
    plain(libc::SYS_setsid, &[]);
    plain(libc::SYS_prctl, &[libc::PR_SET_CHILD_SUBREAPER as usize, 1]);
    let (default_action, child_ended) = ([0u64; 4], 1u64 << (libc::SIGCHLD - 1));
    // SAFETY: the kernel reads a name, a `sigaction` of 32 bytes and a set of 8.
    unsafe {
        syscall(libc::SYS_prctl, &[libc::PR_SET_NAME as usize, c"supervisor".as_ptr() as usize]);
        for signal in 1..=64 {
            syscall(libc::SYS_rt_sigaction, &[signal, default_action.as_ptr() as usize, 0, 8]);
        }
        syscall(libc::SYS_signalfd4, &[usize::MAX, &raw const child_ended as usize, 8, libc::SFD_CLOEXEC as usize])
    }
}

extern "C" fn program(argument: *mut c_void) -> c_int {
    // SAFETY: the supervisor passed on its `Shared`, and reports nothing until this process has called `execve` or
    // ended.
    let shared = unsafe { &*argument.cast::<Shared>() };
    if let Err(failure) = shared.plan.for_program.carry_out() {
        return fail(LINE, PROGRAM_FAILED, failure);
    }
    if shared.plan.argv.is_empty() {
        return 0;
    }
    block_signals(0);
    let args = [shared.argv[0] as usize, shared.argv.as_ptr() as usize, shared.env.as_ptr() as usize];
    let mut tries = 0;
    loop {
        // SAFETY: both lists hold C strings and end in a null pointer.
        let code = -unsafe { syscall(libc::SYS_execve, &args) };
        // A file just written stays busy while a child of another thread still holds a copy of its descriptor.
        if code != libc::ETXTBSY as isize || tries == 2000 {
            return fail(LINE, PROGRAM_FAILED, (NO_STEP, code));
        }
        tries += 1;
        let pause = libc::timespec { tv_sec: 0, tv_nsec: 1_000_000 };
        // SAFETY: the kernel reads one `timespec`.
        unsafe { syscall(libc::SYS_nanosleep, &[&raw const pause as usize]) };
    }
}

/// Reaps any child: its id (0 if none has ended, negative if there is none) and its status.
fn reap_one(flags: c_int) -> (isize, c_int) {
    let mut status: c_int = 0;
    // SAFETY: the kernel writes one `int`.
    let id =
        unsafe { syscall(libc::SYS_wait4, &[usize::MAX, &raw mut status as usize, (flags | libc::__WALL) as usize]) };
    (id, status)
}

/// Waits for the program to end, and returns its status. If the grader writes to the socket or closes it first, returns
/// the status of a killed program.
pub(super) fn watch(program: isize, deaths: isize) -> c_int {
    loop {
        match reap_one(libc::WNOHANG) {
            (id, status) if id == program => return status,
            (1.., _) => continue,
            _ => {}
        }
        let mut fds = [LINE as c_int, deaths as c_int].map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
        // SAFETY: the kernel reads and writes two `pollfd`s.
        unsafe { syscall(libc::SYS_ppoll, &[fds.as_mut_ptr() as usize, fds.len()]) };
        if fds[0].revents != 0 {
            return libc::SIGKILL;
        }
        if fds[1].revents != 0 {
            read(deaths, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        }
    }
}

/// Kills and reaps a group of processes, which is named as for `kill`, and counts them.
pub(super) fn end_group(group: isize) -> u64 {
    plain(libc::SYS_kill, &[group as usize, libc::SIGKILL as usize]);
    let mut count = 0;
    while plain(libc::SYS_wait4, &[group as usize, 0, libc::__WALL as usize]) > 0 {
        count += 1;
    }
    count
}

/// Kills and reaps every descendant, and counts them.
fn end_all(program: isize, is_init: bool) -> u64 {
    // For the init of a namespace, -1 is every process in that namespace and no other.
    let mut count = end_group(if is_init && plain(libc::SYS_getpid, &[]) == 1 { -1 } else { -program });
    // Whatever left the group becomes our child once its parent is dead.
    loop {
        match reap_one(libc::WNOHANG).0 {
            ..0 => return count,
            0 => {
                kill_children();
                reap_one(0);
            }
            _ => {}
        }
        count += 1;
    }
}

fn kill_children() {
    let own_id = plain(libc::SYS_getpid, &[]) as usize;
    each_numbered(c"/proc", |proc, name, id| {
        let folder = open(proc, name, libc::O_DIRECTORY);
        let file = open(folder, c"stat", libc::O_RDONLY);
        let mut stat = [0; 128];
        read(file, &mut stat);
        close(file);
        close(folder);
        let after_name = stat.rsplit(|byte| *byte == b')').next().unwrap_or_default();
        if after_name.split(|byte| *byte == b' ').nth(2).and_then(number) == Some(own_id) {
            plain(libc::SYS_kill, &[id, libc::SIGKILL as usize]);
        }
    });
}
