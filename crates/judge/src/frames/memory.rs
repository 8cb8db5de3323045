//! The frames of outputs that were cut before. A class prints the same few boards and messages again and again.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Frame;
use crate::support::sync::lock;

/// A longer output is rare, and not kept.
const LONGEST: usize = 8 << 10;
/// The cache is cleared when it holds this many bytes of output. Their frames take about ten times as much memory.
const ROOM: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Memory(Mutex<Kept>);

#[derive(Debug, Default)]
struct Kept {
    /// The frames by output. Index 1 is for outputs after which the program waited for input, and index 0 for the
    /// others.
    frames: [HashMap<Vec<u8>, Vec<Frame>>; 2],
    bytes: usize,
}

impl Memory {
    /// Returns the cached frames, or calls `cut` and caches its result. `cut` must depend only on `output` and `waits`.
    pub fn frames(&self, output: &[u8], waits: bool, cut: impl FnOnce() -> Vec<Frame>) -> Vec<Frame> {
        let kept = || lock(&self.0);
        if output.len() > LONGEST {
            return cut();
        }
        if let Some(frames) = kept().frames[usize::from(waits)].get(output) {
            return frames.clone();
        }
        let frames = cut();
        let mut kept = kept();
        if kept.bytes > ROOM {
            *kept = Kept::default();
        }
        kept.bytes += output.len();
        kept.frames[usize::from(waits)].insert(output.into(), frames.clone());
        frames
    }
}
