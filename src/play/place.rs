//! Keeps a result from depending on the folder in which the program ran: on its path, or on the free space of its disk.

use std::path::Path;

use crate::model::assignment::Limits;
use crate::model::transcript::{Ending, Limit, Transcript};
use crate::support::error::{Error, Result};

/// What stands in a transcript for the program's folder, whose real path differs from run to run.
const HOME: &[u8] = b"/home/student";
/// A disk with less room than this may have refused a write.
const FULL: u64 = 256 << 10;

/// Returns a grader error if the disk that holds `folder` is so full that it may have affected the run.
pub fn check_room(folder: &Path, limits: &Limits, ending: Ending) -> Result<()> {
    let Ok(disk) = rustix::fs::statvfs(folder) else { return Ok(()) };
    let room = if disk.f_files > 0 && disk.f_favail == 0 { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) };
    let needed = match ending {
        Ending::Stopped(Limit::Disk) => 0,
        Ending::Exited(0) | Ending::Waiting => FULL,
        // A program that failed to write may have removed its file again.
        _ => limits.disk_bytes(),
    };
    if disk.f_blocks == 0 || room >= needed {
        return Ok(());
    }
    let disk = folder.ancestors().nth(2).unwrap_or(folder).display();
    Err(Error::grader(format!("the disk that holds {disk} has {} kB free, too little to run a program", room >> 10))
        .help("free some space, or set TMPDIR to a folder that has more, then run again"))
}

/// Replaces each mention of `folder` in what the program printed and wrote.
pub fn hide(folder: &Path, transcript: &mut Transcript) {
    let printed = transcript.turns.iter_mut().flat_map(|turn| [&mut turn.output, &mut turn.errors]);
    printed.chain(transcript.files.values_mut()).for_each(|bytes| hide_in(folder, bytes, []));
}

/// Replaces each mention of `folder` in `bytes`, and adjusts `offsets` so that they still point at the same bytes.
pub fn hide_in<'a>(folder: &Path, bytes: &mut Vec<u8>, offsets: impl IntoIterator<Item = &'a mut usize>) {
    if !bytes.contains(&b'/') {
        return;
    }
    let path = folder.as_os_str().as_encoded_bytes();
    let (mut hidden, mut rest, mut ends) = (Vec::with_capacity(bytes.len()), &bytes[..], Vec::new());
    while let Some(at) = rest.windows(path.len()).position(|window| window == path) {
        hidden.extend([&rest[..at], HOME].concat());
        rest = &rest[at + path.len()..];
        ends.push(bytes.len() - rest.len());
    }
    for offset in offsets {
        let mentions = ends.partition_point(|end| end <= offset);
        *offset = (*offset - mentions * path.len()).saturating_add(mentions * HOME.len());
    }
    *bytes = [&hidden, rest].concat();
}
