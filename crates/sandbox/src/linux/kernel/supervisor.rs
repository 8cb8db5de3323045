//! The supervisor: a tiny process that starts one program, reports its end, and leaves nothing of it running.
//!
//! The supervisor talks to the grader over a socket, called the *line*. It ends the program as soon as the line closes,
//! which also happens when the grader is killed. In a PID namespace the supervisor is the init, so that the program
//! gets signals as any other process does. This file is the grader's side, and [`child`](super::child) is the
//! supervisor's.

use std::ffi::{CString, c_int, c_void};
use std::io::{self, Read};
use std::net::Shutdown;
use std::num::NonZeroU32;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Mutex;
use std::time::Duration;

use rustix::net::SendFlags;

use super::child::{Report, STARTED, SUPERVISOR_FAILED, Shared, block_signals, supervisor};
use super::script::Script;
use super::{plain, usage};
use crate::Layer;
use crate::backend::{Failure, Outcome};
use crate::support::sync::lock;

/// All that a supervisor needs.
pub(in crate::linux) struct Plan<'a> {
    /// `CLONE_NEW*` flags.
    pub namespaces: c_int,
    pub streams: [BorrowedFd<'a>; 3],
    /// Held open until the program's last process is gone.
    pub lease: BorrowedFd<'a>,
    pub rules: Option<BorrowedFd<'a>>,
    /// If the program is a fork server, where it takes requests for copies.
    pub requests: Option<BorrowedFd<'a>>,
    pub for_supervisor: Script,
    pub for_program: Script,
    /// Empty for a trial of the scripts alone.
    pub argv: Vec<CString>,
    pub env: Vec<CString>,
}

/// The grader's end of a supervisor. Dropping it ends the program and all that it started.
pub(in crate::linux) struct Supervisor {
    line: UnixStream,
    remains: Option<Unreaped>,
    is_fork_server: bool,
    /// The id of the program, as the supervisor sees it.
    pub program: u32,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Running,
    /// A copy is over, and another can be made.
    CanForkAgain,
    Over,
}

/// A supervisor's id, and the stack that it uses until it is reaped.
struct Unreaped {
    id: c_int,
    _stack: Vec<u128>,
}

/// Supervisors whose programs have ended. They are reaped later, so that no thread waits while the kernel takes their
/// namespaces down.
static UNREAPED: Mutex<Vec<Unreaped>> = Mutex::new(Vec::new());

const STACK_WORDS: usize = 4096;

impl Supervisor {
    /// Returns once the program is running.
    pub fn start(plan: &Plan) -> Result<Self, Failure> {
        reap(libc::WNOHANG);
        let failed = |what, layer| move |cause| Failure { what, layer, cause };
        let (line, far_end) = UnixStream::pair().map_err(failed("open a line to a supervisor", None))?;
        let mut stack = Vec::<u128>::with_capacity(2 * STACK_WORDS);
        let [input, output, errors] = plan.streams;
        let pointers = |all: &[CString]| all.iter().map(|one| one.as_ptr()).chain([std::ptr::null()]).collect();
        let [rules, requests] = [plan.rules, plan.requests].map(|fd| fd.unwrap_or(plan.lease));
        let shared = Shared {
            plan,
            fds: [input, output, errors, far_end.as_fd(), plan.lease, rules, requests].map(|fd| fd.as_raw_fd()),
            argv: pointers(&plan.argv),
            env: pointers(&plan.env),
            program_stack: stack.as_mut_ptr().wrapping_add(STACK_WORDS).cast(),
        };
        let layer = (plan.namespaces != 0).then_some(Layer::Namespaces);
        let id = clone_supervisor(&shared, stack.as_mut_ptr().wrapping_add(2 * STACK_WORDS).cast())
            .map_err(failed("start a process", layer))?;
        drop(far_end);
        let remains = Some(Unreaped { id, _stack: stack });
        let is_fork_server = plan.requests.is_some();
        let mut supervisor = Self { line, remains, is_fork_server, program: 0, state: State::Running };
        let [kind, index, code, ..] = supervisor.report().map_err(failed("hear from a supervisor", None))?;
        let script = match kind {
            STARTED => {
                supervisor.program = index as u32;
                return Ok(supervisor);
            }
            SUPERVISOR_FAILED => &plan.for_supervisor,
            _ => &plan.for_program,
        };
        // After a failure more reports may follow, so only the end of the line says that the children are done.
        let _ = supervisor.line.shutdown(Shutdown::Write);
        while supervisor.report().is_ok() {}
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
        if !self.is_fork_server || rustix::net::send(&self.line, &[0], SendFlags::NOSIGNAL).is_err() {
            let _ = self.line.shutdown(Shutdown::Write);
        }
        let [status, micros, peak_memory, orphans, can_fork_again] = self.report()?;
        if can_fork_again != 0 {
            self.state = State::CanForkAgain;
        }
        let status = ExitStatus::from_raw(status as i32);
        // A child that shared our memory reports at least our own peak. So only a clearly higher peak is the program's.
        let ours = usage(libc::RUSAGE_SELF).ru_maxrss as u64 * 1024 + (8 << 20);
        let peak_memory = if peak_memory > ours { peak_memory } else { 0 };
        Ok(Outcome { status, cpu: Duration::from_micros(micros), peak_memory, orphans })
    }

    /// Whether the program that ended was a copy and left no trace, so that another can be made.
    pub fn can_fork_again(&self) -> bool {
        self.state == State::CanForkAgain
    }

    /// Call before ordering a copy.
    pub fn expect_copy(&mut self) {
        self.state = State::Running;
    }

    /// Sends the supervisor the id of the copy that has started. This is needed only without namespaces.
    pub fn watch_copy(&self, id: NonZeroU32) -> io::Result<()> {
        Ok(rustix::net::send(&self.line, &id.get().to_ne_bytes(), SendFlags::NOSIGNAL).map(drop)?)
    }

    fn report(&mut self) -> io::Result<Report> {
        let mut words = [[0; 8]; 5];
        self.line.read_exact(words.as_flattened_mut()).map_err(|_| io::Error::other("the supervisor was killed"))?;
        Ok(words.map(u64::from_ne_bytes))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if self.state != State::Over {
            let _ = self.line.shutdown(Shutdown::Write);
            while self.report().is_ok_and(|[.., can_fork_again]| can_fork_again != 0) {}
        }
        lock(&UNREAPED).extend(self.remains.take());
    }
}

/// Waits for the supervisors of programs that have ended.
pub(in crate::linux) fn reap_all() {
    reap(0);
}

fn reap(flags: c_int) {
    lock(&UNREAPED).retain(|remains| {
        let result = plain(libc::SYS_wait4, &[remains.id as usize, 0, (flags | libc::__WALL) as usize]);
        result == 0 || result == -(libc::EINTR as isize)
    });
}

fn clone_supervisor(shared: &Shared, stack: *mut c_void) -> io::Result<c_int> {
    let old = block_signals(u64::MAX);
    let flags = libc::CLONE_VM | shared.plan.namespaces;
    // SAFETY: the child has a stack of its own until it is reaped, runs none of our signal handlers, and reads `shared`
    // only while `start` waits for it.
    let id = unsafe { libc::clone(supervisor, stack, flags, std::ptr::from_ref(shared).cast_mut().cast()) };
    let result = if id < 0 { Err(io::Error::last_os_error()) } else { Ok(id) };
    block_signals(old);
    result
}
