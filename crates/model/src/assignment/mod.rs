//! An assignment: the rubric, the cases, the reference.

mod build;
mod calls;
mod case;
mod check;
mod contents;
mod dialogue;
mod feedback;
mod file;
mod frame;
pub mod intention;
mod leniency;
mod limits;
mod name;
mod outside;
mod probe;
mod referee;
mod rubric;
mod rule;
mod shared;
mod switch;
mod written;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

pub use self::{build::*, check::*, dialogue::*, limits::*, probe::*, referee::*, rule::*, written::*};
pub use self::{calls::*, outside::*};
pub use case::{Case, RunSettings};
pub use contents::Contents;
pub use feedback::FeedbackSettings;
pub use file::{Alternative, AssignmentFile, DefaultAspect, ReplyRule};
pub use frame::{FrameRule, GridShape, PROMPT, QUESTION, TEXT};
pub use leniency::{Lenience, Leniency, Wildcard};
pub use name::{Name, Pattern};
pub use rubric::{Criterion, CriterionId, Item};
pub use shared::Shared;
pub use switch::Switch;

/// The newest version of `assignment.toml`. Loading turns an older one into explicit settings of this one.
pub const FORMAT: u32 = 2;
/// The case `NAME.hidden` is a hidden case of every criterion that has `NAME`.
pub const TWIN: &str = ".hidden";
/// The file that makes a folder an assignment.
pub const FILE_NAME: &str = "assignment.toml";

/// A loaded assignment. It cannot be changed, so what it knows about its cases always fits its rubric.
/// [`Assignment::with`] makes a changed copy.
#[derive(Debug, Clone)]
pub struct Assignment {
    contents: Contents,
    criteria_by_case: BTreeMap<String, BTreeSet<CriterionId>>,
}

impl Deref for Assignment {
    type Target = Contents;
    fn deref(&self) -> &Contents {
        &self.contents
    }
}

/// How much a plain script is adapted to a program whose prompts differ from the reference's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Following {
    /// The program gets the script unchanged.
    Off,
    /// Extra prompts are answered, such as a pause, a request for a name, or a yes-or-no question.
    Asides,
    /// Extra prompts are answered, and the script's lines are also matched to the program's prompts.
    Full,
}

impl Assignment {
    /// How far programs are followed in a case. Lines are matched to prompts only where values are compared, since any
    /// other aspect means that the spec fixes the prompts.
    pub fn following(&self, case: &Case) -> Following {
        let is_typed = !case.calls && !case.is_batch() && case.settings.pipes != Some(true);
        // A generated case belongs to no criterion, and is followed as the others are.
        let mut looking: Vec<_> = self.looking_at(&case.name).collect();
        if looking.is_empty() {
            looking.extend(self.criteria());
        }
        looking.retain(|(_, criterion)| criterion.check.is_played());
        let is_exact = looking.iter().any(|(id, _)| self.leniency_of(*id).exact);
        if self.follow == Some(false) || !self.is_scripted() || !is_typed || is_exact {
            Following::Off
        } else if looking.iter().any(|(_, criterion)| matches!(criterion.check, Check::Values)) {
            Following::Full
        } else {
            Following::Asides
        }
    }

    /// Works out which criteria look at each case, and from that which cases are hidden and which files they write.
    pub fn new(mut contents: Contents) -> Self {
        let mut criteria_by_case: BTreeMap<String, BTreeSet<CriterionId>> = BTreeMap::new();
        for (id, criterion) in contents.criteria() {
            for case in &criterion.cases {
                criteria_by_case.entry(case.to_string()).or_default().insert(id);
            }
        }
        let cases = std::mem::take(&mut contents.cases);
        let mut assignment = Self { contents, criteria_by_case };
        assignment.contents.cases = cases.into_iter().map(|(name, case)| (name, assignment.in_rubric(case))).collect();
        assignment
    }

    /// A new assignment, made of this one's contents after `change`.
    pub fn with(self, change: impl FnOnce(&mut Contents)) -> Self {
        let mut contents = self.contents;
        change(&mut contents);
        Self::new(contents)
    }

    /// The case with what the rubric says of it: whether it is hidden, and which files the program must write.
    pub fn in_rubric(&self, case: Case) -> Case {
        let written: BTreeSet<String> = self
            .looking_at(&case.name)
            .filter_map(|(_, criterion)| Some(criterion.check.file()?.to_string()))
            .collect();
        Case { hidden: self.is_hidden(&case.name), written: written.into_iter().collect(), ..case }
    }

    /// The cases that some criterion uses. They are sorted by name, with the hidden ones last.
    pub fn graded_cases(&self) -> Vec<&Case> {
        let used: BTreeSet<&str> =
            self.criteria().flat_map(|(_, criterion)| &criterion.cases).map(Name::as_str).collect();
        let mut cases: Vec<&Case> = used.into_iter().filter_map(|name| self.cases.get(name)).collect();
        cases.sort_by_key(|case| case.hidden);
        cases
    }

    /// Whether a case belongs to a hidden item, or is one of a criterion's hidden cases.
    pub fn is_hidden(&self, case: &str) -> bool {
        self.looking_at(case).any(|(id, _)| self.hidden_cases(id).iter().any(|name| name == case))
    }

    /// The criteria that have a case, in the rubric's order.
    pub fn looking_at(&self, case: &str) -> impl Iterator<Item = (CriterionId, &Criterion)> {
        self.criteria_by_case.get(case).into_iter().flatten().map(|&id| (id, self.criterion(id)))
    }
}
