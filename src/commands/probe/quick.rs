//! Plays the many games of a search as cheaply as the program allows.
//!
//! A terminal hands each printed line through a thread of the kernel, which costs more than the game does. So a program
//! that prints the same on pipes is searched on pipes. A find is always played again as its case says.

use std::borrow::Cow;

use crate::model::assignment::{Assignment, Case};
use crate::play::{Session, Stage};
use crate::support::error::Result;

/// How many of the longest cases a program must play alike on both consoles.
const PROOFS: usize = 2;

/// Whether a program is searched on pipes.
#[derive(Clone, Copy, Default)]
pub struct Quick(bool);

impl Quick {
    pub fn find(assignment: &Assignment, stage: &Stage<'_>, session: &Session<'_>) -> Result<Self> {
        let mut cases: Vec<&Case> = assignment.cases.values().filter(|case| could_be_piped(case)).collect();
        cases.sort_by_key(|case| case.script.len());
        if !assignment.is_scripted() || cases.is_empty() {
            return Ok(Self(false));
        }
        for case in cases.into_iter().rev().take(PROOFS) {
            let usual = session.play(stage, case)?;
            if usual.inexact || session.play(stage, &Self(true).case(case))? != usual {
                return Ok(Self(false));
            }
        }
        Ok(Self(true))
    }

    /// A case as the search plays it.
    pub fn case(self, case: &Case) -> Cow<'_, Case> {
        let mut case = Cow::Borrowed(case);
        if self.0 && could_be_piped(&case) {
            case.to_mut().settings.pipes = Some(true);
        }
        case
    }
}

/// On a pipe, input ends for good.
fn could_be_piped(case: &Case) -> bool {
    case.settings.pipes != Some(true) && case.settings.end_input != Some(true)
}
