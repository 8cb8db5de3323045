//! Ties a decision to the files that it was made for, so that a resubmission puts it in doubt.

/// The files that one decision is for.
#[derive(Debug, Clone)]
pub(super) struct Pin {
    /// A key of the decision's content. It changes when the decision is reworded.
    pub decision: String,
    /// A prefix of the key of the files that the decision is for.
    pub files: Option<String>,
}

impl Pin {
    /// Whether the decision was made for the files with this key.
    pub fn fits(&self, files_key: &str) -> bool {
        self.files.as_ref().is_none_or(|files| files_key.starts_with(files))
    }

    /// Whether the two are known to be for different files.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.files
            .as_ref()
            .zip(other.files.as_ref())
            .is_some_and(|(own, theirs)| !self.fits(theirs) && !other.fits(own))
    }
}
