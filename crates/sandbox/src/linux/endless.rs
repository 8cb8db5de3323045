//! Proves that a program will never end, so that it need not be given all its CPU time.
//!
//! What a thread does between system calls depends only on its registers and its memory. If both return to an earlier
//! state, the thread loops for ever. A loop with a counter never repeats a state, so it runs until the CPU limit.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::thread::sleep;
use std::time::Duration;

use super::kernel::Traced;

/// How many times one attempt may stop the program to read its registers, and how many times it may read its memory.
const LOOKS: usize = 1200;
const READINGS: usize = 12;
/// Memory is read for only this many distinct register states. An interpreter's loop has hundreds, and would use up the
/// readings on states that are not seen a third time.
const FOLLOWED: usize = 4;
/// A program with more writable memory than this is left alone.
const MOST_BYTES: u64 = 48 << 20;
/// The shortest and the longest time that the program runs between two looks. The time doubles while it seems not to
/// move.
const PAUSES: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(4)];
/// If the registers are unchanged since the last look, the thread may not have been scheduled at all. It counts as
/// having run only once it has used this many nanoseconds of CPU time.
const SURELY_RAN: u64 = 2_000_000;

/// Whether the only thread of a program has been in one state three times, with no system call in between.
/// Its clock must be pinned, since the real one is read without a call.
pub(super) fn repeats(id: u32) -> Option<()> {
    let mut traced = Traced::stop(id).filter(|_| is_undisturbed(id))?;
    let mut seen: HashMap<Vec<u8>, Vec<blake3::Hash>> = HashMap::new();
    let (mut last, mut last_cpu, mut pause, mut readings, mut followed) = (Vec::new(), 0, PAUSES[0], 0, 0);
    for _ in 0..LOOKS {
        let (registers, cpu) = (traced.registers()?, cpu_time(id).unwrap_or(0));
        let has_moved = registers != last;
        pause = if has_moved { PAUSES[0] } else { PAUSES[1].min(2 * pause) };
        if has_moved || cpu >= last_cpu + SURELY_RAN {
            if let Some(states) = seen.get_mut(&registers).filter(|states| !states.is_empty() || followed < FOLLOWED) {
                followed += usize::from(states.is_empty());
                readings += 1;
                let state = (readings <= READINGS).then(|| state(id, &traced))??;
                if states.iter().filter(|other| **other == state).count() == 2 {
                    return Some(());
                }
                states.push(state);
            }
            seen.entry(registers.clone()).or_default();
            (last, last_cpu) = (registers, cpu);
        }
        traced.run_during(|| sleep(pause))?;
    }
    None
}

/// Whether it is one thread, and handles no signal that a timer could send.
fn is_undisturbed(id: u32) -> bool {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGSEGV};
    // Signals 32 and 33 are used by the C library itself.
    let harmless: u64 = [SIGINT, SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, 32, 33].map(|n| 1 << (n - 1)).iter().sum();
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
    let field = |name| status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix(name)?.trim(), 16).ok());
    field("Threads:") == Some(1) && field("SigCgt:").is_some_and(|handled| handled & !harmless == 0)
}

fn cpu_time(id: u32) -> Option<u64> {
    fs::read_to_string(format!("/proc/{id}/schedstat")).ok()?.split(' ').next()?.parse().ok()
}

/// A hash of its vector registers and of all the memory that it can write.
fn state(id: u32, traced: &Traced) -> Option<blake3::Hash> {
    let (memory, pages) = ["mem", "pagemap"].map(|name| File::open(format!("/proc/{id}/{name}")).ok()).into();
    let (memory, pages, page) = (memory?, pages?, rustix::param::page_size());
    let (mut hash, mut room, mut bytes) = (blake3::Hasher::new(), MOST_BYTES, Vec::new());
    hash.update(&traced.vector_registers()?);
    for line in fs::read_to_string(format!("/proc/{id}/maps")).ok()?.lines() {
        let (range, rights) = line.split_once(' ')?;
        if rights.get(1..2) != Some("w") {
            continue;
        }
        // Another process could write to what is shared.
        if rights.get(3..4) != Some("p") {
            return None;
        }
        let (start, end) = range.split_once('-')?;
        let (start, end) = (u64::from_str_radix(start, 16).ok()?, u64::from_str_radix(end, 16).ok()?);
        room = room.checked_sub(end - start)?;
        // A page that is neither in memory nor swapped out is as it was mapped, and reading it would fill it in.
        let mut table = vec![0; (end - start) as usize / page * 8];
        pages.read_exact_at(&mut table, start / page as u64 * 8).ok()?;
        let touched: Vec<bool> =
            table.as_chunks().0.iter().map(|entry| u64::from_ne_bytes(*entry) >> 62 != 0).collect();
        let mut at = start;
        for run in touched.chunk_by(|a, b| a == b) {
            if run[0] {
                bytes.resize(run.len() * page, 0);
                memory.read_exact_at(&mut bytes, at).ok()?;
                hash.update(&at.to_ne_bytes()).update(&bytes);
            }
            at += (run.len() * page) as u64;
        }
    }
    Some(hash.finalize())
}
