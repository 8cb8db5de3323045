//! Builds a copy of a submission that has probes, with the code that runs its trials in each language.

use std::path::Path;

use super::given::Merged;
use super::{Build, Builder, Purpose, own};
use crate::model::assignment::BuildSettings;
use crate::support::error::Result;
use crate::support::files::Files;

impl Builder {
    /// Builds `files`, whose probes call that code. `None` where the assignment builds in a way of its own.
    /// If it does not build, the message is all that the compiler printed.
    pub fn build_for_trials(&self, files: &Files, settings: &BuildSettings, root: &Path) -> Result<Option<Build>> {
        let merged = Merged::new(files, settings, root)?;
        (!own::applies(settings)).then(|| self.build_as(&merged, settings, Purpose::Trials)).transpose()
    }
}
