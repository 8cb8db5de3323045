//! Deadlines, overrides, patches and rulings: what a course decides beyond the rubric.
//!
//! A policy is `policy.toml` and, beside it, `overrides.csv`. People edit both by hand. The desk is the only part of
//! framegrade that writes to `policy.toml`.
//!
//! The modules come in groups. Each uses only its own group and those before it, and no two use each other.

// Values, and the files as they are written.
mod amount;
mod course_file;
pub(crate) mod edit;
mod file;
mod findings;
mod location;
mod seen;
mod sources;
mod time;

// Each kind of decision, and what it does to a score.
mod decisions;
mod late;
mod pin;
mod repair;
mod ruling;

// The whole policy.
mod checked;

// Loading it, and applying it to a class.
mod apply;
mod attempt;
mod enrol;
mod load;
mod missing;
#[cfg(test)]
mod model_tests;

pub(crate) use crate::model::results::Patched;
pub(crate) use checked::Policy;
pub(crate) use course_file::{CourseFile, Lab};
pub(crate) use decisions::HandGrade;
pub(crate) use enrol::enrol;
pub(crate) use file::{FILE_NAME, MissingScore, SHEET_NAME};
pub(crate) use findings::Findings;
pub(crate) use load::ClassContext;
pub(crate) use sources::{PolicyFiles, answers_of, course_file_of, files, key_on_disk};
