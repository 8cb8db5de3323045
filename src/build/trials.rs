//! Builds a copy of a submission whose source is instrumented with probes. The build adds the language's runtime code
//! that those probes call.

use std::path::Path;

use super::given::Merged;
use super::{Build, Builder, Purpose, own};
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
}
