//! A player that asks a referee program.

use super::Stage;
use crate::assignment::{Assignment, Case, RefereeSettings};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::transcript::Transcript;

pub fn validate(_assignment: &Assignment) -> Result<()> {
    Ok(())
}

pub struct Referee;

impl Referee {
    pub fn prepare(_: &RefereeSettings, _: &Assignment, _: &Builder) -> Result<Self> {
        Err(Error::grader("this build has no referees"))
    }

    pub fn key(&self) -> String {
        String::new()
    }

    pub fn play(&self, _: &Stage<'_>, _: &Case) -> Result<Transcript> {
        Err(Error::grader("this build has no referees"))
    }
}
