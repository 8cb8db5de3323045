//! A player that follows a dialogue which the spec leaves free.

use super::Stage;
use crate::assignment::{Assignment, Case, Dialogue};
use crate::error::{Error, Result};
use crate::transcript::Transcript;

pub fn validate(_assignment: &Assignment) -> Result<()> {
    Ok(())
}

pub struct Follower<'a>(&'a Dialogue);

impl<'a> Follower<'a> {
    pub fn new(_: &'a Dialogue, _: &'a Assignment, _settled: Option<&toml::Table>) -> Result<Self> {
        Err(Error::grader("this build follows no free dialogue"))
    }

    pub fn key(&self) -> String {
        String::new()
    }

    pub fn play(&mut self, _: &Stage<'_>, _: &Case) -> Result<Transcript> {
        Err(Error::grader("this build follows no free dialogue"))
    }
}
