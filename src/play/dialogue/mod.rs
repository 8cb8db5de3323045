//! Follows a program that asks in its own way.
//!
//! At each prompt, the wording puts the guesses in order. Where the likeliest ones fail, trial runs take the others,
//! and what the program then does decides. The outcome is the program's dialect, which serves all its cases.
//!
//! | Module | Job |
//! |---|---|
//! | [`inferred`] | Takes the inputs from the reference's prompts. Scripts are plain lines, and the judge decides a trial |
//! | [`declared`] | Takes them from a `[dialogue]` table. Scripts say what they mean to do, and goals decide a trial |
//! | [`search`] | Guesses, forks and the order of trial runs, for both |
//! | [`asides`] | Questions that programs add to any assignment, for both |
//! | [`settled`] | What the instructor wrote down about one program, for both |

mod asides;
mod declared;
mod inferred;
mod search;
mod settled;

pub use inferred::{Judge, Loss, Questions, Reference};
pub use settled::Settled;

use self::declared::Declared;
use self::inferred::Inferred;
use super::Stage;
use crate::model::assignment::{Assignment, Case, Pattern};
use crate::model::transcript::Transcript;
use crate::support::error::Result;
use crate::support::escape::quote;
use crate::support::files::Key;

/// The most questions of its own that a program may ask in a row.
const MOST_ASIDES: usize = 12;

/// Compiles a built-in pattern.
fn pattern(text: &str) -> Pattern {
    Pattern::new(text).expect("a valid pattern")
}

/// A typed line as a report quotes it.
fn typed(line: &str) -> String {
    if line.is_empty() { "Enter".into() } else { quote(line) }
}

/// Plays the cases of one program.
pub enum Follower<'a> {
    Declared(Box<Declared<'a>>),
    Inferred(Box<Inferred<'a>>),
}

impl<'a> Follower<'a> {
    /// There is none for an assignment that has neither a `[dialogue]` nor a recorded `reference`.
    pub fn new(assignment: &'a Assignment, reference: Option<Reference<'a>>, settled: Settled) -> Result<Option<Self>> {
        Ok(match (&assignment.dialogue, reference) {
            (Some(dialogue), _) => Some(Self::Declared(Declared::new(dialogue, assignment, settled)?.into())),
            (None, Some(reference)) => Some(Self::Inferred(Inferred::new(assignment, reference, settled)?.into())),
            (None, None) => None,
        })
    }

    /// A cache key for what the dialect depends on, apart from the program and the reference's runs.
    pub fn key(&self) -> String {
        match self {
            Self::Declared(follower) => follower.key(),
            Self::Inferred(follower) => Key::default().value(&follower.settled).finish(),
        }
    }

    /// Plays one case, unless it is not followed. Its transcript does not depend on the cases that were played before.
    /// `expected` is the reference's run, for a script that no graded case has.
    pub fn play(&self, stage: &Stage<'_>, case: &Case, expected: Option<&Transcript>) -> Result<Option<Transcript>> {
        match self {
            Self::Declared(follower) => follower.play(stage, case).map(Some),
            Self::Inferred(follower) => follower.play(stage, case, expected),
        }
    }
}
