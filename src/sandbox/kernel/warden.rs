//! The warden: a tiny process that starts one program, reports its end, and leaves nothing of it running.
//!
//! It ends the program as soon as its line to the grader closes, which also happens when the grader is killed. In a
//! process namespace it is the init, so that the program gets signals as any other process does.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::net::SendFlags;

use super::copies::{self, LastId};
use super::script::{RULES, Script};
use super::{close, each_numbered, number, open, plain, read, syscall, usage};
use crate::sandbox::layers::Layer;

/// All that a warden needs.
pub(in crate::sandbox) struct Plan<'a> {
    /// `CLONE_NEW*` flags.
    pub namespaces: c_int,
    pub streams: [BorrowedFd<'a>; 3],
    /// Held open until the program's last process is gone.
    pub lease: BorrowedFd<'a>,
    pub rules: Option<BorrowedFd<'a>>,
    /// If the program is to stand by, where it takes orders for copies.
    pub orders: Option<BorrowedFd<'a>>,
    pub for_warden: Script,
    pub for_program: Script,
    /// Empty for a trial of the scripts alone.
    pub argv: Vec<CString>,
    pub env: Vec<CString>,
}

/// Why a program could not be started.
#[derive(Debug)]
pub(in crate::sandbox) struct Failure {
    pub what: &'static str,
    pub layer: Option<Layer>,
    pub cause: io::Error,
}

/// How a program ended, and what its processes used.
#[derive(Clone, Copy)]
pub(in crate::sandbox) struct Outcome {
    pub status: ExitStatus,
    pub cpu: Duration,
    /// In bytes. Never less than the grader's own when the program started.
    pub peak_memory: u64,
    /// How many processes it left behind to be ended.
    pub orphans: u64,
}

/// The grader's end of a warden. Dropping it ends the program and all that it started.
pub(in crate::sandbox) struct Warden {
    line: UnixStream,
    remains: Option<Remains>,
    has_standby: bool,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Running,
    /// A copy is over, and another can be made.
    StandingBy,
    Over,
}

/// A warden's id, and the stack that it uses until it is reaped.
struct Remains {
    id: c_int,
    _stack: Vec<u128>,
}

/// Wardens whose programs are gone. Nobody waits while the kernel takes their namespaces down.
static LEAVING: Mutex<Vec<Remains>> = Mutex::new(Vec::new());

/// What the children read. It outlives their use of it, since `start` waits for the first report.
struct Shared<'a> {
    plan: &'a Plan<'a>,
    fds: [RawFd; ORDERS + 1],
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    program_stack: *mut c_void,
}

type Report = [u64; 5];
const STARTED: u64 = 0;
const WARDEN_FAILED: u64 = 1;
const PROGRAM_FAILED: u64 = 2;
const NO_STEP: usize = usize::MAX;

pub(super) const LINE: usize = 3;
/// `standby.c` has this number too.
const ORDERS: usize = RULES + 1;
const STACK_WORDS: usize = 4096;

impl Warden {
    /// Returns once the program is running.
    pub fn start(plan: &Plan) -> Result<Self, Failure> {
        reap(libc::WNOHANG);
        let failed = |what, layer| move |cause| Failure { what, layer, cause };
        let (line, far_end) = UnixStream::pair().map_err(failed("open a line to a warden", None))?;
        let mut stack = Vec::<u128>::with_capacity(2 * STACK_WORDS);
        let [input, output, errors] = plan.streams;
        let pointers = |all: &[CString]| all.iter().map(|one| one.as_ptr()).chain([std::ptr::null()]).collect();
        let [rules, orders] = [plan.rules, plan.orders].map(|fd| fd.unwrap_or(plan.lease));
        let shared = Shared {
            plan,
            fds: [input, output, errors, far_end.as_fd(), plan.lease, rules, orders].map(|fd| fd.as_raw_fd()),
            argv: pointers(&plan.argv),
            env: pointers(&plan.env),
            program_stack: stack.as_mut_ptr().wrapping_add(STACK_WORDS).cast(),
        };
        let layer = (plan.namespaces != 0).then_some(Layer::Namespaces);
        let id = clone_warden(&shared, stack.as_mut_ptr().wrapping_add(2 * STACK_WORDS).cast())
            .map_err(failed("start a process", layer))?;
        drop(far_end);
        let remains = Some(Remains { id, _stack: stack });
        let mut warden = Self { line, remains, has_standby: plan.orders.is_some(), state: State::Running };
        let [kind, index, code, ..] = warden.report().map_err(failed("hear from a warden", None))?;
        let script = match kind {
            STARTED => return Ok(warden),
            WARDEN_FAILED => &plan.for_warden,
            _ => &plan.for_program,
        };
        // After a failure more reports may follow, so only the end of the line says that the children are done.
        let _ = warden.line.shutdown(Shutdown::Write);
        while warden.report().is_ok() {}
        let (what, layer) = script.steps.get(index as usize).map_or(("run it", None), |step| (step.what, step.layer));
        Err(failed(what, layer)(io::Error::from_raw_os_error(code as i32)))
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.remains.as_ref().map_or(0, |remains| remains.id as u32)
    }

    /// Becomes readable when the program has ended.
    pub fn line(&self) -> BorrowedFd<'_> {
        self.line.as_fd()
    }

    /// Ends the program if it still runs, and returns when none of its processes is left.
    pub fn finish(&mut self) -> io::Result<Outcome> {
        self.state = State::Over;
        if !self.has_standby || rustix::net::send(&self.line, &[0], SendFlags::NOSIGNAL).is_err() {
            let _ = self.line.shutdown(Shutdown::Write);
        }
        let [status, micros, peak_memory, orphans, stands_by] = self.report()?;
        if stands_by != 0 {
            self.state = State::StandingBy;
        }
        let status = ExitStatus::from_raw(status as i32);
        Ok(Outcome { status, cpu: Duration::from_micros(micros), peak_memory, orphans })
    }

    /// Whether [`Self::finish`] is yet to be called.
    pub fn is_running(&self) -> bool {
        self.state == State::Running
    }

    /// Whether the program that ended was a copy and left no trace, so that another can be made.
    pub fn stands_by(&self) -> bool {
        self.state == State::StandingBy
    }

    /// Call before ordering a copy.
    pub fn expect_copy(&mut self) {
        self.state = State::Running;
    }

    fn report(&mut self) -> io::Result<Report> {
        let mut words = [[0; 8]; 5];
        self.line.read_exact(words.as_flattened_mut()).map_err(|_| io::Error::other("the warden was killed"))?;
        Ok(words.map(u64::from_ne_bytes))
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        if self.state != State::Over {
            let _ = self.line.shutdown(Shutdown::Write);
            while self.report().is_ok_and(|[.., stands_by]| stands_by != 0) {}
        }
        LEAVING.lock().unwrap_or_else(PoisonError::into_inner).extend(self.remains.take());
    }
}

/// Waits for the wardens of programs that have ended.
pub(in crate::sandbox) fn reap_all() {
    reap(0);
}

fn reap(flags: c_int) {
    LEAVING.lock().unwrap_or_else(PoisonError::into_inner).retain(|remains| {
        let result = plain(libc::SYS_wait4, &[remains.id as usize, 0, (flags | libc::__WALL) as usize]);
        result == 0 || result == -(libc::EINTR as isize)
    });
}

/// Sets this thread's blocked signals, and returns those that were blocked.
fn block_signals(mask: u64) -> u64 {
    let mut old = 0u64;
    let args = [libc::SIG_SETMASK as usize, &raw const mask as usize, &raw mut old as usize, 8];
    // SAFETY: both sets are 8 bytes.
    unsafe { syscall(libc::SYS_rt_sigprocmask, &args) };
    old
}

fn clone_warden(shared: &Shared, stack: *mut c_void) -> io::Result<c_int> {
    let old = block_signals(u64::MAX);
    let flags = libc::CLONE_VM | shared.plan.namespaces;
    // SAFETY: the child has a stack of its own until it is reaped, runs none of our signal handlers, and reads `shared`
    // only while `start` waits for it.
    let id = unsafe { libc::clone(warden, stack, flags, std::ptr::from_ref(shared).cast_mut().cast()) };
    let result = if id < 0 { Err(io::Error::last_os_error()) } else { Ok(id) };
    block_signals(old);
    result
}

// All below runs in the children.

fn send(line: usize, report: Report) {
    let args = [line, report.as_ptr() as usize, size_of_val(&report), libc::MSG_NOSIGNAL as usize];
    // SAFETY: the kernel reads the report's bytes.
    unsafe { syscall(libc::SYS_sendto, &args) };
}

fn fail(line: usize, kind: u64, (index, code): (usize, isize)) -> c_int {
    send(line, [kind, index as u64, code as u64, 0, 0]);
    127
}

extern "C" fn warden(argument: *mut c_void) -> c_int {
    // SAFETY: `clone_warden` passed a `Shared`, which is not used after the first report.
    let shared = unsafe { &*argument.cast::<Shared>() };
    let is_init = shared.plan.namespaces & libc::CLONE_NEWPID != 0;
    let has_standby = shared.plan.orders.is_some();
    if let Err(code) = arrange(&shared.fds, has_standby) {
        return fail(shared.fds[LINE] as usize, WARDEN_FAILED, (NO_STEP, code));
    }
    let deaths = settle_in();
    if deaths < 0 {
        return fail(LINE, WARDEN_FAILED, (NO_STEP, -deaths));
    }
    let last_id = if has_standby && is_init { LastId::open() } else { None };
    if has_standby && last_id.is_none() {
        return fail(LINE, WARDEN_FAILED, (NO_STEP, libc::ENOSYS as isize));
    }
    if let Err(failure) = shared.plan.for_warden.carry_out() {
        return fail(LINE, WARDEN_FAILED, failure);
    }
    let standby = last_id.map(|last_id| (last_id, copies::room_for_files()));
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has its own stack. Should this set `errno`, the thread that owns it is still waiting in `start`.
    let id = unsafe { libc::clone(program, shared.program_stack, flags, argument) } as isize;
    if id < 0 {
        return fail(LINE, WARDEN_FAILED, (NO_STEP, libc::EAGAIN as isize));
    }
    close(ORDERS as isize);
    last_id.map(LastId::rewind);
    send(LINE, [STARTED, 0, 0, 0, 0]);
    let (status, spent) = match standby {
        Some((last_id, room)) => copies::watch_each(last_id, room, deaths),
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

/// Reports a program's end. `spent` is the part of [`children_cpu`] that is not its own.
pub(super) fn send_outcome(status: c_int, spent: u64, orphans: u64, stands_by: bool) {
    let peak_memory = usage(libc::RUSAGE_CHILDREN).ru_maxrss as u64 * 1024;
    send(LINE, [status as u64, children_cpu().saturating_sub(spent), peak_memory, orphans, stands_by.into()]);
}

/// Moves `fds` to 0, 1, 2 and so on, and closes all others.
fn arrange(fds: &[RawFd; ORDERS + 1], has_standby: bool) -> Result<(), isize> {
    let copies = fds.map(|fd| plain(libc::SYS_fcntl, &[fd as usize, libc::F_DUPFD as usize, fds.len()]));
    if let Some(code) = copies.iter().find(|copy| **copy < 0) {
        return Err(-code);
    }
    for (place, copy) in copies.iter().enumerate() {
        let is_passed_on = place < LINE || place == ORDERS && has_standby;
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
        syscall(libc::SYS_prctl, &[libc::PR_SET_NAME as usize, c"warden".as_ptr() as usize]);
        for signal in 1..=64 {
            syscall(libc::SYS_rt_sigaction, &[signal, default_action.as_ptr() as usize, 0, 8]);
        }
        syscall(libc::SYS_signalfd4, &[usize::MAX, &raw const child_ended as usize, 8, libc::SFD_CLOEXEC as usize])
    }
}

extern "C" fn program(argument: *mut c_void) -> c_int {
    // SAFETY: the warden passed on its `Shared`, and reports nothing until this process has called `execve` or ended.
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

/// Returns the program's status when it ends, or that of a killed one when the grader writes or closes the line.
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

/// Kills and reaps every descendant, and counts them.
fn end_all(program: isize, is_init: bool) -> u64 {
    // For the init of a namespace, -1 is every process in that namespace and no other.
    let everyone = if is_init && plain(libc::SYS_getpid, &[]) == 1 { -1 } else { -program };
    plain(libc::SYS_kill, &[everyone as usize, libc::SIGKILL as usize]);
    let mut count = 0;
    while plain(libc::SYS_wait4, &[everyone as usize, 0, libc::__WALL as usize]) > 0 {
        count += 1;
    }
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
