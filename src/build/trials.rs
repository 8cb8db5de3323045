//! Makes programs that run many trials in one process. Such a program is usually a copy of a submission whose source is
//! instrumented with probes. Its build adds the language's runtime code that those probes call.

use std::path::Path;

use super::given::Merged;
use super::{Build, Builder, Program, Purpose, hooks, own};
use crate::model::assignment::BuildSettings;
use crate::support::error::Result;
use crate::support::files::Files;

impl Builder {
    /// Builds the instrumented `files`. Returns `None` if the assignment has its own `command` or `run`. After a failed
    /// build, the message is the compiler's whole output.
    pub fn build_for_trials(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<Option<Build>> {
        let merged = Merged::new(files, settings, root)?;
        (!own::applies(settings)).then(|| self.build_as(&merged, settings, Purpose::Trials)).transpose()
    }

    /// The compiled program of `build`, made to run trials with no second build. It has no probes and no switches.
    pub fn with_trial_library(&self, build: &Build) -> Option<Program> {
        let mut program = build.program.as_ref().ok().filter(|program| program.launch.has_pinned_clock)?.clone();
        // The loader starts libraries from the last to the first, and the others must be ready before the first trial.
        hooks::preload_first(&mut program.launch, build.language?.trial_library(self)?);
        program.launch.has_fork_server = false;
        Some(program)
    }
}
