//! This back end's `unsafe` code: system calls that no crate can make from a child that shares our memory.
//!
//! A supervisor is cloned with `CLONE_VM`, so that starting a program copies no page tables however large the grader
//! is. Code that runs there must not allocate, lock, panic or touch thread-local storage, which rules out libc's
//! `errno`.

#![allow(unsafe_code)]

mod child;
mod copies;
mod script;
mod supervisor;
mod trace;

use std::ffi::{CStr, c_long};

pub(super) use copies::{COPY_ID, SERVER_ID};
pub(super) use script::Script;
pub(super) use supervisor::{Plan, Supervisor, reap_all};
pub(super) use trace::Traced;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("on Linux, framegrade runs on x86-64 and 64-bit Arm");

/// Makes a system call, and returns a negative error number on failure. Missing arguments are 0.
///
/// # Safety
/// Each pointer among `given` must be valid for what the call does with it.
unsafe fn syscall(number: c_long, given: &[usize]) -> isize {
    let arg = |index: usize| if index < given.len() { given[index] } else { 0 };
    let (a, b, c, d, e, f) = (arg(0), arg(1), arg(2), arg(3), arg(4), arg(5));
    let result;
    // SAFETY: this is the kernel's calling convention; the caller vouches for the arguments.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("syscall", inlateout("rax") number as isize => result, in("rdi") a, in("rsi") b, in("rdx") c,
            in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("svc 0", in("x8") number, inlateout("x0") a as isize => result, in("x1") b, in("x2") c,
            in("x3") d, in("x4") e, in("x5") f, options(nostack));
    }
    result
}

/// Makes a system call whose arguments are all plain numbers.
fn plain(number: c_long, given: &[usize]) -> isize {
    // SAFETY: no argument is a pointer, and this module closes descriptors only in children, which have their own.
    unsafe { syscall(number, given) }
}

fn open(folder: isize, path: &CStr, flags: i32) -> isize {
    // SAFETY: `path` ends in a NUL.
    unsafe { syscall(libc::SYS_openat, &[folder as usize, path.as_ptr() as usize, (flags | libc::O_CLOEXEC) as usize]) }
}

fn read(fd: isize, to: &mut [u8]) -> isize {
    // SAFETY: the kernel writes at most `to.len()` bytes.
    unsafe { syscall(libc::SYS_read, &[fd as usize, to.as_mut_ptr() as usize, to.len()]) }
}

fn close(fd: isize) {
    plain(libc::SYS_close, &[fd as usize]);
}

const HERE: isize = libc::AT_FDCWD as isize;

/// Calls `each` with the open folder, the name and the number of every entry that is named by a number.
fn each_numbered(path: &CStr, mut each: impl FnMut(isize, &CStr, usize)) {
    const LENGTH_AT: usize = 16;
    const NAME_AT: usize = 19;
    let folder = open(HERE, path, libc::O_DIRECTORY);
    let mut buffer = [0u8; 2048];
    loop {
        // SAFETY: the kernel writes at most `buffer.len()` bytes.
        let filled =
            unsafe { syscall(libc::SYS_getdents64, &[folder as usize, buffer.as_mut_ptr() as usize, buffer.len()]) };
        if filled <= 0 {
            return close(folder);
        }
        let mut entries = &buffer[..filled as usize];
        while entries.len() > NAME_AT {
            if let Ok(name) = CStr::from_bytes_until_nul(&entries[NAME_AT..])
                && let Some(number) = number(name.to_bytes())
            {
                each(folder, name, number);
            }
            entries = &entries[usize::from(u16::from_ne_bytes([entries[LENGTH_AT], entries[LENGTH_AT + 1]]))..];
        }
    }
}

fn number(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// The version of Landlock that this kernel offers; 0 for none.
pub(super) fn landlock_version() -> i32 {
    plain(libc::SYS_landlock_create_ruleset, &[0, 0, 1]).max(0) as i32
}

/// Whether one call can make a tree of mounts read-only (Linux 5.12).
pub(super) fn has_mount_setattr() -> bool {
    plain(libc::SYS_mount_setattr, &[usize::MAX, 0, usize::MAX]) == -(libc::EINVAL as isize)
}

/// Runs `look` with this thread's file access done as another user and group. Only root can.
pub(super) fn as_user<T>((user, group): (u32, u32), look: impl FnOnce() -> T) -> T {
    let old_group = plain(libc::SYS_setfsgid, &[group as usize]);
    let old_user = plain(libc::SYS_setfsuid, &[user as usize]);
    let seen = look();
    plain(libc::SYS_setfsuid, &[old_user as usize]);
    plain(libc::SYS_setfsgid, &[old_group as usize]);
    seen
}

fn usage(who: i32) -> libc::rusage {
    // SAFETY: zeros are a valid `rusage`, and the kernel fills exactly one.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        syscall(libc::SYS_getrusage, &[who as usize, &raw mut usage as usize]);
        usage
    }
}
