//! This back end's `unsafe` code: the few calls for which neither the standard library nor `rustix` has a safe form.

#![allow(unsafe_code)]

use std::io;
use std::mem::zeroed;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::fs::Mode;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, ioctl_tiocsctty, setrlimit, setsid, umask};

use crate::backend::Outcome;

/// Has the program start in a session of its own, under those of the limits that the system takes.
pub(super) fn set_apart(command: &mut Command, takes_terminal: bool, limits: Vec<(Resource, u64)>) {
    let prepare = move || {
        setsid()?;
        if takes_terminal {
            let _ = ioctl_tiocsctty(rustix::stdio::stdin());
        }
        umask(Mode::from_raw_mode(0o022));
        for &(resource, most) in &limits {
            let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            let _ = setrlimit(resource, Rlimit { current: most, maximum: most });
        }
        Ok(())
    };
    // SAFETY: between `fork` and `exec` it makes only system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(prepare) };
}

/// Waits for a child, and tells what it and the children that it waited for have used.
pub(super) fn reap(child: Pid) -> io::Result<Outcome> {
    // SAFETY: zeros are a valid `rusage`.
    let (mut status, mut used, mut ours): (_, libc::rusage, libc::rusage) = unsafe { (0, zeroed(), zeroed()) };
    // SAFETY: the kernel writes one `int` and one `rusage`.
    while unsafe { libc::wait4(child.as_raw_pid(), &raw mut status, 0, &raw mut used) } < 0 {
        let cause = io::Error::last_os_error();
        if cause.kind() != io::ErrorKind::Interrupted {
            return Err(cause);
        }
    }
    // SAFETY: the kernel writes one `rusage`.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &raw mut ours) };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let bytes = |used: &libc::rusage| used.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 };
    // A child begins as a copy of us, so a peak that is not above ours may not be its own.
    let peak_memory = Some(bytes(&used)).filter(|peak| *peak > bytes(&ours) + (8 << 20)).unwrap_or(0);
    let cpu = time(used.ru_utime) + time(used.ru_stime);
    Ok(Outcome { status: ExitStatus::from_raw(status), cpu, peak_memory, orphans: 0 })
}

/// The CPU time of one running process. POSIX has no way to ask for its memory.
#[cfg(not(target_os = "macos"))]
pub(super) fn usage(process: Pid) -> (Duration, u64) {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: the calls write one clock id and one `timespec`.
    unsafe {
        if libc::clock_getcpuclockid(process.as_raw_pid(), &raw mut clock) == 0 {
            libc::clock_gettime(clock, &raw mut time);
        }
    }
    (Duration::new(time.tv_sec as u64, time.tv_nsec as u32), 0)
}

/// The CPU time and the memory of one running process.
#[cfg(target_os = "macos")]
pub(super) fn usage(process: Pid) -> (Duration, u64) {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    // Times come in the processor's ticks, and this is the length of one in nanoseconds.
    let mut tick = [1, 1];
    // SAFETY: zeros are a valid `rusage_info_v2`; the calls write one of those, and two numbers.
    let used = unsafe {
        let mut used: libc::rusage_info_v2 = zeroed();
        libc::proc_pid_rusage(process.as_raw_pid(), libc::RUSAGE_INFO_V2, (&raw mut used).cast());
        mach_timebase_info(&raw mut tick);
        used
    };
    let ticks = used.ri_user_time + used.ri_system_time;
    (Duration::from_nanos(ticks * u64::from(tick[0]) / u64::from(tick[1])), used.ri_resident_size)
}

/// A terminal's modes, on either back end. `rustix` asks for them in a newer way, which an emulator such as QEMU
/// refuses.
pub(crate) fn terminal_modes(terminal: impl AsFd) -> io::Result<libc::termios> {
    // SAFETY: zeros are a valid `termios`, and the call writes only to that one.
    let (result, modes) = unsafe {
        let mut modes = zeroed();
        (libc::tcgetattr(terminal.as_fd().as_raw_fd(), &raw mut modes), modes)
    };
    if result == 0 { Ok(modes) } else { Err(io::Error::last_os_error()) }
}

pub(crate) fn set_terminal_modes(terminal: impl AsFd, modes: &libc::termios) -> io::Result<()> {
    // SAFETY: the call only reads `modes`.
    let result = unsafe { libc::tcsetattr(terminal.as_fd().as_raw_fd(), libc::TCSANOW, modes) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
