//! The frames of outputs that were cut before. A class prints the same few boards and messages again and again.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Frame;
use crate::support::sync::lock;

/// A longer output is rare, and not kept.
const LONGEST: usize = 8 << 10;
/// When so many bytes of output are kept, all are forgotten. Their frames take about ten times as much.
const ROOM: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Memory(Mutex<Kept>);

#[derive(Debug, Default)]
struct Kept {
    /// By whether the program waited after the output.
    frames: [HashMap<Vec<u8>, Vec<Frame>>; 2],
    bytes: usize,
}

impl Memory {
    /// What `cut` gives, which must depend on nothing but `output` and `waits`.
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
