//! Makes up input by playing the reference, and tries it on other programs.

mod described;
mod tester;

pub use described::Explorer;
pub use tester::{ProgramUnderTest, Tester};

use crate::model::assignment::Case;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// One input to try: a case, and the files that were generated for it, by the names under which they would be saved.
#[derive(Debug, Clone)]
pub struct ProbeInput {
    pub case: Case,
    pub generated: Files,
}

impl ProbeInput {
    pub fn with_script(&self, script: &[String]) -> Self {
        let mut input = self.clone();
        input.case.script = script.to_vec();
        input
    }

    fn add_file(&mut self, name: &str, file: File) -> Result<()> {
        self.generated.insert(name.to_owned(), file.clone());
        crate::load::cases::lay_over(&mut self.case.files, name, file)
    }
}
