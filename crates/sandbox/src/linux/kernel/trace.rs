//! Stops a running thread for a moment, to read its registers.

use std::ffi::c_int;

use libc::{PTRACE_DETACH, PTRACE_GETREGSET, PTRACE_INTERRUPT, PTRACE_O_TRACESYSGOOD, PTRACE_SEIZE, PTRACE_SYSCALL};

use super::{plain, syscall};

/// The sets of registers, as ELF numbers them: the general and the floating-point ones, and the long vectors of x86 and
/// Arm.
const GENERAL: usize = 1;
const FLOATING: usize = 2;
const LONG_VECTORS: [usize; 2] = [0x202, 0x405];

/// A stopped thread. Dropping it lets the thread go on as if nothing had happened.
pub(in crate::linux) struct Traced {
    id: usize,
    /// A signal that it was about to get when it stopped.
    signal: c_int,
}

impl Traced {
    /// `None` if we may not trace it, or if something else happened to it first.
    pub fn stop(id: u32) -> Option<Self> {
        let seize = [PTRACE_SEIZE as usize, id as usize, 0, PTRACE_O_TRACESYSGOOD as usize];
        let mut traced = (plain(libc::SYS_ptrace, &seize) == 0).then(|| Self { id: id as usize, signal: 0 })?;
        traced.interrupt().map(|()| traced)
    }

    /// Lets it run during `pause`. `None` if it came to a system call, got a signal or died.
    pub fn run_during(&mut self, pause: impl FnOnce()) -> Option<()> {
        let resumed = plain(libc::SYS_ptrace, &[PTRACE_SYSCALL as usize, self.id]) == 0;
        pause();
        self.interrupt().filter(|()| resumed)
    }

    fn interrupt(&mut self) -> Option<()> {
        const INTERRUPTED: c_int = libc::PTRACE_EVENT_STOP << 8 | libc::SIGTRAP;
        plain(libc::SYS_ptrace, &[PTRACE_INTERRUPT as usize, self.id]);
        let status = self.wait().filter(|status| libc::WIFSTOPPED(*status))?;
        // Values up to 64 are signals. Higher ones mean a stop at a system call or at a ptrace event.
        if status >> 8 <= 64 {
            self.signal = status >> 8;
        }
        (status >> 8 == INTERRUPTED).then_some(())
    }

    fn wait(&self) -> Option<c_int> {
        let mut status: c_int = 0;
        loop {
            // SAFETY: the kernel writes one `int`.
            let result =
                unsafe { syscall(libc::SYS_wait4, &[self.id, &raw mut status as usize, libc::__WALL as usize]) };
            if result != -(libc::EINTR as isize) {
                return (result > 0).then_some(status);
            }
        }
    }

    pub fn registers(&self) -> Option<Vec<u8>> {
        self.read(GENERAL, 512)
    }

    pub fn vector_registers(&self) -> Option<Vec<u8>> {
        let long = LONG_VECTORS.into_iter().filter_map(|set| self.read(set, 16 << 10)).flatten();
        Some(self.read(FLOATING, 1024)?.into_iter().chain(long).collect())
    }

    fn read(&self, set: usize, most: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0u8; most];
        let mut room = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: most };
        // SAFETY: the kernel writes at most `iov_len` bytes, and then their number.
        let result =
            unsafe { syscall(libc::SYS_ptrace, &[PTRACE_GETREGSET as usize, self.id, set, &raw mut room as usize]) };
        bytes.truncate(room.iov_len);
        (result == 0).then_some(bytes)
    }
}

impl Drop for Traced {
    fn drop(&mut self) {
        // Detaching fails only if the thread was killed meanwhile. Its parent cannot reap it until we, its tracer, have
        // waited for it.
        if plain(libc::SYS_ptrace, &[PTRACE_DETACH as usize, self.id, 0, self.signal as usize]) < 0 {
            self.wait();
        }
    }
}
