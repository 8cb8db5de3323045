//! The verdict on each result of one case.

use super::rule::Rule;

/// A list with any fault earns the fraction of its items that are right, times this factor. So even one wrong item in a
/// hundred has a noticeable cost.
const NEARLY_RIGHT: f64 = 0.8;

/// Where and why a result does not pass.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub rule: Rule,
    /// The lines that show it, by their index in the reference's run and in the student's. Either may be empty.
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
    pub step: usize,
}

/// One result in one case: a value, a list, or a message. All the results of a case have equal shares.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    /// The same for this result in every case. All the messages of one choice have the same.
    pub topic: u64,
    /// The step of each of its values that is right.
    pub right: Vec<usize>,
    /// The result earns nothing if it has any fault.
    pub is_all_or_nothing: bool,
    /// The result has a share of the case only if it fails. For example, echoing the input earns nothing, but echoing a
    /// wrong number costs points.
    pub is_optional: bool,
    /// The result costs at most half of its share.
    pub is_minor: bool,
    /// One for each of its values that is wrong, missing, too many or in doubt.
    pub faults: Vec<Fault>,
    /// The first value that is only near, beside the reference's.
    pub example: Option<String>,
}

impl Verdict {
    /// A result that has only this fault.
    pub fn failed(topic: u64, fault: Fault) -> Self {
        Self { topic, faults: vec![fault], ..Self::default() }
    }

    pub fn add(&mut self, step: usize, fault: Option<Fault>) {
        match fault {
            Some(fault) => self.faults.push(fault),
            None => self.right.push(step),
        }
    }

    /// Leaves out the steps that the criterion does not look at.
    pub fn keep_steps(&mut self, looks_at: impl Fn(usize) -> bool) {
        self.right.retain(|step| looks_at(*step));
        self.faults.retain(|fault| looks_at(fault.step));
    }

    /// Whether it has a share of its case.
    pub fn counts(&self) -> bool {
        !self.faults.is_empty() || (!self.is_optional && !self.right.is_empty())
    }

    /// Whether it is wrong whatever the instructor answers.
    pub fn is_wrong(&self) -> bool {
        self.faults.iter().any(|fault| !fault.rule.asks())
    }

    /// The fraction of its share that the result earns, from 0 to 1. `accepted` is the number of its faults that the
    /// instructor has accepted.
    pub fn earned(&self, accepted: usize) -> f64 {
        if accepted == self.faults.len() {
            1.0
        } else if self.is_minor {
            0.5
        } else if self.is_all_or_nothing {
            0.0
        } else {
            NEARLY_RIGHT * (self.right.len() + accepted) as f64 / (self.right.len() + self.faults.len()) as f64
        }
    }
}
