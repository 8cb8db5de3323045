//! Builds and plays programs for one assignment. It needs no snapshots, so recording uses it too.

use std::sync::Arc;

use super::end_of_input;
use crate::build::{Build, Builder, Program};
use crate::model::assignment::{Alternative, Assignment, BuildSettings, Case, Name};
use crate::model::load::strings;
use crate::model::transcript::{Ending, Transcript};
use crate::play::{Players, Session, Stage};
use crate::sandbox::Sandbox;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Files};

/// An assignment, with the sandbox, the cache and the compilers of this machine.
pub struct Runner {
    pub assignment: Assignment,
    pub sandbox: Arc<Sandbox>,
    pub cache: Cache,
    pub builder: Builder,
    pub(super) players: Players,
    pub(super) model_tests: super::outside::ModelTests,
}

impl Runner {
    pub fn new(assignment: Assignment) -> Result<Self> {
        let (sandbox, cache) = (Arc::new(Sandbox::detect()?), Cache::open()?);
        let builder = Builder::new(Arc::clone(&sandbox), cache.clone());
        let players = Players::new(&assignment, &builder)?;
        Ok(Self { assignment, sandbox, cache, builder, players, model_tests: Default::default() })
    }

    /// Builds a submission.
    pub fn build(&self, files: &Files) -> Result<Build> {
        self.build_with(&super::outside::without_copied_tests(&self.assignment, files), &self.assignment.build)
    }

    fn build_with(&self, files: &Files, settings: &BuildSettings) -> Result<Build> {
        let mut build = self.builder.build(files, settings, &self.assignment.root)?;
        if let Some((copy, settings)) = super::unset::with_cheap_clearing(files, settings, &build) {
            build.program = self.builder.build(&copy, &settings, &self.assignment.root)?.program.or(build.program);
        }
        if let Some(program) = build.program.as_mut().ok().filter(|_| self.assignment.compares_values()) {
            program.strings = strings::of(&build.sources).map(Into::into);
        }
        Ok(build)
    }

    /// The reference, or the program of an alternative. Its `args` go to [`Runner::stage`].
    pub fn reference(&self, alternative: Option<&Alternative>) -> Result<Program> {
        let assignment = &self.assignment;
        let reference = assignment.reference.as_ref().ok_or_else(|| {
            Error::input(format!("{} has no reference", assignment.called)).help(
                "a students' copy has none, nor have imported tests; in your own, add [reference] with `source = \"solution\"`",
            )
        })?;
        let own = alternative.filter(|alternative| alternative.source.is_some() || alternative.command.is_some());
        match own.map_or((&reference.source, &reference.command), |own| (&own.source, &own.command)) {
            (Some(source), _) => self.build_own(source),
            (None, command) => Program::from_command(&assignment.command(command.as_deref().unwrap_or_default()))?
                .announcing(&self.builder),
        }
    }

    fn build_own(&self, source: &Name) -> Result<Program> {
        let assignment = &self.assignment;
        let files = files::read(&assignment.path(source))?;
        let build = self.build_with(&files, &assignment.build.for_reference())?;
        // A referee or a dialogue judges a game by what it shows, whatever was drawn.
        let watch = |program: Program| match program.draws && assignment.is_scripted() {
            true => program.steered(Default::default()),
            false => program,
        };
        build
            .program
            .map(watch)
            .map_err(|message| assignment.error_at(source, "this does not build").help(format!("fix it:\n{message}")))
    }

    /// The files of the model solution; `None` if the reference is only a command.
    pub fn model(&self) -> Result<Option<Files>> {
        let reference = self.assignment.reference.as_ref();
        let source = reference.and_then(|reference| reference.model.as_ref().or(reference.source.as_ref()));
        source.map(|source| files::read(&self.assignment.path(source))).transpose()
    }

    /// Where `program` is played under the assignment's limits, with `args` before a case's own.
    pub fn stage<'a>(&'a self, program: &'a Program, args: &'a [String]) -> Stage<'a> {
        Stage { sandbox: &self.sandbox, program, limits: &self.assignment.limits, args, fork_servers: None }
    }

    /// Plays a case for its snapshot. A reference that waits at the end gets end of input, if it then ends well.
    pub fn record(&self, session: &Session<'_>, stage: &Stage<'_>, case: &Case) -> Result<Transcript> {
        let run = session.play(stage, &Case { offers_end: false, ..case.clone() })?;
        if run.ending != Ending::Waiting || !end_of_input::is_open(&self.assignment, case) {
            return Ok(run);
        }
        let ended = session.play(stage, &Case { offers_end: true, ..case.clone() })?;
        Ok(if ended.ending == Ending::Exited(0) { ended } else { run })
    }

    /// A player for one program. `settled` is what the instructor wrote down about talking to it. It has no snapshots, so
    /// it follows only a `[dialogue]`; see [`super::Grader::session`].
    pub fn session(&self, settled: Option<&toml::Table>) -> Result<Session<'_>> {
        self.players.session(&self.assignment, None, settled)
    }
}
