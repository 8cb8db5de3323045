//! Works out what a sleeping thread is waiting for, from the system call that it is blocked in.

use std::fs;
use std::io;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};

use super::procfs;
use crate::console::Streams;

/// A timeout above this many milliseconds is a runtime's housekeeping, not a pause in a dialogue.
const LONGEST_PAUSE: i32 = 5000;
/// How many descriptors of one call are looked at.
const MOST_FDS: u64 = 1024;

/// What can wake a thread.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Wait {
    /// Typed input.
    pub input: bool,
    /// The passing of time.
    pub timer: bool,
    /// Something that cannot be seen from here, as in an event loop.
    pub events: bool,
}

/// What a sleeping thread waits for; `None` if it has woken. Fails where we may not look.
pub(super) fn wait_of(id: u32, streams: &Streams) -> io::Result<Option<Wait>> {
    let Some((number, args)) = procfs::call(id)? else { return Ok(None) };
    let among = |fds: Vec<u64>, timer: bool, events: bool| {
        let input = fds.iter().any(|fd| is_input(id, *fd, streams));
        Wait { input, timer, events: input && (events || fds.len() > 1) }
    };
    let millis = |timeout: u64| ((0..=LONGEST_PAUSE).contains(&(timeout as i32)), timeout as i32 >= 0);
    let timed = |timer: bool| Wait { timer, ..Wait::default() };
    Ok(Some(match modern(number) {
        libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => among(vec![args[0]], false, false),
        libc::SYS_sendfile => among(vec![args[1]], false, false),
        libc::SYS_pselect6 => among(selected(id, args[1], args[0])?, args[4] != 0, false),
        libc::SYS_ppoll if number == libc::SYS_ppoll => among(polled(id, args[0], args[1])?, args[2] != 0, false),
        libc::SYS_ppoll => among(polled(id, args[0], args[1])?, millis(args[2]).0, millis(args[2]).1),
        libc::SYS_epoll_pwait => among(registered(id, args[0])?, millis(args[3]).0, true),
        libc::SYS_epoll_pwait2 => among(registered(id, args[0])?, args[3] != 0, true),
        libc::SYS_futex => timed(args[3] != 0),
        libc::SYS_rt_sigtimedwait => timed(args[2] != 0),
        libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => timed(false),
        // Sleeps, and whatever else may return by itself.
        _ => timed(true),
    }))
}

/// The call that has replaced an older one of the same meaning.
fn modern(number: i64) -> i64 {
    match number {
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => libc::SYS_pselect6,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => libc::SYS_ppoll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => libc::SYS_epoll_pwait,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_pause => libc::SYS_rt_sigsuspend,
        other => other,
    }
}

fn is_input(id: u32, fd: u64, streams: &Streams) -> bool {
    let is_dev_tty =
        |file: &fs::Metadata| file.file_type().is_char_device() && file.rdev() == rustix::fs::makedev(5, 0);
    fs::metadata(format!("/proc/{id}/fd/{}", fd as u32)).is_ok_and(|file| streams.is_input(&file) || is_dev_tty(&file))
}

fn memory(id: u32, address: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; if address == 0 { 0 } else { length as usize }];
    procfs::open(id, "mem")?.read_exact_at(&mut bytes, address)?;
    Ok(bytes)
}

/// The descriptors in the set that `select` watches for reading.
fn selected(id: u32, set: u64, count: u64) -> io::Result<Vec<u64>> {
    let count = u64::from(count as u32).min(MOST_FDS);
    let bits = memory(id, set, count.div_ceil(8))?;
    Ok((0..count).filter(|fd| bits.get(*fd as usize / 8).is_some_and(|byte| byte >> (fd % 8) & 1 == 1)).collect())
}

/// The descriptors that `poll` watches for reading.
fn polled(id: u32, list: u64, count: u64) -> io::Result<Vec<u64>> {
    let list = memory(id, list, count.min(MOST_FDS) * 8)?;
    let for_reading = list.as_chunks::<8>().0.iter().filter(|entry| i16::from(entry[4]) & libc::POLLIN != 0);
    Ok(for_reading.map(|entry| u64::from_le_bytes(*entry) & 0xffff_ffff).collect())
}

/// The descriptors that an `epoll` instance watches for reading.
fn registered(id: u32, epoll: u64) -> io::Result<Vec<u64>> {
    let about = fs::read_to_string(format!("/proc/{id}/fdinfo/{}", epoll as u32))?;
    let for_reading = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["tfd:", fd, "events:", events, ..] if u32::from_str_radix(events, 16).ok()? & 1 == 1 => fd.parse().ok(),
        _ => None,
    };
    Ok(about.lines().filter_map(for_reading).take(MOST_FDS as usize).collect())
}
