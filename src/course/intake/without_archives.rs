//! Takes the place of `archive` in a build without the feature `archives`, where no archive can be opened.

use std::io::{self, Read};

use super::IntakeError;
use super::node::Node;
use crate::features;

pub(super) enum Owner {
    Student,
}

pub(super) struct DiskBudget;

impl DiskBudget {
    pub fn new(_limit: u64) -> Self {
        Self
    }
}

/// A file within an archive. [`open`] never gives one.
#[derive(Debug, Clone)]
pub(super) struct Member {
    pub executable: bool,
    never: std::convert::Infallible,
}

impl Member {
    pub fn read<T>(&self, _consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T, IntakeError> {
        match self.never {}
    }
}

/// Fails as a fault of ours, so that the archive costs the student nothing.
pub(super) fn open(node: &Node, _owner: Owner, _room: &mut DiskBudget) -> Result<Vec<Node>, IntakeError> {
    Err(features::missing("archives", &format!("open {}", node.name)).into())
}
