//! Which layers this kernel may offer, and what follows from them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use super::kernel;
use crate::Layer;

/// The group of every program that runs as another user.
pub(super) const NO_GROUP: u32 = 65534;

/// What is in use, and what the machine is like.
#[derive(Clone)]
pub(super) struct Layers {
    /// Why each missing layer is missing.
    missing: BTreeMap<Layer, String>,
    pub landlock_version: i32,
    pub has_mount_setattr: bool,
    /// Since Linux 5.14, the limit on processes counts each user namespace apart.
    pub counts_by_namespace: bool,
    /// User and group ids that no account has.
    spare_ids: Range<u32>,
    first_id: u32,
}

impl Layers {
    /// Assumes every layer that is not withheld or plainly absent. A trial must then show which of them really work.
    pub fn hoped(withheld: &[Layer]) -> Self {
        let spare_ids = spare_ids(&fs::read_to_string("/proc/self/uid_map").unwrap_or_default());
        let system = rustix::system::uname();
        let release: Vec<u32> = system.release().to_string_lossy().split('.').map_while(|n| n.parse().ok()).collect();
        let mut layers = Self {
            missing: withheld.iter().map(|layer| (*layer, "withheld".into())).collect(),
            landlock_version: kernel::landlock_version(),
            has_mount_setattr: kernel::has_mount_setattr(),
            counts_by_namespace: release >= vec![5, 14],
            first_id: fastrand::u32(..spare_ids.len() as u32),
            spare_ids,
        };
        if layers.landlock_version == 0 {
            layers.lose(Layer::Landlock, "this kernel does not offer it");
        }
        if !rustix::process::geteuid().is_root() {
            layers.lose(Layer::User, "only root can run a program as another user");
        }
        // Where this file is missing, as in gVisor, the terminal is not Linux's own either.
        if fs::metadata("/proc/self/syscall").is_err() {
            layers.lose(Layer::Proc, "this kernel does not offer it");
            layers.lose(Layer::Terminal, "this kernel does not offer it");
        }
        layers
    }

    pub fn lose(&mut self, layer: Layer, why: impl Into<String>) {
        self.missing.entry(layer).or_insert(why.into());
    }

    pub fn has(&self, layer: Layer) -> bool {
        !self.missing.contains_key(&layer)
    }

    pub fn why_missing(&self, layer: Layer) -> Option<&str> {
        self.missing.get(&layer).map(String::as_str)
    }

    /// Whether a program can open only the files that it is given.
    pub fn hide_files(&self) -> bool {
        self.has(Layer::Namespaces) || self.has(Layer::Landlock)
    }

    /// Whether a copy of a fork server can leave no process, file or shared object that its supervisor would not see.
    /// Without namespaces each copy confines itself, so the server must hold no student's code.
    pub fn allow_fork_servers(&self, holds_students_code: bool) -> bool {
        self.has(Layer::Seccomp) && (self.has(Layer::Namespaces) || self.has(Layer::Landlock) && !holds_students_code)
    }

    /// Whether a program has the grader's rights over whatever it can name.
    pub fn share_user(&self) -> bool {
        !self.has(Layer::Namespaces) && !self.has(Layer::User)
    }

    /// Whether only the filter keeps a program from signalling the user's other processes.
    pub fn signals_need_filter(&self) -> bool {
        self.share_user() && !(self.has(Layer::Landlock) && self.landlock_version >= 6)
    }

    /// Whether the filter makes `chmod` do nothing, since Landlock would let it reach any file of the user.
    pub fn ignore_chmod(&self) -> bool {
        self.share_user() && self.has(Layer::Landlock) && self.has(Layer::Seccomp)
    }

    /// A spare id. The start is random, so that two graders on one machine do not meet.
    pub fn spare_id(&self, number: u32) -> u32 {
        let count = self.spare_ids.len() as u32;
        self.spare_ids.start + (self.first_id + number % count) % count
    }
}

/// Ids above those of accounts and containers, or, in a container that has few, those below `nobody`.
fn spare_ids(uid_map: &str) -> Range<u32> {
    let wide = 1_900_000_000..2_100_000_000;
    let covers = |line: &str| {
        let numbers: Vec<u64> = line.split_whitespace().filter_map(|number| number.parse().ok()).collect();
        matches!(numbers[..], [first, _, count] if first <= wide.start.into() && first + count >= wide.end.into())
    };
    if uid_map.lines().any(covers) { wide } else { 30_000..60_000 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_ids_are_among_those_that_a_container_maps() {
        assert!(spare_ids("         0          0 4294967295\n").start > 1 << 30);
        assert!(spare_ids("0 1000 1\n1 100000 65536\n").end < 65536);
    }
}
